//! The induction step: each position's claimed value follows from those of its options.

use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Stop};
use grundy_logic::{Automaton, Logic, Numeration, Set, Term, Var};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::arena::Arena;
use crate::calculator::Calculator;
use crate::claim::{Counterexample, value_at};
use crate::refusal::{Refusal, Result, inexact};

/// Finding a move takes time that grows with the square of this.
pub(crate) const MOST_BITS: u64 = 4096;

/// Values for all positions of an arena. Those that leave this crate are proved.
#[derive(Debug)]
pub struct Solved {
    pub(crate) arena: Arc<Arena>,
    pub(crate) numeration: Numeration,
    /// The position has the value `value`.
    pub(crate) graph: Set,
    pub(crate) value: Var,
    /// The convention, if the values are outcomes and not Grundy values.
    pub(crate) outcome_under: Option<Convention>,
    /// Whether the values grow like a logarithm, so that `value` has a greatest digit for each unit.
    pub(crate) is_masked: bool,
}

impl Solved {
    /// The least position whose value does not follow. All that it can reach is right, so what does
    /// follow there is the truth.
    pub(crate) fn first_failure(&self, logic: &Logic) -> Result<Option<Counterexample>> {
        let Arena { moves, positions, ranking, .. } = &*self.arena;
        moves.check_trust()?;
        let implied = match self.outcome_under {
            Some(convention) => self.implied_outcomes(logic, convention)?,
            None => self.implied_values(logic)?,
        };
        let failing = logic.without(
            positions,
            &logic.exists(&[self.value], &logic.and(&implied, &self.graph)?)?,
        )?;
        if failing.is_empty() {
            return Ok(None);
        }
        let point = ranking.least(logic, &moves.axes, &failing)?.ok_or(Refusal::NoRanking)?;
        let truth = value_at(logic, &moves.axes, (&implied, self.value), &point)?;
        let truth = truth.ok_or(Refusal::Weak(
            "the winners of a split's parts do not tell who wins their sum",
        ))?;
        Ok(Some(Counterexample { point, truth: self.unmasked(truth).into() }))
    }

    /// Whether no loss has a move to a loss, and every win has one. With large automata this is far
    /// quicker than looking for the first failure. It may be false in error if a move splits.
    /// The graph must give each position at most one value.
    pub(crate) fn outcomes_follow(&self, logic: &Logic) -> Result<bool> {
        let Some(convention) = self.outcome_under else { return Ok(false) };
        let Arena { moves, positions, .. } = &*self.arena;
        moves.check_trust()?;
        let giving = |value: i64| logic.applied(&self.graph, &[self.value], &[value.into()]);
        let won = logic.and(positions, &giving(1)?)?;
        let (lost, has_won) =
            (logic.without(positions, &won)?, moves.won_at_once(logic, positions, convention)?);
        if !logic.without(&lost, &giving(0)?)?.is_empty() || !logic.and(&lost, &has_won)?.is_empty()
        {
            return Ok(false);
        }
        let mut winning = Vec::new();
        for options in &moves.options {
            let [surely, perhaps] = self.is_lost(logic, &options.parts, convention)?;
            let to_a_loss = logic.and(&logic.and(&options.relation, positions)?, &surely)?;
            if surely != perhaps || !logic.and(&to_a_loss, &lost)?.is_empty() {
                return Ok(false);
            }
            winning.push((to_a_loss, &options.changed[..]));
        }
        // Only the largest kind of move is spared its projection.
        winning.sort_by_cached_key(|(to_a_loss, _)| to_a_loss.states());
        let (largest, changed) = winning.pop().unwrap_or((false.into(), &[]));
        let mut left = logic.without(&won, &has_won)?;
        for (to_a_loss, changed) in winning {
            left = logic.without(&left, &logic.exists(changed, &to_a_loss)?)?;
        }
        Ok(logic.exists_for_all(&left, changed, &largest)?)
    }

    /// What the variable `value` is at a position with this value.
    pub(crate) fn masked(&self, value: &BigInt) -> BigInt {
        match value.to_u32().filter(|_| self.is_masked) {
            Some(digits) if u64::from(digits) <= 2 * MOST_BITS => {
                BigInt::from(self.numeration.radix()).pow(digits) - 1
            }
            // No position that is covered has so large a value.
            _ if self.is_masked => (-1).into(),
            _ => value.clone(),
        }
    }

