//! Finds the moves that a theorem promises, without trying them all.
//!
//! One pass over the tuple gives the summary of each beginning and each end. With those, an
//! automaton or the proof's witnesses say of each item at once whether it has a good move.

use std::ops::ControlFlow;

use grundy_core::{Budget, Stop};
use grundy_formula::Expr;
use grundy_logic::Set;
use grundy_rules::Position;
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::General;
use super::existence::Promise;
use super::frame::Frame;
use super::setting::Setting;
use super::witnesses::Goal;
use crate::algebra::{evaluate, holds, terms};
use crate::description::{FIRST_INPUT, Instance, Move, Placing, Slot, placings};
use crate::induction::stopped;
use crate::refusal::{Refusal, Result, rationed};

/// If the proof has witnesses, an automaton only adds the other good moves.
const STEPS_FOR_ALL_MOVES: u64 = 2_000_000;
/// No more moves are looked for once those that were found have this many items in all.
const MOST_ITEMS: usize = 500_000;
const UNDEFINED: Refusal = Refusal::Weak("a number is too large");

/// How to choose a move's counters.
enum Choice {
    /// These variables fix which values will do. The second set is where any will.
    Relation(Vec<usize>, [Set; 2]),
    Witnesses(Vec<Vec<Expr>>),
}

struct Search<'a> {
    theorem: &'a General,
    setting: &'a Setting<'a>,
    instance: &'a Instance,
    wanted: &'a BigUint,
    visit: &'a mut dyn FnMut(Position) -> ControlFlow<()>,
    items: usize,
    is_complete: bool,
    is_over: bool,
}

impl General {
    /// Visits the options that have a Grundy value, or with outcomes, those that are lost. Says
    /// whether those were surely all.
    pub fn moves_to(
        &self,
        position: &Position,
        wanted: &BigUint,
        budget: &Budget,
        visit: &mut dyn FnMut(Position) -> ControlFlow<()>,
    ) -> std::result::Result<bool, Stop> {
        let Some(mut instance) = self.instance(position) else { return Ok(false) };
        if self.claim.rules.terminal.of(&instance).is_none_or(|verdict| !verdict.is_zero()) {
            return Ok(true);
        }
        if self.proof.mirrored.is_some() {
            instance.items.reverse();
        }
        let setting =
            &Setting::new(self.proof.mirrored.as_ref().unwrap_or(self.strongest()), budget);
        let mut search = Search {
            theorem: self,
            setting,
            instance: &instance,
            wanted,
            visit,
            items: 0,
            is_complete: true,
            is_over: false,
        };
        for (index, one) in setting.claim.rules.moves.iter().enumerate() {
            if !search.is_over {
                stopped(search.try_everywhere(index, one))?;
            }
        }
        Ok(search.is_complete && !search.is_over)
    }
}

