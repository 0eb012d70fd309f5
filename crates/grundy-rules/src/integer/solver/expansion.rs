//! One pass over a position's options, which gives its value or some options to solve first.

use std::ops::Range;

use grundy_core::{Budget, Convention};

use super::Goal;
use super::cell::{Cell, LOSS, WIN};
use super::dense::Dense;
use super::fuel::Fuel;
use super::host::{Break, Host, Point, Question, Run};
use super::lines::Lines;
use super::lookup::Lookup;
use super::plan::Function;
use super::seen::Seen;
use super::stack::Stack;

/// How many unsolved options beyond the quota to pass over in the hope of a known winning move.
const LOOKAHEAD: usize = 16;

/// How many cells of a run to read between two burns of fuel.
const SCAN_CHUNK: i64 = 4096;

pub struct Expansion<'a> {
    pub goal: Goal,
    pub lookup: Lookup<'a>,
    pub seen: &'a mut Seen,
    pub lines: &'a mut Lines,
    pub stack: &'a mut Stack,
    /// How many unsolved options may go on the stack.
    pub quota: usize,
    pub unsolved: usize,
    pub has_unsolved_sum: bool,
}

pub enum Finding {
    Solved(u32),
    /// The position needs the options that are now on the stack. If they are all it needs,
    /// `provisional` is its value unless one of them has the same.
    Waiting {
        provisional: Option<u32>,
    },
}

impl Expansion<'_> {
    #[inline]
    pub fn expand(mut self, position: &[i64]) -> Result<Finding, Break> {
        let Lookup { program, budget, .. } = self.lookup;
        self.lookup.fuel.begin_position(budget)?;
        let question = &mut Question(self.lookup.fuel, budget);
        match (program.call(Function::Terminal, position, question)?, self.goal) {
            (0, _) => {}
            (1, Goal::Outcome(_)) => return Ok(Finding::Solved(WIN)),
            (2, Goal::Outcome(_)) => return Ok(Finding::Solved(LOSS)),
            _ => return Err(Break::Bail),
        }
        self.seen.clear();
        self.lines.begin_expansion();
        let saw_all = match program.call(Function::Moves, position, &mut self) {
            Ok(_) => true,
            Err(Break::Enough) => false,
            // An option before the bail may yet turn out to win.
            Err(Break::Bail) if self.unsolved > 0 && self.goal != Goal::Grundy => false,
            Err(reason) => return Err(reason),
        };
        let value = || match self.goal {
            Goal::Grundy => self.lines.mex(self.seen),
            Goal::Outcome(Convention::Misere) if self.unsolved == 0 && !self.seen.contains(WIN) => {
                WIN
            }
            Goal::Outcome(_) => LOSS,
        };
        Ok(if self.goal != Goal::Grundy && self.seen.contains(LOSS) {
            Finding::Solved(WIN)
        } else if self.unsolved == 0 {
            Finding::Solved(value())
        } else {
            let stack_has_the_rest =
                saw_all && self.unsolved <= self.quota && !self.has_unsolved_sum;
            Finding::Waiting { provisional: stack_has_the_rest.then(value) }
        })
    }

    #[inline]
    fn note(&mut self, value: u32) -> Result<(), Break> {
        self.seen.insert(value);
        if value == LOSS && self.goal != Goal::Grundy { Err(Break::Enough) } else { Ok(()) }
    }

    fn postpone(&mut self, point: &[i64]) -> Result<(), Break> {
        if self.unsolved < self.quota {
            self.stack.push(point, self.lookup.budget)?;
        }
        self.unsolved += 1;
        let lookahead = if self.goal == Goal::Grundy { 0 } else { LOOKAHEAD };
        if self.unsolved > self.quota + lookahead { Err(Break::Enough) } else { Ok(()) }
    }

    /// Takes part of a run, one option at a time.
    fn scan(&mut self, run: Run, Range { mut start, end }: Range<i64>) -> Result<(), Break> {
        while start < end {
            let chunk_end = end.min(start.saturating_add(SCAN_CHUNK));
            let dense = &self.lookup.table.dense;
            // A box is convex, so it holds all that lies between two of its points.
            let ends = dense.index(run.point(start)).zip(dense.index(run.point(chunk_end - 1)));
            let stride = ends.map(|(from, to)| {
                (from, (to as isize - from as isize) / (chunk_end - 1 - start).max(1) as isize)
            });
            let mut i = start;
            while i < chunk_end {
                i = match stride {
                    Some((from, stride)) => self.note_solved(i..chunk_end, |_, i| {
                        Some(from.wrapping_add_signed((i - start) as isize * stride))
                    }),
                    None => self.note_solved(i..chunk_end, |dense, i| dense.index(run.point(i))),
                };
                if i < chunk_end {
                    self.option(&run.point(i).collect::<Point>())?;
                    i += 1;
                }
            }
            self.burn(chunk_end - start)?;
            start = chunk_end;
        }
        Ok(())
    }

    /// Notes cells of the box up to the first that needs more than that, and says which it is.
    #[inline]
    fn note_solved(
        &mut self,
        range: Range<i64>,
        index: impl Fn(&Dense, i64) -> Option<usize>,
    ) -> i64 {
        let (dense, seen) = (&self.lookup.table.dense, &mut *self.seen);
        let least = Cell::solved(if self.goal == Goal::Grundy { 0 } else { WIN }).0;
        let cells = dense.cells();
        for i in range.clone() {
            match index(dense, i).map(|index| cells[index]) {
                Some(cell) if cell >= least => seen.insert(cell - Cell::solved(0).0),
                Some(cell) if cell == Cell::ILLEGAL.0 => {}
                _ => return i,
            }
        }
        range.end
    }
}

