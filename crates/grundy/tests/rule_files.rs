//! Rule files through the whole solver, on every engine.

mod common;

use std::ops::ControlFlow;

use common::{seeded, solve_with, solver};
use grundy::{Convention, Detail, Engine, Outcome, Settings, Solver, Target};
use proptest::collection::vec;
use proptest::prelude::*;
use tempfile::NamedTempFile;

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::Native, Engine::Interpreter];

fn saved(source: impl AsRef<[u8]>) -> (NamedTempFile, String) {
    let file = NamedTempFile::with_suffix(".py").unwrap();
    std::fs::write(&file, source).unwrap();
    let path = file.path().display().to_string();
    (file, path)
}

fn example(name: &str) -> String {
    format!("{}/../../examples/{name}.py", env!("CARGO_MANIFEST_DIR"))
}

fn with_engine(engine: Engine, convention: Convention) -> Solver {
    let mut settings = Settings::default();
    (settings.engine, settings.convention) = (engine, convention);
    settings.budget = settings.budget.with_memory(64 << 20);
    Solver::new(settings)
}

fn rows(
    solver: &mut Solver,
    text: &str,
    target: Target,
) -> Result<Vec<(Outcome, Option<String>)>, String> {
    let (table, mut rows) = (solver.table(text).map_err(|error| error.to_string())?, Vec::new());
    let keep = |row: &grundy::Row| {
        rows.push((row.outcome(), row.grundy().map(ToString::to_string)));
        ControlFlow::Continue(())
    };
    solver.rows(&table, target, keep).map_err(|error| error.to_string())?;
    Ok(rows)
}

#[test]
fn the_examples_equal_the_built_in_games() {
    let cases = [
        ("kayles", "kayles", "0..22"),
        ("wythoff", "wythoff", "0..30 0..40"),
        ("squares", "subtract:squares", "0..300"),
        ("fibonacci_nim", "fibonacci-nim", "0..60"),
    ];
    for (file, game, ranges) in cases {
        for convention in [Convention::Normal, Convention::Misere] {
            for (engine, target) in ENGINES
                .into_iter()
                .flat_map(|engine| [(engine, Target::Grundy), (engine, Target::Outcome)])
            {
                let mut solver = with_engine(engine, convention);
                let expected = rows(&mut solver, &format!("{game} {ranges}"), target).unwrap();
                assert_eq!(
                    rows(&mut solver, &format!("{} {ranges}", example(file)), target).unwrap(),
                    expected,
                    "{file} {engine:?}"
                );
            }
        }
    }
}

