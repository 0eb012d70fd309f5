//! How long a game lasts when the winner hurries and the loser holds out.
//!
//! Lengths do not add as Grundy values do, so all that play can reach is laid out as one graph, and
//! solved backwards from its ends. That suits any sum, either convention, verdicts and cycles.
//!
//! C. A. B. Smith, "Graphs and composite games", J. Combinatorial Theory 1 (1966).

use std::hash::Hash;

use grundy_core::graph::{Digraph, Outcomes, retrograde};
use grundy_core::{Budget, Convention, Halt, Lease, Outcome, Stop, finished};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use smallvec::SmallVec;

use crate::game::{Component, Position, Step};

/// The numbers of a position's pieces, in order. The order of a sum does not change its play.
type Sum = SmallVec<[u32; 4]>;

/// The remoteness of every position that play from one position reaches.
pub(crate) struct Remoteness {
    convention: Convention,
    layout: Layout,
    solved: Outcomes,
}

struct Layout {
    pieces: Numbering<Component>,
    is_live: Vec<bool>,
    sums: Numbering<Sum>,
    lease: Lease,
}

struct Numbering<T> {
    items: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { items: Vec::new(), numbers: HashMap::new() }
    }

    /// `outside` is the memory that the item holds outside itself.
    fn number(&mut self, item: &T, outside: usize, lease: &mut Lease) -> Result<u32, Stop> {
        if let Some(&number) = self.numbers.get(item) {
            return Ok(number);
        }
        let number = u32::try_from(self.items.len())
            .map_err(|_| Stop::TooLarge("play reaches more than 2^32 positions"))?;
        // Both collections double as they grow.
        lease.grow(4 * size_of::<(T, u32)>() + 2 * outside)?;
        self.items.push(item.clone());
        self.numbers.insert(item.clone(), number);
        Ok(number)
    }
}

impl Remoteness {
    pub fn of(start: &Position, convention: Convention, budget: &Budget) -> Result<Self, Stop> {
        if start.is_too_large_to_search(budget) {
            return Err(Stop::Memory);
        }
        let (pieces, sums) = (Numbering::new(), Numbering::new());
        let mut layout = Layout { pieces, is_live: Vec::new(), sums, lease: budget.lease() };
        let root = layout.sum_of(&pieces_of(start, budget)?, budget)?;
        layout.number(root)?;
        let (graph, endings) = layout.graph(convention, budget)?;
        let solved = retrograde(&graph, |vertex| endings[vertex as usize], budget)?;
        Ok(Self { convention, layout, solved })
    }

    /// Who wins and after how many moves, if the position was laid out. A draw has 0.
    pub fn at(
        &self,
        position: &Position,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<(Outcome, u32)>, Stop> {
        let Layout { pieces, is_live, sums, .. } = &self.layout;
        let number = |piece: &Component| pieces.numbers.get(piece).copied();
        let sum: Option<Sum> = pieces_of(position, budget)?.iter().map(number).collect();
        let vertex = sum.filter(|_| convention == self.convention).and_then(|mut sum| {
            sum.retain(|piece| is_live[*piece as usize]);
            sum.sort_unstable();
            sums.numbers.get(&sum).copied()
        });
        Ok(vertex.map(|vertex| (self.solved.outcome(vertex), self.solved.remoteness(vertex))))
    }

    /// The winner's first quickest move, or the loser's first slowest. A draw has none.
    pub fn best_step(&self, position: &Position, budget: &Budget) -> Result<Option<Step>, Stop> {
        let aim = match self.at(position, self.convention, budget)? {
            Some((Outcome::Win, length @ 1..)) => (Outcome::Loss, length - 1),
            Some((Outcome::Loss, length @ 1..)) => (Outcome::Win, length - 1),
            _ => return Ok(None),
        };
        let (mut best, mut meter) = (None, budget.meter("moves"));
        finished(position.steps(budget, &mut |step| {
            meter.advance(position.components.len() as u64)?;
            if self.at(&position.after(&step), self.convention, budget)? != Some(aim) {
                return Ok(());
            }
            best = Some(step);
            Err(Halt::Enough)
        }))?;
        Ok(best)
    }
}

/// The independent pieces, in canonical forms.
fn pieces_of(position: &Position, budget: &Budget) -> Result<Vec<Component>, Stop> {
    let mut pieces = Vec::new();
    for component in &position.components {
        let reduced = component.reduced(budget)?;
        pieces.extend(reduced.siblings(&reduced.pieces()));
    }
    Ok(pieces)
}

impl Layout {
    /// Leaves out the pieces in which nothing can happen.
    fn sum_of(&mut self, pieces: &[Component], budget: &Budget) -> Result<Sum, Stop> {
        let mut sum = Sum::new();
        for piece in pieces {
            let number = self.pieces.number(piece, piece.state.footprint(), &mut self.lease)?;
            if number as usize == self.is_live.len() {
                // A position with a verdict has no move, but it is not the same as nothing.
                self.is_live.push(piece.game.facts().has_verdicts || piece.has_move(budget)?);
            }
            sum.extend(self.is_live[number as usize].then_some(number));
        }
        Ok(sum)
    }

