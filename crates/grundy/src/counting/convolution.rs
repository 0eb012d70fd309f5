//! The values of sums, from those of their parts.
//!
//! A sum's value is the xor of its parts' values, and the Walsh-Hadamard transform turns that
//! convolution into a product. So `k` copies cost one power for each term of the transform, and
//! the sums of value 0 are the mean of those powers.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU64;
use std::ops::{AddAssign, SubAssign};

use grundy_core::{Budget, Stop};
use grundy_proof::{Histogram, Spectrum};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Pow, ToPrimitive, Zero};

const MOST_DIMENSIONS: usize = 24;
const BYTES_PER_TERM: usize = 160;

/// The sums of one position from each of some collections.
pub(super) struct Sums {
    /// Values whose xors are all that can occur, by their highest bits. Those bits of a value are
    /// its place in the transform, so a few large values cost no more than a few small ones.
    basis: BTreeMap<u64, BigUint>,
    transform: Vec<BigInt>,
}

fn butterflies<T>(terms: &mut [T], budget: &Budget) -> Result<(), Stop>
where
    T: Clone + for<'a> AddAssign<&'a T> + for<'a> SubAssign<&'a T>,
{
    for half in (0..terms.len().ilog2()).map(|level| 1 << level) {
        budget.spend(terms.len() as u64 / 16)?;
        for block in terms.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (even, odd) in low.iter_mut().zip(high) {
                let old = std::mem::replace(odd, even.clone());
                *even += &old;
                *odd -= &old;
            }
        }
    }
    Ok(())
}

/// Done twice, it multiplies by the number of terms.
fn transformed(mut terms: Vec<BigInt>, budget: &Budget) -> Result<Vec<BigInt>, Stop> {
    let small =
        |term: &BigInt| term.to_i128().filter(|_| term.bits() < 127 - MOST_DIMENSIONS as u64);
    match terms.iter().map(small).collect::<Option<Vec<_>>>() {
        Some(mut small) => {
            butterflies(&mut small, budget)?;
            Ok(small.into_iter().map(BigInt::from).collect())
        }
        None => butterflies(&mut terms, budget).map(|()| terms),
    }
}

impl Sums {
    pub fn of(parts: &[Histogram], budget: &Budget) -> Result<Self, Stop> {
        let (mut basis, mut meter) = (BTreeMap::<u64, BigUint>::new(), budget.meter("values"));
        for value in parts.iter().flat_map(Histogram::keys) {
            meter.advance(1)?;
            let mut rest = value.clone();
            while let Some(top) = rest.bits().checked_sub(1) {
                rest ^= &*basis.entry(top).or_insert_with(|| rest.clone());
            }
            if basis.len() > MOST_DIMENSIONS {
                return Err(Stop::TooLarge("the values are too varied to count their sums"));
            }
        }
        let (size, mut lease) = (1 << basis.len(), budget.lease());
        lease.resize(size * BYTES_PER_TERM)?;
        let mut transform = vec![BigInt::one(); size];
        for part in parts {
            let mut counts = vec![BigInt::ZERO; size];
            for (value, count) in part {
                let bits = basis.keys().rev().map(|&top| usize::from(value.bit(top)));
                counts[bits.fold(0, |place, bit| place << 1 | bit)] = count.clone().into();
            }
            transform
                .iter_mut()
                .zip(transformed(counts, budget)?)
                .for_each(|(all, own)| *all *= own);
        }
        Ok(Self { basis, transform })
    }

    /// The largest value of a sum, if there is any sum. Places are in the order of their values.
    pub fn largest(&self, budget: &Budget) -> Result<Option<BigUint>, Stop> {
        let counts = transformed(self.transform.clone(), budget)?;
        Ok(counts.iter().rposition(|count| !count.is_zero()).map(|place| {
            let mut value = BigUint::ZERO;
            for (index, (&top, vector)) in self.basis.iter().enumerate().rev() {
                if value.bit(top) != (place >> index & 1 == 1) {
                    value ^= vector;
                }
            }
            value
        }))
    }

    pub fn spectrum(self) -> Spectrum {
        let mut masks = HashMap::<_, BigUint>::new();
        self.transform.into_iter().for_each(|term| *masks.entry(term).or_default() += 1u32);
        Spectrum { bits: self.basis.len() as u64, terms: masks.into_iter().collect() }
    }
}

/// `base` to the power `copies`, modulo a number if there is one.
pub(super) fn power(base: &BigInt, copies: u64, modulus: Option<&BigInt>) -> BigInt {
    modulus.map_or_else(|| Pow::pow(base, copies), |modulus| base.modpow(&copies.into(), modulus))
}

/// How many ordered choices of `copies` values have the xor 0.
pub(super) fn zeros(
    Spectrum { bits, terms }: &Spectrum,
    copies: u64,
    modulus: Option<NonZeroU64>,
    budget: &Budget,
) -> Result<BigUint, Stop> {
    // With these extra bits the mean is an exact division, so the modulus need not be odd.
    let wider = modulus.map(|modulus| BigInt::from(modulus.get()) << bits);
    let (mut total, mut meter) = (BigInt::ZERO, budget.meter("values"));
    for (term, masks) in terms {
        let power = power(term, copies, wider.as_ref());
        meter.advance(u64::from(copies.ilog2()) + 1 + power.bits() / 8)?;
        total += power * BigInt::from(masks.clone());
    }
    let total = wider.map_or(total.clone(), |wider| total.mod_floor(&wider));
    Ok(total.magnitude() >> bits)
}
