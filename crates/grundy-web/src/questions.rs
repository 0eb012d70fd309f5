//! What the page can ask.

use grundy::{Claim, Detail, Language, Solver, Target};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::chart::{Subject, chart};
use crate::failure::Failure;
use crate::host::{Context, restart_clock};
use crate::play::Turn;
use crate::rules::rules;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Games {},
    Solve { position: String, line: bool },
    Chart(Subject),
    Period { game: String },
    Guess { domain: String, values: bool },
    Check { domain: String, values: bool, formula: String },
    Lean { domain: String, values: bool, formula: Option<String> },
    Graph { position: String, depth: Option<usize> },
    Remoteness { position: String },
    Play(Turn),
    Hint(Turn),
    Why(Turn),
}

impl Question {
    pub fn answer(self, context: Context) -> Result<Value, Failure> {
        match self {
            Self::Games {} => Ok(json!(grundy::games())),
            Self::Solve { position, line } => solve(&mut context.solver(), &position, line),
            Self::Chart(subject) => chart(&mut context.solver(), &subject),
            Self::Period { game } => period(&mut context.solver(), &game),
            Self::Guess { domain, values } => guess(&mut context.solver(), &domain, values),
            Self::Check { domain, values, formula } => {
                check(&mut context.solver(), &domain, values, &formula)
            }
            Self::Lean { domain, values, formula } => {
                lean(&mut context.solver(), &domain, values, formula.as_deref())
            }
            Self::Graph { position, depth } => graph(&mut context.solver(), &position, depth),
            Self::Remoteness { position } => remoteness(&mut context.solver(), &position),
            Self::Play(turn) => turn.view(context),
            Self::Hint(turn) => turn.ask(context, |game, solver| {
                let (text, good) = game.hint_with_move(solver)?;
                Ok(json!({ "text": text, "move": good }))
            }),
            Self::Why(turn) => turn.ask(context, |game, solver| Ok(game.why(solver)?.into())),
        }
    }
}

pub fn target(values: bool) -> Target {
    if values { Target::Grundy } else { Target::Outcome }
}

fn solve(solver: &mut Solver, text: &str, line: bool) -> Result<Value, Failure> {
    let position = solver.position(text)?;
    let mut detail = Detail::default();
    (detail.explain, detail.line) = (true, line);
    let solution = solver.solve(&position, detail)?;
    Ok(json!({
        "solution": solution,
        "game": position.game().to_string(),
        "rules": rules(&position, solver),
        "misere": solution.convention == grundy::Convention::Misere,
        "stop": Failure::of_stop(solution.stop.as_ref()),
    }))
}

fn remoteness(solver: &mut Solver, text: &str) -> Result<Value, Failure> {
    let position = solver.position(text)?;
    let mut detail = Detail::default();
    (detail.remoteness, detail.line) = (true, true);
    let solution = solver.solve(&position, detail)?;
    Ok(json!({ "solution": solution, "stop": Failure::of_stop(solution.stop.as_ref()) }))
}

fn graph(solver: &mut Solver, text: &str, depth: Option<usize>) -> Result<Value, Failure> {
    let position = solver.position(text)?;
    let graph = solver.game_graph(&position, depth)?;
    Ok(json!({ "svg": graph.svg(), "text": graph.to_string() }))
}

fn period(solver: &mut Solver, text: &str) -> Result<Value, Failure> {
    let game = solver.game(text)?;
    let found = solver.period(&game, game.usual_period_limit())?;
    Ok(json!({ "text": found.to_string(), "stop": Failure::of_stop(found.stop.as_ref()) }))
}

fn guess(solver: &mut Solver, text: &str, values: bool) -> Result<Value, Failure> {
    let domain = solver.domain(text)?;
    let guess = solver.guess(&domain, target(values))?;
    Ok(json!({
        "guess": guess,
        "text": guess.to_string(),
        "cpp": guess.code(Language::Cpp),
        "stop": Failure::of_stop(guess.stop.as_ref()),
    }))
}

fn check(solver: &mut Solver, text: &str, values: bool, formula: &str) -> Result<Value, Failure> {
    let domain = solver.domain(text)?;
    let check = solver.check(&domain, Claim::Expression(formula), target(values))?;
    Ok(json!({
        "check": check,
        "text": check.to_string(),
        "stop": Failure::of_stop(check.stop.as_ref()),
    }))
}

/// The page keeps no answers, so the theorem is found again: the user's own, if there is a `formula`.
fn lean(
    solver: &mut Solver,
    text: &str,
    values: bool,
    formula: Option<&str>,
) -> Result<Value, Failure> {
    let domain = solver.domain(text)?;
    let written = if let Some(formula) = formula {
        let check = solver.check(&domain, Claim::Expression(formula), target(values))?;
        restart_clock();
        check.lean(&solver.settings().budget)
    } else {
        let guess = solver.guess(&domain, target(values))?;
        restart_clock();
        guess.lean(&solver.settings().budget)
    };
    Ok(match written {
        Ok(code) => json!({ "code": code, "reason": null }),
        Err(reason) => json!({ "code": null, "reason": reason.to_string() }),
    })
}
