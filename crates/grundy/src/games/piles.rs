//! How a row of piles is written and drawn, when a move may touch several so that they are one game.

use grundy_core::Stop;
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::heaps::stones;
use super::native::datum;
use crate::error::Error;
use crate::game::{Counter, Counters, LONGEST_SIDE, Notation, State, saturated};
use crate::input::{Commas, Text, naturals};

/// One or more numbers, held as a `Vec<BigUint>`.
pub(super) struct Piles {
    /// What each is called.
    pub noun: &'static str,
    pub label: fn(&[BigUint], &[BigUint]) -> String,
}

pub(super) fn piles(state: &State) -> Vec<BigUint> {
    state.get()
}

/// The stones in all piles, which is their [magnitude](crate::game::Rules::magnitude).
pub(super) fn total(piles: &[BigUint]) -> u64 {
    piles.iter().map(saturated).fold(0, u64::saturating_add)
}

/// A row of stones for each pile, unless they are too many to draw.
pub(super) fn counters(state: &State) -> Option<Counters> {
    let lengths: Option<Vec<_>> = piles(state).iter().map(BigUint::to_usize).collect();
    Counters::in_rows(Counter::Stone, &lengths?)
}

impl Piles {
    /// A line for each pile.
    pub fn lines(&self, state: &State) -> Option<Vec<String>> {
        let line = |(pile, number): (&BigUint, usize)| match stones(pile) {
            Some(stones) if !stones.is_empty() => {
                format!("{} {number}: {stones} ({pile})", self.noun)
            }
            _ => format!("{} {number}: ({pile})", self.noun),
        };
        (piles(state).len() <= LONGEST_SIDE)
            .then(|| piles(state).iter().zip(1..).map(line).collect())
    }

    /// The index of the pile that a player names, if `amount` can be taken from it.
    pub fn chosen(&self, state: &State, [number, amount]: [&BigUint; 2]) -> Result<usize, String> {
        let (noun, piles) = (self.noun, piles(state));
        match number.to_usize().filter(|number| (1..=piles.len()).contains(number)) {
            None => Err(format!(
                "There is no {noun} {number}: they are numbered from 1 to {}.",
                piles.len()
            )),
            Some(_) if *amount == BigUint::ZERO => Err("The amount must be at least 1.".to_owned()),
            Some(number) if *amount > piles[number - 1] => {
                Err(format!("That {noun} has only {}.", piles[number - 1]))
            }
            Some(number) => Ok(number - 1),
        }
    }
}

impl Notation for Piles {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let mut piles: Vec<_> =
            naturals(text, Commas::MayGroupDigits)?.into_iter().map(|(pile, _)| pile).collect();
        piles.resize(piles.len().max(1), BigUint::ZERO);
        Ok(vec![State::new(piles)])
    }

    fn write(&self, state: &State) -> String {
        piles(state).iter().map(BigUint::to_string).collect::<Vec<_>>().join(" ")
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 0 {
            return Err(format!("a range for each {}", self.noun));
        }
        Ok((1..=count).map(|pile| format!("n{pile}")).collect())
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        let piles: Option<Vec<_>> = point.iter().map(BigInt::to_biguint).collect();
        Ok(piles.map(|piles| vec![State::new(piles)]))
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        piles(state).iter().map(datum).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        (self.label)(&piles(from), &piles(&to[0]))
    }
}
