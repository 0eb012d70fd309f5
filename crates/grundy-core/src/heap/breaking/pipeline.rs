//! Computes values a span at a time, in three stages.
//!
//! A split's larger part must be known before it can be sieved, so the smaller the anchor, the
//! fewer heaps it can serve at once.
//!
//! 1. The far sieve has the large anchors and takes a whole span. With several threads it works on
//!    the next span while this one is settled.
//! 2. The near sieve has the smaller ones, and takes a short row.
//! 3. The exact search settles one heap after another.
//!
//! Nothing is guessed, so nothing is ever rolled back.

use std::sync::{Mutex, PoisonError};
use std::thread;

use super::census::Census;
use super::exact::Search;
use super::moves::Moves;
use super::plan::Survey;
use super::planes::bit_of;
use super::sieve::{Hits, Sieve};
use super::sparse_space::SparseSpace;
use super::sums::{HEAD, Sums};
use super::transpose::transpose;
use crate::heap::kernel::Kernel;
use crate::heap::table::{Cell, ValueTable, with_cells};
use crate::{Budget, Lease, Stop};

const NEAR_WORDS: usize = HEAD / 64;
const FAR_WORDS: usize = 32;
const SPAN: usize = 64 * FAR_WORDS;
/// With larger values there are too many to sieve for, and the plain mex is quicker.
const LARGEST_BOUND: usize = 1 << 14;
const LONGEST_TAKE: usize = 1024;
/// With fewer anchors in a span to try against a plane, a thread takes longer to start than it saves.
const ANCHORS_PER_THREAD: usize = if cfg!(test) { 1 } else { 20_000 };
const SHARDS_PER_THREAD: usize = 4;
/// Cycles of search between looks at the budget.
const CHECK_EVERY: usize = 1 << 22;

/// The stages, fitted to the values up to some heap.
pub(super) struct Pipeline {
    kernel: Kernel,
    threads: usize,
    far: Sieve<FAR_WORDS>,
    /// With several threads: what the far sieve found for the span at the table's end.
    hits_ahead: Option<Hits<FAR_WORDS>>,
    near: NearStages,
    _lease: Lease,
}

struct NearStages {
    kernel: Kernel,
    sieve: Sieve<NEAR_WORDS>,
    search: Search,
}

impl Pipeline {
    /// Whether a pipeline can take over after `len` values, all below `bound`.
    pub fn can_start(moves: &Moves, len: usize, bound: usize) -> bool {
        let takes_are_small = moves.splitting.last().is_some_and(|&take| take <= LONGEST_TAKE);
        takes_are_small && len >= 2 * SPAN && bound <= LARGEST_BOUND
    }

    pub fn new<T: Cell>(
        moves: &Moves,
        values: &[T],
        bound: usize,
        space: Option<SparseSpace>,
        kernel: Kernel,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let census = Census::new(values, bound);
        let plan = |first_far| {
            let (takes, space, memory) = (&moves.splitting, space.as_ref(), budget.memory());
            Survey { values, takes, census: &census, space, first_far, memory }.plan()
        };
        // To work a span ahead, the far sieve must leave more anchors to the near one.
        let shared = (budget.threads() > 1).then(|| plan(2 * SPAN));
        let anchors = shared.iter().flat_map(|plan| &plan.work[0].passes);
        let helpers = anchors.map(|pass| pass.anchors.len()).sum::<usize>() / ANCHORS_PER_THREAD;
        let threads = budget.threads().min(1 + helpers);
        let plan = shared.filter(|_| threads > 1).unwrap_or_else(|| plan(SPAN));

        let sieved_values = census.usual_bound.min(bound);
        let mut lease = budget.lease();
        lease.resize((threads + 2) * sieved_values.next_multiple_of(64) * SPAN / 8)?;
        let [far, near] = plan.work;
        let shards = if threads > 1 { SHARDS_PER_THREAD * threads } else { 1 };
        let far = Sieve::new(far, values, bound, shards, budget)?;
        let sieve = Sieve::new(near, values, bound, 1, budget)?;
        let search =
            Search::new::<T>(moves.clone(), kernel, space, bound, (sieved_values, plan.rare_end));
        let near = NearStages { kernel, sieve, search };
        Ok(Self { kernel, threads, far, hits_ahead: None, near, _lease: lease })
    }

    pub fn into_space(self) -> Option<SparseSpace> {
        self.near.search.space
    }

