//! Grundy values by the nimber search, for any game.
//!
//! It skips most of a wide, short game with small values, and gains nothing on other games. Rules do
//! not say which kind they are, so it takes turns with the plain search.

use grundy_core::search::{HashTable, Question, Unsolved};
use grundy_core::{Budget, Flow, Game as _, Halt, Nimber, Stop};

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::game::{Game, OneGame, State, Visit};
use crate::settings::Engine;

struct NimberSearch {
    game: OneGame,
    table: HashTable<State>,
    is_unsuited: bool,
    /// Whether it has once been quicker than the plain search.
    has_won: bool,
    /// The position that it last had a turn on, and how far it came.
    unfinished: Option<(State, Question)>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(Box::new(NimberSearch {
        game: OneGame(game.clone()),
        table: HashTable::default(),
        is_unsuited: false,
        has_won: false,
        unfinished: None,
    }))
}

impl NimberSearch {
    fn ask(
        &mut self,
        question: &mut Question,
        parts: &[State],
        budget: &Budget,
    ) -> Result<(), Unsolved> {
        let threads = if self.game.0.facts().needs_one_thread { 1 } else { budget.threads() };
        let budget = &budget.clone().with_threads(threads);
        let result = question.answer(&self.game, parts, &mut self.table, budget, &mut |_| Ok(()));
        if let Err(Unsolved::Unsuited) = result {
            (self.is_unsuited, self.table) = (true, HashTable::default());
        }
        result
    }
}

impl Method for NimberSearch {
    fn attempt(&mut self, task: &Task, observed: &mut Observed) -> Result<Attempt, Stop> {
        let is_suited = task.goal == Goal::Grundy && !self.is_unsuited && !observed.has_cycle;
        if !is_suited || !task.allows_search() {
            return Ok(Attempt::Unsuited);
        }
        let earlier = self.unfinished.take().filter(|(state, _)| state == task.state);
        let mut question = earlier.map_or(Question::new(None), |(_, question)| question);
        question.most_steps = question.steps.saturating_add(task.steps);
        let result = self.ask(&mut question, std::slice::from_ref(task.state), task.budget);
        self.has_won |= result.is_ok();
        self.unfinished = Some((task.state.clone(), question));
        let value = |()| question.known.value().expect("the value was asked for");
        observed.noting(result.map(value).map(Evaluation::computed))
    }

    /// To test each option for one value is far less work than to find its own.
    fn moves_to(&mut self, task: &Task, target: &Nimber, visit: Visit) -> Option<Flow> {
        let is_best = task.goal == Goal::Grundy && self.has_won && !self.is_unsuited;
        let target = target.to_u32().filter(|_| is_best)?;
        let (game, mut meter) = (OneGame(self.game.0.clone()), task.budget.meter("moves"));
        let flow = game.options(task.state, task.budget, &mut |parts| {
            meter.advance(1)?;
            let mut question = Question::new(Some(target));
            match self.ask(&mut question, parts, task.budget) {
                Ok(()) if question.known.is(target) == Some(true) => visit(parts),
                Ok(()) => Ok(()),
                Err(Unsolved::Stop(stop)) => Err(stop.into()),
                Err(_) => Err(Halt::Enough),
            }
        });
        (!self.is_unsuited).then_some(flow)
    }
}
