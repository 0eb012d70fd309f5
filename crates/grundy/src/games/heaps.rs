//! What the games on heaps share: how heaps are written, and moves on them.

use grundy_core::Stop;
use grundy_rules::Datum;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::native::datum;
use crate::error::Error;
use crate::game::{Facts, HeapCoding, HeapKind, Heaps, LONGEST_SIDE, Notation, State};
use crate::input::{Commas, Text, naturals};

/// Of a game that is `kind` on every heap.
pub(super) fn facts(kind: HeapKind, transcript: Option<String>) -> Facts {
    let heaps = Heaps { coding: HeapCoding::Plain, kind: Some(kind), same_as: None };
    Facts { heaps: Some(heaps), transcript, ..Facts::ending() }
}

/// Any number of heaps, each a [`BigUint`].
pub(super) struct HeapList;

impl Notation for HeapList {
    fn read(&self, text: Text) -> Result<Vec<State>, Error> {
        Ok(naturals(text, Commas::MayGroupDigits)?
            .into_iter()
            .map(|(heap, _)| State::new(heap))
            .collect())
    }

    fn write(&self, state: &State) -> String {
        state.get::<BigUint>().to_string()
    }

    fn listed_as(&self) -> Option<&'static str> {
        Some("heap")
    }

    fn axes(&self, count: usize) -> Result<Vec<String>, String> {
        match count {
            0 => Err("a range for each heap".to_owned()),
            1 => Ok(vec!["n".to_owned()]),
            _ => Ok((1..=count).map(|heap| format!("n{heap}")).collect()),
        }
    }

    fn at(&self, point: &[BigInt]) -> Result<Option<Vec<State>>, Stop> {
        Ok(point.iter().map(|heap| heap.to_biguint().map(State::new)).collect())
    }

    fn values(&self, state: &State) -> Vec<Datum> {
        vec![datum(&state.get())]
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        label(from, to)
    }
}

fn label(from: &State, to: &[State]) -> String {
    let taken = &from.get::<BigUint>() - to.iter().map(State::get::<BigUint>).sum::<BigUint>();
    let left = to.iter().map(|part| HeapList.write(part)).collect::<Vec<_>>().join(" and ");
    if taken == BigUint::ZERO {
        format!("split into {left}")
    } else {
        format!("take {taken}, leaving {left}")
    }
}

pub(super) const TAKE: (&str, &str) = ("AMOUNT", "take that many stones");
pub(super) const TAKE_AND_SPLIT: (&str, &str) =
    ("AMOUNT [PART]", "take that many stones, and perhaps split PART of the rest off");

pub(super) fn stones(heap: &BigUint) -> Option<String> {
    heap.to_usize().filter(|&count| count <= LONGEST_SIDE).map(|count| vec!["o"; count].join(" "))
}

/// The heaps left by taking an amount and splitting off a part, if the game `allows` leaving them.
pub(super) fn typed_move(
    state: &State,
    [amount, part]: [&BigUint; 2],
    allows: impl FnOnce(&[BigUint]) -> bool,
) -> Result<Vec<State>, String> {
    let heap = &state.get::<BigUint>();
    if amount + part > *heap {
        return Err(format!("That heap has only {heap}."));
    }
    let mut parts = vec![part.clone(), heap - amount - part];
    parts.retain(|part| *part != BigUint::ZERO);
    parts.sort();
    let is_allowed = allows(&parts);
    parts.resize(parts.len().max(1), BigUint::ZERO);
    let parts: Vec<_> = parts.into_iter().map(State::new).collect();
    match parts[..] {
        _ if is_allowed => Ok(parts),
        [ref same] if same == state => Err("A move must change the heap.".to_owned()),
        _ => Err(format!(
            "The rules do not allow you to {}. Type `moves` to see what they do allow.",
            label(state, &parts)
        )),
    }
}
