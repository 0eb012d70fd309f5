//! The module `math`.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Float, One, Signed, ToPrimitive, Zero};

use super::builtins::fold;
use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Error, Result, exception, raise};
use crate::ir::Operator;
use crate::machine::Vm;
use crate::value::{Value, elementary, float, integer};

pub static TABLE: &[Builtin] = &[
    builtin("math.gcd", 0, ANY, |vm, given| {
        given.iter().try_fold(Value::Int(0), |all, next| gcd(vm, &all, next))
    }),
    builtin("math.lcm", 0, ANY, |vm, given| {
        given.iter().try_fold(Value::Int(1), |all, next| {
            let divisor = integer::required(&gcd(vm, &all, next)?)?.into_owned().max(BigInt::one());
            let factor = integer::required(next)?.abs() / divisor;
            integer::binary(vm, Operator::Multiply, &*integer::required(&all)?, &factor)
        })
    }),
    builtin("math.isqrt", 1, 1, |vm, given| match given[0] {
        Value::Int(number @ 0..) => Ok(Value::Int(number.isqrt())),
        _ => Ok(isqrt(vm, &natural(&given[0], "isqrt() argument must be nonnegative")?)?.into()),
    }),
    builtin("math.factorial", 1, 1, |vm, given| {
        let n = natural(&given[0], "factorial() not defined for negative values")?;
        falling(vm, &n, &n, false)
    }),
    builtin("math.comb", 2, 2, |vm, given| choices(vm, &given[0], &given[1], true)),
    builtin("math.perm", 1, 2, |vm, given| {
        choices(vm, &given[0], given.optional(1, "k")?.unwrap_or(&given[0]), false)
    }),
    builtin("math.prod", 1, 1, |vm, given| {
        fold(vm, Operator::Multiply, given.keyword("start").unwrap_or(&Value::Int(1)), &given[0])
    })
    .with(&["start"]),
    builtin("math.floor", 1, 1, |_, given| whole(&given[0], f64::floor)),
    builtin("math.ceil", 1, 1, |_, given| whole(&given[0], f64::ceil)),
    builtin("math.trunc", 1, 1, |_, given| whole(&given[0], f64::trunc)),
    builtin("math.sqrt", 1, 1, |_, given| real(given, f64::sqrt)),
    builtin("math.fabs", 1, 1, |_, given| real(given, f64::abs)),
    builtin("math.exp", 1, 1, |_, given| real(given, elementary::exp)),
    builtin("math.sin", 1, 1, |_, given| real(given, f64::sin)),
    builtin("math.cos", 1, 1, |_, given| real(given, f64::cos)),
    builtin("math.tan", 1, 1, |_, given| real(given, f64::tan)),
    builtin("math.atan", 1, 1, |_, given| real(given, f64::atan)),
    builtin("math.log2", 1, 1, |_, given| Ok(logarithm(&given[0], elementary::log2)?.into())),
    builtin("math.log10", 1, 1, |_, given| Ok(logarithm(&given[0], elementary::log10)?.into())),
    builtin("math.log", 1, 2, |_, given| {
        let base = given.get(1).map_or(Ok(1.0), |base| logarithm(base, elementary::ln))?;
        let result = float::binary(Operator::Divide, logarithm(&given[0], elementary::ln)?, base)?;
        Ok(result.unwrap_or_default().into())
    }),
    builtin("math.pow", 2, 2, |_, given| {
        Ok(float::power(float::required(&given[0])?, float::required(&given[1])?)?.into())
    }),
    builtin("math.copysign", 2, 2, |_, given| {
        Ok(float::required(&given[0])?.copysign(float::required(&given[1])?).into())
    }),
    builtin("math.hypot", 0, ANY, |_, given| {
        Ok(hypot(&given.iter().map(float::required).collect::<Result<Vec<_>>>()?)?.into())
    }),
    builtin("math.isinf", 1, 1, |_, given| Ok(float::required(&given[0])?.is_infinite().into())),
    builtin("math.isnan", 1, 1, |_, given| Ok(float::required(&given[0])?.is_nan().into())),
    builtin("math.isfinite", 1, 1, |_, given| Ok(float::required(&given[0])?.is_finite().into())),
    builtin("math.isclose", 2, 2, |_, given| {
        let setting = |name, default| given.keyword(name).map_or(Ok(default), float::required);
        let (a, b) = (float::required(&given[0])?, float::required(&given[1])?);
        let slack =
            (setting("rel_tol", 1e-9)? * a.abs().max(b.abs())).max(setting("abs_tol", 0.0)?);
        Ok((a == b || a.is_finite() && b.is_finite() && (a - b).abs() <= slack).into())
    })
    .with(&["rel_tol", "abs_tol"]),
];

pub fn natural(value: &Value, complaint: &str) -> Result<BigInt> {
    let number = integer::required(value)?.into_owned();
    if number.is_negative() { Err(exception!(ValueError, "{complaint}")) } else { Ok(number) }
}

