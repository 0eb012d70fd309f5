//! The computer's choice of move, and its reason.

use grundy_core::{Budget, Convention, Halt, Outcome, Stop, finished};

use super::Match;
use crate::error::{Error, InputError};
use crate::game::{Move, Position, Step};
use crate::methods::Remoteness;
use crate::solution::Detail;
use crate::solver::Solver;

/// How many moves an imperfect or losing player chooses among.
const MOST_CONSIDERED: usize = 300;

/// For finding the longest defence exactly. It is enough for about 100,000 moves.
const STEPS_FOR_LAYING_OUT: u64 = 500_000;

const TOO_HARD: &str = "This position is too hard for me to solve within the limits.";
const GUESS: &str = "I cannot find the best move within the limits, so this is a guess.";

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
        let step = step.ok_or_else(|| InputError::new("the game is over"))?;
        Ok((self.play(step, Vec::new()), reason))
    }

    /// Advice for the player to move.
    pub fn hint(&self, solver: &mut Solver) -> Result<String, Error> {
        Ok(self.hint_with_move(solver)?.0)
    }

    /// The [`hint`](Self::hint), and the move that it recommends, if any.
    pub fn hint_with_move(&self, solver: &mut Solver) -> Result<(String, Option<Move>), Error> {
        if self.position.is_scored() {
            let hint = self.scoring_hint(solver)?;
            return Ok(hint.map_or((TOO_HARD.to_owned(), None), |(text, best)| (text, Some(best))));
        }
        let best = solver.best_step(&self.position, self.has_repeated())?;
        let good = best.step.filter(|_| matches!(best.outcome, Some(Outcome::Win | Outcome::Draw)));
        let good = good.map(|step| self.position.describe(&step));
        let advice = match (best.outcome, &good) {
            (Some(Outcome::Win), Some(Move { text, to, .. })) => {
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
            (None, _) => TOO_HARD.to_owned(),
        };
        Ok((advice, good))
    }

    /// Who wins the position, and why.
    pub fn why(&self, solver: &mut Solver) -> Result<String, Error> {
        let solution = solver
            .solve(&self.position, Detail { explain: true, moves: 1, ..Detail::default() })?;
        let verdict = match &solution.lead {
            Some(lead) => format!("Counting from here, the lead of the player to move is {lead}"),
            None => solution.verdict().to_owned(),
        };
        Ok(format!("{verdict}.\n{}", solution.explanation.unwrap_or_default()))
    }

    fn best(&self, solver: &mut Solver) -> Result<(Option<Step>, String), Stop> {
        let (position, budget) = (&self.position, solver.settings.budget.clone());
        if position.is_scored() {
            if let Some((step, reason)) = self.best_scoring(solver)? {
                return Ok((Some(step), reason));
            }
            let steps = position.first_steps(MOST_CONSIDERED, &budget)?;
            let richest = steps.into_iter().max_by(|left, right| left.points.cmp(&right.points));
            return Ok((richest, GUESS.to_owned()));
        }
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
            _ => GUESS,
        };
        let longest = if best.outcome == Some(Outcome::Loss) {
            longest_defence(position, solver)?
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

/// The move after which the winner needs longest, if the game is small enough to lay out whole.
fn longest_defence(position: &Position, solver: &Solver) -> Result<Option<Step>, Stop> {
    let (convention, budget) = (solver.convention(position), solver.budget());
    let lengths =
        budget.ration(STEPS_FOR_LAYING_OUT, |budget| Remoteness::of(position, convention, budget));
    match lengths {
        Ok(Some(lengths)) => lengths.best_step(position, budget),
        Ok(None) => Ok(None),
        Err(stop) if stop.is_local() => Ok(None),
        Err(stop) => Err(stop),
    }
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
