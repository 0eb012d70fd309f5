//! Takes a game on a tuple for the sum of its items, and fits a formula to one item.
//!
//! A list of positions shows only small items, but the values of a sum's items are quick to find far
//! beyond those. Nothing here checks that the game is a sum, so only a formula that is proved counts.

use std::collections::BTreeSet;

use grundy_core::{Budget, Convention, Game as _, Halt, Stop, finished};
use grundy_formula::{
    Argument, Binary, Depth, Expr, Fold, Point, Sample, Samples, Signature, Slice, Source,
};
use grundy_rules::{Datum, Position, RuleFile};
use num_traits::ToPrimitive;

use super::fitting::{Conjecture, fit_within};
use super::proofs::Proofs;
use super::study::Study;
use crate::solver::Solver;

const ITEMS: usize = 300;
const STEPS_FOR_VALUES: u64 = 5_000_000;
const STEPS_FOR_A_FIT: u64 = 10_000_000;
const STEPS_FOR_A_PROOF: u64 = 12_000_000;

/// The xor of the values of a tuple's items, if they are all known.
fn total(tuple: &Datum, values: &[i64]) -> Option<i64> {
    let Datum::Tuple(items) = tuple else { return None };
    items.iter().try_fold(0, |total, item| {
        let Datum::Int(item) = item else { return None };
        Some(total ^ values.get(item.to_usize()?)?)
    })
}

/// The values of the items from 0 up, for as long as each leads only to smaller ones. An item of
/// 0 is taken to be empty, since the rules may not expect one.
fn item_values(file: &RuleFile, budget: &Budget) -> Result<Vec<i64>, Stop> {
    let mut values = vec![0];
    while values.len() < ITEMS {
        let alone =
            Position::from_arguments(&[Datum::Tuple(vec![Datum::Int(values.len().into())])]);
        let mut reached = BTreeSet::new();
        let listed = file.options(&alone, budget, &mut |parts| {
            let own = |sum, part: &Position| Some(sum ^ total(&part.arguments()[0], &values)?);
            reached.insert(parts.iter().try_fold(0, own).ok_or(Halt::Enough)?);
            Ok(budget.spend(1)?)
        });
        if !finished(listed)? {
            break;
        }
        values.extend((0..).find(|value| !reached.contains(value)));
    }
    Ok(values)
}

/// An xor of one term for each item, if the table agrees with it and it is proved.
pub(super) fn theorem(
    study: &Study,
    proofs: &mut Proofs,
    solver: &mut Solver,
) -> Result<Option<Conjecture>, Stop> {
    let (game, signature, budget) = (&study.domain.game, &study.signature, solver.budget().clone());
    let (Some(file), [(name, Argument::Tuple)], Convention::Normal) =
        (&game.facts().rule_file, &signature.arguments[..], solver.convention_of(game))
    else {
        return Ok(None);
    };
    let values = match budget.ration(STEPS_FOR_VALUES, |budget| item_values(file, budget)) {
        Err(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop),
        values => values.ok().flatten().unwrap_or_default(),
    };
    let agrees = |row: &Sample| {
        let total = row.point.structure.as_deref().and_then(|tuple| total(tuple, &values));
        total.is_some_and(|it| row.value == if signature.is_outcome { it.min(1) } else { it })
    };
    if values.len() < ITEMS || !study.rows.iter().all(agrees) {
        return Ok(None);
    }
    // In a fold, the item comes after the parameters.
    let parameters = || signature.parameters.iter().map(|(_, value)| *value);
    let sample = |(&value, item)| Sample {
        point: Point { numbers: parameters().chain([item]).collect(), structure: None },
        value,
    };
    let names = signature.parameters.iter().map(|(name, _)| name).chain([name]);
    let arguments = names.map(|name| (name.clone(), Argument::Number)).collect();
    let rows: Vec<_> = values.iter().zip(0..).map(sample).collect();
    let samples =
        Samples { signature: &Signature { arguments, ..Signature::default() }, rows: &rows };
    let (term, _) = fit_within(samples, Depth::Quick, STEPS_FOR_A_FIT, &budget)?;
    let Some(term) = term.filter(|term| !term.any(&|part| matches!(part, Expr::Recurse(_)))) else {
        return Ok(None);
    };
    let xor = Expr::Fold(Fold::Xor, Source::Heaps, Slice::All, term.into());
    let formula = if signature.is_outcome { xor.with(Binary::NotEqual, 0) } else { xor };
    let proof = proofs.of_formula(&formula, signature, STEPS_FOR_A_PROOF, solver)?;
    Ok(Some(Conjecture::new(formula, ITEMS, ITEMS + study.rows.len(), proof))
        .filter(Conjecture::is_proved))
}
