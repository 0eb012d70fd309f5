//! Options looked up many at a time, for a game of [removals](Game::removals).
//!
//! Most components have been met lately, lying just as they do now, and a small cache has their
//! values. Only the others are standardised and sought in the table, whose lines are fetched ahead.
//! Whether either holds a position cannot be predicted, so the values are added up without branches.

use std::hash::Hash;
use std::hint::select_unpredictable;

use super::TranspositionTable;
use super::hashing::slot;
use crate::processor::top_bits;
use crate::{GROUP, Game};

/// Marks the value of an option that has an unsolved component.
pub(super) const UNSOLVED: u32 = 1 << 31;
/// A larger cache would leave the processor's own. Tests need one that small boards overflow.
const CACHED: usize = if cfg!(test) { 1 << 5 } else { 1 << 13 };
/// How many rows of components have a bit each in one word.
const ROWS_PER_WORD: usize = 64 / GROUP;

pub(super) struct Lookahead<P> {
    /// Components with their values. The last place takes those that have none.
    cache: Vec<(P, u32)>,
    rows: Vec<[P; GROUP]>,
    /// For each option, the nim sum of its solved components, marked if it has others.
    pub values: Vec<u32>,
    /// The first `count` of these are the components without a value: each standardised, its
    /// option, and as it lay. They only grow, since a loop that pushes is slow.
    forms: Vec<P>,
    owners: Vec<u32>,
    parts: Vec<P>,
    count: usize,
}

impl<P: Clone + Eq + Hash> Lookahead<P> {
    pub fn new() -> Self {
        let (cache, rows, values, forms, owners, parts) = Default::default();
        Self { cache, rows, values, forms, owners, parts, count: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.values.clear();
        self.count = 0;
    }

    /// The unsolved components, standardised, and the option of each.
    #[inline(always)]
    pub fn unsolved(&self) -> (&[P], &[u32]) {
        (&self.forms[..self.count], &self.owners[..self.count])
    }

    /// Adds the options that are left of `position` without each set.
    #[inline(always)]
    pub fn look<G: Game<Position = P>>(
        &mut self,
        game: &G,
        table: &impl TranspositionTable<P>,
        position: &P,
        taken: &[P],
    ) {
        if taken.is_empty() {
            return;
        }
        let (listed, old) = (self.values.len(), self.count);
        for taken in taken.chunks(GROUP) {
            self.rows.clear();
            game.split_rests(position, taken, &mut self.rows);
            if self.forms.len() < self.count + (self.rows.len() + 1) * GROUP {
                self.grow(position);
            }
            self.ask_cache(taken.len());
        }
        self.values.truncate(listed + taken.len());
        game.standardise(&self.parts[old..], &mut self.forms[old..], self.count - old);
        self.ask_table::<G>(table, old);
    }

    #[cold]
    fn grow(&mut self, filler: &P) {
        let room = 2 * (self.count + (self.rows.len() + 1) * GROUP);
        self.cache.resize(CACHED + 1, (filler.clone(), UNSOLVED));
        self.forms.resize(room, filler.clone());
        self.parts.resize(room, filler.clone());
        self.owners.resize(room, 0);
    }

    /// Adds the values of a group of `size` options, as far as the cache has them.
    #[inline(always)]
    fn ask_cache(&mut self, size: usize) {
        let (cache, first_option) = (&self.cache[..CACHED], self.values.len());
        let mut sums = [0; GROUP];
        for rows in self.rows.chunks(ROWS_PER_WORD) {
            let mut misses = 0;
            for row in rows.iter().rev() {
                let found: [u32; GROUP] = std::array::from_fn(|lane| {
                    let (held, value) = &cache[slot(&row[lane], CACHED)];
                    select_unpredictable(*held == row[lane], *value, UNSOLVED)
                });
                misses = misses << GROUP | top_bits(&found) & ((1 << size) - 1);
                for (sum, found) in sums.iter_mut().zip(found) {
                    *sum ^= found & !UNSOLVED;
                }
            }
            let places = self.count..self.count + misses.count_ones() as usize;
            self.count = places.end;
            let owners = &mut self.owners[places.clone()];
            for (part, owner) in self.parts[places].iter_mut().zip(owners) {
                let at = misses.trailing_zeros() as usize;
                misses &= misses - 1;
                *part = rows.as_flattened()[at].clone();
                *owner = (first_option + at % GROUP) as u32;
            }
        }
        self.values.extend(sums);
    }

    /// Of the components from `old` on, keeps only those that the table lacks.
    #[inline(always)]
    fn ask_table<G: Game<Position = P>>(&mut self, table: &impl TranspositionTable<P>, old: usize) {
        let new = old..self.count;
        let (forms, owners) = (&mut self.forms[new.clone()], &mut self.owners[new.clone()]);
        let (cache, values, mut kept) = (&mut self.cache[..=CACHED], &mut self.values[..], 0);
        forms.iter().for_each(|form| table.expect(form));
        for (at, part) in self.parts[new].iter().enumerate() {
            let (form, option) = (forms[at].clone(), owners[at]);
            let value = table.get(&form).unwrap_or(UNSOLVED);
            let value = select_unpredictable(G::is_empty(&form), 0, value);
            let sum = &mut values[option as usize];
            *sum = (*sum ^ value) | *sum & UNSOLVED;
            let is_unsolved = value == UNSOLVED;
            let place = select_unpredictable(is_unsolved, CACHED, slot(part, CACHED));
            cache[place] = (part.clone(), value);
            (forms[kept], owners[kept]) = (form, option);
            kept += usize::from(is_unsolved);
        }
        self.count = old + kept;
    }
}
