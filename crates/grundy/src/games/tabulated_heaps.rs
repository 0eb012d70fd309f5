//! The ruleset of any game that the heap engine solves.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::{Arc, Mutex};

use grundy_core::heap::{HeapRule, HeapValues};
use grundy_core::misere::HeapGame;
use grundy_core::{Budget, Convention, Flow, Game as _, Nimber, Outcome, Stop, Value};
use grundy_rules::RuleFile;
use grundy_rules::integer::Goal;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::heaps::{self, Heaps, keeping_place, saturated};
use super::stones::{self, MOST_STONES, Taking};
use crate::checkpoint::resume_values;
use crate::controls::Controls;
use crate::ruleset::{Effort, Evaluation, HeapMoves, Notation, Ruleset, locked, written_out};
use crate::sketch::Sketch;
use crate::state::{State, Visit};
use crate::{Basis, Error, Periodicity, Statistics};

const MOST_TAKEN_IN_PROOFS: u64 = 1000;
const SLIGHT_HEAPS: u64 = 1 << 14;
/// How many values a table hands on at a time.
const RUN: u64 = 1 << 14;
/// The most heaps that a table computes ahead of those it has handed on.
const LEAD: u64 = 1 << 20;

pub(crate) struct TabulatedHeaps {
    name: String,
    rule: HeapRule,
    values: Mutex<HeapValues>,
}

impl TabulatedHeaps {
    pub fn new(name: String, rule: HeapRule) -> Self {
        Self { name, values: Mutex::new(HeapValues::new(rule.clone())), rule }
    }

    fn slight_heaps(&self) -> u64 {
        if matches!(self.rule, HeapRule::Hexadecimal(_)) { SLIGHT_HEAPS / 8 } else { SLIGHT_HEAPS }
    }

    fn runs(
        &self,
        heaps: &RangeInclusive<u64>,
        goal: Goal,
        budget: &Budget,
        sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Flow {
        let by_outcomes = goal != Goal::Grundy && locked(&self.values).has_quick_outcomes();
        if !by_outcomes {
            locked(&self.values).nimber(&(*heaps.start()).into(), budget)?;
        }
        let (mut run, mut computed_to, mut stop) = (Vec::new(), None, None);
        for first in heaps.clone().step_by(RUN as usize) {
            let last = first.saturating_add(RUN - 1).min(*heaps.end());
            let mut values = locked(&self.values);
            if computed_to < Some(last) && stop.is_none() {
                // The engines are quicker in long strides.
                let ahead = last.saturating_add((last / 2).min(LEAD)).min(*heaps.end());
                let extend = if by_outcomes {
                    HeapValues::extend_outcomes_to
                } else {
                    HeapValues::extend_to
                };
                (computed_to, stop) = (Some(ahead), extend(&mut values, ahead, budget).err());
            }
            run.clear();
            if by_outcomes {
                values.append_outcomes(first..=last, &mut run);
            } else {
                values.append_values(first..=last, &mut run);
            }
            drop(values);
            sink(&run)?;
            if run.len() as u64 <= last - first {
                break;
            }
        }
        locked(&self.values).save()?;
        stop.map_or(Ok(()), |stop| Err(stop.into()))
    }
}

impl Ruleset for TabulatedHeaps {
    fn name(&self) -> &str {
        &self.name
    }

    fn notation(&self) -> &dyn Notation {
        &Heaps
    }

    fn resume(&self, path: &Path, budget: &Budget) -> Result<bool, Error> {
        *locked(&self.values) = resume_values(&self.rule, path, budget)?;
        Ok(true)
    }

    fn controls(&self) -> Option<&dyn Controls> {
        // Three heaps cannot be typed as an amount and a part.
        (!matches!(self.rule, HeapRule::Hexadecimal(_))).then_some(self)
    }

    fn rule_file(&self, budget: &Budget) -> Option<Arc<RuleFile>> {
        let reach = self
            .rule
            .reach()
            .filter(|reach| reach.parts <= 2 && reach.taken <= MOST_TAKEN_IN_PROOFS)?;
        let [whole, shrinking, splitting] = [0, 1, 2].map(|heaps| {
            (0..=reach.taken).filter(|&take| self.rule.allows(take, heaps)).collect::<Vec<_>>()
        });
        let source = format!(
            "
from grundy import Sum
def moves(n):
    yield from (0 for take in {whole:?} if n == take > 0)
    yield from (n - take for take in {shrinking:?} if n > take)
    yield from (Sum(part, n - take - part) for take in {splitting:?} for part in range(1, n - take))
"
        );
        written_out(&source, budget)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        // A heap this large has, among others, the moves of a smaller one on top of a fixed base.
        const LARGEST: u64 = u64::MAX - 1;
        let heap = state.get::<BigUint>();
        let top = saturated(heap).min(LARGEST);
        let base = heap - top;
        let mut visit = keeping_place(visit);
        self.rule.options(&top, budget, &mut |parts| {
            let mut parts: Vec<BigUint> = parts.iter().map(|&part| part.into()).collect();
            match parts.last_mut() {
                Some(largest) => *largest += &base,
                None if base != BigUint::ZERO => parts.push(base.clone()),
                None => {}
            }
            visit(&parts)
        })?;
        if base == BigUint::ZERO {
            Ok(())
        } else {
            Err(Stop::TooLarge("the heap is too large to list all its moves").into())
        }
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        heaps::label(from, to)
    }

