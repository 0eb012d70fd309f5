//! Chomp: take a cell with all above it and to its right. The bottom-left cell is never taken.
//!
//! D. Gale, "A curious Nim-type game", 1974, has the theorems used here.

mod blocks;
mod ranking;
mod sieve;
mod table;

use std::iter::repeat_n;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

pub use self::sieve::ChompSieve;
pub use self::table::ChompTable;
use super::Pair;
use crate::numbers::descending;
use crate::{Budget, Flow, Game, Nimber, Outcome, Value};

/// What is left of a chocolate bar, at any size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bar {
    /// `[rows, length]` for each run of equal rows, from the bottom. Lengths strictly fall.
    blocks: Vec<Pair>,
}

impl Bar {
    /// Stacks blocks of `[rows, length]` from the bottom. `None` if a row is longer than the one
    /// below it, or if there is no cell.
    pub fn new(stacked: impl IntoIterator<Item = Pair>) -> Option<Self> {
        let mut blocks: Vec<Pair> = Vec::new();
        for [rows, length] in stacked.into_iter().filter(|[rows, _]| !rows.is_zero()) {
            match blocks.last_mut() {
                Some([_, below]) if *below < length => return None,
                Some([count, below]) if *below == length => *count += rows,
                _ => blocks.push([rows, length]),
            }
        }
        blocks.retain(|[_, length]| !length.is_zero());
        (!blocks.is_empty()).then_some(Self { blocks })
    }

    /// `[rows, length]` for each run of equal rows, from the bottom.
    pub fn blocks(&self) -> &[Pair] {
        &self.blocks
    }

    /// The number of rows.
    pub fn height(&self) -> BigUint {
        self.blocks.iter().map(|[rows, _]| rows).sum()
    }

    /// The length of the bottom row.
    pub fn width(&self) -> &BigUint {
        &self.blocks[0][1]
    }

    /// The length of a row, counted from 0 at the bottom.
    pub fn length(&self, row: &BigUint) -> BigUint {
        let mut top = BigUint::ZERO;
        let block = self.blocks.iter().find(|[rows, _]| {
            top += rows;
            *row < top
        });
        block.map_or(BigUint::ZERO, |[_, length]| length.clone())
    }

    /// Every row's length, if neither side is longer than `limit`.
    pub fn rows(&self, limit: usize) -> Option<Vec<usize>> {
        self.height().max(self.width().clone()).to_usize().filter(|&side| side <= limit)?;
        let mut lengths = Vec::new();
        for [rows, length] in &self.blocks {
            lengths.extend(repeat_n(length.to_usize()?, rows.to_usize()?));
        }
        Some(lengths)
    }

    /// What is left after taking a cell, counted from 0. `None` for the poisoned cell.
    pub fn bitten(&self, row: &BigUint, column: &BigUint) -> Option<Self> {
        let mut below = row.clone();
        Self::new(self.blocks.iter().flat_map(|[rows, length]| {
            let kept = rows.min(&below).clone();
            below -= &kept;
            let cut = [rows - &kept, length.min(column).clone()];
            [[kept, length.clone()], cut]
        }))
    }

    /// The `[row, column]` of the cell whose taking leaves `rest`, an option of this bar.
    pub fn bite_to(&self, rest: &Self) -> Pair {
        let mut row = BigUint::ZERO;
        for ([rows, length], [kept_rows, kept_length]) in self.blocks.iter().zip(&rest.blocks) {
            if length != kept_length {
                break;
            }
            row += rows.min(kept_rows);
            if rows != kept_rows {
                break;
            }
        }
        let column = rest.length(&row);
        [row, column]
    }

    /// The bar with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let (mut height, mut done) = (self.height(), BigUint::ZERO);
        let turn = |[rows, length]: &Pair| {
            let block = [length - &done, height.clone()];
            height -= rows;
            done = length.clone();
            block
        };
        Self { blocks: self.blocks.iter().rev().map(turn).collect() }
    }

    /// Whether all rows are equal.
    pub fn is_rectangle(&self) -> bool {
        self.blocks.len() == 1
    }

    /// The cells right of and above the poison, if the bar has no others.
    pub fn arms(&self) -> Option<Pair> {
        (self.length(&BigUint::one()) <= BigUint::one())
            .then(|| [self.width() - 1u32, self.height() - 1u32])
    }

    /// The lengths of the two rows or two columns, longer first, if the bar is no more than that.
    pub fn two_lines(&self) -> Option<Pair> {
        let lines = |bar: &Self| {
            (bar.height() == 2u32.into())
                .then(|| [bar.width().clone(), bar.length(&BigUint::one())])
        };
        lines(self).or_else(|| lines(&self.transposed()))
    }
}

/// The game on a [`Bar`].
#[derive(Clone, Copy, Debug)]
pub struct Chomp;

impl Chomp {
    /// What theorems say. Two arms are two Nim heaps. Two rows lose when the lower is one longer.
    /// A rectangle wins: any winning reply to taking its far corner could have been played first.
    pub fn known_value(&self, bar: &Bar) -> Value {
        match (bar.arms(), bar.two_lines()) {
            (Some([right, up]), _) => Value::Nimber((right ^ up).into()),
            (_, Some([long, short])) if long == &short + 1u32 => Value::Nimber(Nimber::ZERO),
            (_, Some(_)) => Value::Outcome(Outcome::Win),
            _ if bar.is_rectangle() => Value::Outcome(Outcome::Win),
            _ => Value::Unknown,
        }
    }

    /// Every option of value `target`, if a theorem gives them.
    pub fn known_moves_to(&self, bar: &Bar, target: &Nimber) -> Option<Vec<Bar>> {
        let (zero, one) = (BigUint::ZERO, BigUint::one());
        let bites = if let Some([right, up]) = bar.arms() {
            let (new_right, new_up) = (&up ^ target.heap(), &right ^ target.heap());
            let along = (new_right < right).then(|| [zero.clone(), new_right + 1u32]);
            along.into_iter().chain((new_up < up).then(|| [new_up + 1u32, zero])).collect()
        } else if !target.is_zero() {
            return None;
        } else if bar.is_rectangle() && bar.height() == *bar.width() {
            // Any other bite leaves a rectangle, or leaves this move to the opponent.
            vec![[one.clone(), one]]
        } else {
            let [long, short] = bar.two_lines()?;
            let mut bite = if long == short { [one, short - 1u32] } else { [zero, short + 1u32] };
            if bar.height() != 2u32.into() {
                bite.reverse();
            }
            vec![bite]
        };
        Some(
            bites
                .iter()
                .filter_map(|[row, column]| bar.bitten(row, column))
                .filter(|rest| rest != bar)
                .collect(),
        )
    }
}

impl Game for Chomp {
    type Position = Bar;

    fn options(&self, bar: &Bar, _: &Budget, visit: &mut impl FnMut(&[Bar]) -> Flow) -> Flow {
        for row in descending(BigUint::ZERO, bar.height()) {
            descending(BigUint::ZERO, bar.length(&row))
                .filter_map(|column| bar.bitten(&row, &column))
                .try_for_each(|rest| visit(&[rest]))?;
        }
        Ok(())
    }
}
