//! Terms and propositions over the integers. Statements are made of these, and proofs read them.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::Arc;

use grundy_formula::Function;
use grundy_proof::Automaton;
use grundy_rules::integer::Binary;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// An integer, with Python's meaning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Number(BigInt),
    /// By its name in Lean.
    Variable(String),
    /// Never a comparison.
    Binary(Binary, Box<[Term; 2]>),
    If(Box<Prop>, Box<[Term; 2]>),
    Call(Function, Vec<Term>),
    /// An element of a table, or 0 if there is none.
    Table(Vec<i64>, Box<Term>),
    /// What an automaton gives for these numbers.
    Automaton(Arc<Automaton>, Vec<Term>),
    Apply(Rc<Definition<Term>>, Vec<Term>),
}

/// A proposition. Lists of operands nest to the right, as they do in Lean.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Prop {
    Compare(Relation, Box<[Term; 2]>),
    Not(Box<Prop>),
    /// `True` if there are none.
    All(Vec<Prop>),
    /// `False` if there are none.
    Any(Vec<Prop>),
    Implies(Box<[Prop; 2]>),
    Exists(String, Box<Prop>),
    ForAll(String, Box<Prop>),
    Apply(Rc<Definition<Prop>>, Vec<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A `def` whose arguments are integers. Its body has no other free variables.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Definition<T> {
    pub name: String,
    pub arguments: Vec<String>,
    pub body: T,
}

impl Relation {
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

impl From<i64> for Term {
    fn from(number: i64) -> Self {
        Self::Number(number.into())
    }
}

impl From<bool> for Prop {
    fn from(holds: bool) -> Self {
        if holds { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }
}

pub(crate) fn variables(names: &[String]) -> Vec<Term> {
    names.iter().cloned().map(Term::Variable).collect()
}

/// These methods work out whatever is constant. The variants themselves change nothing.
impl Term {
    /// Its value, if it is a number that fits.
    pub fn constant(&self) -> Option<i64> {
        if let Self::Number(number) = self { number.to_i64() } else { None }
    }

    /// An operator that is no comparison.
    pub fn with(self, operator: Binary, other: impl Into<Self>) -> Self {
        use Binary::*;
        let other = other.into();
        let exact = |(a, b): (i64, i64)| operator.apply(i128::from(a), b.into());
        if let Some(result) = self.constant().zip(other.constant()).and_then(exact) {
            return Self::Number(result.into());
        }
        match (operator, self.constant(), other.constant()) {
            (Add | Subtract | Xor, _, Some(0)) | (Multiply | FloorDivide, _, Some(1)) => self,
            (Add | Xor, Some(0), _) | (Multiply, Some(1), _) => other,
            (ShiftLeft, _, Some(places @ 0..63)) => self.with(Multiply, 1 << places),
            (ShiftRight, _, Some(places @ 0..63)) => self.with(FloorDivide, 1 << places),
            _ => Self::Binary(operator, Box::new([self, other])),
        }
    }

    pub fn is(self, relation: Relation, other: impl Into<Self>) -> Prop {
        match (self, other.into()) {
            (Self::Number(a), Self::Number(b)) => relation.holds(a.cmp(&b)).into(),
            (a, b) => Prop::Compare(relation, Box::new([a, b])),
        }
    }

    pub fn choose(condition: Prop, then: Self, otherwise: Self) -> Self {
        match condition.constant() {
            Some(false) => otherwise,
            None if then != otherwise => Self::If(condition.into(), Box::new([then, otherwise])),
            _ => then,
        }
    }
}

/// These methods work out whatever is constant, and flatten lists.
impl Prop {
    pub fn constant(&self) -> Option<bool> {
        match self {
            Self::All(none) if none.is_empty() => Some(true),
            Self::Any(none) if none.is_empty() => Some(false),
            _ => None,
        }
    }

    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(operands, true)
    }

    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(operands, false)
    }

    fn joined(operands: impl IntoIterator<Item = Self>, is_all: bool) -> Self {
        let mut flat = Vec::new();
        for operand in operands {
            match operand {
                Self::All(inner) if is_all => flat.extend(inner),
                Self::Any(inner) if !is_all => flat.extend(inner),
                deciding if deciding.constant().is_some() => return deciding,
                other => flat.push(other),
            }
        }
        match flat.len() {
            1 => flat.remove(0),
            _ if is_all => Self::All(flat),
            _ => Self::Any(flat),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self::all([self, other])
    }

    pub fn or(self, other: Self) -> Self {
        Self::any([self, other])
    }

    pub fn negated(self) -> Self {
        match (self.constant(), self) {
            (Some(holds), _) => (!holds).into(),
            (_, Self::Not(inner)) => *inner,
            (_, other) => Self::Not(other.into()),
        }
    }

    pub fn choose(condition: Self, then: Self, otherwise: Self) -> Self {
        match (then.constant(), otherwise.constant()) {
            (Some(true), _) => condition.or(otherwise),
            (_, Some(true)) => condition.negated().or(then),
            _ => condition.clone().and(then).or(condition.negated().and(otherwise)),
        }
    }

    /// 1 or 0.
    pub fn indicator(self) -> Term {
        Term::choose(self, 1.into(), 0.into())
    }
}

/// These methods keep the shape exactly, so that Lean can match it with a lemma's.
impl Prop {
    pub fn compare(a: Term, relation: Relation, b: Term) -> Self {
        Self::Compare(relation, Box::new([a, b]))
    }

    /// Each of the hypotheses in turn implies this.
    pub fn given(
        self,
        hypotheses: impl IntoIterator<IntoIter: DoubleEndedIterator<Item = Self>>,
    ) -> Self {
        hypotheses.into_iter().rfold(self, |rest, first| Self::Implies(Box::new([first, rest])))
    }

    pub fn for_all(self, names: &[String]) -> Self {
        names.iter().rfold(self, |body, name| Self::ForAll(name.clone(), body.into()))
    }

    pub fn for_some(self, names: &[String]) -> Self {
        names.iter().rfold(self, |body, name| Self::Exists(name.clone(), body.into()))
    }
}
