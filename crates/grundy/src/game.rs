//! A game with its parameters.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::input::Text;
use crate::ruleset::Ruleset;
use crate::{Error, Position};

/// A game such as `bash:3`, from [`Solver::game`](crate::Solver::game). It remembers what was
/// computed about it, and clones share that.
///
/// ```
/// let game = grundy::Solver::default().game("Dawson's-Chess")?;
/// assert_eq!(game.position("(3, 1e3)")?.to_string(), "dawsons-chess 3 1000");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Game(Arc<dyn Ruleset>);

impl Game {
    pub(crate) fn new(rules: impl Ruleset + 'static) -> Self {
        Self(Arc::new(rules))
    }

    pub(crate) fn rules(&self) -> &dyn Ruleset {
        &*self.0
    }

    /// Reads a position of this game.
    pub fn position(&self, text: &str) -> Result<Position, Error> {
        Ok(Position::of(self, self.rules().notation().read(Text::new(text))?))
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Arc::as_ptr(&self.0).cast::<()>().hash(hasher);
    }
}

impl fmt::Display for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.rules().name())
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Game({self})")
    }
}
