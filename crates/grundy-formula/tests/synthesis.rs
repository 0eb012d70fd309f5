//! Formulas found from made-up samples must hold far beyond them.

use grundy_core::Budget;
use grundy_formula::{Argument, Depth, Expr, Point, Sample, Samples, Signature, fit};

fn grid(count: u32, side: i64, truth: impl Fn(&[i64]) -> i64) -> Vec<Sample> {
    let sample = |code: i64| {
        let numbers: Vec<_> = (0..count).map(|place| code / side.pow(place) % side).collect();
        Sample {
            value: truth(&numbers),
            point: Point { numbers: numbers.into(), ..Point::default() },
        }
    };
    let mut rows: Vec<_> = (0..side.pow(count)).map(sample).collect();
    rows.sort_by_key(|row| row.point.numbers.iter().copied().max());
    rows
}

fn fitted(rows: &[Sample], depth: Depth) -> Option<Expr> {
    let names = (0..rows[0].point.numbers.len()).map(|at| (format!("x{at}"), Argument::Number));
    let signature = Signature { arguments: names.collect(), ..Signature::default() };
    fit(Samples { signature: &signature, rows }, depth, &Budget::default()).unwrap()
}

#[track_caller]
fn assert_found(count: u32, side: i64, truth: impl Fn(&[i64]) -> i64) {
    let formula = fitted(&grid(count, side, &truth), Depth::Quick).expect("no formula");
    assert_eq!(formula.first_miss(&grid(count, 3 * side, &truth)), None, "{formula:?}");
}

#[test]
fn a_constant_target_gives_a_constant() {
    assert_eq!(fitted(&grid(2, 5, |_| 7), Depth::Quick), Some(Expr::Constant(7)));
}

#[test]
fn long_terms_are_reached_by_inversion() {
    assert_found(2, 35, |x| x[0] % (x[1] + 1) + (x[0] ^ x[1]).count_ones() as i64);
    assert_found(3, 11, |x| (x[0] + x[1] != (x[1] ^ x[2]) / 2).into());
}

#[test]
fn a_term_is_guarded_where_it_is_undefined() {
    assert_found(1, 300, |x| if x[0] == 0 { 5 } else { x[0].trailing_zeros().into() });
}

#[test]
fn cases_are_split_along_linear_and_quadratic_borders() {
    assert_found(2, 35, |x| if 2 * x[0] < 3 * x[1] { x[0] + x[1] } else { x[0] / 2 });
    assert_found(2, 35, |x| (x[0] == x[1] || x[0] * x[0] > 2 * x[1] * x[1]).into());
}

#[test]
fn periods_of_single_numbers_are_used() {
    assert_found(3, 14, |x| {
        let (a, b, c) = (x[0] % 5, x[1] % 7, x[2] % 4);
        ((a ^ b ^ c != 0) == (a.max(b).max(c) > 1)).into()
    });
}

#[test]
fn noise_has_no_formula_even_with_many_or_huge_numbers() {
    let mut random = fastrand::Rng::with_seed(1);
    for (count, largest, values) in [(16, 9, 2), (2, i64::MAX, i64::MAX), (3, i64::MAX, 2)] {
        let sample = |_| Sample {
            point: Point {
                numbers: (0..count).map(|_| random.i64(-largest..=largest)).collect(),
                ..Point::default()
            },
            value: random.i64(0..values),
        };
        assert_eq!(fitted(&(0..500).map(sample).collect::<Vec<_>>(), Depth::Quick), None);
    }
}
