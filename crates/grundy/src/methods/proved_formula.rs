//! Answers from a formula that was proved from a rule file, for positions too large to search.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Halt, Nimber, Outcome, Points, Stop, Value};
use grundy_proof::{General, Leads, Solved};
use grundy_rules::integer::Shape;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Attempt, Evaluation, Goal, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::{ScoredVisit, State, Visit};

pub(crate) struct ProvedFormula {
    pub values: ProvedValues,
    /// The formula and its theorem, in words.
    pub reason: String,
}

pub(crate) enum ProvedValues {
    /// Of the positions of one shape.
    Fixed(Shape, Arc<Solved>),
    /// The same in a game with ties or points.
    Leads(Shape, Arc<Leads>),
    General(Arc<General>),
}

/// The position's coordinates, if it has the shape and is covered.
fn point(state: &State, shape: &Shape, covers: impl Fn(&[BigInt]) -> bool) -> Option<Vec<BigInt>> {
    let (own, point) = Shape::of_any_size(&state.get())?;
    (own == *shape && covers(&point)).then_some(point)
}

impl ProvedFormula {
    fn outcome_under(&self) -> Option<Convention> {
        match &self.values {
            ProvedValues::Fixed(_, solved) => solved.outcome_under(),
            ProvedValues::Leads(_, leads) => Some(leads.convention()),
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
                ProvedValues::Fixed(shape, solved) => {
                    point(state, shape, |at| solved.covers(at)).is_some()
                }
                ProvedValues::Leads(shape, leads) => {
                    point(state, shape, |at| leads.covers(at)).is_some()
                }
                ProvedValues::General(general) => general.value(&state.get()).is_some(),
            }
    }

    fn value(&self, task: &Task) -> Result<Option<Value>, Stop> {
        let of_natural = |value: BigUint| match task.goal {
            Goal::Grundy if self.gives_values() || value.is_zero() => Value::Nimber(value.into()),
            _ => Value::Outcome(Outcome::win_if(!value.is_zero())),
        };
        Ok(match &self.values {
            _ if !self.is_about(task.convention()) => None,
            ProvedValues::Fixed(shape, solved) => point(task.state, shape, |at| solved.covers(at))
                .map_or(Ok(None), |at| solved.value(&at, task.budget))?
                .map(of_natural),
            ProvedValues::Leads(shape, leads) => point(task.state, shape, |at| leads.covers(at))
                .map_or(Ok(None), |at| leads.value(&at, task.budget))?
                .map(Points::from)
                .map(|it| {
                    if leads.has_points() { Value::Lead(it) } else { Value::Outcome(it.outcome()) }
                }),
            ProvedValues::General(general) => general.value(&task.state.get()).map(of_natural),
        })
    }
}

impl Method for ProvedFormula {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let Some(value) = self.value(task)? else { return Ok(Attempt::Unsuited) };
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
                &point(task.state, shape, |at| solved.covers(at))?,
                target.heap(),
                task.budget,
                &mut |parts| {
                    pass_on(&Vec::from_iter(
                        parts.iter().map(|part| State::new(shape.position(part))),
                    ))
                },
            ),
            ProvedValues::Leads(_, leads) if leads.has_points() => return None,
            ProvedValues::Leads(shape, leads) => {
                let from = point(task.state, shape, |at| leads.covers(at))?;
                let visit = &mut |_, to: Vec<BigInt>| pass_on(&[State::new(shape.position(&to))]);
                leads.moves_worth((&from, &1.into()), task.budget, visit).map(|it| it.is_continue())
            }
            ProvedValues::General(general) => {
                general.moves_to(&task.state.get(), target.heap(), task.budget, &mut |to| {
                    pass_on(&[State::new(to)])
                })
            }
        };
        Some(flow.and_then(|()| if listed? { Ok(()) } else { Err(Halt::Enough) }))
    }

    fn moves_worth(&mut self, task: &Task, lead: &Points, visit: ScoredVisit) -> Option<Flow> {
        let ProvedValues::Leads(shape, leads) = &self.values else { return None };
        let (from, mut flow) = (point(task.state, shape, |at| leads.covers(at))?, Ok(()));
        let listed = leads.moves_worth((&from, &lead.into()), task.budget, &mut |points, to| {
            flow = visit(&points.into(), &[State::new(shape.position(&to))]);
            if flow.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        Some(listed.map_err(Halt::from).and(flow))
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        self.covers(state, convention).then(|| self.reason.clone())
    }
}
