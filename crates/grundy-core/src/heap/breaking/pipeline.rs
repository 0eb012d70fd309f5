//! Computes values a span at a time, in three stages.
//!
//! A split's larger part must be known before it can be sieved, so the smaller the anchor, the
//! fewer heaps it can serve at once.
//!
//! 1. The far sieve has large anchors. It works a whole span ahead, on any number of threads.
//! 2. The near sieve has the smaller ones, and works a short row ahead.
//! 3. The exact search settles one heap after another.
//!
//! Nothing is guessed, so nothing is ever rolled back.

use std::array;
use std::sync::{Mutex, PoisonError};

use super::census::Census;
use super::exact::Search;
use super::kernel::Kernel;
use super::moves::Moves;
use super::sieve::{Anchors, Sieve};
use super::sparse_space::SparseSpace;
use super::transpose::transpose;
use crate::heap::table::{Cell, Table, with_cells};
use crate::heap::values::Report;
use crate::{Budget, Stop};

const NEAR_WORDS: usize = 4;
const FAR_WORDS: usize = 32;
/// A sieve's row loses its last byte to the shift.
const NEAR_ROW: usize = 64 * NEAR_WORDS - 8;
/// The far sieve's row, cut to a whole number of near rows.
const SPAN: usize = (64 * FAR_WORDS - 8) / NEAR_ROW * NEAR_ROW;
/// The least anchor whose partners are all known a span in advance.
const FIRST_FAR_ANCHOR: usize = 2 * SPAN;
/// These bound the size of the bit planes and of the lists of anchors.
const PROBES_END: usize = 1 << 16;
const RARE_ANCHORS_END: usize = 1 << 17;
const MOST_RARE_ANCHORS: usize = 1 << 16;
/// Values that a thread takes from the far sieve's queue at a time.
const VALUES_PER_JOB: usize = 4;
/// With fewer jobs each, threads take longer to start than they save.
const JOBS_PER_THREAD: usize = 6;

/// By value, the heaps of one span that the far sieve found to have a split of that value.
type FarHits = Vec<[u64; FAR_WORDS]>;

/// The stages, fitted to the values up to some heap. Any stop leaves it unfit for further use.
pub(super) struct Pipeline {
    far: Sieve<FAR_WORDS>,
    /// For the span that begins at the table's end.
    far_hits: FarHits,
    near: NearStages,
}

struct NearStages {
    sieve: Sieve<NEAR_WORDS>,
    search: Search,
}

impl Pipeline {
    /// Whether a pipeline can take over after `len` values, all below `bound`. Where values are
    /// very large, there are too many to sieve for and the plain mex is quicker.
    pub fn can_start(moves: &Moves, len: usize, bound: usize) -> bool {
        let takes_are_small = moves.splitting.last().is_some_and(|&take| take <= SPAN / 2);
        takes_are_small && len >= 2 * SPAN && len.is_multiple_of(8) && bound <= 4096
    }

    pub fn new<T: Cell>(
        moves: &Moves,
        values: &[T],
        bound: usize,
        kernel: Kernel,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let takes = &moves.splitting[..];
        let census = Census::new(values, bound);
        let space = SparseSpace::find(values, bound, takes[0], budget)?;
        let rare = space.as_ref().map_or(&[][..], SparseSpace::rare);

        // An anchor below half of the heap is never paired with itself, which Grundy's game forbids.
        let anchors_end = values.len() / 2;
        let rare_below = |end: usize| {
            rare.partition_point(|&heap| heap < end.min(anchors_end))
                .min(MOST_RARE_ANCHORS / takes.len())
        };
        let [first_near, first_far, end] =
            [NEAR_ROW, FIRST_FAR_ANCHOR, RARE_ANCHORS_END].map(rare_below);
        let far_probes = FIRST_FAR_ANCHOR..anchors_end.min(PROBES_END);
        let near_probes = if far_probes.len() < SPAN { NEAR_ROW..anchors_end } else { 0..0 };

        let anchors = Anchors { rare: &rare[first_near..first_far], probes: near_probes, takes };
        let sieve = Sieve::new(values, &anchors, &census, space.as_ref(), 0, kernel, budget)?;
        let anchors = Anchors { rare: &rare[first_far..end], probes: far_probes, takes };
        let mut far =
            Sieve::new(values, &anchors, &census, space.as_ref(), 2 * SPAN, kernel, budget)?;

        far.catch_up(values);
        let sieved_values = census.usual_bound;
        let (far_hits, ()) = sieve_span(&far, values.len(), sieved_values, budget.threads(), || ());
        let search = Search {
            moves: moves.clone(),
            kernel,
            space,
            bound,
            sieved_values,
            sieved_rare: first_near..end,
        };
        Ok(Self { far, far_hits, near: NearStages { sieve, search } })
    }

