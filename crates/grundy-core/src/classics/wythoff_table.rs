//! Grundy values of Wythoff's game, which have no known formula.
//!
//! The options of a cell are the earlier cells of its row, column and diagonal. Each line keeps
//! its values as a bit set, so a mex costs a few word operations instead of a pass over the moves.

use crate::{Budget, Lease, Progress, Stop};

/// The values of all positions whose smaller and larger heaps are within two bounds.
#[derive(Debug)]
pub struct WythoffTable {
    width: usize,
    values: Vec<u32>,
    _lease: Lease,
}

/// The values seen along one line.
#[derive(Clone)]
struct Line {
    words: Vec<u64>,
    full_words: usize,
    touched: std::ops::Range<usize>,
}

impl Line {
    fn insert(&mut self, value: usize) {
        let word = value / 64;
        self.words[word] |= 1 << (value % 64);
        let start = if self.touched.is_empty() { word } else { self.touched.start.min(word) };
        self.touched = start..self.touched.end.max(word + 1);
        while self.words[self.full_words] == u64::MAX {
            self.full_words += 1;
        }
    }

    fn clear(&mut self) {
        self.words[std::mem::take(&mut self.touched)].fill(0);
        self.full_words = 0;
    }
}

impl WythoffTable {
    /// Computes every position up to `(a, b)`, in either order.
    pub fn new(a: u64, b: u64, budget: &Budget) -> Result<Self, Stop> {
        let size =
            |heap: u64| u32::try_from(heap).ok().filter(|&heap| heap < 1 << 30).ok_or(Stop::Memory);
        let (width, height) = (size(a.min(b))? as usize + 1, size(a.max(b))? as usize + 1);
        // No value exceeds the number of stones.
        let words = (width + height) / 64 + 2;
        let mut lease = budget.lease();
        lease.resize(width.saturating_mul(height.saturating_mul(4).saturating_add(16 * words)))?;

        let mut row = Line { words: vec![0; words], full_words: 0, touched: 0..0 };
        let mut columns = vec![row.clone(); width];
        // Only `width` diagonals cross a row, so the one that has ended is used again.
        let mut diagonals = std::collections::VecDeque::from(columns.clone());
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            if y % 64 == 0 {
                budget.report(Progress {
                    unit: "rows",
                    done: y as u64,
                    total: Some(height as u64),
                })?;
            }
            diagonals.rotate_right(1);
            diagonals[0].clear();
            row.clear();
            for (column, diagonal) in columns.iter_mut().zip(&mut diagonals) {
                let seen =
                    |word: usize| row.words[word] | column.words[word] | diagonal.words[word];
                let mut word = row.full_words.max(column.full_words).max(diagonal.full_words);
                while seen(word) == u64::MAX {
                    word += 1;
                }
                let value = 64 * word + seen(word).trailing_ones() as usize;
                row.insert(value);
                column.insert(value);
                diagonal.insert(value);
                values.push(value as u32);
            }
        }
        Ok(Self { width, values, _lease: lease })
    }

    /// The value of `(a, b)`, if the table reaches it.
    pub fn get(&self, a: u64, b: u64) -> Option<u32> {
        let at = |x: u64, y: u64| {
            let x = usize::try_from(x).ok().filter(|&x| x < self.width)?;
            self.values.get(usize::try_from(y).ok()?.checked_mul(self.width)?.checked_add(x)?)
        };
        at(b, a).or_else(|| at(a, b)).copied()
    }
}
