//! Finding a game's formula, and testing the user's.

mod check;
mod claim;
mod domain;
mod far;
mod guess;
mod search;
mod solve;
mod study;
mod symbolic;

pub use check::{Check, Verdict};
pub use claim::Claim;
pub use domain::Domain;
pub use guess::{Guess, Observations};

use crate::Solver;

impl Solver {
    /// Runs `work` with only a fraction of the time that is left.
    fn within<T>(&mut self, fraction: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let share = self.settings.budget.share(fraction);
        let whole = std::mem::replace(&mut self.settings.budget, share);
        let result = work(self);
        self.settings.budget = whole;
        result
    }
}
