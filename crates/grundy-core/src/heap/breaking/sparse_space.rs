//! The list of rare heaps.
//!
//! Under a [`Colouring`], the colours of a split's two parts follow from its value and its total:
//! they are either equal or different. If they differ, one part is rare, so trying the rare heaps
//! is as good as trying every split. That holds for any colouring and however many heaps turn out
//! rare: a poor choice costs time, never correctness.

use crate::heap::colouring::{Colouring, Tally};
use crate::heap::held_memory::HeldMemory;
use crate::heap::table::Cell;
use crate::{Budget, Stop};

/// A list of more would be no quicker than a vector scan of all splits.
const LARGEST_SHARE: u64 = 4;
const MOST_RARE: u64 = 1 << 20;

/// A colouring, and every rare heap so far.
pub(super) struct SparseSpace {
    colouring: Colouring,
    rare: Vec<usize>,
    /// The first heap not yet recorded.
    end: usize,
    memory: HeldMemory,
}

impl SparseSpace {
    /// The best colouring of `values`, if it leaves few enough rare heaps. The list of the
    /// `earlier` space is kept if its colouring is still the best.
    pub fn find<T: Cell>(
        values: &[T],
        tally: &Tally,
        take: usize,
        earlier: Option<Self>,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let most = (values.len() as u64 / LARGEST_SHARE).min(MOST_RARE);
        let best = tally.colourings(take).min_by_key(|&(_, rare)| rare);
        let Some((colouring, _)) = best.filter(|&(_, rare)| rare <= most) else { return Ok(None) };
        let mut space = earlier.filter(|space| space.colouring == colouring).unwrap_or(Self {
            colouring,
            rare: Vec::new(),
            end: 1,
            memory: HeldMemory::default(),
        });
        for value in &values[space.end..] {
            space.record(value.index(), budget)?;
        }
        Ok(Some(space))
    }

    /// Must be told the value of every heap, in order.
    #[inline(always)]
    pub fn record(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        if self.colouring.is_rare(self.end, value) {
            let count = self.rare.len() + 1;
            self.memory.reserve(&mut self.rare, count, budget)?;
            self.rare.push(self.end);
        }
        self.end += 1;
        Ok(())
    }

    /// The rare heaps, ascending.
    pub fn rare(&self) -> &[usize] {
        &self.rare
    }

    /// How many rare heaps are smaller than `heap`.
    pub fn rare_below(&self, heap: usize) -> usize {
        self.rare.partition_point(|&rare| rare < heap)
    }

    /// Whether every split of `total` that is worth `value` has a rare part.
    #[inline(always)]
    pub fn needs_rare_part(&self, value: usize, total: usize) -> bool {
        self.colouring.is_odd(value, total)
    }
}
