//! Statements, and calls of the file's own functions.

use grundy_rules::ir::{Action, Expression, Function, Kind, Statement, Target, Variable};

use super::Reader;
use super::lists::sorted_by;
use super::values::{Closure, Deferred, Frame, Value};
use crate::Result;
use crate::options::Yields;
use crate::syntax::Prop;

/// What a block does.
pub(super) struct Run<'a> {
    pub yields: Yields<Value<'a>>,
    /// It returns the first of these whose condition holds.
    pub returns: Vec<(Prop, Value<'a>)>,
    /// Where it ends by `break`, and by `continue`, unless it has returned.
    pub breaks: Prop,
    pub continues: Prop,
}

impl<'a> From<Yields<Value<'a>>> for Run<'a> {
    fn from(yields: Yields<Value<'a>>) -> Self {
        Self { yields, returns: Vec::new(), breaks: false.into(), continues: false.into() }
    }
}

impl Default for Run<'_> {
    fn default() -> Self {
        Yields::default().into()
    }
}

impl<'a> Run<'a> {
    fn returning(value: Value<'a>) -> Self {
        Self { returns: vec![(true.into(), value)], ..Self::default() }
    }

    pub fn has_returned(&self) -> Prop {
        Prop::any(self.returns.iter().map(|(test, _)| test.clone()))
    }

    /// Where it does not reach its end.
    pub fn leaves(&self) -> Prop {
        Prop::any([self.has_returned(), self.breaks.clone(), self.continues.clone()])
    }

    pub fn when(self, test: &Prop) -> Self {
        let only = |own| test.clone().and(own);
        Self {
            yields: self.yields.when(test.clone()),
            returns: self.returns.into_iter().map(|(own, value)| (only(own), value)).collect(),
            breaks: only(self.breaks),
            continues: only(self.continues),
        }
    }

    /// This or another, which never both happen.
    fn beside(mut self, other: Self) -> Self {
        self.returns.extend(other.returns);
        Self {
            yields: Yields::each([self.yields, other.yields]),
            returns: self.returns,
            breaks: self.breaks.or(other.breaks),
            continues: self.continues.or(other.continues),
        }
    }

    /// This, and then another if this reaches its end.
    pub fn then(self, later: Self) -> Self {
        let mut later = later.when(&self.breaks.clone().or(self.continues.clone()).negated());
        later.yields = later.yields.when(self.has_returned().negated());
        self.beside(later)
    }
}

pub(super) fn local(expression: &Expression) -> Option<usize> {
    if let Kind::Variable(Variable::Local(local)) = *expression.kind { Some(local) } else { None }
}

/// The local and the method, if the statement calls a method of a local with one argument.
fn method_call(statement: &Statement) -> Option<(usize, &str, &Expression)> {
    let Action::Evaluate(call) = &statement.kind else { return None };
    let Kind::Call(callee, arguments, keywords) = &*call.kind else { return None };
    let (Kind::Attribute(owner, name), [argument], []) =
        (&*callee.kind, &arguments[..], &keywords[..])
    else {
        return None;
    };
    Some((local(owner)?, name, argument))
}

/// The local that a function adds to and ends by returning.
fn built_by(function: &Function) -> Option<usize> {
    let Action::Return(value) = &function.body.last()?.kind else { return None };
    let returned = local(value).filter(|_| !function.is_generator)?;
    let adds = |node| match node {
        grundy_rules::Node::Statement(it) => method_call(it).is_some_and(|call| call.0 == returned),
        _ => false,
    };
    grundy_rules::Node::all_in(&function.body).any(adds).then_some(returned)
}