fn gcd(vm: &Vm, left: &Value, right: &Value) -> Result<Value> {
    if let (Value::Int(left), Value::Int(right)) = (left, right)
        && let Ok(divisor) = left.unsigned_abs().gcd(&right.unsigned_abs()).try_into()
    {
        return Ok(Value::Int(divisor));
    }
    let (mut left, mut right) = (integer::required(left)?.abs(), integer::required(right)?.abs());
    while !right.is_zero() {
        integer::pay(vm, left.bits().saturating_sub(right.bits()) + 1024, right.bits())?;
        left %= &right;
        std::mem::swap(&mut left, &mut right);
    }
    Ok(left.into())
}

/// One step of Newton's method from the root of the upper half, so the budget is heard in between.
fn isqrt(vm: &Vm, number: &BigInt) -> Result<BigInt> {
    if number.bits() < 4096 {
        integer::pay(vm, 8 * number.bits(), number.bits())?;
        return Ok(number.sqrt());
    }
    let shift = number.bits() / 4 - 1;
    let estimate = isqrt(vm, &(number >> (2 * shift)))? << shift;
    integer::pay(vm, number.bits(), estimate.bits())?;
    let mut root: BigInt = (number / &estimate + estimate) >> 1;
    while &root * &root > *number {
        root -= 1;
    }
    Ok(root)
}

fn choices(vm: &Vm, n: &Value, k: &Value, are_unordered: bool) -> Result<Value> {
    let n = natural(n, "n must be a non-negative integer")?;
    let k = natural(k, "k must be a non-negative integer")?;
    if k > n {
        return Ok(Value::Int(0));
    }
    falling(vm, &n, &if are_unordered { (&n - &k).min(k) } else { k }, are_unordered)
}

/// `n (n - 1) ... (n - k + 1)`, divided by `k!` if asked.
fn falling(vm: &Vm, n: &BigInt, k: &BigInt, divides: bool) -> Result<Value> {
    let mut product = BigInt::one();
    for index in 0..k.to_u64().unwrap_or(u64::MAX) {
        integer::pay(vm, product.bits() + 256, n.bits() + 512)?;
        product *= n - index;
        if divides {
            product /= index + 1;
        }
        integer::check_bits(product.bits())?;
    }
    Ok(product.into())
}

fn whole(number: &Value, round: fn(f64) -> f64) -> Result<Value> {
    if number.is_integer() {
        return integer::plain(number);
    }
    float::truncated(round(float::required(number)?))
}

fn real(given: Arguments, function: fn(f64) -> f64) -> Result<Value> {
    let argument = float::required(&given[0])?;
    let result = function(argument);
    if result.is_nan() && !argument.is_nan() {
        raise!(ValueError, "math domain error");
    } else if result.is_infinite() && argument.is_finite() {
        raise!(OverflowError, "math range error");
    }
    Ok(result.into())
}

fn logarithm(number: &Value, log: fn(f64) -> f64) -> Result<f64> {
    let (number, exponent) = match (float::required(number), number) {
        (Err(_), Value::Big(big)) => {
            let mantissa = float::quotient(big, &(BigInt::one() << big.bits()))?;
            if mantissa == 1.0 { (0.5, big.bits() + 1) } else { (mantissa, big.bits()) }
        }
        (number, _) => (number?, 0),
    };
    if number <= 0.0 {
        raise!(ValueError, "math domain error");
    }
    Ok(if exponent == 0 { log(number) } else { log(number) + log(2.0) * exponent as f64 })
}

/// CPython does not use the C library's. It sums exact halves of the squares with compensation,
/// then corrects the root once, and the last bit can decide a move.
fn hypot(coordinates: &[f64]) -> Result<f64> {
    let largest = coordinates.iter().fold(0.0, |largest, each| each.abs().max(largest));
    if largest.is_finite() && coordinates.iter().any(|each| each.is_nan()) {
        return Ok(f64::NAN);
    } else if largest.is_infinite() || largest == 0.0 || coordinates.len() == 1 {
        return Ok(largest);
    } else if largest.is_subnormal() {
        return Err(Error::unsupported("`hypot` of subnormal numbers"));
    }
    let scale = float::scaled(1.0, -i64::from(largest.integer_decode().1) - 53);
    let halves = |x: f64| {
        let spread = x * 134_217_729.0;
        let high = spread - (spread - x);
        (high, x - high)
    };
    let (mut sum, mut errors) = (1.0, [0.0; 3]);
    let add = |sum: &mut f64, error: &mut f64, term: f64| {
        let before = std::mem::replace(sum, *sum + term);
        *error += (before - *sum) + term;
    };
    for coordinate in coordinates {
        let (high, low) = halves(coordinate.abs() * scale);
        add(&mut sum, &mut errors[0], high * high);
        add(&mut sum, &mut errors[1], 2.0 * high * low);
        errors[2] += low * low;
    }
    let root = (sum - 1.0 + (errors[0] + errors[1] + errors[2])).sqrt();
    let (high, low) = halves(root);
    for (error, term) in errors.iter_mut().zip([high * high, 2.0 * high * low, low * low]) {
        add(&mut sum, error, -term);
    }
    let residue = sum - 1.0 + (errors[0] + errors[1] + errors[2]);
    Ok((root + residue / (2.0 * root)) / scale)
}
