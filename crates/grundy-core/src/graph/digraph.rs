//! A directed graph in compressed sparse row form.

use super::{filled, reserved};
use crate::{Budget, Flow, Game, Lease, Stop};

/// A directed graph on the vertices `0..len()`. Vertices above the last one that an edge touches
/// take no memory.
///
/// ```
/// use grundy_core::{Budget, graph::Digraph};
///
/// let graph = Digraph::from_edges(3, &[(0, 2), (0, 1), (0, 2)], &Budget::default())?;
/// assert_eq!(graph.successors(0), [2, 1]);
/// # Ok::<(), grundy_core::Stop>(())
/// ```
#[derive(Debug)]
pub struct Digraph {
    len: usize,
    /// The successors of `v` are `targets[starts[v]..starts[v + 1]]`.
    starts: Vec<u32>,
    targets: Vec<u32>,
    _lease: Lease,
}

impl Digraph {
    /// Builds a graph from `(from, to)` pairs. Self-loops are kept; a repeated edge counts once.
    pub fn from_edges(
        vertices: usize,
        edges: &[(u32, u32)],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        if u32::try_from(vertices).is_err() || u32::try_from(edges.len()).is_err() {
            return Err(Stop::TooLarge("a graph must have fewer than 2^32 vertices and edges"));
        }
        let highest = edges.iter().map(|&(from, to)| from.max(to)).max();
        if highest.is_some_and(|vertex| vertex as usize >= vertices) {
            return Err(Stop::TooLarge("an edge names a vertex beyond the graph's last"));
        }
        let stored = highest.map_or(0, |vertex| vertex as usize + 1);
        let mut graph = Self::grouped(stored, edges.len(), edges.iter().copied(), budget)?;
        graph.len = vertices;
        graph.drop_repeats(budget)?;
        Ok(graph)
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no vertices.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of distinct edges.
    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// Where a token on `vertex` can go, in the order that the edges were first given.
    #[inline]
    pub fn successors(&self, vertex: u32) -> &[u32] {
        match self.starts.get(vertex as usize..) {
            Some(&[start, end, ..]) => &self.targets[start as usize..end as usize],
            _ => &[],
        }
    }

    /// Whether every play ends. Takes linear time.
    pub fn is_acyclic(&self, budget: &Budget) -> Result<bool, Stop> {
        let mut lease = budget.lease();
        let mut meter = budget.meter("edges");
        let mut in_degrees = filled(0u32, self.stored(), &mut lease)?;
        for &target in &self.targets {
            meter.advance(1)?;
            in_degrees[target as usize] += 1;
        }
        let mut sources = reserved(self.stored(), &mut lease)?;
        sources.extend(self.stored_vertices().filter(|&v| in_degrees[v as usize] == 0));
        let mut removed = 0;
        while let Some(source) = sources.pop() {
            removed += 1;
            for &target in self.successors(source) {
                meter.advance(1)?;
                in_degrees[target as usize] -= 1;
                if in_degrees[target as usize] == 0 {
                    sources.push(target);
                }
            }
        }
        Ok(removed == self.stored())
    }

    /// Vertices from this one on are isolated, so the engines keep no table entry for them.
    pub(super) fn stored(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn stored_vertices(&self) -> std::ops::Range<u32> {
        0..self.stored() as u32
    }

    /// The graph with each edge turned round.
    pub(super) fn reversed(&self, budget: &Budget) -> Result<Self, Stop> {
        let edges = self
            .stored_vertices()
            .flat_map(|from| self.successors(from).iter().map(move |&to| (to, from)));
        Self::grouped(self.stored(), self.edge_count(), edges, budget)
    }

    /// A stable counting sort of the edges by their source.
    fn grouped(
        len: usize,
        edge_count: usize,
        edges: impl DoubleEndedIterator<Item = (u32, u32)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut lease = budget.lease();
        let mut meter = budget.meter("edges");
        let mut starts = filled(0u32, len.saturating_add(1), &mut lease)?;
        let mut targets = filled(0u32, edge_count, &mut lease)?;
        edges.clone().try_for_each(|(from, _)| {
            starts[from as usize] += 1;
            meter.advance(1)
        })?;
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        edges.rev().try_for_each(|(from, to)| {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
            meter.advance(1)
        })?;
        Ok(Self { len, starts, targets, _lease: lease })
    }

    fn drop_repeats(&mut self, budget: &Budget) -> Result<(), Stop> {
        let mut lease = budget.lease();
        let mut meter = budget.meter("edges");
        let mut seen = filled(false, self.stored(), &mut lease)?;
        let mut kept = 0;
        for vertex in 0..self.stored() {
            let row = self.starts[vertex] as usize..self.starts[vertex + 1] as usize;
            meter.advance(1 + row.len() as u64)?;
            let start = kept;
            for index in row {
                let target = self.targets[index];
                if !std::mem::replace(&mut seen[target as usize], true) {
                    self.targets[kept] = target;
                    kept += 1;
                }
            }
            for &target in &self.targets[start..kept] {
                seen[target as usize] = false;
            }
            self.starts[vertex] = start as u32;
        }
        let end = self.stored();
        self.starts[end] = kept as u32;
        self.targets.truncate(kept);
        Ok(())
    }
}

impl Game for Digraph {
    type Position = u32;

    fn options(&self, vertex: &u32, _: &Budget, visit: &mut impl FnMut(&[u32]) -> Flow) -> Flow {
        self.successors(*vertex).iter().try_for_each(|&next| visit(&[next]))
    }
}
