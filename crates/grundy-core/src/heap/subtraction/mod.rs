//! Values of subtraction games.
//!
//! A long range of amounts reaches a window of heaps that slides by one each step, so counting the
//! values in it costs the same whatever its length. The other amounts are tried one by one.
//! Where there are many, the large ones are tried for a [`block`] of heaps at once, or the values are
//! found in [`layers`].

mod amounts;
mod block;
mod layers;
mod losses;
mod multiset;

use std::ops::{Range, RangeInclusive};

use self::amounts::AmountList;
use self::block::Block;
use self::layers::set_bits;
pub(super) use self::losses::Losses;
use self::multiset::Multiset;
use super::SubtractionSet;
use super::held_memory::HeldMemory;
use super::kernel::Kernel;
use super::table::{Cell, ValueTable, with_cells};
use crate::{Budget, Stop};

/// Shorter ranges are cheaper to try in full than to slide.
const LONG_RANGE: u64 = 16;
/// Options tried in one step.
const STEP: usize = 1 << 20;
/// Layers pay for a block of heaps between these lengths, with at least so many amounts and with
/// values below that bound.
const LAYERED_BLOCKS: RangeInclusive<usize> = 1 << 10..=1 << 20;
const FEWEST_LAYERED_AMOUNTS: usize = 48;
const LARGEST_LAYERED_BOUND: usize = 1024;

pub(super) struct Subtraction {
    ranges: Vec<RangeInclusive<u64>>,
    windows: Multiset,
    /// The heap whose options the windows hold.
    windows_heap: usize,
    /// The amounts outside `ranges`.
    amounts: AmountList,
    /// By value, whether one of `amounts` leads to it. All false between heaps.
    reached: Vec<bool>,
    block: Block,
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
            block: Block::default(),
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
            if heap.is_multiple_of(64)
                && self.ranges.is_empty()
                && self.amounts.listed.len() >= FEWEST_LAYERED_AMOUNTS
                && self.layers_are_quicker(table.bound())
                && let block = (len - heap).min(heap).min(*LAYERED_BLOCKS.end())
                && LAYERED_BLOCKS.contains(&block)
            {
                return self.add_layered(table, block.div_ceil(64), budget);
            }
            work += 8 + self.amounts.listed.len() + self.ranges.len();
            self.make_room_for(table.bound(), budget)?;
            while self.windows_heap < heap && !self.ranges.is_empty() {
                self.slide_windows(table);
            }
            let value =
                with_cells!(table.cells(), values => self.next_value(values, table.largest()));
            table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
        }
        Ok(())
    }

    /// A vector kernel collects values that fit a byte more quickly, unless they are very few.
    fn layers_are_quicker(&self, bound: usize) -> bool {
        let is_vectorised = !matches!(self.amounts.layers.kernel, Kernel::Portable);
        bound <= LARGEST_LAYERED_BOUND && !(is_vectorised && (32..=256).contains(&bound))
    }

    /// Adds 64 heaps for each of `words`.
    fn add_layered(
        &mut self,
        table: &mut ValueTable,
        words: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (first, mut lease) = (table.len(), budget.lease());
        lease.resize(64 * words * size_of::<u32>())?;
        self.amounts.extend_below(first + 64 * words, budget)?;
        let (mut open, mut block) = (vec![u64::MAX; words], vec![0; 64 * words]);
        let (layers, mut value) = (&self.amounts.layers, 0);
        while open.iter().any(|&word| word != 0) {
            let earlier = |heaps: Range<usize>, bits: &mut [[u8; 8]]| {
                with_cells!(table.cells(), values => {
                    layers.kernel.equal_bits(&values[heaps], value, bits);
                });
            };
            for (word, found) in layers.next(first, &open, earlier, budget)?.into_iter().enumerate()
            {
                open[word] &= !found;
                set_bits(found).for_each(|bit| block[64 * word + bit] = value);
            }
            value += 1;
        }
        block.into_iter().try_for_each(|value| table.push(value, budget))
    }

    fn next_value<T: Cell>(&mut self, values: &[T], largest: usize) -> usize {
        let heap = values.len();
        let amounts = &self.amounts.listed[..];
        let amounts = match amounts.last() {
            // A block of layers that was stopped leaves amounts that are too large.
            Some(&last) if last > heap => &amounts[..amounts.partition_point(|&it| it <= heap)],
            _ => amounts,
        };
        if !self.block.heaps.contains(&heap) {
            self.block.start(values, amounts, largest, self.amounts.layers.kernel);
        }
        let [before, after] =
            [&amounts[..self.block.amounts.start], &amounts[self.block.amounts.end..]];
        let options = || before.iter().chain(after).map(|amount| values[heap - amount].index());
        let reached = &mut self.reached[..];
        options().for_each(|option| reached[option] = true);
        let mut value = 0;
        loop {
            let unblocked = self.block.first_absent(heap, value);
            value = self.windows.first_absent(unblocked);
            if reached.get(value) == Some(&true) {
                value += 1;
            } else if value == unblocked {
                break;
            }
        }
        options().for_each(|option| reached[option] = false);
        value
    }

    fn make_room_for(&mut self, bound: usize, budget: &Budget) -> Result<(), Stop> {
        if bound > self.reached.len() {
            self.memory.resize(bound.saturating_mul(size_of::<usize>() + 2), budget)?;
            self.reached.resize(bound, false);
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
