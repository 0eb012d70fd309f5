//! Natural numbers as variables, and linear forms in them.
//!
//! A variable is known by its *track*, which counts the binders around its own. Names that are made
//! here are Greek, so that they differ from all that come from Python.

use std::collections::BTreeMap;

use grundy_rules::integer::Binary;
use num_bigint::BigInt;
use num_traits::Zero;

use crate::print::list;
use crate::syntax::Term;

/// Without the simplifications of [`Term::with`], which Lean would not see through.
pub(super) fn exactly(a: impl Into<Term>, operator: Binary, b: impl Into<Term>) -> Term {
    Term::Binary(operator, Box::new([a.into(), b.into()]))
}

pub(super) fn name(track: usize) -> String {
    format!("ν{track}")
}

pub(super) fn names(tracks: &[usize]) -> String {
    list(tracks.iter().copied().map(name))
}

/// Every integer is `n` or `-1 - n`.
pub(super) fn signed(is_negative: bool, track: usize) -> Term {
    let natural = Term::Variable(format!("({} : Int)", name(track)));
    if is_negative { exactly(-1, Binary::Subtract, natural) } else { natural }
}

pub(super) fn track(variable: &str) -> Option<usize> {
    variable.strip_prefix("(ν")?.strip_suffix(" : Int)")?.parse().ok()
}

/// Undoes [`signed`].
pub(super) fn as_signed(term: &Term) -> Option<(bool, usize)> {
    match term {
        Term::Variable(variable) => Some((false, track(variable)?)),
        Term::Binary(Binary::Subtract, pair) if pair[0].constant() == Some(-1) => {
            Some((true, as_natural(&pair[1])?))
        }
        _ => None,
    }
}

pub(super) fn as_natural(term: &Term) -> Option<usize> {
    if let Term::Variable(variable) = term { track(variable) } else { None }
}

/// The dividend and the divisor, if the term is that division by a positive number.
pub(super) fn as_division(term: &Term, wanted: Binary) -> Option<(&Term, i64)> {
    let Term::Binary(operator, pair) = term else { return None };
    Some((&pair[0], pair[1].constant().filter(|&divisor| *operator == wanted && divisor > 0)?))
}

/// Its value, if it is arithmetic on numbers alone.
pub(super) fn as_number(term: &Term) -> Option<BigInt> {
    Form::of(term).filter(|form| form.multiples.is_empty()).map(|form| form.constant)
}

/// A sum of multiples of variables, and a constant.
#[derive(Clone, Default)]
pub(super) struct Form {
    /// A variable that cancels stays here, with the factor 0.
    multiples: BTreeMap<usize, BigInt>,
    pub constant: BigInt,
}

impl Form {
    pub fn of(term: &Term) -> Option<Self> {
        match term {
            Term::Number(number) => Some(Self { constant: number.clone(), ..Self::default() }),
            Term::Variable(variable) => {
                Some(Self { multiples: [(track(variable)?, 1.into())].into(), ..Self::default() })
            }
            Term::Binary(operator, pair) => {
                let (a, b) = (Self::of(&pair[0])?, Self::of(&pair[1])?);
                match operator {
                    Binary::Add => Some(a.plus(&1.into(), b)),
                    Binary::Subtract => Some(a.plus(&(-1).into(), b)),
                    Binary::Multiply if a.multiples.is_empty() => {
                        Some(Self::default().plus(&a.constant, b))
                    }
                    Binary::Multiply if b.multiples.is_empty() => {
                        Some(Self::default().plus(&b.constant, a))
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn difference(a: &Term, b: &Term) -> Option<Self> {
        Some(Self::of(a)?.plus(&(-1).into(), Self::of(b)?))
    }

    fn plus(mut self, factor: &BigInt, other: Self) -> Self {
        for (track, own) in other.multiples {
            *self.multiples.entry(track).or_default() += own * factor;
        }
        self.constant += other.constant * factor;
        self
    }

    /// The variables that count, from the innermost, and their factors.
    pub fn terms(&self) -> (Vec<usize>, Vec<BigInt>) {
        let present = self.multiples.iter().rev().filter(|(_, factor)| !factor.is_zero());
        present.map(|(track, factor)| (*track, factor.clone())).unzip()
    }

    /// All but the constant, in the shape of Lean's `dot`.
    pub fn dot(&self) -> Term {
        let (tracks, factors) = self.terms();
        tracks.into_iter().zip(factors).rfold(0.into(), |rest, (track, factor)| {
            let multiple = exactly(Term::Number(factor), Binary::Multiply, signed(false, track));
            exactly(multiple, Binary::Add, rest)
        })
    }
}
