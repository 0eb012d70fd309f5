//! Expressions in nim arithmetic.

use std::fmt;

use grundy_core::{Budget, Nimber};
use num_traits::Signed;
use serde::Serialize;

use crate::basis::Basis;
use crate::error::Error;
use crate::input::number::{DEEPEST_NESTING, literal, power};
use crate::input::{Text, natural};
use crate::json;
use crate::solver::Solver;

const SYNTAX: &str = "an expression has + * / ^ sqrt() inverse() and brackets; \
                      in a shell, put it in quotes: '8 * 8 + 3'";
const EXPONENTS: &str = "an exponent is an ordinary integer, with no spaces: 5^-1, 5^(10^18+1)";

/// The value of an expression in nim arithmetic.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Calculation {
    /// The expression as it was read.
    pub expression: String,
    /// Its value.
    #[serde(serialize_with = "json::text")]
    pub value: Nimber,
    /// What the value rests on.
    pub basis: Basis,
    /// A warning, if a part of the expression looks like an ordinary number but is none.
    #[serde(skip)]
    pub note: Option<String>,
}

impl fmt::Display for Calculation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{}", self.value)
    }
}

impl Solver {
    /// Evaluates nim sums, products, quotients, powers, `sqrt` and `inverse`, at any size. Exponents
    /// are ordinary integers, and so is whatever stands in square brackets.
    ///
    /// ```
    /// let solver = grundy::Solver::default();
    /// assert_eq!(solver.nimber("8 * 8 + 3")?.value, 14u32.into());
    /// assert_eq!(solver.nimber("[2^64] * [2^64]")?.value, (3u128 << 63).into());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn nimber(&self, expression: &str) -> Result<Calculation, Error> {
        let whole = Text::new(expression).trimmed();
        let mut reader = Reader { text: whole, budget: &self.settings.budget, note: None };
        let value = reader.sum(0)?;
        if !reader.text.is_empty() {
            return Err(reader.text.expected("an operator").help(SYNTAX).into());
        }
        let expression = whole.raw().to_owned();
        Ok(Calculation { expression, value, basis: Basis::Theorem, note: reader.note })
    }
}

struct Reader<'a> {
    text: Text<'a>,
    budget: &'a Budget,
    note: Option<String>,
}

impl Reader<'_> {
    /// Reads one of the spellings of a symbol, and the spaces around it.
    fn eat(&mut self, spellings: &[&str]) -> bool {
        self.text.skip_spaces();
        // A letter x is no sign: 0x10 must not be read as a product.
        let is_found = !self.text.raw().starts_with('x')
            && spellings.iter().any(|spelling| self.text.eat(spelling));
        self.text.skip_spaces();
        is_found
    }

    fn sum(&mut self, depth: usize) -> Result<Nimber, Error> {
        let mut total = self.product(depth)?;
        // Every nimber is its own negative.
        while self.eat(&["+", "-", "⊕"]) {
            total ^= &self.product(depth)?;
        }
        Ok(total)
    }

    fn product(&mut self, depth: usize) -> Result<Nimber, Error> {
        let mut total = self.power(depth)?;
        loop {
            let factor = if self.eat(&["*", "x", "⊗", "·"]) {
                self.power(depth)?
            } else if self.eat(&["/", "÷"]) {
                let start = self.text;
                let divisor = self.power(depth)?;
                self.inverse(&divisor, start)?
            } else {
                return Ok(total);
            };
            total = &total * &factor;
        }
    }

    fn inverse(&self, value: &Nimber, start: Text) -> Result<Nimber, Error> {
        let place = start.until(self.text).trimmed();
        Ok(value.inverse().ok_or_else(|| place.error("this divides by 0, which has no inverse"))?)
    }

    fn power(&mut self, depth: usize) -> Result<Nimber, Error> {
        let start = self.text;
        let base = self.atom(depth)?;
        let written_base = start.until(self.text).folded();
        if !self.eat(&["^", "**"]) {
            return Ok(base);
        }
        let is_negated = self.eat(&["-"]);
        let exponent = power(&mut self.text, depth).map_err(|error| error.help(EXPONENTS))?;
        if !is_negated && ["2", "10"].contains(&written_base.as_str()) {
            let typed = start.until(self.text).raw();
            let note = || format!("{typed} is a nim power here; the ordinary number is [{typed}]");
            self.note.get_or_insert_with(note);
        }
        if self.text.trimmed().peek() == Some('^') {
            let sign = self.text.trimmed().bump();
            return Err(sign.error("a power of a power needs brackets").help(EXPONENTS).into());
        }
        let exponent = if is_negated { -exponent } else { exponent };
        let base = if exponent.is_negative() { self.inverse(&base, start)? } else { base };
        Ok(base.pow(exponent.magnitude(), self.budget)?)
    }

    fn atom(&mut self, depth: usize) -> Result<Nimber, Error> {
        self.budget.check()?;
        let start = self.text;
        if depth > DEEPEST_NESTING {
            let message = format!("an expression may nest at most {DEEPEST_NESTING} deep");
            return Err(self.text.bump().error(message).into());
        }
        if self.text.peek().is_some_and(|next| next.is_ascii_digit()) {
            return Ok(literal(&mut self.text)?.into_parts().1.into());
        }
        if self.eat(&["["]) {
            let number = natural(&mut self.text)?;
            if self.eat(&["]"]) {
                return Ok(number.into());
            }
            let help = "square brackets hold one ordinary number, with no spaces: [2^64+1]";
            return Err(self.text.expected("`]`").help(help).into());
        }
        let name = self.text.eat_while(char::is_alphabetic).folded().to_lowercase();
        if !["", "sqrt", "inverse", "inv"].contains(&name.as_str()) || !self.eat(&["("]) {
            return Err(start.expected("a nimber").help(SYNTAX).into());
        }
        let inner = self.sum(depth + 1)?;
        if !self.eat(&[")"]) {
            return Err(self.text.expected("`)`").help(SYNTAX).into());
        }
        match name.as_str() {
            "" => Ok(inner),
            "sqrt" => Ok(inner.sqrt()),
            _ => self.inverse(&inner, start),
        }
    }
}
