//! One call into a machine, and the limits on its steps, depth and memory.

use std::cell::{Cell, RefCell};

use grundy_core::{Budget, Lease};

use super::Machine;
use crate::error::{Cause, Result, raise};
use crate::stack;
use crate::value::heap::{Charge, live_bytes};

/// For one call, unless there is a time limit. A step is a turn of a loop, a call, or as much
/// work inside a builtin.
pub const MOST_STEPS: u64 = 200_000_000;

/// A browser keeps the frames of WebAssembly on a small stack of its own, which cannot be grown.
const MOST_DEPTH: usize = if cfg!(target_family = "wasm") { 500 } else { 100_000 };
const MOST_ELEMENTS: usize = 1 << 28;
/// Deep recursion gets its stack in pieces, which count as memory and take time to map.
const STACK_PIECE: usize = 2 << 20;
const STEPS_PER_PIECE: usize = 200;
const STEPS_PER_BUDGET_STEP: u64 = 4;
const STEPS_PER_CHECK: isize = 4096;

thread_local! {
    /// This thread's values, as claimed from the budget that was consulted last.
    static CLAIM: RefCell<Option<Lease>> = const { RefCell::new(None) };
    /// By all the calls that this thread has finished.
    pub static STEPS_TAKEN: Cell<u64> = const { Cell::new(0) };
}

pub struct Vm<'a> {
    pub machine: &'a Machine,
    pub budget: &'a Budget,
    /// Steps left until the next check.
    fuel: Cell<isize>,
    /// Steps up to the last check.
    steps: Cell<u64>,
    depth: Cell<usize>,
    /// Whether the call ends when its first fuel does.
    is_trial: bool,
}

impl<'a> Vm<'a> {
    pub fn new(machine: &'a Machine, budget: &'a Budget) -> Self {
        let fuel = Cell::new(STEPS_PER_CHECK);
        Self { machine, budget, fuel, steps: Cell::new(0), depth: Cell::new(0), is_trial: false }
    }

    /// For a call that is given up after so many steps, and claims no memory.
    pub fn trial(machine: &'a Machine, budget: &'a Budget, steps: usize) -> Self {
        let fuel = Cell::new(steps.cast_signed());
        Self { machine, budget, fuel, steps: Cell::new(0), depth: Cell::new(0), is_trial: true }
    }

    /// Of a [`trial`](Self::trial).
    pub fn steps_left(&self) -> usize {
        self.fuel.get().max(0).cast_unsigned()
    }

    /// The way in from outside. It sees that many short calls consult the budget too.
    #[inline]
    pub fn enter<T>(&self, work: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        if self.machine.unchecked_steps.get() > STEPS_PER_CHECK {
            self.machine.unchecked_steps.set(0);
            self.check()?;
        }
        stack::with_room(|| work(self))
    }

    /// Starts the count towards [`MOST_STEPS`] again.
    pub fn restart(&self) {
        self.steps.set(0);
    }

    #[inline(always)]
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.fuel.set(self.fuel.get().saturating_sub_unsigned(steps));
        if self.fuel.get() < 0 { self.check() } else { Ok(()) }
    }

    #[cold]
    fn check(&self) -> Result<()> {
        if self.is_trial {
            return Err(Cause::Endless.into());
        }
        let spent = STEPS_PER_CHECK.abs_diff(self.fuel.replace(STEPS_PER_CHECK));
        self.steps.set(self.steps.get().saturating_add(spent as u64));
        self.budget.spend(spent as u64 / STEPS_PER_BUDGET_STEP)?;
        if self.steps.get() > MOST_STEPS && !self.budget.has_deadline() {
            return Err(Cause::Endless.into());
        }
        self.claim(0)
    }

    fn claim(&self, more_bytes: usize) -> Result<()> {
        CLAIM.with_borrow_mut(|claim| {
            *claim = None;
            let claim = claim.insert(self.budget.lease());
            let bytes = live_bytes().saturating_add(more_bytes);
            claim.resize(bytes).or_else(|_| {
                self.machine.cycles.borrow_mut().collect();
                claim.resize(live_bytes().saturating_add(more_bytes))
            })?;
            Ok(())
        })
    }

    /// Call this before making `count` elements of `size` bytes.
    #[inline]
    pub fn afford(&self, count: usize, size: usize) -> Result<()> {
        let bytes = count.saturating_mul(size);
        if bytes > 1 << 18 && !self.is_trial {
            if count > MOST_ELEMENTS {
                raise!(MemoryError, "a value may hold at most {MOST_ELEMENTS} elements");
            }
            self.claim(bytes)?;
        }
        self.spend(bytes / 128)
    }

    pub fn append(&self, text: &mut String, piece: &str) -> Result<()> {
        if text.len() + piece.len() > text.capacity() {
            self.afford(text.len() + piece.len(), 2)?;
        }
        text.push_str(piece);
        self.spend(1)
    }

    /// Every recursion that rules can drive goes through here.
    #[inline(always)]
    pub fn nested<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.spend(1)?;
        let depth = self.depth.get();
        self.depth.set(depth + 1);
        let result = if depth % 8 == 7 { self.deep(depth, work) } else { work() };
        self.depth.set(depth);
        result
    }

    #[inline(never)]
    fn deep<T>(&self, depth: usize, work: impl FnOnce() -> Result<T>) -> Result<T> {
        if depth > MOST_DEPTH {
            raise!(RecursionError, "maximum recursion depth exceeded ({MOST_DEPTH} levels)");
        } else if !stack::is_nearly_full() {
            return work();
        }
        let _charge = Charge::new(STACK_PIECE);
        self.spend(STEPS_PER_PIECE)?;
        self.claim(0)?;
        stacker::grow(STACK_PIECE, work)
    }
}

impl Drop for Vm<'_> {
    fn drop(&mut self) {
        if self.is_trial {
            return;
        }
        let unchecked = &self.machine.unchecked_steps;
        let since_check = STEPS_PER_CHECK - self.fuel.get() + 1;
        unchecked.set(unchecked.get().saturating_add(since_check));
        STEPS_TAKEN
            .set(STEPS_TAKEN.get().wrapping_add(self.steps.get()).wrapping_add(since_check as u64));
        if self.steps.get() > 0 {
            // Gives back what a long call needed only while it ran. Shrinking cannot fail.
            CLAIM.with_borrow_mut(|claim| claim.as_mut().map(|claim| claim.resize(live_bytes())));
        }
    }
}
