//! A game with its symmetric positions taken as one.

use std::sync::Arc;

use grundy_core::{Budget, Stop};

use super::{Component, Game, State};

/// What a user's `canonical` makes of a game. It is tested and not proved, so searches may use it,
/// and theorems may not.
#[derive(Clone)]
pub(crate) struct Reduction {
    /// The same game, except that each move leads to a canonical form. Its moves are never shown.
    pub game: Game,
    pub canonical: Arc<dyn Canonical>,
}

pub(crate) trait Canonical: Send + Sync {
    /// The canonical form of a position that is asked about, once that has been tested.
    fn form(&self, state: &State, budget: &Budget) -> Result<State, Stop>;

    /// Tests it on play from a position that is asked about.
    fn check_question(&self, state: &State, budget: &Budget) -> Result<(), Stop>;

    /// Fails if any test has.
    fn standing(&self) -> Result<(), Stop>;

    /// Tests it at one position that a search has met.
    fn check(&self, state: &State, budget: &Budget) -> Result<(), Stop>;

    /// Whether the test can be made, and passes, at every position that play from `roots` reaches.
    fn is_proved_from(&self, roots: &[State], budget: &Budget) -> Result<bool, Stop>;
}

impl Component {
    /// What a search should take in its place.
    pub fn reduced(&self, budget: &Budget) -> Result<Self, Stop> {
        let Some(Reduction { game, canonical }) = &self.game.facts().reduction else {
            return Ok(self.clone());
        };
        Ok(Self { game: game.clone(), state: canonical.form(&self.state, budget)? })
    }
}
