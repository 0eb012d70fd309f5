//! Who wins, and what it means to win.

use std::fmt;

/// The result of perfect play, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move can force a win.
    Win,
    /// The other player can force a win.
    Loss,
    /// Neither can, and play goes on for ever.
    Draw,
}

impl Outcome {
    /// The outcome of a position that cannot be drawn.
    pub fn win_if(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// The outcome as the sign of a lead: 1, 0 or -1.
    pub fn margin(self) -> i64 {
        match self {
            Self::Win => 1,
            Self::Draw => 0,
            Self::Loss => -1,
        }
    }

    /// How the game ends for a player who is this far ahead.
    pub fn by_margin(margin: i64) -> Self {
        match margin {
            1.. => Self::Win,
            0 => Self::Draw,
            _ => Self::Loss,
        }
    }

    /// `win`, `loss` or `draw`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

/// What happens to a player who cannot move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Convention {
    /// They lose.
    #[default]
    Normal,
    /// They win.
    Misere,
}

impl Convention {
    /// The outcome of a position with no move.
    pub fn ending(self) -> Outcome {
        Outcome::win_if(self == Self::Misere)
    }
}
