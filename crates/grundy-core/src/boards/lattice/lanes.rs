//! What four moves leave of a piece, worked out side by side with AVX2.
//!
//! Each step here is the [`Lattice`] function of its name, on four words and with few branches.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::hint::black_box;
use std::mem::transmute;
use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr, Sub};

use super::Lattice;
use super::removals::{LANES, MOST_PARTS, Trimming};
use crate::Listing;
use crate::boards::Bits;
use crate::processor::Avx2;

/// Four words. One is made only by code that has an [`Avx2`].
#[derive(Clone, Copy, Debug)]
struct Words(__m256i);

macro_rules! lanewise {
    ($(fn $method:ident = $intrinsic:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: there are `Words` only where AVX2 was detected.
            Self(unsafe { $intrinsic(self.0, other.0) })
        }
    )*};
}

macro_rules! operators {
    ($($trait:ident::$method:ident = $intrinsic:ident;)*) => {$(
        impl $trait for Words {
            type Output = Self;

            lanewise! { fn $method = $intrinsic; }
        }
    )*};
}

operators! {
    Add::add = _mm256_add_epi64;
    Sub::sub = _mm256_sub_epi64;
    BitAnd::bitand = _mm256_and_si256;
    BitOr::bitor = _mm256_or_si256;
    BitXor::bitxor = _mm256_xor_si256;
    Shl::shl = _mm256_sllv_epi64;
    Shr::shr = _mm256_srlv_epi64;
}

#[inline(always)]
const fn all(word: u64) -> Words {
    Words::new([word; LANES])
}

/// A table for [`Words::look_up`].
const fn table(bytes: [u8; 16]) -> Words {
    let entries = u128::from_le_bytes(bytes);
    let (low, high) = (entries as u64, (entries >> 64) as u64);
    Words::new([low, high, low, high])
}

impl Words {
    lanewise! {
        fn absent_from = _mm256_andnot_si256;
        fn equals = _mm256_cmpeq_epi64;
        fn exceeds_signed = _mm256_cmpgt_epi64;
        fn times_small = _mm256_mul_epu32;
        fn look_up = _mm256_shuffle_epi8;
        fn byte_distance = _mm256_sad_epu8;
    }

    #[inline(always)]
    const fn new(words: [u64; LANES]) -> Self {
        // SAFETY: both types are 32 bytes of any value.
        Self(unsafe { transmute::<[u64; LANES], __m256i>(words) })
    }

    #[inline(always)]
    fn words(self) -> [u64; LANES] {
        // SAFETY: both types are 32 bytes of any value.
        unsafe { transmute(self.0) }
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: there are `Words` only where AVX2 was detected.
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }

