//! The interpreter's instructions to steps, one for one.

use super::constants::Constants;
use super::library::operations;
use super::runtime::Flat;
use super::step::{Action, Input, Step};
use super::word::{Word, tag};
use crate::compile::{ClosureSite, Code, Op, Operand, Register};
use crate::ir::{Container, Operator, Prefix};

pub fn lower(code: &Code, constants: &mut Constants) -> Vec<Step> {
    let mut lowering = Lowering { code, constants };
    code.ops.iter().map(|&op| lowering.step(op).unwrap_or(Step::new(Action::Bail, []))).collect()
}

struct Lowering<'a, 'm> {
    code: &'a Code,
    constants: &'a mut Constants<'m>,
}

fn row(first: Register, count: usize) -> impl Iterator<Item = Input> {
    (first..).take(count).map(Input::from)
}

fn binary(operator: Operator, is_in_place: bool) -> Action {
    Action::Binary { operator, is_in_place, routine: operations::binary(operator, is_in_place) }
}

impl Lowering<'_, '_> {
    fn input(&mut self, operand: Operand) -> Flat<Input> {
        match operand.place() {
            Ok(register) => Ok(register.into()),
            Err(index) => self.constants.value(&self.code.constants[index]).map(Input::from),
        }
    }

    fn of(&mut self, action: Action, operands: &[Operand]) -> Flat<Step> {
        let inputs: Flat<Vec<_>> = operands.iter().map(|&operand| self.input(operand)).collect();
        Ok(Step::new(action, inputs?))
    }

    fn step(&mut self, op: Op) -> Flat<Step> {
        use Action::*;
        let register = Operand::register;
        Ok(match op {
            Op::Copy { to, from } => self.of(Copy, &[from])?.writing([to]),
            Op::Check { variable } => Step::new(Check, [variable.into()]),
            Op::LoadGlobal { to, global } => {
                Step::new(Copy, [self.constants.global(global as usize)?.into()]).writing([to])
            }
            Op::StoreGlobal { .. } | Op::Override { .. } | Op::Raise { .. } => Step::new(Bail, []),
            Op::Enclose { variable } => {
                Step::store(tag::CELL, [variable.into()]).writing([variable])
            }
            Op::LoadCell { to, cell } => Step::new(LoadCell, [cell.into()]).writing([to]),
            Op::StoreCell { cell, value } => self.of(StoreCell, &[register(cell), value])?,
            Op::Unary { prefix, to, from } => unary(prefix, self.input(from)?).writing([to]),
            Op::Binary { operator, to, left, right } => {
                self.of(binary(operator, false), &[left, right])?.writing([to])
            }
            Op::InPlace { operator, to, left, right } => {
                self.of(binary(operator, true), &[left, right])?.writing([to])
            }
            Op::Compare { comparison, to, left, right } => {
                let test = Test { comparison: Some(comparison), when: true };
                self.of(test, &[left, right])?.writing([to])
            }
            Op::Jump { target } | Op::Repeat { target } => Step::new(Jump, []).jumping(target),
            Op::JumpIf { when, condition, target } => {
                self.of(Test { comparison: None, when }, &[condition])?.jumping(target)
            }
            Op::JumpCompare { when, comparison, left, right, target } => self
                .of(Test { comparison: Some(comparison), when }, &[left, right])?
                .jumping(target),
            Op::StartLoop { state, iterable } => {
                self.of(StartLoop { is_numbered: false }, &[iterable])?.writing(state..state + 3)
            }
            Op::Advance { state, to, target } => {
                let step = Step::new(Advance { is_numbered: false }, row(state, 3));
                step.writing([to, state, state + 1]).jumping(target)
            }
            Op::Build { container, to, first, count } => {
                build(container, row(first, count as usize)).writing([to])
            }
            Op::Add { to, element } => {
                self.of(Append(&operations::ADD), &[register(to), element])?
            }
            Op::Extend { to, iterable } => {
                self.of(Run(&operations::EXTEND), &[register(to), iterable])?
            }
            Op::Freeze { list } => {
                Step::new(Run(&operations::FREEZE), [list.into()]).writing([list])
            }
            Op::Item { to, container, index } => self.of(Item, &[container, index])?.writing([to]),
            Op::SetItem { container, index, value } => {
                self.of(SetItem, &[container, index, value])?
            }
            Op::DeleteItem { container, index } => {
                self.of(Run(&operations::DELETE_ITEM), &[container, index])?
            }
            Op::Slice { to, sequence, bounds: [start, stop, step] } => {
                self.of(Slice, &[sequence, start, stop, step])?.writing([to])
            }
            Op::SetSlice { list, bounds: [start, stop, step], value } => {
                self.of(Run(&operations::SET_SLICE), &[list, start, stop, step, value])?
            }
            Op::Unpack { first, count, from } => {
                let inputs = [self.input(from)?, Word::int(count.into()).into()];
                Step::new(Unpack(&operations::EXACTLY), inputs).writing(first..first + count)
            }
            Op::UnpackStar { first, count, star, from } => {
                let numbers = [count, star].map(|number| Word::int(number.into()).into());
                let inputs = [self.input(from)?, numbers[0], numbers[1]];
                Step::new(Unpack(&operations::STARRED), inputs).writing(first..first + count)
            }
            Op::Attribute { to, owner, attribute } => {
                self.of(Attribute(attribute as usize), &[owner])?.writing([to])
            }
            Op::Call { to, first, site } => {
                let call = &self.code.calls[site as usize];
                let inputs = row(first, 1 + call.positional + call.keywords.len());
                Step::new(Site(site as usize), inputs).writing([to])
            }
            Op::Closure { to, first, site } => {
                self.closure(&self.code.closures[site as usize], first).writing([to])
            }
            Op::Leave { value } => {
                let value = self.input(value)?;
                let yields = self.code.is_generator && value.fact.word() != Some(Word::UNBOUND);
                Step::new(if yields { Yield } else { Return }, [value])
            }
        })
    }

    fn closure(&mut self, site: &ClosureSite, first_default: Register) -> Step {
        let default = |parameter| match site.defaults.iter().position(|&it| it == parameter) {
            Some(place) => Input::from(first_default + place as Register),
            None => Word::UNBOUND.into(),
        };
        let named = self.constants.function(site.function).named;
        let cells = site.cells.iter().map(|&cell| Input::from(cell));
        let (header, room) = (Word::new(tag::FUNCTION, 0, site.function), cells.len() + named);
        Step::new(Action::Store { header, room }, cells.chain((0..named).map(default)))
    }
}

fn unary(prefix: Prefix, value: Input) -> Step {
    let negation = Action::Binary {
        operator: Operator::Subtract,
        is_in_place: false,
        routine: &operations::NEGATE,
    };
    match prefix {
        Prefix::Not => Step::new(Action::Test { comparison: None, when: false }, [value]),
        Prefix::Minus => Step::new(negation, [Word::int(0).into(), value]),
        Prefix::Invert => Step::new(binary(Operator::Xor, false), [value, Word::int(-1).into()]),
        Prefix::Plus => Step::new(Action::Bail, []),
    }
}

fn build(container: Container, elements: impl Iterator<Item = Input>) -> Step {
    let routine = match container {
        Container::Tuple => return Step::store(tag::TUPLE, elements),
        Container::List => &operations::NEW_LIST,
        Container::Set => &operations::NEW_SET,
        Container::Dict => &operations::NEW_DICT,
    };
    Step::new(Action::Run(routine), elements)
}
