//! A hash map whose keys all have the same number of integers, stored end to end.

use std::hash::{BuildHasher, Hasher};

use grundy_core::{Budget, Stop};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::account::Account;

pub struct PointMap<T> {
    width: usize,
    keys: Vec<i64>,
    /// In the order of insertion.
    pub values: Vec<T>,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
    pub account: Account,
}

impl<T> PointMap<T> {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            keys: Vec::new(),
            values: Vec::new(),
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            account: Account::default(),
        }
    }

    pub fn keys(&self) -> std::slice::ChunksExact<'_, i64> {
        self.keys.chunks_exact(self.width)
    }

    /// The key's place in `values`.
    #[inline]
    pub fn find(&self, key: &[i64]) -> Option<usize> {
        let matches =
            |&entry: &u32| self.keys[entry as usize * self.width..][..self.width].iter().eq(key);
        self.index.find(hash(&self.hasher, key), matches).map(|&entry| entry as usize)
    }

    /// Adds a key that is not yet present, and gives its place.
    pub fn insert(&mut self, key: &[i64], value: T, budget: &Budget) -> Result<usize, Stop> {
        let entry = u32::try_from(self.values.len()).map_err(|_| Stop::Memory)?;
        self.account.reserve(&mut self.keys, self.width, budget)?;
        self.account.reserve(&mut self.values, 1, budget)?;
        if self.index.len() == self.index.capacity() {
            // The index is about to double.
            self.account.grow(self.index.allocation_size().max(64), budget)?;
        }
        self.keys.extend_from_slice(key);
        self.values.push(value);
        self.index.insert_unique(hash(&self.hasher, key), entry, |&entry| {
            hash(&self.hasher, &self.keys[entry as usize * self.width..][..self.width])
        });
        Ok(entry as usize)
    }
}

#[inline]
fn hash(builder: &DefaultHashBuilder, key: &[i64]) -> u64 {
    let mut hasher = builder.build_hasher();
    key.iter().for_each(|&number| hasher.write_i64(number));
    hasher.finish()
}
