//! Compares the move relation with the interpreter, near, far and around the rules' constants.

use std::ops::ControlFlow;

use grundy_core::Outcome;
use grundy_logic::{Logic, Set};
use grundy_rules::integer::{Behaviour, Options, Reach, Sample};
use num_bigint::{BigInt, BigUint};

use crate::moves::Moves;
use crate::refusal::{Result, inexact};
use crate::signed::encoded;

impl Moves {
    /// Fails if any form of these rules has been found to differ from the interpreter.
    pub fn check_trust(&self) -> Result<()> {
        match self.original.as_ref().is_none_or(|original| original.is_trusted()) {
            true => Ok(()),
            false => inexact("a move that Grundy translated wrongly"),
        }
    }

    /// The relation is meant to hold within `ceilings`, for rules of `arity` coordinates.
    pub fn confirm(&self, logic: &Logic, arity: usize, ceilings: &Set) -> Result<()> {
        let Some(original) = &self.original else { return Ok(()) };
        // The positions are few and fixed, so this work is bounded, and takes no steps from the proof.
        let logic = &Logic::new(logic.numeration(), &logic.budget().unrationed());
        let mut samples = original.samples(Reach::Far, logic.budget())?;
        if self.axes.floors.len() > arity {
            samples = side_by_side(&samples, self.axes.floors.len());
        }
        // Where the relation says that the rules fail, no proof is made anyway.
        let covered = logic.without(ceilings, &self.fails)?;
        samples.retain(|(point, _)| self.holds_at(&covered, point));
        let mut wrong = samples.iter().find(|sample| !self.allows(sample)).map(|it| it.0.clone());
        if wrong.is_none() {
            wrong = self.first_extra(logic, &samples)?;
        }
        if let Some(point) = wrong {
            original.differs("the prover's translation of the rules", &point);
        }
        self.check_trust()
    }

    fn holds_at(&self, set: &Set, point: &[BigInt]) -> bool {
        self.axes.naturals(point).is_some_and(|at| set.contains(&self.axes.variables, &at))
    }

    /// Whether the relation has everything that the interpreter found.
    fn allows(&self, (point, behaviour): &Sample) -> bool {
        let verdicts = self.verdicts.each_ref().map(|set| self.holds_at(set, point));
        let is_legal = self.holds_at(&self.universe, point);
        match behaviour {
            Behaviour::Fault => false,
            Behaviour::Illegal => !is_legal,
            Behaviour::Decided(outcome) => {
                is_legal
                    && verdicts
                        == [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|it| it == *outcome)
            }
            Behaviour::Moves(options) | Behaviour::Includes(options) => {
                // An option below the floors is a descent, and no part of the relation.
                let has = |parts| self.has_option(point, parts).unwrap_or(true);
                is_legal && !verdicts.contains(&true) && options.iter().all(|parts| has(parts))
            }
        }
    }

    fn has_option(&self, point: &[BigInt], parts: &[Vec<BigInt>]) -> Option<bool> {
        let from = self.axes.naturals(point)?;
        let (parts, points) = parts.split_at(parts.len() - usize::from(self.points.is_some()));
        let points = points.iter().flatten().map(encoded).collect();
        let to: Vec<_> =
            parts.iter().map(|part| self.axes.naturals(part)).collect::<Option<_>>()?;
        let values: Vec<BigUint> = [from, to.concat(), points].concat();
        Some(self.options.iter().filter(|options| options.parts.len() == to.len()).any(|options| {
            let variables =
                [&self.axes.variables, &options.parts.concat(), self.points.as_slice()].concat();
            let is_first_value = |(variable, value)| {
                variables.iter().position(|own| own == variable).map(|at| &values[at])
                    == Some(value)
            };
            variables.iter().zip(&values).all(is_first_value)
                && options.relation.contains(&variables, &values)
        }))
    }

    /// A position at which the relation has an option that the interpreter did not find.
    fn first_extra(&self, logic: &Logic, samples: &[Sample]) -> Result<Option<Vec<BigInt>>> {
        let complete = samples.iter().filter(|(_, it)| !matches!(it, Behaviour::Includes(_)));
        let points = complete.filter_map(|(point, _)| self.axes.naturals(point));
        let (points, mut wrong) = (logic.listed(&self.axes.variables, points)?, None);
        for options in &self.options {
            let chosen = logic.and(&options.relation, &points)?;
            let flow = self.each_from(logic, options, &chosen, |point, parts| {
                let is_found = |(own, behaviour): &Sample| {
                    *own == point
                        && matches!(behaviour, Behaviour::Moves(all) if all.contains(&parts))
                };
                if samples.iter().any(is_found) {
                    return ControlFlow::Continue(());
                }
                wrong = Some(point);
                ControlFlow::Break(())
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(wrong)
    }
}

/// Samples of one heap, as samples of several. A heap that splits off stands among empty heaps.
fn side_by_side(samples: &[Sample], count: usize) -> Vec<Sample> {
    let together = |first: usize| {
        let chosen: Vec<_> =
            (0..count).map(|heap| &samples[(first + 7 * heap) % samples.len()]).collect();
        let point: Vec<_> = chosen.iter().map(|(heap, _)| heap[0].clone()).collect();
        let (mut all, mut is_complete) = (Options::new(), true);
        for (heap, (_, behaviour)) in chosen.into_iter().enumerate() {
            let (Behaviour::Moves(options) | Behaviour::Includes(options)) = behaviour else {
                return None;
            };
            is_complete &= matches!(behaviour, Behaviour::Moves(_));
            for parts in options {
                let mut wholes = vec![point.clone()];
                wholes[0][heap] = BigInt::ZERO;
                wholes.resize(parts.len().max(1), vec![BigInt::ZERO; count]);
                wholes
                    .iter_mut()
                    .zip(parts)
                    .for_each(|(whole, part)| whole[heap] = part[0].clone());
                all.insert(wholes);
            }
        }
        Some((point, if is_complete { Behaviour::Moves(all) } else { Behaviour::Includes(all) }))
    };
    (0..samples.len()).filter_map(together).collect()
}
