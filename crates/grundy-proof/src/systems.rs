//! The numerations that a formula names, and those that a game's rules and its losing positions
//! suggest. Nothing rests on a suggestion but the choice of what to try.

use grundy_logic::{Numeration, Sample};
use grundy_rules::integer::{Binary, IntegerRules, Operand, Step};
use num_integer::Integer;

use crate::strips::{Line, rays};

const MOST_BASES: usize = 2;
const LARGEST_BASE: i64 = 16;
/// Of the equations that a slope is tried in, and of the rules that are tried for it.
const LARGEST_COEFFICIENT: i32 = 14;
const MOST_EQUATIONS: usize = 2;
/// A reader must follow each rule that may be next, so more of them make automata too large.
const MOST_RULES: usize = 2;

/// The constant that a step multiplies or divides by.
fn factor(step: &Step) -> Option<i64> {
    match *step {
        Step::Binary(_, Binary::FloorDivide | Binary::Multiply, _, Operand::Constant(factor))
        | Step::Binary(_, Binary::Multiply, Operand::Constant(factor), _) => Some(factor),
        _ => None,
    }
}

/// The bases other than 2 whose powers the moves multiply or divide by.
pub(crate) fn bases(rules: &IntegerRules) -> Vec<Numeration> {
    let mut factors = Vec::new();
    rules.moves.iter().for_each(|step| step.walk(&mut |step| factors.extend(factor(step))));
    let root =
        |factor: i64| (2..=LARGEST_BASE).find(|base| base.pow(factor.max(2).ilog(*base)) == factor);
    let mut bases: Vec<_> = factors.into_iter().filter_map(root).filter(|&base| base > 2).collect();
    bases.sort_unstable();
    bases.dedup();
    bases.into_iter().filter_map(|base| Numeration::base(base as u32)).take(MOST_BASES).collect()
}

/// The system that has these first places, and then these rules.
pub(crate) fn described(rows: &[Vec<i64>]) -> Option<Numeration> {
    fn narrowed<T: TryFrom<i64>>(row: &[i64]) -> Option<Vec<T>> {
        row.iter().map(|&it| it.try_into().ok()).collect()
    }
    let (first, rules) = rows.split_first()?;
    let rules: Vec<_> = rules.iter().map(|rule| narrowed(rule)).collect::<Option<_>>()?;
    Numeration::new(&narrowed(first)?, &rules.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// The slopes of the main rays of a sample, seen on two axes. Each is made at least 1, and comes with
/// how far off it may be.
fn slopes(sample: &Sample, axes: [usize; 2]) -> Vec<(f64, f64)> {
    let rays = rays(sample, axes);
    let fewest = 4.max(rays.iter().map(Vec::len).sum::<usize>() / 10);
    let lines = rays.iter().filter(|ray| ray.len() > fewest).map(|ray| Line::through(ray));
    // The points stray from the line in long runs, so the usual error is too hopeful.
    lines.map(|it| (1.0 / it.slope, 15.0 * it.error / (it.slope * it.slope) + 1e-9)).collect()
}

/// The simplest quadratic irrationals near a slope, each as the terms of Ostrowski's system for it
/// or for its negative, which is the same.
fn quadratics((slope, error): (f64, f64)) -> Vec<(i32, u32, u32)> {
    let (mut found, most) = (Vec::new(), LARGEST_COEFFICIENT);
    for (a, b) in (0..=most).flat_map(|a| (-2 * most..=2 * most).map(move |b| (a, b))) {
        let value = (f64::from(a) * slope + f64::from(b)) * slope;
        let (c, steepness) = (-value.round(), 2.0 * f64::from(a) * slope + f64::from(b));
        let is_near = (value + c).abs() < error * steepness.abs();
        if is_near && c.abs() <= f64::from(2 * most) && a.gcd(&b).gcd(&(c as i32)) == 1 {
            found.push((a * a * 4 + b.abs() + c.abs() as i32, [a, b, c as i32], steepness > 0.0));
        }
    }
    found.sort_unstable();
    let irrational = |(_, [a, b, c], is_greater): (i32, [i32; 3], bool)| {
        let radicand = u32::try_from(b * b - 4 * a * c).ok()?;
        let terms = (if is_greater { -b } else { b }, radicand, 2 * a as u32);
        (radicand.isqrt().pow(2) != radicand).then_some(terms)
    };
    found.into_iter().map_while(irrational).take(MOST_EQUATIONS).collect()
}

/// A number without its square factors, and the root of those.
pub(crate) fn square_free(mut number: u32) -> (u32, u32) {
    let mut root = 1;
    for factor in 2..=number.isqrt() {
        while number.is_multiple_of(factor * factor) {
            (number, root) = (number / (factor * factor), root * factor);
        }
    }
    (number, root)
}

/// The systems of one rule whose places grow like a Pisot number with this square-free radicand.
fn in_field(field: u32) -> impl Iterator<Item = Numeration> {
    let rules = (1..=LARGEST_COEFFICIENT).flat_map(|p| (2 - p..=p).map(move |q| [p, q]));
    let rules = rules.filter(move |[p, q]| square_free((p * p + 4 * q).unsigned_abs()).0 == field);
    rules.filter_map(|rule| match rule {
        [p, ..0] => Numeration::new(&[1, p.unsigned_abs()], &[&rule]),
        _ => Numeration::recurrent(&rule),
    })
}

/// The simplest systems of one rule on three places that grow by a slope.
fn cubics((slope, error): (f64, f64)) -> impl Iterator<Item = Numeration> {
    let p = (slope as i32).min(LARGEST_COEFFICIENT);
    let rules = (1..=p).flat_map(move |r| (0..=p).map(move |q| [p, q, r]));
    let is_near = move |rule: &[i32; 3]| {
        let excess = |x: f64| rule.iter().fold(1.0, |sum, &it| sum * x - f64::from(it));
        excess(slope - error) < 0.0 && excess(slope + error) > 0.0
    };
    let system = |rule @ [p, q, _]: [i32; 3]| {
        Numeration::new(&[1, p + 1, p * (p + 1) + q + 1].map(i32::unsigned_abs), &[&rule])
    };
    rules.filter(is_near).filter_map(system).take(MOST_EQUATIONS)
}

/// The systems whose places grow like a number in the field of some slope of the losses.
pub(crate) fn along_rays(losses: &Sample) -> Vec<Numeration> {
    let pairs = (1..losses.arity).flat_map(|b| (0..b).map(move |a| [a, b]));
    let mut systems = Vec::new();
    for slope in pairs.flat_map(|axes| slopes(losses, axes)) {
        for (offset, radicand, divisor) in quadratics(slope) {
            let field = square_free(radicand).0;
            systems.extend(Numeration::of_root(field));
            systems.extend(Numeration::ostrowski(offset, radicand, divisor));
            systems.extend(in_field(field));
        }
        systems.extend(cubics(slope));
    }
    systems.retain(|it| it.radix() <= LARGEST_BASE as usize && it.rules().len() <= MOST_RULES);
    systems
}
