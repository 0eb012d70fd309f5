//! The numbering of the shapes inside one Chomp bar.
//!
//! Shapes go in lexicographic order of their rows. A shape's number is then a sum of one term per
//! row, every bite lowers it, and the shapes that share their lower rows are consecutive.

use super::Bar;
use crate::{Progress, Stop};

/// Longer bars have too many shapes, except bare arms, which have a formula.
const LONGEST_SIDE: usize = 1 << 15;

pub(super) const TOO_LARGE: Stop =
    Stop::TooLarge("the bar has too many shapes to search, or a side of more than 32,768");

#[derive(Debug)]
pub(super) struct Ranking {
    /// The bar's own rows. A tall bar is laid on its side, which makes the inner loops long.
    pub bounds: Vec<usize>,
    /// `before[row][length]` counts the ways to fill the rows from `row` up with a shorter one.
    pub before: Vec<Vec<usize>>,
}

impl Ranking {
    pub fn new(bar: &Bar) -> Option<Self> {
        let is_tall = bar.height() > *bar.width();
        let bounds = if is_tall { bar.transposed() } else { bar.clone() }.rows(LONGEST_SIDE)?;
        let mut before: Vec<Vec<usize>> = Vec::new();
        for &bound in bounds.iter().rev() {
            let mut counts = vec![0usize];
            for length in 0..=bound {
                let ways =
                    before.last().map_or(1, |above| above[(length + 1).min(above.len() - 1)]);
                counts.push(counts[length].checked_add(ways)?);
            }
            before.push(counts);
        }
        before.reverse();
        Some(Self { bounds, before })
    }

    /// How many shapes there are. Shape 0 has no cell, so it is no position.
    pub fn shapes(&self) -> usize {
        self.before[0][self.bounds[0] + 1]
    }

    /// How many cells the bar has.
    pub fn cells(&self) -> usize {
        self.bounds.iter().sum()
    }

    /// The number of `bar` or of its mirror image, which plays the same, if either fits.
    pub fn rank(&self, bar: &Bar) -> Option<usize> {
        let upright = |bar: &Bar| {
            let rows = bar.rows(LONGEST_SIDE)?;
            let inside = rows.len() <= self.bounds.len()
                && rows.iter().zip(&self.bounds).all(|(row, bound)| row <= bound);
            inside.then(|| rows.iter().zip(&self.before).map(|(&row, before)| before[row]).sum())
        };
        upright(bar).or_else(|| upright(&bar.transposed()))
    }

    /// The numbering of the shapes of the rows from `row` up.
    pub fn above(&self, row: usize) -> Self {
        Self { bounds: self.bounds[row..].to_vec(), before: self.before[row..].to_vec() }
    }

    /// The number of what a bite leaves of these rows, with no others above them.
    pub fn bitten(&self, rows: &[usize], row: usize, column: usize) -> usize {
        let left =
            |(at, &length): (usize, &usize)| if at < row { length } else { length.min(column) };
        rows.iter().enumerate().map(left).zip(&self.before).map(|(left, before)| before[left]).sum()
    }

    /// The progress of work that has reached the shape numbered `rank`.
    pub fn progress(&self, rank: usize) -> Progress {
        Progress { unit: "shapes", done: rank as u64, total: Some(self.shapes() as u64) }
    }

    /// Fills in the rows of the shape numbered `rank`.
    pub fn unrank(&self, mut rank: usize, rows: &mut [usize]) {
        for (row, before) in rows.iter_mut().zip(&self.before) {
            // Nearby shapes share most of their rows, so the old length is tried first.
            if !(before[*row]..before[*row + 1]).contains(&rank) {
                *row = before.partition_point(|&count| count <= rank) - 1;
            }
            rank -= before[*row];
        }
    }

    /// Steps to the next shape, which must exist.
    pub fn advance(&self, rows: &mut [usize]) {
        for row in (0..rows.len()).rev() {
            if rows[row] < self.bounds[row] && (row == 0 || rows[row] < rows[row - 1]) {
                rows[row] += 1;
                return;
            }
            rows[row] = 0;
        }
    }
}
