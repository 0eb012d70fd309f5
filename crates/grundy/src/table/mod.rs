//! Tables of values over ranges of positions.

mod fill;
mod row;
mod summary;

use std::ops::RangeInclusive;

use grundy_core::{Budget, Flow};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

pub use self::fill::Stretch;
pub use self::row::Row;
pub use self::summary::Summary;
use crate::error::Error;
use crate::game::{Game, State};
use crate::input::{Text, ranges};
use crate::solver::Solver;
use crate::target::Target;

/// A game and the positions to tabulate, from [`Solver::table`].
#[derive(Clone, Debug)]
pub struct Table {
    game: Game,
    axes: Vec<String>,
    ranges: Vec<RangeInclusive<BigInt>>,
}

impl Table {
    pub(crate) fn new(game: Game, axes: Vec<String>, ranges: Vec<RangeInclusive<BigInt>>) -> Self {
        Self { game, axes, ranges }
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// How many numbers each range holds, or `u64::MAX` if more.
    pub fn sizes(&self) -> Vec<u64> {
        self.ranges
            .iter()
            .map(|range| (range.end() - range.start() + 1u32).to_u64().unwrap_or(u64::MAX))
            .collect()
    }

    /// The names of the arguments.
    pub fn axes(&self) -> &[String] {
        &self.axes
    }

    /// The range of each argument. There are none if the game lists its own positions.
    pub fn ranges(&self) -> &[RangeInclusive<BigInt>] {
        &self.ranges
    }

    /// Visits the positions after the first `done` points, with their coordinates.
    pub(crate) fn positions(
        &self,
        done: u64,
        budget: &Budget,
        visit: &mut dyn FnMut(&[BigInt], &[State]) -> Flow,
    ) -> Flow {
        let (notation, mut meter) = (self.game.notation(), budget.meter("positions"));
        if self.ranges.is_empty() {
            return notation.listing(&mut |states| {
                meter.advance(1)?;
                visit(&[], states)
            });
        }
        let Some(mut point) = self.point_after(done) else { return Ok(()) };
        loop {
            meter.advance(1)?;
            if let Some(states) = notation.at(&point)? {
                visit(&point, &states)?;
            }
            if !self.advance(&mut point) {
                return Ok(());
            }
        }
    }

    /// The point that follows `count` others, if there is one.
    fn point_after(&self, count: u64) -> Option<Vec<BigInt>> {
        let mut rest = BigInt::from(count);
        let coordinate = |range: &RangeInclusive<BigInt>| {
            let (outer, offset) = rest.div_rem(&(range.end() - range.start() + 1u32));
            rest = outer;
            range.start() + offset
        };
        let mut point: Vec<_> = self.ranges.iter().rev().map(coordinate).collect();
        point.reverse();
        rest.is_zero().then_some(point)
    }

    /// Steps to the next point, last range fastest. False after the last one.
    fn advance(&self, point: &mut [BigInt]) -> bool {
        for (coordinate, range) in point.iter_mut().zip(&self.ranges).rev() {
            if *coordinate < *range.end() {
                *coordinate += 1u32;
                return true;
            }
            coordinate.clone_from(range.start());
        }
        false
    }
}

impl Solver {
    /// Reads a game and a range for each of its arguments.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let table = solver.table("wythoff 0..20 0..20")?;
    /// assert_eq!(solver.summary(&table, grundy::Target::Outcome)?.losses, 17);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn table(&mut self, text: &str) -> Result<Table, Error> {
        let mut text = Text::new(text);
        let game = self.read_game(&mut text)?;
        let ranges = ranges(text)?;
        let axes = game.notation().axes(ranges.len()).map_err(|expected| {
            text.trimmed()
                .error(format!("a table of {game} needs {expected}"))
                .help("a range is written 0..20")
        })?;
        if let Some((_, place)) = ranges
            .iter()
            .find(|(range, _)| range.start().is_negative() && !game.notation().is_signed())
        {
            return Err(place
                .error(format!("{game} has no negative positions"))
                .help("a range is written 0..20")
                .into());
        }
        Ok(Table { game, axes, ranges: ranges.into_iter().map(|(range, _)| range).collect() })
    }
}
