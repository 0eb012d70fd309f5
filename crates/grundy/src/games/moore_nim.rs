//! `moore-nim:K`.

use std::sync::Mutex;

use grundy_core::classics::{MooreNim, MooreValues};
use grundy_core::{Budget, Convention, Flow, Game as _, Nimber, Outcome, Stop, Value};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::interval::parameters;
use super::piles::{Piles, counters, piles};
use super::{Build, GameInfo};
use crate::controls::Controls;
use crate::explain::MOST_TERMS;
use crate::plot::Drawing;
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset, locked, moves_from_table};
use crate::state::{State, Visit, typed};
use crate::{Basis, Game};

pub(super) const MOORE_NIM: GameInfo = GameInfo {
    name: "moore-nim:K",
    aliases: &["moores-nim"],
    position: "heaps",
    rule: "Take any stones from at least one heap and at most K.",
    example: "moore-nim:2 3 5 6 9",
    build: Build::Parameters(|text| {
        let [most] = parameters(text, "K")?;
        if most == BigUint::ZERO {
            return Err(text.error("K must be at least 1"));
        }
        let game = MooreNim { most: most.to_usize().unwrap_or(usize::MAX) };
        let values = Mutex::new(MooreValues::new(game));
        Ok(Game::new(Rules { name: format!("moore-nim:{most}"), most, game, values }))
    }),
};

const HEAPS: Piles = Piles { noun: "heap" };
const SLIGHT_STEPS: u64 = 100_000_000;
const MOST_COLUMNS_SHOWN: usize = 64;

struct Rules {
    name: String,
    most: BigUint,
    game: MooreNim,
    values: Mutex<MooreValues>,
}

impl Rules {
    fn value(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Option<u32>, Stop> {
        let mut values = locked(&self.values);
        let is_worth_it =
            effort > Effort::None && effort.allows(values.cost(piles(state)), SLIGHT_STEPS);
        is_worth_it.then(|| values.value(piles(state), budget)).transpose()
    }

    /// The heaps in binary over the number of ones in each column, unless that is too large to read.
    fn columns(&self, heaps: &[BigUint], budget: &Budget) -> Option<String> {
        let ones = MooreNim::columns(heaps, budget).ok()?;
        if heaps.len() > MOST_TERMS || ones.len() > MOST_COLUMNS_SHOWN {
            return None;
        }
        let digits = heaps.len().to_string().len();
        let width = heaps.iter().max()?.to_string().len().max("ones".len());
        let line = |name: &str, digit: &dyn Fn(usize) -> usize| {
            let cells = (0..ones.len()).rev().map(|bit| format!(" {:>digits$}", digit(bit)));
            format!("\n  {name:>width$} {}", cells.collect::<String>())
        };
        let heap = |heap: &BigUint| line(&heap.to_string(), &|bit| heap.bit(bit as u64).into());
        let rule = "-".repeat(width + 1 + (digits + 1) * ones.len());
        let rows: String = heaps.iter().map(heap).collect();
        Some(format!("\n{rows}\n  {rule}{}", line("ones", &|bit| ones[bit])))
    }
}

impl Ruleset for Rules {
    fn name(&self) -> &str {
        &self.name
    }

    fn notation(&self) -> &dyn Notation {
        &HEAPS
    }

    fn drawing(&self) -> Option<Drawing> {
        Some(Drawing::Frames(counters))
    }

    fn controls(&self) -> Option<&dyn Controls> {
        Some(self)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        self.game.options(state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let taken = |((before, after), heap): ((&BigUint, _), usize)| {
            (before != after).then(|| format!("{} from heap {heap}", before - after))
        };
        let heaps = piles(from).iter().zip(piles(&to[0])).zip(1..);
        format!("take {}", heaps.filter_map(taken).collect::<Vec<_>>().join(", "))
    }

    fn evaluate(&self, state: &State, effort: Effort, budget: &Budget) -> Result<Evaluation, Stop> {
        if self.game.outcome(piles(state), Convention::Normal, budget)? == Outcome::Loss {
            return Ok(Evaluation::theorem(Value::Nimber(Nimber::ZERO)));
        }
        let won = Evaluation::theorem(Value::Outcome(Outcome::Win));
        Ok(self.value(state, effort, budget)?.map_or(won, Evaluation::computed))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        if target.is_zero() {
            let visit = &mut typed(visit);
            return self.game.winning_moves(piles(state), Convention::Normal, budget, visit);
        }
        moves_from_table(self, state, target, effort, budget, visit)
    }

    fn outcome_alone(
        &self,
        state: &State,
        convention: Convention,
        budget: &Budget,
    ) -> Result<Option<(Outcome, Basis)>, Stop> {
        Ok(Some((self.game.outcome(piles(state), convention, budget)?, Basis::Theorem)))
    }

    fn winning_moves_alone(
        &self,
        state: &State,
        convention: Convention,
        budget: &Budget,
        visit: Visit,
    ) -> Option<Flow> {
        Some(self.game.winning_moves(piles(state), convention, budget, &mut typed(visit)))
    }

    fn explain(&self, state: &State, convention: Convention, budget: &Budget) -> Option<String> {
        let heaps = piles(state);
        let (most, period) = (&self.most, &self.most + 1u32);
        if convention == Convention::Misere && heaps.iter().all(|heap| heap.bits() <= 1) {
            return Some(format!(
                "No heap is above 1, so a move takes 1 to {most} stones, and whoever takes the last one loses.\n\
                 The player to move loses when the stones are one more than a multiple of {period}."
            ));
        }
        let exception = match convention {
            Convention::Normal => "",
            Convention::Misere => {
                "\nIn misère play, a move that leaves no heap above 1 must leave one stone more than that."
            }
        };
        Some(format!(
            "Write the heaps in binary. The player to move loses when the number of ones in every column is\n\
             a multiple of {period}. Any move spoils that in the highest column that it changes, and a move in at\n\
             most {most} of the heaps restores it.{exception}{}",
            self.columns(heaps, budget).unwrap_or_default()
        ))
    }
}

impl Controls for Rules {
    fn draw(&self, state: &State) -> Option<String> {
        Some(HEAPS.lines(state)?.join("\n"))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("HEAP AMOUNT [HEAP AMOUNT ...]", "take that many stones from each heap")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let (takings, []) = numbers.as_chunks::<2>() else {
            return Err("Each heap needs its amount.".to_owned());
        };
        if takings.len() > self.game.most {
            return Err(format!("A move takes from at most {} of the heaps.", self.game.most));
        }
        let mut after = piles(state).to_vec();
        for [heap, amount] in takings {
            let index = HEAPS.chosen(state, [heap, amount])?;
            if after[index] != piles(state)[index] {
                return Err(format!("Heap {heap} is named twice."));
            }
            after[index] -= amount;
        }
        Ok(vec![State::new(after)])
    }
}
