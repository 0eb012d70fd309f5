//! `divisors`.

use std::sync::Mutex;

use grundy_core::classics::{DivisorBoard, Divisors, NumberSet};
use grundy_core::search::{Unsolved, ValueSearch};
use grundy_core::{Budget, Convention, Flow, Game as _, Halt, Nimber, Stop};
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::heaps::saturated;
use super::{Build, GameInfo};
use crate::Error;
use crate::Game;
use crate::input::{Commas, Text, naturals};
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset, locked, moves_by_value};
use crate::state::{State, Visit, typed};

pub(super) const DIVISORS: GameInfo = GameInfo {
    name: "divisors",
    aliases: &[],
    position: "n for 1 to n, or `set` and the numbers",
    rule: "Take a number, with those of its divisors that remain.",
    example: "divisors 10",
    build: Build::Plain(|| Game::new(Rules::default())),
};

const SLIGHT_STEPS: u64 = 20_000_000;

#[derive(Default)]
struct Rules {
    search: Mutex<Option<Search>>,
}

struct Search {
    board: DivisorBoard,
    values: ValueSearch<u128>,
    /// A slight effort is spent only once on a board, however many subsets are asked about.
    has_given_up: bool,
}

impl Rules {
    fn value(&self, set: &NumberSet, effort: Effort, budget: &Budget) -> Result<Option<u32>, Stop> {
        let mut cache = locked(&self.search);
        if cache.as_ref().is_none_or(|search| search.board.parts(set).is_none()) {
            if effort == Effort::None {
                return Ok(None);
            }
            *cache = DivisorBoard::new(set).map(|board| Search {
                board,
                values: ValueSearch::default(),
                has_given_up: false,
            });
        }
        let Some(search) = cache.as_mut() else {
            return if effort == Effort::Full {
                Err(Stop::TooLarge("more than 128 numbers cannot be searched"))
            } else {
                Ok(None)
            };
        };
        let steps = match effort {
            Effort::Full => u64::MAX,
            Effort::Slight if !search.has_given_up => SLIGHT_STEPS,
            _ => 0,
        };
        let mut total = 0;
        for part in search.board.parts(set).unwrap_or_default() {
            match search.values.value_within(&search.board, &part, steps, budget) {
                Ok(value) => total ^= value,
                Err(Unsolved::Stop(stop)) => return Err(stop),
                Err(_) => {
                    search.has_given_up |= steps > 0;
                    return Ok(None);
                }
            }
        }
        Ok(Some(total))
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

impl Ruleset for Rules {
    fn name(&self) -> &str {
        DIVISORS.name
    }

    fn notation(&self) -> &dyn Notation {
        self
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

    fn evaluate(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Evaluation, Stop> {
        let known = Evaluation::theorem(Divisors.known_value(state.get()));
        Ok(self.value(state.get(), effort, budget)?.map_or(known, Evaluation::computed))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        self.value(state.get(), effort, budget)?.ok_or(Halt::Enough)?;
        moves_by_value(self, state, target, effort, budget, visit)
    }

    fn explain(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let least = state
            .get::<NumberSet>()
            .common_divisor()
            .filter(|_| convention == Convention::Normal)?;
        Some(format!(
            "This is won by strategy stealing. Suppose that taking {least} loses, to some reply. Every move\n\
             removes {least}, so the reply could have been played first. Either way a winning move exists,\n\
             though this argument does not say which."
        ))
    }
}
