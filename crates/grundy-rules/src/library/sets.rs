//! The methods and operators of sets. Each takes CPython's route, which decides the order.

use std::rc::Rc;

use super::lists::none;
use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Result, exception};
use crate::ir::Operator;
use crate::machine::Vm;
use crate::value::dict::Flavour;
use crate::value::hash::hash;
use crate::value::heap::{Heap, Mutable};
use crate::value::iterate::Iter;
use crate::value::set::{self, Set};
use crate::value::{Value, subscript};

pub static TABLE: &[Builtin] = &[
    builtin("set", 0, 1, |vm, given| Ok(new(vm, given)?.into())),
    builtin("frozenset", 0, 1, |vm, given| match given.first() {
        Some(frozen @ Value::Frozen(_)) => Ok(frozen.clone()),
        _ => Ok(Value::Frozen(Heap::mutable(new(vm, given)?))),
    }),
    builtin("frozenset.copy", 1, 1, |vm, given| match given[0] {
        Value::Frozen(_) => Ok(given[0].clone()),
        _ => all_combined(vm, Operator::Or, given),
    }),
    builtin("frozenset.union", 1, ANY, |vm, given| all_combined(vm, Operator::Or, given)),
    builtin("frozenset.intersection", 1, ANY, |vm, given| all_combined(vm, Operator::And, given)),
    builtin("frozenset.difference", 1, ANY, |vm, given| {
        all_combined(vm, Operator::Subtract, given)
    }),
    builtin("frozenset.symmetric_difference", 2, 2, |vm, given| {
        all_combined(vm, Operator::Xor, given)
    }),
    builtin("frozenset.issubset", 2, 2, |vm, given| {
        let other = Set::of(vm, &given[1])?;
        Ok(owner(&given)?.borrow().is_subset(vm, &other)?.into())
    }),
    builtin("frozenset.issuperset", 2, 2, |vm, given| all_have(vm, given, true)),
    builtin("frozenset.isdisjoint", 2, 2, |vm, given| all_have(vm, given, false)),
    builtin("set.add", 2, 2, |vm, given| set::add(vm, mutable(&given)?, &given[1]).map(none)),
    builtin("set.discard", 2, 2, |vm, given| discard(vm, given).map(|_| Value::None)),
    builtin("set.remove", 2, 2, |vm, given| {
        discard(vm, given)?
            .then_some(Value::None)
            .ok_or_else(|| subscript::missing_key(vm, &given[1]))
    }),
    builtin("set.pop", 1, 1, |vm, given| {
        let key = mutable(&given)?.edit(|set| set.pop(vm))?;
        key.ok_or_else(|| exception!(KeyError, "'pop from an empty set'"))
    }),
    builtin("set.clear", 1, 1, |_, given| {
        mutable(&given)?.edit(|set| set.replace(Set::default()));
        Ok(Value::None)
    }),
    builtin("set.update", 1, ANY, |vm, given| combine_all(vm, Operator::Or, given)),
    builtin("set.difference_update", 1, ANY, |vm, given| {
        combine_all(vm, Operator::Subtract, given)
    }),
    builtin("set.symmetric_difference_update", 2, 2, |vm, given| {
        combine_all(vm, Operator::Xor, given)
    }),
    builtin("set.intersection_update", 2, ANY, |vm, given| combine_all(vm, Operator::And, given)),
];

fn new(vm: &Vm, given: Arguments) -> Result<Set> {
    given.first().map_or(Ok(Set::default()), |iterable| Set::of(vm, iterable))
}

fn as_set(value: &Value) -> Option<&Mutable<Set>> {
    if let Value::Set(set) | Value::Frozen(set) = value { Some(set) } else { None }
}

fn owner<'a>(given: &Arguments<'a>) -> Result<&'a Mutable<Set>> {
    as_set(&given.values[0]).ok_or_else(|| given.mismatch(0, "set"))
}

fn mutable<'a>(given: &Arguments<'a>) -> Result<&'a Mutable<Set>> {
    if let Value::Set(set) = &given.values[0] { Ok(set) } else { Err(given.mismatch(0, "set")) }
}

fn is_same(set: &Mutable<Set>, other: &Value) -> bool {
    as_set(other).is_some_and(|other| Rc::ptr_eq(set, other))
}

/// A set or a frozenset, whichever `model` is.
pub fn like(model: &Value, set: Mutable<Set>) -> Value {
    if let Value::Frozen(_) = model { Value::Frozen(set) } else { Value::Set(set) }
}

fn discard(vm: &Vm, given: Arguments) -> Result<bool> {
    let (hash, key) = set::sought(vm, &given[1])?;
    mutable(&given)?.edit(|set| set.remove(vm, hash, &key))
}

