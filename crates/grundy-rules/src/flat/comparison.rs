//! Compares what the compiled rules say of a position with what the interpreter says.

use grundy_core::{Budget, Flow, Game, Halt, Points, Stop};

use super::runtime::{Bail, Flat, Runtime};
use crate::{Position, RuleFile};

/// The options of a position that has more are not compared.
const MOST_OPTIONS: usize = 1 << 12;

/// A bail is no answer, and so no difference.
pub fn agree(
    runtime: &Runtime,
    file: &RuleFile,
    position: &[u8],
    budget: &Budget,
) -> Result<bool, Stop> {
    // The comparison is no part of any method's work.
    let (budget, original) = (&budget.unrationed(), &Position::from_encoding(position));
    let options = || {
        let mut options = Vec::new();
        let visit = &mut |points: &Points, parts: &[&[u8]]| {
            let parts = parts.iter().map(|part| Position::from_encoding(part));
            keep(&mut options, (points.clone(), parts.collect()))
        };
        runtime.options(position, &mut 0, visit)?.map(|()| options).map_err(|_| Bail)
    };
    let original_options = || {
        let mut options = Vec::new();
        let flow = file.scored_options(original, budget, &mut |points, parts| {
            keep(&mut options, (points.clone(), parts.to_vec()))
        });
        grundy_core::finished(flow).map(|_| options)
    };
    Ok(alike(runtime, || runtime.is_legal(position), || file.is_legal(original, budget))?
        && alike(runtime, || runtime.verdict(position), || file.verdict(original, budget))?
        && alike(runtime, || runtime.canonical(position), || file.canonical(original, budget))?
        && alike(runtime, options, original_options)?)
}

type Move = (Points, Vec<Position>);

fn keep(options: &mut Vec<Move>, option: Move) -> Flow {
    options.push(option);
    if options.len() < MOST_OPTIONS { Ok(()) } else { Err(Halt::Enough) }
}

fn alike<T: PartialEq>(
    runtime: &Runtime,
    compiled: impl FnOnce() -> Flat<T>,
    interpreted: impl FnOnce() -> Result<T, Stop>,
) -> Result<bool, Stop> {
    let Ok(answer) = runtime.enter(compiled).0 else { return Ok(true) };
    match interpreted() {
        Err(Stop::Fault(_)) => Ok(false),
        original => Ok(original? == answer),
    }
}
