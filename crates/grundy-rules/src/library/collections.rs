//! The module `collections`.

use super::builtins::fold;
use super::iterators::lazy;
use super::lists::none;
use super::{ANY, Arguments, Builtin, builtin, dicts};
use crate::error::{Error, Result, exception, raise};
use crate::ir::Operator;
use crate::machine::Vm;
use crate::value::compare::{less, position};
use crate::value::dict::{self, Dict, Flavour, Part};
use crate::value::heap::{Heap, Mutable};
use crate::value::iterate::{Iter, collect};
use crate::value::{Deque, Items, Object, Value, integer, operators, repr, sort, subscript};

pub static TABLE: &[Builtin] = &[
    // Lowering deals with the uses that are supported.
    builtin("collections.namedtuple", 0, ANY, |_, _| {
        let help = "define it at the top level under one name, with its fields written out";
        Err(Error::unsupported("this use of `namedtuple`").help(help))
    })
    .with(&["*"]),
    builtin("collections.defaultdict", 0, 2, |vm, given| {
        let flavour = Flavour::Default(given.first().map_or(Value::None, Value::clone));
        dicts::new(vm, flavour, Arguments { values: given.get(1..).unwrap_or_default(), ..given })
    })
    .with(&["*"]),
    builtin("collections.Counter", 0, 1, |vm, given| {
        let counter = Heap::mutable(Dict::new(Flavour::Counter));
        tally(vm, &counter, given.first(), Operator::Add)?;
        Ok(Value::Dict(counter))
    }),
    builtin("Counter.update", 1, 2, |vm, given| {
        tally(vm, dicts::owner(&given)?, given.get(1), Operator::Add).map(none)
    }),
    builtin("Counter.subtract", 1, 2, |vm, given| {
        tally(vm, dicts::owner(&given)?, given.get(1), Operator::Subtract).map(none)
    }),
    builtin("Counter.total", 1, 1, |vm, given| {
        let counts = Value::object(Object::View(Part::Values, dicts::owner(&given)?.clone()));
        fold(vm, Operator::Add, &Value::Int(0), &counts)
    }),
    builtin("Counter.most_common", 1, 2, |vm, given| {
        let mut items = most_common(vm, &dicts::owner(&given)?.borrow())?;
        items.truncate(given.optional(1, "n")?.map_or(Ok(usize::MAX), integer::count)?);
        Ok(Value::list(items))
    })
    .with(&["n"]),
    builtin("Counter.elements", 1, 1, |_, given| {
        let mut items = Iter::of_dict(dicts::owner(&given)?, Part::Items, false);
        let (mut key, mut left) = (Value::None, 0);
        lazy(move |vm| {
            while left == 0 {
                let Some(Value::Tuple(item)) = items.next(vm)? else { return Ok(None) };
                (key, left) = (item[0].clone(), integer::count(&item[1])?);
            }
            left -= 1;
            Ok(Some(key.copy()))
        })
    }),
    builtin("collections.deque", 0, 2, |vm, given| {
        let limit = given.optional(1, "maxlen")?;
        if limit.map_or(Ok(0), integer::clamped)? < 0 {
            raise!(ValueError, "maxlen must be non-negative");
        }
        let limit = limit.map(integer::count).transpose()?;
        let deque = Heap::mutable(Deque { limit, ..Deque::default() });
        given.first().map_or(Ok(()), |iterable| extend(vm, &deque, iterable, false))?;
        Ok(Value::Deque(deque))
    })
    .with(&["maxlen"]),
    builtin("deque.append", 2, 2, |_, given| {
        edit(given, |it| push(it, &given[1], false)).map(none)
    }),
    builtin("deque.appendleft", 2, 2, |_, given| {
        edit(given, |it| push(it, &given[1], true)).map(none)
    }),
    builtin("deque.extend", 2, 2, |vm, given| {
        extend(vm, deque(&given)?, &given[1], false).map(none)
    }),
    builtin("deque.extendleft", 2, 2, |vm, given| {
        extend(vm, deque(&given)?, &given[1], true).map(none)
    }),
    builtin("deque.pop", 1, 1, |_, given| popped(edit(given, |it| it.items.pop_back())?)),
    builtin("deque.popleft", 1, 1, |_, given| popped(edit(given, |it| it.items.pop_front())?)),
    builtin("deque.clear", 1, 1, |_, given| edit(given, |it| it.items.clear()).map(none)),
    builtin("deque.copy", 1, 1, |vm, given| {
        vm.afford(given[0].length().unwrap_or(0), size_of::<Value>())?;
        Ok(Value::Deque(Heap::mutable(deque(&given)?.borrow().clone())))
    }),
    builtin("deque.reverse", 1, 1, |vm, given| {
        vm.spend(given[0].length().unwrap_or(0) / 8)?;
        edit(given, |it| it.items.make_contiguous().reverse()).map(none)
    }),
    builtin("deque.remove", 2, 2, |vm, given| {
        let Some(index) = position(vm, &collect(vm, &given[0])?, &given[1])? else {
            raise!(ValueError, "{} is not in deque", repr::brief(vm, &given[1]));
        };
        edit(given, |it| drop(it.items.remove(index))).map(none)
    }),
    builtin("deque.rotate", 1, 2, |vm, given| {
        let length = Value::from(given[0].length().unwrap_or(0).max(1));
        let steps = given.get(1).map_or(Ok(Value::Int(1)), integer::plain)?;
        let steps = integer::count(&operators::binary(vm, Operator::Modulo, &steps, &length)?)?;
        vm.spend(steps.min(integer::count(&length)? - steps) / 8)?;
        edit(given, |it| it.items.rotate_right(steps)).map(none)
    }),
];

