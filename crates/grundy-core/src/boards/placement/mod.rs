//! Any placement game, from nothing but the list of its moves.
//!
//! The list is first restated on as few cells as possible. If it is the same all over a grid, the
//! game is extended to the whole rectangle, so that pieces can slide into its corner. Cram and Node
//! Kayles on a grid are then known for what they are. Other games get their symmetries by search.

mod automorphisms;
mod canonical;
mod game;
mod grid;
mod links;
#[cfg(test)]
mod tests;
mod unions;

pub(super) use self::automorphisms::group;
pub(super) use self::game::PlacementGame;
use self::grid::Grid;
use super::{Bits, BoardSolver, Cells};
use crate::Removal;

/// A move that is legal while all the cells that it `needs` are free. It `takes` at least one of
/// those, so it can be played only once.
pub type Placing = Removal<Cells>;

impl Placing {
    fn mapped(self, image: impl Fn(Cells) -> Cells) -> Self {
        Self { needs: image(self.needs), takes: image(self.takes) }
    }
}

/// A placement game, set up for the nimber search.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_core::boards::{Cells, PlacementBoard, Placing};
/// use grundy_core::search::{BitTable, Question};
///
/// // Cover three cells in a row, on a strip of 16.
/// let covering = |cells: Cells| Placing { needs: cells, takes: cells };
/// let moves: Vec<_> = (0..14).map(|at| covering((at..at + 3).collect())).collect();
/// let board = PlacementBoard::new(&moves, &Vec::from_iter(0..16));
/// let (mut table, mut question) = (BitTable::new(false), Question::new(None));
/// let cells = board.cells(Cells::below(16));
/// board.solver.answer(cells, &mut question, &mut table, &Budget::default(), &mut |_| Ok(())).unwrap();
/// assert_eq!(question.known.value(), Some(3));
/// ```
pub struct PlacementBoard {
    /// It takes positions as [`cells`](Self::cells) gives them.
    pub solver: std::sync::Arc<BoardSolver>,
    /// Boards with one name here may share a table. It spells the game out, so it cannot collide.
    pub table: String,
    /// What was made of the game, as a phrase.
    pub summary: String,
    /// Each of the solver's cells, and the given cells that must be free for it to be.
    sources: Vec<(usize, Cells)>,
}

/// A game on the cells from 0 up, all of which some move needs.
struct Restated {
    moves: Vec<Placing>,
    /// For each cell, the given cells that it stands for.
    sources: Vec<Cells>,
    places: Vec<usize>,
}

impl PlacementBoard {
    /// `places` has a number for each cell. If these run row by row over a grid, the grid is found.
    ///
    /// # Panics
    ///
    /// If a move takes nothing that it needs, or has a cell without a place.
    pub fn new(moves: &[Placing], places: &[usize]) -> Self {
        assert!(moves.iter().all(|it| !(it.needs & it.takes).is_empty()), "play must end");
        let Restated { moves, sources, places } = Restated::smallest(moves, places);
        let Some(grid) = Grid::find(&moves, &places) else {
            let (count, sources) = (sources.len(), sources.into_iter().enumerate().collect());
            return Self::general(&moves, count, None, sources);
        };
        let size @ [rows, columns] = grid.size;
        let sources = grid.cells.iter().copied().zip(sources).collect();
        let (name, solver) = if grid.is_cram() {
            ("Cram", BoardSolver::cram(size))
        } else if grid.is_kayles() {
            ("Node Kayles", BoardSolver::grid_kayles(size))
        } else {
            return Self::general(&grid.moves, rows * columns, Some(columns), sources);
        };
        let word = solver.width().bits();
        let table = format!("{name} of width {} in {word} bits", rows.min(columns));
        let summary = format!("{name} on a grid of {rows}x{columns}");
        Self { solver: solver.into(), table, summary, sources }
    }

    fn general(
        moves: &[Placing],
        count: usize,
        columns: Option<usize>,
        sources: Vec<(usize, Cells)>,
    ) -> Self {
        let group = group(moves, count);
        let solver = BoardSolver::new(
            count,
            || PlacementGame::<u64>::new(moves, count, &group, columns),
            || PlacementGame::<u128>::new(moves, count, &group, columns),
            || PlacementGame::<Cells>::new(moves, count, &group, columns),
        );
        let table = moves.iter().map(|it| format!("{:x}/{:x} ", it.needs, it.takes)).collect();
        let board = match columns {
            Some(columns) => format!("a grid of {}x{columns}", count / columns),
            None => format!("{count} cells"),
        };
        let symmetries = match group.len() {
            1 => "no symmetry".to_owned(),
            order => format!("{order} symmetries"),
        };
        let summary = format!("{} moves on {board}, with {symmetries}", moves.len());
        Self { solver: solver.into(), table, summary, sources }
    }

    /// The position in which these of the given cells are free.
    pub fn cells(&self, free: Cells) -> Cells {
        self.sources.iter().filter(|(_, all)| free.includes(*all)).map(|&(cell, _)| cell).collect()
    }
}

impl Restated {
    fn smallest(moves: &[Placing], places: &[usize]) -> Self {
        let on_cells = Self::on_needed_cells(moves, places);
        let leaves_needs = on_cells.moves.iter().any(|it| !it.takes.includes(it.needs));
        let words = |count: usize| count.div_ceil(64).next_power_of_two();
        let (cells, moves) = (on_cells.sources.len(), on_cells.moves.len());
        // A cell that a move needs and leaves would stay in positions when it no longer matters.
        let is_better = if leaves_needs {
            moves <= u128::CAPACITY.max(cells)
        } else {
            words(moves) < words(cells)
        };
        if is_better { on_cells.on_moves() } else { on_cells }
    }

    fn on_needed_cells(moves: &[Placing], places: &[usize]) -> Self {
        let needed = moves.iter().fold(Cells::NONE, |all, it| all | it.needs);
        let number = |cell: usize| (needed & Cells::below(cell)).count();
        let renumbered = |cells: Cells| (cells & needed).members().map(number).collect();
        let mut moves: Vec<_> = moves.iter().map(|it| it.mapped(renumbered)).collect();
        moves.sort_unstable();
        moves.dedup();
        let sources = needed.members().map(Cells::only).collect();
        Self { moves, sources, places: needed.members().map(|cell| places[cell]).collect() }
    }

    /// The same game with a cell for each move, which is free while that move is legal.
    fn on_moves(mut self) -> Self {
        let place = |it: &Placing| (it.needs & it.takes).members().next().map(|at| self.places[at]);
        self.moves.sort_by_key(place);
        let restated = |(index, played): (usize, &Placing)| {
            let is_blocked = |&other: &usize| !(self.moves[other].needs & played.takes).is_empty();
            let takes = (0..self.moves.len()).filter(is_blocked).collect();
            Placing { needs: Cells::only(index), takes }
        };
        let source =
            |it: &Placing| it.needs.members().fold(Cells::NONE, |all, at| all | self.sources[at]);
        Self {
            moves: self.moves.iter().enumerate().map(restated).collect(),
            sources: self.moves.iter().map(source).collect(),
            places: self.moves.iter().filter_map(place).collect(),
        }
    }
}
