//! Splits one line into the two ends of an edge.

use std::borrow::Cow;

use super::excerpt;
use crate::input::fields::is_sep_hint;

const QUOTE_IT: &str = "if it is part of a name, put the name in double quotes";

/// The two names on a line.
pub struct Row<'a> {
    pub ends: [Cow<'a, str>; 2],
    /// Only spaces part them, so in another file this line could be one name.
    pub spaced: bool,
    /// Whether each name could be a list of vertices: it has no quotes, and holds a space or a colon.
    pub may_be_list: [bool; 2],
    /// An arrow parts them, and not the comma or tab of a spreadsheet.
    pub has_arrow: bool,
}

enum Token<'a> {
    /// Text up to the next separator; it may hold spaces.
    Bare(&'a str),
    Quoted(Cow<'a, str>),
    Tab,
    Separator,
}

/// The usual line of a large file: two simple words and one character between them.
#[inline]
pub fn split_simple(line: &str) -> Option<Row<'_>> {
    let in_word = |b: u8| b.is_ascii_alphanumeric() || b == b'_';
    let at = line.bytes().position(|b| !in_word(b))?;
    let separator = line.as_bytes()[at];
    if !matches!(separator, b' ' | b'\t' | b',' | b';') {
        return None;
    }
    let (from, to) = (&line[..at], &line[at + 1..]);
    (!from.is_empty() && !to.is_empty() && to.bytes().all(in_word)).then(|| Row {
        ends: [from.into(), to.into()],
        spaced: separator == b' ',
        may_be_list: [false; 2],
        has_arrow: false,
    })
}

/// The edge on `line`, None if it holds nothing, or what is wrong with it.
pub fn split(line: &str) -> Result<Option<Row<'_>>, String> {
    // DOS editors end a file with Ctrl-Z.
    let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\u{1a}');
    if let Some(error) = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!"]
        .into_iter()
        .find(|error| line.contains(error))
    {
        return Err(format!("`{error}` is a spreadsheet error; put the vertex in its place"));
    }
    if ["#", "\"# ", "//", "% "].iter().any(|mark| line.starts_with(mark)) || is_sep_hint(line) {
        return Ok(None);
    }
    if let Some(c) = line.chars().find(|&c| (c.is_control() && c != '\t') || c == '\u{fffd}') {
        let code = c as u32;
        return Err(format!("U+{code:04X} is not readable text; remove it or save as UTF-8"));
    }

    let tokens = tokens(line)?;
    let is_field = |token: &Token| matches!(token, Token::Bare(_) | Token::Quoted(_));
    let Some(first) = tokens.iter().position(is_field) else { return Ok(None) };
    let last = tokens.iter().rposition(is_field).unwrap_or(first);
    let inner = &tokens[first..=last];
    let spaced = inner.iter().all(is_field);
    // `New York,` is one name and an empty cell, but `1 2;` is an edge.
    let has_empty_cell = last + 1 < tokens.len() || first > 0;

    let mut fields = Vec::with_capacity(2);
    for token in inner {
        match token {
            Token::Bare(text) if spaced && (!has_empty_cell || is_numbers(text)) => {
                for word in text.split_whitespace().take(4) {
                    fields.push(checked(word)?);
                }
            }
            Token::Bare(text) => fields.push(checked(text)?),
            Token::Quoted(name) => fields.push(name.clone()),
            Token::Tab | Token::Separator => {}
        }
    }
    let separators = inner.iter().filter(|token| matches!(token, Token::Separator)).count();
    match <[_; 2]>::try_from(fields) {
        Ok(_) if separators > 1 => Err("a field between the two vertices is empty; \
             leave one separator between them"
            .into()),
        Ok(ends) => {
            let is_quoted = |name: &str| {
                inner.iter().any(|it| matches!(it, Token::Quoted(quoted) if quoted == name))
            };
            let may_be_list =
                ends.each_ref().map(|name| name.contains([' ', ':']) && !is_quoted(name));
            let has_arrow = line.contains(['>', '→', '⟶', '⇒']);
            Ok(Some(Row { ends, spaced, may_be_list, has_arrow }))
        }
        Err(fields) if fields.len() == 1 => Err(format!(
            "`{}` stands alone, but an edge needs two vertices; add the other, \
             or start the line with `#` if it is a title",
            excerpt(&fields[0])
        )),
        Err(fields) => Err(format!(
            "`{}` is a third field, but an edge is just two vertices; remove weights and extra \
             columns, quote names that hold separators, or start a title with `#`",
            excerpt(&fields[2])
        )),
    }
}

