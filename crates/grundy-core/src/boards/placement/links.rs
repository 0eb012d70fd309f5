//! The pieces of a position, in games whose moves join cells only in pairs.
//!
//! That is so where each move needs one cell, as in Node Kayles, or takes just the two that it needs,
//! as in Arc Kayles.

use super::Placing;
use super::unions::Unions;
use crate::boards::Cells;
use crate::boards::cells::Mask;

pub(super) struct Links<M> {
    neighbours: Unions<M>,
    /// The cells that some move needs by themselves. Any other is of no use without a neighbour.
    playable_alone: M,
    is_arc_kayles: bool,
    /// Whether some cell is played only together with another.
    pub has_pairs: bool,
    /// Whether a cell is a neighbour of so many that two cells often hold a piece together.
    is_dense: bool,
    each: Vec<M>,
}

impl<M: Mask> Links<M> {
    /// `None` if some move joins more.
    pub fn new(moves: &[Placing], count: usize) -> Option<Self> {
        let (mut each, mut alone) = (vec![Cells::NONE; count], Cells::NONE);
        for &Placing { needs, takes } in moves {
            match needs.count() {
                1 => alone = alone | needs,
                2 if needs == takes => {}
                _ => return None,
            }
            let one = needs.first();
            for other in takes.members().filter(|&other| other != one) {
                each[one] = each[one] | Cells::only(other);
                each[other] = each[other] | Cells::only(one);
            }
        }
        let is_dense = 3 * each.iter().map(|it| it.count()).sum::<usize>() > count * count;
        let each: Vec<_> = each.into_iter().map(M::of).collect();
        Some(Self {
            neighbours: Unions::new(&each),
            playable_alone: M::of(alone),
            is_arc_kayles: alone.is_empty(),
            has_pairs: alone != Cells::below(count),
            is_dense,
            each,
        })
    }

    /// Visits the pieces of `rest`, which is what a move left of the connected `whole`.
    #[inline(always)]
    pub fn split(&self, rest: M, whole: Option<M>, mut visit: impl FnMut(M)) {
        let mut rest = self.trimmed(rest, whole);
        if self.is_dense && rest != M::EMPTY && self.is_plainly_connected(rest) {
            return visit(rest);
        }
        // Each piece touches what is gone, so one that holds all such cells is the last.
        let mut seeds = whole.map_or(rest, |whole| self.neighbours.of(whole ^ rest) & rest);
        while rest != M::EMPTY {
            let mut piece = seeds.lowest();
            loop {
                if !seeds.meets(!piece) {
                    return visit(rest);
                }
                let grown = piece | self.neighbours.of(piece) & rest;
                if grown == piece {
                    break;
                }
                piece = grown;
            }
            visit(piece);
            (rest, seeds) = (rest ^ piece, seeds & !piece);
        }
    }

    #[inline(always)]
    fn is_plainly_connected(&self, cells: M) -> bool {
        let star = |of: M| (self.each[of.first()] | of.lowest()) & cells;
        let one = star(cells);
        one == cells || {
            let other = star(cells ^ one);
            one.meets(other) && one | other == cells
        }
    }

    #[inline(always)]
    fn trimmed(&self, cells: M, whole: Option<M>) -> M {
        if !self.has_pairs {
            return cells;
        }
        let cells = cells & (self.neighbours.of(cells) | self.playable_alone);
        match whole {
            _ if !self.is_arc_kayles => cells,
            Some(whole) => self.without_spare_ends(cells, self.neighbours.of(whole ^ cells)),
            None => self.without_spare_ends(cells, cells),
        }
    }

    /// Of several dead ends at one cell it keeps the first, since a move on any cuts off the others.
    /// Only those `changed` can have newly become one.
    #[inline(always)]
    fn without_spare_ends(&self, mut cells: M, mut changed: M) -> M {
        loop {
            changed = changed & cells;
            if changed == M::EMPTY {
                return cells;
            }
            let stem = self.each[changed.first()] & cells;
            changed = changed ^ changed.lowest();
            if stem != stem.lowest() {
                continue;
            }
            let around = self.each[stem.first()] & cells;
            let ends = around & !self.neighbours.of(cells ^ stem);
            cells = cells ^ ends ^ ends.lowest();
        }
    }
}
