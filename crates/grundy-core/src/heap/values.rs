//! The growing table of a heap game's values, and the period that replaces it.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::breaking::Breaking;
use super::subtraction::Subtraction;
use super::table::Table;
use super::{HeapRule, Period};
use crate::{Budget, Progress, Stop};

/// The Grundy values of one game, computed as they are needed.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_core::heap::{HeapRule, HeapValues, OctalCode};
///
/// let mut kayles = HeapValues::new(HeapRule::Octal(OctalCode::new(false, vec![7, 7]).unwrap()));
/// assert_eq!(kayles.value(&10u64.pow(18).into(), &Budget::default())?, 1);
/// assert_eq!(kayles.period().map(|found| (found.preperiod, found.period)), Some((71, 12)));
/// # Ok::<(), grundy_core::Stop>(())
/// ```
pub struct HeapValues {
    rule: HeapRule,
    engine: Engine,
    table: Table,
    period: Option<Period>,
    /// The table's length at the next look for a period.
    next_look: usize,
}

enum Engine {
    Breaking(Box<Breaking>),
    Subtraction(Box<Subtraction>),
}

/// Tells the budget how many heaps are done, and fails if the work must end.
pub(super) type Report<'a> = &'a dyn Fn(usize) -> Result<(), Stop>;

impl HeapValues {
    /// An empty table.
    pub fn new(rule: HeapRule) -> Self {
        let engine = match &rule {
            HeapRule::Octal(code) => Engine::Breaking(Breaking::octal(code).into()),
            HeapRule::UnequalSplit => Engine::Breaking(Breaking::unequal_split().into()),
            HeapRule::Subtraction(set) => Engine::Subtraction(Subtraction::new(set).into()),
        };
        Self { rule, engine, table: Table::new(), period: None, next_look: 16 }
    }

    /// The game.
    pub fn rule(&self) -> &HeapRule {
        &self.rule
    }

    /// How many heaps have been computed, from heap 0 on. It stops growing once a period is proved.
    pub fn len(&self) -> u64 {
        self.table.len() as u64
    }

    /// Whether nothing has been computed.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The period, if one has been proved so far.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// The value of `heap`, if the table or a proved period gives it.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u32> {
        let stored = if heap < self.len() { heap } else { self.period?.reduce(heap) };
        Some(self.table.get(stored as usize))
    }

    /// The values of `heaps` in order, as far as they are known.
    pub fn values(&self, heaps: RangeInclusive<u64>) -> impl Iterator<Item = u32> {
        let (mut at, end, restart) = match self.period {
            Some(found) => (
                found.reduce(*heaps.start()),
                found.preperiod + found.period,
                Some(found.preperiod),
            ),
            None => (*heaps.start(), self.len(), None),
        };
        heaps.map_while(move |_| {
            if at >= end {
                at = restart?;
            }
            at += 1;
            Some(self.table.get(at as usize - 1))
        })
    }

    /// Makes every value up to `last_heap` known, by computing it or by proving a period. After a
    /// stop, the values found so far remain.
    pub fn extend_to(&mut self, last_heap: u64, budget: &Budget) -> Result<(), Stop> {
        let total = last_heap.checked_add(1);
        let report = |done| budget.report(Progress { unit: "heaps", done: done as u64, total });
        let wanted = usize::try_from(last_heap).unwrap_or(usize::MAX).saturating_add(1);
        while self.period.is_none() && self.table.len() < wanted {
            let len = wanted.min(self.next_look);
            match &mut self.engine {
                Engine::Breaking(engine) => engine.extend(&mut self.table, len, budget, &report),
                Engine::Subtraction(engine) => engine.extend(&mut self.table, len, budget, &report),
            }?;
            if self.table.len() >= self.next_look {
                self.look_for_period();
                self.next_look = self.table.len().saturating_add(self.table.len() / 4);
            }
        }
        Ok(())
    }

    /// Computes until a period is proved or `last_heap` is reached. Computes nothing if no theorem
    /// applies to the game.
    pub fn seek_period(&mut self, last_heap: u64, budget: &Budget) -> Result<Option<Period>, Stop> {
        if self.rule.can_prove_period() {
            self.extend_to(last_heap, budget)?;
            self.look_for_period();
        }
        Ok(self.period)
    }

    /// The value of a heap of any size, from the table or from a period proved on the way to it.
    pub fn value(&mut self, heap: &BigUint, budget: &Budget) -> Result<u32, Stop> {
        let last_heap = heap.to_u64().unwrap_or(u64::MAX);
        if self.period.is_none() && last_heap >= self.len() {
            if last_heap.min(self.fewest_heaps_for_proof()) >= budget.memory() as u64 {
                return Err(Stop::Memory);
            }
            if last_heap < budget.memory() as u64 {
                self.extend_to(last_heap, budget)?;
            } else {
                let limit = budget.period_limit();
                self.seek_period(limit, budget)?.ok_or(Stop::NoPeriod(limit))?;
            }
        }
        self.stand_in(heap).and_then(|heap| self.get(heap)).ok_or(Stop::Memory)
    }

    /// `heap` if it fits a word, or else a heap in the same place in the period and above 2^62.
    pub(super) fn stand_in(&self, heap: &BigUint) -> Option<u64> {
        heap.to_u64().or_else(|| {
            let period = self.period?.period;
            Some((1u64 << 62).next_multiple_of(period) + (heap % period).to_u64()?)
        })
    }

    fn fewest_heaps_for_proof(&self) -> u64 {
        match &self.rule {
            rule if !rule.can_prove_period() => u64::MAX,
            HeapRule::Subtraction(set) => set.largest().unwrap_or(0),
            _ => 0,
        }
    }

    fn look_for_period(&mut self) {
        self.period = self.period.or_else(|| match &self.rule {
            HeapRule::Subtraction(set) if set.is_powers_of_two() => {
                (self.len() >= Period::POWERS_OF_TWO.period).then_some(Period::POWERS_OF_TWO)
            }
            rule => Period::prove(rule, &self.table),
        });
    }
}
