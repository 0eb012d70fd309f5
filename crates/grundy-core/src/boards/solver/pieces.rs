//! The search on masks, as a cluster takes it. A piece is its key in the table, little-endian.

use std::sync::Arc;

use super::BoardSolver;
use crate::boards::Cells;
use crate::search::cluster::{
    Entry, Journal, Piece, PieceSearch, first_tried, mask, with_mask_bytes,
};
use crate::search::{BoardTable, Fact, Known, Question, Unsolved};
use crate::{Budget, Stop};

impl BoardSolver {
    /// The independent pieces of a position, with the hardest last.
    pub fn pieces(&self, cells: Cells) -> Vec<Piece> {
        self.by_difficulty(self.split(cells)).1
    }

    /// This game with an empty table, for its [`pieces`](Self::pieces).
    pub fn piece_search(self: Arc<Self>) -> Box<dyn PieceSearch> {
        Box::new(BoardPieces { table: self.width.table(), solver: self })
    }

    /// The bits of a mask, and the sides of a grid. Two boards may share a table and differ in
    /// these, and then one solver may not know all the moves of the other's pieces.
    pub fn dimensions(&self) -> impl Iterator<Item = usize> {
        [self.width.bits()].into_iter().chain(self.grid.into_iter().flatten())
    }

    /// The difficulty of the hardest part, and the parts with that one last.
    fn by_difficulty(&self, mut parts: Vec<Cells>) -> (u32, Vec<Piece>) {
        parts.sort_by_cached_key(|&part| self.game.difficulty(part));
        let hardest = parts.last().map_or(0, |&part| self.game.difficulty(part));
        (
            hardest,
            parts.into_iter().map(|part| with_mask_bytes(part, |bytes| bytes.into())).collect(),
        )
    }
}

struct BoardPieces {
    solver: Arc<BoardSolver>,
    table: Box<dyn BoardTable>,
}

impl PieceSearch for BoardPieces {
    fn usual_ration(&self) -> u64 {
        1 << 23
    }

    fn twins_cancel(&self) -> bool {
        true
    }

    fn options(&self, piece: &[u8], _: bool, budget: &Budget) -> Result<Vec<Vec<Piece>>, Unsolved> {
        let options = self.solver.game.options(mask(piece), budget)?.into_iter();
        let mut options: Vec<_> = options.map(|parts| self.solver.by_difficulty(parts)).collect();
        options.sort_by_key(|&(difficulty, _)| difficulty);
        Ok(options.into_iter().map(|(_, parts)| parts).collect())
    }

    fn first_tried(&self, target: u32, count: usize) -> usize {
        first_tried(target, count)
    }

    fn answer(
        &mut self,
        piece: &[u8],
        question: &mut Question,
        budget: &Budget,
    ) -> Result<(), Unsolved> {
        self.solver.game.answer(&[mask(piece)], question, &mut *self.table, budget, &mut |_| Ok(()))
    }

    fn remember(
        &mut self,
        piece: &[u8],
        known: Known,
        steps: u64,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Some(value) = known.value() else { return Ok(()) };
        let fact = (mask(piece), Fact::new(value, steps));
        self.table.restore(&mut [fact].into_iter(), self.table.count(), budget)
    }

    fn learn(&mut self, entries: &[u8], budget: &Budget) -> Result<(), Stop> {
        let (entries, journal) = (Entry::all(entries), std::mem::take(self.journal()));
        let count = self.table.count() + entries.clone().count();
        let facts = &mut entries.map(|entry| (mask(entry.key), Fact::from_bits(entry.bits)));
        let result = self.table.restore(facts, count, budget);
        *self.journal() = journal;
        result
    }

    fn journal(&mut self) -> &mut Journal {
        self.table.journal()
    }
}
