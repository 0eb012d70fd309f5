//! Whether values are wanted, or only who wins.

use serde::Serialize;

use crate::game::Game;

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// Values where the game has them, and outcomes. They are Grundy values, or the leads of a
    /// [scored](Game::is_scored) game.
    Grundy,
    /// Outcomes alone, which can cost far less.
    Outcome,
}

impl Target {
    /// What it stands for in `game`: `grundy`, `lead` or `outcome`.
    pub fn name(self, game: &Game) -> &'static str {
        match self {
            Self::Grundy if game.is_scored() => "lead",
            Self::Grundy => "grundy",
            Self::Outcome => "outcome",
        }
    }
}
