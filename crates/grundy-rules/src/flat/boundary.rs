//! Calls into compiled code, and its calls back out.
//!
//! Compiled code reads memory at the offsets that words hold. It is sound because a word is only
//! ever made by allocating what it stands for, and the code checks each tag and each index.

#![allow(unsafe_code)]

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::slice;
use std::sync::Mutex;

use cranelift_jit::JITModule;

use super::library::Routine;
use super::runtime::{Bail, FRAME_SLOTS, Flat, Runtime};
use super::word::Word;

/// `words` are a function's arguments, or a generator's frame.
type Entry = unsafe extern "C" fn(&Runtime, closure: Word, words: *const Word) -> Word;

#[derive(Default)]
pub struct MachineCode {
    /// The lock is never taken. It lets threads share what only the drop uses.
    module: Option<Mutex<JITModule>>,
    entries: Vec<Entry>,
}

impl MachineCode {
    pub fn new(module: JITModule, functions: usize) -> Self {
        Self { module: Some(module.into()), entries: vec![bail; functions] }
    }

    pub fn module(&mut self) -> Option<&mut JITModule> {
        self.module.as_mut()?.get_mut().ok()
    }

    pub fn set_entry(&mut self, function: usize, address: *const u8) {
        // SAFETY: the emitter gives every function this signature, in the platform's convention.
        self.entries[function] = unsafe { std::mem::transmute::<*const u8, Entry>(address) };
    }

    pub fn entries(&self) -> *const usize {
        self.entries.as_ptr().cast()
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(Ok(module)) = self.module.take().map(Mutex::into_inner) {
            // SAFETY: only a runtime calls the entries, and it keeps its program alive.
            unsafe { module.free_memory() };
        }
    }
}

extern "C" fn bail(_: &Runtime, _: Word, _: *const Word) -> Word {
    Word::BAILED
}

/// Memory that costs nothing until it is touched.
pub fn zeroed(words: usize) -> Box<[Cell<Word>]> {
    // SAFETY: a word is any 64 bits.
    unsafe { Box::new_zeroed_slice(words).assume_init() }
}

#[inline(always)]
pub fn call(runtime: &Runtime, closure: Word, arguments: &[Word]) -> Flat {
    let signature = &runtime.program.signatures[closure.length()];
    assert!(!signature.is_generator && arguments.len() == signature.arguments());
    // SAFETY: the code reads that many arguments.
    unsafe { enter(runtime, closure, arguments.as_ptr()) }
}

#[inline(always)]
pub fn resume(runtime: &Runtime, closure: Word, frame: &[Cell<Word>]) -> Flat {
    let signature = &runtime.program.signatures[closure.length()];
    assert!(signature.is_generator && frame.len() == FRAME_SLOTS + signature.registers);
    // SAFETY: the code reads and writes that many cells.
    unsafe { enter(runtime, closure, frame.as_ptr().cast()) }
}

/// # Safety
/// `words` must be what the closure's function takes.
#[inline(always)]
unsafe fn enter(runtime: &Runtime, closure: Word, words: *const Word) -> Flat {
    // SAFETY: see the module's comment. The runtime keeps the code alive.
    let result = unsafe { runtime.program.code.entries[closure.length()](runtime, closure, words) };
    if result == Word::BAILED { Err(Bail) } else { Ok(result) }
}

/// Keeps a routine's panic from crossing compiled code.
///
/// # Safety
/// `arguments` must point to `count` words.
pub unsafe extern "C" fn run(
    runtime: &Runtime,
    routine: &Routine,
    arguments: *const Word,
    count: usize,
) -> Word {
    // SAFETY: compiled code has just written them to its own stack.
    let arguments = unsafe { slice::from_raw_parts(arguments, count) };
    match catch_unwind(AssertUnwindSafe(|| runtime.run(routine, arguments))) {
        Ok(result) => result.unwrap_or(Word::BAILED),
        Err(payload) => {
            runtime.panic.set(Some(payload));
            Word::BAILED
        }
    }
}
