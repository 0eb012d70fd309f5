//! The builtins that neither iterate lazily nor compute with numbers.

use std::cmp::Ordering;

use super::attribute::base;
use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Error, Result, exception, raise};
use crate::ir::Operator;
use crate::machine::Vm;
use crate::value::iterate::{Iter, collect};
use crate::value::{Items, Object, Value, compare, format, hash, operators, repr, sort};

pub static TABLE: &[Builtin] = &[
    builtin("len", 1, 1, |_, given| match (given[0].length(), &given[0]) {
        (Some(length), _) => Ok(length.into()),
        // The limit is that of a 64-bit Python on every target.
        (_, Value::Range(range)) => match i64::try_from(range.length()) {
            Ok(length) => Ok(Value::Int(length)),
            Err(_) => raise!(OverflowError, "Python int too large to convert to C ssize_t"),
        },
        (_, other) => raise!(TypeError, "object of type '{}' has no len()", other.type_name()),
    }),
    builtin("min", 1, ANY, |vm, given| extreme(vm, given, Ordering::Less))
        .with(&["key", "default"]),
    builtin("max", 1, ANY, |vm, given| extreme(vm, given, Ordering::Greater))
        .with(&["key", "default"]),
    builtin("sum", 1, 2, |vm, given| match given.either(1, "start")? {
        Some(Value::Text(_)) => {
            raise!(TypeError, "sum() can't sum strings [use ''.join(seq) instead]")
        }
        start => match fold(vm, Operator::Add, start.unwrap_or(&Value::Int(0)), &given[0])? {
            Value::Float(_) if vm.machine.is_for_newer_python => {
                Err(Error::unsupported("the `sum` of floats as Python 3.12 rounds it"))
            }
            total => Ok(total),
        },
    })
    .with(&["start"]),
    builtin("any", 1, 1, |vm, given| Ok(finds(vm, &given[0], true)?.into())),
    builtin("all", 1, 1, |vm, given| Ok((!finds(vm, &given[0], false)?).into())),
    builtin("sorted", 1, 1, |vm, given| {
        let mut items = collect(vm, &given[0])?;
        sort::sort(vm, &mut items, given.option("key"), given.flag("reverse"))?;
        Ok(Value::list(items))
    })
    .with(&["key", "reverse"]),
    builtin("tuple", 0, 1, |vm, given| match given.first() {
        Some(tuple @ Value::Tuple(_)) => Ok(tuple.clone()),
        _ => Ok(Value::tuple(elements(vm, given)?)),
    }),
    builtin("list", 0, 1, |vm, given| Ok(Value::list(elements(vm, given)?))),
    builtin("bool", 0, 1, |_, given| Ok(given.first().is_some_and(Value::is_true).into())),
    builtin("str", 0, 3, |vm, given| match given.first() {
        _ if given.len() > 1 => {
            Err(Error::unsupported("`str` with an encoding").help("use `decode`"))
        }
        Some(value) => Ok(repr::text(vm, value)?.into()),
        None => Ok("".into()),
    }),
    builtin("repr", 1, 1, |vm, given| Ok(repr::repr(vm, &given[0])?.into())),
    builtin("format", 1, 2, |vm, given| {
        let specification = if given.len() == 2 { given.text(1)? } else { "" };
        Ok(format::format(vm, &given[0], specification)?.into())
    }),
    builtin("hash", 1, 1, |vm, given| Ok(Value::Int(hash::hash(vm, &given[0])? as i64))),
    builtin("isinstance", 2, 2, |vm, given| Ok(is_instance(vm, &given[0], &given[1])?.into())),
    builtin("type", 1, 3, |_, given| {
        if given.len() > 1 {
            return Err(Error::unsupported("making a class"));
        }
        let name = given[0].type_name();
        let class = super::functions().find(|class| class_name(class) == Some(name));
        class.map(Value::Builtin).ok_or_else(|| Error::unsupported(&format!("the type {name}")))
    }),
    builtin("callable", 1, 1, |_, given| {
        let is_wrapper =
            matches!(given[0].as_object(), Some(Object::Partial(..) | Object::Cached(_)));
        Ok((is_wrapper || matches!(given[0], Value::Function(_) | Value::Builtin(_))).into())
    }),
    builtin("print", 0, ANY, print).with(&["sep", "end", "file", "flush"]),
    builtin("typing.cast", 2, 2, |_, given| Ok(given[1].clone())),
    builtin("typing.TypeVar", 1, ANY, |_, _| Ok(super::type_hint())).with(&["*"]),
    builtin("sys.setrecursionlimit", 1, 1, |_, _| Ok(Value::None)),
];

