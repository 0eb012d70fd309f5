//! The options of a piece, for any list of moves.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Placing;
use super::canonical::Canonical;
use super::links::Links;
use super::unions::Unions;
use crate::boards::cells::Mask;
use crate::boards::rows::filling;
use crate::boards::{Bits, BoardGame, Cells, ones};
use crate::{Budget, DifficultyScale, Flow, GROUP, Game, Removal};

type Moves<M> = SmallVec<[Removal<M>; 64]>;

/// A position is a connected piece, in its canonical form and without cells that no move needs.
pub(in crate::boards) struct PlacementGame<M> {
    /// Those that block the most others come first, since they leave the smallest pieces. Those
    /// that take the same cells stand together.
    moves: Vec<Removal<M>>,
    /// For each 64 moves: which they are, and which of them need a cell.
    users: Vec<(u64, Unions<u64>)>,
    links: Option<Links<M>>,
    canonical: Canonical<M>,
    /// Whether a move takes all that any move on one of its cells would, as in Chomp. Such games
    /// have large values.
    is_poset: bool,
}

impl<M: Mask> PlacementGame<M> {
    /// See [`Canonical::new`] for `group` and `columns`.
    pub fn new(moves: &[Placing], count: usize, group: &[Vec<u8>], columns: Option<usize>) -> Self {
        let mut demand = vec![0; count];
        moves.iter().flat_map(|it| it.needs.members()).for_each(|cell| demand[cell] += 1);
        let mut moves = moves.to_vec();
        moves.sort_by_cached_key(|it| {
            let off_centre = |cell: usize| (2 * cell + 1).abs_diff(count);
            let blocked: usize = it.takes.members().map(|cell| demand[cell]).sum();
            (Reverse(blocked), it.needs.members().map(off_centre).sum::<usize>())
        });
        let mut firsts = HashMap::new();
        moves.iter().enumerate().for_each(|(at, it)| _ = firsts.entry(it.takes).or_insert(at));
        moves.sort_by_key(|it| firsts[&it.takes]);
        let is_closed = |it: &&Placing| {
            let is_within =
                |other: &Placing| !it.takes.includes(other.needs) || it.takes.includes(other.takes);
            it.needs.count() == 1 && moves.iter().all(is_within)
        };
        // A board that was filled up to a rectangle may have a few moves of another kind.
        let is_poset = 10 * moves.iter().filter(is_closed).count() >= 9 * moves.len();
        let users = |some: &[Placing]| {
            let mut users = vec![0; count];
            for (index, it) in some.iter().enumerate() {
                it.needs.members().for_each(|cell| users[cell] |= 1 << index);
            }
            (u64::below(some.len()), Unions::new(&users))
        };
        let narrowed = |it: &Placing| Removal { needs: M::of(it.needs), takes: M::of(it.takes) };
        Self {
            users: moves.chunks(64).map(users).collect(),
            links: Links::new(&moves, count),
            moves: moves.iter().map(narrowed).collect(),
            canonical: Canonical::new(group, count, columns),
            is_poset: is_poset && moves.len() == count,
        }
    }

    /// The independent pieces of any set of cells.
    pub fn pieces_of(&self, cells: Cells) -> Vec<M> {
        let (cells, mut pieces) = (M::of(cells), Vec::new());
        match &self.links {
            Some(links) => links.split(cells, None, |piece| pieces.push(piece)),
            None => split(&self.legal(cells), M::EMPTY, |piece| pieces.push(piece)),
        }
        pieces.into_iter().map(|piece| self.canonical.of(piece)).collect()
    }

    #[inline(always)]
    fn each_legal(&self, cells: M, mut visit: impl FnMut(Removal<M>)) {
        for ((all, users), moves) in self.users.iter().zip(self.moves.chunks(64)) {
            for index in ones(all & !users.of(!cells)) {
                visit(moves[index]);
            }
        }
    }

    #[inline(always)]
    fn legal(&self, cells: M) -> Moves<M> {
        let mut legal = Moves::new();
        self.each_legal(cells, |played| legal.push(played));
        legal
    }

