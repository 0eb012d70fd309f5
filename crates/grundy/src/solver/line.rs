//! A game played out by two perfect players.

use grundy_core::{Budget, Outcome, Stop};

use super::{Solver, Wanted};
use crate::ruleset::Effort;
use crate::{Line, Position, Turn};

const MOST_TURNS: usize = 1000;

/// A slight effort on a whole question goes on to the value of a large board. On one turn it does not.
fn effort_for_turn(position: &Position, effort: Effort, budget: &Budget) -> Result<Effort, Stop> {
    for part in &position.components {
        if effort == Effort::Slight
            && part.rules().is_value_always_sought()
            && !part.rules().evaluate(&part.state, effort, budget)?.value.is_complete()
        {
            return Ok(Effort::None);
        }
    }
    Ok(effort)
}

impl Solver {
    pub(super) fn line(
        &mut self,
        start: &Position,
        effort: Effort,
        stop: &mut Option<Stop>,
    ) -> Line {
        let mut line = Line { turns: Vec::new(), complete: false };
        if let Err(reason) = self.play_out(start, effort, &mut line) {
            *stop = Some(reason);
        }
        line
    }

    fn play_out(&mut self, start: &Position, effort: Effort, line: &mut Line) -> Result<(), Stop> {
        let budget = self.settings.budget.clone();
        let mut position = start.clone();
        let first_effort = effort_for_turn(start, effort, &budget)?;
        let mut wanted = Wanted { most: 1, effort: first_effort, must_progress: false };
        let mut lease = budget.lease();
        loop {
            budget.check()?;
            lease.grow(size_of_val(&position.components[..]))?;
            let smallest = position.first_steps(1, &budget)?.pop();
            line.complete = smallest.is_none();
            if line.complete || line.turns.len() == MOST_TURNS {
                return Ok(());
            }
            let best = self.best_step_with(&position, wanted)?;
            let Some(step) = best.step.or(smallest.filter(|_| best.outcome == Some(Outcome::Loss)))
            else {
                return Ok(());
            };
            let played = position.describe(&step);
            position = played.to.clone();
            let is_repeat =
                position == *start || line.turns.iter().any(|turn| turn.played.to == position);
            wanted.effort = effort_for_turn(&position, effort, &budget)?;
            line.turns.push(Turn {
                played,
                grundy: self.analyse(&position, wanted.effort).value.nimber().cloned(),
            });
            wanted.must_progress |= is_repeat;
            if is_repeat && best.outcome == Some(Outcome::Draw) {
                return Ok(());
            }
        }
    }
}
