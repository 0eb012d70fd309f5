//! The exact mex of one heap, given the values that the sieves found among its options.
//!
//! Each value that they did not find is searched for, in ascending order, among all the splits
//! that could give it and that they did not try. The first that is not there is the answer.

use std::ops::Range;

use super::kernel::Kernel;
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
        for (word, &bits) in reached.iter().enumerate() {
            let mut candidates = !bits;
            while candidates != 0 {
                let value = 64 * word + candidates.trailing_zeros() as usize;
                let mut totals = self.moves.totals(values.len());
                if value >= self.bound || !totals.any(|total| self.has_split(values, total, value))
                {
                    return value;
                }
                candidates &= candidates - 1;
            }
        }
        self.bound
    }

    #[inline]
    fn has_split<T: Cell>(&self, values: &[T], total: usize, value: usize) -> bool {
        let target = T::narrow(value as u32);
        let scan_to = |last_small: usize| {
            let last_small = last_small.min(*self.moves.smaller_parts(total).end());
            self.kernel.has_pair(
                &values[1..last_small + 1],
                &values[total - last_small..total],
                target,
            )
        };
        let Some(space) = self.space.as_ref().filter(|space| space.needs_rare_part(value, total))
        else {
            return scan_to(total);
        };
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
