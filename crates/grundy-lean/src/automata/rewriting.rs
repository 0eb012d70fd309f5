//! Takes one term out of a comparison, by a lemma of `lean/AutoTerms.lean`. What is left is simpler.

use grundy_formula::Function;
use grundy_rules::integer::Binary;
use num_bigint::BigInt;
use num_traits::Signed;

use super::counts::Counter;
use super::forms::{Form, as_division, as_natural, as_number, as_signed, exactly, name};
use super::script::Script;
use crate::print::{integers, list, tables};
use crate::syntax::Relation::{AtMost, Equal, Less, NotEqual};
use crate::syntax::{Definition, Prop, Relation, Term, variables};
use crate::traversal::{Node, Syntax};
use crate::{Result, no_form};

/// The variable that stands where a term was taken out.
pub(super) const HOLE: &str = "τ";
/// A remainder that is a factor is split into at most this many cases.
const MOST_CASES: i64 = 64;
/// A large constant is this many times a smaller one, and a little more.
const RADIX: i64 = 16;

/// A proof that the comparison is equivalent to a proposition, and that proposition.
type Rewrite = (String, Prop);

pub(super) fn hole() -> Term {
    Term::Variable(HOLE.to_owned())
}

/// With each operand changed. Conditions and divisors stay, since what Lean makes of the text around
/// them depends on what they are.
fn with_operands(term: &Term, change: &mut dyn FnMut(&Term) -> Term) -> Term {
    match term {
        Term::Binary(operator @ (Binary::FloorDivide | Binary::Modulo), pair) => {
            exactly(change(&pair[0]), *operator, pair[1].clone())
        }
        Term::Binary(operator, pair) => exactly(change(&pair[0]), *operator, change(&pair[1])),
        Term::Call(function, all) => Term::Call(*function, all.iter().map(change).collect()),
        Term::Apply(function, all) => {
            Term::Apply(function.clone(), all.iter().map(change).collect())
        }
        _ => term.clone(),
    }
}

pub(super) fn replaced(term: &Term, old: &Term, new: &Term) -> Term {
    if term == old { new.clone() } else { with_operands(term, &mut |it| replaced(it, old, new)) }
}

fn factors(term: &Term) -> Vec<&Term> {
    match term {
        Term::Binary(Binary::Multiply, pair) => pair.iter().flat_map(factors).collect(),
        Term::Binary(Binary::Power, pair) if pair[1].constant() == Some(2) => {
            factors(&pair[0]).repeat(2)
        }
        _ => vec![term],
    }
}

/// A comparison, from which a term is being taken.
struct Atom<'a> {
    numeration: &'static str,
    relation: Relation,
    pair: &'a [Term; 2],
}