impl Search<'_> {
    fn choice(&mut self, goal: &Goal) -> Result<Choice> {
        if goal.counters.is_empty() {
            return Ok(Choice::Witnesses(vec![Vec::new()]));
        }
        // A parameter that is a divisor must be a constant for an automaton.
        let known = |at: usize| {
            Some(self.instance.inputs.get(at.checked_sub(FIRST_INPUT)?)?.to_i64()?.into())
        };
        let (condition, budget) =
            (terms::substituted(&goal.condition, &known), self.setting.budget);
        let witnesses = &self.theorem.proof.witnesses;
        let relation = |budget: &Budget| {
            let automata = self.setting.automata.under(budget);
            let relation = automata.surely(&condition)?;
            Ok([automata.exists(&goal.counters, &relation)?, relation])
        };
        let mut variables = terms::variables([&condition]);
        variables.retain(|at| !goal.counters.contains(at));
        let steps = if witnesses.is_empty() { u64::MAX } else { STEPS_FOR_ALL_MOVES };
        if let Some(Ok([any, relation])) = rationed(steps, budget, relation)? {
            return Ok(Choice::Relation(variables, [relation, any]));
        }
        self.is_complete = false;
        Ok(Choice::Witnesses(
            witnesses.iter().filter(|it| it.0 == goal.index).map(|it| it.1.clone()).collect(),
        ))
    }

    /// Tries a move wherever its items can be side by side.
    fn try_everywhere(&mut self, index: usize, one: &Move) -> Result<()> {
        let is_inner =
            |at: usize| one.pattern[at] == Slot::Run && 0 < at && at + 1 < one.pattern.len();
        let outer: Vec<_> = (0..one.pattern.len()).filter(|&at| !is_inner(at)).collect();
        self.is_complete &= outer.len() == one.pattern.len();
        let slots: Vec<_> = outer.iter().map(|&at| one.pattern[at]).collect();
        let start = |at: usize| outer.partition_point(|&other| other < at);
        let in_frame: Placing = (0..one.pattern.len()).map(|at| start(at)..start(at + 1)).collect();
        let (mut frame, mut choices) = (Frame::new(self.setting, &slots), Vec::new());
        let is_sum = self.theorem.proof.one_item.is_some();
        for step in if is_sum { frame.steps(one, 1..2)? } else { frame.placed(one, &in_frame)? } {
            let goal = frame.goal(Promise::Value, index, step)?;
            choices.push((self.choice(&goal)?, goal));
        }
        let (claim, items) = (self.setting.claim, &self.instance.items);
        let mut variables = self.instance.variables(frame.variables);
        let mut running = Vec::new();
        for (_, fold, run) in &frame.folds {
            running.push(fold.running(items, &variables, *run > 0).ok_or(UNDEFINED)?);
        }
        let total =
            if is_sum { claim.formula.of(self.instance).ok_or(UNDEFINED)? } else { 0.into() };
        let change = total ^ BigInt::from(self.wanted.clone());
        for placing in placings(&slots, 0..items.len()) {
            self.setting.budget.spend(20)?;
            for (slot, range) in frame.slots.iter().zip(&placing) {
                if let Slot::Item(variable) = slot {
                    variables[*variable] = items[range.start].clone();
                }
            }
            for ((variable, _, run), values) in frame.folds.iter().zip(&running) {
                variables[*variable] = values[placing[*run].len()].clone();
            }
            let term = match is_sum {
                true => claim.formula.folds[0].1.of(&items[placing[1].clone()], &variables),
                false => Some(0.into()),
            };
            variables[claim.wanted()] = &change ^ term.ok_or(UNDEFINED)?;
            let edge = |slot: usize| placing.get(slot).map_or(items.len(), |range| range.start);
            let placing = in_frame.iter().map(|slots| edge(slots.start)..edge(slots.end)).collect();
            for (choice, goal) in &choices {
                self.try_at(one, &placing, (choice, goal), &mut variables)?;
                if self.is_over {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn try_at(
        &mut self,
        one: &Move,
        placing: &Placing,
        (choice, goal): (&Choice, &Goal),
        variables: &mut [BigInt],
    ) -> Result<()> {
        let automata = &self.setting.automata;
        match choice {
            Choice::Relation(given, [relation, any]) => {
                let values: Vec<_> =
                    given.iter().map(|&at| variables[at].magnitude().clone()).collect();
                if any.contains(&automata.tracks(given), &values) {
                    let here = automata.logic.listed(&automata.tracks(given), [values])?;
                    let good = automata.exists(given, &automata.logic.and(relation, &here)?)?;
                    automata.logic.members(
                        &good,
                        &automata.tracks(&goal.counters),
                        |counters| {
                            self.give(one, placing, counters.into_iter().map(BigInt::from));
                            if self.is_over {
                                ControlFlow::Break(())
                            } else {
                                ControlFlow::Continue(())
                            }
                        },
                    )?;
                }
            }
            Choice::Witnesses(all) => {
                for witness in all {
                    for (&counter, value) in goal.counters.iter().zip(witness) {
                        variables[counter] = evaluate(value, variables).unwrap_or_default();
                    }
                    if !self.is_over && holds(&goal.condition, variables) == Some(true) {
                        self.give(
                            one,
                            placing,
                            goal.counters.iter().map(|&at| variables[at].clone()),
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes the move, and passes it on if it does reach the value.
    fn give(&mut self, one: &Move, placing: &Placing, counters: impl Iterator<Item = BigInt>) {
        let mut target = one.bound_with_folds(self.instance, placing).and_then(|mut variables| {
            one.counters.iter().zip(counters).for_each(|(own, value)| variables[own.0] = value);
            one.applies(&variables).then(|| one.target(self.instance, placing, &variables))?
        });
        if let (Some(target), Some(_)) = (&mut target, &self.theorem.proof.mirrored) {
            target.items.reverse();
        }
        match target.filter(|it| self.theorem.value_of(it).as_ref() == Some(self.wanted)) {
            Some(target) => {
                let position =
                    Position::from_arguments(&self.setting.claim.rules.layout.arguments(&target));
                self.items += target.items.len();
                self.is_over = (self.visit)(position).is_break() || self.items >= MOST_ITEMS;
            }
            None => self.is_complete = false,
        }
    }
}
