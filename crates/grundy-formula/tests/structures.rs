//! Formulas fitted on small tuples and strings must hold on large ones, or not be found.

use std::sync::Arc;

use fastrand::Rng;
use grundy_core::Budget;
use grundy_formula::{
    Argument, Depth, Expr, Point, Sample, Samples, Signature, fit, python_expression,
};
use grundy_rules::Datum;

fn point(structure: Datum) -> Point {
    Point { structures: vec![Arc::new(structure)], ..Point::default() }
}

fn tuple(heaps: &[i64]) -> Point {
    point(datum(heaps))
}

fn datum(heaps: &[i64]) -> Datum {
    Datum::Tuple(heaps.iter().map(|&heap| Datum::Int(heap.into())).collect())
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

/// Fits on positions that `draw` makes with lists of up to 6 items, and tests on lists of up to 30.
fn formula_of(
    arguments: &[(&str, Argument)],
    is_outcome: bool,
    draw: impl Fn(&mut Rng, usize) -> (Vec<Datum>, Vec<i64>, i64),
) -> String {
    let mut random = Rng::with_seed(1);
    let mut sample = |longest| {
        let length = random.usize(1..=longest);
        let (structures, numbers, value) = draw(&mut random, length);
        let structures = structures.into_iter().map(Arc::new).collect();
        Sample { point: Point { numbers: numbers.into(), structures }, value }
    };
    let small: Vec<_> = (0..1200).map(|_| sample(6)).collect();
    let large: Vec<_> = (0..500).map(|_| sample(30)).collect();
    let arguments = arguments.iter().map(|&(name, kind)| (name.to_owned(), kind)).collect();
    let signature = Signature { arguments, is_outcome, ..Signature::default() };
    let samples = Samples { signature: &signature, rows: &small };
    let formula = fit(samples, Depth::Quick, &Budget::default()).unwrap().expect("no formula");
    let text = python_expression(&formula, &signature);
    assert_eq!(formula.first_miss(&large), None, "{text}");
    text
}

fn items(random: &mut Rng, length: usize) -> Vec<i64> {
    (0..length).map(|_| random.i64(0..8)).collect()
}

fn word(random: &mut Rng, length: usize, letters: &[char]) -> String {
    (0..length).map(|_| random.choice(letters).unwrap()).collect()
}

#[test]
fn two_tuples() {
    let arguments = [("a", Argument::Tuple), ("b", Argument::Tuple)];
    formula_of(&arguments, true, |random, length| {
        let (a, b) = (items(random, length), items(random, 1 + length / 2));
        let wins = if length % 2 == 0 {
            b.iter().all(|x| x % 2 == 1)
        } else {
            a.iter().max() > b.iter().max()
        };
        (vec![datum(&a), datum(&b)], Vec::new(), wins.into())
    });
}

#[test]
fn a_number_as_an_index() {
    let arguments = [("h", Argument::Tuple), ("k", Argument::Number)];
    let text = formula_of(&arguments, false, |random, length| {
        let (h, k) = (items(random, length), random.usize(..length));
        (vec![datum(&h)], vec![k as i64], xor(h[k + 1..].iter().copied()) + h[k])
    });
    assert_eq!(text, "h[k] + xor(h[k + 1:])");
}

#[test]
fn a_number_as_a_modulus() {
    let arguments = [("k", Argument::Number), ("h", Argument::Tuple)];
    let text = formula_of(&arguments, false, |random, length| {
        let (h, k) = (items(random, length), random.i64(1..6));
        (vec![datum(&h)], vec![k], xor(h.iter().map(|x| x % (k + 1))))
    });
    assert_eq!(text, "xor(x % (k + 1) for x in h)");
}

#[test]
fn letters_in_the_order_of_the_alphabet() {
    let arguments = [("s", Argument::Text), ("k", Argument::Number)];
    formula_of(&arguments, true, |random, length| {
        let (s, k) = (word(random, length, &['p', 'q', 'r', 's', 't']), random.usize(..length));
        let wins = s[k..].bytes().max() > Some(s.as_bytes()[k]);
        (vec![Datum::Text(s)], vec![k as i64], wins.into())
    });
}

#[test]
fn counts_of_characters_at_alternate_places() {
    let text = formula_of(&[("s", Argument::Text)], false, |random, length| {
        let s = word(random, length, &['.', 'o']);
        let value = s.chars().skip(1).step_by(2).filter(|&c| c == 'o').count() as i64;
        (vec![Datum::Text(s)], Vec::new(), value)
    });
    assert_eq!(text, "s[1::2].count('o')");
}

#[test]
fn a_length_is_written_as_one() {
    let text = formula_of(&[("h", Argument::Tuple)], false, |random, length| {
        let h = items(random, length - 1);
        (vec![datum(&h)], Vec::new(), (h.len() + usize::from(!h.is_empty())) as i64 % 2)
    });
    assert!(text.contains("len(h)") && !text.contains("for"), "{text}");
}

#[test]
fn gaps_in_sorted_order() {
    finds(false, 8, |h| {
        let mut h = [&[0], h].concat();
        h.sort_unstable();
        xor(h.windows(2).rev().step_by(2).map(|pair| pair[1] - pair[0]))
    });
}

#[test]
fn one_heap_against_the_rest() {
    finds(true, 8, |h| {
        let total: i64 = h.iter().sum();
        (total % 2 == 1 || h.iter().any(|x| 2 * x > total)).into()
    });
}

#[test]
fn the_places_of_odd_items() {
    finds(false, 8, |h| xor(h.iter().zip(0..).map(|(x, place)| x % 2 * place)));
}
