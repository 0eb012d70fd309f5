//! Statements. A jump takes its positions out of the guard, until the place that it leads to.

use super::collections::{Kind as Form, Order, always};
use super::term::Term;
use super::variables::{Frame, Loop};
use super::{ALWAYS, Condition, NEVER, Reader, Result, Sink, UNFOLLOWED, refuse};
use crate::ir::{Action, Block, Expression, Kind, Operator, Statement, Target, Variable};
use crate::walk::Node;

/// A `while` that takes the set bits of a variable one by one, from one end.
#[derive(Clone, Copy)]
struct Scan {
    variable: Variable,
    is_from_top: bool,
}

impl Scan {
    /// Such a loop is followed bit by bit, and a position waits until its next bit comes up. That is
    /// right for any loop whose test changes nothing, so this guess decides only whether it is quick.
    fn of(test: &Expression, body: &Block) -> Option<Self> {
        let subject = match &*test.kind {
            Kind::Compare(subject, rest)
                if rest.iter().all(|it| matches!(*it.1.kind, Kind::Int(_))) =>
            {
                subject
            }
            _ => test,
        };
        let Kind::Variable(variable) = *subject.kind else { return None };
        let is_it =
            |it: &Expression| matches!(*it.kind, Kind::Variable(other) if other == variable);
        let shifts = |operator| matches!(operator, Operator::ShiftRight | Operator::FloorDivide);
        let mut is_from_top = false;
        for node in Node::all_in(body) {
            match node {
                Node::Statement(Statement {
                    kind: Action::Update(Target::Variable(it), operator, _),
                    ..
                }) if *it == variable && shifts(*operator) => return None,
                Node::Statement(Statement { kind: Action::Assign(targets, value), .. })
                    if matches!(targets[..], [Target::Variable(it)] if it == variable)
                        && matches!(*value.kind, Kind::Binary(operator, ..) if shifts(operator)) =>
                {
                    return None;
                }
                Node::Expression(it) if let Kind::Attribute(owner, name) = &*it.kind => {
                    is_from_top |= is_it(owner) && name == "bit_length";
                }
                _ => {}
            }
        }
        Some(Self { variable, is_from_top })
    }
}

impl<'a> Reader<'a> {
    pub fn block(&mut self, frame: &Frame, block: &'a Block, sink: Sink<'_, 'a>) -> Result {
        for Statement { kind, span } in block {
            if self.guard == NEVER {
                break;
            }
            self.place = span.clone();
            self.nested(|this| this.action(frame, kind, sink))
                .map_err(|refusal| refusal.at(span))?;
        }
        Ok(())
    }

    fn action(&mut self, frame: &Frame, action: &'a Action, sink: Sink<'_, 'a>) -> Result {
        match action {
            Action::Evaluate(value) => self.evaluate(frame, value).map(drop),
            // `total = total | x` is `total |= x`, where the total cannot change in place.
            Action::Assign(targets, value)
                if let [Target::Variable(target @ Variable::Local(_))] = targets[..]
                    && let Kind::Binary(operator, left, right) = &*value.kind
                    && matches!(*left.kind, Kind::Variable(it) if it == target)
                    && self.is_total(frame, target)? =>
            {
                self.update_total(frame, target, *operator, right)
            }
            Action::Assign(targets, value) => {
                let value = self.evaluate(frame, value)?;
                targets.iter().try_for_each(|target| self.assign(frame, target, value.clone()))
            }
            Action::Update(target, operator, operand) => {
                self.update(frame, target, *operator, operand)
            }
            Action::If(test, yes, no) => {
                let holds = self.test(frame, test)?;
                self.when(holds, |this| this.block(frame, yes, sink))?;
                self.when(!holds, |this| this.block(frame, no, sink)).map(drop)
            }
            Action::While(test, body, otherwise) => {
                self.in_loop(frame, otherwise, sink, |this, sink| {
                    this.rounds_of_while(frame, test, body, sink)
                })
            }
            Action::For(target, iterable, body, otherwise) => {
                let iterable = self.evaluate(frame, iterable)?;
                self.in_loop(frame, otherwise, sink, |this, sink| {
                    this.each(&iterable, &mut |this, item| {
                        this.assign(frame, target, item)?;
                        this.round(frame, body, sink)
                    })
                })
            }
            Action::Break | Action::Continue => {
                let mut loops = frame.loops.borrow_mut();
                let Some(Loop { born, broken, continued }) = loops.last_mut() else {
                    return refuse(UNFOLLOWED);
                };
                let is_break = matches!(action, Action::Break);
                let jumped = if is_break { broken } else { continued };
                *jumped = self.diagrams.or(*jumped, self.guard);
                self.guard = NEVER;
                if is_break { self.note_exit(*born, &Term::NONE) } else { Ok(()) }
            }
            Action::Return(value) => {
                let value = self.evaluate(frame, value)?;
                self.note_exit(frame.born, &value)?;
                frame
                    .returned
                    .borrow_mut()
                    .push((std::mem::replace(&mut self.guard, NEVER), value));
                Ok(())
            }
            Action::Yield(value) => {
                let value = self.evaluate(frame, value)?;
                sink(self, value)
            }
            Action::YieldFrom(iterable) => {
                let iterable = self.evaluate(frame, iterable)?;
                self.each(&iterable, sink)
            }
            Action::Raise(..) => refuse("the rules fail for some choice of the free cells"),
            Action::Delete(_) => refuse(UNFOLLOWED),
        }
    }

