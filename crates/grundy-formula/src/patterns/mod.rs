//! Detectors for the regularities that are too long to reach by enumerating terms.
//!
//! A region is cut into slices until one number is left, and that number's sequence is matched
//! against each known kind. Detectors only suggest: the shortlist checks the assembled formula.

mod beatty;
mod classes;
mod digits;
mod lattice;
mod periodic;
mod phrases;
mod recurrence;
mod region;
mod slices;

use grundy_core::{Budget, Stop};

use self::region::Region;
use crate::fit::Shortlist;
use crate::{Argument, Depth, Expr, Samples};

pub(crate) fn search(
    samples: Samples,
    _: Depth,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    // Below this, the detectors' products and sums stay inside 64 bits.
    let is_small = |number: &i64| number.unsigned_abs() < 1 << 30;
    if !samples.rows.iter().all(|row| row.point.numbers.iter().chain([&row.value]).all(is_small)) {
        return Ok(());
    }
    let kinds = samples.signature.arguments.iter();
    let arguments = kinds.filter(|(_, kind)| *kind == Argument::Number).count();
    let (axes, parameters): (Vec<_>, Vec<_>) =
        samples.varying().into_iter().partition(|&axis| axis < arguments);
    let rows = samples.rows.iter().collect();
    let region = Region { rows, axes, is_outcome: samples.signature.is_outcome, budget };
    let mut candidates = Vec::new();
    if parameters.is_empty() {
        for sequence in region.sequences() {
            candidates.extend(digits::fit(&sequence, arguments));
        }
        candidates.extend(shortest_fit(&region)?);
    } else {
        candidates.extend(slices::symbolic(&region, &parameters)?);
    }
    for candidate in candidates {
        shortlist.propose(candidate);
    }
    Ok(())
}

/// The shortest formula that any detector finds for a region.
fn shortest_fit(region: &Region) -> Result<Option<Expr>, Stop> {
    region.budget.check()?;
    let mut candidates = Vec::new();
    let sequences = region.sequences();
    for sequence in &sequences {
        let repeating = periodic::fit(sequence);
        if repeating.is_none() {
            candidates.extend(beatty::fit_sequence(sequence));
        }
        candidates.extend(repeating.into_iter().chain(recurrence::fit(sequence)));
    }
    if sequences.is_empty() {
        if let Some(axis) = region.bounded_axis() {
            candidates.extend(slices::fit(region, axis)?);
        } else if (2..=3).contains(&region.axes.len()) {
            candidates.extend(lattice::fit(region)?);
            candidates.extend(beatty::fit_pairs(region));
            candidates.extend(classes::fit(region));
            if let Some(half) = region.symmetric_half() {
                let formulas = lattice::fit(&half)?.into_iter();
                candidates.extend(formulas.map(|formula| phrases::sorted(&formula, &half.axes)));
            }
        }
    }
    candidates.retain(|formula| region.is_fitted_by(formula));
    Ok(phrases::shortest(candidates))
}
