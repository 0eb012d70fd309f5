//! Refutes the negation of a statement case by case, and writes that as a Lean term.
//!
//! A case that the refutation turns out not to need is left out, so the term is far smaller than
//! the search.

use std::rc::Rc;

use grundy_core::{Budget, Stop};
use grundy_formula::Function;
use grundy_logic::Form;
use grundy_rules::integer::Binary::{self, FloorDivide, Modulo, Multiply, Subtract};

use super::forms::{Atoms, linear_operands};
use super::witnesses::{self, Choice};
use crate::print::joined;
use crate::syntax::Relation::{AtLeast, AtMost, Equal, Less, NotEqual};
use crate::syntax::{Prop, Term};
use crate::traversal::Syntax;

const MOST_CASES: usize = 3000;
const DEEPEST: usize = 250;

/// `None` if a case could not be refuted.
type Refutation = Result<Option<String>, Stop>;

/// A proposition or its negation, with a Lean term that proves it.
#[derive(Clone)]
struct Fact {
    prop: Prop,
    holds: bool,
    proof: String,
    /// Terms for its universal variables, once those have been chosen.
    choice: Option<Rc<Choice>>,
}

/// What a proposition with a given truth comes to.
pub(super) enum Rule {
    Nothing,
    Absurd,
    Inequalities,
    /// Each has the lemma that turns a proof into one of the shape that it names.
    Same(&'static str, Signed),
    Both(&'static str, [Signed; 2]),
    Either(&'static str, [Signed; 2]),
    Some(&'static str, String, Signed),
    Every(&'static str, String, Signed),
}

pub(super) type Signed = (Prop, bool);

pub(super) fn rule(prop: &Prop, holds: bool) -> Rule {
    let same = |prop: &Prop| (prop.clone(), holds);
    match prop {
        Prop::Compare(relation, pair)
            if (*relation, holds) == (NotEqual, true) || (*relation, holds) == (Equal, false) =>
        {
            let less = |a: &Term, b: &Term| (Prop::compare(a.clone(), Less, b.clone()), true);
            Rule::Either("Linear.unequal", [less(&pair[0], &pair[1]), less(&pair[1], &pair[0])])
        }
        Prop::Compare(..) => Rule::Inequalities,
        Prop::Not(body) => {
            Rule::Same(if holds { "" } else { "Linear.notNot" }, (*body.clone(), !holds))
        }
        Prop::All(all) | Prop::Any(all) => {
            let is_all = matches!(prop, Prop::All(_));
            let pair = |first, rest: &[_]| {
                [same(first), (if is_all { Prop::All } else { Prop::Any }(rest.to_vec()), holds)]
            };
            match (&all[..], is_all, holds) {
                ([], ..) if is_all == holds => Rule::Nothing,
                ([], ..) => Rule::Absurd,
                ([only], ..) => Rule::Same("", same(only)),
                ([first, rest @ ..], true, true) => Rule::Both("", pair(first, rest)),
                ([first, rest @ ..], true, false) => {
                    Rule::Either("Linear.notAnd", pair(first, rest))
                }
                ([first, rest @ ..], false, true) => Rule::Either("", pair(first, rest)),
                ([first, rest @ ..], false, false) => Rule::Both("Linear.notOr", pair(first, rest)),
            }
        }
        Prop::Implies(pair) => {
            let pair = [(pair[0].clone(), !holds), same(&pair[1])];
            if holds {
                Rule::Either("Linear.implies", pair)
            } else {
                Rule::Both("Linear.notImplies", pair)
            }
        }
        Prop::Exists(name, body) if holds => Rule::Some("", name.clone(), same(body)),
        Prop::Exists(name, body) => Rule::Every("Linear.notAny", name.clone(), same(body)),
        Prop::ForAll(name, body) if holds => Rule::Every("", name.clone(), same(body)),
        Prop::ForAll(name, body) => Rule::Some("Linear.notAll", name.clone(), same(body)),
        Prop::Apply(..) => Rule::Same("", (prop.inlined(), holds)),
    }
}

impl Fact {
    fn new(prop: Prop, proof: String) -> Self {
        Self { prop, holds: true, proof, choice: None }
    }

    fn by(&self, lemma: &str) -> String {
        if lemma.is_empty() { self.proof.clone() } else { format!("({lemma} {})", self.proof) }
    }

    fn part(&self, (prop, holds): Signed, proof: String) -> Self {
        Self { prop, holds, proof, choice: self.choice.clone() }
    }
}

/// What is known in one case.
#[derive(Clone, Default)]
struct Branch {
    literals: Vec<Rc<(Fact, Vec<Form>)>>,
    /// Facts with two cases.
    pending: Vec<Rc<Fact>>,
    /// The terms whose meaning has been added.
    explained: Vec<Rc<Term>>,
    depth: usize,
}

impl Branch {
    fn forms(&self) -> Vec<Form> {
        self.literals.iter().flat_map(|literal| literal.1.clone()).collect()
    }

    /// Adds what is known of the parts of a term that are not linear.
    fn explain(&mut self, term: &Term, facts: &mut Vec<Fact>) {
        if let Some(pair) = linear_operands(term) {
            return pair.iter().for_each(|operand| self.explain(operand, facts));
        }
        let key = match term {
            Term::Binary(FloorDivide, pair) => Term::Binary(Modulo, pair.clone()),
            other => other.clone(),
        };
        if self.explained.iter().any(|known| **known == key) {
            return;
        }
        let mut cases = |lemma: &str, test: Prop, [a, b]: &[Term; 2]| {
            let gives = |test, value: &Term| {
                Prop::All(vec![test, Prop::compare(term.clone(), Equal, value.clone())])
            };
            let prop = Prop::Any(vec![gives(test.clone(), a), gives(Prop::Not(test.into()), b)]);
            facts.push(Fact::new(
                prop,
                format!("(Linear.{lemma} {} {})", a.argument(), b.argument()),
            ));
        };
        let compared = |[a, b]: &[Term; 2], relation| Prop::compare(a.clone(), relation, b.clone());
        match &key {
            Term::If(test, pair) => cases(&format!("ofIf ({test})"), *test.clone(), pair),
            Term::Binary(Binary::Min, pair) => cases("ofMin", compared(pair, AtMost), pair),
            Term::Binary(Binary::Max, pair) => cases("ofMax", compared(pair, AtLeast), pair),
            Term::Call(Function::Abs, only) => {
                let test = Prop::compare(only[0].clone(), Less, 0.into());
                let pair = [raw(0.into(), Subtract, &only[0]), only[0].clone()];
                cases(&format!("ofIf ({test})"), test, &pair)
            }
            Term::Binary(Modulo, pair) => self.division(pair, facts),
            _ => {}
        }
        self.explained.push(key.into());
    }

    /// Bounds a remainder, and relates its quotient to 0 and to others with the same divisor.
    fn division(&self, [dividend, divisor]: &[Term; 2], facts: &mut Vec<Fact>) {
        let by = |operator, a: &Term| raw(a.clone(), operator, divisor);
        let whole = |a: &Term| raw(a.clone(), Subtract, &by(Modulo, a));
        let at_most = |a: &Term, b: &Term| Prop::compare(a.clone(), AtMost, b.clone());
        let (a, d, is_odd) = (dividend.argument(), divisor.argument(), at_most(divisor, &0.into()));
        let remainder = by(Modulo, dividend);
        let inside =
            vec![at_most(&0.into(), &remainder), Prop::compare(remainder, Less, divisor.clone())];
        let bounded = Prop::Any(vec![is_odd.clone(), Prop::All(inside)]);
        facts.push(Fact::new(bounded, format!("(Linear.remainder {a} {d})")));
        let mut multiples =
            vec![(by(FloorDivide, dividend), whole(dividend), format!("whole {a}"))];
        for known in &self.explained {
            if let Term::Binary(Modulo, other) = &**known
                && other[1] == *divisor
            {
                multiples.push((
                    raw(by(FloorDivide, dividend), Subtract, &by(FloorDivide, &other[0])),
                    raw(whole(dividend), Subtract, &whole(&other[0])),
                    format!("wholes {a} {}", other[0].argument()),
                ));
            }
        }
        for (quotient, multiple, lemma) in multiples {
            for [j, k] in [0, -1, 1, -2].map(|j: i64| [j, j + 1].map(Term::from)) {
                let below = vec![at_most(&quotient, &j), at_most(&multiple, &by(Multiply, &j))];
                let above = vec![at_most(&k, &quotient), at_most(&by(Multiply, &k), &multiple)];
                let prop = Prop::Any(vec![is_odd.clone(), Prop::All(below), Prop::All(above)]);
                let (j, k) = (j.argument(), k.argument());
                facts.push(Fact::new(
                    prop,
                    format!("(Linear.side _ _ {d} {j} {k} rfl (Linear.{lemma} {d}))"),
                ));
            }
        }
    }
}

/// An operation with nothing worked out.
fn raw(a: Term, operator: Binary, b: &Term) -> Term {
    Term::Binary(operator, Box::new([a, b.clone()]))
}

/// With a variable for each part that is not linear.
fn abstracted(term: &Term, atoms: &mut Vec<Term>) -> Term {
    match (term, linear_operands(term)) {
        (Term::Number(_), _) => term.clone(),
        (Term::Binary(operator, _), Some([a, b])) => {
            raw(abstracted(a, atoms), *operator, &abstracted(b, atoms))
        }
        _ => {
            let index = atoms.iter().position(|atom| atom == term).unwrap_or(atoms.len());
            atoms.extend((index == atoms.len()).then(|| term.clone()));
            Term::Variable(format!("x{index}"))
        }
    }
}

/// With a name of its own for each bound variable.
fn apart(prop: &Prop, count: &mut usize) -> Prop {
    match prop {
        Prop::Not(body) => Prop::Not(apart(body, count).into()),
        Prop::All(all) => Prop::All(all.iter().map(|it| apart(it, count)).collect()),
        Prop::Any(all) => Prop::Any(all.iter().map(|it| apart(it, count)).collect()),
        Prop::Implies(pair) => Prop::Implies(pair.each_ref().map(|it| apart(it, count)).into()),
        Prop::Exists(name, body) | Prop::ForAll(name, body) => {
            *count += 1;
            let own = format!("b{count}₀");
            let body =
                apart(&body.substituted(&[(name.clone(), Term::Variable(own.clone()))]), count);
            if let Prop::Exists(..) = prop { body.for_some(&[own]) } else { body.for_all(&[own]) }
        }
        Prop::Compare(..) | Prop::Apply(..) => prop.clone(),
    }
}

pub(super) struct Tableau<'a> {
    name: &'a str,
    budget: &'a Budget,
    atoms: Atoms,
    /// The statements that are left to `omega`.
    lemmas: Vec<String>,
    /// How many hypotheses have been named, and how many cases closed.
    names: usize,
    cases: usize,
}

impl<'a> Tableau<'a> {
    pub fn new(name: &'a str, budget: &'a Budget) -> Self {
        Self { name, budget, atoms: Atoms::default(), lemmas: Vec::new(), names: 0, cases: 0 }
    }

    pub fn theorem(mut self, claim: &Prop) -> Refutation {
        let inlined = claim.inlined();
        let denial = Fact { holds: false, ..Fact::new(apart(&inlined, &mut 0), "h₀".to_owned()) };
        let Some(proof) = self.refute(Branch::default(), vec![denial])? else { return Ok(None) };
        let (name, mut text) = (self.name, String::new());
        for (index, lemma) in self.lemmas.iter().enumerate() {
            if proof.contains(&format!("({name}.case{index} ")) {
                text += &format!("theorem {name}.case{index} {lemma} := by omega\n");
            }
        }
        let start = "Classical.byContradiction fun h₀ =>";
        Ok(Some(format!("{text}\ntheorem {name} : {inlined} :=\n  {start}\n  {proof}\n\n")))
    }

    fn fresh(&mut self, letter: char) -> String {
        self.names += 1;
        format!("{letter}{}₀", self.names)
    }

    fn refute(&mut self, mut branch: Branch, mut facts: Vec<Fact>) -> Refutation {
        branch.depth += 1;
        if branch.depth > DEEPEST || self.cases > MOST_CASES {
            return Ok(None);
        }
        let mut universal = Vec::new();
        while let Some(fact) =
            facts.pop().or_else(|| self.instances(&mut universal, &branch, &mut facts))
        {
            self.budget.spend(20)?;
            match rule(&fact.prop, fact.holds) {
                Rule::Nothing => {}
                Rule::Absurd if fact.holds => return Ok(Some(fact.proof)),
                Rule::Absurd => return Ok(Some(format!("({} True.intro)", fact.proof))),
                Rule::Inequalities => {
                    let Prop::Compare(relation, pair) = &fact.prop else { continue };
                    pair.iter().for_each(|term| branch.explain(term, &mut facts));
                    let forms = self.atoms.comparison(*relation, pair, fact.holds);
                    branch.literals.push((fact, forms).into());
                }
                Rule::Same(lemma, part) => facts.push(fact.part(part, fact.by(lemma))),
                Rule::Both(lemma, [left, right]) => {
                    facts.push(fact.part(right, format!("{}.2", fact.by(lemma))));
                    facts.push(fact.part(left, format!("{}.1", fact.by(lemma))));
                }
                Rule::Either(..) => branch.pending.push(fact.into()),
                Rule::Some(lemma, name, (body, holds)) => {
                    let (variable, hypothesis) = (self.fresh('v'), self.fresh('h'));
                    let body = body.substituted(&[(name, Term::Variable(variable.clone()))]);
                    facts.splice(0..0, universal);
                    facts.push(fact.part((body, holds), hypothesis.clone()));
                    return Ok(self.refute(branch, facts)?.map(|rest| {
                        match rest.contains(&variable) || rest.contains(&hypothesis) {
                            true => format!(
                                "(Exists.elim {} fun {variable} {hypothesis} =>\n  {rest})",
                                fact.by(lemma)
                            ),
                            false => rest,
                        }
                    }));
                }
                Rule::Every(lemma, name, (body, holds)) => match &fact.choice {
                    None => universal.push(fact),
                    Some(choice) => {
                        facts.extend(choice.iter().find(|it| it.0 == name).map(|pair| {
                            let proof = format!("({} {})", fact.by(lemma), pair.1.argument());
                            fact.part((body.substituted(std::slice::from_ref(pair)), holds), proof)
                        }))
                    }
                },
            }
        }
        if Form::contradict(&branch.forms(), self.budget)? {
            return self.contradiction(&branch).map(Some);
        }
        self.split(branch)
    }

    /// Gives one copy of a universal fact with terms for its variables, and adds the others.
    fn instances(
        &mut self,
        universal: &mut Vec<Fact>,
        branch: &Branch,
        facts: &mut Vec<Fact>,
    ) -> Option<Fact> {
        let known =
            branch.literals.iter().map(|it| &it.0).chain(branch.pending.iter().map(|it| &**it));
        let known: Vec<_> = known.map(|fact| (&fact.prop, fact.holds)).collect();
        for fact in universal.drain(..) {
            let choices = witnesses::choices(&fact.prop, !fact.holds, &known, self.budget);
            facts.extend(
                choices.into_iter().map(|it| Fact { choice: Some(it.into()), ..fact.clone() }),
            );
        }
        facts.pop()
    }

    /// Splits on the fact with the fewest cases that are not plainly impossible.
    fn split(&mut self, mut branch: Branch) -> Refutation {
        let (forms, mut best) = (branch.forms(), None);
        for (index, fact) in branch.pending.iter().enumerate() {
            let count = self.open_cases(&fact.prop, fact.holds, &forms)?;
            if best.is_none_or(|(fewest, _)| count < fewest) {
                best = Some((count, index));
            }
            if count <= 1 {
                break;
            }
        }
        let Some((_, index)) = best else { return Ok(None) };
        // The next search for a forced case goes on from here.
        branch.pending.rotate_left(index);
        let fact = branch.pending.remove(0);
        let Rule::Either(lemma, cases) = rule(&fact.prop, fact.holds) else { return Ok(None) };
        let mut arms = Vec::new();
        for case in cases {
            let hypothesis = self.fresh('h');
            match self.refute_case(branch.clone(), fact.part(case, hypothesis.clone()))? {
                Some(proof) if proof.contains(&hypothesis) => {
                    arms.push(format!("(fun {hypothesis} => {proof})"))
                }
                without_it => return Ok(without_it),
            }
        }
        Ok(Some(format!("(Or.elim {}\n  {})", fact.by(lemma), arms.join("\n  "))))
    }

    /// A case that has cases of its own is split at once.
    fn refute_case(&mut self, mut branch: Branch, case: Fact) -> Refutation {
        if let Rule::Either(..) = rule(&case.prop, case.holds) {
            branch.pending.insert(0, case.into());
            return self.split(branch);
        }
        self.refute(branch, vec![case])
    }

    fn open_cases(&mut self, prop: &Prop, holds: bool, known: &[Form]) -> Result<usize, Stop> {
        let (mut forms, mut waiting, mut choices) =
            (known.to_vec(), vec![(prop.clone(), holds)], Vec::new());
        while let Some((prop, holds)) = waiting.pop() {
            match (rule(&prop, holds), &prop) {
                (Rule::Absurd, _) => return Ok(0),
                (Rule::Inequalities, Prop::Compare(relation, pair)) => {
                    forms.extend(self.atoms.comparison(*relation, pair, holds))
                }
                (Rule::Same(_, part), _) => waiting.push(part),
                (Rule::Both(_, parts), _) => waiting.extend(parts),
                (Rule::Either(_, cases), _) => choices.push(cases),
                _ => {}
            }
        }
        if forms.len() > known.len() && Form::contradict(&forms, self.budget)? {
            return Ok(0);
        }
        let Some([left, right]) = choices.pop().filter(|_| forms.len() == known.len()) else {
            return Ok(1);
        };
        Ok(self.open_cases(&left.0, left.1, known)? + self.open_cases(&right.0, right.1, known)?)
    }

    /// Applies a lemma that has only the inequalities which the contradiction needs.
    fn contradiction(&mut self, branch: &Branch) -> Result<String, Stop> {
        let mut core = Branch { literals: branch.literals.clone(), ..Branch::default() };
        for index in (0..core.literals.len()).rev() {
            let literal = core.literals.remove(index);
            if !Form::contradict(&core.forms(), self.budget)? {
                core.literals.insert(index, literal);
            }
        }
        let (mut atoms, mut hypotheses) = (Vec::new(), String::new());
        for Fact { prop, holds, .. } in core.literals.iter().map(|literal| &literal.0) {
            if let Prop::Compare(relation, pair) = prop {
                let plain = Prop::Compare(
                    *relation,
                    pair.each_ref().map(|it| abstracted(it, &mut atoms)).into(),
                );
                hypotheses += &format!("(_ : {}) ", if *holds { plain } else { plain.negated() });
            }
        }
        let variables = joined((0..atoms.len()).map(|index| format!("(x{index} : Int) ")), "");
        let lemma = format!("{variables}{hypotheses}: False");
        let index =
            self.lemmas.iter().position(|known| *known == lemma).unwrap_or(self.lemmas.len());
        self.lemmas.extend((index == self.lemmas.len()).then_some(lemma));
        self.cases += 1;
        let proofs = core.literals.iter().map(|literal| literal.0.proof.clone());
        Ok(format!(
            "({}.case{index} {})",
            self.name,
            joined(atoms.iter().map(Term::argument).chain(proofs), " ")
        ))
    }
}
