//! Values of games that split heaps: octal games and Grundy's game.
//!
//! A heap of `n` has about `n / 2` splits for each take. The first few thousand heaps try them all.
//! After that a [`pipeline`] finds most of a heap's option values with bit-parallel [`sieve`]s, and
//! an [`exact`] search, shortened by the game's [`sparse_space`] if it has one, decides the rest.

mod census;
mod exact;
mod moves;
mod pipeline;
mod plan;
mod planes;
mod sieve;
mod sparse_space;
mod sums;
#[cfg(test)]
mod tests;
mod transpose;

use self::moves::Moves;
use self::pipeline::Pipeline;
use self::sparse_space::SparseSpace;
use super::OctalCode;
use super::colouring::Tally;
use super::kernel::Kernel;
use super::table::{ValueTable, with_cells};
use crate::{Budget, Stop};

/// Options that the plain mex tries in one step.
const PLAIN_STEP: usize = 1 << 20;

pub(super) struct Breaking {
    moves: Moves,
    kernel: Kernel,
    pipeline: Option<Pipeline>,
    /// The table's length at which the pipeline is next fitted to the values.
    next_fit: usize,
    /// This outlasts a pipeline, so that fitting the next need not read the whole table.
    space: Option<SparseSpace>,
}

impl Breaking {
    pub fn octal(code: &OctalCode) -> Self {
        Self::new(Moves::octal(code))
    }

    pub fn unequal_split() -> Self {
        Self::new(Moves::unequal_split())
    }

    fn new(moves: Moves) -> Self {
        Self { moves, kernel: Kernel::fastest(), pipeline: None, next_fit: 0, space: None }
    }

    /// Adds some values towards a table of `len`, and perhaps a couple of thousand past it. `tally`
    /// steers the work, and need not be up to date.
    pub fn advance(
        &mut self,
        table: &mut ValueTable,
        len: usize,
        tally: &Tally,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if !Pipeline::can_start(&self.moves, table.len(), table.bound()) {
            return self.advance_plainly(table, len, budget);
        }
        let mut pipeline = match self.pipeline.take() {
            Some(pipeline) => pipeline,
            None => self.fit(table, tally, budget)?,
        };
        let is_fit = pipeline.advance(table, budget);
        if matches!(is_fit, Ok(true)) && table.len() < self.next_fit {
            self.pipeline = Some(pipeline);
        } else {
            self.space = pipeline.into_space();
        }
        is_fit.map(drop)
    }

    fn fit(
        &mut self,
        table: &ValueTable,
        tally: &Tally,
        budget: &Budget,
    ) -> Result<Pipeline, Stop> {
        self.next_fit = table.len().saturating_add(table.len() / 3);
        with_cells!(table.cells(), values => {
            let take = self.moves.splitting[0];
            let space = SparseSpace::find(values, tally, take, self.space.take(), budget)?;
            Pipeline::new(&self.moves, values, table.bound(), space, self.kernel, budget)
        })
    }

    fn advance_plainly(
        &self,
        table: &mut ValueTable,
        len: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut reached, mut work) = (Vec::new(), 0);
        while table.len() < len && work < PLAIN_STEP {
            work = self.moves.count(table.len()).saturating_add(work + 8);
            reached.resize(table.bound(), false);
            let value =
                with_cells!(table.cells(), values => self.moves.plain_mex(values, &mut reached));
            table.push(u32::try_from(value).map_err(|_| Stop::Memory)?, budget)?;
        }
        Ok(())
    }
}
