//! Whichever method the planner takes, the answer is the same, and easy questions are easy.

mod common;

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use common::{hasty_solver, solve_with, solver};
use grundy::{
    Basis, BigInt, Callbacks, Datum, Detail, Engine, Flow, Outcome, Outline, Settings, Solver,
    Target,
};

/// For each position, the components that each of its moves leaves.
type Moves = Vec<Vec<Vec<usize>>>;

/// The lowest positions may cycle among themselves. The others move down, and may split, often into twins.
fn random_game(random: &mut fastrand::Rng) -> Moves {
    let (cycling, count) = (random.usize(0..4), random.usize(5..9));
    let mut options = |from: usize| -> Vec<Vec<usize>> {
        let below = from.max(cycling);
        let mut option = || match (random.usize(..below), random.u8(..4)) {
            (part, 0) if from >= cycling => vec![part, part],
            (part, 1) if from >= cycling => vec![part, random.usize(..below)],
            (part, _) => vec![part],
        };
        (0..below.min(1 + from % 3)).map(|_| option()).collect()
    };
    let mut moves: Moves = (0..count).map(&mut options).collect();
    moves[random.usize(..cycling.max(1))].clear();
    moves
}

fn rule_file(moves: &Moves) -> String {
    format!(
        "from grundy import Sum\nMOVES = {moves:?}\n\
         def moves(kind, n):\n    for parts in MOVES[n]:\n        \
         yield Sum(*[(kind, part) for part in parts])\n"
    )
}

fn options(moves: &Moves, sum: &[usize]) -> Vec<Vec<usize>> {
    let after = |index: usize, parts: &[usize]| {
        let mut next = [&sum[..index], parts, &sum[index + 1..]].concat();
        next.retain(|&part| !moves[part].is_empty());
        next.sort_unstable();
        next
    };
    let each =
        |index: usize| moves[sum[index]].iter().map(move |parts: &Vec<_>| after(index, parts));
    (0..sum.len()).flat_map(each).collect()
}

/// The outcome by repeated passes over all sums within reach, unless they are too many.
fn outcome(moves: &Moves, root: usize, is_misere: bool) -> Option<Outcome> {
    let (mut reached, mut waiting) = (HashMap::new(), vec![vec![root]]);
    while let Some(sum) = waiting.pop() {
        reached.entry(sum).or_insert_with_key(|sum| {
            let next = options(moves, sum);
            waiting.extend(next.iter().cloned());
            next
        });
        (reached.len() < 600).then_some(())?;
    }
    let mut known = HashMap::new();
    loop {
        let count = known.len();
        for (sum, next) in &reached {
            let outcomes: Vec<_> = next.iter().map(|next| known.get(next).copied()).collect();
            if outcomes.contains(&Some(Outcome::Loss)) {
                known.insert(sum, Outcome::Win);
            } else if !outcomes.contains(&None) {
                known.insert(sum, Outcome::win_if(next.is_empty() && is_misere));
            }
        }
        if known.len() == count {
            return Some(known.get(&vec![root]).copied().unwrap_or(Outcome::Draw));
        }
    }
}

#[test]
fn games_that_cycle_and_split_equal_the_fixed_point_by_every_method() {
    let (mut random, mut answered) = (fastrand::Rng::with_seed(1966), BTreeSet::new());
    for case in 0..1500 {
        let (moves, is_misere) = (random_game(&mut random), case % 5 == 0);
        let Some(expected) = outcome(&moves, moves.len() - 1, is_misere) else { continue };
        let mut solver = hasty_solver(is_misere, [0, 14, 16, 64][case % 4]);
        solver.set_file("random.py", &rule_file(&moves));
        let position = solver.position(&format!("random.py 'x' {}", moves.len() - 1)).unwrap();
        let mut detail = Detail::default();
        detail.target = if case % 3 == 0 { Target::Outcome } else { Target::Grundy };
        let solution = solver.solve(&position, detail).unwrap();
        assert_eq!(solution.outcome, Some(expected), "{moves:?}, case {case}");
        for winning in solution.moves {
            let left = solver.solve(&winning.to, detail).unwrap();
            assert_eq!(left.outcome, Some(Outcome::Loss), "{moves:?}, case {case}");
        }
        answered.extend(solver.report().into_iter().filter(|line| line.contains("answer")));
    }
    for method in ["outcome search", "plain search", "nimber search", "loopy values", "whole sum"] {
        assert!(answered.iter().any(|line| line.contains(method)), "{method} was never reached");
    }
}

