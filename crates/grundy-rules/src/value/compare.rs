//! Equality, order, identity and membership.

use std::cmp::Ordering;

use super::dict::{self, Dict, Part};
use super::iterate::{Iter, collect};
use super::{Object, Value, float, integer, set};
use crate::error::{Error, Result, raise};
use crate::ir::Comparison;
use crate::machine::Vm;

#[inline(always)]
pub fn test(vm: &Vm, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
    if let (Value::Int(left), Value::Int(right)) = (left, right) {
        match comparison {
            Comparison::Equal => return Ok(left == right),
            Comparison::NotEqual => return Ok(left != right),
            Comparison::Less => return Ok(left < right),
            Comparison::LessOrEqual => return Ok(left <= right),
            Comparison::Greater => return Ok(left > right),
            Comparison::GreaterOrEqual => return Ok(left >= right),
            _ => {}
        }
    }
    test_other(vm, comparison, left, right)
}

fn test_other(vm: &Vm, comparison: Comparison, left: &Value, right: &Value) -> Result<bool> {
    let ordered = |symbol, holds: fn(Ordering) -> bool| {
        Ok(order(vm, left, right, symbol)?.is_some_and(holds))
    };
    let same = || match (left, right) {
        (Value::Float(left), Value::Float(right)) => Ok(left.get() == right.get()),
        _ => equal(vm, left, right),
    };
    match comparison {
        Comparison::Equal => same(),
        Comparison::NotEqual => Ok(!same()?),
        Comparison::Less => ordered("<", Ordering::is_lt),
        Comparison::LessOrEqual => ordered("<=", Ordering::is_le),
        Comparison::Greater => ordered(">", Ordering::is_gt),
        Comparison::GreaterOrEqual => ordered(">=", Ordering::is_ge),
        Comparison::In => contains(vm, right, left),
        Comparison::NotIn => Ok(!contains(vm, right, left)?),
        Comparison::Is => identical(vm, left, right),
        Comparison::IsNot => Ok(!identical(vm, left, right)?),
    }
}

/// Equality as containers judge it, for which a value always equals itself.
#[inline]
pub fn equal(vm: &Vm, left: &Value, right: &Value) -> Result<bool> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Ok(left == right),
        _ => equal_other(vm, left, right),
    }
}

fn equal_other(vm: &Vm, left: &Value, right: &Value) -> Result<bool> {
    use Value::*;
    let all_equal = |left: &[Value], right: &[Value]| {
        Ok(left.len() == right.len() && first_difference(vm, left, right)?.is_none())
    };
    match (left, right) {
        (None, None) => Ok(true),
        (Text(left), Text(right)) => {
            vm.spend(left.length().min(right.length()) / 64)?;
            Ok(left.as_str() == right.as_str())
        }
        (Float(left), Float(right)) if left.get().is_nan() && right.get().is_nan() => {
            Err(Error::unsupported("comparing NaN with NaN inside a container"))
        }
        _ if left.is_number() => Ok(order_numbers(vm, left, right)? == Some(Ordering::Equal)),
        _ if left.address() != 0 && left.address() == right.address() => Ok(true),
        (Bytes(_), Bytes(_)) => Ok(order(vm, left, right, "==")? == Some(Ordering::Equal)),
        (Tuple(left), Tuple(right)) => all_equal(left, right),
        (List(left), List(right)) => all_equal(&left.borrow(), &right.borrow()),
        (Deque(_), Deque(_)) => all_equal(&collect(vm, left)?, &collect(vm, right)?),
        (Range(left), Range(right)) => all_equal(&left.essence(vm)?, &right.essence(vm)?),
        (Set(left) | Frozen(left), Set(right) | Frozen(right)) => {
            let (left, right) = (left.borrow(), right.borrow());
            Ok(left.len() == right.len() && vm.nested(|| left.is_subset(vm, &right))?)
        }
        (Dict(left), Dict(right)) => vm.nested(|| equal_dicts(vm, &left.borrow(), &right.borrow())),
        _ => match [left, right].into_iter().find(|value| has_own_equality(value)) {
            Some(value) => Err(Error::unsupported(&format!("`==` on {}", value.type_name()))),
            Option::None => Ok(false),
        },
    }
}

