//! `grundy period`.

use grundy::{Solver, Stop};

use crate::arguments::Period;
use crate::ending::Shortfall;
use crate::terminal::Terminal;

const KEYS: &[&str] = &["found", "period", "preperiod", "saltus", "checked_to"];

pub fn run(
    arguments: &Period,
    limit: Option<u64>,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let game = super::read(&arguments.words, KEYS, solver, terminal, Solver::game)?;
    let limit = limit.unwrap_or_else(|| game.usual_period_limit());
    let answer = solver.period(&game, limit)?;
    let answer = if arguments.counts { answer.with_counts() } else { answer };
    terminal.answer(&answer)?;
    match answer.stop {
        Some(stop) => Err(stop.into()),
        None if answer.found => Ok(()),
        None => Err(Stop::NoPeriod(limit).into()),
    }
}
