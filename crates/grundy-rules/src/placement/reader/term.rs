//! Values that may depend on the position.

use std::rc::Rc;

use super::calls::Closure;
use super::collections::{Collection, Kind, Order};
use super::iteration::{Lazy, Source};
use super::word::Word;
use super::{ALWAYS, Condition, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::value::{Items, Value, compare};

/// An operation is done case by case on at most this many values.
const MOST_CASES: usize = 300;

/// Terms, each with the condition under which it counts.
pub type Guarded = Vec<(Condition, Term)>;

/// A term says nothing about the positions outside the guard under which it was made.
#[derive(Clone)]
pub enum Term {
    /// The same in every position. The rules never change it, and it is no iterator.
    Known(Value),
    Bool(Condition),
    Int(Rc<Word>),
    Collection(Rc<Collection>),
    Function(Rc<Closure>),
    /// A builtin method, and its owner.
    Method(Rc<(Value, Term)>),
    Iterator(Rc<Lazy>),
    /// One of several, none of which is of this kind itself.
    Either(Rc<Guarded>),
}

/// A value, or else a condition on which it depends.
type Settled<T> = std::result::Result<T, Condition>;

impl Term {
    pub const NONE: Self = Self::Known(Value::None);

    /// For a value that others can reach too.
    pub fn shared(value: Value) -> Result<Self> {
        match value {
            Value::Iterator(_) => refuse("an iterator is kept from one call to the next"),
            Value::Bytes(_) => refuse("bytes are not followed"),
            Value::Unbound => refuse("a name may be unset"),
            _ => Ok(Self::Known(value)),
        }
    }

    pub fn bool(condition: Condition) -> Self {
        condition.constant().map_or(Self::Bool(condition), |truth| Self::Known(truth.into()))
    }

    fn as_bool(&self) -> Option<Condition> {
        match self {
            Self::Known(value @ (Value::True | Value::False)) => Some(value.is_true().into()),
            Self::Bool(condition) => Some(*condition),
            _ => None,
        }
    }

    /// Whether it is an integer or a bool.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_))
            || matches!(self, Self::Known(it) if it.is_integer())
    }
}

