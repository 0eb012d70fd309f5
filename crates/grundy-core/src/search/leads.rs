//! Leads by the definition: the most of `points - lead(next)`, and 0 where there is no move.
//!
//! Both players have the same moves, so the lead does not depend on whose turn it is, nor on the
//! points that are already made. That is negamax, with one number to remember for each position.

use super::index::Index;
use super::runaway::DepthGuard;
use super::values::MOST_WAITING;
use crate::{Budget, Meter, Points, ScoredGame, Stop, finished};

/// A memoised depth-first search. Give every call the same game.
pub struct LeadSearch<P> {
    index: Index<P, Status>,
    stack: Vec<Frame>,
    /// The moves of the positions on the stack that are still to be weighed: points and position.
    waiting: Vec<(Points, u32)>,
}

/// Positions that play can go round for ever. The last has a move to the first.
#[derive(Clone, Debug)]
pub struct Cycle<P>(pub Vec<P>);

enum Status {
    Unseen,
    Open,
    Solved(Points),
}

struct Frame {
    id: u32,
    /// Where its waiting moves start.
    start: usize,
    is_listed: bool,
    best: Option<Points>,
}

impl Frame {
    #[inline]
    fn weigh(&mut self, points: &Points, next_lead: &Points) {
        let lead = points - next_lead;
        if self.best.as_ref().is_none_or(|best| lead > *best) {
            self.best = Some(lead);
        }
    }
}

impl<P> Default for LeadSearch<P> {
    fn default() -> Self {
        Self { index: Index::default(), stack: Vec::new(), waiting: Vec::new() }
    }
}

impl<P: Clone + Eq + std::hash::Hash> LeadSearch<P> {
    /// The lead, if it has been found already.
    pub fn known(&self, position: &P) -> Option<&Points> {
        match self.index.note(self.index.find(position)?) {
            Status::Solved(lead) => Some(lead),
            _ => None,
        }
    }

    /// The lead at `position`, or a cycle that play from there can reach. What was found before a
    /// stop is kept for the next call.
    pub fn lead(
        &mut self,
        game: &impl ScoredGame<Position = P>,
        position: &P,
        budget: &Budget,
    ) -> Result<Result<Points, Cycle<P>>, Stop> {
        let root = self.index.number(position, Status::Unseen, game, budget)?;
        if let Status::Solved(lead) = self.index.note(root) {
            return Ok(Ok(lead.clone()));
        }
        let guard = DepthGuard::new(game, std::slice::from_ref(position), budget);
        self.open(root);
        let result = self.run(game, &guard, budget).map_err(|stop| {
            guard.blame(stop, &self.stack, |frame| game.describe(self.index.item(frame.id)))
        });
        for frame in self.stack.drain(..) {
            *self.index.note_mut(frame.id) = Status::Unseen;
        }
        self.waiting.clear();
        result
    }

    fn run(
        &mut self,
        game: &impl ScoredGame<Position = P>,
        guard: &DepthGuard,
        budget: &Budget,
    ) -> Result<Result<Points, Cycle<P>>, Stop> {
        let (mut meter, mut lease) = (budget.meter("moves"), budget.lease());
        let most_waiting = budget.threshold(MOST_WAITING as u64 / 4) as usize;
        loop {
            let top = self.stack.len() - 1;
            if !self.stack[top].is_listed {
                guard.check(self.stack.len())?;
                lease.resize(size_of_val(&self.stack[..]) + size_of_val(&self.waiting[..]))?;
                self.list_moves(game, &mut meter, budget)?;
            }
            let frame = &mut self.stack[top];
            let Some((points, next)) = self.waiting[frame.start..].last() else {
                let lead = frame.best.take().unwrap_or(Points::ZERO);
                if lead.footprint() > 0 {
                    self.index.charge(lead.footprint(), budget)?;
                }
                *self.index.note_mut(frame.id) = Status::Solved(lead.clone());
                self.stack.pop();
                if top == 0 {
                    return Ok(Ok(lead));
                }
                continue;
            };
            let next = *next;
            match self.index.note(next) {
                Status::Solved(lead) => {
                    frame.weigh(points, lead);
                    self.waiting.pop();
                }
                Status::Open => return Ok(Err(self.cycle_from(next))),
                Status::Unseen => {
                    // A deep game with many moves would otherwise take quadratic memory.
                    if frame.start >= most_waiting {
                        self.waiting.truncate(frame.start);
                        frame.is_listed = false;
                    }
                    self.open(next);
                }
            }
        }
    }

    fn open(&mut self, id: u32) {
        *self.index.note_mut(id) = Status::Open;
        self.stack.push(Frame { id, start: self.waiting.len(), is_listed: false, best: None });
    }

    /// Weighs the top position's moves to solved positions, and lets the others wait.
    fn list_moves(
        &mut self,
        game: &impl ScoredGame<Position = P>,
        meter: &mut Meter,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let Self { index, stack, waiting } = self;
        let frame = stack.last_mut().expect("the root stays on the stack until it is solved");
        let (position, mut outside) = (index.item(frame.id).clone(), 0);
        finished(game.scored_options(&position, budget, &mut |points, next| {
            let next = index.number(next, Status::Unseen, game, budget)?;
            if let Status::Solved(lead) = index.note(next) {
                frame.weigh(points, lead);
            } else {
                waiting.push((points.clone(), next));
                outside += points.footprint();
                if outside + size_of_val(&waiting[..]) > budget.memory() {
                    return Err(Stop::Memory.into());
                }
            }
            Ok(meter.advance(1)?)
        }))?;
        // They are taken from the end, and so in the order of the rules.
        waiting[frame.start..].reverse();
        frame.is_listed = true;
        Ok(())
    }

    fn cycle_from(&self, first: u32) -> Cycle<P> {
        let ids = self.stack.iter().map(|frame| frame.id).skip_while(|&id| id != first);
        Cycle(ids.map(|id| self.index.item(id).clone()).collect())
    }
}
