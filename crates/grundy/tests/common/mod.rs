//! What the library's tests share.

#![allow(dead_code, reason = "each test uses only some of it")]

use grundy::{Convention, Detail, Settings, Solution, Solver};
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1901), failure_persistence: None, ..Config::default() }
}

pub fn solver(is_misere: bool) -> Solver {
    hasty_solver(is_misere, 0)
}

/// A solver that switches methods after `2^bits` times less work than usual.
pub fn hasty_solver(is_misere: bool, bits: u32) -> Solver {
    let mut settings = Settings::default();
    settings.convention = if is_misere { Convention::Misere } else { Convention::Normal };
    settings.budget =
        settings.budget.with_lowered_thresholds(bits).with_threads(1 + bits as usize % 2);
    Solver::new(settings)
}

pub fn solve_with(solver: &mut Solver, text: &str) -> Solution {
    let mut detail = Detail::default();
    detail.moves = 1000;
    let position = solver.position(text).unwrap_or_else(|error| panic!("{error}"));
    solver.solve(&position, detail).unwrap()
}
