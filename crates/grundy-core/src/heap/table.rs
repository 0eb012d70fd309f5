//! Grundy values by heap, in the narrowest integers that hold them.

use std::ops::BitXor;

use super::claim::Claim;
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
pub(super) struct Table {
    cells: Cells,
    /// The OR of all values.
    bits_used: u32,
    claim: Claim,
}

impl Table {
    pub fn new() -> Self {
        Self { cells: Cells::Bytes(Vec::new()), bits_used: 0, claim: Claim::default() }
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    pub fn len(&self) -> usize {
        with_cells!(&self.cells, cells => cells.len())
    }

    /// The least power of 2 above every value.
    pub fn bound(&self) -> usize {
        (self.bits_used as usize + 1).next_power_of_two()
    }

    #[inline]
    pub fn get(&self, heap: usize) -> u32 {
        with_cells!(&self.cells, cells => cells[heap].index() as u32)
    }

    /// Appends a value, or fails and changes nothing.
    #[inline]
    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        match &self.cells {
            Cells::Bytes(cells) if value > <u8 as Cell>::MAX => {
                self.cells = Cells::Halves(widened(cells, &mut self.claim, budget)?);
                self.push(value, budget)
            }
            Cells::Halves(cells) if value > <u16 as Cell>::MAX => {
                self.cells = Cells::Words(widened(cells, &mut self.claim, budget)?);
                self.push(value, budget)
            }
            _ => with_cells!(&mut self.cells, cells => {
                self.claim.reserve(cells, cells.len() + 1, budget)?;
                cells.push(Cell::narrow(value));
                self.bits_used |= value;
                Ok(())
            }),
        }
    }
}

fn widened<Narrow: Cell, Wide: Cell>(
    cells: &[Narrow],
    claim: &mut Claim,
    budget: &Budget,
) -> Result<Vec<Wide>, Stop> {
    let (mut wide, mut wide_claim) = (Vec::new(), Claim::default());
    wide_claim.reserve(&mut wide, cells.len() + 1, budget)?;
    wide.extend(cells.iter().map(|&cell| Wide::narrow(cell.into())));
    *claim = wide_claim;
    Ok(wide)
}
