//! A loop is "there exists a round". Its body runs once, with the round as a variable, and what it
//! does counts only if no earlier round has left the loop. That needs each variable in closed form,
//! so a round may only add constants to them, or double them.

use std::rc::Rc;

use grundy_logic::{Numeration, Set, Term, Var};
use grundy_rules::integer::{self, Binary, Block, Operand, Step};
use hashbrown::HashMap;

use super::{Departure, Execution};
use crate::quantity::Quantity::{self, Flag, Number};
use crate::refusal::{Result, inexact};

/// A variable's value as a round began, times a factor, plus an offset.
#[derive(Clone, Copy)]
struct Change {
    from: integer::Var,
    factor: i64,
    offset: i64,
}

/// A variable that keeps its value from one round to the next.
struct Carried {
    change: Change,
    first: Term,
}

fn all_set_by(step: &Step, variables: &mut Vec<integer::Var>) {
    variables.extend(step.sets());
    let blocks = match step {
        Step::If(_, then, otherwise) => [&then[..], otherwise],
        Step::Labelled(_, body) | Step::Loop(body) | Step::For { body, .. } => [&body[..], &[]],
        _ => return,
    };
    blocks.into_iter().flatten().for_each(|step| all_set_by(step, variables));
}

/// What a step makes of the changes so far.
fn changed(step: &Step, changes: &HashMap<integer::Var, Change>) -> Option<Change> {
    let (function, var, number) = match *step {
        Step::Copy(_, Operand::Var(var)) => (Binary::Add, var, 0),
        Step::Binary(_, function, Operand::Var(var), Operand::Constant(number))
        | Step::Binary(
            _,
            function @ (Binary::Add | Binary::Multiply),
            Operand::Constant(number),
            Operand::Var(var),
        ) => (function, var, number),
        _ => return None,
    };
    let Change { from, factor, offset } = *changes.get(&var)?;
    let factor = match function {
        Binary::Add | Binary::Subtract => factor,
        Binary::Multiply | Binary::ShiftLeft => function.apply(factor, number)?,
        _ => return None,
    };
    Some(Change { from, factor, offset: function.apply(offset, number)? })
}

