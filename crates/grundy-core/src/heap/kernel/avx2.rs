//! The inner loops of [`Kernel`](super::Kernel) for AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array;

use super::{BLOCK, Block, LANES};
use crate::heap::table::Cell;
use crate::processor::Avx2;

const VECTOR_BYTES: usize = 32;
/// Vectors scanned between looks for a hit.
const CHUNK_VECTORS: usize = 8;

impl Avx2 {
    #[inline(always)]
    pub(super) fn or_rows<'a, const WORDS: usize>(
        self,
        rows: impl Iterator<Item = &'a [u8]>,
        union: &mut [u64; WORDS],
    ) {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { or_rows(rows, union) }
    }

    pub(super) fn equal_bits<T: Cell>(self, cells: &[T], target: T, words: &mut [[u8; 8]]) {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { equal_bits(cells, target, words) }
    }

    pub(super) fn collect_values<T: Cell>(
        self,
        cells: &[T],
        starts: impl Iterator<Item = usize> + Clone,
        sets: &mut [[u8; LANES]],
    ) {
        if size_of::<T>() > 1 {
            return super::collect_values(cells, starts, sets);
        }
        // The sets of five high nibbles fill the registers.
        for (pass, sets) in sets.as_chunks_mut().0.chunks_mut(5).enumerate() {
            let collect = match sets.len() {
                1 => collect_bytes::<1, T, _>,
                2 => collect_bytes::<2, T, _>,
                3 => collect_bytes::<3, T, _>,
                4 => collect_bytes::<4, T, _>,
                _ => collect_bytes::<5, T, _>,
            };
            // SAFETY: `self` exists only if AVX2 was detected.
            unsafe { collect(cells, starts.clone(), 5 * pass, sets) }
        }
    }

    #[inline(always)]
    pub(super) fn xor_pairs<T: Cell>(self, rising: &[T], falling: &[T], sums: &mut Block<T>) {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { xor_pairs(rising, falling, sums) }
    }

    #[inline(always)]
    pub(super) fn contains<T: Cell>(self, sums: &Block<T>, target: T) -> bool {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { contains(sums, target) }
    }

    #[inline(always)]
    pub(super) fn find_pair<T: Cell>(
        self,
        rising: &[T],
        falling: &[T],
        target: T,
    ) -> Option<usize> {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { find_pair(rising, falling, target) }
    }
}

/// An integer with no padding, for which any bits are a value.
trait Plain: Copy {}
impl<T: Cell> Plain for T {}
impl Plain for u64 {}

