//! Conditions and cases, written as a person would write them.

use crate::language::Binary::*;
use crate::language::{Connective, Expr};

/// The opposite of a condition.
pub(super) fn negate(condition: Expr) -> Expr {
    match condition {
        Expr::Constant(truth) => Expr::Constant((truth == 0).into()),
        Expr::Not(inner) if inner.is_condition() => *inner,
        Expr::Binary(operator, pair) if operator.is_comparison() => {
            let [a, b] = *pair;
            match operator {
                Equal => a.with(NotEqual, b),
                NotEqual => a.with(Equal, b),
                Less => b.with(LessOrEqual, a),
                _ => b.with(Less, a),
            }
        }
        Expr::Connect(connective, pair) => {
            let [a, b] = pair.map(negate);
            match connective {
                Connective::Both => a.or(b),
                Connective::Either => a.and(b),
            }
        }
        other => Expr::Not(Box::new(other)),
    }
}

/// `then if guard else otherwise`, with `and` or `or` where the values are truths.
pub(super) fn case(guard: Expr, then: Expr, otherwise: Expr, is_binary: bool) -> Expr {
    match (is_binary, then, otherwise) {
        (true, Expr::Constant(1), Expr::Constant(0)) => guard,
        (true, Expr::Constant(0), Expr::Constant(1)) => negate(guard),
        (true, Expr::Constant(1), rest) => guard.or(rest),
        (true, Expr::Constant(0), rest) => negate(guard).and(rest),
        (true, rest, Expr::Constant(1)) => negate(guard).or(rest),
        (true, rest, Expr::Constant(0)) => guard.and(rest),
        (_, then, simpler) if simpler.bits() < then.bits() => {
            Expr::choose(negate(guard), simpler, then)
        }
        (_, then, otherwise) => Expr::choose(guard, then, otherwise),
    }
}
