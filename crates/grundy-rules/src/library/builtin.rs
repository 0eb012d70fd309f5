//! A function written in Rust, and its arguments.

use std::ops::Deref;

use crate::error::{Error, Result, exception, raise};
use crate::machine::Vm;
use crate::value::{Keyword, Value};

/// No limit on the number of arguments.
pub const ANY: usize = usize::MAX;

type Body = fn(&Vm, Arguments) -> Result<Value>;

pub struct Builtin {
    pub name: &'static str,
    /// The fewest and the most arguments by position.
    arity: (usize, usize),
    /// `*` accepts every keyword.
    keywords: &'static [&'static str],
    body: Body,
}

pub const fn builtin(name: &'static str, least: usize, most: usize, body: Body) -> Builtin {
    Builtin { name, arity: (least, most), keywords: &[], body }
}

impl Builtin {
    pub const fn with(self, keywords: &'static [&'static str]) -> Self {
        Self { keywords, ..self }
    }

    #[inline]
    pub fn call(&self, vm: &Vm, values: &[Value], keywords: &[Keyword]) -> Result<Value> {
        if values.len() < self.arity.0 || values.len() > self.arity.1 || !keywords.is_empty() {
            self.check(values.len(), keywords)?;
        }
        // Whatever a builtin does with a long integer takes at least a pass over it.
        for value in values {
            match value {
                Value::Big(number) => vm.spend((number.bits() / 1024) as usize)?,
                Value::Range(range) => range.pay(vm)?,
                _ => {}
            }
        }
        (self.body)(vm, Arguments { values, keywords })
    }

    fn check(&self, given: usize, keywords: &[Keyword]) -> Result<()> {
        let (name, (least, most)) = (self.name, self.arity);
        for (keyword, _) in keywords {
            if self.keywords != ["*"] && !self.keywords.contains(&&**keyword) {
                return Err(Error::unsupported(&format!("the keyword `{keyword}` of {name}()")));
            }
        }
        let owner = usize::from(!super::MODULES.iter().any(|module| name.starts_with(module)));
        let owner = if name.contains('.') { owner.min(given) } else { 0 };
        let (bound, expected) = match given {
            _ if given < least => ("at least", least - owner),
            _ if given > most => ("at most", most - owner),
            _ => return Ok(()),
        };
        let plural = if expected == 1 { "" } else { "s" };
        raise!(
            TypeError,
            "{name} expected {bound} {expected} argument{plural}, got {}",
            given - owner
        )
    }
}

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub values: &'a [Value],
    pub keywords: &'a [Keyword],
}

impl<'a> Arguments<'a> {
    pub fn keyword(self, name: &str) -> Option<&'a Value> {
        self.keywords.iter().find(|(keyword, _)| **keyword == *name).map(|(_, value)| value)
    }

    /// A keyword for which `None` means that it is not given.
    pub fn option(self, name: &str) -> Option<&'a Value> {
        self.keyword(name).filter(|value| !value.is_none())
    }

    pub fn flag(self, name: &str) -> bool {
        self.keyword(name).is_some_and(Value::is_true)
    }

    /// An argument that can be given by position or by name.
    pub fn either(self, index: usize, name: &str) -> Result<Option<&'a Value>> {
        match (self.values.get(index), self.keyword(name)) {
            (Some(_), Some(_)) => raise!(TypeError, "got multiple values for argument '{name}'"),
            (placed, named) => Ok(placed.or(named)),
        }
    }

    /// As [`either`](Self::either), where `None` means that it is not given.
    pub fn optional(self, index: usize, name: &str) -> Result<Option<&'a Value>> {
        Ok(self.either(index, name)?.filter(|value| !value.is_none()))
    }

    pub fn required(self, index: usize, name: &str) -> Result<&'a Value> {
        self.either(index, name)?
            .ok_or_else(|| exception!(TypeError, "missing required argument '{name}'"))
    }

    pub fn text(self, index: usize) -> Result<&'a str> {
        match &self.values[index] {
            Value::Text(text) => Ok(text.as_str()),
            _ => Err(self.mismatch(index, "str")),
        }
    }

    pub fn mismatch(self, index: usize, expected: &str) -> Error {
        exception!(TypeError, "must be {expected}, not {}", self.values[index].type_name())
    }
}

impl Deref for Arguments<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.values
    }
}
