//! Arithmetic and bitwise operators, for every pair of types.

use compact_str::CompactString;

use super::heap::Heap;
use super::{Items, Object, Value, bytes, float, format, integer};
use crate::error::{Error, Result, raise};
use crate::ir::{Operator, Prefix};
use crate::library::{self, collections, dicts, lists, sets};
use crate::machine::Vm;

#[inline(always)]
pub fn binary(vm: &Vm, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    if let (Value::Int(left), Value::Int(right)) = (left, right)
        && let Some(result) = integer::small(operator, *left, *right)
    {
        return Ok(Value::Int(result));
    }
    binary_other(vm, operator, left, right)
}

pub fn binary_other(vm: &Vm, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    use Operator::*;
    use Value::{Bytes, Dict, False, Frozen, List, Set, Text, True, Tuple};
    match (operator, left, right) {
        (Add, Tuple(left), Tuple(right)) => Ok(Value::tuple(joined(vm, left, right)?)),
        (Add, List(left), List(right)) => {
            Ok(Value::list(joined(vm, &left.borrow(), &right.borrow())?))
        }
        (Add, Text(left), Text(right)) => {
            let (left, right) = (left.as_str(), right.as_str());
            vm.afford(left.len() + right.len(), 1)?;
            let mut text = CompactString::with_capacity(left.len() + right.len());
            text.push_str(left);
            text.push_str(right);
            Ok(text.into())
        }
        (And, False | True, False | True) => Ok((left.is_true() & right.is_true()).into()),
        (Or, False | True, False | True) => Ok((left.is_true() | right.is_true()).into()),
        (Xor, False | True, False | True) => Ok((left.is_true() ^ right.is_true()).into()),
        _ if left.is_number() && right.is_number() => arithmetic(vm, operator, left, right),
        (Add, Bytes(first), Bytes(_)) => Ok(first
            .borrow()
            .with([bytes::exactly(vm, left)?, bytes::exactly(vm, right)?].concat())),
        (Multiply, sequence @ (Tuple(_) | List(_) | Text(_) | Bytes(_)), times)
        | (Multiply, times, sequence @ (Tuple(_) | List(_) | Text(_) | Bytes(_))) => {
            repeated(vm, sequence, times)
        }
        (Modulo, Text(template), _) => format::percent(vm, template.as_str(), right),
        (Subtract | And | Or | Xor, Set(set) | Frozen(set), Set(_) | Frozen(_)) => {
            Ok(sets::like(left, sets::combined(vm, operator, set, right)?))
        }
        (Add | Subtract | And | Or, Dict(left), Dict(right))
            if left.borrow().is_counter() && right.borrow().is_counter() =>
        {
            Ok(collections::combined(vm, operator, &left.borrow(), &right.borrow())?.into())
        }
        (Or, Dict(dict), Dict(other)) => {
            let union = Heap::mutable(dicts::left_of_union(vm, &dict.borrow(), &other.borrow())?);
            dicts::update(vm, &union, right)?;
            Ok(Dict(union))
        }
        (Or, ..) if is_hint(left) && is_hint(right) && !(left.is_none() && right.is_none()) => {
            Ok(library::type_hint())
        }
        (Add, Tuple(_) | List(_) | Text(_), _) => {
            let (left, right) = (left.type_name(), right.type_name());
            raise!(TypeError, "can only concatenate {left} (not \"{right}\") to {left}")
        }
        _ => mismatch(operator, left, right),
    }
}

/// Whether it may be a part of a union of types. A namedtuple's class is a function.
fn is_hint(value: &Value) -> bool {
    matches!(value, Value::None | Value::Builtin(_) | Value::Module(_) | Value::Function(_))
}

fn arithmetic(vm: &Vm, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    if let (Some(left), Some(right)) = (left.small(), right.small()) {
        if let Some(result) = integer::small(operator, left, right) {
            return Ok(Value::Int(result));
        }
        let are_exact = left.unsigned_abs().max(right.unsigned_abs()) < float::EXACT;
        if operator == Operator::Divide && right != 0 && are_exact {
            return Ok((left as f64 / right as f64).into());
        }
    }
    if left.is_integer() && right.is_integer() {
        return integer::binary(
            vm,
            operator,
            &*integer::required(left)?,
            &*integer::required(right)?,
        );
    }
    match float::binary(operator, float::required(left)?, float::required(right)?)? {
        Some(result) => Ok(result.into()),
        None => mismatch(operator, left, right),
    }
}

