//! Values of subtraction games.
//!
//! A long range of amounts reaches a window of heaps that slides by one each step, so counting the
//! values in it costs the same whatever its length. The other amounts are tried one by one.
//! Where there are more of those, they are tried for a row of heaps at once by a [`Sieve`], or the
//! values are found in [`layers`] if there are very few.

mod amounts;
mod layers;
mod losses;
mod members;
mod multiset;

use std::ops::{Range, RangeInclusive};

use self::amounts::AmountList;
use self::layers::Striker;
pub(super) use self::losses::Losses;
use self::multiset::Multiset;
use super::SubtractionSet;
use super::held_memory::HeldMemory;
use super::sieve::{self, Coding, Move, Sieve};
use super::table::{Cell, ValueTable, with_cells};
use crate::boards::ones;
use crate::{Budget, Stop};

/// Shorter ranges are cheaper to try in full than to slide.
const LONG_RANGE: u64 = 16;
/// Options tried in one step.
const STEP: usize = 1 << 20;
/// Layers pay for a block of heaps between these lengths, with at least so many amounts and with
/// values below that bound.
const LAYERED_BLOCKS: RangeInclusive<usize> = 1 << 10..=1 << 20;
const FEWEST_LAYERED_AMOUNTS: usize = 48;
const LARGEST_LAYERED_BOUND: usize = 16;
/// A sieve pays for a run of heaps between these lengths.
const SIEVED_RUNS: RangeInclusive<usize> = 1 << 8..=1 << 20;

pub(super) struct Subtraction {
    ranges: Vec<RangeInclusive<u64>>,
    windows: Multiset,
    /// The heap whose options the windows hold.
    windows_heap: usize,
    /// The amounts outside `ranges`.
    amounts: AmountList,
    /// By value, one more than the last heap from which one of `amounts` leads to it.
    reached: Vec<usize>,
    memory: HeldMemory,
}

impl Subtraction {
    pub fn new(set: &SubtractionSet) -> Self {
        let (ranges, rest) = set.split_off_ranges(LONG_RANGE);
        Self {
            ranges,
            windows: Multiset::default(),
            windows_heap: 0,
            amounts: AmountList::new(&rest),
            reached: Vec::new(),
            memory: HeldMemory::default(),
        }
    }

    /// Adds some values towards a table of `len`, and perhaps a few past it.
    pub fn advance(
        &mut self,
        table: &mut ValueTable,
        len: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut work = 0;
        while table.len() < len && work < STEP {
            let heap = table.len();
            self.amounts.extend_below(heap + 1, budget)?;
            let block = (len - heap).min(heap).min(*LAYERED_BLOCKS.end());
            let suits_layers = self.ranges.is_empty()
                && self.amounts.listed.len() >= FEWEST_LAYERED_AMOUNTS
                && table.bound() <= LARGEST_LAYERED_BOUND
                && LAYERED_BLOCKS.contains(&block);
            if suits_layers && heap.is_multiple_of(64) {
                return self.add_layered(table, block.div_ceil(64), budget);
            }
            if work == 0 && !suits_layers && SIEVED_RUNS.contains(&block) && self.suits_sieve(table)
            {
                match self.add_sieved(
                    table,
                    block.min(heap / 4).min(budget.memory() / 64 + 1),
                    budget,
                ) {
                    // One heap at a time needs no memory but the table's.
                    Err(Stop::Memory) => {}
                    added => return added,
                }
            }
            if work > 0 && heap.is_power_of_two() {
                break;
            }
            work += 8 + self.amounts.listed.len() + self.ranges.len();
            self.make_room_for(table.bound(), budget)?;
            while self.windows_heap < heap && !self.ranges.is_empty() {
                self.slide_windows(table);
            }
            let value = with_cells!(table.cells(), values => self.next_value(values));
            table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
        }
        Ok(())
    }