#[test]
fn a_file_saved_any_way_works() {
    let plain = "def moves(n):  # größer\n\tfor k in (1, 2):\n\t\tif k <= n:\n\t\t\tyield n - k\n";
    let utf16: Vec<u8> =
        format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = plain.chars().map(|character| character as u8).collect();
    for bytes in [
        plain.into(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
        utf16,
        latin1,
    ] {
        let (_file, path) = saved(bytes);
        assert_eq!(
            solve_with(&mut solver(false), &format!("{path} 10^18+1")).grundy,
            Some(2u32.into())
        );
    }
}

#[test]
fn moves_of_every_kind_of_position_read_back() {
    let (_file, odd) = saved(
        "def moves(p):\n    if p[0]:\n        yield (p[0] - 1, \"it's \\\"\\\\\\n + nim\", None, True, -2.5, frozenset({1, 2}), ((),), -10**30)\n",
    );
    let positions = [
        format!("{odd} (1,)"),
        format!("{} [1,4,7]", example("silver_dollar")),
        format!("{} oo.o.oo", example("pegs")),
        format!("{}:FACTOR=3 20+nim 1", example("fibonacci_nim")),
    ];
    for text in positions {
        let solution = solve_with(&mut solver(false), &text);
        assert!(!solution.moves.is_empty(), "{text}");
        for winning in solution.moves {
            let reply = solve_with(&mut solver(false), &winning.to.to_string());
            assert_eq!(
                (reply.outcome, reply.position.to_string()),
                (Some(Outcome::Loss), winning.to.to_string())
            );
        }
    }
}

#[test]
fn overflow_continues_exactly() {
    let (_file, path) =
        saved("def moves(n):\n    if 0 < n < 3 ** 39 * 3 ** 10:\n        yield n * 3\n");
    for engine in ENGINES {
        let values = rows(
            &mut with_engine(engine, Convention::Normal),
            &format!("{path} 0..3"),
            Target::Outcome,
        )
        .unwrap();
        assert_eq!(
            values.iter().map(|row| row.0.as_str()).collect::<Vec<_>>(),
            ["loss", "win", "win", "loss"]
        );
    }
}

#[test]
fn faults_and_runaways_say_where() {
    let cases = [
        ("def moves(n):\n    yield n - 3\n", "5..5", "-> -1"),
        ("def moves(n):\n    if n:\n        yield n - 1 + 0 // (n - 4)\n", "0..9", "0 // (n - 4)"),
        ("import os\ndef moves(n):\n    return [os]\n", "0..1", "os"),
    ];
    for (source, range, cause) in cases {
        let (_file, path) = saved(source);
        for (engine, target) in ENGINES
            .into_iter()
            .flat_map(|engine| [(engine, Target::Grundy), (engine, Target::Outcome)])
        {
            let message = rows(
                &mut with_engine(engine, Convention::Normal),
                &format!("{path} {range}"),
                target,
            )
            .unwrap_err();
            assert!(message.contains(cause), "{engine:?}: {message}");
        }
    }
}

#[test]
fn a_verdict_is_never_flipped_and_joins_no_sum() {
    let (_file, path) = saved(
        "def terminal(n):\n    return {0: 'loss', 1: 'draw', 2: 'win'}.get(n)\ndef moves(n):\n    yield n - 3\n",
    );
    for is_misere in [false, true] {
        let outcomes =
            rows(&mut solver(is_misere), &format!("{path} 0..5"), Target::Grundy).unwrap();
        assert_eq!(
            outcomes,
            [
                Outcome::Loss,
                Outcome::Draw,
                Outcome::Win,
                Outcome::Win,
                Outcome::Draw,
                Outcome::Loss
            ]
            .map(|outcome| (outcome, None))
        );
    }
    assert!(
        solver(false)
            .position(&format!("{path} 3 + nim 1"))
            .unwrap_err()
            .to_string()
            .contains("joins no sum")
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rules_with_cycles_equal_their_graph(edges in vec(vec(0..8usize, 0..3), 8), is_misere: bool) {
        let (_rules, rules) = saved(format!("EDGES = {edges:?}\ndef moves(v):\n    return EDGES[v]\n"));
        let listed = edges.iter().enumerate().flat_map(|(from, targets)| targets.iter().map(move |to| format!("{from} {to}\n")));
        let (_graph, graph) = saved(listed.chain((0..8).map(|vertex| format!("99 {vertex}\n"))).collect::<String>());
        let convention = if is_misere { Convention::Misere } else { Convention::Normal };
        let mut settings = Settings::default();
        (settings.convention, settings.header) = (convention, grundy::Header::Absent);
        for ranges in ["0..7", "0..7 0..7"] {
            let expected = rows(&mut Solver::new(settings.clone()), &format!("graph:{graph} {ranges}"), Target::Grundy).unwrap();
            for engine in ENGINES {
                assert_eq!(rows(&mut with_engine(engine, convention), &format!("{rules} {ranges}"), Target::Grundy).unwrap(), expected);
            }
        }
        let mut detail = Detail::default();
        (detail.line, detail.target) = (true, Target::Outcome);
        for vertex in 0..8 {
            let mut solver = solver(is_misere);
            let position = solver.position(&format!("{rules} {vertex}")).unwrap();
            let solution = solver.solve(&position, detail).unwrap();
            assert_eq!(solution.line.unwrap().complete, solution.outcome != Some(Outcome::Draw));
        }
    }
}

#[test]
fn texts_stand_in_for_files_and_can_be_replaced() {
    let mut solver = Solver::default();
    let mut value_with = |path, text, position| {
        solver.set_file(path, text);
        let position = solver.position(position).unwrap();
        solver.solve(&position, Detail::default()).unwrap().grundy.unwrap().to_string()
    };
    assert_eq!(value_with("mine.py", "def moves(n): return range(n)", "mine.py 7"), "7");
    assert_eq!(value_with("mine.py", "def moves(n): return range(n)[-2:]", "mine.py 7"), "1");
    assert_eq!(value_with("edges", "a b\nb c\na c\n", "graph:edges a"), "2");
}

#[test]
fn whole_numbers_are_read_exactly_however_they_are_written() {
    let mut solver = solver(false);
    solver.set_file("any.py", "def moves(x): return []");
    let exact = [
        ("1e+18", "1000000000000000000"),
        ("1.5e18", "1500000000000000000"),
        ("1.000000000000000001E+18", "1000000000000000001"),
        ("-2.5e1", "-25"),
        ("9007199254740993.0", "9007199254740993"),
        ("(1e+2,0.5)", "(100, 0.5)"),
    ];
    let floats = ["2.0", "0.125", "1.125", "-1.5", "1e-07", "0.1"].map(|text| (text, text));
    for (typed, read) in exact.into_iter().chain(floats) {
        let position = solver.position(&format!("any.py {typed}")).unwrap();
        assert_eq!(position.to_string(), format!("any.py {read}"));
    }
    for rounded in ["1.e18", "9007199254740993.", "90071992547409930e-1"] {
        assert!(solver.position(&format!("any.py {rounded}")).is_err(), "{rounded}");
    }
    assert!(solver.position("any.py .1e19").unwrap_err().to_string().contains(".1e19"));
    assert!(solver.position("any.py 1.000").unwrap_err().to_string().contains("could be 1000"));
}

#[test]
fn a_global_that_start_sets_spoils_no_later_answer() {
    let (_file, path) = saved(
        "K = 1
def start(n, k):
    global K
    if k > 1: K = k
    return n
def moves(n): return range(max(n - K, 0), n)",
    );
    let value = |solver: &mut Solver, typed: &str| {
        let position = solver.position(&format!("{path} {typed}")).map_err(|it| it.to_string())?;
        let solution = solver.solve(&position, Detail::default()).unwrap();
        Ok::<_, String>(solution.grundy.unwrap().to_string())
    };
    for bits in [0, 11] {
        let solver = &mut common::hasty_solver(false, bits);
        assert_eq!(value(solver, "1003 3").unwrap(), "3");
        assert_eq!(value(solver, "10 3").unwrap(), "2");
        for typed in ["10 5", "10 1", "10"] {
            assert!(value(solver, typed).unwrap_err().contains("line 4: `start` changes `K`"));
        }
        assert_eq!(value(solver, "2001 3").unwrap(), "1");
        let other = common::solver(false).position(&format!("{path} 10 5")).unwrap();
        let solution = solver.solve(&other, Detail::default()).unwrap();
        assert_eq!(solution.grundy.unwrap().to_string(), "4");
    }
    let table = |ranges| rows(&mut solver(false), &format!("{path} {ranges}"), Target::Grundy);
    assert_eq!(table("0..9 4").unwrap()[9].1.as_deref(), Some("4"));
    assert!(table("0..9 1..4").unwrap_err().contains("`start` changes `K`"));
}

#[test]
fn compiled_rules_that_never_finish_name_their_line() {
    let (_file, path) = saved("def moves(n):\n    if n: yield n - 1\n    while n == 40: pass");
    let error = rows(&mut solver(false), &format!("{path} 50"), Target::Grundy).unwrap_err();
    assert!(error.contains("line 3: still running") && error.contains("position 40"), "{error}");
}

#[test]
fn data_that_only_main_would_read_gets_a_note() {
    let source = "S, K, seen = [], 0, set()
def moves(n): return [n - k for k in amounts() if k <= n]
def amounts(): return [*S, *range(1, K + 1)]
def read():
    global K
    K = int(input())
if __name__ == '__main__':
    read(); seen.add(1); n = 5
    S.extend(map(int, input().split()))";
    for (game, expected) in
        [("r.py", &["line 6 sets `K`", "line 9 sets `S`"][..]), ("r.py:K=2", &["`S`"])]
    {
        let mut solver = grundy::Solver::default();
        solver.set_file("r.py", source);
        solver.game(game).unwrap();
        let notes: Vec<_> = solver.notes().collect();
        assert_eq!(notes.len(), expected.len(), "{notes:?}");
        assert!(notes.iter().zip(expected).all(|(note, part)| note.contains(part)), "{notes:?}");
    }
}
