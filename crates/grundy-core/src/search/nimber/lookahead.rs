//! Options looked up a few at a time, for a game that [lists them so](Game::list_few).
//!
//! The table is too large for the processor's cache, and whether it holds a position cannot be
//! predicted. So its lines are fetched ahead, and the values are added up without branches.

use std::mem::replace;

use super::{Known, TranspositionTable};
use crate::{Game, Listing};

const UNKNOWN: u64 = 1 << 32;

pub(super) struct Lookahead<P> {
    listing: Listing<P>,
    /// For the parts before each one: the xor of their values, plus `UNKNOWN` for each that has none.
    /// So the xor of two totals is the value of the parts between, or else at least `UNKNOWN`.
    totals: Vec<u64>,
}

impl<P> Default for Lookahead<P> {
    fn default() -> Self {
        Self { listing: Listing::default(), totals: Vec::new() }
    }
}

impl<P> Lookahead<P> {
    /// Lists options until one has the value `target`, and rules out the values that it meets.
    #[inline(always)]
    pub fn look(
        &mut self,
        game: &impl Game<Position = P>,
        table: &impl TranspositionTable<P>,
        position: &P,
        target: Option<u32>,
    ) -> Known {
        let Self { listing, totals } = self;
        let (mut cursor, mut total, mut done, mut before) = (0, 0, 0, 0);
        let mut reached = Known::NOTHING;
        listing.clear();
        totals.clear();
        totals.push(total);
        loop {
            let (mut options, mut parts) = (listing.ends.len(), listing.parts.len());
            let has_more = game.list_few(position, &mut cursor, listing);
            listing.parts[parts..].iter().for_each(|part| table.expect(part));
            // The first few often suffice. Later ones are fetched while the next few are made.
            if options == 0 || !has_more {
                (options, parts) = (listing.ends.len(), listing.parts.len());
            }
            for part in &listing.parts[totals.len() - 1..parts] {
                let value = table.get(part);
                total ^= u64::from(value.unwrap_or(0));
                total += u64::from(value.is_none()) * UNKNOWN;
                totals.push(total);
            }
            let ends = listing.ends[replace(&mut done, options)..options].iter();
            let values = ends.map(|&end| replace(&mut before, totals[end]) ^ totals[end]);
            reached = reached.and(Known::without_all(values));
            if !has_more || reached.decides(target) {
                return reached;
            }
        }
    }

    /// How many options were listed.
    pub fn count(&self) -> usize {
        self.listing.ends.len()
    }

    /// After a look that did not meet its target: the parts of each option, with their values.
    #[inline(always)]
    pub fn options(&self) -> impl Iterator<Item = impl Iterator<Item = (&P, Option<u32>)>> {
        let mut start = 0;
        self.listing.ends.iter().map(move |&end| {
            (replace(&mut start, end)..end).map(|place| {
                let value = self.totals[place] ^ self.totals[place + 1];
                (&self.listing.parts[place], value.try_into().ok())
            })
        })
    }
}