/// Adds or subtracts the counts of a dict, or one for each element of anything else.
fn tally(
    vm: &Vm,
    counter: &Mutable<Dict>,
    source: Option<&Value>,
    operator: Operator,
) -> Result<()> {
    let change = |key: &Value, amount: &Value| {
        let count = dict::lookup(vm, counter, key)?.unwrap_or(Value::Int(0));
        dict::store(vm, counter, key, operators::binary(vm, operator, &count, amount)?)
    };
    let is_fresh = operator == Operator::Add && counter.borrow().len() == 0;
    match source {
        None | Some(Value::None) => Ok(()),
        Some(counts @ Value::Dict(_)) if is_fresh => dicts::update(vm, counter, counts),
        Some(counts @ Value::Dict(_)) => dicts::each_pair(vm, counts, change),
        Some(iterable) => Iter::new(iterable)?.each(vm, |key| change(&key, &Value::Int(1))),
    }
}

pub fn most_common(vm: &Vm, counter: &Dict) -> Result<Items> {
    static COUNT: Builtin =
        builtin("count", 1, 1, |vm, given| subscript::item(vm, &given[0], &Value::Int(1)));
    if !counter.entries().all(|entry| entry.value.is_number()) {
        raise!(TypeError, "the counts of a Counter must be numbers");
    }
    let mut items = counter.entries().map(|entry| entry.part(Part::Items)).collect();
    sort::sort(vm, &mut items, Some(&Value::Builtin(&COUNT)), true)?;
    Ok(items)
}

/// `+`, `-`, `&` or `|` of two counters, which keeps only positive counts.
pub fn combined(vm: &Vm, operator: Operator, left: &Dict, right: &Dict) -> Result<Dict> {
    let (mut result, zero) = (Dict::new(Flavour::Counter), Value::Int(0));
    for entry in left.entries().chain(right.entries()) {
        vm.spend(1)?;
        let count = |side: &Dict| -> Result<_> {
            let count = side.get(vm, entry.hash, &entry.key)?.unwrap_or(Value::Int(0));
            if count.is_number() {
                return Ok(count);
            }
            raise!(TypeError, "the counts of a Counter must be numbers")
        };
        let (left, right) = (count(left)?, count(right)?);
        let count = match operator {
            Operator::And | Operator::Or => {
                if less(vm, &left, &right)? == (operator == Operator::And) { left } else { right }
            }
            _ => operators::binary(vm, operator, &left, &right)?,
        };
        if less(vm, &zero, &count)? {
            result.insert(vm, entry.hash, &entry.key, count)?;
        }
    }
    Ok(result)
}

fn deque<'a>(given: &Arguments<'a>) -> Result<&'a Mutable<Deque>> {
    if let Value::Deque(it) = &given.values[0] { Ok(it) } else { Err(given.mismatch(0, "deque")) }
}

fn edit<T>(given: Arguments, change: impl FnOnce(&mut Deque) -> T) -> Result<T> {
    Ok(deque(&given)?.edit(|deque| {
        deque.version += 1;
        change(deque)
    }))
}

fn popped(item: Option<Value>) -> Result<Value> {
    item.ok_or_else(|| exception!(IndexError, "pop from an empty deque"))
}

fn push(deque: &mut Deque, item: &Value, at_front: bool) {
    let items = &mut deque.items;
    if at_front {
        items.push_front(item.copy())
    } else {
        items.push_back(item.copy())
    }
    if deque.limit.is_some_and(|limit| items.len() > limit) {
        _ = if at_front { items.pop_back() } else { items.pop_front() };
    }
    deque.version += 1;
}

pub fn extend(vm: &Vm, deque: &Mutable<Deque>, iterable: &Value, at_front: bool) -> Result<()> {
    let items = match iterable {
        Value::Deque(_) => Iter::new(&Value::tuple(collect(vm, iterable)?))?,
        _ => Iter::new(iterable)?,
    };
    items.each(vm, |item| {
        deque.edit(|deque| push(deque, &item, at_front));
        Ok(())
    })
}