    #[inline(always)]
    fn split_rest(&self, piece: M, legal: &[Removal<M>], taken: M, visit: impl FnMut(M)) {
        match &self.links {
            Some(links) => links.split(piece & !taken, Some(piece), visit),
            None => split(legal, taken, visit),
        }
    }
}

/// Visits the cells that each connected set of moves needs, of those moves that `taken` leaves legal.
#[inline(always)]
fn split<M: Mask>(moves: &[Removal<M>], taken: M, mut visit: impl FnMut(M)) {
    let if_legal =
        |it: &Removal<M>, cells: M| select_unpredictable(it.needs.meets(taken), M::EMPTY, cells);
    let mut rest = moves.iter().fold(M::EMPTY, |all, it| all | if_legal(it, it.needs));
    while rest != M::EMPTY {
        let mut piece = rest.lowest();
        loop {
            let joined = moves.iter().fold(piece, |all, it| {
                let reach = if_legal(it, it.needs | it.takes);
                all | select_unpredictable(reach.meets(piece), reach, M::EMPTY)
            });
            let before = std::mem::replace(&mut piece, joined & rest);
            if piece == before || piece == rest {
                break;
            }
        }
        visit(piece);
        rest = rest ^ piece;
    }
}

impl<M: Mask> Game for PlacementGame<M> {
    type Position = M;

    const HAS_REMOVALS: bool = true;

    #[inline(always)]
    fn ends(&self) -> bool {
        true
    }

    fn options(&self, &piece: &M, _: &Budget, visit: &mut impl FnMut(&[M]) -> Flow) -> Flow {
        let legal = self.legal(piece);
        legal.chunk_by(|one, other| one.takes == other.takes).try_for_each(|alike| {
            let mut parts = SmallVec::<[M; 8]>::new();
            self.split_rest(piece, &legal, alike[0].takes, |part| {
                parts.push(self.canonical.of(part))
            });
            visit(&parts)
        })
    }

    #[inline(always)]
    fn removals(&self, &piece: &M, legal: &mut Vec<Removal<M>>) {
        let mut last = M::EMPTY;
        self.each_legal(piece, |played| {
            if std::mem::replace(&mut last, played.takes) != last {
                legal.push(played);
            }
        });
    }

    #[inline(always)]
    fn is_empty(&piece: &M) -> bool {
        piece == M::EMPTY
    }

    #[inline(always)]
    fn split_rests(&self, &piece: &M, taken: &[M], rows: &mut Vec<[M; GROUP]>) {
        let legal = if self.links.is_some() { Moves::new() } else { self.legal(piece) };
        for (lane, &taken) in taken.iter().enumerate() {
            self.split_rest(piece, &legal, taken, filling(rows, lane));
        }
    }

    #[inline(always)]
    fn standardise(&self, pieces: &[M], forms: &mut [M], count: usize) {
        for (form, &piece) in forms.iter_mut().zip(&pieces[..count]) {
            *form = if Self::is_empty(&piece) { piece } else { self.canonical.of(piece) };
        }
    }

    fn difficulty_scale(&self) -> Option<DifficultyScale> {
        (!self.is_poset).then_some(DifficultyScale { step: 3, hard: 51 })
    }

    fn largest_target(&self) -> u32 {
        if self.is_poset { 1 } else { u32::MAX }
    }

    /// Its cells, and its moves if those are not the same thing.
    #[inline(always)]
    fn difficulty(&self, &piece: &M) -> u32 {
        if self.links.as_ref().is_some_and(|links| !links.has_pairs) {
            return piece.size();
        }
        let moves = self.users.iter().map(|(all, users)| (all & !users.of(!piece)).count_ones());
        piece.size() + moves.sum::<u32>()
    }
}

impl<B: Bits + Mask> BoardGame for PlacementGame<B> {
    fn pieces(&self, cells: u128) -> Vec<B> {
        self.pieces_of(cells.into())
    }
}
