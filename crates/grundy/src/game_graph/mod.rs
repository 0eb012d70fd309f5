//! The graph of the positions that play can reach from one position.

mod dot;
mod explore;
mod layers;
mod layout;
mod svg;
mod text;

use grundy_core::{Convention, Outcome, Stop, Value, finished};

use crate::error::Error;
use crate::game::Position;
use crate::markup::clipped;
use crate::solver::Solver;
use crate::target::Target;

const LONGEST_NAME: usize = 81;

// From the palette of Okabe and Ito, which colour-blind readers can tell apart.
const BLUE: &str = "#0072b2";
const VERMILION: &str = "#d55e00";
const YELLOW: &str = "#f0e442";
const GREY: &str = "#8c8c8c";

/// Positions and the moves between them, from [`Solver::game_graph`]. It prints as a list of layers.
///
/// ```
/// let mut solver = grundy::Solver::default();
/// let position = solver.position("nim 1 2")?;
/// let graph = solver.game_graph(&position, None)?;
/// assert!(graph.to_string().contains("[1, 2]  G = 3"));
/// assert!(graph.svg().starts_with("<svg"));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GameGraph {
    title: String,
    /// The first is where play starts.
    nodes: Vec<Node>,
    /// In order of their sources.
    edges: Vec<Edge>,
    /// In a scored game: the moves that keep the lead.
    best: Option<Vec<Edge>>,
}

#[derive(Clone, Debug)]
struct Node {
    label: String,
    value: Value,
    layer: usize,
    /// It has moves, which lie past the depth.
    is_cut_off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Edge {
    from: usize,
    to: usize,
}

impl GameGraph {
    /// The most positions that a graph may have.
    pub const MOST_POSITIONS: usize = 60;
    /// The most moves that a graph may have.
    pub const MOST_MOVES: usize = 300;

    /// The picture as a PNG file.
    #[cfg(feature = "png")]
    pub fn png(&self) -> Result<Vec<u8>, Error> {
        crate::plot::svg_to_png(&self.svg())
    }

    /// Whether the move wins or, in a scored game, is a best one.
    fn is_winning(&self, edge: Edge) -> bool {
        match &self.best {
            Some(best) => best.contains(&edge),
            None => self.nodes[edge.to].value.outcome() == Some(Outcome::Loss),
        }
    }

    fn marked_move(&self) -> &'static str {
        if self.best.is_some() { "best move" } else { "winning move" }
    }
}

impl Node {
    /// The Grundy value or the lead, or else the outcome.
    fn caption(&self) -> String {
        match &self.value {
            Value::Nimber(value) => format!("G = {value}"),
            Value::Lead(lead) => format!("lead {lead}"),
            _ => self.value.outcome().map_or("unknown", Outcome::as_str).to_owned(),
        }
    }

    /// The fill, and the colour of text on it.
    fn colours(outcome: Option<Outcome>) -> (&'static str, &'static str) {
        match outcome {
            Some(Outcome::Loss) => (VERMILION, "white"),
            Some(Outcome::Draw) => (YELLOW, "black"),
            _ => ("white", "black"),
        }
    }
}

impl Solver {
    /// The positions within `depth` moves, or all that play can reach. A sum gives the product of its
    /// components' graphs. A graph past [`GameGraph::MOST_POSITIONS`] or [`GameGraph::MOST_MOVES`] is
    /// refused before anything is solved.
    pub fn game_graph(
        &mut self,
        position: &Position,
        depth: Option<usize>,
    ) -> Result<GameGraph, Error> {
        let (reached, edges) = explore::explore(position, depth, &self.settings.budget)?;
        let layers = layers::assign(reached.len(), &edges);
        let mut nodes = Vec::new();
        for (reached, layer) in reached.iter().zip(layers) {
            nodes.push(Node {
                label: clipped(&reached.label(position), LONGEST_NAME),
                value: self.value(&reached.position(position), Target::Grundy)?.0,
                layer,
                is_cut_off: reached.is_cut_off,
            });
        }
        let mut title = clipped(&position.to_string(), LONGEST_NAME);
        if self.convention(position) == Convention::Misere {
            title += " (misère)";
        }
        if let Some(depth) = depth.filter(|_| nodes.iter().any(|node| node.is_cut_off)) {
            title += &format!(", to depth {depth}");
        }
        let positions: Vec<_> = reached.iter().map(|node| node.position(position)).collect();
        let best = position.is_scored().then(|| self.best_edges(&positions)).transpose()?;
        Ok(GameGraph { title, nodes, edges, best })
    }

    fn best_edges(&mut self, positions: &[Position]) -> Result<Vec<Edge>, Stop> {
        let ((planner, budget), mut best) = (self.working(), Vec::new());
        for (from, position) in positions.iter().enumerate() {
            finished(planner.visit_best_steps(position, budget, &mut |step| {
                let next = position.after(&step);
                let to = positions.iter().position(|other| *other == next);
                best.extend(to.map(|to| Edge { from, to }));
                Ok(())
            }))?;
        }
        Ok(best)
    }
}
