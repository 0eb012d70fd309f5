//! Confirms proposals, by finding a split for each rare value below them.
//!
//! Such a split has two common parts, so there are many, and nearly any few hundred tries find one.
//! Take the heaps of one frequent value as a row of bits. Shifted by the size of an early heap, it
//! shows which of 2,048 heaps split into those two, and so have a move to the xor of their values.
//! Those that this leaves are searched one by one, and what is still not found is a [`Doubt`].

use super::moves::Moves;
use super::probes::{HEAPS, Probes};
use crate::Stop;
use crate::boards::ones;
use crate::heap::colouring::Colouring;
use crate::heap::kernel::{BIT_ROW, Kernel};
use crate::heap::sieve::Review;
use crate::heap::table::History;

const WORDS: usize = HEAPS / 64;
const SEARCHED_AT_ONCE: usize = 1 << 11;
/// A search takes as long as so many rows that clear what their share promises, and shifting the
/// heaps of one value as long as so many searches.
const ROWS_PER_SEARCH: f32 = 8.0;
const SEARCHES_PER_SHIFT: u32 = 16;

/// A rare value that is below a heap's proposal, and that no move is known to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Doubt {
    pub heap: usize,
    pub value: u16,
}

/// One thread's review of a run of proposals.
#[derive(Clone)]
pub(super) struct Witnesses<'a> {
    probes: &'a Probes,
    moves: &'a Moves,
    colouring: Colouring,
    kernel: Kernel,
    /// The run's first heap, and its index in `values`, which begin with the heaps before it.
    first: usize,
    start: usize,
    values: Vec<u16>,
    count: usize,
    /// By value, the heaps under review that need a move to it.
    needs: Vec<[u64; WORDS]>,
    /// The heaps of one value as bits, and then shifted by 1 to 7 places.
    shifted: Vec<[u8; 8]>,
}

