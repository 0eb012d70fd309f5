//! Formulas and theorems for scored games, and for games that `terminal` may call a draw.

mod common;

use std::collections::HashMap;

use fastrand::Rng;
use grundy::{Basis, Check, Claim, Detail, Guess, Language, Outcome, Solver, Target, Verdict};

const KEEP: &str = "from grundy import Score
def moves(n): return [Score(k, n - k) for k in (1, 3) if k <= n]";
const TIE: &str = "def terminal(n): return 'loss' if n == 0 else 'draw' if n == 2 else None
def moves(n): return [n - k for k in (1, 3) if k <= n]";

fn solver(rules: &str) -> Solver {
    let mut solver = common::solver(false);
    solver.set_file("game.py", rules);
    solver
}

fn guess(rules: &str, target: Target) -> Guess {
    let mut solver = solver(rules);
    let domain = solver.domain("game.py").unwrap();
    solver.guess(&domain, target).unwrap()
}

fn check(rules: &str, formula: &str, target: Target) -> Check {
    let mut solver = solver(rules);
    let domain = solver.domain("game.py").unwrap();
    solver.check(&domain, Claim::Expression(formula), target).unwrap()
}

#[test]
fn what_is_guessed_is_proved_and_passes_its_own_check() {
    let cases = [
        (KEEP, Target::Grundy, Target::Grundy),
        (KEEP, Target::Outcome, Target::Outcome),
        (TIE, Target::Grundy, Target::Outcome),
    ];
    for (rules, wanted, target) in cases {
        let found = guess(rules, wanted);
        assert_eq!((found.target, found.basis), (target, Some(Basis::Proved)), "{found}");
        let checked = check(rules, found.formula.as_deref().unwrap(), wanted);
        assert_eq!(checked.verdict, Some(Verdict::Proved), "{checked}");
    }
    let code = guess(TIE, Target::Outcome).code(Language::Cpp).unwrap();
    assert!(code.contains("const char* f(") && code.contains("\"draw\""), "{code}");
}

#[test]
fn rules_that_change_far_out_refute_the_formula_there() {
    let scored = KEEP.replace("Score(k,", "Score(k - 9 * (n == 10**12),");
    let wrong = check(&scored, &guess(KEEP, Target::Grundy).formula.unwrap(), Target::Grundy);
    assert_eq!(wrong.counterexample.unwrap().to_string(), "game.py 1000000000000");
    let near = check(
        &KEEP.replace("Score(k,", "Score(k - 9 * (n == 20),"),
        "0 if n != 20 else 1",
        Target::Grundy,
    );
    assert_eq!((near.verdict, near.lead), (Some(Verdict::Refuted), Some(1.into())));

    let tied = TIE.replace("n == 2", "n == 2 or n == 10**12 + 1");
    let wrong = check(&tied, &guess(TIE, Target::Outcome).formula.unwrap(), Target::Outcome);
    assert_eq!(wrong.counterexample.unwrap().to_string(), "game.py 1000000000001");
    assert_eq!(wrong.outcome, Some(Outcome::Draw));
}

/// Each move is `(amount, points, slope)`, and earns `points + slope * (n % 2)`.
fn lead(n: i64, moves: &[(i64, i64, i64)], known: &mut HashMap<i64, i64>) -> i64 {
    if let Some(&lead) = known.get(&n) {
        return lead;
    }
    let possible = moves.iter().filter(|(amount, ..)| *amount <= n);
    let worth = |&(amount, points, slope): &(i64, i64, i64)| {
        points + slope * (n % 2) - lead(n - amount, moves, known)
    };
    let best = possible.map(worth).max().unwrap_or(0);
    *known.entry(n).or_insert(best)
}

#[test]
fn random_scored_games_give_no_theorem_that_brute_force_contradicts() {
    let (mut random, mut proved) = (Rng::with_seed(22), 0);
    for _ in 0..8 {
        let moves: Vec<_> = (0..random.usize(1..=3))
            .map(|_| (random.i64(1..=4), random.i64(-3..=4), random.i64(-1..=1)))
            .collect();
        let rules = format!(
            "from grundy import Score
def moves(n):
    for k, points, slope in {moves:?}:
        if k <= n: yield Score(points + slope * (n % 2), n - k)"
        );
        let found = guess(&rules, Target::Grundy);
        let Some(formula) = found.formula.filter(|_| found.basis == Some(Basis::Proved)) else {
            continue;
        };
        proved += 1;
        let mut known = HashMap::new();
        let leads: Vec<_> = (0..2000).map(|n| lead(n, &moves, &mut known)).collect();
        let module =
            grundy_rules::Module::load("f.py", &found.python.unwrap(), &[], &Default::default())
                .unwrap();
        for (n, expected) in leads.into_iter().enumerate() {
            let claimed =
                module.call("f", &[grundy_rules::Datum::Int(n.into())], &Default::default());
            assert_eq!(claimed.unwrap().to_string(), expected.to_string(), "{moves:?} at {n}");
        }
        let off = check(&rules, &format!("({formula}) - (n == 123456789)"), Target::Grundy);
        assert_eq!(off.counterexample.unwrap().to_string(), "game.py 123456789");
    }
    assert!(proved >= 6, "{proved}");
}

#[test]
fn solve_answers_far_out_from_the_theorem() {
    let answer = |rules: &str, position: &str| {
        let mut solver = solver(rules);
        let position = solver.position(position).unwrap();
        let solution = solver.solve(&position, Detail::default()).unwrap();
        assert_eq!(solution.basis, Some(Basis::Proved), "{solution}");
        let moves: Vec<_> = solution.moves.iter().map(|it| it.to.to_string()).collect();
        (solution.outcome.unwrap(), solution.lead, moves)
    };
    let costly = "from grundy import Score\ndef moves(n): return [Score(-n, n - 1)] if n else []";
    let (outcome, lead, _) = answer(costly, "game.py 10^18");
    assert_eq!((outcome, lead), (Outcome::Loss, Some((-500_000_000_000_000_000i64).into())));
    let any_amount = "from grundy import Score
def moves(n):
    for k in range(1, n + 1): yield Score(k, n - k)";
    let (_, lead, moves) = answer(any_amount, "game.py 10^18");
    assert_eq!(
        (lead, moves),
        (Some(1_000_000_000_000_000_000i64.into()), vec!["game.py 0".into()])
    );
    assert_eq!(answer(TIE, "game.py 10^18+1").0, Outcome::Win);
    let spreading = "def terminal(n): return 'draw' if n == 0 else None
def moves(n): return [n - 1]";
    assert_eq!(answer(spreading, "game.py 10^18").0, Outcome::Draw);
}

#[test]
fn players_who_take_turns_at_the_longest_runs_get_alternate_ones() {
    let rules = "from itertools import product
from grundy import Score
def moves(s):
    runs = s.split('.')
    for i, run in enumerate(runs):
        if run: yield Score(len(run), '.'.join(runs[:i] + runs[i + 1:]))
def positions():
    return [''.join(s) for n in range(1, 12) for s in product('.x', repeat=n)]";
    let formula = guess(rules, Target::Grundy).formula.unwrap();
    assert!(formula.contains("sorted"), "{formula}");
}
