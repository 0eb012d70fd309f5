//! The positions waiting to be solved.
//!
//! An open position lies below some of its unsolved options, and is expanded again when they are
//! gone. Pushing all of them could take quadratic memory, and pushing one at a time quadratic time.
//! So each position has a quota that starts small and is multiplied at each return: it comes back
//! a logarithmic number of times, and never has many more options waiting than it has had solved.
//!
//! If all its unsolved options did fit, it need seldom be expanded again: the mex of the others
//! stands unless one of these turns out to have that very value.

use grundy_core::{Budget, Stop};

use super::account::Account;

const FIRST_QUOTA: u32 = 2;
const QUOTA_GROWTH: u32 = 4;

pub struct Stack {
    arity: usize,
    /// The positions, end to end.
    coordinates: Vec<i64>,
    /// The chain of open positions, each an option of the one before.
    open: Vec<Open>,
    account: Account,
}

struct Open {
    /// The stack's height when this position is on top.
    height: usize,
    quota: u32,
    /// Its value, unless an option that is still waiting has the same.
    provisional: Option<u32>,
}

impl Stack {
    pub fn new(arity: usize) -> Self {
        Self { arity, coordinates: Vec::new(), open: Vec::new(), account: Account::default() }
    }

    #[inline]
    pub fn height(&self) -> usize {
        self.coordinates.len()
    }

    #[inline]
    pub fn top(&self) -> Option<&[i64]> {
        self.height().checked_sub(self.arity).map(|start| &self.coordinates[start..])
    }

    #[inline]
    pub fn top_is_open(&self) -> bool {
        self.open.last().is_some_and(|open| open.height == self.height())
    }

    /// How many options the top position may push.
    #[inline]
    pub fn quota(&self) -> usize {
        self.open.last().filter(|_| self.top_is_open()).map_or(FIRST_QUOTA, |open| open.quota)
            as usize
    }

    /// The top position's value, if it is open and its provisional value has stood.
    #[inline]
    pub fn confirmed(&self) -> Option<u32> {
        self.open.last().filter(|_| self.top_is_open())?.provisional
    }

    /// The open positions, root first.
    pub fn chain(&self) -> impl ExactSizeIterator<Item = &[i64]> {
        self.open.iter().map(|open| &self.coordinates[open.height - self.arity..open.height])
    }

    #[inline]
    pub fn push(&mut self, point: &[i64], budget: &Budget) -> Result<(), Stop> {
        self.account.reserve(&mut self.coordinates, point.len(), budget)?;
        self.coordinates.extend(point.iter().copied());
        Ok(())
    }

    /// Opens the position at `height`, and turns the options above it so that the first is on top.
    pub fn wait(
        &mut self,
        height: usize,
        provisional: Option<u32>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let options = &mut self.coordinates[height..];
        options.reverse();
        options.chunks_exact_mut(self.arity).for_each(<[i64]>::reverse);
        match self.open.last_mut().filter(|open| open.height == height) {
            Some(open) => {
                *open = Open { height, quota: open.quota.saturating_mul(QUOTA_GROWTH), provisional }
            }
            None => {
                self.account.reserve(&mut self.open, 1, budget)?;
                self.open.push(Open { height, quota: FIRST_QUOTA * QUOTA_GROWTH, provisional });
            }
        }
        Ok(())
    }

    /// Removes the position at `height`, now solved, and all above it.
    #[inline]
    pub fn finish(&mut self, height: usize, value: u32) {
        self.open.pop_if(|open| open.height == height);
        self.coordinates.truncate(height - self.arity);
        if let Some(parent) = self.open.last_mut() {
            parent.provisional.take_if(|provisional| *provisional == value);
        }
    }

    /// Drops the options of the last open position, and gives that position.
    #[inline]
    pub fn back_to_parent(&mut self) -> Option<&[i64]> {
        self.coordinates.truncate(self.open.last()?.height);
        self.top()
    }

    /// Empties the stack, and gives back its memory if that is much.
    #[inline]
    pub fn clear(&mut self) {
        self.coordinates.clear();
        self.open.clear();
        if self.account.bytes() > 1 << 20 {
            *self = Self::new(self.arity);
        }
    }
}
