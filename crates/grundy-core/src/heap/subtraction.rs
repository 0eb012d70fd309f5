//! Values of subtraction games.
//!
//! A long range of amounts reaches a window of heaps that slides by one each step, so counting the
//! values in it costs the same whatever its length. The other amounts are tried one by one.
//! Where there are many, the large ones are tried for a block of heaps at once, since their options
//! are neighbours in memory.

use std::iter::Peekable;
use std::ops::{Range, RangeInclusive};

use super::SubtractionSet;
use super::claim::Claim;
use super::subtraction_set::Amounts;
use super::table::{Cell, Table, with_cells};
use super::values::Report;
use crate::{Budget, Stop};

/// Shorter ranges are cheaper to try in full than to slide.
const LONG_RANGE: u64 = 16;
/// Options tried between reports.
const REPORT_EVERY: usize = 1 << 20;

pub(super) struct Subtraction {
    ranges: Vec<RangeInclusive<u64>>,
    windows: Multiset,
    /// The amounts outside `ranges` that the heaps so far allow.
    amounts: Vec<usize>,
    later_amounts: Peekable<Amounts>,
    /// By value, whether one of `amounts` leads to it. All false between heaps.
    reached: Vec<bool>,
    block: Block,
    amounts_claim: Claim,
    values_claim: Claim,
}

impl Subtraction {
    pub fn new(set: &SubtractionSet) -> Self {
        let (ranges, rest) = set.split_off_ranges(LONG_RANGE);
        Self {
            ranges,
            windows: Multiset::default(),
            amounts: Vec::new(),
            later_amounts: rest.amounts().peekable(),
            reached: Vec::new(),
            block: Block::default(),
            amounts_claim: Claim::default(),
            values_claim: Claim::default(),
        }
    }

    pub fn extend(
        &mut self,
        table: &mut Table,
        len: usize,
        budget: &Budget,
        report: Report,
    ) -> Result<(), Stop> {
        let mut work = 0;
        for heap in table.len()..len {
            work += 8 + self.amounts.len() + self.ranges.len();
            if work >= REPORT_EVERY {
                work = 0;
                report(heap)?;
            }
            if self.later_amounts.peek() == Some(&(heap as u64)) {
                let count = self.amounts.len() + 1;
                self.amounts_claim.reserve(&mut self.amounts, count, budget)?;
                self.amounts.push(heap);
                self.later_amounts.next();
            }
            let value = with_cells!(table.cells(), values => self.next_value(values));
            self.make_room_for(value, budget)?;
            table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
            self.slide_windows(table);
        }
        Ok(())
    }

    fn next_value<T: Cell>(&mut self, values: &[T]) -> usize {
        let heap = values.len();
        if !self.block.heaps.contains(&heap) {
            self.block.start(values, &self.amounts, self.reached.len());
        }
        let [before, after] =
            [&self.amounts[..self.block.amounts.start], &self.amounts[self.block.amounts.end..]];
        let options = || before.iter().chain(after).map(|amount| values[heap - amount].index());
        let reached = &mut self.reached[..];
        options().for_each(|option| reached[option] = true);
        let mut value = self.windows.first_absent(0);
        while reached.get(value) == Some(&true) || self.block.reaches(heap, value) {
            value = self.windows.first_absent(value + 1);
        }
        options().for_each(|option| reached[option] = false);
        value
    }

    fn make_room_for(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        if value >= self.reached.len() {
            let bound = (value + 1).next_power_of_two();
            self.values_claim.resize(bound.saturating_mul(size_of::<usize>() + 2), budget)?;
            self.reached.resize(bound, false);
            self.windows.grow(bound);
        }
        Ok(())
    }

    /// Moves each window to the options of the first heap past `table`.
    fn slide_windows(&mut self, table: &Table) {
        let heap = table.len() as u64;
        for range in self.ranges.iter().take_while(|range| *range.start() <= heap) {
            self.windows.insert(table.get((heap - range.start()) as usize) as usize);
            if let Some(leaving) = (heap - 1).checked_sub(*range.end()) {
                self.windows.remove(table.get(leaving as usize) as usize);
            }
        }
    }
}

