//! The nimber search on any board game, in the narrowest word that holds its board.

mod erased;
mod pieces;

use num_bigint::BigUint;

pub(super) use self::erased::Erased;
use super::divisors::DivisorBoard;
use super::grid_kayles::GridKayles;
use super::misere_cram::MisereCram;
use super::node_kayles::NodeKayles;
use super::placement::{PlacementGame, group};
use super::{Cells, Cram, Network, Placing};
use crate::Budget;
use crate::search::{BoardTable, MaskWidth, Question, Unsolved, Watcher};

/// One game on one board. A position is the mask of what is left, and a grid's cells are numbered
/// row by row.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_core::boards::BoardSolver;
/// use grundy_core::search::Question;
///
/// let (solver, mut question) = (BoardSolver::cram([3, 6]), Question::new(None));
/// let mut table = solver.width().table();
/// solver.answer((1 << 18) - 1, &mut question, &mut *table, &Budget::default(), &mut |_| Ok(())).unwrap();
/// assert_eq!(question.known.value(), Some(4));
/// ```
pub struct BoardSolver {
    game: Box<dyn Erased>,
    grid: Option<[usize; 2]>,
    width: MaskWidth,
}

impl BoardSolver {
    /// Makes the game for masks of one word, two or four.
    pub(super) fn new<One: Erased + 'static, Two: Erased + 'static, Four: Erased + 'static>(
        cells: usize,
        one: impl FnOnce() -> One,
        two: impl FnOnce() -> Two,
        four: impl FnOnce() -> Four,
    ) -> Self {
        let width = MaskWidth::holding(cells);
        let game: Box<dyn Erased> = match width {
            MaskWidth::OneWord => Box::new(one()),
            MaskWidth::TwoWords => Box::new(two()),
            MaskWidth::FourWords => Box::new(four()),
        };
        Self { game, grid: None, width }
    }

    /// Cram. Boards with the same shorter side and the same [`width`](Self::width) can share a table.
    pub fn cram(size @ [rows, columns]: [usize; 2]) -> Self {
        let width = rows.min(columns);
        let (one, two) = (|| Cram::<u64>::new(width), || Cram::<u128>::new(width));
        let four = || on_large_grid(size, Network::edge_moves);
        Self { grid: Some(size), ..Self::new(rows * columns, one, two, four) }
    }

    /// Cram under misère play, if the board has at most 49 cells. A value is the Nim heap beside which
    /// the board loses, so values do not add. Boards with the same shorter side can share a table.
    pub fn misere_cram(size: [usize; 2]) -> Option<Self> {
        MisereCram::for_board(size).map(|game| Self::of_misere_cram(size, game))
    }

    pub(super) fn of_misere_cram(size: [usize; 2], game: MisereCram) -> Self {
        Self { game: Box::new(game), grid: Some(size), width: MaskWidth::TwoWords }
    }

    /// Node Kayles on a grid. Grids share tables as boards of [`cram`](Self::cram) do.
    pub fn grid_kayles(size @ [rows, columns]: [usize; 2]) -> Self {
        let width = rows.min(columns);
        let (one, two) = (|| GridKayles::<u64>::new(width), || GridKayles::<u128>::new(width));
        let four = || on_large_grid(size, Network::vertex_moves);
        Self { grid: Some(size), ..Self::new(rows * columns, one, two, four) }
    }

    /// Node Kayles on any graph.
    pub fn node_kayles(graph: &Network) -> Self {
        Self::new(
            graph.count(),
            || NodeKayles::<u64>::new(graph),
            || NodeKayles::<u128>::new(graph),
            || on_large_board(&graph.vertex_moves(), graph.count(), None),
        )
    }

    /// The game of divisors on these positive numbers, of which there are at most 128.
    pub fn divisors(numbers: &[BigUint]) -> Self {
        assert!(numbers.len() <= MaskWidth::TwoWords.bits(), "too many numbers");
        let two = || DivisorBoard::<u128>::new(numbers);
        Self::new(numbers.len(), || DivisorBoard::<u64>::new(numbers), two, two)
    }

    /// The width of the table that it needs.
    pub fn width(&self) -> MaskWidth {
        self.width
    }

    fn split(&self, cells: Cells) -> Vec<Cells> {
        // The games number a grid along its shorter side first.
        self.game.split(match self.grid {
            Some([rows, columns]) if rows < columns => {
                cells.members().map(|cell| cell % columns * rows + cell / columns).collect()
            }
            _ => cells,
        })
    }

    /// The [difficulty](crate::Game::difficulty) of the hardest piece. In Node Kayles and the game
    /// of divisors, that is its number of cells.
    pub fn difficulty(&self, cells: impl Into<Cells>) -> u32 {
        let pieces = self.split(cells.into()).into_iter();
        pieces.map(|piece| self.game.difficulty(piece)).max().unwrap_or(0)
    }

    /// The value, if `table` holds those of all the pieces. It searches nothing.
    pub fn remembered(&self, cells: impl Into<Cells>, table: &dyn BoardTable) -> Option<u32> {
        // A table has no buckets to look in before its first search.
        let value = |piece| (table.bytes() > 0).then(|| self.game.remembered(piece, table))?;
        self.split(cells.into()).into_iter().try_fold(0, |sum, piece| Some(sum ^ value(piece)?))
    }

    /// See [`Question::answer`].
    pub fn answer(
        &self,
        cells: impl Into<Cells>,
        question: &mut Question,
        table: &mut dyn BoardTable,
        budget: &Budget,
        watcher: Watcher<dyn BoardTable>,
    ) -> Result<(), Unsolved> {
        self.game.answer(&self.split(cells.into()), question, table, budget, watcher)
    }
}

/// The games of their own have masks of up to two words. A larger board is any placement game.
fn on_large_board(moves: &[Placing], count: usize, columns: Option<usize>) -> PlacementGame<Cells> {
    PlacementGame::new(moves, count, &group(moves, count), columns)
}

fn on_large_grid(size: [usize; 2], moves: fn(&Network) -> Vec<Placing>) -> PlacementGame<Cells> {
    let [long, short] = [size[0].max(size[1]), size[0].min(size[1])];
    let grid = Network::grid([long, short]).expect("a board has at most `MOST_CELLS` cells");
    on_large_board(&moves(&grid), grid.count(), Some(short))
}
