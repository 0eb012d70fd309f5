//! The points of a scored game.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Sub;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::Outcome;

/// An integer of any size, which takes no allocation while it fits a word.
///
/// ```
/// use grundy_core::{Outcome, Points};
///
/// let lead = &Points::from(i64::MIN) - &Points::from(1);
/// assert_eq!((&*lead.to_string(), lead.outcome()), ("-9223372036854775809", Outcome::Loss));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Points(Size);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Size {
    Small(i64),
    /// Never fits an `i64`.
    Large(Box<BigInt>),
}

impl Points {
    /// What a plain move earns.
    pub const ZERO: Self = Self(Size::Small(0));

    /// How the game ends for a player who has this lead.
    pub fn outcome(&self) -> Outcome {
        Outcome::by_margin(self.cmp(&Self::ZERO) as i64)
    }

    /// The bytes that it holds outside itself.
    #[inline]
    pub fn footprint(&self) -> usize {
        match &self.0 {
            Size::Small(_) => 0,
            Size::Large(number) => size_of::<BigInt>() + (number.bits() / 8) as usize,
        }
    }
}

impl From<i64> for Points {
    #[inline]
    fn from(number: i64) -> Self {
        Self(Size::Small(number))
    }
}

impl From<BigInt> for Points {
    fn from(number: BigInt) -> Self {
        Self(number.to_i64().map_or_else(|| Size::Large(number.into()), Size::Small))
    }
}

impl From<&Points> for BigInt {
    fn from(points: &Points) -> Self {
        match &points.0 {
            Size::Small(number) => (*number).into(),
            Size::Large(number) => (**number).clone(),
        }
    }
}

impl Sub for &Points {
    type Output = Points;

    #[inline]
    fn sub(self, other: Self) -> Points {
        if let (Size::Small(left), Size::Small(right)) = (&self.0, &other.0)
            && let Some(difference) = left.checked_sub(*right)
        {
            return difference.into();
        }
        (BigInt::from(self) - BigInt::from(other)).into()
    }
}

impl Ord for Points {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Size::Small(left), Size::Small(right)) => left.cmp(right),
            _ => BigInt::from(self).cmp(&other.into()),
        }
    }
}

impl PartialOrd for Points {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Size::Small(number) => number.fmt(formatter),
            Size::Large(number) => number.fmt(formatter),
        }
    }
}
