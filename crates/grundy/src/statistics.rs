//! What `period` tells of a heap game's values besides their period.

use std::fmt;

use grundy_core::heap;
use serde::Serialize;

/// Facts about the heaps that were checked, or with a period about all heaps.
///
/// ```
/// let mut solver = grundy::Solver::default();
/// let game = solver.game("0.45")?;
/// let statistics = solver.period(&game, 10_000)?.statistics.unwrap();
/// assert_eq!((statistics.max, statistics.max_at), (8, 37));
/// assert_eq!(statistics.rare.map(|rare| rare.count), Some(11));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The largest value.
    pub max: u32,
    /// The first heap that has it.
    pub max_at: u64,
    /// The best sparse space of a game that splits heaps in two. With a period, it is the best under
    /// which the rare heaps end, if there is one.
    pub rare: Option<RareHeaps>,
    /// By value, how many heaps have it: with a period, of those up to the end of its first round.
    /// It is empty until [`with_counts`](crate::Periodicity::with_counts) asks for it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub counts: Vec<u64>,
    #[serde(skip)]
    pub(crate) unasked_counts: Vec<u64>,
}

/// The heaps whose value has an even number of the mask's bits. See [`Statistics`].
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct RareHeaps {
    /// The bits that count.
    pub mask: u32,
    /// If the heap's parity counts too: this and the heap are added to the number of bits.
    pub heap_offset: Option<u64>,
    /// How many heaps are rare, from heap 0 on.
    pub count: u64,
    /// The largest of them.
    pub last: Option<u64>,
}

impl Statistics {
    pub(crate) fn new(found: heap::Statistics) -> Self {
        let rare = found.rare.map(|heap::RareHeaps { mask, take, count, last }| RareHeaps {
            mask,
            heap_offset: take,
            count,
            last,
        });
        let (counts, unasked_counts) = (Vec::new(), found.counts);
        Self { max: found.largest, max_at: found.largest_at, rare, counts, unasked_counts }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "Largest value: {}, first at heap {}", self.max, self.max_at)?;
        if let Some(RareHeaps { mask, heap_offset, count, last }) = self.rare {
            let last = last.map(|heap| format!(", the last at {heap}")).unwrap_or_default();
            let heap = heap_offset.map(|take| format!(" + n + {take}")).unwrap_or_default();
            writeln!(
                formatter,
                "Rare heaps: {count}{last}, where popcount(G(n) & {mask:#x}){heap} is even"
            )?;
        }
        if !self.counts.is_empty() {
            writeln!(formatter, "value  heaps")?;
        }
        let mut counts = self.counts.iter().enumerate();
        counts.try_for_each(|(value, count)| writeln!(formatter, "{value:5}  {count}"))
    }
}
