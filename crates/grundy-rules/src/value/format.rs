//! Format specifications, as f-strings, `format`, `str.format` and `%` use them.

use num_traits::Signed;

use super::{Keyword, Value, float, integer, repr};
use crate::error::{Error, Result, raise};
use crate::machine::Vm;

/// The most that Rust's formatter is asked for.
const MOST_PRECISION: usize = 1000;

/// Takes the next character if it is one of `choices`.
fn take(text: &mut &str, choices: &str) -> Option<char> {
    let first = text.chars().next().filter(|&first| choices.contains(first))?;
    *text = &text[1..];
    Some(first)
}

fn take_number(text: &mut &str) -> Option<usize> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    *text = rest;
    (!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX))
}

pub fn format(vm: &Vm, value: &Value, specification: &str) -> Result<String> {
    if specification.is_empty() {
        return repr::text(vm, value);
    }
    let unsupported =
        || Error::unsupported(&format!("the format {specification:?} for {}", value.type_name()));
    let mut characters = specification.chars();
    let fill = characters.next().filter(|_| characters.as_str().starts_with(['<', '>', '^', '=']));
    let mut rest = if fill.is_some() { characters.as_str() } else { specification };
    let (align, sign) = (take(&mut rest, "<>^="), take(&mut rest, "+- "));
    let (alternate, zeros) = (take(&mut rest, "#").is_some(), take(&mut rest, "0").is_some());
    let (width, separator) = (take_number(&mut rest).unwrap_or(0), take(&mut rest, ",_"));
    let precision = take(&mut rest, ".").map(|_| take_number(&mut rest));
    let precision = precision.map(|digits| digits.ok_or_else(unsupported)).transpose()?;
    let fill = fill.unwrap_or(if zeros { '0' } else { ' ' });

    if let (Value::Text(text), "" | "s", None, None) = (value, rest, sign, separator) {
        let shown = text.between(0, precision.unwrap_or(usize::MAX).min(text.length()));
        return pad(vm, "", shown, fill, align.unwrap_or('<'), width);
    }
    let (is_negative, mut digits, mut prefix) = match (integer::big(value), rest, precision) {
        (Some(number), "" | "d", None) => {
            (number.is_negative(), integer::decimal(vm, &number.abs())?, String::new())
        }
        (Some(number), "b" | "o" | "x" | "X", None) if separator.is_none() => {
            vm.spend(number.bits() as usize / 16)?;
            let digits = match rest {
                "b" => format!("{:b}", number.magnitude()),
                "o" => format!("{:o}", number.magnitude()),
                "x" => format!("{:x}", number.magnitude()),
                _ => format!("{:X}", number.magnitude()),
            };
            (number.is_negative(), digits, if alternate { format!("0{rest}") } else { "".into() })
        }
        _ if value.is_number() && !alternate && precision.unwrap_or(0) <= MOST_PRECISION => {
            let number = float::required(value)?;
            let digits = float_digits(number.abs(), rest, precision).ok_or_else(unsupported)?;
            (number.is_sign_negative() && !number.is_nan(), digits, String::new())
        }
        _ => return Err(unsupported()),
    };
    let align = align.unwrap_or(if zeros { '=' } else { '>' });
    if let Some(separator) = separator {
        if (fill, align) == ('0', '=') {
            return Err(unsupported());
        }
        let whole = digits.bytes().take_while(u8::is_ascii_digit).count();
        (1..whole).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, separator));
    }
    if let Some(sign) = if is_negative { Some('-') } else { sign.filter(|&sign| sign != '-') } {
        prefix.insert(0, sign);
    }
    pad(vm, &prefix, &digits, fill, align, width)
}

fn float_digits(size: f64, kind: &str, precision: Option<usize>) -> Option<String> {
    let places = precision.unwrap_or(6);
    let digits = match kind {
        "" if precision.is_none() => float::repr(size),
        "f" => format!("{size:.places$}"),
        "%" => format!("{:.places$}%", size * 100.0),
        "e" if size.is_finite() => {
            let text = format!("{size:.places$e}");
            let (mantissa, exponent) = float::split_exponent(&text);
            format!("{mantissa}e{exponent:+03}")
        }
        _ => return None,
    };
    Some(digits.to_lowercase())
}

