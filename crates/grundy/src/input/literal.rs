//! Python literals, as positions of a rule file.

use grundy_rules::Datum;

use super::fields::{is_separator, refuse_thousands};
use super::{Text, integer};
use crate::error::InputError;

const DEEPEST_NESTING: usize = 64;

/// Reads all of `text` as values. A list is a tuple, and a word that is no literal is a string,
/// since the shell takes its quotes away.
pub(crate) fn literals(text: Text) -> Result<Vec<Datum>, InputError> {
    literals_with_strings(text, &|_| false)
}

/// The same, but at the places that `is_string` picks, a word that starts like a number is a string.
pub(crate) fn literals_with_strings(
    mut text: Text,
    is_string: &dyn Fn(usize) -> bool,
) -> Result<Vec<Datum>, InputError> {
    let mut values = Vec::new();
    loop {
        let gap = text.eat_while(is_separator);
        if text.is_empty() {
            return Ok(values);
        }
        if gap.chars().filter(|character| !character.is_whitespace()).count()
            > usize::from(!values.is_empty())
        {
            return Err(gap.error("a value is missing at this separator"));
        }
        let start = text;
        if is_string(values.len()) {
            let word = text.eat_while(|character| !is_separator(character));
            if starts_like_a_number(word) && !has_marks(word) {
                values.push(Datum::Text(word.folded()));
                continue;
            }
            text = start;
        }
        refuse_thousands(text)?;
        let value = literal(&mut text, 0).and_then(|value| {
            if text.peek().is_none_or(is_separator) {
                Ok(value)
            } else {
                Err(text.expected("a space or a comma"))
            }
        });
        values.push(value.or_else(|error| {
            text = start;
            let word = text.eat_while(|character| !is_separator(character));
            let is_mistyped = has_marks(word)
                || starts_like_a_number(word)
                || (word.raw().contains('.') && word.folded().parse::<f64>().is_ok());
            if is_mistyped || word.raw() == "+" {
                Err(error)
            } else {
                Ok(Datum::Text(word.raw().to_owned()))
            }
        })?);
    }
}

fn has_marks(word: Text) -> bool {
    word.chars().any(|character| "()[]{}'\"".contains(character))
}

fn starts_like_a_number(word: Text) -> bool {
    word.chars().find(|&character| character != '-').is_some_and(|first| first.is_ascii_digit())
}

fn literal(text: &mut Text, depth: usize) -> Result<Datum, InputError> {
    if depth > DEEPEST_NESTING {
        return Err(text
            .bump()
            .error(format!("a position may nest at most {DEEPEST_NESTING} deep")));
    }
    let words = [("None", Datum::None), ("True", Datum::Bool(true)), ("False", Datum::Bool(false))];
    if let Some((_, value)) = words.into_iter().find(|(word, _)| text.eat(word)) {
        return Ok(value);
    }

    Ok(match text.peek() {
        _ if text.eat("frozenset()") => Datum::Set(Vec::new()),
        _ if text.eat("frozenset({") => Datum::Set(sequence(text, "})", depth)?.0),
        _ if text.eat("{") => Datum::Set(sequence(text, "}", depth)?.0),
        _ if text.eat("[") => Datum::Tuple(sequence(text, "]", depth)?.0),
        _ if text.eat("(") => match sequence(text, ")", depth)? {
            (mut items, false) if items.len() == 1 => items.remove(0),
            (items, _) => Datum::Tuple(items),
        },
        Some('\'' | '"') => Datum::Text(string(text)?),
        _ => number(text)?,
    })
}

/// The items up to `close`, and whether there was a comma.
fn sequence(text: &mut Text, close: &str, depth: usize) -> Result<(Vec<Datum>, bool), InputError> {
    let (mut items, mut has_comma) = (Vec::new(), false);
    loop {
        text.skip_spaces();
        if text.eat(close) {
            return Ok((items, has_comma));
        }
        if text.is_empty() {
            return Err(text.expected(&format!("`{close}`")));
        }
        items.push(literal(text, depth + 1)?);
        if text.peek().is_some_and(|next| !is_separator(next) && !close.starts_with(next)) {
            return Err(text.expected(&format!("a comma or `{close}`")));
        }
        text.skip_spaces();
        has_comma |= text.eat(",");
    }
}

fn number(text: &mut Text) -> Result<Datum, InputError> {
    let mut rest = *text;
    let word = rest.eat_while(|character| !is_separator(character) && !")]}".contains(character));
    let typed = word.folded();
    let digits = typed.trim_start_matches('-');
    if digits.len() > 1
        && digits.starts_with('0')
        && digits.chars().all(|digit| digit.is_ascii_digit())
    {
        return Err(word
            .error("this could be a number or a string")
            .help(format!("drop the leading zeros, or write \"'{typed}'\"")));
    }
    let prefixed = [("0b", 2), ("0o", 8), ("0x", 16)].into_iter().find_map(|(prefix, base)| {
        num_bigint::BigInt::parse_bytes(
            typed.strip_prefix(prefix).filter(|digits| digits.len() < 1 << 18)?.as_bytes(),
            base,
        )
    });
    let Some(value) = prefixed.map(Datum::Int).or_else(|| float(word)) else {
        return integer(text).map(Datum::Int);
    };
    *text = rest;
    Ok(value)
}

/// The word as a float, unless it is to be read exactly, as `1e+18` and `1.5e18` are. A whole number
/// stays a float only where nothing is lost, and it is written as Python writes it: `2.0`.
fn float(word: Text) -> Option<Datum> {
    let (typed, mut rest) = (word.folded(), word);
    let float = typed.parse::<f64>().ok().filter(|_| typed.contains(['.', 'e', 'E']))?;
    let datum = Datum::Float(float.to_bits());
    let is_whole = integer(&mut rest).is_ok() && rest.is_empty();
    let could_be_thousands = typed.split_once('.').is_some_and(|(whole, fraction)| {
        let is_group = fraction.len() == 3 && fraction.bytes().all(|digit| digit.is_ascii_digit());
        is_group && fraction.ends_with('0') && !matches!(whole, "" | "-" | "0" | "-0")
    });
    let is_float = if is_whole {
        !typed.contains(['e', 'E']) && datum.to_string() == typed
    } else {
        // Past 2^53 a float has no fraction, and may be another number than was typed.
        float.abs() < (1u64 << 53) as f64 && !could_be_thousands
    };
    is_float.then_some(datum)
}

fn string(text: &mut Text) -> Result<String, InputError> {
    let opening = text.bump();
    let mut content = String::new();
    loop {
        let piece = text.bump();
        match piece.raw() {
            "" => return Err(opening.error("this string has no closing quote")),
            raw if piece.peek() == opening.peek()
                && (raw.is_ascii() || !opening.raw().is_ascii()) =>
            {
                return Ok(content);
            }
            "\\" => content.push(
                escaped(text)
                    .ok_or_else(|| piece.until(*text).error("this escape is not known"))?,
            ),
            raw => content.push_str(raw),
        }
    }
}

fn escaped(text: &mut Text) -> Option<char> {
    let digits = match text.bump().peek()? {
        'n' => return Some('\n'),
        't' => return Some('\t'),
        'r' => return Some('\r'),
        same @ ('\\' | '\'' | '"') => return Some(same),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        _ => return None,
    };
    (0..digits)
        .try_fold(0, |code, _| Some(16 * code + text.bump().peek()?.to_digit(16)?))
        .and_then(char::from_u32)
}
