//! The values of the options met so far in one expansion.
//!
//! A value is present when its stamp is the current round, so emptying the set costs nothing. The
//! number of stamps is a power of two above every value in the table, so any xor of such values has
//! a stamp, and native code writes it without a bounds check.

use grundy_core::{Budget, Stop};

use super::account::Account;

pub struct Seen {
    stamps: Vec<u32>,
    round: u32,
    account: Account,
}

impl Seen {
    pub fn new() -> Self {
        Self { stamps: vec![0; 2], round: 1, account: Account::default() }
    }

    /// More than any value in the table.
    pub fn bound(&self) -> usize {
        self.stamps.len()
    }

    /// Makes room for a value. This must succeed before the value enters the table.
    #[inline]
    pub fn admit(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        if value as usize >= self.bound() {
            if value >= 1 << 29 {
                return Err(Stop::TooLarge("a Grundy value is too large to tabulate"));
            }
            let bound = (value as usize + 1).next_power_of_two();
            let extra = bound - self.bound();
            self.account.reserve(&mut self.stamps, extra, budget)?;
            self.stamps.resize(bound, 0);
        }
        Ok(())
    }

    #[inline]
    pub fn clear(&mut self) {
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.stamps.fill(0);
            1
        });
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        self.stamps[value as usize] = self.round;
    }

    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        self.stamps.get(value as usize) == Some(&self.round)
    }

    pub fn mex(&self) -> u32 {
        self.stamps.iter().position(|&stamp| stamp != self.round).unwrap_or(self.bound()) as u32
    }

    #[cfg(feature = "native")]
    pub fn stamps_and_round(&mut self) -> (*mut u32, u32) {
        (self.stamps.as_mut_ptr(), self.round)
    }
}
