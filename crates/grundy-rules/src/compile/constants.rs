//! Folds the expressions that CPython folds, since a set of constants gets another order.

use super::Compiler;
use crate::error::Result;
use crate::ir::{Container, Expression, Kind, Operator};
use crate::library;
use crate::value::heap::Heap;
use crate::value::iterate::collect;
use crate::value::set::Set;
use crate::value::{Items, Value, integer, operators, subscript};

impl Compiler<'_> {
    pub(super) fn fold(&self, expression: &Expression) -> Option<Value> {
        crate::stack::with_room(|| match &*expression.kind {
            Kind::None => Some(Value::None),
            Kind::Bool(truth) => Some((*truth).into()),
            Kind::Int(number) => Some(number.clone().into()),
            Kind::Float(number) => Some((*number).into()),
            Kind::Text(text) => Some(text.as_str().into()),
            Kind::Import(name) => library::find(name),
            Kind::Display(Container::Tuple, elements) => self.fold_all(elements).map(Value::tuple),
            Kind::Unary(prefix, value) => {
                operators::unary(self.vm, *prefix, &self.fold(value)?).ok()
            }
            Kind::Item(container, index) => {
                subscript::item(self.vm, &self.fold(container)?, &self.fold(index)?).ok()
            }
            Kind::Binary(operator, left, right) => {
                let (right, left) = (self.fold(right)?, self.fold(left)?);
                is_modest(*operator, &left, &right).then_some(())?;
                operators::binary(self.vm, *operator, &left, &right).ok()
            }
            _ => None,
        })
    }

    pub(super) fn fold_all(&self, elements: &[Expression]) -> Option<Items> {
        elements.iter().map(|element| self.fold(element)).collect()
    }

    /// CPython's compiler builds the set, then builds it again in the order that it got.
    pub(super) fn frozen(&self, elements: &[Value]) -> Result<Value> {
        let first = collect(self.vm, &Set::from_values(self.vm, elements)?.into())?;
        Ok(Value::Frozen(Heap::mutable(Set::from_values(self.vm, &first)?)))
    }
}

/// Whether the result is small enough to fold.
fn is_modest(operator: Operator, left: &Value, right: &Value) -> bool {
    const MOST_BITS: u64 = 128;
    let bits = |value| integer::big(value).map_or(0, |number| number.bits());
    let amount = integer::count(right).unwrap_or(0) as u64;
    match (operator, left.length().or(right.length())) {
        (Operator::Multiply, Some(length)) => {
            let times = integer::count(left).or(integer::count(right)).unwrap_or(0);
            length.saturating_mul(times) <= 256
        }
        (Operator::Multiply, None) => bits(left) + bits(right) <= MOST_BITS,
        (Operator::Power, _) => bits(left).saturating_mul(amount) <= MOST_BITS,
        (Operator::ShiftLeft, _) => bits(left).saturating_add(amount) <= MOST_BITS,
        (Operator::Modulo, length) => length.is_none(),
        _ => true,
    }
}