fn tokens(line: &str) -> Result<Vec<Token<'_>>, String> {
    let closer = match line.as_bytes().first() {
        Some(b'(') => Some(')'),
        Some(b'[') => Some(']'),
        Some(b'{') => Some('}'),
        _ => None,
    };
    let mut rest = &line[usize::from(closer.is_some())..];
    let mut tokens = Vec::with_capacity(4);
    loop {
        rest = rest.trim_start_matches(' ');
        let Some(next) = rest.chars().next().filter(|&c| c != '#') else { break };
        let (token, length) = if Some(next) == closer {
            let after = rest[1..].trim_start_matches([' ', '\t', ',', ';']);
            if after.is_empty() || after.starts_with('#') {
                return Ok(tokens);
            }
            return Err(format!(
                "`{}` follows the closing `{next}`; write one edge on each line, \
                 and put names that hold brackets in double quotes",
                excerpt(after)
            ));
        } else if next == '\t' {
            (Token::Tab, 1)
        } else if let Some(length) = separator(rest) {
            (Token::Separator, length)
        } else if next == '"' || next == '\'' {
            quoted(rest, next)?
        } else {
            let length = bare_length(rest, closer);
            (Token::Bare(rest[..length].trim_end()), length)
        };
        tokens.push(token);
        rest = &rest[length..];
    }
    if rest.strip_prefix('#').is_some_and(|tail| tail.starts_with(|c: char| c.is_ascii_digit())) {
        return Err(format!(
            "`{}` could be a comment or a name; for a comment, put a space after `#`; {QUOTE_IT}",
            excerpt(rest)
        ));
    }
    match closer {
        Some(closer) => Err(format!("the closing `{closer}` is missing; add it")),
        None => Ok(tokens),
    }
}

/// The length of the separator that `text` starts with.
fn separator(text: &str) -> Option<usize> {
    [",", ";", "|", "->", "-->", "=>", "→", "⟶", "⇒"]
        .into_iter()
        .find(|mark| text.starts_with(mark))
        .map(str::len)
}

fn bare_length(text: &str, closer: Option<char>) -> usize {
    let ends_field = |&(at, c): &(usize, char)| {
        !c.is_alphanumeric()
            && (c == '\t'
                || Some(c) == closer
                || separator(&text[at..]).is_some()
                || (matches!(c, '#' | '"') && text[..at].ends_with(' ')))
    };
    text.char_indices().find(ends_field).map_or(text.len(), |(at, _)| at)
}

/// The quoted name that `text` starts with. As in CSV, a doubled quote stands for one.
fn quoted(text: &str, quote: char) -> Result<(Token<'_>, usize), String> {
    let mut end = 1;
    loop {
        let missing = || format!("the closing {quote} is missing; a name must end on its line");
        end += text[end..].find(quote).ok_or_else(missing)? + 1;
        if !text[end..].starts_with(quote) {
            break;
        }
        end += 1;
    }
    let token = match text[1..end - 1].trim() {
        "" => Token::Bare(""),
        name if name.contains(quote) => {
            Token::Quoted(name.replace(&format!("{quote}{quote}"), &text[..1]).into())
        }
        name => Token::Quoted(name.into()),
    };
    // An empty cell, like a tab, parts fields and adds none.
    Ok((if matches!(token, Token::Bare(_)) { Token::Tab } else { token }, end))
}

fn is_numbers(text: &str) -> bool {
    text.bytes().all(|b| b.is_ascii_digit() || b" .-+".contains(&b))
}

/// Refuses an unquoted name that is more likely a piece of some other notation.
fn checked(name: &str) -> Result<Cow<'_, str>, String> {
    let problem = if name.contains(' ') && is_numbers(name) {
        "is several numbers in one field; write two vertices on each line"
    } else if name.contains(": ") || name.contains(" :") {
        "looks like a vertex and the start of its list of moves; write each edge as `from to`"
    } else if name.contains(['(', ')', '[', ']', '{', '}', '<', '>', '=', '"', '←', '↔'])
        || name.ends_with(':')
        || name.starts_with([':', '•'])
        || name.starts_with("- ")
        || name.starts_with("* ")
        || name.bytes().all(|b| b == b'-')
    {
        "holds punctuation that an edge list does not use; write each edge as `from to`"
    } else {
        return Ok(name.into());
    };
    Err(format!("`{}` {problem}; {QUOTE_IT}", excerpt(name)))
}
