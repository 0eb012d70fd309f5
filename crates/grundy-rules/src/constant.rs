//! Snapshots of globals, for code that reads the rules without running them.

use crate::library;
use crate::value::Value;

/// A snapshot is [`Constant::Other`] beyond this depth, or beyond so many values in all.
const MOST_DEPTH: usize = 32;
const MOST_VALUES: usize = 1 << 23;

/// What a global holds once the module has run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer that fits.
    Int(i64),
    /// A tuple.
    Tuple(Vec<Constant>),
    /// A list.
    List(Vec<Constant>),
    /// A set or a frozenset, in the order of iteration.
    Set(Vec<Constant>),
    /// The start, the stop and the step.
    Range(i64, i64, i64),
    /// A string.
    Text(String),
    /// A function that captures nothing, perhaps under a cache.
    Function {
        /// Its place among the program's functions.
        index: usize,
        /// The defaults of the parameters at these indices.
        defaults: Vec<(usize, Constant)>,
        /// Whether it is under a cache, so that equal calls give one and the same object.
        is_cached: bool,
    },
    /// By its full name: `range`, `math.gcd`, `grundy.Sum`.
    Builtin(String),
    /// A module.
    Module(String),
    /// Anything else, or nothing.
    Other,
}

impl Constant {
    /// A module or one of its members, by its full name.
    ///
    /// ```
    /// use grundy_rules::Constant;
    ///
    /// assert_eq!(Constant::import("math.gcd"), Constant::Builtin("math.gcd".into()));
    /// assert_eq!(Constant::import("math.pi"), Constant::Other);
    /// ```
    pub fn import(full_name: &str) -> Self {
        Self::of(&library::find(full_name).unwrap_or_default())
    }

    pub(crate) fn of(value: &Value) -> Self {
        Self::limited(value, 0, &mut MOST_VALUES.clone()).unwrap_or(Self::Other)
    }

    fn limited(value: &Value, depth: usize, allowance: &mut usize) -> Option<Self> {
        *allowance = allowance.checked_sub(1).filter(|_| depth <= MOST_DEPTH)?;
        let mut part = |value: &Value| Self::limited(value, depth + 1, allowance);
        Some(match (value, value.uncached()) {
            (_, Value::Function(closure)) if closure.cells.is_empty() => {
                let defaults = closure.defaults.iter();
                let defaults = defaults.map(|(index, value)| Some((*index, part(value)?)));
                Self::Function {
                    index: closure.function,
                    defaults: defaults.collect::<Option<_>>()?,
                    is_cached: value.as_object().is_some(),
                }
            }
            (Value::None, _) => Self::None,
            (Value::False | Value::True, _) => Self::Bool(value.is_true()),
            (Value::Int(number), _) => Self::Int(*number),
            (Value::Tuple(items), _) => Self::Tuple(items.iter().map(part).collect::<Option<_>>()?),
            (Value::List(items), _) => {
                Self::List(items.borrow().iter().map(part).collect::<Option<_>>()?)
            }
            (Value::Set(set) | Value::Frozen(set), _) => {
                Self::Set(set.borrow().keys().map(part).collect::<Option<_>>()?)
            }
            (Value::Range(range), _) => {
                Self::Range(range.start.small()?, range.stop.small()?, range.step.small()?)
            }
            (Value::Text(text), _) => {
                *allowance = allowance.checked_sub(text.length() / 8)?;
                Self::Text(text.as_str().to_owned())
            }
            (Value::Builtin(builtin), _) => Self::Builtin(builtin.name.to_owned()),
            (Value::Module(name), _) => Self::Module(name.to_string()),
            _ => Self::Other,
        })
    }
}
