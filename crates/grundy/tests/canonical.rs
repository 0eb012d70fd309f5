//! `canonical` in rule files: the same answers with less work, and a wrong one refused.

mod common;

use std::ops::ControlFlow;

use common::solve_with;
use grundy::{Claim, Convention, Detail, Engine, Settings, Solver, Target, Verdict};

const NECKLACE: &str = "def moves(ring):
    for at in range(len(ring) - 1):
        if ring[at] != ring[at + 1]: yield ring[:at] + ring[at + 2:]
    if ring and ring[0] != ring[-1]: yield ring[1:-1]
";
const TURNS: &str = "def canonical(ring):
    turns = [ring[at:] + ring[:at] for at in range(len(ring))]
    return min(turns + [turn[::-1] for turn in turns], default='')
";
const ROWS: &str = "from grundy import Sum
def moves(row):
    for at in range(len(row) - 1):
        if row[at] != row[at + 1]: yield Sum(row[:at], row[at + 2:])
";
const MIRROR: &str = "def canonical(row): return min(row, row[::-1])\n";
const HEAPS: &str = "def moves(a, b, c):
    for x in range(a): yield x, b, c
    for x in range(b): yield a, x, c
    for x in range(c): yield a, b, x
    if min(a, b, c): yield a - 1, b - 1, c - 1
";
const SORTED: &str = "def canonical(a, b, c): return sorted((a, b, c))\n";
const LEAST: &str = "def canonical(a, b, c): return min((a, b, c), (b, c, a), (c, a, b))\n";
const SLIDES: &str = "def moves(a, b, c):
    if a: yield a - 1, b, c
    if b: yield a, b - 1, c
    if c: yield a, b, c - 1
    if a > 2: yield a - 2, b + 1, c + 1
    if b > 2: yield a + 1, b - 2, c + 1
    if c > 2: yield a + 1, b + 1, c - 2
";
const ENDING: &str = "def terminal(a, b, c): return 'win' if a == b == c == 1 else None\n";

fn solver_of(source: &str, (engine, convention): (Engine, Convention), bits: u32) -> Solver {
    let mut settings = Settings::default();
    (settings.engine, settings.convention) = (engine, convention);
    settings.budget = settings.budget.with_lowered_thresholds(bits);
    with_file(source, settings)
}

fn with_file(source: &str, settings: Settings) -> Solver {
    let mut solver = Solver::new(settings);
    solver.set_file("g.py", source);
    solver
}

fn plain(source: &str) -> Solver {
    solver_of(source, (Engine::Auto, Convention::Normal), 0)
}

fn answer(solver: &mut Solver, text: &str) -> String {
    let solution = solve_with(solver, text);
    let mut moves: Vec<_> = solution.moves.iter().map(|it| it.to.to_string()).collect();
    moves.sort();
    format!("{:?} {:?} {moves:?}", solution.outcome, solution.grundy)
}

fn refusal(source: &str, text: &str) -> String {
    let mut solver = plain(source);
    let position = solver.position(text).unwrap();
    solver.solve(&position, Detail::default()).unwrap_err().to_string()
}

#[test]
fn answers_and_moves_are_those_of_the_game_without_it() {
    let random = &mut fastrand::Rng::with_seed(7);
    let with_ending = format!("{HEAPS}{ENDING}");
    let games = [
        (NECKLACE, TURNS),
        (ROWS, MIRROR),
        (HEAPS, SORTED),
        (SLIDES, SORTED),
        (SLIDES, LEAST),
        (&with_ending, SORTED),
    ];
    for (rules, canonical) in games {
        for round in 0..4 {
            let convention = [Convention::Normal, Convention::Misere][round % 2];
            let mode = ([Engine::Auto, Engine::Interpreter][round / 2 % 2], convention);
            // With more, a proof would be tried on the integers before the search.
            let bits = [6, 0, 0, 6][round];
            let mut reduced = solver_of(&format!("{rules}{canonical}"), mode, bits);
            let mut whole = solver_of(rules, mode, 0);
            for parts in [1, if rules == with_ending { 1 } else { 2 }] {
                let mut part = || match canonical {
                    SORTED | LEAST => {
                        [(); 3].map(|()| random.u8(..7 - 2 * parts).to_string()).join(" ")
                    }
                    _ => (0..12 / parts).map(|_| random.char('a'..='c')).collect(),
                };
                let sum: Vec<_> = (0..parts).map(|_| format!("g.py {}", part())).collect();
                let text = sum.join(" + ");
                assert_eq!(answer(&mut reduced, &text), answer(&mut whole, &text), "{rules}{text}");
            }
        }
    }
}

