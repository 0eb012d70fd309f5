//! The names and paths by which an expression refers to games.

use std::path::Path;

use super::Text;
use crate::error::InputError;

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

/// Reads a bracket that touches a code, up to its end.
pub(crate) fn skip_repeating_digits(text: &mut Text) {
    if text.peek().is_some_and(|next| "[({".contains(next)) {
        text.eat_while(|next| !next.is_whitespace() && !"])}".contains(next));
        if text.peek().is_some_and(|next| !next.is_whitespace()) {
            text.bump();
        }
    }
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

pub(crate) fn is_file(path: &str) -> bool {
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
