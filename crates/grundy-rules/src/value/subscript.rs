//! Reading, assigning and deleting by index, key or slice.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::bytes;
use super::dict::{self, Flavour};
use super::heap::Heap;
use super::iterate::collect;
use super::range::Range;
use super::{Items, Value, copied, integer, repr};
use crate::error::{Error, Result, exception, raise};
use crate::library;
use crate::machine::Vm;

/// The start, the stop and the step, each an integer or None.
pub type Bounds<'a> = [&'a Value; 3];

/// `subject` names the sequence in messages.
#[inline]
fn offset(index: &Value, length: usize, subject: &str) -> Result<usize> {
    let found = index.small().map(|index| if index < 0 { index + length as i64 } else { index });
    match found {
        Some(offset) if (offset as u64) < length as u64 => Ok(offset as usize),
        _ => Err(bad_index(index, subject)),
    }
}

#[cold]
fn bad_index(index: &Value, subject: &str) -> Error {
    if index.is_integer() {
        return exception!(IndexError, "{subject} index out of range");
    }
    let (subject, found) = (subject.trim_end_matches(" assignment"), index.type_name());
    exception!(TypeError, "{subject} indices must be integers or slices, not {found}")
}

pub fn missing_key(vm: &Vm, key: &Value) -> Error {
    exception!(KeyError, "{}", repr::brief(vm, key))
}

#[inline]
pub fn item(vm: &Vm, container: &Value, index: &Value) -> Result<Value> {
    match container {
        Value::Tuple(items) => Ok(items[offset(index, items.len(), "tuple")?].copy()),
        Value::List(items) => {
            let items = items.borrow();
            Ok(items[offset(index, items.len(), "list")?].copy())
        }
        _ => other_item(vm, container, index),
    }
}

fn other_item(vm: &Vm, container: &Value, index: &Value) -> Result<Value> {
    match container {
        Value::Dict(dict) => {
            if let Some(value) = dict::lookup(vm, dict, index)? {
                return Ok(value);
            }
            let flavour = dict.borrow().flavour.clone();
            match flavour {
                Flavour::Counter => Ok(Value::Int(0)),
                Flavour::Default(factory) if !factory.is_none() => {
                    let value = vm.call(&factory, &[])?;
                    dict::store(vm, dict, index, value.clone())?;
                    Ok(value)
                }
                _ => Err(missing_key(vm, index)),
            }
        }
        Value::Text(text) => {
            let offset = offset(index, text.length(), "string")?;
            vm.spend(if text.is_ascii() { 0 } else { offset / 8 })?;
            Ok(text.between(offset, offset + 1).into())
        }
        Value::Bytes(bytes) => {
            let all = &bytes.borrow().all;
            Ok(Value::Int(all[offset(index, all.len(), container.type_name())?].into()))
        }
        Value::Deque(deque) => {
            let items = &deque.borrow().items;
            Ok(items[offset(index, items.len(), "deque")?].copy())
        }
        Value::Range(range) => {
            range.pay(vm)?;
            let (offset, length) = (integer::required(index)?.into_owned(), range.length());
            let offset = if offset.is_negative() { offset + &length } else { offset };
            if offset.is_negative() || offset >= length {
                raise!(IndexError, "range object index out of range");
            }
            Ok(range.at(&offset))
        }
        _ if library::is_generic_type(container) => Ok(library::type_hint()),
        _ => raise!(TypeError, "'{}' object is not subscriptable", container.type_name()),
    }
}

pub fn set_item(vm: &Vm, container: &Value, index: &Value, value: Value) -> Result<()> {
    match container {
        Value::List(items) => {
            let offset = offset(index, items.borrow().len(), "list assignment")?;
            items.borrow_mut()[offset].set(value);
        }
        Value::Deque(deque) => {
            let offset = offset(index, deque.borrow().items.len(), "deque")?;
            deque.borrow_mut().items[offset] = value;
        }
        Value::Dict(dict) => dict::store(vm, dict, index, value)?,
        Value::Bytes(bytes) if bytes.borrow().is_mutable => {
            let offset = offset(index, bytes.borrow().all.len(), "bytearray")?;
            bytes.borrow_mut().all[offset] = bytes::byte(&value)?;
        }
        _ => return Err(immutable(container)),
    }
    Ok(())
}

fn immutable(container: &Value) -> Error {
    exception!(TypeError, "'{}' object does not support item assignment", container.type_name())
}

pub fn delete_item(vm: &Vm, container: &Value, index: &Value) -> Result<()> {
    match container {
        Value::List(items) => {
            let offset = offset(index, items.borrow().len(), "list assignment")?;
            vm.spend((items.borrow().len() - offset) / 16)?;
            items.borrow_mut().remove(offset);
        }
        Value::Dict(dict) => {
            if dict::remove(vm, dict, index)?.is_none() && !dict.borrow().is_counter() {
                return Err(missing_key(vm, index));
            }
        }
        Value::Bytes(bytes) if bytes.borrow().is_mutable => {
            bytes::as_list(vm, bytes, |list| delete_item(vm, list, index))?;
        }
        Value::Deque(_) => return Err(Error::unsupported("`del` on a deque")),
        _ => raise!(TypeError, "'{}' object doesn't support item deletion", container.type_name()),
    }
    Ok(())
}

/// The offsets that a slice picks from a sequence.
#[derive(Clone, Copy)]
pub struct Picks {
    start: i64,
    step: i64,
    count: usize,
}

