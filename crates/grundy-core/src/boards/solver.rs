//! The nimber search on any board game, in the narrowest word that holds its board.

use std::sync::{Mutex, PoisonError};

use num_bigint::BigUint;

use super::divisors::DivisorBoard;
use super::grid_kayles::GridKayles;
use super::lattice::along_shorter_side;
use super::node_kayles::NodeKayles;
use super::placement::PlacementGame;
use super::{Bits, BoardGame, Cells, Cram, Network};
use crate::search::{BitTable, HashTable, Question, Unsolved, Watcher};
use crate::{Budget, Game};

pub(super) trait Erased: Send + Sync {
    fn difficulty(&self, cells: Cells) -> u32;

    fn answer(
        &self,
        cells: Cells,
        question: &mut Question,
        table: &mut BitTable,
        budget: &Budget,
        watcher: Watcher<BitTable>,
    ) -> Result<(), Unsolved>;
}

impl<G: BoardGame + Send> Erased for G {
    fn difficulty(&self, cells: Cells) -> u32 {
        let pieces = self.pieces(cells.low());
        pieces.iter().map(|piece| Game::difficulty(self, piece)).max().unwrap_or(0)
    }

    fn answer(
        &self,
        cells: Cells,
        question: &mut Question,
        table: &mut BitTable,
        budget: &Budget,
        watcher: Watcher<BitTable>,
    ) -> Result<(), Unsolved> {
        question.answer(self, &self.pieces(cells.low()), table, budget, watcher)
    }
}

/// A game whose masks are too long for a [`BitTable`], with a table of its own.
struct VeryWide(PlacementGame<Cells>, Mutex<HashTable<Cells>>);

impl Erased for VeryWide {
    fn difficulty(&self, cells: Cells) -> u32 {
        let pieces = self.0.pieces_of(cells);
        pieces.iter().map(|piece| Game::difficulty(&self.0, piece)).max().unwrap_or(0)
    }

    fn answer(
        &self,
        cells: Cells,
        question: &mut Question,
        _: &mut BitTable,
        budget: &Budget,
        _: Watcher<BitTable>,
    ) -> Result<(), Unsolved> {
        let table = &mut *self.1.lock().unwrap_or_else(PoisonError::into_inner);
        question.answer(&self.0, &self.0.pieces_of(cells), table, budget, &mut |_| Ok(()))
    }
}

/// One game on one board. A position is the mask of what is left, and a grid's cells are numbered
/// row by row.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_core::boards::BoardSolver;
/// use grundy_core::search::{BitTable, Question};
///
/// let (solver, mut question) = (BoardSolver::cram([3, 6]), Question::new(None));
/// let mut table = BitTable::new(solver.is_wide());
/// solver.answer((1 << 18) - 1, &mut question, &mut table, &Budget::default(), &mut |_| Ok(())).unwrap();
/// assert_eq!(question.known.value(), Some(4));
/// ```
pub struct BoardSolver {
    game: Box<dyn Erased>,
    grid: Option<[usize; 2]>,
    is_wide: bool,
}

impl BoardSolver {
    pub(super) fn new<Narrow: Erased + 'static, Wide: Erased + 'static>(
        cells: usize,
        narrow: impl FnOnce() -> Narrow,
        wide: impl FnOnce() -> Wide,
    ) -> Self {
        let is_wide = cells > u64::CAPACITY;
        let game: Box<dyn Erased> = if is_wide { Box::new(wide()) } else { Box::new(narrow()) };
        Self { game, grid: None, is_wide }
    }

    pub(super) fn very_wide(game: PlacementGame<Cells>) -> Self {
        Self { game: Box::new(VeryWide(game, Mutex::default())), grid: None, is_wide: true }
    }

    /// Cram. Boards with the same shorter side and the same word can share a table.
    pub fn cram(size @ [rows, columns]: [usize; 2]) -> Self {
        let width = rows.min(columns);
        let (narrow, wide) = (|| Cram::<u64>::new(width), || Cram::<u128>::new(width));
        Self { grid: Some(size), ..Self::new(rows * columns, narrow, wide) }
    }

    /// Node Kayles on a grid. Grids share tables as boards of [`cram`](Self::cram) do.
    pub fn grid_kayles(size @ [rows, columns]: [usize; 2]) -> Self {
        let width = rows.min(columns);
        let (narrow, wide) = (|| GridKayles::<u64>::new(width), || GridKayles::<u128>::new(width));
        Self { grid: Some(size), ..Self::new(rows * columns, narrow, wide) }
    }

    /// Node Kayles on any graph.
    pub fn node_kayles(graph: &Network) -> Self {
        Self::new(
            graph.count(),
            || NodeKayles::<u64>::new(graph),
            || NodeKayles::<u128>::new(graph),
        )
    }

    /// The game of divisors on these positive numbers.
    pub fn divisors(numbers: &[BigUint]) -> Self {
        let (narrow, wide) = (DivisorBoard::<u64>::new, DivisorBoard::<u128>::new);
        Self::new(numbers.len(), || narrow(numbers), || wide(numbers))
    }

    /// Whether it needs a wide [`BitTable`].
    pub fn is_wide(&self) -> bool {
        self.is_wide
    }

    fn renumbered(&self, cells: Cells) -> Cells {
        self.grid.map_or(cells, |size| along_shorter_side(cells.low(), size).into())
    }

    /// The [difficulty](Game::difficulty) of the hardest piece. In Node Kayles and the game
    /// of divisors, that is its number of cells.
    pub fn difficulty(&self, cells: impl Into<Cells>) -> u32 {
        self.game.difficulty(self.renumbered(cells.into()))
    }

    /// See [`Question::answer`].
    pub fn answer(
        &self,
        cells: impl Into<Cells>,
        question: &mut Question,
        table: &mut BitTable,
        budget: &Budget,
        watcher: Watcher<BitTable>,
    ) -> Result<(), Unsolved> {
        self.game.answer(self.renumbered(cells.into()), question, table, budget, watcher)
    }
}
