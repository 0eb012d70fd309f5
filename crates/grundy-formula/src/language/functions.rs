//! The functions that formulas may call.

use std::sync::LazyLock;

use grundy_core::Nimber;
use grundy_core::numbers::{factors, primes, small_zeckendorf};

/// Trial division is too slow past this, so a formula has no value there while it is being tested.
const LARGEST_FACTORED: i128 = 1 << 40;

/// A function on integers that is not a [`Binary`](super::Binary).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    /// The absolute value.
    Abs,
    /// The square root, rounded down.
    Isqrt,
    /// How many ones are in the binary form.
    Popcount,
    /// How many digits the binary form has.
    BitLength,
    /// How many times 2 divides a number other than 0.
    V2,
    /// How many prime factors a positive number has, with repeats.
    FactorCount,
    /// How many different prime factors a positive number has.
    DistinctFactorCount,
    /// The least prime factor of a number above 1.
    LeastFactor,
    /// How many primes there are up to a number.
    PrimeCount,
    /// The smallest Zeckendorf term of a positive number.
    LeastZeckendorf,
    /// How many Zeckendorf terms a number has.
    ZeckendorfCount,
    /// The nim product of two.
    NimProduct,
}

fn prime_factors(number: i128) -> Option<Vec<u64>> {
    (1..LARGEST_FACTORED).contains(&number).then_some(())?;
    factors(number as u64, || Ok::<_, ()>(())).ok()
}

/// The terms, descending.
fn zeckendorf(number: i128) -> Option<impl Iterator<Item = u128>> {
    (0..1 << 120).contains(&number).then(|| small_zeckendorf(number as u128))
}

impl Function {
    /// The result, if there is one and it is quick to find.
    pub(crate) fn apply(self, arguments: &[i128]) -> Option<i128> {
        Some(match (self, arguments) {
            (Self::Abs, &[a]) => a.checked_abs()?,
            (Self::Isqrt, &[a]) => a.checked_isqrt()?,
            (Self::Popcount, &[a]) => a.unsigned_abs().count_ones().into(),
            (Self::BitLength, &[a]) => (128 - a.unsigned_abs().leading_zeros()).into(),
            (Self::V2, &[a]) if a != 0 => a.trailing_zeros().into(),
            (Self::FactorCount, &[a]) => prime_factors(a)?.len() as i128,
            (Self::DistinctFactorCount, &[a]) => {
                prime_factors(a)?.chunk_by(|a, b| a == b).count() as i128
            }
            (Self::LeastFactor, &[a]) => (*prime_factors(a)?.first()?).into(),
            (Self::PrimeCount, &[a]) => prime_count(a)?,
            (Self::LeastZeckendorf, &[a]) => zeckendorf(a)?.last()? as i128,
            (Self::ZeckendorfCount, &[a]) => zeckendorf(a)?.count() as i128,
            (Self::NimProduct, &[a, b]) => (&Nimber::from(u64::try_from(a).ok()?)
                * &Nimber::from(u64::try_from(b).ok()?))
                .heap()
                .try_into()
                .ok()?,
            _ => return None,
        })
    }
}

fn prime_count(number: i128) -> Option<i128> {
    const SIEVED: u64 = 1 << 20;
    static PRIMES: LazyLock<Vec<u64>> =
        LazyLock::new(|| primes().take_while(|&prime| prime < SIEVED).collect());
    (number < SIEVED.into())
        .then(|| PRIMES.partition_point(|&prime| i128::from(prime) <= number) as i128)
}
