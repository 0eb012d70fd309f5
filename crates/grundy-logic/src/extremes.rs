//! The values that a term takes on a set.

use std::ops::ControlFlow;

use num_bigint::{BigInt, BigUint};

use crate::set::restriction;
use crate::{Logic, Result, Set, Term, Var};

fn signed(natural: BigUint, is_negative: bool) -> BigInt {
    if is_negative { -1 - BigInt::from(natural) } else { natural.into() }
}

impl Logic {
    /// The least or the greatest value of one variable on a set that is not empty, if there is one.
    /// Projecting the others away can explode, and only one path of that automaton is needed.
    fn extreme(&self, set: &Set, variable: Var, is_greatest: bool) -> Result<Option<BigUint>> {
        if !set.mentions(variable) {
            return Ok((!is_greatest).then_some(BigUint::ZERO));
        }
        let (automaton, digits) = (&*set.automaton, restriction(&set.tracks, &[variable]));
        let rows = || automaton.next.chunks(automaton.letters());
        let after = |states: &[bool], digit: usize| {
            let mut reached = vec![false; states.len()];
            for (row, _) in rows().zip(states).filter(|(_, is_in)| **is_in) {
                row.iter()
                    .zip(&digits)
                    .for_each(|(&to, own)| reached[to as usize] |= *own == digit);
            }
            reached
        };
        let meet = |a: &[bool], b: &[bool]| a.iter().zip(b).any(|(a, b)| *a && *b);
        let mut states: Vec<_> = (0..automaton.states()).map(|state| state == 0).collect();
        while let further = after(&states, 0)
            && further != states
        {
            self.budget.spend(automaton.steps_to_read())?;
            states = further;
        }
        // Which states accept after exactly so many more letters, or for the greatest, after no fewer.
        let dead = automaton.sink(0);
        let finish =
            |state| if is_greatest { Some(state) != dead } else { automaton.output(state) != 0 };
        let mut finishes = vec![(0..automaton.states() as u32).map(finish).collect::<Vec<_>>()];
        let (begun, mut lease) = (after(&states, 1), self.budget.lease());
        while let Some(last) = finishes.last()
            && if is_greatest { meet(&begun, last) } else { !meet(&states, last) }
        {
            self.budget.spend(automaton.steps_to_read())?;
            lease.grow(last.len())?;
            let earlier: Vec<_> =
                rows().map(|row| row.iter().any(|&to| last[to as usize])).collect();
            if earlier == *last {
                return Ok(None);
            }
            finishes.push(earlier);
        }
        let (wanted, mut word) = (usize::from(is_greatest), Vec::new());
        for finishing in finishes.iter().rev().skip(1) {
            let digit = if meet(&after(&states, wanted), finishing) { wanted } else { 1 - wanted };
            states = after(&states, digit);
            word.push(digit);
        }
        Ok(Some(self.numeration.number(&word, 0)))
    }

    /// The set, with `value` as the term's value there if that is natural.
    fn graph(&self, term: &Term, within: &Set, value: Var) -> Result<Set> {
        self.and(within, &self.equal(&value.into(), term)?)
    }

    /// The least value, unless there is none or they fall without end.
    pub fn least(&self, term: &Term, within: &Set) -> Result<Option<BigInt>> {
        let value = Var::fresh();
        for is_negative in [true, false] {
            let graph = self.graph(&term.complemented_if(is_negative), within, value)?;
            if !graph.is_empty() {
                return Ok(self
                    .extreme(&graph, value, is_negative)?
                    .map(|size| signed(size, is_negative)));
            }
        }
        Ok(None)
    }

    /// The greatest value, unless there is none or they rise without end.
    pub fn greatest(&self, term: &Term, within: &Set) -> Result<Option<BigInt>> {
        Ok(self.least(&term.negated(), within)?.map(|least| -least))
    }

    /// All the values, if there are no more than `most`.
    pub fn values(&self, term: &Term, within: &Set, most: usize) -> Result<Option<Vec<BigInt>>> {
        let (value, mut values) = (Var::fresh(), Vec::new());
        for is_negative in [false, true] {
            let graph = self.graph(&term.complemented_if(is_negative), within, value)?;
            let image = self.keeping(&[value], &graph)?;
            self.members(&image, &[value], |mut member| {
                values.push(signed(member.remove(0), is_negative));
                if values.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        Ok((values.len() <= most).then_some(values))
    }
}
