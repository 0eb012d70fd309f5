//! Smith's generalised Sprague-Grundy values.
//!
//! A vertex has the finite value `g` if `g` is the mex of its successors' finite values and every
//! move to a higher or loopy value can be answered by a move back to `g`, nearer the end. It then
//! equals a Nim heap of `g` in every sum. Any other vertex is loopy. A sum with one loopy token is
//! won if that token can move to a finite value that cancels the rest, and is otherwise drawn; a
//! sum with two is drawn.
//!
//! Vertices that reach no cycle have ordinary Grundy values, so they are peeled off first, each in
//! time proportional to its degree. The `rounds` module labels what is left.
//!
//! C. A. B. Smith, "Graphs and composite games", J. Combinatorial Theory 1 (1966).

use super::rounds::label_cyclic_part;
use super::{Digraph, filled, reserved};
use crate::{Budget, Lease, Stop};

const NO_VALUE: u32 = u32::MAX;

/// The generalised value of every vertex under normal play.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_core::graph::{Digraph, GraphValues};
///
/// let budget = Budget::default();
/// let graph = Digraph::from_edges(3, &[(0, 0), (0, 1), (1, 2)], &budget)?;
/// let values = GraphValues::new(&graph, &budget)?;
/// assert_eq!((values.get(0), values.get(1)), (None, Some(1)));
/// assert_eq!(values.exits(&graph, 0), [1]);
/// # Ok::<(), grundy_core::Stop>(())
/// ```
#[derive(Debug)]
pub struct GraphValues {
    values: Vec<u32>,
    /// With a value: how many vertices got theirs earlier. Without: how many successors lack one.
    counts: Vec<u32>,
    labelled: u32,
    _lease: Lease,
}

impl GraphValues {
    /// Takes linear time on an acyclic graph, and at worst one more pass for each finite value.
    pub fn new(graph: &Digraph, budget: &Budget) -> Result<Self, Stop> {
        Self::within(graph, u64::MAX, budget)?
            .ok_or(Stop::TooLarge("the graph needs more than 2^64 steps"))
    }

    /// Like [`new`](Self::new), but gives None if the vertices that reach a cycle need more than
    /// `steps` edge visits. An acyclic graph needs none.
    pub fn within(graph: &Digraph, steps: u64, budget: &Budget) -> Result<Option<Self>, Stop> {
        let reversed = graph.reversed(budget)?;
        let mut lease = budget.lease();
        let mut this = Self {
            values: filled(NO_VALUE, graph.stored(), &mut lease)?,
            counts: filled(0, graph.stored(), &mut lease)?,
            labelled: 0,
            _lease: lease,
        };
        this.peel(graph, &reversed, budget)?;
        let complete = this.labelled as usize == graph.stored()
            || label_cyclic_part(&mut this, &reversed, steps, budget)?;
        Ok(complete.then_some(this))
    }

    /// The finite value of `vertex`, or None if it is loopy.
    #[inline]
    pub fn get(&self, vertex: u32) -> Option<u32> {
        let value = self.values.get(vertex as usize).copied().unwrap_or(0);
        (value != NO_VALUE).then_some(value)
    }

    /// The finite values that `vertex` can move to, ascending and without repeats.
    pub fn exits(&self, graph: &Digraph, vertex: u32) -> Vec<u32> {
        let mut exits: Vec<_> =
            graph.successors(vertex).iter().filter_map(|&next| self.get(next)).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }

    /// A counter below 2^32, greatest for loopy vertices. A winner who always takes the winning
    /// move with the least total rank ends the game; other winning moves may go round for ever.
    ///
    /// It is the order in which values were found. A vertex gets its value after its successors
    /// of lower value, and after an answer to each of its other moves. So whatever the loser does,
    /// some winning reply leaves a lower total than before.
    pub fn rank(&self, vertex: u32) -> u64 {
        match self.get(vertex) {
            Some(_) => self.counts.get(vertex as usize).map_or(0, |&order| order.into()),
            None => u32::MAX.into(),
        }
    }

    /// How many successors of `vertex`, which has no value, have none either.
    pub(super) fn open_successors(&self, vertex: u32) -> u32 {
        self.counts[vertex as usize]
    }

    /// Records that one more successor of `vertex`, which has no value, has got one.
    pub(super) fn close_successor(&mut self, vertex: u32) {
        self.counts[vertex as usize] -= 1;
    }

    pub(super) fn label(&mut self, vertex: u32, value: u32) {
        self.values[vertex as usize] = value;
        self.counts[vertex as usize] = self.labelled;
        self.labelled += 1;
    }

    /// Labels every vertex that reaches no cycle.
    fn peel(&mut self, graph: &Digraph, reversed: &Digraph, budget: &Budget) -> Result<(), Stop> {
        let mut lease = budget.lease();
        let mut meter = budget.meter("edges");
        let mut ready = reserved(graph.stored(), &mut lease)?;
        let mut widest = 0;
        for vertex in graph.stored_vertices() {
            let degree = graph.successors(vertex).len();
            widest = widest.max(degree);
            self.counts[vertex as usize] = degree as u32;
            if degree == 0 {
                ready.push(vertex);
            }
        }
        let mut present = filled(false, widest, &mut lease)?;
        while let Some(vertex) = ready.pop() {
            let successors = graph.successors(vertex);
            meter.advance(1 + successors.len() as u64)?;
            // A mex is at most the number of options, so higher values can be ignored.
            let present = &mut present[..successors.len()];
            present.fill(false);
            for &next in successors {
                if let Some(slot) = present.get_mut(self.values[next as usize] as usize) {
                    *slot = true;
                }
            }
            self.label(vertex, present.iter().take_while(|&&seen| seen).count() as u32);
            for &before in reversed.successors(vertex) {
                self.close_successor(before);
                if self.open_successors(before) == 0 {
                    ready.push(before);
                }
            }
        }
        Ok(())
    }
}
