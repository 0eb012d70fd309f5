//! Finding a game's formula, testing the user's, and proving either.
//!
//! Each file uses only those above it:
//!
//! | Files | Job |
//! |---|---|
//! | `games`, `rations` | All that is asked of games and the solver; how work is shared out |
//! | `domain`, `explorer`, `study` | The positions, their order, and their values |
//! | `claim`, `period`, `theorem`, `proofs` | A user's formula, and the means of proof |
//! | `far`, `vetting` | The tests of a formula that is not proved |
//! | `fitting`, `conditions`, `symbolic` | Candidates, without and with parameters |
//! | `search` | The order in which all that is tried |
//! | `guess`, `check`, `solve`, `proved_values`, `drawing` | The questions and their answers |

mod check;
mod claim;
mod conditions;
mod domain;
mod drawing;
mod explorer;
mod far;
mod fitting;
mod games;
mod guess;
mod period;
mod proofs;
mod proved_values;
mod rations;
mod search;
mod solve;
mod study;
mod symbolic;
mod theorem;
mod vetting;

pub use check::{Check, Verdict};
pub use claim::Claim;
pub use domain::Domain;
pub use drawing::Drawing;
pub use guess::{Guess, Observations};
pub(crate) use proved_values::ProvedValues;
pub use theorem::Theorem;

impl crate::Solver {
    /// Runs `work` with only a fraction of the time that is left. Only `proved_values` does that.
    fn within<T>(&mut self, fraction: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.under(self.settings.budget.share(fraction), work)
    }
}
