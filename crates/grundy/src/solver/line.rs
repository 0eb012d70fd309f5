//! A game played out by two perfect players.

use grundy_core::{Halt, Outcome, Stop, finished};

use super::{Analysis, Solver, Wanted};
use crate::position::Step;
use crate::ruleset::Effort;
use crate::{Line, Position, Turn};

const MOST_TURNS: usize = 1000;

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
        let mut position = start.clone();
        let mut analysis = self.analyse(&position, effort);
        let mut wanted = Wanted { most: 1, effort, must_progress: false };
        let mut lease = self.settings.budget.lease();
        loop {
            self.settings.budget.check()?;
            lease.grow(size_of_val(&position.components[..]))?;
            line.complete =
                finished(position.steps(&self.settings.budget, &mut |_| Err(Halt::Enough)))?;
            if line.complete || line.turns.len() == MOST_TURNS {
                return Ok(());
            }
            let Some(step) = self.best_step(&position, &mut analysis, wanted)? else {
                return analysis.stop.map_or(Ok(()), Err);
            };
            let played = position.describe(&step);
            position = played.to.clone();
            analysis = self.analyse(&position, effort);
            let is_repeat =
                position == *start || line.turns.iter().any(|turn| turn.played.to == position);
            line.turns.push(Turn { played, grundy: analysis.value.nimber().cloned() });
            wanted.must_progress |= is_repeat;
            if is_repeat && analysis.value.outcome() == Some(Outcome::Draw) {
                return Ok(());
            }
        }
    }

    /// A move that wins, or that keeps a draw. A loser plays the first move, which is a small one.
    fn best_step(
        &mut self,
        position: &Position,
        analysis: &mut Analysis,
        wanted: Wanted,
    ) -> Result<Option<Step>, Stop> {
        let outcome = match analysis.value.outcome() {
            None => return Ok(None),
            Some(Outcome::Win) => {
                return Ok(self.winning_steps(position, analysis, wanted).0.pop());
            }
            Some(outcome) => outcome,
        };
        let mut chosen = None;
        finished(position.steps(&self.settings.budget.clone(), &mut |step| {
            if outcome == Outcome::Draw
                && self.analyse(&position.after(&step), Effort::None).value.outcome()
                    != Some(outcome)
            {
                return Ok(());
            }
            chosen = Some(step);
            Err(Halt::Enough)
        }))?;
        Ok(chosen)
    }
}
