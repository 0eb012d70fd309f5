//! Expressions.

use grundy_formula::{Binary, Expr};
use grundy_rules::ir::{Comparison, Container, Expression, Kind, Operator, Prefix};

use super::globals::imported;
use super::values::{Closure, Sequence, Sort, Value};
use super::{End, Reader, Result, UNFOLLOWED, refuse};
use crate::algebra::terms::{self, at_most, equal, less, not};
use crate::description::{Fold, ITEM};

const MOST_REPEATS: i64 = 64;

impl<'a> Reader<'a> {
    pub(super) fn expression(&mut self, expression: &'a Expression, frame: usize) -> Result<Value> {
        self.at(&expression.span, |this| {
            let value = this.evaluate(&expression.kind, frame)?;
            match &value {
                Value::Int(number) => terms::check_size(number)?,
                Value::Tuple(items) => items.check_size()?,
                Value::Object(object) => this.state.objects[*object].sequence.check_size()?,
                _ => {}
            }
            Ok(value)
        })
    }

    pub(super) fn condition(&mut self, expression: &'a Expression, frame: usize) -> Result<bool> {
        let value = self.expression(expression, frame)?;
        self.at(&expression.span, |this| this.truth(&value))
    }

    fn evaluate(&mut self, kind: &'a Kind, frame: usize) -> Result<Value> {
        Ok(match kind {
            Kind::None => Value::None,
            Kind::Bool(flag) => Value::Int(i64::from(*flag).into()),
            Kind::Int(number) => match i64::try_from(number) {
                Ok(number) => Value::Int(number.into()),
                Err(_) => return refuse("a number of more than 64 bits"),
            },
            Kind::Text(text) => Value::Text(text.clone()),
            Kind::Import(name) => imported(name)?,
            Kind::Variable(variable) => self.variable(*variable, frame)?,
            Kind::Display(Container::Dict, _) | Kind::Comprehension(Container::Dict, _) => {
                return refuse("a dict");
            }
            Kind::Display(container, elements) => {
                let items = self.elements(elements, frame)?;
                match container {
                    Container::Tuple => self.tuple(items),
                    Container::Set => self.set(items),
                    _ => self.list(items),
                }
            }
            Kind::Comprehension(container, loops) => {
                let object = self.object(Sort::List, Sequence::of([]));
                let outer = self.state.frames[frame].yields.replace(object);
                self.block(loops, frame)?;
                self.state.frames[frame].yields = outer;
                match container {
                    Container::Set => self.set(self.state.objects[object].sequence.clone()),
                    _ => Value::Object(object),
                }
            }
            Kind::Function(function, written) => {
                let mut defaults = Vec::new();
                for (place, default) in written {
                    let value = self.expression(default, frame)?;
                    self.freeze(&value);
                    defaults.push((*place, self.storable(value)?));
                }
                Value::Function(
                    Closure { function: *function, parent: frame, defaults, is_cached: false }
                        .into(),
                )
            }
            Kind::Unary(prefix, operand) => {
                Value::Int(match (prefix, self.expression(operand, frame)?) {
                    (Prefix::Not, Value::Int(number)) => not(&number),
                    (Prefix::Not, value) => i64::from(!self.truth(&value)?).into(),
                    (Prefix::Plus, value) => value.number()?,
                    (Prefix::Minus, value) => terms::times(&value.number()?, -1),
                    (Prefix::Invert, value) => terms::subtract(&(-1).into(), &value.number()?),
                })
            }
            Kind::Binary(operator, a, b) => {
                let (a, b) = (self.expression(a, frame)?, self.expression(b, frame)?);
                self.operator(*operator, &a, &b)?
            }
            Kind::Compare(first, rest) => {
                let (mut left, mut holds) = (self.expression(first, frame)?, Expr::from(1));
                for (comparison, right) in rest {
                    if !self.decide(&holds)? {
                        return Ok(Value::Int(0.into()));
                    }
                    let right = match (&*right.kind, comparison) {
                        (
                            Kind::Display(Container::Set, members),
                            Comparison::In | Comparison::NotIn,
                        ) if rest.len() == 1 => {
                            let members = self.elements(members, frame)?;
                            self.tuple(members)
                        }
                        _ => self.expression(right, frame)?,
                    };
                    holds = self.compare(*comparison, &left, &right)?;
                    left = right;
                }
                Value::Int(holds)
            }
            Kind::And(a, b) | Kind::Or(a, b) => match self.expression(a, frame)? {
                a if self.truth(&a)? != matches!(kind, Kind::Or(..)) => {
                    self.expression(b, frame)?
                }
                Value::Int(flag) if flag.is_condition() => {
                    Value::Int(i64::from(matches!(kind, Kind::Or(..))).into())
                }
                a => a,
            },
            Kind::Choose(condition, then, otherwise) => {
                let holds = self.condition(condition, frame)?;
                self.expression(if holds { then } else { otherwise }, frame)?
            }
            Kind::Call(callee, arguments, keywords) => {
                return self.written_call(callee, arguments, keywords, frame);
            }
            Kind::Attribute(owner, name) => match self.expression(owner, frame)? {
                Value::Module(module) => imported(&format!("{module}.{name}"))?,
                _ => return refuse(UNFOLLOWED),
            },
            Kind::Item(container, index) => {
                let container = self.expression(container, frame)?;
                let Kind::Slice(written) = &*index.kind else {
                    let index = self.expression(index, frame)?.number()?;
                    return self.item(&container, &index);
                };
                let mut bounds = [None, None, None];
                for (bound, written) in bounds.iter_mut().zip(written) {
                    let value =
                        Some(self.expression(written, frame)?).filter(|it| *it != Value::None);
                    *bound = value.map(|it| it.number()).transpose()?;
                }
                let items = self.contents(&container)?;
                let items = self.slice(items, bounds)?;
                if self.is_list(&container) { self.list(items) } else { self.tuple(items) }
            }
            Kind::Float(_) => return refuse("a float"),
            Kind::Named(..) | Kind::Starred(_) | Kind::Slice(_) => return refuse(UNFOLLOWED),
        })
    }

