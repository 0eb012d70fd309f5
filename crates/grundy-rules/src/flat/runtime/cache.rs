//! `functools.cache`. Its keys and results outlive a position, so they are copied below the floor.

use std::ops::Range;

use hashbrown::HashTable;

use super::{Bail, Flat, Runtime, require};
use crate::flat::word::{Word, tag};

/// For all the cached functions of a file. It forgets everything when it is full.
pub struct Cache {
    room: Range<usize>,
    top: usize,
    is_full: bool,
    entries: HashTable<Entry>,
}

struct Entry {
    hash: u64,
    function: Word,
    arguments: Word,
    result: Word,
}

impl Cache {
    pub fn new(room: Range<usize>) -> Self {
        Self { top: room.start, room, is_full: false, entries: HashTable::new() }
    }

    /// Nothing may be holding a result.
    #[inline]
    pub fn make_room(&mut self) {
        if self.is_full {
            (self.top, self.is_full) = (self.room.start, false);
            self.entries.clear();
        }
    }
}

impl Runtime {
    pub(super) fn call_cached(&self, function: Word, arguments: &[Word]) -> Flat {
        let mut hash = function.0;
        for &argument in arguments {
            hash =
                (hash.rotate_left(26) ^ self.hash(argument)?).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        }
        let hash = hash ^ hash >> 32;
        for entry in self.cache.borrow().entries.iter_hash(hash) {
            if (entry.hash, entry.function) == (hash, function)
                && entry.arguments.length() == arguments.len()
                && self.are_the_same(entry.arguments, arguments)?
            {
                return Ok(entry.result);
            }
        }
        let result = self.call(self.at(function, 0), arguments)?;
        let both = self.pair(self.store(tag::TUPLE, arguments)?, result)?;
        let mut cache = self.cache.borrow_mut();
        let scratch = (self.top.replace(cache.top), self.limit.replace(cache.room.end));
        let kept = self.kept(both);
        cache.top = self.top.replace(scratch.0);
        self.limit.set(scratch.1);
        cache.is_full |= kept.is_err();
        let [arguments, result] = self.read(kept?);
        cache
            .entries
            .insert_unique(hash, Entry { hash, function, arguments, result }, |it| it.hash);
        Ok(result)
    }

    /// It bails on equal arguments of different types, which only some caches tell apart.
    fn are_the_same(&self, known: Word, arguments: &[Word]) -> Flat<bool> {
        for (known, &argument) in self.words(known).zip(arguments) {
            if !self.equal(known, argument)? {
                return Ok(false);
            }
            require(known.tag() == argument.tag())?;
        }
        Ok(true)
    }

    /// A copy that holds nothing from above the floor.
    fn kept(&self, word: Word) -> Flat {
        use tag::*;
        if word.is_int() || word.offset() < self.floor {
            return Ok(word);
        }
        self.descend()?;
        match word.tag() {
            WIDE | FLOAT | TEXT => Ok(self.joined([word])?.tagged(word.tag())),
            LIST | DEQUE => Ok(self.list(self.kept(self.items(word))?)?.tagged(word.tag())),
            TUPLE | SUM | SCORE | SET | FROZEN | DICT | RANGE => {
                let copy = self.allocate(word.tag(), word.length())?;
                for (cell, part) in self.cells(copy).iter().zip(self.words(word)) {
                    cell.set(self.kept(part)?);
                }
                Ok(copy)
            }
            _ => Err(Bail),
        }
    }
}
