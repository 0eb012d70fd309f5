//! Theorems for any number of heaps and any parameter, as `guess`, `check` and `solve` give them.

mod common;

use grundy::Target::{Grundy, Outcome as Winner};
use grundy::{
    Basis, Batch, BatchForm, Check, Claim, Detail, Guess, Outcome, Solver, Target, Verdict,
};

const NIM: &str = include_str!("../../../examples/nim.py");
const FIRST_HEAP: &str = "from itertools import product
def moves(heaps): return [heaps[1:]] + [(k,) + heaps[1:] for k in range(1, heaps[0])] if heaps else []
def positions(): return [t for n in range(1, 6) for t in product(range(1, 5), repeat=n)]";
const LARGEST_HEAP: &str = "from itertools import combinations_with_replacement as sorted_tuples
def moves(heaps):
    for left in range(heaps[-1] if heaps else 0):
        yield tuple(sorted(x for x in heaps[:-1] + (left,) if x))
def positions(): return [t for n in range(1, 7) for t in sorted_tuples(range(1, 6), n)]";
const LASKER: &str = "from itertools import combinations_with_replacement as sorted_tuples
def moves(heaps):
    for i, heap in enumerate(heaps):
        for parts in [(k,) for k in range(heap)] + [(k, heap - k) for k in range(1, heap)]:
            yield tuple(sorted(x for x in heaps[:i] + parts + heaps[i + 1:] if x))
def positions(): return [t for n in range(1, 4) for t in sorted_tuples(range(1, 7), n)]";
const BASH: &str = "M = 5\ndef moves(n): return [n - k for k in range(1, min(n, M) + 1)]";

fn solver(rules: &str) -> Solver {
    let mut solver = common::solver(false);
    solver.set_file("game.py", rules);
    solver
}

fn guess(rules: &str, domain: &str, target: Target) -> Guess {
    let mut solver = solver(rules);
    let domain = solver.domain(domain).unwrap();
    solver.guess(&domain, target).unwrap()
}

fn check(rules: &str, domain: &str, formula: &str, target: Target) -> Check {
    let mut solver = solver(rules);
    let domain = solver.domain(domain).unwrap();
    solver.check(&domain, Claim::Expression(formula), target).unwrap()
}

#[test]
fn guess_says_what_its_theorem_holds_for() {
    let natural = "all(item >= 0 for item in heaps)";
    let sorted = "all(item >= 1 for item in heaps) and list(heaps) == sorted(heaps)";
    let exactly = "def moves(n, k): return [(n - k, k)] if n >= k else []";
    for (rules, domain, target, expected) in [
        (NIM, "game.py", Grundy, natural),
        (&format!("{NIM}MISERE = True"), "game.py", Winner, natural),
        (FIRST_HEAP, "game.py", Winner, "len(heaps) >= 1 and all(item >= 1 for item in heaps)"),
        (LARGEST_HEAP, "game.py", Winner, sorted),
        (LASKER, "game.py", Grundy, natural),
        (BASH, "game.py", Grundy, "n >= 0 and M >= 0"),
        (exactly, "game.py 1.. 1..", Grundy, "n >= 1 and k >= 1"),
        ("", "bash:3", Grundy, "n >= 0 and M >= 1"),
        ("", "count-to:100,10", Grundy, "total >= 0 and total <= N and N >= 1 and M >= 1"),
    ] {
        let guess = guess(rules, domain, target);
        assert_eq!(
            (guess.basis, guess.holds_for.as_deref()),
            (Some(Basis::Proved), Some(expected)),
            "{guess}"
        );
    }
}

#[test]
fn check_claims_no_more_than_was_proved() {
    let capped = BASH.replace("n, M", "n, M, 1000");
    let rows = "def legal(a, b): return b <= a\ndef moves(a, b): return [(a - 1, b), (a, b - 1)] if b else []";
    let pairs = NIM.replace("range(5)", "[2]");
    for (rules, formula, expected) in [
        (BASH, "n % (M + 1)", Some("n >= 0 and M >= 0")),
        (BASH, "n % 6", Some("n >= 0 and M == 5")),
        (&capped, "n % (M + 1)", Some("n >= 0 and M == 5")),
        (&rows.replace("(a - 1, b), ", ""), "b % 2", Some("a >= 0 and b >= 0 and b <= a")),
        (&pairs, "xor(heaps)", Some("len(heaps) == 2 and heaps[0] >= 0 and heaps[1] >= 0")),
        (NIM, "xor(heaps) + (len(heaps) >= 10**6)", None),
        (&NIM.replace("range(heap)", "range(heap * (i < 10**6))"), "xor(heaps)", None),
    ] {
        let check = check(rules, "game.py", formula, Grundy);
        let verdict = if expected.is_some() { Verdict::Proved } else { Verdict::Holds };
        assert_eq!(
            (check.verdict, check.holds_for.as_deref()),
            (Some(verdict), expected),
            "{check}"
        );
    }
    let empty = check(NIM, "game.py", "xor(heaps) if heaps else 1", Grundy);
    assert_eq!(empty.counterexample.unwrap().to_string(), "game.py ()");
}