    pub(crate) fn unmasked(&self, value: BigUint) -> BigUint {
        if self.is_masked { self.numeration.digits(&value).len().into() } else { value }
    }

    /// The components of an option add up to `total`.
    fn adds_up(&self, logic: &Logic, parts: &[Vec<Var>], total: Var) -> Result<Set> {
        let moves = &self.arena.moves;
        let has_value = |part, value| {
            moves.of_part(logic, &logic.renamed(&self.graph, &[self.value], &[value])?, part)
        };
        match parts {
            [] => Ok(logic.equal(&total.into(), &0.into())?),
            [only] => has_value(only, total),
            _ if self.is_masked => inexact("a split, in a game whose values grow like a logarithm"),
            [first, rest @ ..] => {
                Calculator::new(logic, true.into()).needs(Numeration::BINARY)?;
                let (own, others) = (Var::fresh(), Var::fresh());
                let is_sum = logic.equal(
                    &logic.bitwise(&own.into(), &others.into(), |a, b| a ^ b)?,
                    &total.into(),
                )?;
                let with_first =
                    logic.exists(&[own], &logic.and(&has_value(first, own)?, &is_sum)?)?;
                Ok(logic.exists(
                    &[others],
                    &logic.and(&with_first, &self.adds_up(logic, rest, others)?)?,
                )?)
            }
        }
    }

    /// `value` is the least that no option has.
    fn implied_values(&self, logic: &Logic) -> Result<Set> {
        let Arena { moves, positions, .. } = &*self.arena;
        let reached =
            moves.having(logic, positions, |parts| self.adds_up(logic, parts, self.value))?;
        let (mut missing, smaller) = (logic.without(positions, &reached)?, self.value.neighbour());
        if self.is_masked {
            let is_mask = logic.is_shift_of(&Term::from(self.value).plus(1), &1u8.into())?;
            missing = logic.and(&missing, &is_mask)?;
        }
        let also_missing = logic.renamed(&missing, &[self.value], &[smaller])?;
        let has_smaller =
            logic.and(&also_missing, &logic.less(&smaller.into(), &self.value.into())?)?;
        Ok(logic.without(&missing, &logic.exists(&[smaller], &has_smaller)?)?)
    }

    /// Where an option is surely lost for the player who gets it, and where it may be. A sum of lost
    /// games is lost, and so is a game beside its twin; one won game among lost ones is won.
    fn is_lost(
        &self,
        logic: &Logic,
        parts: &[Vec<Var>],
        convention: Convention,
    ) -> Result<[Set; 2]> {
        let losses = logic.applied(&self.graph, &[self.value], &[0.into()])?;
        let (mut all_lost, mut one_won) = (Set::from(true), Set::from(false));
        for part in parts {
            let lost = self.arena.moves.of_part(logic, &losses, part)?;
            one_won = logic.or(&logic.and(&one_won, &lost)?, &logic.without(&all_lost, &lost)?)?;
            all_lost = logic.and(&all_lost, &lost)?;
        }
        match (parts, convention) {
            ([], Convention::Misere) => Ok([false.into(), false.into()]),
            ([] | [_], _) => Ok([all_lost.clone(), all_lost]),
            (_, Convention::Misere) => inexact("a split under misère play"),
            ([a, b], _) => {
                let are_twins =
                    logic.all(a.iter().zip(b).map(|(&a, &b)| logic.equal(&a.into(), &b.into())))?;
                Ok([logic.or(&all_lost, &are_twins)?, logic.not(&one_won)?])
            }
            _ => Ok([all_lost, logic.not(&one_won)?]),
        }
    }

    /// `value` is 1 where there is a move to a loss, and 0 where there is none.
    fn implied_outcomes(&self, logic: &Logic, convention: Convention) -> Result<Set> {
        let Arena { moves, positions, .. } = &*self.arena;
        let has_won = moves.won_at_once(logic, positions, convention)?;
        let wins = |doubt: usize| {
            let has_move = moves.having(logic, positions, |parts| {
                Ok(self.is_lost(logic, parts, convention)?[doubt].clone())
            })?;
            Ok::<_, Refusal>(logic.or(&has_won, &has_move)?)
        };
        let surely = wins(0)?;
        let perhaps = if moves.options.iter().any(|options| options.parts.len() > 1) {
            wins(1)?
        } else {
            surely.clone()
        };
        let outcome = logic
            .cases([(&surely, &1.into()), (&logic.without(positions, &perhaps)?, &0.into())])?;
        Ok(logic.equal(&self.value.into(), &outcome)?)
    }

