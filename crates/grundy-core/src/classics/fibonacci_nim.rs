//! Fibonacci Nim: take from 1 to a cap, and the next cap is twice what was taken.
//!
//! The player to move wins when the cap reaches the smallest Zeckendorf term of the heap
//! (M. J. Whinihan, 1963). Under misère play nobody takes the last stone by choice, so the game
//! is normal play on a heap one smaller.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::Pair;
use crate::numbers::{ascending, zeckendorf};
use crate::{Budget, Convention, Flow, Game, Lease, Mex, Outcome, Progress, Stop};

/// The game on a heap and a cap.
#[derive(Clone, Copy, Debug)]
pub struct FibonacciNim;

impl FibonacciNim {
    /// The stones that the players compete for, or `None` if there is no move.
    pub fn contested(&self, [heap, cap]: &Pair, convention: Convention) -> Option<BigUint> {
        (!heap.is_zero() && !cap.is_zero())
            .then(|| heap - u32::from(convention == Convention::Misere))
    }

    /// Who wins.
    pub fn outcome(
        &self,
        position: &Pair,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Outcome, Stop> {
        let Some(stones) = self.contested(position, convention) else {
            return Ok(convention.ending());
        };
        let smallest = zeckendorf(&stones, budget)?.next();
        Ok(Outcome::win_if(smallest.is_some_and(|term| term <= position[1])))
    }

    /// Visits every losing position that one move reaches. Such a move takes the smallest few
    /// Zeckendorf terms, and leaves a term that is more than twice their sum.
    pub fn winning_moves(
        &self,
        position: &Pair,
        convention: Convention,
        budget: &Budget,
        visit: &mut impl FnMut(&[Pair]) -> Flow,
    ) -> Flow {
        let Some(stones) = self.contested(position, convention) else { return Ok(()) };
        let [heap, cap] = position;
        let mut terms = zeckendorf(&stones, budget)?.peekable();
        let mut taken = BigUint::ZERO;
        while let Some(term) = terms.next() {
            taken += term;
            if taken > *cap {
                break;
            }
            let next_cap = &taken * 2u32;
            if terms.peek().is_none_or(|next| *next > next_cap) {
                visit(&[[heap - &taken, next_cap]])?;
            }
        }
        Ok(())
    }
}

impl Game for FibonacciNim {
    type Position = Pair;

    fn options(
        &self,
        [heap, cap]: &Pair,
        _: &Budget,
        visit: &mut impl FnMut(&[Pair]) -> Flow,
    ) -> Flow {
        ascending(BigUint::one(), heap.min(cap).clone())
            .try_for_each(|taken| visit(&[[heap - &taken, taken * 2u32]]))
    }
}

/// Grundy values of Fibonacci Nim. A larger cap only adds options, so a heap's value never falls
/// as the cap grows, and it is enough to keep the caps at which it rises.
#[derive(Debug, Default)]
pub struct FibonacciTable {
    /// For each heap, the least cap that gives a value above 0, above 1, and so on.
    rises: Vec<Box<[u32]>>,
    lease: Option<Lease>,
}

impl FibonacciTable {
    /// The value of a heap under a cap. Takes time quadratic in the heap.
    pub fn value(&mut self, heap: u64, cap: u64, budget: &Budget) -> Result<u32, Stop> {
        if heap > (budget.memory() / 64).min(1 << 30) as u64 {
            return Err(Stop::Memory);
        }
        let mut seen = Mex::default();
        for stones in self.rises.len()..=heap as usize {
            budget.report(Progress { unit: "heaps", done: stones as u64, total: Some(heap) })?;
            let mut rises = Vec::new();
            for taken in 1..=stones {
                seen.insert(self.get(stones - taken, 2 * taken as u64));
                rises.resize(seen.current() as usize, taken as u32);
            }
            seen.take();
            self.lease.get_or_insert_with(|| budget.lease()).grow(48 + 4 * rises.len())?;
            self.rises.push(rises.into());
        }
        Ok(self.get(heap as usize, cap))
    }

    fn get(&self, heap: usize, cap: u64) -> u32 {
        self.rises[heap].partition_point(|&least| u64::from(least) <= cap) as u32
    }
}
