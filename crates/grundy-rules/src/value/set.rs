//! Sets that probe and grow as CPython's do, since rules can depend on their order.

use super::Value;
use super::compare::equal;
use super::dict::Flavour;
use super::hash::hash;
use super::heap::{Heap, Mutable, Weigh};
use super::iterate::Iter;
use crate::error::Result;
use crate::machine::Vm;

pub const LEAST_SLOTS: usize = 8;
const LINEAR_PROBES: usize = 9;

/// Without a key, a slot is empty if its hash is 0, and vacated otherwise.
#[derive(Clone, Default)]
struct Slot {
    hash: u64,
    key: Value,
}

impl Slot {
    fn is_used(&self) -> bool {
        !matches!(self.key, Value::Unbound)
    }
}

/// A clone keeps the layout. Python's `copy` is [`Set::copy`].
#[derive(Clone, Default)]
pub struct Set {
    /// Left empty until the first key comes.
    slots: Vec<Slot>,
    used: usize,
    /// Slots used or vacated.
    filled: usize,
    /// Where `pop` looks first.
    finger: usize,
}

/// The slots in which a key may be, in the order in which they are tried.
pub struct Probes {
    mask: usize,
    start: usize,
    offset: usize,
    perturbation: u64,
}

impl Probes {
    #[inline(always)]
    pub fn new(hash: u64, mask: usize) -> Self {
        Self { mask, start: hash as usize & mask, offset: 0, perturbation: hash }
    }

    #[inline(always)]
    pub fn next(&mut self) -> usize {
        let run = if self.start + LINEAR_PROBES <= self.mask { LINEAR_PROBES } else { 0 };
        if self.offset > run {
            self.perturbation >>= 5;
            let jump = self.start.wrapping_mul(5).wrapping_add(self.perturbation as usize);
            (self.start, self.offset) = (jump.wrapping_add(1) & self.mask, 0);
        }
        self.offset += 1;
        self.start + self.offset - 1
    }
}

pub fn is_crowded(filled: usize, slots: usize) -> bool {
    filled * 5 >= (slots - 1) * 3
}

/// How many keys a crowded set makes room for.
pub fn roomy(used: usize) -> usize {
    used * if used > 50_000 { 2 } else { 4 }
}

pub fn slots_for(more_than: usize) -> usize {
    (more_than + 1).next_power_of_two().max(LEAST_SLOTS)
}

impl Set {
    pub fn of(vm: &Vm, iterable: &Value) -> Result<Self> {
        let set = Heap::mutable(Self::default());
        update(vm, &set, iterable)?;
        Ok(set.take())
    }

    pub fn from_values(vm: &Vm, values: &[Value]) -> Result<Self> {
        let mut set = Self::default();
        values.iter().try_for_each(|value| set.insert(vm, hash(vm, value)?, value))?;
        Ok(set)
    }

    pub fn len(&self) -> usize {
        self.used
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, &Value)> {
        self.slots.iter().filter(|slot| slot.is_used()).map(|slot| (slot.hash, &slot.key))
    }

    /// The hash and the key of every slot, as [`Slot`] has them.
    #[cfg(feature = "native")]
    pub fn slots(&self) -> impl Iterator<Item = (u64, &Value)> {
        self.slots.iter().map(|slot| (slot.hash, &slot.key))
    }

    pub fn keys(&self) -> impl Iterator<Item = &Value> {
        self.entries().map(|(_, key)| key)
    }

    /// The first key at or after `cursor`, which moves past it.
    pub fn next_key(&self, vm: &Vm, cursor: &mut usize) -> Result<Option<Value>> {
        let rest = self.slots.get(*cursor..).unwrap_or_default();
        let skipped = rest.iter().position(Slot::is_used);
        vm.spend(skipped.unwrap_or(rest.len()) / 16)?;
        Ok(skipped.map(|skipped| {
            *cursor += skipped + 1;
            rest[skipped].key.copy()
        }))
    }

    fn mask(&self) -> usize {
        self.slots.len().max(LEAST_SLOTS) - 1
    }