fn has_own_equality(value: &Value) -> bool {
    matches!(value.as_object(), Some(Object::View(..) | Object::Key { .. } | Object::Partial(..)))
}

fn has_own_order(value: &Value) -> bool {
    matches!(value, Value::Dict(dict) if dict.borrow().is_counter())
        || matches!(value.as_object(), Some(Object::View(..)))
}

fn equal_dicts(vm: &Vm, left: &Dict, right: &Dict) -> Result<bool> {
    let missing = (left.is_counter() && right.is_counter()).then_some(Value::Int(0));
    let within = |one: &Dict, other: &Dict| -> Result<bool> {
        for entry in one.entries() {
            vm.spend(1)?;
            match other.get(vm, entry.hash, &entry.key)?.as_ref().or(missing.as_ref()) {
                Some(value) if equal(vm, &entry.value, value)? => {}
                _ => return Ok(false),
            }
        }
        Ok(true)
    };
    match missing {
        Some(_) => Ok(within(left, right)? && within(right, left)?),
        None => Ok(left.len() == right.len() && within(left, right)?),
    }
}

fn first_difference(vm: &Vm, left: &[Value], right: &[Value]) -> Result<Option<usize>> {
    vm.nested(|| {
        for (index, (left, right)) in left.iter().zip(right).enumerate() {
            vm.spend(usize::from(index % 8 == 7))?;
            if !equal(vm, left, right)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    })
}

/// None if either is NaN or no number.
fn order_numbers(vm: &Vm, left: &Value, right: &Value) -> Result<Option<Ordering>> {
    if let (Some(left), Some(right)) = (left.small(), right.small()) {
        return Ok(Some(left.cmp(&right)));
    }
    Ok(match (left, right) {
        (Value::Float(left), Value::Float(right)) => left.get().partial_cmp(&right.get()),
        (Value::Float(left), _) => float::order_with_integer(left.get(), right),
        (_, Value::Float(right)) => {
            float::order_with_integer(right.get(), left).map(Ordering::reverse)
        }
        _ => match (integer::big(left), integer::big(right)) {
            (Some(left), Some(right)) => {
                vm.spend(left.bits() as usize / 512)?;
                Some(left.cmp(&right))
            }
            _ => None,
        },
    })
}

/// None where neither comes first, as with NaN and with sets. `symbol` is for the message.
#[inline]
pub fn order(vm: &Vm, left: &Value, right: &Value, symbol: &str) -> Result<Option<Ordering>> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Ok(Some(left.cmp(right))),
        _ => order_other(vm, left, right, symbol),
    }
}

fn order_other(vm: &Vm, left: &Value, right: &Value, symbol: &str) -> Result<Option<Ordering>> {
    let sequences = |left: &[Value], right: &[Value]| match first_difference(vm, left, right)? {
        Some(index) => vm.nested(|| order(vm, &left[index], &right[index], symbol)),
        None => Ok(Some(left.len().cmp(&right.len()))),
    };
    match (left, right) {
        (Value::Tuple(left), Value::Tuple(right)) => sequences(left, right),
        (Value::List(left), Value::List(right)) => sequences(&left.borrow(), &right.borrow()),
        (Value::Deque(_), Value::Deque(_)) => sequences(&collect(vm, left)?, &collect(vm, right)?),
        (Value::Bytes(left), Value::Bytes(right)) => {
            vm.spend(left.borrow().all.len() / 64)?;
            Ok(Some(left.borrow().all.cmp(&right.borrow().all)))
        }
        (Value::Text(left), Value::Text(right)) => {
            vm.spend(left.length().min(right.length()) / 64)?;
            Ok(Some(left.as_str().cmp(right.as_str())))
        }
        (Value::Set(left) | Value::Frozen(left), Value::Set(right) | Value::Frozen(right)) => {
            let (left, right) = (left.borrow(), right.borrow());
            let nested = left.is_subset(vm, &right)? || right.is_subset(vm, &left)?;
            Ok(nested.then(|| left.len().cmp(&right.len())))
        }
        _ if left.is_number() && right.is_number() => order_numbers(vm, left, right),
        _ if [left, right].into_iter().any(has_own_order) => {
            Err(Error::unsupported(&format!("`{symbol}` on a {}", left.type_name())))
        }
        _ => match (left.as_object(), right.as_object()) {
            (Some(Object::Key { compare, value }), Some(Object::Key { value: other, .. })) => {
                let verdict = vm.call(compare, &[value.clone(), other.clone()])?;
                vm.nested(|| order(vm, &verdict, &Value::Int(0), symbol))
            }
            _ => raise!(
                TypeError,
                "'{symbol}' not supported between instances of '{}' and '{}'",
                left.type_name(),
                right.type_name()
            ),
        },
    }
}

