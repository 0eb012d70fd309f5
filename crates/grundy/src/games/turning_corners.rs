//! `turning-corners`.

use std::sync::Arc;

use grundy_core::classics::{CoinGrid, Pair, TurningCorners};
use grundy_core::{Budget, Convention, Flow, Stop, Value};
use grundy_rules::Datum;
use hashbrown::HashSet;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::coin_rows::{NO_HEADS, has_no_heads};
use super::native::{Native, pair_datum};
use super::{Build, GameInfo};
use crate::columns::{MOST_TERMS, nim_sum};
use crate::error::Error;
use crate::game::{
    Aim, BoardPicture, Controls, Counter, Counters, Description, Extent, Facts, Game, Gesture,
    LONGEST_SIDE, Notation, Pack, Packed, Piece, Sketch, State, Surface, Theorem, Visit, board,
    pack_all, saturated, typed,
};
use crate::input::{Commas, Text, naturals};

pub(super) const TURNING_CORNERS: GameInfo = GameInfo {
    name: "turning-corners",
    aliases: &[],
    position: "(row,column) for each head, counted from 0",
    rule: "Turn the four corners of a rectangle over, of which the one furthest from (0,0) goes from heads to tails.",
    example: "turning-corners (2,3) (4,4)",
    build: Build::Plain(game),
};

const SLIGHT_STEPS: u64 = 1 << 20;
const HOW_TO_WRITE: &str = "write each head as (row,column), counted from 0: (2,3) (4,4)";

fn game() -> Game {
    let magnitude = |grid: &CoinGrid| {
        let moves = |[row, column]: &Pair| saturated(row).saturating_mul(saturated(column));
        grid.heads().iter().map(moves).max().unwrap_or(0).saturating_pow(2)
    };
    let picture = BoardPicture::Frames(|state| {
        let place = |head: &Pair| head.each_ref().map(|it| it.to_usize().unwrap_or(usize::MAX));
        Counters::at(Counter::Head, 0, state.get::<CoinGrid>().heads().iter().map(place))
    });
    let facts = Facts { theorem: Some(Arc::new(TurningCorners)), ..Facts::ending() };
    Description::new(TURNING_CORNERS.name, Native(TurningCorners, magnitude), TurningCorners, facts)
        .with_rule(TURNING_CORNERS.rule)
        .with_controls(TurningCorners)
        .with_picture(picture)
        .game()
}

impl Pack for CoinGrid {
    fn pack(&self, bytes: &mut Packed) {
        pack_all(self.heads(), bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        Self::default().turned_at(Vec::unpack(bytes))
    }
}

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

    fn values(&self, state: &State) -> Vec<Datum> {
        state.get::<CoinGrid>().heads().iter().map(pair_datum).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let turned = from.get::<CoinGrid>().turned_at(to[0].get::<CoinGrid>().heads().to_vec());
        format!(
            "turn the corners from {} to {}",
            place(&turned.heads()[0]),
            place(&turned.heads()[3])
        )
    }
}

impl Theorem for TurningCorners {
    fn is_closed_form(&self) -> bool {
        true
    }

    fn value(&self, state: &State, budget: &Budget) -> Result<Value, Stop> {
        Ok(Value::Nimber(Self::value(self, &state.get(), budget)?))
    }

    fn moves_to(&self, state: &State, aim: Aim, budget: &Budget, visit: Visit) -> Option<Flow> {
        let steps = if aim.wants_all { u64::MAX } else { budget.threshold(SLIGHT_STEPS) };
        (aim.convention == Convention::Normal).then(|| {
            Self::moves_to(self, &state.get(), aim.target, steps, budget, &mut typed(visit))
        })
    }

    fn reason(&self, state: &State, convention: Convention, budget: &Budget) -> Option<String> {
        let term = |head: &Pair| {
            let alone = CoinGrid::default().turned_at([head.clone()]);
            Some((
                format!("head at {}", place(head)),
                TurningCorners::value(self, &alone, budget).ok()?,
            ))
        };
        let grid = state.get::<CoinGrid>();
        let heads = grid.heads().iter().take(MOST_TERMS + 1);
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
        let grid = state.get::<CoinGrid>();
        let heads = grid.heads();
        let side = |axis: usize| {
            let last = heads.iter().map(|head| &head[axis]).max()?.to_usize()?;
            (last < LONGEST_SIDE).then(|| last + 1)
        };
        board(0, [side(0)?, side(1)?], |row, column| {
            if heads.binary_search(&[row.into(), column.into()]).is_ok() { 'H' } else { '.' }
        })
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        // Any two coins may be a move.
        const LONGEST_SIDE: usize = 12;
        let (grid, start) = (state.get::<CoinGrid>(), origin.get::<CoinGrid>());
        let side = |axis: usize| {
            let last = start.heads().iter().map(|head| &head[axis]).max()?.to_usize()?;
            (last < LONGEST_SIDE).then(|| last + 1)
        };
        let (rows, columns) = (side(0)?, side(1)?);
        let is_head =
            |row: usize, column: usize| grid.heads().contains(&[row.into(), column.into()]);
        let face = |row, column| if is_head(row, column) { Piece::Head } else { Piece::Tail };
        let mut sketch = Sketch::board(Surface::Coins, (0..rows).rev(), 0..columns, face);
        let cell = |row: usize, column: usize| (rows - 1 - row) * columns + column;
        let places: Vec<_> = sketch.places().collect();
        for &[top, right] in places.iter().filter(|&&[row, column]| is_head(row, column)) {
            for &[bottom, left] in places.iter().filter(|near| near[0] < top && near[1] < right) {
                let clicks = vec![cell(top, right), cell(bottom, left)];
                let others = [cell(top, left), cell(bottom, right)];
                sketch.gestures.push(Gesture {
                    extent: Extent::Cells([&clicks[..], &others].concat()),
                    clicks,
                    numbers: vec![bottom, left, top, right],
                });
            }
        }
        Some(sketch)
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("ROW COLUMN ROW COLUMN", "turn the rectangle that has those opposite corners")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let grid = &state.get::<CoinGrid>();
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