impl Execution<'_> {
    fn carried(&self, body: &Block, may_double: bool) -> Result<Vec<Carried>> {
        let mut homes = Vec::new();
        body.iter().for_each(|step| all_set_by(step, &mut homes));
        homes.retain(|var| self.values[var.0].is_some());
        homes.sort_unstable();
        homes.dedup();
        let mut changes: HashMap<_, _> =
            homes.iter().map(|&from| (from, Change { from, factor: 1, offset: 0 })).collect();
        for step in body {
            let (change, mut set) = (changed(step, &changes), Vec::new());
            all_set_by(step, &mut set);
            changes.retain(|var, _| !set.contains(var));
            changes.extend(step.sets().zip(change));
        }
        let doubles = may_double
            && homes.iter().any(|home| changes.get(home).is_some_and(|own| own.factor == 2));
        let carried = |home: integer::Var| {
            let first = self.term(Operand::Var(home))?;
            let is_followed = |change: &&Change| {
                let is_doubled =
                    (change.factor, change.offset) == (2, 0) && first.constant().is_some();
                change.from == home && if doubles { is_doubled } else { change.factor == 1 }
            };
            match changes.get(&home).filter(is_followed) {
                Some(&change) => Ok(Carried { change, first }),
                None => inexact("a variable that a loop changes other than by a constant step")
                    .map_err(|refusal| refusal.at(self.rules.places.get(home.0))),
            }
        };
        homes.into_iter().map(carried).collect()
    }

    /// Sets the carried variables as they are after some rounds. If they double, `rounds` is 2 to
    /// that power.
    fn advance(&mut self, carried: &[Carried], rounds: &Term) -> Result<()> {
        for Carried { change, first } in carried {
            let value = match first.constant() {
                Some(first) if change.factor == 2 => rounds.times(first)?,
                _ => self.calculator.logic.add(first, &rounds.times(&change.offset.into())?)?,
            };
            self.values[change.from.0] = Some(Number(value).into());
        }
        Ok(())
    }

    pub(super) fn for_loop(
        &mut self,
        counter: integer::Var,
        [start, end]: [Term; 2],
        stride: i64,
        body: &Block,
    ) -> Result<()> {
        let (logic, round, carried) =
            (self.calculator.logic, Var::fresh(), self.carried(body, false)?);
        let value = logic.add(&start, &Term::from(round).times(&stride.into())?)?;
        let is_inside =
            if stride > 0 { logic.less(&value, &end)? } else { logic.less(&end, &value)? };
        self.values[counter.0] = Some(Number(value).into());
        self.rounds(round, &is_inside, &carried, body)?;
        self.values[counter.0] = None;
        if !carried.is_empty() {
            let rounds = logic.divide(&logic.subtract(&start, &end)?, &stride.into())?.negated();
            self.advance(&carried, &logic.max(&rounds, &0.into())?)?;
        }
        Ok(())
    }

    pub(super) fn while_loop(&mut self, body: &Block) -> Result<()> {
        let (logic, round, carried) =
            (self.calculator.logic, Var::fresh(), self.carried(body, true)?);
        let mut is_round = true.into();
        if carried.iter().any(|each| each.change.factor == 2) {
            self.calculator.needs(Numeration::Binary)?;
            is_round = logic.is_shift_of(&round.into(), &1u8.into())?;
        }
        self.rounds(round, &is_round, &carried, body)?;
        // What has not left by now never does.
        self.calculator.require(&false.into())
    }

    /// Runs every round, and goes on where none leaves the loop.
    fn rounds(
        &mut self,
        round: Var,
        is_round: &Set,
        carried: &[Carried],
        body: &Block,
    ) -> Result<()> {
        let logic = self.calculator.logic;
        let (whole, before) = (self.calculator.path.clone(), self.values.clone());
        let earlier_fails = std::mem::replace(&mut self.calculator.fails, false.into());
        let (first_yield, first_departure) = (self.yields.len(), self.departures.len());
        self.calculator.path = logic.and(&whole, is_round)?;
        self.advance(carried, &round.into())?;
        self.block(body)?;

        let departures = self.departures.split_off(first_departure);
        let paths = departures.iter().map(|each| &each.path).chain([&self.calculator.fails]);
        let leaves = logic.any(paths.cloned().map(Ok))?;
        let earlier = Var::fresh();
        let is_earlier = logic.less(&earlier.into(), &round.into())?;
        let has_left = logic.and(&logic.renamed(&leaves, &[round], &[earlier])?, &is_earlier)?;
        let has_left = logic.exists(&[earlier], &has_left)?;
        for yielded in &mut self.yields[first_yield..] {
            yielded.guard = logic.without(&yielded.guard, &has_left)?;
            yielded.counters.push(round);
        }
        for Departure { label, path, values } in departures {
            let path = logic.without(&path, &has_left)?;
            let at_last_round = |value: Option<Rc<Quantity>>| {
                Ok(match value.as_deref() {
                    Some(Number(term)) if term.mentions(round) => {
                        Some(Number(logic.fixed(term, round, &path)?).into())
                    }
                    Some(Flag(set)) if set.mentions(round) => {
                        Some(Flag(logic.exists(&[round], &logic.and(set, &path)?)?).into())
                    }
                    Some(Quantity::Product { terms, .. })
                        if terms.iter().any(|term| term.mentions(round)) =>
                    {
                        None
                    }
                    Some(Quantity::Digits { of, .. }) if of.mentions(round) => None,
                    _ => value,
                })
            };
            let values = values.into_iter().map(at_last_round).collect::<Result<_>>()?;
            self.departures.push(Departure { label, path: logic.exists(&[round], &path)?, values });
        }
        let fails = logic.exists(&[round], &logic.without(&self.calculator.fails, &has_left)?)?;
        self.calculator.fails = logic.or(&earlier_fails, &fails)?;
        self.calculator.path = logic.without(&whole, &logic.exists(&[round], &leaves)?)?;
        self.values = before;
        Ok(())
    }
}