#[test]
fn two_endless_twins_are_a_draw_however_long_the_other_moves_take() {
    const RULES: &str = "
from grundy import Sum
def moves(place, n):
    if place == 'start':
        return [('wide', n), Sum(('ring', 0), ('ring', 0))]
    if place == 'ring':
        return [('ring', 1 - n)]
    if place == 'wide':
        return [('heap', 0), ('heap', n)]
    return [('heap', left) for left in range(n)]
";
    for bits in 0..20 {
        let mut solver = hasty_solver(false, bits);
        solver.set_file("twins.py", RULES);
        let solution = solve_with(&mut solver, "twins.py 'start' 40");
        assert_eq!(solution.outcome, Some(Outcome::Draw), "thresholds lowered by {bits} bits");
    }
}

#[test]
fn easy_sums_of_hard_games_need_no_search() {
    let mut solver = solver(false);
    let twins = solve_with(&mut solver, "cram 8x9 + cram 9x8");
    assert_eq!((twins.grundy, twins.basis), (Some(0u32.into()), Some(Basis::Theorem)));

    let outweighed = solve_with(&mut solver, "cram 9x9 + nim 1000");
    assert_eq!((outweighed.outcome, outweighed.grundy), (Some(Outcome::Win), None));
    assert!(outweighed.stop.is_none() && !outweighed.moves_complete);

    let moore = solve_with(&mut solver, "moore-nim:1 10^30 10^30+1 + nim 3");
    assert_eq!(moore.grundy, Some(2u32.into()));
    assert_eq!(moore.moves.len(), 1);
    assert!(!solver.report().iter().any(|line| line.contains("search")), "{:?}", solver.report());
}

#[test]
fn a_bound_does_not_displace_a_value_that_is_quick_to_find() {
    let mut detail = Detail::default();
    detail.target = Target::Outcome;
    let mut solver = solver(false);
    let position = solver.position("subtract:1,3,4 10^18 + nim 10").unwrap();
    assert_eq!(solver.solve(&position, detail).unwrap().moves[0].text, "nim 10: take 9, leaving 1");
}

#[test]
fn a_bound_on_values_decides_only_the_sums_that_are_wins() {
    let mut detail = Detail::default();
    (detail.target, detail.explain) = (Target::Outcome, true);
    let mut bounded = 0;
    for boards in ["cram 1x7", "cram 3x3 + cram 1x5", "wythoff 2 3 + chomp 3 2 2 + divisors 5"] {
        for heap in 0..20 {
            let text = format!("{boards} + nim {heap}");
            // With no memory, every board is too large to search.
            let mut settings = Settings::default();
            settings.budget = settings.budget.with_memory(1);
            let mut starved = Solver::new(settings);
            let position = starved.position(&text).unwrap();
            let quick = starved.solve(&position, detail).unwrap();
            if quick.explanation.unwrap().contains("at most the number of moves") {
                assert_eq!(quick.outcome, solve_with(&mut solver(false), &text).outcome, "{text}");
                bounded += 1;
            }
        }
    }
    assert!(bounded > 20);
}

#[test]
fn a_rule_file_that_is_not_recognised_still_gets_its_quotient() {
    let mut settings = Settings::default();
    (settings.engine, settings.convention) = (Engine::Interpreter, grundy::Convention::Misere);
    let mut own = Solver::new(settings);
    let rules = "from grundy import Sum\n\
                 def moves(n): return [Sum(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)]";
    own.set_file("pins.py", rules);
    for heaps in ["40 41 42 43 44", "45 45 33 33 19", "50 49 25 25 1 1"] {
        let expected = solve_with(&mut solver(true), &format!("kayles {heaps}")).outcome;
        assert_eq!(solve_with(&mut own, &format!("pins.py {heaps}")).outcome, expected);
    }
    assert!(own.report().iter().any(|line| line.starts_with("misère quotient: 3 answers")));
}

#[test]
fn rules_that_fail_only_where_play_never_comes_are_still_solved_under_misere_play() {
    let mut solver = solver(true);
    solver.set_file("even.py", "def moves(n): return [n - 2 + 0 // (1 - n % 2)] if n else []");
    assert_eq!(solve_with(&mut solver, "even.py 4 6").outcome, Some(Outcome::Loss));
    solver.set_file("rise.py", "def moves(n): return [n + 1] if n < 5 else []");
    assert_eq!(solve_with(&mut solver, "rise.py 1 3").outcome, Some(Outcome::Win));
}

