//! Finds which of a row of consecutive heaps have a split of a given value, all at once.
//!
//! Fix one part of the split, the anchor. The other parts of consecutive heaps are then consecutive
//! too, and the split is worth `v` where they lie in the bit plane of `v ^ g(anchor)`. So each
//! anchor costs one OR for the whole row. A set bit is always a real move. A clear bit says only
//! that none of the anchors tried gives one.
//!
//! A value that needs a rare part is tried with every rare anchor. Any other value is probed with
//! the anchors likeliest to give it, for as long as that pays.

use std::array;
use std::cmp::Reverse;
use std::ops::Range;

use super::census::Census;
use super::kernel::Kernel;
use super::planes::Planes;
use super::sparse_space::SparseSpace;
use crate::heap::table::Cell;
use crate::{Budget, Lease, Stop};

/// Anchors probed between looks at what they gained.
const PROBES_PER_ROUND: usize = 64;
const MOST_ROUNDS: usize = 48;
/// Probing ends when about this many heaps in 1024 would still need a scan for the value.
const TOLERATED_MISSES: usize = 8;

/// One part of a split. The other is the heap less `8 * bytes_back - shift`, where `shift` is the
/// index of the list that holds this. Anchors of one list share one shift of their union.
#[derive(Clone, Copy)]
struct Anchor {
    value: u32,
    bytes_back: u32,
}

/// Which heaps serve as anchors.
pub(super) struct Anchors<'a> {
    pub rare: &'a [usize],
    pub probes: Range<usize>,
    pub takes: &'a [usize],
}

/// Sieves rows of up to `64 * WORDS - 8` heaps.
pub(super) struct Sieve<const WORDS: usize> {
    kernel: Kernel,
    planes: Planes,
    rare: [Vec<Anchor>; 8],
    /// By shift and then value, each anchor's `bytes_back`.
    probes: [Vec<Vec<u32>>; 8],
    /// The values of recent heaps, the most frequent first.
    frequent: Vec<usize>,
    plans: Vec<ValuePlan>,
    _lease: Lease,
}

/// How to sieve for one value.
struct ValuePlan {
    tries_rare: bool,
    /// Probing goes on while more heaps of a row than this are missed.
    tolerated_misses: usize,
}

impl<const WORDS: usize> Sieve<WORDS> {
    const ROW: usize = 64 * WORDS - 8;

    /// A sieve for rows that begin up to `lead` heaps past the values known. Each anchor plus each
    /// take must be at least 8 less than `values.len()`.
    pub fn new<T: Cell>(
        values: &[T],
        anchors: &Anchors,
        census: &Census,
        space: Option<&SparseSpace>,
        lead: usize,
        kernel: Kernel,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let mut lease = budget.lease();
        let anchor_count = anchors.rare.len() * anchors.takes.len() + anchors.probes.len();
        lease.resize(
            2 * size_of::<Anchor>() * anchor_count + 8 * size_of::<Vec<u32>>() * census.bound,
        )?;

        let mut look_back = 0;
        let mut place = |heap: usize, take: usize| {
            let bytes_back = (heap + take).div_ceil(8);
            look_back = look_back.max(8 * bytes_back);
            let anchor = Anchor { value: values[heap].into(), bytes_back: bytes_back as u32 };
            (8 * bytes_back - (heap + take), anchor)
        };
        let mut rare: [Vec<Anchor>; 8] = Default::default();
        for &heap in anchors.rare {
            for &take in anchors.takes {
                let (shift, anchor) = place(heap, take);
                rare[shift].push(anchor);
            }
        }
        let mut probes = array::from_fn(|_| vec![Vec::new(); census.bound]);
        for (heap, &take) in anchors.probes.clone().zip(anchors.takes.iter().cycle()) {
            let (shift, anchor) = place(heap, take);
            probes[shift][anchor.value as usize].push(anchor.bytes_back);
        }

        let mut frequent: Vec<_> = (0..census.bound).filter(|&v| census.count(v) > 0).collect();
        frequent.sort_by_key(|&value| Reverse(census.count(value)));
        let plan = |value| {
            let needs_rare = |total| space.is_some_and(|space| space.needs_rare_part(value, total));
            let tolerated_misses = if anchors.probes.is_empty() || needs_rare(0) && needs_rare(1) {
                Self::ROW
            } else {
                TOLERATED_MISSES * Self::ROW / census.per_1024_at_least(value).max(1)
            };
            ValuePlan { tries_rare: needs_rare(0) || needs_rare(1), tolerated_misses }
        };
        let plans = (0..census.usual_bound).map(plan).collect();
        let planes = Planes::new(census.bound, look_back, lead + 64 * WORDS, budget)?;
        Ok(Self { kernel, planes, rare, probes, frequent, plans, _lease: lease })
    }

    pub fn catch_up<T: Cell>(&mut self, values: &[T]) {
        self.planes.catch_up(values);
    }

    /// Sets bit `i` of `hits` if heap `first + i` is found to have a split worth `value`. `first`
    /// is a multiple of 8.
    pub fn mark(&self, value: usize, first: usize, hits: &mut [u64; WORDS]) {
        let plan = &self.plans[value];
        let (bytes, stride) = (self.planes.bytes(), self.planes.stride());
        let origin = self.planes.byte_of(first);
        if plan.tries_rare {
            for (shift, anchors) in self.rare.iter().enumerate() {
                let starts = anchors.iter().map(move |anchor| {
                    (value ^ anchor.value as usize) * stride + origin - anchor.bytes_back as usize
                });
                merge_shifted(hits, self.kernel.or_rows(bytes, starts), shift);
            }
        }
        if plan.tolerated_misses < Self::ROW {
            self.probe(value, origin, plan.tolerated_misses, hits);
        }
    }

    fn probe(&self, value: usize, origin: usize, tolerated_misses: usize, hits: &mut [u64; WORDS]) {
        let count_misses = |hits: &[u64; WORDS]| {
            Self::ROW.saturating_sub(hits.iter().map(|word| word.count_ones() as usize).sum())
        };
        let mut partners: [_; 8] = array::from_fn(|_| self.frequent.iter());
        let mut starts = [0; 2 * PROBES_PER_ROUND];
        let mut misses = count_misses(hits);
        let mut idle_rounds = 0;
        for shift in (0..MOST_ROUNDS).map(|round| round % 8) {
            if misses <= tolerated_misses || idle_rounds == 3 {
                return;
            }
            let mut count = 0;
            while count < PROBES_PER_ROUND
                && let Some(partner) = partners[shift].next()
            {
                let here = partner * self.planes.stride() + origin;
                let anchors = &self.probes[shift][value ^ partner];
                for (start, &bytes_back) in starts[count..].iter_mut().zip(anchors) {
                    *start = here - bytes_back as usize;
                }
                count = starts.len().min(count + anchors.len());
            }
            let union = self.kernel.or_rows(self.planes.bytes(), starts[..count].iter().copied());
            merge_shifted(hits, union, shift);
            let left = count_misses(hits);
            idle_rounds = if left == misses { idle_rounds + 1 } else { 0 };
            misses = left;
        }
    }
}

/// `hits |= row >> shift`.
#[inline]
fn merge_shifted<const WORDS: usize>(hits: &mut [u64; WORDS], row: [u64; WORDS], shift: usize) {
    for word in 0..WORDS {
        let carried = row.get(word + 1).map_or(0, |next| next << 1 << (63 - shift));
        hits[word] |= row[word] >> shift | carried;
    }
}
