//! `node-kayles`. A family's name counts as part of the game's, so that tables can range over it.

mod board;
mod graph;
mod notation;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::boards::{Bits, ones};
use grundy_core::{Budget, Flow, Nimber, Outcome, Stop, Value};

use self::graph::{Family, Graph, TOO_LARGE};
use super::searched::{Board, BySearch, Searched, copying, grid_table};
use super::{Build, GameInfo};
use crate::controls::Controls;
use crate::input::{Text, quoted};
use crate::plot::Drawing;
use crate::state::{State, Visit};
use crate::{Error, Game, InputError, Settings};

pub(super) const NODE_KAYLES: GameInfo = GameInfo {
    name: "node-kayles",
    aliases: &[],
    position: "grid RxC, path N, cycle N, queens N, petersen N,K, or nothing after node-kayles:FILE; then `without` and any vertices that are gone",
    rule: "Take a vertex, with its neighbours. FILE has one edge a line, such as `a b`.",
    example: "node-kayles grid 3x7",
    build: Build::FileOrWords(load, named),
};

struct Rules {
    name: String,
    source: Source,
    notes: Vec<String>,
}

/// Where a position's graph comes from.
enum Source {
    File(Arc<Graph>),
    Family(Family),
    /// The position names its family too.
    AnyFamily,
}

/// The vertices that are left of a graph.
#[derive(Clone)]
struct Remains {
    graph: Arc<Graph>,
    vertices: u128,
}

impl Remains {
    fn all(graph: Arc<Graph>) -> Self {
        Self { vertices: u128::below(graph.network.count()), graph }
    }

    /// Whether a half turn leaves a grid as it is, and takes no vertex to itself or a neighbour.
    fn can_be_copied(&self) -> bool {
        let turned = |set: u128| set.reverse_bits() >> (128 - self.graph.network.count());
        let is_apart = |vertex| self.graph.network.reach(vertex) & turned(u128::only(vertex)) == 0;
        self.graph.grid().is_some()
            && turned(self.vertices) == self.vertices
            && ones(self.vertices).all(is_apart)
    }

    fn after(&self, taken: usize) -> Self {
        Self {
            graph: self.graph.clone(),
            vertices: self.vertices & !self.graph.network.reach(taken),
        }
    }
}

impl PartialEq for Remains {
    fn eq(&self, other: &Self) -> bool {
        (self.graph.member, self.vertices) == (other.graph.member, other.vertices)
    }
}

impl Eq for Remains {}

impl Hash for Remains {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.vertices.hash(hasher);
    }
}

fn game(name: String, source: Source, notes: Vec<String>) -> Game {
    BySearch::game(Rules { name, source, notes })
}

fn load(path: &str, settings: &Settings) -> Result<Game, Error> {
    let edges = super::graph::read_edges(path, settings)?;
    let graph =
        Graph::of_edges(&edges).ok_or_else(|| InputError::new(format!("{path}: {TOO_LARGE}")))?;
    let name = format!("{}:{}", NODE_KAYLES.name, quoted(path));
    Ok(game(name, Source::File(Arc::new(graph)), edges.notes))
}

fn named(text: &mut Text) -> Game {
    let name = NODE_KAYLES.name.to_owned();
    match Family::eat(text) {
        Some(family) => {
            game(format!("{name} {}", family.name()), Source::Family(family), Vec::new())
        }
        None => game(name, Source::AnyFamily, Vec::new()),
    }
}

impl Searched for Rules {
    const IS_VALUE_ALWAYS_SOUGHT: bool = true;

    fn board(&self, state: &State) -> Result<Board, Stop> {
        let Remains { graph, vertices } = state.get();
        let table = match (graph.grid(), graph.member) {
            (Some(size), _) => grid_table(size),
            (None, Some((family, [n, k]))) => format!("{} {n} {k}", family.name()),
            (None, None) => "file".to_owned(),
        };
        Ok(Board { table, prover: graph.prover(), cells: *vertices })
    }

    fn theorem(&self, state: &State) -> Value {
        let remains = state.get::<Remains>();
        if remains.can_be_copied() {
            Value::Nimber(Nimber::ZERO)
        } else if ones(remains.vertices).any(|vertex| remains.after(vertex).can_be_copied()) {
            Value::Outcome(Outcome::Win)
        } else {
            Value::Unknown
        }
    }

    fn is_small(&self, state: &State) -> bool {
        let Remains { graph, vertices } = state.get();
        let most = match (graph.member, graph.grid().map(|[rows, columns]| rows.min(columns))) {
            (Some((Family::Cycle, _)), _) | (_, Some(..=2)) => 128,
            (Some((Family::Queens, _)), _) => 81,
            (_, Some(3)) => 60,
            _ => 40,
        };
        graph.prover().difficulty(*vertices) <= most
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn controls(&self) -> Option<&dyn Controls> {
        Some(self)
    }

    fn drawing(&self) -> Option<Drawing> {
        Some(Drawing::Marked(|state| board::layout(state.get())))
    }

    fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A file is known by its edges, since it may have changed under the same name.
    fn identity(&self) -> String {
        let Source::File(graph) = &self.source else { return NODE_KAYLES.name.to_owned() };
        let rows = (0..graph.network.count()).map(|one| format!(" {:x}", graph.network.reach(one)));
        format!("{} on the graph{}", NODE_KAYLES.name, rows.collect::<String>())
    }

    fn pieces(&self, state: &State, visit: &mut dyn FnMut(State)) {
        let Remains { graph, vertices } = state.get();
        let piece = |vertices| visit(State::new(Remains { graph: graph.clone(), vertices }));
        graph.network.each_piece(*vertices, piece);
    }

    /// Vertices with the same neighbours are one move.
    fn options(&self, state: &State, _: &Budget, visit: Visit) -> Flow {
        let remains = state.get::<Remains>();
        let mut seen = Vec::new();
        for next in ones(remains.vertices).map(|vertex| remains.after(vertex)) {
            if !seen.contains(&next.vertices) {
                seen.push(next.vertices);
                visit(&[State::new(next)])?;
            }
        }
        Ok(())
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let before = from.get::<Remains>();
        let taken = ones(before.vertices).find(|&vertex| before.after(vertex) == *to[0].get());
        format!("take {}", quoted(&before.graph.names[taken.unwrap_or(0)]))
    }

    fn reason(&self, state: &State) -> Option<String> {
        let has_move = state.get::<Remains>().vertices != 0;
        copying(&self.theorem(state)).filter(|_| has_move)
    }
}
