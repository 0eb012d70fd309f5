//! Statements other than loops.

use super::ownership::SHARED;
use super::partial::{Origin, Partial, Slot};
use super::{Result, Specialiser, refuse, refuse_because};
use crate::integer::{Label, Step};
use crate::ir::{self, Action, Expression, Kind, Operator, Target, Variable};

/// What to do with each element of an iteration.
pub(super) type Consumer<'s, 'a> = &'s dyn Fn(&mut Specialiser<'a>, Partial<'a>) -> Result;

/// What to do with the expression of a `return`.
type OnReturn<'s, 'a> = &'s dyn Fn(&mut Specialiser<'a>, &'a Expression) -> Result;

/// Where statements run, and where their jumps go.
#[derive(Clone, Copy)]
pub(super) struct Scope<'s, 'a> {
    pub frame: usize,
    /// The targets of `break` and `continue`.
    pub in_loop: Option<(Label, Label)>,
    pub on_yield: Consumer<'s, 'a>,
    pub on_return: OnReturn<'s, 'a>,
    /// The local that `moves` returns in the end.
    pub options_list: Option<usize>,
}

impl<'s, 'a> Scope<'s, 'a> {
    /// For the body of a function that is no generator.
    pub fn without_yields(frame: usize, on_return: OnReturn<'s, 'a>) -> Self {
        Self { frame, in_loop: None, on_yield: &|_, _| refuse(), on_return, options_list: None }
    }
}

impl<'a> Specialiser<'a> {
    pub(super) fn block(&mut self, block: &'a ir::Block, scope: Scope<'_, 'a>) -> Result {
        for statement in block {
            if self.is_live {
                self.fuel = self.fuel.saturating_sub(1);
                self.nested(&statement.span, |this| this.statement(&statement.kind, scope))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, action: &'a Action, scope: Scope<'_, 'a>) -> Result {
        let frame = scope.frame;
        match action {
            Action::Evaluate(expression) => self.effect(expression, scope),
            Action::Assign(targets, value) => match &targets[..] {
                [Target::Variable(Variable::Local(local))]
                    if scope.options_list == Some(*local) =>
                {
                    self.start_options((frame, *local), value, scope.on_yield)
                }
                [target] => {
                    let value = self.expression(value, frame)?;
                    self.assign(target, value, frame)
                }
                _ => {
                    let value = Partial::Int(self.expression(value, frame)?.integer()?);
                    targets.iter().try_for_each(|target| self.assign(target, value.clone(), frame))
                }
            },
            Action::Update(target, operator, change) => {
                self.update(target, *operator, change, scope)
            }
            Action::If(condition, then, otherwise) => {
                self.either(condition, frame, |this, holds| {
                    this.block(if holds { then } else { otherwise }, scope)
                })
            }
            Action::While(condition, body, otherwise) => {
                self.while_loop(condition, body, otherwise, scope)
            }
            Action::For(target, iterable, body, otherwise) => {
                self.for_loop(target, iterable, body, otherwise, scope)
            }
            Action::Break | Action::Continue => {
                let (after, next) = scope.in_loop.map_or_else(refuse, Ok)?;
                self.exit_with_locals(
                    if matches!(action, Action::Break) { after } else { next },
                    frame,
                );
                Ok(())
            }
            Action::Return(value) => self.returning(value, scope),
            Action::Yield(value) => {
                let value = self.expression(value, frame)?.leaving_its_call()?;
                (scope.on_yield)(self, value)
            }
            // The first frame is that of `moves`, whose yields are options.
            Action::YieldFrom(options) if frame == 0 => {
                self.options_in(options, frame, scope.on_yield).map(drop)
            }
            Action::YieldFrom(iterable) => {
                let iterable = self.expression(iterable, frame)?;
                self.share(&iterable)?;
                self.iterate(iterable, &|this, item| {
                    (scope.on_yield)(this, item.leaving_its_call()?)
                })
            }
            Action::Raise(..) => {
                self.finish_with(Step::Bail);
                Ok(())
            }
            _ => refuse(),
        }
    }

    /// Emits a step after which nothing runs.
    pub(super) fn finish_with(&mut self, step: Step) {
        if std::mem::take(&mut self.is_live) {
            self.emit(step);
        }
    }

    pub(super) fn exit_with_locals(&mut self, target: Label, frame: usize) {
        self.exit(target, self.frames[frame].locals.clone());
    }

    pub(super) fn set_locals(&mut self, frame: usize, locals: Vec<Option<Partial<'a>>>) {
        if self.is_live {
            self.frames[frame].locals = locals;
        }
    }

    /// An `if` statement.
    pub(super) fn either(
        &mut self,
        condition: &'a Expression,
        frame: usize,
        mut arm: impl FnMut(&mut Self, bool) -> Result,
    ) -> Result {
        let condition = self.condition(condition, frame)?;
        let before = self.frames[frame].locals.clone();
        let merged = self.branch(condition, |this, holds| {
            this.frames[frame].locals = before.clone();
            arm(this, holds)?;
            Ok(this.frames[frame].locals.clone())
        })?;
        self.set_locals(frame, merged);
        Ok(())
    }

    /// Returns from each arm of a choice separately, since they may differ in shape.
    fn returning(&mut self, value: &'a Expression, scope: Scope<'_, 'a>) -> Result {
        let Kind::Choose(condition, then, otherwise) = &*value.kind else {
            return (scope.on_return)(self, value);
        };
        self.nested(&value.span, |this| {
            this.either(condition, scope.frame, |this, holds| {
                this.returning(if holds { then } else { otherwise }, scope)
            })
        })
    }

    pub(super) fn assign(
        &mut self,
        target: &'a Target,
        value: Partial<'a>,
        frame: usize,
    ) -> Result {
        match target {
            Target::Variable(Variable::Local(local)) => self.bind((frame, *local), value),
            Target::Item(list, index) => {
                let index = self.expression(index, frame)?;
                let (slot, items) = self.local_list(list, frame)?;
                let items = self.with_item(items, &index, value)?;
                self.change(slot, items)
            }
            Target::Unpack(targets, star) => {
                let mut items = self.unpack(value, targets.len())?;
                if let Some(star) = *star {
                    let count =
                        (items.len() + 1).checked_sub(targets.len()).map_or_else(refuse, Ok)?;
                    let rest = items.drain(star..star + count).collect();
                    items.insert(star, Partial::List(rest, Origin::Fresh));
                }
                if items.len() != targets.len() {
                    return refuse();
                }
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, item)| self.assign(target, item, frame))
            }
            Target::Variable(_) => refuse_because("a `global` or `nonlocal` variable is set"),
        }
    }

