//! A king steps left, down or both, towards the opposite corner.
//!
//! By induction, the low bit of the value is the parity of the two distances together, and the
//! high bit is the parity of the shorter one.

use num_traits::One;

use super::Pair;
use crate::{Budget, ClosedForm, Flow, Game, Nimber, Outcome};

/// The game on the rows and columns still in play, both at least 1.
#[derive(Clone, Copy, Debug)]
pub struct CornerKing;

impl CornerKing {
    /// Who wins under misère play: as in normal play, but reversed along the two edges.
    pub fn misere_outcome(&self, board: &Pair) -> Outcome {
        let on_edge = board.iter().any(One::is_one);
        Outcome::win_if(self.value(board).is_zero() == on_edge)
    }

    fn steps([rows, columns]: &Pair) -> impl Iterator<Item = Pair> {
        [(0u32, 1u32), (1, 0), (1, 1)]
            .into_iter()
            .filter(|&(down, left)| *rows > down.into() && *columns > left.into())
            .map(move |(down, left)| [rows - down, columns - left])
    }
}

impl Game for CornerKing {
    type Position = Pair;

    fn options(&self, board: &Pair, _: &Budget, visit: &mut impl FnMut(&[Pair]) -> Flow) -> Flow {
        Self::steps(board).try_for_each(|next| visit(&[next]))
    }
}

impl ClosedForm for CornerKing {
    fn value(&self, [rows, columns]: &Pair) -> Nimber {
        (u32::from(rows.bit(0) != columns.bit(0)) + 2 * u32::from(!rows.min(columns).bit(0))).into()
    }

    fn moves_to(
        &self,
        board: &Pair,
        target: &Nimber,
        visit: &mut impl FnMut(&[Pair]) -> Flow,
    ) -> Flow {
        Self::steps(board)
            .filter(|next| self.value(next) == *target)
            .try_for_each(|next| visit(&[next]))
    }
}
