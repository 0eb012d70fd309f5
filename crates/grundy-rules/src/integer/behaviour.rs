//! What rules do at one position, in the forms in which that is compared.

use std::collections::BTreeSet;
use std::ops::Range;

use grundy_core::Outcome;
use num_bigint::BigInt;

use crate::Position;

/// Each option as its components, and each of those as its coordinates.
pub type Options = BTreeSet<Vec<Vec<BigInt>>>;

/// The lead that stands for the outcome of this name.
pub(super) fn margin(name: &str) -> Option<i64> {
    ["loss", "draw", "win"].iter().zip(-1..).find(|(own, _)| **own == name).map(|it| it.1)
}

/// What rules do at one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Behaviour<O = Options> {
    /// They raise an error, or give something that is no position of the same shape.
    Fault,
    /// It is not legal.
    Illegal,
    /// `terminal` decides it.
    Decided(Outcome),
    /// These are all its legal options.
    Moves(O),
    /// These are some of them.
    Includes(O),
}

impl<O> Behaviour<O> {
    pub(super) fn options(&self) -> Option<&O> {
        if let Self::Moves(options) | Self::Includes(options) = self { Some(options) } else { None }
    }

    pub(super) fn map<T>(&self, convert: impl FnOnce(&O) -> T) -> Behaviour<T> {
        match self {
            Self::Fault => Behaviour::Fault,
            Self::Illegal => Behaviour::Illegal,
            Self::Decided(outcome) => Behaviour::Decided(*outcome),
            Self::Moves(options) => Behaviour::Moves(convert(options)),
            Self::Includes(options) => Behaviour::Includes(convert(options)),
        }
    }
}

/// Options as the interpreter gave them. Unlike [`Options`], they cost next to nothing to keep.
#[derive(Clone, Debug, Default)]
pub(super) struct Listed {
    parts: Vec<Position>,
    /// Which of those each option has.
    options: Vec<Range<usize>>,
}

impl Listed {
    pub fn push(&mut self, parts: &[Position]) {
        self.options.push(self.parts.len()..self.parts.len() + parts.len());
        self.parts.extend_from_slice(parts);
    }

    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Position]> {
        self.options.iter().map(|range| &self.parts[range.clone()])
    }
}

/// A [`Sample`] with its options as they were given.
pub(super) type Finding = (Vec<BigInt>, Behaviour<Listed>);

/// A position's coordinates, and what the interpreter finds there.
pub type Sample = (Vec<BigInt>, Behaviour);
