//! Python's values, with terms for their integers.

use std::rc::Rc;

use grundy_rules::Constant;
use grundy_rules::integer::Shape;
use grundy_rules::ir::{Container, Function, Statement};

use super::Reader;
use crate::Result;
use crate::syntax::{Prop, Relation, Term};

#[derive(Clone)]
pub(super) enum Value<'a> {
    None,
    Int(Term),
    Bool(Prop),
    Text(String),
    /// A tuple or a list.
    Items(Container, Vec<Self>),
    /// Items that can be read only once.
    Iterator(Vec<Self>),
    Sum(Vec<Self>),
    Range(Term, Term, i64),
    /// The elements of these collections, in an unknown order and perhaps with repeats.
    Union(Vec<Self>),
    /// What a comprehension or a function yields. It is run again for each use.
    Deferred(Rc<Deferred<'a>>),
    /// `zeckendorf(n)`.
    Zeckendorf(Term),
    Function(Rc<Closure<'a>>),
    /// A builtin or a module, by its full name.
    Named(String),
    /// One of two values that are of different kinds.
    Choice(Prop, Box<[Self; 2]>),
    /// What is returned where an error is raised instead.
    Unreached,
}

pub(super) struct Closure<'a> {
    pub function: usize,
    pub defaults: Vec<(usize, Value<'a>)>,
    pub captures: Vec<Option<Value<'a>>>,
}

pub(super) struct Deferred<'a> {
    pub body: &'a [Statement],
    pub frame: Frame<'a>,
    /// Whether it can be used only once.
    pub is_generator: bool,
}

/// The variables of a running function. One whose value is not known is `None`.
#[derive(Clone, Default)]
pub(super) struct Frame<'a> {
    pub function: Option<&'a Function>,
    pub locals: Vec<Option<Value<'a>>>,
    pub captures: Vec<Option<Value<'a>>>,
    /// The locals that a closure has copied, and would not see change.
    pub copied: Vec<usize>,
    /// The local that holds the list which the function builds, and whether that has begun.
    pub building: Option<(usize, bool)>,
}

impl<'a> Value<'a> {
    pub fn of(constant: Constant) -> Option<Self> {
        let each = |all: Vec<_>| all.into_iter().map(Self::of).collect::<Option<Vec<_>>>();
        Some(match constant {
            Constant::None => Self::None,
            Constant::Bool(flag) => Self::Bool(flag.into()),
            Constant::Int(number) => Self::Int(number.into()),
            Constant::Tuple(all) => Self::Items(Container::Tuple, each(all)?),
            Constant::List(all) => Self::Items(Container::List, each(all)?),
            Constant::Set(all) => Self::Union(vec![Self::Items(Container::List, each(all)?)]),
            Constant::Range(start, end, stride) => Self::Range(start.into(), end.into(), stride),
            Constant::Text(text) => Self::Text(text),
            Constant::Function { index, defaults, .. } => {
                let defaults = defaults.into_iter().map(|(at, it)| Some((at, Self::of(it)?)));
                let defaults = defaults.collect::<Option<_>>()?;
                Self::Function(Closure { function: index, defaults, captures: Vec::new() }.into())
            }
            Constant::Builtin(name) | Constant::Module(name) => Self::Named(name),
            Constant::Other => return None,
        })
    }

    /// A value of this shape, made of the next terms.
    pub fn shaped(shape: &Shape, terms: &mut impl Iterator<Item = Term>) -> Self {
        match shape {
            Shape::Int => terms.next().map_or(Self::None, Self::Int),
            Shape::Tuple(items) => {
                Self::tuple(items.iter().map(|it| Self::shaped(it, terms)).collect())
            }
        }
    }

    pub fn tuple(items: Vec<Self>) -> Self {
        Self::Items(Container::Tuple, items)
    }

    /// Its integers, if it is a position of this shape as `moves` would yield it.
    pub fn coordinates(self, shape: &Shape) -> Option<Vec<Term>> {
        match shape {
            Shape::Tuple(arguments) if arguments.len() == 1 => self.flattened(&arguments[0]),
            _ => self.flattened(shape),
        }
    }

