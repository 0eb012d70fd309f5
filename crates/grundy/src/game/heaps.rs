//! What is established about a game that is played on heaps.

use std::sync::Arc;

use grundy_core::heap::HeapRule;
use grundy_core::misere::{HeapGame, Reach};
use grundy_core::{ClosedForm, Flow, Nimber};
use grundy_rules::{Datum, Position};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::{State, Visit};

#[derive(Clone)]
pub(crate) struct Heaps {
    pub coding: HeapCoding,
    /// Which game it is on the heaps from 0 up, if that is known. Its moves leave smaller heaps.
    pub kind: Option<HeapKind>,
    /// The built-in game that a rule file was shown to be.
    pub same_as: Option<String>,
}

/// How a state holds the size of a heap.
#[derive(Clone, Copy)]
pub(crate) enum HeapCoding {
    /// It is a `BigUint`.
    Plain,
    /// It is the one argument of a rule file, which may also be no heap at all.
    Argument,
}

#[derive(Clone)]
pub(crate) enum HeapKind {
    Closed(Arc<dyn HeapTheorem>),
    /// An octal, hexadecimal or subtraction game, or Grundy's game.
    Rule(HeapRule),
}

/// A closed form for the value of every heap.
pub(crate) trait HeapTheorem: HeapForm + Send + Sync {
    /// The value of a small heap, if that is small too.
    fn small_value(&self, heap: u64) -> Option<u64> {
        self.heap_value(&heap.into()).heap().to_u64()
    }

    /// The preperiod, the period and the saltus.
    fn periodicity(&self) -> (u64, BigUint, u64);

    /// The bounds on a move, if it is also an octal or a finite subtraction game.
    fn reach(&self) -> Option<Reach> {
        None
    }

    /// See [`Theorem::is_misere_nim`](super::Theorem::is_misere_nim).
    fn is_misere_nim(&self) -> bool;

    /// Why a heap has its value.
    fn reason(&self, heap: &BigUint) -> String;
}

/// A [`ClosedForm`] on heaps, as a trait object can hold it.
pub(crate) trait HeapForm {
    fn heap_value(&self, heap: &BigUint) -> Nimber;

    fn heap_moves_to(&self, heap: &BigUint, target: &Nimber, visit: VisitHeaps) -> Flow;
}

type VisitHeaps<'a> = &'a mut dyn FnMut(&[BigUint]) -> Flow;

impl<G: ClosedForm<Position = BigUint>> HeapForm for G {
    fn heap_value(&self, heap: &BigUint) -> Nimber {
        self.value(heap)
    }

    fn heap_moves_to(&self, heap: &BigUint, target: &Nimber, mut visit: VisitHeaps) -> Flow {
        self.moves_to(heap, target, &mut visit)
    }
}

impl HeapCoding {
    pub fn size(self, state: &State) -> Option<BigUint> {
        match self {
            Self::Plain => Some(state.get()),
            Self::Argument => match &state.get::<Position>().arguments()[..] {
                [Datum::Int(heap)] => heap.to_biguint(),
                _ => None,
            },
        }
    }

    pub fn is_heap(self, state: &State) -> bool {
        matches!(self, Self::Plain) || self.size(state).is_some()
    }

    pub fn state(self, heap: &BigUint) -> State {
        match self {
            Self::Plain => State::of(heap),
            Self::Argument => {
                State::new(Position::from_arguments(&[Datum::Int(heap.clone().into())]))
            }
        }
    }

    /// Passes options on, with a heap of 0 where nothing is left, so that heaps keep their places.
    pub fn keeping_place<'a>(self, visit: Visit<'a>) -> impl FnMut(&[BigUint]) -> Flow + 'a {
        move |heaps| match heaps {
            [] => visit(&[self.state(&BigUint::ZERO)]),
            _ => visit(&heaps.iter().map(|heap| self.state(heap)).collect::<SmallVec<[_; 2]>>()),
        }
    }
}

impl HeapKind {
    pub fn reach(&self) -> Option<Reach> {
        match self {
            Self::Closed(theorem) => theorem.reach(),
            Self::Rule(rule) => rule.reach(),
        }
    }

    /// Every subtraction game is, by Ferguson's theorem.
    pub fn is_misere_nim(&self) -> bool {
        match self {
            Self::Closed(theorem) => theorem.is_misere_nim(),
            Self::Rule(rule) => rule.is_subtraction(),
        }
    }
}

/// The number, or `u64::MAX` if it is larger.
pub(crate) fn saturated(number: &BigUint) -> u64 {
    number.to_u64().unwrap_or(u64::MAX)
}
