//! The longest resistance in a lost position, where the game is small enough to lay out whole.

use grundy_core::graph::{Digraph, retrograde};
use grundy_core::{Halt, Outcome, Stop, finished};
use hashbrown::HashMap;

use crate::game::{Position, Step};
use crate::solver::Solver;

const MOST_MOVES: usize = 100_000;
const MOST_COMPONENTS: usize = 32;

/// The move after which the winner needs longest.
pub(super) fn longest_defence(start: &Position, solver: &Solver) -> Result<Option<Step>, Stop> {
    let budget = &solver.settings.budget;
    let mut positions = vec![start.clone()];
    let mut numbers: HashMap<_, _> = HashMap::from([(start.components.clone(), 0)]);
    let (mut edges, mut first_steps, mut endings) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(position) = positions.get(endings.len()).cloned() {
        let (from, known_edges) = (endings.len() as u32, edges.len());
        let flow = position.steps(budget, &mut |step| {
            let next = position.after(&step);
            if edges.len() == MOST_MOVES || next.components.len() > MOST_COMPONENTS {
                return Err(Halt::Enough);
            }
            let to = *numbers.entry(next.components.clone()).or_insert_with(|| {
                positions.push(next);
                positions.len() as u32 - 1
            });
            edges.push((from, to));
            first_steps.extend((from == 0).then_some((to, step)));
            Ok(())
        });
        if !finished(flow)? {
            return Ok(None);
        }
        endings.push(if edges.len() == known_edges {
            solver.final_outcome(&position)?
        } else {
            Outcome::Draw
        });
    }
    let graph = Digraph::from_edges(positions.len(), &edges, budget)?;
    let outcomes = retrograde(&graph, |vertex| endings[vertex as usize], budget)?;
    Ok(first_steps
        .into_iter()
        .rev()
        .max_by_key(|(to, _)| outcomes.remoteness(*to))
        .map(|(_, step)| step))
}
