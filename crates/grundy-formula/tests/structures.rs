//! Formulas fitted on small tuples and strings must hold on large ones, or not be found.

use std::sync::Arc;

use grundy_core::Budget;
use grundy_formula::{Argument, Depth, Expr, Point, Sample, Samples, Signature, fit};
use grundy_rules::Datum;

fn point(structure: Datum) -> Point {
    Point { structure: Some(Arc::new(structure)), ..Point::default() }
}

fn tuple(heaps: &[i64]) -> Point {
    point(Datum::Tuple(heaps.iter().map(|&heap| Datum::Int(heap.into())).collect()))
}

fn fitted(rows: &[Sample], kind: Argument, is_outcome: bool) -> Option<Expr> {
    let signature =
        Signature { arguments: vec![("h".into(), kind)], is_outcome, ..Signature::default() };
    fit(Samples { signature: &signature, rows }, Depth::Quick, &Budget::default()).unwrap()
}

fn finds(is_outcome: bool, sizes: i64, truth: impl Fn(&[i64]) -> i64) {
    let mut random = fastrand::Rng::with_seed(1);
    let mut draw = |longest, sizes: i64| {
        let sizes = if random.bool() { sizes } else { 3 };
        let heaps: Vec<_> = (0..random.usize(1..=longest)).map(|_| random.i64(0..sizes)).collect();
        Sample { point: tuple(&heaps), value: truth(&heaps) }
    };
    let small: Vec<_> = (0..1500).map(|_| draw(5, sizes)).collect();
    let large: Vec<_> = (0..500).map(|_| draw(20, 1 << 50)).collect();
    let formula = fitted(&small, Argument::Tuple, is_outcome).expect("no formula");
    assert_eq!(formula.first_miss(&large), None, "{formula:?}");
}

fn xor(items: impl Iterator<Item = i64>) -> i64 {
    items.fold(0, |a, b| a ^ b)
}

#[test]
fn alternate_heaps_from_the_end() {
    finds(false, 8, |h| xor(h.iter().rev().step_by(2).copied()));
}

#[test]
fn a_function_of_each_heap_is_learned() {
    finds(false, 40, |h| xor(h.iter().map(|x| x % 7 / 2)));
}

#[test]
fn a_case_split() {
    finds(true, 8, |h| ((xor(h.iter().copied()) != 0) == h.iter().any(|&x| x > 1)).into());
}

#[test]
fn bit_columns() {
    finds(true, 8, |h| (0..60).any(|i| h.iter().map(|x| x >> i & 1).sum::<i64>() % 3 != 0).into());
}

#[test]
fn a_table_of_runs_that_does_not_repeat_is_refused() {
    let values = [0, 0, 1, 1, 2, 0, 3, 1, 1, 0, 3];
    let sample = |number: u32| {
        let text = format!("{number:b}")[1..].to_owned();
        let value = xor(text.split('0').map(|run| values[run.len()]));
        Sample { point: point(Datum::Text(text)), value }
    };
    let rows: Vec<_> = (1..2048).map(sample).collect();
    assert_eq!(fitted(&rows, Argument::Text, false), None);
}
