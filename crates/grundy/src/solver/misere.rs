//! Misère play: a theorem where one holds, and otherwise search over the whole sum.

use grundy_core::classics::MisereNim;
use grundy_core::search::Verdict;
use grundy_core::{Budget, Flow, Outcome, Stop, Value};

use super::{Analysis, Method, Solver};
use crate::position::{AnyGame, Step};
use crate::ruleset::{Effort, Evaluation};
use crate::{Basis, Position};

/// Less than any searched position takes.
const BYTES_PER_POSITION: usize = 64;

pub(crate) fn as_nim(evaluations: &[Evaluation]) -> MisereNim {
    MisereNim::new(evaluations.iter().filter_map(|known| known.value.nimber()))
}

impl Solver {
    pub(super) fn analyse_misere(&mut self, position: &Position) -> Result<Analysis, Stop> {
        let solved = |outcome, basis, method| {
            Ok(Analysis { value: Value::Outcome(outcome), basis, method, stop: None })
        };
        let budget = &self.settings.budget;
        let mut others = Vec::new();
        for (index, component) in position.components.iter().enumerate() {
            if !component.rules().is_misere_nim() && component.has_move(budget)? {
                others.push(index);
            }
        }
        if others.is_empty() {
            let evaluations = position
                .components
                .iter()
                .map(|part| part.rules().evaluate(&part.state, Effort::Full, budget));
            let evaluations = evaluations.collect::<Result<Vec<_>, _>>()?;
            let basis = evaluations.iter().map(|known| known.basis).max().unwrap_or(Basis::Theorem);
            return solved(as_nim(&evaluations).outcome(), basis, Method::MisereNim(evaluations));
        }
        let live = position
            .components
            .iter()
            .map(|part| part.has_move(budget).map(usize::from))
            .sum::<Result<usize, _>>()?;
        let first = &position.components[others[0]];
        if live == 1
            && let Some((outcome, basis)) = first.rules().misere_outcome(&first.state, budget)?
        {
            return solved(outcome, basis, Method::MisereAlone(others[0]));
        }
        solved(self.search(position)?.outcome, Basis::Computed, Method::Search)
    }

    pub(super) fn search(&mut self, position: &Position) -> Result<Verdict, Stop> {
        let budget = &self.settings.budget;
        let most = (budget.memory() / BYTES_PER_POSITION) as u64;
        if position
            .components
            .iter()
            .any(|part| part.rules().notation().magnitude(&part.state) > most)
        {
            return Err(Stop::Memory);
        }
        self.misere_search.solve(&AnyGame, &position.components, budget)
    }

    pub(super) fn searched_steps(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(Step) -> Flow,
    ) -> Flow {
        let budget = self.settings.budget.clone();
        position.steps(&budget, &mut |step| match self.search(&position.after(&step))?.outcome {
            Outcome::Loss => visit(step),
            _ => Ok(()),
        })
    }
}

pub(super) fn nim_steps(
    position: &Position,
    evaluations: &[Evaluation],
    budget: &Budget,
    visit: &mut dyn FnMut(Step) -> Flow,
) -> Flow {
    let game = as_nim(evaluations);
    for (index, (component, known)) in position.components.iter().zip(evaluations).enumerate() {
        let Some(value) = known.value.nimber() else { continue };
        component.rules().moves_to(
            &component.state,
            &game.winning_size(value),
            Effort::Full,
            budget,
            &mut |parts| visit(Step { index, parts: parts.to_vec() }),
        )?;
    }
    Ok(())
}
