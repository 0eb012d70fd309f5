//! Native code against the interpreter, on the programs on which that agrees with CPython.

use std::sync::Arc;

use grundy_core::{Budget, Game, Stop, finished};
use grundy_rules::{CompiledRules, Datum, Position, RuleFile};

use crate::differential::IMPORTS;
use crate::random;

/// Makes a game of a program. Its one move shows the types and the order of all that `f` gives.
const AS_GAME: &str = "
def shown(x):
    if isinstance(x, (tuple, list, set, frozenset, range)):
        return isinstance(x, (list, set)), tuple(shown(item) for item in x)
    if isinstance(x, dict):
        return 'dict', shown(list(x.items()))
    return repr(x) if isinstance(x, float) else x
def moves(n): return [shown(f())]";

pub fn eager_budget() -> Budget {
    Budget::default().with_lowered_thresholds(64)
}

pub fn options(
    game: &impl Game<Position = Position>,
    position: &Position,
) -> Result<Vec<Vec<Position>>, String> {
    let mut all = Vec::new();
    let flow = game.options(position, &eager_budget(), &mut |parts| {
        all.push(parts.to_vec());
        Ok(())
    });
    finished(flow).map(|_| all).map_err(|stop: Stop| stop.to_string())
}

/// Whether native code gave the answer. `None` if the program is no game.
fn runs_natively(program: &str) -> Option<bool> {
    let load =
        || RuleFile::load("case.py", &format!("{IMPORTS}{program}{AS_GAME}"), &[], &eager_budget());
    let (plain, compiled) = (load().ok()?, CompiledRules::new(Arc::new(load().ok()?)));
    let position = Position::from_arguments(&[Datum::None]);
    // The first answer is the interpreter's.
    let answers = [(); 2].map(|()| (options(&compiled, &position), options(&plain, &position)));
    assert_eq!(answers[1].0, answers[1].1, "{program}");
    assert_eq!(compiled.file().difference(), None, "{program}");
    answers[1].0.is_ok().then_some(compiled.obstacle().is_none())
}

fn compare(programs: impl Iterator<Item = String>, least_native_percent: usize) {
    let runs: Vec<_> = programs.filter_map(|program| runs_natively(&program)).collect();
    let native = runs.iter().filter(|&&is_native| is_native).count();
    assert!(100 * native > least_native_percent * runs.len(), "only {native} of {}", runs.len());
}

fn compare_random(
    count: u64,
    program: fn(&mut fastrand::Rng) -> String,
    least_native_percent: usize,
) {
    let count = std::env::var("RANDOM_PROGRAMS").map_or(count, |count| count.parse().unwrap());
    compare(
        (0..count).map(|seed| program(&mut fastrand::Rng::with_seed(seed))),
        least_native_percent,
    );
}

#[test]
fn expressions_agree() {
    let lines = include_str!("expressions.txt").lines();
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    compare(lines.map(|line| format!("def f(): return ({line})")), 40);
}

#[test]
fn what_board_games_use_needs_no_interpreter() {
    for line in include_str!("native.txt").lines().filter(|line| !line.starts_with('#')) {
        assert_eq!(runs_natively(&format!("def f(): return ({line})")), Some(true), "{line}");
    }
}

#[test]
fn programs_agree() {
    compare(include_str!("programs.txt").split("\n---\n").map(String::from), 20);
}

#[test]
fn random_programs_agree() {
    compare_random(25, random::program, 20);
}

#[test]
fn random_sets_keep_their_order() {
    compare_random(25, random::sets, 10);
}

#[test]
fn random_texts_and_masks_agree() {
    compare_random(60, random::texts_and_masks, 80);
}
