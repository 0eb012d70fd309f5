//! The one sieve and the one factoriser.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

/// How many numbers are sieved for primes at a time.
const SIEVED: usize = 1 << 15;

/// The primes, ascending, by a segmented sieve of Eratosthenes.
pub fn primes() -> impl Iterator<Item = u64> {
    (2..u64::MAX).step_by(SIEVED).flat_map(primes_from)
}

fn primes_from(first: u64) -> impl Iterator<Item = u64> {
    let mut is_prime = vec![true; SIEVED];
    for divisor in 2..=(first + SIEVED as u64).isqrt() {
        let least = (divisor * divisor).max(first.next_multiple_of(divisor)) - first;
        is_prime
            .iter_mut()
            .skip(least as usize)
            .step_by(divisor as usize)
            .for_each(|it| *it = false);
    }
    (first..).zip(is_prime).filter_map(|(number, is_prime)| is_prime.then_some(number))
}

/// By trial division, which stops at the first factor.
pub fn is_prime(n: u64) -> bool {
    n > 1 && least_factor(&n, 2, || Ok::<_, ()>(())) == Ok(None)
}

/// A natural number that can be divided by a word.
pub trait Dividend: From<u64> + One + PartialOrd {
    /// Whether it is less than the square of `trial`.
    fn is_below_square(&self, trial: u64) -> bool;
    /// Whether `trial` divides it.
    fn has_factor(&self, trial: u64) -> bool;
    /// The quotient.
    fn divided(self, factor: u64) -> Self;
}

impl Dividend for u64 {
    fn is_below_square(&self, trial: u64) -> bool {
        u128::from(*self) < u128::from(trial).pow(2)
    }

    fn has_factor(&self, trial: u64) -> bool {
        self.is_multiple_of(trial)
    }

    fn divided(self, factor: u64) -> Self {
        self / factor
    }
}

impl Dividend for BigUint {
    fn is_below_square(&self, trial: u64) -> bool {
        self.to_u128().is_some_and(|n| n < u128::from(trial).pow(2))
    }

    fn has_factor(&self, trial: u64) -> bool {
        self.to_u64().map_or_else(|| (self % trial).is_zero(), |n| n.has_factor(trial))
    }

    fn divided(self, factor: u64) -> Self {
        self / factor
    }
}

/// The least factor from `trial` up to the square root, if `n` has none below `trial`.
fn least_factor<E>(
    n: &impl Dividend,
    mut trial: u64,
    mut step: impl FnMut() -> Result<(), E>,
) -> Result<Option<u64>, E> {
    while !n.is_below_square(trial) {
        step()?;
        if n.has_factor(trial) {
            return Ok(Some(trial));
        }
        trial += 1 + trial % 2;
    }
    Ok(None)
}

/// The prime factors of `n` with repeats, ascending, by trial division. `step` is called before
/// each trial, and can end the work.
///
/// ```
/// let primes = grundy_core::numbers::factors(60u64, || Ok::<_, ()>(()));
/// assert_eq!(primes.unwrap(), [2, 2, 3, 5]);
/// ```
pub fn factors<N: Dividend, E>(
    mut n: N,
    mut step: impl FnMut() -> Result<(), E>,
) -> Result<Vec<N>, E> {
    let (mut primes, mut trial) = (Vec::new(), 2);
    while let Some(factor) = least_factor(&n, trial, &mut step)? {
        primes.push(factor.into());
        (n, trial) = (n.divided(factor), factor);
    }
    primes.extend((n > N::one()).then_some(n));
    Ok(primes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sieve_and_the_factoriser_agree_across_segments() {
        let end = 3 * SIEVED as u64;
        let sieved: Vec<_> = primes().take_while(|&prime| prime < end).collect();
        assert_eq!(sieved, (0..end).filter(|&n| is_prime(n)).collect::<Vec<_>>());
        for n in (1..end).step_by(7) {
            let small = factors(n, || Ok::<_, ()>(())).unwrap();
            assert_eq!(small.iter().product::<u64>(), n);
            assert!(small.iter().all(|factor| sieved.binary_search(factor).is_ok()));
            let large = factors(BigUint::from(n) << 70, || Ok::<_, ()>(())).unwrap();
            assert_eq!(large[70..], small.into_iter().map(BigUint::from).collect::<Vec<_>>());
        }
    }
}
