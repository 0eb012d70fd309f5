//! Sets of values as bits, and the mex of their union.
//!
//! A block that is full in any one set is full in the union. So the search for the mex starts at
//! the highest of the sets' first open blocks, and from there takes 512 values at a time.

use super::seen::Seen;

type Block = [u64; 8];
const BLOCK_VALUES: usize = 512;

#[derive(Default)]
pub struct ValueSet {
    blocks: Vec<Block>,
    /// A bit for each block.
    full: Vec<u64>,
    first_open: usize,
    /// How often each value was inserted. Empty unless the set is counted.
    counts: Vec<u32>,
}

impl ValueSet {
    /// Only a counted set allows removal.
    pub fn is_counted(&self) -> bool {
        !self.counts.is_empty()
    }

    /// The bytes that [`widen`](Self::widen) would take.
    #[inline]
    pub fn bytes_to_widen(&self, bound: usize, counted: bool) -> usize {
        let blocks = bound.div_ceil(BLOCK_VALUES) - self.blocks.len();
        let counts = if counted { bound - self.counts.len() } else { 0 };
        blocks * (size_of::<Block>() + size_of::<u64>()) + counts * size_of::<u32>()
    }

    /// Makes room for values below `bound`, which never falls. Only an empty set can become counted.
    pub fn widen(&mut self, bound: usize, counted: bool) {
        fn extend<T: Clone + Default>(items: &mut Vec<T>, length: usize) {
            items.reserve_exact(length - items.len());
            items.resize(length, T::default());
        }
        extend(&mut self.blocks, bound.div_ceil(BLOCK_VALUES));
        extend(&mut self.full, self.blocks.len().div_ceil(64));
        if counted {
            extend(&mut self.counts, bound);
        }
    }

    pub fn clear(&mut self) {
        self.blocks.fill(Block::default());
        self.full.fill(0);
        self.counts.fill(0);
        self.first_open = 0;
    }

    #[inline]
    pub fn contains(&self, value: u32) -> bool {
        let (block, word, bit) = locate(value);
        self.blocks[block][word] & bit != 0
    }

    #[inline]
    pub fn insert(&mut self, value: u32) {
        if let Some(count) = self.counts.get_mut(value as usize) {
            *count += 1;
        }
        let (block, word, bit) = locate(value);
        let words = &mut self.blocks[block];
        words[word] |= bit;
        if words[word] == u64::MAX && *words == [u64::MAX; 8] {
            self.full[block / 64] |= 1 << (block % 64);
            let mut rest = self.full.iter().enumerate().skip(self.first_open / 64);
            self.first_open = match rest.find(|&(_, &bits)| bits != u64::MAX) {
                Some((index, bits)) => index * 64 + bits.trailing_ones() as usize,
                None => self.blocks.len(),
            };
        }
    }

    #[inline]
    pub fn remove(&mut self, value: u32) {
        let count = &mut self.counts[value as usize];
        *count -= 1;
        if *count == 0 {
            let (block, word, bit) = locate(value);
            self.blocks[block][word] &= !bit;
            self.full[block / 64] &= !(1 << (block % 64));
            self.first_open = self.first_open.min(block);
        }
    }
}

#[inline]
fn locate(value: u32) -> (usize, usize, u64) {
    let value = value as usize;
    (value / BLOCK_VALUES, value / 64 % 8, 1 << (value % 64))
}

/// The least value that is in none of the sets and was not seen on its own.
pub fn mex<'a>(sets: impl Iterator<Item = &'a ValueSet> + Clone, seen: &Seen) -> u32 {
    let mut block = sets.clone().map(|set| set.first_open).max().unwrap_or(0);
    loop {
        let mut union = Block::default();
        for words in sets.clone().filter_map(|set| set.blocks.get(block)) {
            union = std::array::from_fn(|word| union[word] | words[word]);
        }
        for (word, bits) in union.into_iter().enumerate() {
            let mut missing = !bits;
            while missing != 0 {
                let value = (block * BLOCK_VALUES + word * 64) as u32 + missing.trailing_zeros();
                if !seen.contains(value) {
                    return value;
                }
                missing &= missing - 1;
            }
        }
        block += 1;
    }
}
