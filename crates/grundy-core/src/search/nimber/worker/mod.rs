//! One thread's part of the nimber search, depth first.

mod favourites;

use std::ops::Range;

use super::hashing::hash;
use super::options::Options;
use super::path::{Path, STEPS_PER_LOOK_BACK, STEPS_PER_REPORT, question};
use super::removals::Removals;
use super::shared_search::{Ended, Ending, SharedSearch};
use super::{Fact, Known, TranspositionTable, Watcher};
use crate::Game;

/// How many of its latest results a thread keeps. More would leave the processor's cache.
const RECENT: usize = 1 << 12;
const MOST_RECENT_FOOTPRINT: usize = 256;

/// How many of `count` options to test for `target` before the lower values are sought. High values
/// are rare, and slow to prove.
#[inline]
pub(crate) fn first_tried(target: u32, count: usize) -> usize {
    match target {
        0 | 1 => count,
        2 | 3 => count / 2,
        _ => count / 8,
    }
}

pub(super) struct Worker<'a, G: Game, T> {
    game: &'a G,
    table: &'a T,
    shared: &'a SharedSearch<'a>,
    watcher: Watcher<'a, T>,
    options: Options<G::Position>,
    removals: Removals<G::Position>,
    recent: Vec<Option<(G::Position, Known)>>,
    path: Path,
    /// The steps at the last report.
    reported: u64,
}

impl<'a, G: Game, T: TranspositionTable<G::Position>> Worker<'a, G, T> {
    pub fn new(
        game: &'a G,
        table: &'a T,
        shared: &'a SharedSearch<'a>,
        watcher: Watcher<'a, T>,
    ) -> Self {
        Self {
            game,
            table,
            shared,
            watcher,
            options: Options::new(shared.budget.memory() / 8 / shared.threads),
            removals: Removals::new(),
            recent: vec![None; RECENT],
            path: Path::default(),
            reported: 0,
        }
    }

    /// Works on whether `root` has the value `target`, until the shared search has an ending.
    pub fn answer(mut self, root: &G::Position, target: u32, known: Known) -> Ended {
        let known = self.table.get(root).map_or(known, Known::exactly);
        let answer = self.decide(root, Some(target), known);
        self.shared.count(self.options.steps - self.reported);
        answer.map_or_else(|ended| ended, |known| self.shared.end(Ending::Answer(known)))
    }

    /// Adds to `known` until it tells if the value is `target`, or with none, what the value is.
    fn decide(
        &mut self,
        position: &G::Position,
        target: Option<u32>,
        mut known: Known,
    ) -> Result<Known, Ended> {
        let most = self.game.largest_target();
        let target = target.filter(|&target| Known::tracks(target) && target <= most);
        let hash = hash(position);
        let slot = hash as usize % RECENT;
        if let Some((_, earlier)) = self.recent[slot].as_ref().filter(|(seen, _)| seen == position)
        {
            known = known.and(*earlier);
        }
        if known.decides(target) {
            return Ok(known);
        }
        let (start, steps) = (self.options.top(), self.options.steps);
        known = known.and(self.list(position, target)?);
        self.options.steps += 1;
        if self.options.steps - self.reported >= STEPS_PER_REPORT {
            self.report()?;
        }
        if !known.decides(target) {
            self.path.enter(question(hash, target), self.options.steps, self.shared)?;
            known = self.descend(start.unknown..self.options.unknown.len(), target, known)?;
            self.path.leave(self.shared);
        }
        self.options.forget(start);
        let footprint = self.game.footprint(position);
        if let Some(value) = known.value() {
            self.table.add(position, footprint, Fact::new(value, self.options.steps - steps));
        }
        if footprint <= MOST_RECENT_FOOTPRINT {
            self.recent[slot] = Some((position.clone(), known));
        }
        Ok(known)
    }

