//! Keeps parameters as names, by fitting one formula to several variants of the game.

use fastrand::Rng;
use grundy_core::Stop;
use grundy_formula::{Depth, Samples};
use grundy_proof::Formula;

use super::conditions::{self, given_values, study_variant, varied};
use super::fitting::{Conjecture, STEPS_FOR_A_PROOF, fit_within};
use super::proofs::{Proof, Proofs};
use super::rations::ENDLESS;
use super::study::Study;
use super::vetting::{self, FOR_A_VARIANT, FOR_THE_GAME};
use crate::solver::Solver;

/// The largest value given to a parameter in each variant. The last few are never fitted on.
const CEILINGS: [i64; 14] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 16, 19];
const HELD_BACK: usize = 3;
const SAMPLES_PER_VARIANT: usize = 4000;
const STEPS_PER_VARIANT: u64 = 800_000;
const STEPS_FOR_A_FIT: u64 = 25_000_000;
/// For the theorems about all the variants together.
const STEPS_FOR_MORE_THEOREMS: u64 = 10_000_000;

/// Other values for the `varied` parameters, which come in their order of size and keep it.
fn settings(given: &[i64], varied: &[usize]) -> Vec<Vec<i64>> {
    let (mut random, mut settings) = (Rng::with_seed(1939), Vec::new());
    for ceiling in CEILINGS {
        let mut drawn: Vec<_> =
            (1..varied.len()).map(|_| random.i64(1..=ceiling)).chain([ceiling]).collect();
        drawn.sort_unstable();
        let mut values = given.to_vec();
        varied.iter().zip(drawn).for_each(|(&index, value)| values[index] = value);
        if values != given {
            settings.push(values);
        }
    }
    settings
}

/// Small values for all the parameters, however large the given ones are.
pub(super) fn small_settings(study: &Study) -> Vec<Vec<i64>> {
    let given = given_values(study);
    let mut varied: Vec<_> = (0..given.len()).filter(|&index| given[index] > 0).collect();
    varied.sort_by_key(|&index| given[index]);
    settings(&given, &varied)
}

/// No table shows what a large parameter does. So this fits the game with small ones, and gives the
/// formula if it is proved for the game itself.
pub(super) fn theorem_from_small_parameters(
    study: &Study,
    proofs: &mut Proofs,
    solver: &mut Solver,
) -> Result<Option<Conjecture>, Stop> {
    let given = given_values(study);
    if varied(&given).len() == given.len() || study.domain.ranges.is_empty() {
        return Ok(None);
    }
    let (most, mut rows) = (fitted_per_variant(study), Vec::new());
    for values in small_settings(study) {
        let variant = study_variant(study, &values, (most, STEPS_PER_VARIANT), solver)?;
        rows.extend(variant.into_iter().flat_map(|it| it.rows.into_iter().take(most)));
    }
    let samples = Samples { signature: &study.signature, rows: &rows };
    let (found, _) = fit_within(samples, Depth::Quick, STEPS_FOR_A_FIT, solver.budget())?;
    let Some(formula) = found.filter(|it| it.first_miss(&study.rows).is_none()) else {
        return Ok(None);
    };
    let proof = proofs.of_formula(&formula, &study.signature, STEPS_FOR_A_PROOF, solver)?;
    let known = rows.len() + study.rows.len();
    Ok(Some(Conjecture::new(formula, rows.len(), known, proof)).filter(Conjecture::is_proved))
}

fn fitted_per_variant(study: &Study) -> usize {
    if study.domain.ranges.len() == 1 { 120 } else { 600 }
}

/// Samples of each variant that loads and has values, or none if those are too few to fit.
pub(super) fn study_variants(study: &Study, solver: &mut Solver) -> Result<Vec<Study>, Stop> {
    let (mut variants, effort) = (Vec::new(), (SAMPLES_PER_VARIANT, STEPS_PER_VARIANT));
    let given = given_values(study);
    for values in settings(&given, &varied(&given)) {
        variants.extend(study_variant(study, &values, effort, solver)?);
    }
    Ok(if variants.len() < 2 * HELD_BACK { Vec::new() } else { variants })
}

