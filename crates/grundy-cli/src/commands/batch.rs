//! `grundy solve --batch`.

use std::io::{self, Write};

use grundy::{Batch, BatchForm, Case, Detail, Game, Outcome, Solver};

use super::solve::{KEYS, detail};
use crate::arguments::Solve;
use crate::ending::Shortfall;
use crate::signals;
use crate::terminal::Terminal;

/// What is written for each case.
#[derive(Clone, Copy)]
enum Answer {
    Outcome,
    /// The lead, or else the outcome and the remoteness.
    Number(Detail),
    Whole(Detail),
}

pub fn run(
    arguments: &Solve,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let game = super::read(&arguments.words, KEYS, solver, terminal, Solver::game)?;
    let form = if arguments.count_first { BatchForm::CountFirst } else { BatchForm::Lines };
    let is_detailed = terminal.json || arguments.explain || arguments.line || arguments.all_moves;
    let form_of_answer = match detail(arguments) {
        detail if is_detailed => Answer::Whole(detail),
        mut detail if arguments.remoteness || (game.is_scored() && !arguments.outcome) => {
            detail.moves = 0;
            Answer::Number(detail)
        }
        _ => Answer::Outcome,
    };
    let budget = solver.settings().budget.clone();
    let mut meter = budget.meter("positions");
    let mut batch = Batch::new(io::stdin(), form, &game);
    let (mut bad_cases, mut last_stop) = (0u64, None);
    loop {
        meter.advance(1)?;
        let next = if batch.may_wait() {
            terminal.flush()?;
            budget.check()?;
            signals::waiting(|| batch.next_case())
        } else {
            batch.next_case()
        };
        let Some(case) = next? else { break };
        match answer(&case, &game, form_of_answer, solver, terminal) {
            Ok(()) => {}
            Err(Shortfall::BadInput(message)) => {
                bad_cases += 1;
                terminal.remark("error", message);
            }
            Err(Shortfall::Stopped(stop)) if stop.is_local() => {
                terminal.remark("note", format_args!("line {}: {stop}", case.line()));
                last_stop = Some(stop);
            }
            Err(other) => return Err(other),
        }
    }
    match (bad_cases, last_stop) {
        (0, None) => Ok(()),
        (0, Some(stop)) => Err(stop.into()),
        (1, _) => Err(Shortfall::BadInput("1 position could not be read".to_owned())),
        _ => Err(Shortfall::BadInput(format!("{bad_cases} positions could not be read"))),
    }
}

/// Writes something for every case, so that answers and cases stay in step.
fn answer(
    case: &Case,
    game: &Game,
    form: Answer,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let (Answer::Number(detail) | Answer::Whole(detail)) = form else {
        let outcome = case.outcome(game, solver);
        let word = match &outcome {
            Ok(outcome) => outcome.as_str(),
            Err(error) if error.is_limit() => "unknown",
            Err(_) => "error",
        };
        terminal.write_all(word.as_bytes())?;
        terminal.write_all(b"\n")?;
        return Ok(outcome.map(drop)?);
    };
    match case.solve(game, solver, detail) {
        Ok(solution) if matches!(form, Answer::Number(_)) => {
            match (&solution.lead, solution.outcome, solution.remoteness) {
                (Some(lead), ..) => writeln!(terminal, "{lead}")?,
                (_, Some(outcome), Some(length)) => writeln!(terminal, "{outcome} {length}")?,
                (_, Some(Outcome::Draw), _) => writeln!(terminal, "draw")?,
                _ => {
                    writeln!(terminal, "unknown")?;
                    return solution.stop.map_or(Ok(()), |stop| Err(stop.into()));
                }
            }
            Ok(())
        }
        Ok(solution) => {
            terminal.answer(&solution)?;
            solution
                .stop
                .filter(|_| {
                    solution.outcome.is_none()
                        || (detail.remoteness && solution.remoteness.is_none())
                })
                .map_or(Ok(()), |stop| Err(stop.into()))
        }
        Err(error) if terminal.json => {
            let mut line = super::nulls(KEYS);
            line["error"] = error.to_string().lines().next().into();
            terminal.json_line(&line)?;
            Err(error.into())
        }
        Err(error) => {
            writeln!(terminal, "{}", if error.is_limit() { "unknown" } else { "error" })?;
            Err(error.into())
        }
    }
}
