//! Which of some consecutive heaps are in one of the [layers](super::layers).

use std::ops::Range;

use crate::boards::ones;
use crate::heap::kernel::BIT_ROW;

/// The zeros on each side of some bits, so that any row that overlaps them can be loaded.
pub(super) const MARGIN: usize = BIT_ROW;
/// The bits of the even and of the odd heaps.
pub(super) const PARITIES: [u64; 2] = [u64::MAX / 3, u64::MAX / 3 * 2];

#[derive(Default)]
pub(super) struct Members {
    /// With a margin on each side.
    pub bits: Vec<u8>,
    /// The even and the odd members, unless there are too many.
    pub listed: [Option<Vec<usize>>; 2],
}

impl Members {
    /// Makes room for `len` heaps, with no member.
    pub fn clear(&mut self, len: usize) {
        self.bits.clear();
        self.bits.resize(len / 8 + 2 * MARGIN, 0);
        self.listed = [Some(Vec::new()), Some(Vec::new())];
    }

    pub fn words(&mut self, first: usize, count: usize) -> &mut [[u8; 8]] {
        self.bits[MARGIN + 8 * first..][..8 * count].as_chunks_mut().0
    }

    /// Adds the members in `words` to the lists.
    #[inline(always)]
    pub fn list(&mut self, words: Range<usize>, most: usize) {
        let bits = &self.bits[MARGIN..].as_chunks().0[words.clone()];
        for (listed, parity) in self.listed.iter_mut().zip(PARITIES) {
            let Some(list) = listed else { continue };
            let mut count = 0;
            for &word in bits {
                count += (u64::from_le_bytes(word) & parity).count_ones() as usize;
            }
            if list.len() + count > most {
                *listed = None;
            } else if count > 0 {
                for (at, &word) in words.clone().zip(bits) {
                    for bit in ones(u64::from_le_bytes(word) & parity) {
                        list.push(64 * at + bit);
                    }
                }
            }
        }
    }
}