    /// The local that holds a list about to be changed, and its items.
    fn local_list(&self, list: &Expression, frame: usize) -> Result<(Slot, Vec<Partial<'a>>)> {
        let Kind::Variable(Variable::Local(local)) = *list.kind else {
            return refuse_because("something is changed that is no local variable's list");
        };
        match &self.frames[frame].locals[local] {
            Some(Partial::List(items, _)) => Ok(((frame, local), items.clone())),
            _ => refuse_because("something is changed that is no list of fixed length"),
        }
    }

    fn update(
        &mut self,
        target: &'a Target,
        operator: Operator,
        change: &'a Expression,
        scope: Scope<'_, 'a>,
    ) -> Result {
        let frame = scope.frame;
        let old = match target {
            Target::Variable(variable) => self.variable(*variable, frame)?,
            Target::Item(list, index) => {
                let (list, index) = (self.expression(list, frame)?, self.expression(index, frame)?);
                self.item(&list, &index)?
            }
            Target::Unpack(..) => return refuse(),
        };
        if let Partial::Options(collection) = old {
            return self.update_options((collection, operator), change, frame, scope.on_yield);
        }
        let (is_list, change) = (matches!(old, Partial::List(..)), self.expression(change, frame)?);
        match (self.operator(operator, old, change)?, target) {
            (Partial::List(items, _), Target::Variable(Variable::Local(local))) => {
                self.change((frame, *local), items)
            }
            _ if is_list => refuse_because(SHARED),
            (new, _) => self.assign(target, new, frame),
        }
    }

    /// An expression as a statement, which is the only place where a list's method may change it.
    fn effect(&mut self, expression: &'a Expression, scope: Scope<'_, 'a>) -> Result {
        let frame = scope.frame;
        let Some((list, method, arguments, keywords)) = method_call(expression) else {
            return self.expression(expression, frame).map(drop);
        };
        if let (Partial::Options(collection), [argument], []) =
            (self.expression(list, frame)?, arguments, keywords)
        {
            return self.add_options((collection, method), argument, frame, scope.on_yield);
        }
        let (slot, mut items) = self.local_list(list, frame)?;
        match (method, arguments, keywords) {
            ("append", [item], []) => items.push(self.expression(item, frame)?),
            ("sort", [], _) => items = self.sorted(items, keywords, frame)?,
            _ => return refuse_because("only `append` and `sort` are compiled for a list"),
        }
        self.change(slot, items)
    }
}

pub(super) type Keywords = [(String, Expression)];

/// The receiver, name and arguments of `receiver.name(...)`.
pub(super) fn method_call(
    expression: &Expression,
) -> Option<(&Expression, &str, &[Expression], &Keywords)> {
    let Kind::Call(callee, arguments, keywords) = &*expression.kind else { return None };
    let Kind::Attribute(receiver, name) = &*callee.kind else { return None };
    Some((receiver, name, arguments, keywords))
}
