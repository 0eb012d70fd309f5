//! From the conditions under which the rules take cells to a list of moves.

use std::collections::BTreeMap;

use grundy_core::boards::{Cells, Placing};

use super::diagram::{ALWAYS, Condition, Diagrams, NEVER};
use super::pattern::Pattern;
use super::{MOST_MOVES, Result, refuse};
use crate::ir::Span;

/// By the cells that are taken: where the rules yield that option, and by which statement.
pub type Yields = BTreeMap<Cells, (Condition, Span)>;

/// It fails unless the moves give the same options as `yields`, in every position of the pattern.
pub fn placings(
    yields: &Yields,
    pattern: &Pattern,
    diagrams: &mut Diagrams,
) -> Result<Vec<Placing>> {
    let (mut moves, is_position) = (Vec::new(), is_position(pattern, diagrams));
    for (&takes, (yielded, place)) in yields {
        // Most moves need just the cells that are free wherever they are yielded.
        let possible = diagrams.and(*yielded, is_position);
        let needed = diagrams.free_throughout(possible);
        let is_legal = diagrams.all(needed, true);
        let needs = match diagrams.and(is_legal, is_position) == possible {
            _ if possible == NEVER => continue,
            true => Ok(vec![needed]),
            false => least_needs(takes, yields, diagrams),
        };
        for needs in needs.map_err(|refusal| refusal.at(place))? {
            if (needs & takes).is_empty() {
                return refuse("a move may leave the position as it is").map_err(|it| it.at(place));
            } else if moves.len() == MOST_MOVES {
                return refuse("there are more than 4,096 moves");
            }
            moves.push(Placing { needs, takes });
        }
    }
    Ok(moves)
}

/// That no item has two of its values taken.
fn is_position(pattern: &Pattern, diagrams: &mut Diagrams) -> Condition {
    match pattern {
        Pattern::Tuple(parts) | Pattern::Letters(parts) => {
            parts.iter().rfold(ALWAYS, |rest, part| {
                let is_so = is_position(part, diagrams);
                diagrams.and(is_so, rest)
            })
        }
        Pattern::Choice { first, taken, .. } => {
            let (mut none, mut at_most_one) = (ALWAYS, ALWAYS);
            for cell in (*first..first + taken.len()).rev() {
                let is_free = diagrams.is_free(cell);
                at_most_one = diagrams.choose(is_free, at_most_one, none);
                none = diagrams.and(is_free, none);
            }
            at_most_one
        }
        _ => ALWAYS,
    }
}

/// Each least set of free cells with which `takes` is yielded. With more free cells it must be
/// yielded too, or else another move that leaves the same.
fn least_needs(takes: Cells, yields: &Yields, diagrams: &mut Diagrams) -> Result<Vec<Cells>> {
    const MOST_WAYS: usize = 64;
    let (yielded, _) = yields[&takes];
    let (mut unexplained, mut all) = (yielded, Vec::new());
    while unexplained != NEVER {
        if all.len() == MOST_WAYS {
            return refuse("whether a move is legal depends on the cells in too many ways");
        }
        let fewest = diagrams.fewest(unexplained, true);
        let needs = fewest.into_iter().filter(|&unknown| unknown < Cells::CAPACITY).collect();
        let is_legal = diagrams.all(needs, true);
        let (mut missing, mut others) = (diagrams.and(is_legal, !yielded), yields.iter());
        while missing != NEVER {
            let Some((&other, &(condition, _))) = others.next() else {
                return refuse("a move needs a cell to be taken");
            };
            if (needs & (takes ^ other)).is_empty() {
                let leaves_the_same = diagrams.all(takes ^ other, false);
                let stands_in = diagrams.and(condition, leaves_the_same);
                missing = diagrams.and(missing, !stands_in);
            }
        }
        unexplained = diagrams.and(unexplained, !is_legal);
        all.push(needs);
    }
    Ok(all)
}
