//! Integers of either sign in variables, which are natural numbers: 0, -1, 1, -2 are 0, 1, 2, 3.

use grundy_logic::{Logic, Term, Var};
use num_bigint::{BigInt, BigUint};

use crate::refusal::Result;

/// The natural number that stands for a term.
pub(crate) fn code(logic: &Logic, number: &Term) -> Result<Term> {
    let doubled = number.times(&2.into())?;
    Ok(logic.max(&doubled, &doubled.negated().plus(-1))?)
}

/// The integer that a variable stands for.
pub(crate) fn signed(logic: &Logic, code: Var) -> Result<Term> {
    let (code, two) = (&code.into(), &2.into());
    let (half, is_even) =
        (logic.divide(code, two)?, logic.equal(&logic.modulo(code, two)?, &0.into())?);
    Ok(logic.choose(&is_even, &half, &half.negated().plus(-1))?)
}

pub(crate) fn encoded(number: &BigInt) -> BigUint {
    let doubled: BigInt = 2 * number;
    doubled.clone().max(!doubled).into_parts().1
}

pub(crate) fn decoded(code: &BigInt) -> BigInt {
    if code.bit(0) { !(code >> 1u8) } else { code >> 1u8 }
}
