//! The mex of one heap's splits.
//!
//! Marking a split costs about a cycle, and comparing one with a wanted value a fifteenth of that.
//! So a sample of the splits is marked, which finds most values. Each low nibble then has a
//! *candidate*, its least value that is still missing, and all 16 are looked for at once. One that
//! is found gives way to the next. The search goes round the splits until the least candidate has
//! been compared with them all.

use std::ops::{Range, RangeInclusive};

use super::splits::Splits;
use crate::boards::ones;
use crate::heap::kernel::{ROW, Width};

/// The rows at the middle of a heap may hold the equal split, which a game can forbid. They are
/// always marked, and never searched.
const MIDDLE_ROWS: usize = 2;
/// The rows that a heap searches at a time. A value that marks have missed is about as far off as they were many.
const STRIDES: RangeInclusive<usize> = 16..=96;
/// Rough cycles, by which the number of marks is chosen.
const MARKED_ROW_COST: usize = 70;
const SEARCHED_ROW_COST: usize = 5;
const STRIDE_COST: usize = 70;
const STRIKE_COST: usize = 25;

#[derive(Clone)]
pub(super) struct Scratch {
    /// By [place](Search::place), 1 if a value is marked. Any 16 bits are an index, so marking checks none.
    marks: Box<[u8; 1 << 16]>,
    places: Vec<[u16; ROW]>,
}

impl Scratch {
    pub fn new() -> Self {
        Self { marks: Box::new([0; _]), places: Vec::new() }
    }
}

pub(super) struct Search {
    heap: usize,
    /// A bit at the place of each value below the bound that no split has given yet.
    missing: Vec<u64>,
    candidates: [u16; 16],
    /// Their low and their high parts.
    parts: [[u8; 16]; 2],
    /// A bit for each that is below the bound.
    is_possible: u16,
    /// How many rows had been searched when each candidate became one.
    since: [usize; 16],
    searched: usize,
    /// About how many cycles all this took.
    pub cost: usize,
}

/// The way round the splits that the heaps of a group take together, so that each stretch is
/// fetched once for all.
#[derive(Clone, Copy)]
pub(super) struct Round {
    rows_per_take: usize,
    /// The next row: an index among the splitting takes, and among that take's rows.
    take: usize,
    row: usize,
    /// The rows that are searched before the candidates that were found give way.
    stride: usize,
}

impl Round {
    /// The take and the rows that come next.
    #[inline(always)]
    fn advance(&mut self, takes: &[usize]) -> (usize, Range<usize>) {
        let (take, rows) =
            (takes[self.take], self.row..self.rows_per_take.min(self.row + self.stride));
        self.row = rows.end;
        if self.row == self.rows_per_take {
            (self.take, self.row) = ((self.take + 1) % takes.len(), MIDDLE_ROWS);
        }
        (take, rows)
    }
}

impl Search {
    /// Searches all but the near splits of `heaps`, after marking about `marked_rows` rows of each.
    pub fn group(
        splits: &Splits,
        heaps: Range<usize>,
        marked_rows: usize,
        scratch: &mut Scratch,
    ) -> Vec<(Self, Round)> {
        let rows_per_take = splits.rows_per_take(heaps.end);
        let stride = (2 * marked_rows).clamp(*STRIDES.start(), *STRIDES.end());
        let round = Round { rows_per_take, take: 0, row: MIDDLE_ROWS, stride };
        let mut searches = Vec::with_capacity(heaps.len());
        splits.kernel.run(
            #[inline(always)]
            || {
                for heap in heaps {
                    let missing =
                        scratch.missing_after_marks(splits, heap, marked_rows, rows_per_take);
                    let cost = MARKED_ROW_COST * marked_rows;
                    searches.push((Self { cost, ..Self::new(heap, missing, splits.bound) }, round));
                }
                let mut open: u64 = (1 << searches.len()) - 1;
                while open != 0 {
                    for at in ones(open) {
                        let (search, round) = &mut searches[at];
                        open &= !(u64::from(!search.go_on(splits, round)) << at);
                    }
                }
            },
        );
        searches
    }

    /// Adds the options that had to wait for the heaps just before this one, and gives its value.
    pub fn finish(&mut self, splits: &Splits, mut round: Round) -> usize {
        let (values, bound) = (&splits.rising.values, splits.bound);
        splits.moves.visit_unsplit(values, |value| self.strike(value as u16, bound));
        for total in splits.moves.totals(self.heap) {
            let pairs = values[1..=splits.near].iter().zip(values[..total].iter().rev());
            pairs.for_each(|(small, large)| self.strike(small ^ large, bound));
        }
        while self.go_on(splits, &mut round) {}
        usize::from(self.least()).min(bound)
    }

    /// The values of one low nibble lie side by side, in at least a word.
    #[inline(always)]
    fn place(value: u16, bound: usize) -> u16 {
        value % 16 * Self::places_per_nibble(bound) as u16 + value / 16
    }

