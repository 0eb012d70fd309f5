//! Dicts in the order of insertion, with `Counter` and `defaultdict` as flavours.

use hashbrown::HashTable;

use super::Value;
use super::compare::equal;
use super::hash::hash;
use super::heap::{Mutable, Weigh};
use crate::error::Result;
use crate::machine::Vm;

#[derive(Clone, Default)]
pub enum Flavour {
    #[default]
    Plain,
    Counter,
    /// With its factory.
    Default(Value),
}

/// What a view shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Keys,
    Values,
    Items,
}

#[derive(Clone)]
pub struct Entry {
    pub hash: u64,
    pub key: Value,
    pub value: Value,
}

#[derive(Clone, Default)]
pub struct Dict {
    pub flavour: Flavour,
    /// Counts changes to the keys, which iterators must notice.
    pub version: u64,
    entries: Vec<Option<Entry>>,
    /// No entry lies before this.
    first: usize,
    indices: HashTable<usize>,
}

/// The table wants good high bits, which Python's hashes of small integers lack.
fn spread(hash: u64) -> u64 {
    let product = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl Dict {
    pub fn new(flavour: Flavour) -> Self {
        Self { flavour, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    pub fn is_counter(&self) -> bool {
        matches!(self.flavour, Flavour::Counter)
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries[self.first..].iter().flatten()
    }

    /// The next entry from one end. `cursor` starts at 0.
    pub fn next_entry(&self, cursor: &mut usize, backwards: bool) -> Option<&Entry> {
        let entries = &self.entries[self.first..];
        while *cursor < entries.len() {
            *cursor += 1;
            let index = if backwards { entries.len() - *cursor } else { *cursor - 1 };
            if let Some(entry) = &entries[index] {
                return Some(entry);
            }
        }
        None
    }

    fn find(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<(usize, &Entry)>> {
        for &index in self.indices.iter_hash(spread(hash)) {
            if let Some(entry) = &self.entries[index]
                && entry.hash == hash
                && equal(vm, &entry.key, key)?
            {
                return Ok(Some((index, entry)));
            }
        }
        Ok(None)
    }

    pub fn get(&self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<Value>> {
        Ok(self.find(vm, hash, key)?.map(|(_, entry)| entry.value.copy()))
    }

    pub fn insert(&mut self, vm: &Vm, hash: u64, key: &Value, value: Value) -> Result<()> {
        if let Some((index, _)) = self.find(vm, hash, key)?
            && let Some(entry) = &mut self.entries[index]
        {
            entry.value.set(value);
            return Ok(());
        }
        if self.entries.len() == self.entries.capacity() {
            vm.afford(self.entries.len(), size_of::<Entry>())?;
        }
        self.entries.push(Some(Entry { hash, key: key.copy(), value }));
        self.index(self.entries.len() - 1);
        self.version += 1;
        Ok(())
    }

    fn index(&mut self, index: usize) {
        let hash = |&at: &usize| self.entries[at].as_ref().map_or(0, |entry| spread(entry.hash));
        self.indices.insert_unique(hash(&index), index, hash);
    }

    pub fn remove(&mut self, vm: &Vm, hash: u64, key: &Value) -> Result<Option<Value>> {
        let index = self.find(vm, hash, key)?.map(|(index, _)| index);
        Ok(index.and_then(|index| self.remove_at(index)).map(|entry| entry.value))
    }

    pub fn pop_first(&mut self) -> Option<Entry> {
        self.remove_at(self.first)
    }

    pub fn pop_last(&mut self) -> Option<Entry> {
        self.remove_at(self.entries.len().checked_sub(1)?)
    }

    fn remove_at(&mut self, index: usize) -> Option<Entry> {
        let entry = self.entries.get_mut(index)?.take()?;
        self.indices.find_entry(spread(entry.hash), |&at| at == index).ok()?.remove();
        self.version += 1;
        if self.entries.len() > 2 * self.len() {
            self.entries.retain(Option::is_some);
            (self.indices, self.first) = (HashTable::with_capacity(self.entries.len()), 0);
            (0..self.entries.len()).for_each(|index| self.index(index));
        }
        while self.entries.pop_if(|entry| entry.is_none()).is_some() {}
        self.first += self.entries[self.first..].iter().take_while(|each| each.is_none()).count();
        Some(entry)
    }

    /// Takes the entries of `other`, and keeps its own flavour.
    pub fn replace(&mut self, other: Self) {
        *self = Self { flavour: self.flavour.clone(), version: self.version + 1, ..other };
    }

    pub fn copy(&self, vm: &Vm) -> Result<Self> {
        vm.afford(self.entries.len(), size_of::<Entry>())?;
        Ok(self.clone())
    }
}

impl Entry {
    pub fn part(&self, part: Part) -> Value {
        match part {
            Part::Keys => self.key.copy(),
            Part::Values => self.value.copy(),
            Part::Items => Value::pair(self.key.copy(), self.value.copy()),
        }
    }
}

pub fn lookup(vm: &Vm, dict: &Mutable<Dict>, key: &Value) -> Result<Option<Value>> {
    dict.borrow().get(vm, hash(vm, key)?, key)
}

pub fn store(vm: &Vm, dict: &Mutable<Dict>, key: &Value, value: Value) -> Result<()> {
    let hash = hash(vm, key)?;
    dict.edit(|dict| dict.insert(vm, hash, key, value))
}

pub fn remove(vm: &Vm, dict: &Mutable<Dict>, key: &Value) -> Result<Option<Value>> {
    let hash = hash(vm, key)?;
    dict.edit(|dict| dict.remove(vm, hash, key))
}

impl Weigh for Dict {
    fn weight(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>() + self.indices.allocation_size()
    }
}
