//! Integers: machine words while they fit, and `BigInt` beyond.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::text::is_space;
use super::{Value, float};
use crate::error::{Error, Result, exception, raise};
use crate::ir::Operator;
use crate::machine::Vm;

/// Keeps each single operation short, since the budget cannot interrupt one.
const MOST_BITS: u64 = 1 << 21;

/// CPython's limit on decimal conversion.
const MOST_DIGITS: usize = 4300;

pub fn big(value: &Value) -> Option<Cow<'_, BigInt>> {
    match value {
        Value::Big(number) => Some(Cow::Borrowed(number)),
        _ => value.small().map(|number| Cow::Owned(number.into())),
    }
}

pub fn required(value: &Value) -> Result<Cow<'_, BigInt>> {
    big(value).ok_or_else(|| not_an_integer(value))
}

/// An `Int` or a `Big`, also for a bool.
#[inline]
pub fn plain(value: &Value) -> Result<Value> {
    match value {
        Value::Big(_) => Ok(value.clone()),
        _ => value.small().map(Value::Int).ok_or_else(|| not_an_integer(value)),
    }
}

/// For counts and indices, where anything beyond 64 bits is as good as infinite.
#[inline]
pub fn clamped(value: &Value) -> Result<i64> {
    match value {
        Value::Big(number) => Ok(if number.is_negative() { -i64::MAX } else { i64::MAX }),
        _ => value.small().ok_or_else(|| not_an_integer(value)),
    }
}

/// Clamped to what a `usize` holds.
pub fn count(value: &Value) -> Result<usize> {
    Ok(clamped(value)?.max(0).try_into().unwrap_or(usize::MAX))
}

fn not_an_integer(value: &Value) -> Error {
    exception!(TypeError, "'{}' object cannot be interpreted as an integer", value.type_name())
}

/// None unless the result is a small integer.
#[inline(always)]
pub fn small(operator: Operator, left: i64, right: i64) -> Option<i64> {
    operator.on_integers()?.apply(left, right)
}

pub fn check_bits(bits: u64) -> Result<()> {
    if bits > MOST_BITS {
        raise!(OverflowError, "an integer may have at most {MOST_BITS} bits");
    }
    Ok(())
}

/// Pays for a product or a quotient of numbers with so many bits.
pub fn pay(vm: &Vm, left: u64, right: u64) -> Result<()> {
    vm.spend(((left / 64 + 1).saturating_mul(right / 64 + 1) / 32) as usize)
}

pub fn binary(vm: &Vm, operator: Operator, left: &BigInt, right: &BigInt) -> Result<Value> {
    use Operator::*;
    match operator {
        Multiply | Divide | FloorDivide | Modulo => pay(vm, left.bits(), right.bits())?,
        _ => pay(vm, left.bits().max(right.bits()), 256)?,
    }
    let amount = || right.to_u64().unwrap_or(u64::MAX);
    let result = match operator {
        Divide if right.is_zero() => raise!(ZeroDivisionError, "division by zero"),
        FloorDivide if right.is_zero() => {
            raise!(ZeroDivisionError, "integer division or modulo by zero")
        }
        Modulo if right.is_zero() => raise!(ZeroDivisionError, "integer modulo by zero"),
        ShiftLeft | ShiftRight if right.is_negative() => raise!(ValueError, "negative shift count"),
        Power if right.is_negative() => {
            return Ok(float::power(float::of_big(left)?, float::of_big(right)?)?.into());
        }
        Divide => return Ok(float::quotient(left, right)?.into()),
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        FloorDivide => left.div_floor(right),
        Modulo => left.mod_floor(right),
        Power if left.bits() <= 1 && !right.is_zero() => left.pow(2 - u32::from(right.is_odd())),
        Power => {
            let bits = left.bits().saturating_sub(1).saturating_mul(amount());
            check_bits(bits)?;
            pay(vm, bits / 2, bits / 2)?;
            left.pow(amount() as u32)
        }
        ShiftLeft if left.is_zero() => BigInt::ZERO,
        ShiftLeft => {
            check_bits(left.bits().saturating_add(amount()))?;
            pay(vm, amount(), 256)?;
            left << amount()
        }
        ShiftRight => left >> amount().min(left.bits()),
        And => left & right,
        Or => left | right,
        Xor => left ^ right,
    };
    check_bits(result.bits())?;
    Ok(result.into())
}

fn too_many_digits() -> Error {
    exception!(ValueError, "Exceeds the limit ({MOST_DIGITS} digits) for integer string conversion")
}

pub fn decimal(vm: &Vm, number: &BigInt) -> Result<String> {
    if number.bits() > 4 * MOST_DIGITS as u64 {
        return Err(too_many_digits());
    }
    pay(vm, number.bits(), number.bits())?;
    let text = number.to_string();
    if text.trim_start_matches('-').len() > MOST_DIGITS { Err(too_many_digits()) } else { Ok(text) }
}

/// As `int(text, base)`, where the base is 0 or from 2 to 36.
pub fn parse(text: &str, base: u32) -> Result<BigInt> {
    let trimmed = text.trim_matches(is_space);
    if !trimmed.is_ascii() {
        return Err(Error::unsupported("a number with characters outside ASCII"));
    }
    let unsigned = trimmed.strip_prefix(['+', '-']).unwrap_or(trimmed);
    let prefix = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 0,
    };
    let (radix, body) = match base {
        _ if prefix != 0 && (base == 0 || base == prefix) => {
            (prefix, unsigned[2..].strip_prefix('_').unwrap_or(&unsigned[2..]))
        }
        0 => (10, unsigned),
        _ => (base, unsigned),
    };
    let digits = body.replace('_', "");
    if !radix.is_power_of_two() && digits.len() > MOST_DIGITS {
        return Err(too_many_digits());
    }
    let is_valid = !body.split('_').any(str::is_empty) && digits.chars().all(|c| c.is_digit(radix));
    let looks_octal = base == 0 && radix == 10 && digits.starts_with('0');
    match BigInt::parse_bytes(digits.as_bytes(), radix) {
        Some(number) if is_valid && (!looks_octal || number.is_zero()) => {
            check_bits(number.bits())?;
            Ok(if trimmed.starts_with('-') { -number } else { number })
        }
        _ => {
            let shown = super::repr::quoted(&text[..text.floor_char_boundary(200)]);
            raise!(ValueError, "invalid literal for int() with base {base}: {shown}")
        }
    }
}
