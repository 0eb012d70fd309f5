//! Compiles statements and assignments.

use super::expressions::{is_starred, writes_last};
use super::{Compiler, Exits, Home, Op, Operand, Register};
use crate::error::{Error, Result};
use crate::ir::{Action, Container, Expression, Kind, Operator, Span, Statement, Target, Variable};
use crate::value::Value;

impl Compiler<'_> {
    pub(super) fn block(&mut self, block: &[Statement]) -> Result<()> {
        for statement in block {
            let free = self.free;
            self.vm.spend(1)?;
            self.statement(statement)?;
            self.free = free;
        }
        Ok(())
    }

    /// A block that may not run.
    fn branch(&mut self, block: &[Statement]) -> Result<()> {
        self.scoped(|this| this.block(block))
    }

    fn statement(&mut self, Statement { kind, span }: &Statement) -> Result<()> {
        match kind {
            Action::Evaluate(expression) => _ = self.temporary(expression)?,
            Action::Assign(targets, value) => self.assignment(targets, value, span)?,
            Action::Update(target, operator, value) => {
                self.update(target, *operator, value, span)?
            }
            Action::Delete(target) => self.delete(target, span)?,
            Action::If(condition, chosen, other) => {
                let fails = self.jumps(condition, false)?;
                self.branch(chosen)?;
                let done = (!other.is_empty()).then(|| self.emit(Op::Jump { target: 0 }, span));
                self.land(fails);
                self.branch(other)?;
                self.land(done);
            }
            Action::While(condition, body, otherwise) => {
                let target = self.here();
                let fails = self.jumps(condition, false)?;
                let breaks = self.loop_body(|this| this.block(body))?;
                self.emit(Op::Repeat { target }, &condition.span);
                self.land(fails);
                self.branch(otherwise)?;
                self.land(breaks);
            }
            Action::For(target, iterable, body, otherwise) => {
                let to = self.register_of(target).unwrap_or_else(|| self.temporaries(1));
                let breaks = self.each(iterable, to, |this| {
                    this.assign(target, Operand::register(to), span)?;
                    this.block(body)
                })?;
                self.branch(otherwise)?;
                self.land(breaks);
            }
            Action::Break | Action::Continue => {
                let jump = self.emit(Op::Jump { target: 0 }, span);
                if let Some(Exits { breaks, continues }) = self.loops.last_mut() {
                    if let Action::Break = kind { breaks } else { continues }.push(jump);
                }
            }
            Action::Yield(element) if let Some(&(container, to)) = self.collectors.last() => {
                self.collect(container, to, std::slice::from_ref(element))?;
            }
            Action::Return(value) | Action::Yield(value) => {
                let mut value = self.operand(value)?;
                if self.code.is_generator && matches!(kind, Action::Return(_)) {
                    value = self.constant(Value::Unbound);
                }
                self.emit(Op::Leave { value }, span);
            }
            Action::YieldFrom(iterable) => {
                let to = self.temporaries(1);
                // CPython shares a display of constants only with `for` and `in`.
                let source = self.operand(iterable)?;
                self.each_of(source, to, &iterable.span, |this| {
                    this.emit(Op::Leave { value: Operand::register(to) }, span);
                    Ok(())
                })?;
            }
            Action::Raise(class, arguments) => {
                let first = self.row(arguments)?;
                let detail = match arguments.len() {
                    0 => self.constant(Value::Unbound),
                    _ => Operand::register(first),
                };
                let class = self.constant(class.as_str().into());
                self.emit(Op::Raise { class, detail }, span);
            }
        }
        Ok(())
    }

    /// Gives the jumps of `break`.
    fn loop_body(&mut self, body: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<usize>> {
        self.loops.push(Exits::default());
        self.scoped(body)?;
        let Exits { breaks, continues } = self.loops.pop().unwrap_or_default();
        self.land(continues);
        Ok(breaks)
    }

    fn each(
        &mut self,
        iterable: &Expression,
        to: Register,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let source = self.iterable(iterable)?;
        self.each_of(source, to, &iterable.span, body)
    }

    fn each_of(
        &mut self,
        iterable: Operand,
        to: Register,
        span: &Span,
        body: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Vec<usize>> {
        let state = self.temporaries(3);
        self.emit(Op::StartLoop { state, iterable }, span);
        let entry = self.emit(Op::Jump { target: 0 }, span);
        let target = self.here();
        let breaks = self.loop_body(body)?;
        self.land([entry]);
        self.emit(Op::Advance { state, to, target }, span);
        Ok(breaks)
    }

    /// Each run of a comprehension has variables of its own, which closures may keep.
    pub(super) fn renew_variables(&mut self, mut loops: &[Statement]) {
        while let [Statement { kind, span }] = loops {
            let mut targets = Vec::new();
            loops = match kind {
                Action::For(target, _, body, _) => {
                    targets.push(target);
                    body
                }
                Action::If(_, body, _) => body,
                _ => return,
            };
            while let Some(target) = targets.pop() {
                match *target {
                    Target::Variable(Variable::Local(local)) => {
                        let (variable, from) = (local as Register, self.constant(Value::Unbound));
                        self.emit(Op::Copy { to: variable, from }, span);
                        if self.uses[local].is_cell {
                            self.emit(Op::Enclose { variable }, span);
                        }
                    }
                    Target::Unpack(ref parts, _) => targets.extend(parts),
                    _ => {}
                }
            }
        }
    }

    fn register_of(&self, target: &Target) -> Option<Register> {
        let Target::Variable(variable) = target else { return None };
        if let Home::Register(register) = self.home(*variable) { Some(register) } else { None }
    }

    fn assignment(&mut self, targets: &[Target], value: &Expression, span: &Span) -> Result<()> {
        match (targets, &*value.kind) {
            ([target], _)
                if let Some(to) = self.register_of(target).filter(|_| writes_last(value)) =>
            {
                self.compute(value, to)?;
                self.assign(target, Operand::register(to), span)
            }
            ([Target::Unpack(targets, None)], Kind::Display(Container::Tuple, values))
                if targets.len() == values.len() && !values.iter().any(is_starred) =>
            {
                let first = self.row(values)?;
                self.assign_row(targets, first, span)
            }
            _ => {
                let value = Operand::register(self.temporary(value)?);
                targets.iter().try_for_each(|target| self.assign(target, value, span))
            }
        }
    }

    fn assign_row(&mut self, targets: &[Target], first: Register, span: &Span) -> Result<()> {
        let mut pairs = targets.iter().zip(first..);
        pairs.try_for_each(|(target, from)| self.assign(target, Operand::register(from), span))
    }

    fn assign(&mut self, target: &Target, value: Operand, span: &Span) -> Result<()> {
        match target {
            Target::Variable(variable) => self.store(*variable, value, span),
            Target::Item(container, index) => {
                let (_, write) = self.place(container, index, 0, value)?;
                self.emit(write, span);
            }
            Target::Unpack(targets, star) => {
                let (first, count) = (self.temporaries(targets.len()), targets.len() as u32);
                let op = match *star {
                    Some(star) => Op::UnpackStar { first, count, star: star as u32, from: value },
                    None => Op::Unpack { first, count, from: value },
                };
                self.emit(op, span);
                crate::stack::with_room(|| self.assign_row(targets, first, span))?;
            }
        }
        Ok(())
    }

    /// The instructions that read `container[index]` into `to`, and write `value` there.
    fn place(
        &mut self,
        container: &Expression,
        index: &Expression,
        to: Register,
        value: Operand,
    ) -> Result<(Op, Op)> {
        let container = self.operand(container)?;
        if let Kind::Slice(bounds) = &*index.kind {
            let bounds = self.bounds(bounds)?;
            let write = Op::SetSlice { list: container, bounds, value };
            return Ok((Op::Slice { to, sequence: container, bounds }, write));
        }
        let index = self.operand(index)?;
        Ok((Op::Item { to, container, index }, Op::SetItem { container, index, value }))
    }

    pub(super) fn store(&mut self, variable: Variable, value: Operand, span: &Span) {
        let op = match self.home(variable) {
            Home::Register(to) => {
                if !self.assigned.contains(&to) {
                    self.assigned.push(to);
                }
                if value == Operand::register(to) {
                    return;
                }
                Op::Copy { to, from: value }
            }
            Home::Cell(cell) => Op::StoreCell { cell, value },
            Home::Global(global) => Op::StoreGlobal { global, value },
        };
        self.emit(op, span);
    }

    fn update(
        &mut self,
        target: &Target,
        operator: Operator,
        value: &Expression,
        span: &Span,
    ) -> Result<()> {
        let to = self.register_of(target).unwrap_or_else(|| self.temporaries(1));
        let result = Operand::register(to);
        match target {
            Target::Variable(variable) => {
                let (left, right) = (self.load(*variable, None, span), self.operand(value)?);
                self.emit(Op::InPlace { operator, to, left, right }, span);
                self.store(*variable, result, span);
            }
            Target::Item(container, index) => {
                let (read, write) = self.place(container, index, to, result)?;
                self.emit(read, span);
                let right = self.operand(value)?;
                self.emit(Op::InPlace { operator, to, left: result, right }, span);
                self.emit(write, span);
            }
            Target::Unpack(..) => return Err(Error::unsupported("this target").at(span.clone())),
        }
        Ok(())
    }

    fn delete(&mut self, target: &Target, span: &Span) -> Result<()> {
        let nothing = self.constant(Value::Unbound);
        match target {
            Target::Variable(variable) => {
                if let Variable::Local(local) = variable {
                    self.uses[*local].is_volatile = true;
                }
                self.load(*variable, None, span);
                self.store(*variable, nothing, span);
            }
            Target::Item(container, index) => {
                let op = match self.place(container, index, 0, nothing)? {
                    (Op::Item { container, index, .. }, _) => Op::DeleteItem { container, index },
                    (_, write) => write,
                };
                self.emit(op, span);
            }
            Target::Unpack(targets, _) => {
                for target in targets {
                    crate::stack::with_room(|| self.delete(target, span))?;
                }
            }
        }
        Ok(())
    }
}