/// A formula that names a parameter and holds for the game and all its variants.
pub(super) fn conjecture(
    study: &mut Study,
    proofs: &mut Proofs,
    variants: &mut Vec<Study>,
    depth: Depth,
    solver: &mut Solver,
) -> Result<Option<Conjecture>, Stop> {
    let arguments = study.signature.number_names().count() - study.signature.parameters.len();
    let most = fitted_per_variant(study);
    let start = |each: &Study| each.rows[..most.min(2 * each.rows.len() / 3)].to_vec();
    let fitted = &variants[..variants.len() - HELD_BACK];
    let rows: Vec<_> = fitted.iter().chain([&*study]).flat_map(start).collect();
    let samples = Samples { signature: &study.signature, rows: &rows };
    let (found, _) = fit_within(samples, depth, STEPS_FOR_A_FIT, solver.budget())?;
    let Some(formula) = found.filter(|formula| {
        (0..study.signature.parameters.len()).any(|index| formula.uses(arguments + index))
    }) else {
        return Ok(None);
    };
    for variant in variants.iter_mut() {
        if vetting::on_table(&formula, variant, FOR_A_VARIANT, solver)?.is_some()
            || vetting::far_out(&formula, variant, &[], FOR_A_VARIANT, solver)?.is_err()
        {
            return Ok(None);
        }
    }
    if vetting::on_table(&formula, study, FOR_THE_GAME, solver)?.is_some() {
        return Ok(None);
    }
    let conditions = match conditions::of(&formula, study, &proofs.constants(), solver)? {
        Ok(conditions) => Some(conditions),
        Err(counterexample) => {
            variants.insert(0, *counterexample);
            return Ok(None);
        }
    };
    let mut conjecture = Conjecture::new(formula, rows.len(), rows.len(), Proof::Unfinished);
    if !prove(&mut conjecture, STEPS_FOR_A_PROOF, study, proofs, variants, solver)? {
        return Ok(None);
    }
    if !conjecture.is_proved() {
        let Ok(evidence) =
            vetting::beyond_table(&conjecture.formula, study, proofs.constants(), solver)?
        else {
            return Ok(None);
        };
        conjecture.evidence = evidence;
    }
    let known: usize = variants.iter().chain([&*study]).map(|each| each.rows.len()).sum();
    Ok(Some(Conjecture { confirmed_on: known - rows.len(), conditions, ..conjecture }))
}

/// Tries for a theorem about the game, and then about all parameters, or else about its variants.
/// False if the formula is wrong.
pub(super) fn prove(
    conjecture: &mut Conjecture,
    steps: u64,
    study: &Study,
    proofs: &mut Proofs,
    variants: &[Study],
    solver: &mut Solver,
) -> Result<bool, Stop> {
    let formula = &conjecture.formula;
    let mut proof = proofs.of_formula(formula, &study.signature, steps, solver)?;
    let mut is_wrong = matches!(proof, Proof::Refuted(_));
    let claim = (Formula::Fitted(formula), study.signature.is_outcome);
    let widened = proofs.widen(&mut proof, claim, solver.budget());
    if let Proof::Proved(statement) = &mut proof
        && statement.data.parameter_conditions.is_none()
    {
        statement.is_symbolic = true;
        let extended = solver.rationed(STEPS_FOR_MORE_THEOREMS, |solver| {
            widened?;
            for variant in variants {
                let mut proofs = Proofs::new(&variant.domain, solver);
                match proofs.of_formula(formula, &variant.signature, ENDLESS, solver)? {
                    Proof::Proved(other) => statement.extend_to(&other),
                    other => is_wrong |= matches!(other, Proof::Refuted(_)),
                }
            }
            Ok(())
        });
        // The theorem about the game stands, whatever ended the others.
        conjecture.proof = proof;
        return if is_wrong { Ok(false) } else { extended.map(|_| true) };
    }
    conjecture.proof = proof;
    Ok(!is_wrong)
}
