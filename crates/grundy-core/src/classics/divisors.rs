//! The game of divisors: take a number, with those of its divisors that remain (F. Schuh, 1952).

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::{Budget, Flow, Game, Nimber, Outcome, Stop, Value};

/// The positive numbers still on the board.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NumberSet {
    /// 1 to n.
    UpTo(BigUint),
    /// These, ascending.
    Listed(Vec<BigUint>),
}

impl NumberSet {
    /// The numbers, ascending, unless there are more than `limit`.
    pub fn numbers(&self, limit: usize) -> Option<Vec<BigUint>> {
        match self {
            Self::UpTo(n) => {
                n.to_usize().filter(|&n| n <= limit).map(|n| (1..=n).map(BigUint::from).collect())
            }
            Self::Listed(numbers) => (numbers.len() <= limit).then(|| numbers.clone()),
        }
    }

    /// The number that divides all the others, if there is one.
    pub fn common_divisor(&self) -> Option<BigUint> {
        match self {
            Self::UpTo(n) => (!n.is_zero()).then(BigUint::one),
            Self::Listed(numbers) => numbers
                .first()
                .filter(|&least| numbers.iter().all(|n| (n % least).is_zero()))
                .cloned(),
        }
    }
}

/// The game on a [`NumberSet`].
#[derive(Clone, Copy, Debug)]
pub struct Divisors;

impl Divisors {
    /// The most numbers whose moves can be listed.
    pub const MOST_LISTED: usize = 100_000;

    /// What theorems say. A number that divides all others goes with every move, so any winning
    /// reply to taking it alone could have been played first.
    pub fn known_value(&self, set: &NumberSet) -> Value {
        match set.common_divisor() {
            Some(_) => Value::Outcome(Outcome::Win),
            None if set.numbers(0).is_some() => Value::Nimber(Nimber::ZERO),
            None => Value::Unknown,
        }
    }
}

impl Game for Divisors {
    type Position = NumberSet;

    fn options(
        &self,
        set: &NumberSet,
        _: &Budget,
        visit: &mut impl FnMut(&[NumberSet]) -> Flow,
    ) -> Flow {
        let numbers = set
            .numbers(Self::MOST_LISTED)
            .ok_or(Stop::TooLarge("there are too many numbers to list the moves"))?;
        numbers.iter().try_for_each(|taken| {
            visit(&[NumberSet::Listed(
                numbers.iter().filter(|&n| !(taken % n).is_zero()).cloned().collect(),
            )])
        })
    }
}
