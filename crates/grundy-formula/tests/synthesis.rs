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
fn a_quotient_of_quadratics_is_found() {
    assert_found(2, 35, |x| (x[0] * x[0] + x[1] * x[1]) / (x[0] * x[1] + 1));
}

#[test]
fn terms_are_joined_over_all_heaps_and_all_pairs() {
    assert_found(3, 16, |x| x.iter().sum::<i64>() % 5 + 5 * ((x[0] / 5) ^ (x[1] / 5) ^ (x[2] / 5)));
    let pair = |a: i64, b: i64| (a - b).abs() / 3;
    assert_found(3, 14, |x| pair(x[0], x[1]) + pair(x[0], x[2]) + pair(x[1], x[2]) + x[0]);
}

#[test]
fn a_heap_may_have_the_value_of_a_fraction_of_it() {
    fn value(n: i64) -> i64 {
        if n % 7 == 0 { n / 7 } else { value(n - n / 7 - 1) }
    }
    assert_found(1, 600, |x| value(x[0]));
}

#[test]
fn a_recursion_that_would_nest_too_deep_is_not_given() {
    fn value(n: i64) -> i64 {
        if n < 9 { 0 } else { value(8 * n / 9) + 1 }
    }
    let formula = fitted(&grid(1, 3000, |x| value(x[0])), Depth::Quick);
    let far = Point { numbers: [10i64.pow(18)][..].into(), ..Point::default() };
    assert!(formula.is_none_or(|formula| formula.value(&far).is_some()));
}

#[test]
fn like_heaps_are_sorted() {
    assert_found(4, 10, |x| {
        let mut heaps = x.to_vec();
        heaps.sort_unstable();
        heaps[1] + heaps[2] / 2
    });
}

#[test]
fn losses_in_a_cone_and_its_rotations_are_found() {
    let loses = |[a, b, c, d, e]: [i64; 5]| a + b == d && c == e && b < c;
    let wins = |x: &[i64]| !(0..5).any(|turn| loses([0, 1, 2, 3, 4].map(|at| x[(at + turn) % 5])));
    let formula = fitted(&grid(5, 6, |x| wins(x).into()), Depth::Quick).expect("no formula");
    assert_eq!(formula.first_miss(&grid(5, 10, |x| wins(x).into())), None, "{formula:?}");
}

#[test]
fn heaps_of_at_most_one_may_have_a_rule_apart_from_the_cones() {
    let loses = |[a, b, c, d, e]: [i64; 5]| a + b == d && c == e && b <= c;
    let corners: [fn([i64; 5]) -> bool; 2] =
        [|x| x.iter().sum::<i64>() % 3 == 1, |x| matches!(x, [1, 0, 1, 0, 0])];
    for in_corner in corners {
        let wins = |x: &[i64]| {
            let rule = if x.iter().all(|&heap| heap <= 1) { in_corner } else { loses };
            !(0..5).any(|turn| rule([0, 1, 2, 3, 4].map(|at| x[(at + turn) % 5])))
        };
        let formula = fitted(&grid(5, 6, |x| wins(x).into()), Depth::Quick).expect("no formula");
        assert_eq!(formula.first_miss(&grid(5, 10, |x| wins(x).into())), None, "{formula:?}");
    }
}

#[test]
fn a_cone_may_have_a_golden_slope() {
    let loses = |a: i64, b: i64, c: i64| a + b == c && a * b + b * b <= a * a;
    let wins = |x: &[i64]| !(0..3).any(|at| loses(x[at], x[(at + 1) % 3], x[(at + 2) % 3]));
    assert_found(3, 30, |x| wins(x).into());
}

#[test]
fn the_tightest_of_several_bounds_is_found() {
    assert_found(3, 14, |x| ((x[0] + x[1]) / 2).min(x[1] + x[2]).min(2 * x[0] + 1).min(x[2] + 3));
}

#[test]
fn each_sector_has_its_own_tiling() {
    let value = |x: &[i64]| match (x[0], x[1]) {
        (a, b) if 5 * a <= 2 * b + 1 => [0, 1, 1, 2, 0][a as usize % 5],
        (a, b) if 3 * a <= 4 * b => [0, 0, 1, 2, 1, 3, 1][(a + 3 * b) as usize % 7],
        (a, b) => a % 2 + b % 2,
    };
    let formula = fitted(&grid(2, 90, value), Depth::Sectors).expect("no formula");
    assert_eq!(formula.first_miss(&grid(2, 400, value)), None, "{formula:?}");
    let mut random = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..3600).map(|_| random.i64(0..2)));
    assert_eq!(fitted(&grid(2, 60, |x| noise[(60 * x[0] + x[1]) as usize]), Depth::Sectors), None);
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
