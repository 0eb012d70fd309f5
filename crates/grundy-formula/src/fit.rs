//! Finds the shortest formula that fits.

use grundy_core::{Budget, Stop};

use crate::language::{Argument, Expr, Samples};
use crate::shortlist::{Depth, Shortlist};
use crate::structures::Scope;
use crate::{numeric, structures, ties};

/// The shortest formula found that gives every sample's value. If the budget's time or ration ends
/// first, the best so far.
pub fn fit(samples: Samples, depth: Depth, budget: &Budget) -> Result<Option<Expr>, Stop> {
    if samples.signature.has_ties {
        return ties::fit(samples, depth, budget);
    } else if !samples.signature.has_structure() {
        return numeric::fit(samples, depth, budget);
    }
    Shortlist::best_of(samples, budget, |shortlist| {
        structures::search(samples, Scope::Everything, depth, budget, shortlist)
    })
}

/// The same for a position with one tuple, with only the folds that a proof for every length can
/// follow: those over its items, its alternate items and its ends.
pub fn fit_on_items(samples: Samples, depth: Depth, budget: &Budget) -> Result<Option<Expr>, Stop> {
    let kinds = samples.signature.structures().map(|(_, kind)| *kind);
    if samples.signature.has_ties || kinds.ne([Argument::Tuple]) {
        return Ok(None);
    }
    Shortlist::best_of(samples, budget, |shortlist| {
        structures::search(samples, Scope::Items, depth, budget, shortlist)
    })
}
