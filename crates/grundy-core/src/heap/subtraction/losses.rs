//! Who wins a subtraction game, at one bit a heap: the first of its [`Layers`].

use std::ops::{Range, RangeInclusive};

use super::amounts::AmountList;
use super::layers::Striker;
use crate::boards::ones;
use crate::heap::held_memory::HeldMemory;
use crate::heap::{HeapValues, SubtractionSet};
use crate::{Budget, Stop};

/// The most heaps that one step adds.
const LONGEST_BLOCK: usize = 1 << 20;

pub(in crate::heap) struct Losses {
    amounts: AmountList,
    words: Vec<u64>,
    memory: HeldMemory,
}

impl HeapValues {
    /// Whether the game's outcomes are quicker to compute without its values.
    pub fn has_quick_outcomes(&self) -> bool {
        self.losses.is_some()
    }

    /// If so, computes them up to `last_heap`. After a stop, those found so far remain.
    pub fn extend_outcomes_to(&mut self, last_heap: u64, budget: &Budget) -> Result<(), Stop> {
        while let Some(losses) = self.losses.as_mut().filter(|it| it.len() <= last_heap) {
            let len = usize::try_from(last_heap).ok().and_then(|last| last.checked_add(64));
            let len = len.filter(|len| len / 8 < budget.memory()).ok_or(Stop::Memory)? / 64 * 64;
            let (stepped, done) = (losses.advance(len, budget), losses.len());
            self.after_step(stepped, done, last_heap, budget)?;
        }
        Ok(())
    }

    /// Appends 0 for each loss and 1 for each win among `heaps`, as far as they have been computed.
    pub fn append_outcomes(&self, heaps: RangeInclusive<u64>, outcomes: &mut Vec<u32>) {
        let Some(losses) = self.losses.as_ref().filter(|it| *heaps.start() < it.len()) else {
            return;
        };
        let (first, last) =
            (*heaps.start() as usize, (*heaps.end()).min(losses.len() - 1) as usize);
        let start = outcomes.len();
        outcomes.resize(start + last + 1 - first, 1);
        for at in first / 64..=last / 64 {
            for heap in ones(losses.words[at]).map(|bit| 64 * at + bit) {
                if (first..=last).contains(&heap) {
                    outcomes[start + heap - first] = 0;
                }
            }
        }
    }
}

impl Losses {
    fn len(&self) -> u64 {
        64 * self.words.len() as u64
    }

    /// For a game where this is quicker than its values, which have no period and no long range.
    pub fn new(set: &SubtractionSet) -> Option<Self> {
        let has_ranges = !set.split_off_ranges(super::LONG_RANGE).0.is_empty();
        (set.largest().is_none() && !set.is_powers_of_two() && !has_ranges).then(|| Self {
            amounts: AmountList::new(set),
            words: Vec::new(),
            memory: HeldMemory::default(),
        })
    }

    /// A bit for each heap so far, set if the player to move loses.
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    pub fn append(&mut self, words: &[u64], budget: &Budget) -> Result<(), Stop> {
        let len = self.words.len() + words.len();
        self.memory.reserve(&mut self.words, len, budget)?;
        self.words.extend(words);
        Ok(())
    }

    /// Adds some heaps towards `len`.
    fn advance(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let first = 64 * self.words.len();
        let open = vec![u64::MAX; (len - first).min(LONGEST_BLOCK).div_ceil(64)];
        self.amounts.extend_below(first + 64 * open.len(), budget)?;
        let earlier = |heaps: Range<usize>, bits: &mut [[u8; 8]]| {
            let words = &self.words[heaps.start / 64..];
            bits.iter_mut().zip(words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        };
        let striker = Striker::new(&self.amounts.layers, first + 64 * open.len(), budget);
        let found = striker.next(first, &open, earlier, budget)?;
        self.append(&found, budget)
    }
}
