//! `grundy check`.

use grundy::{Claim, Solver, Stop, Verdict};

use crate::arguments::{Check, ProofLanguage, target};
use crate::ending::Shortfall;
use crate::terminal::Terminal;

const KEYS: &[&str] = &["verdict", "counterexample", "checked", "theorem", "unproved", "timed_out"];

pub fn run(
    arguments: &Check,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let domain = super::read(&arguments.words, KEYS, solver, terminal, Solver::domain)?;
    let claim = Claim::typed(arguments.formula.trim());
    let check = solver.check(&domain, claim, target(arguments.outcome))?;
    match (arguments.emit, check.verdict) {
        (Some(ProofLanguage::Lean), Some(Verdict::Proved | Verdict::Holds)) => {
            super::lean::print(&check, grundy::Check::lean, solver, terminal)?
        }
        _ => terminal.answer(&check)?,
    }
    if check.verdict.is_some() {
        super::guess::suggest_flag(check.proof_limit.as_ref(), check.timed_out, terminal);
    }
    match (check.verdict, check.stop) {
        (Some(Verdict::Refuted), _) => Err(Shortfall::Refuted),
        (None, Some(stop)) => Err(stop.into()),
        (None, None) => Err(Shortfall::BadInput(format!("{domain} holds no position"))),
        (_, None | Some(Stop::Time)) => Ok(()),
        (_, Some(stop)) => Err(Shortfall::Partial(stop)),
    }
}
