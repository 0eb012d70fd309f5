//! The methods of strings.

use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Error, Result, exception, raise};
use crate::machine::Vm;
use crate::value::dict::{self, Dict};
use crate::value::heap::Heap;
use crate::value::iterate::collect;
use crate::value::subscript::Picks;
use crate::value::text::is_space;
use crate::value::{Items, Value, format, integer};

pub static TABLE: &[Builtin] = &[
    builtin("chr", 1, 1, |_, given| {
        let character = integer::clamped(&given[0])?.try_into().ok().and_then(char::from_u32);
        let complaint =
            || exception!(ValueError, "chr() arg not in range(0x110000), or a surrogate");
        character.map(Value::from).ok_or_else(complaint)
    }),
    builtin("ord", 1, 1, |_, given| match &given[0] {
        Value::Bytes(bytes) if let [only] = bytes.borrow().all[..] => Ok(Value::Int(only.into())),
        _ => match given.text(0)?.parse() {
            Ok(character) => Ok(code(character)),
            Err(_) => raise!(TypeError, "ord() expected a character"),
        },
    }),
    builtin("str.join", 2, 2, join),
    builtin("str.format", 1, ANY, |vm, given| {
        format::braces(vm, given.text(0)?, &given[1..], given.keywords)
    })
    .with(&["*"]),
    builtin("str.split", 1, 3, split).with(&["sep", "maxsplit"]),
    builtin("str.splitlines", 1, 1, |vm, given| {
        let text = owner(vm, given)?.replace("\r\n", "\n");
        let is_break =
            |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
        list(vm, text.split_terminator(is_break))
    }),
    builtin("str.partition", 2, 2, |vm, given| partition(vm, given, false)),
    builtin("str.rpartition", 2, 2, |vm, given| partition(vm, given, true)),
    builtin("str.strip", 1, 2, |vm, given| {
        Ok(owner(vm, given)?.trim_matches(junk(vm, given)?).into())
    }),
    builtin("str.lstrip", 1, 2, |vm, given| {
        Ok(owner(vm, given)?.trim_start_matches(junk(vm, given)?).into())
    }),
    builtin("str.rstrip", 1, 2, |vm, given| {
        Ok(owner(vm, given)?.trim_end_matches(junk(vm, given)?).into())
    }),
    builtin("str.removeprefix", 2, 2, |vm, given| {
        Ok(owner(vm, given)?.strip_prefix(given.text(1)?).map_or(given[0].clone(), Value::from))
    }),
    builtin("str.removesuffix", 2, 2, |vm, given| {
        Ok(owner(vm, given)?.strip_suffix(given.text(1)?).map_or(given[0].clone(), Value::from))
    }),
    builtin("str.replace", 3, 4, |vm, given| {
        let (text, old, new) = (owner(vm, given)?, given.text(1)?, given.text(2)?);
        let count = text.matches(old).take(limit(given.get(3))?).count();
        vm.afford(count.saturating_mul(new.len()), 1)?;
        Ok(text.replacen(old, new, count).into())
    }),
    builtin("str.maketrans", 1, 3, translation_table),
    builtin("str.translate", 2, 2, translate),
    builtin("str.find", 2, 4, |vm, given| Ok(find(vm, given, false)?.unwrap_or(Value::Int(-1)))),
    builtin("str.rfind", 2, 4, |vm, given| Ok(find(vm, given, true)?.unwrap_or(Value::Int(-1)))),
    builtin("str.index", 2, 4, |vm, given| find(vm, given, false)?.ok_or_else(not_found)),
    builtin("str.rindex", 2, 4, |vm, given| find(vm, given, true)?.ok_or_else(not_found)),
    builtin("str.count", 2, 4, |vm, given| {
        let part = given.text(1)?;
        Ok(window(vm, given)?.map_or(0, |(_, text)| text.matches(part).count()).into())
    }),
    builtin("str.startswith", 2, 4, |vm, given| {
        has_end(vm, given, |all, end| all.starts_with(end))
    }),
    builtin("str.endswith", 2, 4, |vm, given| has_end(vm, given, |all, end| all.ends_with(end))),
    builtin("str.upper", 1, 1, |vm, given| Ok(ascii(vm, given)?.to_ascii_uppercase().into())),
    builtin("str.lower", 1, 1, |vm, given| Ok(ascii(vm, given)?.to_ascii_lowercase().into())),
    builtin("str.swapcase", 1, 1, |vm, given| {
        let swap = |byte: u8| char::from(if byte.is_ascii_alphabetic() { byte ^ 32 } else { byte });
        Ok(ascii(vm, given)?.bytes().map(swap).collect::<String>().into())
    }),
    builtin("str.isdigit", 1, 1, |vm, given| consists_of(vm, given, |c| c.is_ascii_digit())),
    builtin("str.isalpha", 1, 1, |vm, given| consists_of(vm, given, char::is_alphabetic)),
    builtin("str.isalnum", 1, 1, |vm, given| consists_of(vm, given, char::is_alphanumeric)),
    builtin("str.isspace", 1, 1, |vm, given| consists_of(vm, given, is_space)),
    builtin("str.isupper", 1, 1, |vm, given| Ok((cases(vm, given)? == (true, false)).into())),
    builtin("str.islower", 1, 1, |vm, given| Ok((cases(vm, given)? == (false, true)).into())),
    builtin("str.ljust", 2, 3, |vm, given| justify(vm, given, '<')),
    builtin("str.rjust", 2, 3, |vm, given| justify(vm, given, '>')),
    builtin("str.zfill", 2, 2, |vm, given| {
        let text = given.text(0)?;
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
        Ok(format::pad(vm, sign, digits, '0', '=', integer::count(&given[1])?)?.into())
    }),
];

