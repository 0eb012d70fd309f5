//! The ruleset of any heap game that has a closed form.

use grundy_core::{Budget, ClosedForm, Convention, Flow, Nimber, Stop, Value};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::heaps::{self, Heaps};
use crate::controls::Controls;
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset};
use crate::state::{State, Visit, typed};
use crate::{Basis, Periodicity};

/// What a game adds to its closed form.
pub(super) trait HeapTheory: ClosedForm<Position = BigUint> + Send {
    /// See [`Ruleset::is_misere_nim`].
    const IS_MISERE_NIM: bool;

    /// Whether a move can split a heap.
    const SPLITS: bool = false;

    /// Whether one move turns `heap` into `parts`, which are not empty and add up to no more.
    fn allows(&self, heap: &BigUint, parts: &[BigUint]) -> bool;

    /// The preperiod, the period and the saltus.
    fn periodicity(&self) -> (u64, BigUint, u64);

    /// Why a heap has its value.
    fn reason(&self, heap: &BigUint) -> Option<String>;

    /// The value of a small heap, if that is small too.
    fn small_value(&self, heap: u64) -> Option<u64> {
        self.value(&heap.into()).heap().to_u64()
    }
}

pub(super) struct ClosedHeaps<G> {
    pub name: String,
    pub game: G,
}

impl<G: HeapTheory> Ruleset for ClosedHeaps<G> {
    fn name(&self) -> &str {
        &self.name
    }

    fn notation(&self) -> &dyn Notation {
        &Heaps
    }

    fn controls(&self) -> Option<&dyn Controls> {
        Some(self)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        self.game.options(state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        heaps::label(from, to)
    }

    fn evaluate(&self, state: &State, _: Effort, _: &Budget) -> Result<Evaluation, Stop> {
        Ok(Evaluation::theorem(Value::Nimber(self.game.value(state.get()))))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        _: Effort,
        _: &Budget,
        visit: Visit,
    ) -> Flow {
        self.game.moves_to(state.get(), target, &mut typed(visit))
    }

    fn is_misere_nim(&self, _: &State) -> bool {
        G::IS_MISERE_NIM
    }

    fn explain(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        self.game.reason(state.get()).filter(|_| convention == Convention::Normal)
    }

    fn period(&self, _: u64, _: &Budget) -> Option<Periodicity> {
        let (preperiod, period, saltus) = self.game.periodicity();
        Some(Periodicity::found(&self.name, preperiod, period, saltus, Basis::Theorem))
    }

    fn heap_value(&self, heap: u64) -> Option<u64> {
        self.game.small_value(heap)
    }
}

impl<G: HeapTheory> Controls for ClosedHeaps<G> {
    fn draw(&self, state: &State) -> Option<String> {
        heaps::stones(state.get())
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        if G::SPLITS { heaps::TAKE_AND_SPLIT } else { heaps::TAKE }
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        heaps::typed_move(state, [&numbers[0], numbers.get(1).unwrap_or(&BigUint::ZERO)], |parts| {
            self.game.allows(state.get(), parts)
        })
    }
}
