//! What some loops yield, as a tree of the loops' own shape.

use crate::Result;
use crate::syntax::{Prop, Relation, Term};
use crate::traversal::{Node, Substitution, Syntax};

#[derive(Clone, Debug)]
pub(crate) enum Yields<T> {
    Yield(T),
    When(Prop, Box<Self>),
    /// For each counter from `start` to just before `end`.
    Range {
        counter: String,
        start: Term,
        end: Term,
        body: Box<Self>,
    },
    Each(Vec<Self>),
}

/// The options of a position, each as the coordinates of its independent parts.
pub(crate) type Options = Yields<Vec<Vec<Term>>>;

impl<T> Default for Yields<T> {
    fn default() -> Self {
        Self::Each(Vec::new())
    }
}

impl<T> Yields<T> {
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Each(none) if none.is_empty())
    }

    pub fn each(all: impl IntoIterator<Item = Self>) -> Self {
        let spread = |one| if let Self::Each(inner) = one { inner } else { vec![one] };
        let mut flat: Vec<_> = all.into_iter().flat_map(spread).collect();
        if flat.len() == 1 { flat.remove(0) } else { Self::Each(flat) }
    }

    pub fn when(self, condition: Prop) -> Self {
        match condition {
            _ if self.is_empty() || condition.constant() == Some(false) => Self::default(),
            Prop::All(all) => all.into_iter().rfold(self, Self::when),
            _ => Self::When(condition, self.into()),
        }
    }

    pub fn over(self, counter: String, start: Term, end: Term) -> Self {
        if self.is_empty() { self } else { Self::Range { counter, start, end, body: self.into() } }
    }

    /// With a tree in the place of each thing that is yielded.
    pub fn bind<U>(self, change: &mut dyn FnMut(T) -> Result<Yields<U>>) -> Result<Yields<U>> {
        Ok(match self {
            Self::Yield(one) => change(one)?,
            Self::When(condition, body) => body.bind(change)?.when(condition),
            Self::Range { counter, start, end, body } => {
                body.bind(change)?.over(counter, start, end)
            }
            Self::Each(all) => {
                Yields::each(all.into_iter().map(|it| it.bind(change)).collect::<Result<Vec<_>>>()?)
            }
        })
    }

    /// The statement that something is yielded of which `holds` is true. Nothing is simplified.
    pub fn some(&self, holds: &dyn Fn(&T) -> Prop) -> Prop {
        match self {
            Self::Yield(one) => holds(one),
            Self::When(condition, body) => Prop::All(vec![condition.clone(), body.some(holds)]),
            Self::Range { counter, start, end, body } => {
                let [low, high] = bounds(counter, start, end);
                Prop::Exists(counter.clone(), Prop::All(vec![low, high, body.some(holds)]).into())
            }
            Self::Each(all) => Prop::Any(all.iter().map(|it| it.some(holds)).collect()),
        }
    }

    /// The statement that `holds` is true of all that is yielded. Nothing is simplified.
    pub fn every(&self, holds: &dyn Fn(&T) -> Prop) -> Prop {
        match self {
            Self::Yield(one) => holds(one),
            Self::When(condition, body) => body.every(holds).given([condition.clone()]),
            Self::Range { counter, start, end, body } => Prop::ForAll(
                counter.clone(),
                body.every(holds).given(bounds(counter, start, end)).into(),
            ),
            Self::Each(all) => Prop::All(all.iter().map(|it| it.every(holds)).collect()),
        }
    }

    /// Like [`Self::bind`], but the loops and tests stay exactly as they are.
    pub fn map<U>(&self, change: &dyn Fn(&T) -> Yields<U>) -> Yields<U> {
        match self {
            Self::Yield(one) => change(one),
            Self::When(test, body) => Yields::When(test.clone(), body.map(change).into()),
            Self::Range { counter, start, end, body } => {
                let (counter, start, end) = (counter.clone(), start.clone(), end.clone());
                Yields::Range { counter, start, end, body: body.map(change).into() }
            }
            Self::Each(all) => Yields::Each(all.iter().map(|it| it.map(change)).collect()),
        }
    }

    /// A Lean term of the same shape, made of the `when`, `range`, `or` and `none` of a namespace.
    pub fn built(&self, namespace: &str, one: &dyn Fn(&T) -> String) -> String {
        match self {
            Self::Yield(own) => one(own),
            Self::When(test, body) => {
                format!("({namespace}.when ({test}) {})", body.built(namespace, one))
            }
            Self::Range { counter, start, end, body } => {
                let (start, end, body) =
                    (start.argument(), end.argument(), body.built(namespace, one));
                format!("({namespace}.range {start} {end} fun {counter} => {body})")
            }
            Self::Each(all) => {
                let either = |rest, first| format!("({namespace}.or {first}\n    {rest})");
                let all = all.iter().rev().map(|it| it.built(namespace, one));
                all.reduce(either).unwrap_or_else(|| format!("{namespace}.none"))
            }
        }
    }

    /// All that may be yielded.
    pub fn leaves(&self) -> Vec<&T> {
        match self {
            Self::Yield(one) => vec![one],
            Self::When(_, body) | Self::Range { body, .. } => body.leaves(),
            Self::Each(all) => all.iter().flat_map(Self::leaves).collect(),
        }
    }

    /// Whether `test` is true of anything that may be yielded.
    pub fn has(&self, test: &dyn Fn(&T) -> bool) -> bool {
        self.leaves().into_iter().any(test)
    }
}

/// That a counter is in a range, in the form that `Listing.lean` and `Bounded.lean` expect.
pub(crate) fn bounds(counter: &str, start: &Term, end: &Term) -> [Prop; 2] {
    let counter = || Term::Variable(counter.to_owned());
    [
        Prop::compare(start.clone(), Relation::AtMost, counter()),
        Prop::compare(counter(), Relation::Less, end.clone()),
    ]
}

impl Options {
    /// The files of the library that it relies on.
    pub fn needs(&self) -> Vec<&'static str> {
        let is_itself = |term: &Term| Prop::compare(term.clone(), Relation::Equal, term.clone());
        Node::Prop(&self.some(&|parts| Prop::All(parts.iter().flatten().map(is_itself).collect())))
            .needs()
    }

    pub fn under(&self, change: &mut Substitution) -> Self {
        match self {
            Self::Yield(parts) => Self::Yield(parts.iter().map(|part| change.each(part)).collect()),
            Self::When(test, body) => Self::When(test.under(change), body.under(change).into()),
            Self::Range { counter, start, end, body } => {
                let (start, end) = (start.under(change), end.under(change));
                let (counter, body) = change.binding(counter, |change| body.under(change));
                Self::Range { counter, start, end, body: body.into() }
            }
            Self::Each(all) => Self::Each(all.iter().map(|it| it.under(change)).collect()),
        }
    }
}