    /// A partial one must be an object, to tell whether it has been looped over.
    pub(super) fn tuple(&mut self, items: Sequence) -> Value {
        if !items.is_partial {
            return Value::Tuple(items.into());
        }
        let object = self.object(Sort::List, items);
        self.state.objects[object].is_frozen = true;
        Value::Object(object)
    }

    fn elements(&mut self, elements: &'a [Expression], frame: usize) -> Result<Sequence> {
        let mut all = Sequence::of([]);
        for element in elements {
            all.extend(match &*element.kind {
                Kind::Starred(inner) => {
                    let iterable = self.expression(inner, frame)?;
                    self.items(&iterable)?
                }
                _ => {
                    let value = self.expression(element, frame)?;
                    Sequence::of([self.storable(value)?])
                }
            });
        }
        Ok(all)
    }

    fn written_call(
        &mut self,
        callee: &'a Expression,
        written: &'a [Expression],
        written_keywords: &'a [(String, Expression)],
        frame: usize,
    ) -> Result<Value> {
        let (owner, method) = match &*callee.kind {
            Kind::Attribute(owner, name) => match self.expression(owner, frame)? {
                Value::Module(module) => (imported(&format!("{module}.{name}"))?, None),
                owner => (owner, Some(name)),
            },
            _ => (self.expression(callee, frame)?, None),
        };
        if method.is_none() && owner == Value::Builtin("next".into()) && written_keywords.is_empty()
        {
            return self.next(written, frame);
        }
        let (mut arguments, mut keywords) = (Vec::new(), Vec::new());
        for argument in written {
            match &*argument.kind {
                Kind::Starred(_) => {
                    match self.elements(std::slice::from_ref(argument), frame)?.fixed() {
                        Some(values) => arguments.extend(values),
                        None => return refuse("a call with any number of arguments"),
                    }
                }
                _ => arguments.push(self.expression(argument, frame)?),
            }
        }
        for (name, value) in written_keywords {
            keywords.push((name.as_str(), self.expression(value, frame)?));
        }
        match method {
            Some(name) => self.method(&owner, name, &arguments, &keywords),
            None => self.call(&owner, arguments, keywords),
        }
    }

    pub(super) fn arithmetic(&mut self, operator: Binary, a: &Expr, b: &Expr) -> Result<Expr> {
        match operator {
            Binary::FloorDivide | Binary::Modulo => self.require(&terms::truth(b))?,
            // A negative power is a float, with which nothing is proved either.
            Binary::ShiftLeft | Binary::ShiftRight | Binary::Power => {
                self.require(&at_most(&0.into(), b))?
            }
            _ => {}
        }
        Ok(terms::binary(operator, a, b))
    }

