//! Answers from a guessed formula, for positions too large to search.

use grundy_core::{Budget, Halt, Nimber, Outcome, Stop, Value, finished};
use grundy_formula::{Depth, Language, emit};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::claim::{Formula, as_integer, claimed_outcome};
use super::domain::{Domain, Range, amounts_from_1};
use super::games::{self, integers};
use super::proofs::Proofs;
use super::search::Found;
use super::study::Study;
use crate::basis::Basis;
use crate::game::Position;
use crate::solution::{Detail, Solution};
use crate::solver::Solver;
use crate::target::Target;

/// How many moves are tried against the formula, and the steps for that.
const MOST_TRIED: usize = 200_000;
const STEPS_FOR_MOVES: u64 = 50_000_000;

struct Guessed {
    domain: Domain,
    /// The code that `guess` would print. Unlike `Expr::value`, it takes integers of any size,
    /// factors and counts primes far out, and is held to the budget.
    program: Formula,
    target: Target,
}

impl Guessed {
    fn value(&self, part: &Position, budget: &Budget) -> Option<Value> {
        (part.game() == self.domain.game()).then_some(())?;
        let result = &self.program.at(&self.domain.locate(part).ok()??, budget).ok()?;
        Some(match self.target {
            Target::Grundy if part.game().is_scored() => Value::Lead(as_integer(result)?.into()),
            Target::Grundy => Value::Nimber(Nimber::from(as_integer(result)?.to_biguint()?)),
            Target::Outcome => Value::Outcome(claimed_outcome(result)?),
        })
    }
}

impl Solver {
    /// The answer that formulas give, if one is found for each part that lacks a value.
    pub(crate) fn guessed_solution(
        &mut self,
        position: &Position,
        unsolved: &Solution,
        detail: Detail,
    ) -> Result<Option<Solution>, Stop> {
        let (mut formulas, is_alone) = (Vec::new(), games::parts(position).len() == 1);
        for part in games::parts(position) {
            if self.conjectured_value(&part, &formulas, self.budget()).is_none() {
                let Some(formula) = self.formula_for(&part, is_alone)? else { return Ok(None) };
                formulas.push(formula);
            }
        }
        let value = self.conjectured_sum(position, &formulas, self.budget());
        let Some(outcome) = value.outcome() else { return self.budget().check().map(|()| None) };
        let (mut moves, mut tried, mut knows_all) = (Vec::new(), 0, true);
        let has_best_moves = outcome == Outcome::Win || value.lead().is_some();
        let listed = self.budget().ration(STEPS_FOR_MOVES, |budget| {
            finished(position.steps(budget, &mut |step| {
                tried += 1;
                budget.check()?;
                if !has_best_moves || tried > MOST_TRIED || moves.len() == detail.moves {
                    return Err(Halt::Enough);
                }
                let next = self.conjectured_sum(&position.after(&step), &formulas, budget);
                knows_all &= next.outcome().is_some();
                let is_best = match value.lead().zip(next.lead()) {
                    Some((lead, left)) => &step.points - left == *lead,
                    None => next.outcome() == Some(Outcome::Loss),
                };
                moves.extend(is_best.then(|| position.describe(&step)));
                Ok(())
            }))
        });
        Ok(Some(Solution {
            outcome: Some(outcome),
            grundy: value.nimber().cloned(),
            lead: value.lead().map(BigInt::from),
            basis: Some(Basis::Conjectured),
            moves,
            moves_complete: !has_best_moves || (matches!(listed, Ok(Some(true))) && knows_all),
            stop: listed
                .err()
                .filter(|stop| has_best_moves && matches!(stop, Stop::Time | Stop::Interrupted)),
            explanation: None,
            ..unsolved.clone()
        }))
    }

    /// The first formula that a search finds. In a sum, it must give Grundy values.
    fn formula_for(&mut self, part: &Position, is_alone: bool) -> Result<Option<Guessed>, Stop> {
        let is_scored = part.game().is_scored();
        let targets = [
            (Target::Grundy, self.has_values(part.game()) || is_scored),
            (Target::Outcome, is_alone && !is_scored),
        ];
        for domain in self.domains_around(part)? {
            let mut proofs = Proofs::new(&domain, self);
            let begin = |(target, is_useful): (_, bool)| {
                is_useful.then(|| (Study::new(domain.clone(), target), Found::default()))
            };
            let mut searches: Vec<_> = targets.into_iter().filter_map(begin).collect();
            while !searches.is_empty() {
                let (mut study, mut found) = searches.remove(0);
                let ended =
                    self.search_one_round(&mut study, &mut proofs, Depth::Thorough, &mut found);
                if found.has_formula() {
                    let code = |formula| emit(formula, &study.signature, Language::Python);
                    let best = found.best().0;
                    let source =
                        best.as_ref().and_then(|best| code(&best.formula)).unwrap_or_default();
                    let program = Formula::from_source("the formula", &source, self.budget())?;
                    return Ok(Some(Guessed { domain, program, target: study.target() }));
                }
                match ended {
                    Ok(false) => searches.push((study, found)),
                    Err(stop @ (Stop::Time | Stop::Interrupted)) => return Err(stop),
                    // The rules may fail, or never end, on positions that play cannot reach.
                    Ok(true) | Err(_) => {}
                }
            }
        }
        Ok(None)
    }

    /// Domains that hold the position, the widest first. An argument that play never changes may
    /// have values for which the game makes no sense, such as 0 stones to a move.
    fn domains_around(&self, part: &Position) -> Result<Vec<Domain>, Stop> {
        let arguments = games::arguments(part);
        let mut all = vec![Vec::new()];
        if let Some(point) = integers(&arguments) {
            let is_fixed = games::fixed_arguments(part, &point, self.budget())?;
            let each = |range: &dyn Fn(&BigInt, bool) -> Range| -> Vec<_> {
                point.iter().zip(&is_fixed).map(|(at, &is_fixed)| range(at, is_fixed)).collect()
            };
            all = vec![
                each(&|_, _| (0, None)),
                amounts_from_1(&is_fixed),
                each(&|at, is_fixed| match at.to_i32().filter(|_| is_fixed) {
                    Some(only) => (only.into(), Some(at.clone())),
                    None => (0, None),
                }),
                each(&|at, _| (at.is_positive().into(), None)),
            ];
        }
        let mut domains = Vec::new();
        for (index, ranges) in all.iter().enumerate() {
            if !all[..index].contains(ranges)
                && let Ok(domain) = Domain::new(part.game().clone(), ranges.clone())
                && domain.locate(part)?.is_some()
            {
                domains.push(domain);
            }
        }
        Ok(domains)
    }

    fn conjectured_sum(&self, position: &Position, formulas: &[Guessed], budget: &Budget) -> Value {
        let value = |part| self.conjectured_value(&part, formulas, budget);
        let values: Option<Vec<_>> = games::parts(position).map(value).collect();
        let is_normal = self.has_values(position.game())
            && games::parts(position).all(|part| self.has_values(part.game()));
        match values.as_deref() {
            Some([only @ (Value::Outcome(_) | Value::Lead(_))]) => only.clone(),
            Some(values) if is_normal => Value::sum(values),
            _ => Value::Unknown,
        }
    }

    fn conjectured_value(
        &self,
        part: &Position,
        formulas: &[Guessed],
        budget: &Budget,
    ) -> Option<Value> {
        let known = || self.known_value(part, budget).filter(|_| self.has_values(part.game()));
        formulas.iter().find_map(|formula| formula.value(part, budget)).or_else(known)
    }
}
