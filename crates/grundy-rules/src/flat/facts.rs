//! Finds which registers hold a constant, or a value of one type, on every path to a step.
//!
//! Where a result's type is only likely, such as that of a sum of two small integers, the code
//! checks it and bails otherwise. So a fact always holds.

use smallvec::{SmallVec, smallvec};

use super::program::Signature;
use super::step::{Action, Fact, Step};
use super::word::{Word, tag};
use crate::ir::Operator;
use crate::value::integer;

/// Gives each input its fact, and turns the steps that are never reached into bails.
pub fn infer(steps: &mut [Step], signature: &Signature) {
    let mut first = vec![Fact::Is(Word::UNBOUND); signature.registers];
    first[..signature.arguments()].fill(Fact::Any);
    first[signature.first_cell..][..signature.cells].fill(Fact::Tag(tag::CELL));
    let mut before: Vec<Option<Vec<Fact>>> = vec![None; steps.len()];
    let mut waiting = vec![(0, first)];
    while let Some((index, mut facts)) = waiting.pop() {
        if let Some(known) = &before[index] {
            facts.iter_mut().zip(known).for_each(|(fact, known)| *fact = fact.or(*known));
            if facts == *known {
                continue;
            }
        }
        before[index] = Some(facts.clone());
        let step = &mut steps[index];
        for input in &mut step.inputs {
            input.fact = input.register.map_or(input.fact, |register| facts[register as usize]);
        }
        if step.target.is_some() && step.goes_on() {
            waiting.push((index + 1, facts.clone()));
        }
        for (&output, fact) in step.outputs.iter().zip(results(step)) {
            facts[output as usize] = fact;
        }
        waiting.extend(step.target.or(step.goes_on().then_some(index + 1)).map(|it| (it, facts)));
    }
    for (step, _) in steps.iter_mut().zip(before).filter(|(_, facts)| facts.is_none()) {
        *step = Step::new(Action::Bail, []);
    }
}

/// A fact for each output.
pub fn results(step: &Step) -> SmallVec<[Fact; 3]> {
    let input = |index: usize| step.inputs[index].fact;
    let item = || if input(0).is(tag::TEXT) { Fact::Tag(tag::TEXT) } else { Fact::Any };
    let each = match step.action {
        Action::Copy => input(0),
        Action::Store { header, .. } if header.tag() == tag::FUNCTION => {
            Fact::Function(header.length())
        }
        Action::Store { header, .. } => Fact::Tag(header.tag()),
        Action::Binary { operator, is_in_place, .. } => {
            binary(operator, is_in_place, input(0), input(1))
        }
        Action::Bit => Fact::INT,
        Action::Test { .. } => Fact::Tag(tag::BOOL),
        Action::StartLoop { is_numbered } => {
            let source = match input(0).tag() {
                Some(tag::RANGE) if !is_numbered => Fact::INT,
                Some(tag::TEXT | tag::TUPLE | tag::LIST) | None => input(0),
                Some(_) => Fact::Tag(tag::ITERATOR),
            };
            return smallvec![source, Fact::INT, Fact::INT];
        }
        Action::Advance { .. } if input(0).is(tag::INT) => Fact::INT,
        Action::Advance { is_numbered } => {
            let item = if is_numbered { Fact::Tag(tag::TUPLE) } else { item() };
            return smallvec![item, input(0), Fact::INT];
        }
        Action::Item => item(),
        Action::Slice => input(0).tag().map_or(Fact::Any, Fact::Tag),
        Action::Length(routine) | Action::Range(routine) | Action::Run(routine) => routine.gives,
        _ => Fact::Any,
    };
    smallvec![each; step.outputs.len()]
}

fn binary(operator: Operator, is_in_place: bool, left: Fact, right: Fact) -> Fact {
    use Operator::*;
    let number = |fact: Fact| fact.word().filter(|word| word.is_int()).map(Word::number);
    if let (Some(left), Some(right)) = (number(left), number(right))
        && let Some(word) = integer::small(operator, left, right).and_then(Word::checked_int)
    {
        return Fact::Is(word);
    }
    let is_mask = |fact| number(fact).is_some_and(|number| number >= 0);
    match (operator, left.tag(), right.tag()) {
        (Multiply | Power | ShiftLeft | Divide, ..) => Fact::Any,
        (_, Some(tag::INT), Some(tag::INT)) => Fact::INT,
        (And, ..) if is_mask(left) || is_mask(right) => Fact::INT,
        (Add, Some(same @ (tag::TEXT | tag::TUPLE | tag::LIST)), _) => Fact::Tag(same),
        (Add, _, Some(same @ (tag::TEXT | tag::TUPLE | tag::LIST))) if !is_in_place => {
            Fact::Tag(same)
        }
        _ => Fact::Any,
    }
}
