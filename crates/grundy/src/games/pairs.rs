//! How positions of two numbers are written.

use grundy_core::Stop;
use grundy_core::classics::Pair;
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};

use super::native::datum;
use crate::error::Error;
use crate::game::{Notation, State, saturated};
use crate::input::{Commas, Text, naturals};

/// Two named numbers, held as a [`Pair`].
pub(super) struct Pairs {
    pub names: [&'static str; 2],
    /// The least that either may be.
    pub least: u32,
    /// The second number, if it may be left out.
    pub default: Option<fn(&BigUint) -> BigUint>,
    pub label: fn(&Pair, &Pair) -> String,
}

/// The [magnitude](crate::game::Rules::magnitude) of most games on two numbers.
pub(super) fn larger([first, second]: &Pair) -> u64 {
    saturated(first.max(second))
}

impl Pairs {
    fn state(&self, numbers: &[BigUint]) -> Option<Vec<State>> {
        let pair: Pair = match numbers {
            [first] => [first.clone(), self.default?(first)],
            [first, second] => [first.clone(), second.clone()],
            _ => return None,
        };
        pair.iter().all(|number| *number >= self.least.into()).then(|| vec![State::new(pair)])
    }

    fn expected(&self, things: &str) -> String {
        let [first, second] = self.names;
        match self.default {
            Some(_) => format!("one or two {things}: {first}, and perhaps {second}"),
            None => format!("two {things}: {first} and {second}"),
        }
    }
}

impl Notation for Pairs {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        // Where two numbers are needed, 123,456 has only one reading.
        let is_plain_pair =
            self.default.is_none() && text.chars().filter(|&next| next == ',').count() == 1;
        let has_one_reading =
            is_plain_pair && !text.folded().contains(",0") && !text.folded().trim().contains(' ');
        let numbers = naturals(
            text,
            if has_one_reading { Commas::AlwaysSeparate } else { Commas::MayGroupDigits },
        )?;
        if let Some((_, place)) = numbers.iter().find(|(number, _)| *number < self.least.into()) {
            return Err(place.expected(&format!("a number of at least {}", self.least)).into());
        }
        let numbers: Vec<_> = numbers.into_iter().map(|(number, _)| number).collect();
        Ok(self
            .state(&numbers)
            .ok_or_else(|| text.error(format!("expected {}", self.expected("numbers"))))?)
    }

    fn write(&self, state: &State) -> String {
        let [first, second] = &state.get::<Pair>();
        format!("{first} {second}")
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count != 2 && (count != 1 || self.default.is_none()) {
            return Err(self.expected("ranges"));
        }
        Ok(self.names[..count].iter().map(|&name| name.to_owned()).collect())
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        Ok(self.state(&point.iter().map(|number| number.magnitude().clone()).collect::<Vec<_>>()))
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        state.get::<Pair>().iter().map(datum).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        (self.label)(&from.get(), &to[0].get())
    }
}
