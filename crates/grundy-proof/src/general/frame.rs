//! Positions in variables. A *frame* is a row of slots: an item is a variable, and a run has a
//! variable for each fold that is asked of it.

use std::ops::Range;

use grundy_formula::{Binary, Expr};

use super::setting::Setting;
use crate::algebra::terms::{self, at_most, binary, choose, not};
use crate::description::{
    FIRST_INPUT, Fold, FoldKind, Function, ITEM, Move, Order, PARITY, Part, Placing, Slot, View,
    placings,
};
use crate::refusal::{Refusal, Result};

const MOST_STEPS: usize = 64;
const NEGATIVE: Refusal =
    Refusal::Weak("a term of an xor, an extreme or a count may be negative or undefined");

pub(super) struct Frame<'a> {
    pub setting: &'a Setting<'a>,
    pub slots: Vec<Slot>,
    pub variables: usize,
    /// Each variable that is a fold over a run, with the run's slot.
    pub folds: Vec<(usize, Fold, usize)>,
    /// The variables that all moves share for their counters.
    counters: Vec<usize>,
}

/// A position. A view's run is a slot of the frame.
#[derive(Clone)]
pub(super) struct State {
    pub numbers: Vec<Expr>,
    pub list: Vec<Part>,
    pub order: Order,
}

/// A move from some slots of a frame.
pub(super) struct Step {
    pub counters: Vec<usize>,
    pub guard: Vec<Expr>,
    pub target: State,
}

impl State {
    pub fn items(&self) -> impl Iterator<Item = &Expr> {
        self.list
            .iter()
            .filter_map(|part| if let Part::Item(item) = part { Some(item) } else { None })
    }

    pub fn views(&self) -> impl Iterator<Item = &View> {
        self.list
            .iter()
            .filter_map(|part| if let Part::Run(view) = part { Some(view) } else { None })
    }
}

impl<'a> Frame<'a> {
    /// The items get variables of their own, whatever the pattern calls them.
    pub fn new(setting: &'a Setting<'a>, pattern: &[Slot]) -> Self {
        let variables = setting.claim.wanted() + 1;
        let mut frame =
            Self { setting, slots: Vec::new(), variables, folds: Vec::new(), counters: Vec::new() };
        for slot in pattern {
            let own = if *slot == Slot::Run { Slot::Run } else { Slot::Item(frame.fresh()) };
            frame.slots.push(own);
        }
        frame
    }

    /// For any position at all.
    pub fn whole(setting: &'a Setting<'a>) -> Self {
        Self::new(setting, setting.claim.rules.layout.list.map(|_| Slot::Run).as_slice())
    }

    pub fn fresh(&mut self) -> usize {
        self.variables += 1;
        self.variables - 1
    }

    pub fn all(&self) -> Range<usize> {
        0..self.slots.len()
    }

    /// The position whose tuple is some of the slots.
    pub fn state(&self, slots: Range<usize>) -> State {
        let part = |index: usize| match self.slots[index] {
            Slot::Item(variable) => Part::Item(Expr::Number(variable)),
            Slot::Run => Part::Run(View::whole(index)),
        };
        let numbers = (FIRST_INPUT..).take(self.setting.claim.rules.layout.numbers);
        let numbers = numbers.map(Expr::Number).collect();
        State { numbers, list: slots.map(part).collect(), order: Order::Kept }
    }

    /// The variable of a standard fold over a run.
    pub fn variable(&mut self, fold: &Fold, run: usize) -> usize {
        let known = self.folds.iter().find(|it| it.1 == *fold && it.2 == run).map(|it| it.0);
        known.unwrap_or_else(|| {
            let variable = self.fresh();
            self.folds.push((variable, fold.clone(), run));
            variable
        })
    }

    /// A sum may have negative terms. Any other fold has them only on items that a move's guard
    /// rules out, since [`Self::fold`] has seen to the rest.
    pub fn of_run(&mut self, fold: &Fold, run: usize) -> Result<Expr> {
        if let (FoldKind::Sum, Some((factor, Expr::Constant(offset)))) =
            (fold.kind, terms::separated(&fold.term, ITEM))
            && !matches!((factor, offset), (0, 0 | 1) | (1, 0))
        {
            let [sum, length] = [Expr::Number(ITEM), 1.into()]
                .map(|term| self.of_run(&Fold { term, ..*fold }, run));
            return Ok(terms::add(&terms::times(&sum?, factor), &terms::times(&length?, offset)));
        }
        let mut natural = |term: Expr| -> Result<Option<Expr>> {
            Ok(self.setting.standard(&Fold { kind: fold.kind, term })?.map(|fold| {
                match fold.term {
                    Expr::Constant(0) => 0.into(),
                    _ => Expr::Number(self.variable(&fold, run)),
                }
            }))
        };
        if let Some(variable) = natural(fold.term.clone())? {
            return Ok(variable);
        }
        let part = |sign| binary(Binary::Max, &terms::times(&fold.term, sign), &0.into());
        let positive = natural(part(1))?.ok_or(NEGATIVE)?;
        Ok(match fold.kind {
            FoldKind::Sum => terms::subtract(&positive, &natural(part(-1))?.ok_or(NEGATIVE)?),
            _ => positive,
        })
    }

    /// The state's items must be in the domain.
    pub fn fold(&mut self, fold: &Fold, state: &State) -> Result<Expr> {
        match self.setting.standard(fold)? {
            None if fold.kind != FoldKind::Sum => Err(NEGATIVE),
            Some(Fold { term: Expr::Constant(0), .. }) => Ok(0.into()),
            _ => fold.over((&state.list, state.order), &mut |fold, run| self.of_run(&fold, run)),
        }
    }

