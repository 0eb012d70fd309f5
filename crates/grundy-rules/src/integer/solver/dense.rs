//! A box of cells, last axis fastest.

use grundy_core::{Budget, Stop};
use smallvec::SmallVec;

use super::account::Account;
use super::cell::Cell;
use super::host::Point;

/// The least and greatest coordinate on each axis.
pub type Bounds = SmallVec<[(i64, i64); 8]>;

#[derive(Clone, Copy, Default)]
pub struct Axis {
    pub low: i64,
    pub extent: u64,
    /// The cells between neighbours on this axis. It is 1 on the last.
    pub stride: u64,
}

pub struct Dense {
    axes: Vec<Axis>,
    cells: Vec<u32>,
    _account: Account,
}

impl Dense {
    pub fn empty(arity: usize) -> Self {
        Self { axes: vec![Axis::default(); arity], cells: Vec::new(), _account: Account::default() }
    }

    /// The points within the bounds, or `u64::MAX` if there are more.
    pub fn volume(bounds: &[(i64, i64)]) -> u64 {
        let extents = bounds.iter().map(|&(low, high)| high.abs_diff(low).saturating_add(1));
        extents.fold(1, u64::saturating_mul)
    }

    pub fn new(bounds: &[(i64, i64)], budget: &Budget) -> Result<Self, Stop> {
        let mut axes = vec![Axis::default(); bounds.len()];
        let mut size = 1_u64;
        for (axis, &(low, high)) in axes.iter_mut().zip(bounds).rev() {
            // A round stride would put a whole column into a few sets of the processor's cache.
            let stride = if size.is_multiple_of(256) { size + 16 } else { size };
            *axis = Axis { low, extent: Self::volume(&[(low, high)]), stride };
            size = stride
                .checked_mul(axis.extent)
                .filter(|&size| size < 1 << 40)
                .ok_or(Stop::Memory)?;
        }
        let bytes = isize::try_from(size * 4).map_err(|_| Stop::Memory)?;
        let mut account = Account::default();
        account.grow(bytes as usize, budget)?;
        Ok(Self { axes, cells: vec![0; size as usize], _account: account })
    }

    pub fn bounds(&self) -> Option<Bounds> {
        let ends = |axis: &Axis| (axis.low, axis.low + (axis.extent - 1) as i64);
        (!self.cells.is_empty()).then(|| self.axes.iter().map(ends).collect())
    }

    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    pub fn cells(&self) -> &[u32] {
        &self.cells
    }

    #[inline]
    pub fn index(&self, point: impl Iterator<Item = i64>) -> Option<usize> {
        let mut index = 0;
        for (axis, coordinate) in self.axes.iter().zip(point) {
            let offset = coordinate.wrapping_sub(axis.low) as u64;
            if offset >= axis.extent {
                return None;
            }
            index += offset * axis.stride;
        }
        Some(index as usize)
    }

    #[inline]
    pub fn get(&self, point: impl Iterator<Item = i64>) -> Option<Cell> {
        self.index(point).map(|index| Cell(self.cells[index]))
    }

    /// Sets a cell if it is in the box, and says whether it is.
    #[inline]
    pub fn set(&mut self, point: &[i64], cell: Cell) -> bool {
        self.index(point.iter().copied()).map(|index| self.cells[index] = cell.0).is_some()
    }

    /// Copies what is known to another box, and passes on the cells that it has no place for.
    pub fn copy_to(
        &self,
        other: &mut Self,
        mut spill: impl FnMut(&[i64], Cell) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Some(bounds) = self.bounds() else { return Ok(()) };
        let last = bounds.len() - 1;
        let (low, high) = bounds[last];
        let mut point: Point = bounds.iter().map(|&(low, _)| low).collect();
        loop {
            let mut locate = |dense: &Self, coordinate| {
                point[last] = coordinate;
                dense.index(point.iter().copied())
            };
            let from = locate(self, low).expect("a row starts inside its box");
            let row = &self.cells[from..][..self.axes[last].extent as usize];
            if row.iter().all(|&cell| Cell(cell) == Cell::UNKNOWN) {
                // Writing it would only make the pages real.
            } else if let (Some(start), Some(end)) = (locate(other, low), locate(other, high)) {
                other.cells[start..=end].copy_from_slice(row);
            } else {
                for (coordinate, &cell) in (low..=high).zip(row) {
                    point[last] = coordinate;
                    if Cell(cell) != Cell::UNKNOWN && !other.set(&point, Cell(cell)) {
                        spill(&point, Cell(cell))?;
                    }
                }
            }
            if !advance(&mut point[..last], &bounds[..last]) {
                return Ok(());
            }
        }
    }
}

/// Steps to the next point within the bounds, last axis fastest, unless this is the last one.
#[inline]
pub fn advance(point: &mut [i64], bounds: &[(i64, i64)]) -> bool {
    for (coordinate, &(low, high)) in point.iter_mut().zip(bounds).rev() {
        if *coordinate < high {
            *coordinate += 1;
            return true;
        }
        *coordinate = low;
    }
    false
}
