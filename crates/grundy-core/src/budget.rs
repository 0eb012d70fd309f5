//! The time, memory and threads that a piece of work may use.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::Stop;

type Clock = Arc<dyn Fn() -> Duration + Send + Sync>;
type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// Limits shared by all the engines that work on one question. Clones share their memory count
/// and their cancellation.
///
/// ```
/// use grundy_core::{Budget, Stop};
///
/// let budget = Budget::default().with_memory(1000);
/// let mut lease = budget.lease();
/// assert!(matches!(lease.resize(2000), Err(Stop::Memory)));
/// budget.cancel();
/// assert!(matches!(budget.check(), Err(Stop::Interrupted)));
/// ```
#[derive(Clone)]
pub struct Budget {
    deadline: Option<(Clock, Duration)>,
    ration: Option<Ration>,
    memory: usize,
    period_limit: Option<u64>,
    threads: usize,
    threshold_shift: u32,
    listener: Option<Listener>,
    cancelled: Arc<AtomicBool>,
    leased: Arc<AtomicUsize>,
}

/// A stretch of a count of steps. Rations inside one another share the count.
#[derive(Clone)]
struct Ration {
    count: Arc<AtomicU64>,
    start: u64,
    /// `u64::MAX` if the ration only counts.
    end: u64,
}

/// How far an engine has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// What is being counted, in the plural.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that is known.
    pub total: Option<u64>,
}

impl Default for Budget {
    /// No time limit, [`Budget::DEFAULT_MEMORY`] and one thread.
    fn default() -> Self {
        Self {
            deadline: None,
            ration: None,
            memory: Self::DEFAULT_MEMORY,
            period_limit: None,
            threads: 1,
            threshold_shift: 0,
            listener: None,
            cancelled: Arc::default(),
            leased: Arc::default(),
        }
    }
}

impl Budget {
    /// 2 GiB.
    pub const DEFAULT_MEMORY: usize = 2 << 30;
    const STEPS_PER_CHECK: u64 = 64;
    const STEPS_PER_REPORT: u64 = 512;

    /// Stops work once `clock` has advanced by `limit`. The caller supplies the clock because
    /// `Instant` panics on wasm32.
    pub fn with_time(
        mut self,
        limit: Duration,
        clock: impl Fn() -> Duration + Send + Sync + 'static,
    ) -> Self {
        let deadline = clock().saturating_add(limit);
        self.deadline = Some((Arc::new(clock), deadline));
        self
    }

