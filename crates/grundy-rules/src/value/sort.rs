//! A stable sort whose comparisons can fail.
//!
//! Below 64 elements it makes the very comparisons that CPython makes, so it agrees even where
//! the order is partial, as among sets. Above that a partial order is refused.

use std::cmp::Ordering;

use super::compare::order;
use super::heap::Charge;
use super::{Items, Value};
use crate::error::{Error, Result};
use crate::machine::Vm;

const SHORT: usize = 64;

pub fn sort(vm: &Vm, items: &mut Items, key: Option<&Value>, reverse: bool) -> Result<()> {
    if key.is_none() && items.iter().all(|item| matches!(item, Value::Int(_))) {
        vm.spend(items.len())?;
        items.sort_unstable_by_key(|item| if let Value::Int(number) = item { *number } else { 0 });
        if reverse {
            items.reverse();
        }
        return Ok(());
    }
    let _charge = Charge::new(3 * size_of_val(&**items));
    let keys = key.map(|key| items.iter().map(|item| vm.call(key, &[item.copy()])).collect());
    let keys: Option<Vec<_>> = Option::transpose(keys)?;
    let keys = keys.as_deref().unwrap_or(items);
    let less = |left: usize, right: usize| {
        vm.spend(1)?;
        match order(vm, &keys[left], &keys[right], "<")? {
            None if keys.len() >= SHORT => {
                Err(Error::unsupported("sorting 64 or more values that are only partly ordered"))
            }
            // Python 3.13 makes other comparisons.
            None if vm.machine.is_for_newer_python => {
                Err(Error::unsupported("sorting partly ordered values as a newer Python does"))
            }
            order => Ok(order == Some(Ordering::Less)),
        }
    };
    let mut ranking: Vec<_> = (0..items.len()).collect();
    // Reversing before and after keeps equal elements in their order.
    if reverse {
        ranking.reverse();
    }
    merge_sort(&mut ranking, &less)?;
    if reverse {
        ranking.reverse();
    }
    *items = ranking.into_iter().map(|index| std::mem::take(&mut items[index])).collect();
    Ok(())
}

pub fn merge_sort<E>(
    ranking: &mut [usize],
    less: &impl Fn(usize, usize) -> Result<bool, E>,
) -> Result<(), E> {
    if ranking.len() < SHORT {
        return insertion_sort(ranking, less);
    }
    let middle = ranking.len() / 2;
    merge_sort(&mut ranking[..middle], less)?;
    merge_sort(&mut ranking[middle..], less)?;
    let (mut right, mut out) = (middle, 0);
    for left in Vec::from(&ranking[..middle]) {
        while right < ranking.len() && less(ranking[right], left)? {
            ranking[out] = ranking[right];
            (right, out) = (right + 1, out + 1);
        }
        ranking[out] = left;
        out += 1;
    }
    Ok(())
}

fn insertion_sort<E>(
    ranking: &mut [usize],
    less: &impl Fn(usize, usize) -> Result<bool, E>,
) -> Result<(), E> {
    let [first, second, ..] = *ranking else { return Ok(()) };
    let (descending, mut run) = (less(second, first)?, 2);
    while run < ranking.len() && less(ranking[run], ranking[run - 1])? == descending {
        run += 1;
    }
    if descending {
        ranking[..run].reverse();
    }
    for next in run..ranking.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if less(ranking[next], ranking[middle])? { high = middle } else { low = middle + 1 }
        }
        ranking[low..=next].rotate_right(1);
    }
    Ok(())
}
