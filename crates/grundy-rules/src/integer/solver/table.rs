//! What is known of each position: a box where positions are dense, and a hash map for the rest.
//!
//! The box grows to take in a new position whenever that leaves it small or well used. Each growth
//! lengthens an axis by a fixed share, so all the copying costs a constant for each cell.

use grundy_core::{Budget, Stop};

use super::cell::Cell;
use super::dense::{Bounds, Dense};
use super::point_map::PointMap;

/// A box may always have this many cells, and this many more for each position stored.
const FREE_CELLS: u64 = 1 << 16;
const CELLS_PER_POSITION: u64 = 48;
/// An axis is long if it has this many values for each position.
const LONG_AXIS: u64 = 16;
const MOST_DENSE_AXES: usize = 8;

pub struct MemoTable {
    pub dense: Dense,
    /// Bounds that are about to be filled. The box takes no slack across them.
    expected: Bounds,
    outside: PointMap<Cell>,
    solved: u64,
    /// How often a cell was set, which is once or twice for each position.
    stored: u64,
    next_review: u64,
    next_attempt: u64,
}

impl MemoTable {
    pub fn new(arity: usize) -> Self {
        let (dense, outside) = (Dense::empty(arity), PointMap::new(arity));
        Self {
            dense,
            expected: Bounds::new(),
            outside,
            solved: 0,
            stored: 0,
            next_review: 256,
            next_attempt: 0,
        }
    }

    /// Notes the bounds of a fill. Small ones are ignored, or a series of them would have the box
    /// copied for each.
    pub fn expect(&mut self, bounds: &[(i64, i64)]) {
        let is_large = Dense::volume(bounds) > self.dense.cells().len() as u64 / 2;
        self.expected = if is_large { bounds.into() } else { Bounds::new() };
    }

    pub fn solved(&self) -> u64 {
        self.solved
    }

    /// Whether most positions are outside the box, and for good: they have very many axes, as the
    /// cells of a board do, or one with far more values than there are positions, as a mask does.
    pub fn is_sparse(&self) -> bool {
        let count = self.outside.values.len();
        let is_long = |axis: usize| {
            let sample = || self.outside.keys().step_by(count / 128 + 1).map(|point| point[axis]);
            let ends = sample().min().zip(sample().max());
            ends.is_some_and(|(low, high)| high.abs_diff(low) > LONG_AXIS * self.solved)
        };
        let arity = self.dense.axes().len();
        count as u64 > self.solved / 2 && (arity > MOST_DENSE_AXES || (0..arity).any(is_long))
    }

    #[inline]
    pub fn get(&self, point: &[i64]) -> Cell {
        self.dense.get(point.iter().copied()).unwrap_or_else(|| self.get_outside(point))
    }

    /// The cell of a point that is not in the box.
    pub fn get_outside(&self, point: &[i64]) -> Cell {
        self.outside.find(point).map_or(Cell::UNKNOWN, |entry| self.outside.values[entry])
    }

    /// Sets a cell if it has a place already, and says whether it has. The box stays where it is.
    #[inline]
    pub fn overwrite(&mut self, point: &[i64], cell: Cell) -> bool {
        self.dense.set(point, cell)
            || self.outside.find(point).map(|entry| self.outside.values[entry] = cell).is_some()
    }

    /// Sets a cell. The box may move.
    #[inline]
    pub fn set(&mut self, point: &[i64], cell: Cell, budget: &Budget) -> Result<(), Stop> {
        if !self.overwrite(point, cell) {
            self.add(point, cell, budget)?;
        }
        self.solved += u64::from(cell.value().is_some());
        self.stored += 1;
        if self.stored >= self.next_review {
            self.next_review *= 2;
            self.review(budget);
        }
        Ok(())
    }

    fn add(&mut self, point: &[i64], cell: Cell, budget: &Budget) -> Result<(), Stop> {
        let alone: Bounds = point.iter().map(|&x| (x, x)).collect();
        if !(self.take_in(&alone, budget) && self.dense.set(point, cell)) {
            self.outside.insert(point, cell, budget)?;
        }
        Ok(())
    }

