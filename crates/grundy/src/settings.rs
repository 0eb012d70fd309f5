//! What applies to every question.

use grundy_core::{Budget, Convention};

use crate::Header;

/// How games are read and played, and what solving them may cost.
///
/// ```
/// let mut settings = grundy::Settings::default();
/// settings.convention = grundy::Convention::Misere;
/// let solver = grundy::Solver::new(settings);
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Settings {
    /// Whether a player who cannot move loses or wins.
    pub convention: Convention,
    /// The limits on the work.
    pub budget: Budget,
    /// Whether an edge list starts with an `n m` line.
    pub header: Header,
    /// How rule files run.
    pub engine: Engine,
}

/// How a rule file runs. Every choice gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest way: heap games and runs of moves are recognised, and integer rules compiled.
    Auto,
    /// Integer rules are compiled, but nothing is recognised.
    Native,
    /// Everything is interpreted.
    Interpreter,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            convention: Convention::Normal,
            budget: Budget::default(),
            header: Header::Detect,
            engine: Engine::Auto,
        }
    }
}
