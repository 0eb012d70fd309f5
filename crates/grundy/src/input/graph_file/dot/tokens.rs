//! The words and signs of DOT.

use std::borrow::Cow;

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SIGNS: [&str; 11] = ["->", "--", "{", "}", "[", "]", "=", ":", ";", ",", "+"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// A keyword in lower case, or a sign.
    Fixed(&'static str),
    Name(Cow<'a, str>),
    End,
}

/// `text` after any spaces and comments, or what is wrong with those.
pub fn skip_blanks(mut text: &str) -> Result<&str, &'static str> {
    loop {
        text = text.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{1a}');
        if let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/").ok_or("this comment has no end")?.1;
        } else if text.starts_with("//") || text.starts_with('#') {
            text = text.split_once('\n').unwrap_or_default().1;
        } else {
            return Ok(text);
        }
    }
}

/// The token that `text` starts with, and its length.
pub fn first(text: &str) -> Result<(Token<'_>, usize), &'static str> {
    let is_in_word = |it: char| {
        it.is_ascii_alphanumeric() || it == '_' || (!it.is_ascii() && !it.is_whitespace())
    };
    if let Some(sign) = SIGNS.into_iter().find(|sign| text.starts_with(sign)) {
        return Ok((Token::Fixed(sign), sign.len()));
    }
    let length = match text.chars().next() {
        None => return Ok((Token::End, 0)),
        Some('"') => return string(text),
        Some('<') => return html(text),
        Some('-' | '.' | '0'..='9') => {
            let digits = text[1..].find(|it: char| !it.is_ascii_digit() && it != '.');
            let length = digits.map_or(text.len(), |more| more + 1);
            if text[..length].parse::<f64>().is_err() || text[length..].starts_with(is_in_word) {
                return Err("this is neither a number nor a word; put the name in double quotes");
            }
            length
        }
        Some(letter) if is_in_word(letter) => text.find(|it| !is_in_word(it)).unwrap_or(text.len()),
        Some(_) => return Err("DOT has no such sign; put the name in double quotes"),
    };
    let word = &text[..length];
    let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
    Ok((keyword.map_or(Token::Name(word.into()), Token::Fixed), length))
}

/// A backslash keeps a quote in the string, or joins two lines. Before anything else it stays.
fn string(text: &str) -> Result<(Token<'_>, usize), &'static str> {
    let (mut name, mut letters) = (String::new(), text.char_indices().skip(1));
    while let Some((at, letter)) = letters.next() {
        match letter {
            '"' => return Ok((Token::Name(name.into()), at + 1)),
            '\\' => match letters.next() {
                Some((_, '"')) => name.push('"'),
                Some((_, '\n')) | None => {}
                Some((_, other)) => name.extend(['\\', other]),
            },
            _ => name.push(letter),
        }
    }
    Err("the closing \" is missing")
}

fn html(text: &str) -> Result<(Token<'_>, usize), &'static str> {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
        depth == 0
    });
    end.map(|end| (Token::Name(text[1..end].into()), end + 1)).ok_or("the closing > is missing")
}
