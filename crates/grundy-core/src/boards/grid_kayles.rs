//! Node Kayles on the pieces of a square grid, where equal shapes are one position.

use super::lattice::{Lattice, Removal, Removals, Trimming};
use super::{Bits, BoardGame};
use crate::{Budget, Flow, Game, Listing};

#[derive(Clone, Debug)]
pub(super) struct GridKayles<B> {
    removals: Removals<B>,
}

impl<B: Bits> GridKayles<B> {
    /// For grids whose shorter side is `width`, and whose cells fit `B`.
    pub fn new(width: usize) -> Self {
        let lattice = Lattice::<B>::new(width);
        let removal = |cell| Removal { needs: cell, takes: cell | lattice.around(cell) };
        let moves = lattice.cells().map(removal).collect();
        Self { removals: Removals::new(lattice, moves, Trimming::Nothing) }
    }
}

impl<B: Bits> Game for GridKayles<B> {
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

    #[inline]
    fn difficulty(&self, &piece: &B) -> u32 {
        piece.count_ones()
    }
}

impl<B: Bits> BoardGame for GridKayles<B> {
    fn pieces(&self, cells: u128) -> Vec<B> {
        self.removals.pieces(B::narrow(cells))
    }
}
