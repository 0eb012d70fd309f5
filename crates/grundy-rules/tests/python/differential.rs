//! The interpreter against `python3`.

use std::io::{Seek, Write};
use std::process::Command;

use grundy_core::{Budget, Stop};
use grundy_rules::{Datum, Fault, Module};

use crate::random;

pub const IMPORTS: &str = "import math, operator, heapq, bisect, functools, copy, string
from itertools import *
from collections import Counter, defaultdict, deque, namedtuple
";

fn interpret(program: &str) -> String {
    let (budget, source) = (Budget::default(), format!("{program}\ndef shown(): return repr(f())"));
    let module = Module::load("case.py", &source, &[], &budget);
    match module.and_then(|module| module.call("shown", &[], &budget)) {
        Ok(Datum::Text(text)) => text,
        Err(Stop::Fault(fault)) => fault.downcast_ref::<Fault>().unwrap().message().to_owned(),
        other => format!("{other:?}"),
    }
}

/// Each program defines `f()`.
pub fn by_cpython(programs: &[String]) -> Vec<String> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(programs.join("\x0c").as_bytes()).unwrap();
    input.rewind().unwrap();
    let mut python = Command::new("python3");
    let output = python.args(["-c", include_str!("reference.py")]).stdin(input).output().unwrap();
    let expected: Vec<_> =
        str::from_utf8(&output.stdout).unwrap().lines().map(String::from).collect();
    assert_eq!(expected.len(), programs.len(), "{}", String::from_utf8_lossy(&output.stderr));
    expected
}

/// Gives the programs' answers, once they all agree.
fn compare(programs: &[String]) -> Vec<String> {
    let expected = by_cpython(programs);
    let difference = |(program, expected): (&String, &String)| {
        let (found, program) = (interpret(program), program.trim_start_matches(IMPORTS));
        (found != *expected).then(|| format!("{program}\n python: {expected}\n   ours: {found}\n"))
    };
    let differences: Vec<_> = programs.iter().zip(&expected).filter_map(difference).collect();
    let shown = differences[..differences.len().min(20)].join("\n");
    assert!(differences.is_empty(), "{} differ:\n{shown}", differences.len());
    expected
}

fn compare_random(count: u64, program: fn(&mut fastrand::Rng) -> String) {
    let program = |seed| IMPORTS.to_owned() + &program(&mut fastrand::Rng::with_seed(seed));
    let answers = compare(&(0..count).map(program).collect::<Vec<_>>());
    let faults = answers.iter().filter(|answer| answer.contains("Error")).count();
    assert!(2 * faults < answers.len(), "{faults} programs end early, and so test little");
}

#[test]
fn expressions_agree() {
    let lines = include_str!("expressions.txt").lines().chain(include_str!("native.txt").lines());
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    compare(&lines.map(|line| format!("{IMPORTS}def f(): return ({line})")).collect::<Vec<_>>());
}

#[test]
fn exact_powers_and_logarithms_agree() {
    let cases = [
        "[int((k ** 3) ** (1/3)) for k in range(400)], 125 ** (1/3), 216 ** (1/3)",
        "[int((k ** 5) ** 0.2) for k in range(200)], [(k ** 4) ** 0.25 for k in range(200)]",
        "[math.log2(2 ** k) for k in range(1100)], [math.log10(10 ** k) for k in range(300)]",
        "[int(math.log(b ** k, b)) for b in range(2, 13) for k in range(30)]",
        "[(-2.0) ** k for k in range(-1074, 1024)], [10.0 ** k for k in range(23)]",
        "math.exp(0), math.exp(1), math.exp(-900), math.exp(-math.inf), math.exp(math.inf)",
        "math.log(1), math.log(math.inf), math.log(5e-324), math.log2(5e-324), math.exp(math.nan)",
        "0.5 ** 1e300, (-1.0) ** 1e300, 0.0 ** 0, 2.5 ** 0, (-8.0) ** -1, 0.5 ** math.inf",
        "math.exp(710)",
        "2.0 ** 1024",
    ];
    compare(&cases.map(|case| format!("{IMPORTS}def f(): return ({case})")));
}

/// `decimal` is the reference, since the last bit of CPython's floats depends on its C library.
#[test]
fn powers_and_logarithms_are_the_nearest_floats() {
    let (mut random, mut ours, mut exact) = (fastrand::Rng::with_seed(3), vec![], vec![]);
    for _ in 0..400 {
        let x = format!("{:?}", random.f64() * 10f64.powi(random.i32(-5..12)));
        let y = format!("{:?}", (random.f64() - 0.5) * 40.0);
        ours.push(format!("{x} ** {y}, math.exp({y}), math.log({x}), math.log2({x})"));
        exact.push(format!("D({x}) ** D({y}), D({y}).exp(), D({x}).ln(), D({x}).ln() / D(2).ln()"));
    }
    let program =
        |rows: &[String]| format!("def f(): return [float(v) for v in ({})]", rows.join(","));
    let precise = "import decimal\ndecimal.getcontext().prec = 40\nD = decimal.Decimal\n";
    let expected = by_cpython(&[precise.to_owned() + &program(&exact)]);
    let found = interpret(&(IMPORTS.to_owned() + &program(&ours)));
    assert_eq!(found.split(", ").count(), 1600, "{found}");
    for (found, expected) in found.split(", ").zip(expected[0].split(", ")) {
        assert_eq!(found, expected);
    }
}

/// The values are glibc's. The first two are not the nearest floats.
#[test]
fn log10_rounds_as_the_usual_c_library_does() {
    let cases =
        "int(10 ** math.log10(11)), [math.log10(x) for x in (11, 0.17, 0.5, 1, 5e-324, math.inf)]";
    let expected = "(10, [1.041392685158225, -0.7695510786217261, -0.3010299956639812, 0.0, -323.3062153431158, inf])";
    assert_eq!(interpret(&format!("{IMPORTS}def f(): return {cases}")), expected);
}

#[test]
fn programs_agree() {
    let programs = include_str!("programs.txt").split("\n---\n");
    compare(&programs.map(|program| IMPORTS.to_owned() + program).collect::<Vec<_>>());
}

#[test]
fn random_programs_agree() {
    compare_random(600, random::program);
}

#[test]
fn random_sets_keep_cpython_order() {
    compare_random(400, random::sets);
}

#[test]
fn random_texts_and_masks_agree() {
    compare_random(200, random::texts_and_masks);
}

#[test]
fn random_arithmetic_agrees() {
    compare_random(3000, random::arithmetic);
}
