//! `grundy period`.

use grundy::Solver;

use crate::arguments::Period;
use crate::ending::Shortfall;
use crate::terminal::Terminal;

const KEYS: &[&str] = &["found", "period", "preperiod", "saltus", "checked_to"];

pub fn run(arguments: &Period, solver: &mut Solver, terminal: &mut Terminal) -> Result<(), Shortfall> {
    let game = super::read(&arguments.words, KEYS, solver, terminal, Solver::game)?;
    let answer = solver.period(&game, arguments.limit)?;
    terminal.answer(&answer)?;
    match answer.stop {
        Some(stop) => Err(stop.into()),
        None if answer.found => Ok(()),
        None => Err(Shortfall::NotFound(format!("the limit of heap {} was reached; --limit raises it", arguments.limit))),
    }
}