    /// `yes` in the lanes that are all ones, and `no` in those that are zero.
    #[inline(always)]
    fn choose(self, yes: Self, no: Self) -> Self {
        // SAFETY: there are `Words` only where AVX2 was detected.
        Self(unsafe { _mm256_blendv_epi8(no.0, yes.0, self.0) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        other.absent_from(self)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        let sign = all(1 << 63);
        (self ^ sign).exceeds_signed(other ^ sign).choose(other, self)
    }

    #[inline(always)]
    fn least(self) -> Self {
        self & (all(0) - self)
    }

    #[inline(always)]
    fn nibbles(self) -> [Self; 2] {
        let low = all(0x0f0f_0f0f_0f0f_0f0f);
        [self & low, self >> all(4) & low]
    }

    #[inline(always)]
    fn count_ones(self) -> Self {
        let counts = table([0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]);
        let [low, high] = self.nibbles();
        (counts.look_up(low) + counts.look_up(high)).byte_distance(all(0))
    }

    #[inline(always)]
    fn trailing_zeros(self) -> Self {
        (self - all(1)).without(self).count_ones()
    }

    #[inline(always)]
    fn reverse_bits(self) -> Self {
        let reversed = table([0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15]);
        let order = table([7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8]);
        let [low, high] = self.look_up(order).nibbles();
        (reversed << all(4)).look_up(low) | reversed.look_up(high)
    }

    /// Exchanges the bits of `mask` with those that are `by` places higher.
    #[inline(always)]
    fn swapped(self, &(mask, by): &(Self, Self)) -> Self {
        let different = (self >> by ^ self) & mask;
        self ^ different ^ different << by
    }
}

/// A [`Lattice`] of 64 bits, with its constants in every lane.
#[derive(Clone, Debug)]
pub(super) struct Lanes {
    cells: u64,
    width: Words,
    /// Multiplying by this and dropping 16 bits divides a cell's number by the width.
    reciprocal: Words,
    first_row: Words,
    inner: Words,
    folds: Vec<Words>,
    swaps: Vec<(Words, Words)>,
    /// Each diagonal above the main one of the first square, and how far off its image is.
    diagonals: Vec<(Words, Words)>,
}

impl Lanes {
    /// `None` if the processor has no AVX2, or a square of this side does not fit 64 bits.
    pub fn new(width: usize) -> Option<Self> {
        Avx2::detect().filter(|_| width * width <= 64)?;
        let (lattice, number) = (Lattice::<u64>::new(width), |number: usize| all(number as u64));
        let diagonal = |above: usize| {
            let cells = (0..width - above).map(|row| u64::only(row * width + row + above));
            (all(cells.sum()), number(above * (width - 1)))
        };
        Some(Self {
            cells: lattice.cells().sum(),
            width: number(width),
            reciprocal: number((1usize << 16).div_ceil(width)),
            first_row: all(u64::below(width)),
            inner: all(lattice.inner),
            folds: lattice.folds.iter().map(|&by| number(by)).collect(),
            swaps: lattice.swaps.iter().map(|&(column, by)| (all(column), number(by))).collect(),
            diagonals: (1..width).map(diagonal).collect(),
        })
    }

    /// Whether a piece lies in the rows that fit 64 bits.
    #[inline]
    pub fn holds<B: Bits>(&self, piece: B) -> bool {
        piece.widen() <= self.cells.into()
    }

    /// Lists the canonical pieces that the first `count` of `taken` each leave of `piece`.
    #[inline]
    pub fn split<B: Bits>(
        &self,
        piece: B,
        taken: &[B; LANES],
        count: usize,
        trimming: Trimming,
        listing: &mut Listing<B>,
    ) {
        // SAFETY: `self` exists only if these instructions were detected.
        unsafe { self.split_with_avx2(piece.widen() as u64, taken, count, trimming, listing) }
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn split_with_avx2<B: Bits>(
        &self,
        piece: u64,
        taken: &[B; LANES],
        moves: usize,
        trimming: Trimming,
        listing: &mut Listing<B>,
    ) {
        // Four loads, since one would wait for the four stores that made them.
        let taken = Words::new(taken.map(|taken| black_box(taken.widen() as u64)));
        let is_move = all(moves as u64).exceeds_signed(Words::new([0, 1, 2, 3]));
        let mut rest = all(piece).without(taken) & is_move;
        if trimming == Trimming::SpareCells {
            rest = self.trimmed(rest);
        }
        let [right, left, next, previous] = self.beside(all(piece) ^ rest);
        let seeds = right | left | next | previous;
        let (mut rounds, mut count) = ([[0; LANES]; MOST_PARTS], 0);
        while !rest.is_zero() {
            let piece = self.first_piece(rest, seeds & rest);
            rounds[count] = self.canonical(piece).words();
            (rest, count) = (rest ^ piece, count + 1);
        }
        let (mut end, mut ends, options) = (listing.parts.len(), [0; LANES], listing.ends.len());
        listing.parts.extend_from_slice(&[B::zero(); LANES * MOST_PARTS]);
        for lane in 0..LANES {
            // Few moves leave more than three parts, so this length is predictable.
            for round in &rounds[..count.max(3)] {
                listing.parts[end] = B::narrow(round[lane].into());
                end += usize::from(round[lane] != 0);
            }
            ends[lane] = end;
        }
        listing.parts.truncate(end);
        listing.ends.extend_from_slice(&ends);
        listing.ends.truncate(options + moves);
    }

    #[inline(always)]
    fn beside(&self, set: Words) -> [Words; 4] {
        let (one, width) = (all(1), self.width);
        [set >> one & self.inner, (set & self.inner) << one, set >> width, set << width]
    }

    #[inline(always)]
    fn trimmed(&self, cells: Words) -> Words {
        let (one, width) = (all(1), self.width);
        let [right, left, next, previous] = self.beside(cells);
        let (across, along) = (right | left, next | previous);
        let joined = cells & (across | along);
        let ends = joined.without(right & left | next & previous | across & along);
        let first = (ends & right) << one;
        let second = (ends & left) >> one;
        let third = (ends & next) << width;
        let fourth = (ends & previous) >> width;
        let spare = (second & first) << one
            | (third & (first | second)) >> width
            | (fourth & (first | second | third)) << width;
        joined.without(spare)
    }

    #[inline(always)]
    fn first_piece(&self, set: Words, seeds: Words) -> Words {
        let (one, width) = (all(1), self.width);
        let joined = set & set >> one & self.inner;
        let (mut piece, mut near) = (seeds.least(), all(0));
        loop {
            // Several steps cost less than one mispredicted branch.
            for _ in 0..3 {
                near = piece;
                let rows = piece | (piece & joined) << one | piece >> one & joined;
                piece = (rows | rows << width | rows >> width) & set;
            }
            let is_whole = seeds.without(piece).equals(all(0));
            if (piece ^ near).without(is_whole).is_zero() {
                return is_whole.choose(set, piece);
            }
        }
    }

    #[inline(always)]
    fn row(&self, cell: Words) -> Words {
        cell.times_small(self.reciprocal) >> all(16)
    }

    /// An empty lane stays empty.
    #[inline(always)]
    fn canonical(&self, piece: Words) -> Words {
        let (mut columns, width) = (piece, self.width);
        for &by in &self.folds {
            columns = columns | columns >> by;
        }
        let columns = columns & self.first_row;
        let top = self.row(piece.trailing_zeros());
        let bottom = self.row(all(63) - piece.reverse_bits().trailing_zeros());
        let (tall, wide) = (bottom + all(1) - top, columns.count_ones());
        let piece = piece >> (top.times_small(width) + columns.trailing_zeros());
        let least = self.least_image(piece, tall, wide);
        let mut transposed = piece;
        for diagonal in &self.diagonals {
            transposed = transposed.swapped(diagonal);
        }
        let turned = self.least_image(transposed, wide, tall);
        let if_not_tall = tall.equals(wide).choose(turned.min(least), turned);
        tall.exceeds_signed(wide).choose(least, if_not_tall)
    }

    #[inline(always)]
    fn least_image(&self, piece: Words, tall: Words, wide: Words) -> Words {
        let mut mirrored = piece;
        for swap in &self.swaps {
            mirrored = mirrored.swapped(swap);
        }
        let mirrored = mirrored >> (self.width - wide);
        let spare = all(64) - (tall - all(1)).times_small(self.width) - wide;
        let turned = (piece.reverse_bits() >> spare).min(mirrored.reverse_bits() >> spare);
        piece.min(mirrored).min(turned)
    }
}
