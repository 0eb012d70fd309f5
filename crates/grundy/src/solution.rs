//! What `solve` is asked for, and its answer.

use std::fmt;

use grundy_core::{Convention, Nimber, Outcome, Stop};
use num_bigint::BigInt;
use serde::Serialize;

use crate::basis::Basis;
use crate::game::{Move, Position};
use crate::json;
use crate::planner::MOST_MOVES;
use crate::target::Target;

pub(crate) const FEW_MOVES: usize = 20;

/// How much [`Solver::solve`](crate::Solver::solve) should find out.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Detail {
    /// How many winning moves to list: 20 by default, and never more than [`Detail::ALL_MOVES`].
    pub moves: usize,
    /// Whether the Grundy value or the lead is wanted, as it is by default, or the winner alone.
    pub target: Target,
    /// Search for the value and the moves even where a theorem gives the winner and it is slow.
    pub search: bool,
    /// Explain the answer.
    pub explain: bool,
    /// Play the game out.
    pub line: bool,
    /// Find how long the game lasts, and let the line be that long. It takes a visit to every position
    /// that play can reach, and a scored game has none.
    pub remoteness: bool,
}

impl Detail {
    /// The most winning moves that are ever listed.
    pub const ALL_MOVES: usize = MOST_MOVES;
}

impl Default for Detail {
    fn default() -> Self {
        Self {
            moves: FEW_MOVES,
            target: Target::Grundy,
            search: false,
            explain: false,
            line: false,
            remoteness: false,
        }
    }
}

/// All that is known about a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The position as it was understood.
    #[serde(serialize_with = "json::text")]
    pub position: Position,
    /// The convention under which it was solved.
    #[serde(skip)]
    pub convention: Convention,
    /// Who wins, for the player to move.
    #[serde(serialize_with = "json::optional_text")]
    pub outcome: Option<Outcome>,
    /// The Grundy value, where there is one and it is known.
    #[serde(serialize_with = "json::optional_text")]
    pub grundy: Option<Nimber>,
    /// In a scored game: by how many points the player to move ends ahead. The outcome is its sign.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "json::optional_text")]
    pub lead: Option<BigInt>,
    /// If a limit ended the search for the Grundy value: values that it is not.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "json::texts")]
    pub ruled_out: Vec<Nimber>,
    /// If it was asked: the number of moves when the winner hurries and the loser holds out. A draw
    /// has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remoteness: Option<u64>,
    /// What the answer rests on.
    pub basis: Option<Basis>,
    /// Winning moves. Where play can cycle, the first one makes progress. In a scored game they are
    /// the moves that reach the lead, whoever wins.
    pub moves: Vec<Move>,
    /// Whether there is no other such move.
    pub moves_complete: bool,
    /// Why the answer is what it is, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
    /// A game played out, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
    /// The limit that cut the work short.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

/// A game in which neither side gives away a win, a draw or a point. The winner hurries and the
/// loser holds out only if the solution has its [`remoteness`](Solution::remoteness).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// The moves, starting with the player to move.
    pub turns: Vec<Turn>,
    /// Whether it reaches the end of the game.
    pub complete: bool,
}

/// One move of a [`Line`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Turn {
    /// The move.
    #[serde(flatten)]
    pub played: Move,
    /// The nim-sum of the position that it leaves.
    #[serde(serialize_with = "json::optional_text")]
    pub grundy: Option<Nimber>,
}

/// Who wins, as a sentence without its full stop.
pub(crate) fn verdict(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Win) => "The player to move wins",
        Some(Outcome::Loss) => "The player to move loses",
        Some(Outcome::Draw) => "A draw: neither player can force a win",
        None => "The winner is not known",
    }
}

