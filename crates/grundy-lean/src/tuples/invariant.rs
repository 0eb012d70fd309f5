//! Finds what the formula's folds have to do with the items' values, on all tuples.
//!
//! The candidates tie each comparison in the formula to the xor of the values and to the largest.
//! Those that no short tuple refutes are kept. Nothing rests on that, since Lean is given a proof by
//! induction on the tuple.

use grundy_formula::{Binary, Expr, Point};
use grundy_proof::Total;

use super::TupleStatement;

const TUPLES: usize = 3000;

fn comparisons<'a>(formula: &'a Expr, found: &mut Vec<&'a Expr>) {
    if matches!(formula, Expr::Binary(operator, _) if operator.is_comparison())
        && !found.contains(&formula)
    {
        found.push(formula);
    }
    formula.operands().iter().for_each(|operand| comparisons(operand, found));
}

fn not(condition: &Expr) -> Expr {
    Expr::Not(condition.clone().into())
}

/// The numbers of a random tuple: no item, the parameters, and the folds.
fn sample(
    statement: &TupleStatement,
    folds: &[(Total, Expr)],
    random: &mut fastrand::Rng,
) -> Option<Point> {
    let point = |item: i64| Point {
        numbers: [item].iter().chain(&statement.given).copied().collect(),
        structures: Vec::new(),
    };
    let (reach, mut whole) = (1 << random.u8(1..7), point(0));
    let items: Vec<_> =
        (0..random.u8(..5)).map(|_| statement.bounds.least_item + random.i64(0..reach)).collect();
    for (total, term) in folds {
        let operator = match total {
            Total::Xor => Binary::Xor,
            Total::Sum => Binary::Add,
            Total::Max => Binary::Max,
        };
        let add =
            |rest, &item| operator.apply(i64::try_from(term.value(&point(item))?).ok()?, rest);
        whole.numbers.push(items.iter().try_fold(0, add)?);
    }
    Some(whole)
}

/// Conditions that seem always to hold of the folds, among which are the `xor` and the `largest` of
/// the items' values.
pub(super) fn conditions(
    statement: &TupleStatement,
    folds: &[(Total, Expr)],
    [xor, largest]: [usize; 2],
) -> Vec<Expr> {
    let first = 1 + statement.parameters.len();
    let fold = |index: usize| Expr::Number(first + index);
    let (is_small, is_zero) =
        (fold(largest).with(Binary::LessOrEqual, 1), fold(xor).with(Binary::Equal, 0));
    let mut all: Vec<_> =
        (0..folds.len()).map(|at| Expr::from(0).with(Binary::LessOrEqual, fold(at))).collect();
    all.push(not(&is_small).or(fold(xor).with(Binary::LessOrEqual, 1)));
    let mut tests = Vec::new();
    comparisons(&statement.source.formula, &mut tests);
    for test in tests.into_iter().filter(|test| !test.uses(first + xor)) {
        for test in [test.clone(), not(test)] {
            all.extend([is_small.clone().or(test.clone()), not(&is_small).or(test.clone())]);
            all.extend(
                [is_zero.clone(), not(&is_zero)].map(|it| not(&is_small).or(it).or(test.clone())),
            );
        }
    }
    let mut random = fastrand::Rng::with_seed(1901);
    for point in (0..TUPLES).filter_map(|_| sample(statement, folds, &mut random)) {
        all.retain(|condition| condition.value(&point) == Some(1));
    }
    all
}
