//! The methods of strings that rules use in every move.

use std::ops::Range;

use super::builtins::only;
use super::{Routine, exactly, from_least, native};
use crate::flat::runtime::{Bail, Flat, Runtime, character_of, picks, require};
use crate::flat::word::{Word, tag};

pub static TABLE: &[Routine] = &[
    native("chr", |_, given| character_of(only(given)?.small().ok_or(Bail)?)),
    native("ord", |_, given| {
        only(given).and_then(|it| require(it.is_character()).map(|()| it.offset().into()))
    }),
    native(".join", |runtime, given| {
        let [separator, parts] = exactly(given)?;
        require(separator.tag() == tag::TEXT)?;
        join(runtime, separator, runtime.collect(parts)?)
    })
    .giving(tag::TEXT),
    native(".find", |runtime, given| Ok(find(runtime, given)?.map_or(Word::int(-1), Word::from)))
        .giving(tag::INT),
    native(".replace", |runtime, given| {
        let [text, old, new, most] = from_least(3, given)?;
        require(new.tag() == tag::TEXT)?;
        join(runtime, new, runtime.items(split(runtime, text, old, most)?))
    })
    .giving(tag::TEXT),
    native(".split", |runtime, given| {
        let [text, separator, most] = from_least(2, given)?;
        split(runtime, text, separator, most)
    })
    .giving(tag::LIST),
    native(".startswith", |runtime, given| has_end(runtime, given, |_| 0)),
    native(".endswith", |runtime, given| has_end(runtime, given, |spare| spare)),
    native(".strip", |runtime, given| strip(runtime, given, true, true)),
    native(".lstrip", |runtime, given| strip(runtime, given, true, false)),
    native(".rstrip", |runtime, given| strip(runtime, given, false, true)),
];

fn between(runtime: &Runtime, text: Word, run: Range<usize>) -> Word {
    runtime.text(text.part(run.start, run.len()))
}

fn join(runtime: &Runtime, separator: Word, parts: Word) -> Flat {
    if separator.length() == 0 && runtime.words(parts).fold(true, |all, it| all & it.is_character())
    {
        return Ok(runtime.text(runtime.joined([parts])?));
    }
    runtime.burn(parts.length())?;
    // Each piece is copied to the top of memory, and so lies next to the one before.
    let start = runtime.allocate(tag::TUPLE, 0)?;
    let mut length = 0;
    for (index, part) in runtime.words(parts).enumerate() {
        require(part.tag() == tag::TEXT)?;
        length +=
            runtime.joined([if index == 0 { Word::EMPTY } else { separator }, part])?.length();
    }
    Ok(between(runtime, start, 0..length))
}

/// Where `part` occurs, without overlaps. It bails on an empty one.
pub fn matches(runtime: &Runtime, text: Word, part: Word) -> Flat<impl Iterator<Item = usize>> {
    let (starts, mut free) = (runtime.occurrences(text, part)?, 0);
    require(part.length() > 0)?;
    Ok(starts.filter(move |&start| {
        let is_free = start >= free;
        free = if is_free { start + part.length() } else { free };
        is_free
    }))
}

fn split(runtime: &Runtime, text: Word, separator: Word, most: Word) -> Flat {
    let most = most.bound().map_or(Ok(-1), |most| most.small().ok_or(Bail))?;
    let (parts, mut start) = (runtime.new_list(&[])?, 0);
    for cut in matches(runtime, text, separator)?.take(most.try_into().unwrap_or(usize::MAX)) {
        runtime.append(parts, between(runtime, text, start..cut))?;
        start = cut + separator.length();
    }
    runtime.append(parts, between(runtime, text, start..text.length())).map(|()| parts)
}

/// A text, what to find in it, and optional bounds.
pub fn find(runtime: &Runtime, given: &[Word]) -> Flat<Option<usize>> {
    let [text, part, start, stop] = from_least(2, given)?;
    require(text.tag() == tag::TEXT && part.tag() == tag::TEXT && part.length() > 0)?;
    let run = picks([start, stop, Word::NONE], text.length())?.run().ok_or(Bail)?;
    let found = runtime.occurrences(between(runtime, text, run.clone()), part)?.next();
    Ok(found.map(|index| run.start + index))
}

/// `start` tells from the difference of the lengths where the end would start.
fn has_end(runtime: &Runtime, given: &[Word], start: fn(usize) -> usize) -> Flat {
    let [text, end] = exactly(given)?;
    require(text.tag() == tag::TEXT && end.tag() == tag::TEXT)?;
    let Some(spare) = text.length().checked_sub(end.length()) else { return Ok(Word::FALSE) };
    runtime.equal(text.part(start(spare), end.length()), end.tagged(tag::TUPLE)).map(Word::from)
}

fn strip(runtime: &Runtime, given: &[Word], front: bool, back: bool) -> Flat {
    let [text, junk] = exactly(given)?;
    require(text.tag() == tag::TEXT && junk.tag() == tag::TEXT)?;
    runtime.burn(text.length() * (1 + junk.length() / 8) / 4)?;
    let is_kept = |character| runtime.words(junk).all(|junk| junk != character);
    let first = runtime.words(text).position(is_kept).unwrap_or(text.length());
    let end = runtime.words(text).rposition(is_kept).map_or(0, |last| last + 1);
    let (start, stop) = (if front { first } else { 0 }, if back { end } else { text.length() });
    Ok(between(runtime, text, start..stop.max(start)))
}
