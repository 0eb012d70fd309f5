//! Deterministic automata that read columns of digits.

use std::hash::Hash;

use grundy_core::{Budget, Stop};
use hashbrown::HashMap;
use num_bigint::BigUint;

use crate::{Numeration, Result};

/// Counts transitions, and the members of the sets that stand for states while one is built.
const MOST_CELLS: usize = 1 << 25;
const MOST_TRACKS: usize = 16;
pub(crate) const TOO_LARGE: Stop = Stop::TooLarge("an automaton grew too large");

/// A function from a few natural numbers to a small one. It starts in state 0, reads the columns of
/// digits from the most significant, and gives the output of its last state. Leading zeros change
/// nothing. A column is a *letter*, whose bit `i` is the digit of the `i`th number.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Automaton {
    pub(crate) numeration: Numeration,
    pub(crate) arity: usize,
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

impl State for usize {}
impl State for (i64, i64) {}
impl State for (u32, u32) {}
impl<T: State> State for Option<T> {}

impl Automaton {
    /// The smallest automaton that acts like the states which `step` reaches from `start`.
    /// `guesses` is how many transitions `step` follows for each member of a state.
    pub(crate) fn explore<S: State>(
        (numeration, arity): (Numeration, usize),
        start: S,
        (guesses, mut step): (usize, impl FnMut(&S, usize) -> S),
        output: impl Fn(&S) -> u32,
        budget: &Budget,
    ) -> Result<Self> {
        if arity > MOST_TRACKS {
            return Err(Stop::TooLarge("a statement has too many variables for an automaton"));
        }
        let mut built = Self { numeration, arity, next: Vec::new(), outputs: Vec::new() };
        let (mut numbers, mut states) = (HashMap::<_, _>::from([(start.clone(), 0)]), vec![start]);
        let (mut lease, mut meter, mut cells) = (budget.lease(), budget.meter("transitions"), 0);
        while let Some(state) = states.get(built.outputs.len()).cloned() {
            meter.advance((built.letters() * (8 + guesses * state.size()) / 32 + 1) as u64)?;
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
        Self { numeration, arity, next, outputs }.minimised(budget)
    }

    /// Moore's algorithm: split classes of states until their transitions agree.
    pub(crate) fn minimised(self, budget: &Budget) -> Result<Self> {
        let (mut classes, mut count) = (self.outputs.clone(), 0);
        let (width, mut meter) = (self.letters() + 1, budget.meter("transitions"));
        let mut signatures = Vec::with_capacity(width * self.states());
        loop {
            meter.advance(self.steps_to_read())?;
            signatures.clear();
            for (row, class) in self.next.chunks(self.letters()).zip(&classes) {
                signatures.push(*class);
                signatures.extend(row.iter().map(|&to| classes[to as usize]));
            }
            let mut numbers = HashMap::with_capacity(count);
            for (signature, class) in signatures.chunks(width).zip(&mut classes) {
                let unused = numbers.len() as u32;
                *class = *numbers.entry(signature).or_insert(unused);
            }
            if numbers.len() == self.states() {
                return Ok(self);
            } else if std::mem::replace(&mut count, numbers.len()) == count {
                break;
            }
        }
        let mut smallest = Self { next: Vec::new(), outputs: Vec::new(), ..self };
        for (state, row) in self.next.chunks(self.letters()).enumerate() {
            if classes[state] as usize == smallest.states() {
                smallest.outputs.push(self.outputs[state]);
                smallest.next.extend(row.iter().map(|&to| classes[to as usize]));
            }
        }
        Ok(smallest)
    }

    /// The work of one pass over the transitions.
    pub(crate) fn steps_to_read(&self) -> u64 {
        (1 + self.states() / 2 + self.next.len() / 32) as u64
    }

    /// The state from which every word gives `output`. A smallest automaton has at most one.
    pub(crate) fn sink(&self, output: u32) -> Option<u32> {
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
        1 << self.arity
    }

    /// How many states it has.
    pub fn states(&self) -> usize {
        self.outputs.len()
    }

    /// The state that a letter leads to.
    #[inline]
    pub fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[(state as usize) << self.arity | letter]
    }

    /// What it gives if it ends in `state`.
    #[inline]
    pub fn output(&self, state: u32) -> u32 {
        self.outputs[state as usize]
    }

    /// What it gives for these numbers.
    pub fn run(&self, numbers: &[BigUint]) -> u32 {
        let word = self.numeration.word(numbers);
        self.output(word.into_iter().fold(0, |state, letter| self.step(state, letter)))
    }
}
