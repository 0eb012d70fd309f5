//! Integer rules mean the same in CPython, in the interpreter and in native code.

mod heap_games;
mod programs;

use std::process::Command;

use grundy_core::{Budget, Game};
use grundy_rules::integer::{Goal, IntegerSolver, Shape, Tuning, specialise};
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
            options = [move["parts"] if isinstance(move, dict) else [move] for move in scope["moves"](*point)]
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
