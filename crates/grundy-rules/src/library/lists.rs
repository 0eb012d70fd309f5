//! The methods of lists, and those that other sequences share with them.

use super::{Arguments, Builtin, builtin};
use crate::error::{Result, exception, raise};
use crate::machine::Vm;
use crate::value::heap::Mutable;
use crate::value::iterate::{Iter, collect};
use crate::value::subscript::{self, Picks};
use crate::value::{Items, Value, compare, integer, repr, sort};

pub static TABLE: &[Builtin] = &[
    builtin("list.append", 2, 2, |_, given| edit(given, |items| items.push(given[1].copy()))),
    builtin("list.extend", 2, 2, |vm, given| extend(vm, list(&given)?, &given[1]).map(none)),
    builtin("list.insert", 3, 3, insert),
    builtin("list.pop", 1, 2, |vm, given| {
        let (list, index) = (list(&given)?, given.get(1).map_or(Ok(-1), integer::clamped)?);
        let length = list.borrow().len() as i64;
        let offset = if index < 0 { index + length } else { index };
        if length == 0 {
            raise!(IndexError, "pop from empty list");
        } else if !(0..length).contains(&offset) {
            raise!(IndexError, "pop index out of range");
        }
        vm.spend((length - offset) as usize / 16)?;
        Ok(list.edit(|items| items.remove(offset as usize)))
    }),
    builtin("list.remove", 2, 2, |vm, given| {
        let Some(index) = compare::position(vm, &list(&given)?.borrow(), &given[1])? else {
            raise!(ValueError, "list.remove(x): x not in list");
        };
        subscript::delete_item(vm, &given[0], &index.into()).map(none)
    }),
    builtin("list.clear", 1, 1, |_, given| edit(given, |items| *items = Items::new())),
    builtin("list.copy", 1, 1, |vm, given| Ok(Value::list(collect(vm, &given[0])?))),
    builtin("list.reverse", 1, 1, |vm, given| {
        vm.spend(list(&given)?.borrow().len() / 8)?;
        edit(given, |items| items.reverse())
    }),
    builtin("list.sort", 1, 1, |vm, given| {
        let (key, reverse) = (given.option("key"), given.flag("reverse"));
        detached(given, |items| sort::sort(vm, items, key, reverse)).map(none)
    })
    .with(&["key", "reverse"]),
    builtin("list.index", 2, 4, index),
    builtin("tuple.index", 2, 4, index),
    builtin("deque.index", 2, 4, index),
    builtin("range.index", 2, 2, index),
    builtin("list.count", 2, 2, count),
    builtin("tuple.count", 2, 2, count),
    builtin("deque.count", 2, 2, count),
    builtin("range.count", 2, 2, count),
];

pub fn none((): ()) -> Value {
    Value::None
}

fn list<'a>(given: &Arguments<'a>) -> Result<&'a Mutable<Items>> {
    if let Value::List(list) = &given.values[0] { Ok(list) } else { Err(given.mismatch(0, "list")) }
}

fn edit(given: Arguments, change: impl FnOnce(&mut Items)) -> Result<Value> {
    list(&given)?.edit(change);
    Ok(Value::None)
}

/// For changes that run rules. To them the list looks empty meanwhile.
pub fn detached<T>(given: Arguments, change: impl FnOnce(&mut Items) -> Result<T>) -> Result<T> {
    let list = list(&given)?;
    let mut items = list.take();
    let result = change(&mut items);
    if !list.edit(|meanwhile| std::mem::replace(meanwhile, items)).is_empty() {
        raise!(ValueError, "list modified during sort");
    }
    result
}

pub fn extend(vm: &Vm, list: &Mutable<Items>, iterable: &Value) -> Result<()> {
    // An iterator may be reading this very list, and must see it grow.
    if let Value::Iterator(_) = iterable {
        return Iter::new(iterable)?.each(vm, |item| {
            list.edit(|items| items.push(item));
            Ok(())
        });
    }
    let more = collect(vm, iterable)?;
    let (length, capacity) = (list.borrow().len() + more.len(), list.borrow().capacity());
    vm.afford(if length > capacity { length } else { 0 }, size_of::<Value>())?;
    list.edit(|items| if items.is_empty() { *items = more } else { items.extend(more) });
    Ok(())
}

pub fn insert(vm: &Vm, given: Arguments) -> Result<Value> {
    let (index, length) = (integer::clamped(&given[1])?, list(&given)?.borrow().len() as i64);
    let offset = if index < 0 { index + length } else { index }.clamp(0, length);
    vm.spend((length - offset) as usize / 16)?;
    edit(given, |items| items.insert(offset as usize, given[2].copy()))
}

fn index(vm: &Vm, given: Arguments) -> Result<Value> {
    let search = |items: &[Value]| -> Result<_> {
        let bounds = [2, 3, 4].map(|index| given.get(index).unwrap_or(&Value::None));
        let run = Picks::new(bounds, items.len())?.run().unwrap_or_default();
        Ok(compare::position(vm, &items[run.clone()], &given[1])?.map(|index| run.start + index))
    };
    let found = match &given[0] {
        Value::Tuple(items) => search(items)?,
        Value::List(items) => search(&items.borrow())?,
        other => search(&collect(vm, other)?)?,
    };
    found.map(Value::from).ok_or_else(|| {
        exception!(ValueError, "{} is not in {}", repr::brief(vm, &given[1]), given[0].type_name())
    })
}

fn count(vm: &Vm, given: Arguments) -> Result<Value> {
    let mut count = 0;
    Iter::new(&given[0])?.each(vm, |item| {
        count += i64::from(compare::equal(vm, &item, &given[1])?);
        Ok(())
    })?;
    Ok(Value::Int(count))
}
