//! Breadth-first search for the positions and moves of a graph.

use grundy_core::{Budget, Halt, Stop, finished};

use super::{Edge, GameGraph};
use crate::error::{Error, InputError};
use crate::game::{Component, Game, Position, State};

/// A position, as what has become of each component of the start. Keeping these apart makes a sum
/// the product of its components.
pub(super) struct Reached {
    factors: Vec<Vec<State>>,
    distance: usize,
    pub is_cut_off: bool,
}

impl Reached {
    fn parts<'a>(&'a self, start: &'a Position) -> impl Iterator<Item = (&'a Game, &'a [State])> {
        start.components.iter().zip(&self.factors).map(|(first, parts)| (&first.game, &parts[..]))
    }

    pub fn position(&self, start: &Position) -> Position {
        // A game that asks for misère play still does so once nothing of it is left.
        let Some(anchor) = start.games().max_by_key(|game| game.facts().is_misere) else {
            return start.clone();
        };
        let mut position = Position::of(anchor, Vec::new());
        self.parts(start).for_each(|(game, parts)| position.add(game, parts.to_vec()));
        position
    }

    /// Such as `1+2, (3 5)`: commas between the components, and `+` between the pieces of one.
    pub fn label(&self, start: &Position) -> String {
        let factor = |(game, parts): (&Game, &[State])| {
            let is_alone = self.factors.len() == 1 && parts.len() == 1;
            let write = |part| match game.notation().write(part) {
                text if is_alone || !text.contains(' ') || text.starts_with(['(', '"']) => text,
                text => format!("({text})"),
            };
            match parts {
                [] => "0".to_owned(),
                _ => parts.iter().map(write).collect::<Vec<_>>().join("+"),
            }
        };
        match self.factors[..] {
            [] => "0".to_owned(),
            _ => self.parts(start).map(factor).collect::<Vec<_>>().join(", "),
        }
    }
}

/// The pieces of one component in a fixed order, without empty heaps.
fn canonical(game: &Game, parts: Vec<State>, budget: &Budget) -> Result<Vec<State>, Stop> {
    let mut kept = Vec::new();
    for state in parts {
        let text = game.notation().write(&state);
        let component = Component { game: game.clone(), state };
        if text != "0"
            || game.facts().has_verdicts
            || game.is_scored()
            || component.has_move(budget)?
        {
            kept.push(((text.len(), text), component.state));
        }
    }
    kept.sort_by(|left, right| left.0.cmp(&right.0));
    Ok(kept.into_iter().map(|(_, state)| state).collect())
}

pub(super) fn explore(
    start: &Position,
    depth: Option<usize>,
    budget: &Budget,
) -> Result<(Vec<Reached>, Vec<Edge>), Error> {
    let factors = (start.components.iter())
        .map(|first| canonical(&first.game, vec![first.state.clone()], budget))
        .collect::<Result<_, _>>()?;
    let mut nodes = vec![Reached { factors, distance: 0, is_cut_off: false }];
    let mut edges = Vec::new();
    let mut meter = budget.meter("moves");
    let mut from = 0;
    while let Some(node) = nodes.get(from) {
        let (position, factors, distance) =
            (node.position(start), node.factors.clone(), node.distance);
        let places: Vec<_> = (factors.iter().enumerate())
            .flat_map(|(factor, parts)| (0..parts.len()).map(move |part| (factor, part)))
            .collect();
        let is_over = match &position.components[..] {
            [only] => only.rules().verdict(&only.state, budget)?.is_some(),
            _ => false,
        };
        if !is_over && depth == Some(distance) {
            nodes[from].is_cut_off = !finished(position.steps(budget, &mut |_| Err(Halt::Enough)))?;
        } else if !is_over {
            let flow = position.steps(budget, &mut |step| {
                meter.advance(1)?;
                let (factor, part) = places[step.index];
                let (mut next, mut parts) = (factors.clone(), factors[factor].clone());
                parts.splice(part..=part, step.parts);
                next[factor] = canonical(&start.components[factor].game, parts, budget)?;
                let to = nodes.iter().position(|node| node.factors == next).unwrap_or_else(|| {
                    nodes.push(Reached {
                        factors: next,
                        distance: distance + 1,
                        is_cut_off: false,
                    });
                    nodes.len() - 1
                });
                if !edges.contains(&Edge { from, to }) {
                    edges.push(Edge { from, to });
                }
                if nodes.len() > GameGraph::MOST_POSITIONS || edges.len() > GameGraph::MOST_MOVES {
                    return Err(Halt::Enough);
                }
                Ok(())
            });
            if !finished(flow)? {
                return Err(too_large(nodes.len(), distance).into());
            }
        }
        from += 1;
    }
    Ok((nodes, edges))
}

fn too_large(positions: usize, fitting_depth: usize) -> InputError {
    let excess = if positions > GameGraph::MOST_POSITIONS {
        format!("{} positions", GameGraph::MOST_POSITIONS)
    } else {
        format!("{} moves", GameGraph::MOST_MOVES)
    };
    let help = match fitting_depth {
        0 => "even a depth of 1 is too large; start from a smaller position".to_owned(),
        depth => format!("a depth of {depth} draws as many of the first moves as fit"),
    };
    InputError::new(format!("the graph has more than {excess}, too many to read")).help(help)
}
