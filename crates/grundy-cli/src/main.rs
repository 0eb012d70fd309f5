//! The `grundy` command.

mod arguments;
mod commands;
mod ending;
mod limits;
mod prompt;
mod terminal;

use std::process::ExitCode;

use arguments::Arguments;
use terminal::Terminal;

fn main() -> ExitCode {
    let Arguments { command, shared } = Arguments::from_environment();
    let mut terminal = Terminal::new(shared.json);
    let mut solver = grundy::Solver::new(limits::settings(&shared, &terminal));
    let result = commands::run(command, &shared, &mut solver, &mut terminal);
    // The system frees large tables faster than their destructors do.
    std::mem::forget(solver);
    ending::report(result, &shared, &mut terminal)
}
