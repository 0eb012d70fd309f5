//! What a formula needs of the parameters that it names.
//!
//! It was fitted to variants whose parameters keep the order of the given ones. Variants in other
//! orders show which of those inequalities matter.

use std::ops::RangeInclusive;

use fastrand::Rng;
use grundy_core::Stop;
use grundy_formula::Expr;

use super::domain::Domain;
use super::games;
use super::study::Study;
use crate::solver::Solver;

/// A larger parameter is a size limit, not part of the rule.
const LARGEST_VARIED: i64 = 100;
const PROBES: usize = 24;
/// The variants pass smaller constants anyway, and a probe cannot reach larger ones.
const PASSED: RangeInclusive<i64> = 10..=2000;
const SAMPLES_PER_PROBE: usize = 400;
const STEPS_PER_PROBE: u64 = 200_000;

/// The indices of the parameters that get other values, by ascending value.
pub(super) fn varied(given: &[i64]) -> Vec<usize> {
    let mut varied: Vec<_> =
        (0..given.len()).filter(|&index| (0..=LARGEST_VARIED).contains(&given[index])).collect();
    varied.sort_by_key(|&index| given[index]);
    varied
}

pub(super) fn given_values(study: &Study) -> Vec<i64> {
    study.signature.parameters.iter().map(|(_, value)| *value).collect()
}

/// The first samples of the game with other parameters, if it loads and has values of the same kind.
pub(super) fn study_variant(
    study: &Study,
    values: &[i64],
    (samples, steps): (usize, u64),
    solver: &mut Solver,
) -> Result<Option<Study>, Stop> {
    let Some(game) = games::variant(&study.domain.game, values, solver.budget())? else {
        return Ok(None);
    };
    let mut variant = Study::new(Domain { game, ..study.domain.clone() }, study.target());
    let is_sound = match variant.gather(samples, steps, solver) {
        Err(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop),
        gathered => gathered.is_ok() && variant.obstacle.is_none(),
    };
    Ok((is_sound && variant.signature.arguments == study.signature.arguments).then_some(variant))
}

/// Small values in any order, and for each two parameters, values with the two far apart both ways.
fn probes(given: &[i64], varied: &[usize]) -> Vec<Vec<i64>> {
    let (mut random, mut probes) = (Rng::with_seed(1953), Vec::new());
    for (&small, &large) in varied.iter().flat_map(|a| varied.iter().map(move |b| (a, b))) {
        for (low, high) in [(2, 5), (3, 11)].into_iter().filter(|_| small != large) {
            let mut values = given.to_vec();
            (values[small], values[large]) = (low, high);
            probes.push(values);
        }
    }
    probes.truncate(PROBES);
    for _ in (0..PROBES).filter(|_| varied.len() > 1) {
        let mut values = given.to_vec();
        varied.iter().for_each(|&index| values[index] = random.i64(1..=6));
        probes.extend((!probes.contains(&values)).then_some(values));
    }
    probes
}

/// Values in the given order, with the larger parameters moved past each constant in the rules.
fn probes_past(constants: &[i64], given: &[i64], varied: &[usize]) -> Vec<Vec<i64>> {
    let within_reach = constants.iter().rev().filter(|constant| PASSED.contains(constant));
    let moved = |constant: i64, first: usize| {
        let mut values = given.to_vec();
        varied[first..].iter().for_each(|&index| values[index] += constant + 1);
        values
    };
    let each = |&constant: &i64| (0..varied.len()).map(move |first| moved(constant, first));
    within_reach.flat_map(each).take(PROBES).collect()
}

/// The conditions, each a Python expression. Or else a variant that meets them all, and on which
/// the formula is wrong.
pub(super) fn of(
    formula: &Expr,
    study: &Study,
    constants: &[i64],
    solver: &mut Solver,
) -> Result<Result<Vec<String>, Box<Study>>, Stop> {
    let given = given_values(study);
    let varied = varied(&given);
    let pairs = varied.iter().flat_map(|&a| varied.iter().map(move |&b| (a, b)));
    let mut orders: Vec<_> = pairs.filter(|&(a, b)| a != b && given[a] <= given[b]).collect();
    let obeys = |values: &[i64], orders: &[(usize, usize)]| {
        orders.iter().all(|&(a, b)| values[a] <= values[b])
    };
    let mut failures = Vec::new();
    for values in [probes(&given, &varied), probes_past(constants, &given, &varied)].concat() {
        let largest = varied.iter().map(|&index| values[index]).max().unwrap_or(0);
        let samples = SAMPLES_PER_PROBE.max(4 * largest as usize);
        match study_variant(study, &values, (samples, STEPS_PER_PROBE), solver)? {
            Some(variant) if formula.first_miss(&variant.rows).is_none() => {}
            Some(variant) if obeys(&values, &orders) => return Ok(Err(variant.into())),
            None if obeys(&values, &orders) => {}
            _ => failures.push(values),
        }
    }
    // The widest gaps go first, since a chain of narrower ones may imply them.
    let place = |index: usize| varied.iter().position(|&other| other == index).unwrap_or(0);
    orders.sort_by_key(|&(a, b)| place(a).abs_diff(place(b)));
    for index in (0..orders.len()).rev() {
        let order = orders.remove(index);
        if failures.iter().any(|values| obeys(values, &orders)) {
            orders.insert(index, order);
        }
    }
    let name = |index: usize| &study.signature.parameters[index].0;
    let bound = |index: usize| match varied.contains(&index) {
        false => Some(format!("{} == {}", name(index), given[index])),
        true if orders.iter().any(|&(a, b)| b == index && place(a) < place(b)) => None,
        true => Some(format!("{} >= {}", name(index), given[index].min(1))),
    };
    let order = |&(a, b): &(usize, usize)| format!("{} <= {}", name(a), name(b));
    Ok(Ok((0..given.len()).filter_map(bound).chain(orders.iter().map(order)).collect()))
}
