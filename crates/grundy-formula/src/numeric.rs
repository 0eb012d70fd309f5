//! Formulas for positions that are only numbers.

use grundy_core::{Budget, Stop};

use crate::language::{Expr, Samples};
use crate::shortlist::{Depth, Shortlist};
use crate::{patterns, synthesis};

/// The patterns go first, since synthesis tries less hard once there is a formula to beat. Laps
/// give long formulas, so they are the last resort.
pub(crate) fn fit(samples: Samples, depth: Depth, budget: &Budget) -> Result<Option<Expr>, Stop> {
    Shortlist::best_of(samples, budget, |shortlist| {
        patterns::search(samples, budget, shortlist)?;
        synthesis::search(samples, depth, budget, shortlist)?;
        if shortlist.has_formula() {
            Ok(())
        } else {
            patterns::search_laps(samples, budget, shortlist)
        }
    })
}
