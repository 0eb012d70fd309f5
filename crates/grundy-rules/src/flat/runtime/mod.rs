//! The memory that compiled rules work in, and Python's operations on what it holds.
//!
//! Nothing is freed one value at a time. Memory is taken from the top of a stack, which is put back
//! when a position is done. Below that stack lie the characters, the file's constants and the
//! results of caches, and a change to any of those is a bail.

mod bridge;
mod cache;
mod call;
mod compare;
mod dicts;
mod encoding;
mod iterate;
mod lists;
mod operators;
mod sets;
mod subscript;
mod wide;

use std::cell::{Cell, RefCell};
use std::panic::resume_unwind;
use std::sync::Arc;

use smallvec::SmallVec;

pub use self::call::{FRAME_SLOTS, RESUME_POINT};
pub use self::iterate::Kind;
pub use self::subscript::{offset, picks};
use super::boundary::zeroed;
use super::program::Program;
use super::questions::Parts;
use super::word::{CHARACTERS, Word, tag};

/// The work is left to the interpreter, which has the message if the rules are at fault.
#[derive(Clone, Copy, Debug)]
pub struct Bail;

pub type Flat<T = Word> = Result<T, Bail>;
pub type Words = SmallVec<[Word; 8]>;

/// In words. Memory that is never touched costs nothing.
const CACHE_ROOM: usize = 1 << 19;
pub const SCRATCH_ROOM: usize = 1 << 20;
/// Turns of loops for one position, which take some tens of milliseconds.
const FUEL: i64 = 1 << 24;
/// Less than [`crate::stack::with_room`] promises.
const STACK_ROOM: usize = 160 << 10;

/// One thread's. Compiled code reads and writes the public fields.
pub struct Runtime {
    pub base: *const Cell<Word>,
    pub top: Cell<usize>,
    pub limit: Cell<usize>,
    /// What lies below this must not change.
    pub floor: usize,
    pub fuel: Cell<i64>,
    pub stack_floor: Cell<usize>,
    /// The address of each function's code.
    pub entries: *const usize,
    /// The [`place`](Self::place) that bailed first, or 0.
    pub bailed_at: Cell<u64>,
    memory: Box<[Cell<Word>]>,
    pub(super) program: Arc<Program>,
    cache: RefCell<cache::Cache>,
    bridge: bridge::Bridge,
    pub(super) spare_parts: Cell<Parts>,
    pub(super) panic: Cell<Option<Box<dyn std::any::Any + Send>>>,
}

impl Runtime {
    pub fn new(program: Arc<Program>, room: usize) -> Self {
        let constants = program.constants.len().max(CHARACTERS);
        let floor = constants + CACHE_ROOM.min(room);
        let memory = zeroed(floor + room);
        (0..CHARACTERS).for_each(|code| memory[code].set(Word::character(code)));
        let copies = memory.iter().zip(&program.constants).skip(CHARACTERS);
        copies.for_each(|(cell, &word)| cell.set(word));
        Self {
            base: memory.as_ptr(),
            top: floor.into(),
            limit: memory.len().into(),
            floor,
            fuel: 0.into(),
            stack_floor: 0.into(),
            entries: program.code.entries(),
            bailed_at: 0.into(),
            memory,
            program,
            cache: cache::Cache::new(constants..floor).into(),
            bridge: Default::default(),
            spare_parts: Cell::default(),
            panic: None.into(),
        }
    }

    /// For laying out a program's constants, which may take `room` words. It needs room on the stack.
    pub fn for_constants(room: usize) -> Self {
        let runtime = Self { floor: CHARACTERS, ..Self::new(Arc::default(), room) };
        runtime.top.set(CHARACTERS);
        runtime.fuel.set(FUEL);
        runtime.stack_floor.set(stack_address().saturating_sub(STACK_ROOM));
        runtime
    }

    /// A step of a function, in one number that is not 0.
    pub fn place(function: usize, step: usize) -> u64 {
        (function as u64) << 32 | step as u64
    }

    /// The function and the step that bailed first.
    pub fn take_bail_place(&self) -> Option<(usize, usize)> {
        let place = self.bailed_at.take();
        (place != 0).then_some(((place >> 32) as usize, place as u32 as usize))
    }

    pub fn contents(&self) -> Vec<Word> {
        self.memory[..self.top.get()].iter().map(Cell::get).collect()
    }

    /// Runs `work` with fresh fuel, and frees what it made. It also gives the fuel that was burnt.
    #[inline]
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> (T, u64) {
        crate::stack::with_room(|| {
            let top = self.top.get();
            // An outer call has set a stack floor, and may be holding a result of the cache.
            if self.stack_floor.get() == 0 {
                self.cache.borrow_mut().make_room();
            }
            let fuel = self.fuel.replace(FUEL);
            let stack_floor = self.stack_floor.replace(stack_address().saturating_sub(STACK_ROOM));
            let result = work();
            let words = self.top.replace(top) - top;
            self.stack_floor.set(stack_floor);
            if let Some(payload) = self.panic.take() {
                resume_unwind(payload);
            }
            (result, FUEL.abs_diff(self.fuel.replace(fuel)) + words as u64 / 4)
        })
    }

