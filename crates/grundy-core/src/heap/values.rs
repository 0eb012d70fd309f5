//! The growing table of a heap game's values, and the period that replaces it.

use std::ops::RangeInclusive;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::breaking::Breaking;
use super::colouring::Tally;
use super::hex::{Hex, prove_saltus};
use super::journal::Saver;
use super::repeating::Repeating;
use super::subtraction::{Losses, Subtraction};
use super::table::{ValueTable, with_cells};
use super::{HeapRule, Period, Statistics};
use crate::{Budget, Nimber, Progress, Stop};

/// Past this, the table grows by a sixteenth between looks for a period, and not by a quarter.
const LONG_STRIDE: usize = 1 << 20;
/// Statistics are kept of values below this.
const LARGEST_TALLIED_BOUND: usize = 1 << 16;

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
    pub(super) table: ValueTable,
    period: Option<Period>,
    /// How many periods the proof of a saltus took as one.
    proving_periods: u64,
    /// The table's length at the last and at the next look for a period.
    last_look: usize,
    next_look: usize,
    tally: Tally,
    pub(super) losses: Option<Losses>,
    pub(super) saver: Option<Saver>,
}

enum Engine {
    Breaking(Box<Breaking>),
    Hex(Box<Hex>),
    Repeating(Box<Repeating>),
    Subtraction(Box<Subtraction>),
}

impl HeapValues {
    /// An empty table.
    pub fn new(rule: HeapRule) -> Self {
        let engine = match &rule {
            HeapRule::Octal(code) => Engine::Breaking(Breaking::octal(code).into()),
            HeapRule::Hexadecimal(code) => Engine::Hex(Hex::new(code).into()),
            HeapRule::Repeating(code) => Engine::Repeating(Repeating::new(code).into()),
            HeapRule::UnequalSplit => Engine::Breaking(Breaking::unequal_split().into()),
            HeapRule::Subtraction(set) => Engine::Subtraction(Subtraction::new(set).into()),
        };
        let losses = if let HeapRule::Subtraction(set) = &rule { Losses::new(set) } else { None };
        Self {
            rule,
            engine,
            table: ValueTable::new(),
            period: None,
            proving_periods: 1,
            last_look: 0,
            next_look: 16,
            tally: Tally::default(),
            losses,
            saver: None,
        }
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

    /// The value of `heap`, if the table or a proved period gives it and it is below 2^31.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<u32> {
        if heap < self.len() {
            return Some(self.table.get(heap as usize));
        }
        let found = self.period?;
        let added = ((heap - found.preperiod) / found.period).checked_mul(found.saltus)?;
        narrow(added.checked_add(self.table.get(found.reduce(heap) as usize).into())?)
    }

    /// The values of `heaps` in order, as far as [`get`](Self::get) gives them.
    pub fn values(&self, heaps: RangeInclusive<u64>) -> impl Iterator<Item = u32> {
        let (mut at, end) = match self.period {
            Some(found) => (found.reduce(*heaps.start()), found.preperiod + found.period),
            None => (*heaps.start(), self.len()),
        };
        let passed = |found: Period| (heaps.start() - at) / found.period;
        let mut added = self.period.map_or(0, |found| passed(found).saturating_mul(found.saltus));
        heaps.map_while(move |_| {
            if at >= end {
                let found = self.period?;
                (at, added) = (found.preperiod, added + found.saltus);
            }
            at += 1;
            narrow(added.saturating_add(self.table.get(at as usize - 1).into()))
        })
    }

    /// Appends the same [`values`](Self::values), copying whole periods where they only repeat.
    pub fn append_values(&self, heaps: RangeInclusive<u64>, run: &mut Vec<u32>) {
        let (first, last) = (*heaps.start(), *heaps.end());
        let repeating = self.period.filter(|found| found.saltus == 0);
        let Some(found) = repeating.filter(|_| first <= last) else {
            return run.extend(self.values(heaps));
        };
        let end = run.len() + (last - first) as usize + 1;
        let last_of_round = first.max(found.preperiod).saturating_add(found.period - 1);
        run.extend(self.values(first..=last.min(last_of_round)));
        let round = run.len().saturating_sub(found.period as usize);
        while run.len() < end {
            run.extend_from_within(round..run.len().min(round + end - run.len()));
        }
    }

    /// Makes every value up to `last_heap` known, by computing it or by proving a period. After a
    /// stop, the values found so far remain.
    pub fn extend_to(&mut self, last_heap: u64, budget: &Budget) -> Result<(), Stop> {
        let wanted = usize::try_from(last_heap).unwrap_or(usize::MAX).saturating_add(1);
        while self.period.is_none() && self.table.len() < wanted {
            let stepped = self.step(wanted, budget);
            self.after_step(stepped, self.len(), last_heap, budget)?;
        }
        Ok(())
    }

