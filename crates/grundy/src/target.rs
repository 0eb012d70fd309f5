//! Whether Grundy values are wanted, or only who wins.

use serde::Serialize;

/// What a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// Grundy values where the game has them, and outcomes.
    Grundy,
    /// Outcomes alone, which can cost far less.
    Outcome,
}
