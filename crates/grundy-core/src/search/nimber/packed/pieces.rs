//! The search on bytes, as a cluster takes it.

use super::key::KeyStack;
use super::{PackedGame, PackedSearch};
use crate::search::cluster::{Entry, Journal, Piece, PieceSearch};
use crate::search::nimber::options::MOST_WAITING;
use crate::search::{Fact, Known, Question, Unsolved};
use crate::{Budget, Halt, Stop, finished};

/// A game with a [`PackedSearch`] of its own.
pub struct PackedPieces<G> {
    game: G,
    search: PackedSearch,
}

impl<G> PackedPieces<G> {
    /// With an empty table.
    pub fn new(game: G) -> Self {
        Self { game, search: PackedSearch::default() }
    }

    fn add(
        &mut self,
        entries: &mut dyn Iterator<Item = Entry>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let table = self.search.table.lock.get_mut().unwrap_or_else(|it| it.into_inner());
        let mut keys = KeyStack::default();
        for Entry { work, key, bits } in entries {
            keys.truncate(0);
            let (place, steps) = (keys.push(key), 1 << (work.clamp(1, 63) - 1));
            while !table.add(keys.get(place), Known::from_bits(bits), steps) {
                table.make_room(keys.get(place), budget)?;
            }
        }
        Ok(())
    }
}

impl<G: PackedGame + Send> PieceSearch for PackedPieces<G> {
    fn usual_ration(&self) -> u64 {
        1 << 21
    }

    fn twins_cancel(&self) -> bool {
        self.game.ends()
    }

    /// In the order of [`Options::order`](super::options::Options::order).
    fn options(
        &self,
        piece: &[u8],
        is_root: bool,
        budget: &Budget,
    ) -> Result<Vec<Vec<Piece>>, Unsolved> {
        let (mut options, mut lease) = (Vec::new(), budget.lease());
        let flow = self.game.options(piece, budget, &mut |parts| {
            lease.grow(parts.iter().map(|part| part.len()).sum())?;
            let mut parts: Vec<_> = parts.iter().copied().map(Piece::from).collect();
            parts.sort_by_key(|part| part.len());
            options.push(parts);
            if options.len() > MOST_WAITING { Err(Halt::Enough) } else { Ok(()) }
        });
        if !finished(flow)? {
            return Err(Unsolved::Unsuited);
        } else if !is_root {
            let mut keys = KeyStack::default();
            let own = keys.push(piece);
            options.sort_by_cached_key(|parts| {
                let hardest = keys.push(parts.last()?);
                Some(keys.get(hardest).difficulty_after(keys.get(own)))
            });
        }
        Ok(options)
    }

    fn first_tried(&self, _: u32, _: usize) -> usize {
        0
    }

    fn answer(
        &mut self,
        piece: &[u8],
        question: &mut Question,
        budget: &Budget,
    ) -> Result<(), Unsolved> {
        self.search.answer(&self.game, &[piece], question, budget)
    }

    fn remember(
        &mut self,
        piece: &[u8],
        known: Known,
        steps: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let entry = Entry { work: Fact::work_of(steps), key: piece, bits: known.to_bits() };
        self.journal().note(entry);
        self.add(&mut std::iter::once(entry), budget)
    }

    fn learn(&mut self, entries: &[u8], budget: &Budget) -> Result<(), Stop> {
        self.add(&mut Entry::all(entries), budget)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.search.table.journal
    }
}
