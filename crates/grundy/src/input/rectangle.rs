//! The size of a board: `4x5`, `4 x 5`, `4 5` or `4,5`.

use num_traits::ToPrimitive;

use super::fields::is_separator;
use super::{Text, natural};
use crate::error::InputError;

/// Reads rows and columns, each at least 1. A side too long for the word is saturated.
pub(crate) fn rectangle(text: &mut Text) -> Result<[usize; 2], InputError> {
    let side = |text: &mut Text| {
        text.skip_spaces();
        let start = *text;
        if !text.peek().is_some_and(|first| first.is_ascii_digit()) {
            return Err(text
                .expected("rows and columns, such as 4x5")
                .help("write a board as 4x5"));
        }
        match natural(text)?.to_usize() {
            Some(0) => Err(start.until(*text).error("a board has at least one row and one column")),
            length => Ok(length.unwrap_or(usize::MAX)),
        }
    };
    let rows = side(text)?;
    text.skip_spaces();
    if !text.eat("x") && !text.eat("X") && text.peek().is_some_and(is_separator) {
        text.bump();
    }
    Ok([rows, side(text)?])
}
