//! Where one field ends and the next begins.

use super::Text;
use crate::error::InputError;

pub(crate) fn is_separator(character: char) -> bool {
    matches!(character, ',' | ';') || character.is_whitespace()
}

/// Whether a line holds nothing but separators, as an empty spreadsheet row does.
pub(crate) fn is_blank(line: &str) -> bool {
    Text::new(line).chars().all(is_separator)
}

/// Excel's first line, such as `sep=;`.
pub(crate) fn is_sep_hint(line: &str) -> bool {
    let line = line.trim_matches(['"', ',', ';', '\t']);
    line.eq_ignore_ascii_case("sep=") || line.eq_ignore_ascii_case("sep=|")
}

/// Whether `text` starts with a `#` that is not a spreadsheet's mark of a failed cell.
fn starts_comment(text: &str) -> bool {
    const FAILED_CELLS: [&str; 9] =
        ["DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!", "SPILL!", "ERROR!"];
    text.strip_prefix('#')
        .is_some_and(|rest| !FAILED_CELLS.iter().any(|mark| rest.starts_with(mark)))
}

/// The line up to a `#` that is not in quotes.
pub(crate) fn without_comment(line: &str) -> &str {
    if !line.contains('#') {
        return line;
    }
    let mut rest = Text::new(line);
    while !rest.is_empty() && !starts_comment(rest.raw()) {
        if rest.eat_quoted().is_none() {
            rest.bump();
        }
    }
    &line[..rest.offset()]
}

/// Reads the next field, or gives `None` at the end.
pub(crate) fn next<'a>(text: &mut Text<'a>) -> Result<Option<Text<'a>>, InputError> {
    text.eat_while(is_separator);
    refuse_thousands(*text)?;
    refuse_spaced_thousands(*text)?;
    let start = *text;
    if text.eat_quoted().is_none() {
        text.eat_while(|character| !is_separator(character));
    }
    Ok(Some(start.until(*text)).filter(|field| !field.is_empty()))
}

/// Refuses a word at the start of `text` that could be one number or several, such as `1,000`.
pub(crate) fn refuse_thousands(mut text: Text) -> Result<(), InputError> {
    let start = text;
    let is_digit = |character: char| character.is_ascii_digit();
    let first = text.eat_while(is_digit);
    if start.previous() == Some(',')
        || !(1..=3).contains(&first.chars().count())
        || first.peek() == Some('0')
    {
        return Ok(());
    }
    let mut groups = vec![first.folded()];
    // The Japanese list comma never groups digits.
    while !text.raw().starts_with('、')
        && text.chars().nth(1).is_some_and(is_digit)
        && text.eat(",")
    {
        groups.push(text.eat_while(is_digit).folded());
        if groups[groups.len() - 1].len() != 3 {
            return Ok(());
        }
    }
    if groups.len() == 1 { Ok(()) } else { Err(two_readings(start.until(text), &groups)) }
}

/// The spaces that typesetters and spreadsheets put between groups of digits: no-break, figure,
/// punctuation, thin, hair, narrow no-break and zero-width no-break.
const GROUPING_SPACES: [char; 7] =
    ['\u{a0}', '\u{2007}', '\u{2008}', '\u{2009}', '\u{200a}', '\u{202f}', '\u{feff}'];

/// Refuses `1 200` at the start of `text`, if its space is one that groups digits. It looks past the
/// end of `text`, which may have been cut at that very space.
pub(crate) fn refuse_spaced_thousands(text: Text) -> Result<(), InputError> {
    let digits = |text: &mut Text<'_>| {
        text.eat_while(|character| character.is_ascii_digit()).chars().take(4).count()
    };
    let (start, mut rest) = (text.onwards(), text.onwards());
    if !(1..=3).contains(&digits(&mut rest)) || start.peek() == Some('0') {
        return Ok(());
    }
    let mut end = None;
    while rest.bump().raw().starts_with(GROUPING_SPACES) && digits(&mut rest) == 3 {
        end = Some(rest);
    }
    let Some(place) = end.map(|end| start.until(end)) else { return Ok(()) };
    let groups: Vec<_> = place.folded().split_whitespace().map(String::from).collect();
    Err(two_readings(place, &groups))
}

/// The error for groups of digits that could be one number or several.
pub(crate) fn two_readings(place: Text, groups: &[String]) -> InputError {
    let unpadded =
        |group: &String| group.parse::<u32>().map_or(group.clone(), |number| number.to_string());
    let apart: Vec<_> = groups.iter().map(unpadded).collect();
    let message = format!(
        "`{}` could be the one number {} or the numbers {}",
        place.raw(),
        groups.concat(),
        apart.join(" and ")
    );
    place.error(message).help(format!(
        "write `{}` for one, or `{}` for several",
        groups.join("_"),
        apart.join(" ")
    ))
}
