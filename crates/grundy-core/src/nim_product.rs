//! Nim multiplication.
//!
//! The nimbers below 2^(2^k) form a field. With F = 2^(2^k), F times a smaller nimber is the
//! ordinary product, and F times F is F + F/2. So a product splits into four of half the width.

use std::ops::Mul;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::Nimber;

impl Mul for &Nimber {
    type Output = Nimber;

    /// ```
    /// use grundy_core::Nimber;
    ///
    /// assert_eq!(&Nimber::from(8u32) * &Nimber::from(8u32), Nimber::from(13u32));
    /// ```
    fn mul(self, other: Self) -> Nimber {
        product(self.heap(), other.heap()).into()
    }
}

fn product(a: &BigUint, b: &BigUint) -> BigUint {
    if let (Some(a), Some(b)) = (a.to_u64(), b.to_u64()) {
        return word_product(a, b).into();
    }
    let half = a.bits().max(b.bits()).next_power_of_two() / 2;
    let mask = (BigUint::one() << half) - 1u32;
    let (a1, a0, b1, b0) = (a >> half, a & &mask, b >> half, b & &mask);
    let low = product(&a0, &b0);
    let carry = product(&product(&a1, &b1), &(BigUint::one() << (half - 1)));
    (product(&(a0 ^ a1), &(b0 ^ b1)) ^ &low) << half ^ low ^ carry
}

fn word_product(a: u64, b: u64) -> u64 {
    if a.min(b) < 2 {
        return a * b;
    }
    let half = (a.max(b).ilog2() + 1).next_power_of_two() / 2;
    let mask = (1 << half) - 1;
    let (a1, a0, b1, b0) = (a >> half, a & mask, b >> half, b & mask);
    let low = word_product(a0, b0);
    let carry = word_product(word_product(a1, b1), 1 << (half - 1));
    (word_product(a0 ^ a1, b0 ^ b1) ^ low) << half ^ low ^ carry
}
