//! What the placement games on grids share.

use grundy_core::search::MaskWidth;
use grundy_core::{Outcome, Value};
use num_bigint::BigUint;
use num_traits::{CheckedSub, One};

use crate::error::InputError;
use crate::input::{Commas, Text, items, natural};

/// Reads what may follow a board: `without`, and the cells that are gone.
pub(super) fn gone<T>(
    text: Text,
    cell: impl Fn(&mut Text) -> Result<T, InputError>,
) -> Result<Vec<T>, InputError> {
    let (start, mut text) = (text.trimmed(), text.trimmed());
    if text.is_empty() {
        return Ok(Vec::new());
    } else if text.eat_while(char::is_alphabetic).folded().to_lowercase() != "without" {
        return Err(start.expected("`without` and those that are gone"));
    }
    Ok(items(text, Commas::AlwaysSeparate, cell)?.into_iter().map(|(cell, _)| cell).collect())
}

/// Reads the number of one of `count` cells, which is typed from 1 and given from 0.
pub(super) fn numbered_cell(count: &BigUint, text: &mut Text) -> Result<BigUint, InputError> {
    let start = *text;
    let cell = natural(text)?.checked_sub(&BigUint::one()).filter(|cell| cell < count);
    cell.ok_or_else(|| start.until(*text).error(format!("expected a number from 1 to {count}")))
}

/// The table of the grids that have this one's shorter side and word.
pub(super) fn grid_table([rows, columns]: [usize; 2]) -> String {
    format!("width {} in {} bits", rows.min(columns), MaskWidth::holding(rows * columns).bits())
}

/// The words for a value that the strategy of copying moves on a grid gave.
pub(super) fn copying(theorem: &Value) -> Option<String> {
    let reason = match theorem.outcome()? {
        Outcome::Loss => {
            "A half turn leaves this board as it is, and no move disturbs its own image. So the second\n\
             player can answer each move with its image."
        }
        _ => {
            "One move makes the board the same after a half turn, with no move that disturbs its own\n\
             image. From then on, answer each move with its image."
        }
    };
    Some(reason.to_owned())
}
