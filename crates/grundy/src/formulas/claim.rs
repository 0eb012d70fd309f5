//! The user's own formula, run by the rule-file interpreter.

use grundy_core::{Budget, Outcome, Stop};
use grundy_formula::expression_helpers;
use grundy_rules::{Datum, Module};
use num_traits::Zero;

use super::domain::Domain;
use crate::error::Error;
use crate::games::python_source;
use crate::settings::Settings;

/// The names in scope in a formula, besides the game's own.
const IMPORTS: &str = "\
from math import ceil, comb, e, factorial, floor, gcd, hypot, isqrt, lcm, log, log2, log10, perm, pi, prod, sqrt
from grundy import factors, nim_mul, v2, xor, zeckendorf
import math
";

/// A formula to test.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Claim<'a> {
    /// A Python expression over the game's arguments and parameters. It may call itself as `f`.
    Expression(&'a str),
    /// The path of a Python file that defines `f`.
    File(&'a str),
}

impl<'a> Claim<'a> {
    /// What a user typed: a file if it ends in `.py`, and otherwise an expression.
    ///
    /// ```
    /// assert!(matches!(grundy::Claim::typed("mine.py"), grundy::Claim::File(_)));
    /// ```
    pub fn typed(text: &'a str) -> Self {
        if text.ends_with(".py") { Self::File(text) } else { Self::Expression(text) }
    }
}

/// A loaded function `f`.
pub(super) struct Formula(pub Module);

impl Formula {
    pub fn from_source(name: &str, source: &str, budget: &Budget) -> Result<Self, Stop> {
        Module::load(name, source, &[], budget).map(Self)
    }

    pub fn load(claim: Claim, domain: &Domain, settings: &Settings) -> Result<Self, Error> {
        Ok(match claim {
            Claim::File(path) => {
                Self::from_source(path, &python_source(path, settings)?, &settings.budget)?
            }
            Claim::Expression(expression) => {
                Self::of_expression(expression, domain, &settings.budget)?
            }
        })
    }

    fn of_expression(expression: &str, domain: &Domain, budget: &Budget) -> Result<Self, Stop> {
        let parameters: String = domain
            .game
            .parameters()
            .iter()
            .map(|(name, value)| format!("{name} = {value}\n"))
            .collect();
        let (helpers, names, expression) =
            (expression_helpers(), domain.names.join(", "), expression.trim());
        let source =
            format!("f = lambda {names}: (\n{expression}\n)\n{IMPORTS}{helpers}{parameters}");
        Self::from_source("the formula", &source, budget)
    }

    pub fn at(&self, arguments: &[Datum], budget: &Budget) -> Result<Datum, Stop> {
        self.0.call("f", arguments, budget)
    }
}

/// A formula's result as an integer, which a bool or a whole float also is.
pub(super) fn as_integer(result: &Datum) -> Option<num_bigint::BigInt> {
    match result {
        Datum::Int(number) => Some(number.clone()),
        Datum::Bool(flag) => Some((*flag).into()),
        Datum::Float(bits) => Some(f64::from_bits(*bits))
            .filter(|float| float.fract() == 0.0)
            .and_then(num_traits::FromPrimitive::from_f64),
        _ => None,
    }
}

/// The outcome that a formula's result names: "win", "loss" or "draw".
pub(super) fn as_outcome(result: &Datum) -> Option<Outcome> {
    let Datum::Text(word) = result else { return None };
    [Outcome::Win, Outcome::Loss, Outcome::Draw]
        .into_iter()
        .find(|outcome| word.eq_ignore_ascii_case(outcome.as_str()))
}

/// The same, where a number or a bool says whether it is a win.
pub(super) fn claimed_outcome(result: &Datum) -> Option<Outcome> {
    as_outcome(result).or_else(|| Some(Outcome::win_if(!as_integer(result)?.is_zero())))
}