    #[inline(always)]
    fn places_per_nibble(bound: usize) -> usize {
        (bound / 16).max(64)
    }

    #[inline(always)]
    fn new(heap: usize, missing: Vec<u64>, bound: usize) -> Self {
        let (candidates, parts, since) = Default::default();
        let mut search = Self {
            heap,
            missing,
            candidates,
            parts,
            is_possible: u16::MAX,
            since,
            searched: 0,
            cost: 0,
        };
        for nibble in 0..16 {
            search.nominate(nibble, bound);
        }
        search
    }

    #[inline(always)]
    fn least(&self) -> u16 {
        self.candidates.iter().fold(u16::MAX, |least, &it| least.min(it))
    }

    /// Makes the least missing value with the low nibble of `from` its candidate. None is below `from`.
    #[inline(always)]
    fn nominate(&mut self, from: u16, bound: usize) {
        let (nibble, words) = (usize::from(from % 16), Self::places_per_nibble(bound) / 64);
        let (missing, mut word) =
            (&self.missing[nibble * words..][..words], usize::from(from) / 1024);
        while missing[word] == 0 && word + 1 < words {
            word += 1;
        }
        let value = 16 * (64 * word as u16 + missing[word].trailing_zeros() as u16) + from % 16;
        (self.candidates[nibble], self.since[nibble]) = (value, self.searched);
        [self.parts[0][nibble], self.parts[1][nibble]] = Width::below(bound).parts(value);
        self.is_possible &= !(u16::from(usize::from(value) >= bound) << nibble);
    }

    /// Takes in a `value` below the bound that a move gives.
    #[inline(always)]
    fn strike(&mut self, value: u16, bound: usize) {
        let place = usize::from(Self::place(value, bound));
        self.missing[place / 64] &= !(1 << (place % 64));
        if self.candidates[usize::from(value % 16)] == value {
            self.cost += STRIKE_COST;
            self.nominate(value, bound);
        }
    }

    /// Searches some more rows, and returns whether there were any to search.
    #[inline(always)]
    fn go_on(&mut self, splits: &Splits, round: &mut Round) -> bool {
        let (takes, bound, least) =
            (&splits.moves.splitting, splits.bound, usize::from(self.least()));
        let all_rows = takes.len() * (round.rows_per_take - MIDDLE_ROWS);
        if least >= bound || self.searched >= self.since[least % 16] + all_rows {
            return false;
        }
        let (take, rows) = round.advance(takes);
        self.searched += rows.len();
        self.cost += STRIDE_COST + SEARCHED_ROW_COST * rows.len();
        let pairs = splits.nibbles(self.heap - take, rows, round.rows_per_take);
        let found = splits.kernel.find_all(Width::below(bound), pairs, &self.parts);
        for nibble in ones(u64::from(found & self.is_possible)) {
            self.strike(self.candidates[nibble % 16], bound);
        }
        true
    }
}

impl Scratch {
    /// Marks rows that are spread over the splits, since a value tends to come from one region.
    #[inline(always)]
    fn missing_after_marks(
        &mut self,
        splits: &Splits,
        heap: usize,
        marked_rows: usize,
        rows: usize,
    ) -> Vec<u64> {
        let (takes, bound) = (&splits.moves.splitting, splits.bound);
        let count = marked_rows.div_ceil(takes.len()).min(rows - MIDDLE_ROWS);
        let spacing = ((rows - MIDDLE_ROWS) << 16) / count;
        self.places.resize(MIDDLE_ROWS + count, [0; ROW]);
        for total in takes.iter().map(|take| heap - take) {
            for (at, places) in self.places.iter_mut().enumerate() {
                let spread = |at: usize| rows - 1 - ((at * spacing) >> 16);
                let [larger, smaller] =
                    splits.values(total, at.checked_sub(MIDDLE_ROWS).map_or(at, spread), rows);
                for (place, (larger, smaller)) in places.iter_mut().zip(larger.iter().zip(smaller))
                {
                    *place = Search::place(larger ^ smaller, bound);
                }
            }
            if total % 2 == 0 && !splits.moves.allows(total / 2, total) {
                let places = self.places.as_flattened_mut();
                let equal = splits.near + rows * ROW - total / 2;
                places[equal] = places[equal + 1];
            }
            for places in self.places.as_flattened().as_chunks::<8>().0 {
                // Reading several before any is marked, no read waits to learn where a mark went.
                for place in *places {
                    self.marks[usize::from(place)] = 1;
                }
            }
        }
        let marks = &mut self.marks[..16 * Search::places_per_nibble(bound)];
        let mut missing = vec![0; marks.len() / 64];
        splits.kernel.zero_bits(marks, &mut missing);
        marks.fill(0);
        missing
    }
}
