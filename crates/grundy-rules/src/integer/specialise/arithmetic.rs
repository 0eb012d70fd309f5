//! Operators, folded where the operands are known.

use super::partial::{Origin, Partial, boolean};
use super::{Result, Specialiser, refuse};
use crate::integer::Operand::{self, Constant};
use crate::integer::{Binary, Step, Unary, Var};
use crate::ir::{Comparison, Operator, Prefix};

impl<'a> Specialiser<'a> {
    pub(super) fn fresh(&mut self) -> Var {
        self.places.push(self.place.clone());
        Var(self.places.len() - 1)
    }

    pub(super) fn emit(&mut self, step: Step) {
        self.fuel = self.fuel.saturating_sub(1);
        self.steps.push(step);
    }

    /// Emits a step that sets a new variable.
    pub(super) fn define(&mut self, step: impl FnOnce(Var) -> Step) -> Operand {
        let result = self.fresh();
        self.emit(step(result));
        Operand::Var(result)
    }

    pub(super) fn unary(&mut self, function: Unary, a: Operand) -> Operand {
        let folded = if let Constant(a) = a { function.apply(a) } else { None };
        folded.map_or_else(|| self.define(|result| Step::Unary(result, function, a)), Constant)
    }

    pub(super) fn binary(&mut self, function: Binary, a: Operand, b: Operand) -> Operand {
        match (function, a, b) {
            (_, Constant(a), Constant(b)) if let Some(folded) = function.apply(a, b) => {
                Constant(folded)
            }
            (Binary::Add | Binary::Or, other, Constant(0))
            | (Binary::Add | Binary::Or, Constant(0), other) => other,
            (Binary::Subtract, other, Constant(0)) => other,
            (Binary::Multiply, other, Constant(1)) | (Binary::Multiply, Constant(1), other) => {
                other
            }
            (Binary::Power, base, Constant(2)) => self.binary(Binary::Multiply, base, base),
            _ => self.define(|result| Step::Binary(result, function, a, b)),
        }
    }

    pub(super) fn not(&mut self, condition: Operand) -> Operand {
        self.binary(Binary::Equal, condition, Constant(0))
    }

    /// `a or b` on conditions, or with `is_or` false `a and b`.
    pub(super) fn connect(&mut self, is_or: bool, a: Operand, b: Operand) -> Operand {
        match (a, b) {
            (Constant(known), other) | (other, Constant(known)) => {
                if (known != 0) == is_or {
                    Constant(known)
                } else {
                    other
                }
            }
            _ => self.binary(if is_or { Binary::Or } else { Binary::And }, a, b),
        }
    }

    /// Leaves the position to the interpreter unless `condition` holds.
    pub(super) fn require(&mut self, condition: Operand) {
        if condition != Constant(1) {
            self.emit(Step::If(condition, Vec::new(), vec![Step::Bail]));
        }
    }

    /// 1 or 0, as Python's `bool` would give.
    pub(super) fn truth(&mut self, value: &Partial<'a>) -> Result<Operand> {
        Ok(match value {
            Partial::None => Constant(0),
            Partial::Bool(condition) => *condition,
            Partial::Int(number) => self.binary(Binary::NotEqual, *number, Constant(0)),
            Partial::Text(text) => Constant((!text.is_empty()).into()),
            other => {
                let length = self.length(other)?;
                self.binary(Binary::NotEqual, length, Constant(0))
            }
        })
    }

