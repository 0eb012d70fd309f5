//! `grundy solve`.

use std::io::Write;
use std::path::Path;

use grundy::cluster::Cluster;
use grundy::{Detail, Outcome, Solution, Solver};

use super::output_file::OutputFile;
use crate::arguments::{Shared, Solve, target};
use crate::ending::Shortfall;
use crate::terminal::Terminal;

pub const KEYS: &[&str] = &["position", "outcome", "grundy", "basis", "moves", "moves_complete"];

pub fn run(
    arguments: &Solve,
    cluster: Option<Cluster>,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    let parse = |solver: &mut Solver, text: &str| match cluster {
        Some(cluster) => solver.position_on_cluster(text, cluster),
        None => solver.position(text),
    };
    let position = super::read(&arguments.words, KEYS, solver, terminal, parse)?;
    let certificate = arguments.certificate.as_deref().map(OutputFile::check).transpose()?;
    if certificate.is_some() {
        solver.require_certifiable(&position)?;
    }
    let detail = detail(arguments);
    let solution = if arguments.guess {
        solver.solve_or_guess(&position, detail)
    } else {
        solver.solve(&position, detail)
    };
    let (left, solution) = (solver.leave_cluster(), solution?);
    terminal.answer(&solution)?;
    left?;
    if let Some(file) = certificate {
        certify(&solution, &file, solver, terminal)?;
    }
    match solution.stop {
        Some(stop) if solution.outcome.is_none() => return Err(Shortfall::Stopped(stop)),
        Some(stop) => return Err(Shortfall::Partial(stop)),
        None => {}
    }
    let has_moves = solution.outcome == Some(Outcome::Win) || position.game().is_scored();
    if !terminal.json && !solution.moves_complete && has_moves {
        if solution.moves.len() < detail.moves && !arguments.guess {
            terminal.remark(
                "note",
                "--search looks for moves that no theorem gives, which can take long",
            );
        } else if solution.moves.len() == detail.moves && !arguments.all_moves {
            terminal.remark("note", "--all-moves lists more");
        }
    }
    Ok(())
}

/// Refuses to write a certificate or a record over another file of the same command.
pub fn require_separate_files(arguments: &Solve, shared: &Shared) -> Result<(), Shortfall> {
    let outputs = [&arguments.certificate, &arguments.on_cluster.record];
    if outputs.iter().all(|path| path.is_none()) {
        return Ok(());
    }
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    // A game's file may have a kind before it, parameters after it, and spaces in its name.
    let words = arguments.words.iter();
    let named = words.flat_map(|word| word.split([':', ' ']).chain(word.split(':'))).map(Path::new);
    let mut used: Vec<_> = named.filter(|path| path.is_file()).map(place).collect();
    used.extend(shared.checkpoint.as_deref().map(place));
    for path in outputs.into_iter().flatten() {
        if used.contains(&place(path)) {
            let name = path.display();
            return Err(Shortfall::BadInput(format!("cannot write {name}: this command uses it")));
        }
        used.push(place(path));
    }
    Ok(())
}

fn certify(
    solution: &Solution,
    file: &OutputFile,
    solver: &mut Solver,
    terminal: &mut Terminal,
) -> Result<(), Shortfall> {
    // The answer need not wait for its certificate.
    terminal.flush()?;
    let written = match (&solution.stop, solution.outcome) {
        (Some(stop), None) => Err(stop.clone().into()),
        _ => file.write_with(|file| Ok(solver.certify(solution, file)?)),
    };
    let note = match &written {
        Ok(1) => format!("the certificate in {} lists 1 piece", file.name()),
        Ok(count) => format!("the certificate in {} lists {count} pieces", file.name()),
        Err(_) => "no certificate was written".to_owned(),
    };
    terminal.remark("note", note);
    written.map(drop)
}

pub fn detail(arguments: &Solve) -> Detail {
    let mut detail = Detail::default();
    if arguments.all_moves {
        detail.moves = Detail::ALL_MOVES;
    }
    detail.target = target(arguments.outcome);
    detail.search = arguments.search;
    detail.explain = arguments.explain;
    detail.line = arguments.line;
    detail.remoteness = arguments.remoteness;
    detail
}
