//! Rows with one bit for each heap.

use super::vectors::Vectors;
use super::{Kernel, ROW, with_vectors};

/// The bytes in a row of bits.
pub(in crate::heap) const BIT_ROW: usize = 256;

impl Kernel {
    /// The union of the rows that begin at each of `starts` in `bits`, in little-endian words.
    #[inline(always)]
    pub fn union(self, bits: &[u8], starts: impl Iterator<Item = usize>) -> [u64; BIT_ROW / 8] {
        let bytes = with_vectors!(self, vectors => union(vectors, bits, starts));
        std::array::from_fn(|at| u64::from_le_bytes(bytes.as_chunks().0[at]))
    }

    /// A bit for each of `bytes`, set if it is zero. There are 64 bytes for each word.
    pub fn zero_bits(self, bytes: &[u8], words: &mut [u64]) {
        with_vectors!(self, vectors => zero_bits(vectors, bytes.as_chunks().0, words))
    }

    /// A bit for each of `values`, set if it is `target`. There are 64 values for each word.
    pub fn equal_bits(self, values: &[u16], target: u16, words: &mut [[u8; 8]]) {
        with_vectors!(self, vectors => equal_bits(vectors, values.as_chunks().0, target, words))
    }
}

#[inline(always)]
fn union<V: Vectors>(v: V, bits: &[u8], starts: impl Iterator<Item = usize>) -> [u8; BIT_ROW] {
    let mut union = [v.repeat(0); BIT_ROW / 16];
    let union = &mut union[..BIT_ROW / V::BYTES];
    for start in starts {
        let row = &bits[start..start + BIT_ROW];
        for (at, vector) in union.iter_mut().enumerate() {
            *vector = v.or(*vector, v.load(&row[at * V::BYTES..]));
        }
    }
    let mut bytes = [0; BIT_ROW];
    for (at, &vector) in union.iter().enumerate() {
        v.store(vector, &mut bytes[at * V::BYTES..]);
    }
    bytes
}

#[inline(always)]
fn equal_bits<V: Vectors>(v: V, rows: &[[u16; ROW]], target: u16, words: &mut [[u8; 8]]) {
    let target = v.repeat_half(target);
    for (word, row) in words.iter_mut().zip(rows) {
        let mut bits = 0;
        for at in (0..ROW).step_by(V::BYTES) {
            let first = v.xor(v.load_halves(&row[at..]), target);
            let second = v.xor(v.load_halves(&row[at + V::BYTES / 2..]), target);
            bits |= v.zero_halves(first, second) << at;
        }
        *word = bits.to_le_bytes();
    }
}

#[inline(always)]
fn zero_bits<V: Vectors>(v: V, rows: &[[u8; ROW]], words: &mut [u64]) {
    for (word, row) in words.iter_mut().zip(rows) {
        *word = 0;
        for at in (0..ROW).step_by(V::BYTES) {
            *word |= v.zero_bytes(v.load(&row[at..])) << at;
        }
    }
}
