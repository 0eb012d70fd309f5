//! The ruleset of any game whose values and moves a theorem gives.

use std::hash::Hash;
use std::sync::Arc;

use grundy_core::{Budget, ClosedForm, Convention, Flow, Game, Nimber, Stop, Value};
use grundy_rules::RuleFile;

use crate::Periodicity;
use crate::controls::Controls;
use crate::plot::Drawing;
use crate::ruleset::{Effort, Evaluation, HeapMoves, Notation, Ruleset, written_out};
use crate::state::{State, Visit, typed};

/// What a game adds to its closed form. Methods mean what they do in [`Ruleset`].
pub(super) trait Theory: Send + Sync + 'static {
    type Form: ClosedForm<Position: Clone + Eq + Hash + Send + Sync> + 'static;

    fn form(&self) -> &Self::Form;

    fn name(&self) -> &str;

    fn notation(&self) -> &dyn Notation;

    fn controls(&self) -> Option<&dyn Controls> {
        None
    }

    fn drawing(&self) -> Option<Drawing> {
        None
    }

    fn label(&self, from: &State, to: &[State]) -> String;

    /// Why a position has its value under normal play.
    fn reason(&self, state: &State) -> Option<String>;

    /// The moves as the text of a rule file, for proofs.
    fn rules(&self) -> Option<String> {
        None
    }

    fn is_misere_nim(&self) -> bool {
        false
    }

    fn heap_moves(&self) -> HeapMoves {
        HeapMoves::Unknown
    }

    fn period(&self) -> Option<Periodicity> {
        None
    }

    fn heap_value(&self, _heap: u64) -> Option<u64> {
        None
    }
}

pub(super) struct Closed<T>(pub T);

impl<T: Theory> Ruleset for Closed<T> {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn notation(&self) -> &dyn Notation {
        self.0.notation()
    }

    fn controls(&self) -> Option<&dyn Controls> {
        self.0.controls()
    }

    fn drawing(&self) -> Option<Drawing> {
        self.0.drawing()
    }

    fn rule_file(&self, budget: &Budget) -> Option<Arc<RuleFile>> {
        written_out(&self.0.rules()?, budget)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        self.0.form().options(state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        self.0.label(from, to)
    }

    fn evaluate(&self, state: &State, _: Effort, _: &Budget) -> Result<Evaluation, Stop> {
        Ok(Evaluation::theorem(Value::Nimber(self.0.form().value(state.get()))))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        _: Effort,
        _: &Budget,
        visit: Visit,
    ) -> Flow {
        self.0.form().moves_to(state.get(), target, &mut typed(visit))
    }

    fn is_misere_nim(&self, _: &State) -> bool {
        self.0.is_misere_nim()
    }

    fn heap_moves(&self) -> HeapMoves {
        self.0.heap_moves()
    }

    fn explain(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        self.0.reason(state).filter(|_| convention == Convention::Normal)
    }

    fn period(&self, _: u64, _: &Budget) -> Option<Periodicity> {
        self.0.period()
    }

    fn heap_value(&self, heap: u64) -> Option<u64> {
        self.0.heap_value(heap)
    }
}
