//! Splits one line into the two ends of an edge.

use std::borrow::Cow;

use crate::input::graph_file::spelling::content;
use crate::input::graph_file::words::{self, QUOTE_IT};
use crate::input::graph_file::{GraphFormat, excerpt};

/// The two names on a line.
pub struct Row<'a> {
    pub ends: [Cow<'a, str>; 2],
    /// Only spaces part them, so in another file this line could be one name.
    pub spaced: bool,
    /// Whether each name could be a list of vertices: it has no quotes, and holds a space or a colon.
    pub may_be_list: [bool; 2],
    /// An arrow parts them, and not the comma or tab of a spreadsheet.
    pub has_arrow: bool,
    pub extra: Extra,
}

/// What a line holds besides two plain names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Nothing,
    /// networkx's `{}`.
    EmptyData,
    /// A dictionary or a fraction, which is no vertex.
    Data,
    /// A third field that could be a vertex.
    Field,
    /// The names are tuples with nothing after them, so they could be two edges.
    Tuples,
}

impl Row<'_> {
    /// Whether it is neither a title nor the header. A third number is taken for a weight.
    pub fn is_surely_an_edge(&self) -> bool {
        match self.extra {
            Extra::Nothing => false,
            Extra::Field => self.ends.iter().all(|name| is_numbers(name)),
            _ => true,
        }
    }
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
    let (line, extra) =
        line.strip_suffix(" {}").map_or((line, Extra::Nothing), |it| (it, Extra::EmptyData));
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
        extra,
    })
}

/// The edge on `line`, None if it holds nothing, or what is wrong with it.
pub fn split(line: &str) -> Result<Option<Row<'_>>, String> {
    let Some(line) = content(line)? else { return Ok(None) };
    split_plain(line).or_else(|problem| split_networkx(line).map(Some).ok_or(problem))
}

/// An edge that has a dictionary after it, or a tuple for a name.
fn split_networkx(line: &str) -> Option<Row<'_>> {
    let data = line.find('{').filter(|_| line.ends_with('}')).map(|at| line.split_at(at));
    let (line, data) = match data {
        Some((edge, "{}")) => (edge, Some(Extra::EmptyData)),
        Some((edge, data)) if data.contains(':') => (edge, Some(Extra::Data)),
        _ => (line, None),
    };
    let line = line.trim_end_matches([' ', '\t', ',', ';']);
    if let (Some(extra), Ok(Some(row @ Row { extra: Extra::Nothing, .. }))) =
        (data, split_plain(line))
    {
        return Some(Row { extra, ..row });
    }
    let mut names = words::names(line).ok()?.into_iter();
    let ends = [names.next()?, names.next()?];
    let extra = match (data, names.next()) {
        (data, None) => data.unwrap_or(Extra::Tuples),
        (None, Some(third)) if third.parse::<f64>().is_ok() => Extra::Data,
        (None, Some(_)) => Extra::Field,
        (Some(_), Some(_)) => return None,
    };
    let row = Row { ends, spaced: false, may_be_list: [false; 2], has_arrow: false, extra };
    row.ends.iter().any(|name| name.starts_with('(')).then_some(row)
}

fn split_plain(line: &str) -> Result<Option<Row<'_>>, String> {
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
    let between = inner[1..].iter().take_while(|token| !is_field(token));
    let separators = between.filter(|token| matches!(token, Token::Separator)).count();
    let arrows =
        ['>', '→', '⟶', '⇒'].map(|arrow| line.matches(arrow).count()).iter().sum::<usize>();
    let extra = match fields.get(2) {
        None => Extra::Nothing,
        Some(_) if arrows > 1 => {
            return Err("this is a chain of edges; write one on each line".into());
        }
        Some(third) if third.contains('.') && third.parse::<f64>().is_ok() => Extra::Data,
        Some(_) => Extra::Field,
    };
    fields.truncate(2);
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
            Ok(Some(Row { ends, spaced, may_be_list, has_arrow: arrows > 0, extra }))
        }
        Err(fields) => Err(format!(
            "`{}` stands alone, but an edge needs two vertices; add the other, \
             or start the line with `#` if it is a title; if each line lists a vertex's moves, {}",
            excerpt(&fields[0]),
            GraphFormat::Adjacency.advice()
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

/// An empty cell, like a tab, parts fields and adds none.
fn quoted(text: &str, quote: char) -> Result<(Token<'_>, usize), String> {
    let (name, length) = words::quoted(text, quote)?;
    Ok((if name.is_empty() { Token::Tab } else { Token::Quoted(name) }, length))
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
