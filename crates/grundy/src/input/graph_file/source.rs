//! The lines of a graph file, the first of which are read ahead to see its format.

use std::io::Read;

use grundy_core::{Budget, Meter};

use super::{GraphFileError, Place};
use crate::input::lines::Lines;

/// Comments above a graph are rarely longer.
const LINES_AHEAD: usize = 200;
const BYTES_AHEAD: usize = 1 << 20;

pub struct Source<'a> {
    lines: Lines<Box<dyn Read + 'a>>,
    pub start: Vec<String>,
    /// What ended the reading ahead. The lines above it may hold an earlier error.
    fault: Option<GraphFileError>,
    meter: Meter<'a>,
}

impl<'a> Source<'a> {
    pub fn new(reader: Box<dyn Read + 'a>, budget: &'a Budget) -> Result<Self, GraphFileError> {
        let (mut lines, mut start, mut bytes, mut fault) =
            (Lines::new(reader), Vec::new(), 0, None);
        while start.len() < LINES_AHEAD
            && bytes < BYTES_AHEAD
            && fault.is_none()
            && let Some((number, line)) = lines.next_line()?
        {
            match line {
                Ok(text) => {
                    bytes += text.len();
                    start.push(text.to_owned());
                }
                Err(bad) => fault = Some(Place::new(number, "").error(bad.to_string())),
            }
        }
        Ok(Self { lines, start, fault, meter: budget.meter("lines") })
    }

    /// Visits every line from the first, with its number.
    pub fn each(
        mut self,
        mut visit: impl FnMut(u64, &str) -> Result<(), GraphFileError>,
    ) -> Result<(), GraphFileError> {
        (1..).zip(&self.start).try_for_each(|(number, text)| visit(number, text))?;
        self.fault.map_or(Ok(()), Err)?;
        while let Some((number, line)) = self.lines.next_line()? {
            self.meter.advance(1)?;
            visit(number, line.map_err(|bad| Place::new(number, "").error(bad.to_string()))?)?;
        }
        Ok(())
    }
}
