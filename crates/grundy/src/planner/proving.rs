//! When a rule file's position is too large to search, a formula is found and proved instead.

use grundy_core::{Budget, Convention, Stop};
use grundy_rules::integer::Shape;
use num_bigint::BigInt;

use super::Planner;
use crate::basis::Basis;
use crate::game::{Component, Game, Position};
use crate::methods::{Analysis, Effort, Goal, ProvedFormula};

/// The steps that search has by itself, and those if the position's coordinates have many bits.
const SEARCH_FIRST: [u64; 2] = [5_000_000, 500_000];
const MANY_BITS: u64 = 34;
/// A lone position needs only its outcome, so its Grundy value is worth fewer steps.
const FOR_EXTRA_VALUES: u64 = 10_000_000;
const FOR_A_PROOF: u64 = 200_000_000;
/// Where the search looks as if it will finish. The game is then most likely on a board, and has no formula.
const FOR_A_LONG_SHOT: u64 = SEARCH_FIRST[0] / 8;

/// Finds formulas. It needs the planner for its tables, so it cannot be one of the planner's parts.
pub(crate) trait Theorist {
    fn planner(&mut self) -> &mut Planner;

    /// A proved formula that covers `component`, if one is found within the budget.
    fn theorem(
        &mut self,
        component: &Component,
        goal: Goal,
        budget: &Budget,
    ) -> Result<Option<ProvedFormula>, Stop>;
}

/// No proof is looked for twice with the same steps.
#[derive(Default)]
pub(super) struct FailedProofs(Vec<(Game, Shape, Goal, u64)>);

impl FailedProofs {
    pub fn report(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(game, _, goal, _)| {
            let subject = if *goal == Goal::Grundy { "Grundy values" } else { "outcomes" };
            format!("{game}: proved formula: none found for the {subject}")
        })
    }
}

/// Like [`Planner::analyse`], but if search is slow on a rule file, tries for a theorem.
pub(crate) fn analyse_or_prove(
    theorist: &mut dyn Theorist,
    position: &Position,
    effort: Effort,
    budget: &Budget,
) -> Analysis {
    let planner = theorist.planner();
    let outcome = Goal::Outcome(position.convention(planner.convention));
    let bits =
        |part| Some(planner.unproved(part, outcome, budget)?.1.iter().map(BigInt::bits).sum());
    let Some(bits): Option<u64> = position.components.iter().filter_map(bits).max() else {
        return planner.analyse(position, effort, budget);
    };
    let [usual, brief] = SEARCH_FIRST.map(|steps| budget.threshold(steps));
    let first = if bits >= MANY_BITS { brief } else { usual };
    if let Some(analysis) = planner.analyse_within(first, position, effort, budget) {
        return analysis;
    }
    let mut for_a_proof = FOR_A_PROOF;
    if planner.is_promising(position) {
        if first < usual
            && let Some(analysis) = planner.analyse_within(usual, position, effort, budget)
        {
            return analysis;
        }
        for_a_proof = FOR_A_LONG_SHOT;
    }
    let has_values = |part: &Component| {
        outcome == Goal::Outcome(Convention::Normal) && !part.game.facts().has_verdicts
    };
    let [only] = &position.components[..] else {
        for part in position.components.iter().filter(|part| has_values(part)) {
            if !seek_proof(theorist, part, Goal::Grundy, for_a_proof, budget) {
                seek_proof(theorist, part, outcome, for_a_proof, budget);
            }
        }
        return theorist.planner().analyse(position, effort, budget);
    };
    // The winner comes first, so that the clock cannot end the work with nothing known.
    let is_proved = seek_proof(theorist, only, outcome, for_a_proof, budget);
    let winner = is_proved.then(|| theorist.planner().analyse(position, Effort::None, budget));
    if has_values(only) && effort > Effort::None && (is_proved || for_a_proof == FOR_A_PROOF) {
        seek_proof(theorist, only, Goal::Grundy, FOR_EXTRA_VALUES, budget);
    }
    match (theorist.planner().analyse(position, effort, budget), winner) {
        (stopped, Some(winner)) if stopped.value.outcome().is_none() => {
            Analysis { stop: stopped.stop, ..winner }
        }
        (analysis, _) => analysis,
    }
}

/// Tries for a formula for `goal`, unless there is one already. Says whether there now is.
fn seek_proof(
    theorist: &mut dyn Theorist,
    component: &Component,
    goal: Goal,
    steps: u64,
    budget: &Budget,
) -> bool {
    let planner = theorist.planner();
    let Some((shape, _)) = planner.unproved(component, goal, budget) else { return true };
    let attempt = (component.game.clone(), shape, goal, steps);
    if planner.failed_proofs.0.contains(&attempt) {
        return false;
    }
    let found = budget.ration(steps, |budget| theorist.theorem(component, goal, budget));
    let planner = theorist.planner();
    match found {
        Ok(Some(Some(formula))) => {
            planner.methods(&component.game).learn(formula);
            return true;
        }
        // The analysis that follows meets the same limit, and a later question may have more time.
        Err(Stop::Time | Stop::Interrupted) => {}
        _ => planner.failed_proofs.0.push(attempt),
    }
    false
}

impl Planner {
    /// The analysis, unless it takes more than `steps` or meets a limit that a formula might avoid.
    fn analyse_within(
        &mut self,
        steps: u64,
        position: &Position,
        effort: Effort,
        budget: &Budget,
    ) -> Option<Analysis> {
        let searched = budget.ration(steps, |budget| {
            let analysis = self.analyse(position, effort, budget);
            match &analysis.stop {
                None | Some(Stop::Fault(_) | Stop::Interrupted) => Ok(analysis),
                Some(stop) => Err(stop.clone()),
            }
        });
        searched.ok().flatten()
    }

    fn is_promising(&mut self, position: &Position) -> bool {
        position.components.iter().any(|part| self.methods(&part.game).is_promising(&part.state))
    }

    /// The shape and the coordinates of a component for which a proof might be of use.
    fn unproved(
        &mut self,
        component: &Component,
        goal: Goal,
        budget: &Budget,
    ) -> Option<(Shape, Vec<BigInt>)> {
        component.game.facts().rule_file.as_ref()?;
        if goal != Goal::Outcome(Convention::Misere) && component.is_on_a_board(budget).ok()? {
            return None;
        }
        let known = self.games.evaluate(component, goal, Effort::None, budget).ok()?;
        let is_proved =
            known.basis == Basis::Proved && (goal != Goal::Grundy || known.value.is_complete());
        Shape::of_any_size(&component.state.get()).filter(|_| !is_proved)
    }
}
