//! Loops along lines, as people write them in Python, against the same loops run as written.

use fastrand::Rng;
use grundy_core::Budget;

use super::TUNINGS;
use super::random::pick;
use crate::RuleFile;
use crate::integer::solver::plan::{Op, Plan, walk};
use crate::integer::{Goal, IntegerRules, IntegerSolver, Shape, Tuning, specialise};

fn compiled(body: &str) -> IntegerRules {
    let source = format!("WAYS = [(1, 0), (0, 1), (1, 1), (2, 1)]\ndef moves(a, b):\n{body}\n");
    let budget = &Budget::default();
    let file = RuleFile::load("rules.py", &source, &[], budget).unwrap();
    specialise(&file, &Shape::flat(2), budget).unwrap_or_else(|_| panic!("{source}"))
}

#[test]
fn every_spelling_of_a_line_is_a_run() {
    let spellings = [
        " for p, q in WAYS:\n  k = 1\n  while k * p <= a and k * q <= b:\n   yield a - k * p, b - k * q\n   k += 1",
        " for p, q in WAYS:\n  x, y = a - p, b - q\n  while x >= 0 <= y:\n   yield x, y\n   x, y = x - p, y - q",
        " for p, q in WAYS:\n  x, y = a, b\n  while True:\n   x -= p\n   y -= q\n   if x < 0 or y < 0: break\n   yield x, y",
        " for p, q in WAYS:\n  x, y = a - p, b - q\n  while min(x, y) >= 0:\n   yield x, y\n   x -= p\n   y -= q",
        " for p, q in WAYS:\n  for k in range(1, a + b + 1):\n   if k * p > a or k * q > b: break\n   yield a - k * p, b - k * q",
        " for k in range(1, a + b + 1):\n  for p, q in WAYS:\n   if k * p <= a and k * q <= b: yield a - k * p, b - k * q",
        " for k in range(1, a + b + 1):\n  for p, q in WAYS:\n   x, y = a - k * p, b - k * q\n   if x < 0 or y < 0: continue\n   yield x, y",
        " found = []\n for p, q in WAYS:\n  x, y = a, b\n  while x >= p and y >= q:\n   x, y = x - p, y - q\n   found.append((x, y))\n return found",
        " return [(a - k * p, b - k * q) for k in range(1, a + b + 1) for p, q in WAYS if k * p <= a and k * q <= b]",
    ];
    let table = |rules: &IntegerRules, tuning| {
        let (mut solver, mut values) =
            (IntegerSolver::new(rules, Goal::Grundy, tuning), Vec::new());
        let sink = &mut |batch: &[u32]| {
            values.extend_from_slice(batch);
            Ok(())
        };
        solver.fill(&[0..=75, 0..=75], &Budget::default(), sink).unwrap();
        values
    };
    let expected = table(&compiled(spellings[0]), TUNINGS[0]);
    for body in spellings {
        let (rules, mut lines) = (compiled(body), 0);
        let count =
            &mut |op: &Op| lines += if let Op::Runs(all, _) = op { all.runs.len() } else { 0 };
        walk(Plan::new(&rules, true).functions[0].as_ref().unwrap(), count);
        assert_eq!(lines, 4, "{body}");
        assert!(table(&rules, Tuning::default()) == expected, "{body}");
    }
}

fn condition(rng: &mut Rng) -> String {
    let term = |rng: &mut Rng| {
        pick(
            rng,
            &["x", "x", "y", "y", "k", "2 * k", "a - k", "x + y", "min(x, y)", "max(k, y)", "b"],
        )
    };
    match rng.u8(..12) {
        0 | 1 => format!("({} and {})", condition(rng), condition(rng)),
        2 => format!("({} or {})", condition(rng), condition(rng)),
        3 => format!("not {}", condition(rng)),
        4 => format!("{} % 2", pick(rng, &["x", "k"])),
        5 => pick(rng, &["x", "a", "x != 3", "k == b"]).to_owned(),
        _ => {
            let other = pick(rng, &["0", "-40", "50", "a", "b", "y"]);
            format!("{} {} {other}", term(rng), pick(rng, &["<", "<=", ">", ">="]))
        }
    }
}

/// It ends, since each round adds to `k` before any `continue`.
fn random_loop(rng: &mut Rng) -> String {
    let is_for = rng.bool();
    let mut lines =
        vec![format!("x -= {}", pick(rng, &[1, 1, 2])), format!("y += {}", rng.i8(-2..2))];
    for _ in 0..rng.u8(1..4) {
        let (test, option) = (condition(rng), pick(rng, &["x, y", "a - k, b", "y, x + k", "x, 0"]));
        lines.push(match rng.u8(..16) {
            0..3 => format!("if {test}: break"),
            3 => format!("if {test}: return"),
            4 => format!("if {test}: continue"),
            5 => format!("if {test}: y += 1"),
            6 => format!("if {test}: yield {option}\n  else: yield k, k"),
            7..11 => format!("if {test}: yield {option}"),
            _ => format!("yield {option}"),
        });
    }
    lines.push("yield k, y".to_owned());
    rng.shuffle(&mut lines);
    let header = match is_for {
        true => "for k in range(a, b + 60):".to_owned(),
        false if rng.bool() => format!("while k < 90 and {}:\n  k += 1", condition(rng)),
        false => "while k < b:\n  k += 1".to_owned(),
    };
    let ending = pick(rng, &["", "", " else: yield -1, -1\n", " yield x, y\n"]);
    format!(" x, y, k = a, b, 0\n {header}\n  {}\n{ending} yield a, a", lines.join("\n  "))
}

#[test]
fn random_loops_yield_the_same_options_as_runs() {
    let (mut recognised, budget) = (0, &Budget::default());
    for seed in 0..700 {
        let rng = &mut Rng::with_seed(seed);
        let body = random_loop(rng);
        let rules = compiled(&body);
        if !Plan::new(&rules, true).has_runs() {
            continue;
        }
        recognised += 1;
        let mut solvers = [TUNINGS[0], Tuning { native: seed % 10 == 0, runs: true }]
            .map(|tuning| IntegerSolver::new(&rules, Goal::Grundy, tuning));
        for _ in 0..30 {
            let position = [rng.i64(-50..120), rng.i64(-10..120)];
            let [expected, found] = solvers.each_mut().map(|solver| {
                let mut options = solver.options(&position, budget).unwrap();
                options.sort();
                options
            });
            assert_eq!(found, expected, "at {position:?} of\n{body}");
        }
    }
    assert!(recognised > 200, "{recognised}");
}
