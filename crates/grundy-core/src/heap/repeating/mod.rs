//! Values of octal games whose last digits repeat, such as the all-but subtraction games.
//!
//! If the cycle has `c` digits, the takes in it leave from heap `n + c` all that they leave from
//! heap `n`, and `c` new remainders. So one growing set of values for each residue holds them all.

mod code;
mod moves;
mod period;

use std::collections::VecDeque;

pub use self::code::RepeatingCode;
use super::held_memory::HeldMemory;
use super::table::{Cell, ValueTable, with_cells};
use crate::{Budget, Stop};

/// Options tried in one step.
const STEP: usize = 1 << 20;

#[derive(Clone, Default)]
struct ValueSet {
    words: Vec<u64>,
    /// The least value that is not in it.
    mex: usize,
}

impl ValueSet {
    fn contains(&self, value: usize) -> bool {
        self.words.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
    }

    fn insert(&mut self, value: usize) {
        self.words.resize(self.words.len().max(value / 64 + 1), 0);
        self.words[value / 64] |= 1 << (value % 64);
        self.raise_mex();
    }

    fn add_all(&mut self, other: &Self) {
        self.words.resize(self.words.len().max(other.words.len()), 0);
        self.words.iter_mut().zip(&other.words).for_each(|(own, other)| *own |= other);
        self.raise_mex();
    }

    fn raise_mex(&mut self) {
        while self.contains(self.mex) {
            self.mex += 1;
        }
    }
}

pub(super) struct Repeating {
    code: RepeatingCode,
    /// How many heaps have been entered. After a resumed run, the table has more.
    entered: usize,
    /// By a heap's residue: the values that the repeating takes reach.
    reached: Vec<ValueSet>,
    /// The values of the splits of the latest heaps, the last first.
    splits: VecDeque<ValueSet>,
    memory: HeldMemory,
}

impl Repeating {
    pub fn new(code: &RepeatingCode) -> Self {
        Self {
            code: code.clone(),
            entered: 0,
            reached: vec![ValueSet::default(); code.cycle_length()],
            splits: VecDeque::new(),
            memory: HeldMemory::default(),
        }
    }

    /// Adds some values towards a table of `len`.
    pub fn advance(
        &mut self,
        table: &mut ValueTable,
        len: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (takes, mut work) = (self.code.start() + self.code.cycle_length(), 0);
        let sets = self.reached.len() + if self.code.splits() { takes } else { 0 };
        self.memory.resize(sets * table.bound() / 4, budget)?;
        let splits = usize::from(self.code.splits());
        while table.len() < len && work < STEP {
            if self.entered <= table.len() {
                self.enter(table);
            }
            if self.entered > table.len() {
                let value = self.next_value(table);
                work += value - self.reached[table.len() % self.reached.len()].mex;
                table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
            }
            work += 8 + takes + splits * self.entered;
        }
        Ok(())
    }

    /// Brings the sets up to the options of one more heap. The table must hold all smaller ones.
    fn enter(&mut self, table: &ValueTable) {
        let (heap, start, length) = (self.entered, self.code.start(), self.code.cycle_length());
        if self.code.splits() {
            let mut splits = ValueSet { words: vec![0; table.bound().div_ceil(64)], mex: 0 };
            with_cells!(table.cells(), values => for small in 1..=heap / 2 {
                let value = (values[small] ^ values[heap - small]).index();
                splits.words[value / 64] |= 1 << (value % 64);
            });
            self.splits.push_front(splits);
            self.splits.truncate(start + length);
        }
        let reached = &mut self.reached[heap % length];
        if heap >= start && self.code.allows(heap as u64, 0) {
            reached.insert(0);
        }
        for take in start..heap.min(start + length) {
            if self.code.allows(take as u64, 1) {
                reached.insert(table.get(heap - take) as usize);
            }
            if self.code.allows(take as u64, 2) {
                reached.add_all(&self.splits[take]);
            }
        }
        self.entered += 1;
    }

    fn next_value(&self, table: &ValueTable) -> usize {
        let heap = table.len();
        let reached = &self.reached[heap % self.reached.len()];
        let takes = |heaps| {
            (0..heap.min(self.code.start()))
                .filter(move |&take| self.code.allows(take as u64, heaps))
        };
        let emptied = self.code.allows(heap as u64, 0).then_some(0);
        let singles = takes(1).map(|take| table.get(heap - take) as usize).chain(emptied);
        let mut singles: Vec<_> = singles.filter(|&value| value >= reached.mex).collect();
        singles.sort_unstable();
        let splits: Vec<_> = takes(2).map(|take| &self.splits[take]).collect();
        let is_option = |value: &usize| {
            reached.contains(*value)
                || singles.binary_search(value).is_ok()
                || splits.iter().any(|splits| splits.contains(*value))
        };
        reached.mex + (reached.mex..).take_while(is_option).count()
    }
}
