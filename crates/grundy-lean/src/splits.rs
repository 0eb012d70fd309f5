//! What one heap may become, and the statements about that which `Heaps.lean` asks for.
//!
//! Each proposition here has exactly the shape that its namesake in Lean unfolds to.

use grundy_rules::integer::Binary;

use crate::induction::Obligation;
use crate::options::{Yields, bounds};
use crate::print::{integers, joined};
use crate::syntax::Relation::{AtMost, Equal, Less, NotEqual};
use crate::syntax::{Prop, Term};
use crate::traversal::Syntax;

/// The heaps that each move leaves in the place of one.
#[derive(Clone)]
pub(crate) struct Splits {
    pub parameters: Vec<String>,
    pub heap: String,
    /// No heap is smaller.
    pub least: i64,
    pub parts: Yields<Vec<Term>>,
}

pub(crate) fn list(items: &[Term]) -> String {
    format!("([{}] : List Int)", joined(items, ", "))
}

/// That a variable equals a list. No term holds a list, so it is written where a name would be.
pub(crate) fn is_list(variable: &str, list: &str) -> Prop {
    Prop::compare(Term::Variable(variable.to_owned()), Equal, Term::Variable(list.to_owned()))
}

pub(crate) fn both_ways(a: Prop, b: Prop) -> Prop {
    Prop::All(vec![b.clone().given([a.clone()]), a.given([b])])
}

impl Splits {
    pub fn variable(&self) -> Term {
        Term::Variable(self.heap.clone())
    }

    pub fn is_inside(&self) -> Prop {
        Prop::compare(self.least.into(), AtMost, self.variable())
    }

    /// A statement about all heaps.
    pub fn for_all(&self, claim: Prop) -> Prop {
        claim.given([self.is_inside()]).for_all(std::slice::from_ref(&self.heap))
    }

    /// The most parts that a move leaves.
    pub fn widest(&self) -> usize {
        (0..).find(|&most| !self.parts.has(&|parts| parts.len() > most)).unwrap_or_default()
    }

    /// A term in the heap, for another heap.
    pub fn at(&self, term: &Term, heap: &Term) -> Term {
        term.substituted(&[(self.heap.clone(), heap.clone())])
    }

    /// `Sums.xorParts`.
    pub fn xor(&self, term: &Term, parts: &[Term]) -> Term {
        let xor = |rest, first| Term::Binary(Binary::Xor, Box::new([first, rest]));
        parts.iter().rev().map(|part| self.at(term, part)).reduce(xor).unwrap_or(0.into())
    }

    /// That `Sums.AreLower` holds of every option.
    pub fn lower(&self) -> Obligation {
        let is_lower = |rest, part: &Term| {
            let [low, high] =
                [(self.least.into(), AtMost, part.clone()), (part.clone(), Less, self.variable())]
                    .map(|(a, relation, b)| Prop::compare(a, relation, b));
            Prop::All(vec![low, high, rest])
        };
        let claim = self.parts.every(&|parts| parts.iter().rfold(true.into(), is_lower));
        Obligation { name: "lower", claim: self.for_all(claim) }
    }

    /// The hypotheses of `Sums.solves_by_mex`, which say that a term is the Grundy value.
    pub fn mex_rule(&self, term: &Term) -> Vec<Obligation> {
        let (name, total) = ("value₀".to_owned(), |parts: &[Term]| self.xor(term, parts));
        let natural = Prop::compare(0.into(), AtMost, term.clone());
        let differs =
            self.parts.every(&|parts| Prop::compare(total(parts), NotEqual, term.clone()));
        let [low, high] = bounds(&name, &0.into(), term);
        let reaches = self
            .parts
            .some(&|parts| Prop::compare(total(parts), Equal, Term::Variable(name.clone())));
        let reaches =
            reaches.given([self.is_inside(), low, high]).for_all(&[self.heap.clone(), name]);
        vec![
            self.lower(),
            Obligation { name: "natural", claim: self.for_all(natural) },
            Obligation { name: "differs", claim: self.for_all(differs) },
            Obligation { name: "reaches", claim: reaches },
        ]
    }

    /// A proof of `Sums.Solves`, given how to name a theorem of [`Self::mex_rule`].
    pub fn by_mex_rule(&self, term: &Term, cite: &dyn Fn(&str) -> String) -> String {
        format!(
            "Sums.solves_by_mex (term := {}) (least := {}) (widest := {})\n    (choices₀ {}) {}",
            self.function(term),
            self.least,
            self.widest(),
            self.parameters.join(" "),
            joined(["lower", "natural", "differs", "reaches"].map(cite), " "),
        )
    }

    /// A term as a function of the heap.
    pub fn function(&self, term: &Term) -> String {
        format!("(fun {} : Int => ({term} : Int))", self.heap)
    }

    /// Its `Choices` for the heap.
    pub fn choices(&self) -> String {
        self.parts.built("Choices", &|parts| format!("(Choices.one {})", list(parts)))
    }

    /// Defines the relation `Splits₀`, and its `choices₀`.
    pub fn definitions(&self) -> String {
        let own = [&self.parameters[..], std::slice::from_ref(&self.heap)].concat();
        format!(
            "def Splits₀{typed} (parts : List Int) : Prop :=\n  {}\n\ndef choices₀{typed} : Choices (Splits₀ {}) :=\n  {}\n\n",
            self.parts.some(&|parts| is_list("parts", &list(parts))).in_lines(),
            own.join(" "),
            self.choices(),
            typed = integers(&own),
        )
    }
}
