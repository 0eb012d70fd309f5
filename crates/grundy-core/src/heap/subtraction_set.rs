//! The amounts that a subtraction game allows.

use std::fmt;
use std::iter::{from_fn, successors};
use std::ops::RangeInclusive;

use crate::numbers::{is_prime, primes};

/// An infinite set of amounts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// 1, 4, 9, 16, …
    Squares,
    /// 2, 3, 5, 7, …
    Primes,
    /// 1, 2, 3, 5, 8, …
    Fibonacci,
    /// 1, 2, 4, 8, …
    PowersOfTwo,
}

/// Ascending amounts, made as they are needed.
pub(super) type Amounts = Box<dyn Iterator<Item = u64> + Send + Sync>;

impl Family {
    /// Its name, as users write it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Squares => "squares",
            Self::Primes => "primes",
            Self::Fibonacci => "fibonacci",
            Self::PowersOfTwo => "powers-of-2",
        }
    }

    fn contains(self, amount: u64) -> bool {
        match self {
            Self::Squares => amount > 0 && amount.isqrt().pow(2) == amount,
            Self::Primes => is_prime(amount),
            Self::Fibonacci | Self::PowersOfTwo => self.amounts().any(|member| member == amount),
        }
    }

    fn amounts(self) -> Amounts {
        match self {
            Self::Squares => Box::new((1..=u64::from(u32::MAX)).map(|root| root * root)),
            Self::Primes => Box::new(primes()),
            Self::Fibonacci => Box::new(
                successors(Some((1u64, 1)), |&(a, b)| Some((b, a.checked_add(b)?))).map(|(_, b)| b),
            ),
            Self::PowersOfTwo => Box::new((0..u64::BITS).map(|exponent| 1 << exponent)),
        }
    }
}

/// A union of ranges and infinite families of positive amounts.
///
/// ```
/// use grundy_core::heap::SubtractionSet;
///
/// let set = SubtractionSet::new(vec![4..=9, 3..=3], vec![]);
/// assert_eq!(set.as_interval(), Some((3, 9)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SubtractionSet {
    /// Ascending, with a gap between any two.
    ranges: Vec<RangeInclusive<u64>>,
    families: Vec<Family>,
}

impl SubtractionSet {
    pub(super) fn contains(&self, amount: u64) -> bool {
        self.ranges.iter().any(|range| range.contains(&amount))
            || self.families.iter().any(|family| family.contains(amount))
    }

    /// The union of `ranges` and `families`. The amount 0 is not a move, and is left out.
    pub fn new(mut ranges: Vec<RangeInclusive<u64>>, mut families: Vec<Family>) -> Self {
        ranges.sort_unstable_by_key(|range| *range.start());
        let mut merged: Vec<RangeInclusive<u64>> = Vec::new();
        for range in ranges {
            let (least, most) = (1.max(*range.start()), *range.end());
            match merged.last_mut() {
                _ if least > most => {}
                Some(last) if least - 1 <= *last.end() => {
                    *last = *last.start()..=most.max(*last.end());
                }
                _ => merged.push(least..=most),
            }
        }
        families.sort_unstable();
        families.dedup();
        Self { ranges: merged, families }
    }

    /// The least and the greatest amount, if the set is exactly the numbers between them.
    pub fn as_interval(&self) -> Option<(u64, u64)> {
        match (&self.ranges[..], &self.families[..]) {
            ([range], []) => Some((*range.start(), *range.end())),
            _ => None,
        }
    }

    /// The greatest amount of a finite set, or 0 for the empty one.
    pub(super) fn largest(&self) -> Option<u64> {
        self.families.is_empty().then(|| self.ranges.last().map_or(0, |range| *range.end()))
    }

    pub(super) fn is_powers_of_two(&self) -> bool {
        self.ranges.is_empty() && self.families == [Family::PowersOfTwo]
    }

    /// Separates the ranges with at least `length` amounts from the rest of the set.
    pub(super) fn split_off_ranges(&self, length: u64) -> (Vec<RangeInclusive<u64>>, Self) {
        let (long, ranges) =
            self.ranges.iter().cloned().partition(|r| r.end() - r.start() >= length - 1);
        (long, Self { ranges, families: self.families.clone() })
    }

    /// Each amount once, ascending.
    pub(super) fn amounts(&self) -> Amounts {
        let ranges: Amounts = Box::new(self.ranges.clone().into_iter().flatten());
        let families = self.families.iter().map(|family| family.amounts());
        let mut sources: Vec<_> = families.chain([ranges]).map(Iterator::peekable).collect();
        Box::new(from_fn(move || {
            let least = sources.iter_mut().filter_map(|source| source.peek().copied()).min()?;
            for source in &mut sources {
                source.next_if_eq(&least);
            }
            Some(least)
        }))
    }
}

impl fmt::Display for SubtractionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.ranges.iter().map(|range| match (range.start(), range.end()) {
            (least, most) if least == most => least.to_string(),
            (least, most) => format!("{least}..{most}"),
        });
        let families = self.families.iter().map(|family| family.name().to_owned());
        f.write_str(&ranges.chain(families).collect::<Vec<_>>().join(","))
    }
}
