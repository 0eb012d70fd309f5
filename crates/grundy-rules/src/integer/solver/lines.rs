//! Remembers the values along lines, so that a run of options costs a set union.
//!
//! Neighbouring positions ask for nearly the same stretch of the same line. Each line keeps the set
//! of values on one stretch, and moves its ends to fit the next request. Values never change once
//! they are known, so the set stays true. A set is only built after several requests in a row have
//! been close together, so an order that jumps about pays for a scan and little more.

use std::ops::Range;

use grundy_core::Budget;

use super::cell::Cell;
use super::host::{Break, Point, Run};
use super::point_map::PointMap;
use super::seen::Seen;
use super::value_set::{self, ValueSet};

/// Looping over fewer options than this is faster than finding their line.
pub const SHORTEST_RUN: i64 = 32;

/// How many close requests in a row earn a new set.
const STREAK: u8 = 3;

/// A set must not be much wider than its run is long, or the union costs more than a scan.
const VALUES_PER_OPTION: u64 = 128;

pub struct Lines {
    /// By site and base point.
    map: PointMap<Line>,
    /// The lines whose sets belong to the current expansion.
    in_use: Vec<usize>,
    /// The options that were scanned for want of memory.
    turned_away: u64,
    arity: usize,
    closed: bool,
}

/// The points `base + t * direction`. Stretches are ranges of `t`.
#[derive(Default)]
struct Line {
    set: ValueSet,
    /// The stretch that the set describes. All its points are solved or illegal.
    held: Range<i64>,
    last_asked: Range<i64>,
    streak: u8,
    in_use: bool,
}

impl Lines {
    pub fn new(arity: usize) -> Self {
        Self {
            map: PointMap::new(arity + 1),
            in_use: Vec::new(),
            turned_away: 0,
            arity,
            closed: false,
        }
    }

    /// Gives up all memory for good, and says whether there was any.
    pub fn close(&mut self) -> bool {
        let had_memory = self.map.account.bytes() > 0;
        *self = Self { closed: true, ..Self::new(self.arity) };
        had_memory
    }

    #[inline]
    pub fn begin_expansion(&mut self) {
        for entry in self.in_use.drain(..) {
            self.map.values[entry].in_use = false;
        }
        // By now, building every set again costs less than being full has.
        if self.turned_away > 16 * self.map.account.bytes() as u64 {
            *self = Self::new(self.arity);
        }
    }

    /// The mex of the sets in use and the other values seen.
    #[inline]
    pub fn mex(&self, seen: &Seen) -> u32 {
        if self.in_use.is_empty() {
            return seen.mex();
        }
        value_set::mex(self.in_use.iter().map(|&entry| &self.map.values[entry].set), seen)
    }

    /// Fits a set to as much of the run as is solved, and puts it in use. Gives the part of the run
    /// that it covers. `cell` reads the run's line, where 0 is the run's first point, and all values
    /// are below `bound`.
    #[inline]
    pub fn cover(
        &mut self,
        run: Run,
        bound: usize,
        budget: &Budget,
        mut cell: impl FnMut(i64) -> Result<Cell, Break>,
    ) -> Result<Option<(Range<i64>, &ValueSet)>, Break> {
        // The upper limit keeps a set's counts within 32 bits.
        let suits = (SHORTEST_RUN..1 << 31).contains(&run.count)
            && bound as u64 <= VALUES_PER_OPTION * run.count as u64;
        if self.closed || !suits {
            return Ok(None);
        }
        let Some((entry, wanted)) = self.find(run, budget) else { return Ok(None) };
        let line = &mut self.map.values[entry];
        let Some(counted) = line.prepare(&wanted) else { return Ok(None) };
        let bytes = line.set.bytes_to_widen(bound, counted);
        if bytes > 0 {
            let account = &mut self.map.account;
            if account.bytes() + bytes > budget.memory() / 4 || account.grow(bytes, budget).is_err()
            {
                self.turned_away += run.count as u64;
                return Ok(None);
            }
            line.set.widen(bound, counted);
        }
        line.fit(&wanted, |t| cell(t - wanted.start))?;
        if !std::mem::replace(&mut line.in_use, true) {
            self.in_use.push(entry);
        }
        Ok(Some((line.held.start - wanted.start..line.held.end - wanted.start, &line.set)))
    }

