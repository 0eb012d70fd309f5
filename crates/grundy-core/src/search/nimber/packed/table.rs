//! What is known of positions of any length, in little memory.
//!
//! Entries lie end to end: a header, then the whole position. A slot of 32 bits says where an entry
//! is, and spends its spare bits on the hash, so that other entries are seldom read. Threads read
//! and add without locking. Only growing and forgetting need the table to themselves.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

use super::key::{Key, hash, words_for};
use crate::processor::prefetch;
use crate::search::Known;
use crate::{Budget, Lease, Stop};

/// The longest position that fits a header.
pub(super) const MOST_BYTES: usize = (1 << 26) - 1;
const FIRST_SIZE: usize = if cfg!(test) { 4 } else { 256 };
/// The entries' room doubles up to so many words, and then grows by an eighth.
const SMALL_WORDS: usize = 1 << 15;

/// How many entries so many slots may hold. Probes stay within a cache line or two.
fn capacity(slots: usize) -> usize {
    slots / 4 * 3
}

/// What is known, then the position's length, then the logarithm of the work that it took.
#[derive(Clone, Copy)]
struct Header(u64);

impl Header {
    /// The work is at least 1, so no header is 0.
    #[inline]
    fn new(known: Known, bytes: u32, work: usize) -> Self {
        Self(u64::from(known.to_bits()) | u64::from(bytes) << 32 | (work as u64) << 58)
    }

    #[inline]
    fn known(self) -> Known {
        Known::from_bits(self.0 as u32)
    }

    #[inline]
    fn bytes(self) -> u32 {
        (self.0 >> 32) as u32 & MOST_BYTES as u32
    }

    #[inline]
    fn work(self) -> usize {
        (self.0 >> 58) as usize
    }

    /// The words of the whole entry.
    fn size(self) -> usize {
        1 + words_for(self.bytes())
    }
}

/// It has a cache line to itself, since threads write it while they read the table's other fields.
#[derive(Default)]
#[repr(align(64))]
struct Usage {
    entries: AtomicUsize,
    /// Past the last word once an entry has not fitted.
    words: AtomicUsize,
}

#[derive(Default)]
pub(super) struct Table {
    /// 0, or one more than where an entry starts, which is where its position starts.
    slots: Vec<AtomicU32>,
    /// The bits of a slot that say so.
    place_mask: u32,
    words: Vec<AtomicU64>,
    usage: Usage,
    lease: Option<Lease>,
    pub has_forgotten: bool,
}

