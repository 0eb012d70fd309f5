//! Retrograde analysis: the outcome of one token on every vertex, in linear time.
//!
//! A vertex is won once one successor is lost, and lost once all are won. Working back from the
//! ends breadth first settles vertices in order of remoteness, so a win is reached through its
//! quickest move and a loss through its slowest. From a vertex never settled, the mover can always
//! avoid a loss but not force a win: a draw.
//!
//! K. Thompson, "Retrograde analysis of certain endgames", ICCA Journal 9 (1986).

use super::{Digraph, filled, reserved};
use crate::{Budget, Lease, Outcome, Stop};

/// The result of [`retrograde`].
#[derive(Debug)]
pub struct Outcomes {
    outcomes: Vec<Outcome>,
    remoteness: Vec<u32>,
    /// For the isolated vertices past the tables: where each run of equal verdicts starts.
    isolated: Vec<(u32, Outcome)>,
    _lease: Lease,
}

impl Outcomes {
    /// The outcome for the player who moves from `vertex`.
    pub fn outcome(&self, vertex: u32) -> Outcome {
        self.outcomes.get(vertex as usize).copied().unwrap_or_else(|| {
            let runs = self.isolated.partition_point(|&(start, _)| start <= vertex);
            self.isolated[..runs].last().map_or(Outcome::Draw, |&(_, outcome)| outcome)
        })
    }

    /// Moves to the end when the winner hurries and the loser delays; 0 for a draw.
    pub fn remoteness(&self, vertex: u32) -> u32 {
        self.remoteness.get(vertex as usize).copied().unwrap_or(0)
    }
}

/// Solves `graph` for one token. `ending` gives the verdict of a vertex with no successors.
///
/// ```
/// use grundy_core::graph::{Digraph, retrograde};
/// use grundy_core::{Budget, Outcome};
///
/// let budget = Budget::default();
/// let graph = Digraph::from_edges(3, &[(0, 0), (0, 1), (1, 2)], &budget)?;
/// let solved = retrograde(&graph, |_| Outcome::Loss, &budget)?;
/// assert_eq!((solved.outcome(0), solved.outcome(1)), (Outcome::Draw, Outcome::Win));
/// # Ok::<(), grundy_core::Stop>(())
/// ```
pub fn retrograde(
    graph: &Digraph,
    ending: impl Fn(u32) -> Outcome,
    budget: &Budget,
) -> Result<Outcomes, Stop> {
    let (mut lease, mut scratch) = (budget.lease(), budget.lease());
    let mut meter = budget.meter("edges");
    let reversed = graph.reversed(budget)?;
    let mut outcomes = filled(Outcome::Draw, graph.stored(), &mut lease)?;
    // Until a vertex is settled, its entry counts the successors not known to be won.
    let mut counts = filled(0u32, graph.stored(), &mut lease)?;
    let mut settled = reserved(graph.stored(), &mut scratch)?;
    for vertex in graph.stored_vertices() {
        meter.advance(1)?;
        counts[vertex as usize] = graph.successors(vertex).len() as u32;
        if counts[vertex as usize] == 0 {
            outcomes[vertex as usize] = ending(vertex);
            if outcomes[vertex as usize] != Outcome::Draw {
                settled.push(vertex);
            }
        }
    }

    let mut next = 0;
    while let Some(&vertex) = settled.get(next) {
        next += 1;
        let lost = outcomes[vertex as usize] == Outcome::Loss;
        for &before in reversed.successors(vertex) {
            meter.advance(1)?;
            let index = before as usize;
            if outcomes[index] != Outcome::Draw {
                continue;
            }
            counts[index] -= 1;
            if lost || counts[index] == 0 {
                outcomes[index] = if lost { Outcome::Win } else { Outcome::Loss };
                counts[index] = counts[vertex as usize] + 1;
                settled.push(before);
            }
        }
    }
    for (count, &outcome) in counts.iter_mut().zip(&outcomes) {
        if outcome == Outcome::Draw {
            *count = 0;
        }
    }
    let isolated = isolated_runs(graph, ending, &mut lease, budget)?;
    Ok(Outcomes { outcomes, remoteness: counts, isolated, _lease: lease })
}

fn isolated_runs(
    graph: &Digraph,
    ending: impl Fn(u32) -> Outcome,
    lease: &mut Lease,
    budget: &Budget,
) -> Result<Vec<(u32, Outcome)>, Stop> {
    const STRIDE: u32 = 1 << 16;
    let mut runs: Vec<(u32, Outcome)> = Vec::new();
    let (mut start, end) = (graph.stored() as u32, graph.len() as u32);
    while start < end {
        budget.check()?;
        let verdict = ending(start);
        if runs.last().is_none_or(|&(_, last)| last != verdict) {
            // Twice the size, because the vector doubles.
            lease.grow(2 * size_of::<(u32, Outcome)>())?;
            runs.push((start, verdict));
        }
        let stop = end.min(start.saturating_add(STRIDE));
        start = (start + 1..stop).find(|&vertex| ending(vertex) != verdict).unwrap_or(stop);
    }
    Ok(runs)
}
