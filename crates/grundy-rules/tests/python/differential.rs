//! The interpreter against `python3`.

use std::io::{Seek, Write};
use std::process::Command;

use grundy_core::{Budget, Stop};
use grundy_rules::{Datum, Fault, Module};

use crate::random;

const IMPORTS: &str = "import math, operator, heapq, bisect, functools
from itertools import *
from collections import Counter, defaultdict, deque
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

/// Each program defines `f()`. Gives the answers, once they all agree.
fn compare(programs: &[String]) -> Vec<String> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(programs.join("\x0c").as_bytes()).unwrap();
    input.rewind().unwrap();
    let mut python = Command::new("python3");
    let output = python.args(["-c", include_str!("reference.py")]).stdin(input).output().unwrap();
    let expected: Vec<_> =
        str::from_utf8(&output.stdout).unwrap().lines().map(String::from).collect();
    assert_eq!(expected.len(), programs.len(), "{}", String::from_utf8_lossy(&output.stderr));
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
    let lines = include_str!("expressions.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    compare(&lines.map(|line| format!("{IMPORTS}def f(): return ({line})")).collect::<Vec<_>>());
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
fn random_arithmetic_agrees() {
    compare_random(3000, random::arithmetic);
}
