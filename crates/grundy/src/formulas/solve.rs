//! Answers from a guessed formula, for positions too large to search.

use grundy_core::{Halt, Nimber, Outcome, Value, finished};
use grundy_rules::Datum;
use num_traits::Zero;

use super::Domain;
use super::claim::{Formula, as_integer};
use crate::input::{Text, literals};
use crate::position::Component;
use crate::ruleset::Effort;
use crate::{Basis, Detail, Error, Game, Position, Solution, Solver, Target};

/// How many moves are tried against the formula.
const MOST_TRIED: usize = 200_000;

struct Guessed {
    game: Game,
    formula: Formula,
    target: Target,
    arguments: usize,
}

impl Solver {
    /// Like [`solve`](Self::solve), but if a fifth of the time limit gives no answer, guesses
    /// formulas and answers from those. Such an answer is [`Basis::Conjectured`].
    pub fn solve_or_guess(
        &mut self,
        position: &Position,
        detail: Detail,
    ) -> Result<Solution, Error> {
        let mut solution = self.within(0.2, |solver| solver.solve(position, detail))?;
        if solution.outcome.is_some() || self.settings.budget.check().is_err() {
            return Ok(solution);
        }
        let mut formulas: Vec<Guessed> = Vec::new();
        for component in &position.components {
            if !formulas.iter().any(|known| known.game == component.game)
                && self.conjectured_value(component, &[]).is_none()
            {
                formulas.extend(self.formula_for(component, position)?);
            }
        }
        let value = self.conjectured_sum(position, &formulas);
        let Some(outcome) = value.outcome() else { return Ok(solution) };
        let (mut tried, mut is_complete) = (0, true);
        let flow = position.steps(&self.settings.budget.share(0.2), &mut |step| {
            tried += 1;
            if outcome != Outcome::Win || tried > MOST_TRIED || solution.moves.len() == detail.moves
            {
                return Err(Halt::Enough);
            }
            match self.conjectured_sum(&position.after(&step), &formulas).outcome() {
                Some(Outcome::Loss) => solution.moves.push(position.describe(&step)),
                next => is_complete &= next.is_some(),
            }
            Ok(())
        });
        solution.moves_complete =
            outcome != Outcome::Win || (finished(flow).unwrap_or(false) && is_complete);
        Ok(Solution {
            outcome: Some(outcome),
            grundy: value.nimber().cloned(),
            basis: Some(Basis::Conjectured),
            stop: None,
            explanation: None,
            ..solution
        })
    }

    fn formula_for(
        &mut self,
        component: &Component,
        position: &Position,
    ) -> Result<Option<Guessed>, Error> {
        let Some(arguments) = arguments(component) else { return Ok(None) };
        let is_numeric = arguments.iter().all(|argument| matches!(argument, Datum::Int(_)));
        let ranges = vec![(0, None); if is_numeric { arguments.len() } else { 0 }];
        let Ok(domain) = Domain::new(component.game.clone(), ranges) else { return Ok(None) };
        let targets = [(Target::Grundy, 0.5), (Target::Outcome, 0.9)];
        for (target, fraction) in
            targets.into_iter().take(if position.components.len() == 1 { 2 } else { 1 })
        {
            let guess = self.within(fraction, |solver| solver.guess(&domain, target))?;
            if let Some(source) = guess.python {
                let formula = Formula::from_source("the formula", &source, &self.settings.budget)?;
                return Ok(Some(Guessed {
                    game: component.game.clone(),
                    formula,
                    target: guess.target,
                    arguments: domain.names.len(),
                }));
            }
        }
        Ok(None)
    }

    fn conjectured_sum(&self, position: &Position, formulas: &[Guessed]) -> Value {
        let values: Option<Vec<_>> = position
            .components
            .iter()
            .map(|component| self.conjectured_value(component, formulas))
            .collect();
        let is_normal = position.games().all(|game| self.has_values(game));
        values
            .filter(|values| is_normal || matches!(values[..], [Value::Outcome(_)]))
            .map_or(Value::Unknown, |values| Value::sum(&values))
    }

    fn conjectured_value(&self, component: &Component, formulas: &[Guessed]) -> Option<Value> {
        let budget = &self.settings.budget;
        let Some(guessed) = formulas.iter().find(|known| known.game == component.game) else {
            let known =
                component.rules().evaluate(&component.state, Effort::None, budget).ok()?.value;
            return (known.is_complete() && self.has_values(&component.game)).then_some(known);
        };
        let arguments =
            arguments(component).filter(|arguments| arguments.len() == guessed.arguments)?;
        let result = as_integer(&guessed.formula.at(&arguments, budget).ok()?)?;
        Some(match guessed.target {
            Target::Grundy => Value::Nimber(Nimber::from(result.to_biguint()?)),
            Target::Outcome => Value::Outcome(Outcome::win_if(!result.is_zero())),
        })
    }
}

/// The component as a formula's arguments, if it lies where formulas are fitted: from 0 up.
fn arguments(component: &Component) -> Option<Vec<Datum>> {
    let notation = component.rules().notation();
    let arguments = literals(Text::new(&notation.write(&component.state))).ok()?;
    let number = |argument: &Datum| {
        if let Datum::Int(number) = argument { Some(number.clone()) } else { None }
    };
    let Some(point) = arguments.iter().map(number).collect::<Option<Vec<_>>>() else {
        return Some(arguments);
    };
    let is_inside = point.iter().all(|at| *at >= 0.into()) && notation.axes(point.len()).is_ok();
    (is_inside && notation.at(&point).ok()?? == [component.state.clone()]).then_some(arguments)
}
