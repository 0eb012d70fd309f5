//! Finds `value.name`.

use crate::error::{Error, Result, raise};
use crate::value::Value;

/// Python gives these types no method that the library has only for other types.
const COMPLETE: [&str; 12] = [
    "NoneType",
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
    "generator",
];

/// Everything in the library that has one name, by its owner.
pub struct Attribute {
    pub name: String,
    candidates: Vec<(&'static str, Value)>,
}

/// The type whose methods this one has too.
pub fn base(type_name: &str) -> &str {
    match type_name {
        "bool" => "int",
        "Counter" | "defaultdict" => "dict",
        other => other,
    }
}

impl Attribute {
    pub fn new(name: &str) -> Self {
        let matches = super::entries().filter_map(|(full_name, value)| {
            Some((full_name.strip_suffix(name)?.strip_suffix('.')?, value))
        });
        let candidates = matches.chain([("typing", super::type_hint())]).collect();
        Self { name: name.to_owned(), candidates }
    }

    /// The member, and whether it is a method that wants `value` as its first argument.
    pub fn of(&self, value: &Value) -> Result<(&Value, bool)> {
        let (owner, is_method) = match value {
            Value::Module(name) => (**name, false),
            Value::Builtin(builtin) => (builtin.name, false),
            _ => (value.type_name(), true),
        };
        let member = |owner| self.candidates.iter().find(|candidate| candidate.0 == owner);
        // The methods that leave a set as it is are listed once, under `frozenset`.
        let inherited = || {
            member(match owner {
                "set" => "frozenset",
                "bytearray" => "bytes",
                _ => base(owner),
            })
        };
        match member(owner).or_else(inherited) {
            Some((_, member)) => {
                Ok((member, is_method && !matches!(&*self.name, "fromkeys" | "maketrans")))
            }
            None if is_method && COMPLETE.contains(&owner) && super::is_method(&self.name) => {
                raise!(AttributeError, "'{owner}' object has no attribute '{}'", self.name)
            }
            None => Err(Error::unsupported(&format!("`{owner}.{}`", self.name))),
        }
    }
}
