//! Finite values for vertices that reach a cycle, one value per round.
//!
//! In round `g`, call a vertex covered if it has a successor of value `g`. A candidate gets the
//! value `g` once it is uncovered and each of its successors without a value is covered, since
//! every move that does not lower the value can then be reversed. A candidate left uncovered at the
//! end has mex `g` but a move that cannot be reversed, so it is loopy. Successors peeled earlier
//! with a value above `g` are covered by the mex rule, and need no tracking.
//!
//! A. S. Fraenkel and Y. Yesha, "The generalized Sprague-Grundy function and its invariance under
//! certain mappings", J. Combinatorial Theory A 43 (1986).

use super::{Digraph, GraphValues, filled, reserved};
use crate::{Budget, Flow, Halt, Meter, Stop, finished};

/// Completes `values`, whose acyclic part is labelled. False if `steps` were not enough.
pub(super) fn label_cyclic_part(
    values: &mut GraphValues,
    reversed: &Digraph,
    steps: u64,
    budget: &Budget,
) -> Result<bool, Stop> {
    let mut lease = budget.lease();
    let is_open = |&vertex: &u32| values.get(vertex).is_none();
    let open = reversed.stored_vertices().filter(is_open).count();
    let mut candidates = reserved(open, &mut lease)?;
    candidates.extend(reversed.stored_vertices().filter(is_open));

    let mut border = reserved(reversed.stored() - open, &mut lease)?;
    border.extend(
        reversed
            .stored_vertices()
            .filter(|vertex| !is_open(vertex) && reversed.successors(*vertex).iter().any(is_open)),
    );
    border.sort_unstable_by_key(|&vertex| values.get(vertex));

    let mut rounds = Rounds {
        values,
        reversed,
        value: 0,
        covered_in: filled(u32::MAX, reversed.stored(), &mut lease)?,
        uncovered: filled(0, reversed.stored(), &mut lease)?,
        ready: reserved(open, &mut lease)?,
        steps_left: steps,
        meter: budget.meter("edges"),
    };
    finished(rounds.run(candidates, &border))
}

struct Rounds<'a> {
    values: &'a mut GraphValues,
    reversed: &'a Digraph,
    /// The value that this round hands out.
    value: u32,
    /// The last round in which each vertex was covered.
    covered_in: Vec<u32>,
    /// For a candidate, its successors that have no value and are not covered. Otherwise 0.
    uncovered: Vec<u32>,
    ready: Vec<u32>,
    steps_left: u64,
    meter: Meter<'a>,
}

impl Rounds<'_> {
    /// `border` holds the peeled successors of the candidates, by ascending value.
    fn run(&mut self, mut candidates: Vec<u32>, mut border: &[u32]) -> Flow {
        while !candidates.is_empty() {
            self.spend(candidates.len())?;
            for &vertex in &candidates {
                self.uncovered[vertex as usize] = self.values.open_successors(vertex);
                if self.uncovered[vertex as usize] == 0 {
                    self.ready.push(vertex);
                }
            }
            let due = border.partition_point(|&v| self.values.get(v) == Some(self.value));
            for &vertex in &border[..due] {
                self.cover_predecessors(vertex)?;
            }
            border = &border[due..];
            while let Some(vertex) = self.ready.pop() {
                if self.covered_in[vertex as usize] != self.value {
                    self.label(vertex)?;
                }
            }
            candidates.retain(|&vertex| {
                self.uncovered[vertex as usize] = 0;
                self.covered_in[vertex as usize] == self.value
            });
            self.value += 1;
        }
        Ok(())
    }

    fn label(&mut self, vertex: u32) -> Flow {
        self.values.label(vertex, self.value);
        for &before in self.reversed.successors(vertex) {
            if self.values.get(before).is_none() {
                self.values.close_successor(before);
            }
        }
        self.cover_predecessors(vertex)
    }

    fn cover_predecessors(&mut self, vertex: u32) -> Flow {
        let predecessors = self.reversed.successors(vertex);
        self.spend(predecessors.len())?;
        for &covered in predecessors {
            if self.values.get(covered).is_some() || self.covered_in[covered as usize] == self.value
            {
                continue;
            }
            self.covered_in[covered as usize] = self.value;
            let waiting = self.reversed.successors(covered);
            self.spend(waiting.len())?;
            for &candidate in waiting {
                let uncovered = &mut self.uncovered[candidate as usize];
                if *uncovered == 1 {
                    self.ready.push(candidate);
                }
                *uncovered = uncovered.saturating_sub(1);
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Flow {
        self.steps_left = self.steps_left.checked_sub(steps as u64).ok_or(Halt::Enough)?;
        Ok(self.meter.advance(steps as u64)?)
    }
}