/// Alignment `=` puts the fill between the prefix and the body.
pub fn pad(
    vm: &Vm,
    prefix: &str,
    body: &str,
    fill: char,
    align: char,
    width: usize,
) -> Result<String> {
    let missing = width.saturating_sub(prefix.len() + body.chars().count());
    vm.afford(missing.saturating_add(body.len()), fill.len_utf8())?;
    let (before, between) = match align {
        '<' => (0, 0),
        '^' => (missing / 2, 0),
        '=' => (0, missing),
        _ => (missing, 0),
    };
    let fill = |count| fill.to_string().repeat(count);
    Ok([&fill(before), prefix, &fill(between), body, &fill(missing - before - between)].concat())
}

/// `template.format(*values, **keywords)`.
pub fn braces(vm: &Vm, template: &str, values: &[Value], keywords: &[Keyword]) -> Result<Value> {
    let (mut out, mut rest, mut automatic) = (String::new(), template, 0..);
    while let Some(brace) = rest.find(['{', '}']) {
        vm.append(&mut out, &rest[..brace])?;
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            out.push_str(&rest[..1]);
            rest = &rest[2..];
            continue;
        }
        let Some((field, after)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'))
        else {
            raise!(ValueError, "Single '{}' encountered in format string", &rest[..1]);
        };
        let (name, specification) = field.split_once(':').unwrap_or((field, ""));
        let (name, is_repr) = name.strip_suffix("!r").map_or((name, false), |name| (name, true));
        if field.contains('{') || name.contains(['.', '[', '!']) {
            return Err(Error::unsupported("this field of `format`").help("use an f-string"));
        }
        let value = match if name.is_empty() { automatic.next() } else { name.parse().ok() } {
            Some(index) => values.get::<usize>(index),
            None => keywords.iter().find(|(key, _)| **key == *name).map(|(_, value)| value),
        };
        let Some(value) = value else {
            raise!(IndexError, "no argument for the field {{{field}}}")
        };
        let value = if is_repr { repr::repr(vm, value)?.into() } else { value.clone() };
        vm.append(&mut out, &format(vm, &value, specification)?)?;
        rest = after;
    }
    vm.append(&mut out, rest)?;
    Ok(out.into())
}

/// `template % operand`.
pub fn percent(vm: &Vm, template: &str, operand: &Value) -> Result<Value> {
    let mut values = match operand {
        Value::Tuple(values) => values.iter(),
        _ => std::slice::from_ref(operand).iter(),
    };
    let (mut out, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        vm.append(&mut out, before)?;
        rest = after;
        if take(&mut rest, "%").is_some() {
            out.push('%');
            continue;
        }
        let flags: String = std::iter::from_fn(|| take(&mut rest, "-0+")).collect();
        let width = take_number(&mut rest).map_or(String::new(), |width| width.to_string());
        let precision = take(&mut rest, ".").map(|_| take_number(&mut rest).unwrap_or(0));
        let precision = precision.map_or(String::new(), |digits| format!(".{digits}"));
        let Some(kind) = take(&mut rest, "srdxXofe") else {
            return Err(Error::unsupported("this `%` format").help("use an f-string"));
        };
        let Some(value) = values.next() else {
            raise!(TypeError, "not enough arguments for format string");
        };
        let value = match (kind, value) {
            ('s', _) => repr::text(vm, value)?.into(),
            ('r', _) => repr::repr(vm, value)?.into(),
            ('d', Value::Float(number)) => float::truncated(number.get())?,
            _ => value.clone(),
        };
        let is_text = matches!(kind, 's' | 'r');
        let align = match flags.contains('-') {
            true => "<",
            false if flags.contains('0') && !is_text => "0=",
            false => ">",
        };
        let sign = if flags.contains('+') && !is_text { "+" } else { "" };
        let kind = if is_text { 's' } else { kind };
        let piece = format(vm, &value, &format!("{align}{sign}{width}{precision}{kind}"))?;
        vm.append(&mut out, &piece)?;
    }
    if values.next().is_some() {
        raise!(TypeError, "not all arguments converted during string formatting");
    }
    vm.append(&mut out, rest)?;
    Ok(out.into())
}
