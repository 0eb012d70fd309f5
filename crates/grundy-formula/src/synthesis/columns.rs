//! A term's values on many samples at once, in 64 bits.

use std::rc::Rc;

use hashbrown::HashMap;

use crate::language::{Expr, Function, Operator, Sample};

/// Stands for a value that does not exist, overflows, or is too slow to find.
pub(super) const UNDEFINED: i64 = i64::MIN;
const LARGEST_FACTORED: i64 = 1 << 20;

/// An operator, as `Operator::apply` but for positive divisors only.
#[inline(always)]
pub(super) fn operate(operator: Operator, a: i64, b: i64) -> i64 {
    match operator {
        _ if a == UNDEFINED || b == UNDEFINED => None,
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::FloorDivide => (b > 0).then(|| a.div_euclid(b)),
        Operator::Modulo => (b > 0).then(|| a.rem_euclid(b)),
        Operator::And => Some(a & b),
        Operator::Or => Some(a | b),
        Operator::Xor => Some(a ^ b),
        _ => operator.apply(a.into(), b.into()).and_then(|value| value.try_into().ok()),
    }
    .unwrap_or(UNDEFINED)
}

/// A function of one or two values. Only `abs`, `min` and `max` take negative ones.
#[inline]
pub(super) fn call(function: Function, arguments: &[i64]) -> i64 {
    use Function::*;
    match (function, arguments) {
        _ if arguments.contains(&UNDEFINED) => None,
        (Min, &[a, b]) => Some(a.min(b).into()),
        (Max, &[a, b]) => Some(a.max(b).into()),
        (Abs, &[a]) => Some(a.abs().into()),
        _ if arguments.iter().any(|&argument| argument < 0) => None,
        (Isqrt, &[a]) => Some(a.isqrt().into()),
        (FactorCount | DistinctFactorCount | LeastFactor, &[a]) if a > LARGEST_FACTORED => None,
        (_, &[a]) => function.apply(&[a.into()]),
        (_, &[a, b]) => function.apply(&[a.into(), b.into()]),
        _ => None,
    }
    .and_then(|value: i128| value.try_into().ok())
    .unwrap_or(UNDEFINED)
}

/// Evaluates terms, and remembers their parts, which other terms share.
pub(super) struct Columns<'a> {
    rows: &'a [&'a Sample],
    known: HashMap<Expr, Rc<[i64]>>,
}

impl<'a> Columns<'a> {
    pub fn new(rows: &'a [&'a Sample]) -> Self {
        Self { rows, known: HashMap::new() }
    }

    pub fn of(&mut self, term: &Expr) -> Rc<[i64]> {
        if let Some(column) = self.known.get(term) {
            return column.clone();
        }
        let parts: Vec<_> = term.operands().iter().map(|part| self.of(part)).collect();
        let column: Rc<[i64]> = match (term, &parts[..]) {
            (Expr::Binary(operator, _), [a, b]) => {
                a.iter().zip(b.iter()).map(|(&a, &b)| operate(*operator, a, b)).collect()
            }
            (Expr::Call(function, _), [a]) => a.iter().map(|&a| call(*function, &[a])).collect(),
            (Expr::Call(function, _), [a, b]) => {
                a.iter().zip(b.iter()).map(|(&a, &b)| call(*function, &[a, b])).collect()
            }
            _ => (self.rows.iter())
                .map(|row| term.value(&row.point).and_then(|value| value.try_into().ok()))
                .map(|value| value.unwrap_or(UNDEFINED))
                .collect(),
        };
        self.known.insert(term.clone(), column.clone());
        column
    }
}
