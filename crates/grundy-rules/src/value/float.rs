//! Floats, rounded and printed as CPython does.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use super::{Value, elementary, integer};
use crate::error::{Error, Result, raise};
use crate::ir::Operator;

/// Integers below this in size are floats too.
pub const EXACT: u64 = 1 << 53;

pub fn required(value: &Value) -> Result<f64> {
    match (value, value.small()) {
        (Value::Float(number), _) => Ok(number.get()),
        (Value::Big(number), _) => of_big(number),
        (_, Some(number)) => Ok(number as f64),
        _ => raise!(TypeError, "must be real number, not {}", value.type_name()),
    }
}

pub fn of_big(number: &BigInt) -> Result<f64> {
    if number.bits() > 1024 {
        raise!(OverflowError, "int too large to convert to float");
    }
    quotient(number, &BigInt::from(1))
}

pub fn truncated(number: f64) -> Result<Value> {
    if number.abs() < EXACT as f64 {
        return Ok(Value::Int(number as i64));
    }
    match BigInt::from_f64(number) {
        Some(number) => Ok(number.into()),
        None if number.is_nan() => raise!(ValueError, "cannot convert float NaN to integer"),
        None => raise!(OverflowError, "cannot convert float infinity to integer"),
    }
}

/// Exact. None for NaN, or if `other` is no integer.
pub fn order_with_integer(number: f64, other: &Value) -> Option<Ordering> {
    if let Some(small) = other.small().filter(|small| small.unsigned_abs() < EXACT) {
        return number.partial_cmp(&(small as f64));
    }
    // Floats as large as `other` have no fraction.
    let other = integer::big(other)?;
    BigInt::from_f64(number).map(|whole| whole.cmp(&other)).or(number.partial_cmp(&0.0))
}

/// `number * 2^exponent`, exact if the result is a float. The exponent is at most 2044 in size.
pub fn scaled(number: f64, exponent: i64) -> f64 {
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    number * power(exponent / 2) * power(exponent - exponent / 2)
}

/// The nearest float, with ties to even. The divisor is not 0.
pub fn quotient(dividend: &BigInt, divisor: &BigInt) -> Result<f64> {
    let (top, bottom) = (dividend.magnitude(), divisor.magnitude());
    // Two or three bits beyond those that a float of this size keeps.
    let shift = (top.bits() as i64 - bottom.bits() as i64).max(-1021) - 55;
    let (whole, rest) = (top << (-shift).max(0)).div_rem(&(bottom << shift.max(0)));
    let extra = (whole.bits() as i64).max(-1021 - shift).max(55) - 53;
    let bits = whole.to_u64().unwrap_or(0) | u64::from(!rest.is_zero());
    let half = 1 << (extra - 1);
    let rounded = (bits + half - 1 + (bits >> extra & 1)) >> extra;
    let size = scaled(rounded as f64, (shift + extra).min(2000));
    if size.is_infinite() {
        raise!(OverflowError, "integer division result too large for a float");
    }
    Ok(if dividend.is_negative() == divisor.is_negative() { size } else { -size })
}

/// None for an operator that floats lack.
pub fn binary(operator: Operator, left: f64, right: f64) -> Result<Option<f64>> {
    Ok(Some(match operator {
        Operator::Divide if right == 0.0 => raise!(ZeroDivisionError, "float division by zero"),
        Operator::Modulo if right == 0.0 => raise!(ZeroDivisionError, "float modulo"),
        Operator::FloorDivide if right == 0.0 => {
            raise!(ZeroDivisionError, "float floor division by zero")
        }
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::FloorDivide => floor_division(left, right).0,
        Operator::Modulo => floor_division(left, right).1,
        Operator::Power => power(left, right)?,
        _ => return Ok(None),
    }))
}

fn floor_division(left: f64, right: f64) -> (f64, f64) {
    let mut rest = left % right;
    let mut whole = (left - rest) / right;
    if rest == 0.0 {
        rest = 0f64.copysign(right);
    } else if (right < 0.0) != (rest < 0.0) {
        (whole, rest) = (whole - 1.0, rest + right);
    }
    if whole == 0.0 {
        return (0f64.copysign(left / right), rest);
    }
    (if whole - whole.floor() > 0.5 { whole.floor() + 1.0 } else { whole.floor() }, rest)
}

pub fn power(base: f64, exponent: f64) -> Result<f64> {
    let result = elementary::pow(base, exponent);
    if result.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(result)
    } else if base == 0.0 {
        raise!(ZeroDivisionError, "0.0 cannot be raised to a negative power")
    } else if result.is_nan() {
        Err(Error::unsupported("a complex number"))
    } else {
        raise!(OverflowError, "(34, 'Numerical result out of range')")
    }
}

pub fn repr(number: f64) -> String {
    if !number.is_finite() {
        return number.to_string().to_lowercase();
    }
    // Where two shortest forms are equally near, CPython takes the even one, as fixed precision does.
    let shortest = format!("{number:e}");
    let digits = shortest.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit);
    let nearest = format!("{number:.*e}", digits.count() - 1);
    let text = if nearest.parse() == Ok(number) { nearest } else { shortest };
    let (mantissa, exponent) = split_exponent(&text);
    let sign = if number.is_sign_negative() { "-" } else { "" };
    let digits = mantissa.replace(['-', '.'], "");
    match exponent {
        -4..0 => format!("{sign}0.{}{digits}", "0".repeat((-exponent - 1) as usize)),
        0..16 => {
            let point = exponent as usize + 1;
            let digits = format!("{digits:0<0$}", point + 1);
            format!("{sign}{}.{}", &digits[..point], &digits[point..])
        }
        _ => format!("{mantissa}e{exponent:+03}"),
    }
}

/// The parts of what `{:e}` writes.
pub fn split_exponent(text: &str) -> (&str, i32) {
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    (mantissa, exponent.parse().unwrap_or(0))
}
