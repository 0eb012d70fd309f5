//! The products, permutations and combinations of `itertools`.

use super::iterators::lazy;
use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Result, raise};
use crate::machine::Vm;
use crate::value::heap::{Charge, Heap, Shared};
use crate::value::iterate::{Iter, collect};
use crate::value::{Items, Value, integer};

pub static TABLE: &[Builtin] = &[
    builtin("itertools.product", 0, ANY, product).with(&["repeat"]),
    builtin("itertools.permutations", 1, 2, permutations).with(&["r"]),
    builtin("itertools.combinations", 1, 2, |vm, given| combinations(vm, given, 1)).with(&["r"]),
    builtin("itertools.combinations_with_replacement", 1, 2, |vm, given| {
        combinations(vm, given, 0)
    })
    .with(&["r"]),
];

fn size(value: &Value) -> Result<usize> {
    if integer::clamped(value)? < 0 {
        raise!(ValueError, "r must be non-negative");
    }
    integer::count(value)
}

/// Tuples picked from the pools, taken by turns, at the first `size` indices. `advance` moves the
/// indices on, and says whether it could.
fn selections(
    pools: Vec<Shared<Items>>,
    size: usize,
    mut indices: Vec<usize>,
    mut advance: impl FnMut(&mut [usize]) -> bool + 'static,
) -> Result<Value> {
    let (mut has_more, charge) =
        (true, Charge::new(size_of_val(&*indices) + 2 * size_of_val(&*pools)));
    lazy(move |vm| {
        if !has_more {
            return Ok(None);
        }
        let _held = &charge;
        vm.afford(indices.len(), size_of::<Value>())?;
        let picks = indices[..size].iter().zip(pools.iter().cycle());
        let tuple = Value::tuple(picks.map(|(&index, pool)| pool[index].copy()).collect());
        has_more = advance(&mut indices);
        Ok(Some(tuple))
    })
}

fn product(vm: &Vm, given: Arguments) -> Result<Value> {
    let size = given.keyword("repeat").map_or(Ok(1), size)?.saturating_mul(given.len());
    let pools = given.iter().take(size).map(|iterable| collect(vm, iterable).map(Heap::new));
    let pools = pools.collect::<Result<Vec<_>>>()?;
    let lengths: Vec<_> = pools.iter().map(|pool| pool.len()).collect();
    if lengths.contains(&0) {
        return Ok(Iter::Done.into());
    }
    vm.afford(size, size_of::<usize>())?;
    selections(pools, size, vec![0; size], move |indices| {
        indices.iter_mut().enumerate().rev().any(|(place, index)| {
            *index = (*index + 1) % lengths[place % lengths.len()];
            *index != 0
        })
    })
}

/// Each index is at least `gap` more than the one before.
fn combinations(vm: &Vm, given: Arguments, gap: usize) -> Result<Value> {
    let (pool, size) = (Heap::new(collect(vm, &given[0])?), size(given.required(1, "r")?)?);
    let length = pool.len();
    if size > 0 && (size - 1) * gap >= length {
        return Ok(Iter::Done.into());
    }
    vm.afford(size, size_of::<usize>())?;
    selections(vec![pool], size, (0..size).map(|place| place * gap).collect(), move |indices| {
        let has_room = |&place: &usize| indices[place] + (size - 1 - place) * gap + 1 < length;
        let Some(place) = (0..size).rfind(has_room) else { return false };
        indices[place] += 1;
        (place + 1..size).for_each(|later| indices[later] = indices[later - 1] + gap);
        true
    })
}

fn permutations(vm: &Vm, given: Arguments) -> Result<Value> {
    let pool = Heap::new(collect(vm, &given[0])?);
    let (length, size) = (pool.len(), given.optional(1, "r")?.map_or(Ok(pool.len()), size)?);
    if size > length {
        return Ok(Iter::Done.into());
    }
    selections(vec![pool], size, (0..length).collect(), move |indices| {
        // With the unused indices descending, the next permutation changes the used ones.
        indices[size..].reverse();
        let Some(pivot) = indices.windows(2).rposition(|pair| pair[0] < pair[1]) else {
            return false;
        };
        let larger = indices[pivot + 1..].partition_point(|&index| index > indices[pivot]);
        indices.swap(pivot, pivot + larger);
        indices[pivot + 1..].reverse();
        true
    })
}
