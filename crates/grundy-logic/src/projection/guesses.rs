//! The sets of nodes that guesses reach.
//!
//! They are where automata explode, mostly with nodes that no longer matter: guesses that
//! are still in doubt, beside one that has succeeded. After each column, two exact tests leave such
//! nodes out.
//!
//! - A node adds nothing to another that accepts all that it does.
//! - Nothing adds to some nodes that accept every numeral between them. That is asked of those in
//!   the automaton's last cycles, where no comparison is open any more.

use grundy_core::{Budget, Lease, Meter};
use hashbrown::HashMap;

use crate::Result;
use crate::acceptor::{Acceptor, DEAD, START};
use crate::automaton::{MOST_CELLS, State, TOO_LARGE};
use crate::invariant::Invariant;

/// How many states each test looks at. Past that it leaves no more out.
const MOST_PAIRS: usize = 1 << 21;
const MOST_CORES: usize = 1 << 16;
/// In visits to a transition.
pub(super) const WORK_OF_A_STEP: u64 = 32;
const WORK_OF_A_LOOK_UP: u64 = 6;

/// The nodes that some guess reaches.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Guesses {
    /// Ascending. There are none if every numeral will be accepted, from the next column on.
    pub nodes: Box<[u32]>,
    /// False within a column.
    pub accepts: bool,
    /// A byte for each kept track: where the acceptor of numerals stands.
    pub numerals: u128,
}

impl State for Guesses {
    fn size(&self) -> usize {
        16 + self.nodes.len()
    }
}

/// Follows the guesses, and leaves none out.
pub(crate) struct Guesser<'a> {
    pub(super) acceptor: &'a Acceptor,
    /// `None` to take all words for numerals, which only makes the second test fail more often.
    numerals: Option<&'a Acceptor>,
    is_guessed: &'a [bool],
    pub(super) kept: usize,
    is_reached: Vec<bool>,
    nodes: Vec<u32>,
    spare: Vec<u32>,
    work: u64,
}

impl<'a> Guesser<'a> {
    /// The acceptor must accept some word, and have a layer that is not guessed. `numerals` is for a
    /// system that is no base.
    pub fn new(
        acceptor: &'a Acceptor,
        is_guessed: &'a [bool],
        numerals: Option<&'a Acceptor>,
    ) -> Self {
        Self {
            acceptor,
            numerals: numerals.filter(|it| it.nodes().len() <= u8::MAX.into()),
            is_guessed,
            kept: is_guessed.iter().filter(|it| !**it).count(),
            is_reached: vec![false; acceptor.nodes().len()],
            nodes: Vec::new(),
            spare: Vec::new(),
            work: 8 * acceptor.steps_to_read(),
        }
    }

    /// Moves the nodes one layer on, by one digit or by any.
    fn advance(&mut self, digit: Option<usize>) {
        std::mem::swap(&mut self.nodes, &mut self.spare);
        self.nodes.clear();
        for &node in &self.spare {
            let row = self.acceptor.row(node);
            let row = digit.map_or(row, |digit| &row[digit..=digit]);
            self.work += row.len() as u64;
            for &to in row {
                if to != DEAD && !std::mem::replace(&mut self.is_reached[to as usize], true) {
                    self.nodes.push(to);
                }
            }
        }
        self.nodes.iter().for_each(|&node| self.is_reached[node as usize] = false);
    }

    fn layer(&self) -> Option<usize> {
        Some(self.acceptor.layer(*self.nodes.first()?))
    }

    /// `None` if no numeral goes on with this digit.
    fn numerals_after(&self, before: u128, track: usize, digit: usize) -> Option<u128> {
        let Some(numerals) = self.numerals else { return Some(before) };
        let mut nodes = before.to_le_bytes();
        nodes[track] = numerals.step(nodes[track].into(), digit) as u8;
        (u32::from(nodes[track]) != DEAD).then_some(u128::from_le_bytes(nodes))
    }

    fn are_numerals(&self, nodes: u128) -> bool {
        let nodes = &nodes.to_le_bytes()[..self.kept];
        self.numerals.is_none_or(|numerals| nodes.iter().all(|&it| numerals.accepts(it.into())))
    }

    /// Reads a digit of the kept track with this number.
    pub(super) fn step(&mut self, from: &Guesses, track: usize, digit: usize) -> Option<Guesses> {
        let numerals = self.numerals_after(from.numerals, track, digit)?;
        if from.nodes.is_empty() {
            let accepts = track + 1 == self.kept && self.are_numerals(numerals);
            return Some(Guesses { nodes: [].into(), accepts, numerals });
        }
        from.nodes[..].clone_into(&mut self.nodes);
        while self.is_guessed[self.layer()?] {
            self.advance(None);
        }
        self.advance(Some(digit));
        while let layer @ 1.. = self.layer()?
            && self.is_guessed[layer]
        {
            self.advance(None);
        }
        self.nodes.sort_unstable();
        let accepts = self.nodes.iter().any(|&node| self.acceptor.accepts(node));
        Some(Guesses { nodes: self.nodes[..].into(), accepts, numerals })
    }

