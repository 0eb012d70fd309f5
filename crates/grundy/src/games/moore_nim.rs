//! `moore-nim:K`.

use std::sync::Arc;

use grundy_core::classics::MooreNim;
use grundy_core::{Budget, Convention, Flow, Outcome, Stop, Value};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::family::Family;
use super::native::{Native, by_outcome};
use super::piles::{Piles, counters, piles, total};
use super::{Build, GameInfo};
use crate::columns::MOST_TERMS;
use crate::game::{
    Aim, BoardPicture, Classic, Controls, Description, Facts, State, Theorem, Visit, typed,
};

pub(super) const MOORE_NIM: GameInfo = GameInfo {
    name: "moore-nim:K",
    aliases: &["moores-nim"],
    position: "heaps",
    rule: "Take any stones from at least one heap and at most K.",
    example: "moore-nim:2 3 5 6 9",
    build: Build::Parameters(|text| FAMILY.read(text)),
};

const FAMILY: Family<1> = Family {
    name: "moore-nim",
    letters: ["K"],
    rules: None,
    member: |name, [most]| {
        if most == BigUint::ZERO {
            return Err("K must be at least 1");
        }
        let game = MooreNim { most: most.to_usize().unwrap_or(usize::MAX) };
        let rule = format!("Take any stones from at least one heap and at most {most}.");
        let moore = Moore { most, game };
        let (theorem, classic) =
            (Some(Arc::new(moore.clone()) as _), Some(Classic::MooreNim(game)));
        let facts = Facts { theorem, classic, ..Facts::ending() };
        let description = Description::new(name, Native(game, |heaps| total(heaps)), HEAPS, facts)
            .with_rule(rule);
        Ok(description.with_controls(moore).with_picture(BoardPicture::Frames(counters)))
    },
};

const HEAPS: Piles = Piles { noun: "heap", label };
const MOST_COLUMNS_SHOWN: usize = 64;

#[derive(Clone)]
struct Moore {
    most: BigUint,
    game: MooreNim,
}

fn label(from: &[BigUint], to: &[BigUint]) -> String {
    let taken = |((before, after), heap): ((&BigUint, _), usize)| {
        (before != after).then(|| format!("{} from heap {heap}", before - after))
    };
    let heaps = from.iter().zip(to).zip(1..);
    format!("take {}", heaps.filter_map(taken).collect::<Vec<_>>().join(", "))
}

fn nim_sum(heaps: &[BigUint]) -> BigUint {
    heaps.iter().fold(BigUint::ZERO, |total, heap| total ^ heap)
}

impl Moore {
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

/// With K = 1 the game is Nim, so every value is known.
impl Theorem for Moore {
    fn value(&self, state: &State, budget: &Budget) -> Result<Value, Stop> {
        Ok(match self.game.most {
            1 => Value::Nimber(nim_sum(&piles(state)).into()),
            _ => by_outcome(self.game.outcome(&piles(state), Convention::Normal, budget)?),
        })
    }

    fn misere_outcome(&self, state: &State, budget: &Budget) -> Result<Option<Outcome>, Stop> {
        self.game.outcome(&piles(state), Convention::Misere, budget).map(Some)
    }

    fn moves_to(&self, state: &State, aim: Aim, budget: &Budget, visit: Visit) -> Option<Flow> {
        let heaps = piles(state);
        if aim.target.is_zero() {
            return Some(self.game.winning_moves(
                &heaps,
                aim.convention,
                budget,
                &mut typed(visit),
            ));
        }
        let change = (self.game.most == 1).then(|| nim_sum(&heaps) ^ aim.target.heap())?;
        let mut falling = (0..heaps.len()).filter(|&index| &heaps[index] ^ &change < heaps[index]);
        Some(falling.try_for_each(|index| {
            let mut after = heaps.clone();
            after[index] ^= &change;
            visit(&[State::new(after)])
        }))
    }

    fn reason(&self, state: &State, convention: Convention, budget: &Budget) -> Option<String> {
        let heaps = &piles(state);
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

impl Controls for Moore {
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
        let mut after = piles(state);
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