    /// The run's line and its stretch on it.
    #[inline]
    fn find(&mut self, run: Run, budget: &Budget) -> Option<(usize, Range<i64>)> {
        let (&x, &step) = run.first.iter().zip(run.direction).find(|&(_, &step)| step != 0)?;
        let t = if matches!(step, 1 | -1) { x.checked_mul(step)? } else { x.div_euclid(step) };
        let wanted = t..t.checked_add(run.count)?;
        // The base may wrap, but the base and `t` still give back the point exactly.
        let mut key = Point::new();
        key.push(run.site as i64);
        run.point(t.wrapping_neg()).for_each(|x| key.push(x));
        let entry = self.map.find(&key).or_else(|| {
            let has_room = self.map.account.bytes() < budget.memory() / 6;
            let entry =
                has_room.then(|| self.map.insert(&key, Line::default(), budget).ok()).flatten();
            self.turned_away += if entry.is_none() { run.count as u64 } else { 0 };
            entry
        })?;
        Some((entry, wanted))
    }
}

impl Line {
    /// Decides whether the set is to serve this request, and if so whether it must be counted.
    #[inline]
    fn prepare(&mut self, wanted: &Range<i64>) -> Option<bool> {
        let previous = std::mem::replace(&mut self.last_asked, wanted.clone());
        self.streak = if is_close(&previous, wanted) { self.streak.saturating_add(1) } else { 0 };
        let (held, counted) = (&self.held, self.set.is_counted());
        if !held.is_empty() && wanted.start <= held.start && held.end <= wanted.end {
            return Some(counted);
        }
        // An earlier run of this expansion relies on every value now in the set.
        if self.in_use {
            return None;
        }
        let slides = is_close(held, wanted);
        if slides && counted {
            return Some(true);
        }
        if self.streak < STREAK {
            return None;
        }
        self.set.clear();
        (self.held, self.streak) = (wanted.start..wanted.start, 0);
        Some(counted || slides)
    }

    /// Moves the ends of the stretch held to those wanted, stopping at unsolved points.
    #[inline]
    fn fit(
        &mut self,
        wanted: &Range<i64>,
        mut cell: impl FnMut(i64) -> Result<Cell, Break>,
    ) -> Result<(), Break> {
        while self.held.start < wanted.start {
            self.give_up(cell(self.held.start)?);
            self.held.start += 1;
        }
        while self.held.end > wanted.end {
            self.give_up(cell(self.held.end - 1)?);
            self.held.end -= 1;
        }
        while self.held.start > wanted.start && self.take(cell(self.held.start - 1)?) {
            self.held.start -= 1;
        }
        while self.held.end < wanted.end && self.take(cell(self.held.end)?) {
            self.held.end += 1;
        }
        Ok(())
    }

    #[inline]
    fn give_up(&mut self, cell: Cell) {
        if let Some(value) = cell.value() {
            self.set.remove(value);
        }
    }

    /// Adds a point unless it is unsolved.
    #[inline]
    fn take(&mut self, cell: Cell) -> bool {
        cell.value().map(|value| self.set.insert(value)).is_some() || cell == Cell::ILLEGAL
    }
}

/// Whether moving the ends is much cheaper than a scan. Close stretches overlap.
#[inline]
fn is_close(from: &Range<i64>, to: &Range<i64>) -> bool {
    let distance = from.start.abs_diff(to.start).saturating_add(from.end.abs_diff(to.end));
    distance <= to.end.abs_diff(to.start) / 8
}
