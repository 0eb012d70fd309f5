//! `empty-and-divide`.

use grundy_core::classics::{EmptyAndDivide, Pair};

use super::native::{Closed, Native};
use super::pairs::{Pairs, larger};
use super::{Build, GameInfo};
use crate::game::{Description, Facts, Game};

pub(super) const EMPTY_AND_DIVIDE: GameInfo = GameInfo {
    name: "empty-and-divide",
    aliases: &[],
    position: "a b",
    rule: "Empty one of two boxes, and share out the other so that both hold at least 1.",
    example: "empty-and-divide 5 6",
    build: Build::Plain(game),
};

const RULES: &str = "
def legal(a, b): return a >= 1 and b >= 1
def moves(a, b): return [(part, kept - part) for kept in (a, b) for part in range(1, kept)]
";

const REASON: &str = "Two odd boxes lose: an odd number always splits into an odd and an even one, and an even box\n\
                      can be split into two odd ones. The value is the number of trailing ones of (a-1) | (b-1).";

fn game() -> Game {
    let theorem =
        Closed { form: EmptyAndDivide, reason: |_, _| REASON.into(), is_misere_nim: false };
    let facts = Facts { transcript: Some(RULES.to_owned()), ..theorem.facts() };
    let notation = Pairs { names: ["a", "b"], least: 1, default: None, label };
    Description::new(EMPTY_AND_DIVIDE.name, Native(EmptyAndDivide, larger), notation, facts)
        .with_rule(EMPTY_AND_DIVIDE.rule)
        .game()
}

fn label([a, b]: &Pair, [left, right]: &Pair) -> String {
    let kept = left + right;
    let emptied = if kept == *a { b } else { a };
    format!("empty the {emptied}, and share the {kept} as {left} and {right}")
}
