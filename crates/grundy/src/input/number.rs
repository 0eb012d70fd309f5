//! One exact number: `42`, `1_000_000`, `1e18`, `2*10^18+7`, `10**18`.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, Signed, ToPrimitive, Zero};

use super::Text;
use super::fields::refuse_spaced_thousands;
use crate::error::InputError;

/// The longest number, in bits: over 315,000 digits.
const MOST_BITS: u64 = 1 << 20;
pub(crate) const DEEPEST_NESTING: usize = 64;

/// Reads a number, and stops before anything that cannot continue it.
pub(crate) fn integer(text: &mut Text) -> Result<BigInt, InputError> {
    sum(text, 0)
}

/// Reads a number that must not be negative.
pub(crate) fn natural(text: &mut Text) -> Result<BigUint, InputError> {
    let start = *text;
    integer(text)?
        .try_into()
        .map_err(|_| start.until(*text).error("expected a number that is not negative"))
}

/// Reads a count or a limit, in any of the ways that a number can be written.
///
/// ```
/// assert_eq!(grundy::parse_count("10^6").unwrap(), 1_000_000);
/// ```
pub fn parse_count(text: &str) -> Result<u64, InputError> {
    let whole = Text::new(text).trimmed();
    let mut rest = whole;
    let count = natural(&mut rest)?;
    if !rest.is_empty() {
        return Err(whole.expected("one number"));
    }
    count.to_u64().ok_or_else(|| whole.error("expected a number below 2^64"))
}

fn too_large(place: Text) -> InputError {
    place.error("this number is too large: the limit is 2^20 bits, or about 315,000 digits")
}

fn within_limit(value: BigInt, place: Text) -> Result<BigInt, InputError> {
    if value.bits() > MOST_BITS { Err(too_large(place)) } else { Ok(value) }
}

fn sum(text: &mut Text, depth: usize) -> Result<BigInt, InputError> {
    let start = *text;
    let is_negative = text.eat("-");
    let first = product(text, depth)?;
    let mut total = if is_negative { -first } else { first };
    loop {
        if text.eat("+") {
            total += product(text, depth)?;
        } else if text.eat("-") {
            total -= product(text, depth)?;
        } else {
            return within_limit(total, start.until(*text));
        }
    }
}

fn product(text: &mut Text, depth: usize) -> Result<BigInt, InputError> {
    let start = *text;
    let mut total = power(text, depth)?;
    while text.eat("*") {
        total = within_limit(total * power(text, depth)?, start.until(*text))?;
    }
    Ok(total)
}

/// Reads a number with no sum or product outside brackets.
pub(crate) fn power(text: &mut Text, depth: usize) -> Result<BigInt, InputError> {
    let start = *text;
    if depth > DEEPEST_NESTING {
        return Err(text.bump().error(format!("a number may nest at most {DEEPEST_NESTING} deep")));
    }
    let base = atom(text, depth)?;
    if !text.eat("^") && !text.eat("**") {
        return Ok(base);
    }
    let exponent = power(text, depth + 1)?;
    raised(base, &exponent, start.until(*text))
}

fn raised(base: BigInt, exponent: &BigInt, place: Text) -> Result<BigInt, InputError> {
    if exponent.is_negative() {
        return Err(place.error("expected a whole number, found a negative power"));
    }
    if base.bits() > 1 && exponent * (base.bits() - 1) > MOST_BITS.into() {
        return Err(too_large(place));
    }
    within_limit(Pow::pow(base, exponent.magnitude()), place)
}

fn atom(text: &mut Text, depth: usize) -> Result<BigInt, InputError> {
    for (open, close) in [("(", ")"), ("{", "}")] {
        if text.eat(open) {
            let value = sum(text, depth + 1)?;
            return if text.eat(close) {
                Ok(value)
            } else {
                Err(text.expected(&format!("`{close}`")))
            };
        }
    }
    literal(text)
}

/// Digits in one run, which single underscores may group.
fn digits(text: &mut Text) -> Result<String, InputError> {
    let mut digits = String::new();
    loop {
        let group = text.eat_while(|character| character.is_ascii_digit());
        if group.is_empty() {
            return Err(text.expected("a number"));
        }
        digits.extend(group.chars());
        if !text.eat("_") {
            return Ok(digits);
        }
    }
}

fn decimal(digits: &str, place: Text) -> Result<BigInt, InputError> {
    if digits.len() as u64 > MOST_BITS / 3 {
        return Err(too_large(place));
    }
    let small = digits.parse::<u64>().map(BigInt::from);
    small.or_else(|_| digits.parse()).map_err(|_| place.expected("a number"))
}

/// Reads a number with no operator.
pub(crate) fn literal(text: &mut Text) -> Result<BigInt, InputError> {
    let start = *text;
    refuse_spaced_thousands(start)?;
    let whole = digits(text)?;
    let has_point = text.chars().nth(1).is_some_and(|next| next.is_ascii_digit()) && text.eat(".");
    let fraction = if has_point { digits(text)? } else { String::new() };
    let has_exponent = ["e+", "E+", "e", "E"].iter().any(|marker| text.eat(marker));
    let exponent = if has_exponent { digits(text)? } else { String::new() };
    let place = start.until(*text);
    if !has_point && !has_exponent {
        return decimal(&whole, place);
    }
    if fraction.len() == 3 && !has_exponent {
        let message = format!("`{}` could be {whole}{fraction} or a decimal fraction", place.raw());
        return Err(place
            .error(message)
            .help(format!("write {whole}{fraction} or {whole}_{fraction}")));
    }
    let scale = if has_exponent {
        raised(10.into(), &decimal(&exponent, place)?, place)?
    } else {
        BigInt::one()
    };
    let divisor = raised(10.into(), &fraction.len().into(), place)?;
    let (value, remainder) = (decimal(&(whole + &fraction), place)? * scale).div_rem(&divisor);
    if remainder.is_zero() { Ok(value) } else { Err(place.expected("a whole number")) }
}
