//! A theorem with its game, as data and in words, and the reasons for having none.

use std::fmt;

use grundy_core::{Convention, Stop};
use grundy_proof::{Inexact, Refusal};
use grundy_rules::Module;
use grundy_rules::ir::Span;
use num_bigint::BigInt;
use serde::Serialize;

use crate::markup::clipped;

const LONGEST_QUOTED: usize = 80;

/// Where a formula was proved to hold, and how.
///
/// ```
/// let mut solver = grundy::Solver::default();
/// let domain = solver.domain("nim 1.. 0..")?;
/// let theorem = solver.guess(&domain, grundy::Target::Grundy)?.statement.unwrap();
/// assert_eq!((theorem.method, theorem.ranges), ("induction", vec![(1, None), (0, None)]));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Theorem {
    /// Whether it is about misère play.
    pub misere: bool,
    /// The names of the integers in a position.
    pub arguments: Vec<String>,
    /// The least value of each, and the greatest if there is one.
    pub ranges: Vec<(i64, Option<i64>)>,
    /// Each `(i, j, least)` says that argument `i` minus argument `j` is at least `least`.
    pub differences: Vec<(usize, usize, i64)>,
    /// Whether the rules have a `legal`, so that it is only about the positions that pass that.
    pub only_legal: bool,
    /// The names of the game's parameters.
    pub parameters: Vec<String>,
    /// Each list of their values for which it was proved, the given one first.
    pub parameter_values: Vec<Vec<i64>>,
    /// `induction`, `period` or `exhaustion`.
    pub method: &'static str,
    /// What was checked, a sentence for each step.
    pub steps: Vec<String>,
}

/// What a theorem's words need to know of its game.
#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub convention: Convention,
    /// The formula's arguments, and a position's coordinates.
    pub arguments: Vec<String>,
    pub coordinates: Vec<String>,
    pub parameters: Vec<(String, i64)>,
    pub has_legal: bool,
}

/// A theorem about one game, and perhaps about its variants.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub theorem: grundy_proof::Theorem,
    pub data: Theorem,
    inequalities: Vec<String>,
    manner: &'static str,
    /// Whether the formula names a parameter, and so seems to say more than was proved.
    pub is_symbolic: bool,
}

fn and_list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

fn tuple<T: ToString>(items: &[T]) -> String {
    let all = items.iter().map(T::to_string).collect::<Vec<_>>().join(", ");
    if items.len() == 1 { all } else { format!("({all})") }
}

impl Statement {
    pub fn new(theorem: grundy_proof::Theorem, subject: &Subject) -> Self {
        let method = match theorem.solved() {
            Some(_) => "induction",
            None if theorem.is_by_period() => "period",
            None => "exhaustion",
        };
        let (manner, steps) = theorem.steps(&subject.coordinates);
        let (inequalities, region) = (theorem.domain(&subject.arguments), theorem.region().clone());
        let (parameters, values) = subject.parameters.iter().cloned().unzip();
        let data = Theorem {
            misere: subject.convention == Convention::Misere,
            arguments: subject.arguments.clone(),
            ranges: region.ranges,
            differences: region.differences,
            only_legal: subject.has_legal,
            parameters,
            parameter_values: vec![values],
            method,
            steps,
        };
        Self { theorem, data, inequalities, manner, is_symbolic: false }
    }

    /// Adds a variant's theorem, if that is about the same positions.
    pub fn extend_to(&mut self, other: &Self) {
        let (known, values) = (&mut self.data.parameter_values, &other.data.parameter_values[0]);
        if self.inequalities == other.inequalities && !known.contains(values) {
            known.push(values.clone());
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Theorem { misere, only_legal, parameters, parameter_values, steps, .. } = &self.data;
        let play = if *misere { "misère" } else { "normal" };
        let given = parameters.iter().zip(&parameter_values[0]);
        let given: Vec<_> = given.map(|(name, value)| format!("{name} = {value}")).collect();
        let with =
            if given.is_empty() { String::new() } else { format!(" with {}", and_list(&given)) };
        let (legal, domain) =
            (if *only_legal { "legal " } else { "" }, and_list(&self.inequalities));
        write!(
            formatter,
            "Theorem: under {play} play{with}, the formula holds at all {legal}positions where {domain}."
        )?;
        let others: Vec<_> = parameter_values[1..].iter().map(|values| tuple(values)).collect();
        if !others.is_empty() {
            write!(
                formatter,
                "\nIt is also proved for {} = {}.",
                tuple(parameters),
                and_list(&others)
            )?;
        }
        if self.is_symbolic {
            write!(formatter, "\nFor other values of the parameters it is only conjectured.")?;
        }
        write!(formatter, "\nChecked {}:", self.manner)?;
        steps
            .iter()
            .zip(1..)
            .try_for_each(|(step, number)| write!(formatter, "\n  {number}. {step}"))
    }
}

/// Names the line of a rule file or a formula that holds `what`.
pub(super) fn on_line(file: &Module, place: Option<&Span>, owner: &str, what: &str) -> String {
    match place.map(|place| file.line(place)) {
        Some((number, text)) => {
            format!("line {number} of {owner} has {what}: `{}`", clipped(text, LONGEST_QUOTED))
        }
        None => format!("there is {what} in {owner}"),
    }
}

/// Why there is no proof, as a clause.
pub(super) fn reason(refusal: &Refusal, rules: Option<&Module>) -> String {
    let at = |point: &[BigInt]| clipped(&tuple(point), LONGEST_QUOTED);
    match refusal {
        Refusal::Inexact(Inexact { what, place, is_in_formula: false, .. })
            if let Some(rules) = rules =>
        {
            on_line(rules, place.as_ref(), "the rules", what)
        }
        Refusal::Inexact(Inexact { what, .. }) => {
            format!("the formula has {what}, which Grundy does not translate into automata")
        }
        Refusal::Fault(point) => {
            format!(
                "at {} the rules raise an error, give a draw, round a float or never finish",
                at(point)
            )
        }
        Refusal::Escapes(point) => format!("from {} play leaves the domain", at(point)),
        Refusal::NoRanking => "no linear or lexicographic ranking shows that play ends".to_owned(),
        Refusal::Weak(reason) => (*reason).to_owned(),
        Refusal::Limit(Stop::Memory) => "the automata outgrew the memory limit".to_owned(),
        Refusal::Limit(stop) => stop.to_string(),
    }
}
