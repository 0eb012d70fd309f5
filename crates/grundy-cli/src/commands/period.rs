//! `grundy period`.

use grundy::{Solver, Stop};

use crate::arguments::Period;
use crate::ending::Shortfall;
use crate::terminal::Terminal;

const DEFAULT_LIMIT: u64 = 1_000_000;
const KEYS: &[&str] = &["found", "period", "preperiod", "saltus", "checked_to"];

pub fn run(
    arguments: &Period,
    limit: Option<u64>,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let game = super::read(&arguments.words, KEYS, solver, terminal, Solver::game)?;
    let limit = limit.unwrap_or(DEFAULT_LIMIT);
    let answer = solver.period(&game, limit)?;
    terminal.answer(&answer)?;
    match answer.stop {
        Some(stop) => Err(stop.into()),
        None if answer.found => Ok(()),
        None => Err(Stop::NoPeriod(limit).into()),
    }
}
