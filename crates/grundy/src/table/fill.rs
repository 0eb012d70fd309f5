//! A table's rows: in runs where the game can give them, and otherwise one by one.

use std::ops::{ControlFlow, RangeInclusive};

use grundy_core::{Flow, Halt, Stop, Value, finished};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Row, Table, Target};
use crate::error::{Error, InputError};
use crate::game::{Game, Position, State};
use crate::methods::{Effort, Filling, Goal, SKIPPED};
use crate::solver::Solver;

/// Some consecutive positions of a table, from [`Solver::stretches`].
pub enum Stretch<'a> {
    /// A value for each point, or [`Stretch::SKIPPED`]. For outcomes, any value but 0 is a win.
    Values(&'a [u32]),
    /// One position. Points that are no position may lie before it.
    Row(&'a Row<'a>),
}

impl Stretch<'_> {
    /// The value of a point that is no position.
    pub const SKIPPED: u32 = SKIPPED;
}

impl Solver {
    /// Visits each row as soon as it is known, last range fastest.
    pub fn rows(
        &mut self,
        table: &Table,
        target: Target,
        visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        Ok(self.visit_rows(table, target, visit)?)
    }

    /// Like [`rows`](Self::rows), but far faster where the game gives many values at once.
    ///
    /// ```
    /// use grundy::{Solver, Stretch, Target};
    ///
    /// let (mut solver, mut values) = (Solver::default(), Vec::new());
    /// let table = solver.table("kayles 0..5")?;
    /// solver.stretches(&table, Target::Grundy, &mut |stretch| match stretch {
    ///     Stretch::Values(run) => Ok(values.extend(run)),
    ///     Stretch::Row(row) => Ok(values.extend(row.grundy().and_then(|value| value.to_u32()))),
    /// })?;
    /// assert_eq!(values, [0, 1, 2, 3, 1, 4]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn stretches(
        &mut self,
        table: &Table,
        target: Target,
        visit: &mut dyn FnMut(Stretch) -> Flow,
    ) -> Result<(), Error> {
        let target = self.attainable_target(&table.game, target);
        let done = self.runs(table, target, &mut |values| visit(Stretch::Values(values)));
        finished(done.and_then(|done| {
            self.one_by_one(table, target, done, &mut |point, states, value| {
                visit(Stretch::Row(&Row { game: &table.game, point, states, value, genus: None }))
            })
        }))?;
        Ok(())
    }

    /// Visits each row with its [`genus`](Row::genus), and its outcome under misère play.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let (table, mut symbols) = (solver.table("kayles 4..5")?, Vec::new());
    /// solver.genus_rows(&table, |row| {
    ///     symbols.extend(row.genus().map(ToString::to_string));
    ///     std::ops::ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(symbols, ["1^031", "4^146"]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn genus_rows(
        &mut self,
        table: &Table,
        mut visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let (game, (planner, budget)) = (&table.game, self.working());
        if game.facts().has_verdicts || game.is_scored() {
            let cause = if game.is_scored() { "is scored" } else { "has a `terminal` function" };
            let reason = format!("{game} {cause}, so it joins no sum and has no genus");
            return Err(InputError::new(reason).into());
        }
        let mut cyclic = None;
        finished(table.positions(0, budget, &mut |point, states| {
            budget.check()?;
            let position = Position::of(game, states.to_vec());
            let Some(genus) = planner.genus(&position, budget)? else {
                cyclic = Some(position);
                return Err(Halt::Enough);
            };
            let value = Value::Outcome(genus.outcome());
            let row = Row { game, point, states: Some(states), value, genus: Some(genus) };
            if visit(&row).is_break() { Err(Halt::Enough) } else { Ok(()) }
        }))?;
        cyclic.map_or(Ok(()), |position| {
            Err(InputError::new(format!("play can cycle from {position}, so it has no genus"))
                .into())
        })
    }

    pub(crate) fn visit_rows(
        &mut self,
        table: &Table,
        target: Target,
        mut visit: impl FnMut(&Row) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let target = self.attainable_target(&table.game, target);
        let mut visit = |point: &[BigInt], states: Option<&[State]>, value: Value| {
            let value = match (target, value.outcome()) {
                (Target::Outcome, Some(outcome)) => Value::Outcome(outcome),
                _ => value,
            };
            if visit(&Row { game: &table.game, point, states, value, genus: None }).is_break() {
                Err(Halt::Enough)
            } else {
                Ok(())
            }
        };
        let mut point = table.point_after(0).unwrap_or_default();
        let done = self.runs(table, target, &mut |values| {
            values.iter().try_for_each(|&value| {
                if value != SKIPPED {
                    visit(&point, None, Value::Nimber(value.into()))?;
                }
                table.advance(&mut point);
                Ok(())
            })
        });
        finished(done.and_then(|done| self.one_by_one(table, target, done, &mut visit)))?;
        Ok(())
    }

    /// Lets the game fill the start of the table its own way, and says how many points that was.
    pub(crate) fn runs(
        &mut self,
        table: &Table,
        target: Target,
        sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Result<u64, Halt> {
        let small =
            |range: &RangeInclusive<BigInt>| Some(range.start().to_i64()?..=range.end().to_i64()?);
        let Some(ranges) = table.ranges.iter().map(small).collect::<Option<Vec<_>>>() else {
            return Ok(0);
        };
        let goal = if target == Target::Grundy {
            Goal::Grundy
        } else {
            Goal::Outcome(self.convention_of(&table.game))
        };
        let (planner, budget) = self.working();
        let (mut meter, mut done) = (budget.meter("positions"), 0);
        let sink = &mut |values: &[u32]| {
            sink(values)?;
            done += values.len() as u64;
            Ok(meter.advance(values.len() as u64)?)
        };
        planner.methods(&table.game).fill(Filling { ranges: &ranges, goal, budget, sink })?;
        Ok(done)
    }

    /// Solves the points after the first `done`. One whose value is out of reach still gets its
    /// outcome, and the table then ends with that limit.
    pub(crate) fn one_by_one(
        &mut self,
        table: &Table,
        target: Target,
        done: u64,
        visit: &mut impl FnMut(&[BigInt], Option<&[State]>, Value) -> Flow,
    ) -> Flow {
        let budget = self.settings.budget.clone();
        let mut shortfall = None;
        table.positions(done, &budget, &mut |point, states| {
            let (value, stop) = self.value_of_row(&table.game, states, target)?;
            shortfall = shortfall.take().or(stop);
            visit(point, Some(states), value)
        })?;
        shortfall.map_or(Ok(()), |stop| Err(stop.into()))
    }

    /// Visits the row of one point, if that is a position.
    pub(crate) fn visit_row<T>(
        &mut self,
        (game, point): (&Game, &[BigInt]),
        target: Target,
        visit: impl FnOnce(&Row) -> T,
    ) -> Result<Option<T>, Stop> {
        let Some(states) = game.notation().at(point)? else { return Ok(None) };
        match self.value_of_row(game, &states, target)? {
            (_, Some(stop)) => Err(stop),
            (value, None) => {
                Ok(Some(visit(&Row { game, point, states: Some(&states), value, genus: None })))
            }
        }
    }

    fn value_of_row(
        &mut self,
        game: &Game,
        states: &[State],
        target: Target,
    ) -> Result<(Value, Option<Stop>), Stop> {
        // Most rows are sums of values that are at hand, and need no plan.
        if self.has_values(game) {
            let (planner, budget) = self.working();
            if let Ok(value @ Value::Nimber(_)) =
                planner.methods(game).value_of_sum(states, Effort::None, budget)
            {
                return Ok((value, None));
            }
        }
        self.value(&Position::of(game, states.to_vec()), target)
    }
}