    pub(super) fn prefix(&mut self, prefix: Prefix, value: &Partial<'a>) -> Result<Partial<'a>> {
        Ok(match prefix {
            Prefix::Not => {
                let condition = self.truth(value)?;
                Partial::Bool(self.not(condition))
            }
            Prefix::Plus => Partial::Int(value.number()?),
            Prefix::Minus => {
                Partial::Int(self.binary(Binary::Subtract, Constant(0), value.number()?))
            }
            Prefix::Invert => {
                Partial::Int(self.binary(Binary::Subtract, Constant(-1), value.number()?))
            }
        })
    }

    pub(super) fn operator(
        &mut self,
        operator: Operator,
        a: Partial<'a>,
        b: Partial<'a>,
    ) -> Result<Partial<'a>> {
        let repeated = |items: &[Partial<'a>], times: &Partial<'a>| {
            let times = times.constant()?.clamp(0, 1000) as usize;
            Partial::elements(vec![items; times].concat())
        };
        let function = match (operator, &a, &b) {
            (Operator::Add, Partial::Tuple(a), Partial::Tuple(b)) => {
                return Ok(Partial::Tuple(Partial::elements([&a[..], b].concat())?));
            }
            (Operator::Add, Partial::List(a, _), Partial::List(b, _)) => {
                return Ok(Partial::List(Partial::elements([&a[..], b].concat())?, Origin::Fresh));
            }
            (Operator::Multiply, Partial::Tuple(items), times) => {
                return Ok(Partial::Tuple(repeated(items, times)?));
            }
            (Operator::Multiply, Partial::List(items, _), times) => {
                return Ok(Partial::List(repeated(items, times)?, Origin::Fresh));
            }
            _ if let Some(function) = operator.on_integers() => function,
            _ => return refuse(),
        };
        let result = self.binary(function, a.number()?, b.number()?);
        let stays_bool = matches!(
            (function, a, b),
            (Binary::And | Binary::Or | Binary::Xor, Partial::Bool(_), Partial::Bool(_))
        );
        Ok(if stays_bool { Partial::Bool(result) } else { Partial::Int(result) })
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        a: &Partial<'a>,
        b: &Partial<'a>,
    ) -> Result<Operand> {
        let (condition, is_negated) = match comparison {
            Comparison::Equal => (self.equal(a, b)?, false),
            Comparison::NotEqual => (self.equal(a, b)?, true),
            Comparison::Less => (self.less(a, b, Binary::Less)?, false),
            Comparison::LessOrEqual => (self.less(a, b, Binary::LessOrEqual)?, false),
            Comparison::Greater => (self.less(b, a, Binary::Less)?, false),
            Comparison::GreaterOrEqual => (self.less(b, a, Binary::LessOrEqual)?, false),
            Comparison::In | Comparison::NotIn => {
                (self.contains(b, a)?, comparison == Comparison::NotIn)
            }
            Comparison::Is | Comparison::IsNot if *b == Partial::None => {
                (boolean(a == b).number()?, comparison == Comparison::IsNot)
            }
            Comparison::Is | Comparison::IsNot => return refuse(),
        };
        Ok(if is_negated { self.not(condition) } else { condition })
    }

    pub(super) fn equal(&mut self, a: &Partial<'a>, b: &Partial<'a>) -> Result<Operand> {
        match (a, b) {
            (Partial::Tuple(a), Partial::Tuple(b)) | (Partial::List(a, _), Partial::List(b, _)) => {
                a.iter().zip(b).try_fold(Constant((a.len() == b.len()).into()), |all, (a, b)| {
                    let same = self.equal(a, b)?;
                    Ok(self.connect(false, all, same))
                })
            }
            (Partial::None | Partial::Text(_), _) | (_, Partial::None | Partial::Text(_))
                if !matches!(a, Partial::Binary(_)) && !matches!(b, Partial::Binary(_)) =>
            {
                Ok(Constant((a == b).into()))
            }
            _ => Ok(self.binary(Binary::Equal, a.number()?, b.number()?)),
        }
    }

    fn less(&mut self, a: &Partial<'a>, b: &Partial<'a>, order: Binary) -> Result<Operand> {
        let ((Partial::Tuple(a), Partial::Tuple(b)) | (Partial::List(a, _), Partial::List(b, _))) =
            (a, b)
        else {
            return Ok(self.binary(order, a.number()?, b.number()?));
        };
        let by_length = self.binary(order, Constant(a.len() as i64), Constant(b.len() as i64));
        a.iter().zip(b).rev().try_fold(by_length, |later, (a, b)| {
            let (before, same) = (self.less(a, b, Binary::Less)?, self.equal(a, b)?);
            let tie = self.connect(false, same, later);
            Ok(self.connect(true, before, tie))
        })
    }
}
