//! How often each value has occurred lately. It steers the sieves, and no answer depends on it.

use std::cmp::Reverse;

use crate::heap::table::Cell;

const SAMPLE: usize = 1 << 14;

pub(super) struct Census {
    /// A power of 2 above every value so far, and so above every split's value.
    pub bound: usize,
    /// So few heaps reach this value that sieving for it or for more would not pay.
    pub usual_bound: usize,
    /// By value, how many of the sample have at least that value.
    at_least: Vec<usize>,
}

impl Census {
    pub fn new<T: Cell>(values: &[T], bound: usize) -> Self {
        let sample = &values[values.len().saturating_sub(SAMPLE)..];
        let mut at_least = vec![0; bound + 1];
        sample.iter().for_each(|value| at_least[value.index()] += 1);
        (0..bound).rev().for_each(|value| at_least[value] += at_least[value + 1]);
        let usual_bound = at_least.partition_point(|&count| count > sample.len() / 32);
        Self { bound, usual_bound, at_least }
    }

    /// The values in the sample.
    pub fn most_frequent_first(&self) -> Vec<usize> {
        let mut values: Vec<_> = (0..self.bound).filter(|&value| self.count(value) > 0).collect();
        values.sort_by_key(|&value| Reverse(self.count(value)));
        values
    }

    fn count(&self, value: usize) -> usize {
        self.at_least[value] - self.at_least[value + 1]
    }

    /// Of 1024 heaps, how many have to find out whether `value` is among their options.
    pub fn per_1024_at_least(&self, value: usize) -> usize {
        1024 * self.at_least[value] / self.at_least[0].max(1)
    }
}
