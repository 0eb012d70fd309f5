//! A game against the computer.

mod opponent;
mod scene;
mod score;
mod screen;
mod tokens;
mod typed;

use std::fmt::Write;

use fastrand::Rng;
use grundy_core::{Convention, Outcome, Points, Stop, Value};
use num_bigint::{BigInt, BigUint};
use serde::Serialize;

pub use self::opponent::Level;
pub use self::scene::{Choice, Diagram, Scene};
use crate::error::Error;
use crate::game::{Move, Position, Step};
use crate::solver::Solver;
use crate::target::Target;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// The person.
    Human,
    /// The program.
    Computer,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This side won.
    Won(Player),
    /// The rules declared a draw.
    Drawn,
}

/// A game in progress. Give every method the solver that read its position.
///
/// ```
/// use grundy::{Ending, Level, Match, Player, Solver};
///
/// let mut solver = Solver::default();
/// let mut game = Match::new(solver.position("nim 2 2")?, Player::Human, Level::PERFECT, 0);
/// game.play_typed("1 2", &solver)?;
/// game.play_computer(&mut solver)?;
/// assert_eq!(game.ending(&solver)?, Some(Ending::Won(Player::Computer)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Match {
    position: Position,
    to_move: Player,
    /// Each earlier position, with the move made from it.
    history: Vec<(Position, Step)>,
    /// The numbers that were typed for each of those moves, which tell like moves apart on a board.
    typed: Vec<Vec<BigUint>>,
    level: Level,
    random: Rng,
}

impl Player {
    fn other(self) -> Self {
        if self == Self::Human { Self::Computer } else { Self::Human }
    }
}

impl Match {
    /// Starts a game. The seed makes an imperfect opponent repeatable.
    pub fn new(position: Position, first: Player, level: Level, seed: u64) -> Self {
        let (history, typed) = Default::default();
        Self { position, to_move: first, history, typed, level, random: Rng::with_seed(seed) }
    }

    /// Changes how well the computer plays from here on.
    pub fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    /// The position now.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Player {
        self.to_move
    }

    /// What the players are trying to do.
    pub fn goal(&self, solver: &Solver) -> &'static str {
        match solver.convention(&self.position) {
            _ if self.position.games().any(|game| game.facts().has_verdicts) => {
                "The rules say who has won."
            }
            _ if self.position.is_scored() => {
                "Whoever has more points when the moves run out wins."
            }
            Convention::Normal => "Whoever cannot move loses.",
            Convention::Misere => "Misère play: whoever cannot move wins.",
        }
    }

    /// The result, once there is no move left.
    pub fn ending(&self, solver: &Solver) -> Result<Option<Ending>, Error> {
        if !self.position.first_steps(1, &solver.settings.budget)?.is_empty() {
            return Ok(None);
        }
        let outcome = match self.position.is_scored() {
            true => Points::from(self.margin_after(self.history.len())).outcome(),
            false => solver.final_outcome(&self.position)?,
        };
        Ok(Some(match outcome {
            Outcome::Win => Ending::Won(self.to_move),
            Outcome::Loss => Ending::Won(self.to_move.other()),
            Outcome::Draw => Ending::Drawn,
        }))
    }

    /// Takes back the person's last move and what followed. False if they have made none.
    pub fn undo(&mut self) -> bool {
        let plies = if self.to_move == Player::Human { 2 } else { 1 };
        let Some(kept) = self.history.len().checked_sub(plies) else { return false };
        self.position = self.history[kept].0.clone();
        self.history.truncate(kept);
        self.typed.truncate(kept);
        self.to_move = Player::Human;
        true
    }

    /// Where the loser of a finished game went wrong, and what would have been better.
    pub fn review(&self, solver: &mut Solver) -> Result<String, Error> {
        let Some(Ending::Won(winner)) = self.ending(solver)? else { return Ok(String::new()) };
        let (subject, whose) = if winner == Player::Human { ("I", "my") } else { ("You", "your") };
        let last_mover_lost = self.to_move == winner;
        let mut text = String::new();
        for (index, (before, step)) in
            self.history.iter().enumerate().rev().skip(usize::from(!last_mover_lost)).step_by(2)
        {
            let Some(outcome) = self.known_outcome(index, solver)? else {
                return Ok(format!(
                    "Move {} and those before it are too hard to solve, so I cannot say where the game was lost.",
                    index + 1
                ));
            };
            if outcome == Outcome::Loss {
                continue;
            }
            let _ = write!(
                text,
                "{subject} lost the game at move {}, from {before}, with `{}`.",
                index + 1,
                before.describe(step).text
            );
            if let Some(better) = solver.best_step(before, true)?.step {
                let Move { text: better, to, .. } = before.describe(&better);
                let result = if outcome == Outcome::Win { "won" } else { "held the draw" };
                let _ = write!(text, "\nInstead, `{better}` would have {result}, leaving {to}.");
            }
            return Ok(text);
        }
        Ok(format!(
            "{subject} had a lost position from {whose} first turn: no move would have helped."
        ))
    }

    fn play(&mut self, step: Step, typed: Vec<BigUint>) -> Move {
        self.typed.push(typed);
        let played = self.position.describe(&step);
        self.history.push((std::mem::replace(&mut self.position, played.to.clone()), step));
        self.to_move = self.to_move.other();
        played
    }

    /// Whether play has come back to a position, so that a winner must now take care to advance.
    fn has_repeated(&self) -> bool {
        let mut seen = hashbrown::HashSet::new();
        !self
            .history
            .iter()
            .map(|(position, _)| position)
            .chain([&self.position])
            .all(|position| seen.insert(&position.components))
    }

    /// Who was winning after so many moves, or `None` if a limit hides that.
    fn known_outcome(&self, moves: usize, solver: &mut Solver) -> Result<Option<Outcome>, Stop> {
        match solver.value(&self.history[moves].0, Target::Outcome) {
            Ok((Value::Lead(lead), _)) => {
                Ok(Some(Points::from(self.margin_after(moves) + BigInt::from(&lead)).outcome()))
            }
            Ok((value, _)) => Ok(value.outcome()),
            Err(stop) if stop.is_local() || matches!(stop, Stop::Time) => Ok(None),
            Err(stop) => Err(stop),
        }
    }
}
