//! The Grundy values of three games in which a theorem gives only the winner.

use std::ops::RangeInclusive;

use grundy_core::classics::{FibonacciTable, MooreValues, Pair, Wythoff, WythoffTable};
use grundy_core::{Convention, Flow, Stop};
use num_bigint::BigUint;

use super::{Attempt, Evaluation, Filling, Goal, Method, Observed, Task};
use crate::game::{Classic, Game, saturated};
use crate::settings::Engine;

const SLIGHT_WYTHOFF_CELLS: u64 = 1 << 23;
const SLIGHT_FIBONACCI_HEAP: u64 = 5000;
const SLIGHT_MOORE_STEPS: u64 = 100_000_000;

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(match game.facts().classic? {
        Classic::Wythoff => Box::new(WythoffValues(None)),
        Classic::FibonacciNim => Box::new(FibonacciTable::default()),
        Classic::MooreNim(game) => Box::new(MooreValues::new(game)),
        Classic::Chomp => return None,
    })
}

/// Runs `find` if the task is for a Grundy value.
fn by_table(
    task: &Task,
    find: impl FnOnce() -> Result<Option<u32>, Stop>,
) -> Result<Attempt, Stop> {
    let value = if task.goal == Goal::Grundy { find()? } else { None };
    Ok(Attempt::Settled(value.map_or(Evaluation::UNKNOWN, Evaluation::computed)))
}

impl Method for FibonacciTable {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        by_table(task, || {
            let [heap, cap] = task.state.get::<Pair>().each_ref().map(saturated);
            let is_worth_it = task.allows(heap, SLIGHT_FIBONACCI_HEAP);
            is_worth_it.then(|| self.value(heap, cap, task.budget)).transpose()
        })
    }
}

impl Method for MooreValues {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        by_table(task, || {
            let heaps = task.state.get::<Vec<BigUint>>();
            let is_worth_it = task.allows(self.cost(&heaps), SLIGHT_MOORE_STEPS);
            is_worth_it.then(|| self.value(&heaps, task.budget)).transpose()
        })
    }
}

struct WythoffValues(Option<WythoffTable>);

impl Method for WythoffValues {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        by_table(task, || {
            let [a, b] = task.state.get::<Pair>().each_ref().map(saturated);
            let known = self.0.as_ref().and_then(|table| table.get(a, b));
            let cells = a.saturating_add(1).saturating_mul(b.saturating_add(1));
            if known.is_some() || !task.allows(cells, SLIGHT_WYTHOFF_CELLS) {
                return Ok(known);
            }
            // After one miss more will come, so leave room for them.
            let pad = |side: u64| side.saturating_add(side / 4 + 8);
            let [rows, columns] = self.0.take().map_or([a, b], |_| [a, b].map(pad));
            let built = WythoffTable::new(rows, columns, task.budget)
                .or_else(|_| WythoffTable::new(a, b, task.budget))?;
            Ok(self.0.insert(built).get(a, b))
        })
    }

    fn fill(&mut self, table: &mut Filling, _: &mut Observed) -> Option<Flow> {
        let ([rows, columns], sink) = (table.ranges.as_array()?, &mut *table.sink);
        if let Goal::Outcome(convention) = table.goal {
            return Some(rows.clone().try_for_each(|a| outcome_row(a, columns, convention, sink)));
        }
        let values =
            match WythoffTable::new(*rows.end() as u64, *columns.end() as u64, table.budget) {
                Ok(values) => values,
                Err(Stop::Memory) => return None,
                Err(stop) => return Some(Err(stop.into())),
            };
        Some(rows.clone().try_for_each(|a| {
            let row = columns.clone().filter_map(|b| values.get(a as u64, b as u64));
            sink(&row.collect::<Vec<_>>())
        }))
    }
}

/// Each row of Wythoff's game holds one loss, so the theorem is needed once a row.
fn outcome_row(
    a: i64,
    columns: &RangeInclusive<i64>,
    convention: Convention,
    sink: &mut dyn FnMut(&[u32]) -> Flow,
) -> Flow {
    const RUN: i64 = 1 << 12;
    let loss = i64::try_from(Wythoff.partner(&a.unsigned_abs().into(), convention)).ok();
    columns.clone().step_by(RUN as usize).try_for_each(|first| {
        let run = first..=first.saturating_add(RUN - 1).min(*columns.end());
        sink(&run.map(|b| u32::from(Some(b) != loss)).collect::<Vec<_>>())
    })
}
