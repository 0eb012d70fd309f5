//! Hexadecimal games, in which a move may leave three heaps.

mod code;
mod lifting;
mod saltus;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

pub use self::code::HexCode;
pub(super) use self::saltus::prove_saltus;
use super::held_memory::HeldMemory;
use super::table::{Cell, ValueTable, with_cells};
use crate::{Budget, Stop};

/// Words combined in one step.
const STEP: usize = 1 << 20;

/// A bit for each value, in a power of 2 of words.
type ValueSet = Vec<u64>;

/// Computes values from the sets of values that each total's splits have. A split in three is one
/// part and a split in two of the rest, so a heap costs a set operation for each part, and not a step
/// for each pair of parts.
pub(super) struct Hex {
    code: HexCode,
    /// By total, the values of its splits in two.
    pairs: Vec<ValueSet>,
    /// The same for splits in three, from the latest total back as far as a take reaches.
    triples: VecDeque<ValueSet>,
    bytes: usize,
    memory: HeldMemory,
}

impl Hex {
    pub fn new(code: &HexCode) -> Self {
        let (pairs, triples) = Default::default();
        Self { code: code.clone(), pairs, triples, bytes: 0, memory: HeldMemory::default() }
    }

    /// Does some work towards a table of `len`.
    pub fn advance(
        &mut self,
        table: &mut ValueTable,
        len: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut work = 0;
        while table.len() < len && work < STEP {
            let (total, words) = (self.pairs.len(), table.bound().div_ceil(64));
            work += 8 + total;
            if total > table.len() {
                let value = with_cells!(table.cells(), values => self.next_value(values, words));
                table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
                continue;
            }
            let bytes = self.bytes + 8 * words + 2 * size_of::<ValueSet>();
            self.memory.resize(bytes + 8 * words * (self.code.largest_take() + 65), budget)?;
            self.bytes = bytes;
            // After a restored table, only the last totals are ever split in three.
            let is_in_reach = total + self.code.largest_take() >= table.len();
            with_cells!(table.cells(), values => {
                self.pairs.push(pairs(values, total, words));
                if is_in_reach {
                    work += total * words;
                    self.triples.push_front(triples(values, &self.pairs, total, words));
                    self.triples.truncate(self.code.largest_take() + 1);
                }
            });
        }
        Ok(())
    }

    fn next_value<T: Cell>(&self, values: &[T], words: usize) -> usize {
        let heap = values.len();
        let takes = |heaps| self.code.takes_leaving(heaps).take_while(|&take| take <= heap);
        let mut reached = vec![0; words];
        let whole = takes(0).filter(|&take| take == heap).map(|_| 0);
        let shrunk = takes(1).filter(|&take| take < heap).map(|take| values[heap - take].index());
        whole.chain(shrunk).for_each(|value| insert(&mut reached, value));
        let split = takes(2).map(|take| &self.pairs[heap - take]);
        for set in split.chain(takes(3).map(|take| &self.triples[take])) {
            reached.iter_mut().zip(set).for_each(|(word, more)| *word |= more);
        }
        let full = reached.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full + reached.get(full).map_or(0, |word| word.trailing_ones() as usize)
    }
}

fn insert(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

fn pairs<T: Cell>(values: &[T], total: usize, words: usize) -> ValueSet {
    let mut set = vec![0; words];
    (1..=total / 2)
        .for_each(|part| insert(&mut set, (values[part] ^ values[total - part]).index()));
    set
}

fn triples<T: Cell>(values: &[T], pairs: &[ValueSet], total: usize, words: usize) -> ValueSet {
    // A value's high bits move whole words. The parts that agree in the low bits share the rest.
    let mut by_low_bits = vec![0; 64 * words];
    for part in 1..=total / 3 {
        let value = values[part].index();
        let union = &mut by_low_bits[value % 64 * words..][..words];
        for (at, word) in pairs[total - part].iter().enumerate() {
            union[at ^ (value / 64)] |= word;
        }
    }
    let mut set = vec![0; words];
    for (low_bits, union) in by_low_bits.chunks(words).enumerate() {
        set.iter_mut().zip(union).for_each(|(word, &more)| *word |= xor_each(more, low_bits));
    }
    set
}

/// Moves each bit `i` of `word` to `i ^ change`.
fn xor_each(word: u64, change: usize) -> u64 {
    (0..6).map(|level| 1 << level).filter(|side| change & side != 0).fold(word, |word, side| {
        let low_halves = u64::MAX / ((1 << side) + 1);
        (word & low_halves) << side | (word >> side) & low_halves
    })
}
