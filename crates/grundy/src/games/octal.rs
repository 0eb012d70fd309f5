//! `octal:CODE`, `hex:CODE`, `all-but:SET`, the codes that have names, and Grundy's game.

use grundy_core::classics::Lasker;
use grundy_core::heap::{HeapRule, OctalCode};
use num_traits::ToPrimitive;

use super::closed_heaps::ClosedHeaps;
use super::{Build, GameInfo, heap_rules};
use crate::error::InputError;
use crate::game::Game;
use crate::input::{Commas, Text, items, range};

const MOST_DIGITS: usize = 1000;
const MOST_SPELLED: usize = 8;
/// Around digits that repeat. CGSuite writes the first, and Tomek Czajka's tables the second.
const BRACKETS: [(&str, &str); 3] = [("[", "]"), ("(", ")"), ("{", "}")];

pub(super) const OCTAL: GameInfo = GameInfo {
    name: "octal:CODE",
    aliases: &[],
    position: "heaps",
    rule: "Digit k after the point says what taking k stones may leave: add 1 for no heap, 2 for one heap, 4 for two. \
           A 4 before the point allows a split that takes nothing, and digits in brackets repeat for ever. The code alone names the game too.",
    example: "0.137 10^18",
    build: Build::Parameters(from_code),
};

pub(super) const HEX: GameInfo = GameInfo {
    name: "hex:CODE",
    aliases: &["hexadecimal"],
    position: "heaps",
    rule: "An octal code whose digits, 0 to F, may also add 8 for leaving three heaps.",
    example: "hex:0.F8 100",
    build: Build::Parameters(from_hex_code),
};

pub(super) const ALL_BUT: GameInfo = GameInfo {
    name: "all-but:SET",
    aliases: &[],
    position: "heaps",
    rule: "Take any amount that is not in SET, which holds numbers and ranges such as 2..5.",
    example: "all-but:2,3 10^18",
    build: Build::Parameters(all_but),
};

pub(super) const KAYLES: GameInfo = GameInfo {
    name: "kayles",
    aliases: &[],
    position: "heaps",
    rule: "Knock down one pin of a row, or two neighbouring pins (0.77).",
    example: "kayles 10 7",
    build: Build::Plain(|| {
        named(
            "kayles",
            &[7, 7],
            "Take one stone, or two neighbouring stones, from anywhere in a heap.",
        )
    }),
};

pub(super) const DAWSONS_CHESS: GameInfo = GameInfo {
    name: "dawsons-chess",
    aliases: &[],
    position: "heaps",
    rule: "Knock down one pin of a row, with its neighbours (0.137).",
    example: "dawsons-chess 18",
    build: Build::Plain(|| {
        named(
            "dawsons-chess",
            &[1, 3, 7],
            "Take one stone with its neighbours, from anywhere in a heap.",
        )
    }),
};

pub(super) const DAWSONS_KAYLES: GameInfo = GameInfo {
    name: "dawsons-kayles",
    aliases: &[],
    position: "heaps",
    rule: "Knock down two neighbouring pins of a row (0.07).",
    example: "dawsons-kayles 12",
    build: Build::Plain(|| {
        named("dawsons-kayles", &[0, 7], "Take two neighbouring stones from anywhere in a heap.")
    }),
};

pub(super) const OFFICERS: GameInfo = GameInfo {
    name: "officers",
    aliases: &[],
    position: "heaps",
    rule: "Take one stone from a heap, leaving the rest as one or two heaps that are not empty (0.6).",
    example: "officers 1000",
    build: Build::Plain(|| {
        named("officers", &[6], "Take one stone from anywhere in a heap of two or more.")
    }),
};

pub(super) const GRUNDYS_GAME: GameInfo = GameInfo {
    name: "grundys-game",
    aliases: &["grundy"],
    position: "heaps",
    rule: "Split a heap into two heaps of different sizes.",
    example: "grundys-game 13",
    build: Build::Plain(|| {
        heap_rules::describe("grundys-game", HeapRule::UnequalSplit)
            .with_rule(GRUNDYS_GAME.rule)
            .game()
    }),
};

fn named(name: &str, digits: &[u8], rule: &str) -> Game {
    let code = OctalCode::new(false, digits.to_vec()).expect("the named codes are octal");
    let rule = format!("{rule} A gap splits the heap in two.");
    heap_rules::describe(name, HeapRule::Octal(code)).with_rule(rule).game()
}

/// The game of a code, whose first `digits` are spelled out as its rule.
fn by_code(rule: HeapRule, digits: usize) -> Game {
    let digit = |taken: u64| {
        let leaves = ["no heap", "one heap", "two heaps", "three heaps"].into_iter().zip(0..);
        let left: Vec<_> = leaves.filter(|it| rule.allows(taken, it.1)).map(|it| it.0).collect();
        (!left.is_empty()).then(|| format!("take {taken}, leaving {}", left.join(" or ")))
    };
    let mut moves: Vec<_> = (0..=digits.min(MOST_SPELLED) as u64).filter_map(digit).collect();
    moves.extend((digits > MOST_SPELLED).then(|| format!("take more, as {rule} allows")));
    let text = match moves.is_empty() {
        true => "There is no move.".to_owned(),
        false => format!("From one heap, {}.", moves.join("; or ")),
    };
    heap_rules::describe(rule.to_string(), rule).with_rule(text).game()
}

