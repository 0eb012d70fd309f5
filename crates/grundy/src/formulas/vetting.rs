//! The tests of a formula that fits. Their rations are fixed, and if the clock ends one, the formula
//! has not passed.

use grundy_core::Stop;
use grundy_formula::{Expr, Sample};
use grundy_rules::Position;

use super::far::{self, FarTest};
use super::study::Study;
use super::unlisted::Unlisted;
use crate::solver::Solver;

/// A formula this long holds a table or exceptions, and the next exception may be far away.
const LONG_FORMULA_BITS: f64 = 150.0;
/// Wins are easy to get right where losses are rare, so then it is the losses that are evidence.
const FEW_LOSSES: usize = 500;
/// The largest table that is solved to find more losses, or to get past a constant.
const LARGE_TABLE: u64 = 400_000;
/// The table should go this many times past each constant, and getting there is worth these steps.
const PAST_CONSTANTS: [(i64, u64); 2] = [(2, 30_000_000), (4, 5_000_000)];
const MOST_CONSTANTS: usize = 16;
/// For all the tuples that are tried beyond a list, and for each.
const STEPS_FOR_UNLISTED: [u64; 2] = [3_000_000, 30_000];

/// The steps for each test.
#[derive(Clone, Copy)]
pub(super) struct Rigour {
    long_formula: u64,
    few_losses: u64,
    far: u64,
}

pub(super) const FOR_THE_GAME: Rigour =
    Rigour { long_formula: 6_000_000, few_losses: 3_000_000, far: 2_000_000 };
pub(super) const FOR_A_VARIANT: Rigour =
    Rigour { long_formula: 400_000, few_losses: 200_000, far: 200_000 };

/// What speaks for a formula, besides the table.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    pub far: Option<FarTest>,
    /// The least constant in the rules that the tests did not get well past.
    pub untested_constant: Option<i64>,
}

/// The index of the first sample that a formula gets wrong, or their count if it fails beyond them.
pub(super) struct Miss(pub usize);

fn miss_from(
    start: usize,
    formula: &Expr,
    study: &Study,
    solver: &Solver,
) -> Result<Option<Miss>, Stop> {
    let miss = formula.first_miss(&study.rows[start..]).map(|miss| start + miss);
    solver.budget().spend((miss.unwrap_or(study.rows.len()) - start) as u64)?;
    Ok(miss.or(study.obstacle.map(|_| study.rows.len())).map(Miss))
}

/// Whether anything that is known already speaks against the formula.
pub(super) fn known_miss(
    formula: &Expr,
    study: &Study,
    solver: &Solver,
) -> Result<Option<Miss>, Stop> {
    let fails_beyond = formula.first_miss(&study.counterexamples).is_some()
        || study.broken.iter().any(|(broken, _)| broken == formula);
    Ok(miss_from(0, formula, study, solver)?.or(fails_beyond.then_some(Miss(study.rows.len()))))
}

/// Tests on the table, and on a larger one if this is weak evidence.
pub(super) fn on_table(
    formula: &Expr,
    study: &mut Study,
    rigour: Rigour,
    solver: &mut Solver,
) -> Result<Option<Miss>, Stop> {
    if let Some(miss) = known_miss(formula, study, solver)? {
        return Ok(Some(miss));
    }
    let known = study.rows.len();
    if formula.bits() > LONG_FORMULA_BITS {
        let wanted = (8 * known).min(LARGE_TABLE as usize).max(2 * known);
        study.gather(wanted, rigour.long_formula, solver)?;
    } else if study.losses().count() < FEW_LOSSES {
        study.gather((16 * known).min(LARGE_TABLE as usize), rigour.few_losses, solver)?;
    }
    miss_from(known, formula, study, solver)
}