impl Atom<'_> {
    fn with(&self, old: &Term, new: &Term) -> Prop {
        Prop::Compare(
            self.relation,
            self.pair.each_ref().map(|side| replaced(side, old, new)).into(),
        )
    }

    /// A lemma, given the comparison with a hole for `term`.
    fn lemma(&self, lemma: &str, term: &Term) -> String {
        format!("{lemma} (fun {HOLE} : Int => {})", self.with(term, &hole()))
    }

    /// Whether it says only that `term` is something that `is_plain`.
    fn defines(&self, term: &Term, is_plain: impl Fn(&Term) -> bool) -> bool {
        self.relation == Equal && self.pair[0] == *term && is_plain(&self.pair[1])
    }

    fn replacing(&self, old: &Term, new: &Term, same: &str) -> Rewrite {
        (format!("{} ({old}) ({new}) ({same})", self.lemma("replacing", old)), self.with(old, new))
    }

    /// Puts `around` in the place of `old`. Its hole is a new variable that `describes` holds of.
    fn binding(&self, old: &Term, around: &Term, describes: Prop) -> Prop {
        Prop::Exists(HOLE.to_owned(), Prop::All(vec![describes, self.with(old, around)]).into())
    }

    /// `around` is `old` with a hole for `named`.
    fn naming(&self, old: &Term, around: &Term, named: &Term) -> Rewrite {
        let lemma = format!("naming (fun {HOLE} : Int => {}) ({named})", self.with(old, around));
        (lemma, self.binding(old, around, Prop::compare(named.clone(), Equal, hole())))
    }

    /// Names the first operand that is not a variable.
    fn naming_operand(&self, term: &Term) -> Option<Rewrite> {
        let mut named = None;
        let around = with_operands(term, &mut |operand| match as_signed(operand) {
            None if named.is_none() => {
                named = Some(operand.clone());
                hole()
            }
            _ => operand.clone(),
        });
        Some(self.naming(term, &around, &named?))
    }

    fn splitting(
        &self,
        lemma: &str,
        term: &Term,
        operands: &str,
        test: Prop,
        cases: [&Term; 2],
    ) -> Rewrite {
        let tests = [test.clone(), Prop::Not(test.into())];
        let cases = tests
            .into_iter()
            .zip(cases)
            .map(|(test, it)| Prop::All(vec![test, self.with(term, it)]));
        (format!("{} {operands}", self.lemma(lemma, term)), Prop::Any(cases.collect()))
    }

    fn listing(&self, term: &Term, among: &str, values: impl IntoIterator<Item = i64>) -> Rewrite {
        let mut values: Vec<_> = values.into_iter().chain([0]).collect();
        values.sort_unstable();
        values.dedup();
        let case = |&value: &i64| {
            Prop::All(vec![
                Prop::compare(term.clone(), Equal, value.into()),
                self.with(term, &value.into()),
            ])
        };
        let lemma = format!(
            "{} ({among}) {} (by decide +kernel)",
            self.lemma("listing", term),
            list(&values)
        );
        (lemma, Prop::Any(values.iter().map(case).chain([false.into()]).collect()))
    }

    /// By the cases of a term that may take few values.
    fn by_values(&self, term: &Term) -> Option<Rewrite> {
        if self.defines(term, |it| it.constant().is_some()) && !matches!(term, Term::If(..)) {
            return None;
        }
        match term {
            Term::If(test, pair) => {
                let operands = format!("({test}) ({}) ({})", pair[0], pair[1]);
                Some(self.splitting(
                    "splitting",
                    term,
                    &operands,
                    (**test).clone(),
                    pair.each_ref(),
                ))
            }
            Term::Apply(function, arguments) => match &function.body {
                Term::Table(table, _) => {
                    let among = format!("table_among {}Table ({})", function.name, arguments[0]);
                    Some(self.listing(term, &among, table.iter().copied()))
                }
                Term::Automaton(automaton, _) => {
                    let among = format!(
                        "{}Table.among {} {}",
                        function.name,
                        self.numeration,
                        list(arguments)
                    );
                    let outputs =
                        (0..automaton.states() as u32).map(|state| automaton.output(state).into());
                    Some(self.listing(term, &among, outputs))
                }
                _ => None,
            },
            _ => {
                let (dividend, modulus) =
                    as_division(term, Binary::Modulo).filter(|it| it.1 <= MOST_CASES)?;
                Some(self.listing(
                    term,
                    &format!("remainder_among ({dividend}) {modulus} (by decide)"),
                    0..modulus,
                ))
            }
        }
    }

    /// Goes towards making a factor constant.
    fn in_factor(&self, term: &Term) -> Option<Rewrite> {
        match term {
            Term::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, pair) => {
                pair.iter().find_map(|it| self.in_factor(it))
            }
            _ => self.by_values(term),
        }
    }

    /// Takes out the term or a part of it, unless it is linear or there is no way.
    fn without(&self, term: &Term) -> Option<Rewrite> {
        let is_variable = |it: &Term| as_signed(it).is_some();
        let as_result = || match self.defines(term, is_variable) {
            true => self.on_naturals(term),
            false => Some(self.naming(term, &hole(), term)),
        };
        match term {
            Term::Binary(Binary::Multiply, pair)
                if pair.iter().all(|it| as_number(it).is_none()) =>
            {
                self.in_factor(term)
            }
            Term::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, pair) => {
                pair.iter().find_map(|it| self.without(it))
            }
            Term::Binary(operator @ (Binary::Min | Binary::Max), pair) => {
                let ([a, b], is_min) = (&**pair, *operator == Binary::Min);
                let (lemma, cases) =
                    if is_min { ("splitting_min", [a, b]) } else { ("splitting_max", [b, a]) };
                let test = Prop::compare(a.clone(), AtMost, b.clone());
                Some(self.splitting(lemma, term, &format!("({a}) ({b})"), test, cases))
            }
            Term::Call(Function::Abs, arguments) => {
                let a = &arguments[0];
                let (test, negated) = (
                    Prop::compare(a.clone(), Less, 0.into()),
                    exactly(0, Binary::Subtract, a.clone()),
                );
                Some(self.splitting("splitting_abs", term, &format!("({a})"), test, [&negated, a]))
            }
            Term::Binary(operator @ (Binary::FloorDivide | Binary::Modulo), pair)
                if !matches!(pair[1], Term::Number(_)) =>
            {
                let ([a, b], half) = (&**pair, if *operator == Binary::Modulo { 2 } else { 1 });
                let divisor = Term::Number(as_number(b).filter(BigInt::is_positive)?);
                let same = format!("(known_divisor ({a}) ({b}) {divisor} (by decide)).{half}");
                Some(self.replacing(term, &exactly(a.clone(), *operator, divisor), &same))
            }
            Term::Binary(Binary::FloorDivide, _) => self.quotient(term),
            Term::Binary(Binary::Modulo, _) => self.remainder(term),
            Term::Binary(Binary::And | Binary::Or | Binary::Xor, _)
            | Term::Call(Function::LeastZeckendorf, _) => as_result(),
            Term::Apply(function, _) if function.name == "shifted" => as_result(),
            Term::Call(Function::Isqrt, arguments) => self.golden(term, &arguments[0]),
            Term::Call(function, _) => Counter::of(*function).and_then(|_| self.on_naturals(term)),
            Term::Apply(..) | Term::If(..) => {
                self.by_values(term).or_else(|| self.on_naturals(term))
            }
            _ => None,
        }
    }

    /// Goes towards making a function's operands natural numbers.
    fn on_naturals(&self, term: &Term) -> Option<Rewrite> {
        if let Some(rewrite) = self.naming_operand(term) {
            return Some(rewrite);
        }
        let (Term::Call(_, operands) | Term::Apply(_, operands)) = term else { return None };
        let at = operands.iter().position(|it| as_natural(it).is_none())?;
        let Term::Binary(_, pair) = &operands[at] else { return None };
        let (variable, at_only) =
            (name(as_natural(&pair[1])?), |new: Term| with_operands(term, &mut |_| new.clone()));
        Some(match term {
            Term::Apply(function, _) if matches!(function.body, Term::Automaton(..)) => {
                let (name, operands) = (&function.name, list(operands));
                self.replacing(
                    term,
                    &0.into(),
                    &format!(
                        "{name}Table.negative {} {operands} {at} {variable} rfl",
                        self.numeration
                    ),
                )
            }
            Term::Apply(function, _) if matches!(function.body, Term::Table(..)) => self.replacing(
                term,
                &at_only(0.into()),
                &format!("table_negative {}Table {variable}", function.name),
            ),
            _ => {
                let source = term.to_string();
                let same = format!("by simp only [{}, unsigned]", source.split(' ').next()?);
                self.replacing(term, &at_only(exactly(pair[1].clone(), Binary::Add, 1)), &same)
            }
        })
    }

    fn quotient(&self, term: &Term) -> Option<Rewrite> {
        let (dividend, divisor) = as_division(term, Binary::FloorDivide)?;
        let multiple = exactly(divisor, Binary::Multiply, hole());
        let low = Prop::compare(multiple.clone(), AtMost, dividend.clone());
        let high = Prop::compare(dividend.clone(), Less, exactly(multiple, Binary::Add, divisor));
        let lemma = format!("{} ({dividend}) {divisor} (by decide)", self.lemma("dividing", term));
        Some((lemma, self.binding(term, &hole(), Prop::All(vec![low, high]))))
    }

    fn remainder(&self, term: &Term) -> Option<Rewrite> {
        let (dividend, modulus) = as_division(term, Binary::Modulo)?;
        if Form::of(dividend).is_some() {
            let rest = exactly(
                exactly(dividend.clone(), Binary::Subtract, hole()),
                Binary::Modulo,
                modulus,
            );
            let describes = Prop::All(vec![
                Prop::compare(0.into(), AtMost, hole()),
                Prop::compare(hole(), Less, modulus.into()),
                Prop::compare(rest, Equal, 0.into()),
            ]);
            let lemma =
                format!("{} ({dividend}) {modulus} (by decide)", self.lemma("reducing", term));
            return Some((lemma, self.binding(term, &hole(), describes)));
        }
        self.without(dividend).or_else(|| match dividend {
            Term::Binary(Binary::Multiply, pair)
                if modulus <= MOST_CASES && pair.iter().all(|it| as_number(it).is_none()) =>
            {
                let [a, b] = &**pair;
                let product = exactly(
                    exactly(a.clone(), Binary::Modulo, modulus),
                    Binary::Multiply,
                    b.clone(),
                );
                let same = format!("reduced_factor ({a}) ({b}) {modulus}");
                Some(self.replacing(term, &exactly(product, Binary::Modulo, modulus), &same))
            }
            _ => self.by_values(term),
        })
    }

    /// The root of five times a square.
    fn golden(&self, term: &Term, square: &Term) -> Option<Rewrite> {
        let (numbers, others): (Vec<_>, Vec<_>) =
            factors(square).into_iter().partition(|it| as_number(it).is_some());
        let factor: BigInt = numbers.into_iter().filter_map(as_number).product();
        let root = (factor.abs() / 5u8).sqrt();
        let [base, twin] = others[..] else { return None };
        if base != twin || factor != 5 * &root * &root {
            return None;
        }
        let scaled = |it: Term| exactly(Term::Number(root.clone()), Binary::Multiply, it);
        let (a, general) = (scaled(base.clone()), scaled(hole()));
        let size = Term::Call(Function::Abs, vec![a.clone()]);
        // Lean's library defines it, and nothing here looks at its body.
        let shifted =
            Definition { name: "shifted".to_owned(), arguments: Vec::new(), body: hole() };
        let odd = exactly(exactly(2, Binary::Multiply, size.clone()), Binary::Subtract, 1);
        let root = exactly(
            exactly(Term::Apply(shifted.into(), vec![odd]), Binary::Subtract, size),
            Binary::Add,
            1,
        );
        let new =
            Term::If(Prop::compare(a.clone(), Equal, 0.into()).into(), [0.into(), root].into());
        let identity = format!(
            "∀ {HOLE} : Int, {} = 5 * (({general}) * ({general}))",
            replaced(square, base, &hole())
        );
        Some(self.replacing(
            term,
            &new,
            &format!("golden ({square}) ({a}) ((by grind : {identity}) ({base}))"),
        ))
    }

    /// A linear comparison whose constant is too large for a state to count up to.
    fn without_constant(&self, form: &Form) -> Rewrite {
        let (large, small) =
            (Term::Number(&form.constant / RADIX), Term::Number(&form.constant % RADIX));
        let with = |large: Term| {
            let constant =
                exactly(exactly(RADIX, Binary::Multiply, large), Binary::Add, small.clone());
            Prop::compare(exactly(form.dot(), Binary::Add, constant), self.relation, 0.into())
        };
        let naming = format!("naming (fun {HOLE} : Int => {}) ({large})", with(hole()));
        let lemma = format!("Iff.trans (b := {}) (by omega) ({naming})", with(large.clone()));
        let named = Prop::All(vec![Prop::compare(large, Equal, hole()), with(hole())]);
        (lemma, Prop::Exists(HOLE.to_owned(), named.into()))
    }
}