    /// Limits the bytes that tables may hold at one time.
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.memory = bytes;
        self
    }

    /// Sets the last heap to compute in search of a period, when a heap is too large to tabulate.
    /// It is 10^7 by default, and 10^4 for hexadecimal games.
    pub fn with_period_limit(mut self, last_heap: u64) -> Self {
        self.period_limit = Some(last_heap);
        self
    }

    /// Lets engines use up to `threads` threads.
    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads.max(1);
        self
    }

    /// For tests: divides every [`threshold`](Self::threshold) by `2^bits`, so that small positions
    /// reach the methods that are meant for large ones.
    #[doc(hidden)]
    pub fn with_lowered_thresholds(mut self, bits: u32) -> Self {
        self.threshold_shift = bits;
        self
    }

    /// The amount of work at which another method takes over, if it is `usual` outside tests.
    #[doc(hidden)]
    pub fn threshold(&self, usual: u64) -> u64 {
        usual.unbounded_shr(self.threshold_shift).max(1)
    }

    /// Calls `listener` often during long work.
    pub fn with_progress(mut self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.listener = Some(Arc::new(listener));
        self
    }

    /// The same budget, with only a fraction of the time that is left.
    #[deprecated(note = "results then depend on the machine; use `ration`")]
    pub fn share(&self, fraction: f64) -> Self {
        let mut share = self.clone();
        if let Some((clock, deadline)) = &mut share.deadline {
            let left = deadline.saturating_sub(clock());
            *deadline -= Duration::try_from_secs_f64(left.as_secs_f64() * (1.0 - fraction))
                .unwrap_or(left)
                .min(left);
        }
        share
    }

    /// The same budget, ending after `limit` at the latest. On wasm32, one without a time limit has
    /// no clock, and stays as it is.
    #[deprecated(note = "results then depend on the machine; use `ration`")]
    pub fn at_most(&self, limit: Duration) -> Self {
        let mut shorter = self.clone();
        match &mut shorter.deadline {
            Some((clock, deadline)) => *deadline = clock().saturating_add(limit).min(*deadline),
            None if cfg!(target_arch = "wasm32") => {}
            None => {
                let start = std::time::Instant::now();
                return shorter.with_time(limit, move || start.elapsed());
            }
        }
        shorter
    }

    /// Does `work` if it takes no more than about `steps`, and otherwise gives `None`. Unlike a time
    /// limit, that gives the same result in every run. So that it does, the work has one thread,
    /// unless `steps` is `u64::MAX`, which only counts.
    ///
    /// To the work, a used-up ration is a [`Stop::Time`], which it should pass on. That error comes
    /// out of here only if this budget has ended too.
    ///
    /// ```
    /// use grundy_core::Budget;
    ///
    /// let work = |budget: &Budget| budget.spend(700).map(|()| budget.spent());
    /// assert_eq!(Budget::default().ration(1000, work)?, Some(700));
    /// assert_eq!(Budget::default().ration(500, work)?, None);
    /// # Ok::<(), grundy_core::Stop>(())
    /// ```
    pub fn ration<T>(
        &self,
        steps: u64,
        work: impl FnOnce(&Self) -> Result<T, Stop>,
    ) -> Result<Option<T>, Stop> {
        let outer = self.ration.clone();
        let (count, outer_end) = outer.map_or((Arc::default(), u64::MAX), |r| (r.count, r.end));
        let start = count.load(Relaxed);
        let end = start.saturating_add(steps).min(outer_end);
        let rationed = Self { ration: Some(Ration { count, start, end }), ..self.clone() };
        match work(&rationed) {
            Err(Stop::Time) if rationed.steps_left() == Some(0) => self.spend(0).map(|()| None),
            ended => ended.map(Some),
        }
    }

    /// The same budget for work that no [`ration`](Self::ration) should cut short.
    pub fn unrationed(&self) -> Self {
        Self { ration: None, ..self.clone() }
    }

    /// The steps counted since the innermost ration began, or 0 outside any.
    pub fn spent(&self) -> u64 {
        self.ration.as_ref().map_or(0, |ration| ration.count.load(Relaxed) - ration.start)
    }

    /// The steps until a ration is used up, if there is one with an end.
    pub fn steps_left(&self) -> Option<u64> {
        let ration = self.ration.as_ref().filter(|ration| ration.end < u64::MAX)?;
        Some(ration.end.saturating_sub(ration.count.load(Relaxed)))
    }

    fn count(&self, steps: u64) {
        if let Some(ration) = &self.ration {
            // A count that wrapped round would renew the ration.
            let add = |count: u64| Some(count.saturating_add(steps).min(u64::MAX - 1));
            let _ = ration.count.fetch_update(Relaxed, Relaxed, add);
        }
    }

    /// Whether there is a time limit.
    pub fn has_deadline(&self) -> bool {
        self.deadline.is_some()
    }

    /// The memory limit in bytes.
    pub fn memory(&self) -> usize {
        self.memory
    }

    /// See [`with_period_limit`](Self::with_period_limit).
    pub fn period_limit(&self) -> u64 {
        self.period_limit.unwrap_or(10_000_000)
    }

    /// The period limit, if one was set.
    pub fn chosen_period_limit(&self) -> Option<u64> {
        self.period_limit
    }

    /// How many threads an engine may use: 1 in a ration, or without the `threads` feature.
    pub fn threads(&self) -> usize {
        if cfg!(feature = "threads") && self.steps_left().is_none() { self.threads } else { 1 }
    }

    /// Makes every engine on this budget stop soon, from any thread.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Counts `steps` of work, and fails once the work is cancelled, out of time or out of steps.
    /// A step is about one move of a search, or 100 ns. Hot loops use a [`Meter`] instead.
    pub fn spend(&self, steps: u64) -> Result<(), Stop> {
        self.count(steps);
        if self.cancelled.load(Relaxed) {
            return Err(Stop::Interrupted);
        }
        let is_late = self.deadline.as_ref().is_some_and(|(clock, end)| clock() >= *end);
        if is_late || self.steps_left() == Some(0) { Err(Stop::Time) } else { Ok(()) }
    }

    /// [Spends](Self::spend) a few steps, so that a ration ends every loop that the clock can end.
    pub fn check(&self) -> Result<(), Stop> {
        self.spend(Self::STEPS_PER_CHECK)
    }

    /// Reports progress, and [spends](Self::spend) the steps that usually lie between two reports.
    pub fn report(&self, progress: Progress) -> Result<(), Stop> {
        self.announce(progress);
        self.spend(Self::STEPS_PER_REPORT)
    }

    fn announce(&self, progress: Progress) {
        if let Some(listener) = &self.listener {
            listener(progress);
        }
    }

    /// A counter that reports and checks once in a while.
    pub fn meter(&self, unit: &'static str) -> Meter<'_> {
        Meter { budget: self, unit, done: 0, reported: 0, next_report: self.steps_to_report() }
    }

    fn steps_to_report(&self) -> u64 {
        self.steps_left().map_or(Meter::INTERVAL, |left| left.min(Meter::INTERVAL))
    }

    /// An empty claim on the budget's memory.
    pub fn lease(&self) -> Lease {
        Lease { leased: Arc::clone(&self.leased), limit: self.memory, bytes: 0 }
    }
}

