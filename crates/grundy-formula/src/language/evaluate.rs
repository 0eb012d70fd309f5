//! A formula's exact value.

use std::sync::Arc;

use grundy_rules::Datum;
use smallvec::SmallVec;

use super::{Connective, Expr, List, Point, Sample, Step};

/// A recursion that halves its argument stays far inside these.
const DEEPEST_RECURSION: u32 = 200;
const MOST_RECURSIONS: u32 = 10_000;

fn in_recurrence(wanted: i128, first: &[i64], coefficients: &[i64]) -> Option<bool> {
    let mut terms: Vec<i128> = first.iter().map(|&term| term.into()).collect();
    while *terms.last()? < wanted {
        let next =
            terms.iter().rev().zip(coefficients).try_fold(0i128, |sum, (term, &factor)| {
                sum.checked_add(term.checked_mul(factor.into())?)
            })?;
        (next > *terms.last()?).then(|| terms.push(next))?;
    }
    Some(terms.contains(&wanted))
}

struct Evaluation<'a> {
    whole: &'a Expr,
    depth: u32,
    recursions: u32,
}

impl Evaluation<'_> {
    fn value(&mut self, formula: &Expr, point: &Point) -> Option<i128> {
        Some(match formula {
            Expr::Constant(number) => (*number).into(),
            Expr::Number(index) => point.numbers[*index].into(),
            Expr::Not(operand) => (self.value(operand, point)? == 0).into(),
            Expr::Binary(operator, pair) => {
                operator.apply(self.value(&pair[0], point)?, self.value(&pair[1], point)?)?
            }
            Expr::Connect(connective, pair) => {
                match (connective, self.value(&pair[0], point)? != 0) {
                    (Connective::Both, false) => 0,
                    (Connective::Either, true) => 1,
                    _ => (self.value(&pair[1], point)? != 0).into(),
                }
            }
            Expr::If(parts) => {
                let holds = self.value(&parts[0], point)? != 0;
                self.value(&parts[if holds { 1 } else { 2 }], point)?
            }
            Expr::Table(values, index) => {
                (*values.get(usize::try_from(self.value(index, point)?).ok()?)?).into()
            }
            Expr::Among(operand, members) => {
                let wanted = self.value(operand, point)?;
                members.iter().any(|&member| i128::from(member) == wanted).into()
            }
            Expr::Exceptions(listed, pair) => {
                let wanted = self.value(&pair[0], point)?;
                match listed.iter().find(|(key, _)| i128::from(*key) == wanted) {
                    Some((_, value)) => (*value).into(),
                    None => self.value(&pair[1], point)?,
                }
            }
            Expr::InRecurrence { first, coefficients, operand } => {
                in_recurrence(self.value(operand, point)?, first, coefficients)?.into()
            }
            Expr::Call(function, operands) => function.apply(
                &operands
                    .iter()
                    .map(|operand| self.value(operand, point))
                    .collect::<Option<SmallVec<[_; 2]>>>()?,
            )?,
            Expr::Automaton(automaton, operands) => {
                let natural = |operand| self.value(operand, point)?.try_into().ok();
                automaton.run(&operands.iter().map(natural).collect::<Option<Vec<_>>>()?).into()
            }
            Expr::Recurse(operands) => self.recurse(operands, point)?,
            Expr::Fold(fold, list, term) => {
                let items = if list.is_of_children() {
                    self.children(list, point)
                } else {
                    list.items(point)
                };
                fold.apply(&term.value_on_each(&items?, point)?)?
            }
        })
    }

    fn recurse(&mut self, operands: &[Expr], point: &Point) -> Option<i128> {
        let mut inner = point.clone();
        for (number, operand) in inner.numbers.iter_mut().zip(operands) {
            *number = self.value(operand, point)?.try_into().ok()?;
        }
        self.whole_at(&inner)
    }

    fn children(&mut self, list: &List, point: &Point) -> Option<Vec<i64>> {
        let Datum::Tuple(children) = &**point.structures.get(list.argument)? else { return None };
        let mut inner = point.clone();
        let value = |child: &Datum| {
            inner.structures[list.argument] = Arc::new(child.clone());
            self.whole_at(&inner)?.try_into().ok()
        };
        Step::apply_all(&list.steps[1..], children.iter().map(value).collect::<Option<_>>()?, point)
    }

    fn whole_at(&mut self, inner: &Point) -> Option<i128> {
        (self.depth < DEEPEST_RECURSION && self.recursions < MOST_RECURSIONS).then_some(())?;
        (self.depth, self.recursions) = (self.depth + 1, self.recursions + 1);
        let value = self.value(self.whole, inner);
        self.depth -= 1;
        value
    }
}

impl Expr {
    /// The value at a point. `None` where it is undefined, passes 128 bits, or is too slow to find.
    pub fn value(&self, point: &Point) -> Option<i128> {
        Evaluation { whole: self, depth: 0, recursions: 0 }.value(self, point)
    }

    /// The values of a fold's function.
    pub(crate) fn value_on_each(&self, items: &[i64], point: &Point) -> Option<Vec<i128>> {
        let mut inner = Point { numbers: point.numbers.clone(), ..Point::default() };
        inner.numbers.extend([0, 0]);
        let value = |(&item, place): (&i64, i64)| {
            inner.numbers[point.numbers.len()..].copy_from_slice(&[item, place]);
            self.value(&inner)
        };
        items.iter().zip(0..).map(value).collect()
    }

    /// The index of the first sample that the formula gets wrong.
    pub fn first_miss(&self, rows: &[Sample]) -> Option<usize> {
        rows.iter().position(|row| self.value(&row.point) != Some(row.value.into()))
    }
}
