//! The lead of a scored game by the definition: every option of every position is solved.

use grundy_core::search::{Cycle, LeadSearch};
use grundy_core::{Stop, Value};

use super::{Attempt, Evaluation, Method, Observed, Task};
use crate::basis::Basis;
use crate::error::InputError;
use crate::game::{Game, OneGame, State};
use crate::markup::clipped;
use crate::settings::Engine;

/// Of a longer cycle, only the two ends are shown.
const MOST_SHOWN: usize = 12;

struct Leads {
    game: OneGame,
    search: LeadSearch<State>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(Box::new(Leads { game: OneGame(game.clone()), search: LeadSearch::default() }))
}

impl Method for Leads {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let lead = if task.allows_search() {
            let found = self.search.lead(&self.game, task.state, task.budget);
            if matches!(found, Err(Stop::Memory)) {
                // Later questions may still be answered, given the room.
                self.search = LeadSearch::default();
            }
            Some(found?.map_err(|cycle| refusal(&self.game.0, cycle))?)
        } else {
            self.search.known(task.state).cloned()
        };
        let settled = |lead| Attempt::Settled(Evaluation::new(Value::Lead(lead), Basis::Computed));
        Ok(lead.map_or(Attempt::Unsuited, settled))
    }
}

fn refusal(game: &Game, Cycle(mut states): Cycle<State>) -> Stop {
    states.push(states[0].clone());
    let hidden = states.len().saturating_sub(MOST_SHOWN);
    let gap = (MOST_SHOWN / 2).min(states.len());
    states.drain(gap..gap + hidden);
    let mut shown: Vec<_> =
        states.iter().map(|state| clipped(&game.notation().write(state), 80)).collect();
    if hidden > 0 {
        shown.insert(gap, format!("... ({hidden} more)"));
    }
    let message = format!("{game} is scored, so play must end, but it can cycle");
    InputError::new(format!("{message}: {}", shown.join(" -> ")))
        .help("if players may pass, count the passes in the position, and end the game after some")
        .into_fault()
}