impl<'a> Reader<'a> {
    pub(super) fn call_closure(
        &mut self,
        closure: &Closure<'a>,
        arguments: Vec<Value<'a>>,
        keywords: Vec<(&str, Value<'a>)>,
    ) -> Result<Value<'a>> {
        let function = &self.program.functions[closure.function];
        if function.has_rest || arguments.len() > function.positional {
            return self.refuse("a call with any number of arguments");
        }
        let mut frame = Frame {
            function: Some(function),
            locals: vec![None; function.locals.len()],
            captures: closure.captures.clone(),
            building: built_by(function).map(|local| (local, false)),
            ..Frame::default()
        };
        let named = keywords.into_iter().filter_map(|(name, value)| {
            Some((function.locals.iter().position(|local| local == name)?, value))
        });
        let all = closure.defaults.iter().cloned().chain(arguments.into_iter().enumerate());
        for (local, value) in all.chain(named) {
            // A generator expression is a function that reads its argument once.
            if function.locals[local] == ".0" {
                frame.locals[local] = Some(value);
            } else {
                self.set(local, value, &mut frame)?;
            }
        }
        if function.is_generator || frame.building.is_some() {
            let (body, is_generator) = (&function.body[..], function.is_generator);
            return self.deferred(Deferred { body, frame, is_generator });
        }
        let run = self.nested(|this| this.block(&function.body, &mut frame))?;
        let choose = |rest, (test, value)| Value::choose(&test, value, rest);
        Ok(run.returns.into_iter().rfold(Value::None, choose))
    }

    /// Python builds a list at once, so one that is never read must still do nothing unseen.
    pub(super) fn deferred(&mut self, code: Deferred<'a>) -> Result<Value<'a>> {
        if !code.is_generator {
            self.nested(|this| this.block(code.body, &mut code.frame.clone()))?;
        }
        Ok(Value::Deferred(code.into()))
    }

    pub(super) fn block(
        &mut self,
        block: &'a [Statement],
        frame: &mut Frame<'a>,
    ) -> Result<Run<'a>> {
        let mut runs = Vec::new();
        for statement in block {
            self.place = statement.span.clone();
            let run = self.statement(statement, frame)?;
            let is_last = run.leaves().constant() == Some(true);
            runs.push(run);
            if is_last {
                break;
            }
        }
        Ok(runs.into_iter().rfold(Run::default(), |rest, first| first.then(rest)))
    }

