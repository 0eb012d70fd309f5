//! The values of a bar of few cells, found a block of shapes at a time.
//!
//! A shape is a base, its lowest rows, under a top. The shapes on one base are consecutive. A bite in
//! the base at column c cuts the top down to c columns, so it maps the block onto the start of an
//! earlier one, and tops that are cut to the same share the work. Bites in the top stay in the block,
//! at places that are the same for every base. Sets of values are single vectors.

use std::array;

use super::ranking::Ranking;
use crate::processor::with_best_instructions;
use crate::{Budget, Stop};

/// A value is less than the number of cells, so it fits a [`Set`].
const MOST_CELLS: usize = 256;
/// With more, a block's sets leave the processor's cache. Tests need several rows in the base.
const MOST_TOPS: usize = if cfg!(test) { 40 } else { 8192 };

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Set([u64; MOST_CELLS / 64]);

impl Set {
    fn only(value: usize) -> Self {
        Self(array::from_fn(|word| u64::from(value / 64 == word) << (value % 64)))
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline(always)]
    fn mex(self) -> u8 {
        let word = self.0.iter().position(|&word| word != u64::MAX).unwrap_or(0);
        (64 * word as u32 + self.0[word].trailing_ones()) as u8
    }
}

/// Every top, by its number.
struct Tops {
    ranking: Ranking,
    /// What is left of each without its last column.
    narrower: Vec<u16>,
    /// What each bite leaves of each, and where each top's bites end.
    bitten: Vec<u16>,
    ends: Vec<usize>,
}

impl Tops {
    fn new(ranking: Ranking) -> Self {
        let (mut narrower, mut bitten, mut ends) = (vec![0], Vec::new(), vec![0]);
        let mut rows = vec![0; ranking.bounds.len()];
        for _ in 1..ranking.shapes() {
            ranking.advance(&mut rows);
            narrower.push(ranking.bitten(&rows, 0, rows[0] - 1) as u16);
            for (row, &length) in rows.iter().enumerate() {
                bitten.extend((0..length).map(|column| ranking.bitten(&rows, row, column) as u16));
            }
            ends.push(bitten.len());
        }
        Self { ranking, narrower, bitten, ends }
    }

    /// How many have at most this many columns. They come first.
    fn within(&self, columns: usize) -> usize {
        self.ranking.before[0][columns.min(self.ranking.bounds[0]) + 1]
    }
}

struct Blocks<'a> {
    ranking: &'a Ranking,
    tops: Tops,
    singles: [Set; MOST_CELLS],
    /// For each shape of a block: the values of its options, and once it is solved, its own.
    sets: Vec<Set>,
}

impl Blocks<'_> {
    #[inline(always)]
    fn bite_base(&mut self, base: &[usize], values: &[u16]) -> usize {
        let (widest, mut count) = (base[base.len() - 1], 1);
        self.sets[0] = Set::default();
        for column in 0..=base[0] {
            let before = std::mem::replace(&mut count, self.tops.within(column.min(widest)));
            for top in before..count {
                self.sets[top] = self.sets[usize::from(self.tops.narrower[top])];
            }
            let first_row = usize::from(column == 0);
            for row in (first_row..base.len()).take_while(|&row| column < base[row]) {
                let earlier = &values[self.ranking.bitten(base, row, column)..][..count];
                for (set, &value) in self.sets.iter_mut().zip(earlier) {
                    *set = set.union(self.singles[usize::from(value) % MOST_CELLS]);
                }
            }
        }
        count
    }

    #[inline(always)]
    fn solve(&mut self, base: &[usize], values: &mut Vec<u16>) {
        let (count, mut start) = (self.bite_base(base, values), 0);
        for (top, &end) in self.tops.ends[..count].iter().enumerate() {
            let options = self.tops.bitten[start..end].iter().map(|&it| self.sets[usize::from(it)]);
            let value = options.fold(self.sets[top], Set::union).mex();
            values.push(value.into());
            (self.sets[top], start) = (self.singles[usize::from(value)], end);
        }
    }
}

/// Whether the bar can be solved in blocks.
pub(super) fn suit(ranking: &Ranking) -> bool {
    ranking.bounds.len() > 1 && ranking.cells() <= MOST_CELLS
}

/// Adds the value of every shape but the empty one.
pub(super) fn fill(ranking: &Ranking, values: &mut Vec<u16>, budget: &Budget) -> Result<(), Stop> {
    let last = ranking.bounds.len() - 1;
    let is_few = |&row: &usize| ranking.before[row][ranking.bounds[row] + 1] <= MOST_TOPS;
    let mut base = vec![0; (1..last).find(is_few).unwrap_or(last)];
    let tops = Tops::new(ranking.above(base.len()));
    let sets = vec![Set::default(); tops.ends.len()];
    let mut blocks = Blocks { ranking, tops, singles: array::from_fn(Set::only), sets };
    while values.len() < ranking.shapes() {
        ranking.advance(&mut base);
        with_best_instructions(
            #[inline(always)]
            || blocks.solve(&base, values),
        );
        budget.report(ranking.progress(values.len()))?;
    }
    Ok(())
}
