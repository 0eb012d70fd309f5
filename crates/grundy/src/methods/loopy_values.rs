//! Smith's values, for a game that has shown a cycle and stays in one piece.

use grundy_core::Stop;
use grundy_core::search::LoopySearch;

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::{Game, OneGame, State};
use crate::settings::Engine;

struct LoopyValues {
    game: OneGame,
    search: LoopySearch<State>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(Box::new(LoopyValues { game: OneGame(game.clone()), search: LoopySearch::default() }))
}

impl Method for LoopyValues {
    fn attempt(&mut self, task: &Task, observed: &mut Observed) -> Result<Attempt, Stop> {
        let is_suited = task.goal == Goal::Grundy && observed.has_cycle && !observed.has_split;
        if !is_suited || !task.allows_search() {
            return Ok(Attempt::Unsuited);
        }
        let found = self.search.value(&self.game, task.state, task.budget);
        observed.noting(found.map(|value| Evaluation::new(value, Basis::Computed)))
    }
}
