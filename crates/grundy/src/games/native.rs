//! Lets a typed game of `grundy-core` stand as rules and as a theorem.

use std::sync::Arc;

use grundy_core::{Budget, ClosedForm, Convention, Flow, Game, Nimber, Outcome, Stop, Value};
use grundy_rules::Datum;
use num_bigint::BigUint;

use crate::game::{Aim, Facts, Pack, Rules, State, Theorem, Visit, typed};

/// A game with its [magnitude](Rules::magnitude).
pub(super) struct Native<G: Game>(pub G, pub fn(&G::Position) -> u64);

impl<G: Game<Position: Pack> + Send + 'static> Rules for Native<G> {
    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        self.0.options(&state.get(), budget, &mut typed(visit))
    }

    fn magnitude(&self, state: &State) -> u64 {
        self.1(&state.get())
    }
}

/// A closed form under normal play.
pub(super) struct Closed<G: Game> {
    pub form: G,
    /// Why a position has its value.
    pub reason: fn(&G, &G::Position) -> String,
    /// See [`Theorem::is_misere_nim`].
    pub is_misere_nim: bool,
}

impl<G: ClosedForm<Position: Pack> + Send + 'static> Closed<G> {
    pub fn facts(self) -> Facts {
        Facts { theorem: Some(Arc::new(self)), ..Facts::ending() }
    }
}

impl<G: ClosedForm<Position: Pack> + Send> Theorem for Closed<G> {
    fn is_closed_form(&self) -> bool {
        true
    }

    fn value(&self, state: &State, _: &Budget) -> Result<Value, Stop> {
        Ok(Value::Nimber(self.form.value(&state.get())))
    }

    fn moves_to(&self, state: &State, aim: Aim, _: &Budget, visit: Visit) -> Option<Flow> {
        (aim.convention == Convention::Normal)
            .then(|| self.form.moves_to(&state.get(), aim.target, &mut typed(visit)))
    }

    fn is_misere_nim(&self, _: &State) -> bool {
        self.is_misere_nim
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        (convention == Convention::Normal).then(|| (self.reason)(&self.form, &state.get()))
    }
}

/// The value of a position whose winner is known. A loss has value 0.
pub(super) fn by_outcome(outcome: Outcome) -> Value {
    if outcome == Outcome::Loss { Value::Nimber(Nimber::ZERO) } else { Value::Outcome(outcome) }
}

pub(super) fn datum(number: &BigUint) -> Datum {
    Datum::Int(number.clone().into())
}

pub(super) fn pair_datum(pair: &[BigUint; 2]) -> Datum {
    Datum::Tuple(pair.iter().map(datum).collect())
}
