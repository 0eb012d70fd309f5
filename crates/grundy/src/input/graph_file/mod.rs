//! Reads the file behind `graph:FILE`. The formats are described in `docs/graphs.md`.

mod adjacency;
mod collector;
mod dimacs;
mod dot;
mod edge_list;
mod format;
mod graph6;
mod names;
mod source;
mod spelling;
mod words;

use std::io::{self, Read};

use grundy_core::graph::Digraph;
use grundy_core::{Budget, Stop};

pub use self::format::GraphFormat;
pub use self::names::Names;
use self::source::Source;

const BOTH_WAYS: &str = "the graph is undirected, so a token may cross each edge both ways";
const WEIGHTS_IGNORED: &str = "weights and other data were ignored";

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
pub struct GraphFile {
    /// The moves.
    pub graph: Digraph,
    /// What the file calls each vertex.
    pub names: Names,
    /// What was assumed or skipped, to be shown to the user.
    pub notes: Vec<String>,
    /// One more note, for a game in which the edges' directions matter.
    pub direction_note: Option<&'static str>,
}

impl GraphFile {
    fn noting_both_ways(self, is_undirected: bool) -> Self {
        Self { direction_note: is_undirected.then_some(BOTH_WAYS), ..self }
    }
}

/// Why a file gave no graph.
#[derive(Debug, thiserror::Error)]
pub enum GraphFileError {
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

/// Reads a file in the given format, or else in the one that its first lines or its `path` show.
pub fn read<'a>(
    reader: Box<dyn Read + 'a>,
    path: &str,
    (format, header): (Option<GraphFormat>, Header),
    budget: &'a Budget,
) -> Result<GraphFile, GraphFileError> {
    let source = Source::new(reader, budget)?;
    let shown = || GraphFormat::by_start(&source.start).or(GraphFormat::by_extension(path));
    match format.or_else(shown) {
        Some(GraphFormat::Adjacency) => adjacency::read(source, header, budget),
        Some(GraphFormat::Dimacs) => dimacs::read(source, budget),
        Some(GraphFormat::Graph6) => graph6::read(source, budget),
        Some(GraphFormat::Dot) => dot::read(source, budget),
        Some(GraphFormat::EdgeList) => edge_list::read(source, true, header, budget),
        None => edge_list::read(source, false, header, budget),
    }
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

    fn error(&self, message: String) -> GraphFileError {
        GraphFileError::Line { number: self.number, text: self.text.clone(), message }
    }
}

/// `text`, cut to a length that suits a message.
fn excerpt(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
