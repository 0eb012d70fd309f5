//! The options of a game whose moves remove cells from a piece of the grid.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Lattice;
#[cfg(target_arch = "x86_64")]
use super::lanes::Lanes;
use crate::boards::Bits;
use crate::{Flow, Listing};

/// How many moves are worked out at once. Most positions are refuted within that many.
pub(super) const LANES: usize = 4;
/// A move takes at most a cell and its neighbours, and eight cells lie around those.
pub(super) const MOST_PARTS: usize = 8;

/// A move is legal if the cells that it `needs` are there.
#[derive(Clone, Copy, Debug)]
pub(in crate::boards) struct Removal<B> {
    pub needs: B,
    pub takes: B,
}

impl<B: Bits> Removal<B> {
    #[inline]
    fn is_legal(&self, piece: B) -> bool {
        piece & self.needs == self.needs
    }
}

/// What leaves with the cells that a move takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::boards) enum Trimming {
    Nothing,
    /// See [`Lattice::trimmed`].
    SpareCells,
}

#[derive(Clone, Debug)]
pub(in crate::boards) struct Removals<B> {
    pub lattice: Lattice<B>,
    trimming: Trimming,
    /// For pieces of each height, the moves from the middle outwards. Those in the middle leave the
    /// smallest pieces, which are the likeliest to be solved already.
    by_height: Vec<OnceLock<Vec<Removal<B>>>>,
    moves: Vec<Removal<B>>,
    #[cfg(target_arch = "x86_64")]
    lanes: Option<Lanes>,
}

impl<B: Bits> Removals<B> {
    pub fn new(lattice: Lattice<B>, moves: Vec<Removal<B>>, trimming: Trimming) -> Self {
        Self {
            trimming,
            by_height: vec![OnceLock::new(); lattice.height() + 1],
            moves,
            #[cfg(target_arch = "x86_64")]
            lanes: Lanes::new(lattice.width),
            lattice,
        }
    }

    /// The independent pieces of any set of cells.
    pub fn pieces(&self, cells: B) -> Vec<B> {
        let (cells, mut pieces) = (self.trimmed(cells), Vec::new());
        self.lattice.split(cells, cells, |piece| pieces.push(piece));
        pieces
    }

    #[inline]
    fn trimmed(&self, cells: B) -> B {
        match self.trimming {
            Trimming::Nothing => cells,
            Trimming::SpareCells => self.lattice.trimmed(cells),
        }
    }

    #[cold]
    fn middle_first(&self, tall: usize) -> Vec<Removal<B>> {
        let width = self.lattice.width;
        let mut moves = self.moves.clone();
        moves.retain(|removal| (removal.needs & !B::below(tall * width)).is_zero());
        moves.sort_by_cached_key(|removal| {
            let first = removal.needs.trailing_zeros() as usize;
            let last = B::CAPACITY - 1 - removal.needs.leading_zeros() as usize;
            let along = (first / width + last / width).abs_diff(tall - 1);
            let across = (first % width + last % width).abs_diff(width - 1);
            // A board is longer than it is wide, so the row matters most.
            3 * along * along + across * across
        });
        moves
    }

    /// See [`Game::options`](crate::Game::options).
    pub fn options(&self, piece: B, visit: &mut impl FnMut(&[B]) -> Flow) -> Flow {
        let mut parts = SmallVec::<[B; MOST_PARTS]>::new();
        for removal in self.moves_on(piece).iter().filter(|removal| removal.is_legal(piece)) {
            parts.clear();
            self.split(piece, removal.takes, |part| parts.push(part));
            visit(&parts)?;
        }
        Ok(())
    }

    #[inline]
    fn moves_on(&self, piece: B) -> &[Removal<B>] {
        let tall = self.lattice.last_row(piece | B::one()) + 1;
        self.by_height[tall].get_or_init(|| self.middle_first(tall))
    }

    #[inline]
    fn split(&self, piece: B, taken: B, visit: impl FnMut(B)) {
        let rest = self.trimmed(piece & !taken);
        self.lattice.split(rest, self.lattice.around(piece ^ rest), visit);
    }

    /// See [`Game::list_few`](crate::Game::list_few).
    #[inline(always)]
    pub fn list_few(&self, piece: B, cursor: &mut usize, listing: &mut Listing<B>) -> bool {
        let moves = self.moves_on(piece);
        let (mut taken, mut count, mut next) = ([B::zero(); LANES], 0, *cursor);
        while count < LANES && next < moves.len() {
            taken[count] = moves[next].takes;
            count += usize::from(moves[next].is_legal(piece));
            next += 1;
        }
        *cursor = next;
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = self.lanes.as_ref().filter(|lanes| lanes.holds(piece)) {
            lanes.split(piece, &taken, count, self.trimming, listing);
            return next < moves.len();
        }
        for &taken in &taken[..count] {
            self.split(piece, taken, |part| listing.parts.push(part));
            listing.ends.push(listing.parts.len());
        }
        next < moves.len()
    }
}
