//! Linear facts about the terms that are not linear.

use std::rc::Rc;

use grundy_formula::Function;
use grundy_rules::integer::Binary::{self, FloorDivide, Modulo, Multiply, Subtract};

use super::forms::linear_operands;
use crate::print::joined;
use crate::syntax::Relation::{AtLeast, AtMost, Equal, Less};
use crate::syntax::{Prop, Term};
use crate::traversal::{Node, Syntax};

/// A product is followed modulo at most this.
const LARGEST_MODULUS: i64 = 12;

/// Propositions, each with a Lean term that proves it.
type Facts = Vec<(Prop, String)>;

/// The terms whose facts have been given.
#[derive(Clone, Default)]
pub(super) struct Meanings(Vec<Rc<Term>>);

/// An operation with nothing worked out.
pub(super) fn raw(a: Term, operator: Binary, b: &Term) -> Term {
    Term::Binary(operator, Box::new([a, b.clone()]))
}

fn equal(a: &Term, b: &Term) -> Prop {
    Prop::compare(a.clone(), Equal, b.clone())
}

fn at_most(a: &Term, b: &Term) -> Prop {
    Prop::compare(a.clone(), AtMost, b.clone())
}

fn unless(test: Prop, rest: Prop) -> Prop {
    Prop::Any(vec![Prop::Not(test.into()), rest])
}

/// That a term is the first of a pair if a test holds, and otherwise the second.
fn cases(term: &Term, lemma: &str, test: Prop, [a, b]: &[Term; 2]) -> Facts {
    let gives = |test, value| Prop::All(vec![test, equal(term, value)]);
    let prop = Prop::Any(vec![gives(test.clone(), a), gives(Prop::Not(test.into()), b)]);
    vec![(prop, format!("(Linear.{lemma} {} {})", a.argument(), b.argument()))]
}

/// The remainder of each product in a dividend, for each remainder of its first factor.
fn residues([dividend, modulus]: &[Term; 2]) -> Facts {
    let (size, mut facts) = (modulus.constant().filter(|&it| it <= LARGEST_MODULUS), Vec::new());
    let reduced = |term: &Term| raw(term.clone(), Modulo, modulus);
    for node in dividend.node().all() {
        if let Node::Term(product @ Term::Binary(Multiply, pair)) = node
            && linear_operands(product).is_none()
        {
            let [a, b] = &**pair;
            facts.extend((0..size.unwrap_or(0)).map(Term::from).map(|residue| {
                let proof = format!(
                    "(Linear.residue {} {} {modulus} {residue})",
                    a.argument(),
                    b.argument()
                );
                let same = equal(&reduced(product), &reduced(&raw(residue.clone(), Multiply, b)));
                (unless(equal(&reduced(a), &residue), same), proof)
            }));
        }
    }
    facts
}

/// Whether two terms differ only in their variables.
fn are_alike(a: &Term, b: &Term) -> bool {
    let blank = |term: &Term| {
        let names = term.node().free();
        term.at(&names, &vec![Term::Variable(String::new()); names.len()])
    };
    blank(a) == blank(b)
}

impl Meanings {
    /// What is new about a term and its linear parts.
    pub fn of(&mut self, term: &Term) -> Facts {
        let linear = linear_operands(term);
        let mut facts: Facts = linear.into_iter().flatten().flat_map(|it| self.of(it)).collect();
        let key = match term {
            Term::Binary(FloorDivide, pair) => Term::Binary(Modulo, pair.clone()),
            other => other.clone(),
        };
        if self.0.iter().any(|known| **known == key) {
            return facts;
        }
        facts.extend(match &key {
            Term::If(test, pair) => cases(term, &format!("ofIf ({test})"), *test.clone(), pair),
            Term::Binary(Binary::Min, pair) => {
                cases(term, "ofMin", at_most(&pair[0], &pair[1]), pair)
            }
            Term::Binary(Binary::Max, pair) => {
                cases(term, "ofMax", Prop::compare(pair[0].clone(), AtLeast, pair[1].clone()), pair)
            }
            Term::Call(Function::Abs, only) => {
                let test = Prop::compare(only[0].clone(), Less, 0.into());
                let pair = [raw(0.into(), Subtract, &only[0]), only[0].clone()];
                cases(term, &format!("ofIf ({test})"), test, &pair)
            }
            Term::Binary(Modulo, pair) if linear.is_some() => residues(pair),
            Term::Binary(Modulo, pair) if pair[1].constant().is_none() => self.division(pair),
            Term::Table(table, index) => self.lookup(table, index),
            _ => return facts,
        });
        self.0.push(key.into());
        facts
    }

