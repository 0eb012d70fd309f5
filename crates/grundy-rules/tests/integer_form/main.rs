//! Integer rules mean the same in CPython, in the interpreter and in native code.

mod heap_games;
mod obstacles;
mod programs;

use std::process::Command;

use grundy_core::{Budget, Game};
use grundy_rules::integer::{Goal, IntegerSolver, Shape, Step, Tuning, specialise};
use grundy_rules::{Datum, RuleFile};

/// Prints the options of each program at each position, a line each, or `fault`.
const REFERENCE: &str = r#"
import ast, sys, types
sys.modules["grundy"] = types.SimpleNamespace(Sum=lambda *parts: {"parts": parts})
points, *programs = open(sys.argv[1]).read().split("\n---\n")
for program in programs:
    scope = {}
    exec(program, scope)
    for point in ast.literal_eval(points):
        try:
            options = [move["parts"] if isinstance(move, dict) else [tuple(move)] for move in scope["moves"](*point)]
            legal = scope.get("legal", lambda *_: True)
            print([[tuple(part) for part in parts] for parts in options if all(legal(*part) for part in parts)])
        except Exception:
            print("fault")
"#;

const POINTS: [[i64; 2]; 7] =
    [[0, 0], [1, 2], [7, 3], [-4, 5], [12, -9], [3_000_000_000, 6], [i64::MAX, i64::MIN]];

fn load(source: &str) -> RuleFile {
    RuleFile::load("rules.py", source, &[], &Budget::default())
        .unwrap_or_else(|fault| panic!("{fault}"))
}

fn printed(options: Vec<Vec<Vec<Datum>>>) -> String {
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    list(
        options
            .into_iter()
            .map(|parts| {
                list(parts.into_iter().map(|part| Datum::Tuple(part).to_string()).collect())
            })
            .collect(),
    )
}

fn interpreted(file: &RuleFile, point: &[i64]) -> String {
    let mut options = Vec::new();
    let flow =
        file.options(&Shape::flat(point.len()).position(point), &Budget::default(), &mut |parts| {
            options.push(parts.iter().map(|part| part.arguments()).collect());
            Ok(())
        });
    flow.map_or("fault".to_owned(), |()| printed(options))
}

/// How many of the points native code answered, and did not leave to the interpreter.
fn check_against_python(programs: &[String]) -> usize {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, format!("{POINTS:?}\n---\n{}", programs.join("\n---\n"))).unwrap();
    let output = Command::new("python3").args(["-c", REFERENCE]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let expected = String::from_utf8(output.stdout).unwrap();
    let (mut expected, mut native_answers, budget) = (expected.lines(), 0, Budget::default());
    for program in programs {
        let file = load(program);
        let rules = specialise(&file, &Shape::flat(2), &budget).ok();
        assert_eq!(file.difference(), None, "{program}");
        let mut solver =
            rules.map(|rules| IntegerSolver::new(&rules, Goal::Grundy, Tuning::default()));
        for point in POINTS {
            let expected = expected.next().unwrap();
            assert_eq!(
                interpreted(&file, &point),
                expected,
                "interpreted at {point:?}:\n{program}"
            );
            if let Some(Ok(options)) = solver.as_mut().map(|solver| solver.options(&point, &budget))
            {
                let as_data = |part: Vec<i64>| {
                    part.into_iter().map(|number| Datum::Int(number.into())).collect()
                };
                let options = options
                    .into_iter()
                    .map(|parts| parts.into_iter().map(as_data).collect())
                    .collect();
                assert_eq!(printed(options), expected, "native at {point:?}:\n{program}");
                native_answers += 1;
            }
        }
    }
    native_answers
}

#[test]
fn random_programs_give_the_same_moves_everywhere() {
    let programs: Vec<_> = (0..300).map(programs::random).collect();
    let native_answers = check_against_python(&programs);
    assert!(
        native_answers > programs.len() * POINTS.len() / 3,
        "only {native_answers} native answers"
    );
}

#[test]
fn aliases_and_abandoned_lists_are_not_mistaken() {
    let bodies = [
        "x = [a, b]\n    y = x\n    y[0] = 5\n    yield x",
        "x = [a, b]\n    def f(z):\n        z[1] = 0\n    f(x)\n    yield x",
        "x = [1, 2]\n    for v in x:\n        x[1] = 7\n        yield v, a",
        "out = [(a, b)]\n    if a > 3:\n        return []\n    return out",
        "out = [(a, b)]\n    if a > 3:\n        out = []\n    return out",
        "out = []\n    out.append((a, b))\n    if a > 0:\n        return out\n    out += [(k, k) for k in range(b % 4)]\n    return list(out)",
        "g = (k for k in range(3))\n    yield sum(g), sum(g)",
        "t = 0\n    for v in (t + k for k in range(a % 5)):\n        t += v\n        yield t, v",
        "k = 9\n    for k in range(a % 3):\n        pass\n    yield k, b",
        "x, y = a % 7, b % 5\n    for _ in range(a % 40):\n        x, y = y, x\n    yield x, y",
        "yield int(abs(a) ** 0.5), bin(b).count('1')",
    ];
    assert!(
        check_against_python(&bodies.map(|body| format!("def moves(a, b):\n    {body}\n")))
            >= 4 * POINTS.len() - 4
    );
}

#[test]
fn a_range_with_a_step_is_not_scanned() {
    let body = "def moves(a, b):
    yield int(a in range(0, 10**18, 2)), int(b in range(a, -10**18, -3))
    yield int(b not in range(a, 99, 7)), int(a in range(b, -99, -1))
";
    assert_eq!(check_against_python(&[body.to_owned()]), POINTS.len());
    let rules = specialise(&load(body), &Shape::flat(2), &Budget::default()).unwrap();
    assert!(!rules.moves.iter().any(|step| matches!(step, Step::For { .. } | Step::Labelled(..))));
}

#[test]
fn lists_with_one_owner_are_compiled() {
    let bodies = [
        "out = []\n    for k in range(a % 4): out.append((k, b))\n    return out",
        "out = set()\n    if a % 2 == 0: out.add((0, b))\n    out |= {(k, 0) for k in range(a % 2)}\n    return out",
        "out = ()\n    if a > 0: out += ((0, b),)\n    return out",
        "out = []\n    for k in range(a % 4):\n        p = [a % 9, b % 9]\n        if k: p[0] -= k\n        p[1] += 1\n        out.append(p)\n    return out",
        "p = [a % 9, 1]\n    for k in range(b % 4):\n        p[1] += k\n        yield p",
        "top = 2\n    out = ((k, b) for k in (1, 2) if k <= top)\n    top = 1\n    return out",
        "yield half(a), half(b)\nfrom functools import cache\nhalf = cache(lambda v: v // 2)",
    ];
    for body in bodies {
        let program = format!("def moves(a, b):\n    {body}\n");
        assert_eq!(check_against_python(&[program]), POINTS.len(), "{body}");
    }
}
