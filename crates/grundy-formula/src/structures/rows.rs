//! A few hundred samples: sets of them, and a formula's values on them.

use std::ops::{BitAnd, Not};

use crate::language::{Binary, Expr};

const WORDS: usize = 6;

/// A set of the chosen samples.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Rows([u64; WORDS]);

impl Rows {
    pub const MOST: usize = 64 * WORDS;

    pub fn of(flags: impl Iterator<Item = bool>) -> Self {
        let mut words = [0; WORDS];
        flags.enumerate().for_each(|(row, flag)| words[row / 64] |= u64::from(flag) << (row % 64));
        Self(words)
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The last come first, since large positions tell formulas apart soonest.
    pub fn members(self) -> impl Iterator<Item = usize> {
        (0..WORDS).rev().flat_map(move |index| {
            let mut word = self.0[index];
            std::iter::from_fn(move || {
                let bit = word.checked_ilog2()?;
                word ^= 1 << bit;
                Some(64 * index + bit as usize)
            })
        })
    }
}

impl BitAnd for Rows {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] & other.0[index]))
    }
}

impl Not for Rows {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// A formula and its value on each chosen sample.
#[derive(Clone)]
pub(super) struct Column {
    pub formula: Expr,
    pub values: Vec<i128>,
}

impl Column {
    pub fn with(&self, operator: Binary, other: &Self) -> Option<Self> {
        let values = self.values.iter().zip(&other.values).map(|(&a, &b)| operator.apply(a, b));
        let values = values.collect::<Option<_>>()?;
        Some(Self { formula: self.formula.clone().with(operator, other.formula.clone()), values })
    }

    pub fn matching(&self, other: &Self) -> Rows {
        Rows::of(self.values.iter().zip(&other.values).map(|(a, b)| a == b))
    }

    pub fn below(&self, other: &Self) -> Rows {
        Rows::of(self.values.iter().zip(&other.values).map(|(a, b)| a < b))
    }
}