    fn flattened(self, shape: &Shape) -> Option<Vec<Term>> {
        match (self, shape) {
            (Self::Int(term), Shape::Int) => Some(vec![term]),
            (Self::Items(_, items), Shape::Tuple(shapes)) if items.len() == shapes.len() => {
                let inner =
                    items.into_iter().zip(shapes).map(|(item, shape)| item.flattened(shape));
                Some(inner.collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    /// `moves` may return `None` for no moves.
    pub fn or_empty(self) -> Self {
        match self {
            Self::None => Self::tuple(Vec::new()),
            Self::Choice(test, cases) => Self::Choice(test, cases.map(Self::or_empty).into()),
            other => other,
        }
    }

    pub fn choose(test: &Prop, then: Self, otherwise: Self) -> Self {
        match (test.constant(), then, otherwise) {
            (Some(true), only, _) | (Some(false), _, only) => only,
            (_, only, Self::Unreached) | (_, Self::Unreached, only) => only,
            (_, Self::Int(a), Self::Int(b)) => Self::Int(Term::choose(test.clone(), a, b)),
            (_, Self::Bool(a), Self::Bool(b)) if a == b => Self::Bool(a),
            (_, Self::Bool(a), Self::Bool(b)) => Self::Bool(Prop::choose(test.clone(), a, b)),
            (_, Self::Items(kind, a), Self::Items(other, b))
                if (kind, a.len()) == (other, b.len()) =>
            {
                Self::Items(
                    kind,
                    a.into_iter().zip(b).map(|(a, b)| Self::choose(test, a, b)).collect(),
                )
            }
            (_, then, otherwise) => Self::Choice(test.clone(), Box::new([then, otherwise])),
        }
    }

    /// What `holds` says of whichever value this is.
    pub fn by_cases(&self, holds: &mut dyn FnMut(&Self) -> Result<Prop>) -> Result<Prop> {
        let Self::Choice(test, cases) = self else { return holds(self) };
        Ok(Prop::choose(test.clone(), cases[0].by_cases(holds)?, cases[1].by_cases(holds)?))
    }

    /// Whether it is, or holds, an iterator that one use would drain.
    pub fn is_drained_by_use(&self) -> bool {
        match self {
            Self::Iterator(_) => true,
            Self::Deferred(deferred) => deferred.is_generator,
            Self::Items(_, all) | Self::Union(all) => all.iter().any(Self::is_drained_by_use),
            Self::Choice(_, cases) => cases.iter().any(Self::is_drained_by_use),
            _ => false,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn integer(&self, value: &Value) -> Result<Term> {
        match value {
            Value::Int(term) => Ok(term.clone()),
            Value::Bool(prop) => Ok(prop.clone().indicator()),
            Value::Choice(test, cases) => {
                Ok(Term::choose(test.clone(), self.integer(&cases[0])?, self.integer(&cases[1])?))
            }
            _ => self.refuse("arithmetic on what is no integer"),
        }
    }

    pub(super) fn truth(&self, value: &Value) -> Result<Prop> {
        value.by_cases(&mut |case| match case {
            Value::None => Ok(false.into()),
            Value::Int(term) | Value::Zeckendorf(term) => {
                Ok(term.clone().is(Relation::NotEqual, 0))
            }
            Value::Bool(prop) => Ok(prop.clone()),
            Value::Text(text) => Ok((!text.is_empty()).into()),
            Value::Items(_, items) => Ok((!items.is_empty()).into()),
            _ => self.refuse("a test of whether a collection is empty"),
        })
    }

    pub(super) fn equal(&self, first: &Value, second: &Value) -> Result<Prop> {
        use Value::{Bool, Int, Items, Text};
        let is_plain =
            |it: &Value| matches!(it, Value::None | Int(_) | Bool(_) | Text(_) | Items(..));
        first.by_cases(&mut |a| {
            second.by_cases(&mut |b| match (a, b) {
                (Bool(a), Bool(b)) => Ok(Prop::choose(a.clone(), b.clone(), b.clone().negated())),
                (Int(_) | Bool(_), Int(_) | Bool(_)) => {
                    Ok(self.integer(a)?.is(Relation::Equal, self.integer(b)?))
                }
                (Value::None, Value::None) => Ok(true.into()),
                (Text(a), Text(b)) => Ok((a == b).into()),
                (Items(kind, a), Items(other, b)) if (kind, a.len()) == (other, b.len()) => {
                    let pairs = a.iter().zip(b).map(|(a, b)| self.equal(a, b));
                    Ok(Prop::all(pairs.collect::<Result<Vec<_>>>()?))
                }
                _ if is_plain(a) && is_plain(b) => Ok(false.into()),
                _ => self.refuse("a comparison of collections"),
            })
        })
    }
}
