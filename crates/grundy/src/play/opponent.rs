//! The computer's choice of move, and its reason.

use grundy_core::{Budget, Convention, Halt, Outcome, Stop, finished};

use super::{Match, remoteness};
use crate::error::{Error, InputError};
use crate::game::{Move, Position, Step};
use crate::solution::Detail;
use crate::solver::Solver;

/// How many moves an imperfect or losing player chooses among.
const MOST_CONSIDERED: usize = 300;

/// How well the computer plays: at level `k` it finds the best move `k` times in 10, and otherwise
/// moves at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(u8);

impl Level {
    /// Level 10.
    pub const PERFECT: Self = Self(10);

    /// A level from 0 to 10.
    pub fn new(level: u8) -> Option<Self> {
        (level <= Self::PERFECT.0).then_some(Self(level))
    }
}

impl Match {
    /// Makes the computer's move, and gives it with the reason.
    pub fn play_computer(&mut self, solver: &mut Solver) -> Result<(Move, String), Error> {
        let (step, reason) = if self.random.u8(..Level::PERFECT.0) < self.level.0 {
            self.best(solver)?
        } else {
            let mut steps = self.position.first_steps(MOST_CONSIDERED, &solver.settings.budget)?;
            self.random.shuffle(&mut steps);
            (steps.pop(), "I chose that at random.".to_owned())
        };
        Ok((self.play(step.ok_or_else(|| InputError::new("the game is over"))?), reason))
    }

    /// Advice for the player to move.
    pub fn hint(&self, solver: &mut Solver) -> Result<String, Error> {
        Ok(self.hint_with_move(solver)?.0)
    }

    /// The [`hint`](Self::hint), and the move that it recommends, if any.
    pub fn hint_with_move(&self, solver: &mut Solver) -> Result<(String, Option<Move>), Error> {
        let best = solver.best_step(&self.position, self.has_repeated())?;
        let good = best.step.filter(|_| matches!(best.outcome, Some(Outcome::Win | Outcome::Draw)));
        let good = good.map(|step| self.position.describe(&step));
        let advice = match (best.outcome, &good) {
            (Some(Outcome::Win), Some(Move { text, to })) => {
                format!("You can win with `{text}`, leaving {to}.")
            }
            (Some(Outcome::Win), None) => "You can win, but I do not know the move.".to_owned(),
            (Some(Outcome::Draw), Some(Move { text, .. })) => {
                format!("Nobody can force a win. `{text}` holds the draw.")
            }
            (Some(_), _) => {
                "Every move loses against perfect play. Make a small one, and hope for a mistake."
                    .to_owned()
            }
            (None, _) => "This position is too hard for me to solve within the limits.".to_owned(),
        };
        Ok((advice, good))
    }

    /// Who wins the position, and why.
    pub fn why(&self, solver: &mut Solver) -> Result<String, Error> {
        let solution = solver
            .solve(&self.position, Detail { explain: true, moves: 1, ..Detail::default() })?;
        Ok(format!(
            "{}.\n{}",
            crate::solution::verdict(solution.outcome),
            solution.explanation.unwrap_or_default()
        ))
    }

    fn best(&self, solver: &mut Solver) -> Result<(Option<Step>, String), Stop> {
        let (position, budget) = (&self.position, solver.settings.budget.clone());
        let best = solver.best_step(position, self.has_repeated())?;
        let reason = match (best.outcome, &best.step) {
            (Some(Outcome::Win), Some(step)) => {
                return Ok((best.step.clone(), winning_reason(solver, &position.after(step))));
            }
            (Some(Outcome::Draw), Some(_)) => {
                return Ok((
                    best.step,
                    "Neither of us can force a win, and that keeps it so.".to_owned(),
                ));
            }
            (Some(Outcome::Loss), _) => "You can win from here, so I am making the game last.",
            _ => "I cannot find the best move within the limits, so this is a guess.",
        };
        let longest = if best.outcome == Some(Outcome::Loss) {
            remoteness::longest_defence(position, solver)?
        } else {
            None
        };
        Ok((
            longest.map_or_else(|| roomiest(position, &budget), |step| Ok(Some(step)))?,
            reason.to_owned(),
        ))
    }
}

fn winning_reason(solver: &mut Solver, left: &Position) -> String {
    let is_over = left.first_steps(1, &solver.settings.budget).is_ok_and(|steps| steps.is_empty());
    let is_misere = solver.convention(left) == Convention::Misere;
    let values = solver.component_values(left).filter(|values| (2..=12).contains(&values.len()));
    let reason = match values {
        _ if is_over => "That ends the game.",
        Some(values) if is_misere && values.iter().all(|value| value.heap().bits() <= 1) => {
            "That leaves you an odd number of single moves, so the last is yours."
        }
        Some(values) => {
            let terms: Vec<_> = values.iter().map(ToString::to_string).collect();
            return format!(
                "That leaves a nim-sum of {} = 0, which any move of yours will break.",
                terms.join(" xor ")
            );
        }
        None if !is_misere && left.games().all(|game| solver.has_values(game)) => {
            "That leaves Grundy value 0, which any move of yours will change."
        }
        None => "Every move from there leaves me a win.",
    };
    reason.to_owned()
}

/// The move that leaves the most moves, as a stand-in for the longest game.
fn roomiest(position: &Position, budget: &Budget) -> Result<Option<Step>, Stop> {
    let mut best: Option<(usize, Step)> = None;
    for step in position.first_steps(MOST_CONSIDERED, budget)? {
        let mut room = 0;
        let count = &mut |_| {
            room += 1;
            if room < MOST_CONSIDERED { Ok(()) } else { Err(Halt::Enough) }
        };
        finished(position.after(&step).steps(budget, count))?;
        if best.as_ref().is_none_or(|(most, _)| room > *most) {
            best = Some((room, step));
        }
    }
    Ok(best.map(|(_, step)| step))
}
