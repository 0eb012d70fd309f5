//! Counts by periods, automata and convolution, against counts of the rows.

mod common;

use std::collections::BTreeMap;

use common::{hasty_solver, solver};
use fastrand::Rng;
use grundy::{Basis, BigUint, Count, Counting, Error, Solver, Stop, Target};

const STEPS: &str = "
def moves(x, y):
    for p in (2, 3):
        if x >= p: yield x - p, y
        if y >= p: yield x, y - p
";
const ORDERED: &str = "
def legal(a, b): return 0 <= a <= b
def moves(a, b): return [(a - 1, b), (a, b - 1), (a - 1, b - 1)]
";
const STARTED: &str = "
def start(n): return n, 1
def moves(n, last): return [(n - k, k % 2) for k in (1, 2, 3) if k <= n and (k, last) != (1, 1)]
";
const SIGNED: &str = "def moves(n): return [n - k for k in (1, 4) if n - k >= -9]";
const ENDED: &str = "
def terminal(n): return 'win' if n <= 0 else None
def moves(n): return [n - 1, n // 2]
";
const PICKY: &str =
    "def moves(n): return [n - d for d in range(1, n + 1) if (d * n) % 7 < d * d % 5]";

const SCORED: &str = "
from grundy import Score
def moves(n): return [Score(k, n - k) for k in (1, 4) if k <= n]
";

fn with_files(mut solver: Solver) -> Solver {
    let names = ["steps.py", "ordered.py", "started.py", "signed.py", "ended.py", "picky.py"];
    for (name, text) in names.into_iter().zip([STEPS, ORDERED, STARTED, SIGNED, ENDED, PICKY]) {
        solver.set_file(name, text);
    }
    solver.set_file("scored.py", SCORED);
    solver
}

fn count(solver: &mut Solver, text: &str, target: Target, how: [u64; 2]) -> Result<Count, Error> {
    let mut counting = Counting::default();
    (counting.copies, counting.modulo) = (how[0].try_into().ok(), how[1].try_into().ok());
    let table = solver.table(text)?;
    solver.count(&table, target, counting)
}

fn random_ranges(random: &mut Rng, axes: usize, least: i64) -> String {
    let range = |_| {
        let low = least + if random.bool() { 0 } else { random.i64(0..20) };
        format!(" {low}..{}", low + random.i64(2..[300, 40, 14][axes - 1]))
    };
    (0..axes).map(range).collect()
}

/// The losing sums, by adding one position at a time.
fn plain_losses(solver: &mut Solver, text: &str, copies: u64) -> BigUint {
    let (table, mut values) = (solver.table(text).unwrap(), BTreeMap::<BigUint, u64>::new());
    let tally = |row: &grundy::Row| {
        *values.entry(row.grundy().unwrap().heap().clone()).or_default() += 1;
        std::ops::ControlFlow::Continue(())
    };
    solver.rows(&table, Target::Grundy, tally).unwrap();
    let mut sums = BTreeMap::from([(BigUint::ZERO, BigUint::from(1u8))]);
    for _ in 0..copies {
        for (total, ways) in std::mem::take(&mut sums) {
            for (value, count) in &values {
                *sums.entry(&total ^ value).or_default() += &ways * count;
            }
        }
    }
    sums.remove(&BigUint::ZERO).unwrap_or_default()
}

#[test]
fn a_count_by_theorem_is_that_of_the_rows() {
    use Target::{Grundy, Outcome};
    let mut random = Rng::with_seed(22);
    for (game, axes, least, target, is_misere) in [
        ("kayles", 1, 0, Grundy, false),
        ("subtract:2,5,7", 3, 0, Grundy, false),
        ("lasker", 1, 0, Outcome, false),
        ("lasker", 2, 0, Grundy, false),
        ("nim", 3, 0, Grundy, false),
        ("bash:3", 1, 0, Outcome, true),
        ("wythoff", 2, 0, Outcome, false),
        ("corner-king", 2, 0, Grundy, false),
        ("count-to:50,4", 1, 0, Grundy, false),
        ("steps.py", 2, 0, Grundy, false),
        ("ordered.py", 2, 0, Grundy, false),
        ("started.py", 1, 0, Grundy, false),
        ("signed.py", 1, -9, Grundy, false),
        ("ended.py", 1, 0, Outcome, false),
        ("scored.py", 1, 0, Grundy, false),
    ] {
        let (mut plain, mut hasty) =
            (with_files(solver(is_misere)), with_files(hasty_solver(is_misere, 30)));
        for _ in 0..4 {
            let text = format!("{game}{}", random_ranges(&mut random, axes, least));
            let listed = count(&mut plain, &text, target, [0, 0]).unwrap();
            let proved = count(&mut hasty, &text, target, [0, 0]).unwrap();
            assert_eq!((listed.basis, proved.basis), (Basis::Computed, Basis::Proved), "{text}");
            let numbers = |count: Count| (count.count, count.losses, count.last, count.max);
            assert_eq!(numbers(proved), numbers(listed), "{text}");
        }
    }
}

#[test]
fn copies_are_counted_as_by_adding_them_one_by_one() {
    let mut random = Rng::with_seed(23);
    let games = [("kayles", 2), ("nim", 1), ("nim", 2), ("steps.py", 2), ("picky.py", 1)];
    for (game, axes) in games.into_iter().chain([("subtract:squares", 3), ("ordered.py", 2)]) {
        let mut solvers = [solver(false), hasty_solver(false, 30)].map(with_files);
        for modulus in [0, 1, 1 << 20, 1_234_567_890, u64::MAX] {
            let text = format!("{game}{}", random_ranges(&mut random, axes, 0));
            let copies = random.u64(1..6);
            let reduced = |number: BigUint| if modulus == 0 { number } else { number % modulus };
            let rows = count(&mut solvers[0], &text, Target::Outcome, [0, 0]).unwrap().count;
            let losses = plain_losses(&mut solvers[0], &text, copies);
            let expected = (reduced(rows.pow(copies as u32)), reduced(losses));
            for solver in &mut solvers {
                let found = count(solver, &text, Target::Grundy, [copies, modulus]).unwrap();
                assert_eq!((found.count, found.losses), expected, "{text} {copies} {modulus}");
            }
        }
    }
}

#[test]
fn heaps_with_no_theorem_are_listed_one_at_a_time() {
    let mut random = Rng::with_seed(24);
    for _ in 0..20 {
        let text = format!("subtract:squares{}", random_ranges(&mut random, 3, 0));
        let [plain, hasty] = [0, 30].map(|bits| {
            count(&mut hasty_solver(false, bits), &text, Target::Grundy, [0, 0])
                .unwrap()
                .to_string()
        });
        assert_eq!(plain, hasty, "{text}");
    }
    // A few large values need no large transform.
    let text = "nim 10^18..10^18+9";
    let found = count(&mut solver(false), text, Target::Grundy, [4, 0]).unwrap();
    assert_eq!(found.losses, plain_losses(&mut solver(false), text, 4));
}

#[test]
fn far_out_counts_follow_from_closed_forms() {
    let losses = |text, copies| count(&mut solver(false), text, Target::Outcome, [copies, 0]);
    // Any two heaps below a power of 2 have one third heap that makes a loss.
    assert_eq!(losses("nim 0..2^70-1", 3).unwrap().losses, BigUint::from(1u8) << 140);
    // Two heaps lose when they are equal.
    assert_eq!(losses("nim 1..10^18", 2).unwrap().losses, BigUint::from(10u8).pow(18));
    // Each number from 1 up is in one of Wythoff's pairs, and those that end by N are N / phi^2.
    let end = BigUint::from(10u8).pow(20);
    let pairs = (3u8 * (&end + 1u8) - (5u8 * (&end + 1u8).pow(2)).sqrt() - 1u8) / 2u8;
    assert_eq!(losses("wythoff 1..10^20 1..10^20", 1).unwrap().losses, 2u8 * pairs);
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let refusal = |text, copies| {
        count(&mut with_files(solver(false)), text, Target::Grundy, [copies, 0]).unwrap_err()
    };
    for (text, copies) in [("subtract:squares 0..10^18", 1), ("subtract:primes 0..10^12", 2)] {
        assert!(matches!(refusal(text, copies), Error::Stopped(Stop::TooLarge(_))), "{text}");
    }
    assert!(refusal("ended.py 0..9", 2).to_string().contains("by Grundy values"));
    assert!(refusal("nim 0..9", 1 << 60).to_string().contains("modulo"));
}
