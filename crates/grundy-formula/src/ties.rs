//! Formulas for an outcome that may be a draw: two conditions, each of which picks out one outcome.

use grundy_core::{Budget, Stop};

use crate::language::{Expr, Sample, Samples, Signature};
use crate::shortlist::Depth;

pub(crate) fn fit(samples: Samples, depth: Depth, budget: &Budget) -> Result<Option<Expr>, Stop> {
    let signature = &Signature { is_outcome: true, has_ties: false, ..samples.signature.clone() };
    let condition_for = |value: i64, rows: &mut dyn Iterator<Item = &Sample>| {
        let marked = |row: &Sample| Sample { value: (row.value == value).into(), ..row.clone() };
        let rows = &rows.map(marked).collect::<Vec<_>>();
        let found = crate::fit(Samples { signature, rows }, depth, budget)?;
        // A call of the whole formula would not give this condition.
        Ok::<_, Stop>(found.filter(|it| !it.any(&|part| matches!(part, Expr::Recurse(_)))))
    };
    let mut conditions = Vec::new();
    for value in [0, -1, 1] {
        conditions.extend(condition_for(value, &mut samples.rows.iter())?.map(|it| (value, it)));
    }
    conditions.sort_by(|one, other| one.1.bits().total_cmp(&other.1.bits()));
    let mut conditions = conditions.into_iter();
    let Some((first, is_first)) = conditions.next() else { return Ok(None) };
    // The second need not be right where the first holds, which may make it shorter.
    let other = if first == 1 { -1 } else { 1 };
    let rest = &mut samples.rows.iter().filter(|row| row.value != first);
    let seconds = conditions.chain(condition_for(other, rest)?.map(|it| (other, it)));
    let second = seconds.min_by(|one, other| one.1.bits().total_cmp(&other.1.bits()));
    let choose = |condition, then: i64, otherwise: Expr| match condition {
        Expr::Constant(0) => otherwise,
        Expr::Constant(_) => then.into(),
        condition => Expr::choose(condition, then, otherwise),
    };
    Ok(second.map(|(second, is_second)| {
        choose(is_first, first, choose(is_second, second, (-first - second).into()))
    }))
}
