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
use std::ops::Range;

use super::census::Census;
use super::kernel::Kernel;
use super::planes::Planes;
use super::sparse_space::SparseSpace;
use crate::heap::table::Cell;
use crate::{Budget, Lease, Stop};

/// Anchors probed between looks at what they gained.
const PROBES_PER_ROUND: usize = 64;
const MOST_ROUNDS: usize = 64;
/// Probing ends when about this many heaps in 1024 would still need a scan for the value.
const TOLERATED_MISSES: usize = 32;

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
    /// The most `bytes_back` of any anchor.
    reach: usize,
    rare: [Vec<Anchor>; 8],
    plans: Vec<ValuePlan>,
    _lease: Lease,
}

/// How to sieve for one value.
struct ValuePlan {
    tries_rare: bool,
    /// Probing goes on while more heaps of a row than this are missed.
    tolerated_misses: usize,
    /// The likeliest first. Round `i` has the shift `i % 8`.
    rounds: Vec<Round>,
}

/// For each anchor, where its row is in the planes, from the first byte that any anchor reads.
type Round = [u32; PROBES_PER_ROUND];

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

        let planes = Planes::new(census.bound, look_back, lead + 64 * WORDS, budget)?;

        let (frequent, reach) = (census.most_frequent_first(), look_back / 8);
        let mut plans = Vec::new();
        for value in 0..census.usual_bound {
            let needs_rare = |total| space.is_some_and(|space| space.needs_rare_part(value, total));
            let mut rounds = Vec::new();
            if !(anchors.probes.is_empty() || needs_rare(0) && needs_rare(1)) {
                rounds = probe_rounds(value, &probes, &frequent, planes.stride(), reach);
                lease.grow(rounds.capacity() * size_of::<Round>())?;
            }
            plans.push(ValuePlan {
                tries_rare: needs_rare(0) || needs_rare(1),
                tolerated_misses: TOLERATED_MISSES * Self::ROW
                    / census.per_1024_at_least(value).max(1),
                rounds,
            });
        }
        Ok(Self { kernel, planes, reach, rare, plans, _lease: lease })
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
        if !plan.rounds.is_empty() {
            self.probe(plan, &bytes[origin - self.reach..], hits);
        }
    }

    fn probe(&self, plan: &ValuePlan, bytes: &[u8], hits: &mut [u64; WORDS]) {
        let (mut misses, mut idle_rounds) = (Self::ROW, 0);
        for (round, starts) in plan.rounds.iter().enumerate() {
            if misses <= plan.tolerated_misses || idle_rounds == 3 {
                return;
            }
            let starts = starts.iter().map(|&start| start as usize);
            merge_shifted(hits, self.kernel.or_rows(bytes, starts), round % 8);
            let found: u32 = hits.iter().map(|word| word.count_ones()).sum();
            let left = Self::ROW.saturating_sub(found as usize);
            idle_rounds = if left == misses { idle_rounds + 1 } else { 0 };
            misses = left;
        }
    }
}

/// Orders the probes by how frequent the value is that their partner needs to make `value`.
/// `probes` has each anchor's `bytes_back`, by shift and then by value.
fn probe_rounds(
    value: usize,
    probes: &[Vec<Vec<u32>>; 8],
    frequent: &[usize],
    stride: usize,
    reach: usize,
) -> Vec<Round> {
    let mut by_shift = probes.each_ref().map(|by_value| {
        frequent.iter().flat_map(move |&partner| {
            let nearest = (partner * stride + reach) as u32;
            by_value[value ^ partner].iter().map(move |bytes_back| nearest - bytes_back)
        })
    });
    let next_round = |round: usize| {
        let starts = &mut by_shift[round % 8];
        let first = starts.next()?;
        // A short round is filled with repeats, which change nothing.
        Some(array::from_fn(|at| if at == 0 { first } else { starts.next().unwrap_or(first) }))
    };
    (0..MOST_ROUNDS).map_while(next_round).collect()
}

/// `hits |= row >> shift`.
#[inline]
fn merge_shifted<const WORDS: usize>(hits: &mut [u64; WORDS], row: [u64; WORDS], shift: usize) {
    for word in 0..WORDS {
        let carried = row.get(word + 1).map_or(0, |next| next << 1 << (63 - shift));
        hits[word] |= row[word] >> shift | carried;
    }
}
