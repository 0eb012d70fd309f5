//! "There exists": some tracks' digits are guessed, so a state of the result is the set of nodes
//! that some guess reaches.

mod guesses;
mod inclusion;
#[cfg(test)]
mod tests;

use grundy_core::Budget;

pub(crate) use self::guesses::Guesser;
use self::guesses::{Guesses, Pruner};
pub(crate) use self::inclusion::is_included;
use crate::Result;
use crate::acceptor::Acceptor;

/// Accepts the numerals that some digits in the guessed layers complete to an accepted word.
pub(crate) fn projected(mut guesser: Guesser, budget: &Budget) -> Result<Acceptor> {
    let (numeration, kept) = (guesser.acceptor.numeration, guesser.kept);
    let start = guesser.start(budget)?;
    let (mut pruner, mut outcome) = (Pruner::new(guesser, budget), Ok(()));
    let step = |from: &Guesses, track: usize, digit| {
        if outcome.is_ok() && digit == 0 {
            outcome = pruner.settle();
        }
        let to = outcome.is_ok().then(|| pruner.guesser.step(from, track, digit))??;
        Some(if track + 1 == kept { pruner.pruned(to) } else { to })
    };
    let result = Acceptor::explore((numeration, kept), start, step, |it| it.accepts, budget)?;
    outcome.map(|()| result)
}
