//! The methods of `bytes` and `bytearray`. Most are those of strings or lists, on a copy.

use super::{Arguments, Builtin, builtin, lists, texts};
use crate::error::{Error, Result, raise};
use crate::machine::Vm;
use crate::value::bytes::{self, Bytes};
use crate::value::heap::Mutable;
use crate::value::{Value, copied, integer};

pub static TABLE: &[Builtin] = &[
    builtin("bytes", 0, 2, |vm, given| new(vm, given, false)).with(&["encoding"]),
    builtin("bytearray", 0, 2, |vm, given| new(vm, given, true)).with(&["encoding"]),
    builtin("str.encode", 1, 2, |vm, given| Ok(Bytes::value(encoded(vm, given)?, false)))
        .with(&["encoding"]),
    builtin("bytes.decode", 1, 2, |vm, given| {
        let all = bytes::exactly(vm, &given[0])?;
        check_encoding(given, &all)?;
        Ok(String::from_utf8_lossy(&all).as_ref().into())
    })
    .with(&["encoding"]),
    builtin("bytes.count", 2, 4, |vm, given| search(vm, given, "str.count")),
    builtin("bytes.find", 2, 4, |vm, given| search(vm, given, "str.find")),
    builtin("bytes.rfind", 2, 4, |vm, given| search(vm, given, "str.rfind")),
    builtin("bytes.index", 2, 4, |vm, given| search(vm, given, "str.index")),
    builtin("bytes.replace", 3, 4, |vm, given| as_text(vm, &given, 3, "str.replace")),
    builtin("bytearray.copy", 1, 1, |vm, given| new(vm, given, true)),
    builtin("bytearray.append", 2, 2, |_, given| {
        let byte = bytes::byte(&given[1])?;
        owner(&given)?.edit(|bytes| bytes.all.push(byte));
        Ok(Value::None)
    }),
    builtin("bytearray.extend", 2, 2, |vm, given| {
        let more = bytes::collect(vm, &given[1])?;
        owner(&given)?.edit(|bytes| bytes.all.extend(more));
        Ok(Value::None)
    }),
    builtin("bytearray.pop", 1, 2, |vm, given| as_list(vm, given, "list.pop")),
    builtin("bytearray.insert", 3, 3, |vm, given| as_list(vm, given, "list.insert")),
    builtin("bytearray.remove", 2, 2, |vm, given| as_list(vm, given, "list.remove")),
    builtin("bytearray.reverse", 1, 1, |vm, given| as_list(vm, given, "list.reverse")),
    builtin("bytearray.clear", 1, 1, |vm, given| as_list(vm, given, "list.clear")),
];

fn owner<'a>(given: &Arguments<'a>) -> Result<&'a Mutable<Bytes>> {
    match &given.values[0] {
        Value::Bytes(bytes) if bytes.borrow().is_mutable => Ok(bytes),
        _ => Err(given.mismatch(0, "bytearray")),
    }
}

fn new(vm: &Vm, given: Arguments, is_mutable: bool) -> Result<Value> {
    let all = match (given.first(), given.either(1, "encoding")?) {
        (Some(Value::Text(_)), Some(_)) => encoded(vm, given)?,
        (Some(Value::Text(_)), None) => raise!(TypeError, "string argument without an encoding"),
        (_, Some(_)) => raise!(TypeError, "encoding without a string argument"),
        (None, _) => Vec::new(),
        (Some(count), _) if count.is_integer() => {
            if integer::clamped(count)? < 0 {
                raise!(ValueError, "negative count");
            }
            vm.afford(integer::count(count)?, 1)?;
            vec![0; integer::count(count)?]
        }
        (Some(iterable), _) => bytes::collect(vm, iterable)?,
    };
    Ok(Bytes::value(all, is_mutable))
}

fn encoded(vm: &Vm, given: Arguments) -> Result<Vec<u8>> {
    let all = given.text(0)?.as_bytes();
    vm.afford(all.len(), 1)?;
    check_encoding(given, all).map(|()| all.to_vec())
}

/// The usual encodings agree on ASCII.
fn check_encoding(given: Arguments, all: &[u8]) -> Result<()> {
    let is_usual = given.either(1, "encoding")?.is_none_or(|name| {
        let usual = ["ascii", "latin-1", "latin1", "utf-8", "utf8"];
        matches!(name, Value::Text(name) if usual.iter().any(|it| it.eq_ignore_ascii_case(name.as_str())))
    });
    if is_usual && all.is_ascii() {
        Ok(())
    } else {
        Err(Error::unsupported("an encoding other than ASCII"))
    }
}

fn call(vm: &Vm, name: &str, values: &[Value]) -> Result<Value> {
    let method = lists::TABLE.iter().chain(texts::TABLE).find(|method| method.name == name);
    method.expect("the name is that of a method").call(vm, values, &[])
}

fn as_list(vm: &Vm, given: Arguments, method: &str) -> Result<Value> {
    bytes::as_list(vm, owner(&given)?, |list| {
        let mut values = copied(&given);
        values[0] = list.clone();
        call(vm, method, &values)
    })
}

/// What is sought may be one byte, as an integer.
fn search(vm: &Vm, given: Arguments, method: &str) -> Result<Value> {
    let mut values = copied(&given);
    if values[1].is_integer() {
        values[1] = Bytes::value(vec![bytes::byte(&values[1])?], false);
    }
    as_text(vm, &values, 2, method)
}

/// The first `count` arguments are bytes.
fn as_text(vm: &Vm, given: &[Value], count: usize, method: &str) -> Result<Value> {
    let mut values = copied(given);
    for value in &mut values[..count] {
        *value = String::from_iter(bytes::exactly(vm, value)?.into_iter().map(char::from)).into();
    }
    Ok(match (call(vm, method, &values)?, &given[0]) {
        (Value::Text(text), Value::Bytes(owner)) => {
            owner.borrow().with(text.as_str().chars().map(|it| it as u8).collect())
        }
        (other, _) => other,
    })
}
