//! Any game that a [`HeapRule`] describes: octal, hexadecimal and subtraction games, and Grundy's.

use grundy_core::heap::HeapRule;
use grundy_core::misere::HeapGame;
use grundy_core::{Budget, Flow, Stop};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::heaps::{self, HeapList};
use super::stones::{self, MOST_STONES, Taking};
use crate::game::{
    Controls, Description, HeapCoding, HeapKind, Rules, Sketch, State, Visit, saturated,
};

const MOST_TAKEN_IN_PROOFS: u64 = 1000;

pub(super) fn describe(name: impl Into<String>, rule: HeapRule) -> Description {
    let facts = heaps::facts(HeapKind::Rule(rule.clone()), transcript(&rule));
    let description = Description::new(name, rule.clone(), HeapList, facts);
    match rule {
        // Three heaps cannot be typed as an amount and a part.
        HeapRule::Hexadecimal(_) => description,
        rule => description.with_controls(rule),
    }
}

fn transcript(rule: &HeapRule) -> Option<String> {
    let reach = rule.reach().filter(|it| it.parts <= 2 && it.taken <= MOST_TAKEN_IN_PROOFS)?;
    let [whole, shrinking, splitting] = [0, 1, 2].map(|heaps| {
        (0..=reach.taken).filter(|&take| rule.allows(take, heaps)).collect::<Vec<_>>()
    });
    Some(format!(
        "
from grundy import Sum
def moves(n):
    yield from (0 for take in {whole:?} if n == take > 0)
    yield from (n - take for take in {shrinking:?} if n > take)
    yield from (Sum(part, n - take - part) for take in {splitting:?} for part in range(1, n - take))
"
    ))
}

impl Rules for HeapRule {
    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        // A heap this large has, among others, the moves of a smaller one on top of a fixed base.
        const LARGEST: u64 = u64::MAX - 1;
        let heap = &state.get::<BigUint>();
        let top = saturated(heap).min(LARGEST);
        let base = heap - top;
        let mut visit = HeapCoding::Plain.keeping_place(visit);
        grundy_core::Game::options(self, &top, budget, &mut |parts| {
            let mut parts: Vec<BigUint> = parts.iter().map(|&part| part.into()).collect();
            match parts.last_mut() {
                Some(largest) => *largest += &base,
                None if base == BigUint::ZERO => {}
                None if self.allows(top, 1) => parts.push(base.clone()),
                None => return Ok(()),
            }
            visit(&parts)
        })?;
        if base == BigUint::ZERO {
            Ok(())
        } else {
            Err(Stop::TooLarge("the heap is too large to list all its moves").into())
        }
    }

    fn magnitude(&self, state: &State) -> u64 {
        saturated(&state.get())
    }
}

impl Controls for HeapRule {
    fn draw(&self, state: &State) -> Option<String> {
        heaps::stones(&state.get())
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        let taking = match self {
            HeapRule::UnequalSplit => Taking::Nothing,
            _ if (1..=MOST_STONES as u64).any(|amount| self.allows(amount, 2)) => Taking::Anywhere,
            _ => Taking::FromEnd,
        };
        stones::sketch(&state.get(), &origin.get(), taking, self.allows(0, 2))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        match self {
            HeapRule::UnequalSplit => ("PART", "split that many stones off"),
            rule if rule.is_subtraction() => heaps::TAKE,
            _ => heaps::TAKE_AND_SPLIT,
        }
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let mut typed = [&numbers[0], numbers.get(1).unwrap_or(&BigUint::ZERO)];
        let is_unequal = *self == HeapRule::UnequalSplit;
        if is_unequal {
            typed.reverse();
        }
        heaps::typed_move(state, typed, |parts| {
            typed[0].to_u64().is_some_and(|amount| self.allows(amount, parts.len()))
                && !(is_unequal && parts[0] == parts[1])
        })
    }
}
