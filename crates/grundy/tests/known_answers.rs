//! Answers that are published, or that published solutions get wrong.

mod common;

use std::ops::ControlFlow;

use common::{seeded, solve_with, solver};
use grundy::{Batch, BatchForm, Outcome, Solver, Target};
use proptest::collection::vec;
use proptest::prelude::*;

#[test]
fn the_cases_in_the_text_file_hold() {
    for line in
        include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
    {
        let (question, expected) = line.split_once(" | ").unwrap();
        let solution = solve_with(
            &mut solver(question.ends_with("--misere")),
            question.trim_end_matches("--misere"),
        );
        let moves: Vec<_> = solution.moves.iter().map(|winning| winning.to.to_string()).collect();
        let moves = if solution.moves_complete { moves.join("; ") } else { "?".to_owned() };
        let value = solution.grundy.map_or("-".to_owned(), |value| value.to_string());
        assert_eq!(
            format!("{} | {value} | {moves}", solution.outcome.unwrap()).trim(),
            expected,
            "{question}"
        );
    }
}

#[test]
fn winning_moves_on_huge_heaps_read_back_as_losses() {
    let games = [
        "kayles 10^18",
        "0.137 10^40+3",
        "lasker 10^30 12345",
        "empty-and-divide 10^30 3 + nim 5",
        "nim 3 5 + wythoff 2 7 + kayles 10^18",
    ];
    for text in games {
        let mut solver = Solver::default();
        let solution = solve_with(&mut solver, text);
        assert!(!solution.moves.is_empty(), "{text}");
        for winning in solution.moves {
            assert_eq!(
                solve_with(&mut solver, &winning.to.to_string()).outcome,
                Some(Outcome::Loss)
            );
        }
    }
}

/// The octal periods are from A. Flammenkamp's tables of octal games.
#[test]
fn periods_are_the_least() {
    for (text, preperiod, period) in [
        ("subtract:1,2", 0u32, 3u32),
        ("kayles", 71, 12),
        ("0.156", 3479, 349),
        ("4.344", 998, 51),
        ("lasker", 1, 4),
    ] {
        let mut solver = Solver::default();
        let game = solver.game(text).unwrap();
        let answer = solver.period(&game, 20_000).unwrap();
        assert_eq!(
            (answer.preperiod, answer.period),
            (Some(preperiod.into()), Some(period.into())),
            "{text}"
        );
    }
}

fn values(text: &str) -> Vec<(String, u32)> {
    let (mut solver, mut rows) = (Solver::default(), Vec::new());
    let table = solver.table(text).unwrap();
    let keep = |row: &grundy::Row| {
        rows.push((row.position().to_string(), row.grundy().unwrap().to_u32().unwrap()));
        ControlFlow::Continue(())
    };
    solver.rows(&table, Target::Grundy, keep).unwrap();
    rows
}

#[test]
fn two_games_that_agree_for_long_first_differ_at_519() {
    let pairs =
        values("0.161 0..600").into_iter().zip(values("0.36 0..600")).map(|(a, b)| (a.1, b.1));
    assert_eq!(pairs.enumerate().find(|(_, (a, b))| a != b), Some((519, (2, 4))));
}

#[test]
fn tables_filled_in_runs_equal_single_answers() {
    for text in [
        "wythoff 3..9 5..30",
        "wythoff 20..22 0..4",
        "kayles 10^18..10^18+30",
        "0.6 65530..65540",
        "0.156 0..70000",
    ] {
        let mut solver = Solver::default();
        for (position, value) in values(text).into_iter().rev().take(200) {
            let mut detail = grundy::Detail::default();
            (detail.moves, detail.search) = (0, true);
            let position = solver.position(&position).unwrap();
            assert_eq!(solver.solve(&position, detail).unwrap().grundy, Some(value.into()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_batch_shortcut_equals_the_whole_solver(
        name in prop::sample::select(&["nim", "bash:4", "lasker", "kayles"][..]),
        lines in vec(vec(prop_oneof![0..6u64, u64::MAX - 3.., any::<u64>()], 1..4), 1..10),
    ) {
        let input: String = lines.iter().map(|heaps| heaps.iter().map(|heap| format!("{heap} ")).collect::<String>() + "\n").collect();
        let mut solver = Solver::default();
        let game = solver.game(name).unwrap();
        let mut batch = Batch::new(input.as_bytes(), BatchForm::Lines, &game);
        for line in input.lines() {
            let outcome = batch.next_case().unwrap().unwrap().outcome(&game, &mut solver).unwrap();
            assert_eq!(Some(outcome), solve_with(&mut solver, &format!("{name} {line}")).outcome);
        }
    }
}
