//! Compiles expressions.

use super::{CallSite, ClosureSite, Compiler, Home, Op, Operand, Register};
use crate::error::{Error, Result};
use crate::ir::{Comparison, Container, Expression, Kind, Prefix, Span, Variable};
use crate::library::Attribute;
use crate::value::Value;

/// Longer displays are built one element at a time, to keep frames small.
const MOST_AT_ONCE: usize = 32;

pub fn is_starred(expression: &Expression) -> bool {
    matches!(*expression.kind, Kind::Starred(_))
}

/// Whether [`Compiler::compute`] writes its register only with its last instruction.
pub fn writes_last(expression: &Expression) -> bool {
    use Kind::*;
    matches!(*expression.kind, Variable(_) | Int(_) | Unary(..) | Binary(..) | Call(..) | Item(..))
}

impl Compiler<'_> {
    /// The value stays there until the statement assigns something.
    pub(super) fn operand(&mut self, expression: &Expression) -> Result<Operand> {
        if let Some(value) = self.fold(expression) {
            return Ok(self.constant(value));
        }
        if let Kind::Variable(variable) = *expression.kind {
            return Ok(self.load(variable, None, &expression.span));
        }
        self.temporary(expression).map(Operand::register)
    }

    pub(super) fn temporary(&mut self, expression: &Expression) -> Result<Register> {
        let to = self.temporaries(1);
        self.compute(expression, to)?;
        Ok(to)
    }

    /// Puts the values in a row of new temporaries, and gives the first.
    pub(super) fn row<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expression>,
    ) -> Result<Register> {
        let first = self.free;
        expressions.into_iter().try_for_each(|each| self.temporary(each).map(drop))?;
        Ok(first)
    }

    /// Without `to`, it chooses a place.
    pub(super) fn load(
        &mut self,
        variable: Variable,
        to: Option<Register>,
        span: &Span,
    ) -> Operand {
        let home = self.home(variable);
        if let Home::Register(variable) = home {
            let is_volatile = self.uses[variable as usize].is_volatile;
            if is_volatile || !self.assigned.contains(&variable) {
                self.emit(Op::Check { variable }, span);
            }
            if to.is_none() && !is_volatile {
                return Operand::register(variable);
            }
        }
        let to = to.unwrap_or_else(|| self.temporaries(1));
        let op = match home {
            Home::Register(from) => Op::Copy { to, from: Operand::register(from) },
            Home::Cell(cell) => Op::LoadCell { to, cell },
            Home::Global(global) => Op::LoadGlobal { to, global },
        };
        self.emit(op, span);
        Operand::register(to)
    }

    pub(super) fn bounds(&mut self, [start, stop, step]: &[Expression; 3]) -> Result<[Operand; 3]> {
        Ok([self.operand(start)?, self.operand(stop)?, self.operand(step)?])
    }

    /// For what is only looped over or searched, where a display of constants can be shared.
    pub(super) fn iterable(&mut self, expression: &Expression) -> Result<Operand> {
        let value = match &*expression.kind {
            Kind::Display(Container::List, all) => self.fold_all(all).map(Value::tuple),
            Kind::Display(Container::Set, all) => {
                self.fold_all(all).map(|all| self.frozen(&all)).transpose()?
            }
            _ => None,
        };
        match value {
            Some(value) => Ok(self.constant(value)),
            None => self.operand(expression),
        }
    }

    pub(super) fn compute(&mut self, expression: &Expression, to: Register) -> Result<()> {
        self.scoped(|this| match this.fold(expression) {
            Some(value) => {
                let from = this.constant(value);
                this.emit(Op::Copy { to, from }, &expression.span);
                Ok(())
            }
            None => this.evaluate(expression, to),
        })
    }

    fn evaluate(&mut self, expression: &Expression, to: Register) -> Result<()> {
        let span = &expression.span;
        let op = match &*expression.kind {
            Kind::Variable(variable) => {
                self.load(*variable, Some(to), span);
                return Ok(());
            }
            Kind::Named(variable, value) => {
                if let Variable::Local(local) = variable {
                    self.uses[*local].is_volatile = true;
                }
                self.compute(value, to)?;
                self.store(*variable, Operand::register(to), span);
                return Ok(());
            }
            Kind::Display(container, elements) => {
                return self.display(*container, elements, to, span);
            }
            Kind::Comprehension(container, loops) => {
                self.emit(Op::Build { container: *container, to, first: 0, count: 0 }, span);
                self.renew_variables(loops);
                self.collectors.push((*container, to));
                self.block(loops)?;
                self.collectors.pop();
                return Ok(());
            }
            Kind::Function(function, defaults) => self.closure(*function, defaults, to)?,
            Kind::Unary(prefix, value) => {
                Op::Unary { prefix: *prefix, to, from: self.operand(value)? }
            }
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                Op::Binary { operator: *operator, to, left, right }
            }
            Kind::Compare(first, links) => return self.chain(first, links, to, span),
            Kind::And(left, right) | Kind::Or(left, right) => {
                let when = matches!(*expression.kind, Kind::Or(..));
                self.compute(left, to)?;
                let condition = Operand::register(to);
                let decided = self.emit(Op::JumpIf { when, condition, target: 0 }, span);
                self.compute(right, to)?;
                self.land([decided]);
                return Ok(());
            }
            Kind::Choose(condition, chosen, other) => {
                let fails = self.jumps(condition, false)?;
                self.compute(chosen, to)?;
                let done = self.emit(Op::Jump { target: 0 }, span);
                self.land(fails);
                self.compute(other, to)?;
                self.land([done]);
                return Ok(());
            }
            Kind::Call(callee, values, keywords) => {
                self.call(callee, values, keywords, to, span)?
            }
            Kind::Attribute(owner, name) => {
                let owner = self.operand(owner)?;
                self.code.attributes.push(Attribute::new(name));
                Op::Attribute { to, owner, attribute: self.code.attributes.len() as u32 - 1 }
            }
            Kind::Item(container, index) => {
                let container = self.operand(container)?;
                match &*index.kind {
                    Kind::Slice(bounds) => {
                        Op::Slice { to, sequence: container, bounds: self.bounds(bounds)? }
                    }
                    _ => Op::Item { to, container, index: self.operand(index)? },
                }
            }
            _ => return Err(Error::unsupported("this expression").at(span.clone())),
        };
        self.emit(op, span);
        Ok(())
    }

    fn closure(
        &mut self,
        function: usize,
        defaults: &[(usize, Expression)],
        to: Register,
    ) -> Result<Op> {
        let first = self.row(defaults.iter().map(|(_, value)| value))?;
        let mut cells = Vec::new();
        for &variable in &self.program.functions[function].captures {
            if let Variable::Local(local) = variable {
                self.uses[local].is_cell = true;
            }
            if let Home::Cell(cell) = self.home(variable) {
                cells.push(cell);
            }
        }
        let defaults = defaults.iter().map(|(index, _)| *index).collect();
        self.code.closures.push(ClosureSite { function, cells, defaults });
        Ok(Op::Closure { to, first, site: self.code.closures.len() as u32 - 1 })
    }

    fn call(
        &mut self,
        callee: &Expression,
        values: &[Expression],
        keywords: &[(String, Expression)],
        to: Register,
        span: &Span,
    ) -> Result<Op> {
        let (first, method) = match &*callee.kind {
            Kind::Attribute(owner, name) => (self.temporary(owner)?, Some(Attribute::new(name))),
            _ => (self.temporary(callee)?, None),
        };
        let spreads = values.iter().any(is_starred);
        if spreads {
            let list = self.temporaries(1);
            self.scoped(|this| this.display(Container::List, values, list, span))?;
        } else {
            self.row(values)?;
        }
        self.row(keywords.iter().map(|(_, value)| value))?;
        let keywords = keywords.iter().map(|(name, _)| name.as_str().into()).collect();
        let positional = if spreads { 1 } else { values.len() };
        self.code.calls.push(CallSite { method, positional, spreads, keywords });
        Ok(Op::Call { to, first, site: self.code.calls.len() as u32 - 1 })
    }

    fn display(
        &mut self,
        container: Container,
        elements: &[Expression],
        to: Register,
        span: &Span,
    ) -> Result<()> {
        let start = if container == Container::Tuple { Container::List } else { container };
        let empty = Op::Build { container: start, to, first: 0, count: 0 };
        if container == Container::Dict {
            self.emit(empty, span);
            return elements.chunks(2).try_for_each(|pair| self.collect(container, to, pair));
        }
        if let Some(all) = self.fold_all(elements).filter(|all| all.len() > 2) {
            let all =
                if container == Container::Set { self.frozen(&all)? } else { Value::tuple(all) };
            let iterable = self.constant(all);
            self.emit(empty, span);
            self.emit(Op::Extend { to, iterable }, span);
        } else if elements.len() <= MOST_AT_ONCE && !elements.iter().any(is_starred) {
            let first = self.row(elements)?;
            self.emit(Op::Build { container, to, first, count: elements.len() as u32 }, span);
            return Ok(());
        } else {
            self.emit(empty, span);
            elements.chunks(1).try_for_each(|element| self.collect(start, to, element))?;
        }
        if container == Container::Tuple {
            self.emit(Op::Freeze { list: to }, span);
        }
        Ok(())
    }

    /// Adds one element to the container in `to`, or a key and a value.
    pub(super) fn collect(
        &mut self,
        container: Container,
        to: Register,
        parts: &[Expression],
    ) -> Result<()> {
        self.scoped(|this| {
            let op = match (parts, &*parts[0].kind) {
                ([key, value], _) => {
                    let (index, value) = (this.operand(key)?, this.operand(value)?);
                    Op::SetItem { container: Operand::register(to), index, value }
                }
                (_, Kind::Display(_, pair)) if container == Container::Dict => {
                    return this.collect(container, to, pair);
                }
                (_, Kind::Starred(iterable)) => {
                    Op::Extend { to, iterable: this.operand(iterable)? }
                }
                _ => Op::Add { to, element: this.operand(&parts[0])? },
            };
            this.emit(op, &parts[0].span);
            Ok(())
        })
    }

    /// The right side of a chain's last link.
    fn compared(&mut self, comparison: Comparison, right: &Expression) -> Result<Operand> {
        match comparison {
            Comparison::In | Comparison::NotIn => self.iterable(right),
            _ => self.operand(right),
        }
    }

    fn chain(
        &mut self,
        first: &Expression,
        links: &[(Comparison, Expression)],
        to: Register,
        span: &Span,
    ) -> Result<()> {
        let (mut left, mut fails) = (self.operand(first)?, Vec::new());
        for (index, &(comparison, ref right)) in links.iter().enumerate() {
            let is_last = index + 1 == links.len();
            let right =
                if is_last { self.compared(comparison, right) } else { self.operand(right) }?;
            self.emit(Op::Compare { comparison, to, left, right }, span);
            if !is_last {
                let condition = Operand::register(to);
                fails.push(self.emit(Op::JumpIf { when: false, condition, target: 0 }, span));
            }
            left = right;
        }
        self.land(fails);
        Ok(())
    }

    /// The jumps that are taken if the condition's truth is `when`.
    pub(super) fn jumps(&mut self, condition: &Expression, when: bool) -> Result<Vec<usize>> {
        self.scoped(|this| {
            let op = match &*condition.kind {
                Kind::Unary(Prefix::Not, inner) => return this.jumps(inner, !when),
                Kind::And(left, right) | Kind::Or(left, right) => {
                    let decisive = matches!(*condition.kind, Kind::Or(..));
                    let (early, late) = (this.jumps(left, decisive)?, this.jumps(right, when)?);
                    if when == decisive {
                        return Ok([early, late].concat());
                    }
                    this.land(early);
                    return Ok(late);
                }
                Kind::Compare(left, links) if let [(comparison, right)] = &**links => {
                    let (left, right) = (this.operand(left)?, this.compared(*comparison, right)?);
                    Op::JumpCompare { when, comparison: *comparison, left, right, target: 0 }
                }
                _ => Op::JumpIf { when, condition: this.operand(condition)?, target: 0 },
            };
            Ok(vec![this.emit(op, &condition.span)])
        })
    }
}
