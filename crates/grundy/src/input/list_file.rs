//! The items of a list parameter, typed or in a file.

use std::io::Read;

use num_bigint::BigInt;

use super::fields::{is_sep_hint, is_separator, without_comment};
use super::lines::Lines;
use super::list::quotable;
use super::{Commas, Text, integer, items};
use crate::error::InputError;

/// More than a rule file has room for.
const MOST_ITEMS: usize = 1 << 19;
const NESTED: &str = "a list parameter holds integers, and no other lists";

fn is_opening(character: char) -> bool {
    matches!(character, '(' | '[' | '{')
}

fn is_closing(character: char) -> bool {
    matches!(character, ')' | ']' | '}')
}

/// Reads integers in one pair of brackets.
pub(crate) fn bracketed(text: &mut Text) -> Result<Vec<BigInt>, InputError> {
    let start = *text;
    text.bump();
    text.eat_while(|character| !is_opening(character) && !is_closing(character));
    let end = text.bump();
    if end.peek().is_some_and(is_opening) {
        return Err(end.error(NESTED));
    }
    let list = items(start.until(*text), Commas::AlwaysSeparate, integer)?;
    Ok(list.into_iter().map(|(item, _)| item).collect())
}

/// Reads all the integers of a file, on any number of lines. One pair of brackets may enclose them.
pub(crate) fn in_file(path: &str, reader: impl Read) -> Result<Vec<BigInt>, InputError> {
    let unreadable = |error| InputError::new(format!("cannot read {path}: {error}"));
    let (mut lines, mut list) = (Lines::new(reader), List::default());
    while let Some((number, line)) = lines.next_line().map_err(unreadable)? {
        let added = match line.map(without_comment) {
            Ok(line) if number == 1 && is_sep_hint(line) => Ok(()),
            Ok(line) => list.add(Text::new(line)),
            Err(bad) => Err(InputError::new(bad.to_string())),
        };
        added.map_err(|error| error.on_line(path, number))?;
    }
    match (list.is_opened, list.is_closed) {
        (true, false) => Err(InputError::new(format!("the list in {path} has no closing bracket"))),
        (false, _) if list.items.is_empty() => {
            Err(InputError::new(format!("{path} holds no numbers")).help("an empty list is []"))
        }
        _ => Ok(list.items),
    }
}

#[derive(Default)]
struct List {
    items: Vec<BigInt>,
    is_opened: bool,
    is_closed: bool,
}

impl List {
    fn add(&mut self, mut line: Text) -> Result<(), InputError> {
        line.eat_while(is_separator);
        if self.items.is_empty() && !self.is_opened && line.peek().is_some_and(is_opening) {
            line.bump();
            self.is_opened = true;
        }
        if !self.is_closed {
            let numbers = line.eat_while(|next| !is_opening(next) && !is_closing(next));
            let commas =
                if self.is_opened { Commas::AlwaysSeparate } else { Commas::MayGroupDigits };
            let found = items(numbers, commas, |text| quotable(text, integer))?;
            self.items.extend(found.into_iter().map(|(item, _)| item));
            if self.is_opened && line.peek().is_some_and(is_closing) {
                line.bump();
                line.eat_while(is_separator);
                self.is_closed = true;
            }
        }
        match line.peek() {
            None if self.items.len() > MOST_ITEMS => {
                Err(InputError::new("the list is too long for a rule file, which holds 1 MiB"))
            }
            None => Ok(()),
            Some(next) if is_opening(next) => Err(line.bump().error(NESTED)),
            Some(_) => Err(line.expected("the end of the list")),
        }
    }
}