    fn number(&mut self, mut sum: Sum) -> Result<u32, Stop> {
        sum.sort_unstable();
        let outside = if sum.spilled() { size_of_val(&sum[..]) } else { 0 };
        self.sums.number(&sum, outside, &mut self.lease)
    }

    /// What each move in a piece leaves.
    fn options(&mut self, piece: u32, budget: &Budget) -> Result<Vec<Sum>, Stop> {
        let piece = self.pieces.items[piece as usize].clone();
        let (mut options, mut left, mut meter) = (Vec::new(), Vec::new(), budget.meter("moves"));
        let most = budget.memory() / size_of::<Sum>();
        finished(piece.rules().options(&piece.state, budget, &mut |parts| {
            left.clear();
            for part in parts {
                let keep = &mut |state| left.push(Component { game: piece.game.clone(), state });
                piece.rules().pieces(part, keep);
            }
            options.push(self.sum_of(&left, budget)?);
            Ok(if options.len() > most { Err(Stop::Memory) } else { meter.advance(1) }?)
        }))?;
        Ok(options)
    }

    /// The moves between all the sums, and how the game ends at each that has none.
    fn graph(
        &mut self,
        convention: Convention,
        budget: &Budget,
    ) -> Result<(Digraph, Vec<Outcome>), Stop> {
        let (mut edges, mut endings, mut kept) = (Vec::new(), Vec::new(), HashMap::new());
        let (mut meter, mut lease) = (budget.meter("moves"), budget.lease());
        while let Some(sum) = self.sums.items.get(endings.len()).cloned() {
            for (place, &piece) in sum.iter().enumerate() {
                if place > 0 && sum[place - 1] == piece {
                    continue;
                }
                let alone;
                // A piece among others will be met again.
                let options = match kept.entry(piece) {
                    Entry::Occupied(known) => &*known.into_mut(),
                    Entry::Vacant(new) if sum.len() > 1 => {
                        let options = new.insert(self.options(piece, budget)?);
                        lease.grow(2 * size_of_val(&options[..]))?;
                        options
                    }
                    Entry::Vacant(_) => {
                        alone = self.options(piece, budget)?;
                        &alone
                    }
                };
                lease.grow(2 * options.len() * size_of::<(u32, u32)>())?;
                for parts in options {
                    meter.advance(1 + sum.len() as u64 / 8)?;
                    let next = sum[..place].iter().chain(&sum[place + 1..]).chain(parts);
                    edges.push((endings.len() as u32, self.number(next.copied().collect())?));
                }
            }
            let first = sum.first().map(|&piece| &self.pieces.items[piece as usize]);
            let verdict = first.map(|only| only.rules().verdict(&only.state, budget));
            endings.push(verdict.transpose()?.flatten().unwrap_or(convention.ending()));
        }
        Ok((Digraph::from_edges(endings.len(), &edges, budget)?, endings))
    }
}