    fn step(&mut self, wanted: usize, budget: &Budget) -> Result<(), Stop> {
        let table = &mut self.table;
        if table.len() < self.next_look {
            let len = wanted.min(self.next_look);
            match &mut self.engine {
                Engine::Breaking(engine) => engine.advance(table, len, &self.tally, budget),
                Engine::Hex(engine) => engine.advance(table, len, budget),
                Engine::Repeating(engine) => engine.advance(table, len, budget),
                Engine::Subtraction(engine) => engine.advance(table, len, budget),
            }?;
        }
        if matches!(self.engine, Engine::Breaking(_)) && table.bound() <= LARGEST_TALLIED_BOUND {
            let len = table.len().min(wanted);
            with_cells!(table.cells(), values => self.tally.catch_up(&values[..len], table.bound()));
        }
        let len = table.len();
        if len >= self.next_look {
            self.look_for_period(budget)?;
            let stride = (len / 4).min(LONG_STRIDE.max(len / 16));
            self.next_look = if self.rule.can_prove_period() { len + stride } else { usize::MAX };
        }
        Ok(())
    }

    /// Reports progress, and saves if it is time or if the work ends.
    pub(super) fn after_step(
        &mut self,
        stepped: Result<(), Stop>,
        done: u64,
        last_heap: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let progress = Progress { unit: "heaps", done, total: last_heap.checked_add(1) };
        let result = stepped.and_then(|()| budget.report(progress));
        if result.is_err() || self.saver.as_ref().is_some_and(|saver| saver.journal.is_due()) {
            self.save()?;
        }
        result
    }

    /// Computes until a period is proved or `last_heap` is reached. Computes nothing if no theorem
    /// applies to the game.
    pub fn seek_period(&mut self, last_heap: u64, budget: &Budget) -> Result<Option<Period>, Stop> {
        if self.rule.can_prove_period() {
            self.extend_to(last_heap, budget)?;
            self.save()?;
            self.look_for_period(budget)?;
        }
        Ok(self.period)
    }

    /// Facts about the heaps computed up to `last_heap`, or about all heaps once a period is proved.
    /// There are none with a saltus, or with values of 2^16 and more.
    pub fn statistics(&self, last_heap: u64) -> Option<Statistics> {
        if self.period.is_some_and(|it| it.saltus > 0) || self.table.bound() > LARGEST_TALLIED_BOUND
        {
            return None;
        }
        let len = self.len().min(last_heap.saturating_add(1)) as usize;
        Statistics::new(&self.rule, &self.table, len, self.period, &self.tally)
    }

    /// The value of a heap of any size, from the table or from a period proved on the way to it.
    pub fn nimber(&mut self, heap: &BigUint, budget: &Budget) -> Result<Nimber, Stop> {
        let last_heap = heap.to_u64().unwrap_or(u64::MAX);
        if self.period.is_none() && last_heap >= self.len() {
            if last_heap.min(self.fewest_heaps_for_proof()) >= budget.memory() as u64 {
                return Err(Stop::Memory);
            }
            if last_heap < self.most_heaps(budget) {
                self.extend_to(last_heap, budget)?;
            } else {
                let usual = || self.rule.period_limit(budget.period_limit());
                let limit = budget.chosen_period_limit().unwrap_or_else(usual);
                self.seek_period(limit.min(last_heap), budget)?;
                return self.known(heap).ok_or(Stop::NoPeriod(limit));
            }
        }
        self.known(heap).ok_or(Stop::Memory)
    }

    /// The [`nimber`](Self::nimber), which fits unless the values have a saltus.
    pub fn value(&mut self, heap: &BigUint, budget: &Budget) -> Result<u32, Stop> {
        self.nimber(heap, budget)?.to_u32().ok_or(Stop::TooLarge("the value is too large"))
    }

    /// The value of a heap of any size, if the table or a proved period gives it.
    pub fn known(&self, heap: &BigUint) -> Option<Nimber> {
        match self.period {
            Some(found) if found.saltus > 0 && *heap >= found.preperiod.into() => {
                let (periods, place) = (heap - found.preperiod).div_rem(&found.period.into());
                Some((periods * found.saltus + self.get(found.preperiod + place.to_u64()?)?).into())
            }
            _ => self.get(self.stand_in(heap)?).map(Nimber::from),
        }
    }

    /// The period and the saltus for which the proof was made.
    pub(super) fn proving_step(&self) -> Option<(u64, u64)> {
        self.period.map(|it| (it.period * self.proving_periods, it.saltus * self.proving_periods))
    }

    /// Roughly how many heaps could be tabulated. A hexadecimal game keeps a set of values for each.
    fn most_heaps(&self, budget: &Budget) -> u64 {
        let bytes = budget.memory() as u64;
        if matches!(self.engine, Engine::Hex(_)) { bytes.isqrt() } else { bytes }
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

    fn look_for_period(&mut self, budget: &Budget) -> Result<(), Stop> {
        if self.period.is_some() || self.last_look == self.table.len() {
            return Ok(());
        }
        self.period = match &self.rule {
            HeapRule::Subtraction(set) if set.is_powers_of_two() => {
                (self.len() >= Period::POWERS_OF_TWO.period).then_some(Period::POWERS_OF_TWO)
            }
            rule => Period::prove(rule, &self.table),
        };
        if let (None, HeapRule::Hexadecimal(code)) = (self.period, &self.rule)
            && let Some((found, periods)) = prove_saltus(code, &self.table, budget)?
        {
            (self.period, self.proving_periods) = (Some(found), periods);
        }
        self.last_look = self.table.len();
        Ok(())
    }
}

/// Leaves room above a value for those who mark things with the largest.
#[inline]
fn narrow(value: u64) -> Option<u32> {
    (value < 1 << 31).then_some(value as u32)
}
