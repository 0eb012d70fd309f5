//! Refutes the negation of a statement case by case, and writes that as a Lean term.
//!
//! A case that the refutation turns out not to need is left out, so the term is far smaller than
//! the search.

use std::rc::Rc;

use grundy_core::{Budget, Stop};
use grundy_logic::Form;

use super::forms::{Atoms, linear_operands};
use super::meanings::{Meanings, raw};
use super::rules::{Rule, Signed, rule};
use super::witnesses::{self, Choice};
use crate::print::joined;
use crate::syntax::{Prop, Term};
use crate::traversal::Syntax;

const MOST_CASES: usize = 3000;
const DEEPEST: usize = 500;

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
    meanings: Meanings,
    depth: usize,
}

impl Branch {
    fn forms(&self) -> Vec<Form> {
        self.literals.iter().flat_map(|literal| literal.1.clone()).collect()
    }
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
                    let meanings = pair.iter().flat_map(|term| branch.meanings.of(term));
                    facts.extend(meanings.map(|(prop, proof)| Fact::new(prop, proof)));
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
