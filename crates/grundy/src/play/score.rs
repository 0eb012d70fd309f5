//! The points of a match in a scored game, and what the computer says about them.

use std::cmp::Ordering;

use grundy_core::Stop;
use num_bigint::BigInt;

use super::{Match, Player};
use crate::game::{Move, Step};
use crate::solver::Solver;

impl Match {
    /// The points that a side has made so far, in a scored game.
    ///
    /// ```
    /// use grundy::{Level, Match, Player, Solver};
    ///
    /// let mut solver = Solver::default();
    /// solver.set_file("r.py", "from grundy import Score\ndef moves(n): return [Score(n, 0)][:n]");
    /// let mut game = Match::new(solver.position("r.py 7")?, Player::Human, Level::PERFECT, 0);
    /// game.play_typed("1", &solver)?;
    /// assert_eq!(game.points(Player::Human), Some(7.into()));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn points(&self, player: Player) -> Option<BigInt> {
        let own = self.history.iter().rev().skip(usize::from(player == self.to_move)).step_by(2);
        self.position.is_scored().then(|| own.map(|(_, step)| BigInt::from(&step.points)).sum())
    }

    /// By how much the player to move was ahead, after so many moves.
    pub(super) fn margin_after(&self, moves: usize) -> BigInt {
        let made = self.history[..moves].iter().map(|(_, step)| BigInt::from(&step.points));
        made.fold(BigInt::ZERO, |margin, points| -(margin + points))
    }

    /// The best move, and how the match then ends for its player: `2 ahead`, `level` or `1 behind`.
    /// `None` if the game is over, or if a limit hides the lead.
    fn forecast(&self, solver: &mut Solver) -> Result<Option<(Step, String)>, Stop> {
        let Some(step) = solver.best_step(&self.position, false)?.step else { return Ok(None) };
        let (planner, budget) = solver.working();
        let lead = BigInt::from(&planner.lead(&self.position, budget)?);
        let margin = self.margin_after(self.history.len()) + lead;
        let result = match margin.cmp(&BigInt::ZERO) {
            Ordering::Greater => format!("{margin} ahead"),
            Ordering::Equal => "level".to_owned(),
            Ordering::Less => format!("{} behind", -margin),
        };
        Ok(Some((step, result)))
    }

    pub(super) fn best_scoring(&self, solver: &mut Solver) -> Result<Option<(Step, String)>, Stop> {
        let reason = |result| format!("With best play from here, I finish {result}.");
        Ok(self.forecast(solver)?.map(|(step, result)| (step, reason(result))))
    }

    pub(super) fn scoring_hint(&self, solver: &mut Solver) -> Result<Option<(String, Move)>, Stop> {
        Ok(self.forecast(solver)?.map(|(step, result)| {
            let best = self.position.describe(&step);
            (format!("The best is `{}`. With best play you then finish {result}.", best.text), best)
        }))
    }
}