/// Those of the module `string`.
pub fn constants() -> impl Iterator<Item = (&'static str, Value)> {
    const PRINTABLE: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ\
        !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ \t\n\r\x0b\x0c";
    let constants = [
        ("string.ascii_letters", &PRINTABLE[10..62]),
        ("string.ascii_lowercase", &PRINTABLE[10..36]),
        ("string.ascii_uppercase", &PRINTABLE[36..62]),
        ("string.digits", &PRINTABLE[..10]),
        ("string.hexdigits", "0123456789abcdefABCDEF"),
        ("string.octdigits", &PRINTABLE[..8]),
        ("string.printable", PRINTABLE),
        ("string.punctuation", &PRINTABLE[62..94]),
        ("string.whitespace", &PRINTABLE[94..]),
    ];
    constants.into_iter().map(|(name, text)| (name, text.into()))
}

fn code(character: char) -> Value {
    Value::Int(u32::from(character).into())
}

fn translation_table(vm: &Vm, given: Arguments) -> Result<Value> {
    let table = Heap::mutable(Dict::default());
    if let [only] = given.values {
        let Value::Dict(pairs) = only else {
            raise!(TypeError, "if you give only one argument to maketrans it must be a dict");
        };
        for entry in pairs.borrow().entries() {
            let key = match &entry.key {
                Value::Text(text) if let Ok(character) = text.as_str().parse() => code(character),
                Value::Text(_) => {
                    raise!(ValueError, "string keys in translate table must be of length 1")
                }
                key if key.is_integer() => key.clone(),
                _ => raise!(TypeError, "keys in translate table must be strings or integers"),
            };
            dict::store(vm, &table, &key, entry.value.clone())?;
        }
        return Ok(Value::Dict(table));
    }
    let (old, new) = (owner(vm, given)?, given.text(1)?);
    if given[0].length() != given[1].length() {
        raise!(ValueError, "the first two maketrans arguments must have equal length");
    }
    let dropped = if given.len() == 3 { given.text(2)? } else { "" };
    vm.spend(old.len() + dropped.len())?;
    let pairs = old.chars().zip(new.chars().map(code));
    for (old, new) in pairs.chain(dropped.chars().map(|it| (it, Value::None))) {
        dict::store(vm, &table, &code(old), new)?;
    }
    Ok(Value::Dict(table))
}

fn translate(vm: &Vm, given: Arguments) -> Result<Value> {
    let table = match &given[1] {
        Value::Dict(table) if given[1].type_name() == "dict" => table,
        other => {
            return Err(Error::unsupported(&format!("`translate` by a {}", other.type_name())));
        }
    };
    let mut text = String::new();
    for old in owner(vm, given)?.chars() {
        vm.spend(1)?;
        match dict::lookup(vm, table, &code(old))? {
            None => text.push(old),
            Some(Value::None) => {}
            Some(Value::Text(new)) => vm.append(&mut text, new.as_str())?,
            Some(new) if new.is_integer() => {
                let new = integer::clamped(&new)?.try_into().ok().and_then(char::from_u32);
                let complaint =
                    || exception!(ValueError, "character mapping must be in range(0x110000)");
                text.push(new.ok_or_else(complaint)?);
            }
            Some(_) => raise!(TypeError, "character mapping must return integer, None or str"),
        }
    }
    Ok(text.into())
}

/// Pays for one pass over the string, and for a copy.
fn owner<'a>(vm: &Vm, given: Arguments<'a>) -> Result<&'a str> {
    let text = given.text(0)?;
    vm.afford(text.len(), 1)?;
    vm.spend(text.len() / 8)?;
    Ok(text)
}

/// For what depends on the version of Unicode.
fn ascii<'a>(vm: &Vm, given: Arguments<'a>) -> Result<&'a str> {
    let text = owner(vm, given)?;
    if text.is_ascii() {
        Ok(text)
    } else {
        Err(Error::unsupported("this method on text outside ASCII"))
    }
}

fn consists_of(vm: &Vm, given: Arguments, class: fn(char) -> bool) -> Result<Value> {
    Ok((ascii(vm, given)?.chars().all(class) && given[0].is_true()).into())
}

/// Whether there are capitals, and whether there are small letters.
fn cases(vm: &Vm, given: Arguments) -> Result<(bool, bool)> {
    let text = ascii(vm, given)?;
    Ok((text.contains(char::is_uppercase), text.contains(char::is_lowercase)))
}

fn limit(count: Option<&Value>) -> Result<usize> {
    Ok(count.map_or(Ok(-1), integer::clamped)?.try_into().unwrap_or(usize::MAX))
}

