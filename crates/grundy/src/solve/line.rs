//! A game played out by two perfect players.

use grundy_core::{Outcome, Stop};

use super::best::Best;
use crate::game::Position;
use crate::methods::{Effort, Goal};
use crate::planner::Wanted;
use crate::solution::{Line, Turn};
use crate::solver::Solver;

const MOST_TURNS: usize = 1000;

impl Solver {
    /// With `by_remoteness`, the winner hurries and the loser holds out.
    pub(super) fn line(
        &mut self,
        start: &Position,
        effort: Effort,
        by_remoteness: bool,
        stop: &mut Option<Stop>,
    ) -> Line {
        let mut line = Line { turns: Vec::new(), complete: false };
        if let Err(reason) = self.play_out(start, effort, by_remoteness, &mut line) {
            *stop = Some(reason);
        }
        line
    }

    /// A slight effort on a whole question goes on to the value of a large board. On one turn it does not.
    fn effort_for_turn(&mut self, position: &Position, effort: Effort) -> Result<Effort, Stop> {
        let (planner, budget) = self.working();
        for part in position.components.iter().filter(|part| part.is_value_always_sought()) {
            let methods = planner.methods(&part.game);
            if effort == Effort::Slight
                && !methods.evaluate(&part.state, Goal::Grundy, effort, budget)?.value.is_complete()
            {
                return Ok(Effort::None);
            }
        }
        Ok(effort)
    }

    fn play_out(
        &mut self,
        start: &Position,
        effort: Effort,
        by_remoteness: bool,
        line: &mut Line,
    ) -> Result<(), Stop> {
        let budget = self.settings.budget.clone();
        let mut position = start.clone();
        let first_effort = self.effort_for_turn(start, effort)?;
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
            let best = if by_remoteness {
                let (lengths, _) = self.working().0.remoteness(start, &budget)?;
                Best { outcome: None, step: lengths.best_step(&position, &budget)? }
            } else {
                self.best_step_with(&position, wanted)?
            };
            let Some(step) = best.step.or(smallest.filter(|_| best.outcome == Some(Outcome::Loss)))
            else {
                return Ok(());
            };
            let played = position.describe(&step);
            position = played.to.clone();
            let is_repeat =
                position == *start || line.turns.iter().any(|turn| turn.played.to == position);
            wanted.effort = self.effort_for_turn(&position, effort)?;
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
