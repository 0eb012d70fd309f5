//! Grundy values by heap, in the narrowest integers that hold them.

use std::ops::BitXor;

use super::held_memory::HeldMemory;
use crate::{Budget, Stop};

/// An integer in which values are stored.
pub(super) trait Cell: Copy + Eq + Send + Sync + BitXor<Output = Self> + Into<u32> {
    const MAX: u32;

    /// The caller has checked `value` against [`Self::MAX`].
    fn narrow(value: u32) -> Self;

    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! impl_cell {
    ($($integer:ty),*) => {$(
        impl Cell for $integer {
            const MAX: u32 = <$integer>::MAX as u32;

            fn narrow(value: u32) -> Self {
                value as Self
            }
        }
    )*};
}
impl_cell!(u8, u16, u32);

pub(super) enum Cells {
    Bytes(Vec<u8>),
    Halves(Vec<u16>),
    Words(Vec<u32>),
}

/// Runs `$body` on the vector inside some [`Cells`], whatever its width.
macro_rules! with_cells {
    ($cells:expr, $name:ident => $body:expr) => {
        match $cells {
            $crate::heap::table::Cells::Bytes($name) => $body,
            $crate::heap::table::Cells::Halves($name) => $body,
            $crate::heap::table::Cells::Words($name) => $body,
        }
    };
}
pub(super) use with_cells;

/// The values of heaps `0..len`. Everything in it is confirmed.
pub(super) struct ValueTable {
    cells: Cells,
    /// The largest value that was pushed. Those appended in bound have no higher bit.
    largest: u32,
    memory: HeldMemory,
}

impl ValueTable {
    pub fn new() -> Self {
        Self { cells: Cells::Bytes(Vec::new()), largest: 0, memory: HeldMemory::default() }
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// For appending values below the [`bound`](Self::bound), in room that has been reserved.
    pub fn cells_in_bound(&mut self) -> &mut Cells {
        &mut self.cells
    }

    /// Makes room for `len` values of the present width.
    pub fn reserve(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        with_cells!(&mut self.cells, cells => self.memory.reserve(cells, len, budget))
    }

    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    /// The largest value, unless some were appended in bound.
    pub fn largest(&self) -> usize {
        self.largest as usize
    }

    /// The least power of 2 above every value.
    pub fn bound(&self) -> usize {
        (self.largest as usize + 1).next_power_of_two()
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        with_cells!(&self.cells, cells => cells[heap].index() as u32)
    }

    /// Appends a value, or fails and changes nothing.
    #[inline]
    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        match &mut self.cells {
            Cells::Bytes(cells) if value > <u8 as Cell>::MAX => {
                self.cells = Cells::Halves(widened(cells, &mut self.memory, budget)?);
                self.push(value, budget)
            }
            Cells::Halves(cells) if value > <u16 as Cell>::MAX => {
                self.cells = Cells::Words(widened(cells, &mut self.memory, budget)?);
                self.push(value, budget)
            }
            _ => with_cells!(&mut self.cells, cells => {
                self.memory.reserve(cells, cells.len() + 1, budget)?;
                cells.push(Cell::narrow(value));
                self.largest = value.max(self.largest);
                Ok(())
            }),
        }
    }
}

/// Empties `cells` as it fills the wider ones, so that the two together never take more memory than
/// the wider alone.
fn widened<Narrow: Cell, Wide: Cell>(
    cells: &mut Vec<Narrow>,
    memory: &mut HeldMemory,
    budget: &Budget,
) -> Result<Vec<Wide>, Stop> {
    const STEP: usize = 1 << 20;
    let mut wide = Vec::new();
    memory.reserve(&mut wide, cells.len() + 1, budget)?;
    cells.reverse();
    while !cells.is_empty() {
        let last = cells.drain(cells.len().saturating_sub(STEP)..);
        wide.extend(last.rev().map(|cell| Wide::narrow(cell.into())));
        cells.shrink_to_fit();
    }
    Ok(wide)
}
