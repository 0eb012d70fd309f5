//! Counts loop iterations, so that the budget is consulted only now and then.

use grundy_core::{Budget, Progress};

use super::host::Break;
use crate::machine::MOST_STEPS;

/// The iterations between two looks at the budget.
pub const TANK: i64 = 1 << 14;

/// What a position costs apart from its loops.
const POSITION_COST: i64 = 8;

pub struct Fuel {
    /// Native code burns this itself, and asks for a refill when it is negative.
    pub left: i64,
    pub progress: Progress,
    /// The lookups by hashing since the last refill. Each takes as long as dozens of iterations.
    pub hashed: u64,
    burnt_before_refill: u64,
    burnt_before_position: u64,
    positions_since_refill: u64,
}

impl Fuel {
    pub fn new() -> Self {
        let progress = Progress { unit: "positions", done: 0, total: None };
        Self {
            left: TANK,
            progress,
            burnt_before_refill: 0,
            burnt_before_position: 0,
            positions_since_refill: 0,
            hashed: 0,
        }
    }

    pub fn burnt(&self) -> u64 {
        self.burnt_before_refill + (TANK - self.left) as u64
    }

    #[inline]
    pub fn begin_position(&mut self, budget: &Budget) -> Result<(), Break> {
        self.burnt_before_position = self.burnt();
        self.positions_since_refill += 1;
        self.burn(POSITION_COST, budget)
    }

    #[inline]
    pub fn burn(&mut self, iterations: i64, budget: &Budget) -> Result<(), Break> {
        self.left -= iterations;
        if self.left < 0 { self.refill(budget) } else { Ok(()) }
    }

    #[cold]
    pub fn refill(&mut self, budget: &Budget) -> Result<(), Break> {
        self.burnt_before_refill = self.burnt();
        self.left = TANK;
        // A table's reader counts its positions. A search for one position must count its own.
        let positions = std::mem::take(&mut self.positions_since_refill);
        let positions = if self.progress.total.is_none() { positions } else { 0 };
        budget.spend(positions + std::mem::take(&mut self.hashed))?;
        budget.report(self.progress)?;
        if self.burnt() - self.burnt_before_position > MOST_STEPS && !budget.has_deadline() {
            return Err(Break::Endless);
        }
        Ok(())
    }
}
