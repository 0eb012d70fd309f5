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
}

impl Default for Settings {
    fn default() -> Self {
        Self { convention: Convention::Normal, budget: Budget::default(), header: Header::Detect }
    }
}
