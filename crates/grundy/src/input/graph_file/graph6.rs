//! Brendan McKay's graph6, digraph6 and sparse6: a number of vertices and then a row of bits, six to
//! a character.

use grundy_core::{Budget, Stop};

use super::collector::Collector;
use super::names::Declared;
use super::source::Source;
use super::{GraphFile, GraphFileError, Place};

const ZERO: u8 = b'?';
const LARGEST: u8 = b'~';

/// The bits of some characters, the highest first.
fn bits(text: &[u8]) -> impl Iterator<Item = bool> {
    text.iter().flat_map(|byte| (0..6).rev().map(move |bit| (byte - ZERO) >> bit & 1 == 1))
}

fn number(bits: impl Iterator<Item = bool>) -> u64 {
    bits.fold(0, |number, bit| 2 * number + u64::from(bit))
}

/// The number of vertices, and the characters after it.
fn order(text: &[u8]) -> Option<(u32, &[u8])> {
    let (digits, rest) = match text {
        [LARGEST, LARGEST, rest @ ..] => rest.split_at_checked(6)?,
        [LARGEST, rest @ ..] => rest.split_at_checked(3)?,
        _ => text.split_at_checked(1)?,
    };
    Some((number(bits(digits)).try_into().ok().filter(|&count| count < u32::MAX)?, rest))
}

/// In sparse6, each entry is a bit that moves on to the next vertex, and a number. That is a
/// neighbour of the vertex or, if larger, the vertex to move to.
fn sparse_edges(count: u32, text: &[u8]) -> impl Iterator<Item = (u32, u32)> {
    let width = (u32::BITS - count.saturating_sub(1).leading_zeros()).max(1) as usize;
    let (mut bits, mut vertex) = (bits(text), 0);
    let entries = (0..6 * text.len() / (width + 1)).map_while(move |_| {
        vertex += number(bits.by_ref().take(1));
        let other = number(bits.by_ref().take(width));
        let edge = (other <= vertex).then_some((other as u32, vertex as u32));
        vertex = vertex.max(other);
        (vertex < count.into()).then_some(edge)
    });
    entries.flatten()
}

fn graph(line: &str, place: &Place, budget: &Budget) -> Result<GraphFile, GraphFileError> {
    let (mark, text) = match line.as_bytes() {
        [mark @ (b'&' | b':'), rest @ ..] => (Some(*mark), rest),
        all => (None, all),
    };
    let is_sound = text.iter().all(|byte| (ZERO..=LARGEST).contains(byte));
    let (count, text) = (is_sound.then(|| order(text)).flatten())
        .ok_or_else(|| place.error("this is no graph in graph6, digraph6 or sparse6".into()))?;
    let (all, is_directed) = (u64::from(count), mark == Some(b'&'));
    let length = if is_directed { all * all } else { all * all.saturating_sub(1) / 2 }.div_ceil(6);
    if mark != Some(b':') && text.len() as u64 != length {
        let found = text.len();
        return Err(
            place.error(format!("{count} vertices need {length} more characters, not {found}"))
        );
    }
    let marked = |(pair, bit): ((u32, u32), bool)| bit.then_some(pair);
    let mut pairs: Box<dyn Iterator<Item = _>> = match mark {
        Some(b':') => Box::new(sparse_edges(count, text)),
        Some(_) => {
            let rows = (0..count).flat_map(|from| (0..count).map(move |to| (from, to)));
            Box::new(rows.zip(bits(text)).filter_map(marked))
        }
        None => {
            let columns = (0..count).flat_map(|high| (0..high).map(move |low| (low, high)));
            Box::new(columns.zip(bits(text)).filter_map(marked))
        }
    };
    let mut edges = Collector::new(budget);
    pairs.try_for_each(|(one, other)| -> Result<(), Stop> {
        edges.push_numbers(one, other)?;
        if is_directed { Ok(()) } else { edges.push_numbers(other, one) }
    })?;
    let vertices = Declared { start: 0, end: count, first_listed: 0 };
    Ok(edges.finish(Some(vertices), Vec::new())?.noting_both_ways(!is_directed))
}

pub fn read(source: Source, budget: &Budget) -> Result<GraphFile, GraphFileError> {
    let mut found = None;
    source.each(|number, text| {
        let (place, line) = (Place::new(number, text), text.trim());
        let line =
            line.strip_prefix(">>").and_then(|it| it.split_once("<<")).map_or(line, |it| it.1);
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        } else if found.is_some() {
            return Err(place.error("this is a second graph; give each its own file".into()));
        }
        found = Some(graph(line, &place, budget)?);
        Ok(())
    })?;
    found.ok_or(GraphFileError::File("the file holds no graph".into()))
}
