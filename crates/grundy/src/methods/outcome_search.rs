//! Who wins a game that stays in one piece and has no cycle, by a search that stops at the first win.

use grundy_core::search::OutcomeSearch;
use grundy_core::{Convention, Stop};
use hashbrown::HashMap;

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::game::{Game, OneGame, State};
use crate::settings::Engine;

struct Outcomes {
    game: OneGame,
    searches: HashMap<Convention, OutcomeSearch<State>>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(Box::new(Outcomes { game: OneGame(game.clone()), searches: HashMap::new() }))
}

impl Method for Outcomes {
    fn attempt(&mut self, task: &Task, observed: &mut Observed) -> Result<Attempt, Stop> {
        let Goal::Outcome(convention) = task.goal else { return Ok(Attempt::Unsuited) };
        if !task.allows_search() || observed.has_cycle || observed.has_split {
            return Ok(Attempt::Unsuited);
        }
        let new = || OutcomeSearch::new(convention);
        let search = self.searches.entry(convention).or_insert_with(new);
        let found = search.outcome(&self.game, task.state, task.budget);
        observed.noting(found.map(Evaluation::computed_outcome))
    }
}