    fn evaluate(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Evaluation, Stop> {
        let heap = state.get::<BigUint>();
        let mut values = locked(&self.values);
        if effort == Effort::Slight {
            values.extend_to(saturated(heap).min(self.slight_heaps()), budget)?;
        }
        if effort < Effort::Full && values.period().is_none() && saturated(heap) >= values.len() {
            return Ok(Evaluation::UNKNOWN);
        }
        let value = Value::Nimber(values.nimber(heap, budget)?);
        Ok(Evaluation {
            value,
            basis: if saturated(heap) < values.len() { Basis::Computed } else { Basis::Proved },
        })
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        _: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        locked(&self.values).moves_to(state.get(), target, budget, &mut keeping_place(visit))
    }

    fn is_misere_nim(&self, _: &State) -> bool {
        matches!(self.rule, HeapRule::Subtraction(_))
    }

    fn heap_moves(&self) -> HeapMoves {
        self.rule.reach().map_or(HeapMoves::Shrinking, HeapMoves::Bounded)
    }

    fn outcome_alone(
        &self,
        state: &State,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<(Outcome, Basis)>, Stop> {
        let (heap, mut values) = (saturated(state.get()), locked(&self.values));
        if convention == Convention::Misere
            || !values.has_quick_outcomes()
            || heap < values.len().max(SLIGHT_HEAPS)
        {
            return Ok(None);
        }
        values.extend_outcomes_to(heap, budget)?;
        let mut wins = Vec::new();
        values.append_outcomes(heap..=heap, &mut wins);
        Ok(Some((if wins == [0] { Outcome::Loss } else { Outcome::Win }, Basis::Computed)))
    }

    fn explain(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let (heap, values) = (state.get::<BigUint>(), locked(&self.values));
        let period = values
            .period()
            .filter(|_| convention == Convention::Normal && saturated(heap) >= values.len())?;
        let like = ((heap - period.preperiod) % period.period + period.preperiod).to_u64()?;
        if period.saltus > 0 {
            return Some(format!(
                "From heap {} on, {} more stones add {} to the value, which the first {} values prove.\n\
                 Heap {like} has the value {}, so {heap} has the value {}.",
                period.preperiod,
                period.period,
                period.saltus,
                values.len(),
                values.get(like)?,
                values.known(heap)?
            ));
        }
        Some(format!(
            "The values repeat with period {} from heap {} on, which the first {} values prove.\n\
             So {heap} has the value of {like}, which is {}.",
            period.period,
            period.preperiod,
            values.len(),
            values.get(like)?
        ))
    }

    fn period(&self, limit: u64, budget: &Budget) -> Option<Periodicity> {
        let mut values = locked(&self.values);
        let mut answer = Periodicity::not_found(&self.name);
        match values.seek_period(limit, budget) {
            Ok(Some(found)) => {
                answer = Periodicity::found(
                    &self.name,
                    found.preperiod,
                    found.period,
                    found.saltus,
                    Basis::Proved,
                )
            }
            Ok(None) if self.rule.can_prove_period() => {}
            Ok(None) => {
                answer.stop = Some(Stop::TooLarge(
                    "no finite table proves a period of a game with endlessly many amounts",
                ))
            }
            Err(stop) => answer.stop = Some(stop),
        }
        // The engine works in blocks, so it may be a little past the limit.
        let last = values.len().checked_sub(1);
        answer.checked_to = last.map(|last| if answer.found { last } else { last.min(limit) });
        answer.statistics = values.statistics(limit).map(Statistics::new);
        Some(answer)
    }

    fn period_limit(&self, usual: u64) -> u64 {
        self.rule.period_limit(usual)
    }

    fn heap_value(&self, heap: u64) -> Option<u64> {
        locked(&self.values).get(heap).map(u64::from)
    }

    fn tabulate(
        &self,
        ranges: &[RangeInclusive<i64>],
        goal: Goal,
        budget: &Budget,
        sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Flow {
        match ranges {
            [heaps] if *heaps.start() >= 0 && goal != Goal::Outcome(Convention::Misere) => {
                self.runs(&(*heaps.start() as u64..=*heaps.end() as u64), goal, budget, sink)
            }
            _ => Ok(()),
        }
    }
}

impl Controls for TabulatedHeaps {
    fn draw(&self, state: &State) -> Option<String> {
        heaps::stones(state.get())
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        let taking = match self.rule {
            HeapRule::UnequalSplit => Taking::Nothing,
            _ if (1..=MOST_STONES as u64).any(|amount| self.rule.allows(amount, 2)) => {
                Taking::Anywhere
            }
            _ => Taking::FromEnd,
        };
        stones::sketch(state.get(), origin.get(), taking, self.rule.allows(0, 2))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        match self.rule {
            HeapRule::Octal(_) | HeapRule::Hexadecimal(_) => heaps::TAKE_AND_SPLIT,
            HeapRule::Subtraction(_) => heaps::TAKE,
            HeapRule::UnequalSplit => ("PART", "split that many stones off"),
        }
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let mut typed = [&numbers[0], numbers.get(1).unwrap_or(&BigUint::ZERO)];
        let is_unequal = self.rule == HeapRule::UnequalSplit;
        if is_unequal {
            typed.reverse();
        }
        heaps::typed_move(state, typed, |parts| {
            typed[0].to_u64().is_some_and(|amount| self.rule.allows(amount, parts.len()))
                && !(is_unequal && parts[0] == parts[1])
        })
    }
}
