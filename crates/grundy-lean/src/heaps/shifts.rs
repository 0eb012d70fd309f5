//! Shows that the options of large heaps a period apart differ only by periods.
//!
//! Each option is matched with one from the same line of the rules, in which some counters have
//! moved by a period. Those are named here, so only linear inequalities are left to prove.

use grundy_core::Budget;
use grundy_rules::integer::Binary::{Add, Subtract};

use crate::Result;
use crate::document::Proof;
use crate::induction::Obligation;
use crate::options::{Yields, bounds};
use crate::splits::Splits;
use crate::syntax::Relation::{AtMost, Equal, Less};
use crate::syntax::{Prop, Term};
use crate::traversal::Syntax;

type Tree = Yields<Vec<Term>>;
type Pairs = [(String, Term)];

/// The values repeat from `start`, and the options from `bound`.
#[derive(Clone, Copy)]
pub(super) struct Sizes {
    pub start: i64,
    pub period: i64,
    pub bound: i64,
}

/// From the options of one heap to those of the next larger by a period, or back.
struct Shift {
    sizes: Sizes,
    is_up: bool,
    /// What the heap is for the options that are given.
    source: [(String, Term); 1],
    target: [(String, Term); 1],
}

/// The proof of one operand of a conjunction.
fn conjunct(whole: &str, index: usize, count: usize) -> String {
    format!("{whole}{}{}", ".2".repeat(index), if index + 1 < count { ".1" } else { "" })
}

impl Shift {
    /// That each option is matched, and how `hypothesis`, a proof of that, gives `Choices.every`.
    /// `path` has the alternative that was taken at each fork on the way from the `root`.
    fn every(&self, root: &Tree, tree: &Tree, path: &[usize], hypothesis: &str) -> (Prop, String) {
        match tree {
            Yields::Yield(parts) => {
                let parts: Vec<_> = parts.iter().map(|it| it.substituted(&self.source)).collect();
                self.some(root, path, (&parts, &self.target), hypothesis)
            }
            Yields::When(test, body) => {
                // The hypothesis grows with each binder, so its length makes a new name.
                let name = format!("test{}₀", hypothesis.len());
                let (claim, proof) =
                    self.every(root, body, path, &format!("({hypothesis} {name})"));
                (claim.given([test.substituted(&self.source)]), format!("(fun {name} => {proof})"))
            }
            Yields::Range { counter, start, end, body } => {
                let names = format!("{counter} low{0}₀ high{0}₀", hypothesis.len());
                let (claim, proof) =
                    self.every(root, body, path, &format!("({hypothesis} {names})"));
                let [start, end] = [start, end].map(|it| it.substituted(&self.source));
                let claim = Prop::ForAll(
                    counter.clone(),
                    claim.given(bounds(counter, &start, &end)).into(),
                );
                (claim, format!("(fun {names} => {proof})"))
            }
            Yields::Each(all) => {
                let one = |(index, it)| {
                    self.every(
                        root,
                        it,
                        &[path, &[index]].concat(),
                        &conjunct(hypothesis, index, all.len()),
                    )
                };
                let (claims, proofs): (Vec<_>, Vec<_>) = all.iter().enumerate().map(one).unzip();
                let both =
                    proofs.into_iter().rev().reduce(|rest, first| format!("⟨{first}, {rest}⟩"));
                (Prop::All(claims), both.unwrap_or("trivial".to_owned()))
            }
        }
    }