    /// Adds a span to the table. A value that reaches the bound ends the span, and the pipeline.
    pub fn advance(
        mut self,
        table: &mut Table,
        budget: &Budget,
        report: Report,
    ) -> Result<Option<Self>, Stop> {
        with_cells!(table.cells(), values => self.far.catch_up(values));
        let (next_hits, in_bound) = sieve_span(
            &self.far,
            table.len() + SPAN,
            self.far_hits.len(),
            budget.threads(),
            || self.near.settle_span(&self.far_hits, table, budget, report),
        );
        self.far_hits = next_hits;
        Ok(in_bound?.then_some(self))
    }
}

/// Sieves the span from heap `first` for each value below `value_count`. This thread runs
/// `meanwhile` before it joins in.
fn sieve_span<R>(
    far: &Sieve<FAR_WORDS>,
    first: usize,
    value_count: usize,
    threads: usize,
    meanwhile: impl FnOnce() -> R,
) -> (FarHits, R) {
    let mut hits: FarHits = vec![[0; FAR_WORDS]; value_count];
    let jobs = Mutex::new(hits.chunks_mut(VALUES_PER_JOB).enumerate());
    let next_job = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || {
        while let Some((job, hits)) = next_job() {
            for (value, hits) in (job * VALUES_PER_JOB..).zip(hits) {
                far.mark(value, first, hits);
            }
        }
    };
    let all_of_it = || {
        let result = meanwhile();
        work();
        result
    };
    let result = match threads.min(value_count / (VALUES_PER_JOB * JOBS_PER_THREAD)) {
        0 | 1 => all_of_it(),
        threads => std::thread::scope(|scope| {
            for _ in 1..threads {
                // If the system refuses a thread, the others do its share.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
            all_of_it()
        }),
    };
    (hits, result)
}

impl NearStages {
    /// Returns whether every value was below the bound.
    fn settle_span(
        &mut self,
        far_hits: &FarHits,
        table: &mut Table,
        budget: &Budget,
        report: Report,
    ) -> Result<bool, Stop> {
        let mut blocks = vec![[[0; NEAR_WORDS]; 64]; self.search.bound.div_ceil(64)];
        let mut reached = vec![0; blocks.len()];
        for offset in (0..SPAN).step_by(NEAR_ROW) {
            report(table.len())?;
            with_cells!(table.cells(), values => self.sieve.catch_up(values));
            let rows = blocks.as_flattened_mut();
            rows.fill([0; NEAR_WORDS]);
            for (value, (hits, far_row)) in rows.iter_mut().zip(far_hits).enumerate() {
                *hits = bits_from(far_row, offset);
                self.sieve.mark(value, table.len(), hits);
            }
            blocks[..far_hits.len().div_ceil(64)].iter_mut().for_each(transpose);

            for column in 0..NEAR_ROW {
                for (word, block) in reached.iter_mut().zip(&blocks) {
                    *word = block[column % 64][column / 64];
                }
                let value =
                    with_cells!(table.cells(), values => self.search.mex(values, &mut reached));
                if let Some(space) = &mut self.search.space {
                    space.record(table.len(), value, budget)?;
                }
                table.push(value as u32, budget)?;
                if value >= self.search.bound {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

fn bits_from(row: &[u64; FAR_WORDS], first_bit: usize) -> [u64; NEAR_WORDS] {
    let word = |at: usize| u128::from(row.get(first_bit / 64 + at).copied().unwrap_or(0));
    array::from_fn(|at| ((word(at + 1) << 64 | word(at)) >> (first_bit % 64)) as u64)
}
