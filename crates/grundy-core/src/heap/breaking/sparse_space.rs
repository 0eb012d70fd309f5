//! Rare and common heaps: the sparse space of Berlekamp, Conway and Guy, "Winning Ways", chapter 4.
//!
//! Colour each heap by the parity of some bits of its value, and perhaps of its size. The colours
//! of a split's two parts then follow from its value and its total: they are either equal or
//! different. If they differ, one part has the rare colour, so trying the rare heaps is as good as
//! trying every split. That holds for any colouring and however many heaps turn out rare: a poor
//! choice costs time, never correctness.

use crate::heap::claim::Claim;
use crate::heap::table::Cell;
use crate::{Budget, Stop};

/// Up to this many rare heaps are worth listing even when they are a large share of all heaps.
const MANY_RARE: usize = 1 << 16;

#[derive(Clone, Copy)]
struct Colouring {
    mask: usize,
    /// 1 if the parity of the heap counts, else 0.
    heap_mask: usize,
    /// A take that splits. The total after it, not the heap, decides which values splits miss.
    take: usize,
}

impl Colouring {
    fn is_odd(self, value: usize, size: usize) -> bool {
        ((value & self.mask).count_ones() as usize ^ (size & self.heap_mask)) & 1 == 1
    }

    fn is_rare(self, heap: usize, value: usize) -> bool {
        !self.is_odd(value, heap ^ self.take)
    }

    /// The colouring with the fewest rare heaps, and their number. The Walsh-Hadamard transform of
    /// the value counts gives even minus odd heaps for every mask at once.
    fn best<T: Cell>(values: &[T], bound: usize, take: usize) -> (Self, usize) {
        let mut surplus = vec![0i64; 2 * bound];
        for (heap, value) in values.iter().enumerate() {
            surplus[2 * value.index() + ((heap ^ take) & 1)] += 1;
        }
        for half in (0..surplus.len().ilog2()).map(|level| 1 << level) {
            for pair in surplus.chunks_exact_mut(2 * half) {
                let (low, high) = pair.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let best = (0..surplus.len()).min_by_key(|&masks| surplus[masks]).unwrap_or(0);
        let rare = (values.len() as i64 + surplus[best]) / 2;
        (Self { mask: best / 2, heap_mask: best % 2, take }, rare as usize)
    }
}

/// A colouring, and every rare heap so far.
pub(super) struct SparseSpace {
    colouring: Colouring,
    rare: Vec<usize>,
    claim: Claim,
}

impl SparseSpace {
    /// The best colouring of `values`, which are below `bound`, if it leaves few enough rare heaps
    /// to beat a vector scan of all splits.
    pub fn find<T: Cell>(
        values: &[T],
        bound: usize,
        take: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let (colouring, rare_count) = Colouring::best(values, bound, take);
        if rare_count > (values.len() / 10).min(MANY_RARE) + values.len() / 32 {
            return Ok(None);
        }
        let mut space = Self { colouring, rare: Vec::new(), claim: Claim::default() };
        for (heap, value) in values.iter().enumerate().skip(1) {
            space.record(heap, value.index(), budget)?;
        }
        Ok(Some(space))
    }

    /// Must be told of every heap, in order.
    #[inline]
    pub fn record(&mut self, heap: usize, value: usize, budget: &Budget) -> Result<(), Stop> {
        if self.colouring.is_rare(heap, value) {
            let count = self.rare.len() + 1;
            self.claim.reserve(&mut self.rare, count, budget)?;
            self.rare.push(heap);
        }
        Ok(())
    }

    /// The rare heaps, ascending.
    pub fn rare(&self) -> &[usize] {
        &self.rare
    }

    /// Whether every split of `total` that is worth `value` has a rare part.
    #[inline]
    pub fn needs_rare_part(&self, value: usize, total: usize) -> bool {
        self.colouring.is_odd(value, total)
    }
}
