//! A table for positions of any type, in shards that each have a lock.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use hashbrown::{DefaultHashBuilder, HashMap};

use super::{Fact, TranspositionTable};
use crate::{Budget, Lease, Stop};

const SHARDS: usize = 32;

/// A [`TranspositionTable`] of any positions. It takes at most half of the budget's free memory.
pub struct HashTable<P> {
    shards: Vec<Mutex<Shard<P>>>,
    hasher: DefaultHashBuilder,
}

struct Shard<P> {
    /// Each fact, with the bytes that it costs.
    facts: HashMap<P, (Fact, usize)>,
    bytes: usize,
    most_bytes: usize,
    lease: Lease,
}

impl<P> Default for HashTable<P> {
    fn default() -> Self {
        Self { shards: Vec::new(), hasher: DefaultHashBuilder::default() }
    }
}

impl<P: Hash> HashTable<P> {
    fn shard(&self, position: &P) -> MutexGuard<'_, Shard<P>> {
        let shard = &self.shards[self.hasher.hash_one(position) as usize % SHARDS];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<P: Eq + Hash> Shard<P> {
    fn claim(&mut self, bytes: usize) -> bool {
        let total = self.bytes + bytes;
        let fits = total <= self.most_bytes && self.lease.resize(total).is_ok();
        self.bytes = if fits { total } else { self.bytes };
        fits
    }

    fn forget_cheaper_half(&mut self) {
        let mut doomed = [0; 64];
        self.facts.values().for_each(|(fact, _)| doomed[fact.work() as usize] += 1);
        let mut left = self.facts.len().div_ceil(2);
        for count in &mut doomed {
            *count = left.min(*count);
            left -= *count;
        }
        self.facts.retain(|_, (fact, bytes)| {
            let count = &mut doomed[fact.work() as usize];
            let is_kept = *count == 0;
            if !is_kept {
                *count -= 1;
                self.bytes -= *bytes;
            }
            is_kept
        });
    }
}

impl<P: Clone + Eq + Hash + Send> TranspositionTable<P> for HashTable<P> {
    fn get(&self, position: &P) -> Option<u32> {
        self.shard(position).facts.get(position)?.0.value()
    }

    fn add(&self, position: &P, footprint: usize, fact: Fact) {
        let mut shard = self.shard(position);
        if shard.facts.contains_key(position) {
            return;
        }
        // A map may be under half full.
        let bytes = 5 * size_of::<(P, (Fact, usize))>() / 2 + footprint;
        if !shard.claim(bytes) {
            shard.forget_cheaper_half();
            if !shard.claim(bytes) {
                return;
            }
        }
        shard.facts.insert(position.clone(), (fact, bytes));
    }

    fn prepare(&mut self, budget: &Budget) -> Result<(), Stop> {
        self.shards.resize_with(SHARDS, || {
            let lease = budget.lease();
            let most_bytes = lease.room() / 2 / SHARDS;
            Mutex::new(Shard { facts: HashMap::new(), bytes: 0, most_bytes, lease })
        });
        Ok(())
    }
}
