//! Values in a normal form, so that the order in which the rules combine them does not matter.
//!
//! Equal terms have equal values on unbounded integers. Unequal ones may have too, which only means
//! that a symmetry is missed. Every operation gives `None` once the fuel is gone, or a coefficient
//! overflows.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::conditions::{ALWAYS, Condition, Conditions, NEVER};
use crate::integer::{Binary, Unary};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(usize);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Coordinate(usize),
    /// A loop's counter is named by its range, so that nested loops can change places. A `while`
    /// counts from 0 without end. The number tells it from those around it that have the same range.
    Counter(Option<(Term, Term, i64)>, usize),
    /// A constant, plus multiples of ascending terms that are no sums.
    Sum(i64, Vec<(Term, i64)>),
    /// 1 or 0. The condition is not [negative](Conditions::is_negative).
    Flag(Condition),
    /// Nested `min` and `max`. It reaches a bound exactly where the condition holds, if each test
    /// stands for its own term's reaching that bound. So sorting is the same in any order.
    Extreme(Condition),
    Unary(Unary, Term),
    Load(Term),
    /// The operands ascend if the operator is associative and commutative.
    Operation(Binary, Vec<Term>),
    /// A test. It and the next have a term whose first coefficient is positive.
    IsZero(Term),
    IsPositive(Term),
    /// The test that the condition held in an earlier round of this counter's loop.
    HeldBefore(Term, Condition),
    /// The test that the first condition holds in some round, and the second in the first such.
    FirstHolds(Term, Condition, Condition),
}

pub struct Terms {
    pub conditions: Conditions,
    nodes: Vec<Node>,
    known: HashMap<Node, Term>,
}

impl Terms {
    pub fn new(fuel: usize) -> Self {
        Self { conditions: Conditions::new(fuel), nodes: Vec::new(), known: HashMap::new() }
    }