/// Whether each element of the argument is in the set, or each is not.
fn all_have(vm: &Vm, given: Arguments, is_member: bool) -> Result<Value> {
    let (set, mut keys) = (owner(&given)?, Iter::new(&given[1])?);
    while let Some(key) = keys.next(vm)? {
        if set.borrow().has(vm, hash(vm, &key)?, &key)? != is_member {
            return Ok(Value::False);
        }
    }
    Ok(Value::True)
}

fn all_combined(vm: &Vm, operator: Operator, given: Arguments) -> Result<Value> {
    let set = owner(&given)?;
    let result = combined(vm, if given.len() == 1 { Operator::Or } else { operator }, set, {
        given.get(1).unwrap_or(&given[0])
    })?;
    for other in given.iter().skip(2) {
        if operator != Operator::Or || !is_same(set, other) {
            combine(vm, operator, &result, other)?;
        }
    }
    Ok(like(&given[0], result))
}

fn combine_all(vm: &Vm, operator: Operator, given: Arguments) -> Result<Value> {
    let set = mutable(&given)?;
    given[1..].iter().try_for_each(|other| combine(vm, operator, set, other)).map(none)
}

/// A new set, for the operator `|`, `&`, `-` or `^`.
pub fn combined(
    vm: &Vm,
    operator: Operator,
    set: &Mutable<Set>,
    other: &Value,
) -> Result<Mutable<Set>> {
    let copy = || set.borrow().copy(vm).map(Heap::mutable);
    let is_comparable = |length: usize| set.borrow().len() / 4 <= length;
    let result = match (operator, other) {
        (Operator::Or | Operator::And, _) if is_same(set, other) => return copy(),
        (Operator::And, _) => intersection(vm, set, other)?,
        (Operator::Xor, _) => {
            let result = Heap::mutable(Set::of(vm, other)?);
            toggle(vm, &result, &set.borrow())?;
            return Ok(result);
        }
        (Operator::Subtract, Value::Set(other) | Value::Frozen(other))
            if is_comparable(other.borrow().len()) =>
        {
            set.borrow().filtered(vm, |hash, key| Ok(!other.borrow().has(vm, hash, key)?))?
        }
        (Operator::Subtract, Value::Dict(dict))
            if matches!(dict.borrow().flavour, Flavour::Plain)
                && is_comparable(dict.borrow().len()) =>
        {
            set.borrow()
                .filtered(vm, |hash, key| Ok(dict.borrow().get(vm, hash, key)?.is_none()))?
        }
        _ => {
            let result = copy()?;
            combine(vm, operator, &result, other)?;
            return Ok(result);
        }
    };
    Ok(Heap::mutable(result))
}

/// As [`combined`], in place.
pub fn combine(vm: &Vm, operator: Operator, set: &Mutable<Set>, other: &Value) -> Result<()> {
    match (operator, other) {
        (Operator::Or, _) => return set::update(vm, set, other),
        (Operator::And, _) => {
            let common = combined(vm, operator, set, other)?.take();
            set.edit(|set| set.replace(common));
        }
        _ if is_same(set, other) => set.edit(|set| set.replace(Set::default())),
        (Operator::Subtract, _) => {
            Iter::new(other)?.each(vm, |key| {
                let hash = hash(vm, &key)?;
                set.edit(|set| set.remove(vm, hash, &key)).map(drop)
            })?;
            set.edit(|set| set.tidy(vm))?;
        }
        (_, Value::Set(other) | Value::Frozen(other)) => toggle(vm, set, &other.borrow())?,
        (_, Value::Dict(dict)) if matches!(dict.borrow().flavour, Flavour::Plain) => {
            dict.borrow()
                .entries()
                .try_for_each(|entry| toggle_key(vm, set, entry.hash, &entry.key))?;
        }
        _ => toggle(vm, set, &Set::of(vm, other)?)?,
    }
    Ok(())
}

fn toggle(vm: &Vm, set: &Mutable<Set>, other: &Set) -> Result<()> {
    other.entries().try_for_each(|(hash, key)| toggle_key(vm, set, hash, key))
}

fn toggle_key(vm: &Vm, set: &Mutable<Set>, hash: u64, key: &Value) -> Result<()> {
    vm.spend(1)?;
    set.edit(|set| if set.remove(vm, hash, key)? { Ok(()) } else { set.insert(vm, hash, key) })
}

fn intersection(vm: &Vm, set: &Mutable<Set>, other: &Value) -> Result<Set> {
    if let Some(other) = as_set(other) {
        let (set, other) = (set.borrow(), other.borrow());
        let (small, large) = if other.len() > set.len() { (set, other) } else { (other, set) };
        return small.filtered(vm, |hash, key| large.has(vm, hash, key));
    }
    let (mut common, mut keys) = (Set::default(), Iter::new(other)?);
    while let Some(key) = keys.next(vm)? {
        let hash = hash(vm, &key)?;
        if set.borrow().has(vm, hash, &key)? {
            common.insert(vm, hash, &key)?;
            if common.len() >= set.borrow().len() {
                break;
            }
        }
    }
    Ok(common)
}
