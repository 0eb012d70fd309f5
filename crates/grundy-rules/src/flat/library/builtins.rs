//! The builtins that read a whole collection, make one, or ask about a type.

use std::cmp::Ordering;

use super::{Routine, either, exactly, from_least, named, native, routine};
use crate::flat::runtime::{Bail, Flat, Runtime, require};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;
use crate::library::TYPES;

pub static TABLE: &[Routine] = &[
    native("len", |runtime, given| runtime.length(only(given)?).map(Word::from)).giving(tag::INT),
    native("min", |runtime, given| extreme(runtime, given, Ordering::Less))
        .with(&["key", "default"]),
    native("max", |runtime, given| extreme(runtime, given, Ordering::Greater))
        .with(&["key", "default"]),
    native("sum", |runtime, given| {
        let [named, iterable, start] = from_least(2, given)?;
        let start = either(start, named)?.bound().unwrap_or(Word::int(0));
        require(start.tag() != tag::TEXT)?;
        let total = fold(runtime, Operator::Add, start, iterable)?;
        require(total.tag() != tag::FLOAT || !runtime.program.is_for_newer_python).map(|()| total)
    })
    .with(&["start"]),
    native("grundy.xor", |runtime, given| fold(runtime, Operator::Xor, Word::int(0), only(given)?)),
    native("math.prod", |runtime, given| {
        fold(runtime, Operator::Multiply, Word::int(1), only(given)?)
    }),
    native("functools.reduce", |runtime, given| {
        let [function, iterable, mut total] = from_least(2, given)?;
        runtime.each(iterable, |item| {
            total =
                total.bound().map_or(Ok(item), |total| runtime.call(function, &[total, item]))?;
            Ok(())
        })?;
        total.bound().ok_or(Bail)
    }),
    native("any", |runtime, given| Ok(finds(runtime, only(given)?, true)?.into()))
        .giving(tag::BOOL),
    native("all", |runtime, given| Ok((!finds(runtime, only(given)?, false)?).into()))
        .giving(tag::BOOL),
    native("sorted", |runtime, given| {
        let [key, reverse, iterable] = exactly(given)?;
        let items = runtime.owned(iterable)?;
        runtime.sort(items, key, reverse)?;
        runtime.list(items)
    })
    .with(&["key", "reverse"])
    .giving(tag::LIST),
    native("tuple", |runtime, given| match or_empty(given)? {
        fixed if matches!(fixed.tag(), tag::TUPLE | tag::TEXT) => Ok(fixed.tagged(tag::TUPLE)),
        other => runtime.owned(other),
    })
    .giving(tag::TUPLE),
    native("list", |runtime, given| runtime.list(runtime.owned(or_empty(given)?)?))
        .giving(tag::LIST),
    native("collections.deque", |runtime, given| {
        Ok(runtime.list(runtime.owned(or_empty(given)?)?)?.tagged(tag::DEQUE))
    }),
    native("set", |runtime, given| runtime.set_of(or_empty(given)?)).giving(tag::SET),
    native("frozenset", |runtime, given| match or_empty(given)? {
        frozen if frozen.tag() == tag::FROZEN => Ok(frozen),
        other => Ok(runtime.set_of(other)?.tagged(tag::FROZEN)),
    }),
    native("dict", |runtime, given| dict(runtime, Runtime::PLAIN, or_empty(given)?)),
    native("dict.fromkeys", |runtime, given| {
        let ([keys, value], dict) = (from_least(1, given)?, runtime.new_dict(Runtime::PLAIN)?);
        let value = value.bound().unwrap_or(Word::NONE);
        runtime.each(keys, |key| runtime.associate(dict, key, value)).map(|()| dict)
    }),
    native("collections.defaultdict", |runtime, given| {
        let (&factory, source) = given.split_first().ok_or(Bail)?;
        dict(runtime, factory, or_empty(source)?)
    }),
    native("collections.Counter", |runtime, given| match or_empty(given)? {
        counts if counts.tag() == tag::DICT => dict(runtime, Runtime::COUNTER, counts),
        keys => {
            let counter = runtime.new_dict(Runtime::COUNTER)?;
            runtime.each(keys, |key| {
                let count = runtime.value_of(counter, key)?.count() + 1;
                runtime.associate(counter, key, count.into())
            })?;
            Ok(counter)
        }
    }),
    native("bool", |runtime, given| runtime.is_true(or_empty(given)?).map(Word::from)),
    native("isinstance", |runtime, given| {
        let [value, class] = exactly(given)?;
        is_instance(runtime, runtime.type_name(value)?, class).map(Word::from)
    }),
    native("type", |runtime, given| named(runtime.type_name(only(given)?)?).ok_or(Bail)),
    native("grundy.Sum", |runtime, given| runtime.store(tag::SUM, given)),
    native("grundy.Score", |runtime, given| {
        let [points, _] = exactly(given)?;
        require(points.is_integer())?;
        runtime.store(tag::SCORE, given)
    }),
    native("functools.partial", |runtime, given| {
        require(!given.is_empty())?;
        runtime.store(tag::PARTIAL, given)
    }),
    native("operator.getitem", |runtime, given| {
        let [container, index] = exactly(given)?;
        runtime.item(container, index)
    }),
    native("operator.itemgetter", |runtime, given| {
        runtime.store(tag::PARTIAL, &[named(ITEM_AT).ok_or(Bail)?, only(given)?])
    }),
    native(ITEM_AT, |runtime, given| {
        let [index, container] = exactly(given)?;
        runtime.item(container, index)
    }),
];

