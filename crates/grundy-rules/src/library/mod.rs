//! The builtins, the methods and the modules, in tables by full name: `len`, `list.pop`,
//! `math.gcd`. A method takes its owner as its first argument.

mod attribute;
mod builtin;
mod builtins;
pub mod collections;
mod combinatorics;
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

use crate::value::Value;
pub use attribute::Attribute;
pub use builtin::Builtin;
use builtin::{ANY, Arguments, builtin};

pub static MODULES: [&str; 10] = [
    "bisect",
    "collections",
    "functools",
    "grundy",
    "heapq",
    "itertools",
    "math",
    "operator",
    "sys",
    "typing",
];

pub const TYPES: [&str; 10] =
    ["bool", "int", "float", "str", "tuple", "list", "set", "frozenset", "dict", "range"];

/// What `from typing import *` binds. By name, anything can be imported from there.
const HINTS: &str = "Any Callable Dict FrozenSet Generator Iterable Iterator List Optional \
    Sequence Set Tuple Union";

pub fn functions() -> impl Iterator<Item = &'static Builtin> {
    let tables = [
        builtins::TABLE,
        collections::TABLE,
        combinatorics::TABLE,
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
    functions().map(|builtin| (builtin.name, Value::Builtin(builtin))).chain(constants)
}

/// What a name means when the file does not assign it.
pub fn builtin_named(name: &str) -> Option<Value> {
    functions().find(|builtin| builtin.name == name).map(Value::Builtin)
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
            matches!(builtin.name, "tuple" | "list" | "set" | "frozenset" | "dict")
        }
        _ => false,
    }
}
