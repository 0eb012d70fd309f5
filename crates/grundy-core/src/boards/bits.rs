//! Sets as machine words.

use std::hash::Hash;

use num_traits::PrimInt;

/// A set of small numbers. Boards that fit 64 bits are searched in half the time and space.
pub trait Bits: PrimInt + Hash + Default + Send + Sync + 'static {
    /// How many numbers it can hold.
    const CAPACITY: usize;

    /// The members of `set` that fit.
    fn narrow(set: u128) -> Self;

    /// The same set in 128 bits.
    fn widen(self) -> u128;

    /// The set of one number.
    #[inline]
    fn only(member: usize) -> Self {
        Self::one() << member
    }

    /// The numbers below `count`.
    fn below(count: usize) -> Self {
        if count == 0 { Self::zero() } else { Self::max_value() >> (Self::CAPACITY - count) }
    }

    /// The set of the least member, which must exist.
    #[inline]
    fn least(self) -> Self {
        self & !(self - Self::one())
    }
}

impl Bits for u64 {
    const CAPACITY: usize = 64;

    #[inline]
    fn narrow(set: u128) -> Self {
        set as Self
    }

    #[inline]
    fn widen(self) -> u128 {
        self.into()
    }
}

impl Bits for u128 {
    const CAPACITY: usize = 128;

    #[inline]
    fn narrow(set: u128) -> Self {
        set
    }

    #[inline]
    fn widen(self) -> u128 {
        self
    }
}

/// The members of a set, ascending.
#[inline(always)]
pub fn ones<B: Bits>(mut set: B) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (!set.is_zero()).then(|| {
            let least = set.trailing_zeros() as usize;
            set = set & (set - B::one());
            least
        })
    })
}
