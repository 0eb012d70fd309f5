//! The best move in any position, for those who must play one.

use grundy_core::{Halt, Nimber, Outcome, Stop, finished};

use crate::game::{Position, Step};
use crate::methods::{Derivation, Effort, NimSum};
use crate::planner::Wanted;
use crate::solver::Solver;

/// Who wins, and a move that keeps a win, a draw or the lead, as far as the limits let those be known.
pub(crate) struct Best {
    pub outcome: Option<Outcome>,
    pub step: Option<Step>,
}

impl Solver {
    /// With `must_progress`, a winning move also brings the end nearer where play can cycle.
    pub(crate) fn best_step(
        &mut self,
        position: &Position,
        must_progress: bool,
    ) -> Result<Best, Stop> {
        let mut best =
            self.best_step_with(position, Wanted { most: 1, effort: Effort::None, must_progress });
        if let Ok(Best { outcome: Some(Outcome::Win), step: None }) = best {
            best = self
                .best_step_with(position, Wanted { most: 1, effort: Effort::Full, must_progress });
        }
        best
    }

    pub(super) fn best_step_with(
        &mut self,
        position: &Position,
        wanted: Wanted,
    ) -> Result<Best, Stop> {
        let mut analysis = self.analyse_or_prove(position, wanted.effort);
        let outcome = analysis.value.outcome();
        let mut step = None;
        if outcome == Some(Outcome::Win) || analysis.value.lead().is_some() {
            step = self.winning_steps(position, &mut analysis, wanted).0.pop();
        } else if outcome == Some(Outcome::Draw) {
            finished(position.steps(&self.settings.budget.clone(), &mut |next| {
                if self.analyse(&position.after(&next), Effort::None).value.outcome() != outcome {
                    return Ok(());
                }
                step = Some(next);
                Err(Halt::Enough)
            }))?;
        }
        match analysis.stop {
            Some(stop) if !stop.is_local() && !matches!(stop, Stop::Time) => Err(stop),
            _ => Ok(Best { outcome, step }),
        }
    }

    /// The Nim heap that each component plays as, if that is what decides the position.
    pub(crate) fn component_values(&mut self, position: &Position) -> Option<Vec<Nimber>> {
        match self.analyse(position, Effort::None).derivation {
            Derivation::Sum(NimSum { evaluations: known, .. }) | Derivation::MisereNim(known) => {
                known.iter().map(|known| known.value.nimber().cloned()).collect()
            }
            _ => None,
        }
    }
}