    #[inline(always)]
    fn list(&mut self, position: &G::Position, target: Option<u32>) -> Result<Known, Ended> {
        if G::HAS_REMOVALS {
            let (rules, place) = ((self.game, self.table), (position, self.path.depth()));
            return Ok(self.removals.list(rules, &mut self.options, place, target));
        }
        let listed = self.options.list(self.game, self.table, position, target, self.shared.budget);
        listed.map_err(|reason| self.shared.fail(reason))
    }

    /// Whether the first of these options is quickly seen not to have `value`.
    #[inline(always)]
    fn is_refuted(&mut self, options: Range<usize>, value: u32) -> bool {
        let (rules, place) = ((self.game, self.table), (options, self.path.depth() - 1));
        G::HAS_REMOVALS && self.removals.refute_first(rules, &mut self.options.steps, place, value)
    }

    /// One option with the target refutes it, so that is sought first. The first of the values below
    /// it that no option has refutes it too.
    fn descend(
        &mut self,
        options: Range<usize>,
        target: Option<u32>,
        mut known: Known,
    ) -> Result<Known, Ended> {
        if let Some(target) = target {
            let is_least = (0..target).all(|lower| known.is(lower).is_some());
            let count = if is_least { options.len() } else { first_tried(target, options.len()) };
            if self.reaches(options.start..options.start + count, target, &mut known)? {
                return Ok(known);
            }
        }
        let mut value = 0;
        while !known.decides(target) {
            if known.is(value).is_none() && !self.reaches(options.clone(), value, &mut known)? {
                return Ok(Known::exactly(value));
            }
            value += 1;
        }
        Ok(known)
    }

    /// Whether one of the options has `value`. Each value met is ruled out for their parent.
    fn reaches(
        &mut self,
        options: Range<usize>,
        value: u32,
        parent: &mut Known,
    ) -> Result<bool, Ended> {
        let favourites = self.favourites(options.clone(), value)?;
        let mut may_put_off = self.shared.threads > 1;
        loop {
            let (steps, mut has_put_off, mut looks_back) = (self.options.steps, false, false);
            for index in favourites.iter().copied().chain(options.clone()) {
                // An easier option that another thread has finished may spare the harder ones.
                looks_back = has_put_off && self.options.steps - steps > STEPS_PER_LOOK_BACK;
                if looks_back {
                    break;
                }
                if self.is_refuted(index..options.end, value) {
                    continue;
                }
                self.solve_smaller_parts(index)?;
                let option = self.options.unknown[index];
                let (target, mut known) = (value ^ option.heap, option.known);
                if known.is(target).is_none() {
                    let hardest = self.options.parts[option.last].clone();
                    if may_put_off && self.shared.is_marked(question(hash(&hardest), Some(target)))
                    {
                        has_put_off = true;
                        continue;
                    }
                    known = self.table.get(&hardest).map_or(known, Known::exactly);
                    known = self.decide(&hardest, Some(target), known)?;
                    self.options.unknown[index].known = known;
                }
                if let Some(found) = known.value() {
                    *parent = parent.without(found ^ option.heap);
                    if found == target {
                        return Ok(true);
                    }
                }
            }
            if !has_put_off {
                return Ok(false);
            }
            may_put_off = looks_back;
        }
    }

    #[inline]
    fn solve_smaller_parts(&mut self, index: usize) -> Result<(), Ended> {
        let option = self.options.unknown[index];
        for place in option.first..option.last {
            let part = self.options.parts[place].clone();
            let known = self.table.get(&part).map_or(Known::NOTHING, Known::exactly);
            let value = self.decide(&part, None, known)?.value();
            self.options.unknown[index].heap ^= value.expect("without a target it finds the value");
        }
        self.options.unknown[index].first = option.last;
        Ok(())
    }

    #[cold]
    fn report(&mut self) -> Result<(), Ended> {
        let steps = self.options.steps - self.reported;
        self.reported = self.options.steps;
        self.shared.report(steps)?;
        (self.watcher)(self.table).map_err(|stop| self.shared.fail(stop))?;
        if self.table.is_crowded() { Err(self.shared.end(Ending::Pause)) } else { Ok(()) }
    }
}