#[inline]
fn elements(vm: &Vm, given: Arguments) -> Result<Items> {
    given.first().map_or(Ok(Items::new()), |iterable| collect(vm, iterable))
}

pub fn fold(vm: &Vm, operator: Operator, start: &Value, iterable: &Value) -> Result<Value> {
    let mut total = start.clone();
    Iter::new(iterable)?.each(vm, |item| {
        total.set(operators::binary(vm, operator, &total, &item)?);
        Ok(())
    })?;
    Ok(total)
}

fn finds(vm: &Vm, iterable: &Value, truth: bool) -> Result<bool> {
    let mut elements = Iter::new(iterable)?;
    while let Some(element) = elements.next(vm)? {
        if element.is_true() == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

fn extreme(vm: &Vm, given: Arguments, better: Ordering) -> Result<Value> {
    if let ([Value::Int(first), Value::Int(second)], []) = (given.values, given.keywords) {
        return Ok(Value::Int(if second.cmp(first) == better { *second } else { *first }));
    }
    let (name, symbol) = if better.is_lt() { ("min", "<") } else { ("max", ">") };
    let (key, default) = (given.option("key"), given.keyword("default"));
    let mut best: Option<(Value, Value)> = None;
    let consider = |item: Value| {
        let rank = key.map_or_else(|| Ok(item.copy()), |key| vm.call(key, &[item.copy()]))?;
        match &best {
            Some((_, record)) if compare::order(vm, &rank, record, symbol)? != Some(better) => {}
            _ => best = Some((item, rank)),
        }
        Ok(())
    };
    match given.values {
        [iterable] => Iter::new(iterable)?.each(vm, consider)?,
        _ if default.is_some() => {
            raise!(
                TypeError,
                "Cannot specify a default for {name}() with multiple positional arguments"
            )
        }
        values => values.iter().map(Value::copy).try_for_each(consider)?,
    }
    let found = best.map(|(item, _)| item).or_else(|| default.cloned());
    found.ok_or_else(|| exception!(ValueError, "{name}() arg is an empty sequence"))
}

fn class_name(class: &Builtin) -> Option<&'static str> {
    let name = class.name.strip_prefix("collections.").filter(|name| *name != "namedtuple");
    name.or(class.name.strip_prefix("grundy.").filter(|name| matches!(*name, "Sum" | "Score")))
        .or(super::is_type(class).then_some(class.name))
}

fn is_instance(vm: &Vm, value: &Value, class: &Value) -> Result<bool> {
    match class {
        Value::Builtin(class) if let Some(name) = class_name(class) => {
            Ok(name == value.type_name() || name == base(value.type_name()))
        }
        Value::Tuple(classes) => classes.iter().try_fold(false, |found, class| {
            Ok(found || vm.nested(|| is_instance(vm, value, class))?)
        }),
        Value::Function(_) | Value::Builtin(_) | Value::Module(_) => {
            Err(Error::unsupported("`isinstance` with anything but plain types"))
        }
        _ => raise!(TypeError, "isinstance() arg 2 must be a type, a tuple of types, or a union"),
    }
}

fn print(vm: &Vm, given: Arguments) -> Result<Value> {
    let setting = |name, default: &str| {
        given.option(name).map_or(Ok(default.to_owned()), |value| repr::text(vm, value))
    };
    let (separator, mut line) = (setting("sep", " ")?, String::new());
    for (index, value) in given.iter().enumerate() {
        vm.append(&mut line, if index == 0 { "" } else { &separator })?;
        vm.append(&mut line, &repr::printed(vm, value)?)?;
    }
    vm.append(&mut line, &setting("end", "\n")?)?;
    // A write takes about as long as this many steps.
    vm.spend(200)?;
    if !vm.machine.is_quiet.get() {
        crate::printing::write(&line);
    }
    Ok(Value::None)
}