#[test]
fn check_refutes_beyond_the_list_but_only_within_its_family() {
    let six_heaps = NIM.replace("range(heap)", "range(heap * (i < 6))");
    let listing = |tuples: &str| format!("{NIM}every = positions\npositions = lambda: {tuples}");
    let even = listing("[t for t in every() if sum(t) % 2 == 0]");
    let legal = format!("{NIM}def legal(heaps): return len(heaps) < 7");
    for (rules, formula, expected) in [
        (NIM, "xor(heaps) + (len(heaps) >= 7)", Some("(0, 0, 0, 0, 0, 0, 0)")),
        (NIM, "xor(min(heap, 100) for heap in heaps)", Some("(101,)")),
        (&six_heaps, "xor(heaps)", Some("(0, 0, 0, 0, 0, 0, 1)")),
        (&even, "xor(heaps) & ~1", None),
        (&legal, "xor(heaps[:6]) + 0 * len(set(heaps))", None),
    ] {
        let check = check(rules, "game.py", formula, Grundy);
        let found = check.counterexample.as_ref().map(ToString::to_string);
        assert_eq!(found, expected.map(|tuple| format!("game.py {tuple}")), "{check}");
        assert!(!check.to_string().contains("smallest"));
    }
}

#[test]
fn a_period_that_depends_on_parameters_is_found_and_proved() {
    let taking = |amounts: &str| format!("for k in {amounts} if k <= n]");
    let two = format!("A, B = 2, 5\ndef moves(n): return [n - k {}", taking("(A, B)"));
    let three = format!("def moves(n, a): return [(n - k, a) {}", taking("(1, a, a + 1)"));
    for (rules, domain, target, expected) in [
        (&two, "game.py", Grundy, "n >= 0 and A >= 1 and A <= B"),
        (&three, "game.py 0.. 2..", Grundy, "n >= 0 and a >= 2"),
    ] {
        let guess = guess(rules, domain, target);
        assert_eq!(guess.holds_for.as_deref(), Some(expected), "{guess}");
    }
}

#[test]
fn solve_learns_what_a_large_parameter_does_from_small_ones() {
    let capped =
        format!("K = 1000\n{}", NIM.replace("range(heap)", "range(max(heap - K, 0), heap)"));
    let mut solver = solver(&capped);
    let heaps = [10u64.pow(18), 10u64.pow(17) + 5, 77];
    let position = solver.position(&written(&heaps)).unwrap();
    let solution = solver.solve(&position, Detail::default()).unwrap();
    let value = heaps.iter().fold(0, |total, heap| total ^ (heap % 1001));
    assert_eq!((solution.grundy, solution.basis), (Some(value.into()), Some(Basis::Proved)));
    solver.set_file("bash.py", BASH);
    let position = solver.position("bash.py:M=999999999 10^18+7").unwrap();
    assert_eq!(solver.solve(&position, Detail::default()).unwrap().grundy, Some(7u64.into()));
}

fn written(heaps: &[u64]) -> String {
    format!("game.py ({})", Vec::from_iter(heaps.iter().map(u64::to_string)).join(", "))
}

#[test]
fn solve_finds_the_one_good_heap_among_many() {
    const HUGE: u64 = 10u64.pow(18);
    let twins: Vec<_> = (0..20_000).map(|index| HUGE / 2 + index / 2).collect();
    let misere = format!("{NIM}MISERE = True");
    let (emptied, lowered) = ([&twins[..], &[0]].concat(), [&[1], &twins[..]].concat());
    for (rules, left) in [(NIM, &emptied), (&misere, &emptied), (LARGEST_HEAP, &lowered)] {
        let (mut solver, mut detail) = (solver(rules), Detail::default());
        detail.moves = 1;
        let position = solver.position(&written(&[&twins[..], &[4 * HUGE]].concat())).unwrap();
        let solution = solver.solve(&position, detail).unwrap();
        assert_eq!((solution.outcome, solution.basis), (Some(Outcome::Win), Some(Basis::Proved)));
        assert!(solution.moves[0].to.to_string() == written(left));
        let after = solver.position(&solution.moves[0].to.to_string()).unwrap();
        assert_eq!(solver.solve(&after, detail).unwrap().outcome, Some(Outcome::Loss));
    }
}

#[test]
fn a_batch_is_answered_from_a_theorem_too() {
    let mut solver = solver(NIM);
    let game = solver.game("game.py").unwrap();
    let mut batch = Batch::new(
        "(1000000000000000000, 1000000000000000001, 1)".as_bytes(),
        BatchForm::Lines,
        &game,
    );
    let case = batch.next_case().unwrap().unwrap();
    assert_eq!(case.outcome(&game, &mut solver).unwrap(), Outcome::Loss);
}

#[test]
fn solve_divides_by_an_argument_of_any_size() {
    let mut solver =
        solver("def moves(n, most): return [(n - k, most) for k in range(1, min(n, most) + 1)]");
    let position = solver.position("game.py 10^30+7 10^15-1").unwrap();
    let solution = solver.solve(&position, Detail::default()).unwrap();
    assert_eq!((solution.grundy, solution.basis), (Some(7u64.into()), Some(Basis::Proved)));
    assert_eq!(
        solution.moves[0].to.to_string(),
        format!("game.py 1{} {}", "0".repeat(30), "9".repeat(15))
    );
}

#[test]
fn an_amount_starts_from_1_where_0_would_be_a_pass() {
    let rules = "def moves(k, n): return [(k, n - k)] if n >= k else []";
    let found = guess(rules, "game.py", Grundy);
    assert_eq!((&found.domain[..], found.basis), ("game.py 1.. 0..", Some(Basis::Proved)));
    assert!(!guess(rules, "game.py 0.. 0..", Grundy).found);
}
