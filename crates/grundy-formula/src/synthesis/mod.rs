//! General synthesis over the numbers that vary.
//!
//! Short terms are enumerated, longer ones are reached by undoing their last operation, and what no
//! one term explains is split into cases. Each stage works on a few samples only. The shortlist
//! checks the rest, and the samples that refute a formula join the next round.

mod bank;
mod cases;
mod columns;
mod effort;
mod inversion;
mod logic;
mod periods;
mod pieces;
mod polynomials;
mod seeds;
mod selection;
mod style;

use grundy_core::{Budget, Stop};

use self::bank::Bank;
use self::effort::{BRIEF, Effort, QUICK, THOROUGH};
use self::pieces::Pieces;
use self::style::Plainest;
use crate::language::{Expr, Samples};
use crate::shortlist::{Depth, Shortlist};

/// A formula this short, such as `n % 5`, is not worth trying to beat.
const UNBEATABLE_BITS: f64 = 18.0;
/// Past this, a list of cases is the data in disguise.
const LONGEST_BITS: f64 = 420.0;

/// How far a formula's length may exceed its bits.
const STYLE_ALLOWANCE: f64 = 1.25;

pub(crate) fn search(
    samples: Samples,
    depth: Depth,
    budget: &Budget,
    shortlist: &mut Shortlist,
) -> Result<(), Stop> {
    let (rows, variables) = (samples.rows, samples.varying());
    let Some(first) = rows.first() else { return Ok(()) };
    if rows.iter().all(|row| row.value == first.value) {
        shortlist.propose(Expr::Constant(first.value))?;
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
    let limit = (STYLE_ALLOWANCE * shortlist.limit).min(LONGEST_BITS);
    let mut plainest = Plainest { rows, formula: None, limit };
    let searched = refine(&variables, effort, budget, &mut plainest);
    if let Some(formula) = plainest.formula {
        shortlist.keep_if_shortest(formula);
    }
    searched
}

fn refine(
    variables: &[usize],
    effort: Effort,
    budget: &Budget,
    plainest: &mut Plainest,
) -> Result<(), Stop> {
    let rows = plainest.rows;
    let seeds = seeds::seeds(variables, &periods::reduced_numbers(rows, variables));
    let is_binary = rows.iter().all(|row| matches!(row.value, 0 | 1));
    let mut lease = budget.lease();
    lease.resize(
        effort.terms * bank::BYTES_PER_TERM + effort.features * pieces::BYTES_PER_FEATURE,
    )?;
    let mut counterexamples = Vec::new();
    for _ in 0..effort.rounds {
        let probes = selection::probes(rows, variables, &counterexamples);
        let bank = Bank::grow(&probes, &seeds, effort.terms, budget)?;
        let mut candidates = inversion::candidates(&bank, is_binary, effort, budget)?;
        for candidate in &candidates {
            plainest.offer(candidate, budget)?;
        }
        if plainest.limit <= 1.5 * UNBEATABLE_BITS {
            break;
        }
        if !is_binary {
            candidates.extend(bank.closest(effort.compared));
            candidates.extend(polynomials::affine_pieces(&probes, variables, effort.features / 4));
        }
        let chosen = selection::working_set(rows, &counterexamples);
        let pieces =
            Pieces::gather(&chosen, variables, &bank, candidates, is_binary, effort, budget)?;
        let found = cases::split(&pieces, effort, budget, plainest)?;
        let Some(formula) = found else { break };
        budget.spend(rows.len() as u64)?;
        let is_miss = |&at: &usize| formula.value(&rows[at].point) != Some(rows[at].value.into());
        let misses: Vec<_> = (0..rows.len()).filter(is_miss).collect();
        if misses.is_empty() {
            break;
        }
        counterexamples.extend(selection::spread(&misses, selection::MISSES_PER_ROUND));
    }
    Ok(())
}
