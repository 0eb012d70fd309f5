//! `divisors`.

use std::sync::{Arc, Mutex};

use grundy_core::boards::{Bits, MOST_CELLS, Prover};
use grundy_core::classics::{Divisors, NumberSet};
use grundy_core::{Budget, Flow, Game as _, Stop, Value};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::heaps::saturated;
use super::searched::{Board, BySearch, Searched};
use super::{Build, GameInfo};
use crate::Error;
use crate::input::{Commas, Text, naturals};
use crate::ruleset::{Notation, locked};
use crate::state::{State, Visit, typed};

pub(super) const DIVISORS: GameInfo = GameInfo {
    name: "divisors",
    aliases: &[],
    position: "n for 1 to n, or `set` and the numbers",
    rule: "Take a number, with those of its divisors that remain.",
    example: "divisors 10",
    build: Build::Plain(|| BySearch::game(Rules::default())),
};

/// The most numbers in one piece that are slight work, as in 1 to 85.
const SLIGHT_PIECE: u32 = 74;

#[derive(Default)]
struct Rules {
    /// The latest board, which serves all its subsets.
    latest: Mutex<Option<Numbers>>,
}

struct Numbers {
    all: Vec<BigUint>,
    name: String,
    prover: Arc<Prover>,
}

impl Numbers {
    fn new(all: Vec<BigUint>) -> Self {
        let name = all.iter().map(BigUint::to_string).collect::<Vec<_>>().join(" ");
        Self { prover: Arc::new(Prover::divisors(&all)), name, all }
    }

    fn board(&self, subset: &[BigUint]) -> Option<Board> {
        let bit = |number| self.all.binary_search(number).ok().map(u128::only);
        let cells = subset.iter().map(bit).sum::<Option<u128>>()?;
        Some(Board { table: self.name.clone(), prover: self.prover.clone(), cells })
    }
}

impl Searched for Rules {
    const IS_VALUE_ALWAYS_SOUGHT: bool = false;

    fn board(&self, state: &State) -> Result<Board, Stop> {
        let numbers = state.get::<NumberSet>().numbers(MOST_CELLS);
        let numbers = numbers.ok_or(Stop::TooLarge("more than 128 numbers cannot be searched"))?;
        let mut latest = locked(&self.latest);
        let board = latest.as_ref().and_then(|latest| latest.board(&numbers));
        let own = || latest.insert(Numbers::new(numbers.clone())).board(&numbers);
        Ok(board.or_else(own).expect("a set is a subset of itself"))
    }

    fn theorem(&self, state: &State) -> Value {
        Divisors.known_value(state.get())
    }

    /// A number that divides all others goes with the first move, so it does not count.
    fn is_small(&self, state: &State) -> bool {
        let has_common = state.get::<NumberSet>().common_divisor().is_some();
        self.board(state).is_ok_and(|Board { prover, cells, .. }| {
            prover.difficulty(if has_common { cells ^ cells.least() } else { cells })
                <= SLIGHT_PIECE
        })
    }

    fn name(&self) -> &str {
        DIVISORS.name
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        Divisors.options(state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let [before, after] = [from, &to[0]]
            .map(|set| set.get::<NumberSet>().numbers(Divisors::MOST_LISTED).unwrap_or_default());
        let taken = before.into_iter().rev().find(|number| after.binary_search(number).is_err());
        format!("take {}", taken.unwrap_or(BigUint::ZERO))
    }

    fn reason(&self, state: &State) -> Option<String> {
        let least = state.get::<NumberSet>().common_divisor()?;
        Some(format!(
            "This is won by strategy stealing. Suppose that taking {least} loses, to some reply. Every move\n\
             removes {least}, so the reply could have been played first. Either way a winning move exists,\n\
             though this argument does not say which."
        ))
    }
}

impl Notation for Rules {
    fn read(&self, mut text: Text) -> Result<Vec<State>, Error> {
        let whole = text;
        text.skip_spaces();
        let is_set = ["set", "Set", "SET"].iter().any(|word| text.eat(word));
        let mut numbers = naturals(text, Commas::MayGroupDigits)?;
        if !is_set {
            let [(n, _)] = &numbers[..] else {
                return Err(whole
                    .error("expected one number n, for 1 to n")
                    .help("list other numbers as `set 2 3 6`")
                    .into());
            };
            return Ok(vec![State::new(NumberSet::UpTo(n.clone()))]);
        }
        numbers.sort_by(|a, b| a.0.cmp(&b.0));
        if let Some((_, place)) = numbers.first().filter(|(least, _)| least.is_zero()) {
            return Err(place.expected("a number of at least 1").into());
        }
        if let Some(pair) = numbers.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(pair[1].1.error("this number is in the set twice").into());
        }
        Ok(vec![State::new(NumberSet::Listed(
            numbers.into_iter().map(|(number, _)| number).collect(),
        ))])
    }

    fn write(&self, state: &State) -> String {
        match state.get() {
            NumberSet::UpTo(n) => n.to_string(),
            NumberSet::Listed(numbers) => {
                numbers.iter().fold("set".to_owned(), |text, number| text + &format!(" {number}"))
            }
        }
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 1 { Ok(vec!["n".to_owned()]) } else { Err("one range, for n".to_owned()) }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        Ok(Some(vec![State::new(NumberSet::UpTo(point[0].magnitude().clone()))]))
    }

    fn footprint(&self, state: &State) -> usize {
        64 + Divisors.footprint(state.get())
    }

    fn magnitude(&self, state: &State) -> u64 {
        match state.get() {
            // The upper half can be taken in any combination.
            NumberSet::UpTo(n) => 1 << (saturated(n) / 2).min(63),
            NumberSet::Listed(numbers) => numbers.len() as u64,
        }
    }
}
