//! Immutable Python values that can leave the interpreter.

use std::fmt;

use num_bigint::BigInt;

use crate::encoding::MOST_NESTING;
use crate::error::{Error, Result};
use crate::machine::Vm;
use crate::value::heap::{Charge, Heap};
use crate::value::iterate::collect;
use crate::value::set::Set;
use crate::value::{Bits, Items, Value, float, repr};

/// An argument or a result of a rule. It prints as Python's `repr` does.
///
/// ```
/// use grundy_rules::Datum;
///
/// let datum = Datum::Tuple(vec![Datum::Int(3.into()), Datum::Text("++".into())]);
/// assert_eq!(datum.to_string(), "(3, '++')");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer.
    Int(BigInt),
    /// The bits of a float.
    Float(u64),
    /// A string.
    Text(String),
    /// A tuple.
    Tuple(Vec<Datum>),
    /// A frozenset, in ascending order by this type's `Ord`.
    Set(Vec<Datum>),
}

impl Datum {
    /// Lists come out as tuples, and sets as frozensets.
    pub(crate) fn of(vm: &Vm, value: &Value) -> Result<Self> {
        Self::nested(vm, value, 0, &mut Vec::new())
    }

    fn nested(vm: &Vm, value: &Value, depth: usize, charges: &mut Vec<Charge>) -> Result<Self> {
        let mut parts = || -> Result<Vec<Self>> {
            if depth >= MOST_NESTING {
                return Err(Error::new(format!("a result may nest at most {MOST_NESTING} deep")));
            }
            let items = collect(vm, value)?;
            let inner: usize = items.iter().map(outside_bytes).sum();
            charges.push(Charge::new(inner + items.len() * size_of::<Self>()));
            vm.afford(inner / 16 + items.len(), 16)?;
            items
                .iter()
                .map(|item| vm.nested(|| Self::nested(vm, item, depth + 1, charges)))
                .collect()
        };
        Ok(match value {
            Value::None => Self::None,
            Value::False | Value::True => Self::Bool(value.is_true()),
            Value::Int(number) => Self::Int((*number).into()),
            Value::Big(number) => Self::Int(BigInt::clone(number)),
            Value::Float(Bits(bits)) => Self::Float(*bits),
            Value::Text(text) => Self::Text(text.as_str().to_owned()),
            Value::Tuple(_) | Value::List(_) => Self::Tuple(parts()?),
            Value::Set(_) | Value::Frozen(_) => {
                let mut parts = parts()?;
                parts.sort_unstable();
                Self::Set(parts)
            }
            _ => {
                return Err(Error::unsupported(&format!("a result of type {}", value.type_name())));
            }
        })
    }

    pub(crate) fn value(&self, vm: &Vm) -> Result<Value> {
        let values = |parts: &[Self]| -> Result<Items> {
            parts.iter().map(|part| vm.nested(|| part.value(vm))).collect()
        };
        Ok(match self {
            Self::None => Value::None,
            Self::Bool(truth) => (*truth).into(),
            Self::Int(number) => number.clone().into(),
            Self::Float(bits) => Value::Float(Bits(*bits)),
            Self::Text(text) => text.as_str().into(),
            Self::Tuple(parts) => Value::tuple(values(parts)?),
            Self::Set(parts) => {
                Value::Frozen(Heap::mutable(Set::from_values(vm, &values(parts)?)?))
            }
        })
    }
}

fn outside_bytes(value: &Value) -> usize {
    match value {
        Value::Big(number) => (number.bits() / 8) as usize,
        Value::Text(text) => text.as_str().len(),
        _ => 0,
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (opening, parts, closing) = match self {
            Self::None => return formatter.write_str("None"),
            Self::Bool(truth) => return formatter.write_str(if *truth { "True" } else { "False" }),
            Self::Int(number) => return write!(formatter, "{number}"),
            Self::Float(bits) => return formatter.write_str(&float::repr(f64::from_bits(*bits))),
            Self::Text(text) => return formatter.write_str(&repr::quoted(text)),
            Self::Tuple(parts) => ("(", parts, if parts.len() == 1 { ",)" } else { ")" }),
            Self::Set(parts) if parts.is_empty() => ("frozenset(", parts, ")"),
            Self::Set(parts) => ("frozenset({", parts, "})"),
        };
        formatter.write_str(opening)?;
        for (index, part) in parts.iter().enumerate() {
            formatter.write_str(if index == 0 { "" } else { ", " })?;
            part.fmt(formatter)?;
        }
        formatter.write_str(closing)
    }
}
