//! Splits a line into any number of names, each a word, a string in quotes or a Python tuple.

use std::borrow::Cow;

use super::excerpt;
use super::spelling::tuple;

pub const QUOTE_IT: &str = "if it is part of a name, put the name in double quotes";

/// The names in `text`, up to a comment, or else what is wrong with them.
pub fn names(text: &str) -> Result<Vec<Cow<'_, str>>, String> {
    let (mut names, mut rest) = (Vec::new(), text.trim());
    let (mut spaced_at, mut has_separators) = (None, false);
    while !rest.is_empty() && !is_comment(rest) {
        let (name, length) = first_name(rest)?;
        let after = rest[length..].trim_start_matches([' ', '\t', ',', ';']);
        let gap = &rest[length..rest.len() - after.len()];
        if gap.contains(['\t', ',', ';']) {
            has_separators = true;
        } else if gap.is_empty() && !after.is_empty() {
            return Err(format!("`{}` is no name of a vertex; {QUOTE_IT}", excerpt(rest)));
        } else if !after.is_empty() && !is_comment(after) && name.parse::<i64>().is_err() {
            spaced_at.get_or_insert(rest);
        }
        names.push(name);
        rest = after;
    }
    match spaced_at.filter(|_| has_separators) {
        Some(place) => Err(format!(
            "the space in `{}` could part two names or be in one; use one separator, \
             and put names that hold spaces in double quotes",
            excerpt(place)
        )),
        None => Ok(names),
    }
}

fn is_comment(rest: &str) -> bool {
    rest == "#" || rest.starts_with("# ")
}

/// The name that `text` starts with, and its length there.
pub fn first_name(text: &str) -> Result<(Cow<'_, str>, usize), String> {
    let ends_word = |it: char| it.is_whitespace() || ",;:()[]{}<>=\"".contains(it);
    let (name, length) = match text.chars().next() {
        Some(quote @ ('"' | '\'')) => quoted(text, quote)?,
        Some('(') => tuple(text).map_or(("".into(), 0), |(name, length)| (name.into(), length)),
        _ => {
            let word = &text[..text.find(ends_word).unwrap_or(text.len())];
            let word =
                if text[word.len()..].starts_with('>') { word.trim_end_matches('-') } else { word };
            (word.into(), word.len())
        }
    };
    if name.is_empty() || name.starts_with(['#', '→']) || name.bytes().all(|it| it == b'-') {
        return Err(format!("`{}` is no name of a vertex; {QUOTE_IT}", excerpt(text)));
    }
    Ok((name, length))
}

/// The name in quotes that `text` starts with, and its length there. As in CSV, a doubled quote
/// stands for one.
pub fn quoted(text: &str, quote: char) -> Result<(Cow<'_, str>, usize), String> {
    let mut end = 1;
    loop {
        let missing = || format!("the closing {quote} is missing; a name must end on its line");
        end += text[end..].find(quote).ok_or_else(missing)? + 1;
        if !text[end..].starts_with(quote) {
            break;
        }
        end += 1;
    }
    let name = match text[1..end - 1].trim() {
        name if name.contains(quote) => name.replace(&format!("{quote}{quote}"), &text[..1]).into(),
        name => name.into(),
    };
    Ok((name, end))
}