/// Nine heaps of up to 5 are ten million positions, and 2,002 up to their order.
#[test]
fn searches_fit_where_they_would_not_without_it() {
    let rules = "def moves(heaps):
    for at, size in enumerate(heaps):
        if size: yield heaps[:at] + (size[1:],) + heaps[at + 1:]
";
    let text = format!("g.py ({})", ["'xxxxx'"; 9].join(", "));
    let source = format!("{rules}def canonical(heaps): return tuple(sorted(heaps))");
    for (convention, outcome) in [(Convention::Normal, "Win"), (Convention::Misere, "Loss")] {
        for sum in [text.clone(), format!("{text} + nim 1 1")] {
            let mut settings = Settings::default();
            (settings.convention, settings.budget) =
                (convention, settings.budget.with_memory(16 << 20));
            let found = answer(&mut with_file(&source, settings), &sum);
            assert!(found.contains(outcome), "{found}");
        }
    }
}

#[test]
fn the_integer_table_fits_where_it_would_not_without_it() {
    let rules = "def moves(heaps):
    for at, size in enumerate(heaps):
        if size: yield heaps[:at] + (size - 1,) + heaps[at + 1:]
def canonical(heaps): return tuple(sorted(heaps))";
    let mut settings = Settings::default();
    settings.budget = settings.budget.with_memory(8 << 20);
    let mut solver = with_file(rules, settings);
    assert!(answer(&mut solver, "g.py (6, 3, 6, 6, 6, 6, 6, 6)").contains("Win"));
    let report = solver.report().join("\n");
    assert!(report.contains("integer table") && !report.contains("search"), "{report}");
}

#[test]
fn a_refusal_is_for_good() {
    let mut solver = plain(&format!("{}{SORTED}", HEAPS.replace("range(c)", "range(c > 6, c)")));
    for text in ["g.py 9 3 2", "g.py 9 3 2", "g.py 1 0 0"] {
        let position = solver.position(text).unwrap();
        assert!(solver.solve(&position, Detail::default()).is_err(), "{text}");
    }
}

#[test]
fn a_wrong_one_is_refused_with_a_position_and_its_line() {
    let lopsided = HEAPS.replace("range(c)", "range(1, c)");
    let cases = [
        (format!("{lopsided}{SORTED}"), "but their moves differ"),
        (format!("{HEAPS}{SORTED}def legal(a, b, c): return a >= c"), "which is no position"),
        (format!("{HEAPS}{SORTED}{}", ENDING.replace("== b == c ", "")), "`canonical` gives"),
        (format!("{HEAPS}def canonical(a, b, c): return b, c, a"), "not its own canonical form"),
        (format!("{HEAPS}def canonical(a, b, c): return a, b"), "a tuple of 3 values"),
        (format!("{HEAPS}def canonical(a, b, c): sorted((a, b, c))"), "but this is None"),
        (format!("{HEAPS}def canonical(a, b, c): return a, b, 'c'"), "the rules fail there"),
    ];
    for (source, complaint) in cases {
        let message = refusal(&source, "g.py 6 4 3");
        assert!(message.contains(complaint) && message.contains("g.py, line 6"), "{message}");
    }
    let ending = "def moves(n): return [0] * (n > 0)
def terminal(n): return 'draw' if n == 5 else 'win' if n else None
def canonical(n): return min(n, 1)";
    assert!(refusal(ending, "g.py 5").contains("`terminal` tells them apart"));
    let letters = format!("{NECKLACE}def canonical(ring): return ''.join(sorted(ring))");
    assert!(refusal(&letters, "g.py abcabcabab").contains("their moves differ"));
}