    /// A table gives the same for equal indices.
    fn lookup(&self, table: &[i64], index: &Term) -> Facts {
        let own = Term::Table(table.to_vec(), index.clone().into());
        let fact = |known: &Rc<Term>| match &**known {
            Term::Table(same, other) if same == table => {
                let (a, b, list) = (index.argument(), other.argument(), joined(table, ", "));
                let proof = format!("(@congrArg Int Int {a} {b} (Py.table [{list}]))");
                Some((equal(&own, known).given([equal(index, other)]), proof))
            }
            _ => None,
        };
        self.0.iter().filter_map(fact).collect()
    }

    fn divisions(&self) -> impl Iterator<Item = &[Term; 2]> {
        self.0.iter().filter_map(|known| match &**known {
            Term::Binary(Modulo, pair) if pair[1].constant().is_none() => Some(&**pair),
            _ => None,
        })
    }

    /// Bounds a remainder, and relates its quotient to 0 and to others with the same divisor.
    fn division(&self, [dividend, divisor]: &[Term; 2]) -> Facts {
        let by = |operator, a: &Term| raw(a.clone(), operator, divisor);
        let whole = |a: &Term| raw(a.clone(), Subtract, &by(Modulo, a));
        let (a, d) = (dividend.argument(), divisor.argument());
        let (remainder, is_not_positive) = (by(Modulo, dividend), at_most(divisor, &0.into()));
        let inside =
            vec![at_most(&0.into(), &remainder), Prop::compare(remainder, Less, divisor.clone())];
        let bounded = Prop::Any(vec![is_not_positive.clone(), Prop::All(inside)]);
        let mut facts = vec![(bounded, format!("(Linear.remainder {a} {d})"))];

        // A divisor that a move does not change has other variables after it.
        let first = self.divisions().map(|known| &known[1]).find(|it| are_alike(it, divisor));
        if let Some(first) = first.filter(|&it| it != divisor) {
            let same = [Modulo, FloorDivide]
                .map(|it| equal(&by(it, dividend), &raw(dividend.clone(), it, first)));
            let proof = format!("(Linear.sameDivisor {a} {d} {})", first.argument());
            facts.push((unless(equal(divisor, first), Prop::All(same.into())), proof));
        }

        let mut multiples =
            vec![(by(FloorDivide, dividend), whole(dividend), format!("whole {a}"))];
        multiples.extend(self.divisions().filter(|known| known[1] == *divisor).map(
            |[other, _]| {
                (
                    raw(by(FloorDivide, dividend), Subtract, &by(FloorDivide, other)),
                    raw(whole(dividend), Subtract, &whole(other)),
                    format!("wholes {a} {}", other.argument()),
                )
            },
        ));
        for (quotient, multiple, lemma) in multiples {
            for [j, k] in [0, -1, 1, -2].map(|j: i64| [j, j + 1].map(Term::from)) {
                let below = vec![at_most(&quotient, &j), at_most(&multiple, &by(Multiply, &j))];
                let above = vec![at_most(&k, &quotient), at_most(&by(Multiply, &k), &multiple)];
                let prop =
                    Prop::Any(vec![is_not_positive.clone(), Prop::All(below), Prop::All(above)]);
                let (j, k) = (j.argument(), k.argument());
                facts.push((
                    prop,
                    format!("(Linear.side _ _ {d} {j} {k} rfl (Linear.{lemma} {d}))"),
                ));
            }
        }
        facts
    }
}