    /// The guessed numbers may be longer than the others, which are all zeros until then.
    pub(super) fn start(&mut self, budget: &Budget) -> Result<Guesses> {
        let numerals = u128::from_le_bytes([START as u8; 16]);
        let mut start =
            Guesses { nodes: [START].into(), accepts: self.acceptor.accepts(START), numerals };
        loop {
            budget.spend(std::mem::take(&mut self.work) / WORK_OF_A_STEP)?;
            let further =
                (0..self.kept).try_fold(start.clone(), |it, track| self.step(&it, track, 0));
            match further.expect("a column of zeros leads back to the start") {
                same if same == start => return Ok(start),
                more => start = more,
            }
        }
    }
}

/// Leaves out the guesses that add nothing.
pub(super) struct Pruner<'a> {
    pub guesser: Guesser<'a>,
    is_in_last_cycle: Vec<bool>,
    /// That one node accepts all that another does.
    includes: Invariant<(u32, u32)>,
    /// That some guesses, before a kept track, accept every numeral.
    is_sure: Invariant<(Guesses, usize)>,
    known: HashMap<Guesses, Guesses>,
    /// The size of what is known.
    cells: usize,
    lease: Lease,
    meter: Meter<'a>,
}

impl<'a> Pruner<'a> {
    pub fn new(guesser: Guesser<'a>, budget: &'a Budget) -> Self {
        Self {
            is_in_last_cycle: guesser.acceptor.last_cycles(),
            guesser,
            includes: Invariant::new(MOST_PAIRS),
            is_sure: Invariant::new(MOST_CORES),
            known: HashMap::new(),
            cells: 0,
            lease: budget.lease(),
            meter: budget.meter("guesses"),
        }
    }

    /// Pays for the work since the last call, and for the memory.
    pub fn settle(&mut self) -> Result<()> {
        if self.cells > MOST_CELLS {
            return Err(TOO_LARGE);
        }
        self.meter.advance(std::mem::take(&mut self.guesser.work) / WORK_OF_A_STEP)?;
        self.lease.resize(8 * self.cells + 32 * self.includes.len())
    }

    fn includes(&mut self, larger: u32, smaller: u32) -> bool {
        let (acceptor, work) = (self.guesser.acceptor, &mut self.guesser.work);
        *work += WORK_OF_A_LOOK_UP;
        self.includes.holds(&(larger, smaller), |&(larger, smaller), onward| {
            let pairs = acceptor.row(larger).iter().zip(acceptor.row(smaller));
            onward.extend(pairs.map(|(a, b)| (*a, *b)).filter(|&(a, b)| b != DEAD && b != a));
            *work += WORK_OF_A_STEP + 2 * WORK_OF_A_LOOK_UP * onward.len() as u64;
            acceptor.accepts(larger) >= acceptor.accepts(smaller)
                && onward.iter().all(|pair| pair.0 != DEAD)
        })
    }

    fn is_sure(&mut self, guesses: &Guesses) -> bool {
        let nodes = guesses.nodes.iter().copied().filter(|&it| self.is_in_last_cycle[it as usize]);
        let core = Guesses { nodes: nodes.collect(), accepts: true, ..*guesses };
        let Self { guesser, is_sure, cells, .. } = self;
        !core.nodes.is_empty()
            && is_sure.holds(&(core, 0), |(core, track), onward| {
                *cells += 2 * core.size();
                guesser.work += 2 * WORK_OF_A_STEP * guesser.acceptor.radix() as u64;
                for digit in 0..guesser.acceptor.radix() {
                    match guesser.step(core, *track, digit) {
                        Some(to) => onward.push((to, (track + 1) % guesser.kept)),
                        None if guesser.numerals_after(core.numerals, *track, digit).is_none() => {}
                        None => return false,
                    }
                }
                *track > 0 || core.accepts || !guesser.are_numerals(core.numerals)
            })
    }

    /// The guesses must stand between two columns.
    pub fn pruned(&mut self, guesses: Guesses) -> Guesses {
        if guesses.nodes.len() < 2 {
            return guesses;
        } else if let Some(known) = self.known.get(&guesses) {
            return known.clone();
        }
        let mut needed: Vec<u32> = Vec::new();
        for &node in if self.is_sure(&guesses) { &[] } else { &guesses.nodes[..] } {
            if !needed.iter().any(|&other| self.includes(other, node)) {
                needed.retain(|&other| !self.includes(node, other));
                needed.push(node);
            }
        }
        let pruned = Guesses { nodes: needed.into(), ..guesses };
        self.cells += guesses.size() + pruned.size();
        self.known.insert(guesses, pruned.clone());
        pruned
    }
}