#[test]
fn games_are_equal_when_their_names_and_rules_are() {
    let game = |text: &str| {
        let mut solver = Solver::default();
        solver.set_file("own.py", text);
        solver.set_file("edges", text);
        solver.game(if text.starts_with("def") { "own.py" } else { "graph:edges" }).unwrap()
    };
    let [one, two] = ["def moves(n): return range(n)", "def moves(n): return range(n - 1)"];
    assert!(game(one) == game(one) && game(one) != game(two));
    assert!(game("a b") == game("a b") && game("a b") != game("b a"));

    let (mut solver, [one, two]) = (Solver::default(), [one, two].map(game));
    let mut value = |game: &grundy::Game| {
        solver.solve(&game.position("6").unwrap(), Detail::default()).unwrap().grundy.unwrap()
    };
    assert_eq!([value(&one), value(&two)], [6u32.into(), 3u32.into()]);
}

struct Halving;

impl Callbacks for Halving {
    fn outline(&self) -> Outline {
        let mut outline = Outline::default();
        outline.arguments = vec!["n".into()];
        outline
    }

    fn moves(&self, from: &[Datum], visit: &mut dyn FnMut(&[Vec<Datum>]) -> Flow) -> Flow {
        match from {
            [Datum::Int(n)] if *n > BigInt::ZERO => visit(&[vec![Datum::Int(n / 2)]]),
            _ => Ok(()),
        }
    }
}

#[test]
fn a_game_defined_in_rust_goes_by_its_name() {
    let mut solver = solver(false);
    solver.define("halving", Halving).unwrap();
    let solution = solve_with(&mut solver, "nim 2 + halving 16");
    assert_eq!(solution.moves[0].to.to_string(), "nim 1 + halving 16");
    let values: Vec<_> = solution.moves[0].to.parts().flat_map(|part| part.values).collect();
    assert_eq!(values, [1, 16].map(|number| Datum::Int(number.into())));
    for name in ["halving", "Nim", "two words", "", "a.py", "0.77"] {
        assert!(solver.define(name, Halving).is_err(), "{name}");
    }
}

#[test]
fn the_report_says_why_rules_are_neither_recognised_nor_compiled() {
    let mut solver = solver(false);
    let rules = "def moves(n):\n    left = []\n    same = left\n    same.extend(range(n))\n    return left\n";
    solver.set_file("alias.py", rules);
    assert_eq!(solve_with(&mut solver, "alias.py 5").grundy, Some(5u32.into()));
    let report = solver.report();
    let starts =
        ["not recognised as a heap game: on line", "no dense table: on line", "nimber search: "];
    assert_eq!(report.len(), starts.len(), "{report:?}");
    for (line, start) in report.iter().zip(starts) {
        assert!(line.starts_with(&format!("alias.py: {start}")), "{line}");
    }
}

#[test]
fn a_proved_formula_takes_over_at_the_same_point_whatever_the_clock_and_the_threads() {
    let answer = |seconds: u64, threads: usize| {
        let mut settings = Settings::default();
        let budget = settings.budget.with_lowered_thresholds(12).with_threads(threads);
        settings.budget = budget.with_time(Duration::from_secs(seconds), || Duration::ZERO);
        let mut solver = Solver::new(settings);
        solver.set_file(
            "pair.py",
            "def moves(a, b): return [(a - 1, b), (a, b - 2)] if a > 0 and b > 1 else []",
        );
        let bases = [3, 900].map(|n| solve_with(&mut solver, &format!("pair.py {n} {n}")).basis);
        (bases, solver.report())
    };
    let first = answer(1, 1);
    assert_eq!(first.0, [Some(Basis::Computed), Some(Basis::Proved)]);
    assert_eq!(first, answer(1000, 2));
}

#[test]
fn a_table_in_runs_has_the_values_of_its_positions() {
    let tables = [
        "nim 3..9 0..5000",
        "nim 4294967290..4294967300",
        "nim 0..2 4294963000..4294967300",
        "bash:3 0..9 5..7 0..4",
        "lasker 0..9 1000..1010",
        "kayles 0..30 70..90",
        "area.py 1..9 1..9",
    ];
    for text in tables {
        let (mut tabulator, mut alone) = (solver(false), solver(false));
        tabulator
            .set_file("area.py", "def start(a, b): return a * b\ndef moves(n): return range(n)");
        let (table, mut count) = (tabulator.table(text).unwrap(), 0);
        let check = |row: &grundy::Row| {
            let solution = alone.solve(&row.position(), Detail::default()).unwrap();
            assert_eq!(row.grundy(), solution.grundy.as_ref(), "{}", row.position());
            count += 1;
            std::ops::ControlFlow::Continue(())
        };
        tabulator.rows(&table, Target::Grundy, check).unwrap();
        assert_eq!(count, table.sizes().iter().product::<u64>(), "{text}");
    }
}