    /// The same for `Choices.some`: that the option at the end of the path matches some given parts.
    fn some(
        &self,
        tree: &Tree,
        path: &[usize],
        (given, values): (&[Term], &Pairs),
        hypothesis: &str,
    ) -> (Prop, String) {
        match tree {
            Yields::Yield(parts) => {
                let own: Vec<_> = parts.iter().map(|it| it.substituted(values)).collect();
                let [smaller, larger] = if self.is_up { [given, &own] } else { [&own, given] };
                (self.sizes.are_shifted(smaller, larger), hypothesis.to_owned())
            }
            Yields::When(test, body) => {
                let (claim, proof) =
                    self.some(body, path, (given, values), &format!("{hypothesis}.2"));
                (
                    Prop::All(vec![test.substituted(values), claim]),
                    format!("⟨{hypothesis}.1, {proof}⟩"),
                )
            }
            Yields::Range { counter, start, end, body } => {
                let with = |value: Term, hypothesis: &str| {
                    let low = Prop::compare(start.substituted(values), AtMost, value.clone());
                    let high = Prop::compare(value.clone(), Less, end.substituted(values));
                    let values = [values, &[(counter.clone(), value.clone())]].concat();
                    let (claim, proof) =
                        self.some(body, path, (given, &values), &format!("{hypothesis}.2.2"));
                    (
                        Prop::All(vec![low, high, claim]),
                        format!("⟨{value}, {hypothesis}.1, {hypothesis}.2.1, {proof}⟩"),
                    )
                };
                let same = Term::Variable(counter.clone());
                if start.constant().and(end.constant()).is_some() {
                    return with(same, hypothesis);
                }
                let moved =
                    same.clone().with(if self.is_up { Add } else { Subtract }, self.sizes.period);
                let [same, moved] = [same, moved].map(|value| with(value, "case₀"));
                let proof = format!(
                    "(Or.elim {hypothesis} (fun case₀ => {}) fun case₀ => {})",
                    same.1, moved.1
                );
                (Prop::Any(vec![same.0, moved.0]), proof)
            }
            Yields::Each(all) => {
                let index = path[0];
                let (claim, proof) =
                    self.some(&all[index], &path[1..], (given, values), hypothesis);
                let own = if index + 1 < all.len() { format!("(Or.inl {proof})") } else { proof };
                (claim, (0..index).fold(own, |proof, _| format!("(Or.inr {proof})")))
            }
        }
    }
}

impl Sizes {
    pub fn later(self, heap: &Term) -> Term {
        Term::Binary(Add, Box::new([heap.clone(), self.period.into()]))
    }

    /// `Sums.AreShifted`.
    fn are_shifted(self, parts: &[Term], others: &[Term]) -> Prop {
        parts.iter().zip(others).rfold(true.into(), |rest, (a, b)| {
            let is_late = Prop::compare(self.start.into(), AtMost, a.clone());
            let moved = Prop::All(vec![is_late, Prop::compare(b.clone(), Equal, self.later(a))]);
            Prop::All(vec![
                Prop::Any(vec![Prop::compare(b.clone(), Equal, a.clone()), moved]),
                rest,
            ])
        })
    }

    /// A term for `Sums.Recurs`, from theorems that are added to the proof in a namespace.
    fn of_branch(
        self,
        splits: &Splits,
        widest: usize,
        namespace: &str,
        proof: &mut Proof,
        budget: &Budget,
    ) -> Result<String> {
        let (Self { start, period, bound }, Splits { heap, parts, .. }) = (self, splits);
        let (mut obligations, mut shifts) = (vec![splits.lower()], String::new());
        for (name, is_up) in [("up", true), ("down", false)] {
            let [same, later] =
                [splits.variable(), self.later(&splits.variable())].map(|it| [(heap.clone(), it)]);
            let (source, target) = if is_up { (same, later) } else { (later, same) };
            let (claim, term) =
                Shift { sizes: self, is_up, source, target }.every(parts, parts, &[], "all₀");
            obligations.push(Obligation {
                name,
                claim: Splits { least: bound, ..splits.clone() }.for_all(claim),
            });
            shifts += &format!(
                "\n    (fun {heap} late₀ => have all₀ := {namespace}.{name} {heap} late₀; {term})"
            );
        }
        proof.close(namespace, obligations, budget)?;
        Ok(format!(
            "(Sums.Recurs.ofChoices (widest := {widest}) (start := {start}) (period := {period}) (bound := {bound})
    (fun {heap} => {}) {namespace}.lower{shifts})",
            splits.choices(),
        ))
    }

    /// Proves `recurs₀`, one statement of the rules at a time.
    pub fn recurs(self, splits: &Splits, budget: &Budget) -> Result<Proof> {
        let (Self { start, period, bound }, widest) = (self, splits.widest());
        let (mut proof, mut terms) = (Proof::new(&["Periods"]), Vec::new());
        let branches = match &splits.parts {
            Yields::Each(all) if !all.is_empty() => &all[..],
            one => std::slice::from_ref(one),
        };
        for (branch, index) in branches.iter().zip(1..) {
            let own = Splits { parts: branch.clone(), ..splits.clone() };
            terms.push(self.of_branch(
                &own,
                widest,
                &format!("Move{index}₀"),
                &mut proof,
                budget,
            )?);
        }
        let either = |rest, first| format!("(Sums.Recurs.or {first}\n  {rest})");
        proof.text += &splits.definitions();
        proof.text += &format!(
            "theorem recurs₀ : Sums.Recurs Splits₀ {widest} {start} {period} {bound} :=\n  {}\n\n",
            terms.into_iter().rev().reduce(either).unwrap_or_default(),
        );
        Ok(proof)
    }
}
