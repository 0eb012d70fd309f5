//! Wythoff's game: take any number from one heap, or the same number from both.
//!
//! The losing pairs are (floor(k phi), floor(k phi) + k) (W. A. Wythoff, 1907). Each row, column and
//! diagonal holds exactly one, so there are at most three winning moves. Under misère play the
//! first two pairs become (2, 2) and (0, 1) (A. S. Fraenkel, 1984).

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::Pair;
use crate::numbers::{ascending, times_phi};
use crate::{Budget, Convention, Flow, Game, Outcome};

/// The game on two heaps.
///
/// ```
/// use grundy_core::{Convention, Outcome, classics::Wythoff};
///
/// let heaps = [165580140u32.into(), 267914295u32.into()];
/// assert_eq!(Wythoff.outcome(&heaps, Convention::Normal), Outcome::Loss);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Wythoff;

impl Wythoff {
    /// The losing pair whose heaps differ by `difference`, smaller heap first.
    pub fn losing_pair(&self, difference: &BigUint, convention: Convention) -> Pair {
        let smaller = match (convention, difference.to_u8()) {
            (Convention::Misere, Some(0)) => 2u32.into(),
            (Convention::Misere, Some(1)) => BigUint::ZERO,
            _ => times_phi(difference),
        };
        [smaller.clone(), smaller + difference]
    }

    /// Who wins.
    pub fn outcome(&self, heaps: &Pair, convention: Convention) -> Outcome {
        Outcome::win_if(self.diagonal_loss(heaps, convention) != *heaps)
    }

    /// Every losing position that one move reaches.
    pub fn winning_moves(&self, heaps: &Pair, convention: Convention) -> Vec<Pair> {
        let [a, b] = heaps;
        let mut losses = vec![
            [self.partner(b, convention), b.clone()],
            [a.clone(), self.partner(a, convention)],
            self.diagonal_loss(heaps, convention),
        ];
        losses.retain(|loss| loss < heaps);
        losses
    }

    /// The one heap that makes a losing pair with `heap`.
    pub fn partner(&self, heap: &BigUint, convention: Convention) -> BigUint {
        if let (Convention::Misere, Some(small @ 0..=2)) = (convention, heap.to_usize()) {
            return [1u32, 0, 2][small].into();
        }
        let next = heap + 1u32;
        let pairs_begun = times_phi(&next) - next;
        if times_phi(&pairs_begun) == *heap { heap + pairs_begun } else { pairs_begun }
    }

    fn diagonal_loss(&self, [a, b]: &Pair, convention: Convention) -> Pair {
        let mut pair = self.losing_pair(&(a.max(b) - a.min(b)), convention);
        if a > b {
            pair.reverse();
        }
        pair
    }
}

impl Game for Wythoff {
    type Position = Pair;

    fn options(&self, [a, b]: &Pair, _: &Budget, visit: &mut impl FnMut(&[Pair]) -> Flow) -> Flow {
        let up_to = |most: &BigUint| ascending(BigUint::one(), most.clone());
        up_to(a).try_for_each(|taken| visit(&[[a - taken, b.clone()]]))?;
        up_to(b).try_for_each(|taken| visit(&[[a.clone(), b - taken]]))?;
        up_to(a.min(b)).try_for_each(|taken| visit(&[[a - &taken, b - &taken]]))
    }
}
