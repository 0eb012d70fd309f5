//! The exact mex of one heap, given the values that the sieves found among its options.
//!
//! Each value that they did not find is searched for, in ascending order, among all the splits
//! that could give it and that they did not try. The first that is not there is the answer.

use std::iter::from_fn;
use std::num::NonZero;
use std::ops::Range;

use super::kernel::{Kernel, Targets};
use super::moves::Moves;
use super::sparse_space::SparseSpace;
use crate::heap::table::Cell;

/// About how many splits a vector scan tries in the time that one rare heap takes.
const SCAN_SPEEDUP: usize = 16;

/// The splits that are left to search.
pub(super) struct Search {
    pub moves: Moves,
    pub kernel: Kernel,
    pub space: Option<SparseSpace>,
    /// A power of 2 above every value so far.
    pub bound: usize,
    /// For values below this, the sieves try the rare heaps in `sieved_rare`.
    pub sieved_values: usize,
    /// Indices into the list of rare heaps.
    pub sieved_rare: Range<usize>,
}

impl Search {
    /// The value of the next heap. `reached` has a bit for each value below the bound, set if the
    /// sieves found it.
    #[inline]
    pub fn mex<T: Cell>(&self, values: &[T], reached: &mut [u64]) -> usize {
        self.moves.visit_unsplit(values, |value| reached[value / 64] |= 1 << (value % 64));
        let mut candidates = clear_bits(reached).take_while(|&value| value < self.bound);
        let least_missing = match &self.space {
            None => self.first_missing_from_all_splits(values, candidates),
            Some(space) => candidates.find(|&value| {
                !self
                    .moves
                    .totals(values.len())
                    .any(|total| self.has_split(space, values, total, value))
            }),
        };
        least_missing.unwrap_or(self.bound)
    }

    /// The answer costs a pass over every split, so the other candidates share that pass.
    fn first_missing_from_all_splits<T: Cell>(
        &self,
        values: &[T],
        mut candidates: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        loop {
            let mut targets = Targets::take_from(&mut candidates);
            targets.first()?;
            for total in self.moves.totals(values.len()) {
                let (smaller, larger) = self.parts(values, total, total);
                self.kernel.strike_pairs(smaller, larger, &mut targets);
            }
            if let Some(missing) = targets.first() {
                return Some(missing);
            }
        }
    }

    /// The values of the two parts, for the splits of `total` with a part up to `last_small`.
    #[inline]
    fn parts<'a, T>(&self, values: &'a [T], total: usize, last_small: usize) -> (&'a [T], &'a [T]) {
        let last_small = last_small.min(*self.moves.smaller_parts(total).end());
        (&values[1..last_small + 1], &values[total - last_small..total])
    }

    #[inline]
    fn has_split<T: Cell>(
        &self,
        space: &SparseSpace,
        values: &[T],
        total: usize,
        value: usize,
    ) -> bool {
        let target = T::narrow(value as u32);
        let scan_to = |last_small| {
            let (smaller, larger) = self.parts(values, total, last_small);
            self.kernel.has_pair(smaller, larger, target)
        };
        if !space.needs_rare_part(value, total) {
            return scan_to(total);
        }
        // A scan up to a rare heap covers it even as the larger part, since the smaller is less.
        let rare = space.rare();
        let early = &rare[..self.sieved_rare.start];
        let late =
            &rare[if value < self.sieved_values { self.sieved_rare.end } else { early.len() }..];
        if let Some(&last) =
            late.last().filter(|&&last| last.min(total / 2) < SCAN_SPEEDUP * late.len())
        {
            return scan_to(last);
        }
        early.last().is_some_and(|&last| scan_to(last | 127))
            || late.iter().any(|&part| {
                self.moves.allows(part, total) && values[part] ^ values[total - part] == target
            })
    }
}

#[inline]
fn clear_bits(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(at, &word)| {
        let mut left = !word;
        from_fn(move || {
            let bit = NonZero::new(left)?.trailing_zeros() as usize;
            left &= left - 1;
            Some(64 * at + bit)
        })
    })
}
