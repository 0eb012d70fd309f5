//! The options of a game whose moves remove cells from a piece of the grid.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::Lattice;
#[cfg(target_arch = "x86_64")]
use super::{lanes::Lanes, words::LANES};
use crate::boards::Bits;
use crate::boards::rows::filling;
use crate::{Flow, GROUP, Removal};

/// A move takes at most a cell and its neighbours, and eight cells lie around those.
const MOST_PARTS: usize = 8;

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
        self.lattice.split(cells, cells, |piece| pieces.push(self.lattice.canonical(piece)));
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
            self.split(piece, removal.takes, |part| parts.push(self.lattice.canonical(part)));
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

    /// See [`Game::removals`](crate::Game::removals).
    #[inline(always)]
    pub fn legal(&self, piece: B, legal: &mut Vec<Removal<B>>) {
        for moves in self.moves_on(piece).chunks(64) {
            let bits = moves.iter().zip(0u64..).map(|(it, at)| u64::from(it.is_legal(piece)) << at);
            let mut chosen = bits.fold(0, |all, bit| all | bit);
            legal.extend((0..chosen.count_ones()).map(move |_| {
                let at = chosen.trailing_zeros();
                chosen &= chosen - 1;
                moves[at as usize]
            }));
        }
    }

    /// See [`Game::split_rests`](crate::Game::split_rests).
    #[inline(always)]
    pub fn split_rests(&self, piece: B, taken: &[B], rows: &mut Vec<[B; GROUP]>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = self.lanes.as_ref().filter(|lanes| lanes.hold(&[piece])) {
            return match taken.first_chunk() {
                Some(taken) => lanes.split(piece, taken, self.trimming, rows),
                None => lanes.split(piece, &padded(taken, piece), self.trimming, rows),
            };
        }
        for (lane, &taken) in taken.iter().enumerate() {
            self.split(piece, taken, filling(rows, lane));
        }
    }

    /// See [`Game::splits_at_once`](crate::Game::splits_at_once).
    #[inline(always)]
    pub fn splits_at_once(&self, piece: B) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = &self.lanes {
            return lanes.hold(&[piece]);
        }
        let _ = piece;
        false
    }

    /// See [`Game::standardise`](crate::Game::standardise).
    #[inline(always)]
    pub fn standardise(&self, pieces: &[B], forms: &mut [B], count: usize) {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = self.lanes.as_ref().filter(|lanes| lanes.hold(&pieces[..count])) {
            let pieces = &pieces.as_chunks().0[..count.div_ceil(LANES)];
            return lanes.reduce(pieces, forms.as_chunks_mut().0);
        }
        for (form, &piece) in forms.iter_mut().zip(&pieces[..count]) {
            *form = self.lattice.reduced(piece);
        }
    }

    /// Adds the [`Lattice::difficulty`] of each piece.
    #[inline(always)]
    pub fn difficulties(&self, pieces: &[B], difficulties: &mut Vec<u32>) {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = self.lanes.as_ref().filter(|lanes| lanes.hold(pieces)) {
            let (end, (whole, rest)) = (difficulties.len() + pieces.len(), pieces.as_chunks());
            lanes.difficulties(whole, difficulties);
            if !rest.is_empty() {
                lanes.difficulties(&[padded(rest, B::zero())], difficulties);
            }
            return difficulties.truncate(end);
        }
        difficulties.extend(pieces.iter().map(|&piece| self.lattice.difficulty(piece)));
    }
}

/// The methods of [`Game`](crate::Game) that make moves, for a game with a field `removals`.
macro_rules! moves_by_removals {
    () => {
        const HAS_REMOVALS: bool = true;

        #[inline(always)]
        fn ends(&self) -> bool {
            true
        }

        fn options(&self, &piece: &B, _: &Budget, visit: &mut impl FnMut(&[B]) -> Flow) -> Flow {
            self.removals.options(piece, visit)
        }

        #[inline(always)]
        fn removals(&self, &piece: &B, moves: &mut Vec<Removal<B>>) {
            self.removals.legal(piece, moves);
        }

        #[inline(always)]
        fn pair(first: &Removal<B>, second: &Removal<B>) -> (B, bool) {
            first.with(second)
        }

        #[inline(always)]
        fn split_rests(&self, &piece: &B, taken: &[B], rows: &mut Vec<[B; GROUP]>) {
            self.removals.split_rests(piece, taken, rows);
        }

        #[inline(always)]
        fn is_empty(piece: &B) -> bool {
            piece.is_zero()
        }

        #[inline(always)]
        fn splits_at_once(&self, &piece: &B) -> bool {
            self.removals.splits_at_once(piece)
        }

        #[inline(always)]
        fn standardise(&self, pieces: &[B], forms: &mut [B], count: usize) {
            self.removals.standardise(pieces, forms, count);
        }
    };
}
pub(in crate::boards) use moves_by_removals;

/// The sets, of which there is at least one, and then the filler.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn padded<B: Bits, const N: usize>(sets: &[B], filler: B) -> [B; N] {
    let last = sets.len() - 1;
    std::array::from_fn(|at| {
        std::hint::select_unpredictable(at <= last, sets[at.min(last)], filler)
    })
}