/// `left += right` and its kin, which change a mutable value.
pub fn in_place(vm: &Vm, operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    use Operator::*;
    use Value::{Bytes, Deque, Dict, Frozen, List, Set};
    match (operator, left, right) {
        (Add, List(list), _) => lists::extend(vm, list, right)?,
        (Add, Deque(deque), _) => collections::extend(vm, deque, right, false)?,
        (Add, Bytes(array), _) if array.borrow().is_mutable => {
            let more = bytes::exactly(vm, right)?;
            array.edit(|array| array.all.extend(more));
        }
        (Multiply, Bytes(array), _) if array.borrow().is_mutable => {
            let all = array.borrow().repeated(vm, repeats(right)?)?;
            array.edit(|array| array.all = all);
        }
        (Multiply, List(list), _) => {
            let items = repeated_items(vm, &list.borrow(), repeats(right)?)?;
            list.edit(|list| *list = items);
        }
        (Subtract | And | Or | Xor, Set(set), Set(_) | Frozen(_)) => {
            sets::combine(vm, operator, set, right)?;
        }
        (Add | Subtract | And | Or, Dict(dict), Dict(other)) if dict.borrow().is_counter() => {
            let counts = collections::combined(vm, operator, &dict.borrow(), &other.borrow())?;
            dict.edit(|dict| dict.replace(counts));
        }
        (Or, Dict(dict), _) if !dict.borrow().is_counter() => dicts::update(vm, dict, right)?,
        _ => return binary_other(vm, operator, left, right),
    }
    Ok(left.clone())
}

fn joined(vm: &Vm, left: &[Value], right: &[Value]) -> Result<Items> {
    vm.afford(left.len() + right.len(), size_of::<Value>())?;
    let mut items = Items::with_capacity(left.len() + right.len());
    items.extend(left.iter().map(Value::copy));
    items.extend(right.iter().map(Value::copy));
    Ok(items)
}

fn repeats(times: &Value) -> Result<usize> {
    if !times.is_integer() {
        raise!(TypeError, "can't multiply sequence by non-int of type '{}'", times.type_name());
    }
    integer::count(times)
}

fn repeated(vm: &Vm, sequence: &Value, times: &Value) -> Result<Value> {
    let count = repeats(times)?;
    match sequence {
        Value::Tuple(items) => Ok(Value::tuple(repeated_items(vm, items, count)?)),
        Value::List(items) => Ok(Value::list(repeated_items(vm, &items.borrow(), count)?)),
        Value::Text(text) => {
            vm.afford(text.as_str().len().saturating_mul(count), 1)?;
            Ok(text.as_str().repeat(count).into())
        }
        Value::Bytes(bytes) => Ok(bytes.borrow().with(bytes.borrow().repeated(vm, count)?)),
        _ => mismatch(Operator::Multiply, sequence, times),
    }
}

fn repeated_items(vm: &Vm, items: &[Value], times: usize) -> Result<Items> {
    let length = items.len().saturating_mul(times);
    vm.afford(length, size_of::<Value>())?;
    let mut all = Items::with_capacity(length);
    all.extend(items.iter().cycle().take(length).map(Value::copy));
    Ok(all)
}

fn mismatch(operator: Operator, left: &Value, right: &Value) -> Result<Value> {
    let symbol = match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::FloorDivide => "//",
        Operator::Modulo => "%",
        Operator::Power => "** or pow()",
        Operator::ShiftLeft => "<<",
        Operator::ShiftRight => ">>",
        Operator::And => "&",
        Operator::Or => "|",
        Operator::Xor => "^",
    };
    let has_operators = |value: &&Value| {
        matches!(value, Value::Deque(_) | Value::Bytes(_))
            || matches!(value.as_object(), Some(Object::View(..)))
    };
    if let Some(value) = [left, right].into_iter().find(has_operators) {
        return Err(Error::unsupported(&format!("this `{symbol}` on a {}", value.type_name())));
    }
    let (left, right) = (left.type_name(), right.type_name());
    raise!(TypeError, "unsupported operand type(s) for {symbol}: '{left}' and '{right}'")
}

pub fn unary(vm: &Vm, prefix: Prefix, value: &Value) -> Result<Value> {
    let subtract_from = |number| binary(vm, Operator::Subtract, &Value::Int(number), value);
    let symbol = match (prefix, value) {
        (Prefix::Not, _) => return Ok((!value.is_true()).into()),
        (Prefix::Minus, Value::Float(number)) => return Ok((-number.get()).into()),
        (Prefix::Plus, Value::Float(_)) => return Ok(value.clone()),
        (Prefix::Minus, _) if value.is_integer() => return subtract_from(0),
        (Prefix::Invert, _) if value.is_integer() => return subtract_from(-1),
        (Prefix::Plus, _) if value.is_integer() => return integer::plain(value),
        (Prefix::Plus | Prefix::Minus, Value::Dict(dict)) if dict.borrow().is_counter() => {
            let sign = if prefix == Prefix::Plus { Operator::Add } else { Operator::Subtract };
            return Ok(collections::combined(vm, sign, &Default::default(), &dict.borrow())?.into());
        }
        (Prefix::Minus, _) => '-',
        (Prefix::Plus, _) => '+',
        (Prefix::Invert, _) => '~',
    };
    raise!(TypeError, "bad operand type for unary {symbol}: '{}'", value.type_name())
}