impl Picks {
    #[inline]
    pub fn new([start, stop, step]: Bounds, length: usize) -> Result<Self> {
        let number = |bound: &Value| match bound {
            Value::None => Ok(None),
            _ if bound.is_integer() => integer::clamped(bound).map(Some),
            _ => raise!(
                TypeError,
                "slice indices must be integers or None or have an __index__ method"
            ),
        };
        let step = number(step)?.unwrap_or(1);
        if step == 0 {
            raise!(ValueError, "slice step cannot be zero");
        }
        Ok(Self::between(number(start)?, number(stop)?, step, length))
    }

    /// `step` is not 0.
    #[inline(always)]
    pub fn between(start: Option<i64>, stop: Option<i64>, step: i64, length: usize) -> Self {
        let length = length as i64;
        let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
        let inside =
            |index: i64| if index < 0 { (index + length).max(low) } else { index.min(high) };
        let start = start.map_or(if step > 0 { low } else { high }, inside);
        let stop = stop.map_or(if step > 0 { high } else { low }, inside);
        let distance = ((stop - start) * step.signum()).max(0) as u64;
        let count = if step == 1 { distance } else { distance.div_ceil(step.unsigned_abs()) };
        Self { start, step, count: count as usize }
    }

    pub fn offsets(self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.count).map(move |index| (self.start + index as i64 * self.step) as usize)
    }

    /// The offsets, if the step is 1.
    pub fn run(self) -> Option<std::ops::Range<usize>> {
        (self.step == 1).then(|| self.start as usize..self.start as usize + self.count)
    }
}

pub fn slice(vm: &Vm, sequence: &Value, bounds: Bounds) -> Result<Value> {
    let picked = |items: &[Value]| -> Result<Items> {
        let picks = Picks::new(bounds, items.len())?;
        vm.afford(picks.count, size_of::<Value>())?;
        Ok(match picks.run() {
            Some(run) => copied(&items[run]),
            None => picks.offsets().map(|offset| items[offset].copy()).collect(),
        })
    };
    match sequence {
        Value::Tuple(items) => Ok(Value::tuple(picked(items)?)),
        Value::List(items) => Ok(Value::list(picked(&items.borrow())?)),
        Value::Text(text) => {
            let picks = Picks::new(bounds, text.length())?;
            if let Some(run) = picks.run() {
                vm.afford(if text.is_ascii() { run.len() } else { 4 * run.end }, 1)?;
                return Ok(text.between(run.start, run.end).into());
            }
            vm.afford(text.length(), size_of::<char>())?;
            let characters: Vec<_> = text.as_str().chars().collect();
            Ok(picks.offsets().map(|offset| characters[offset]).collect::<String>().into())
        }
        Value::Bytes(bytes) => {
            let bytes = bytes.borrow();
            let picks = Picks::new(bounds, bytes.all.len())?;
            vm.afford(picks.count, 1)?;
            Ok(bytes.with(picks.offsets().map(|offset| bytes.all[offset]).collect()))
        }
        Value::Range(range) => {
            range.pay(vm)?;
            let [.., stride] = range.big();
            if let Value::Big(step) = bounds[2] {
                integer::check_bits(step.bits() + stride.bits())?;
                integer::pay(vm, step.bits(), stride.bits() + 256)?;
            }
            slice_range(range, bounds)
        }
        _ => raise!(TypeError, "'{}' object is not subscriptable", sequence.type_name()),
    }
}

fn slice_range(range: &Range, [start, stop, step]: Bounds) -> Result<Value> {
    let step = if step.is_none() { 1.into() } else { integer::required(step)?.into_owned() };
    if step.is_zero() {
        raise!(ValueError, "slice step cannot be zero");
    }
    let length = range.length();
    let low = BigInt::from(-i8::from(step.is_negative()));
    let high = &length + &low;
    let place = |bound: &Value, default: &BigInt| -> Result<Value> {
        if bound.is_none() {
            return Ok(range.at(default));
        }
        let index = integer::required(bound)?.into_owned();
        let index = if index.is_negative() { index + &length } else { index };
        Ok(range.at((&index).clamp(&low, &high)))
    };
    let (first, last) = if step.is_negative() { (&high, &low) } else { (&low, &high) };
    let (start, stop, [.., stride]) = (place(start, first)?, place(stop, last)?, range.big());
    integer::check_bits(step.bits() + stride.bits())?;
    Ok(Value::Range(Heap::new(Range { start, stop, step: (step * stride).into() })))
}

/// Without a replacement, it deletes.
pub fn set_slice(vm: &Vm, list: &Value, bounds: Bounds, replacement: Option<&Value>) -> Result<()> {
    let list = match list {
        Value::List(list) => list,
        Value::Bytes(bytes) if bytes.borrow().is_mutable => {
            return bytes::set_slice(vm, bytes, bounds, replacement);
        }
        _ => return Err(immutable(list)),
    };
    let new = replacement.map(|iterable| collect(vm, iterable)).transpose()?;
    let picks = Picks::new(bounds, list.borrow().len())?;
    vm.spend(list.borrow().len() / 16)?;
    list.edit(|items| {
        match (picks.run(), new) {
            (Some(run), new) => {
                items.drain(run.clone());
                items.insert_many(run.start, new.unwrap_or_default());
            }
            (None, Some(new)) if new.len() != picks.count => raise!(
                ValueError,
                "attempt to assign sequence of size {} to extended slice of size {}",
                new.len(),
                picks.count
            ),
            (None, Some(new)) => picks.offsets().zip(new).for_each(|(at, item)| items[at] = item),
            (None, None) => {
                picks.offsets().for_each(|offset| items[offset] = Value::Unbound);
                items.retain(|item| !matches!(item, Value::Unbound));
            }
        }
        Ok(())
    })
}