/// "For all", case by case, if its variable is a factor or a divisor, and is compared with a small
/// number. That comparison should settle the cases that are left.
pub(super) fn unrolled(variable: &str, body: &Prop) -> Option<Rewrite> {
    let is_awkward = |node| match node {
        Node::Term(Term::Binary(Binary::FloorDivide | Binary::Modulo, pair)) => {
            pair[1].mentions(variable)
        }
        Node::Term(Term::Binary(Binary::Multiply, pair)) => {
            pair.iter().all(|it| !it.node().free().is_empty())
                && pair.iter().any(|it| it.mentions(variable))
        }
        _ => false,
    };
    let own = Term::Variable(variable.to_owned());
    let ceiling = |node| match node {
        Node::Prop(Prop::Compare(AtMost | Less | Equal, pair)) if pair[0] == own => {
            pair[1].constant()
        }
        _ => None,
    };
    body.node().all().find(|&node| is_awkward(node))?;
    let mut premises = body;
    while let Prop::ForAll(_, inner) = premises {
        premises = inner;
    }
    let Prop::Implies(premises) = premises else { return None };
    let count = premises[0]
        .node()
        .all()
        .filter_map(ceiling)
        .filter(|it| (0..MOST_CASES).contains(it))
        .max()?
        + 1;
    let at = |value| body.at(&[variable.to_owned()], &[value]);
    let beyond = |start: i64, operator| {
        let is_natural = Prop::compare(0.into(), AtMost, own.clone());
        at(exactly(start, operator, own.clone()))
            .given([is_natural])
            .for_all(&[variable.to_owned()])
    };
    let cases = (0..count).map(|value| at(exactly(value, Binary::Add, 0)));
    let cases = cases.chain([beyond(count, Binary::Add), beyond(-1, Binary::Subtract)]);
    Some((format!("unrolling _ {count}"), Prop::All(cases.collect())))
}

