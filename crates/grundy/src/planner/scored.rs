//! Scored games: one component, its lead, and the moves that keep the lead.

use grundy_core::{Budget, Convention, Flow, Points, Stop};

use super::Planner;
use crate::error::InputError;
use crate::game::{Component, Position, Step};
use crate::methods::{Analysis, Derivation, Effort, Evaluation, Goal, Task};

/// Fails if a scored game is part of a sum, or is to be played as misère.
pub(crate) fn check_scored(position: &Position, usual: Convention) -> Result<(), InputError> {
    let Some(game) = position.games().find(|game| game.is_scored()) else { return Ok(()) };
    let (fault, help) = if position.components.len() > 1 {
        ("joins no sum", "leads do not add; let one position hold all the parts")
    } else if position.convention(usual) == Convention::Misere {
        ("has no misère form", "to play for the fewest points, negate them")
    } else {
        return Ok(());
    };
    Err(InputError::new(format!("{game} is scored, so it {fault}")).help(help))
}

impl Planner {
    pub(super) fn analyse_scored(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Analysis, Stop> {
        check_scored(position, self.convention).map_err(InputError::into_fault)?;
        let Evaluation { value, basis, .. } = self.evaluate_scored(position, budget)?;
        Ok(Analysis { value, basis, derivation: Derivation::Lead, stop: None })
    }

    /// By how much the player to move in a scored game ends ahead.
    pub fn lead(&mut self, position: &Position, budget: &Budget) -> Result<Points, Stop> {
        let value = self.evaluate_scored(position, budget)?.value;
        Ok(value.lead().expect("the methods of a scored game give its lead, or fail").clone())
    }

    /// Visits the moves that keep the lead.
    pub fn visit_best_steps(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let (lead, mut meter) = (self.lead(position, budget)?, budget.meter("moves"));
        let Component { game, state } = &position.components[0];
        let task = Task::new(state, Goal::Outcome(Convention::Normal), Effort::Full, budget);
        let quick = self.methods(game).quick_moves_worth(&task, &lead, &mut |points, parts| {
            visit(Step { points: points.clone(), ..Step::new(0, parts.to_vec()) })
        });
        if let Some(flow) = quick {
            return flow;
        }
        position.steps(budget, &mut |step| {
            meter.advance(1)?;
            let theirs = self.lead(&position.after(&step), budget)?;
            if &step.points - &theirs == lead { visit(step) } else { Ok(()) }
        })
    }

    fn evaluate_scored(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Evaluation, Stop> {
        let goal = Goal::Outcome(Convention::Normal);
        self.games.evaluate(&position.components[0], goal, Effort::Full, budget)
    }
}
