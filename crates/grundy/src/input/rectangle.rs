//! The size of a board: `4x5`, `4 x 5`, `4 5` or `4,5`.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::fields::is_separator;
use super::{Text, natural};
use crate::error::InputError;

/// Reads rows and columns, each at least 1. A side too long for the word is saturated.
pub(crate) fn rectangle(text: &mut Text) -> Result<[usize; 2], InputError> {
    Ok(sides(text)?.map(|side| side.to_usize().unwrap_or(usize::MAX)))
}

/// The same at any size.
pub(crate) fn sides(text: &mut Text) -> Result<[BigUint; 2], InputError> {
    let side = |text: &mut Text| {
        text.skip_spaces();
        let start = *text;
        if !text.peek().is_some_and(|first| first.is_ascii_digit()) {
            return Err(text
                .expected("rows and columns, such as 4x5")
                .help("write a board as 4x5"));
        }
        let length = Some(natural(text)?).filter(|length| !length.is_zero());
        length
            .ok_or_else(|| start.until(*text).error("a board has at least one row and one column"))
    };
    let rows = side(text)?;
    text.skip_spaces();
    if !text.eat("x") && !text.eat("X") && text.peek().is_some_and(is_separator) {
        text.bump();
    }
    Ok([rows, side(text)?])
}
