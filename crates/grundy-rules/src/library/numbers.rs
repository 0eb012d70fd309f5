//! The builtins and methods for numbers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::{Arguments, Builtin, builtin};
use crate::error::{Error, Result, exception, raise};
use crate::ir::{Operator, Prefix};
use crate::machine::Vm;
use crate::value::text::is_space;
use crate::value::{Value, compare, float, format, integer, operators, repr};

pub static TABLE: &[Builtin] = &[
    builtin("abs", 1, 1, abs),
    builtin("int", 0, 2, int).with(&["base"]),
    builtin("float", 0, 1, |vm, given| match given.first() {
        Some(Value::Text(text)) => {
            vm.spend(text.length() / 8)?;
            let number = text.as_str().trim_matches(is_space).parse::<f64>().map(Value::from);
            let shown = || repr::brief(vm, &given[0]);
            number.map_err(|_| {
                exception!(ValueError, "could not convert string to float: {}", shown())
            })
        }
        Some(Value::Bytes(_)) => Err(of_bytes("float")),
        number => Ok(number.map_or(Ok(0.0), float::required)?.into()),
    }),
    builtin("divmod", 2, 2, |vm, given| {
        let part = |operator| operators::binary(vm, operator, &given[0], &given[1]);
        Ok(Value::pair(part(Operator::FloorDivide)?, part(Operator::Modulo)?))
    }),
    builtin("pow", 2, 3, |vm, given| match given.optional(2, "mod")? {
        Some(modulus) => modular_power(vm, &given[0], &given[1], modulus),
        None => operators::binary(vm, Operator::Power, &given[0], &given[1]),
    })
    .with(&["mod"]),
    builtin("round", 1, 2, round).with(&["ndigits"]),
    builtin("bin", 1, 1, |vm, given| in_base(vm, given, "#b")),
    builtin("oct", 1, 1, |vm, given| in_base(vm, given, "#o")),
    builtin("hex", 1, 1, |vm, given| in_base(vm, given, "#x")),
    builtin("int.bit_length", 1, 1, |_, given| match given[0] {
        Value::Int(number) => Ok(Value::Int((64 - number.unsigned_abs().leading_zeros()).into())),
        _ => Ok(Value::Int(integer::required(&given[0])?.bits() as i64)),
    }),
    builtin("int.bit_count", 1, 1, |vm, given| match given[0] {
        Value::Int(number) => Ok(Value::Int(number.unsigned_abs().count_ones().into())),
        _ => {
            let number = integer::required(&given[0])?;
            integer::pay(vm, number.bits(), 256)?;
            Ok(Value::Int(number.magnitude().count_ones() as i64))
        }
    }),
    builtin("float.is_integer", 1, 1, |_, given| {
        Ok((float::required(&given[0])?.fract() == 0.0).into())
    }),
];

pub fn abs(vm: &Vm, given: Arguments) -> Result<Value> {
    match &given[0] {
        Value::Int(number) if let Some(size) = number.checked_abs() => Ok(Value::Int(size)),
        Value::Float(number) => Ok(number.get().abs().into()),
        number if number.is_integer() => {
            let is_negative = compare::less(vm, number, &Value::Int(0))?;
            operators::unary(vm, if is_negative { Prefix::Minus } else { Prefix::Plus }, number)
        }
        other => raise!(TypeError, "bad operand type for abs(): '{}'", other.type_name()),
    }
}

fn of_bytes(function: &str) -> Error {
    Error::unsupported(&format!("`{function}` of bytes")).help("call `.decode()` on them first")
}

fn int(vm: &Vm, given: Arguments) -> Result<Value> {
    match (given.first(), given.either(1, "base")?) {
        (Some(Value::Text(text)), base) => {
            let base = base.map_or(Ok(10), integer::clamped)?;
            if !matches!(base, 0 | 2..=36) {
                raise!(ValueError, "int() base must be >= 2 and <= 36, or 0");
            }
            if let ([digit @ b'0'..=b'9'], 10) = (text.as_str().as_bytes(), base) {
                return Ok(Value::Int((digit - b'0').into()));
            }
            vm.spend(text.length())?;
            Ok(integer::parse(text.as_str(), base as u32)?.into())
        }
        (Some(Value::Bytes(_)), _) => Err(of_bytes("int")),
        (_, Some(_)) => raise!(TypeError, "int() can't convert non-string with explicit base"),
        (None, _) => Ok(Value::Int(0)),
        (Some(Value::Float(number)), _) => float::truncated(number.get()),
        (Some(number), _) => integer::plain(number),
    }
}

fn in_base(vm: &Vm, given: Arguments, specification: &str) -> Result<Value> {
    Ok(format::format(vm, &integer::plain(&given[0])?, specification)?.into())
}

fn modular_power(vm: &Vm, base: &Value, exponent: &Value, modulus: &Value) -> Result<Value> {
    let (exponent, modulus) = (integer::required(exponent)?, integer::required(modulus)?);
    if modulus.is_zero() {
        raise!(ValueError, "pow() 3rd argument cannot be 0");
    }
    let base = integer::required(base)?;
    integer::pay(vm, base.bits(), modulus.bits())?;
    let mut base = base.mod_floor(&modulus);
    if exponent.is_negative() {
        base = inverse(vm, base, &modulus)?;
    }
    let mut result = BigInt::one().mod_floor(&modulus);
    for bit in (0..exponent.bits()).rev() {
        integer::pay(vm, 4 * modulus.bits() + 2048, modulus.bits() + 64)?;
        result = (&result * &result).mod_floor(&modulus);
        if exponent.magnitude().bit(bit) {
            result = (result * &base).mod_floor(&modulus);
        }
    }
    Ok(result.into())
}

fn inverse(vm: &Vm, number: BigInt, modulus: &BigInt) -> Result<BigInt> {
    let (mut low, mut high) = ((number, BigInt::one()), (modulus.abs(), BigInt::ZERO));
    while !high.0.is_zero() {
        integer::pay(vm, modulus.bits() + 256, 1024)?;
        let (times, rest) = low.0.div_mod_floor(&high.0);
        let next = (rest, low.1 - times * &high.1);
        low = std::mem::replace(&mut high, next);
    }
    if !low.0.is_one() {
        raise!(ValueError, "base is not invertible for the given modulus");
    }
    Ok(low.1.mod_floor(modulus))
}

fn round(vm: &Vm, given: Arguments) -> Result<Value> {
    let places = given.optional(1, "ndigits")?.map(integer::clamped).transpose()?;
    match (&given[0], places) {
        (Value::Float(number), None) => float::truncated(number.get().round_ties_even()),
        (Value::Float(number), Some(places @ 0..)) => {
            let rounded = format!("{:.*}", places.min(400) as usize, number.get());
            Ok(rounded.parse().unwrap_or(number.get()).into())
        }
        (Value::Float(_), _) => Err(Error::unsupported("rounding a float to negative places")),
        (number, None | Some(0..)) => integer::plain(number),
        (number, Some(places)) => {
            let places = Value::Int(places.saturating_neg());
            let unit = operators::binary(vm, Operator::Power, &Value::Int(10), &places)?;
            let (number, unit) = (integer::required(number)?, integer::required(&unit)?);
            integer::pay(vm, number.bits(), unit.bits())?;
            let (units, rest) = number.div_mod_floor(&unit);
            let goes_up = rest * 2 + u8::from(units.is_odd()) > *unit;
            Ok(((units + u8::from(goes_up)) * &*unit).into())
        }
    }
}
