//! Numbers for positions, so that engines store each one once.

use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::{Budget, Game, Lease, Stop};

/// Numbers items from 0 in the order first seen, each with a note of type `N`.
pub(crate) struct Index<T, N> {
    entries: Vec<(T, N)>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
    lease: Option<Lease>,
}

impl<T, N> Default for Index<T, N> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            table: HashTable::new(),
            hasher: Default::default(),
            lease: None,
        }
    }
}

impl<T: Clone + Eq + Hash, N> Index<T, N> {
    /// Engines use the numbers above this as markers.
    const CAPACITY: usize = u32::MAX as usize - 8;

    pub fn find(&self, item: &T) -> Option<u32> {
        self.table.find(self.hasher.hash_one(item), |&id| self.item(id) == item).copied()
    }

    pub fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The number of a position, which is added with `note` if it is new.
    #[inline]
    pub fn number(
        &mut self,
        position: &T,
        note: N,
        game: &impl Game<Position = T>,
        budget: &Budget,
    ) -> Result<u32, Stop> {
        self.find(position).map_or_else(
            || self.insert(position.clone(), note, game.footprint(position), budget),
            Ok,
        )
    }

    /// Adds an item that is not here yet, and that holds `footprint` bytes outside itself.
    pub fn insert(
        &mut self,
        item: T,
        note: N,
        footprint: usize,
        budget: &Budget,
    ) -> Result<u32, Stop> {
        if self.entries.len() == Self::CAPACITY {
            return Err(Stop::TooLarge("the search has more than 2^32 positions"));
        }
        // The table is at worst half full, and is held twice while it grows.
        self.charge(size_of::<(T, N)>() + 16 + footprint, budget)?;
        let id = self.entries.len() as u32;
        let hash = self.hasher.hash_one(&item);
        self.entries.push((item, note));
        let (entries, hasher) = (&self.entries, &self.hasher);
        self.table.insert_unique(hash, id, |&id| hasher.hash_one(&entries[id as usize].0));
        Ok(id)
    }

    /// Counts memory that lives as long as the index.
    pub fn charge(&mut self, bytes: usize, budget: &Budget) -> Result<(), Stop> {
        self.lease.get_or_insert_with(|| budget.lease()).grow(bytes)
    }

    pub fn item(&self, id: u32) -> &T {
        &self.entries[id as usize].0
    }

    pub fn note(&self, id: u32) -> &N {
        &self.entries[id as usize].1
    }

    pub fn note_mut(&mut self, id: u32) -> &mut N {
        &mut self.entries[id as usize].1
    }
}