    /// No move may change what a fold's term reads.
    pub fn function(&mut self, function: &Function, state: &State) -> Result<Expr> {
        let folds = function.folds.iter().map(|(_, fold)| self.fold(fold, state));
        Ok(function.at(&state.numbers, &folds.collect::<Result<Vec<_>>>()?))
    }

    pub fn is_legal(&mut self, state: &State) -> Result<Expr> {
        Ok(terms::truth(&self.function(&self.setting.claim.rules.legal, state)?))
    }

    /// The claimed Grundy value, or 1 for a win and 0 for a loss.
    pub fn value(&mut self, state: &State) -> Result<Expr> {
        let claim = self.setting.claim;
        let mut value = self.function(&claim.formula, state)?;
        if let (Some(empty), None) = (claim.when_empty, state.items().next()) {
            value = choose(&self.fold(&Fold::any(&1.into()), state)?, &value, &empty.into());
        }
        Ok(if claim.outcome_under.is_some() { terms::truth(&value) } else { value })
    }

    pub fn is_long_enough(&mut self, state: &State) -> Result<Expr> {
        let least = self.setting.claim.least_length;
        if state.items().count() >= least {
            return Ok(1.into());
        }
        Ok(at_most(&(least as i64).into(), &self.fold(&Fold::length(), state)?))
    }

    /// The conditions for a state of the frame to be a position at which `moves` is asked.
    pub fn is_in_play(&mut self, state: &State) -> Result<Vec<Expr>> {
        let verdict = self.function(&self.setting.claim.rules.terminal, state)?;
        Ok(vec![self.is_long_enough(state)?, self.is_legal(state)?, not(&verdict)])
    }

    /// Each way in which a move's items are items among some slots.
    pub fn steps(&mut self, one: &Move, slots: Range<usize>) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        for placing in placings(&one.pattern, slots) {
            let fits = |(slot, own): (&Slot, &Range<usize>)| {
                *slot == Slot::Run || self.slots[own.start] != Slot::Run
            };
            if one.pattern.iter().zip(&placing).all(fits) {
                steps.extend(self.placed(one, &placing)?);
            }
        }
        Ok(steps)
    }

    /// A move with each slot of its pattern on some slots of the frame. There is a step for each
    /// choice of the items that its views keep.
    pub fn placed(&mut self, one: &Move, placing: &Placing) -> Result<Vec<Step>> {
        let first = self.setting.claim.wanted();
        let mut values = vec![terms::undefined(); one.variables];
        while self.counters.len() < one.counters.len() {
            let counter = self.fresh();
            self.counters.push(counter);
        }
        let counters = self.counters[..one.counters.len()].to_vec();
        for ((own, _), counter) in one.counters.iter().zip(&counters) {
            values[*own] = Expr::Number(*counter);
        }
        for (slot, range) in one.pattern.iter().zip(placing) {
            if let (Slot::Item(own), Some(Slot::Item(item))) = (slot, self.slots.get(range.start)) {
                values[*own] = Expr::Number(*item);
            }
        }
        for (own, fold, slots) in &one.folds {
            let state = self.state(placing[slots.start].start..placing[slots.end - 1].end);
            values[*own] = self.fold(fold, &state)?;
        }
        let here =
            |term: &Expr| terms::substituted(term, &|at| (at >= first).then(|| values[at].clone()));
        let natural = counters.iter().map(|&counter| at_most(&0.into(), &Expr::Number(counter)));
        let guard: Vec<_> = natural.chain(one.guard.iter().map(here)).collect();
        let mut ways = vec![(guard, Vec::new())];
        for part in &one.list {
            let kept = match part {
                Part::Item(item) => vec![(1.into(), Part::Item(here(item)))],
                Part::Run(View { run, keep, value }) => {
                    let view = View { run: *run, keep: here(keep), value: here(value) };
                    self.viewed(&view, placing[*run].clone())?
                }
            };
            for (keep, part) in kept {
                let with = |(guard, list): &(Vec<_>, Vec<_>), holds: bool| {
                    let condition = if holds { keep.clone() } else { not(&keep) };
                    let list = list.iter().chain(holds.then_some(&part)).cloned().collect();
                    (condition != 0.into()).then(|| ([&guard[..], &[condition]].concat(), list))
                };
                ways = ways
                    .iter()
                    .flat_map(|way| [with(way, true), with(way, false)])
                    .flatten()
                    .collect();
                if ways.len() > MOST_STEPS {
                    return Err(Refusal::Weak("the rules have too many cases"));
                }
            }
        }
        let step = |(mut guard, list): (Vec<_>, _)| {
            guard.retain(|condition| *condition != 1.into());
            let target =
                State { numbers: one.numbers.iter().map(here).collect(), list, order: one.order };
            Step { counters: counters.clone(), guard, target }
        };
        Ok(ways.into_iter().map(step).collect())
    }

    /// What a view makes of each of some slots, and the condition for that to be there.
    fn viewed(&self, view: &View, slots: Range<usize>) -> Result<Vec<(Expr, Part)>> {
        if slots.len() > 1 && view.reads(|variable| variable == PARITY) {
            return Err(Refusal::Weak("a move treats alternate items differently"));
        }
        let part = |run: usize| match self.slots[run] {
            Slot::Run => (1.into(), Part::Run(View { run, ..view.clone() })),
            Slot::Item(item) => {
                let [keep, value] = view.at(&Expr::Number(item), &0.into());
                (terms::truth(&keep), Part::Item(value))
            }
        };
        Ok(slots.map(part).collect())
    }
}
