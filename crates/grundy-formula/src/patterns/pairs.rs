//! Losing pairs that use each number once, while their differences rise in even steps.
//!
//! The smaller and larger numbers are then complementary Beatty sequences, with slopes x and
//! x + step, so 1/x + 1/(x + step) = 1. The step thus fixes the slope exactly, which matters:
//! a table is far too short to tell one quadratic irrational from its neighbours.

use grundy_core::Stop;

use super::lattice::with_lines;
use super::phrases::{divided, linear, root_times, shifted, shortest, sorted};
use super::region::Region;
use crate::language::Binary::{Add, FloorDivide, Modulo, Multiply, NotEqual, Subtract};
use crate::language::Expr;

const FEWEST_PAIRS: usize = 8;

/// Fits a region where the first number is the smaller. Losses may come in square blocks.
pub(super) fn fit(half: &Region) -> Result<Option<Expr>, Stop> {
    let mut found = Vec::new();
    for background in (1..=3).filter_map(|block| through_last_losses(half, block)) {
        found.extend(with_lines(half, background)?);
    }
    Ok(shortest(found))
}

fn through_last_losses(half: &Region, block: i64) -> Option<Expr> {
    let &[a, b] = &half.axes[..] else { return None };
    let mut losses: Vec<_> = (half.rows.iter().filter(|row| half.is_outcome && row.value == 0))
        .map(|row| (row.point.numbers[a] / block, row.point.numbers[b] / block))
        .map(|(low, high)| (high - low, low))
        .collect();
    losses.sort_unstable();
    losses.dedup();
    let &[.., (previous_gap, _), (last_gap, last_low)] = &losses[..] else { return None };
    let step = last_gap - previous_gap;
    (step > 0).then_some(())?;
    let residue = last_gap % step;
    let low = |gap: i64| {
        let (gap, step) = (i128::from(gap), i128::from(step));
        let root = ((step * step + 4) * gap * gap).isqrt();
        (root + (2 - step) * gap - 4 * i128::from(residue)).div_euclid(2 * step) as i64
    };
    let offset = last_low - low(last_gap);
    let obeys = |&&(gap, at): &&(i64, i64)| gap % step == residue && at == low(gap) + offset;
    (losses.iter().rev().take_while(obeys).count() >= FEWEST_PAIRS).then_some(())?;

    let [smaller, larger] = [a, b].map(|axis| divided(Expr::Number(axis), block));
    let gap = larger.with(Subtract, smaller.clone());
    let terms = [(1, root_times((step * step + 4).into(), &gap)), (2 - step, gap.clone())];
    let low = shifted(&divided(linear(terms, -4 * residue), 2 * step), offset);
    let misses_pair = smaller.with(NotEqual, low);
    let misses_gap = gap.with(Modulo, step).with(NotEqual, residue);
    Some(if step == 1 { misses_pair } else { misses_gap.or(misses_pair) })
}

/// The formulas whose step is a parameter, or next to one.
pub(super) fn symbolic(region: &Region, parameters: &[usize]) -> Vec<Expr> {
    let &[a, b] = &region.axes[..] else { return Vec::new() };
    let gap = Expr::Number(b).with(Subtract, Expr::Number(a));
    let formula = |parameter: usize, offset: i64| {
        let step = shifted(&Expr::Number(parameter), offset);
        let root = root_times(step.clone().with(Multiply, step.clone()).with(Add, 4), &gap);
        let whole = linear([(-1, Expr::Number(parameter))], 2 - offset).with(Multiply, gap.clone());
        let divisor = linear([(2, step.clone())], 0);
        let low = root.with(Add, whole).with(FloorDivide, divisor);
        let misses_gap = gap.clone().with(Modulo, step).with(NotEqual, 0);
        sorted(&misses_gap.or(Expr::Number(a).with(NotEqual, low)), &region.axes)
    };
    parameters.iter().flat_map(|&at| (-1..=1).map(move |offset| formula(at, offset))).collect()
}
