//! Finds which of a row of consecutive heaps have a split of each value, all at once.
//!
//! Fix one part of the split, the anchor. The other parts of consecutive heaps, the partners, are
//! then consecutive too. Where they lie in the bit plane of `w`, the split is worth `w ^ g(anchor)`.
//! So an anchor costs one OR for a whole row. A set bit is always a real move, and a clear bit says
//! only that none of the anchors tried gives one.
//!
//! The work goes plane by plane, so that each is read from the nearest cache. A value too infrequent
//! to deserve a plane is a stray, and its heaps are paired with the anchors one by one.

use std::collections::VecDeque;
use std::ops::Range;

use super::planes::{Planes, bit_of};
use crate::heap::kernel::Kernel;
use crate::heap::table::Cell;
use crate::processor::prefetch;
use crate::{Budget, Lease, Stop};

/// The cache lines of the next plane that are fetched after each pass.
const LINES_PER_PASS: usize = 4;

/// By value, a bit for each heap of a row.
pub(super) type Hits<const WORDS: usize> = Vec<[u64; WORDS]>;

/// Some anchors of one value, against one plane.
#[derive(Clone)]
pub(super) struct Pass {
    pub partner: u32,
    /// What the splits are worth.
    pub value: u32,
    /// Indices into [`Work::distances`].
    pub anchors: Range<u32>,
}

/// What a sieve does for each row. An anchor is given by its distance: its size plus a take.
#[derive(Default)]
pub(super) struct Work {
    pub distances: Vec<u32>,
    pub passes: Vec<Pass>,
    /// The distances, ascending, and the values of the anchors that the strays are paired with.
    pub stray_anchors: Vec<(u32, u32)>,
    /// By value. Empty if there are no `stray_anchors`.
    pub is_stray: Vec<bool>,
}

/// A sieve for rows of `64 * WORDS` heaps.
pub(super) struct Sieve<const WORDS: usize> {
    pub distances: Vec<u32>,
    pub shards: Vec<Shard<WORDS>>,
    _lease: Lease,
}

/// A share of a sieve's work that one thread can do alone.
pub(super) enum Shard<const WORDS: usize> {
    /// The passes are listed by plane.
    Planes(Planes<WORDS>, Vec<Vec<Pass>>),
    Strays(Strays),
}

pub(super) struct Strays {
    anchors: Vec<(u32, u32)>,
    is_stray: Vec<bool>,
    /// The stray heaps within reach, with their values.
    heaps: VecDeque<(usize, usize)>,
    end: usize,
}

impl<const WORDS: usize> Sieve<WORDS> {
    /// A sieve for the heaps past `values`, in about `shard_count` equal shards.
    pub fn new<T: Cell>(
        work: Work,
        values: &[T],
        bound: usize,
        shard_count: usize,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let Work { distances, mut passes, stray_anchors, is_stray } = work;
        let stray_reach = stray_anchors.last().map_or(0, |&(distance, _)| distance as usize);
        let mut lease = budget.lease();
        lease.resize(
            size_of_val(&distances[..])
                + size_of_val(&passes[..])
                + size_of_val(&stray_anchors[..]),
        )?;

        // Passes of one length follow each other, so that the end of each loop is predicted.
        passes.sort_unstable_by_key(|pass| (pass.partner, pass.anchors.len()));
        let cost = |passes: &[Pass]| passes.iter().map(|pass| pass.anchors.len()).sum::<usize>();
        let mut by_plane: Vec<_> = passes.chunk_by(|a, b| a.partner == b.partner).collect();
        by_plane.sort_by_cached_key(|passes| std::cmp::Reverse(cost(passes)));
        let mut shards = Vec::new();
        if stray_reach > 0 {
            let (heaps, end) = (VecDeque::new(), values.len() - stray_reach);
            shards.push(Shard::Strays(Strays { anchors: stray_anchors, is_stray, heaps, end }));
        }
        for shard in 0..shard_count.min(by_plane.len()) {
            let own = || by_plane[shard..].iter().step_by(shard_count);
            let kept: Vec<_> = own().map(|passes| passes[0].partner as usize).collect();
            let passes: Vec<_> = own().map(|passes| passes.to_vec()).collect();
            let farthest = |pass: &Pass| distances[pass.anchors.end as usize - 1] as usize;
            let reach = passes.iter().flatten().map(farthest).max().unwrap_or(0);
            let planes = Planes::new(&kept, bound, reach, values.len(), budget)?;
            shards.push(Shard::Planes(planes, passes));
        }
        shards.iter_mut().for_each(|shard| shard.catch_up(values, 0));
        Ok(Self { distances, shards, _lease: lease })
    }
}

impl<const WORDS: usize> Shard<WORDS> {
    /// Adds the heaps that are new among `values`, which begin at heap `first`.
    pub fn catch_up<T: Cell>(&mut self, values: &[T], first: usize) {
        match self {
            Self::Planes(planes, _) => planes.catch_up(values, first),
            Self::Strays(strays) => strays.catch_up(values, first),
        }
    }

    /// Adds to `hits` what is found for the row from heap `first`, all of whose partners are known.
    pub fn mark(&self, distances: &[u32], first: usize, kernel: Kernel, hits: &mut Hits<WORDS>) {
        match self {
            Self::Planes(planes, passes) => kernel.run(
                #[inline(always)]
                || {
                    let plane = |passes: &[Pass]| planes.plane(passes[0].partner as usize, first);
                    for (at, own) in passes.iter().enumerate() {
                        let (plane, next) = (plane(own), plane(passes.get(at + 1).unwrap_or(own)));
                        let mut lines_ahead = next.lines(planes.beyond_cache());
                        for Pass { value, anchors, .. } in own {
                            let anchors = &distances[anchors.start as usize..anchors.end as usize];
                            let rows = anchors.iter().map(|&distance| plane.row::<WORDS>(distance));
                            kernel.or_rows(rows, &mut hits[*value as usize]);
                            lines_ahead.by_ref().take(LINES_PER_PASS).for_each(prefetch);
                        }
                    }
                },
            ),
            Self::Strays(strays) => strays.mark(first, hits),
        }
    }
}

impl Strays {
    fn catch_up<T: Cell>(&mut self, values: &[T], first: usize) {
        let fresh = (self.end..).zip(values[self.end - first..].iter().map(|value| value.index()));
        self.heaps.extend(fresh.filter(|&(_, value)| self.is_stray[value]));
        self.end = first + values.len();
        let reach = self.anchors.last().map_or(0, |&(distance, _)| distance as usize);
        self.heaps.drain(..self.heaps.partition_point(|&(heap, _)| heap + reach < self.end));
    }

    fn mark<const WORDS: usize>(&self, first: usize, hits: &mut [[u64; WORDS]]) {
        // Each earlier stray needs anchors that are farther, so the range only moves up.
        let mut reaching = 0..0;
        for &(heap, partner) in self.heaps.iter().rev() {
            let gap = first - heap;
            let skip = |from: usize, least: usize| {
                from + self.anchors[from..].iter().take_while(|it| (it.0 as usize) < least).count()
            };
            reaching = skip(reaching.start, gap)..skip(reaching.end, gap + 64 * WORDS);
            for &(distance, value) in &self.anchors[reaching.clone()] {
                if let Some(row) = hits.get_mut(partner ^ value as usize) {
                    let bit = bit_of::<WORDS>((distance as usize - gap) % (64 * WORDS));
                    row[bit / 64] |= 1 << (bit % 64);
                }
            }
        }
    }
}
