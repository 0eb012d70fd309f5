//! How a strip is written and played: its size, and after `without` the cells that are gone.

use grundy_core::Stop;
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, One};

use super::strip::{Run, Shape, Strip};
use super::{LONGEST_BOARD, OnBoards, WithStrips};
use crate::error::Error;
use crate::game::{Controls, Notation, Sketch, State};
use crate::games::grids::{gone, numbered_cell};
use crate::games::native::datum;
use crate::input::Text;

fn long(found: Option<(Shape, BigUint)>) -> Option<Strip> {
    found.filter(|(_, length)| *length > LONGEST_BOARD.into()).map(Strip::new)
}

/// The cell that has this number, counted from 1.
fn cell(strip: &Strip, number: &BigUint) -> Option<BigUint> {
    number.checked_sub(&BigUint::one()).filter(|cell| *cell < strip.length)
}

impl<G: OnBoards> Notation for WithStrips<G> {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        let mut rest = text.trimmed();
        let Some(strip) = long(self.boards.read_strip(&mut rest)) else {
            return self.boards.read(text);
        };
        Ok(vec![strip.without(gone(rest, |text| numbered_cell(&strip.length, text))?).state()])
    }

    fn write(&self, state: &State) -> String {
        let Some(strip) = Strip::of(state) else { return self.boards.write(state) };
        let gone: String = strip.gone().iter().map(|cell| format!(" {}", cell + 1u32)).collect();
        let without = if gone.is_empty() { "" } else { " without" };
        format!("{}{without}{gone}", self.boards.write_strip(strip.shape, &strip.length))
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        let Some(strip) = Strip::of(state) else { return self.boards.values(state) };
        let ends = |Run { start, length }| {
            let last = (&start + length - 1u32) % &strip.length;
            Datum::Tuple([start, last].map(|cell| datum(&(cell + 1u32))).into())
        };
        strip.runs().into_iter().map(ends).collect()
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let Some((before, after)) = Strip::of(from).zip(Strip::of(&to[0])) else {
            return self.boards.label(from, to);
        };
        let first = before.move_to(G::TAKING, &after).unwrap_or_default();
        self.boards.label_on_strip(before.shape, first + 1u32)
    }

    fn has_pictures(&self) -> bool {
        self.boards.has_pictures()
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        self.boards.axes(count)
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        match long(self.boards.strip_at(point)) {
            Some(strip) => Ok(Some(vec![strip.state()])),
            None => self.boards.at(point),
        }
    }
}

impl<G: OnBoards> Controls for WithStrips<G> {
    fn draw(&self, state: &State) -> Option<String> {
        Strip::of(state).map_or_else(|| self.boards.draw(state), |_| None)
    }

    fn sketch(&self, state: &State, origin: &State) -> Option<Sketch> {
        Strip::of(state).map_or_else(|| self.boards.sketch(state, origin), |_| None)
    }

    fn syntax(&self) -> (&'static str, &'static str) {
        self.boards.syntax()
    }

    fn typed_move(&self, state: &State, numbers: &[BigUint]) -> Result<Vec<State>, String> {
        let Some(strip) = Strip::of(state) else { return self.boards.typed_move(state, numbers) };
        let first = self.boards.typed_on_strip(strip.shape, numbers);
        let next = first.and_then(|first| strip.after(G::TAKING, &cell(&strip, first)?));
        next.map(|next| vec![next.state()]).ok_or_else(|| "There is no such move.".to_owned())
    }
}
