//! `corner-king`.

use std::sync::Arc;

use grundy_core::classics::{CornerKing, Pair};
use grundy_core::{Budget, ClosedForm, Convention, Outcome, Stop, Value};

use super::native::Native;
use super::pairs::{Pairs, larger};
use super::{Build, GameInfo};
use crate::game::{Description, Facts, Game, State, Theorem};

pub(super) const CORNER_KING: GameInfo = GameInfo {
    name: "corner-king",
    aliases: &[],
    position: "rows cols",
    rule: "From one corner of a board, step left, down or both, towards the opposite corner.",
    example: "corner-king 8 8",
    build: Build::Plain(game),
};

const RULES: &str = "
def legal(rows, cols): return rows >= 1 and cols >= 1
def moves(rows, cols): return [(rows - 1, cols), (rows, cols - 1), (rows - 1, cols - 1)]
";

fn game() -> Game {
    let (theorem, transcript) = (Some(Arc::new(CornerKing) as _), Some(RULES.to_owned()));
    let facts = Facts { theorem, transcript, ..Facts::ending() };
    let notation = Pairs { names: ["rows", "cols"], least: 1, default: None, label };
    Description::new(CORNER_KING.name, Native(CornerKing, larger), notation, facts)
        .with_rule(CORNER_KING.rule)
        .game()
}

fn label([rows, columns]: &Pair, [new_rows, new_columns]: &Pair) -> String {
    match (rows == new_rows, columns == new_columns) {
        (true, _) => "step left",
        (false, true) => "step down",
        (false, false) => "step down and left",
    }
    .to_owned()
}

impl Theorem for CornerKing {
    fn is_closed_form(&self) -> bool {
        true
    }

    fn value(&self, state: &State, _: &Budget) -> Result<Value, Stop> {
        Ok(Value::Nimber(ClosedForm::value(self, &state.get())))
    }

    fn misere_outcome(&self, state: &State, _: &Budget) -> Result<Option<Outcome>, Stop> {
        Ok(Some(CornerKing::misere_outcome(self, &state.get())))
    }

    fn reason(&self, _: &State, convention: Convention, _: &Budget) -> Option<String> {
        let reason = "Two odd numbers lose: every step makes one of them even, and from any other position one step\n\
                      makes both odd.";
        Some(match convention {
            Convention::Normal => reason.to_owned(),
            Convention::Misere => {
                format!("{reason} Misère play reverses this only where one of them is 1.")
            }
        })
    }
}
