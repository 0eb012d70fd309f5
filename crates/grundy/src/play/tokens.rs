//! The tokens of a game on a graph, all on one drawing of it.

use std::f64::consts::TAU;

use grundy_core::graph::Digraph;
use grundy_core::{Halt, Stop, finished};

use super::{Choice, Diagram};
use crate::game::{Cell, Game, LONGEST_SIDE, Piece, Position, State, Step, Surface};
use crate::markup::clipped;

const LONGEST_NAME: usize = 12;

/// `steps` are all the moves of the position, in the order of their numbers. A game that is not
/// played on a small graph has no diagram.
pub(super) fn diagram(
    position: &Position,
    game: &Game,
    steps: &[Step],
) -> Result<Option<Diagram>, Stop> {
    let (Some(graph), notation) = (&game.facts().graph, game.notation()) else { return Ok(None) };
    let mut vertices: Vec<State> = Vec::new();
    finished(notation.listing(&mut |states| {
        vertices.extend_from_slice(states);
        if vertices.len() <= LONGEST_SIDE { Ok(()) } else { Err(Halt::Enough) }
    }))?;
    if vertices.len() > LONGEST_SIDE {
        return Ok(None);
    }
    let vertices = in_walking_order(graph, &vertices);
    let cell_of = |state: &State| vertices.iter().position(|vertex| vertex == state);
    let tokens = || position.components.iter().filter(|token| token.game == *game);
    let cell = |vertex: &State| {
        let name = clipped(&notation.write(vertex), LONGEST_NAME);
        match tokens().filter(|token| token.state == *vertex).count() {
            0 => Cell { piece: Piece::Empty, name },
            1 => Cell { piece: Piece::Counter, name },
            count => Cell { piece: Piece::Counter, name: format!("{name} ×{count}") },
        }
    };
    let choice = |(step, number): (&Step, usize)| {
        let token = Some(&position.components[step.index]).filter(|token| token.game == *game)?;
        let clicks = vec![cell_of(&token.state)?, cell_of(&step.parts[0])?];
        let (played, typed) = (position.describe(step), format!("#{number}"));
        Some(Choice { played, typed, cells: clicks.clone(), clicks, area: None })
    };
    // On an ellipse, no edge passes through a third vertex, and there is room for wide names.
    let radius = (1.5 * vertices.len() as f64 / TAU).max(1.2);
    let point = |cell: usize| {
        let angle = TAU * cell as f64 / vertices.len() as f64;
        [1.5 * radius * angle.sin(), -radius * angle.cos()]
    };
    let mut links = Vec::new();
    for (from, vertex) in vertices.iter().enumerate() {
        let ends = graph.successors(vertex.get()).iter().filter_map(|&to| cell_of(&State::new(to)));
        links.extend(ends.map(|to| [from, to]));
    }
    let held: Vec<_> = tokens().map(|token| notation.write(&token.state)).collect();
    Ok(Some(Diagram {
        name: game.to_string(),
        position: held.join(" "),
        surface: Surface::Digraph,
        rows: Vec::new(),
        columns: Vec::new(),
        cells: vertices.iter().map(cell).collect(),
        points: (0..vertices.len()).map(point).collect(),
        links,
        tiles: Vec::new(),
        choices: steps.iter().zip(1..).filter_map(choice).collect(),
    }))
}

/// Depth first, so that many edges join neighbours in the order.
fn in_walking_order(graph: &Digraph, vertices: &[State]) -> Vec<State> {
    let mut waiting: Vec<u32> = vertices.iter().rev().map(State::get).collect();
    let mut order = Vec::new();
    while let Some(vertex) = waiting.pop() {
        if !order.contains(&vertex) {
            order.push(vertex);
            waiting.extend(graph.successors(vertex));
        }
    }
    order.into_iter().map(State::new).collect()
}