impl<'a> Witnesses<'a> {
    /// For `count` heaps from `first`.
    pub fn new(
        (probes, colouring): (&'a Probes, Colouring),
        (moves, kernel): (&'a Moves, Kernel),
        (first, count): (usize, usize),
        history: &mut dyn History,
    ) -> Result<Self, Stop> {
        let start = probes.falling.len() + moves.largest_take() + 64;
        let mut values = Vec::with_capacity(start + count);
        history.read(first - start..first, &mut values)?;
        let (needs, shifted) = Default::default();
        Ok(Self { probes, moves, colouring, kernel, first, start, values, count, needs, shifted })
    }

    /// Fills `needs` for the heaps from index `at`, and lists the values that any heap needs, each
    /// with the number of them.
    #[inline(always)]
    fn list_needs(&mut self, at: usize) -> Vec<(u16, u32)> {
        const EVEN: u64 = u64::MAX / 3;
        let values = &self.values[at..self.values.len().min(at + HEAPS)];
        self.needs.clear();
        self.needs.resize(usize::from(values.iter().copied().fold(0, u16::max)) + 1, [0; WORDS]);
        // Going across the words, no heap waits for the store of the one before.
        for bit in 0..64 {
            for (word, &value) in values.iter().skip(bit).step_by(64).enumerate() {
                self.needs[usize::from(value)][word % WORDS] |= 1 << bit;
            }
        }
        let (first, mut above, mut open) = (self.first + at - self.start, [0; WORDS], Vec::new());
        for (value, needs) in self.needs.iter_mut().enumerate().rev() {
            let rare = |heap, bits| if self.colouring.is_rare(heap, value) { bits } else { 0 };
            let rare = rare(first, EVEN) | rare(first + 1, !EVEN);
            for (need, above) in needs.iter_mut().zip(&mut above) {
                (*need, *above) = (*above & rare, *above | *need);
            }
            if rare != 0 {
                open.push((value as u16, needs.iter().map(|word| word.count_ones()).sum()));
            }
        }
        open
    }

    /// Fills `shifted` with the heaps of `value`, around those from index `at`.
    #[inline(always)]
    fn shift(&mut self, at: usize, value: u16) {
        let words = (self.probes.depth + HEAPS) / 64;
        self.shifted.resize(8 * words + 1, [0; 8]);
        let (plain, shifted) = self.shifted.split_at_mut(words);
        // The last heaps may not fill a word. Their bits stay clear, which only leaves more to search.
        plain.fill([0; 8]);
        let values = &self.values[at - self.probes.depth..self.values.len().min(at + HEAPS)];
        self.kernel.equal_bits(values, value, plain);
        for (by, shifted) in (1..8).zip(shifted.chunks_exact_mut(words)) {
            for ((shifted, &low), &high) in shifted.iter_mut().zip(&*plain).zip(&plain[1..]) {
                let [low, high] = [low, high].map(u64::from_le_bytes);
                *shifted = (low >> by | high << (64 - by)).to_le_bytes();
            }
            shifted[words - 1] = (u64::from_le_bytes(plain[words - 1]) >> by).to_le_bytes();
        }
    }

    #[inline(always)]
    fn probe(&mut self, at: usize, open: &mut [(u16, u32)]) {
        let probes = self.probes;
        for &(partner, share) in &probes.frequent {
            let least = (1.0 / (ROWS_PER_SEARCH * share)).max(2.0) as u32;
            if open.iter().map(|it| if it.1 >= least { it.1 } else { 0 }).sum::<u32>()
                < SEARCHES_PER_SHIFT
            {
                return;
            }
            self.shift(at, partner);
            // Rows of one value tend to serve the same heaps, so each heap gets about one try with it.
            let most_rows = (1.0 / share) as usize + 1;
            for (value, left) in open.iter_mut().filter(|it| it.1 >= least) {
                let Some(starts) = probes.starts.get(usize::from(*value ^ partner)) else {
                    continue;
                };
                if starts.len() < 2 {
                    continue;
                }
                let starts = starts[..most_rows.min(starts.len())].iter().map(|&it| it as usize);
                let found = self.kernel.union(self.shifted.as_flattened(), starts);
                let needs = &mut self.needs[usize::from(*value)];
                needs.iter_mut().zip(found).for_each(|(need, found)| *need &= !found);
                *left = needs.iter().map(|word| word.count_ones()).sum();
            }
        }
    }

    /// Whether the heap at index `at` has a move to `value` with a part among the first heaps, or none.
    fn has_near_move(&self, at: usize, value: u16) -> bool {
        let falling = &self.probes.falling;
        // The smallest parts come first, since the heaps that go with them are in the nearest cache.
        let mut stretches = falling.rchunks(SEARCHED_AT_ONCE).zip((0..).step_by(SEARCHED_AT_ONCE));
        self.moves.shrinking.iter().any(|take| self.values[at - take] == value)
            || stretches.any(|(smaller, skipped)| {
                self.moves.splitting.iter().any(|take| {
                    let end = at - take - skipped;
                    self.kernel.has_pair(&self.values[end - smaller.len()..end], smaller, value)
                })
            })
    }
}

impl Review for Witnesses<'_> {
    type Finding = Doubt;
    const HEAPS: usize = HEAPS;

    fn learn(&mut self, values: &[u16]) {
        self.values.extend(values);
    }

    fn review(&mut self, offset: usize) -> Vec<Doubt> {
        let at = self.start + offset;
        let open = self.kernel.run(
            #[inline(always)]
            || {
                let mut open = self.list_needs(at);
                self.probe(at, &mut open);
                open
            },
        );
        let mut left = Vec::new();
        for (value, _) in open.into_iter().filter(|it| it.1 > 0) {
            for (word, &bits) in self.needs[usize::from(value)].iter().enumerate() {
                left.extend(ones(bits).map(|bit| (64 * word + bit, value)));
            }
        }
        let doubts =
            left.into_iter().filter(|&(heap, value)| !self.has_near_move(at + heap, value));
        doubts.map(|(heap, value)| Doubt { heap: self.first + offset + heap, value }).collect()
    }

    fn bytes(&self) -> usize {
        2 * (self.start + self.count)
            + self.probes.starts.len() * BIT_ROW
            + self.probes.depth
            + HEAPS
    }
}
