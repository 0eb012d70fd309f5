//! The questions that one thread has open, and what it tells the others of them.

use super::shared_search::{Ended, SharedSearch};
use crate::search::Unsolved;

/// The longest game that is followed. The search recurses, and this fits any thread's stack.
const MOST_DEPTH: usize = 400;
/// Other threads learn this late what a thread is working on.
const STEPS_PER_MARKING: u64 = if cfg!(test) { 8 } else { 64 };
pub(super) const STEPS_PER_REPORT: u64 = if cfg!(test) { 32 } else { 1024 };
pub(super) const STEPS_PER_LOOK_BACK: u64 = if cfg!(test) { 32 } else { 2048 };

#[derive(Default)]
pub(super) struct Path {
    /// A hash of each open question, of which the first `marked` are shown to the shared search.
    questions: Vec<u64>,
    marked: usize,
    /// The steps at the last marking.
    marked_at: u64,
}

/// The hash by which a question is marked.
#[inline]
pub(super) fn question(position_hash: u64, target: Option<u32>) -> u64 {
    position_hash ^ target.map_or(0, |target| u64::from(target) + 1)
}

impl Path {
    #[inline]
    pub fn depth(&self) -> usize {
        self.questions.len()
    }

    /// Opens a question, after the thread has taken `steps`.
    #[inline]
    pub fn enter(&mut self, question: u64, steps: u64, shared: &SharedSearch) -> Result<(), Ended> {
        self.questions.push(question);
        if shared.threads > 1 && steps - self.marked_at >= STEPS_PER_MARKING {
            self.questions[self.marked..].iter().for_each(|&question| shared.mark(question));
            (self.marked, self.marked_at) = (self.questions.len(), steps);
        }
        if self.questions.len() > MOST_DEPTH {
            Err(shared.fail(Unsolved::Unsuited))
        } else {
            Ok(())
        }
    }

    #[inline]
    pub fn leave(&mut self, shared: &SharedSearch) {
        if let Some(question) = self.questions.pop().filter(|_| self.marked > self.questions.len())
        {
            shared.unmark(question);
            self.marked -= 1;
        }
    }
}