    /// Grows the box over `wanted`, if that is worthwhile and there is the memory.
    fn take_in(&mut self, wanted: &Bounds, budget: &Budget) -> bool {
        let Some(old) = self.dense.bounds() else { return self.move_to(wanted, budget) };
        [2, 8].into_iter().any(|share| {
            let widen = |axis: usize| {
                let ((mut low, mut high), (least, most)) = (old[axis], wanted[axis]);
                let slack = (high - low) / share + 1;
                let (floor, ceiling) =
                    self.expected.get(axis).copied().unwrap_or((i64::MIN, i64::MAX));
                if least < low {
                    let stop = if least >= floor { floor } else { i64::MIN };
                    low = least.min(low.saturating_sub(slack).max(stop));
                }
                if most > high {
                    let stop = if most <= ceiling { ceiling } else { i64::MAX };
                    high = most.max(high.saturating_add(slack).min(stop));
                }
                (low, high)
            };
            let bounds: Bounds = (0..old.len()).map(widen).collect();
            self.move_to(&bounds, budget)
        })
    }

    /// Looks again at positions that were once too far out. If most are outside for good, the box
    /// began at a stray position, and it moves to where they are.
    #[cold]
    fn review(&mut self, budget: &Budget) {
        let count = self.outside.values.len();
        if count == 0 {
            return;
        }
        let axes = 0..self.dense.axes().len();
        let coordinates = |axis: usize| self.outside.keys().map(move |point| point[axis]);
        let span = |(low, high): (i64, i64), x| (low.min(x), high.max(x));
        let hull =
            axes.clone().map(|axis| coordinates(axis).fold((i64::MAX, i64::MIN), span)).collect();
        let without_strays = |axis| {
            let mut sample: Vec<i64> = coordinates(axis).step_by(count / 128 + 1).collect();
            sample.sort_unstable();
            let strays = sample.len() / 16;
            let (low, high) = (sample[strays], sample[sample.len() - 1 - strays]);
            let margin = high.abs_diff(low) / 4;
            (low.saturating_sub_unsigned(margin), high.saturating_add_unsigned(margin))
        };
        let bulk: Bounds = axes.map(without_strays).collect();
        if self.take_in(&hull, budget) || Dense::volume(&bulk) > self.largest_box(budget) {
            return;
        }
        let in_box = self.dense.cells().iter().filter(|&&cell| Cell(cell) != Cell::UNKNOWN).count();
        if count > 4 * in_box {
            self.move_to(&bulk, budget);
        }
    }

    /// In cells. Half of the memory is kept for everything else.
    fn largest_box(&self, budget: &Budget) -> u64 {
        (FREE_CELLS + CELLS_PER_POSITION * self.stored).min(budget.memory() as u64 / 8)
    }

    fn move_to(&mut self, bounds: &Bounds, budget: &Budget) -> bool {
        Dense::volume(bounds) <= self.largest_box(budget) && self.rebuild(bounds, budget).is_ok()
    }

    /// Changes nothing if it fails.
    fn rebuild(&mut self, bounds: &Bounds, budget: &Budget) -> Result<(), Stop> {
        if self.stored < self.next_attempt {
            return Err(Stop::Memory);
        }
        let mut dense = Dense::new(bounds, budget)?;
        // Failing from here on takes long, so it must not happen for every new position.
        self.next_attempt = 2 * self.stored;
        let mut outside = PointMap::new(bounds.len());
        self.dense
            .copy_to(&mut dense, |point, cell| outside.insert(point, cell, budget).map(drop))?;
        for (point, &cell) in self.outside.keys().zip(&self.outside.values) {
            if !dense.set(point, cell) {
                outside.insert(point, cell, budget)?;
            }
        }
        (self.dense, self.outside, self.next_attempt) = (dense, outside, 0);
        Ok(())
    }
}
