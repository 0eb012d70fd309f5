//! A table as a NumPy array, which is filled a piece at a time.

use std::sync::Arc;

use grundy::{Error, Flow, Halt, Outcome, Row, Solver, Stop, Stretch, Table, Target};
use grundy_core::Lease;
use num_bigint::BigInt;
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

const DRAW: i64 = -1;
const MISSING: i64 = -2;
/// A lead can be -2.
const MISSING_LEAD: i64 = i64::MIN;

/// Small enough to stay in the cache, and large enough that taking the GIL costs little.
const PIECE: usize = 1 << 16;

/// Fills a `grundy._arrays.Builder`: with an `int64` for each value, or an `int8` for each outcome.
struct Packer<'a> {
    builder: &'a Py<PyAny>,
    table: &'a Table,
    sizes: Vec<u64>,
    has_values: bool,
    /// The code of a point that has no value.
    missing: i64,
    piece: Vec<i64>,
    has_gaps: bool,
    count: u64,
    /// The values past `int64`, with their places.
    large: Vec<(u64, BigInt)>,
    lease: Lease,
}

/// Takes at most the `first` positions of a game that lists its own.
pub fn fill(
    solver: &mut Solver,
    table: &Table,
    target: Target,
    first: Option<u64>,
    builder: &Py<PyAny>,
) -> Result<Option<Stop>, Error> {
    let has_values = solver.attainable_target(table.game(), target) == Target::Grundy;
    let mut packer = Packer {
        builder,
        table,
        sizes: table.sizes(),
        has_values,
        missing: if has_values && table.game().is_scored() { MISSING_LEAD } else { MISSING },
        piece: Vec::new(),
        has_gaps: false,
        count: 0,
        large: Vec::new(),
        lease: solver.settings().budget.lease(),
    };
    packer.begin()?;
    let solved = solver.stretches(table, target, &mut |stretch| match stretch {
        Stretch::Values(values) => packer.values(values),
        Stretch::Row(row) if packer.sizes.is_empty() => packer.listed(row, first),
        Stretch::Row(row) => packer.placed(row),
    });
    packer.flush()?;
    match solved {
        Ok(()) => Ok(None),
        Err(Error::Stopped(stop)) if !matches!(stop, Stop::Fault(_)) => Ok(Some(stop)),
        Err(error) => Err(error),
    }
}

impl Packer<'_> {
    fn width(&self) -> usize {
        if self.has_values { size_of::<i64>() } else { size_of::<i8>() }
    }

    fn begin(&mut self) -> Result<(), Stop> {
        let bytes = self.sizes.iter().fold(self.width() as u64, |all, &n| all.saturating_mul(n));
        self.lease.grow(bytes.try_into().unwrap_or(usize::MAX))?;
        let begun = Python::attach(|py| {
            self.builder
                .call_method1(py, "begin", (&self.sizes, self.has_values, self.missing))
                .map(drop)
        });
        begun.map_err(|_| Stop::Memory)
    }

    fn values(&mut self, values: &[u32]) -> Flow {
        let most = if self.has_values { u32::MAX } else { 1 };
        for run in values.chunks(PIECE) {
            let start = self.piece.len();
            self.piece.extend(run.iter().map(|&value| i64::from(value.min(most))));
            if run.contains(&Stretch::SKIPPED) {
                let cells = self.piece[start..].iter_mut().zip(run);
                cells.filter(|cell| *cell.1 == Stretch::SKIPPED).for_each(|cell| *cell.0 = MISSING);
                self.has_gaps = true;
            }
            self.count += run.len() as u64;
            self.flush_if_full()?;
        }
        Ok(())
    }

    fn listed(&mut self, row: &Row, first: Option<u64>) -> Flow {
        self.lease.grow(self.width())?;
        self.row(row)?;
        if Some(self.count) == first { Err(Halt::Enough) } else { Ok(()) }
    }

    fn placed(&mut self, row: &Row) -> Flow {
        let offsets = row.point().iter().zip(self.table.ranges()).map(|(at, all)| at - all.start());
        let index = offsets
            .zip(&self.sizes)
            .fold(0, |index, (offset, size)| index * size + u64::try_from(offset).unwrap_or(0));
        while self.count < index {
            self.push(self.missing)?;
        }
        self.row(row)
    }

    fn row(&mut self, row: &Row) -> Flow {
        let value = row.grundy().map(|value| value.heap().clone().into()).or_else(|| row.lead());
        let code = match (self.has_values, value, row.outcome()) {
            (true, Some(value), _) => match i64::try_from(&value) {
                Ok(small) if small != self.missing => small,
                _ => {
                    self.lease.grow(64 + value.bits() as usize / 8)?;
                    self.large.push((self.count, value));
                    0
                }
            },
            (true, None, _) => self.missing,
            (false, _, Outcome::Draw) => DRAW,
            (false, _, outcome) => (outcome == Outcome::Win).into(),
        };
        self.push(code)
    }

    fn push(&mut self, code: i64) -> Flow {
        self.piece.push(code);
        self.has_gaps |= code == self.missing;
        self.count += 1;
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> Flow {
        if self.piece.len() >= PIECE {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Stop> {
        let written = Python::attach(|py| {
            let arguments = (self.piece.len(), self.has_gaps, std::mem::take(&mut self.large));
            let cells = self.builder.bind(py).call_method1("advance", arguments)?;
            if self.has_values {
                return PyBuffer::<i64>::get(&cells)?.copy_from_slice(py, &self.piece);
            }
            let outcomes: Vec<_> = self.piece.iter().map(|&code| code as i8).collect();
            PyBuffer::<i8>::get(&cells)?.copy_from_slice(py, &outcomes)
        });
        self.piece.clear();
        written.map_err(|error| Stop::Fault(Arc::new(error)))
    }
}
