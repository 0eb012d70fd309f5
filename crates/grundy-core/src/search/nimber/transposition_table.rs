//! What the threads of a search share.

use crate::{Budget, Stop};

/// A position's value, and how hard it was to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact(u32);

impl Fact {
    const VALUE_BITS: u32 = 26;
    /// Marks an empty place in a table.
    pub(super) const NONE: Self = Self(0);

    /// `steps` is kept as its logarithm.
    pub(crate) fn new(value: u32, steps: u64) -> Self {
        Self(Self::work_of(steps) << Self::VALUE_BITS | value)
    }

    /// The [`work`](Self::work) of a fact that took this many steps.
    #[inline]
    pub(super) fn work_of(steps: u64) -> u32 {
        (steps.max(1).ilog2() + 1).min(63)
    }

    /// The fact as a number, for a file.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The fact that [`to_bits`](Self::to_bits) gave this number.
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    #[inline]
    pub(super) fn value(self) -> Option<u32> {
        (self.work() > 0).then_some(self.0 & ((1 << Self::VALUE_BITS) - 1))
    }

    /// From 1 to 63.
    #[inline]
    pub(super) fn work(self) -> u32 {
        self.0 >> Self::VALUE_BITS
    }
}

/// Values under their whole positions, so that none is ever taken for another's. A table may forget
/// any value, and forgets the cheapest first.
pub trait TranspositionTable<P>: Sync {
    /// The value of a position, if it is remembered.
    fn get(&self, position: &P) -> Option<u32>;

    /// Says that a position will soon be asked for.
    fn expect(&self, _position: &P) {}

    /// Remembers a position that holds `footprint` bytes outside itself.
    fn add(&self, position: &P, footprint: usize, fact: Fact);

    /// Whether the search should pause for [`prepare`](Self::prepare).
    fn is_crowded(&self) -> bool {
        false
    }

    /// Makes the table ready for use, and larger if it is crowded and the budget allows.
    fn prepare(&mut self, budget: &Budget) -> Result<(), Stop>;
}
