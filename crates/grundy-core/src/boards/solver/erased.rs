//! A board game behind one interface, whatever the word of its masks.

use crate::boards::placement::PlacementGame;
use crate::boards::{Bits, BoardGame, Cells};
use crate::search::{
    BitTable, BoardTable, CellTable, Question, TranspositionTable, Unsolved, Watcher,
};
use crate::{Budget, Game, Stop, finished};

/// A game whose positions are sets of cells, and the table that holds them.
pub(in crate::boards) trait OnCells: Game<Position: Sync> + Send {
    type Table: TranspositionTable<Self::Position> + BoardTable;

    fn components(&self, cells: Cells) -> Vec<Self::Position>;

    fn position(piece: Cells) -> Self::Position;

    fn cells(position: &Self::Position) -> Cells;
}

impl<G: BoardGame + Send> OnCells for G {
    type Table = BitTable;

    fn components(&self, cells: Cells) -> Vec<G::Position> {
        self.pieces(cells.low())
    }

    fn position(piece: Cells) -> G::Position {
        Bits::narrow(piece.low())
    }

    fn cells(position: &G::Position) -> Cells {
        position.widen().into()
    }
}

impl OnCells for PlacementGame<Cells> {
    type Table = CellTable;

    fn components(&self, cells: Cells) -> Vec<Cells> {
        self.pieces_of(cells)
    }

    fn position(piece: Cells) -> Cells {
        piece
    }

    fn cells(&position: &Cells) -> Cells {
        position
    }
}

/// A piece is one of the sets that `split` or `options` gave.
pub(in crate::boards) trait Erased: Send + Sync {
    fn split(&self, cells: Cells) -> Vec<Cells>;

    fn options(&self, piece: Cells, budget: &Budget) -> Result<Vec<Vec<Cells>>, Stop>;

    fn difficulty(&self, piece: Cells) -> u32;

    fn remembered(&self, piece: Cells, table: &dyn BoardTable) -> Option<u32>;

    fn answer(
        &self,
        pieces: &[Cells],
        question: &mut Question,
        table: &mut dyn BoardTable,
        budget: &Budget,
        watcher: Watcher<dyn BoardTable>,
    ) -> Result<(), Unsolved>;
}

impl<G: OnCells> Erased for G {
    fn split(&self, cells: Cells) -> Vec<Cells> {
        self.components(cells).iter().map(G::cells).collect()
    }

    fn options(&self, piece: Cells, budget: &Budget) -> Result<Vec<Vec<Cells>>, Stop> {
        let mut options = Vec::new();
        finished(Game::options(self, &G::position(piece), budget, &mut |parts| {
            options.push(parts.iter().map(G::cells).collect());
            Ok(())
        }))?;
        Ok(options)
    }

    fn difficulty(&self, piece: Cells) -> u32 {
        Game::difficulty(self, &G::position(piece))
    }

    fn remembered(&self, piece: Cells, table: &dyn BoardTable) -> Option<u32> {
        table.as_typed::<G::Table>().get(&G::position(piece))
    }

    fn answer(
        &self,
        pieces: &[Cells],
        question: &mut Question,
        table: &mut dyn BoardTable,
        budget: &Budget,
        watcher: Watcher<dyn BoardTable>,
    ) -> Result<(), Unsolved> {
        let pieces: Vec<_> = pieces.iter().copied().map(G::position).collect();
        question.answer(self, &pieces, table.typed::<G::Table>(), budget, &mut |it| watcher(it))
    }
}
