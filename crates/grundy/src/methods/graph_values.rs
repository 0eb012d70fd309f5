//! Games on a given graph, solved backwards from the vertices that have no move.

use std::sync::Arc;

use grundy_core::graph::{Digraph, GraphValues, Outcomes, retrograde};
use grundy_core::{Nimber, Outcome, Stop, Value};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

use super::{Attempt, Effort, Evaluation, Goal, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::Game;
use crate::settings::Engine;

/// Values in a graph with cycles are slight work if they cost this many passes over the edges.
const SLIGHT_PASSES: u64 = 8;
const SLIGHT_STEPS: u64 = 50_000_000;

struct Retrograde {
    graph: Arc<Digraph>,
    values: Option<GraphValues>,
    has_made_slight_effort: bool,
    outcomes: HashMap<grundy_core::Convention, Outcomes>,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    let (graph, outcomes) = (game.facts().graph.clone()?, HashMap::new());
    Some(Box::new(Retrograde { graph, values: None, has_made_slight_effort: false, outcomes }))
}

impl Retrograde {
    fn find_values(&mut self, task: &Task) -> Result<(), Stop> {
        match task.effort {
            _ if self.values.is_some() => {}
            Effort::Full => self.values = Some(GraphValues::new(&self.graph, task.budget)?),
            Effort::Slight if !self.has_made_slight_effort => {
                let steps = SLIGHT_STEPS.max(SLIGHT_PASSES * self.graph.edge_count() as u64);
                let steps = task.budget.threshold(steps);
                self.values = GraphValues::within(&self.graph, steps, task.budget)?;
                self.has_made_slight_effort = true;
            }
            _ => {}
        }
        Ok(())
    }

    /// The value and the rank.
    fn solve(&mut self, vertex: u32, task: &Task) -> Result<(Value, u64), Stop> {
        if task.goal == Goal::Grundy {
            self.find_values(task)?;
            if let Some(values) = &self.values {
                let exits = || values.exits(&self.graph, vertex).into_iter().map(Nimber::from);
                let value = match values.get(vertex) {
                    Some(value) => Value::Nimber(value.into()),
                    None => Value::Loopy(exits().collect()),
                };
                return Ok((value, values.rank(vertex)));
            }
        }
        let convention = task.convention();
        let outcomes = match self.outcomes.entry(convention) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                place.insert(retrograde(&self.graph, |_| convention.ending(), task.budget)?)
            }
        };
        let value = match outcomes.outcome(vertex) {
            Outcome::Loss if task.goal == Goal::Grundy => Value::Nimber(Nimber::ZERO),
            outcome => Value::Outcome(outcome),
        };
        Ok((value, outcomes.remoteness(vertex).into()))
    }
}

impl Method for Retrograde {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let (value, rank) = self.solve(task.state.get(), task)?;
        let known = Evaluation::new(value, Basis::Computed);
        Ok(Attempt::Settled(Evaluation { rank: Some(rank), ..known }))
    }
}