/// What some of the amounts reach from a few consecutive heaps.
#[derive(Default)]
struct Block {
    heaps: Range<usize>,
    /// Indices into the list of amounts.
    amounts: Range<usize>,
    /// By value, then by heap.
    reached: Vec<[bool; Self::HEAPS]>,
}

impl Block {
    const HEAPS: usize = 32;
    /// With more values than this, a block would not stay in the cache.
    const MOST_VALUES: usize = 4096;

    /// Begins at the first heap past `values`, which are below `bound`.
    fn start<T: Cell>(&mut self, values: &[T], amounts: &[usize], bound: usize) {
        self.heaps = values.len()..values.len() + Self::HEAPS;
        self.amounts = amounts.partition_point(|&amount| amount < Self::HEAPS)..amounts.len();
        self.reached.clear();
        if bound > Self::MOST_VALUES.min(16 * self.amounts.len()) {
            self.amounts = 0..0;
            return;
        }
        self.reached.resize(bound.max(1 << u8::BITS), [false; Self::HEAPS]);
        // A length that the compiler can see spares byte values their bounds checks.
        let reached = &mut self.reached[..bound.max(1 << u8::BITS)];
        for amount in &amounts[self.amounts.clone()] {
            for (heap, option) in values[values.len() - amount..][..Self::HEAPS].iter().enumerate()
            {
                reached[option.index()][heap] = true;
            }
        }
    }

    fn reaches(&self, heap: usize, value: usize) -> bool {
        self.reached.get(value).is_some_and(|heaps| heaps[heap - self.heaps.start])
    }
}

/// Counts of values, under a 64-way tree of bits that finds an absent value in a few steps.
#[derive(Default)]
struct Multiset {
    counts: Vec<usize>,
    /// A bit of level 0 is set if its value is present; higher up, if its word below is full.
    levels: Vec<Vec<u64>>,
}

impl Multiset {
    fn grow(&mut self, bound: usize) {
        self.counts.resize(bound, 0);
        self.levels = vec![pack(self.counts.iter().map(|&count| count > 0))];
        while let Some(top) = self.levels.last().filter(|top| top.len() > 1) {
            self.levels.push(pack(top.iter().map(|&word| word == u64::MAX)));
        }
    }

    fn insert(&mut self, value: usize) {
        self.counts[value] += 1;
        let mut at = value;
        for level in &mut self.levels {
            level[at / 64] |= 1 << (at % 64);
            at /= 64;
            if level[at] != u64::MAX {
                break;
            }
        }
    }

    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            let mut at = value;
            for level in &mut self.levels {
                level[at / 64] &= !(1 << (at % 64));
                at /= 64;
            }
        }
    }

    #[inline]
    fn first_absent(&self, from: usize) -> usize {
        if self.counts.get(from).is_none_or(|&count| count == 0) {
            return from;
        }
        self.first_clear_bit(0, from)
    }

    /// Bits past the end of a level count as clear.
    fn first_clear_bit(&self, level: usize, from: usize) -> usize {
        let word = |at| self.levels.get(level).and_then(|words| words.get(at)).map_or(0, |&w| w);
        let clear_here: u64 = !word(from / 64) >> (from % 64);
        if clear_here != 0 {
            return from + clear_here.trailing_zeros() as usize;
        }
        let at = self.first_clear_bit(level + 1, from / 64 + 1);
        at * 64 + word(at).trailing_ones() as usize
    }
}

fn pack(bits: impl ExactSizeIterator<Item = bool>) -> Vec<u64> {
    let mut words = vec![0; bits.len().div_ceil(64)];
    for (at, bit) in bits.enumerate() {
        words[at / 64] |= u64::from(bit) << (at % 64);
    }
    words
}
