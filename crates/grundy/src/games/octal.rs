//! `octal:CODE`, `hex:CODE`, the codes that have names, and Grundy's game.

use grundy_core::heap::{HeapRule, OctalCode};

use super::{Build, GameInfo, heap_rules};
use crate::error::InputError;
use crate::game::Game;
use crate::input::Text;

const MOST_DIGITS: usize = 1000;

pub(super) const OCTAL: GameInfo = GameInfo {
    name: "octal:CODE",
    aliases: &[],
    position: "heaps",
    rule: "Digit k after the point says what taking k stones may leave: add 1 for no heap, 2 for one heap, 4 for two. \
           A 4 before the point allows a split that takes nothing. The code alone names the game too.",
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

pub(super) const KAYLES: GameInfo = GameInfo {
    name: "kayles",
    aliases: &[],
    position: "heaps",
    rule: "Knock down one pin of a row, or two neighbouring pins (0.77).",
    example: "kayles 10 7",
    build: Build::Plain(|| named("kayles", &[7, 7])),
};

pub(super) const DAWSONS_CHESS: GameInfo = GameInfo {
    name: "dawsons-chess",
    aliases: &[],
    position: "heaps",
    rule: "Knock down one pin of a row, with its neighbours (0.137).",
    example: "dawsons-chess 18",
    build: Build::Plain(|| named("dawsons-chess", &[1, 3, 7])),
};

pub(super) const DAWSONS_KAYLES: GameInfo = GameInfo {
    name: "dawsons-kayles",
    aliases: &[],
    position: "heaps",
    rule: "Knock down two neighbouring pins of a row (0.07).",
    example: "dawsons-kayles 12",
    build: Build::Plain(|| named("dawsons-kayles", &[0, 7])),
};

pub(super) const OFFICERS: GameInfo = GameInfo {
    name: "officers",
    aliases: &[],
    position: "heaps",
    rule: "Take one stone from a heap, leaving the rest as one or two heaps that are not empty (0.6).",
    example: "officers 1000",
    build: Build::Plain(|| named("officers", &[6])),
};

pub(super) const GRUNDYS_GAME: GameInfo = GameInfo {
    name: "grundys-game",
    aliases: &["grundy"],
    position: "heaps",
    rule: "Split a heap into two heaps of different sizes.",
    example: "grundys-game 13",
    build: Build::Plain(|| heap_rules::game("grundys-game", HeapRule::UnequalSplit)),
};

fn named(name: &str, digits: &[u8]) -> Game {
    let code = OctalCode::new(false, digits.to_vec()).expect("the named codes are octal");
    heap_rules::game(name, HeapRule::Octal(code))
}

pub(super) fn from_code(whole: Text) -> Result<Game, InputError> {
    let help = "an octal code is 0 or 4, a point, and digits from 0 to 7, such as 0.137";
    let mut rest = whole;
    let splits = rest.eat("4.");
    if !splits && !rest.eat("0.") && !rest.eat(".") {
        return Err(whole.expected("an octal code").help(help));
    }
    let digits: Vec<u8> =
        rest.eat_while(|digit| digit.is_digit(8)).chars().map(|digit| digit as u8 - b'0').collect();
    if !rest.is_empty() || (digits.is_empty() && !splits) {
        let is_hex = rest.peek().is_some_and(|digit| digit.is_ascii_hexdigit());
        let help = if is_hex {
            "octal digits are 0 to 7; a game with digits up to F is written hex:CODE"
        } else {
            help
        };
        return Err(rest.bump().expected("an octal digit").help(help));
    }
    let code = OctalCode::new(splits, digits.clone()).filter(|_| digits.len() <= MOST_DIGITS);
    let code =
        code.ok_or_else(|| whole.error(format!("a code may have at most {MOST_DIGITS} digits")))?;
    Ok(heap_rules::game(format!("octal:{code}"), HeapRule::Octal(code)))
}

fn from_hex_code(whole: Text) -> Result<Game, InputError> {
    let help = "a hexadecimal code is 0, 4, 8 or C, a point, and digits from 0 to F, such as 0.F8";
    let read_digits = |text: &mut Text| -> Vec<u8> {
        let digits = text.eat_while(|digit| digit.is_ascii_hexdigit());
        digits.chars().filter_map(|digit| Some(digit.to_digit(16)? as u8)).collect()
    };
    let mut rest = whole;
    let first = match (&read_digits(&mut rest)[..], rest.eat(".")) {
        ([], true) => 0,
        (&[first @ (0 | 4 | 8 | 12)], true) => first,
        _ => return Err(whole.expected("a hexadecimal code").help(help)),
    };
    let digits = read_digits(&mut rest);
    if !rest.is_empty() || (digits.is_empty() && first == 0) {
        return Err(rest.bump().expected("a hexadecimal digit").help(help));
    }
    let rule =
        (digits.len() <= MOST_DIGITS).then(|| HeapRule::hexadecimal(first, digits)).flatten();
    let rule =
        rule.ok_or_else(|| whole.error(format!("a code may have at most {MOST_DIGITS} digits")))?;
    Ok(heap_rules::game(rule.to_string(), rule))
}