    pub fn of(&mut self, node: Node) -> Term {
        *self.known.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            Term(self.nodes.len() - 1)
        })
    }

    pub fn test(&mut self, node: Node) -> Condition {
        let test = self.of(node);
        self.conditions.test(test)
    }

    pub fn constant(&mut self, number: i64) -> Term {
        self.of(Node::Sum(number, Vec::new()))
    }

    pub fn as_constant(&self, term: Term) -> Option<i64> {
        match &self.nodes[term.0] {
            Node::Sum(number, multiples) if multiples.is_empty() => Some(*number),
            _ => None,
        }
    }

    /// A constant plus multiples of any terms.
    pub fn sum(&mut self, mut constant: i64, multiples: &[(Term, i64)]) -> Option<Term> {
        let mut total = BTreeMap::new();
        for &(term, times) in multiples {
            let (own_constant, own) = self.as_sum(term);
            self.conditions.burn(1 + own.len())?;
            constant = constant.checked_add(own_constant.checked_mul(times)?)?;
            for (part, coefficient) in own {
                let entry: &mut i64 = total.entry(part).or_default();
                *entry = entry.checked_add(coefficient.checked_mul(times)?)?;
            }
        }
        let total: Vec<_> = total.into_iter().filter(|&(_, times)| times != 0).collect();
        Some(match (constant, &total[..]) {
            (0, &[(only, 1)]) => only,
            _ => self.of(Node::Sum(constant, total)),
        })
    }

    fn as_sum(&self, term: Term) -> (i64, Vec<(Term, i64)>) {
        match &self.nodes[term.0] {
            Node::Sum(constant, multiples) => (*constant, multiples.clone()),
            _ => (0, vec![(term, 1)]),
        }
    }

    fn leads_with_minus(&self, term: Term) -> bool {
        self.as_sum(term).1.first().is_some_and(|&(_, times)| times < 0)
    }

    pub fn binary(&mut self, operator: Binary, a: Term, b: Term) -> Option<Term> {
        use Binary::*;
        let constants = [a, b].map(|it| self.as_constant(it));
        let condition = match (operator, constants) {
            (_, [Some(a), Some(b)]) if let Some(folded) = operator.apply(a, b) => {
                return Some(self.constant(folded));
            }
            (Add, _) => return self.sum(0, &[(a, 1), (b, 1)]),
            (Subtract, _) => return self.sum(0, &[(a, 1), (b, -1)]),
            (Multiply, [Some(times), _]) => return self.sum(0, &[(b, times)]),
            (Multiply, [_, Some(times)]) => return self.sum(0, &[(a, times)]),
            (Min | Max, _) => return self.extreme(operator, a, b),
            (And | Or, _) if let Some((a, b)) = self.as_condition(a).zip(self.as_condition(b)) => {
                if operator == And {
                    self.conditions.and(a, b)?
                } else {
                    self.conditions.or(a, b)?
                }
            }
            (Multiply | And | Or | Xor | Gcd, _) => return self.unordered(operator, a, b),
            (Equal | NotEqual, _) => {
                let difference = self.sum(0, &[(a, 1), (b, -1)])?;
                let differ = self.truth(difference)?;
                if operator == Equal { self.conditions.not(differ)? } else { differ }
            }
            (Less | LessOrEqual, _) => {
                let gap = self.sum((operator == LessOrEqual).into(), &[(b, 1), (a, -1)])?;
                self.is_positive(gap)?
            }
            (FloorDivide | Modulo | Power | ShiftLeft | ShiftRight, _) => {
                return Some(self.of(Node::Operation(operator, vec![a, b])));
            }
        };
        self.flag(condition)
    }

    fn unordered(&mut self, operator: Binary, a: Term, b: Term) -> Option<Term> {
        let operands = |term: Term| match &self.nodes[term.0] {
            Node::Operation(own, operands) if *own == operator => operands.clone(),
            _ => vec![term],
        };
        let mut all = [operands(a), operands(b)].concat();
        self.conditions.burn(all.len())?;
        all.sort();
        Some(self.of(Node::Operation(operator, all)))
    }

    fn extreme(&mut self, operator: Binary, a: Term, b: Term) -> Option<Term> {
        let [a, b] = [a, b].map(|term| match self.nodes[term.0] {
            Node::Extreme(condition) => condition,
            _ => self.conditions.test(term),
        });
        let reaches = match operator {
            Binary::Min => self.conditions.and(a, b)?,
            _ => self.conditions.or(a, b)?,
        };
        Some(self.conditions.as_test(reaches).unwrap_or_else(|| self.of(Node::Extreme(reaches))))
    }

    /// That the term is not 0.
    pub fn truth(&mut self, term: Term) -> Option<Condition> {
        if let Some(number) = self.as_constant(term) {
            return Some(if number == 0 { NEVER } else { ALWAYS });
        }
        let opposite = self.sum(0, &[(term, -1)])?;
        self.as_condition(term).or_else(|| self.as_condition(opposite)).or_else(|| {
            let is_zero = Node::IsZero(if self.leads_with_minus(term) { opposite } else { term });
            let is_zero = self.test(is_zero);
            self.conditions.not(is_zero)
        })
    }

    fn is_positive(&mut self, term: Term) -> Option<Condition> {
        if let Some(number) = self.as_constant(term) {
            Some(if number > 0 { ALWAYS } else { NEVER })
        } else if self.leads_with_minus(term) {
            let opposite = Node::IsPositive(self.sum(1, &[(term, -1)])?);
            let opposite = self.test(opposite);
            self.conditions.not(opposite)
        } else {
            Some(self.test(Node::IsPositive(term)))
        }
    }

    /// Where it is 1, if it is plainly 1 or 0.
    pub fn as_condition(&mut self, term: Term) -> Option<Condition> {
        let (constant, multiples) = self.as_sum(term);
        let flag =
            |term: Term| if let Node::Flag(it) = self.nodes[term.0] { Some(it) } else { None };
        match (constant, &multiples[..]) {
            (0, []) => Some(NEVER),
            (1, []) => Some(ALWAYS),
            (0, &[(only, 1)]) => flag(only),
            (1, &[(only, -1)]) => self.conditions.not(flag(only)?),
            _ => None,
        }
    }

    fn flag(&mut self, condition: Condition) -> Option<Term> {
        if self.conditions.is_negative(condition) {
            let opposite = self.conditions.not(condition)?;
            let opposite = self.flag(opposite)?;
            return self.sum(1, &[(opposite, -1)]);
        }
        Some(if condition == NEVER { self.constant(0) } else { self.of(Node::Flag(condition)) })
    }

    /// `a if condition else b`. It is written as a sum, so that what is added up under conditions
    /// can come in any order.
    pub fn choose(&mut self, condition: Condition, a: Term, b: Term) -> Option<Term> {
        if let Some((a, b)) = self.as_condition(a).zip(self.as_condition(b)) {
            let chosen = self.conditions.choose(condition, a, b)?;
            return self.flag(chosen);
        } else if self.conditions.is_negative(condition) {
            let opposite = self.conditions.not(condition)?;
            return self.choose(opposite, b, a);
        }
        let (flag, change) = (self.flag(condition)?, self.sum(0, &[(a, 1), (b, -1)])?);
        let change = self.binary(Binary::Multiply, flag, change)?;
        self.sum(0, &[(b, 1), (change, 1)])
    }
}
