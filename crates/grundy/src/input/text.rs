//! A cursor over what the user typed, which remembers where each piece came from.

use std::borrow::Cow;

use crate::error::InputError;

/// A piece of a source text. Reading methods see full-width and typographic forms as ASCII.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Text<'a> {
    source: &'a str,
    start: usize,
    end: usize,
}

/// The ASCII character of which this is a full-width or typographic form, or else itself.
/// Unicode's own compatibility folding will not do: it turns 10² into 102.
pub(super) fn ascii_form(character: char) -> char {
    match character {
        '\0'..='\x7f' => character,
        '！'..='～' => char::from((u32::from(character) - 0xfee0) as u8),
        '、' | '､' => ',',
        '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        _ => character,
    }
}

/// A position has more forms than that, which would merge the names of vertices.
fn fold(character: char) -> char {
    match character {
        '【' => '[',
        '】' => ']',
        '×' => 'x',
        '\u{feff}' => ' ',
        _ => ascii_form(character),
    }
}

impl<'a> Text<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, start: 0, end: source.len() }
    }

    /// Exactly what was typed.
    pub fn raw(self) -> &'a str {
        &self.source[self.start..self.end]
    }

    pub fn folded(self) -> String {
        self.chars().collect()
    }

    pub fn chars(self) -> impl DoubleEndedIterator<Item = char> {
        self.raw().chars().map(fold)
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Where this piece starts in its source.
    pub fn offset(self) -> usize {
        self.start
    }

    /// The piece without its first `bytes`.
    pub fn after(self, bytes: usize) -> Self {
        Self { start: self.start + bytes, ..self }
    }

    /// What was read between this cursor and a later one.
    pub fn until(self, later: Self) -> Self {
        Self { end: later.start, ..self }
    }

    /// The character before this piece in its source.
    pub fn previous(self) -> Option<char> {
        self.source[..self.start].chars().next_back().map(fold)
    }

    /// This piece with all that follows it in its source.
    pub fn onwards(self) -> Self {
        Self { end: self.source.len(), ..self }
    }

    pub fn peek(self) -> Option<char> {
        self.chars().next()
    }

    /// Reads one character.
    pub fn bump(&mut self) -> Self {
        let before = *self;
        self.start += self.raw().chars().next().map_or(0, char::len_utf8);
        before.until(*self)
    }

    /// Reads `expected`, if it comes next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let mut rest = *self;
        let found = expected.chars().all(|character| rest.bump().peek() == Some(character));
        if found {
            *self = rest;
        }
        found
    }

    pub fn eat_while(&mut self, mut accept: impl FnMut(char) -> bool) -> Self {
        let before = *self;
        self.start +=
            self.raw().find(|character| !accept(fold(character))).unwrap_or(self.end - self.start);
        before.until(*self)
    }

    pub fn skip_spaces(&mut self) {
        self.eat_while(char::is_whitespace);
    }

    pub fn trimmed(mut self) -> Self {
        self.skip_spaces();
        self.end = self.start + self.raw().trim_end().len();
        self
    }

    /// Reads a string in quotes, if a whole one comes next. In it, a doubled quote is a quote.
    pub fn eat_quoted(&mut self) -> Option<String> {
        let quote = self.peek().filter(|&character| matches!(character, '"' | '\''))?;
        let mut rest = *self;
        let is_plain = rest.bump().raw().is_ascii();
        let mut content = String::new();
        loop {
            let piece = rest.bump();
            let closes = piece.peek()? == quote && (piece.raw().is_ascii() || !is_plain);
            if closes && !rest.raw().starts_with(piece.raw()) {
                *self = rest;
                return Some(content);
            }
            content.push_str(if closes { rest.bump() } else { piece }.raw());
        }
    }

    /// An error that points at this piece.
    pub fn error(self, message: impl Into<String>) -> InputError {
        InputError::new(message).marking(self.source, self.start..self.end)
    }

    /// An error that says what should come next, and points at the word that does.
    pub fn expected(mut self, what: &str) -> InputError {
        let word = self.eat_while(|character| !character.is_whitespace());
        match word.raw().chars().count() {
            1..=40 => word.error(format!(
                "expected {what}, found `{}`",
                word.raw().replace(char::is_control, "\u{fffd}")
            )),
            _ => word.error(format!("expected {what}")),
        }
    }
}

/// A name or a path as it must be typed to read back as one word.
pub(crate) fn quoted(name: &str) -> Cow<'_, str> {
    let is_plain = |character| {
        fold(character) == character
            && (character.is_alphanumeric() || "_-./\\:~".contains(character))
    };
    if !name.is_empty() && !name.starts_with('-') && name.chars().all(is_plain) {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    }
}
