//! Numbers that matter only modulo something.
//!
//! If adding `p` to a number never changes the value, then `n % p` is as basic as `n` itself, and
//! enumeration should not have to guess `p`.

use hashbrown::HashMap;

use crate::language::Binary::Modulo;
use crate::language::{Expr, Sample};

const LONGEST_PERIOD: i64 = 32;
const MOST_ROWS: usize = 2_000;
/// Fewer agreeing pairs than this may be chance.
const FEWEST_PAIRS: usize = 30;

/// Each number, reduced by its period if it has one.
pub(super) fn reduced_numbers(rows: &[Sample], variables: &[usize]) -> Vec<Expr> {
    let rows = &rows[..rows.len().min(MOST_ROWS)];
    let values: HashMap<_, _> =
        rows.iter().map(|row| (&row.point.numbers[..], row.value)).collect();
    let is_period = |index: usize, period: i64| {
        let mut pairs = 0;
        for row in rows {
            let mut shifted = row.point.numbers.clone();
            shifted[index] = shifted[index].wrapping_add(period);
            match values.get(&shifted[..]) {
                Some(&value) if value != row.value => return false,
                other => pairs += usize::from(other.is_some()),
            }
        }
        pairs >= FEWEST_PAIRS
    };
    let reduce = |&index: &usize| {
        let column = || rows.iter().map(|row| row.point.numbers[index]);
        let span = column().max().zip(column().min()).map_or(0, |(a, b)| a.saturating_sub(b));
        match (1..=span.min(LONGEST_PERIOD)).find(|&period| is_period(index, period)) {
            Some(period @ 2..) => Expr::Number(index).with(Modulo, period),
            _ => Expr::Number(index),
        }
    };
    variables.iter().map(reduce).collect()
}
