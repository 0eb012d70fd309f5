//! A hash that is the same on every run, so that one thread always takes the same steps.

use std::hash::{Hash, Hasher};

struct Folding(u64);

impl Hasher for Folding {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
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
    let mut hasher = Folding(0x2545_f491_4f6c_dd1d);
    item.hash(&mut hasher);
    hasher.finish()
}
