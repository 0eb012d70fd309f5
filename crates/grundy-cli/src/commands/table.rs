//! `grundy table`.

use std::ops::ControlFlow;

use grundy::{Counting, Error, Row, Solver};

use super::table_formats;
use crate::arguments::{Table, target};
use crate::ending::Shortfall;
use crate::terminal::Terminal;

pub fn run(
    arguments: &Table,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let keys: &[&str] = if arguments.summary {
        &["count", "last", "max", "losses", "basis"]
    } else if arguments.genus {
        &["position", "outcome", "grundy", "genus", "tame"]
    } else {
        &["position", "outcome", "grundy"]
    };
    let table = super::read(&arguments.words, keys, solver, terminal, Solver::table)?;
    let target = solver.attainable_target(table.game(), target(arguments.outcome));
    if arguments.summary {
        let mut counting = Counting::default();
        (counting.copies, counting.modulo) = (arguments.copies, arguments.modulo);
        let counted = solver.count(&table, target, counting);
        if terminal.json && counted.as_ref().is_err_and(Error::is_limit) {
            terminal.json_line(&super::nulls(keys))?;
        }
        let summary = counted?;
        terminal.answer(&summary)?;
        return summary.stop.map_or(Ok(()), |stop| Err(stop.into()));
    }
    let mut format = match arguments.genus {
        true => table_formats::choose_for_genus(arguments.format, &table, terminal)?,
        false => table_formats::choose(arguments.format, &table, target, terminal)?,
    };
    let (mut written, mut is_empty) = (Ok(()), true);
    let write = |row: &Row| {
        (written, is_empty) = (format.row(row), false);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let solved = match arguments.genus {
        true => solver.genus_rows(&table, write),
        false => solver.rows(&table, target, write),
    };
    written?;
    format.finish()?;
    drop(format);
    if terminal.json && is_empty && solved.as_ref().is_err_and(Error::is_limit) {
        terminal.json_line(&super::nulls(keys))?;
    }
    Ok(solved?)
}
