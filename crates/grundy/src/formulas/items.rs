//! Takes a game on a tuple for the sum of its items, and fits a formula to one item.
//!
//! A list of positions shows only small items, but the values of a sum's items are quick to find far
//! beyond those. Nothing here checks that the game is a sum, so only a formula that is proved counts.

use std::collections::BTreeSet;

use grundy_core::{Budget, Convention, Game as _, Halt, Stop, finished};
use grundy_formula::{
    Argument, Binary, Depth, Expr, Fold, List, Point, Sample, Samples, Signature,
};
use grundy_rules::integer::Payoff;
use grundy_rules::{Datum, Position, RuleFile};
use num_traits::ToPrimitive;

use super::fitting::{Conjecture, fit_within};
use super::proofs::Proofs;
use super::study::Study;
use super::{games, symbolic};
use crate::game::Game;
use crate::solver::Solver;

const ITEMS: usize = 300;
const ITEMS_PER_VARIANT: usize = 80;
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
fn item_values(file: &RuleFile, count: usize, budget: &Budget) -> Result<Vec<i64>, Stop> {
    let mut values = vec![0];
    while values.len() < count {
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

/// The game's first items, or as many as can be had. A sample's numbers
/// are the item, and then the parameters.
fn samples(game: &Game, count: usize, budget: &Budget) -> Result<Vec<Sample>, Stop> {
    let Some(file) = &game.facts().rule_file else { return Ok(Vec::new()) };
    let values = match budget.ration(STEPS_FOR_VALUES, |budget| item_values(file, count, budget)) {
        Err(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop),
        values => values.ok().flatten().unwrap_or_default(),
    };
    let sample = |(value, item)| {
        let parameters = game.parameters().iter().map(|(_, value)| *value);
        let numbers = [item].into_iter().chain(parameters).collect();
        Sample { point: Point { numbers, ..Point::default() }, value }
    };
    Ok(values.into_iter().zip(0..).map(sample).collect())
}

/// Samples with small parameters, which show what a large one does beyond every table.
fn samples_of_variants(study: &Study, budget: &Budget) -> Result<Vec<Sample>, Stop> {
    let mut rows = Vec::new();
    for values in symbolic::small_settings(study) {
        if let Some(game) = games::variant(&study.domain.game, &values, budget)? {
            rows.extend(samples(&game, ITEMS_PER_VARIANT, budget)?);
        }
    }
    Ok(rows)
}

/// In a fold, the item comes after the parameters.
fn with_item_last(term: &Expr, parameters: usize) -> Expr {
    match term {
        Expr::Number(index) => Expr::Number(index.checked_sub(1).unwrap_or(parameters)),
        _ => term.with_operands(
            term.operands().iter().map(|part| with_item_last(part, parameters)).collect(),
        ),
    }
}

/// An xor of one term for each item, if the table agrees with it and it is proved.
pub(super) fn theorem(
    study: &Study,
    proofs: &mut Proofs,
    solver: &mut Solver,
) -> Result<Option<Conjecture>, Stop> {
    let (game, signature, budget) = (&study.domain.game, &study.signature, solver.budget().clone());
    let ([(_, Argument::Tuple)], Convention::Normal, Payoff::Winner) =
        (&signature.arguments[..], solver.convention_of(game), study.domain.payoff)
    else {
        return Ok(None);
    };
    let rows = samples(game, ITEMS, &budget)?;
    let values: Vec<_> = rows.iter().map(|row| row.value).collect();
    let agrees = |row: &Sample| {
        let total = row.point.structures.first().and_then(|tuple| total(tuple, &values));
        total.is_some_and(|it| row.value == if signature.is_outcome { it.min(1) } else { it })
    };
    if values.len() < ITEMS || !study.rows.iter().all(agrees) {
        return Ok(None);
    }
    match proved_from(&rows, study, proofs, solver)? {
        None => proved_from(&samples_of_variants(study, &budget)?, study, proofs, solver),
        theorem => Ok(theorem),
    }
}

fn proved_from(
    rows: &[Sample],
    study: &Study,
    proofs: &mut Proofs,
    solver: &mut Solver,
) -> Result<Option<Conjecture>, Stop> {
    let signature = &study.signature;
    let of_item = Signature {
        arguments: vec![(signature.arguments[0].0.clone(), Argument::Number)],
        parameters: signature.parameters.clone(),
        ..Signature::default()
    };
    let samples = Samples { signature: &of_item, rows };
    let (term, _) = fit_within(samples, Depth::Quick, STEPS_FOR_A_FIT, solver.budget())?;
    let Some(term) = term.filter(|term| !term.any(&|part| matches!(part, Expr::Recurse(_)))) else {
        return Ok(None);
    };
    let term = with_item_last(&term, signature.parameters.len());
    let xor = Expr::Fold(Fold::Xor, List::default(), term.into());
    let formula = if signature.is_outcome { xor.with(Binary::NotEqual, 0) } else { xor };
    let proof = proofs.of_formula(&formula, signature, STEPS_FOR_A_PROOF, solver)?;
    Ok(Some(Conjecture::new(formula, rows.len(), rows.len() + study.rows.len(), proof))
        .filter(Conjecture::is_proved))
}
