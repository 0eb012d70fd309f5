//! `dict` and its methods.

use super::{Arguments, Builtin, builtin};
use crate::error::{Result, exception, raise};
use crate::machine::Vm;
use crate::value::dict::{self, Dict, Flavour, Part};
use crate::value::heap::{Heap, Mutable};
use crate::value::iterate::{Iter, collect};
use crate::value::{Object, Value, subscript};

pub static TABLE: &[Builtin] = &[
    builtin("dict", 0, 1, |vm, given| new(vm, Flavour::Plain, given)).with(&["*"]),
    builtin("dict.fromkeys", 1, 2, |vm, given| {
        let dict = Heap::mutable(Dict::default());
        Iter::new(&given[0])?.each(vm, |key| dict::store(vm, &dict, &key, or_none(given, 1)))?;
        Ok(Value::Dict(dict))
    }),
    builtin("dict.get", 2, 3, |vm, given| {
        Ok(dict::lookup(vm, owner(&given)?, &given[1])?.unwrap_or_else(|| or_none(given, 2)))
    }),
    builtin("dict.setdefault", 2, 3, |vm, given| {
        if let Some(value) = dict::lookup(vm, owner(&given)?, &given[1])? {
            return Ok(value);
        }
        dict::store(vm, owner(&given)?, &given[1], or_none(given, 2))?;
        Ok(or_none(given, 2))
    }),
    builtin("dict.pop", 2, 3, |vm, given| {
        let value = dict::remove(vm, owner(&given)?, &given[1])?.or_else(|| given.get(2).cloned());
        value.ok_or_else(|| subscript::missing_key(vm, &given[1]))
    }),
    builtin("dict.popitem", 1, 1, |_, given| {
        let item = owner(&given)?.edit(Dict::pop_last).map(|entry| entry.part(Part::Items));
        item.ok_or_else(|| exception!(KeyError, "'popitem(): dictionary is empty'"))
    }),
    builtin("dict.update", 1, 2, |vm, given| {
        fill(vm, owner(&given)?, Arguments { values: &given[1..], ..given })?;
        Ok(Value::None)
    })
    .with(&["*"]),
    builtin("dict.clear", 1, 1, |_, given| {
        owner(&given)?.edit(|dict| dict.replace(Dict::default()));
        Ok(Value::None)
    }),
    builtin("dict.copy", 1, 1, |vm, given| Ok(owner(&given)?.borrow().copy(vm)?.into())),
    builtin("dict.keys", 1, 1, |_, given| view(given, Part::Keys)),
    builtin("dict.values", 1, 1, |_, given| view(given, Part::Values)),
    builtin("dict.items", 1, 1, |_, given| view(given, Part::Items)),
];

pub fn owner<'a>(given: &Arguments<'a>) -> Result<&'a Mutable<Dict>> {
    if let Value::Dict(dict) = &given.values[0] { Ok(dict) } else { Err(given.mismatch(0, "dict")) }
}

fn or_none(given: Arguments, index: usize) -> Value {
    given.get(index).map_or(Value::None, Value::copy)
}

fn view(given: Arguments, part: Part) -> Result<Value> {
    Ok(Value::object(Object::View(part, owner(&given)?.clone())))
}

pub fn new(vm: &Vm, flavour: Flavour, given: Arguments) -> Result<Value> {
    let dict = Heap::mutable(Dict::new(flavour));
    fill(vm, &dict, given)?;
    Ok(Value::Dict(dict))
}

fn fill(vm: &Vm, dict: &Mutable<Dict>, given: Arguments) -> Result<()> {
    given.iter().try_for_each(|source| update(vm, dict, source))?;
    let mut keywords = given.keywords.iter();
    keywords
        .try_for_each(|(name, value)| dict::store(vm, dict, &Value::from(&**name), value.clone()))
}

pub fn update(vm: &Vm, dict: &Mutable<Dict>, source: &Value) -> Result<()> {
    each_pair(vm, source, |key, value| dict::store(vm, dict, key, value.clone()))
}

/// `source` is a dict, or an iterable of pairs.
pub fn each_pair(
    vm: &Vm,
    source: &Value,
    mut visit: impl FnMut(&Value, &Value) -> Result<()>,
) -> Result<()> {
    let pairs = match source {
        Value::Dict(source) => Iter::of_dict(source, Part::Items, false),
        _ => Iter::new(source)?,
    };
    pairs.each(vm, |pair| match &*collect(vm, &pair)? {
        [key, value] => visit(key, value),
        other => raise!(
            ValueError,
            "dictionary update sequence element has length {}; 2 is required",
            other.len()
        ),
    })
}

/// A copy of `left`, of the flavour that `left | right` has.
pub fn left_of_union(vm: &Vm, left: &Dict, right: &Dict) -> Result<Dict> {
    let mut copy = left.copy(vm)?;
    copy.flavour = match (&left.flavour, &right.flavour) {
        (flavour @ Flavour::Default(_), _) | (_, flavour @ Flavour::Default(_)) => flavour.clone(),
        _ => Flavour::Plain,
    };
    Ok(copy)
}