    /// Whether the values are small enough, and the ranges add few amounts to the others.
    fn suits_sieve(&self, table: &ValueTable) -> bool {
        let in_ranges =
            self.ranges.iter().map(|it| it.end() - it.start()).fold(0, u64::saturating_add);
        table.bound() <= sieve::LARGEST_BOUND && in_ranges <= 4 * self.amounts.listed.len() as u64
    }

    fn add_sieved(
        &mut self,
        table: &mut ValueTable,
        count: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let heaps = table.len()..table.len() + count;
        self.amounts.extend_below(heaps.end, budget)?;
        let in_ranges = self.ranges.iter().cloned().flatten().map_while(|it| it.try_into().ok());
        let amounts =
            self.amounts.listed.iter().copied().chain(in_ranges).filter(|&it| it < heaps.end);
        let mut moves: Vec<_> = amounts.map(|distance| Move { distance, added: 0 }).collect();
        moves.sort();
        moves.dedup();
        // Values rise slowly, and one that the vectors miss costs a cache line for each amount.
        let (bound, usual_bound) = (table.bound(), table.largest() + table.largest() / 32 + 1);
        let kernel = self.amounts.layers.kernel;
        let sieve = Sieve { moves: &moves, coding: Coding::Whole, bound, usual_bound, kernel };
        let (values, _) = sieve.run(heaps, (&mut &*table, &[]), (), budget)?;
        table.extend(&values, budget)?;
        budget.spend(values.len() as u64 * (16 + moves.len() as u64) / (STEP as u64 / 512))
    }

    /// Adds 64 heaps for each of `words`.
    fn add_layered(
        &mut self,
        table: &mut ValueTable,
        words: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (first, mut lease) = (table.len(), budget.lease());
        lease.resize(64 * words * size_of::<u16>())?;
        self.amounts.extend_below(first + 64 * words, budget)?;
        let (mut open, mut block) = (vec![u64::MAX; words], vec![0; 64 * words]);
        let (layers, mut value) = (&self.amounts.layers, 0);
        let striker = Striker::new(layers, first + 64 * words, budget);
        while open.iter().any(|&word| word != 0) {
            let earlier = |heaps: Range<usize>, bits: &mut [[u8; 8]]| {
                let mut values = Vec::new();
                for (first, bits) in heaps.step_by(1 << 12).zip(bits.chunks_mut(1 << 6)) {
                    values.clear();
                    table.copy(first..first + 64 * bits.len(), &mut values);
                    layers.kernel.equal_bits(&values, value, bits);
                }
            };
            for (word, found) in
                striker.next(first, &open, earlier, budget)?.into_iter().enumerate()
            {
                open[word] &= !found;
                ones(found).for_each(|bit| block[64 * word + bit] = value);
            }
            value += 1;
        }
        table.extend(&block, budget)
    }

    fn next_value<T: Cell>(&mut self, values: &[T]) -> usize {
        let heap = values.len();
        // A run that was stopped leaves amounts that are too large.
        for amount in self.amounts.listed.iter().take_while(|&&amount| amount <= heap) {
            self.reached[values[heap - amount].index()] = heap + 1;
        }
        let mut value = self.windows.first_absent(0);
        while self.reached.get(value) == Some(&(heap + 1)) {
            value = self.windows.first_absent(value + 1);
        }
        value
    }

    fn make_room_for(&mut self, bound: usize, budget: &Budget) -> Result<(), Stop> {
        if bound > self.reached.len() {
            self.memory.resize(bound.saturating_mul(2 * size_of::<usize>() + 1), budget)?;
            self.reached.resize(bound, 0);
            self.windows.grow(bound);
        }
        Ok(())
    }

    /// Moves each window to the options of the next heap.
    fn slide_windows(&mut self, table: &ValueTable) {
        self.windows_heap += 1;
        let heap = self.windows_heap as u64;
        for range in self.ranges.iter().take_while(|range| *range.start() <= heap) {
            self.windows.insert(table.get((heap - range.start()) as usize) as usize);
            if let Some(leaving) = (heap - 1).checked_sub(*range.end()) {
                self.windows.remove(table.get(leaving as usize) as usize);
            }
        }
    }
}
