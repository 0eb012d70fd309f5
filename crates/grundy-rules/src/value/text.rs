//! Strings, which Python indexes by character.

use std::rc::Rc;

use compact_str::CompactString;

use super::Value;
use super::heap::Charge;

pub struct Text {
    string: CompactString,
    length: usize,
    _charge: Charge,
}

impl Text {
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// In characters.
    pub fn length(&self) -> usize {
        self.length
    }

    pub fn is_ascii(&self) -> bool {
        self.length == self.string.len()
    }

    /// The characters from `start` up to `end`, where `start <= end <= length`.
    pub fn between(&self, start: usize, end: usize) -> &str {
        if self.is_ascii() {
            return &self.string[start..end];
        }
        let offset = |index| self.string.char_indices().nth(index).map(|(offset, _)| offset);
        let [start, end] = [start, end].map(|index| offset(index).unwrap_or(self.string.len()));
        &self.string[start..end]
    }
}

impl From<CompactString> for Value {
    fn from(string: CompactString) -> Self {
        let length = if string.is_ascii() { string.len() } else { string.chars().count() };
        let charge = Charge::new(2 * size_of::<Text>() + string.capacity());
        Self::Text(Rc::new(Text { string, length, _charge: charge }))
    }
}

impl From<&str> for Value {
    fn from(string: &str) -> Self {
        CompactString::new(string).into()
    }
}

impl From<String> for Value {
    fn from(string: String) -> Self {
        CompactString::from(string).into()
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        Self::from(&*character.encode_utf8(&mut [0; 4]))
    }
}

/// Python counts four separator controls that Unicode does not.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || ('\x1c'..='\x1f').contains(&character)
}
