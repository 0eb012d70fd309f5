//! `--emit lean`, for `guess` and `check`.

use std::fmt::Display;
use std::io::Write;

use grundy::{Budget, NoLeanForm, Solver};
use serde::Serialize;

use crate::ending::Shortfall;
use crate::limits;
use crate::terminal::Terminal;

/// Prints the file, or failing that the usual answer.
pub fn print<A: Display + Serialize>(
    answer: &A,
    lean: fn(&A, &Budget) -> Result<String, NoLeanForm>,
    solver: &Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    // The search for the theorem may have used all the time.
    limits::restart_clock();
    match lean(answer, &solver.settings().budget) {
        Ok(code) if terminal.json => Ok(terminal.json_with_code(answer, code)?),
        Ok(code) => Ok(terminal.write_all(code.as_bytes())?),
        Err(reason) => {
            terminal.answer(answer)?;
            Err(match reason {
                NoLeanForm::Stopped(stop) => stop.into(),
                other => Shortfall::NoLeanForm(other),
            })
        }
    }
}
