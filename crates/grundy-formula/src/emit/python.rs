//! Python, which is also how a formula is shown.

use crate::expr::Operator;
use crate::functions::Function;
use crate::{Expr, Signature};

/// How tightly an expression binds.
const CHOICE: u8 = 0;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const ATOM: u8 = 12;

const IN_RECURRENCE: &str = "\
def in_recurrence(n, first, coefficients):
    terms = list(first)
    while terms[-1] < n:
        terms.append(sum(c * t for c, t in zip(coefficients, terms[::-1])))
    return n in terms
";

fn symbol(operator: Operator) -> (&'static str, u8) {
    match operator {
        Operator::Either => ("or", 1),
        Operator::Both => ("and", 2),
        Operator::Equal => ("==", COMPARISON),
        Operator::NotEqual => ("!=", COMPARISON),
        Operator::Less => ("<", COMPARISON),
        Operator::LessOrEqual => ("<=", COMPARISON),
        Operator::Or => ("|", 5),
        Operator::Xor => ("^", 6),
        Operator::And => ("&", 7),
        Operator::ShiftLeft => ("<<", 8),
        Operator::ShiftRight => (">>", 8),
        Operator::Add => ("+", 9),
        Operator::Subtract => ("-", 9),
        Operator::Multiply => ("*", 10),
        Operator::FloorDivide => ("//", 10),
        Operator::Modulo => ("%", 10),
    }
}

fn listed(numbers: impl Iterator<Item = String>) -> String {
    numbers.collect::<Vec<_>>().join(", ")
}

struct Writer<'a>(Vec<&'a str>);

impl Writer<'_> {
    fn at(&self, formula: &Expr, least: u8) -> String {
        let (text, binding) = self.write(formula);
        if binding < least { format!("({text})") } else { text }
    }

    fn write(&self, formula: &Expr) -> (String, u8) {
        let tuple = |numbers: &[i64]| {
            format!(
                "({}{})",
                listed(numbers.iter().map(i64::to_string)),
                if numbers.len() == 1 { "," } else { "" }
            )
        };
        let all =
            |operands: &[Expr]| listed(operands.iter().map(|operand| self.at(operand, CHOICE)));
        match formula {
            Expr::Constant(number) => (number.to_string(), if *number < 0 { 11 } else { ATOM }),
            Expr::Number(index) => (self.0[*index].to_owned(), ATOM),
            Expr::Not(operand) => (format!("not {}", self.at(operand, NOT)), NOT),
            Expr::Binary(operator, pair) => {
                let (symbol, binding) = symbol(*operator);
                let as_condition = |operand: &Expr| {
                    if binding < NOT && !operand.is_condition() {
                        operand.clone().with(Operator::NotEqual, 0)
                    } else {
                        operand.clone()
                    }
                };
                let left =
                    self.at(&as_condition(&pair[0]), binding + u8::from(binding == COMPARISON));
                (
                    format!(
                        "{left} {symbol} {}",
                        self.at(&as_condition(&pair[1]), binding + u8::from(binding >= NOT))
                    ),
                    binding,
                )
            }
            Expr::If(parts) => (
                format!(
                    "{} if {} else {}",
                    self.at(&parts[1], 1),
                    self.at(&parts[0], 1),
                    self.at(&parts[2], CHOICE)
                ),
                CHOICE,
            ),
            Expr::Table(values, index) => {
                (format!("{}[{}]", tuple(values), self.at(index, CHOICE)), ATOM)
            }
            Expr::Among(operand, members) => {
                (format!("{} in {}", self.at(operand, COMPARISON + 1), tuple(members)), COMPARISON)
            }
            Expr::Exceptions(pairs, parts) => {
                let pairs = listed(pairs.iter().map(|(key, value)| format!("{key}: {value}")));
                (
                    format!(
                        "{} if {key} not in (e := {{{pairs}}}) else e[{key}]",
                        self.at(&parts[1], 1),
                        key = self.at(&parts[0], COMPARISON + 1)
                    ),
                    CHOICE,
                )
            }
            Expr::InRecurrence { first, coefficients, operand } => {
                let (first, coefficients) = (tuple(first), tuple(coefficients));
                (
                    format!("in_recurrence({}, {first}, {coefficients})", self.at(operand, CHOICE)),
                    ATOM,
                )
            }
            Expr::Call(Function::Popcount, operands) => {
                (format!("bin({}).count('1')", all(operands)), ATOM)
            }
            Expr::Call(Function::BitLength, operands) => {
                (format!("({}).bit_length()", all(operands)), ATOM)
            }
            Expr::Call(function, operands) => (call(*function).replace('#', &all(operands)), ATOM),
            Expr::Recurse(operands) => (format!("f({})", all(operands)), ATOM),
        }
    }
}

fn call(function: Function) -> &'static str {
    match function {
        Function::Min => "min(#)",
        Function::Max => "max(#)",
        Function::Abs => "abs(#)",
        Function::Gcd => "gcd(#)",
        Function::Isqrt => "isqrt(#)",
        Function::Popcount | Function::BitLength => "",
        Function::V2 => "v2(#)",
        Function::FactorCount => "len(factors(#))",
        Function::DistinctFactorCount => "len(set(factors(#)))",
        Function::LeastFactor => "factors(#)[0]",
        Function::PrimeCount => "sum(len(factors(k)) == 1 for k in range(2, # + 1))",
        Function::LeastZeckendorf => "zeckendorf(#)[-1]",
        Function::ZeckendorfCount => "len(zeckendorf(#))",
        Function::NimProduct => "nim_mul(#)",
    }
}

/// The formula as one Python expression, as `check --formula` takes it.
pub fn python_expression(formula: &Expr, signature: &Signature) -> String {
    Writer(signature.number_names().collect()).at(formula, CHOICE)
}

pub(super) fn module(formula: &Expr, signature: &Signature) -> String {
    let parameters: String =
        signature.parameters.iter().map(|(name, value)| format!("{name} = {value}\n")).collect();
    let arguments = listed(signature.arguments.iter().map(|(name, _)| name.clone()));
    let body = python_expression(formula, signature);
    let body = if signature.is_outcome { format!("bool({body})") } else { body };
    let has_recurrence = formula.any(&|part| matches!(part, Expr::InRecurrence { .. }));
    let helpers = if has_recurrence { IN_RECURRENCE } else { "" };
    format!(
        "from math import gcd, isqrt\nfrom grundy import factors, nim_mul, v2, xor, zeckendorf\n{parameters}{helpers}def f({arguments}):\n    return {body}\n"
    )
}
