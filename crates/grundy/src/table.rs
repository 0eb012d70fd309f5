//! Tables of values over ranges of positions.

use std::fmt;
use std::ops::{ControlFlow, RangeInclusive};

use grundy_core::{Convention, Flow, Halt, Nimber, Outcome, Stop, Value, finished};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::input::{Text, ranges};
use crate::json::{self, AsText};
use crate::state::State;
use crate::{Error, Game, Position, Solver};

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Grundy values where the game has them, and outcomes.
    Grundy,
    /// Outcomes alone, which can cost far less.
    Outcome,
}

/// A game and the positions to tabulate, from [`Solver::table`].
#[derive(Clone, Debug)]
pub struct Table {
    game: Game,
    axes: Vec<String>,
    ranges: Vec<RangeInclusive<BigInt>>,
}

/// One position of a table.
pub struct Row<'a> {
    game: &'a Game,
    point: &'a [BigInt],
    /// Left out where a shortcut never made them.
    states: Option<&'a [State]>,
    value: Value,
}

/// A table in one line.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many positions were solved.
    pub count: u64,
    /// The last Grundy value.
    #[serde(serialize_with = "json::optional_text")]
    pub last: Option<Nimber>,
    /// The largest Grundy value, if every position has a known one.
    #[serde(serialize_with = "json::optional_text")]
    pub max: Option<Nimber>,
    /// How many positions the player to move loses.
    pub losses: u64,
    /// The limit that cut the table short.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Table {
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

    fn first_point(&self) -> Vec<BigInt> {
        self.ranges.iter().map(|range| range.start().clone()).collect()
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

impl Row<'_> {
    /// The row's coordinates, one for each range.
    pub fn point(&self) -> &[BigInt] {
        self.point
    }

    /// The position.
    pub fn position(&self) -> Position {
        Position::of(self.game, self.states())
    }

    /// The position without the game's name.
    pub fn arguments(&self) -> String {
        let notation = self.game.rules().notation();
        self.states().iter().map(|state| notation.write(state)).collect::<Vec<_>>().join(" ")
    }

    /// Who wins, for the player to move.
    pub fn outcome(&self) -> Outcome {
        self.value.outcome().expect("only solved positions become rows")
    }

    /// The Grundy value, where there is one and it is known.
    pub fn grundy(&self) -> Option<&Nimber> {
        self.value.nimber()
    }

    fn states(&self) -> Vec<State> {
        let made_now =
            || self.game.rules().notation().at(self.point).ok().flatten().unwrap_or_default();
        self.states.map_or_else(made_now, <[State]>::to_vec)
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("Row", 3)?;
        row.serialize_field("position", &AsText(self.position()))?;
        row.serialize_field("outcome", self.outcome().as_str())?;
        row.serialize_field("grundy", &self.grundy().map(AsText))?;
        row.end()
    }
}

impl Summary {
    fn add(&mut self, count: u64, losses: u64, last: Option<Nimber>, max: Option<Nimber>) {
        self.max = if self.count == 0 {
            max
        } else {
            self.max.take().zip(max).map(|(old, new)| old.max(new))
        };
        self.count += count;
        self.losses += losses;
        self.last = last;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} positions, {} losses", self.count, self.losses)?;
        if let Some(last) = &self.last {
            write!(formatter, ", last value {last}")?;
        }
        if let Some(max) = &self.max {
            write!(formatter, ", largest value {max}")?;
        }
        writeln!(formatter)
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
        let axes = game.rules().notation().axes(ranges.len()).map_err(|expected| {
            text.trimmed()
                .error(format!("a table of {game} needs {expected}"))
                .help("a range is written 0..20")
        })?;
        if let Some((_, place)) = ranges.iter().find(|(range, _)| range.start().is_negative()) {
            return Err(place
                .error(format!("{game} has no negative positions"))
                .help("a range is written 0..20")
                .into());
        }
        Ok(Table { game, axes, ranges: ranges.into_iter().map(|(range, _)| range).collect() })
    }

    /// Visits each row as soon as it is known, last range fastest.
    pub fn rows(
        &mut self,
        table: &Table,
        target: Target,
        mut visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let mut visit = |point: &[BigInt], states: Option<&[State]>, value: Value| {
            let value = match (target, value.outcome()) {
                (Target::Outcome, Some(outcome)) => Value::Outcome(outcome),
                _ => value,
            };
            if visit(&Row { game: &table.game, point, states, value }).is_break() {
                Err(Halt::Enough)
            } else {
                Ok(())
            }
        };
        let mut point = table.first_point();
        let shortcut = self.runs(table, target, &mut |values| {
            values.iter().try_for_each(|&value| {
                visit(&point, None, Value::Nimber(value.into()))?;
                table.advance(&mut point);
                Ok(())
            })
        });
        finished(shortcut.unwrap_or_else(|| self.one_by_one(table, target, &mut visit)))?;
        Ok(())
    }

    /// Sums a table up. A limit ends it with the positions solved so far.
    pub fn summary(&mut self, table: &Table, target: Target) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        let wanted = |value: Option<Nimber>| value.filter(|_| target == Target::Grundy);
        let shortcut = self.runs(table, target, &mut |values| {
            let losses = values.iter().filter(|&&value| value == 0).count() as u64;
            let [last, max] = [values.last(), values.iter().max()]
                .map(|value| wanted(value.map(|&value| value.into())));
            summary.add(values.len() as u64, losses, last, max);
            Ok(())
        });
        let flow = shortcut.unwrap_or_else(|| {
            self.one_by_one(table, target, &mut |_, _, value| {
                let nimber = wanted(value.nimber().cloned());
                summary.add(
                    1,
                    u64::from(value.outcome() == Some(Outcome::Loss)),
                    nimber.clone(),
                    nimber,
                );
                Ok(())
            })
        });
        summary.stop = finished(flow).err();
        Ok(summary)
    }

    /// The game's own way to fill a table, if it has one.
    fn runs(
        &self,
        table: &Table,
        target: Target,
        sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Option<Flow> {
        // On one heap, values cost no more than outcomes.
        let needs_values =
            target == Target::Grundy || table.game.rules().notation().listed_as().is_some();
        if self.settings.convention == Convention::Misere || !needs_values {
            return None;
        }
        let small =
            |range: &RangeInclusive<BigInt>| Some(range.start().to_u64()?..=range.end().to_u64()?);
        let ranges = table.ranges.iter().map(small).collect::<Option<Vec<_>>>()?;
        let mut meter = self.settings.budget.meter("positions");
        table.game.rules().tabulate(&ranges, &self.settings.budget, &mut |values| {
            if !values.is_empty() {
                sink(values)?;
            }
            Ok(meter.advance(values.len() as u64)?)
        })
    }

    fn one_by_one(
        &mut self,
        table: &Table,
        target: Target,
        visit: &mut impl FnMut(&[BigInt], Option<&[State]>, Value) -> Flow,
    ) -> Flow {
        let budget = self.settings.budget.clone();
        let mut meter = budget.meter("positions");
        let notation = table.game.rules().notation();
        let mut row = |point: &[BigInt], states: Option<&[State]>| {
            meter.advance(1)?;
            let Some(states) = states else { return Ok(()) };
            visit(
                point,
                Some(states),
                self.value(&Position::of(&table.game, states.to_vec()), target)?,
            )
        };
        if table.ranges.is_empty() {
            return notation.listing(&mut |states| row(&[], Some(states)));
        }
        let mut point = table.first_point();
        loop {
            row(&point, notation.at(&point)?.as_deref())?;
            if !table.advance(&mut point) {
                return Ok(());
            }
        }
    }
}
