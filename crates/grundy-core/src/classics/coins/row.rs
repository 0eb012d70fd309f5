//! A row of coins, held as runs of heads, since one move can turn any number of them.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::One;

/// The heads in an endless row of coins.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CoinRow {
    /// The places whose coin differs from the one before, ascending.
    edges: Vec<BigUint>,
}

impl CoinRow {
    /// This row with each run of places turned over.
    pub fn turned(&self, runs: impl IntoIterator<Item = Range<BigUint>>) -> Self {
        let ends = runs.into_iter().flat_map(|run| [run.start, run.end]);
        Self { edges: unpaired(self.edges.iter().cloned().chain(ends).collect()) }
    }

    /// This row with the coin at each place turned over.
    pub fn turned_at<'a>(&self, places: impl IntoIterator<Item = &'a BigUint>) -> Self {
        self.turned(places.into_iter().map(|place| place.clone()..place + 1u32))
    }

    /// The runs of heads, ascending. Each stops short of its end.
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = Range<&BigUint>> {
        self.edges.chunks(2).map(|run| &run[0]..&run[1])
    }

    /// Whether the coin at `place` shows heads.
    pub fn is_head(&self, place: &BigUint) -> bool {
        self.edges.partition_point(|edge| edge <= place) % 2 == 1
    }

    /// The place after the last head, or 0 if there is none.
    pub fn end(&self) -> BigUint {
        self.edges.last().cloned().unwrap_or_default()
    }
}

/// The items that occur an odd number of times, ascending.
pub(super) fn unpaired<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    let mut kept = Vec::with_capacity(items.len());
    for item in items {
        if kept.pop_if(|last| *last == item).is_none() {
            kept.push(item);
        }
    }
    kept
}

/// The numbers in `range` that have `bit` set, ascending.
pub(super) fn with_bit(range: Range<&BigUint>, bit: u64) -> impl Iterator<Item = BigUint> {
    let least_from = move |number: BigUint| {
        if number.bit(bit) { number } else { (number >> bit | BigUint::one()) << bit }
    };
    let first = least_from(range.start.clone());
    std::iter::successors(Some(first), move |number| Some(least_from(number + 1u32)))
        .take_while(move |number| number < range.end)
}
