//! Values of a game with cycles: lay out what a position reaches as a graph, and solve that.
//!
//! A position solved before is not laid out again. It is replaced by something that plays the same
//! in every sum: a Nim heap, or a vertex that can pass or move to the Nim heaps of its exits.

use super::Unsolved;
use super::index::Index;
use super::runaway::DepthGuard;
use crate::graph::{Digraph, GraphValues};
use crate::{Budget, Game, Halt, Nimber, Value, finished};

#[derive(Clone)]
enum Known {
    Finite(u32),
    Loopy(Box<[u32]>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Vertex {
    Position(u32),
    Heap(u32),
}

/// Smith's values for a game that stays in one piece. Give every call the same game.
pub struct LoopySearch<P> {
    index: Index<P, Option<Known>>,
}

impl<P> Default for LoopySearch<P> {
    fn default() -> Self {
        Self { index: Index::default() }
    }
}

/// The graph being laid out. Each vertex notes the one that led to it, and its depth.
#[derive(Default)]
struct Layout {
    vertices: Index<Vertex, (u32, u32)>,
    edges: Vec<(u32, u32)>,
}

impl Layout {
    fn join(&mut self, from: u32, to: Vertex, budget: &Budget) -> Result<(), crate::Stop> {
        let depth = self.vertices.note(from).1 + 1;
        let to = self
            .vertices
            .find(&to)
            .map_or_else(|| self.vertices.insert(to, (from, depth), 0, budget), Ok)?;
        self.vertices.charge(size_of::<(u32, u32)>(), budget)?;
        self.edges.push((from, to));
        Ok(())
    }

    /// The way from the root to the newest vertex.
    fn longest_path(&self) -> Vec<u32> {
        let parent = |&vertex: &u32| (vertex > 0).then(|| self.vertices.note(vertex).0);
        let mut path: Vec<_> =
            std::iter::successors(self.vertices.len().checked_sub(1), parent).collect();
        path.reverse();
        path
    }
}

impl<P: Clone + Eq + std::hash::Hash> LoopySearch<P> {
    /// The value of `position`: a nimber, or loopy.
    pub fn value(
        &mut self,
        game: &impl Game<Position = P>,
        position: &P,
        budget: &Budget,
    ) -> Result<Value, Unsolved> {
        let root = self.index.number(position, None, game, budget)?;
        if self.index.note(root).is_none() {
            let (mut layout, guard) =
                (Layout::default(), DepthGuard::new(game, std::slice::from_ref(position), budget));
            layout.vertices.insert(Vertex::Position(root), (0, 0), 0, budget)?;
            if let Err(unsolved) = self.lay_out(game, &mut layout, &guard, budget) {
                let describe = |&vertex: &u32| match *layout.vertices.item(vertex) {
                    Vertex::Position(id) => game.describe(self.index.item(id)),
                    Vertex::Heap(value) => format!("a position of value {value}"),
                };
                return Err(
                    unsolved.map_stop(|stop| guard.blame(stop, &layout.longest_path(), describe))
                );
            }
            self.solve(&layout, budget)?;
        }
        Ok(match self.index.note(root) {
            Some(Known::Finite(value)) => Value::Nimber((*value).into()),
            Some(Known::Loopy(exits)) => {
                Value::Loopy(exits.iter().copied().map(Nimber::from).collect())
            }
            None => Value::Unknown,
        })
    }

    fn lay_out(
        &mut self,
        game: &impl Game<Position = P>,
        layout: &mut Layout,
        guard: &DepthGuard,
        budget: &Budget,
    ) -> Result<(), Unsolved> {
        let mut meter = budget.meter("moves");
        let mut next = 0;
        while next < layout.vertices.len() {
            guard.check(layout.vertices.note(next).1 as usize)?;
            match *layout.vertices.item(next) {
                Vertex::Heap(size) => (0..size)
                    .try_for_each(|smaller| layout.join(next, Vertex::Heap(smaller), budget))?,
                Vertex::Position(id) if let Some(Known::Loopy(exits)) = self.index.note(id) => {
                    let targets =
                        exits.iter().map(|&exit| Vertex::Heap(exit)).chain([Vertex::Position(id)]);
                    targets.into_iter().try_for_each(|target| layout.join(next, target, budget))?;
                }
                Vertex::Position(id) => {
                    let flow = game.options(&self.index.item(id).clone(), budget, &mut |parts| {
                        let [part] = parts else { return Err(Halt::Enough) };
                        let part = self.index.number(part, None, game, budget)?;
                        let target = if let Some(Known::Finite(value)) = self.index.note(part) {
                            Vertex::Heap(*value)
                        } else {
                            Vertex::Position(part)
                        };
                        layout.join(next, target, budget)?;
                        Ok(meter.advance(1)?)
                    });
                    if !finished(flow)? {
                        return Err(Unsolved::Splits);
                    }
                }
            }
            next += 1;
        }
        Ok(())
    }

    fn solve(&mut self, layout: &Layout, budget: &Budget) -> Result<(), Unsolved> {
        let graph = Digraph::from_edges(layout.vertices.len() as usize, &layout.edges, budget)?;
        let values = GraphValues::new(&graph, budget)?;
        for vertex in 0..layout.vertices.len() {
            if let Vertex::Position(id) = *layout.vertices.item(vertex) {
                let known = values.get(vertex).map_or_else(
                    || Known::Loopy(values.exits(&graph, vertex).into()),
                    Known::Finite,
                );
                self.index.note_mut(id).get_or_insert(known);
            }
        }
        Ok(())
    }
}
