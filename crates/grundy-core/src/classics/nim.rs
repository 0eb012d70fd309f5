//! Nim: take any number of stones from one heap (C. L. Bouton, 1901).

use num_bigint::BigUint;

use crate::numbers::descending;
use crate::{Budget, ClosedForm, Flow, Game, Nimber, Outcome};

/// One heap of Nim.
#[derive(Clone, Copy, Debug)]
pub struct Nim;

impl Game for Nim {
    type Position = BigUint;

    fn options(
        &self,
        heap: &BigUint,
        _: &Budget,
        visit: &mut impl FnMut(&[BigUint]) -> Flow,
    ) -> Flow {
        descending(BigUint::ZERO, heap.clone()).try_for_each(|left| visit(&[left]))
    }
}

impl ClosedForm for Nim {
    fn value(&self, heap: &BigUint) -> Nimber {
        heap.clone().into()
    }

    fn moves_to(
        &self,
        heap: &BigUint,
        target: &Nimber,
        visit: &mut impl FnMut(&[BigUint]) -> Flow,
    ) -> Flow {
        if target.heap() < heap { visit(&[target.heap().clone()]) } else { Ok(()) }
    }
}

/// Misère Nim on several heaps: normal play, except that when no heap is above 1 the outcome is
/// reversed. It also solves sums of subtraction games, given their normal Grundy values
/// (T. S. Ferguson, "On sums of graph games with last player losing", 1974).
///
/// ```
/// use grundy_core::{Nimber, Outcome, classics::MisereNim};
///
/// let heaps = [1u32, 1, 5].map(Nimber::from);
/// let game = MisereNim::new(&heaps);
/// assert_eq!(game.outcome(), Outcome::Win);
/// assert_eq!(game.winning_size(&heaps[2]), Nimber::from(1u32));
/// ```
#[derive(Clone, Debug)]
pub struct MisereNim {
    total: Nimber,
    large_heaps: usize,
}

impl MisereNim {
    /// The game on these heaps.
    pub fn new<'a>(heaps: impl IntoIterator<Item = &'a Nimber>) -> Self {
        let mut game = Self { total: Nimber::ZERO, large_heaps: 0 };
        for heap in heaps {
            game.total ^= heap;
            game.large_heaps += usize::from(is_large(heap));
        }
        game
    }

    /// How many heaps hold more than one stone.
    pub fn large_heaps(&self) -> usize {
        self.large_heaps
    }

    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        Outcome::win_if(self.total.is_zero() == (self.large_heaps == 0))
    }

    /// The one size to which `heap`, a heap of this game, must change to leave a loss.
    pub fn winning_size(&self, heap: &Nimber) -> Nimber {
        let others = &self.total ^ heap;
        let others_are_small = self.large_heaps == usize::from(is_large(heap));
        &others ^ &Nimber::from(others_are_small)
    }
}

fn is_large(heap: &Nimber) -> bool {
    heap.heap().bits() > 1
}