/// A code that stands alone, which is hexadecimal if a digit says so.
pub(super) fn from_bare_code(whole: Text) -> Result<Game, InputError> {
    let is_hex = whole.chars().any(|digit| digit.is_ascii_hexdigit() && !digit.is_digit(8));
    if is_hex { from_hex_code(whole) } else { from_code(whole) }
}

fn from_code(whole: Text) -> Result<Game, InputError> {
    let help = "an octal code is 0 or 4, a point, and digits from 0 to 7, such as 0.137 or 0.1[37]";
    let mut rest = whole;
    let splits = rest.eat("4.");
    if !splits && !rest.eat("0.") && !rest.eat(".") {
        return Err(whole.expected("an octal code").help(help));
    }
    let (digits, mut cycle) = (eat_digits(&mut rest, 8), Vec::new());
    if let Some((_, close)) = BRACKETS.into_iter().find(|(open, _)| rest.eat(open)) {
        cycle = eat_digits(&mut rest, 8);
        if cycle.is_empty() || !rest.eat(close) {
            let help =
                "a bracket that touches a code holds digits that repeat; put a space before heaps";
            return Err(rest.bump().expected("an octal digit").help(help));
        }
    }
    if !rest.is_empty() || (digits.is_empty() && cycle.is_empty() && !splits) {
        let is_hex = rest.peek().is_some_and(|digit| digit.is_ascii_hexdigit());
        let help = if is_hex {
            "octal digits are 0 to 7; a game with digits up to F is written hex:CODE"
        } else {
            help
        };
        return Err(rest.bump().expected("an octal digit").help(help));
    }
    let length = if cycle.iter().all(|&digit| digit == 0) { digits.len() } else { usize::MAX };
    let is_short = digits.len() + cycle.len() <= MOST_DIGITS;
    let rule = is_short.then(|| HeapRule::repeating(splits, digits, cycle)).flatten();
    let rule =
        rule.ok_or_else(|| whole.error(format!("a code may have at most {MOST_DIGITS} digits")))?;
    // Its values have a saltus, which no table proves of a game that splits.
    if Some(&rule) == HeapRule::repeating(true, Vec::new(), vec![3]).as_ref() {
        return Ok(Lasker.describe(rule.to_string()).game());
    }
    Ok(by_code(rule, length))
}

/// Refuses a repeating code with no `position`, since in `0.77(3)` the bracket may be meant as one.
pub(crate) fn require_heaps(game: &Game, position: Text) -> Result<(), InputError> {
    if position.is_empty() && game.name().starts_with("octal:") && game.name().ends_with(']') {
        let error =
            position.error(format!("expected heaps after {game}, a code with repeating digits"));
        return Err(error.help("if the bracket holds the heaps, put a space before it"));
    }
    Ok(())
}

fn all_but(text: Text) -> Result<Game, InputError> {
    let mut digits = Vec::new();
    for (amounts, place) in items(text, Commas::AlwaysSeparate, range)? {
        let ends = amounts.start().to_usize().zip(amounts.end().to_usize());
        let Some((least @ 1.., most @ ..=MOST_DIGITS)) = ends else {
            let help = "larger gaps can be written as `subtract:1..4999,5001..10^18`";
            return Err(place
                .error(format!("expected amounts from 1 to {MOST_DIGITS}"))
                .help(help));
        };
        digits.resize(digits.len().max(most), 3);
        digits[least - 1..most].fill(0);
    }
    let excluded = (1..).zip(&digits).filter(|(_, digit)| **digit == 0);
    let excluded: Vec<_> = excluded.map(|(amount, _): (u32, _)| amount.to_string()).collect();
    let rule = HeapRule::repeating(false, digits, vec![3]).filter(|_| !excluded.is_empty());
    let rule = rule.ok_or_else(|| text.expected("the amounts that may not be taken"))?;
    Ok(heap_rules::describe(format!("all-but:{}", excluded.join(",")), rule)
        .with_rule(format!(
            "Take any number of stones from one heap, except {}.",
            excluded.join(", ")
        ))
        .game())
}

fn eat_digits(text: &mut Text, radix: u32) -> Vec<u8> {
    let digits = text.eat_while(|digit| digit.is_digit(radix));
    digits.chars().filter_map(|digit| Some(digit.to_digit(radix)? as u8)).collect()
}

fn from_hex_code(whole: Text) -> Result<Game, InputError> {
    let help = "a hexadecimal code is 0, 4, 8 or C, a point, and digits from 0 to F, such as 0.F8";
    let mut rest = whole;
    let first = match (&eat_digits(&mut rest, 16)[..], rest.eat(".")) {
        ([], true) => 0,
        (&[first @ (0 | 4 | 8 | 12)], true) => first,
        _ => return Err(whole.expected("a hexadecimal code").help(help)),
    };
    let digits = eat_digits(&mut rest, 16);
    if BRACKETS.iter().any(|(open, _)| rest.raw().starts_with(open)) {
        return Err(rest.error("only an octal code may have digits that repeat"));
    } else if !rest.is_empty() || (digits.is_empty() && first == 0) {
        return Err(rest.bump().expected("a hexadecimal digit").help(help));
    }
    let length = digits.len();
    let rule = (length <= MOST_DIGITS).then(|| HeapRule::hexadecimal(first, digits)).flatten();
    let rule =
        rule.ok_or_else(|| whole.error(format!("a code may have at most {MOST_DIGITS} digits")))?;
    Ok(by_code(rule, length))
}
