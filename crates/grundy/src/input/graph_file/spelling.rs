//! Different ways to type the same character or number.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::format::is_comment;
use crate::input::fields::is_sep_hint;
use crate::input::text::ascii_form;

/// `text` with plain spaces, digits and punctuation, composed accents and nothing invisible.
/// NFKC would go too far: it merges names such as `x²` and `x2`.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let fold = |c: char| match c {
        '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => None,
        _ if c != '\t' && c.is_whitespace() => Some(' '),
        _ => Some(ascii_form(c)),
    };
    text.chars().filter_map(fold).nfc().collect::<String>().into()
}

/// The line without blanks at its ends, None if it is a comment, or what is wrong with it.
pub fn content(line: &str) -> Result<Option<&str>, String> {
    // DOS editors end a file with Ctrl-Z.
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
    if let Some(error) = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"]
        .into_iter()
        .find(|error| line.contains(error))
    {
        return Err(format!("`{error}` is a spreadsheet error; put the vertex in its place"));
    }
    if line.is_empty() || is_comment(line) || is_sep_hint(line) {
        return Ok(None);
    }
    if let Some(c) = line.chars().find(|&c| (c.is_control() && c != '\t') || c == '\u{fffd}') {
        let code = c as u32;
        return Err(format!("U+{code:04X} is not readable text; remove it or save as UTF-8"));
    }
    Ok(Some(line))
}

/// The tuple that `text` starts with, spaced as Python prints it, and its length in `text`.
pub fn tuple(text: &str) -> Option<(String, usize)> {
    let (mut name, mut depth, mut quote) = (String::new(), 0, None);
    for (at, letter) in text.starts_with('(').then_some(text)?.char_indices() {
        match (quote, letter) {
            (Some(open), _) => quote = quote.filter(|_| letter != open),
            (None, ' ') => continue,
            (None, '\'' | '"') => quote = Some(letter),
            (None, '(') => depth += 1,
            (None, ')') => depth -= 1,
            _ => {}
        }
        name.push(letter);
        if depth == 0 {
            return Some((name, at + 1));
        } else if quote.is_none() && letter == ',' && !text[at + 1..].trim_start().starts_with(')')
        {
            name.push(' ');
        }
    }
    None
}

/// The value of a name that is a number in its one plain spelling, with no sign or leading zero.
#[inline]
pub fn plain_number(name: &str) -> Option<u32> {
    match name.as_bytes() {
        [b'0'] | [b'1'..=b'9', ..] => name.parse().ok(),
        _ => None,
    }
}

/// The plain spelling of a whole number, however it is written: `1` for `01`, `+1`, `1.0` and
/// `1.00E+00`, and `1000` for `1_000`, `1,000` and `1 000`.
pub fn whole_number(name: &str) -> Option<Cow<'_, str>> {
    if !name.starts_with(|c: char| c.is_ascii_digit() || c == '+') {
        return None;
    }
    if !name.starts_with('0') && name.bytes().all(|b| b.is_ascii_digit()) {
        return Some(name.into());
    }
    let name = name.strip_prefix('+').unwrap_or(name);
    let (mantissa, exponent) = match name.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<u8>().ok()?.into()),
        None => (name, 0),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    let mut groups = whole.split(['_', ',', ' ', '\'']);
    let mut digits = groups.next().filter(|group| !group.is_empty())?.to_owned();
    for group in groups {
        digits += (group.len() == 3).then_some(group)?;
    }
    digits += fraction;
    digits += &"0".repeat(usize::checked_sub(exponent, fraction.len())?);
    let significant = digits.trim_start_matches('0');
    let number = if significant.is_empty() { "0" } else { significant };
    number.bytes().all(|b| b.is_ascii_digit()).then(|| number.to_owned().into())
}
