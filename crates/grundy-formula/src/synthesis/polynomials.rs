//! Linear and quadratic forms with small coefficients.
//!
//! As trees these are too long to enumerate, but there are few of them, and they are what the
//! borders and the pieces of a piecewise formula usually are.

use std::cmp::Reverse;

use num_integer::Integer;

use crate::language::Binary::{Add, FloorDivide, Multiply, Subtract};
use crate::language::{Expr, Sample};

/// Every list of `count` coefficients up to `largest` in size.
fn coefficients(count: usize, largest: i64) -> Vec<Vec<i64>> {
    (0..count).fold(vec![Vec::new()], |lists, _| {
        let extend = |list: &Vec<i64>| {
            (-largest..=largest).map(|next| [list, &[next][..]].concat()).collect::<Vec<_>>()
        };
        lists.iter().flat_map(extend).collect()
    })
}

fn scaled(weight: i64, term: &Expr) -> Expr {
    if weight == 1 { term.clone() } else { Expr::from(weight).with(Multiply, term.clone()) }
}

/// The terms whose weights have this sign, times the sizes of the weights.
fn side(weights: &[i64], terms: &[Expr], sign: i64) -> Vec<Expr> {
    let signed = weights.iter().zip(terms).filter(|(weight, _)| weight.signum() == sign);
    signed.map(|(weight, term)| scaled(weight.abs(), term)).collect()
}

fn sum(terms: Vec<Expr>) -> Option<Expr> {
    terms.into_iter().reduce(|a, b| a.with(Add, b))
}

pub(super) fn plus(term: Expr, constant: i64) -> Expr {
    match constant {
        0 => term,
        1.. => term.with(Add, constant),
        _ => term.with(Subtract, constant.saturating_neg()),
    }
}

/// The largest coefficient that keeps the forms in this many numbers to a few hundred.
fn largest_coefficient(numbers: usize) -> i64 {
    [0, 6, 4, 2, 1, 1].get(numbers).copied().unwrap_or(0)
}

/// The two sides of inequalities, and whether they are linear.
pub(super) fn borders(variables: &[usize]) -> Vec<(Expr, Expr, bool)> {
    let numbers: Vec<_> = variables.iter().map(|&index| Expr::Number(index)).collect();
    let mut families = vec![(numbers.clone(), largest_coefficient(numbers.len()), true)];
    if let [a, b] = &numbers[..] {
        let product = |a: &Expr, b: &Expr| a.clone().with(Multiply, b.clone());
        families.push((vec![product(a, a), product(a, b), product(b, b)], 3, false));
    }
    let mut borders = Vec::new();
    for (terms, largest, is_linear) in families {
        for weights in coefficients(terms.len(), largest) {
            let is_reduced = weights.iter().fold(0, |divisor, weight| weight.gcd(&divisor)) == 1
                && weights.iter().find(|&&weight| weight != 0) > Some(&0);
            let sides = sum(side(&weights, &terms, 1)).zip(sum(side(&weights, &terms, -1)));
            borders.extend(sides.filter(|_| is_reduced).map(|(a, b)| (a, b, is_linear)));
        }
    }
    borders
}

/// Up to `count` terms such as `(2 * a + b - 1) // 2`, those right on the most probes first.
pub(super) fn affine_pieces(probes: &[&Sample], variables: &[usize], count: usize) -> Vec<Expr> {
    const LARGEST_CONSTANT: i128 = 8;
    let numbers: Vec<_> = variables.iter().map(|&index| Expr::Number(index)).collect();
    let mut pieces = Vec::new();
    for weights in coefficients(numbers.len(), largest_coefficient(numbers.len())) {
        let form = |row: &&Sample| -> i128 {
            let values = variables.iter().map(|&index| i128::from(row.point.numbers[index]));
            values.zip(&weights).map(|(value, &weight)| value * i128::from(weight)).sum()
        };
        let forms: Vec<_> = probes.iter().map(form).collect();
        let Some(positive) = sum(side(&weights, &numbers, 1)) else { continue };
        let term =
            side(&weights, &numbers, -1).into_iter().fold(positive, |a, b| a.with(Subtract, b));
        for divisor in 1..=4 {
            for constant in -LARGEST_CONSTANT..=LARGEST_CONSTANT {
                let is_right = |(form, row): &(&i128, &&Sample)| {
                    (0..divisor).contains(&(*form + constant - divisor * i128::from(row.value)))
                };
                let right = forms.iter().zip(probes).filter(is_right).count();
                if right >= 3 {
                    let piece = plus(term.clone(), constant as i64);
                    let piece =
                        if divisor == 1 { piece } else { piece.with(FloorDivide, divisor as i64) };
                    pieces.push((right, piece));
                }
            }
        }
    }
    pieces.sort_by_key(|&(right, _)| Reverse(right));
    pieces.into_iter().take(count).map(|(_, piece)| piece).collect()
}
