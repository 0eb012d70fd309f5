//! Formulas for a position that has tuples or strings.
//!
//! Such a formula must hold for every length, so it can only see the position through a few folds:
//! an xor, a sum, a count. Those are few enough to list, and the rest is a formula in numbers.
//!
//! One grammar gives them all: a list from `views`, and a term and a fold from `features`. `pairs`
//! and `combine` join such folds, and `heap_function` learns a term that `features` lacks.

mod combine;
mod features;
mod heap_function;
mod pairs;
mod rows;
mod views;

use grundy_core::{Budget, Stop};

use crate::language::Samples;
use crate::shortlist::{Depth, Shortlist};

pub(crate) fn search(
    samples: Samples,
    depth: Depth,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    let Some(first) = samples.rows.first() else { return Ok(()) };
    let vocabulary = features::Vocabulary::new(samples, first.point.numbers.len());
    // The children's values come from the formula itself, so these cannot be columns.
    for formula in vocabulary.recursions(samples) {
        shortlist.propose(formula)?;
    }
    combine::search(samples, &vocabulary, depth, budget, shortlist)?;
    if !samples.signature.is_outcome && !shortlist.has_formula() {
        heap_function::search(samples, &vocabulary, depth, budget, shortlist)?;
    }
    Ok(())
}