impl Reader<'_> {
    /// For what the interpreter has just computed. A list, set or iterator that only this holds is
    /// the rules' own.
    pub fn adopted(&mut self, value: Value) -> Result<Term> {
        let kind = match &value {
            Value::List(list) if Rc::strong_count(list) == 1 => Kind::List,
            Value::Set(set) if Rc::strong_count(set) == 1 => Kind::Set,
            Value::Iterator(iterator) if Rc::strong_count(iterator) == 1 => {
                return Ok(Lazy::term(Source::Known(value)));
            }
            _ => return Term::shared(value),
        };
        let entries = self.contents(&Term::Known(value))?.entries;
        Ok(self.collection(kind, Order::Exact, entries))
    }

    /// Whether the two are plainly one and the same.
    pub fn is_same(&self, one: &Term, other: &Term) -> bool {
        match (one, other) {
            (Term::Known(one), Term::Known(other)) => match one {
                _ if std::mem::discriminant(one) != std::mem::discriminant(other) => false,
                Value::None | Value::True | Value::False => true,
                Value::Int(_) | Value::Big(_) | Value::Text(_) => {
                    compare::equal(self.vm, one, other).unwrap_or(false)
                }
                _ => one.address() != 0 && one.address() == other.address(),
            },
            (Term::Int(one), Term::Int(other)) => Rc::ptr_eq(one, other),
            (Term::Collection(one), Term::Collection(other)) => Rc::ptr_eq(one, other),
            (Term::Either(one), Term::Either(other)) => Rc::ptr_eq(one, other),
            _ => false,
        }
    }

    /// One term for several, whose conditions exclude each other.
    pub fn merged(&mut self, mut cases: Guarded) -> Result<Term> {
        if let [(_, only)] = &cases[..] {
            return Ok(only.clone());
        }
        let mut distinct = Guarded::new();
        while let Some((condition, term)) = cases.pop() {
            self.spend(1 + distinct.len() / 4)?;
            if let Term::Either(inner) = &term {
                let inner = inner
                    .iter()
                    .map(|(it, term)| (self.diagrams.and(condition, *it), term.clone()));
                cases.extend(inner);
            } else if let Some(same) = distinct.iter_mut().find(|it| self.is_same(&it.1, &term)) {
                same.0 = self.diagrams.or(same.0, condition);
            } else if condition != NEVER {
                distinct.push((condition, term));
            }
        }
        let all = |is: fn(&Term) -> bool| distinct.iter().all(|(_, term)| is(term));
        match &distinct[..] {
            [] => refuse(UNFOLLOWED),
            [(_, only)] => Ok(only.clone()),
            _ if all(|it| it.as_bool().is_some()) => {
                let each = distinct.iter().filter_map(|(it, term)| Some((*it, term.as_bool()?)));
                Ok(Term::bool(
                    each.fold(NEVER, |rest, (it, truth)| self.diagrams.choose(it, truth, rest)),
                ))
            }
            _ if all(|it| it.is_integer() && it.as_bool().is_none()) => {
                self.merged_words(&distinct)
            }
            _ if all(|it| Kind::of(it) == Some(Kind::Frozen)) => self.merged_sets(&distinct),
            _ if let Some(text) = self.merged_texts(&distinct)? => Ok(text),
            _ if distinct.len() > MOST_CASES => refuse(UNFOLLOWED),
            _ => Ok(Term::Either(distinct.into())),
        }
    }

    /// Does `work` on each of the cases, under its condition.
    pub fn across(
        &mut self,
        cases: &Guarded,
        mut work: impl FnMut(&mut Self, &Term) -> Result<Term>,
    ) -> Result<Term> {
        let mut results = Guarded::new();
        for (condition, term) in cases {
            results.extend(self.when(*condition, |this| Ok((*condition, work(this, term)?)))?);
        }
        self.merged(results)
    }

    /// Does `work` on each choice of values that the terms can have, under the condition for it.
    pub fn by_cases(
        &mut self,
        terms: &[Term],
        mut work: impl FnMut(&mut Self, &[Value]) -> Result<Term>,
    ) -> Result<Term> {
        let (mut waiting, mut results) = (vec![ALWAYS], Guarded::new());
        while let Some(case) = waiting.pop() {
            if results.len() > MOST_CASES {
                return refuse("this depends on too many cells at once");
            }
            self.when(case, |this| {
                match this.values(terms.iter())? {
                    Ok(values) => results.push((case, work(this, &values)?)),
                    Err(it) => waiting.extend([it, !it].map(|side| this.diagrams.and(case, side))),
                }
                Ok(())
            })?;
        }
        self.merged(results)
    }

    /// Its value, which must be the same wherever the guard holds.
    pub fn known(&mut self, term: &Term) -> Result<Value> {
        self.value(term)?.or_else(|_| refuse(UNFOLLOWED))
    }

    fn values<'t>(&mut self, terms: impl Iterator<Item = &'t Term>) -> Result<Settled<Items>> {
        let mut values = Items::new();
        for term in terms {
            match self.value(term)? {
                Ok(value) => values.push(value),
                Err(condition) => return Ok(Err(condition)),
            }
        }
        Ok(Ok(values))
    }

    /// A list comes out as a copy. The lists inside it may be kept in that form, so they are frozen.
    pub fn value(&mut self, term: &Term) -> Result<Settled<Value>> {
        self.spend(1)?;
        Ok(match term {
            Term::Known(value) => Ok(value.clone()),
            Term::Bool(condition) => self.decided(*condition).map(Value::from).ok_or(*condition),
            Term::Int(word) => self.number(word),
            Term::Either(cases) => {
                for (condition, term) in cases.iter() {
                    match self.decided(*condition) {
                        Some(true) => return self.value(term),
                        Some(false) => {}
                        None => return Ok(Err(*condition)),
                    }
                }
                return refuse(UNFOLLOWED);
            }
            Term::Collection(_) => return self.nested(|this| this.collected_value(term)),
            Term::Iterator(lazy) if let Source::Known(value) = lazy.take()? => Ok(value),
            _ => return refuse(UNFOLLOWED),
        })
    }

    fn collected_value(&mut self, term: &Term) -> Result<Settled<Value>> {
        let contents = self.contents(term)?;
        if contents.order != Order::Exact {
            return refuse("the order in a set may matter");
        } else if let Some((condition, _)) = contents.entries.iter().find(|it| it.0 != ALWAYS) {
            return Ok(Err(*condition));
        }
        contents.entries.iter().for_each(|(_, item)| item.freeze());
        let items = match self.values(contents.entries.iter().map(|(_, item)| item))? {
            Ok(items) => items,
            Err(condition) => return Ok(Err(condition)),
        };
        let letter = |item: &Value| {
            if let Value::Text(it) = item { it.as_str().into() } else { String::new() }
        };
        Ok(Ok(match contents.kind {
            Kind::Tuple => Value::tuple(items),
            Kind::List => Value::list(items),
            Kind::Text => items.iter().map(letter).collect::<String>().as_str().into(),
            Kind::Set | Kind::Frozen | Kind::Range => return refuse(UNFOLLOWED),
        }))
    }

    /// Where it counts as true.
    pub fn truth(&mut self, term: &Term) -> Result<Condition> {
        Ok(match term {
            Term::Known(value) => value.is_true().into(),
            Term::Bool(condition) => *condition,
            Term::Int(word) => self.any(word.bits().iter().copied()),
            Term::Collection(_) => {
                let entries = self.contents(term)?.entries;
                self.any(entries.iter().map(|(condition, _)| *condition))
            }
            Term::Either(cases) => {
                let truth = self.across(cases, |this, term| Ok(Term::bool(this.truth(term)?)))?;
                return self.truth(&truth);
            }
            Term::Function(_) | Term::Method(_) | Term::Iterator(_) => ALWAYS,
        })
    }

    /// Later cells lie deeper in a diagram, so it grows cheaply from the last.
    pub fn any(&mut self, conditions: impl DoubleEndedIterator<Item = Condition>) -> Condition {
        conditions.rfold(NEVER, |rest, condition| self.diagrams.or(condition, rest))
    }
}
