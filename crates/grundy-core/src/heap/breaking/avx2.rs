//! The inner loops of [`Kernel`](super::kernel::Kernel) for AVX2.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::array;

use super::kernel::{self, Targets};
use crate::heap::table::Cell;

const VECTOR_BYTES: usize = 32;
/// Bytes scanned between looks for a hit.
const CHUNK_BYTES: usize = 4 * VECTOR_BYTES;

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub(in crate::heap) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline]
    pub(super) fn has_pair<T: Cell>(self, rising: &[T], falling: &[T], target: T) -> bool {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { has_pair(rising, falling, target) }
    }

    #[inline]
    pub(super) fn strike_pairs<T: Cell>(self, rising: &[T], falling: &[T], targets: &mut Targets) {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { strike_pairs(rising, falling, targets) }
    }

    #[inline]
    pub(super) fn or_rows<const WORDS: usize>(
        self,
        bytes: &[u8],
        starts: impl Iterator<Item = usize>,
    ) -> [u64; WORDS] {
        // SAFETY: `self` exists only if AVX2 was detected.
        unsafe { or_rows(bytes, starts) }
    }
}

/// The first 32 bytes of `cells`.
#[target_feature(enable = "avx2")]
#[inline]
fn load<T: Cell>(cells: &[T]) -> __m256i {
    let cells = &cells[..VECTOR_BYTES / size_of::<T>()];
    // SAFETY: `cells` is 32 bytes of plain integers, and the load needs no alignment.
    unsafe { _mm256_loadu_si256(cells.as_ptr().cast()) }
}

#[target_feature(enable = "avx2")]
#[inline]
fn reversed<T>(cells: __m256i) -> __m256i {
    // Flipping the high bits of a byte's index mirrors its cell and keeps its place in the cell.
    let order: [u8; VECTOR_BYTES] = array::from_fn(|at| ((at % 16) ^ (16 - size_of::<T>())) as u8);
    _mm256_permute4x64_epi64::<0b01_00_11_10>(_mm256_shuffle_epi8(cells, load(&order)))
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
fn has_pair<T: Cell>(rising: &[T], falling: &[T], target: T) -> bool {
    let (chunk, len) = (CHUNK_BYTES / size_of::<T>(), rising.len().min(falling.len()));
    if len < chunk {
        return kernel::has_pair(rising, falling, target);
    }
    let (rising, falling) = (&rising[..len], &falling[falling.len() - len..]);
    let mut at = 0;
    loop {
        let (small, large) = (&rising[at..at + chunk], &falling[len - at - chunk..len - at]);
        let mut hits = _mm256_setzero_si256();
        for vector in 0..CHUNK_BYTES / VECTOR_BYTES {
            let lanes = VECTOR_BYTES / size_of::<T>();
            let large = reversed::<T>(load(&large[chunk - (vector + 1) * lanes..]));
            let sums = _mm256_xor_si256(load(&small[vector * lanes..]), large);
            hits = _mm256_or_si256(hits, equal_cells(sums, target));
        }
        if _mm256_movemask_epi8(hits) != 0 {
            return true;
        }
        if at == len - chunk {
            return false;
        }
        // The last chunk overlaps the one before it.
        at = (at + chunk).min(len - chunk);
    }
}

/// Loading costs more than comparing, so each chunk is held in registers for all the targets.
#[target_feature(enable = "avx2")]
fn strike_pairs<T: Cell>(rising: &[T], falling: &[T], targets: &mut Targets) {
    const VECTORS: usize = 12;
    let lanes = VECTOR_BYTES / size_of::<T>();
    let chunk = VECTORS * lanes;
    let (smalls, larges) = (rising.chunks_exact(chunk), falling.rchunks_exact(chunk));
    let (last_small, last_large) = (smalls.remainder(), larges.remainder());
    for (small, large) in smalls.zip(larges) {
        if targets.first().is_none() {
            return;
        }
        let mut sums = [_mm256_setzero_si256(); VECTORS];
        for (vector, sum) in sums.iter_mut().enumerate() {
            let large = reversed::<T>(load(&large[chunk - (vector + 1) * lanes..]));
            *sum = _mm256_xor_si256(load(&small[vector * lanes..]), large);
        }
        targets.retain(|target: T| {
            let mut hits = _mm256_setzero_si256();
            for &sum in &sums {
                hits = _mm256_or_si256(hits, equal_cells(sum, target));
            }
            _mm256_movemask_epi8(hits) == 0
        });
    }
    targets.retain(|target| !has_pair(last_small, last_large, target));
}

#[target_feature(enable = "avx2")]
fn or_rows<const WORDS: usize>(bytes: &[u8], starts: impl Iterator<Item = usize>) -> [u64; WORDS] {
    const MOST_VECTORS: usize = 8;
    const { assert!(WORDS.is_multiple_of(4) && WORDS / 4 <= MOST_VECTORS) };
    let mut union = [_mm256_setzero_si256(); MOST_VECTORS];
    let last_start = bytes.len().saturating_sub(8 * WORDS);
    for start in starts {
        assert!(start <= last_start);
        let row = &bytes[start..start + 8 * WORDS];
        for (vector, part) in union.iter_mut().zip(row.chunks_exact(VECTOR_BYTES)) {
            *vector = _mm256_or_si256(*vector, load(part));
        }
    }
    let mut words = [0; WORDS];
    for (part, vector) in words.as_chunks_mut::<4>().0.iter_mut().zip(union) {
        // SAFETY: `part` is 32 writable bytes, and the store needs no alignment.
        unsafe { _mm256_storeu_si256(part.as_mut_ptr().cast(), vector) };
    }
    words
}
