//! Where each game of a sum begins and ends.

use std::path::Path;

use super::Text;
use super::fields::is_separator;
use crate::{InputError, games};

/// Reads a game's name, or its octal code.
pub(crate) fn name<'a>(text: &mut Text<'a>) -> Text<'a> {
    text.eat_while(|character| character.is_alphanumeric() || "-_'.".contains(character))
}

/// Whether a name is meant as an octal code, right or wrong.
pub(crate) fn is_code(name: Text) -> bool {
    let mut rest = name;
    rest.eat_while(|character| character.is_ascii_digit());
    rest.eat(".") && !rest.eat(".")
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
    (is_spaced && is_word)
        || games::is_known(name)
        || (is_code(name) && !name.chars().any(char::is_alphabetic))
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

/// Reads a path. One with spaces needs no quotes if the file exists.
pub(crate) fn path(text: &mut Text) -> Result<String, InputError> {
    const MOST_WORDS: usize = 32;
    text.skip_spaces();
    if let Some(path) = text.eat_quoted() {
        return Ok(path);
    }
    let start = *text;
    let word_ends = std::iter::successors(Some(start), |&(mut rest)| {
        rest.skip_spaces();
        (!rest.eat_while(|character| !character.is_whitespace()).is_empty()).then_some(rest)
    });
    let word_ends: Vec<_> = word_ends.skip(1).take(MOST_WORDS).collect();
    let is_file = |end: &&Text| is_file(start.until(**end).raw());
    *text = *word_ends
        .iter()
        .find(is_file)
        .or(word_ends.first())
        .ok_or_else(|| start.expected("a file's path"))?;
    Ok(start.until(*text).raw().to_owned())
}

fn is_file(path: &str) -> bool {
    Path::new(path).metadata().is_ok_and(|file| !file.is_dir())
}

/// The path of a rule file and what follows it, if `text` starts with one.
pub(crate) fn rule_file(text: Text) -> Option<(String, Text)> {
    const LONGEST_PATH: usize = 1024;
    let is_python = |path: &str| path.to_ascii_lowercase().ends_with(".py");
    let mut rest = text;
    if let Some(path) = rest.eat_quoted() {
        return is_python(&path).then_some((path, rest));
    }
    let near = &text.raw()[..text.raw().floor_char_boundary(LONGEST_PATH)];
    let ends = near
        .match_indices('.')
        .map(|(dot, _)| dot + 3)
        .filter(|&end| near.get(..end).is_some_and(is_python));
    let mut candidates = ends.map(|end| (&near[..end], text.after(end)));
    let is_whole =
        |rest: &Text| rest.peek().is_none_or(|next| next.is_whitespace() || ":+([{".contains(next));
    let (path, rest) = candidates.find(|(path, rest)| {
        is_whole(rest) && (!path.contains(char::is_whitespace) || is_file(path))
    })?;
    Some((path.to_owned(), rest))
}