    /// Adds a span to the table, and returns whether the pipeline is fit for another. It is not
    /// after a stop, or after a value that reaches the bound, which ends the span.
    pub fn advance(&mut self, table: &mut ValueTable, budget: &Budget) -> Result<bool, Stop> {
        let first = table.len();
        let count = self.near.search.sieved_values;
        let mut last_span = Vec::new();
        with_cells!(table.cells(), values => {
            last_span.extend(values[first - SPAN..].iter().map(|value| value.index() as u32));
        });
        let mut far = FarSieve { sieve: &mut self.far, kernel: self.kernel, count };
        let hits = match self.hits_ahead.take() {
            Some(hits) => hits,
            None => far.run(&last_span, first, first, self.threads, || ()).0,
        };
        let mut settle = || {
            table.reserve(first + SPAN, budget)?;
            with_cells!(table.cells_in_bound(), values => self.near.settle(&hits, values, budget))
        };
        let past_bound = if self.threads > 1 {
            let (hits, settled) = far.run(&last_span, first, first + SPAN, self.threads, settle);
            self.hits_ahead = Some(hits);
            settled
        } else {
            settle()
        };
        match past_bound? {
            Some(value) => table.push(value as u32, budget).map(|()| false),
            None => Ok(true),
        }
    }
}

struct FarSieve<'a> {
    sieve: &'a mut Sieve<FAR_WORDS>,
    kernel: Kernel,
    /// How many values are sieved.
    count: usize,
}

impl FarSieve<'_> {
    /// Sieves the span from heap `first`, given the span that ends at heap `known`, and transposes
    /// the hits. This thread runs `meanwhile` before it joins in.
    fn run<R>(
        &mut self,
        last_span: &[u32],
        known: usize,
        first: usize,
        threads: usize,
        meanwhile: impl FnOnce() -> R,
    ) -> (Hits<FAR_WORDS>, R) {
        let shards = Mutex::new(self.sieve.shards.iter_mut());
        let next_shard = || shards.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || {
            let mut hits = no_hits(self.count);
            while let Some(shard) = next_shard() {
                shard.catch_up(last_span, known - SPAN);
                shard.mark(&self.sieve.distances, first, self.kernel, &mut hits);
            }
            hits
        };
        let (mut hits, result) = thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
            let result = meanwhile();
            let mut hits = work();
            for helper in helpers {
                let found = helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                let words = hits.as_flattened_mut().iter_mut();
                words.zip(found.as_flattened()).for_each(|(word, found)| *word |= found);
            }
            (hits, result)
        });
        by_heap(&mut hits, self.kernel);
        (hits, result)
    }
}

impl NearStages {
    /// Appends a span to `values`, or stops before a value that reaches the bound and returns it.
    fn settle<T: Cell>(
        &mut self,
        far_hits: &Hits<FAR_WORDS>,
        values: &mut Vec<T>,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        let mut hits = no_hits(self.search.sieved_values);
        let mut reached = vec![0; self.search.bound.div_ceil(64)];
        let mut sums = Sums::for_takes(self.search.takes());
        for row in (0..SPAN).step_by(HEAD) {
            hits.fill([0; NEAR_WORDS]);
            for shard in &mut self.sieve.shards {
                shard.catch_up(values, 0);
                shard.mark(&self.sieve.distances, values.len(), self.kernel, &mut hits);
            }
            by_heap(&mut hits, self.kernel);
            let search = &mut self.search;
            let past_bound = self.kernel.run(
                #[inline(always)]
                || {
                    for column in 0..HEAD {
                        let near = bit_of::<NEAR_WORDS>(column);
                        let far = bit_of::<FAR_WORDS>(row + column);
                        for (at, word) in reached.iter_mut().enumerate() {
                            *word = word_at(&hits, at, near) | word_at(far_hits, at, far);
                        }
                        let value = search.mex(values, &mut reached, &mut sums);
                        if value >= search.bound {
                            return Ok(Some(value));
                        }
                        if let Some(space) = &mut search.space {
                            space.record(value, budget)?;
                        }
                        values.push(T::narrow(value as u32));
                        if search.work >= CHECK_EVERY {
                            search.work = 0;
                            budget.check()?;
                        }
                    }
                    Ok::<_, Stop>(None)
                },
            )?;
            if past_bound.is_some() {
                return Ok(past_bound);
            }
        }
        Ok(None)
    }
}

fn no_hits<const WORDS: usize>(value_count: usize) -> Hits<WORDS> {
    vec![[0; WORDS]; value_count.next_multiple_of(64)]
}

/// Transposes the hits for [`word_at`].
fn by_heap<const WORDS: usize>(hits: &mut Hits<WORDS>, kernel: Kernel) {
    kernel.run(
        #[inline(always)]
        || {
            for block in hits.as_chunks_mut().0 {
                transpose(block);
            }
        },
    );
}

/// Which of the 64 values from `64 * word` were found for the heap at `bit` of its row.
#[inline(always)]
fn word_at<const WORDS: usize>(hits: &[[u64; WORDS]], word: usize, bit: usize) -> u64 {
    hits.get(64 * word + bit % 64).map_or(0, |row| row[bit / 64 % WORDS])
}