#[inline]
pub fn less(vm: &Vm, left: &Value, right: &Value) -> Result<bool> {
    Ok(order(vm, left, right, "<")? == Some(Ordering::Less))
}

fn identical(vm: &Vm, left: &Value, right: &Value) -> Result<bool> {
    use Value::*;
    match left {
        _ if std::mem::discriminant(left) != std::mem::discriminant(right) => Ok(false),
        None | False | True => Ok(true),
        Int(-5..=256) => equal(vm, left, right),
        _ if left.address() != 0 && left.address() == right.address() => Ok(true),
        Bytes(bytes) if bytes.borrow().is_mutable => Ok(false),
        // Whether CPython shares equal values of these types is an accident.
        Int(_) | Big(_) | Float(_) | Text(_) | Bytes(_) | Tuple(_) | Frozen(_)
            if equal(vm, left, right)? =>
        {
            let construct = format!("`is` between equal values of type {}", left.type_name());
            Err(Error::unsupported(&construct).help("use `==`"))
        }
        _ => Ok(false),
    }
}

pub fn position(vm: &Vm, items: &[Value], sought: &Value) -> Result<Option<usize>> {
    for (index, item) in items.iter().enumerate() {
        vm.spend(usize::from(index % 8 == 7))?;
        if equal(vm, item, sought)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

fn contains(vm: &Vm, container: &Value, item: &Value) -> Result<bool> {
    match (container, item) {
        (Value::Tuple(items), _) => return Ok(position(vm, items, item)?.is_some()),
        (Value::List(items), _) => return Ok(position(vm, &items.borrow(), item)?.is_some()),
        (Value::Dict(dict), _) => return Ok(dict::lookup(vm, dict, item)?.is_some()),
        (Value::Set(set) | Value::Frozen(set), _) => {
            let (hash, key) = set::sought(vm, item)?;
            return set.borrow().has(vm, hash, &key);
        }
        (Value::Bytes(bytes), _) => return bytes.borrow().contains(vm, item),
        (Value::Text(text), Value::Text(part)) => {
            vm.spend(text.length() / 16)?;
            return Ok(text.as_str().contains(part.as_str()));
        }
        (Value::Text(_), _) => {
            let found = item.type_name();
            raise!(TypeError, "'in <string>' requires string as left operand, not {found}")
        }
        (Value::Range(range), _) if let Some(number) = integer::big(item) => {
            range.pay(vm)?;
            return Ok(range.index_of(&number).is_some());
        }
        _ if let Some(Object::View(Part::Keys, dict)) = container.as_object() => {
            return Ok(dict::lookup(vm, dict, item)?.is_some());
        }
        _ => {}
    }
    let Ok(mut elements) = Iter::new(container) else {
        raise!(TypeError, "argument of type '{}' is not iterable", container.type_name());
    };
    while let Some(element) = elements.next(vm)? {
        if equal(vm, &element, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}
