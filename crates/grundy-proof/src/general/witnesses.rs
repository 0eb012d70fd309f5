//! Shows that some choice always meets a goal, by naming the choice.
//!
//! The inequalities that bound a counter suggest values for it. Nothing rests on how they are
//! found: each is put into the goal, and only the cases in which the goal then holds are done with.

use grundy_formula::{Binary, Expr};
use grundy_logic::Form;

use crate::algebra::terms::{self, binary};
use crate::algebra::{Case, LARGEST_ENUMERATED, attempted};
use crate::refusal::Result;

const MOST_SUGGESTIONS: usize = 48;

/// A condition that some values of the counters should meet.
pub(super) struct Goal {
    /// The move that it is about.
    pub index: usize,
    pub counters: Vec<usize>,
    pub condition: Expr,
}

/// A move, and a value for each of its counters.
pub(super) type Witness = (usize, Vec<Expr>);

fn chosen(term: &Expr, counters: &[usize], values: &[Expr]) -> Expr {
    terms::substituted(term, &|at| Some(values[counters.iter().position(|&it| it == at)?].clone()))
}

/// Values for the counters at or near a corner of some inequalities.
fn corners(case: &Case, forms: &[Form], counters: &[usize], reach: i64) -> Vec<Vec<Expr>> {
    let Some((&counter, others)) = counters.split_last() else { return vec![Vec::new()] };
    let mut bounds: Vec<_> = forms.iter().filter(|form| form.multiple(counter) != 0).collect();
    let is_equation = |form: &&Form| form.times(-1).is_some_and(|other| forms.contains(&other));
    let equation = bounds.iter().copied().find(is_equation);
    let reach = if equation.is_some() { 1 } else { reach };
    bounds.retain(|form| equation.is_none_or(|it| it == *form));
    let mut all = Vec::new();
    for bound in bounds.into_iter().rev() {
        let multiple = bound.multiple(counter);
        let Some(rest) = bound.plus(-multiple, &Form::variable(counter)) else { continue };
        let without = |form: &Form| {
            form.times(multiple.abs())?.plus(-multiple.signum() * form.multiple(counter), bound)
        };
        let Ok(size) = i64::try_from(multiple.abs()) else { continue };
        let room = match size {
            1 => case.meaning(&rest),
            _ => binary(Binary::FloorDivide, &case.meaning(&rest), &size.into()),
        };
        for values in
            corners(case, &Vec::from_iter(forms.iter().filter_map(without)), others, reach)
        {
            let room = chosen(&room, others, &values);
            let inwards =
                |by: i64| terms::times(&terms::plus(&room, -by), -multiple.signum() as i64);
            all.extend((0..reach).map(|by| [&values[..], &[inwards(by)]].concat()));
        }
        all.truncate(MOST_SUGGESTIONS);
    }
    all
}

fn suggestions(case: &Case, Goal { counters, condition, .. }: &Goal) -> Result<Vec<Vec<Expr>>> {
    if counters.is_empty() {
        return Ok(vec![Vec::new()]);
    }
    let mut all: Vec<(i64, Vec<Expr>)> = Vec::new();
    for met in attempted(case.clone().assuming(condition))?.unwrap_or_default() {
        // A quotient of a counter is no bound for it, but a small step may set its remainder right.
        let is_tangled = |index: usize| {
            terms::mentions(&met.meaning(&Form::variable(index)), |at| counters.contains(&at))
        };
        let tangled: Vec<_> =
            (case.variables()..met.variables()).filter(|&at| is_tangled(at)).collect();
        let is_plain = |form: &&Form| tangled.iter().all(|&at| form.multiple(at) == 0);
        let forms: Vec<_> =
            met.forms[case.forms.len()..].iter().filter(is_plain).cloned().collect();
        let reach = if tangled.is_empty() { 1 } else { LARGEST_ENUMERATED as i64 };
        for values in corners(&met, &forms, counters, reach) {
            if all.iter().all(|(_, known)| *known != values) {
                all.push((reach, values));
            }
        }
    }
    all.sort_by_key(|(reach, _)| *reach);
    Ok(all.into_iter().map(|(_, values)| values).take(MOST_SUGGESTIONS).collect())
}

/// The parts of a case in which a witness fails. `None` if that is all of it.
fn missed<'a>(case: &Case<'a>, goal: &Goal, values: &[Expr]) -> Result<Option<Vec<Case<'a>>>> {
    let condition = chosen(&goal.condition, &goal.counters, values);
    let cases = attempted(case.clone().truth(&condition))?.filter(|all| all.iter().any(|it| it.1));
    Ok(cases.map(|all| all.into_iter().filter(|it| !it.1).map(|it| it.0).collect()))
}

/// Witnesses of which one meets its goal wherever the conditions hold, if any are found.
pub(super) fn witnesses(
    start: Case,
    conditions: &[Expr],
    goals: &[Goal],
) -> Result<Option<Vec<Witness>>> {
    let mut found = Vec::new();
    Ok(covers(start, conditions, goals, &mut found)?.then_some(found))
}

fn covers(
    case: Case,
    conditions: &[Expr],
    goals: &[Goal],
    found: &mut Vec<Witness>,
) -> Result<bool> {
    if let [first, rest @ ..] = conditions {
        for case in attempted(case.clone().assuming(first))?.unwrap_or_else(|| vec![case]) {
            if !covers(case, rest, goals, found)? {
                return Ok(false);
            }
        }
        return Ok(true);
    }
    let [goal, later @ ..] = goals else { return Ok(false) };
    let mut open = vec![case.clone()];
    for values in suggestions(&case, goal)? {
        for case in std::mem::take(&mut open) {
            let (rest, witness) = (missed(&case, goal, &values)?, (goal.index, values.clone()));
            found.extend((rest.is_some() && !found.contains(&witness)).then_some(witness));
            open.extend(rest.unwrap_or_else(|| vec![case]));
        }
    }
    open.into_iter().try_fold(true, |all, case| Ok(all && covers(case, &[], later, found)?))
}
