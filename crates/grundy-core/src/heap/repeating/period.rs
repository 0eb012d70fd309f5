//! Proofs that the values of a repeating code repeat. Its digits repeat from take `k` on, and `P` is
//! a multiple of both their cycle and the period.
//!
//! - With splits, let `g(n + P) = g(n)` for `s <= n < 2s + 2P + k`, where `s >= 1`. A take of at least
//!   `k + P` from `n + P` leaves what `P` fewer leave from `n`, and the other way round. A smaller take
//!   leaves a part that can grow or shrink by `P` and keep its value. So the equation goes on.
//! - Without splits, all later values follow from the engine's state: its sets, and the last few
//!   values. No later value is below the least mex of the sets, so only what is above that counts. If
//!   this is the same `P` heaps apart, up to a shift, the values repeat with that shift as their saltus.

use num_integer::Integer;

use super::{Repeating, RepeatingCode};
use crate::heap::Period;
use crate::heap::period::nearest_recurrence;
use crate::heap::table::{ValueTable, with_cells};

/// The state of an engine without splits, relative to the least value that is still to come.
#[derive(PartialEq)]
struct Outlook {
    latest: Vec<Option<usize>>,
    reached: Vec<Vec<usize>>,
}

impl Repeating {
    /// The least value still to come, and the state, once `heaps` heaps have been entered.
    fn outlook_after(&mut self, heaps: usize, table: &ValueTable) -> (usize, Outlook) {
        while self.entered < heaps {
            self.enter(table);
        }
        let base = self.reached.iter().map(|set| set.mex).min().unwrap_or(0);
        let latest = heaps - self.code.start() - self.code.cycle_length()..heaps;
        let latest = latest.map(|heap| (table.get(heap) as usize).checked_sub(base)).collect();
        let reached = self.reached.iter().map(|set| {
            (0..(64 * set.words.len()).saturating_sub(base)).filter(|it| set.contains(base + it))
        });
        let reached = reached.map(Iterator::collect).collect();
        (base, Outlook { latest, reached })
    }
}

impl RepeatingCode {
    /// The period that the values in `table` prove.
    pub(in crate::heap) fn prove_period(&self, table: &ValueTable) -> Option<Period> {
        let len = table.len();
        if !self.splits() {
            return self.period_by_state(table);
        }
        let found =
            with_cells!(table.cells(), values => Period::from_recurrence(values, len / 2 + 1))?;
        let whole = (found.period as usize).lcm(&self.cycle_length());
        (len >= 2 * found.preperiod.max(1) as usize + 3 * whole + self.start()).then_some(found)
    }

    fn period_by_state(&self, table: &ValueTable) -> Option<Period> {
        let len = table.len();
        let rises: Vec<_> =
            (1..len).map(|at| table.get(at).wrapping_sub(table.get(at - 1))).collect();
        let period = nearest_recurrence(&rises, (len / 2).max(1))?;
        let whole = period.lcm(&self.cycle_length());
        if whole + self.start() + self.cycle_length() >= len / 2 {
            return None;
        }
        let mut engine = Repeating::new(self);
        let (earlier_base, earlier) = engine.outlook_after(len - whole, table);
        let (base, later) = engine.outlook_after(len, table);
        let saltus = table.get(len - 1).checked_sub(table.get(len - 1 - period))?;
        if earlier != later || base - earlier_base != saltus as usize * (whole / period) {
            return None;
        }
        let breaks = |&heap: &usize| table.get(heap + period) != table.get(heap) + saltus;
        let preperiod = (0..len - period).rfind(breaks).map_or(0, |heap| heap as u64 + 1);
        Some(Period { preperiod, period: period as u64, saltus: saltus.into() })
    }
}
