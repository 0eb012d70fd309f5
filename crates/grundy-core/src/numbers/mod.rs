//! Exact arithmetic that several games share.

mod primes;

use std::iter::successors;

use num_bigint::BigUint;
use num_traits::{One, Zero};

pub use self::primes::{Dividend, factors, is_prime, primes};
use crate::{Budget, Stop};

/// `low`, `low + 1`, ... up to and including `high`.
pub fn ascending(low: BigUint, high: BigUint) -> impl Iterator<Item = BigUint> {
    successors(Some(low), |n| Some(n + 1u32)).take_while(move |n| *n <= high)
}

/// `end - 1`, `end - 2`, ... down to and including `low`.
pub fn descending(low: BigUint, end: BigUint) -> impl Iterator<Item = BigUint> {
    successors(Some(end), move |n| (*n > low).then(|| n - 1u32)).skip(1)
}

/// Every number whose bits all lie in `mask`, ascending.
pub fn submasks(mask: BigUint) -> impl Iterator<Item = BigUint> {
    let gaps = ((BigUint::one() << mask.bits()) - 1u32) ^ &mask;
    successors(Some(BigUint::ZERO), move |n| (*n != mask).then(|| ((n | &gaps) + 1u32) & &mask))
}

/// `a - b`, or zero if that is negative.
pub fn saturating_sub(a: &BigUint, b: &BigUint) -> BigUint {
    if a > b { a - b } else { BigUint::ZERO }
}

/// The floor of `n` times the golden ratio.
///
/// ```
/// assert_eq!(grundy_core::numbers::times_phi(&1000u32.into()), 1618u32.into());
/// ```
pub fn times_phi(n: &BigUint) -> BigUint {
    (n + isqrt(&(n * n * 5u32))) >> 1
}

/// The root of the upper half of the digits is half of the root's digits, and one step of Newton's
/// method doubles those. `BigUint::sqrt` takes all its steps at full length, which is many times slower.
fn isqrt(n: &BigUint) -> BigUint {
    if n.bits() <= 128 {
        return n.sqrt();
    }
    let shift = n.bits() / 4 - 1;
    let rough = isqrt(&(n >> (2 * shift)));
    // Newton's step never falls below the root.
    let mut root = (&rough << (shift - 1)) + (n >> (shift + 1)) / rough;
    while &root * &root > *n {
        root -= 1u32;
    }
    root
}

/// The Fibonacci numbers 1, 2, 3, 5, ...
pub fn fibonacci() -> impl Iterator<Item = BigUint> {
    let first = (BigUint::one(), BigUint::from(2u32));
    successors(Some(first), |(a, b)| Some((b.clone(), a + b))).map(|(a, _)| a)
}

/// The Fibonacci numbers, no two consecutive, that add up to `n`, ascending. They are made one
/// by one, since together they take memory quadratic in the length of `n`.
pub fn zeckendorf(
    n: &BigUint,
    budget: &Budget,
) -> Result<impl Iterator<Item = BigUint> + use<>, Stop> {
    let mut meter = budget.meter("Fibonacci numbers");
    let (mut term, mut next, mut count) = (BigUint::one(), BigUint::from(2u32), 1);
    while next <= *n {
        meter.advance(1)?;
        term += &next;
        std::mem::swap(&mut term, &mut next);
        count += 1;
    }
    let mut used = vec![false; count];
    let mut rest = n.clone();
    while !rest.is_zero() {
        meter.advance(1)?;
        count -= 1;
        if term <= rest {
            rest -= &term;
            used[count] = true;
        }
        next -= &term;
        std::mem::swap(&mut term, &mut next);
    }
    Ok(used.into_iter().zip(fibonacci()).filter_map(|(used, term)| used.then_some(term)))
}

/// The terms of [`zeckendorf`], descending, for a number below 2^126.
pub fn small_zeckendorf(mut n: u128) -> impl Iterator<Item = u128> {
    let (mut term, mut next) = (1, 2);
    while next <= n {
        (term, next) = (next, term + next);
    }
    std::iter::from_fn(move || {
        while term > n && n > 0 {
            (term, next) = (next - term, term);
        }
        n = n.checked_sub(term)?;
        Some(term)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_root_by_halves_equals_the_plain_one() {
        let mut random = fastrand::Rng::with_seed(1907);
        for length in 1..200 {
            let root =
                BigUint::from_bytes_le(&(0..length).map(|_| random.u8(1..)).collect::<Vec<_>>());
            let (square, power) = (&root * &root, BigUint::one() << (7 * length));
            for n in [&square - 1u32, &square + 2u32 * &root, square, root, &power - 1u32, power] {
                assert_eq!(isqrt(&n), n.sqrt(), "{n}");
            }
        }
    }
}
