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
use crate::boards::{Bits, BoardGame, Cells, ones};
use crate::{Budget, Flow, Game, Listing};

/// How many options are listed before any is looked up. Most positions are refuted within that many.
const FEW: usize = 4;

#[derive(Clone, Copy)]
struct Move<M> {
    needs: M,
    takes: M,
}

type Moves<M> = SmallVec<[Move<M>; 64]>;

/// A position is a connected piece, in its canonical form and without cells that no move needs.
pub(in crate::boards) struct PlacementGame<M> {
    /// Those that block the most others come first, since they leave the smallest pieces. Those
    /// that take the same cells stand together.
    moves: Vec<Move<M>>,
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
        let narrowed = |it: &Placing| Move { needs: M::of(it.needs), takes: M::of(it.takes) };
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
    fn legal(&self, cells: M) -> Moves<M> {
        let mut legal = Moves::new();
        for ((all, users), moves) in self.users.iter().zip(self.moves.chunks(64)) {
            for index in ones(all & !users.of(!cells)) {
                legal.push(moves[index]);
            }
        }
        legal
    }

    #[inline(always)]
    fn list_by_links(
        &self,
        links: &Links<M>,
        piece: M,
        cursor: &mut usize,
        listing: &mut Listing<M>,
    ) -> bool {
        let mut wanted = FEW.max(listing.ends.len() / 2);
        for (word, (all, users)) in self.users.iter().enumerate().skip(*cursor / 64) {
            let untried = u64::MAX << cursor.saturating_sub(64 * word);
            for index in ones(all & untried & !users.of(!piece)).map(|bit| 64 * word + bit) {
                if wanted == 0 {
                    *cursor = index;
                    return true;
                }
                let rest = piece & !self.moves[index].takes;
                links.split(rest, Some(piece), |part| listing.parts.push(part));
                listing.ends.push(listing.parts.len());
                wanted -= 1;
            }
        }
        false
    }

    #[inline(always)]
    fn list_by_moves(&self, piece: M, cursor: &mut usize, listing: &mut Listing<M>) -> bool {
        let legal = self.legal(piece);
        let (mut wanted, mut last) = (FEW.max(listing.ends.len()), M::EMPTY);
        for (index, played) in legal.iter().enumerate().skip(*cursor) {
            if played.takes == last {
                continue;
            } else if wanted == 0 {
                *cursor = index;
                return true;
            }
            split(&legal, played.takes, |part| listing.parts.push(part));
            listing.ends.push(listing.parts.len());
            (wanted, last) = (wanted - 1, played.takes);
        }
        false
    }
}

/// Visits the cells that each connected set of moves needs, of those moves that `taken` leaves legal.
#[inline(always)]
fn split<M: Mask>(moves: &[Move<M>], taken: M, mut visit: impl FnMut(M)) {
    let if_legal =
        |it: &Move<M>, cells: M| select_unpredictable(it.needs.meets(taken), M::EMPTY, cells);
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

    const LISTS_FEW: bool = true;

    #[inline(always)]
    fn ends(&self) -> bool {
        true
    }

    fn options(&self, &piece: &M, _: &Budget, visit: &mut impl FnMut(&[M]) -> Flow) -> Flow {
        let (mut listing, mut cursor, mut start) = (Listing::default(), 0, 0);
        while self.list_few(&piece, &mut cursor, &mut listing) {}
        let mut parts = |end| &listing.parts[std::mem::replace(&mut start, end)..end];
        listing.ends.iter().try_for_each(|&end| visit(parts(end)))
    }

    #[inline(always)]
    fn list_few(&self, &piece: &M, cursor: &mut usize, listing: &mut Listing<M>) -> bool {
        let start = listing.parts.len();
        let has_more = match &self.links {
            Some(links) => self.list_by_links(links, piece, cursor, listing),
            None => self.list_by_moves(piece, cursor, listing),
        };
        for part in &mut listing.parts[start..] {
            *part = self.canonical.of(*part);
        }
        has_more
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