    /// The key's slot, or else the one that it would take.
    #[inline]
    fn find(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Result<usize, usize>> {
        let (mut probes, mut vacated) = (Probes::new(hash, self.mask()), None);
        loop {
            let index = probes.next();
            match self.slots.get(index) {
                Some(slot) if slot.is_used() => {
                    if slot.hash == hash && equal(vm, &slot.key, key)? {
                        return Ok(Ok(index));
                    }
                }
                Some(slot) if slot.hash != 0 => vacated = Some(index),
                _ => return Ok(Err(vacated.unwrap_or(index))),
            }
        }
    }

    pub fn has(&self, vm: &Vm, hash: u64, key: &Value) -> Result<bool> {
        Ok(self.find(vm, hash, key)?.is_ok())
    }

    pub fn insert(&mut self, vm: &Vm, hash: u64, key: &Value) -> Result<()> {
        let Err(index) = self.find(vm, hash, key)? else { return Ok(()) };
        if self.slots.is_empty() {
            self.slots.resize_with(LEAST_SLOTS, Slot::default);
        }
        let slot = &mut self.slots[index];
        let was_empty = std::mem::replace(&mut slot.hash, hash) == 0;
        slot.key.set(key.copy());
        self.used += 1;
        self.filled += usize::from(was_empty);
        if was_empty && is_crowded(self.filled, self.mask() + 1) {
            self.resize(vm, roomy(self.used))?;
        }
        Ok(())
    }

    pub fn remove(&mut self, vm: &Vm, hash: u64, key: &Value) -> Result<bool> {
        Ok(self.find(vm, hash, key)?.map(|index| self.vacate(index)).is_ok())
    }

    fn vacate(&mut self, index: usize) -> Value {
        self.used -= 1;
        self.slots[index].hash = u64::MAX;
        std::mem::take(&mut self.slots[index].key)
    }

    pub fn pop(&mut self, vm: &Vm) -> Result<Option<Value>> {
        for mut cursor in [self.finger & self.mask(), 0] {
            if self.next_key(vm, &mut cursor)?.is_some() {
                self.finger = cursor;
                return Ok(Some(self.vacate(cursor - 1)));
            }
        }
        Ok(None)
    }

    /// Takes the keys of `other`, and keeps its own finger.
    pub fn replace(&mut self, other: Self) {
        *self = Self { finger: self.finger, ..other };
    }

    fn resize(&mut self, vm: &Vm, more_than: usize) -> Result<()> {
        let size = slots_for(more_than);
        vm.afford(size, size_of::<Slot>())?;
        let slots = std::iter::repeat_with(Slot::default).take(size).collect();
        let old = std::mem::replace(&mut self.slots, slots);
        old.into_iter().filter(Slot::is_used).for_each(|slot| self.place(slot));
        self.filled = self.used;
        Ok(())
    }

    /// For a new key, where no slot is vacated.
    fn place(&mut self, slot: Slot) {
        let mut probes = Probes::new(slot.hash, self.mask());
        let mut index = probes.next();
        while self.slots[index].is_used() {
            index = probes.next();
        }
        self.slots[index] = slot;
    }

    fn reserve(&mut self, vm: &Vm, more: usize) -> Result<()> {
        if is_crowded(self.filled + more, self.mask() + 1) {
            self.resize(vm, (self.used + more) * 2)?;
        }
        Ok(())
    }

    fn scan(&self, vm: &Vm) -> Result<impl Iterator<Item = (u64, &Value)>> {
        vm.spend(self.slots.len() / 4)?;
        Ok(self.entries())
    }

    pub fn merge(&mut self, vm: &Vm, other: &Self) -> Result<()> {
        if other.used == 0 {
            return Ok(());
        }
        self.reserve(vm, other.used)?;
        let mut entries = other.scan(vm)?;
        if self.filled > 0 {
            return entries.try_for_each(|(hash, key)| self.insert(vm, hash, key));
        }
        if self.mask() == other.mask() && other.filled == other.used {
            self.slots.clone_from(&other.slots);
        } else {
            self.slots.resize_with(self.mask() + 1, Slot::default);
            entries.for_each(|(hash, key)| self.place(Slot { hash, key: key.copy() }));
        }
        (self.used, self.filled) = (other.used, other.used);
        Ok(())
    }

    pub fn copy(&self, vm: &Vm) -> Result<Self> {
        let mut copy = Self::default();
        copy.merge(vm, self)?;
        Ok(copy)
    }

    pub fn is_subset(&self, vm: &Vm, other: &Self) -> Result<bool> {
        if self.used > other.used {
            return Ok(false);
        }
        for (hash, key) in self.scan(vm)? {
            if !other.has(vm, hash, key)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The keys that pass `keep`, added in order to a new set.
    pub fn filtered(&self, vm: &Vm, keep: impl Fn(u64, &Value) -> Result<bool>) -> Result<Self> {
        let mut kept = Self::default();
        for (hash, key) in self.scan(vm)? {
            if keep(hash, key)? {
                kept.insert(vm, hash, key)?;
            }
        }
        Ok(kept)
    }

    /// Rebuilds the table if removals have left much of it vacated.
    pub fn tidy(&mut self, vm: &Vm) -> Result<()> {
        if self.filled - self.used > self.mask() / 4 {
            self.resize(vm, roomy(self.used))?;
        }
        Ok(())
    }
}

/// Adds the elements of `iterable`.
pub fn update(vm: &Vm, set: &Mutable<Set>, iterable: &Value) -> Result<()> {
    match iterable {
        Value::Set(other) | Value::Frozen(other) if std::rc::Rc::ptr_eq(set, other) => {
            return Ok(());
        }
        Value::Set(other) | Value::Frozen(other) => {
            return set.edit(|set| set.merge(vm, &other.borrow()));
        }
        Value::Dict(dict) if matches!(dict.borrow().flavour, Flavour::Plain) => {
            set.edit(|set| set.reserve(vm, dict.borrow().len()))?;
        }
        _ => {}
    }
    Iter::new(iterable)?.each(vm, |key| add(vm, set, &key))
}

pub fn add(vm: &Vm, set: &Mutable<Set>, key: &Value) -> Result<()> {
    let hash = hash(vm, key)?;
    set.edit(|set| set.insert(vm, hash, key))
}

/// The hash and the key to look for, where a set stands for the frozenset like it.
pub fn sought(vm: &Vm, key: &Value) -> Result<(u64, Value)> {
    let key = match key {
        Value::Set(set) => Value::Frozen(Heap::mutable(set.borrow().copy(vm)?)),
        _ => key.copy(),
    };
    Ok((hash(vm, &key)?, key))
}

impl Weigh for Set {
    fn weight(&self) -> usize {
        size_of_val(&*self.slots)
    }
}
