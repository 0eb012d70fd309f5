//! `bytes` and `bytearray`.

use std::fmt::Write;

use super::heap::{Heap, Mutable, Weigh};
use super::iterate::Iter;
use super::subscript::{self, Bounds, Picks};
use super::{Value, integer};
use crate::error::{Result, raise};
use crate::machine::Vm;

#[derive(Default)]
pub struct Bytes {
    pub all: Vec<u8>,
    /// Whether it is a `bytearray`.
    pub is_mutable: bool,
}

impl Weigh for Bytes {
    fn weight(&self) -> usize {
        self.all.capacity()
    }
}

impl Bytes {
    pub fn value(all: Vec<u8>, is_mutable: bool) -> Value {
        Value::Bytes(Heap::mutable(Self { all, is_mutable }))
    }

    /// Other bytes, of the same type.
    pub fn with(&self, all: Vec<u8>) -> Value {
        Self::value(all, self.is_mutable)
    }

    pub fn repeated(&self, vm: &Vm, times: usize) -> Result<Vec<u8>> {
        vm.afford(self.all.len().saturating_mul(times), 1)?;
        Ok(self.all.repeat(times))
    }

    pub fn contains(&self, vm: &Vm, item: &Value) -> Result<bool> {
        let part = if item.is_integer() { vec![byte(item)?] } else { exactly(vm, item)? };
        vm.spend(self.all.len().saturating_mul(part.len().div_ceil(16)) / 16)?;
        Ok(part.is_empty() || self.all.windows(part.len()).any(|window| window == part))
    }

    pub fn repr(&self) -> String {
        let has = |quote| self.all.contains(quote);
        let quote = if has(&b'\'') && !has(&b'"') { '"' } else { '\'' };
        let mut text = String::new();
        for &byte in &self.all {
            _ = match byte {
                // A bytearray escapes this even between double quotes.
                b'\'' if quote == '"' && !self.is_mutable => text.write_char('\''),
                b'"' => text.write_char('"'),
                _ => write!(text, "{}", byte.escape_ascii()),
            };
        }
        let literal = format!("b{quote}{text}{quote}");
        if self.is_mutable { format!("bytearray({literal})") } else { literal }
    }
}

pub fn byte(value: &Value) -> Result<u8> {
    let Ok(byte) = integer::clamped(value)?.try_into() else {
        raise!(ValueError, "byte must be in range(0, 256)");
    };
    Ok(byte)
}

/// A copy of a `bytes` or a `bytearray`.
pub fn exactly(vm: &Vm, value: &Value) -> Result<Vec<u8>> {
    let Value::Bytes(bytes) = value else {
        raise!(TypeError, "a bytes-like object is required, not '{}'", value.type_name());
    };
    vm.afford(bytes.borrow().all.len(), 1)?;
    Ok(bytes.borrow().all.clone())
}

pub fn collect(vm: &Vm, iterable: &Value) -> Result<Vec<u8>> {
    if let Value::Bytes(_) = iterable {
        return exactly(vm, iterable);
    }
    let mut all = Vec::new();
    Iter::new(iterable)?.each(vm, |item| byte(&item).map(|byte| all.push(byte)))?;
    Ok(all)
}

/// Makes a rare change by the code for lists.
pub fn as_list<T>(
    vm: &Vm,
    bytes: &Mutable<Bytes>,
    change: impl FnOnce(&Value) -> Result<T>,
) -> Result<T> {
    vm.afford(bytes.borrow().all.len(), size_of::<Value>())?;
    let list = Value::list(bytes.borrow().all.iter().map(|&it| Value::Int(it.into())).collect());
    let (result, all) = (change(&list)?, collect(vm, &list)?);
    bytes.edit(|bytes| bytes.all = all);
    Ok(result)
}

pub fn set_slice(
    vm: &Vm,
    bytes: &Mutable<Bytes>,
    bounds: Bounds,
    new: Option<&Value>,
) -> Result<()> {
    if new.is_some_and(|new| new.is_number() || matches!(new, Value::Text(_))) {
        raise!(TypeError, "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
    }
    let new = new.map_or(Ok(Vec::new()), |iterable| collect(vm, iterable))?;
    let offsets = Picks::new(bounds, bytes.borrow().all.len())?.offsets();
    if offsets.len() == new.len() {
        bytes.edit(|bytes| offsets.zip(new).for_each(|(at, byte)| bytes.all[at] = byte));
        return Ok(());
    }
    // Unlike a list, it loses even an extended slice to an empty replacement.
    let new = (!new.is_empty()).then(|| Bytes::value(new, false));
    as_list(vm, bytes, |list| subscript::set_slice(vm, list, bounds, new.as_ref()))
}