/// The vector at index `vector` of `items`.
#[target_feature(enable = "avx2")]
#[inline]
fn load<T: Plain>(items: &[T], vector: usize) -> __m256i {
    let lanes = VECTOR_BYTES / size_of::<T>();
    let items = &items[vector * lanes..][..lanes];
    // SAFETY: `items` is 32 bytes of plain integers, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(items.as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn store<T: Plain>(items: &mut [T], vector: usize, bits: __m256i) {
    let lanes = VECTOR_BYTES / size_of::<T>();
    let items = &mut items[vector * lanes..][..lanes];
    // SAFETY: `items` is 32 writable bytes of plain integers, and the store needs no alignment.
    unsafe { _mm256_storeu_si256(items.as_mut_ptr().cast(), bits) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn reversed<T>(cells: __m256i) -> __m256i {
    // Flipping the high bits of a byte's index mirrors its cell and keeps its place in the cell.
    let order: [u8; VECTOR_BYTES] = array::from_fn(|at| ((at % 16) ^ (16 - size_of::<T>())) as u8);
    _mm256_permute4x64_epi64::<0b01_00_11_10>(_mm256_shuffle_epi8(cells, load(&order, 0)))
}

#[target_feature(enable = "avx2")]
#[inline]
fn equal_cells<T: Cell>(cells: __m256i, target: T) -> __m256i {
    match size_of::<T>() {
        1 => _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(target.index() as i8)),
        2 => _mm256_cmpeq_epi16(cells, _mm256_set1_epi16(target.index() as i16)),
        _ => _mm256_cmpeq_epi32(cells, _mm256_set1_epi32(target.index() as i32)),
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn or_rows<'a, const WORDS: usize>(rows: impl Iterator<Item = &'a [u8]>, union: &mut [u64; WORDS]) {
    const MOST_VECTORS: usize = 8;
    const { assert!(WORDS.is_multiple_of(4) && WORDS / 4 <= MOST_VECTORS) };
    let mut vectors = [_mm256_setzero_si256(); MOST_VECTORS];
    for row in rows {
        let row = &row[..8 * WORDS];
        for (at, vector) in vectors[..WORDS / 4].iter_mut().enumerate() {
            *vector = _mm256_or_si256(*vector, load(row, at));
        }
    }
    for (at, &vector) in vectors[..WORDS / 4].iter().enumerate() {
        let merged = _mm256_or_si256(vector, load(union, at));
        store(union, at, merged);
    }
}

#[target_feature(enable = "avx2")]
fn equal_bits<T: Cell>(cells: &[T], target: T, words: &mut [[u8; 8]]) {
    if size_of::<T>() > 2 {
        return super::equal_bits(cells, target, words);
    }
    let halves = words.as_flattened_mut().as_chunks_mut().0;
    for (half, cells) in halves.iter_mut().zip(cells.as_chunks::<32>().0) {
        let mut flags = equal_cells(load(cells, 0), target);
        if size_of::<T>() == 2 {
            let packed = _mm256_packs_epi16(flags, equal_cells(load(cells, 1), target));
            flags = _mm256_permute4x64_epi64::<0b11_01_10_00>(packed);
        }
        *half = _mm256_movemask_epi8(flags).to_le_bytes();
    }
}

/// Collects the values with the `NIBBLES` high nibbles from `first` on. A shuffle turns the low
/// nibble into a bit.
#[target_feature(enable = "avx2")]
fn collect_bytes<const NIBBLES: usize, T: Cell, Starts: Iterator<Item = usize>>(
    cells: &[T],
    starts: Starts,
    first: usize,
    sets: &mut [[[u8; LANES]; 2]],
) {
    const BITS: i64 = i64::from_le_bytes([1, 2, 4, 8, 16, 32, 64, 128]);
    let tables = [_mm256_setr_epi64x(BITS, 0, BITS, 0), _mm256_setr_epi64x(0, BITS, 0, BITS)];
    let mut found = [[_mm256_setzero_si256(); 2]; NIBBLES];
    for start in starts {
        if first == 0 {
            // The next blocks read on from here, in more streams than the processor can follow.
            _mm_prefetch::<_MM_HINT_T1>(cells.as_ptr().wrapping_add(start + 3 * LANES).cast());
        }
        let values = load(&cells[start..], 0);
        let low = _mm256_and_si256(values, _mm256_set1_epi8(15));
        let high = _mm256_xor_si256(values, low);
        let bits = [_mm256_shuffle_epi8(tables[0], low), _mm256_shuffle_epi8(tables[1], low)];
        for (nibble, [lower, upper]) in found.iter_mut().enumerate() {
            let is_here = _mm256_cmpeq_epi8(high, _mm256_set1_epi8((16 * (first + nibble)) as i8));
            *lower = _mm256_or_si256(*lower, _mm256_and_si256(is_here, bits[0]));
            *upper = _mm256_or_si256(*upper, _mm256_and_si256(is_here, bits[1]));
        }
    }
    for (set, &found) in sets.as_flattened_mut().iter_mut().zip(found.as_flattened()) {
        let merged = _mm256_or_si256(found, load(set, 0));
        store(set, 0, merged);
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn xor_pairs<T: Cell>(rising: &[T], falling: &[T], sums: &mut Block<T>) {
    let (rising, falling) = (&rising[..BLOCK], &falling[..BLOCK]);
    let vectors = size_of_val(sums) / VECTOR_BYTES;
    // The newest cells come last, when the stores that wrote them have had time to finish.
    for at in (0..vectors).rev() {
        let large = reversed::<T>(load(falling, vectors - 1 - at));
        store(&mut sums.0, at, _mm256_xor_si256(load(rising, at), large));
    }
}

#[target_feature(enable = "avx2")]
#[inline]
fn contains<T: Cell>(sums: &Block<T>, target: T) -> bool {
    let mut all = _mm256_setzero_si256();
    for cells in sums.0.chunks_exact(CHUNK_VECTORS * VECTOR_BYTES / size_of::<T>()) {
        let equal = |at| equal_cells(load(cells, at), target);
        // Compilers turn a tree of ORs into one slow chain, so additions break it up.
        let pair = |at| _mm256_or_si256(equal(at), equal(at + 1));
        let four = |at| _mm256_adds_epi8(pair(at), pair(at + 2));
        all = _mm256_adds_epi8(all, _mm256_adds_epi8(four(0), four(4)));
    }
    _mm256_movemask_epi8(all) != 0
}

#[target_feature(enable = "avx2")]
fn find_pair<T: Cell>(rising: &[T], falling: &[T], target: T) -> Option<usize> {
    let (chunk, len) = (CHUNK_VECTORS * VECTOR_BYTES / size_of::<T>(), rising.len());
    if len < chunk {
        return super::find_pair(rising, falling, target);
    }
    let falling = &falling[..len];
    let mut at = 0;
    loop {
        let (small, large) = (&rising[at..at + chunk], &falling[len - at - chunk..len - at]);
        let mut hits = _mm256_setzero_si256();
        for vector in 0..CHUNK_VECTORS {
            let large = reversed::<T>(load(large, CHUNK_VECTORS - 1 - vector));
            let sums = _mm256_xor_si256(load(small, vector), large);
            hits = _mm256_or_si256(hits, equal_cells(sums, target));
        }
        if _mm256_movemask_epi8(hits) != 0 {
            return Some(at);
        }
        if at == len - chunk {
            return None;
        }
        // The last chunk overlaps the one before it.
        at = (at + chunk).min(len - chunk);
    }
}