    fn statement(&mut self, statement: &'a Statement, frame: &mut Frame<'a>) -> Result<Run<'a>> {
        if let Some(run) = self.building(statement, frame)? {
            return Ok(run);
        }
        match &statement.kind {
            Action::Assign(targets, value) => {
                let value = self.value(value, frame)?;
                targets.iter().try_for_each(|target| self.assign(target, value.clone(), frame))?;
            }
            Action::Update(target @ Target::Variable(variable), operator, value) => {
                let old =
                    Value::Int(self.variable(*variable, frame).and_then(|it| self.integer(&it))?);
                let value = self.value(value, frame)?;
                let new = self.operation(*operator, old, value)?;
                self.assign(target, new, frame)?;
            }
            Action::Update(target @ Target::Item(list, index), operator, value) => {
                let index = self.value(index, frame).and_then(|it| self.integer(&it))?;
                let old = self.value(list, frame).and_then(|list| self.item(list, index))?;
                let (old, value) = (Value::Int(self.integer(&old)?), self.value(value, frame)?);
                let new = self.operation(*operator, old, value)?;
                self.assign(target, new, frame)?;
            }
            _ if let Some(list) = sorted_by(statement) => self.sort(list, frame)?,
            Action::If(test, then, otherwise) => {
                return self.branch(test, [then, otherwise], frame);
            }
            Action::For(target, iterable, body, otherwise) if otherwise.is_empty() => {
                let iterable = self.value(iterable, frame)?;
                return self.for_loop(target, iterable, body, frame);
            }
            Action::Break => return Ok(Run { breaks: true.into(), ..Run::default() }),
            Action::Continue => return Ok(Run { continues: true.into(), ..Run::default() }),
            Action::Return(value) => return Ok(Run::returning(self.value(value, frame)?)),
            Action::Raise(..) => return Ok(Run::returning(Value::Unreached)),
            Action::Yield(value) => return Ok(Yields::Yield(self.value(value, frame)?).into()),
            Action::YieldFrom(all) => return self.yield_from(all, frame),
            Action::While(..) => return self.refuse("a `while` loop"),
            _ => return self.refuse("a statement that is not translated"),
        }
        Ok(Run::default())
    }

    fn yield_from(&mut self, all: &'a Expression, frame: &mut Frame<'a>) -> Result<Run<'a>> {
        let all = self.value(all, frame)?;
        Ok(self.elements(all, "k")?.into())
    }

    /// The statements about the list that a function builds. To add to it is to yield.
    fn building(
        &mut self,
        statement: &'a Statement,
        frame: &mut Frame<'a>,
    ) -> Result<Option<Run<'a>>> {
        let Some((list, has_begun)) = frame.building else { return Ok(None) };
        let is_list =
            |it: &Target| matches!(it, Target::Variable(it) if *it == Variable::Local(list));
        let is_outermost = || {
            frame.function.is_some_and(|it| it.body.iter().any(|own| std::ptr::eq(own, statement)))
        };
        Ok(Some(match (&statement.kind, method_call(statement).filter(|call| call.0 == list)) {
            (Action::Assign(targets, first), _) if targets.iter().any(is_list) => {
                if has_begun || targets.len() > 1 || !is_outermost() {
                    return self.refuse("a list that is begun twice");
                }
                frame.building = Some((list, true));
                self.yield_from(first, frame)?
            }
            (_, Some((_, "append", one))) => Yields::Yield(self.value(one, frame)?).into(),
            (_, Some((_, "extend", all))) => self.yield_from(all, frame)?,
            (Action::Update(target, grundy_rules::ir::Operator::Add, all), _)
                if is_list(target) =>
            {
                self.yield_from(all, frame)?
            }
            (Action::Return(value), _) if local(value) == Some(list) => Run::returning(Value::None),
            (Action::Return(_), _) if has_begun => return self.refuse("a list that is dropped"),
            (Action::Return(all), _) => {
                let all = self.value(all, frame)?.or_empty();
                Run { yields: self.elements(all, "k")?, ..Run::returning(Value::None) }
            }
            _ => return Ok(None),
        }))
    }

    fn branch(
        &mut self,
        test: &'a Expression,
        [then, otherwise]: [&'a [Statement]; 2],
        frame: &mut Frame<'a>,
    ) -> Result<Run<'a>> {
        let test = self.test(test, frame)?;
        if let Some(holds) = test.constant() {
            return self.block(if holds { then } else { otherwise }, frame);
        }
        let mut other = frame.clone();
        let (first, second) = (self.block(then, frame)?, self.block(otherwise, &mut other)?);
        let is_gone = |run: &Run| run.leaves().constant() == Some(true);
        frame.copied.append(&mut other.copied);
        if is_gone(&first) {
            frame.locals = other.locals;
        } else if !is_gone(&second) {
            let changed = [then, otherwise].map(super::loops::assigned).concat();
            for (local, theirs) in other.locals.into_iter().enumerate() {
                if changed.contains(&local) {
                    let both = frame.locals[local].take().zip(theirs);
                    frame.locals[local] = both.map(|(a, b)| Value::choose(&test, a, b));
                }
            }
        }
        Ok(first.when(&test).beside(second.when(&test.negated())))
    }

    pub(super) fn assign(
        &mut self,
        target: &'a Target,
        value: Value<'a>,
        frame: &mut Frame<'a>,
    ) -> Result<()> {
        match target {
            Target::Variable(Variable::Local(local)) => self.set(*local, value, frame),
            Target::Item(list, index) => self.set_item([list, index], value, frame),
            Target::Unpack(targets, None) => match self.items(value)? {
                items if items.len() == targets.len() => targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(it, item)| self.assign(it, item, frame)),
                _ => self.refuse("an unpacking of another length"),
            },
            _ => self.refuse("an assignment to what is no plain variable"),
        }
    }

    pub(super) fn set(&self, local: usize, value: Value<'a>, frame: &mut Frame<'a>) -> Result<()> {
        if value.is_drained_by_use() {
            return self.refuse("a generator that is kept");
        } else if frame.building.is_some_and(|(list, _)| list == local) {
            return self.refuse("a change to a list that may have another name");
        } else if frame.copied.contains(&local) {
            return self.refuse("a change to a variable that an inner function reads");
        }
        frame.locals[local] = Some(value);
        Ok(())
    }
}