    pub(super) fn operator(&mut self, operator: Operator, a: &Value, b: &Value) -> Result<Value> {
        let is_sequence =
            |this: &Self, it: &Value| this.is_list(it) || matches!(it, Value::Tuple(_));
        let items = match (operator, a, b) {
            (_, Value::Int(a), Value::Int(b)) => {
                let Some(operator) = operator.on_integers() else { return refuse("a float") };
                return self.arithmetic(operator, a, b).map(Value::Int);
            }
            (Operator::Add, ..) if is_sequence(self, a) && is_sequence(self, b) => {
                let mut items = self.items(a)?;
                items.extend(self.items(b)?);
                if self.is_list(a) != self.is_list(b) && !items.is_partial {
                    return Err(End::Fault);
                }
                items
            }
            (Operator::Multiply, _, Value::Int(count)) if is_sequence(self, a) => {
                let once = self.contents(a)?;
                let is_flag = count.is_condition();
                let count =
                    if is_flag { Some(self.decide(count)?.into()) } else { terms::constant(count) };
                let Some(count @ ..=MOST_REPEATS) = count else {
                    return refuse("a list that is repeated an unknown number of times");
                };
                let mut items = Sequence::of([]);
                (0..count).for_each(|_| items.extend(once.clone()));
                items
            }
            _ => return refuse(UNFOLLOWED),
        };
        Ok(if self.is_list(a) { self.list(items) } else { self.tuple(items) })
    }

    fn compare(&mut self, comparison: Comparison, a: &Value, b: &Value) -> Result<Expr> {
        Ok(match comparison {
            Comparison::Equal => self.same(a, b)?,
            Comparison::NotEqual => not(&self.same(a, b)?),
            Comparison::Less => less(&a.number()?, &b.number()?),
            Comparison::LessOrEqual => at_most(&a.number()?, &b.number()?),
            Comparison::Greater => less(&b.number()?, &a.number()?),
            Comparison::GreaterOrEqual => at_most(&b.number()?, &a.number()?),
            Comparison::In => self.member(a, b)?,
            Comparison::NotIn => not(&self.member(a, b)?),
            Comparison::Is | Comparison::IsNot if [a, b].contains(&&Value::None) => {
                i64::from((a == b) == (comparison == Comparison::Is)).into()
            }
            Comparison::Is | Comparison::IsNot => return refuse("`is`"),
        })
    }

    fn same(&mut self, a: &Value, b: &Value) -> Result<Expr> {
        let is_plain = |it: &Value| matches!(it, Value::None | Value::Text(_) | Value::Int(_));
        match (a, b) {
            (Value::Int(a), Value::Int(b)) => return Ok(equal(a, b)),
            _ if is_plain(a) && is_plain(b) => return Ok(i64::from(a == b).into()),
            _ => {}
        }
        let (first, second) = (self.contents(a)?, self.contents(b)?);
        match (first.fixed(), second.fixed()) {
            _ if self.is_list(a) != self.is_list(b) => Ok(0.into()),
            (Some(first), Some(second)) => {
                let mut all = Expr::from(i64::from(first.len() == second.len()));
                for (a, b) in first.iter().zip(&second) {
                    all = terms::both(&all, &equal(&a.number()?, &b.number()?));
                }
                Ok(all)
            }
            _ if first.pieces.is_empty() || second.pieces.is_empty() => {
                Ok(equal(&self.length(&first)?, &self.length(&second)?))
            }
            _ => refuse("a comparison of lists of unknown length"),
        }
    }

    fn member(&mut self, wanted: &Value, container: &Value) -> Result<Expr> {
        if let Value::Range(range) = container {
            return Ok(range.holds(&wanted.number()?));
        }
        let items = self.items(container)?;
        let Some(values) = items.fixed() else {
            let is_wanted = equal(&Expr::Number(ITEM), &wanted.number()?);
            return Ok(terms::truth(&self.fold(&Fold::any(&is_wanted), &items)?));
        };
        let mut none = Expr::from(1);
        for value in values {
            none = terms::both(&none, &not(&self.same(wanted, &value)?));
        }
        Ok(not(&none))
    }
}
