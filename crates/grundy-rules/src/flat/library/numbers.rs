//! The builtins and methods for integers.

use num_integer::Integer;

use super::builtins::only;
use super::{Routine, exactly, native};
use crate::flat::runtime::{Bail, Flat, Runtime, require};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;

macro_rules! binary {
    ($name:literal, $operator:ident) => {
        native(concat!("operator.", $name), |runtime, given| {
            let [left, right] = exactly(given)?;
            runtime.binary(Operator::$operator, left, right)
        })
    };
}

pub static TABLE: &[Routine] = &[
    native("abs", |runtime, given| runtime.integer(small(given)?.abs())),
    native("int", |runtime, given| match only(given)? {
        digit if digit.is_character() => {
            let value = runtime.characters(digit).next().and_then(|digit| digit.to_digit(10));
            Ok(Word::int(value.ok_or(Bail)?.into()))
        }
        _ => small(given).map(Word::int),
    }),
    native("str", |runtime, given| match only(given)? {
        text if text.tag() == tag::TEXT => Ok(text),
        number if number.is_int() => digits::<10>(runtime, "", number.number()),
        _ => Err(Bail),
    })
    .giving(tag::TEXT),
    native("bin", |runtime, given| digits::<2>(runtime, "0b", small(given)?)).giving(tag::TEXT),
    native("divmod", |runtime, given| {
        let [left, right] = exactly(given)?;
        let part = |operator| runtime.binary(operator, left, right);
        runtime.pair(part(Operator::FloorDivide)?, part(Operator::Modulo)?)
    })
    .giving(tag::TUPLE),
    native("math.gcd", |runtime, given| {
        let [left, right] = exactly(given)?;
        runtime.integer(left.small().ok_or(Bail)?.gcd(&right.small().ok_or(Bail)?))
    }),
    native("math.isqrt", |_, given| small(given)?.checked_isqrt().map(Word::int).ok_or(Bail)),
    native(".bit_length", |runtime, given| {
        let append =
            |bits, limb: u64| bits + 64 - u64::from(limb.leading_zeros()) * u64::from(bits == 0);
        Ok(Word::int(runtime.fold_limbs(only(given)?, append)? as i64))
    })
    .giving(tag::INT),
    native(".bit_count", |runtime, given| {
        let append = |ones, limb: u64| ones + u64::from(limb.count_ones());
        Ok(Word::int(runtime.fold_limbs(only(given)?, append)? as i64))
    })
    .giving(tag::INT),
    binary!("add", Add),
    binary!("sub", Subtract),
    binary!("mul", Multiply),
    binary!("and_", And),
    binary!("or_", Or),
    binary!("xor", Xor),
];

fn small(given: &[Word]) -> Flat<i64> {
    only(given)?.small().ok_or(Bail)
}

fn digits<const BASE: i64>(runtime: &Runtime, prefix: &str, number: i64) -> Flat {
    require(number >= 0)?;
    let count = number.checked_ilog(BASE).unwrap_or(0) as usize + 1;
    let text = runtime.allocate(tag::TEXT, prefix.len() + count)?;
    let (front, back) = runtime.cells(text).split_at(prefix.len());
    front.iter().zip(prefix.bytes()).for_each(|(cell, it)| cell.set(Word::character(it.into())));
    back.iter().rev().fold(number, |rest, cell| {
        cell.set(Word::character(usize::from(b'0') + (rest % BASE) as usize));
        rest / BASE
    });
    Ok(runtime.text(text))
}
