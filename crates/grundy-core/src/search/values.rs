//! Grundy values by the definition: the mex of the options, each the xor of its components.

use super::Unsolved;
use super::index::Index;
use super::runaway::DepthGuard;
use crate::{Budget, Game, Meter, Mex, Stop, finished};

const UNSEEN: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;
const END_OF_OPTION: u32 = u32::MAX;

/// Past this many waiting options, a position forgets its own and lists them again later. A deep
/// game with many moves would otherwise take quadratic memory.
pub(super) const MOST_WAITING: usize = 1 << 24;

/// A memoised depth-first search. Give every call the same game.
///
/// ```
/// use grundy_core::{Budget, classics::Lasker, search::ValueSearch};
///
/// let value = ValueSearch::default().value(&Lasker, &3u32.into(), &Budget::default());
/// assert_eq!(value.unwrap(), 4);
/// ```
pub struct ValueSearch<P> {
    index: Index<P, u32>,
    stack: Vec<Frame>,
    /// The components of the options of every position on the stack.
    waiting: Vec<u32>,
    seen: Mex,
}

struct Frame {
    id: u32,
    start: usize,
    /// The next of its waiting components to look at, once they are listed.
    cursor: Option<usize>,
}

impl<P> Default for ValueSearch<P> {
    fn default() -> Self {
        Self {
            index: Index::default(),
            stack: Vec::new(),
            waiting: Vec::new(),
            seen: Mex::default(),
        }
    }
}

impl<P: Clone + Eq + std::hash::Hash> ValueSearch<P> {
    /// The Grundy value of `position`.
    pub fn value(
        &mut self,
        game: &impl Game<Position = P>,
        position: &P,
        budget: &Budget,
    ) -> Result<u32, Unsolved> {
        self.value_within(game, position, u64::MAX, budget)
    }

    /// The same, giving up after about `steps` options. What was found is kept for the next call.
    pub fn value_within(
        &mut self,
        game: &impl Game<Position = P>,
        position: &P,
        steps: u64,
        budget: &Budget,
    ) -> Result<u32, Unsolved> {
        let root = self.index.number(position, UNSEEN, game, budget)?;
        if *self.index.note(root) == UNSEEN {
            self.open(root);
            let guard = DepthGuard::new(game, std::slice::from_ref(position), budget);
            let result = self.run(game, steps, &guard, budget).map_err(|unsolved| {
                unsolved.map_stop(|stop| {
                    guard.blame(stop, &self.stack, |frame| game.describe(self.index.item(frame.id)))
                })
            });
            for frame in self.stack.drain(..) {
                *self.index.note_mut(frame.id) = UNSEEN;
            }
            self.waiting.clear();
            result?;
        }
        Ok(*self.index.note(root))
    }

    fn run(
        &mut self,
        game: &impl Game<Position = P>,
        mut steps: u64,
        guard: &DepthGuard,
        budget: &Budget,
    ) -> Result<(), Unsolved> {
        let mut meter = budget.meter("moves");
        let mut lease = budget.lease();
        while let Some(&Frame { id, start, cursor }) = self.stack.last() {
            if cursor.is_none() {
                guard.check(self.stack.len())?;
                lease.resize(size_of_val(&self.stack[..]) + size_of_val(&self.waiting[..]))?;
                self.list_options(game, id, &mut meter, budget)?;
                steps = steps
                    .checked_sub((self.waiting.len() - start) as u64)
                    .ok_or(Unsolved::TooLong)?;
            }
            let from = cursor.unwrap_or(start);
            let unsolved = |&part: &u32| part != END_OF_OPTION && *self.index.note(part) >= OPEN;
            let Some(offset) = self.waiting[from..].iter().position(unsolved) else {
                self.close(id, start);
                continue;
            };
            let part = self.waiting[from + offset];
            if *self.index.note(part) == OPEN {
                return Err(Unsolved::Cycle);
            }
            let keeps_options = start < MOST_WAITING;
            if !keeps_options {
                self.waiting.truncate(start);
            }
            let top = self.stack.len() - 1;
            self.stack[top].cursor = keeps_options.then_some(from + offset);
            self.open(part);
        }
        Ok(())
    }

    fn open(&mut self, id: u32) {
        *self.index.note_mut(id) = OPEN;
        self.stack.push(Frame { id, start: self.waiting.len(), cursor: None });
    }

    fn close(&mut self, id: u32, start: usize) {
        let mut value = 0;
        for part in self.waiting.drain(start..) {
            match part {
                END_OF_OPTION => self.seen.insert(std::mem::take(&mut value)),
                part => value ^= self.index.note(part),
            }
        }
        *self.index.note_mut(id) = self.seen.take();
        self.stack.pop();
    }

    fn list_options(
        &mut self,
        game: &impl Game<Position = P>,
        id: u32,
        meter: &mut Meter,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let position = self.index.item(id).clone();
        let flow = game.options(&position, budget, &mut |parts| {
            for part in parts {
                let part = self.index.number(part, UNSEEN, game, budget)?;
                self.waiting.push(part);
            }
            self.waiting.push(END_OF_OPTION);
            if self.waiting.len() > budget.memory() / size_of::<u32>() {
                return Err(Stop::Memory.into());
            }
            Ok(meter.advance(1)?)
        });
        finished(flow).map(drop)
    }
}