/// Counts steps of work, and consults the budget only every few thousand.
pub struct Meter<'a> {
    budget: &'a Budget,
    unit: &'static str,
    done: u64,
    reported: u64,
    next_report: u64,
}

impl Meter<'_> {
    const INTERVAL: u64 = 4096;

    /// Counts `steps` more.
    #[inline]
    pub fn advance(&mut self, steps: u64) -> Result<(), Stop> {
        self.done += steps;
        if self.done < self.next_report { Ok(()) } else { self.report() }
    }

    #[cold]
    fn report(&mut self) -> Result<(), Stop> {
        self.budget.announce(Progress { unit: self.unit, done: self.done, total: None });
        let result = self.budget.spend(self.done - self.reported);
        self.reported = self.done;
        self.next_report = self.done.saturating_add(self.budget.steps_to_report());
        result
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.count(self.done - self.reported);
    }
}

/// Memory counted against a budget until this is dropped. Resize it before allocating.
#[derive(Debug)]
pub struct Lease {
    leased: Arc<AtomicUsize>,
    limit: usize,
    bytes: usize,
}

impl Lease {
    /// Changes the claim to `bytes`, or leaves it as it was and fails.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Stop> {
        let update = |all: usize| {
            let wanted = (all - self.bytes).checked_add(bytes)?;
            (wanted <= self.limit || bytes <= self.bytes).then_some(wanted)
        };
        self.leased.fetch_update(Relaxed, Relaxed, update).map_err(|_| Stop::Memory)?;
        self.bytes = bytes;
        Ok(())
    }

    /// How many more bytes it could claim now.
    pub(crate) fn room(&self) -> usize {
        self.limit.saturating_sub(self.leased.load(Relaxed))
    }

    /// Adds `bytes` to the claim.
    pub fn grow(&mut self, bytes: usize) -> Result<(), Stop> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.leased.fetch_sub(self.bytes, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_meters_use_up_a_ration() {
        let mut rounds = 0;
        let ended = Budget::default().ration(1000, |budget| {
            (0..1_000_000).try_for_each(|_| {
                rounds += 1;
                budget.meter("steps").advance(10)
            })
        });
        assert_eq!((ended.unwrap(), rounds), (None, 100));
    }

    #[test]
    fn an_inner_ration_is_part_of_the_outer_one() {
        let ended = Budget::default().ration(100, |outer| {
            assert_eq!(outer.ration(30, |inner| inner.spend(40))?, None);
            assert_eq!((outer.spent(), outer.steps_left()), (40, Some(60)));
            assert_eq!(outer.ration(30, |inner| Ok(inner.spent()))?, Some(0));
            outer.ration(1000, |inner| inner.spend(60))
        });
        assert_eq!(ended.unwrap(), None);
    }

    #[test]
    fn the_clock_is_not_mistaken_for_a_ration() {
        let late = Budget::default().with_time(Duration::ZERO, || Duration::ZERO);
        assert!(matches!(late.ration(10, |budget| budget.spend(1)), Err(Stop::Time)));
        assert!(matches!(late.ration(10, |budget| budget.spend(20)), Err(Stop::Time)));
    }

    #[test]
    fn only_a_ration_with_no_end_keeps_its_threads() {
        let budget = Budget::default().with_threads(4);
        let threads = |steps| budget.ration(steps, |budget| Ok(budget.threads())).unwrap();
        assert_eq!((threads(10), threads(u64::MAX)), (Some(1), Some(budget.threads())));
    }
}
