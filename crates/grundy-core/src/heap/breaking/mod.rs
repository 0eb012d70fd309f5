//! Values of games that split heaps: octal games and Grundy's game.
//!
//! A heap of `n` has about `n / 2` splits for each take. The first few thousand heaps try them all.
//! After that a [`pipeline`] finds most of a heap's option values with bit-parallel [`sieve`]s, and
//! an [`exact`] search, shortened by the game's [`sparse_space`] if it has one, decides the rest.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod census;
mod exact;
mod kernel;
mod moves;
mod pipeline;
mod planes;
mod sieve;
mod sparse_space;
#[cfg(test)]
mod tests;
mod transpose;

use self::kernel::Kernel;
use self::moves::Moves;
use self::pipeline::Pipeline;
use super::OctalCode;
use super::table::{Table, with_cells};
use super::values::Report;
use crate::{Budget, Stop};

/// Options tried by the plain mex between reports.
const REPORT_EVERY: usize = 1 << 20;

pub(super) struct Breaking {
    moves: Moves,
    kernel: Kernel,
    pipeline: Option<Pipeline>,
    /// The table's length at which the pipeline is next fitted to the values.
    next_fit: usize,
}

impl Breaking {
    pub fn octal(code: &OctalCode) -> Self {
        Self::new(Moves::octal(code))
    }

    pub fn unequal_split() -> Self {
        Self::new(Moves::unequal_split())
    }

    fn new(moves: Moves) -> Self {
        Self { moves, kernel: Kernel::fastest(), pipeline: None, next_fit: 0 }
    }

    /// Grows `table` to at least `len` values, and at most a couple of thousand more.
    pub fn extend(
        &mut self,
        table: &mut Table,
        len: usize,
        budget: &Budget,
        report: Report,
    ) -> Result<(), Stop> {
        let mut reached = Vec::new();
        let mut work = 0;
        while table.len() < len {
            if table.len() >= self.next_fit {
                self.pipeline = None;
            }
            if self.pipeline.is_none()
                && Pipeline::can_start(&self.moves, table.len(), table.bound())
            {
                self.pipeline = Some(with_cells!(table.cells(), values => {
                    Pipeline::new(&self.moves, values, table.bound(), self.kernel, budget)?
                }));
                self.next_fit = table.len().saturating_add(table.len() / 4);
            }
            if let Some(pipeline) = self.pipeline.take() {
                self.pipeline = pipeline.advance(table, budget, report)?;
                continue;
            }
            work = self.moves.count(table.len()).saturating_add(work + 8);
            if work >= REPORT_EVERY {
                work = 0;
                report(table.len())?;
            }
            reached.resize(table.bound(), false);
            let value =
                with_cells!(table.cells(), values => self.moves.plain_mex(values, &mut reached));
            table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
        }
        Ok(())
    }
}
