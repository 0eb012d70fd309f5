//! Reads the edge list behind `graph:FILE`. The format is described in `docs/graphs.md`.

mod collector;
mod fields;
mod header;
mod lists;
mod names;
mod reader;
mod spelling;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use grundy_core::graph::Digraph;
use grundy_core::{Budget, Stop};

use super::lines::Lines;
pub use names::Names;

/// Whether the first line is `n m`: the numbers of vertices and of edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// Decide from the rest of the file, and say so in a note.
    #[default]
    Detect,
    /// It is, and the rest must agree with it.
    Present,
    /// The first line is an edge.
    Absent,
}

/// How messages advise each choice. They name no flag, since only the caller knows its own.
const SAY_PRESENT: &str = "say that the file has a header";
const SAY_ABSENT: &str = "say that the file has no header";

impl Header {
    /// Adds to an error or a note the caller's own words for `Present` and `Absent`, such as its
    /// flags, wherever one of them is advised.
    #[doc(hidden)]
    pub fn name_in(message: &str, present: &str, absent: &str) -> String {
        message
            .replace(SAY_PRESENT, &format!("{SAY_PRESENT} ({present})"))
            .replace(SAY_ABSENT, &format!("{SAY_ABSENT} ({absent})"))
    }
}

/// A graph as read from a file.
#[derive(Debug)]
pub struct EdgeList {
    /// The moves.
    pub graph: Digraph,
    /// What the file calls each vertex.
    pub names: Names,
    /// What was assumed or skipped, to be shown to the user.
    pub notes: Vec<String>,
}

/// Why a file gave no graph.
#[derive(Debug, thiserror::Error)]
pub enum EdgeListError {
    /// One line is wrong, or could mean two things.
    #[error("line {number}: {message}")]
    Line {
        /// The line's number, from 1.
        number: u64,
        /// The line, shortened if it is long; empty if it is not text.
        text: String,
        /// The cause and the fix.
        message: String,
    },
    /// The file as a whole is wrong.
    #[error("{0}")]
    File(String),
    /// Reading failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The budget ran out.
    #[error(transparent)]
    Stop(#[from] Stop),
}

/// Reads one edge from each line.
pub fn read(reader: impl Read, header: Header, budget: &Budget) -> Result<EdgeList, EdgeListError> {
    let mut lines = Lines::new(reader);
    let mut meter = budget.meter("lines");
    let mut reader = reader::Reader::new(header, budget);
    while let Some((number, line)) = lines.next_line()? {
        meter.advance(1)?;
        let text = line.map_err(|bad| Place::new(number, "").error(bad.to_string()))?;
        reader.take_line(number, text)?;
    }
    reader.finish()
}

/// A line kept for a later message.
#[derive(Clone, Debug)]
struct Place {
    number: u64,
    text: String,
}

impl Place {
    fn new(number: u64, text: &str) -> Self {
        Self { number, text: excerpt(text.trim()) }
    }

    fn error(&self, message: String) -> EdgeListError {
        EdgeListError::Line { number: self.number, text: self.text.clone(), message }
    }
}

/// `text`, cut to a length that suits a message.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
