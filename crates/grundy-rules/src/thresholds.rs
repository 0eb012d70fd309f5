//! The numbers that a file mentions, at which its rules may begin to behave differently.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use crate::ir::{Action, Expression, Kind, Operator, Prefix, Program, Statement, Target, Variable};
use crate::walk::Node;

/// Arithmetic on constants is followed up to results of this size.
const MOST_BITS: u64 = 4096;

/// Their sizes, ascending. `integers` holds the value of each global that is an integer.
pub fn of(program: &Program, integers: &[Option<BigInt>]) -> Vec<BigInt> {
    // A parameter counts with the value that it was given, and `positions` is no rule.
    let is_left_out = |statement: &&Statement| match &statement.kind {
        Action::Assign(targets, _)
            if let [Target::Variable(Variable::Global(at))] = targets[..] =>
        {
            integers[at].is_some() || program.globals[at] == "positions"
        }
        _ => false,
    };
    let mut found: BTreeSet<_> = integers.iter().flatten().map(BigInt::abs).collect();
    let mut blocks =
        vec![program.functions[0].body.iter().filter(|it| !is_left_out(it)).collect::<Vec<_>>()];
    while let Some(block) = blocks.pop() {
        for node in Node::all_in(block) {
            let Node::Expression(expression) = node else { continue };
            if let Kind::Function(inner, _) = *expression.kind {
                blocks.push(program.functions[inner].body.iter().collect());
            }
            found.extend(value(expression, integers, 0).map(|number| number.abs()));
        }
    }
    found.into_iter().collect()
}

/// The value of arithmetic on literals and integer globals, with floats rounded towards 0.
fn value(expression: &Expression, integers: &[Option<BigInt>], depth: usize) -> Option<BigInt> {
    const DEEPEST: usize = 8;
    let part = |part| (depth < DEEPEST).then(|| value(part, integers, depth + 1))?;
    let number = match &*expression.kind {
        Kind::Int(number) => number.clone(),
        Kind::Float(number) => BigInt::from_f64(*number)?,
        Kind::Variable(Variable::Global(index)) => integers[*index].clone()?,
        Kind::Unary(Prefix::Minus, inner) => -part(inner)?,
        Kind::Binary(operator, a, b) => {
            let (a, b) = (part(a)?, part(b)?);
            let exponent = |bits| b.to_u32().filter(|&times| bits * u64::from(times) <= MOST_BITS);
            match operator {
                Operator::Add => a + b,
                Operator::Subtract => a - b,
                Operator::Multiply => a * b,
                Operator::Divide | Operator::FloorDivide if !b.is_zero() => a.div_floor(&b),
                Operator::Power => a.pow(exponent(a.bits())?),
                Operator::ShiftLeft => a << exponent(1)?,
                _ => return None,
            }
        }
        _ => return None,
    };
    Some(number).filter(|number| number.bits() <= MOST_BITS)
}
