//! Where one game's text ends, and the next game of a sum begins.

use super::is_known;
use crate::input::Text;
use crate::input::expression::{is_code, is_file, name, rule_file};
use crate::input::fields::is_separator;

/// Whether a code is more likely a number such as `4.5e3`.
fn is_scientific(code: Text) -> bool {
    code.chars().filter(|letter| letter.is_alphabetic()).flat_map(char::to_lowercase).eq(['e'])
}

/// Whether `text` starts with a `+` that adds a game.
fn adds_game(mut text: Text) -> bool {
    let is_spaced = text.previous().is_some_and(char::is_whitespace);
    if !text.eat("+") {
        return false;
    }
    text.skip_spaces();
    if rule_file(text).is_some_and(|(path, _)| !path.contains('+') || is_file(&path)) {
        return true;
    }
    let name = name(&mut text);
    let is_word = name.peek().is_some_and(char::is_alphabetic);
    (is_spaced && is_word) || is_known(name) || (is_code(name) && !is_scientific(name))
}

/// Reads up to the next game of the sum, or to where `ends` says outside brackets and quotes.
fn piece<'a>(text: &mut Text<'a>, mut ends: impl FnMut(Text) -> bool) -> Text<'a> {
    let start = *text;
    let mut depth = 0usize;
    while let Some(next) = text.peek() {
        if depth == 0 && (adds_game(*text) || ends(*text)) {
            break;
        }
        match next {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let starts_field = text.previous().is_none_or(|previous| !previous.is_alphanumeric());
        if !starts_field || text.eat_quoted().is_none() {
            text.bump();
        }
    }
    start.until(*text)
}

/// Reads one game's position.
pub(crate) fn position<'a>(text: &mut Text<'a>) -> Text<'a> {
    piece(text, |_| false).trimmed()
}

/// Reads a game's parameters, which end at a space that follows no comma.
pub(crate) fn parameters<'a>(text: &mut Text<'a>) -> Text<'a> {
    text.skip_spaces();
    piece(text, |rest| {
        rest.peek().is_some_and(char::is_whitespace) && !rest.previous().is_some_and(is_separator)
    })
}
