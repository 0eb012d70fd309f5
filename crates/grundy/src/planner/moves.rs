//! The winning moves of a won position.

use grundy_core::{Budget, Flow, Halt, Nimber, Outcome, finished};
use hashbrown::HashSet;

use super::{Planner, normal};
use crate::game::{Component, Position, State, Step};
use crate::methods::misere::nim_steps;
use crate::methods::{Analysis, Derivation, Effort, Goal, Task};

/// The most winning moves that are ever listed.
pub(crate) const MOST_MOVES: usize = 1_000_000;

/// Which winning moves to find.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    pub most: usize,
    pub effort: Effort,
    /// Whether the first must bring the end nearer, even where no cycle has been seen.
    pub must_progress: bool,
}

impl Planner {
    /// Winning moves of a won position, or the best moves of a scored one, and whether those are all.
    pub fn winning_steps(
        &mut self,
        position: &Position,
        analysis: &mut Analysis,
        wanted: Wanted,
        budget: &Budget,
    ) -> (Vec<Step>, bool) {
        let most = wanted.most.min(MOST_MOVES);
        // Among cycles, the move that makes progress could be any of them.
        let is_ranked =
            !position.is_scored() && (wanted.must_progress || self.has_cycles(position));
        let sought = if is_ranked { MOST_MOVES } else { most };
        let (mut lease, mut meter) = (budget.lease(), budget.meter("moves"));
        let (mut steps, mut seen) = (Vec::new(), HashSet::new());
        let (derivation, effort) = (&analysis.derivation, wanted.effort.max(Effort::Slight));
        let flow = self.visit_winning_steps(position, derivation, effort, budget, &mut |step| {
            let bytes = step.parts.iter().map(|part| size_of::<State>() + part.footprint());
            let components = position.components.len() + 8;
            lease.grow(4 * bytes.sum::<usize>() + size_of::<Component>() * components)?;
            if seen.insert(step.clone()) {
                steps.push(step);
            }
            meter.advance(1)?;
            if steps.len() > sought { Err(Halt::Enough) } else { Ok(()) }
        });
        let is_complete = finished(flow).unwrap_or_else(|stop| {
            analysis.stop = Some(stop);
            false
        });
        if is_ranked && steps.len() > 1 {
            steps.sort_by_cached_key(|step| self.rank(&position.after(step), derivation, budget));
        }
        let fits = steps.len() <= most;
        steps.truncate(most);
        (steps, is_complete && fits)
    }

    fn visit_winning_steps(
        &mut self,
        position: &Position,
        derivation: &Derivation,
        effort: Effort,
        budget: &Budget,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let games = &mut self.games;
        let by_theory = match *derivation {
            Derivation::Sum(ref sum) => {
                Some(normal::winning_steps(games, (position, sum), effort, budget, visit))
            }
            Derivation::MisereNim(ref heaps) => {
                Some(nim_steps(position, heaps, games, budget, visit))
            }
            Derivation::Tame(ref sum) => {
                Some(self.misere.tame_steps((position, sum), effort, games, budget, visit))
            }
            Derivation::Quotient(ref product) => {
                Some(self.misere.methods.quotient_steps(product, budget, visit))
            }
            Derivation::Alone(index) => {
                let Component { game, state } = &position.components[index];
                let goal = Goal::Outcome(position.convention(self.convention));
                let task = Task::new(state, goal, effort, budget);
                let visit = &mut |parts: &[_]| visit(Step::new(index, parts.to_vec()));
                games.of(game).quick_moves_to(&task, &Nimber::ZERO, visit)
            }
            Derivation::Lead => Some(self.visit_best_steps(position, budget, visit)),
            Derivation::Search => None,
        };
        by_theory.unwrap_or_else(|| {
            position.steps(budget, &mut |step| {
                let (left, _) = self.value(&position.after(&step), Effort::None, budget)?;
                if left.outcome() == Some(Outcome::Loss) { visit(step) } else { Ok(()) }
            })
        })
    }

    /// Among winning moves, the one that leaves the least rank makes progress.
    fn rank(&mut self, position: &Position, derivation: &Derivation, budget: &Budget) -> u64 {
        let goal = match derivation {
            Derivation::Sum(_) => Goal::Grundy,
            _ => Goal::Outcome(position.convention(self.convention)),
        };
        let own = |part: &Component| match derivation {
            Derivation::Search => None,
            _ if part.ends() => Some(0),
            _ => self.games.evaluate(part, goal, Effort::None, budget).ok()?.rank,
        };
        let total: Option<u64> = position.components.iter().map(own).sum();
        total.unwrap_or_else(|| {
            self.search_whole_sum(position, budget).map_or(u64::MAX, |verdict| verdict.rank)
        })
    }
}