impl Solution {
    pub(crate) fn verdict(&self) -> &'static str {
        match self.outcome {
            Some(Outcome::Draw) if self.position.is_scored() => "A draw: the points end level",
            outcome => verdict(outcome),
        }
    }

    fn write_moves(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let is_scored = self.position.is_scored();
        let kind = if is_scored { "Best" } else { "Winning" };
        let has_any = self.outcome.is_some_and(|outcome| is_scored || outcome == Outcome::Win);
        match (self.moves.len(), self.moves_complete) {
            (0, _) if !has_any => return Ok(()),
            (0, true) => writeln!(formatter, "The game is already over."),
            (0, false) => writeln!(formatter, "No {} move is known.", kind.to_lowercase()),
            (1, true) => writeln!(formatter, "{kind} move:"),
            (_, true) => writeln!(formatter, "{kind} moves:"),
            (_, false) => writeln!(formatter, "{kind} moves (there may be more):"),
        }?;
        let width = aligned_width(self.moves.iter());
        self.moves
            .iter()
            .try_for_each(|Move { text, to, .. }| writeln!(formatter, "  {text:width$}  ->  {to}"))
    }

    fn write_line(&self, line: &Line, formatter: &mut fmt::Formatter) -> fmt::Result {
        let players = ["first", "second"];
        let heading = match self.outcome {
            _ if self.remoteness.is_some() => "The winner hurries, and the loser holds out",
            Some(Outcome::Win | Outcome::Loss) if !self.position.is_scored() => {
                "One way for the winner to win"
            }
            _ => "With perfect play",
        };
        writeln!(formatter, "\n{heading}:")?;
        let width = aligned_width(line.turns.iter().map(|turn| &turn.played));
        for (number, Turn { played: Move { text, to, .. }, grundy }) in
            line.turns.iter().enumerate()
        {
            write!(
                formatter,
                "{:4}. {:6}  {text:width$}  ->  {to}",
                number + 1,
                players[number % 2]
            )?;
            match grundy {
                Some(value) => writeln!(formatter, "  (nim-sum {value})")?,
                None => writeln!(formatter)?,
            }
        }
        match self.outcome {
            _ if self.position.is_scored() && line.complete => {
                let total = |player: usize| -> BigInt {
                    let own = line.turns.iter().skip(player).step_by(2);
                    own.filter_map(|turn| turn.played.points.as_ref()).sum()
                };
                writeln!(
                    formatter,
                    "The first player has scored {}, and the second {}.",
                    total(0),
                    total(1)
                )
            }
            Some(Outcome::Draw) if !self.position.is_scored() => {
                writeln!(formatter, "Play goes on for ever.")
            }
            Some(outcome) if line.complete => {
                writeln!(
                    formatter,
                    "The {} player has won.",
                    players[usize::from(outcome == Outcome::Loss)]
                )
            }
            _ => writeln!(formatter, "The game goes on from there."),
        }
    }
}

/// The width that lines the moves up, unless some are very long.
fn aligned_width<'a>(moves: impl Iterator<Item = &'a Move>) -> usize {
    moves.map(|played| played.text.chars().count()).filter(|&width| width <= 60).max().unwrap_or(0)
}

impl fmt::Display for Solution {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let convention = if self.convention == Convention::Misere { " (misère)" } else { "" };
        writeln!(formatter, "{}{convention}", self.position)?;
        writeln!(formatter, "{}.", self.verdict())?;
        if let Some(lead) = &self.lead {
            writeln!(formatter, "Lead: {lead}")?;
        }
        if let Some(value) = &self.grundy {
            writeln!(formatter, "Grundy value: {value}")?;
        }
        if !self.ruled_out.is_empty() {
            let values: Vec<_> = self.ruled_out.iter().map(Nimber::to_string).collect();
            writeln!(formatter, "Grundy value: not {}", values.join(", "))?;
        }
        if let Some(length) = self.remoteness {
            writeln!(formatter, "Remoteness: {length}")?;
        }
        if let Some(basis) = self.basis {
            writeln!(formatter, "Basis: {basis}")?;
        }
        self.write_moves(formatter)?;
        if let Some(explanation) = &self.explanation {
            writeln!(formatter, "\n{explanation}")?;
        }
        self.line.as_ref().map_or(Ok(()), |line| self.write_line(line, formatter))
    }
}
