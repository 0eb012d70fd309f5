//! Normal play: evaluate each component no further than needed, and add the values.

use grundy_core::{Budget, Flow, Halt, Nimber, Outcome, Stop, Value, finished};
use hashbrown::HashMap;
use num_traits::ToPrimitive;

use super::Games;
use crate::game::{Component, Position, Step};
use crate::methods::{Analysis, Derivation, Effort, Evaluation, Goal, NimSum};

/// A component with more moves than this gets no bound on its value.
const MOST_MOVES_COUNTED: u64 = 1 << 16;

struct Evaluator<'a> {
    games: &'a mut Games,
    components: &'a [Component],
    budget: &'a Budget,
    sum: NimSum,
    /// Components that a limit has stopped, and the last such limit.
    failed: Vec<bool>,
    stop: Option<Stop>,
}

pub(super) fn analyse(
    games: &mut Games,
    position: &Position,
    effort: Effort,
    budget: &Budget,
) -> Analysis {
    let (components, count) = (&position.components[..], position.components.len());
    let (evaluations, has_twin) = (vec![Evaluation::UNKNOWN; count], vec![false; count]);
    let sum = NimSum { evaluations, has_twin, bound: None };
    let mut evaluator =
        Evaluator { games, components, budget, sum, failed: vec![false; count], stop: None };
    // Theorems come first, so that a limit met later leaves them standing.
    evaluator.raise(Effort::None, |_, _| true);
    if effort > Effort::None {
        evaluator.raise(effort, |_, _| true);
    }
    evaluator.pair_twins();
    // Without the values there is no winning move, so the bound is for sums that search cannot do.
    if count > 1 && evaluator.is_hopeless() && evaluator.total() == Value::Unknown {
        evaluator.raise(Effort::Slight, |_, _| effort == Effort::None);
        evaluator.sum.bound = evaluator.is_hopeless().then(|| evaluator.deciding_bound()).flatten();
    }
    let mut total = evaluator.total();
    if effort > Effort::None && evaluator.sum.bound.is_none() {
        evaluator.raise(Effort::Full, |component, _| component.is_value_always_sought());
        total = evaluator.total();
    }
    for only_unknown in [true, false] {
        if total.outcome().is_none() {
            evaluator.raise(Effort::Full, |_, value| !only_unknown || *value == Value::Unknown);
            total = evaluator.total();
        }
    }
    let Evaluator { sum, stop, .. } = evaluator;
    let basis = Evaluation::basis_of(&sum.evaluations);
    Analysis { value: total, basis, derivation: Derivation::Sum(sum), stop }
}

/// The analysis of a position that is one component of known value.
pub(super) fn of_one(known: Evaluation) -> Analysis {
    let (value, basis) = (known.value.clone(), known.basis);
    let sum = NimSum { evaluations: vec![known], has_twin: vec![false], bound: None };
    Analysis { value, basis, derivation: Derivation::Sum(sum), stop: None }
}

impl Evaluator<'_> {
    /// Spends `effort` on each component that counts, is not complete, and that `is_wanted` picks.
    fn raise(&mut self, effort: Effort, is_wanted: impl Fn(&Component, &Value) -> bool) {
        for (index, component) in self.components.iter().enumerate() {
            let known = &mut self.sum.evaluations[index];
            let is_done =
                known.value.is_complete() || self.failed[index] || self.sum.has_twin[index];
            if is_done || !is_wanted(component, &known.value) {
                continue;
            }
            if self.stop.as_ref().is_some_and(|stop| !stop.is_local()) {
                return;
            }
            let mut evaluate =
                |effort| self.games.evaluate(component, Goal::Grundy, effort, self.budget);
            match evaluate(effort) {
                Ok(found) => *known = found,
                Err(stop) => {
                    (self.failed[index], self.stop) = (true, Some(stop));
                    // The work may have found the outcome, or ruled values out, before it stopped.
                    if let Some(Ok(found)) = (effort > Effort::None).then(|| evaluate(Effort::None))
                    {
                        *known = found;
                    }
                }
            }
        }
    }

    fn pair_twins(&mut self) {
        if self.components.len() < 2 {
            return;
        }
        let (NimSum { evaluations, has_twin, .. }, mut single) = (&mut self.sum, HashMap::new());
        for (index, component) in self.components.iter().enumerate() {
            if !evaluations[index].value.is_complete() && component.ends() {
                let form = (&component.game, component.pieces());
                match single.remove(&form) {
                    Some(twin) => (has_twin[twin], has_twin[index]) = (true, true),
                    None => drop(single.insert(form, index)),
                }
            }
        }
    }

    /// Whether a value is missing that only a search could give, and the search would not fit.
    fn is_hopeless(&self) -> bool {
        self.sum.terms().any(|(index, known)| {
            let component = &self.components[index];
            !known.value.is_complete()
                && component.game.facts().heap_kind(&component.state).is_none()
                && component.is_too_large_to_search(self.budget)
        })
    }

    fn total(&self) -> Value {
        match self.sum.bound {
            Some(_) => Value::Outcome(Outcome::Win),
            None => Value::sum(self.sum.terms().map(|(_, known)| &known.value)),
        }
    }

    /// A mex is at most the number of moves. So values that are not known cannot cancel a large one.
    fn deciding_bound(&self) -> Option<u64> {
        let (known, others) = self.sum.split();
        let known = known.heap().to_u64().unwrap_or(u64::MAX);
        let mut most = 0;
        for component in others.iter().map(|&index| &self.components[index]) {
            // A rule file may list all the moves of a large heap before it gives the first.
            (component.ends() && component.game.facts().rule_file.is_none()).then_some(())?;
            let mut moves = 0;
            let count = &mut |_: &[_]| {
                moves += 1;
                if moves < known.min(MOST_MOVES_COUNTED) { Ok(()) } else { Err(Halt::Enough) }
            };
            let flow = component.rules().options(&component.state, self.budget, count);
            finished(flow).ok()?.then_some(())?;
            most = moves.max(most);
        }
        let bound = if others.len() == 1 { most + 1 } else { (most + 1).next_power_of_two() };
        (bound <= known).then_some(bound)
    }
}

/// A move wins when it gives its component the value of all the others together.
pub(super) fn winning_steps(
    games: &mut Games,
    (position, sum): (&Position, &NimSum),
    effort: Effort,
    budget: &Budget,
    visit: &mut dyn FnMut(Step) -> Flow,
) -> Flow {
    let (total, others) = sum.split();
    let mut is_complete = true;
    for (index, component) in position.components.iter().enumerate() {
        let other = others.iter().find(|&&other| other != index);
        let other = other.map(|&other| &sum.evaluations[other].value);
        if matches!(other, Some(Value::Loopy(_) | Value::Outcome(Outcome::Draw))) {
            // A move here leaves that component without a value, so it leaves no loss.
            continue;
        }
        if other.is_some() || sum.has_twin[index] || (sum.bound.is_some() && others == [index]) {
            is_complete &= !component.has_move(budget)?;
            continue;
        }
        let target = &total ^ sum.evaluations[index].value.nimber().unwrap_or(&Nimber::ZERO);
        let mut has_enough = false;
        let methods = games.of(&component.game);
        let flow = methods.moves_to(&component.state, &target, effort, budget, &mut |parts| {
            visit(Step::new(index, parts.to_vec())).inspect_err(|_| has_enough = true)
        });
        match flow {
            Err(Halt::Enough) if !has_enough => is_complete = false,
            flow => flow?,
        }
    }
    if is_complete { Ok(()) } else { Err(Halt::Enough) }
}
