//! Cram: cover two neighbouring free cells with a domino.

use std::sync::OnceLock;

use super::lattice::{Lattice, Profile, Removal, Removals, Trimming, along_shorter_side};
use super::{Bits, BoardGame, MOST_CELLS, ones};
use crate::{Budget, Flow, Game, Listing, Nimber, Outcome, Value};

/// A board as the players see it. Cells are numbered row by row, from 0.
///
/// ```
/// use grundy_core::boards::CramBoard;
///
/// let board = CramBoard::empty(2, 3).unwrap();
/// assert_eq!(board.dominoes().count(), 7);
/// assert_eq!(board.covered(0b11).dominoes().count(), 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CramBoard {
    rows: usize,
    columns: usize,
    free: u128,
}

impl CramBoard {
    /// A board of free cells, if it has from 1 to [`MOST_CELLS`].
    pub fn empty(rows: usize, columns: usize) -> Option<Self> {
        let cells = rows.checked_mul(columns).filter(|cells| (1..=MOST_CELLS).contains(cells))?;
        Some(Self { rows, columns, free: u128::below(cells) })
    }

    /// The same board with these cells covered too.
    pub fn covered(self, cells: u128) -> Self {
        Self { free: self.free & !cells, ..self }
    }

    /// Its rows and columns.
    pub fn size(&self) -> [usize; 2] {
        [self.rows, self.columns]
    }

    /// The cells that are not covered.
    pub fn free(&self) -> u128 {
        self.free
    }

    /// The two cells of each move.
    pub fn dominoes(self) -> impl Iterator<Item = u128> {
        ones(self.free).flat_map(move |cell| {
            let right = (cell % self.columns + 1 < self.columns).then_some(cell + 1);
            let below = (cell / self.columns + 1 < self.rows).then_some(cell + self.columns);
            let free = move |&other: &usize| self.free >> other & 1 == 1;
            let domino = move |other| u128::only(cell) | u128::only(other);
            right.into_iter().chain(below).filter(free).map(domino)
        })
    }

    /// The length of its shorter side, for [`Cram::new`].
    pub fn width(&self) -> usize {
        self.rows.min(self.columns)
    }

    /// The free cells as [`Cram`] numbers them, for [`BoardGame::pieces`].
    pub fn cells(&self) -> u128 {
        along_shorter_side(self.free, self.size())
    }

    /// Its independent pieces, each in its standard form and alone on a board of this size.
    pub fn pieces(&self) -> impl Iterator<Item = Self> + use<> {
        const WIDTHS: usize = MOST_CELLS.isqrt() + 1;
        static GAMES: [OnceLock<Cram<u128>>; WIDTHS] = [const { OnceLock::new() }; WIDTHS];
        let (rows, columns) = (self.rows.max(self.columns), self.width());
        let pieces = GAMES[columns].get_or_init(|| Cram::new(columns)).pieces(self.cells());
        pieces.into_iter().map(move |free| Self { rows, columns, free })
    }

    /// Whether a half turn leaves the board as it is, and no domino meets its own image.
    fn can_be_copied(&self) -> bool {
        let turned = |set: u128| set.reverse_bits() >> (MOST_CELLS - self.rows * self.columns);
        turned(self.free) == self.free && self.dominoes().all(|domino| domino & turned(domino) == 0)
    }

    /// What the strategy of copying each move, turned half round, shows under normal play.
    pub fn known_value(&self) -> Value {
        if self.can_be_copied() {
            Value::Nimber(Nimber::ZERO)
        } else if self.dominoes().any(|domino| self.covered(domino).can_be_copied()) {
            Value::Outcome(Outcome::Win)
        } else {
            Value::Unknown
        }
    }
}

/// The game on the pieces of boards of one width. A piece has no cell that no domino covers.
///
/// ```
/// use grundy_core::boards::{BoardGame, Cram, CramBoard};
///
/// let board = CramBoard::empty(1, 6).unwrap().covered(0b1100);
/// let pieces = Cram::<u64>::new(board.width()).pieces(board.cells());
/// assert_eq!(pieces, [0b11, 0b11]);
/// ```
#[derive(Clone, Debug)]
pub struct Cram<B> {
    removals: Removals<B>,
}

impl<B: Bits> Cram<B> {
    /// For boards whose shorter side is `width`, and whose cells fit `B`.
    pub fn new(width: usize) -> Self {
        let lattice = Lattice::<B>::new(width);
        let dominoes = lattice.cells().flat_map(|cell| {
            let [right, _, next, _] = lattice.beside(cell);
            [next, right]
                .into_iter()
                .filter(|other| !other.is_zero())
                .map(move |other| cell | other)
        });
        let moves = dominoes.map(|domino| Removal { needs: domino, takes: domino }).collect();
        Self { removals: Removals::new(lattice, moves, Trimming::SpareCells) }
    }
}

impl<B: Bits> Game for Cram<B> {
    type Position = B;

    const LISTS_FEW: bool = true;

    #[inline(always)]
    fn ends(&self) -> bool {
        true
    }

    fn options(&self, &piece: &B, _: &Budget, visit: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        self.removals.options(piece, visit)
    }

    #[inline(always)]
    fn list_few(&self, &piece: &B, cursor: &mut usize, listing: &mut Listing<B>) -> bool {
        self.removals.list_few(piece, cursor, listing)
    }

    /// The weights were fitted to the steps that boards of about 30 cells take.
    #[inline(always)]
    fn difficulty(&self, &piece: &B) -> u32 {
        let lattice = &self.removals.lattice;
        let Profile { cells, edges, cut } = lattice.profile(piece);
        let [right, left, next, previous] = lattice.beside(piece).map(|side| side & piece);
        let straight = right & left & !(next | previous) | next & previous & !(right | left);
        7 * cells + 10 * edges + 26 * cut + 10 * straight.count_ones()
    }
}

impl<B: Bits> BoardGame for Cram<B> {
    fn pieces(&self, cells: u128) -> Vec<B> {
        self.removals.pieces(B::narrow(cells))
    }
}
