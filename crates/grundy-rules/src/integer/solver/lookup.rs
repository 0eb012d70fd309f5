//! Reads the table, and asks `legal` about positions that are new to it.

use grundy_core::Budget;

use super::cell::Cell;
use super::fuel::Fuel;
use super::host::{Break, Point, Run};
use super::program::Program;
use super::table::MemoTable;

pub struct Lookup<'a> {
    pub program: &'a Program,
    pub table: &'a mut MemoTable,
    pub fuel: &'a mut Fuel,
    pub budget: &'a Budget,
}

impl Lookup<'_> {
    /// A position that comes back unknown is legal.
    #[inline]
    pub fn cell(&mut self, point: &[i64]) -> Result<Cell, Break> {
        let cell = self.table.dense.get(point.iter().copied()).unwrap_or_else(|| {
            self.fuel.hashed += 1;
            self.table.get_outside(point)
        });
        if cell == Cell::UNKNOWN && !self.program.is_legal(point, self.fuel, self.budget)? {
            // Outside the box, asking again is about as quick as hashing, and takes no memory.
            self.table.dense.set(point, Cell::ILLEGAL);
            return Ok(Cell::ILLEGAL);
        }
        Ok(cell)
    }

    /// A point on a run's line. One where `legal` bails counts as unknown, so that the bail comes
    /// only when the options are taken in order.
    #[inline]
    pub fn cell_on(&mut self, run: Run, i: i64) -> Result<Cell, Break> {
        self.fuel.burn(1, self.budget)?;
        match self.table.dense.get(run.point(i)) {
            None | Some(Cell::UNKNOWN) => match self.cell(&run.point(i).collect::<Point>()) {
                Err(Break::Bail) => Ok(Cell::UNKNOWN),
                other => other,
            },
            Some(cell) => Ok(cell),
        }
    }
}
