//! Misère sums: the methods take turns, and all but the search are long shots.

use grundy_core::misere::Genus;
use grundy_core::{Budget, Flow, Halt, Outcome, Stop, finished};

use super::record::Record;
use super::turns::{Contenders, SLIGHT_STEPS, Turn, take_turns};
use super::{Games, Planner};
use crate::game::{Position, Step};
use crate::methods::misere::{Misere, MisereMethod};
use crate::methods::{Analysis, Effort, TameSum};

const METHODS: usize = MisereMethod::ALL.len();

#[derive(Default)]
pub(super) struct MiserePlay {
    pub methods: Misere,
    wasted: [u64; METHODS],
    records: [Record; METHODS],
}

impl MiserePlay {
    /// Decides a sum of games that have no verdicts.
    pub fn analyse(
        &mut self,
        position: &Position,
        games: &mut Games,
        budget: &Budget,
    ) -> Result<Analysis, Stop> {
        // The search is unsuited only where it could not fit.
        take_turns(&mut Question { play: self, games, position, budget }, budget)?
            .ok_or(Stop::Memory)
    }

    /// Visits the winning moves. Those that leave a wild position take other methods, and `effort`.
    pub fn tame_steps(
        &mut self,
        (position, sum): (&Position, &TameSum),
        effort: Effort,
        games: &mut Games,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let mut doubtful =
            self.methods.tame_steps(position, sum, games, budget, visit)?.into_iter();
        let mut try_doubtful = |budget: &Budget| {
            finished(doubtful.try_for_each(|step| {
                let outcome = self.analyse(&position.after(&step), games, budget)?.value.outcome();
                if outcome == Some(Outcome::Loss) { visit(step) } else { Ok(()) }
            }))
        };
        let steps = if effort == Effort::Full { u64::MAX } else { budget.threshold(SLIGHT_STEPS) };
        match budget.ration(steps, &mut try_doubtful) {
            Ok(Some(true)) => Ok(()),
            Err(stop) if !stop.is_local() => Err(stop.into()),
            _ => Err(Halt::Enough),
        }
    }

    pub fn report(&self) -> impl Iterator<Item = String> {
        MisereMethod::ALL.iter().zip(&self.records).filter_map(|((name, _), it)| it.line(name))
    }
}

impl Planner {
    /// The genus of a position of a game that has no verdicts, unless play can cycle.
    pub fn genus(&mut self, position: &Position, budget: &Budget) -> Result<Option<Genus>, Stop> {
        self.misere.methods.genus(position, &mut self.games, budget)
    }
}

struct Question<'a> {
    play: &'a mut MiserePlay,
    games: &'a mut Games,
    position: &'a Position,
    budget: &'a Budget,
}

impl Contenders for Question<'_> {
    type Answer = Analysis;

    /// Some milliseconds of work, which is enough for the quotient of Kayles.
    const FIRST_TURN: u64 = 1 << 18;

    /// A quotient loses much of the work of a turn that is cut short, so its turns are few.
    fn next_turn(steps: u64) -> u64 {
        steps.saturating_mul(4)
    }

    fn count(&self) -> usize {
        METHODS
    }

    fn take_turn(&mut self, index: usize, steps: u64) -> Result<Turn<Analysis>, Stop> {
        let (_, method) = MisereMethod::ALL[index];
        let attempt = self.budget.ration(steps, |budget| {
            self.play.methods.attempt(method, self.position, self.games, budget)
        });
        let turn = match attempt {
            Ok(Some(found)) => Ok(found.map_or(Turn::Unsuited, Turn::Answer)),
            Ok(None) => Ok(Turn::Unfinished),
            Err(stop) if stop.is_local() => Ok(Turn::Stopped(stop)),
            Err(stop) => Err(stop),
        };
        let record = &mut self.play.records[index];
        record.answers += u64::from(matches!(turn, Ok(Turn::Answer(_))));
        record.note(&turn);
        turn
    }

    fn forget(&mut self, index: usize) {
        self.play.methods.forget(MisereMethod::ALL[index].1, self.budget);
    }

    fn wasted(&mut self, index: usize) -> Option<&mut u64> {
        (MisereMethod::ALL[index].1 != MisereMethod::Search).then(|| &mut self.play.wasted[index])
    }
}
