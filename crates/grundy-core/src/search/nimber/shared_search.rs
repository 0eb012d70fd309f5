//! How threads share one search.
//!
//! Every thread starts at the root, marks the questions that keep it long, and puts off the options
//! that others have marked. So the threads spread over the options, and meet again in the table.
//! The marks are hashes: a wrong one only changes the order.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::Known;
use crate::search::Unsolved;
use crate::{Budget, Progress};

const MARKS_PER_THREAD: usize = 512;

/// Why the threads leave their work.
#[derive(Clone, Debug)]
pub(super) enum Ending {
    Answer(Known),
    /// The steps are spent, or the table must grow. A new search finds its way back by the table.
    Pause,
    Unsolved(Unsolved),
}

/// Says that the shared search has its [`Ending`].
pub(super) struct Ended;

pub(super) struct SharedSearch<'a> {
    pub budget: &'a Budget,
    pub threads: usize,
    steps: AtomicU64,
    last_step: u64,
    marks: Vec<AtomicU32>,
    ending: OnceLock<Ending>,
}

impl<'a> SharedSearch<'a> {
    pub fn new(threads: usize, steps: Range<u64>, budget: &'a Budget) -> Self {
        let markers = if threads > 1 { threads.min(256) } else { 0 };
        let marks = (markers * MARKS_PER_THREAD).next_power_of_two();
        Self {
            budget,
            threads,
            steps: steps.start.into(),
            last_step: steps.end,
            marks: (0..marks).map(|_| AtomicU32::new(0)).collect(),
            ending: OnceLock::new(),
        }
    }

    /// Runs `lead` on this thread and `help` on the others, and gives the first ending.
    pub fn run(&self, lead: impl FnOnce() -> Ended, help: impl Fn() -> Ended + Sync) -> Ending {
        if self.threads == 1 {
            lead();
        } else {
            std::thread::scope(|scope| {
                for _ in 1..self.threads {
                    // If the system has no more threads, fewer do the same work.
                    let _ = std::thread::Builder::new().spawn_scoped(scope, &help);
                }
                lead();
            });
        }
        self.ending.get().cloned().expect("a thread leaves only with an ending")
    }

    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }

    pub fn end(&self, ending: Ending) -> Ended {
        self.ending.get_or_init(|| ending);
        Ended
    }

    pub fn fail(&self, reason: impl Into<Unsolved>) -> Ended {
        self.end(Ending::Unsolved(reason.into()))
    }

    /// Counts a thread's latest steps, and gives the total.
    pub fn count(&self, steps: u64) -> u64 {
        self.steps.fetch_add(steps, Relaxed) + steps
    }

    /// Counts them, and says whether the thread may go on.
    pub fn report(&self, steps: u64) -> Result<(), Ended> {
        let done = self.count(steps);
        let progress = Progress { unit: "moves", done, total: None };
        self.budget.report(progress).map_err(|stop| self.fail(stop))?;
        if done >= self.last_step {
            return Err(self.end(Ending::Pause));
        }
        if self.has_ended() { Err(Ended) } else { Ok(()) }
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        self.ending.get().is_some()
    }

    fn slot(&self, question: u64) -> (&AtomicU32, u32) {
        (&self.marks[question as usize & (self.marks.len() - 1)], (question >> 32) as u32 | 1)
    }

    #[inline]
    pub fn is_marked(&self, question: u64) -> bool {
        let (slot, tag) = self.slot(question);
        slot.load(Relaxed) == tag
    }

    pub fn mark(&self, question: u64) {
        let (slot, tag) = self.slot(question);
        slot.store(tag, Relaxed);
    }

    pub fn unmark(&self, question: u64) {
        self.slot(question).0.store(0, Relaxed);
    }
}
