//! The builtins, the methods and the modules, in tables by full name: `len`, `list.pop`,
//! `math.gcd`. A method takes its owner as its first argument.

mod attribute;
mod builtin;
mod builtins;
mod bytes;
pub mod collections;
mod combinatorics;
mod copy;
pub mod dicts;
pub mod functools;
mod grundy;
mod iterators;
mod itertools;
pub mod lists;
mod math;
mod numbers;
mod operator;
mod ordered;
pub mod sets;
mod texts;

use std::f64::consts;

use crate::error::{Error, exception};
use crate::value::Value;
pub use attribute::Attribute;
pub use builtin::Builtin;
use builtin::{ANY, Arguments, builtin};

pub static MODULES: [&str; 12] = [
    "bisect",
    "collections",
    "copy",
    "functools",
    "grundy",
    "heapq",
    "itertools",
    "math",
    "operator",
    "string",
    "sys",
    "typing",
];

pub const TYPES: [&str; 12] = [
    "bool",
    "int",
    "float",
    "str",
    "tuple",
    "list",
    "set",
    "frozenset",
    "dict",
    "range",
    "bytes",
    "bytearray",
];

/// What `from typing import *` binds. By name, anything can be imported from there.
const HINTS: &str = "Any Callable Dict FrozenSet Generator Iterable Iterator List Optional \
    Sequence Set Tuple Union NamedTuple TYPE_CHECKING TypeVar cast";

/// Python's other builtins, without the exceptions that end in `Error` or `Warning`.
const MISSING_BUILTINS: &str = "aiter anext ascii breakpoint classmethod compile complex \
    copyright credits delattr dir eval exec exit getattr globals hasattr help id input issubclass \
    license locals memoryview object open property quit setattr slice staticmethod super vars \
    BaseException BaseExceptionGroup Ellipsis Exception ExceptionGroup GeneratorExit \
    KeyboardInterrupt NotImplemented StopAsyncIteration StopIteration SystemExit";

pub fn functions() -> impl Iterator<Item = &'static Builtin> {
    let tables = [
        builtins::TABLE,
        bytes::TABLE,
        collections::TABLE,
        combinatorics::TABLE,
        copy::TABLE,
        dicts::TABLE,
        functools::TABLE,
        grundy::TABLE,
        iterators::TABLE,
        itertools::TABLE,
        lists::TABLE,
        math::TABLE,
        numbers::TABLE,
        operator::TABLE,
        ordered::TABLE,
        sets::TABLE,
        texts::TABLE,
    ];
    tables.into_iter().flatten()
}

fn entries() -> impl Iterator<Item = (&'static str, Value)> {
    let constants = [
        ("math.pi", consts::PI.into()),
        ("math.e", consts::E.into()),
        ("math.tau", consts::TAU.into()),
        ("math.inf", f64::INFINITY.into()),
        ("math.nan", f64::NAN.into()),
        ("sys.maxsize", Value::Int(i64::MAX)),
        // It serves only for `print(..., file=sys.stderr)`.
        ("sys.stderr", type_hint()),
        ("typing.TYPE_CHECKING", Value::False),
    ];
    functions()
        .map(|builtin| (builtin.name, Value::Builtin(builtin)))
        .chain(constants)
        .chain(texts::constants())
}

/// What a name means when the file does not assign it.
pub fn builtin_named(name: &str) -> Option<Value> {
    functions().find(|builtin| builtin.name == name).map(Value::Builtin)
}

/// The error for a global that has no value.
pub fn undefined(name: &str) -> Error {
    let is_special = ["Error", "Warning", "__"].iter().any(|end| name.ends_with(end));
    if is_special || MISSING_BUILTINS.split(' ').any(|missing| missing == name) {
        return Error::unsupported(&format!("`{name}`"));
    }
    exception!(NameError, "name '{name}' is not defined")
}

/// A module, or anything in the tables.
pub fn find(full_name: &str) -> Option<Value> {
    let module = MODULES.iter().find(|&&module| module == full_name).map(Value::Module);
    module
        .or_else(|| entries().find(|(name, _)| *name == full_name).map(|(_, value)| value))
        .or_else(|| full_name.starts_with("typing.").then(type_hint))
}

pub fn members(module: &str) -> Vec<&'static str> {
    if module == "typing" {
        return HINTS.split(' ').collect();
    }
    let names = entries().filter_map(|(name, _)| name.rsplit_once('.'));
    let mut members: Vec<_> = names.filter(|name| name.0 == module).map(|name| name.1).collect();
    members.sort_unstable();
    members
}

pub fn module_with(member: &str) -> Option<&'static str> {
    MODULES.into_iter().find(|module| members(module).contains(&member))
}

/// Whether anything but a module has an attribute of this name.
pub fn is_method(name: &str) -> bool {
    let mut names = functions().filter_map(|builtin| builtin.name.rsplit_once('.'));
    names.any(|(owner, member)| member == name && !MODULES.contains(&owner))
}

pub fn is_type(builtin: &Builtin) -> bool {
    TYPES.contains(&builtin.name)
}

/// Stands for every type hint. It can be subscripted, and nothing else.
pub fn type_hint() -> Value {
    Value::Module(&MODULES[MODULES.len() - 1])
}

pub fn is_generic_type(value: &Value) -> bool {
    match value {
        Value::Module(name) => **name == "typing",
        Value::Builtin(builtin) => {
            matches!(builtin.name, "tuple" | "list" | "set" | "frozenset" | "dict" | "type")
                || builtin.name.starts_with("collections.")
        }
        _ => false,
    }
}
