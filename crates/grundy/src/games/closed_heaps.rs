//! Any heap game that has a closed form.

use std::sync::Arc;

use grundy_core::ClosedForm;
use num_bigint::BigUint;

use super::heaps::{self, HeapList};
use super::native::Native;
use super::stones::{self, Taking};
use crate::game::{Controls, Description, HeapKind, HeapTheorem, Sketch, State, saturated};

/// What a game adds to its theorem.
pub(super) trait ClosedHeaps:
    HeapTheorem + ClosedForm<Position = BigUint> + Clone + 'static
{
    /// Whether a move can split a heap.
    const SPLITS: bool = false;

    /// Whether one move turns `heap` into `parts`, which are not empty and add up to no more.
    fn allows(&self, heap: &BigUint, parts: &[BigUint]) -> bool;

    /// See [`Game::rule`](crate::Game::rule).
    fn rule(&self) -> String;

    /// See [`Facts::transcript`](crate::game::Facts::transcript).
    fn transcript(&self) -> String;

    fn describe(self, name: impl Into<String>) -> Description {
        let facts = heaps::facts(HeapKind::Closed(Arc::new(self.clone())), Some(self.transcript()));
        Description::new(name, Native(self.clone(), saturated), HeapList, facts)
            .with_rule(self.rule())
            .with_controls(Stones(self))
    }
}

struct Stones<G>(G);

impl<G: ClosedHeaps> Controls for Stones<G> {
    fn draw(&self, state: &State) -> Option<String> {
        heaps::stones(&state.get())
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        stones::sketch(&state.get(), &origin.get(), Taking::FromEnd, G::SPLITS)
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        if G::SPLITS { heaps::TAKE_AND_SPLIT } else { heaps::TAKE }
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        heaps::typed_move(state, [&numbers[0], numbers.get(1).unwrap_or(&BigUint::ZERO)], |parts| {
            self.0.allows(&state.get(), parts)
        })
    }
}