impl Host for Expansion<'_> {
    #[inline]
    fn meter(&mut self) -> (&mut Fuel, &Budget) {
        (self.lookup.fuel, self.lookup.budget)
    }

    fn option(&mut self, coordinates: &[i64]) -> Result<(), Break> {
        let arity = self.lookup.program.plan.arity;
        if coordinates.len() == arity {
            return match self.lookup.cell(coordinates)? {
                Cell::ILLEGAL => Ok(()),
                cell => match cell.value() {
                    Some(value) => self.note(value),
                    None => self.postpone(coordinates),
                },
            };
        }
        let mut sum = Some(0);
        for part in coordinates.chunks_exact(arity) {
            match self.lookup.cell(part)? {
                Cell::ILLEGAL => return Ok(()),
                cell => sum = sum.zip(cell.value()).map(|(sum, value)| sum ^ value),
            }
        }
        match sum {
            _ if self.goal != Goal::Grundy => Err(Break::Bail),
            Some(value) => self.note(value),
            None => coordinates.chunks_exact(arity).try_for_each(|part| {
                self.has_unsolved_sum = true;
                let is_solved = self.lookup.table.get(part).value().is_some();
                if is_solved { Ok(()) } else { self.postpone(part) }
            }),
        }
    }

    fn run(&mut self, run: Run) -> Result<(), Break> {
        let (bound, budget) = (self.seen.bound(), self.lookup.budget);
        let cover = self.lines.cover(run, bound, budget, |i| self.lookup.cell_on(run, i))?;
        let Some((covered, set)) = cover else { return self.scan(run, 0..run.count) };
        if self.goal != Goal::Grundy
            && let Some(value) = [LOSS, WIN].into_iter().find(|&value| set.contains(value))
        {
            self.note(value)?;
        }
        if covered != (0..run.count) {
            self.scan(run, 0..covered.start)?;
            self.scan(run, covered.end..run.count)?;
        }
        Ok(())
    }

    #[cfg(feature = "native")]
    fn window(&mut self) -> Option<(&Dense, &mut Seen)> {
        Some((&self.lookup.table.dense, self.seen))
    }
}
