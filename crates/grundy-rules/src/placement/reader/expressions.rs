//! Expressions. Each leaves the guard as it found it.

use super::calls::Closure;
use super::collections::{Contents, Kind as Form};
use super::term::Term;
use super::variables::Frame;
use super::{ALWAYS, Condition, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::ir::{Comparison, Container, Expression, Kind, Prefix, Variable};
use crate::library;
use crate::value::Value;
use crate::value::dict::{self, Dict};
use crate::value::heap::Heap;

impl<'a> Reader<'a> {
    pub fn evaluate(&mut self, frame: &Frame, expression: &'a Expression) -> Result<Term> {
        let term = match &*expression.kind {
            Kind::Variable(variable) => self.variable(frame, *variable),
            Kind::Int(number) => Ok(Term::Known(
                i64::try_from(number).map_or_else(|_| number.clone().into(), Value::Int),
            )),
            kind => self.nested(|this| this.compound(frame, kind)),
        };
        term.map_err(|refusal| refusal.at(&expression.span))
    }

    pub fn evaluate_all(
        &mut self,
        frame: &Frame,
        expressions: &'a [Expression],
    ) -> Result<Vec<Term>> {
        let mut terms = Vec::with_capacity(expressions.len());
        for expression in expressions {
            let Kind::Starred(iterable) = &*expression.kind else {
                terms.push(self.evaluate(frame, expression)?);
                continue;
            };
            let iterable = self.evaluate(frame, iterable)?;
            terms.extend(self.items(&iterable)?);
        }
        Ok(terms)
    }

    /// Where the expression counts as true.
    pub fn test(&mut self, frame: &Frame, expression: &'a Expression) -> Result<Condition> {
        let (Kind::And(first, second) | Kind::Or(first, second)) = &*expression.kind else {
            let term = self.evaluate(frame, expression)?;
            return self.truth(&term);
        };
        self.nested(|this| {
            let first = this.test(frame, first)?;
            let goes_on = if matches!(*expression.kind, Kind::And(..)) { first } else { !first };
            let second = this.when(goes_on, |this| this.test(frame, second))?;
            Ok(second.map_or(first, |second| this.diagrams.choose(goes_on, second, first)))
        })
    }

    fn compound(&mut self, frame: &Frame, kind: &'a Kind) -> Result<Term> {
        match kind {
            Kind::None => Ok(Term::NONE),
            Kind::Bool(truth) => Ok(Term::Known((*truth).into())),
            Kind::Float(number) => Ok(Term::Known((*number).into())),
            Kind::Text(text) => Ok(Term::Known(text.as_str().into())),
            Kind::Import(name) => Term::shared(library::find(name).unwrap_or_default()),
            Kind::Named(variable, value) => {
                let value = self.evaluate(frame, value)?;
                self.write(frame.slot(*variable)?, Some(value.clone()))?;
                Ok(value)
            }
            Kind::Display(container, elements) => self.display(frame, *container, elements),
            Kind::Comprehension(container, loops) => {
                let list = self.listed(|this, sink| this.block(frame, loops, sink))?;
                self.container(*container, list)
            }
            Kind::Function(function, defaults) => {
                let captures = &self.file.program().functions[*function].captures;
                let captured = captures.iter().map(|it| frame.slot(*it).cloned());
                let captured = captured.collect::<Result<Vec<_>>>()?;
                self.captured.extend(captured.iter().cloned());
                let defaults = defaults.iter().map(|(at, it)| Ok((*at, self.evaluate(frame, it)?)));
                let defaults = defaults.collect::<Result<_>>()?;
                Ok(Term::Function(Closure { function: *function, captured, defaults }.into()))
            }
            Kind::Unary(Prefix::Not, operand) => Ok(Term::bool(!self.test(frame, operand)?)),
            Kind::Unary(prefix, operand) => {
                let operand = self.evaluate(frame, operand)?;
                self.unary(*prefix, &operand)
            }
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.evaluate(frame, left)?, self.evaluate(frame, right)?);
                self.binary(*operator, &left, &right)
            }
            Kind::Compare(first, rest) => {
                let first = self.evaluate(frame, first)?;
                Ok(Term::bool(self.chain(frame, &first, rest)?))
            }
            Kind::And(first, second) | Kind::Or(first, second) => {
                let first = self.evaluate(frame, first)?;
                let truth = self.truth(&first)?;
                let goes_on = if matches!(kind, Kind::And(..)) { truth } else { !truth };
                self.either(goes_on, |this| this.evaluate(frame, second), |_| Ok(first))
            }
            Kind::Choose(test, yes, no) => {
                let holds = self.test(frame, test)?;
                self.either(
                    holds,
                    |this| this.evaluate(frame, yes),
                    |this| this.evaluate(frame, no),
                )
            }
            Kind::Call(..) if let Some(number) = self.operand_of_bit_count(kind) => {
                let number = self.evaluate(frame, number)?;
                let method = self.attribute(&number, "bit_count")?;
                self.call(&method, Vec::new(), Vec::new())
            }
            Kind::Call(callee, arguments, keywords) => {
                let (callee, arguments) =
                    (self.evaluate(frame, callee)?, self.evaluate_all(frame, arguments)?);
                let keywords = keywords
                    .iter()
                    .map(|(name, it)| Ok((name.as_str().into(), self.evaluate(frame, it)?)));
                let keywords = keywords.collect::<Result<_>>()?;
                self.call(&callee, arguments, keywords)
            }
            Kind::Attribute(owner, name) => {
                let owner = self.evaluate(frame, owner)?;
                self.attribute(&owner, name)
            }
            Kind::Item(container, index) => {
                let container = self.evaluate(frame, container)?;
                if let Kind::Slice(bounds) = &*index.kind {
                    let bounds = self.evaluate_all(frame, bounds)?;
                    return self.slice(&container, &bounds);
                }
                let index = self.evaluate(frame, index)?;
                self.item(&container, &index)
            }
            Kind::Int(_) | Kind::Variable(_) | Kind::Starred(_) | Kind::Slice(_) => {
                refuse(UNFOLLOWED)
            }
        }
    }

    /// The `x` of `bin(x).count("1")`. That string has too many values to follow.
    fn operand_of_bit_count(&self, call: &'a Kind) -> Option<&'a Expression> {
        let parts = |call: &'a Kind| match call {
            Kind::Call(callee, arguments, keywords)
                if arguments.len() == 1 && keywords.is_empty() =>
            {
                Some((&*callee.kind, &arguments[0]))
            }
            _ => None,
        };
        let (Kind::Attribute(text, method), digit) = parts(call)? else { return None };
        let (Kind::Variable(Variable::Global(function)), number) = parts(&text.kind)? else {
            return None;
        };
        let is_bin =
            matches!(self.vm.machine.global(*function), Value::Builtin(it) if it.name == "bin");
        let is_one = matches!(&*digit.kind, Kind::Text(it) if it == "1");
        (is_bin && method == "count" && is_one).then_some(number)
    }

    fn either(
        &mut self,
        holds: Condition,
        yes: impl FnOnce(&mut Self) -> Result<Term>,
        no: impl FnOnce(&mut Self) -> Result<Term>,
    ) -> Result<Term> {
        let cases = [
            self.when(holds, yes)?.map(|it| (holds, it)),
            self.when(!holds, no)?.map(|it| (!holds, it)),
        ];
        self.merged(cases.into_iter().flatten().collect())
    }

    /// `left < b <= c`.
    fn chain(
        &mut self,
        frame: &Frame,
        left: &Term,
        rest: &'a [(Comparison, Expression)],
    ) -> Result<Condition> {
        let [(comparison, right), rest @ ..] = rest else { return Ok(ALWAYS) };
        let right = self.evaluate(frame, right)?;
        let holds = self.compare(*comparison, left, &right)?;
        if rest.is_empty() {
            return Ok(holds);
        }
        let others =
            self.when(holds, |this| this.nested(|this| this.chain(frame, &right, rest)))?;
        Ok(self.diagrams.and(holds, others.unwrap_or(NEVER)))
    }

    fn display(
        &mut self,
        frame: &Frame,
        container: Container,
        elements: &'a [Expression],
    ) -> Result<Term> {
        let has_star = elements.iter().any(|it| matches!(*it.kind, Kind::Starred(_)));
        if container == Container::Tuple && !has_star {
            let items = self.evaluate_all(frame, elements)?;
            return Ok(self.tuple(items));
        }
        let list = self.listed(|this, sink| {
            for element in elements.chunks(if container == Container::Dict { 2 } else { 1 }) {
                if let Kind::Starred(iterable) = &*element[0].kind {
                    let iterable = this.evaluate(frame, iterable)?;
                    this.each(&iterable, sink)?;
                    continue;
                }
                let mut terms = this.evaluate_all(frame, element)?;
                let item = if terms.len() == 1 { terms.remove(0) } else { this.tuple(terms) };
                sink(this, item)?;
            }
            Ok(())
        })?;
        self.container(container, list)
    }

    /// The container with the items of a new list. Those of a dict are pairs, and must be constant.
    fn container(&mut self, container: Container, list: Term) -> Result<Term> {
        match container {
            Container::List => Ok(list),
            Container::Tuple => self.converted(Form::Tuple, &list),
            Container::Set => self.converted(Form::Set, &list),
            Container::Dict => {
                let table = Heap::mutable(Dict::default());
                for pair in self.items(&list)? {
                    let Value::Tuple(pair) = self.known(&pair)? else { return refuse(UNFOLLOWED) };
                    dict::store(self.vm, &table, &pair[0], pair[1].clone())?;
                }
                Ok(Term::Known(Value::Dict(table)))
            }
        }
    }

    /// `tuple(iterable)` and its kin.
    pub fn converted(&mut self, kind: Form, iterable: &Term) -> Result<Term> {
        let contents = self.gathered(iterable)?;
        if kind == Form::Tuple && contents.is_fixed() {
            return Ok(self.tuple(contents.entries.into_iter().map(|(_, item)| item).collect()));
        }
        let Contents { order, entries, .. } = contents;
        if kind.is_set() {
            self.set_of(kind, entries)
        } else {
            Ok(self.collection(kind, order, entries))
        }
    }
}
