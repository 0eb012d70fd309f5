//! How Lean computes the values of a heap's options, and how long that takes.

use grundy_rules::integer::Binary::{Add, Subtract};
use num_bigint::BigUint;

use crate::options::Yields;
use crate::print::joined;
use crate::splits::list;
use crate::syntax::Term;
use crate::traversal::Syntax;

/// Work is counted in options that are tried one by one. The kernel takes about a millisecond for
/// each, and this many for a loop that is done on bit planes.
const WORK_FOR_PAIRS: u64 = 20;

/// By how much a term grows with a counter, if it is plainly linear in it.
fn slope(term: &Term, counter: &str) -> Option<i64> {
    match term {
        _ if !term.mentions(counter) => Some(0),
        Term::Variable(_) => Some(1),
        Term::Binary(Add, pair) => Some(slope(&pair[0], counter)? + slope(&pair[1], counter)?),
        Term::Binary(Subtract, pair) => Some(slope(&pair[0], counter)? - slope(&pair[1], counter)?),
        _ => None,
    }
}

/// The function of `Masks.lean` that does all rounds of a loop at once, and the two heaps.
fn pairs<'a>(counter: &str, body: &'a Yields<Vec<Term>>) -> Option<(&'static str, [&'a Term; 2])> {
    let Yields::Yield(parts) = body else { return None };
    let [first, second] = &parts[..] else { return None };
    match (slope(first, counter)?, slope(second, counter)?) {
        (1, -1) => Some(("pairs", [first, second])),
        (-1, 1) => Some(("swappedPairs", [first, second])),
        _ => None,
    }
}

/// The tree with a `Mask` for each option, or each loop of pairs.
fn leaves(options: &Yields<Vec<Term>>) -> Yields<String> {
    match options {
        Yields::Yield(parts) => Yields::Yield(format!("(Sums.Mask.one {})", list(parts))),
        Yields::When(test, body) => Yields::When(test.clone(), leaves(body).into()),
        Yields::Each(all) => Yields::Each(all.iter().map(leaves).collect()),
        Yields::Range { counter, start, end, body } => match pairs(counter, body) {
            Some((function, heaps)) => Yields::Yield(format!(
                "(Sums.Mask.{function} planes₀ {} {} {} (by omega))",
                start.argument(),
                end.argument(),
                joined(heaps.map(|heap| format!("(fun {counter} => {heap})")), " "),
            )),
            None => {
                let (counter, start, end) = (counter.clone(), start.clone(), end.clone());
                Yields::Range { counter, start, end, body: leaves(body).into() }
            }
        },
    }
}

pub(super) fn mask(options: &Yields<Vec<Term>>) -> String {
    leaves(options).built("Sums.Mask", &String::clone)
}

/// Roughly the value of a term, if every variable is `size`.
fn estimate(term: &Term, size: i64) -> i64 {
    match term {
        Term::Binary(operator, pair) => {
            operator.apply(estimate(&pair[0], size), estimate(&pair[1], size)).unwrap_or(size)
        }
        _ => term.constant().unwrap_or(size),
    }
}

/// Roughly the work for one heap of some size.
pub(super) fn work(options: &Yields<Vec<Term>>, size: i64) -> u64 {
    match options {
        Yields::Yield(_) => 1,
        Yields::When(_, body) => work(body, size).saturating_add(1),
        Yields::Each(all) => all.iter().map(|it| work(it, size)).fold(0, u64::saturating_add),
        Yields::Range { counter, body, .. } if pairs(counter, body).is_some() => WORK_FOR_PAIRS,
        Yields::Range { start, end, body, .. } => {
            let rounds = estimate(end, size).saturating_sub(estimate(start, size));
            // The end may be a heap less an outer counter, which comes to nothing here.
            let is_short = start.constant().is_none() || end.constant().is_some();
            let rounds = if is_short { rounds } else { rounds.max(size) };
            work(body, size).saturating_mul(rounds.max(1).unsigned_abs())
        }
    }
}

/// Numbers of `width` bits each in one, the first lowest.
pub(super) fn packed(numbers: impl Iterator<Item = i64>, width: u32) -> String {
    let mut all = BigUint::ZERO;
    for (number, place) in numbers.zip((0..).step_by(width as usize)) {
        (0..width).for_each(|bit| all.set_bit(place + u64::from(bit), number >> bit & 1 == 1));
    }
    format!("{all:#x}")
}

/// The fields of `Sums.Planes`, but for the proof.
pub(super) fn planes(values: &[i64], depth: u32) -> String {
    let of = |values: &[i64]| {
        let plane = |bit| packed(values.iter().map(|value| value >> bit), 1);
        format!("fun bit => [{}].getD bit 0", joined((0..depth).map(plane), ", "))
    };
    let backwards: Vec<_> = values.iter().rev().copied().collect();
    format!("{}, {depth},\n  {},\n  {}", values.len(), of(values), of(&backwards))
}
