//! Lists, however they are punctuated: `3 4 5`, `3,4,5`, `(3, 4, 5)`, `[3,4,5]`, `3、4、5`.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, BigUint};

use super::fields::{is_separator, refuse_thousands, two_readings};
use super::{Text, integer, natural};
use crate::error::InputError;

const SPACED_OPERATOR: &str = "a number holds no spaces and starts with no bracket (10^18+7); on the command line, `+` also adds a game (nim 3 + nim 4)";

/// Whether commas outside brackets could be grouping the digits of one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commas {
    MayGroupDigits,
    AlwaysSeparate,
}

/// Reads all of `text` as a list. Each item comes with its place.
pub(crate) fn items<'a, T>(
    mut text: Text<'a>,
    commas: Commas,
    mut item: impl FnMut(&mut Text<'a>) -> Result<T, InputError>,
) -> Result<Vec<(T, Text<'a>)>, InputError> {
    let mut items: Vec<(T, Text)> = Vec::new();
    let has_cells = text.raw().trim_matches(is_separator).contains(';');
    let mut open: Vec<(Text, char)> = Vec::new();
    loop {
        let gap = text.eat_while(is_separator);
        let Some(next) = text.peek() else { break };
        if let Some(close) = closing(next) {
            open.push((text.bump(), close));
        } else if matches!(next, ')' | ']' | '}') {
            if open.pop().is_none_or(|(_, close)| close != next) {
                return Err(text
                    .bump()
                    .error(format!("this `{next}` closes no bracket of its kind")));
            }
            text.bump();
        } else if gap.chars().filter(|character| !character.is_whitespace()).count()
            > usize::from(!items.is_empty())
        {
            return Err(gap.error("a number is missing at this separator"));
        } else if matches!(next, '+' | '*' | '^')
            || (next == '-' && text.chars().nth(1).is_none_or(is_separator))
        {
            return Err(text
                .bump()
                .error(format!("this `{next}` is in no number and adds no game"))
                .help(SPACED_OPERATOR));
        } else {
            let start = text;
            let is_bare = open.is_empty() && commas == Commas::MayGroupDigits;
            if is_bare {
                refuse_thousands(start)?;
            }
            let value = item(&mut text)?;
            if text.peek().is_some_and(|next| !is_separator(next) && !"()[]{}".contains(next)) {
                return Err(text.expected("a space or a comma"));
            }
            if let (true, Some((_, previous))) = (is_bare, items.last()) {
                let shares_cell = has_cells && gap.raw() == " ";
                refuse_group(*previous, start.until(text), text, shares_cell)?;
            }
            items.push((value, start.until(text)));
        }
    }
    match open.pop() {
        Some((bracket, close)) => {
            Err(bracket.error(format!("this bracket has no closing `{close}`")))
        }
        None => Ok(items),
    }
}

fn closing(open: char) -> Option<char> {
    [('(', ')'), ('[', ']'), ('{', '}')]
        .into_iter()
        .find_map(|(left, right)| (left == open).then_some(right))
}

/// Refuses `1 000`: nobody pads a heap to three digits except to group thousands. Also refuses
/// `1 200;5`, where semicolons part the cells and these two share one.
fn refuse_group(
    previous: Text,
    group: Text,
    rest: Text,
    shares_cell: bool,
) -> Result<(), InputError> {
    let is_digits = |text: Text| text.chars().all(|character| character.is_ascii_digit());
    if (group.peek() == Some('0') || (shares_cell && previous.chars().count() <= 3))
        && group.chars().count() == 3
        && is_digits(group)
        && is_digits(previous)
    {
        return Err(two_readings(previous.until(rest), &[previous.folded(), group.folded()]));
    }
    Ok(())
}

/// A number, which a spreadsheet may have put in quotes.
pub(super) fn quotable<T>(
    text: &mut Text,
    read: fn(&mut Text) -> Result<T, InputError>,
) -> Result<T, InputError> {
    let quote = ["\"", "'"].into_iter().find(|quote| text.eat(quote));
    if quote.is_some() {
        refuse_thousands(*text)?;
    }
    let number = read(text)?;
    match quote {
        Some(quote) if !text.eat(quote) => Err(text.expected("a closing quote")),
        _ => Ok(number),
    }
}

/// Reads a list of numbers that are not negative.
pub(crate) fn naturals(text: Text, commas: Commas) -> Result<Vec<(BigUint, Text)>, InputError> {
    items(text, commas, |text| quotable(text, natural))
}

/// Reads `low..high`, both ends included, or one number.
pub(crate) fn range(text: &mut Text) -> Result<RangeInclusive<BigInt>, InputError> {
    let start = *text;
    let low = integer(text)?;
    if !["..=", "...", "..", "…"].iter().any(|dots| text.eat(dots)) {
        let place = start.until(*text);
        let dashed = place.folded();
        if let Some((low, high)) =
            dashed.split_once('-').filter(|(low, _)| low.parse::<u64>().is_ok())
        {
            return Err(place
                .error("this could be a range or a subtraction")
                .help(format!("a range is written {low}..{high}")));
        }
        return Ok(low.clone()..=low);
    }
    if text.peek().is_none_or(is_separator) {
        return Err(start.until(*text).error("this range needs an end"));
    }
    let high = integer(text)?;
    if low > high {
        return Err(start.until(*text).error("this range is empty: it ends before it starts"));
    }
    Ok(low..=high)
}

/// Refuses `0..1,000`.
fn refuse_thousands_at_end(mut range: Text) -> Result<(), InputError> {
    range.eat_while(|character| character != '.' && !is_separator(character));
    range.eat_while(|character| matches!(character, '.' | '='));
    refuse_thousands(range)
}

/// Reads a list of ranges.
pub(crate) fn ranges(text: Text) -> Result<Vec<(RangeInclusive<BigInt>, Text)>, InputError> {
    items(text, Commas::MayGroupDigits, |text| {
        refuse_thousands_at_end(*text).and_then(|()| range(text))
    })
}

/// A start, and an end if there is one.
type OpenRange = (BigInt, Option<BigInt>);

/// Reads a list of ranges, which may be open: `1..`.
pub(crate) fn open_ranges(text: Text) -> Result<Vec<(OpenRange, Text)>, InputError> {
    items(text, Commas::MayGroupDigits, |text| {
        let mut rest = *text;
        let low = integer(&mut rest)?;
        if rest.eat("..") && rest.peek().is_none_or(is_separator) {
            *text = rest;
            return Ok((low, None));
        }
        refuse_thousands_at_end(*text)?;
        Ok((low, Some(range(text)?.into_inner().1)))
    })
}
