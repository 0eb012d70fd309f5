//! Outcomes of a game that stays in one piece: a position wins at its first move to a loss.

use super::Unsolved;
use super::index::Index;
use super::runaway::DepthGuard;
use crate::{Budget, Convention, Game, Halt, Meter, Outcome, Stop, finished};

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unseen,
    Open,
    Solved(Outcome),
}

/// A memoised depth-first search under one convention. Give every call the same game.
///
/// ```
/// use grundy_core::{Budget, Convention, Outcome, classics::Nim, search::OutcomeSearch};
///
/// let outcome = OutcomeSearch::new(Convention::Misere).outcome(&Nim, &1u32.into(), &Budget::default());
/// assert_eq!(outcome.unwrap(), Outcome::Loss);
/// ```
pub struct OutcomeSearch<P> {
    convention: Convention,
    index: Index<P, Status>,
    /// Each position on the path, with where its options start in `waiting`.
    path: Vec<(u32, usize)>,
    /// Options not yet known to be wins.
    waiting: Vec<u32>,
}

impl<P: Clone + Eq + std::hash::Hash> OutcomeSearch<P> {
    /// A search that knows nothing yet.
    pub fn new(convention: Convention) -> Self {
        Self { convention, index: Index::default(), path: Vec::new(), waiting: Vec::new() }
    }

    /// Who wins. A decreed draw counts as a [cycle](Unsolved::Cycle).
    pub fn outcome(
        &mut self,
        game: &impl Game<Position = P>,
        position: &P,
        budget: &Budget,
    ) -> Result<Outcome, Unsolved> {
        let root = self.index.number(position, Status::Unseen, game, budget)?;
        if let Status::Solved(outcome) = self.index.note(root) {
            return Ok(*outcome);
        }
        let guard = DepthGuard::new(game, std::slice::from_ref(position), budget);
        let result = self.run(game, root, &guard, budget).map_err(|unsolved| {
            unsolved.map_stop(|stop| {
                guard.blame(stop, &self.path, |&(id, _)| game.describe(self.index.item(id)))
            })
        });
        for (id, _) in self.path.drain(..) {
            *self.index.note_mut(id) = Status::Unseen;
        }
        self.waiting.clear();
        result
    }

    fn run(
        &mut self,
        game: &impl Game<Position = P>,
        root: u32,
        guard: &DepthGuard,
        budget: &Budget,
    ) -> Result<Outcome, Unsolved> {
        let (mut meter, mut lease) = (budget.meter("moves"), budget.lease());
        let mut decided = self.open(game, root, &mut meter, budget)?;
        while let Some(&(id, start)) = self.path.last() {
            if let Some(outcome) = decided.take() {
                *self.index.note_mut(id) = Status::Solved(outcome);
                self.path.pop();
                self.waiting.truncate(start);
                if self.path.is_empty() {
                    return Ok(outcome);
                }
                continue;
            }
            decided = match self.waiting[start..]
                .last()
                .map(|&option| (option, *self.index.note(option)))
            {
                None => Some(Outcome::Loss),
                Some((_, Status::Solved(Outcome::Loss))) => Some(Outcome::Win),
                Some((_, Status::Solved(_))) => self.waiting.pop().and(None),
                Some((_, Status::Open)) => return Err(Unsolved::Cycle),
                Some((option, Status::Unseen)) => {
                    guard.check(self.path.len())?;
                    lease.resize(size_of_val(&self.path[..]) + size_of_val(&self.waiting[..]))?;
                    self.open(game, option, &mut meter, budget)?
                }
            };
        }
        unreachable!("the root leaves the path only with its outcome")
    }

    /// Puts a position on the path, and gives its outcome if that needs no descent.
    fn open(
        &mut self,
        game: &impl Game<Position = P>,
        id: u32,
        meter: &mut Meter,
        budget: &Budget,
    ) -> Result<Option<Outcome>, Unsolved> {
        *self.index.note_mut(id) = Status::Open;
        self.path.push((id, self.waiting.len()));
        let position = self.index.item(id).clone();
        match game.verdict(&position, budget)? {
            Some(Outcome::Draw) => return Err(Unsolved::Cycle),
            Some(outcome) => return Ok(Some(outcome)),
            None => {}
        }
        let (mut has_move, mut splits) = (false, false);
        let has_no_quick_win = finished(game.options(&position, budget, &mut |parts| {
            (has_move, splits) = (true, parts.len() != 1);
            let [next] = parts else { return Err(Halt::Enough) };
            let next = self.index.number(next, Status::Unseen, game, budget)?;
            match self.index.note(next) {
                Status::Solved(Outcome::Loss) => return Err(Halt::Enough),
                Status::Solved(_) => {}
                _ if self.waiting.len() > budget.memory() / size_of::<u32>() => {
                    return Err(Stop::Memory.into());
                }
                _ => self.waiting.push(next),
            }
            Ok(meter.advance(1)?)
        }))?;
        match (splits, has_no_quick_win, has_move) {
            (true, ..) => Err(Unsolved::Splits),
            (_, false, _) => Ok(Some(Outcome::Win)),
            (_, _, false) => Ok(Some(self.convention.ending())),
            _ => Ok(None),
        }
    }
}
