//! Operators and comparisons.

use super::collections::{CHANGES_OUTSIDE, Kind};
use super::term::Term;
use super::{Condition, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::ir::{Comparison, Operator, Prefix};
use crate::value::{Value, compare, operators};

fn are_sets(one: &Term, other: &Term) -> bool {
    [one, other].into_iter().all(|it| Kind::of(it).is_some_and(Kind::is_set))
}

/// The kind of two tuples, two lists or two strings.
fn common_sequence(one: &Term, other: &Term) -> Option<Kind> {
    Kind::of(one).filter(|&kind| kind.is_sequence() && Kind::of(other) == Some(kind))
}

impl Reader<'_> {
    pub fn unary(&mut self, prefix: Prefix, operand: &Term) -> Result<Term> {
        match (prefix, operand) {
            (Prefix::Invert, Term::Int(word)) => Ok(word.inverted().term()),
            (Prefix::Minus, Term::Int(_)) => {
                self.binary(Operator::Subtract, &Term::Known(Value::Int(0)), operand)
            }
            _ => self.by_cases(std::slice::from_ref(operand), |this, values| {
                this.adopted(operators::unary(this.vm, prefix, &values[0])?)
            }),
        }
    }

    pub fn binary(&mut self, operator: Operator, left: &Term, right: &Term) -> Result<Term> {
        let is_bool =
            |it: &Term| matches!(it, Term::Bool(_) | Term::Known(Value::True | Value::False));
        match (left, right) {
            (Term::Known(left), Term::Known(right)) => {
                return self.adopted(operators::binary(self.vm, operator, left, right)?);
            }
            (Term::Either(cases), _) => {
                return self.across(cases, |this, it| this.binary(operator, it, right));
            }
            (_, Term::Either(cases)) => {
                return self.across(cases, |this, it| this.binary(operator, left, it));
            }
            _ if is_bool(left) && is_bool(right) => {}
            _ if left.is_integer() && right.is_integer() => {
                if let Some(result) = self.on_words(operator, left, right)? {
                    return Ok(result);
                } else if !matches!(right, Term::Known(_)) {
                    return self.by_cases(std::slice::from_ref(right), |this, values| {
                        this.binary(operator, left, &Term::Known(values[0].clone()))
                    });
                }
            }
            _ if are_sets(left, right) => {
                let (one, other) = (self.contents(left)?, self.contents(right)?);
                let entries = self.combined(operator, &one.entries, &other.entries)?;
                return self.set_of(one.kind, entries);
            }
            _ if let (Operator::Add, Some(kind)) = (operator, common_sequence(left, right)) => {
                let (one, other) = (self.contents(left)?, self.contents(right)?);
                let entries = [one.entries, other.entries].concat();
                return Ok(self.collection(kind, one.order.max(other.order), entries));
            }
            _ => {}
        }
        self.by_cases(&[left.clone(), right.clone()], |this, values| {
            this.adopted(operators::binary(this.vm, operator, &values[0], &values[1])?)
        })
    }

    /// `left += right` and its kin.
    pub fn in_place(&mut self, operator: Operator, left: &Term, right: &Term) -> Result<Term> {
        match (left, Kind::of(left)) {
            (Term::Either(cases), _) => {
                return self.across(cases, |this, it| this.in_place(operator, it, right));
            }
            (_, Some(Kind::List)) if operator == Operator::Add => self.extend(left, right)?,
            (_, Some(Kind::Set)) if are_sets(left, right) => {
                let other = self.contents(right)?;
                self.update_set(left, operator, &other)?;
            }
            (_, Some(Kind::List | Kind::Set)) => return refuse(UNFOLLOWED),
            (Term::Known(Value::Dict(_) | Value::Deque(_)), _) => return refuse(CHANGES_OUTSIDE),
            _ => return self.binary(operator, left, right),
        }
        Ok(left.clone())
    }

    pub fn extend(&mut self, list: &Term, items: &Term) -> Result {
        self.changing(list, Some(Operator::Add))?;
        self.each(items, &mut |this, item| this.append(list, item))
    }

    pub fn compare(
        &mut self,
        comparison: Comparison,
        left: &Term,
        right: &Term,
    ) -> Result<Condition> {
        use Comparison::*;
        let truth = match (left, right, comparison) {
            (Term::Known(left), Term::Known(right), Is | IsNot)
                if is_singleton(left) || is_singleton(right) =>
            {
                return Ok(compare::test(self.vm, comparison, left, right)?.into());
            }
            (Term::Either(cases), ..) => {
                self.across(cases, |this, it| Ok(Term::bool(this.compare(comparison, it, right)?)))?
            }
            (_, Term::Either(cases), _) => {
                self.across(cases, |this, it| Ok(Term::bool(this.compare(comparison, left, it)?)))?
            }
            (.., Is) => return identical(left, right),
            (.., IsNot) => return Ok(!identical(left, right)?),
            (Term::Known(left), Term::Known(right), _) => {
                return Ok(compare::test(self.vm, comparison, left, right)?.into());
            }
            (.., NotEqual) => return Ok(!self.compare(Equal, left, right)?),
            (.., NotIn) => return Ok(!self.compare(In, left, right)?),
            (.., Greater) => return self.compare(Less, right, left),
            (.., GreaterOrEqual) => return self.compare(LessOrEqual, right, left),
            _ if let Some(holds) =
                self.nested(|this| this.compare_parts(comparison, left, right))? =>
            {
                return Ok(holds);
            }
            _ => self.by_cases(&[left.clone(), right.clone()], |this, values| {
                Ok(Term::Known(compare::test(this.vm, comparison, &values[0], &values[1])?.into()))
            })?,
        };
        self.truth(&truth)
    }

    /// Equality as containers judge it.
    pub fn equal(&mut self, one: &Term, other: &Term) -> Result<Condition> {
        self.spend(1)?;
        match (one, other) {
            (Term::Known(one), Term::Known(other)) => {
                Ok(compare::equal(self.vm, one, other)?.into())
            }
            _ => self.compare(Comparison::Equal, one, other),
        }
    }

    /// Compares bit by bit or item by item, where it can.
    fn compare_parts(
        &mut self,
        comparison: Comparison,
        left: &Term,
        right: &Term,
    ) -> Result<Option<Condition>> {
        use Comparison::*;
        let are_integers = left.is_integer() && right.is_integer();
        let is_none = |it: &Term| matches!(it, Term::Known(Value::None));
        Ok(Some(match comparison {
            Equal if are_integers => self.words_equal(left, right)?,
            Less if are_integers => self.is_less(left, right)?,
            LessOrEqual if are_integers => !self.is_less(right, left)?,
            Equal if is_none(left) || is_none(right) => NEVER,
            Equal | Less | LessOrEqual if are_sets(left, right) => {
                let (one, other) = (self.contents(left)?.entries, self.contents(right)?.entries);
                let is_subset = self.leaves_none(Operator::Subtract, &one, &other)?;
                if comparison == LessOrEqual {
                    return Ok(Some(is_subset));
                }
                let is_superset = self.leaves_none(Operator::Subtract, &other, &one)?;
                self.diagrams
                    .and(is_subset, if comparison == Equal { is_superset } else { !is_superset })
            }
            Equal if common_sequence(left, right).is_some() => {
                let (one, other) = (self.contents(left)?, self.contents(right)?);
                match (&one.entries[..], &other.entries[..]) {
                    ([], any) | (any, []) => !self.any(any.iter().map(|(is_there, _)| *is_there)),
                    _ if one.is_fixed() && other.is_fixed() => {
                        self.items_equal(&one.entries, &other.entries)?
                    }
                    _ => return Ok(None),
                }
            }
            In if Kind::of(right) == Some(Kind::Text) => {
                let matches = self.matches(right, left)?;
                self.any(matches.into_iter())
            }
            In if Kind::of(right).is_some() => {
                let entries = self.contents(right)?.entries;
                self.is_among(left, entries.iter())?
            }
            _ => return Ok(None),
        }))
    }

    /// Of two whose lengths are the same in every position.
    pub fn items_equal(
        &mut self,
        one: &[(Condition, Term)],
        other: &[(Condition, Term)],
    ) -> Result<Condition> {
        let mut holds = Condition::from(one.len() == other.len());
        for ((_, one), (_, other)) in one.iter().zip(other).rev() {
            if holds != NEVER {
                let is_equal = self.equal(one, other)?;
                let is_equal = self.simplified(is_equal);
                holds = self.diagrams.and(is_equal, holds);
            }
        }
        Ok(holds)
    }
}

fn is_singleton(value: &Value) -> bool {
    matches!(value, Value::None | Value::True | Value::False)
}

/// Terms do not keep the identity of other values.
fn identical(one: &Term, other: &Term) -> Result<Condition> {
    match (one, other) {
        (Term::Known(value), term) | (term, Term::Known(value)) if is_singleton(value) => {
            Ok(match (term, value) {
                (Term::Bool(condition), Value::True) => *condition,
                (Term::Bool(condition), Value::False) => !*condition,
                _ => NEVER,
            })
        }
        _ => refuse(UNFOLLOWED),
    }
}