    /// Runs the `rounds` of a loop and then its `else`, and takes back the positions that broke out.
    fn in_loop(
        &mut self,
        frame: &Frame,
        otherwise: &'a Block,
        sink: Sink<'_, 'a>,
        rounds: impl FnOnce(&mut Self, Sink<'_, 'a>) -> Result,
    ) -> Result {
        frame.loops.borrow_mut().push(Loop { born: self.tick(), broken: NEVER, continued: NEVER });
        rounds(self, sink)?;
        let broken = frame.loops.borrow_mut().pop().map_or(NEVER, |it| it.broken);
        self.block(frame, otherwise, sink)?;
        self.guard = self.diagrams.or(self.guard, broken);
        Ok(())
    }

    fn round(&mut self, frame: &Frame, body: &'a Block, sink: Sink<'_, 'a>) -> Result {
        self.block(frame, body, sink)?;
        if let Some(Loop { continued, .. }) = frame.loops.borrow_mut().last_mut() {
            self.guard = self.diagrams.or(self.guard, std::mem::replace(continued, NEVER));
        }
        Ok(())
    }

    fn rounds_of_while(
        &mut self,
        frame: &Frame,
        test: &'a Expression,
        body: &'a Block,
        sink: Sink<'_, 'a>,
    ) -> Result {
        let (scan, mut finished) = (Scan::of(test, body), NEVER);
        while self.guard != NEVER {
            self.spend(1)?;
            let holds = self.test(frame, test)?;
            let done = self.within(!holds);
            (finished, self.guard) = (self.diagrams.or(finished, done), self.within(holds));
            if self.guard != NEVER {
                let goes = scan.map_or(Ok(ALWAYS), |scan| self.next_bit(frame, scan))?;
                self.when(goes, |this| this.round(frame, body, sink))?;
            }
        }
        self.guard = finished;
        Ok(())
    }

    /// The first bit of the variable that some position has set.
    fn next_bit(
        &mut self,
        frame: &Frame,
        Scan { variable, is_from_top }: Scan,
    ) -> Result<Condition> {
        let Term::Int(word) = self.variable(frame, variable)? else { return Ok(ALWAYS) };
        let (mut bits, can_be_set) =
            (word.bits().iter().copied(), |it: &_| self.within(*it) != NEVER);
        Ok(if is_from_top { bits.rfind(can_be_set) } else { bits.find(can_be_set) }
            .unwrap_or(ALWAYS))
    }

    pub fn assign(&mut self, frame: &Frame, target: &'a Target, value: Term) -> Result {
        match target {
            Target::Variable(variable) => self.write(frame.slot(*variable)?, Some(value)),
            Target::Item(container, index) => {
                let container = self.evaluate(frame, container)?;
                if let Kind::Slice(bounds) = &*index.kind {
                    let bounds = self.evaluate_all(frame, bounds)?;
                    return self.set_slice(&container, &bounds, &value);
                }
                let index = self.evaluate(frame, index)?;
                self.set_item(&container, &index, value)
            }
            Target::Unpack(..) if let Term::Either(cases) = &value => {
                cases.iter().try_for_each(|(it, term)| {
                    self.when(*it, |this| this.assign(frame, target, term.clone())).map(drop)
                })
            }
            Target::Unpack(targets, star) => {
                let mut items = self.items(&value)?;
                if let (&Some(star), Some(more)) =
                    (star, (items.len() + 1).checked_sub(targets.len()))
                {
                    let rest = always(items.drain(star..star + more));
                    items.insert(star, self.collection(Form::List, Order::Exact, rest));
                }
                if items.len() != targets.len() {
                    return refuse(UNFOLLOWED);
                }
                targets
                    .iter()
                    .zip(items)
                    .try_for_each(|(target, item)| self.assign(frame, target, item))
            }
        }
    }

    /// Whether the variable holds an integer or a frozenset.
    fn is_total(&mut self, frame: &Frame, variable: Variable) -> Result<bool> {
        let term = self.peek(frame.slot(variable)?)?;
        Ok(term.is_integer() || Form::of(&term) == Some(Form::Frozen))
    }

    fn update_total(
        &mut self,
        frame: &Frame,
        total: Variable,
        operator: Operator,
        operand: &'a Expression,
    ) -> Result {
        let slot = frame.slot(total)?;
        let before = self.peek(slot)?;
        let operand = self.evaluate(frame, operand)?;
        // Python reads the total first.
        let after = self.peek(slot)?;
        if !self.is_same(&before, &after) {
            return refuse(UNFOLLOWED);
        }
        self.accumulate(slot, operator, &operand)
    }

    fn update(
        &mut self,
        frame: &Frame,
        target: &'a Target,
        operator: Operator,
        operand: &'a Expression,
    ) -> Result {
        match target {
            Target::Variable(variable) if self.is_total(frame, *variable)? => {
                self.update_total(frame, *variable, operator, operand)
            }
            Target::Variable(variable) => {
                let (old, operand) =
                    (self.variable(frame, *variable)?, self.evaluate(frame, operand)?);
                let new = self.in_place(operator, &old, &operand)?;
                let now = self.peek(frame.slot(*variable)?)?;
                if self.is_same(&now, &new) { Ok(()) } else { self.assign(frame, target, new) }
            }
            Target::Item(container, index) => {
                let (container, index) =
                    (self.evaluate(frame, container)?, self.evaluate(frame, index)?);
                let (old, operand) =
                    (self.item(&container, &index)?, self.evaluate(frame, operand)?);
                let new = self.in_place(operator, &old, &operand)?;
                self.set_item(&container, &index, new)
            }
            Target::Unpack(..) => refuse(UNFOLLOWED),
        }
    }
}
