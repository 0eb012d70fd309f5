//! The question `solve`: the planner's analysis, with moves, reasons and a line of play.

mod best;
mod explain;
mod line;

use grundy_core::{Budget, Outcome, Stop};

use crate::error::{Error, InputError};
use crate::game::{Component, Move, Position, Step};
use crate::methods::{Analysis, Derivation, Effort, Goal, ProvedFormula};
use crate::planner::{Planner, Theorist, Wanted, analyse_or_prove};
use crate::solution::{Detail, FEW_MOVES, Solution};
use crate::solver::Solver;
use crate::target::Target;

/// For an answer that needs no guess.
const STEPS_FOR_SOLVING: u64 = 8_000_000;
const FEW_COMPONENTS: usize = 100_000;

impl Solver {
    /// Finds the winner, the Grundy value and the winning moves. A limit is no error: the solution
    /// then holds what is known, and the reason.
    pub fn solve(&mut self, position: &Position, detail: Detail) -> Result<Solution, Error> {
        if detail.remoteness && position.is_scored() {
            let message = "a scored game is played for its lead, so it has no remoteness";
            return Err(InputError::new(message).into());
        }
        let effort = match (detail.search, detail.target) {
            (true, _) => Effort::Full,
            (false, Target::Grundy) => Effort::Slight,
            (false, Target::Outcome) => Effort::None,
        };
        // The winning moves of one game alone need no value, however hard they are sought.
        let needs_values = detail.target == Target::Grundy || position.components.len() > 1;
        let mut analysis =
            self.analyse_or_prove(position, if needs_values { effort } else { Effort::None });
        let (outcome, convention) = (analysis.value.outcome(), self.convention(position));
        let wanted = Wanted { most: detail.moves, effort, must_progress: false };
        let (steps, is_complete) = match outcome {
            Some(outcome) if outcome == Outcome::Win || position.is_scored() => {
                self.winning_steps(position, &mut analysis, wanted)
            }
            _ => (Vec::new(), outcome.is_some()),
        };
        let moves = self.described(position, &steps, &mut analysis.stop);
        let explanation = detail.explain.then(|| {
            let (planner, budget) = self.working();
            explain::explain(position, &analysis, &steps, convention, planner, budget)
        });
        let mut remoteness = None;
        if detail.remoteness && matches!(outcome, Some(Outcome::Win | Outcome::Loss)) {
            let (planner, budget) = self.working();
            match planner.remoteness(position, budget) {
                Ok((_, length)) => remoteness = length.map(u64::from),
                Err(stop) => analysis.stop = Some(stop),
            }
        }
        let line = (detail.line && outcome.is_some())
            .then(|| self.line(position, effort, remoteness.is_some(), &mut analysis.stop));
        if let Some(fault @ Stop::Fault(_)) = analysis.stop {
            return Err(fault.into());
        }
        let ruled_out = match (&analysis.derivation, &analysis.stop, detail.target) {
            (Derivation::Sum(sum), Some(_), Target::Grundy) => sum.ruled_out(),
            _ => Vec::new(),
        };
        Ok(Solution {
            position: position.clone(),
            convention,
            outcome,
            grundy: analysis.value.nimber().filter(|_| detail.target == Target::Grundy).cloned(),
            lead: analysis.value.lead().filter(|_| detail.target == Target::Grundy).map(Into::into),
            ruled_out,
            remoteness,
            basis: outcome.map(|_| analysis.basis),
            moves_complete: is_complete && moves.len() == steps.len(),
            moves,
            explanation,
            line,
            stop: analysis.stop,
        })
    }

    /// Like [`solve`](Self::solve), but if a short search gives no answer, guesses formulas
    /// and answers from those. Such an answer is [`Basis::Conjectured`](crate::Basis::Conjectured).
    pub fn solve_or_guess(
        &mut self,
        position: &Position,
        detail: Detail,
    ) -> Result<Solution, Error> {
        let first =
            self.rationed(STEPS_FOR_SOLVING, |solver| Ok(solver.solve(position, detail)))?;
        let solution = first.expect("the work passes on no stop")?;
        if solution.outcome.is_none() {
            match self.guessed_solution(position, &solution, detail) {
                Ok(Some(guessed)) => return Ok(guessed),
                Ok(None) => {}
                Err(fault @ Stop::Fault(_)) => return Err(fault.into()),
                Err(stop) => return Ok(Solution { stop: Some(stop), ..solution }),
            }
        }
        let lacked_steps =
            matches!(solution.stop, Some(Stop::Time)) && self.budget().check().is_ok();
        if lacked_steps { self.solve(position, detail) } else { Ok(solution) }
    }

    /// The moves in words. Once time is up only a few are kept, since printing takes as long again.
    fn described(&self, position: &Position, steps: &[Step], stop: &mut Option<Stop>) -> Vec<Move> {
        // Each move holds the whole next position.
        let few = FEW_MOVES.min(1 + FEW_COMPONENTS / position.components.len().max(1));
        let mut moves = Vec::new();
        for step in steps {
            if let (Err(reason), true) = (self.settings.budget.check(), moves.len() >= few) {
                *stop = Some(reason);
                moves.truncate(few);
                break;
            }
            moves.push(position.describe(step));
        }
        moves
    }

    /// Who wins, by a theorem if search is slow.
    pub(crate) fn winner(&mut self, position: &Position) -> Result<Outcome, Stop> {
        let Analysis { value, stop, .. } = self.analyse_or_prove(position, Effort::None);
        match stop {
            Some(stop) if value.outcome().is_none() || !stop.is_local() => Err(stop),
            _ => Ok(value.outcome().expect("only a limit leaves the outcome unknown")),
        }
    }

    fn analyse_or_prove(&mut self, position: &Position, effort: Effort) -> Analysis {
        let budget = self.settings.budget.clone();
        analyse_or_prove(self, position, effort, &budget)
    }

    fn winning_steps(
        &mut self,
        position: &Position,
        analysis: &mut Analysis,
        wanted: Wanted,
    ) -> (Vec<Step>, bool) {
        let (planner, budget) = self.working();
        planner.winning_steps(position, analysis, wanted, budget)
    }

    fn analyse(&mut self, position: &Position, effort: Effort) -> Analysis {
        let (planner, budget) = self.working();
        planner.analyse(position, effort, budget)
    }
}

impl Theorist for Solver {
    fn planner(&mut self) -> &mut Planner {
        self.working().0
    }

    fn theorem(
        &mut self,
        component: &Component,
        goal: Goal,
        budget: &Budget,
    ) -> Result<Option<ProvedFormula>, Stop> {
        let target = if goal == Goal::Grundy { Target::Grundy } else { Target::Outcome };
        self.under(budget.clone(), |solver| solver.theorem_covering(component, target))
    }
}
