//! The module `grundy`.

use grundy_core::{Nimber, numbers};
use num_bigint::{BigInt, BigUint};

use super::builtins::fold;
use super::math::natural;
use super::{ANY, Builtin, builtin};
use crate::error::{Result, raise};
use crate::ir::Operator;
use crate::value::heap::Heap;
use crate::value::{Items, Value, copied, integer};

/// The product takes four of half the size, so this keeps one within a second or so.
const MOST_NIMBER_BITS: u64 = 1 << 12;

pub static TABLE: &[Builtin] = &[
    builtin("grundy.Sum", 0, ANY, |_, given| Ok(Value::Sum(Heap::new(copied(&given))))),
    builtin("grundy.Score", 0, 2, |_, given| {
        let (points, position) = (given.required(0, "points")?, given.required(1, "position")?);
        if !points.is_integer() {
            raise!(TypeError, "the points of a Score are an integer, not {}", points.type_name());
        }
        Ok(Value::Score(Heap::new(copied(&[integer::plain(points)?, position.copy()]))))
    })
    .with(&["points", "position"]),
    builtin("grundy.xor", 1, 1, |vm, given| fold(vm, Operator::Xor, &Value::Int(0), &given[0])),
    builtin("grundy.v2", 1, 1, |_, given| match integer::required(&given[0])?.trailing_zeros() {
        Some(zeros) => Ok(Value::Int(zeros as i64)),
        None => raise!(ValueError, "v2(0) is undefined"),
    }),
    builtin("grundy.factors", 1, 1, |vm, given| {
        let number = at_least_zero(&given[0])?;
        let cost = 1 + number.bits().saturating_sub(64) as usize / 8;
        let primes = numbers::factors(number, || vm.spend(cost))?;
        Ok(Value::list(primes.into_iter().map(|prime| BigInt::from(prime).into()).collect()))
    }),
    builtin("grundy.zeckendorf", 1, 1, |vm, given| {
        let (number, mut terms) = (at_least_zero(&given[0])?, Items::new());
        for term in numbers::zeckendorf(&number, vm.budget)? {
            integer::pay(vm, term.bits() + 256, 1024)?;
            terms.push(BigInt::from(term).into());
        }
        terms.reverse();
        Ok(Value::list(terms))
    }),
    builtin("grundy.nim_mul", 2, 2, |vm, given| {
        let nimber = |value| natural(value, "nim_mul() needs non-negative integers");
        let (left, right) = (nimber(&given[0])?, nimber(&given[1])?);
        let bits = left.bits().max(right.bits());
        if bits > MOST_NIMBER_BITS {
            raise!(OverflowError, "nim_mul() takes at most {MOST_NIMBER_BITS} bits");
        }
        vm.spend((bits * bits / 16) as usize)?;
        let product = &Nimber::from(left.into_parts().1) * &Nimber::from(right.into_parts().1);
        Ok(BigInt::from(product.heap().clone()).into())
    }),
];

fn at_least_zero(value: &Value) -> Result<BigUint> {
    Ok(integer::required(value)?.to_biguint().unwrap_or_default())
}
