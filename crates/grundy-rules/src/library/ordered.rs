//! The modules `bisect` and `heapq`.

use super::lists::{detached, insert};
use super::{Arguments, Builtin, builtin};
use crate::error::{Result, raise};
use crate::machine::Vm;
use crate::value::compare::less;
use crate::value::iterate::collect;
use crate::value::{Items, Value, integer, sort, subscript};

const BOUNDS: &[&str] = &["lo", "hi", "key"];

pub static TABLE: &[Builtin] = &[
    builtin("bisect.bisect_left", 2, 4, |vm, given| bisect(vm, given, &given[1], true))
        .with(BOUNDS),
    builtin("bisect.bisect_right", 2, 4, |vm, given| bisect(vm, given, &given[1], false))
        .with(BOUNDS),
    builtin("bisect.bisect", 2, 4, |vm, given| bisect(vm, given, &given[1], false)).with(BOUNDS),
    builtin("bisect.insort_left", 2, 4, |vm, given| insort(vm, given, true)).with(BOUNDS),
    builtin("bisect.insort_right", 2, 4, |vm, given| insort(vm, given, false)).with(BOUNDS),
    builtin("bisect.insort", 2, 4, |vm, given| insort(vm, given, false)).with(BOUNDS),
    builtin("heapq.heappush", 2, 2, |vm, given| {
        detached(given, |heap| {
            let last = heap.len();
            heap.push(given[1].clone());
            rise(vm, heap, 0, last)
        })?;
        Ok(Value::None)
    }),
    builtin("heapq.heappop", 1, 1, |vm, given| {
        detached(given, |heap| match heap.pop() {
            Some(last) if heap.is_empty() => Ok(last),
            last => replace_top(vm, heap, last.unwrap_or_default()),
        })
    }),
    builtin("heapq.heapreplace", 2, 2, |vm, given| {
        detached(given, |heap| replace_top(vm, heap, given[1].clone()))
    }),
    builtin("heapq.heappushpop", 2, 2, |vm, given| {
        detached(given, |heap| match heap.first() {
            Some(top) if less(vm, top, &given[1])? => replace_top(vm, heap, given[1].clone()),
            _ => Ok(given[1].clone()),
        })
    }),
    builtin("heapq.heapify", 1, 1, |vm, given| {
        detached(given, |heap| (0..heap.len() / 2).rev().try_for_each(|top| sink(vm, heap, top)))?;
        Ok(Value::None)
    }),
    builtin("heapq.nsmallest", 2, 3, |vm, given| leading(vm, given, false)).with(&["key"]),
    builtin("heapq.nlargest", 2, 3, |vm, given| leading(vm, given, true)).with(&["key"]),
];

fn bisect(vm: &Vm, given: Arguments, sought: &Value, is_left: bool) -> Result<Value> {
    let mut low = given.either(2, "lo")?.map_or(Ok(0), integer::clamped)?;
    let mut high = match given.optional(3, "hi")?.map_or(Ok(-1), integer::clamped)? {
        -1 => given[0].length().ok_or_else(|| given.mismatch(0, "a sequence"))? as i64,
        high => high,
    };
    if low < 0 {
        raise!(ValueError, "lo must be non-negative");
    }
    while low < high {
        let middle = low.midpoint(high);
        let item = ranked(vm, given, subscript::item(vm, &given[0], &Value::Int(middle))?)?;
        let is_before = if is_left { less(vm, &item, sought)? } else { !less(vm, sought, &item)? };
        if is_before { low = middle + 1 } else { high = middle }
    }
    Ok(Value::Int(low))
}

fn ranked(vm: &Vm, given: Arguments, item: Value) -> Result<Value> {
    given.option("key").map_or(Ok(item.copy()), |key| vm.call(key, &[item]))
}

fn insort(vm: &Vm, given: Arguments, is_left: bool) -> Result<Value> {
    let index = bisect(vm, given, &ranked(vm, given, given[1].clone())?, is_left)?;
    insert(vm, Arguments { values: &[given[0].clone(), index, given[1].clone()], keywords: &[] })
}

fn replace_top(vm: &Vm, heap: &mut Items, item: Value) -> Result<Value> {
    let Some(top) = heap.first_mut() else { raise!(IndexError, "index out of range") };
    let top = std::mem::replace(top, item);
    sink(vm, heap, 0)?;
    Ok(top)
}

fn rise(vm: &Vm, heap: &mut [Value], top: usize, mut index: usize) -> Result<()> {
    while index > top && less(vm, &heap[index], &heap[(index - 1) / 2])? {
        heap.swap(index, (index - 1) / 2);
        index = (index - 1) / 2;
    }
    Ok(())
}

/// All the way down and then back up, which leaves equal elements where CPython does.
fn sink(vm: &Vm, heap: &mut [Value], top: usize) -> Result<()> {
    let mut index = top;
    while 2 * index + 1 < heap.len() {
        vm.spend(1)?;
        let (left, right) = (2 * index + 1, 2 * index + 2);
        let goes_right = right < heap.len() && !less(vm, &heap[left], &heap[right])?;
        let child = if goes_right { right } else { left };
        heap.swap(index, child);
        index = child;
    }
    rise(vm, heap, top, index)
}

fn leading(vm: &Vm, given: Arguments, reverse: bool) -> Result<Value> {
    let mut items = collect(vm, &given[1])?;
    sort::sort(vm, &mut items, given.optional(2, "key")?, reverse)?;
    items.truncate(integer::count(&given[0])?);
    Ok(Value::list(items))
}
