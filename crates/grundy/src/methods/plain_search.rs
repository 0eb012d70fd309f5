//! Grundy values by the definition, for any game: every option of every position is solved.

use grundy_core::Stop;
use grundy_core::search::{Unsolved, ValueSearch};

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::game::{Game, OneGame, State};
use crate::settings::Engine;

struct PlainSearch {
    game: OneGame,
    search: ValueSearch<State>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(Box::new(PlainSearch { game: OneGame(game.clone()), search: ValueSearch::default() }))
}

impl Method for PlainSearch {
    fn attempt(&mut self, task: &Task, observed: &mut Observed) -> Result<Attempt, Stop> {
        // Loopy values serve every position of a game with cycles, unless it also splits.
        let is_left_to_loopy = observed.has_cycle && !observed.has_split;
        if task.goal != Goal::Grundy || !task.allows_search() || is_left_to_loopy {
            return Ok(Attempt::Unsuited);
        }
        let found = self.search.value(&self.game, task.state, task.budget);
        if matches!(found, Err(Unsolved::Stop(Stop::Memory))) {
            // Other components may still be solved, given the room.
            self.search = ValueSearch::default();
        }
        observed.noting(found.map(Evaluation::computed))
    }
}