    /// The convention, if only outcomes are known and not Grundy values.
    pub fn outcome_under(&self) -> Option<Convention> {
        self.outcome_under
    }

    /// How its automata write numbers.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// The least value of each coordinate. The automata below read the excess over these.
    pub fn floors(&self) -> &[i64] {
        &self.arena.moves.axes.floors
    }

    /// Gives 1 at a position that is lost, 2 at one that is won, and 0 at one that is not covered.
    pub fn outcomes(&self, budget: &Budget) -> std::result::Result<Automaton, Stop> {
        let (logic, positions) = (Logic::new(self.numeration, budget), &self.arena.positions);
        let won =
            logic.without(positions, &logic.applied(&self.graph, &[self.value], &[0.into()])?)?;
        let cases = [(logic.without(positions, &won)?, 1), (won, 2)];
        logic.automaton(&cases, &self.arena.moves.axes.variables)
    }

    /// Reads a position and then a number, and gives 1 if that is its value.
    pub fn graph(&self, budget: &Budget) -> std::result::Result<Automaton, Stop> {
        if self.is_masked {
            return Err(Stop::TooLarge(
                "the values grow like a logarithm, which no automaton gives",
            ));
        }
        let logic = Logic::new(self.numeration, budget);
        let variables = [&self.arena.moves.axes.variables[..], &[self.value]].concat();
        logic.automaton(&[(logic.and(&self.graph, &self.arena.positions)?, 1)], &variables)
    }

    /// Whether the position's value is known.
    pub fn covers(&self, position: &[BigInt]) -> bool {
        self.arena.covers(position)
    }

    /// The Grundy value of a position that it [`covers`](Self::covers), or 1 for a win and 0 for a loss.
    pub fn value(
        &self,
        position: &[BigInt],
        budget: &Budget,
    ) -> std::result::Result<Option<BigUint>, Stop> {
        let logic = Logic::new(self.numeration, budget);
        let found = value_at(&logic, &self.arena.moves.axes, (&self.graph, self.value), position);
        Ok(stopped(found)?.map(|value| self.unmasked(value)))
    }

    /// Visits the options that have a Grundy value, or with outcomes, those that are lost. Says
    /// whether those were surely all.
    pub fn moves_to(
        &self,
        position: &[BigInt],
        value: &BigUint,
        budget: &Budget,
        visit: &mut dyn FnMut(Vec<Vec<BigInt>>) -> ControlFlow<()>,
    ) -> std::result::Result<bool, Stop> {
        let (logic, moves) = (&Logic::new(self.numeration, budget), &self.arena.moves);
        let (here, mut is_complete) = (stopped(moves.axes.only(logic, position))?, true);
        for options in &moves.options {
            let possible = logic.and(&here, &options.relation)?;
            let [surely, perhaps] = stopped(match self.outcome_under {
                Some(convention) => self.is_lost(logic, &options.parts, convention),
                None => self.adds_up(logic, &options.parts, self.value).and_then(|sum| {
                    let wanted = logic.applied(
                        &sum,
                        &[self.value],
                        &[self.masked(&value.clone().into()).into()],
                    )?;
                    Ok([wanted.clone(), wanted])
                }),
            })?;
            is_complete &= logic.without(&logic.and(&possible, &perhaps)?, &surely)?.is_empty();
            let wanted = logic.and(&possible, &surely)?;
            if stopped(moves.each(logic, options, &wanted, &mut *visit))?.is_break() {
                return Ok(false);
            }
        }
        Ok(is_complete)
    }
}

/// Once a proof has gone through, only a limit can stop the same operations.
pub(crate) fn stopped<T>(result: Result<T>) -> std::result::Result<T, Stop> {
    result.map_err(|refusal| match refusal {
        Refusal::Limit(stop) => stop,
        _ => Stop::TooLarge("the proved formula does not reach this position"),
    })
}
