//! Applies the theorem that a game states about itself.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Nimber, Stop, Value};

use super::{Attempt, Effort, Evaluation, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::{Aim, Game, State, Theorem, Visit};
use crate::settings::Engine;

struct ByTheorem(Arc<dyn Theorem>);

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    Some(Box::new(ByTheorem(game.facts().theorem.clone()?)))
}

impl Method for ByTheorem {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let value = match task.convention() {
            Convention::Normal => self.0.value(task.state, task.budget)?,
            Convention::Misere => {
                let outcome = self.0.misere_outcome(task.state, task.budget)?;
                outcome.map_or(Value::Unknown, Value::Outcome)
            }
        };
        let known = Evaluation::new(value, Basis::Theorem);
        Ok(if self.0.is_closed_form() { Attempt::Settled(known) } else { Attempt::Learned(known) })
    }

    fn moves_to(&mut self, task: &Task, target: &Nimber, visit: Visit) -> Option<Flow> {
        let (convention, wants_all) = (task.convention(), task.effort == Effort::Full);
        self.0.moves_to(task.state, Aim { target, convention, wants_all }, task.budget, visit)
    }

    fn reason(&self, state: &State, convention: Convention, budget: &Budget) -> Option<String> {
        self.0.reason(state, convention, budget)
    }
}
