//! `subtract:SET`.

use std::ops::RangeInclusive;

use grundy_core::classics::Interval;
use grundy_core::heap::{Family, HeapRule, SubtractionSet};
use num_traits::ToPrimitive;

use super::closed_heaps::ClosedHeaps;
use super::{Build, GameInfo, heap_rules, key};
use crate::error::InputError;
use crate::game::{Description, Game};
use crate::input::{Commas, Text, expression, items, range};

pub(super) const SUBTRACT: GameInfo = GameInfo {
    name: "subtract:SET",
    aliases: &["subtraction"],
    position: "heaps",
    rule: "Take an amount in SET: numbers, ranges such as 2..5, squares, primes, fibonacci or powers-of-2.",
    example: "subtract:1,3,4 10^18",
    build: Build::Parameters(build),
};

const FAMILIES: [Family; 4] =
    [Family::Squares, Family::Primes, Family::Fibonacci, Family::PowersOfTwo];

const EXPECTED: &str = "an amount, a range, `squares`, `primes`, `fibonacci` or `powers-of-2`";

enum Member {
    Amounts(RangeInclusive<u64>),
    Family(Family),
}

fn member(text: &mut Text) -> Result<Member, InputError> {
    let start = *text;
    if text.peek().is_some_and(char::is_alphabetic) {
        let typed = key(expression::name(text));
        let family = FAMILIES.into_iter().find(|family| key(Text::new(family.name())) == typed);
        return family.map(Member::Family).ok_or_else(|| start.expected(EXPECTED));
    }
    let amounts = range(text)?;
    match (amounts.start().to_u64(), amounts.end().to_u64()) {
        (Some(least @ 1..), Some(most)) => Ok(Member::Amounts(least..=most)),
        _ => Err(start.until(*text).error("expected amounts of at least 1 and below 2^64")),
    }
}

fn build(text: Text) -> Result<Game, InputError> {
    let (mut ranges, mut families, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for (member, _) in items(text, Commas::AlwaysSeparate, member)? {
        match member {
            Member::Amounts(amounts) => {
                let (least, most) = (amounts.start(), amounts.end());
                names.push(if least == most {
                    least.to_string()
                } else {
                    format!("{least}..{most}")
                });
                ranges.push(amounts);
            }
            Member::Family(family) => {
                names.push(family.name().to_owned());
                families.push(family);
            }
        }
    }
    if names.is_empty() {
        return Err(text.expected(EXPECTED));
    }
    let amounts = names.join(", ").replace("..", " to ").replace('-', " ");
    Ok(describe(format!("subtract:{}", names.join(",")), SubtractionSet::new(ranges, families))
        .with_rule(format!("Take stones from one heap. The amounts allowed: {amounts}."))
        .game())
}

pub(super) fn describe(name: String, set: SubtractionSet) -> Description {
    match set.as_interval().and_then(|(least, most)| Interval::new(least.into(), most.into())) {
        Some(game) => game.describe(name),
        None => heap_rules::describe(name, HeapRule::Subtraction(set)),
    }
}
