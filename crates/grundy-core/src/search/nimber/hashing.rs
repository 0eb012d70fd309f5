//! A hash that is the same on every run, so that one thread always takes the same steps.

use std::hash::{Hash, Hasher};

pub(super) const SEED: u64 = 0x2545_f491_4f6c_dd1d;

/// The hash after one more word.
#[inline]
pub(super) fn fold(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

struct Folding(u64);

impl Hasher for Folding {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = fold(self.0, word);
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.write_u64(u64::from_le_bytes(word));
        }
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

#[inline]
pub(super) fn hash(item: &impl Hash) -> u64 {
    let mut hasher = Folding(SEED);
    item.hash(&mut hasher);
    hasher.finish()
}
