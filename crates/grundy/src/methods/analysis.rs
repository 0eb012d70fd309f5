//! What methods find out, about one component or about a whole sum.

use grundy_core::misere::{Element, Tame, Word};
use grundy_core::search::Known;
use grundy_core::{Nimber, Outcome, Stop, Value};
use num_bigint::BigUint;

use crate::basis::Basis;
use crate::game::Game;

/// What is known about a component, and why.
#[derive(Clone, Debug)]
pub(crate) struct Evaluation {
    pub value: Value,
    pub basis: Basis,
    /// The values that unfinished work has shown it not to have.
    pub ruled_out: Known,
    /// If known: a number such that a winner who keeps the total of it least ends the game.
    pub rank: Option<u64>,
}

impl Evaluation {
    pub const UNKNOWN: Self = Self::new(Value::Unknown, Basis::Theorem);

    pub const fn new(value: Value, basis: Basis) -> Self {
        Self { value, basis, ruled_out: Known::NOTHING, rank: None }
    }

    pub fn computed(value: u32) -> Self {
        Self::new(Value::Nimber(value.into()), Basis::Computed)
    }

    pub fn computed_outcome(outcome: Outcome) -> Self {
        Self::new(Value::Outcome(outcome), Basis::Computed)
    }

    /// What an answer made from all of these rests on.
    pub fn basis_of(all: &[Self]) -> Basis {
        all.iter().map(|known| known.basis).max().unwrap_or(Basis::Theorem)
    }
}

/// What was found out about a position, and how.
pub(crate) struct Analysis {
    pub value: Value,
    pub basis: Basis,
    pub derivation: Derivation,
    /// Why the value is not complete, if a limit is the reason.
    pub stop: Option<Stop>,
}

pub(crate) enum Derivation {
    /// Normal play: the values of the components were added.
    Sum(NimSum),
    /// Misère Nim, on heaps of the components' values.
    MisereNim(Vec<Evaluation>),
    /// Misère Nim, on what tame games play as.
    Tame(TameSum),
    /// The elements of heaps in their misère quotient were multiplied.
    Quotient(Product),
    /// Only this component has a move, and who wins it was found without its value.
    Alone(usize),
    /// The lead of a scored game was found.
    Lead,
    /// Search over the whole sum.
    Search,
}

impl Analysis {
    pub fn of(outcome: Outcome, basis: Basis, derivation: Derivation) -> Self {
        Self { value: Value::Outcome(outcome), basis, derivation, stop: None }
    }
}

/// A position under normal play, as the sum of its components.
pub(crate) struct NimSum {
    pub evaluations: Vec<Evaluation>,
    /// Which components lack a value but have a twin. Where play ends the two add up to zero, since
    /// a player can copy each move in the other.
    pub has_twin: Vec<bool>,
    /// If this decided the sum: the values that are not known add up to less than this, and the
    /// others to at least this.
    pub bound: Option<u64>,
}

impl NimSum {
    /// The components that count, by their index.
    pub fn terms(&self) -> impl Iterator<Item = (usize, &Evaluation)> {
        self.evaluations.iter().enumerate().filter(|(index, _)| !self.has_twin[*index])
    }

    /// The nim sum of the terms that have a Grundy value, and the indices of the others.
    pub fn split(&self) -> (Nimber, Vec<usize>) {
        let (mut total, mut others) = (Nimber::ZERO, Vec::new());
        for (index, known) in self.terms() {
            match known.value.nimber() {
                Some(value) => total ^= value,
                None => others.push(index),
            }
        }
        (total, others)
    }

    /// The values that the sum cannot have, if only one component lacks its own.
    pub fn ruled_out(&self) -> Vec<Nimber> {
        let (total, others) = self.split();
        let [only] = others[..] else { return Vec::new() };
        let own = self.evaluations[only].ruled_out.ruled_out();
        let mut values: Vec<_> = own.map(|value| &total ^ &Nimber::from(value)).collect();
        values.sort();
        values
    }
}

/// A position as a sum of tame games.
pub(crate) struct TameSum {
    /// What each component plays as, unless it is one of the others.
    pub known: Vec<Option<Tame>>,
    /// What the others play as together. If they are wild, a move in them leaves a tame loss.
    pub others: Option<Tame>,
    pub(super) basis: Basis,
}

impl TameSum {
    /// What the whole position plays as.
    pub fn total(&self) -> Option<Tame> {
        Some(&self.known_total() + self.others.as_ref()?)
    }

    pub(super) fn known_total(&self) -> Tame {
        self.known.iter().flatten().fold(Tame::default(), |total, tame| &total + tame)
    }
}

/// A position as a product in a quotient.
pub(crate) struct Product {
    /// The games of the sum, and how many of the first one's heaps were solved, if not all.
    pub games: Vec<Game>,
    pub solved: Option<usize>,
    pub order: usize,
    /// The name of each component's element, and of their product.
    pub words: Vec<Word>,
    pub total: Word,
    pub(super) factors: Vec<Factor>,
}

pub(super) struct Factor {
    /// Its place in the games.
    pub game: usize,
    pub heap: BigUint,
    pub element: Element,
}
