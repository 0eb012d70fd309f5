//! What a description says of one position.

use std::ops::Range;

use grundy_formula::Expr;
use grundy_rules::{Datum, Position};
use num_bigint::BigInt;

use super::{FIRST_INPUT, Function, ITEM, Instance, Layout, Move, Order, PARITY, Part, Slot};
use crate::algebra::{evaluate, holds};

/// The items that each slot of a pattern takes.
pub(crate) type Placing = Vec<Range<usize>>;

impl Layout {
    /// A position of this layout, with these values for the open parameters.
    pub fn instance(&self, position: &Position, parameters: &[BigInt]) -> Option<Instance> {
        let number = |datum: Datum| match datum {
            Datum::Int(number) => Some(number),
            Datum::Bool(flag) => Some(flag.into()),
            _ => None,
        };
        let (mut arguments, mut items) = (position.arguments(), Vec::new());
        if let Some(list) = self.list {
            (list.place < arguments.len()).then_some(())?;
            let Datum::Tuple(all) = arguments.remove(list.place) else { return None };
            items = all.into_iter().map(number).collect::<Option<_>>()?;
        }
        let numbers = arguments.into_iter().map(number).collect::<Option<Vec<_>>>()?;
        let inputs = [&numbers[..], parameters].concat();
        (numbers.len() == self.numbers).then_some(Instance { inputs, items })
    }

    pub fn arguments(&self, Instance { inputs, items }: &Instance) -> Vec<Datum> {
        let data = |numbers: &[BigInt]| numbers.iter().cloned().map(Datum::Int).collect::<Vec<_>>();
        let mut arguments = data(&inputs[..self.numbers]);
        if let Some(list) = self.list {
            arguments.insert(list.place, Datum::Tuple(data(items)));
        }
        arguments
    }
}

impl Order {
    pub fn holds_of(self, items: &[BigInt]) -> bool {
        match self {
            Self::Ascending => items.is_sorted(),
            Self::Descending => items.iter().rev().is_sorted(),
            Self::Kept | Self::Unknown => true,
        }
    }

    pub fn arrange(self, items: &mut [BigInt]) {
        match self {
            Self::Ascending => items.sort(),
            Self::Descending => items.sort_by(|a, b| b.cmp(a)),
            Self::Kept | Self::Unknown => {}
        }
    }
}

impl Instance {
    /// The inputs in their variables, and 0 in the others.
    pub fn variables(&self, count: usize) -> Vec<BigInt> {
        let mut variables = [&[BigInt::ZERO; FIRST_INPUT], &self.inputs[..]].concat();
        variables.resize(count.max(variables.len()), BigInt::ZERO);
        variables
    }
}

impl Function {
    pub fn of(&self, instance: &Instance) -> Option<BigInt> {
        let mut variables =
            instance.variables(self.folds.iter().map(|it| it.0 + 1).max().unwrap_or(0));
        for (variable, fold) in &self.folds {
            variables[*variable] = fold.of(&instance.items, &variables)?;
        }
        evaluate(&self.value, &variables)
    }
}

/// Each way to match a pattern to some places.
pub(crate) fn placings(
    pattern: &[Slot],
    free: Range<usize>,
) -> Box<dyn Iterator<Item = Placing> + '_> {
    let [first, rest @ ..] = pattern else {
        return Box::new(free.is_empty().then(Vec::new).into_iter());
    };
    let needed = rest.iter().filter(|slot| **slot != Slot::Run).count();
    let (Some(most), start) = (free.len().checked_sub(needed), free.start) else {
        return Box::new(std::iter::empty());
    };
    let lengths = match first {
        Slot::Item(_) => 1..=most.min(1),
        Slot::Run if rest.contains(&Slot::Run) => 0..=most,
        Slot::Run => most..=most,
    };
    Box::new(lengths.flat_map(move |length| {
        let own = start..start + length;
        placings(rest, own.end..free.end)
            .map(move |others| std::iter::once(own.clone()).chain(others).collect())
    }))
}

impl Move {
    /// Each way to match the pattern to so many items.
    pub fn placings(&self, length: usize) -> impl Iterator<Item = Placing> {
        placings(&self.pattern, 0..length)
    }

    /// The values of the inputs and of the pattern's items.
    pub fn bound(&self, instance: &Instance, placing: &Placing) -> Vec<BigInt> {
        let mut variables = instance.variables(self.variables);
        for (slot, range) in self.pattern.iter().zip(placing) {
            if let Slot::Item(variable) = slot {
                variables[*variable] = instance.items[range.start].clone();
            }
        }
        variables
    }

    /// The same, and those of the folds.
    pub fn bound_with_folds(&self, instance: &Instance, placing: &Placing) -> Option<Vec<BigInt>> {
        let mut variables = self.bound(instance, placing);
        for (variable, fold, slots) in &self.folds {
            let items = placing[slots.start].start..placing[slots.end - 1].end;
            variables[*variable] = fold.of(&instance.items[items], &variables)?;
        }
        Some(variables)
    }

    pub fn applies(&self, variables: &[BigInt]) -> bool {
        self.guard.iter().all(|condition| holds(condition, variables) == Some(true))
    }

    /// Where the move leads, whether or not it applies.
    pub fn target(
        &self,
        instance: &Instance,
        placing: &Placing,
        variables: &[BigInt],
    ) -> Option<Instance> {
        let mut target = Instance { inputs: instance.inputs.clone(), items: Vec::new() };
        for (input, number) in target.inputs.iter_mut().zip(&self.numbers) {
            *input = evaluate(number, variables)?;
        }
        let mut inner = variables.to_vec();
        for part in &self.list {
            let view = match part {
                Part::Run(view) => view,
                Part::Item(item) => {
                    target.items.push(evaluate(item, variables)?);
                    continue;
                }
            };
            let run = &instance.items[placing[view.run].clone()];
            if !view.is_filtered() && view.value == Expr::Number(ITEM) {
                target.items.extend_from_slice(run);
                continue;
            }
            for (place, item) in run.iter().enumerate() {
                (inner[ITEM], inner[PARITY]) = (item.clone(), (place % 2).into());
                if holds(&view.keep, &inner)? {
                    target.items.push(evaluate(&view.value, &inner)?);
                }
            }
        }
        self.order.arrange(&mut target.items);
        Some(target)
    }
}
