//! Deterministic automata that read columns of digits.

use std::hash::Hash;

use grundy_core::{Budget, Stop};
use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::partition::{Arrivals, merged};
use crate::{Numeration, Result};

/// Counts transitions, and the members of the sets that stand for states while one is built.
pub(crate) const MOST_CELLS: usize = 1 << 26;
pub(crate) const MOST_TRACKS: usize = 16;
const MOST_LETTERS: usize = 1 << 16;
pub(crate) const TOO_LARGE: Stop = Stop::TooLarge("an automaton grew too large");

/// A function from a few natural numbers to a small one. It starts in state 0, reads the columns of
/// digits from the most significant, and gives the output of its last state. Leading zeros change
/// nothing. A column is a *letter*, which has the digit of the `i`th number in
/// place `i`, when it is written with the numeration's radix as its base.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub(crate) numeration: Numeration,
    pub(crate) arity: usize,
    letters: usize,
    pub(crate) next: Vec<u32>,
    pub(crate) outputs: Vec<u32>,
}

/// A state of an automaton that is being built.
pub(crate) trait State: Clone + Eq + Hash {
    /// In cells of four bytes.
    fn size(&self) -> usize {
        8
    }
}

impl State for Vec<u32> {
    fn size(&self) -> usize {
        8 + self.len()
    }
}

impl State for u32 {}
impl State for usize {}
impl State for (u32, u32) {}
impl State for (u32, i64) {}
impl State for (u32, bool) {}

impl<S: State> State for (S, usize) {
    fn size(&self) -> usize {
        self.0.size()
    }
}

impl Automaton {
    pub(crate) fn new(
        (numeration, arity): (Numeration, usize),
        next: Vec<u32>,
        outputs: Vec<u32>,
    ) -> Self {
        Self { numeration, arity, letters: numeration.radix().pow(arity as u32), next, outputs }
    }

    /// The smallest automaton that acts like the states which `step` reaches from `start`.
    pub(crate) fn explore<S: State>(
        (numeration, arity): (Numeration, usize),
        start: S,
        mut step: impl FnMut(&S, usize) -> S,
        output: impl Fn(&S) -> u32,
        budget: &Budget,
    ) -> Result<Self> {
        if numeration.radix().checked_pow(arity as u32).is_none_or(|it| it > MOST_LETTERS) {
            return Err(Stop::TooLarge("a statement has too many variables for an automaton"));
        }
        let mut built = Self::new((numeration, arity), Vec::new(), Vec::new());
        let (mut numbers, mut states) = (HashMap::<_, _>::from([(start.clone(), 0)]), vec![start]);
        let (mut lease, mut meter, mut cells) = (budget.lease(), budget.meter("transitions"), 0);
        while let Some(state) = states.get(built.outputs.len()).cloned() {
            meter.advance((built.letters() * (8 + state.size()) / 32 + 1) as u64)?;
            cells += built.letters();
            for letter in 0..built.letters() {
                let number = numbers.entry(step(&state, letter)).or_insert_with_key(|new| {
                    cells += 2 * new.size();
                    states.push(new.clone());
                    states.len() as u32 - 1
                });
                built.next.push(*number);
            }
            built.outputs.push(output(&state));
            if cells > MOST_CELLS {
                return Err(TOO_LARGE);
            }
            lease.resize(8 * cells)?;
        }
        drop((numbers, states));
        built.minimised(budget)
    }

    /// The smallest automaton that acts like a table, which has a row of `next` for each output.
    pub fn smallest(
        (numeration, arity): (Numeration, usize),
        next: Vec<u32>,
        outputs: Vec<u32>,
        budget: &Budget,
    ) -> Result<Self> {
        Self::new((numeration, arity), next, outputs).minimised(budget)
    }

    pub(crate) fn minimised(self, budget: &Budget) -> Result<Self> {
        budget.spend(4 * self.steps_to_read())?;
        let mut distinct = self.outputs.clone();
        distinct.sort_unstable();
        distinct.dedup();
        let kinds = self.outputs.iter().map(|it| distinct.partition_point(|less| less < it) as u32);
        let classes = Arrivals::new(&self.next, self.letters, None).classes(kinds.collect());
        let (firsts, next) = merged(&self.next, self.letters, &classes);
        Ok(Self {
            next,
            outputs: firsts.iter().map(|&state| self.outputs[state]).collect(),
            ..self
        })
    }

    /// The work of one pass over the transitions.
    pub(crate) fn steps_to_read(&self) -> u64 {
        (1 + self.states() / 2 + self.next.len() / 32) as u64
    }

    /// The state from which every word gives `output`. A smallest automaton has at most one.
    pub fn sink(&self, output: u32) -> Option<u32> {
        let stays =
            |state: u32| (0..self.letters()).all(|letter| self.step(state, letter) == state);
        (0..self.states() as u32).find(|&state| self.output(state) == output && stays(state))
    }

    /// How its numbers are written.
    pub fn numeration(&self) -> Numeration {
        self.numeration
    }

    /// How many numbers it reads.
    pub fn arity(&self) -> usize {
        self.arity
    }

    /// How many letters there are.
    pub fn letters(&self) -> usize {
        self.letters
    }

    /// The digit that a letter has for the number at `track`.
    pub fn digit(&self, letter: usize, track: usize) -> usize {
        letter / self.numeration.radix().pow(track as u32) % self.numeration.radix()
    }

    /// How many states it has.
    pub fn states(&self) -> usize {
        self.outputs.len()
    }

    /// The state that a letter leads to.
    #[inline]
    pub fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters + letter]
    }

    /// What it gives if it ends in `state`.
    #[inline]
    pub fn output(&self, state: u32) -> u32 {
        self.outputs[state as usize]
    }

    /// What it gives for these numbers.
    pub fn run(&self, numbers: &[BigUint]) -> u32 {
        let letters = self.numeration.letters(numbers);
        self.output(letters.into_iter().fold(0, |state, letter| self.step(state, letter)))
    }
}

impl Numeration {
    /// The columns of some numbers' digits, from the most significant.
    pub(crate) fn letters(self, numbers: &[BigUint]) -> Vec<usize> {
        let letter = |column: &[u8]| {
            column.iter().rfold(0, |letter, &digit| letter * self.radix() + usize::from(digit))
        };
        self.word(numbers.iter()).chunks(numbers.len().max(1)).map(letter).collect()
    }
}
