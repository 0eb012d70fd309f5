//! Answers from a formula that was proved from a rule file, for positions too large to search.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Halt, Nimber, Outcome, Stop, Value};
use grundy_proof::{General, Solved};
use grundy_rules::integer::Shape;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::{State, Visit};

pub(crate) struct ProvedFormula {
    pub values: ProvedValues,
    /// The formula and its theorem, in words.
    pub reason: String,
}

pub(crate) enum ProvedValues {
    /// Of the positions of one shape.
    Fixed(Shape, Arc<Solved>),
    General(Arc<General>),
}

/// The position's coordinates, if it has the shape and is covered.
fn point(state: &State, shape: &Shape, solved: &Solved) -> Option<Vec<BigInt>> {
    let (own, point) = Shape::of_any_size(&state.get())?;
    (own == *shape && solved.covers(&point)).then_some(point)
}

impl ProvedFormula {
    fn outcome_under(&self) -> Option<Convention> {
        match &self.values {
            ProvedValues::Fixed(_, solved) => solved.outcome_under(),
            ProvedValues::General(general) => general.outcome_under(),
        }
    }

    pub fn gives_values(&self) -> bool {
        self.outcome_under().is_none()
    }

    fn is_about(&self, convention: Convention) -> bool {
        self.outcome_under().unwrap_or(Convention::Normal) == convention
    }

    pub fn covers(&self, state: &State, convention: Convention) -> bool {
        self.is_about(convention)
            && match &self.values {
                ProvedValues::Fixed(shape, solved) => point(state, shape, solved).is_some(),
                ProvedValues::General(general) => general.value(&state.get()).is_some(),
            }
    }

    fn value(&self, task: &Task) -> Result<Option<BigUint>, Stop> {
        match &self.values {
            _ if !self.is_about(task.convention()) => Ok(None),
            ProvedValues::Fixed(shape, solved) => point(task.state, shape, solved)
                .map_or(Ok(None), |at| solved.value(&at, task.budget)),
            ProvedValues::General(general) => Ok(general.value(&task.state.get())),
        }
    }
}

impl Method for ProvedFormula {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let Some(value) = self.value(task)? else { return Ok(Attempt::Unsuited) };
        let value = match task.goal {
            Goal::Grundy if self.gives_values() || value.is_zero() => Value::Nimber(value.into()),
            _ => Value::Outcome(Outcome::win_if(!value.is_zero())),
        };
        // The proof shows that play ends, so any winning move makes progress.
        Ok(Attempt::Learned(Evaluation { rank: Some(0), ..Evaluation::new(value, Basis::Proved) }))
    }

    fn moves_to(&mut self, task: &Task, target: &Nimber, visit: Visit) -> Option<Flow> {
        (self.covers(task.state, task.convention()) && (target.is_zero() || self.gives_values()))
            .then_some(())?;
        let mut flow = Ok(());
        let mut pass_on = |parts: &[State]| {
            flow = visit(parts);
            if flow.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let listed = match &self.values {
            ProvedValues::Fixed(shape, solved) => solved.moves_to(
                &point(task.state, shape, solved)?,
                target.heap(),
                task.budget,
                &mut |parts| {
                    pass_on(&Vec::from_iter(
                        parts.iter().map(|part| State::new(shape.position(part))),
                    ))
                },
            ),
            ProvedValues::General(general) => {
                general.moves_to(&task.state.get(), target.heap(), task.budget, &mut |to| {
                    pass_on(&[State::new(to)])
                })
            }
        };
        Some(flow.and_then(|()| if listed? { Ok(()) } else { Err(Halt::Enough) }))
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        self.covers(state, convention).then(|| self.reason.clone())
    }
}
