//! The two-way map between vertices and what the file calls them.

use std::borrow::Cow;
use std::hash::BuildHasher;

use grundy_core::{Budget, Lease, Stop};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::spelling::{plain, plain_number, tuple};

/// The names of a graph's vertices.
#[derive(Debug)]
pub struct Names(pub(super) Naming);

#[derive(Debug)]
pub(super) enum Naming {
    Numbers(Numbers),
    Words(Words),
}

impl Names {
    /// What the file calls `vertex`, which must be in the graph.
    pub fn name(&self, vertex: u32) -> Cow<'_, str> {
        match &self.0 {
            Naming::Numbers(numbers) => numbers.number(vertex).to_string().into(),
            Naming::Words(words) => words.get(vertex).into(),
        }
    }

    /// The vertex called `name`. Case matters.
    pub fn find(&self, name: &str) -> Option<u32> {
        let name = plain(name);
        match &self.0 {
            Naming::Numbers(numbers) => numbers.find(plain_number(name.trim())?),
            Naming::Words(words) => {
                let name = name.trim();
                let whole_tuple = || tuple(name).filter(|(_, length)| *length == name.len());
                words.find(name).or_else(|| words.find(&whole_tuple()?.0))
            }
        }
    }

    /// Each vertex with its name: numbers ascending, other names as the reader met them.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Cow<'_, str>)> {
        let vertices: Box<dyn Iterator<Item = u32>> = match &self.0 {
            Naming::Numbers(numbers @ Numbers { declared: Some(range), .. }) => {
                Box::new((range.first_listed..range.end).filter_map(|number| numbers.find(number)))
            }
            _ => Box::new(0..self.vertex_count() as u32),
        };
        vertices.map(|vertex| (vertex, self.name(vertex)))
    }

    pub(super) fn vertex_count(&self) -> usize {
        match &self.0 {
            Naming::Numbers(Numbers { declared: Some(range), .. }) => {
                (range.end - range.start) as usize
            }
            Naming::Numbers(numbers) => numbers.used.len(),
            Naming::Words(words) => words.len(),
        }
    }
}

/// The numbers `start..end` that a header makes vertices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Declared {
    pub start: u32,
    pub end: u32,
    /// 1 if the file could count from 0 or from 1: both 0 and n are then found, but n are listed.
    pub first_listed: u32,
}

/// Numbers that edges use come first, ascending; then the other declared ones, which are not stored.
#[derive(Debug)]
pub(super) struct Numbers {
    pub used: Vec<u32>,
    pub declared: Option<Declared>,
    pub _lease: Lease,
}

impl Numbers {
    fn find(&self, number: u32) -> Option<u32> {
        match self.used.binary_search(&number) {
            Ok(vertex) => Some(vertex as u32),
            Err(below) => {
                let range = self.declared.filter(|r| (r.start..r.end).contains(&number))?;
                Some(number - range.start + (self.used.len() - below) as u32)
            }
        }
    }

    fn number(&self, vertex: u32) -> u64 {
        if let Some(&number) = self.used.get(vertex as usize) {
            return number.into();
        }
        let start = self.declared.map_or(0, |range| range.start);
        let unshifted = u64::from(start) + u64::from(vertex) - self.used.len() as u64;
        // Each used number below the answer pushes it up by one.
        let (mut low, mut high) = (0, self.used.len());
        while low < high {
            let middle = low.midpoint(high);
            if u64::from(self.used[middle]) - middle as u64 <= unshifted {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        unshifted + low as u64
    }
}

/// Names stored end to end, since a `String` each would triple the memory.
#[derive(Debug)]
pub(super) struct Words {
    text: String,
    /// Name `v` is `text[bounds[v]..bounds[v + 1]]`.
    bounds: Vec<u32>,
    index: HashTable<u32>,
    hasher: DefaultHashBuilder,
    lease: Lease,
}

impl Words {
    pub fn new(budget: &Budget) -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
            index: HashTable::new(),
            hasher: DefaultHashBuilder::default(),
            lease: budget.lease(),
        }
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn get(&self, vertex: u32) -> &str {
        let vertex = vertex as usize;
        &self.text[self.bounds[vertex] as usize..self.bounds[vertex + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|vertex| self.get(vertex))
    }

    #[inline]
    pub fn find(&self, name: &str) -> Option<u32> {
        self.index.find(self.hasher.hash_one(name), |&vertex| self.get(vertex) == name).copied()
    }

    /// Adds a name that is not yet present.
    pub fn push(&mut self, name: &str, budget: &Budget) -> Result<u32, Stop> {
        let end = u32::try_from(self.text.len() + name.len())
            .map_err(|_| Stop::TooLarge("the vertex names must total less than 4 GiB"))?;
        if end as usize > self.text.capacity() {
            let extra = name.len().max(self.text.len() / 2);
            self.lease.grow(self.text.len() + extra - self.text.capacity())?;
            self.text.reserve_exact(extra);
        }
        if self.index.len() == self.index.capacity() {
            self.double_index(budget)?;
        }
        let vertex = self.len() as u32;
        self.text.push_str(name);
        self.bounds.push(end);
        self.index_name(vertex);
        Ok(vertex)
    }

    /// Rebuilding reads the names in order and never holds two tables, unlike a rehash.
    fn double_index(&mut self, budget: &Budget) -> Result<(), Stop> {
        /// Four for a bound, and five for a slot of a table that is at most 7/8 full.
        const BYTES_PER_NAME: usize = 10;
        let extra = self.len().max(14);
        self.lease.grow(extra * BYTES_PER_NAME)?;
        self.bounds.reserve_exact(extra);
        self.index = HashTable::new();
        self.index = HashTable::with_capacity(self.len() + extra);
        let mut meter = budget.meter("names");
        (0..self.len() as u32).try_for_each(|vertex| {
            self.index_name(vertex);
            meter.advance(1)
        })
    }

    fn index_name(&mut self, vertex: u32) {
        let hash = |&vertex: &u32| {
            let bounds = &self.bounds[vertex as usize..];
            self.hasher.hash_one(&self.text[bounds[0] as usize..bounds[1] as usize])
        };
        self.index.insert_unique(hash(&vertex), vertex, hash);
    }
}
