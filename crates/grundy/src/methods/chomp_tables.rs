//! Chomp, by a table of the values of all smaller bars, or by a sieve of the losing ones.

use grundy_core::classics::{Bar, Chomp, ChompSieve, ChompTable};
use grundy_core::{Convention, Flow, Game as _, Halt, Nimber, Outcome, Stop};

use super::{Attempt, Effort, Evaluation, Goal, Method, Observed, Task};
use crate::game::{Classic, Game, State, Visit};
use crate::settings::Engine;

const SLIGHT_STEPS: u64 = 500_000_000;
const SLIGHT_SHAPES: u64 = 200_000_000;

#[derive(Default)]
struct ChompTables {
    table: Option<ChompTable>,
    sieve: Option<ChompSieve>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    matches!(game.facts().classic?, Classic::Chomp).then(|| Box::<ChompTables>::default() as _)
}

impl ChompTables {
    fn tabulated(&self, bar: &Bar) -> Option<u32> {
        self.table.as_ref()?.get(bar)
    }

    fn value(&mut self, bar: &Bar, task: &Task) -> Result<Option<u32>, Stop> {
        let known = self.tabulated(bar);
        if known.is_some()
            || task.effort == Effort::None
            || !task.allows(ChompTable::cost(bar), SLIGHT_STEPS)
        {
            return Ok(known);
        }
        *self = Self::default();
        Ok(self.table.insert(ChompTable::new(bar, task.budget)?).get(bar))
    }

    /// Who wins, by the table if that holds the bar, and otherwise by the sieve.
    fn outcome(&mut self, bar: &Bar, task: &Task) -> Result<Option<Outcome>, Stop> {
        let convention = task.convention();
        if convention == Convention::Normal
            && let Some(value) = self.tabulated(bar)
        {
            return Ok(Some(Outcome::win_if(value != 0)));
        }
        let known = self.sieve.as_ref().and_then(|sieve| sieve.get(bar, convention));
        let shapes = || ChompSieve::shapes(bar).map_or(u64::MAX, |shapes| shapes as u64);
        if known.is_some() || !task.allows(shapes(), SLIGHT_SHAPES) {
            return Ok(known);
        }
        self.sieve = None;
        Ok(self.sieve.insert(ChompSieve::new(bar, convention, task.budget)?).get(bar, convention))
    }

    fn winning_moves(&mut self, bar: &Bar, task: &Task, visit: Visit) -> Flow {
        self.outcome(bar, task)?.ok_or(Halt::Enough)?;
        Chomp.options(bar, task.budget, &mut |parts| match self.outcome(&parts[0], task)? {
            Some(Outcome::Loss) => visit(&[State::of(&parts[0])]),
            _ => Ok(task.budget.check()?),
        })
    }
}

impl Method for ChompTables {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let bar = &task.state.get::<Bar>();
        let known = match task.goal {
            Goal::Grundy => self.value(bar, task)?.map(Evaluation::computed),
            // One long line is too long to number, but not to search.
            Goal::Outcome(_) if bar.arms().is_some() && ChompSieve::shapes(bar).is_none() => None,
            Goal::Outcome(_) => self.outcome(bar, task)?.map(Evaluation::computed_outcome),
        };
        Ok(Attempt::Settled(known.unwrap_or(Evaluation::UNKNOWN)))
    }

    fn moves_to(&mut self, task: &Task, target: &Nimber, visit: Visit) -> Option<Flow> {
        target.is_zero().then(|| self.winning_moves(&task.state.get(), task, visit))
    }
}
