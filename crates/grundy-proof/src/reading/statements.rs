//! Statements.

use grundy_formula::Expr;
use grundy_rules::ir::{Action, Expression, Kind, Operator, Statement, Target, Variable};

use super::values::{Piece, Sequence, Sort, Value};
use super::{End, Reader, Result, UNFOLLOWED, refuse};
use crate::algebra::terms;

pub(super) enum Flow {
    Next,
    Break,
    Continue,
    Return(Value),
}

impl<'a> Reader<'a> {
    pub(super) fn block(&mut self, block: &'a [Statement], frame: usize) -> Result<Flow> {
        for statement in block {
            match self.at(&statement.span, |this| this.statement(&statement.kind, frame))? {
                Flow::Next => {}
                flow => return Ok(flow),
            }
        }
        Ok(Flow::Next)
    }

    fn statement(&mut self, action: &'a Action, frame: usize) -> Result<Flow> {
        match action {
            Action::Evaluate(value) => drop(self.expression(value, frame)?),
            Action::Assign(targets, value) => {
                let value = self.expression(value, frame)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone(), frame))?;
            }
            Action::Update(target, operator, value) => {
                self.update(target, *operator, value, frame)?
            }
            Action::Delete(Target::Item(list, index)) => {
                let (list, index) = (self.expression(list, frame)?, self.expression(index, frame)?);
                self.method(&list, "pop", &[index], &Vec::new())?;
            }
            Action::Delete(_) => return refuse(UNFOLLOWED),
            Action::If(condition, then, otherwise) => {
                let holds = self.condition(condition, frame)?;
                return self.block(if holds { then } else { otherwise }, frame);
            }
            Action::While(condition, body, otherwise) => {
                return self.while_loop(condition, [body, otherwise], frame);
            }
            Action::For(target, iterable, body, otherwise) => {
                let iterable = self.expression(iterable, frame)?;
                return self.for_loop(target, &iterable, [body, otherwise], frame);
            }
            Action::Break => return Ok(Flow::Break),
            Action::Continue => return Ok(Flow::Continue),
            Action::Return(value) => return Ok(Flow::Return(self.expression(value, frame)?)),
            Action::Yield(value) => {
                let value = self.expression(value, frame)?;
                self.give(Sequence::of([self.storable(value)?]), frame)?;
            }
            Action::YieldFrom(iterable) => {
                let iterable = self.expression(iterable, frame)?;
                let items = self.items(&iterable)?;
                // Whoever gets the items could change a list between them.
                self.freeze(&iterable);
                self.give(items, frame)?;
            }
            Action::Raise(..) => return Err(End::Fault),
        }
        Ok(Flow::Next)
    }

    fn give(&mut self, items: Sequence, frame: usize) -> Result {
        let Some(object) = self.state.frames[frame].yields else { return refuse(UNFOLLOWED) };
        if self.state.objects[object].sort == Sort::Iterator {
            self.freeze(&Value::Tuple(items.clone().into()));
        }
        self.add(object, items)
    }

    pub(super) fn assign(&mut self, target: &'a Target, value: Value, frame: usize) -> Result {
        match target {
            Target::Variable(Variable::Local(local)) => self.store(frame, *local, Some(value)),
            Target::Variable(_) => {
                return refuse("an assignment to a variable outside the function");
            }
            Target::Item(list, index) => {
                let (list, index) = (self.expression(list, frame)?, self.expression(index, frame)?);
                self.set_item(&list, &index.number()?, value)?;
            }
            Target::Unpack(targets, star) => {
                let items = self.items(&value)?;
                let values = self.unpacked(items, targets.len(), *star)?;
                for (target, value) in targets.iter().zip(values) {
                    self.assign(target, value, frame)?;
                }
            }
        }
        Ok(())
    }

    fn unpacked(
        &mut self,
        mut items: Sequence,
        count: usize,
        star: Option<usize>,
    ) -> Result<Vec<Value>> {
        let (length, wanted) = (self.length(&items)?, (count as i64).into());
        self.require(&match star {
            Some(_) => terms::at_most(&terms::plus(&wanted, -1), &length),
            None => terms::equal(&wanted, &length),
        })?;
        let (mut front, mut back) = (Vec::new(), Vec::new());
        for index in (0..count).filter(|&index| Some(index) != star) {
            let is_front = star.is_none_or(|star| index < star);
            let value = self.take(&mut items, &if is_front { 0 } else { -1 }.into())?;
            if is_front { front.push(value) } else { back.insert(0, value) }
        }
        front.extend(star.map(|_| self.list(items)));
        Ok([front, back].concat())
    }

    fn set_item(&mut self, list: &Value, index: &Expr, value: Value) -> Result {
        let (object, mut items) = self.list_to_change(list)?;
        let place = self.place(&mut items, index)?;
        items.pieces[place] = Piece::One(self.storable(value)?);
        items.order = items.order.disturbed();
        *self.changing(object)? = items;
        Ok(())
    }

    fn update(
        &mut self,
        target: &'a Target,
        operator: Operator,
        value: &'a Expression,
        frame: usize,
    ) -> Result {
        let (old, place) = match target {
            Target::Variable(variable @ Variable::Local(local)) => {
                if let Some(Value::Tally(terms, own)) = self.state.frames[frame].locals[*local].0
                    && own == operator
                {
                    let term = self.expression(value, frame)?;
                    return self.add(terms, Sequence::of([term]));
                }
                (self.variable(*variable, frame)?, None)
            }
            Target::Item(list, index) if !matches!(*index.kind, Kind::Slice(_)) => {
                let list = self.expression(list, frame)?;
                let index = self.expression(index, frame)?.number()?;
                (Value::Int(self.item(&list, &index)?.number()?), Some((list, index)))
            }
            _ => return refuse("an assignment to a variable outside the function"),
        };
        old.number().map_or(Ok(()), |old| terms::check_size(&old))?;
        let value = self.expression(value, frame)?;
        if let Value::Object(_) = old {
            let is_joined = operator == Operator::Add && self.is_list(&old);
            return if is_joined {
                self.method(&old, "extend", &[value], &Vec::new()).map(drop)
            } else {
                refuse(UNFOLLOWED)
            };
        }
        let new = self.operator(operator, &old, &value)?;
        match place {
            Some((list, index)) => self.set_item(&list, &index, new),
            None => self.assign(target, new, frame),
        }
    }
}
