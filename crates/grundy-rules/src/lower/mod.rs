//! Python source to [`Program`]. Whatever the IR cannot say exactly is refused here.

mod bindings;
mod build;
mod expressions;
mod functions;
mod imports;
mod inert;
mod literals;
mod nesting;
mod origins;
mod patterns;
mod records;
mod scopes;
mod script;
mod statements;
mod unrun;

use std::collections::{HashMap, HashSet};

use ruff_python_ast::Stmt;
use ruff_text_size::Ranged;

use crate::error::{Error, Result};
use crate::ir::{Expression, Function, Kind, Program, Span};
use crate::stack;
use bindings::Bindings;
use origins::Origins;
use records::Record;
use scopes::{Read, Scope};

pub const MOST_BYTES: usize = 1 << 20;

/// Bounds the depth of the IR, so that its readers can recurse.
const MOST_DEPTH: usize = 500;

pub struct Lowered {
    pub program: Program,
    /// The globals that it assigns somewhere.
    pub assigned: HashSet<String>,
    /// The statements outside the subset, which nothing reaches.
    pub left_out: Vec<Span>,
    /// Globals that the rules read, each with a note that code which does not run would set it.
    pub unset: Vec<(String, String)>,
}

/// `entries` are the globals that will be used from outside.
pub fn lower(source: &str, entries: &[&str]) -> Result<Lowered> {
    with_syntax_tree(source, |body| script::lower(source, body, entries))
}

/// Parses any Python, and lets `read` see its statements.
pub fn with_syntax_tree<T>(source: &str, read: impl FnOnce(&[Stmt]) -> Result<T>) -> Result<T> {
    if source.len() > MOST_BYTES {
        return Err(Error::new("a rule file may hold at most 1 MiB").into_refusal());
    }
    nesting::check(source)?;
    // Dropping the syntax tree recurses, up to once for each byte.
    stacker::grow((1 << 20) + 256 * source.len(), || {
        let parsed = ruff_python_parser::parse_module(source)
            .map_err(|fault| syntax_error(&fault.error, span(&fault.location)))?;
        read(parsed.suite())
    })
}

struct Lowering<'a> {
    source: &'a str,
    origins: &'a Origins<'a>,
    records: &'a [Record<'a>],
    functions: Vec<Function>,
    scopes: Vec<Scope>,
    globals: Vec<String>,
    global_indices: HashMap<String, usize>,
    assigned: HashSet<String>,
    /// Reads of globals, to check once every assignment is known.
    reads: Vec<Read>,
    /// The names that `import` binds, with their modules.
    modules: HashMap<String, String>,
    depth: usize,
}

impl Lowering<'_> {
    /// Runs `work` that many levels further down in the IR.
    fn deeper<T>(
        &mut self,
        levels: usize,
        place: &Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.depth += levels;
        if self.depth > MOST_DEPTH {
            return Err(nesting::too_deep(place.clone()));
        }
        let result = stack::with_room(|| work(self));
        self.depth -= levels;
        result
    }
}

fn span(node: &impl Ranged) -> Span {
    node.start().to_usize()..node.end().to_usize()
}

fn expression(kind: Kind, span: &Span) -> Expression {
    Expression { kind: Box::new(kind), span: span.clone() }
}

fn refusal(construct: &str, place: Span) -> Error {
    Error::unsupported(construct).at(place)
}

fn syntax_error(message: impl std::fmt::Display, place: Span) -> Error {
    Error::new(format!("SyntaxError: {message}")).at(place)
}