fn junk(vm: &Vm, given: Arguments) -> Result<impl Fn(char) -> bool> {
    let mut characters = None;
    if given.optional(1, "chars")?.is_some() {
        vm.afford(given.text(1)?.len(), 2 * size_of::<char>())?;
        characters.insert(Vec::from_iter(given.text(1)?.chars())).sort_unstable();
    }
    Ok(move |character| match &characters {
        Some(all) => all.binary_search(&character).is_ok(),
        None => is_space(character),
    })
}

fn list<'a>(vm: &Vm, pieces: impl Iterator<Item = &'a str>) -> Result<Value> {
    let items = pieces.map(|piece| vm.spend(1).map(|()| Value::from(piece)));
    Ok(Value::list(items.collect::<Result<Items>>()?))
}

fn join(vm: &Vm, given: Arguments) -> Result<Value> {
    let (separator, mut joined) = (given.text(0)?, String::new());
    for (index, item) in collect(vm, &given[1])?.iter().enumerate() {
        let Value::Text(text) = item else {
            raise!(
                TypeError,
                "sequence item {index}: expected str instance, {} found",
                item.type_name()
            );
        };
        vm.append(&mut joined, if index == 0 { "" } else { separator })?;
        vm.append(&mut joined, text.as_str())?;
    }
    Ok(joined.into())
}

fn split(vm: &Vm, given: Arguments) -> Result<Value> {
    let (mut rest, mut cuts) = (owner(vm, given)?, limit(given.either(2, "maxsplit")?)?);
    match given.optional(1, "sep")? {
        Some(Value::Text(separator)) if separator.length() == 0 => {
            raise!(ValueError, "empty separator")
        }
        Some(Value::Text(separator)) => {
            list(vm, rest.splitn(cuts.saturating_add(1), separator.as_str()))
        }
        Some(other) => raise!(TypeError, "must be str or None, not {}", other.type_name()),
        None => {
            let words = std::iter::from_fn(|| {
                let text = rest.trim_start_matches(is_space);
                let word;
                (word, rest) = text.split_once(is_space).filter(|_| cuts > 0).unwrap_or((text, ""));
                cuts = cuts.saturating_sub(1);
                (!word.is_empty()).then_some(word)
            });
            list(vm, words)
        }
    }
}

fn partition(vm: &Vm, given: Arguments, from_end: bool) -> Result<Value> {
    let (text, separator) = (owner(vm, given)?, given.text(1)?);
    let parts =
        match if from_end { text.rsplit_once(separator) } else { text.split_once(separator) } {
            _ if separator.is_empty() => raise!(ValueError, "empty separator"),
            Some((before, after)) => [before, separator, after],
            None if from_end => ["", "", text],
            None => [text, "", ""],
        };
    Ok(Value::tuple(parts.into_iter().map(Value::from).collect()))
}

/// The part between the optional start and end, after its offset. None if they are out of order.
fn window<'a>(vm: &Vm, given: Arguments<'a>) -> Result<Option<(usize, &'a str)>> {
    let Value::Text(text) = &given.values[0] else { return Err(given.mismatch(0, "str")) };
    vm.spend(text.length() / 16)?;
    let [start, end] = [2, 3].map(|index| given.get(index).unwrap_or(&Value::None));
    let run = |start, end| -> Result<_> {
        Ok(Picks::new([start, end, &Value::None], text.length())?.run().unwrap_or_default())
    };
    let is_past_end = start.is_integer() && integer::count(start)? > text.length();
    let (start, end) = (run(start, &Value::None)?.start, run(&Value::None, end)?.end);
    Ok((start <= end && !is_past_end).then(|| (start, text.between(start, end))))
}

fn find(vm: &Vm, given: Arguments, from_end: bool) -> Result<Option<Value>> {
    let part = given.text(1)?;
    Ok(window(vm, given)?.and_then(|(start, text)| {
        let offset = if from_end { text.rfind(part) } else { text.find(part) }?;
        Some((start + text[..offset].chars().count()).into())
    }))
}

fn not_found() -> Error {
    exception!(ValueError, "substring not found")
}

fn has_end(vm: &Vm, given: Arguments, has: fn(&str, &str) -> bool) -> Result<Value> {
    let ends = if let Value::Tuple(ends) = &given[1] { &ends[..] } else { &given[1..2] };
    let (ends, window) = (Arguments { values: ends, ..given }, window(vm, given)?);
    for index in 0..ends.len() {
        let end = ends.text(index)?;
        vm.spend(1 + end.len() / 64)?;
        if window.is_some_and(|(_, text)| has(text, end)) {
            return Ok(Value::True);
        }
    }
    Ok(Value::False)
}

fn justify(vm: &Vm, given: Arguments, align: char) -> Result<Value> {
    let Ok(fill) = if given.len() == 3 { given.text(2)? } else { " " }.parse() else {
        raise!(TypeError, "The fill character must be exactly one character long");
    };
    Ok(format::pad(vm, "", given.text(0)?, fill, align, integer::count(&given[1])?)?.into())
}