#[test]
fn a_wrong_one_is_refused_in_a_table() {
    let source = format!("{}{SORTED}", HEAPS.replace("range(c)", "range(c > 6, c)"));
    for engine in [Engine::Auto, Engine::Interpreter] {
        let mut solver = solver_of(&source, (engine, Convention::Normal), 0);
        let table = solver.table("g.py 0..12 0..12 0..12").unwrap();
        let error = solver.rows(&table, Target::Grundy, |_| ControlFlow::Continue(())).unwrap_err();
        assert!(error.to_string().contains("their moves differ"), "{error}");
    }
}

#[test]
fn a_helper_of_that_name_is_left_alone() {
    let expected = answer(&mut plain(NECKLACE), "g.py abcabcabab");
    let on_a_part = NECKLACE.replace("ring[at] != ring[at + 1]", "canonical(ring[at:at + 2])");
    for (source, reason) in [
        (format!("{on_a_part}def canonical(pair): return pair[0] != pair[1]"), "a helper"),
        (format!("{NECKLACE}def canonical(ring, turn): return ''"), "does not take"),
        (format!("{NECKLACE}canonical = {{}}"), "not a `def`"),
        (format!("{NECKLACE}def canonical(ring): yield ring"), "it yields"),
        (format!("{NECKLACE}def canonical(ring): return ''\nEMPTY = canonical('a')"), "a helper"),
        (
            format!(
                "{NECKLACE}canonical = lambda ring: 0\nif __name__ == '__main__': canonical('')"
            ),
            "a helper",
        ),
    ] {
        let mut solver = plain(&source);
        assert_eq!(answer(&mut solver, "g.py abcabcabab"), expected);
        assert!(solver.report().iter().any(|line| line.contains(reason)), "{source}");
    }
}

/// The recursion keeps the prover out, so only a table of all positions can prove anything.
#[test]
fn a_proof_does_not_rest_on_one_that_was_only_sampled() {
    let rules = "def less(n): return less(n - 1) if n < 0 else n - 1
def legal(n): return 0 <= n <= 9000
def moves(n): return [less(1)] if n % 2 and n != ODD else []
def canonical(n): return n % 2
";
    let verdict = |odd: i32| {
        let mut solver = plain(&format!("ODD = {odd}\n{rules}"));
        let domain = solver.domain("g.py").unwrap();
        let check = solver.check(&domain, Claim::Expression("n % 2"), Target::Grundy);
        check.ok().and_then(|check| check.verdict)
    };
    assert_eq!(verdict(0), Some(Verdict::Proved));
    assert_ne!(verdict(8001), Some(Verdict::Proved));
}

#[test]
fn one_that_only_a_proof_finds_wrong_is_refused() {
    let mut solver = plain(
        "def legal(a, b): return a <= 60 and b <= 60
def canonical(a, b): return min((a, b), (b, a))
def moves(a, b):
    if a: yield a - 1, b
    if b: yield a, b - 1
    if a * a * b == 50430: yield 1, 0
",
    );
    let domain = solver.domain("g.py").unwrap();
    let check = solver.check(&domain, Claim::Expression("(a + b) % 2"), Target::Grundy);
    assert!(check.is_err_and(|error| error.to_string().contains("their moves differ")));
}

/// Reduce exactly two of the heaps.
fn exact_nim(names: &[&str]) -> String {
    let mut source = format!("def moves({}):\n", names.join(", "));
    for (i, j) in (0..names.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
        let mut option = names.to_vec();
        let [a, b] = [(i, "x"), (j, "y")].map(|(at, new)| std::mem::replace(&mut option[at], new));
        let option = option.join(", ");
        source += &format!(" for x in range({a}):\n  for y in range({b}): yield {option}\n");
    }
    source
}

#[test]
fn a_table_uses_the_symmetry_that_the_rules_show() {
    let source = exact_nim(&["a", "b", "c", "d"]);
    let [(found, report), (expected, _)] = [Engine::Auto, Engine::Interpreter].map(|engine| {
        let (mut solver, mut values) =
            (solver_of(&source, (engine, Convention::Normal), 12), vec![]);
        let table = solver.table("g.py 0..5 1..3 0..6 0..4").unwrap();
        let keep = |row: &grundy::Row| {
            values.push(row.grundy().cloned());
            ControlFlow::Continue(())
        };
        solver.rows(&table, Target::Grundy, keep).unwrap();
        (values, solver.report().join("\n"))
    });
    assert_eq!(found, expected);
    assert!(report.contains("symmetric under 24 arrangements"), "{report}");
}