/// Tests against the mex rule, at every scale and around `constants`.
pub(super) fn far_out(
    formula: &Expr,
    study: &mut Study,
    constants: &[i64],
    rigour: Rigour,
    solver: &Solver,
) -> Result<Result<Option<FarTest>, Miss>, Stop> {
    let far = far::test(formula, study, constants, rigour.far, solver)?;
    let Some(place) = far.as_ref().and_then(|far| far.broken_at.clone()) else {
        return Ok(Ok(far));
    };
    study.broken.push((formula.clone(), place));
    Ok(Err(Miss(study.rows.len())))
}

/// Solves longer and larger tuples than are `listed`. A list has few lengths, and a formula may fit
/// them all by chance.
pub(super) fn beyond_list(
    formula: &Expr,
    study: &mut Study,
    (listed, constants): (&[Position], &[i64]),
    solver: &mut Solver,
) -> Result<Option<Miss>, Stop> {
    let Some(file) = &study.domain.game.facts().rule_file else { return Ok(None) };
    let ([for_all, for_each], mut wrong) = (STEPS_FOR_UNLISTED, None);
    let searched = solver.rationed(for_all, |solver| {
        let budget = &solver.budget().clone();
        let Some(unlisted) = Unlisted::beyond(listed, file, budget)? else { return Ok(()) };
        unlisted.search(constants, budget, &mut |whole| {
            let sample = solver.rationed(for_each, |solver| study.solved(whole, solver))?;
            let is_wrong = |it: &Sample| formula.value(&it.point) != Some(it.value.into());
            Ok(sample.flatten().filter(is_wrong).map(|sample| wrong = Some(sample)).is_some())
        })
    });
    // Any other stop shows only that the rules were never meant for such tuples.
    if let Err(stop @ (Stop::Time | Stop::Interrupted)) = searched {
        return Err(stop);
    }
    let miss = wrong.is_some().then_some(Miss(study.rows.len()));
    study.counterexamples.extend(wrong);
    Ok(miss)
}

/// The tests for a formula that has no proof: far out, and well past the rules' ascending
/// `constants`.
pub(super) fn beyond_table(
    formula: &Expr,
    study: &mut Study,
    mut constants: Vec<i64>,
    solver: &mut Solver,
) -> Result<Result<Evidence, Miss>, Stop> {
    let points_past = |study: &Study, constant: i64, times: i64| {
        study.explorer.points_to_reach(constant.saturating_mul(times))
    };
    let ends = study.domain.outer_ranges().into_iter().map(|(_, high)| high.unwrap_or(i64::MAX));
    let greatest_sum = ends.fold(0, i64::saturating_add);
    constants.retain(|&constant| constant <= greatest_sum && points_past(study, constant, 4) > 0);
    let largest = &constants[constants.len().saturating_sub(MOST_CONSTANTS)..];
    let far = match far_out(formula, study, largest, FOR_THE_GAME, solver)? {
        Ok(far) => far,
        Err(miss) => return Ok(Err(miss)),
    };
    for (times, steps) in PAST_CONSTANTS {
        let is_feasible = |constant: &&i64| points_past(study, **constant, times) <= LARGE_TABLE;
        let Some(&constant) = constants.iter().rfind(is_feasible) else { continue };
        let known = study.rows.len();
        match study.gather_until(|study| points_past(study, constant, times) == 0, steps, solver) {
            // The constant may be the size of a table in the rules, past which they fail.
            Err(Stop::Fault(_)) => study.is_stuck = true,
            gathered => drop(gathered?),
        }
        if let Some(miss) = miss_from(known, formula, study, solver)? {
            return Ok(Err(miss));
        }
    }
    let far_reach = far.as_ref().and_then(|far| far.reach).unwrap_or(0);
    // A few far positions must do where no table can reach, but are no match for one.
    let untested_constant =
        constants.into_iter().find(|&constant| match points_past(study, constant, 2) {
            0 => false,
            points => points <= LARGE_TABLE || far_reach <= constant,
        });
    Ok(Ok(Evidence { far, untested_constant }))
}
