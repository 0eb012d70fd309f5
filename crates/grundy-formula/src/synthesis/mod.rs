//! General synthesis over the numbers that vary.
//!
//! Short terms are enumerated, longer ones are reached by undoing their last operation, and what no
//! one term explains is split into cases. Each stage works on a few samples only. The shortlist
//! checks the rest, and the samples that refute a formula join the next round.

mod bank;
mod cases;
mod claims;
mod columns;
mod inversion;
mod logic;
mod polynomials;
mod seeds;
mod selection;

use grundy_core::{Budget, Stop};

use self::bank::Bank;
use self::claims::Claims;
use crate::fit::Shortlist;
use crate::{Depth, Expr, Samples};

/// A formula this short, such as `n % 5`, is not worth trying to beat.
const UNBEATABLE_BITS: f64 = 18.0;
/// Past this, a list of cases is the data in disguise.
const LONGEST_BITS: f64 = 420.0;

/// How much work each stage may do.
#[derive(Clone, Copy)]
struct Effort {
    /// Terms to enumerate.
    terms: usize,
    /// The cheapest terms, which conditions and cases are made of.
    features: usize,
    /// The very cheapest, which are compared with each other.
    compared: usize,
    /// Partial lists of cases to keep at each length.
    beam: usize,
    /// Claims to look at while splitting into cases.
    steps: usize,
    /// Times to start again with counterexamples.
    rounds: usize,
}

const BRIEF: Effort =
    Effort { terms: 4_000, features: 200, compared: 30, beam: 2, steps: 1_000_000, rounds: 1 };
const QUICK: Effort =
    Effort { terms: 20_000, features: 600, compared: 60, beam: 3, steps: 8_000_000, rounds: 3 };
const THOROUGH: Effort = Effort {
    terms: 200_000,
    features: 3_000,
    compared: 200,
    beam: 12,
    steps: 150_000_000,
    rounds: 4,
};

pub(crate) fn search(
    samples: Samples,
    depth: Depth,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    let (rows, variables) = (samples.rows, samples.varying());
    let Some(first) = rows.first() else { return Ok(()) };
    if rows.iter().all(|row| row.value == first.value) {
        shortlist.propose(Expr::Constant(first.value));
        return Ok(());
    }
    if variables.is_empty() || shortlist.limit <= UNBEATABLE_BITS {
        return Ok(());
    }
    let effort = match depth {
        _ if shortlist.has_formula() => BRIEF,
        Depth::Quick => QUICK,
        Depth::Thorough => THOROUGH,
    };
    let is_binary = rows.iter().all(|row| matches!(row.value, 0 | 1));
    let mut lease = budget.lease();
    lease.resize(
        effort.terms * bank::BYTES_PER_TERM + effort.features * claims::BYTES_PER_FEATURE,
    )?;
    let mut counterexamples = Vec::new();
    for _ in 0..effort.rounds {
        let probes = selection::probes(rows, &variables, &counterexamples);
        let bank = Bank::grow(&probes, &variables, effort.terms, budget)?;
        let mut candidates = inversion::candidates(&bank, is_binary, effort, budget)?;
        for candidate in &candidates {
            budget.check()?;
            shortlist.propose(candidate.clone());
        }
        if shortlist.limit <= 1.5 * UNBEATABLE_BITS {
            break;
        }
        if !is_binary {
            candidates.extend(bank.closest(effort.compared));
            candidates.extend(polynomials::affine_pieces(&probes, &variables, effort.features / 4));
        }
        let chosen = selection::working_set(rows, &counterexamples);
        let claims =
            Claims::gather(&chosen, &variables, &bank, candidates, is_binary, effort, budget)?;
        let limit = shortlist.limit.min(LONGEST_BITS);
        let found = cases::split(&claims, limit, effort, budget, &mut |formula| {
            shortlist.propose(formula.clone());
        })?;
        let Some(formula) = found else { break };
        let is_miss = |&at: &usize| formula.value(&rows[at].point) != Some(rows[at].value.into());
        let misses: Vec<_> = (0..rows.len()).filter(is_miss).collect();
        if misses.is_empty() {
            break;
        }
        counterexamples.extend(selection::spread(&misses, selection::MISSES_PER_ROUND));
    }
    Ok(())
}
