//! Lists the losing positions in a box, if they are few.
//!
//! If no move raises a coordinate, the first position that is not known to be won is lost, and all
//! that can move to it are won. The move relation's automaton marks those a block at a time, so the
//! work does not grow with the number of moves. What is found only suggests an automaton, which
//! still needs its proof.

mod following;

use grundy_core::{Budget, Convention};
use grundy_logic::{Automaton, Logic, Sample, Var};

use crate::arena::Arena;
use crate::refusal::Result;

/// A block of this many binary digits, over all axes, is a machine word.
const LEAF_DIGITS: usize = 6;
const VISITS_PER_STEP: u64 = 12;

/// An automaton that reads a position and then a loss, and accepts if the position needs no more thought.
struct Marker {
    automaton: Automaton,
    /// The states from which it accepts nothing, and everything.
    sinks: [Option<u32>; 2],
    /// What it accepts in a leaf, for each state and each place of the loss in its own.
    leaves: Vec<Option<u64>>,
}

pub(crate) struct Sieve {
    arity: usize,
    /// For the positions that are outside the arena or won at once, and for those that are a
    /// loss or move to it.
    markers: [Marker; 2],
}

/// A box, cut in halves along every axis again and again. A block's index has its corner's digits
/// interleaved, so no move leads to a later one.
struct Marks {
    arity: usize,
    /// For each block of each level: its parts that still have an unmarked position.
    open: Vec<Vec<u8>>,
    leaves: Vec<u64>,
    visits: u64,
}

impl Marker {
    fn new(automaton: Automaton) -> Self {
        let leaves = vec![None; automaton.states() << LEAF_DIGITS];
        Self { sinks: [0, 1].map(|output| automaton.sink(output)), automaton, leaves }
    }

    fn leaf(&mut self, state: u32, loss: usize) -> u64 {
        let (automaton, loss) = (&self.automaton, loss % (1 << LEAF_DIGITS));
        *self.leaves[(state as usize) << LEAF_DIGITS | loss].get_or_insert_with(|| {
            let arity = automaton.arity() / 2;
            let is_marked = |cell: &usize| {
                let letter = |shift| {
                    (cell >> shift) % (1 << arity) + (((loss >> shift) % (1 << arity)) << arity)
                };
                let letters = (0..LEAF_DIGITS).step_by(arity).rev().map(letter);
                automaton.output(letters.fold(state, |at, letter| automaton.step(at, letter))) != 0
            };
            (0..1 << LEAF_DIGITS).filter(is_marked).fold(0, |marks, cell| marks | 1 << cell)
        })
    }
}

impl Marks {
    /// Says whether the block is then full.
    fn mark(
        &mut self,
        marker: &mut Marker,
        loss: usize,
        (level, block): (usize, usize),
        state: u32,
    ) -> bool {
        self.visits += 1;
        let Some(mut waiting) = self.open.get(level).map(|blocks| blocks[block]) else {
            self.leaves[block] |= marker.leaf(state, loss);
            return self.leaves[block] == u64::MAX;
        };
        let shift = LEAF_DIGITS + (self.open.len() - 1 - level) * self.arity;
        let digits = ((loss >> shift) % (1 << self.arity)) << self.arity;
        while waiting != 0 {
            let part = waiting.trailing_zeros() as usize;
            waiting &= waiting - 1;
            let to = marker.automaton.step(state, digits | part);
            if Some(to) != marker.sinks[0]
                && (Some(to) == marker.sinks[1]
                    || self.mark(marker, loss, (level + 1, block << self.arity | part), to))
            {
                self.open[level][block] &= !(1 << part);
            }
        }
        self.open[level][block] == 0
    }

    /// The box must not be full.
    fn first_unmarked(&self) -> usize {
        let lower = |block: usize, level: &Vec<u8>| {
            block << self.arity | level[block].trailing_zeros() as usize
        };
        let leaf = self.open.iter().fold(0, lower);
        leaf << LEAF_DIGITS | self.leaves[leaf].trailing_ones() as usize
    }
}

impl Sieve {
    /// `None` unless there are two or three axes, and no move splits or raises one. The numeration
    /// must be binary.
    pub fn new(logic: &Logic, arena: &Arena, convention: Convention) -> Result<Option<Self>> {
        let Arena { moves, positions, .. } = arena;
        let from = &moves.axes.variables;
        if !(2..=3).contains(&from.len()) || moves.options.iter().any(|it| it.parts.len() != 1) {
            return Ok(None);
        }
        let to: Vec<_> = from.iter().map(|axis| axis.neighbour()).collect();
        let leads_to = |part: &[Var]| {
            logic.all(to.iter().zip(part).map(|(&to, &own)| logic.equal(&to.into(), &own.into())))
        };
        let relation = moves.having(logic, positions, |parts| Ok(leads_to(&parts[0])?))?;
        for (&from, &to) in from.iter().zip(&to) {
            if !logic.and(&relation, &logic.less(&from.into(), &to.into())?)?.is_empty() {
                return Ok(None);
            }
        }
        let outside = logic.not(positions)?;
        let marker = |marked| {
            let variables = [&from[..], &to].concat();
            logic.reader(&logic.or(&outside, &marked)?, &variables).map(Marker::new)
        };
        let markers = [
            marker(moves.won_at_once(logic, positions, convention)?)?,
            marker(logic.or(&relation, &leads_to(from)?)?)?,
        ];
        Ok(Some(Self { arity: from.len(), markers }))
    }

    /// The losses whose variables have at most `digits` binary digits, unless there are more than `most`.
    pub fn losses(
        &mut self,
        digits: usize,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Sample>> {
        let (arity, mut lease) = (self.arity, budget.lease());
        let levels = digits - LEAF_DIGITS / arity;
        lease.resize(9 << (levels * arity))?;
        let level = |level: usize| vec![u8::MAX >> (8 - (1 << arity)); 1usize << (level * arity)];
        let (open, leaves) = ((0..levels).map(level).collect(), vec![0; 1 << (levels * arity)]);
        let (mut marks, mut members) = (Marks { arity, open, leaves, visits: 0 }, Vec::new());
        let mut is_full = marks.mark(&mut self.markers[0], 0, (0, 0), 0);
        while !is_full {
            budget.spend(4 + std::mem::take(&mut marks.visits) / VISITS_PER_STEP)?;
            if members.len() == most {
                return Ok(None);
            }
            let loss = marks.first_unmarked();
            let coordinate = |axis: usize| {
                (0..digits).map(|at| (((loss >> (at * arity + axis)) & 1) as i64) << at).sum()
            };
            members.push((0..arity).map(coordinate).collect());
            is_full = marks.mark(&mut self.markers[1], loss, (0, 0), 0);
        }
        Ok(Some(Sample { arity, side: 1 << digits, members }))
    }
}
