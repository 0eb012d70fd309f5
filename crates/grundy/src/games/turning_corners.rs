//! `turning-corners`.

use grundy_core::classics::{CoinGrid, Pair, TurningCorners};
use grundy_core::{Budget, Convention, Flow, Nimber, Stop, Value};
use hashbrown::HashSet;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::coin_rows::{NO_HEADS, has_no_heads};
use super::heaps::saturated;
use super::{Build, GameInfo};
use crate::controls::{Controls, LONGEST_SIDE, board};
use crate::explain::{MOST_TERMS, nim_sum};
use crate::input::{Commas, Text, naturals};
use crate::plot::{Counter, Counters, Drawing};
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset};
use crate::state::{State, Visit, typed};
use crate::{Error, Game};

pub(super) const TURNING_CORNERS: GameInfo = GameInfo {
    name: "turning-corners",
    aliases: &[],
    position: "(row,column) for each head, counted from 0",
    rule: "Turn the four corners of a rectangle over, of which the one furthest from (0,0) goes from heads to tails.",
    example: "turning-corners (2,3) (4,4)",
    build: Build::Plain(|| Game::new(TurningCorners)),
};

const SLIGHT_STEPS: u64 = 1 << 20;
const HOW_TO_WRITE: &str = "write each head as (row,column), counted from 0: (2,3) (4,4)";

fn place([row, column]: &Pair) -> String {
    format!("({row},{column})")
}

impl Notation for TurningCorners {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let numbers =
            if has_no_heads(text) { Vec::new() } else { naturals(text, Commas::MayGroupDigits)? };
        let mut heads = HashSet::new();
        for pair in numbers.chunks(2) {
            let alone = || pair[0].1.error("this row has no column").help(HOW_TO_WRITE);
            let [(row, first), (column, second)] = pair else { return Err(alone().into()) };
            if first
                .after(first.raw().len())
                .until(*second)
                .folded()
                .contains(['(', ')', '[', ']', '{', '}'])
            {
                return Err(alone().into());
            }
            if let Some(head) = heads.replace([row.clone(), column.clone()]) {
                return Err(first.error(format!("{} is given twice", place(&head))).into());
            }
        }
        Ok(vec![State::new(CoinGrid::default().turned_at(heads))])
    }

    fn write(&self, state: &State) -> String {
        match state.get::<CoinGrid>().heads() {
            [] => NO_HEADS.to_owned(),
            heads => heads.iter().map(place).collect::<Vec<_>>().join(" "),
        }
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 2 {
            Ok(vec!["row".to_owned(), "col".to_owned()])
        } else {
            Err("two ranges: the row and the column of one head".to_owned())
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        let head = [0, 1].map(|axis| point[axis].magnitude().clone());
        Ok(Some(vec![State::new(CoinGrid::default().turned_at([head]))]))
    }

    fn footprint(&self, state: &State) -> usize {
        64 + grundy_core::Game::footprint(self, state.get())
    }

    fn magnitude(&self, state: &State) -> u64 {
        let moves = |[row, column]: &Pair| saturated(row).saturating_mul(saturated(column));
        state.get::<CoinGrid>().heads().iter().map(moves).max().unwrap_or(0).saturating_pow(2)
    }
}

impl Ruleset for TurningCorners {
    fn name(&self) -> &str {
        TURNING_CORNERS.name
    }

    fn notation(&self) -> &dyn Notation {
        self
    }

    fn drawing(&self) -> Option<Drawing> {
        Some(Drawing::Frames(|state| {
            let place = |head: &Pair| head.each_ref().map(|it| it.to_usize().unwrap_or(usize::MAX));
            Counters::at(Counter::Head, 0, state.get::<CoinGrid>().heads().iter().map(place))
        }))
    }

    fn controls(&self) -> Option<&dyn Controls> {
        Some(self)
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        grundy_core::Game::options(self, state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let turned = from.get::<CoinGrid>().turned_at(to[0].get::<CoinGrid>().heads().to_vec());
        format!(
            "turn the corners from {} to {}",
            place(&turned.heads()[0]),
            place(&turned.heads()[3])
        )
    }

    fn evaluate(&self, state: &State, _: Effort, budget: &Budget) -> Result<Evaluation, Stop> {
        Ok(Evaluation::theorem(Value::Nimber(self.value(state.get(), budget)?)))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        effort: Effort,
        budget: &Budget,
        visit: Visit,
    ) -> Flow {
        let steps = if effort == Effort::Full { u64::MAX } else { SLIGHT_STEPS };
        TurningCorners::moves_to(self, state.get(), target, steps, budget, &mut typed(visit))
    }

    fn explain(&self, state: &State, convention: Convention, budget: &Budget) -> Option<String> {
        let term = |head: &Pair| {
            let alone = CoinGrid::default().turned_at([head.clone()]);
            Some((format!("head at {}", place(head)), self.value(&alone, budget).ok()?))
        };
        let heads = state.get::<CoinGrid>().heads().iter().take(MOST_TERMS + 1);
        let sum = nim_sum(heads.map(term).collect::<Option<_>>()?);
        (convention == Convention::Normal).then(|| {
            format!(
                "A head has as its value the nim product of its row and its column, counted from 0. The values\n\
                 of the heads add as Nim heaps do, since turning a coin twice changes nothing.{sum}"
            )
        })
    }
}

impl Controls for TurningCorners {
    fn draw(&self, state: &State) -> Option<String> {
        let heads = state.get::<CoinGrid>().heads();
        let side = |axis: usize| {
            let last = heads.iter().map(|head| &head[axis]).max()?.to_usize()?;
            (last < LONGEST_SIDE).then(|| last + 1)
        };
        board(0, [side(0)?, side(1)?], |row, column| {
            if heads.binary_search(&[row.into(), column.into()]).is_ok() { 'H' } else { '.' }
        })
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("ROW COLUMN ROW COLUMN", "turn the rectangle that has those opposite corners")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let grid = state.get::<CoinGrid>();
        let near = [0, 1].map(|axis| (&numbers[axis]).min(&numbers[axis + 2]).clone());
        let far = [0, 1].map(|axis| (&numbers[axis]).max(&numbers[axis + 2]).clone());
        if near[0] == far[0] || near[1] == far[1] {
            return Err("Opposite corners differ in both row and column.".to_owned());
        }
        if grid.heads().binary_search(&far).is_err() {
            return Err(format!(
                "The far corner must show heads, and {} shows tails.",
                place(&far)
            ));
        }
        Ok(vec![State::new(grid.turned_corners(&near, &far))])
    }
}