const ITEM_AT: &str = "the item at";

#[inline(always)]
pub fn only(given: &[Word]) -> Flat {
    exactly(given).map(|[word]| word)
}

#[inline(always)]
fn or_empty(given: &[Word]) -> Flat {
    if given.is_empty() { Ok(Word::EMPTY) } else { only(given) }
}

fn dict(runtime: &Runtime, flavour: Word, source: Word) -> Flat {
    let dict = runtime.new_dict(flavour)?;
    runtime.update_dict(dict, source).map(|()| dict)
}

#[inline(always)]
fn fold(runtime: &Runtime, operator: Operator, mut total: Word, iterable: Word) -> Flat {
    runtime.each(iterable, |item| runtime.binary(operator, total, item).map(|it| total = it))?;
    Ok(total)
}

#[inline(always)]
fn finds(runtime: &Runtime, iterable: Word, truth: bool) -> Flat<bool> {
    Ok(runtime.find(iterable, |item| Ok(runtime.is_true(item)? == truth))?.is_some())
}

#[inline(always)]
fn extreme(runtime: &Runtime, given: &[Word], better: Ordering) -> Flat {
    let &[key, default, ref values @ ..] = given else { return Err(Bail) };
    let mut best: Option<(Word, Word)> = None;
    let mut consider = |item| {
        let rank = runtime.keyed(key, item)?;
        match best {
            Some((_, record)) if runtime.order(rank, record)? != better => {}
            _ => best = Some((item, rank)),
        }
        Ok(())
    };
    if let [iterable] = *values {
        runtime.each(iterable, consider)?;
    } else {
        require(default == Word::UNBOUND)?;
        values.iter().try_for_each(|&item| consider(item))?;
    }
    best.map(|(item, _)| item).or(default.bound()).ok_or(Bail)
}

fn is_instance(runtime: &Runtime, type_name: &str, class: Word) -> Flat<bool> {
    runtime.descend()?;
    if class.tag() == tag::TUPLE {
        return Ok(runtime.find(class, |class| is_instance(runtime, type_name, class))?.is_some());
    }
    require(class.tag() == tag::BUILTIN)?;
    let class = routine(class).name;
    // Every sequence pattern asks for a deque. One that is has no `type_name`, and has bailed.
    require(TYPES.contains(&class) || class == "collections.deque")?;
    Ok(class == type_name || (class, type_name) == ("int", "bool"))
}
