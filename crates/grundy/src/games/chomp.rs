//! `chomp`.

use std::sync::Arc;

use grundy_core::classics::{Bar, Chomp, Pair};
use grundy_core::{Budget, Convention, Flow, Stop, Value};
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive};

use super::native::{Native, pair_datum};
use super::{Build, GameInfo};
use crate::error::{Error, InputError};
use crate::game::{
    Aim, BoardPicture, Classic, Controls, Counter, Counters, Description, Facts, Game,
    LONGEST_SIDE, Notation, Pack, Packed, Piece, Sketch, State, Surface, Theorem, Visit, board,
    pack_all, saturated,
};
use crate::input::{Commas, Text, items, natural};

pub(super) const CHOMP: GameInfo = GameInfo {
    name: "chomp",
    aliases: &[],
    position: "RxC, or row lengths from the bottom, where RxC stands for R rows of C",
    rule: "Take a cell with all above it and to its right. The bottom-left cell is poison, and is never a move.",
    example: "chomp 4x7",
    build: Build::Plain(game),
};

/// More equal rows than this are written as one block.
const MOST_ROWS_LISTED: usize = 100;

fn game() -> Game {
    let magnitude = |bar: &Bar| {
        saturated(&bar.blocks().iter().map(|[rows, length]| (rows * length).pow(2) / 4u32).sum())
    };
    let picture = BoardPicture::Frames(|state| {
        Counters::in_rows(Counter::Chocolate, &state.get::<Bar>().rows(LONGEST_SIDE)?)
    });
    let (theorem, classic) = (Some(Arc::new(Chomp) as _), Some(Classic::Chomp));
    let facts = Facts { theorem, classic, ..Facts::ending() };
    Description::new(CHOMP.name, Native(Chomp, magnitude), Chomp, facts).with_rule("Bite off a piece, with all above it and to its right. Nobody may bite the poisoned corner.")
        .with_controls(Chomp)
        .with_picture(picture)
        .game()
}

impl Pack for Bar {
    fn pack(&self, bytes: &mut Packed) {
        pack_all(self.blocks(), bytes);
    }

    fn unpack(bytes: &mut &[u8]) -> Self {
        Self::new(Vec::unpack(bytes)).expect("these are the blocks of a bar")
    }
}

/// Reads `RxC`, or the length of one row.
fn block(text: &mut Text) -> Result<Pair, InputError> {
    let start = *text;
    let first = natural(text)?;
    let mut rest = *text;
    rest.skip_spaces();
    if rest.eat("x") || rest.eat("X") {
        rest.skip_spaces();
        *text = rest;
        return Ok([first, natural(text)?]);
    }
    let typed = start.until(*text);
    if typed.folded().replace("**", "").contains('*') && !typed.folded().contains('^') {
        return Err(typed
            .error("this could be a bar or one row of that many cells")
            .help("write a bar as 3x4"));
    }
    Ok([BigUint::one(), first])
}

impl Notation for Chomp {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let blocks = items(text, Commas::MayGroupDigits, block)?;
        let bar = Bar::new(blocks.into_iter().map(|(block, _)| block)).ok_or_else(|| {
            text.error("expected a bar with at least one cell, and no row longer than the one before")
                .help("write 3x4 for three rows of four, or row lengths from the poisoned row up, such as 4 4 2")
        })?;
        Ok(vec![State::new(bar)])
    }

    fn write(&self, state: &State) -> String {
        let bar = &state.get::<Bar>();
        let block = |[rows, length]: &Pair| match rows.to_usize() {
            Some(rows @ ..=MOST_ROWS_LISTED) if rows == 1 || !bar.is_rectangle() => {
                vec![length.to_string(); rows].join(" ")
            }
            _ => format!("{rows}x{length}"),
        };
        bar.blocks().iter().map(block).collect::<Vec<_>>().join(" ")
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        if count == 2 {
            Ok(vec!["rows".to_owned(), "cols".to_owned()])
        } else {
            Err("two ranges: rows and cols".to_owned())
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        Ok(Bar::new([[0, 1].map(|axis| point[axis].magnitude().clone())])
            .map(|bar| vec![State::new(bar)]))
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        state.get::<Bar>().blocks().iter().map(pair_datum).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let [row, column] = from.get::<Bar>().bite_to(&to[0].get());
        format!("bite at row {}, column {}", row + 1u32, column + 1u32)
    }
}

impl Theorem for Chomp {
    fn value(&self, state: &State, _: &Budget) -> Result<Value, Stop> {
        Ok(self.known_value(&state.get()))
    }

    fn moves_to(&self, state: &State, aim: Aim, _: &Budget, visit: Visit) -> Option<Flow> {
        (aim.convention == Convention::Normal).then_some(())?;
        let moves = self.known_moves_to(&state.get(), aim.target)?;
        Some(moves.into_iter().try_for_each(|rest| visit(&[State::new(rest)])))
    }

    fn is_misere_nim(&self, state: &State) -> bool {
        state.get::<Bar>().arms().is_some_and(|arms| arms.contains(&BigUint::ZERO))
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let bar = &state.get::<Bar>();
        let reason = if convention == Convention::Misere {
            return None;
        } else if let Some([right, up]) = bar.arms() {
            return Some(format!(
                "The {right} cells right of the poison and the {up} above it are two Nim heaps."
            ));
        } else if bar.two_lines().is_some() {
            "Two rows (or columns) lose exactly when the poisoned one is one cell longer. Every bite breaks\n\
             that shape, and one bite restores it."
        } else if !bar.is_rectangle() {
            return None;
        } else if bar.height() == *bar.width() {
            "In a square, biting next to the poison on the diagonal leaves two equal arms. From then on,\n\
             copy each of the opponent's bites on the other arm."
        } else {
            "A rectangle is won by strategy stealing. Suppose that biting the far corner alone loses, to some\n\
             reply. Every bite removes that corner, so the reply could have been played first. Either way a\n\
             winning move exists, though this argument does not say which."
        };
        Some(reason.to_owned())
    }
}

impl Controls for Chomp {
    fn draw(&self, state: &State) -> Option<String> {
        let rows = state.get::<Bar>().rows(LONGEST_SIDE)?;
        board(1, [rows.len(), rows[0]], |row, column| match (row, column) {
            (0, 0) => 'P',
            _ if column < rows[row] => '#',
            _ => ' ',
        })
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        let (rows, whole) =
            (state.get::<Bar>().rows(LONGEST_SIDE)?, origin.get::<Bar>().rows(LONGEST_SIDE)?);
        let holds = |rows: &[usize], row: usize, column| {
            rows.get(row - 1).is_some_and(|&length| column <= length)
        };
        let piece = |row, column| match (row, column) {
            (1, 1) => Piece::Poison,
            _ if holds(&rows, row, column) => Piece::Chocolate,
            _ if holds(&whole, row, column) => Piece::Gone,
            _ => Piece::Empty,
        };
        let bar = Sketch::board(Surface::Bar, (1..=whole.len()).rev(), 1..=whole[0], piece);
        Some(bar.with_single_clicks(|_| whole[0] - 1))
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        ("ROW COLUMN", "bite that cell, with all above it and to its right")
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let (bar, row, column) = (&state.get::<Bar>(), &numbers[0], &numbers[1]);
        if *row.min(column) == BigUint::ZERO || *column > bar.length(&(row - 1u32)) {
            return Err(format!("There is no chocolate at row {row}, column {column}."));
        }
        let rest = bar
            .bitten(&(row - 1u32), &(column - 1u32))
            .ok_or("That cell is the poison, which is never a move.")?;
        Ok(vec![State::new(rest)])
    }
}