impl Table {
    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline(always)]
    fn next(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() { 0 } else { index + 1 }
    }

    /// From the slot at `index` on: the first that may be for this hash, with where its position
    /// starts. Or else the first empty slot.
    #[inline(always)]
    fn candidate(&self, hash: u64, mut index: usize) -> Result<(usize, usize), usize> {
        loop {
            let slot = self.slots.get(index).map_or(0, |slot| slot.load(Acquire));
            match slot ^ hash as u32 & !self.place_mask {
                _ if slot == 0 => return Err(index),
                start if start <= self.place_mask => return Ok((index, start as usize)),
                _ => index = self.next(index),
            }
        }
    }

    /// From the slot at `index` on: the header of `key`, or else the first empty slot.
    #[inline(always)]
    fn probe(&self, key: Key, mut index: usize) -> Result<&AtomicU64, usize> {
        loop {
            let (found, start) = self.candidate(key.hash, index)?;
            if let Some([header, words @ ..]) = self.words.get(start - 1..start + key.words.len())
                && Header(header.load(Relaxed)).bytes() == key.bytes
                && words.iter().zip(key.words).all(|(held, word)| held.load(Relaxed) == *word)
            {
                return Ok(header);
            }
            index = self.next(found);
        }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Known {
        let header = self.probe(key, self.home(key.hash));
        header.map_or(Known::NOTHING, |header| Header(header.load(Relaxed)).known())
    }

    /// Starts to fetch a position's slot from memory.
    #[inline(always)]
    pub fn expect_slot(&self, hash: u64) {
        self.slots.get(self.home(hash)).map(prefetch);
    }

    /// Starts to fetch the entry that is most likely the position's.
    #[inline(always)]
    pub fn expect_entry(&self, hash: u64, bytes: u32) {
        if let Ok((_, start)) = self.candidate(hash, self.home(hash)) {
            self.words.get(start - 1).map(prefetch);
            self.words.get(start - 1 + words_for(bytes)).map(prefetch);
        }
    }

    /// The bytes that it holds.
    pub fn bytes(&self) -> usize {
        Self::bytes_for(self.slots.len(), self.words.len())
    }

    fn bytes_for(slots: usize, words: usize) -> usize {
        slots.saturating_mul(4).saturating_add(words.saturating_mul(8))
    }

    /// Adds to what is known of a position, unless the table must first [make room](Self::make_room).
    #[inline]
    pub fn add(&self, key: Key, known: Known, steps: u64) -> bool {
        let work = (steps.max(1).ilog2() as usize + 1).min(63);
        let (mut index, mut written) = (self.home(key.hash), None);
        loop {
            index = match self.probe(key, index) {
                Err(empty) => empty,
                Ok(header) => {
                    let merged = |old: Header| {
                        Header::new(old.known().and(known), key.bytes, old.work().max(work))
                    };
                    header.update(Relaxed, Relaxed, |old| merged(Header(old)).0);
                    return true;
                }
            };
            written = written.or_else(|| self.write(key, Header::new(known, key.bytes, work)));
            let Some(slot) = written else { return false };
            if self.slots[index].compare_exchange(0, slot, Release, Relaxed).is_ok() {
                return true;
            }
        }
    }

    /// Writes a new entry, and gives the slot for it.
    #[inline]
    fn write(&self, key: Key, header: Header) -> Option<u32> {
        if self.usage.entries.fetch_add(1, Relaxed) >= capacity(self.slots.len()) {
            return None;
        }
        let place = self.usage.words.fetch_add(header.size(), Relaxed);
        let (first, rest) = self.words.get(place..place + header.size())?.split_first()?;
        first.store(header.0, Relaxed);
        rest.iter().zip(key.words).for_each(|(held, word)| held.store(*word, Relaxed));
        Some(self.slot(key.hash, place))
    }

    #[inline]
    fn slot(&self, hash: u64, place: usize) -> u32 {
        hash as u32 & !self.place_mask | (place + 1) as u32
    }

    /// Each entry, and where it starts.
    fn entries(&self) -> impl Iterator<Item = (usize, Header)> {
        let at = |place: usize| {
            let header = Header(self.words.get(place)?.load(Relaxed));
            (header.0 != 0).then_some((place, header))
        };
        std::iter::successors(at(0), move |(place, header)| at(place + header.size()))
    }

    /// Grows until `key` fits, or if the budget forbids that, forgets what was quickest to find. It
    /// leaves a quarter of the free memory for the rest of the work.
    pub fn make_room(&mut self, key: Key, budget: &Budget) -> Result<(), Stop> {
        let size = 1 + key.words.len();
        let (mut entries, mut used) = (*self.usage.entries.get_mut(), *self.usage.words.get_mut());
        if entries < capacity(self.slots.len()) && used + size <= self.words.len() {
            return Ok(());
        }
        // The counts include entries that did not fit.
        (entries, used) =
            self.entries().fold((0, 0), |(count, _), (place, it)| (count + 1, place + it.size()));
        let has_forgotten = !self.grow(entries + 1, used + size, budget);
        if has_forgotten {
            let before = used;
            (entries, used) = self.forget_cheaper_half(used);
            self.index();
            self.has_forgotten = true;
            if used == before {
                return Err(Stop::Memory);
            }
        }
        self.usage = Usage { entries: entries.into(), words: used.into() };
        Ok(())
    }

    fn grow(&mut self, entries: usize, used: usize, budget: &Budget) -> bool {
        let (old_slots, old_words) = (self.slots.len(), self.words.len());
        let slots =
            if entries <= capacity(old_slots) { old_slots } else { FIRST_SIZE.max(2 * old_slots) };
        let words = if used <= old_words {
            old_words
        } else {
            FIRST_SIZE.max(used + (used / 8).max(used.min(SMALL_WORDS)))
        };
        let (held, wanted) = (self.bytes(), Self::bytes_for(slots, words));
        let lease = self.lease.get_or_insert_with(|| budget.lease());
        let fits = wanted <= lease.room().saturating_add(held) / 4 * 3 && words < u32::MAX as usize;
        if !fits || lease.resize(wanted).is_err() {
            return false;
        }
        self.words.reserve_exact(words - old_words);
        self.words.resize_with(words, Default::default);
        if slots > old_slots || words > self.place_mask as usize {
            // The old slots go first, so that the table never holds both.
            self.slots = Vec::new();
            self.slots.resize_with(slots, Default::default);
            self.index();
        }
        true
    }

    /// Fills the slots afresh.
    fn index(&mut self) {
        self.slots.iter_mut().for_each(|slot| *slot.get_mut() = 0);
        // The words may grow a few times before the slots do.
        let most_words = (2 * self.words.len() as u64).min(u32::MAX.into()) as u32;
        self.place_mask = u32::MAX >> most_words.max(1).leading_zeros();
        let hashed = self.entries().map(|(place, header)| {
            let words = &self.words[place + 1..place + header.size()];
            (place, hash(header.bytes(), words.iter().map(|word| word.load(Relaxed))))
        });
        // A batch of slots waits for memory together.
        let mut fetched = hashed.inspect(|&(_, hash)| self.expect_slot(hash)).peekable();
        let mut batch = Vec::new();
        while fetched.peek().is_some() {
            batch.extend(fetched.by_ref().take(64));
            for (place, hash) in batch.drain(..) {
                let mut index = self.home(hash);
                while self.slots[index].load(Relaxed) != 0 {
                    index = self.next(index);
                }
                self.slots[index].store(self.slot(hash, place), Relaxed);
            }
        }
    }

    /// Gives the entries and the words that are left.
    fn forget_cheaper_half(&mut self, used: usize) -> (usize, usize) {
        let mut doomed = [0; 64];
        self.entries().for_each(|(_, header)| doomed[header.work()] += header.size());
        let mut left = used.div_ceil(2);
        for words in &mut doomed {
            *words = left.min(*words);
            left -= *words;
        }
        let (mut entries, mut from, mut to) = (0, 0, 0);
        while from < used {
            let header = Header(*self.words[from].get_mut());
            let doomed = &mut doomed[header.work()];
            if *doomed > 0 {
                *doomed = doomed.saturating_sub(header.size());
            } else {
                (0..header.size()).for_each(|word| self.words.swap(from + word, to + word));
                (entries, to) = (entries + 1, to + header.size());
            }
            from += header.size();
        }
        self.words[to..].iter_mut().for_each(|word| *word.get_mut() = 0);
        (entries, to)
    }
}