impl Script {
    pub fn rewritten(&self, relation: Relation, pair @ [a, b]: &[Term; 2]) -> Result<Rewrite> {
        let atom = Atom { numeration: self.numeration(), relation, pair };
        if let Some(form) = Form::difference(a, b) {
            return Ok(atom.without_constant(&form));
        } else if relation == NotEqual {
            return Ok((
                "Iff.rfl".to_owned(),
                Prop::Not(Prop::compare(a.clone(), Equal, b.clone()).into()),
            ));
        } else if relation == Equal && Form::of(a).is_some() {
            return Ok(("eq_comm".to_owned(), Prop::compare(b.clone(), Equal, a.clone())));
        }
        let lack = || {
            no_form("it has a product, a division, a power or a count that Lean's automata lack")
        };
        pair.iter().find_map(|side| atom.without(side)).map_or_else(lack, Ok)
    }

    /// With a short name for each table and automaton, so that Lean reads its numbers only once.
    pub fn with_short_names(&mut self, term: &Term) -> Term {
        let places = |count| Vec::from_iter((0..count).map(name));
        let (body, operands, data) = match term {
            Term::Table(table, index) => {
                let body = Term::Table(table.clone(), Term::Variable(name(0)).into());
                (body, std::slice::from_ref(&**index), format!("List Int := {}", list(table)))
            }
            Term::Automaton(automaton, operands) => {
                let body = Term::Automaton(automaton.clone(), variables(&places(operands.len())));
                (body, &operands[..], format!("Given := ⟨{}⟩", tables(automaton).join(", ")))
            }
            _ => return with_operands(term, &mut |operand| self.with_short_names(operand)),
        };
        if !self.functions.contains_key(&body) {
            let (name, arguments) = (format!("φ{}", self.functions.len()), places(operands.len()));
            let (file, value) = match body {
                Term::Table(..) => ("AutoTable", format!("Py.table {name}Table {}", arguments[0])),
                _ => (
                    "AutoGiven",
                    format!("{name}Table.at {} {}", self.numeration(), list(&arguments)),
                ),
            };
            self.needs.push(file);
            self.text += &format!("noncomputable def {name}Table : {data}\n");
            self.text +=
                &format!("noncomputable def {name}{} : Int := {value}\n", integers(&arguments));
            self.functions
                .insert(body.clone(), Definition { name, arguments, body: body.clone() }.into());
        }
        let operands = operands.iter().map(|it| self.with_short_names(it)).collect();
        Term::Apply(self.functions[&body].clone(), operands)
    }
}
