//! Who wins every shape inside one Chomp bar, at one bit a shape.
//!
//! Losing shapes are rare. So go through the shapes in order, and from each one that is still
//! unmarked, which loses, mark all that one bite turns into it. The work is one step for each
//! winning move, and not one for each move.

use std::ops::Range;

use super::Bar;
use super::ranking::{Ranking, TOO_LARGE};
use crate::{Budget, Convention, Lease, Outcome, Stop};

/// Marks between looks at the budget.
const INTERVAL: usize = 1 << 20;

/// The outcomes of a bar and of all that it can become.
#[derive(Debug)]
pub struct ChompSieve {
    ranking: Ranking,
    convention: Convention,
    wins: Vec<u64>,
    _lease: Lease,
}

impl ChompSieve {
    /// How many shapes lie inside `bar`, if they can be numbered.
    pub fn shapes(bar: &Bar) -> Option<usize> {
        Some(Ranking::new(bar)?.shapes())
    }

    /// Decides every shape inside `bar`.
    pub fn new(bar: &Bar, convention: Convention, budget: &Budget) -> Result<Self, Stop> {
        let ranking = Ranking::new(bar).ok_or(TOO_LARGE)?;
        let words = ranking.shapes().div_ceil(64);
        let mut lease = budget.lease();
        lease.resize(words * 8)?;
        let mut wins = Vec::new();
        wins.try_reserve_exact(words).map_err(|_| Stop::Memory)?;
        wins.resize(words, 0);
        // Shape 0 is no position, and shape 1 is the poison alone.
        wins[0] = 1 | u64::from(convention.ending() == Outcome::Win) << 1;
        Marker { ranking: &ranking, wins: &mut wins, budget, loss: 0, marks: 0 }.run()?;
        Ok(Self { ranking, convention, wins, _lease: lease })
    }

    /// Who wins `bar`, if it fits inside the sieve's and is played the same way.
    pub fn get(&self, bar: &Bar, convention: Convention) -> Option<Outcome> {
        let rank = self.ranking.rank(bar).filter(|_| convention == self.convention)?;
        Some(Outcome::win_if(self.wins[rank / 64] >> (rank % 64) & 1 == 1))
    }
}

struct Marker<'a> {
    ranking: &'a Ranking,
    wins: &'a mut [u64],
    budget: &'a Budget,
    /// The losing shape in hand.
    loss: usize,
    /// Marks made since the last look at the budget.
    marks: usize,
}

impl Marker<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        let mut rows = vec![0; self.ranking.bounds.len()];
        while let Some(loss) = self.next_loss() {
            self.loss = loss;
            self.ranking.unrank(loss, &mut rows);
            // A bite leaves a run of equal rows, and any of those may have been longer before.
            let (mut first, mut below) = (0, usize::MAX);
            for run in rows.chunk_by(|a, b| a == b) {
                self.lengthen(first..first + run.len(), run[0], below, loss)?;
                (first, below) = (first + run.len(), run[0]);
            }
        }
        Ok(())
    }

    fn next_loss(&self) -> Option<usize> {
        let from = self.loss + 1;
        let mut index = from / 64;
        let mut unmarked = !self.wins.get(index)? & u64::MAX << (from % 64);
        while unmarked == 0 {
            index += 1;
            unmarked = !*self.wins.get(index)?;
        }
        Some(index * 64 + unmarked.trailing_zeros() as usize)
            .filter(|&rank| rank < self.ranking.shapes())
    }

    /// Marks each shape that differs from shape `rank` in that some of `rows`, which have `length`
    /// cells there, have up to `most`.
    fn lengthen(
        &mut self,
        rows: Range<usize>,
        length: usize,
        most: usize,
        rank: usize,
    ) -> Result<(), Stop> {
        let before = &self.ranking.before[rows.start];
        let most = most.min(self.ranking.bounds[rows.start]);
        self.count(most - length)?;
        if length == 0 {
            self.mark_all(rank + 1..rank + before[most + 1]);
            return Ok(());
        }
        let others = rank - before[length];
        for (&term, longer) in before[length + 1..=most].iter().zip(length + 1..) {
            self.wins[(others + term) / 64] |= 1 << ((others + term) % 64);
            if rows.len() > 1 {
                self.lengthen(rows.start + 1..rows.end, length, longer, others + term)?;
            }
        }
        Ok(())
    }

    fn mark_all(&mut self, ranks: Range<usize>) {
        let mut rank = ranks.start;
        while rank < ranks.end {
            let count = (64 - rank % 64).min(ranks.end - rank);
            self.wins[rank / 64] |= u64::MAX >> (64 - count) << (rank % 64);
            rank += count;
        }
    }

    #[inline]
    fn count(&mut self, marks: usize) -> Result<(), Stop> {
        self.marks += marks;
        if self.marks < INTERVAL {
            return Ok(());
        }
        self.marks = 0;
        self.budget.report(self.ranking.progress(self.loss))
    }
}
