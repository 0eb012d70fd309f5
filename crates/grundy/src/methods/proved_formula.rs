//! Answers from a formula that was proved from a rule file, for positions too large to search.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Halt, Nimber, Outcome, Stop, Value};
use grundy_proof::Solved;
use grundy_rules::integer::Shape;
use num_bigint::BigInt;
use num_traits::Zero;

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::{State, Visit};

pub(crate) struct ProvedFormula {
    /// Of the positions that it is about.
    pub shape: Shape,
    pub solved: Arc<Solved>,
    /// The formula and its theorem, in words.
    pub reason: String,
}

impl ProvedFormula {
    pub fn gives_values(&self) -> bool {
        self.solved.outcome_under().is_none()
    }

    pub fn covers(&self, state: &State, convention: Convention) -> bool {
        self.point(state, convention).is_some()
    }

    /// The position's coordinates, if the theorem covers it.
    fn point(&self, state: &State, convention: Convention) -> Option<Vec<BigInt>> {
        let (shape, point) = Shape::of_any_size(&state.get())?;
        let is_covered = shape == self.shape
            && self.solved.outcome_under().unwrap_or(Convention::Normal) == convention
            && self.solved.covers(&point);
        is_covered.then_some(point)
    }
}

impl Method for ProvedFormula {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let point = self.point(task.state, task.convention());
        let Some(Some(value)) = point.map(|at| self.solved.value(&at, task.budget)).transpose()?
        else {
            return Ok(Attempt::Unsuited);
        };
        let value = match task.goal {
            Goal::Grundy if self.gives_values() || value.is_zero() => Value::Nimber(value.into()),
            _ => Value::Outcome(Outcome::win_if(!value.is_zero())),
        };
        // The proof shows that play ends, so any winning move makes progress.
        Ok(Attempt::Learned(Evaluation { rank: Some(0), ..Evaluation::new(value, Basis::Proved) }))
    }

    fn moves_to(&mut self, task: &Task, target: &Nimber, visit: Visit) -> Option<Flow> {
        let point = self.point(task.state, task.convention())?;
        (target.is_zero() || self.gives_values()).then_some(())?;
        let mut flow = Ok(());
        let listed = self.solved.moves_to(&point, target.heap(), task.budget, &mut |parts| {
            let state = |part: &Vec<_>| State::new(self.shape.position(part));
            flow = visit(&parts.iter().map(state).collect::<Vec<_>>());
            if flow.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Some(flow.and_then(|()| if listed? { Ok(()) } else { Err(Halt::Enough) }))
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        self.point(state, convention).map(|_| self.reason.clone())
    }
}