    #[inline(always)]
    pub fn burn(&self, fuel: usize) -> Flat<()> {
        self.fuel.set(self.fuel.get() - fuel as i64);
        if self.fuel.get() < 0 { Err(Bail) } else { Ok(()) }
    }

    /// Every recursion that rules can drive goes through here.
    #[inline(always)]
    pub fn descend(&self) -> Flat<()> {
        if stack_address() < self.stack_floor.get() { Err(Bail) } else { self.burn(1) }
    }

    #[inline(always)]
    pub fn cells(&self, object: Word) -> &[Cell<Word>] {
        &self.memory[object.offset()..][..object.length()]
    }

    #[inline(always)]
    pub fn words(&self, object: Word) -> impl DoubleEndedIterator<Item = Word> + ExactSizeIterator {
        self.cells(object).iter().map(Cell::get)
    }

    #[inline(always)]
    pub fn at(&self, object: Word, index: usize) -> Word {
        self.memory[object.offset() + index].get()
    }

    /// The first words of an object.
    #[inline(always)]
    pub fn fields<const N: usize>(&self, object: Word) -> &[Cell<Word>; N] {
        self.memory[object.offset()..].first_chunk().expect("an object lies within memory")
    }

    #[inline(always)]
    pub fn read<const N: usize>(&self, object: Word) -> [Word; N] {
        self.fields(object).each_ref().map(Cell::get)
    }

    /// As [`Self::fields`], for a change that rules can see.
    #[inline(always)]
    pub fn edit<const N: usize>(&self, object: Word) -> Flat<&[Cell<Word>; N]> {
        require(object.offset() >= self.floor).map(|()| self.fields(object))
    }

    /// The caller fills it.
    #[inline(always)]
    pub fn allocate(&self, tag: u8, length: usize) -> Flat {
        let offset = self.top.get();
        if length > self.limit.get() - offset {
            return Err(Bail);
        }
        self.top.set(offset + length);
        Ok(Word::new(tag, offset, length))
    }

    #[inline(always)]
    pub fn store(&self, tag: u8, words: &[Word]) -> Flat {
        self.build(tag, words.iter().copied())
    }

    /// `words` must not allocate.
    #[inline(always)]
    pub fn build(&self, tag: u8, words: impl ExactSizeIterator<Item = Word>) -> Flat {
        let object = self.allocate(tag, words.len())?;
        self.cells(object).iter().zip(words).for_each(|(cell, word)| cell.set(word));
        Ok(object)
    }

    /// A new tuple of the items of `parts`.
    #[inline(always)]
    pub fn joined<const N: usize>(&self, parts: [Word; N]) -> Flat {
        let whole = self.allocate(tag::TUPLE, parts.iter().map(|part| part.length()).sum())?;
        let mut start = 0;
        for part in parts {
            self.overwrite(whole.part(start, part.length()), part);
            start += part.length();
        }
        Ok(whole)
    }

    /// Copies from the first item on, so `to` may overlap `from` only from below.
    #[inline(always)]
    fn overwrite(&self, to: Word, from: Word) {
        self.cells(to).iter().zip(self.words(from)).for_each(|(cell, word)| cell.set(word));
    }

    /// The text of these characters. Every text is made here, so that a character has one word.
    #[inline(always)]
    pub fn text(&self, characters: Word) -> Word {
        if characters.length() == 1 { self.at(characters, 0) } else { characters.tagged(tag::TEXT) }
    }

    pub fn text_of(&self, string: &str) -> Flat {
        let characters = self.allocate(tag::TEXT, string.chars().count())?;
        for (cell, character) in self.cells(characters).iter().zip(string.chars()) {
            cell.set(character_of(character as i64)?);
        }
        Ok(self.text(characters))
    }

    pub fn characters(&self, text: Word) -> impl Iterator<Item = char> {
        self.words(text).filter_map(|word| char::from_u32(word.offset() as u32))
    }

    pub fn pair(&self, first: Word, second: Word) -> Flat {
        self.store(tag::TUPLE, &[first, second])
    }

    pub fn type_name(&self, word: Word) -> Flat<&'static str> {
        Ok(match word.tag() {
            tag::INT | tag::WIDE => "int",
            tag::NONE => "NoneType",
            tag::BOOL => "bool",
            tag::FLOAT => "float",
            tag::TEXT => "str",
            tag::TUPLE => "tuple",
            tag::LIST => "list",
            tag::SET => "set",
            tag::FROZEN => "frozenset",
            tag::RANGE => "range",
            tag::DICT if self.is_plain_dict(word) => "dict",
            _ => return Err(Bail),
        })
    }
}

#[inline(always)]
pub fn character_of(code: i64) -> Flat {
    if (code as u64) < CHARACTERS as u64 { Ok(Word::character(code as usize)) } else { Err(Bail) }
}

/// Bails unless `condition` holds.
#[inline(always)]
pub fn require(condition: bool) -> Flat<()> {
    if condition { Ok(()) } else { Err(Bail) }
}

#[inline(always)]
fn stack_address() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}
