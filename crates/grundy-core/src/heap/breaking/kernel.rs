//! The inner loops, in a portable form and for the vector unit found at run time.

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
use crate::heap::table::Cell;

#[derive(Clone, Copy, Debug)]
pub(in crate::heap) enum Kernel {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Kernel {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Portable
    }

    /// Whether some cell of `rising`, read forwards, and the cell as far from the end of `falling`
    /// have the xor `target`.
    #[inline]
    pub(super) fn has_pair<T: Cell>(self, rising: &[T], falling: &[T], target: T) -> bool {
        match self {
            Self::Portable => has_pair(rising, falling, target),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.has_pair(rising, falling, target),
        }
    }

    /// Removes each of `targets` for which [`has_pair`](Self::has_pair) holds. The slices are
    /// equally long.
    #[inline]
    pub(super) fn strike_pairs<T: Cell>(self, rising: &[T], falling: &[T], targets: &mut Targets) {
        match self {
            Self::Portable => targets.retain(|target| !has_pair(rising, falling, target)),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.strike_pairs(rising, falling, targets),
        }
    }

    /// The OR of the runs of `WORDS` little-endian words that begin at `starts` in `bytes`.
    #[inline]
    pub(super) fn or_rows<const WORDS: usize>(
        self,
        bytes: &[u8],
        starts: impl Iterator<Item = usize>,
    ) -> [u64; WORDS] {
        match self {
            Self::Portable => or_rows(bytes, starts),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(avx2) => avx2.or_rows(bytes, starts),
        }
    }
}

/// A few values to search for in one pass, in the order given.
pub(super) struct Targets {
    values: [u32; Self::MOST],
    len: usize,
}

impl Targets {
    const MOST: usize = 8;

    /// As many of `values` as fit.
    pub fn take_from(values: &mut impl Iterator<Item = usize>) -> Self {
        let mut targets = Self { values: [0; Self::MOST], len: 0 };
        for (slot, value) in targets.values.iter_mut().zip(values) {
            *slot = value as u32;
            targets.len += 1;
        }
        targets
    }

    pub fn first(&self) -> Option<usize> {
        (self.len > 0).then_some(self.values[0] as usize)
    }

    #[inline(always)]
    pub fn retain<T: Cell>(&mut self, mut keep: impl FnMut(T) -> bool) {
        // With no branch and no call here, the caller's vectors stay in registers.
        let mut kept = 0;
        for at in 0..self.len.min(Self::MOST) {
            let value = self.values[at];
            self.values[kept % Self::MOST] = value;
            kept += usize::from(keep(T::narrow(value)));
        }
        self.len = kept;
    }
}

/// Leaves only between chunks, so that the compiler can vectorise each one.
#[inline]
pub(super) fn has_pair<T: Cell>(rising: &[T], falling: &[T], target: T) -> bool {
    rising.chunks(128).zip(falling.rchunks(128)).any(|(rising, falling)| {
        rising.iter().zip(falling.iter().rev()).fold(false, |hit, (&a, &b)| hit | (a ^ b == target))
    })
}

fn or_rows<const WORDS: usize>(bytes: &[u8], starts: impl Iterator<Item = usize>) -> [u64; WORDS] {
    let mut union = [0; WORDS];
    for start in starts {
        for (word, &row) in union.iter_mut().zip(bytes[start..start + 8 * WORDS].as_chunks().0) {
            *word |= u64::from_le_bytes(row);
        }
    }
    union
}
