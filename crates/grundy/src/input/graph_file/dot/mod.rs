//! Graphviz's DOT, by the grammar in its manual. The parsers on crates.io are under the GPL, or lack
//! such everyday forms as `a -> {b c}`.

mod tokens;

use std::borrow::Cow;
use std::collections::BTreeSet;

use grundy_core::{Budget, Lease, Meter};
use hashbrown::HashMap;

use self::tokens::Token;
use super::collector::Collector;
use super::source::Source;
use super::spelling::plain;
use super::{GraphFile, GraphFileError, Place, WEIGHTS_IGNORED};

const DEEPEST: usize = 100;
const BYTES_PER_MEMBER: usize = 64;
const DIRECTIONS_IGNORED: &str = "`dir` only turns the drawn arrows, so it was ignored";

type Result<T> = std::result::Result<T, GraphFileError>;
type Vertices = BTreeSet<String>;

struct Parser<'a> {
    text: &'a str,
    /// Where the next token starts and ends.
    span: (usize, usize),
    next: Token<'a>,
    is_directed: bool,
    edges: Collector<'a>,
    /// The vertices of each subgraph that has a name, since it can be opened again.
    subgraphs: HashMap<Cow<'a, str>, Vertices>,
    notes: BTreeSet<&'static str>,
    meter: Meter<'a>,
    lease: Lease,
}

pub fn read(source: Source, budget: &Budget) -> Result<GraphFile> {
    let (mut text, mut lease) = (String::new(), budget.lease());
    source.each(|_, line| {
        lease.grow(2 * line.len() + 2)?;
        text.extend([line, "\n"]);
        Ok(())
    })?;
    let mut parser = Parser {
        text: &text,
        span: (0, 0),
        next: Token::End,
        is_directed: false,
        edges: Collector::new(budget),
        subgraphs: HashMap::new(),
        notes: BTreeSet::new(),
        meter: budget.meter("words"),
        lease,
    };
    parser.graph()?;
    let notes = parser.notes.into_iter().map(str::to_owned).collect();
    Ok(parser.edges.finish(None, notes)?.noting_both_ways(!parser.is_directed))
}

/// The line that holds a byte of the text.
fn place(text: &str, at: usize) -> Place {
    let before = &text[..at.min(text.trim_end().len())];
    let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next();
    Place::new(before.matches('\n').count() as u64 + 1, line.unwrap_or_default())
}

impl<'a> Parser<'a> {
    fn error(&self, message: &str) -> GraphFileError {
        place(self.text, self.span.0).error(message.to_owned())
    }

    fn advance(&mut self) -> Result<Token<'a>> {
        self.meter.advance(1)?;
        self.span.0 = self.span.1;
        let rest = tokens::skip_blanks(&self.text[self.span.1..]).map_err(|it| self.error(it))?;
        self.span.0 = self.text.len() - rest.len();
        let (token, length) = tokens::first(rest).map_err(|message| self.error(message))?;
        self.span.1 = self.span.0 + length;
        Ok(std::mem::replace(&mut self.next, token))
    }

    fn eat(&mut self, wanted: &'static str) -> Result<bool> {
        let is_next = self.next == Token::Fixed(wanted);
        if is_next {
            self.advance()?;
        }
        Ok(is_next)
    }

    fn expect(&mut self, wanted: &'static str) -> Result<()> {
        self.eat(wanted)?.then_some(()).ok_or_else(|| self.error(&format!("expected `{wanted}`")))
    }

    fn optional_name(&mut self) -> Result<Option<Cow<'a, str>>> {
        let Token::Name(mut name) = self.next.clone() else { return Ok(None) };
        self.advance()?;
        while self.eat("+")? {
            let Token::Name(more) = self.advance()? else {
                return Err(self.error("expected a string"));
            };
            name += more;
        }
        Ok(Some(name))
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        let is_cut_short = self.next == Token::End;
        let message =
            if is_cut_short { "the file ends inside the graph" } else { "expected a name" };
        self.optional_name()?.ok_or_else(|| self.error(message))
    }

    fn graph(&mut self) -> Result<()> {
        self.advance()?;
        self.eat("strict")?;
        self.is_directed = self.eat("digraph")?;
        if !self.is_directed {
            self.expect("graph")?;
        }
        self.optional_name()?;
        self.block(0)?;
        self.eat(";")?;
        match self.next {
            Token::End => Ok(()),
            _ => Err(self.error("the graph has ended; give a second one its own file")),
        }
    }

    /// Reads statements in braces. Unless it is the whole graph, gives the vertices in them.
    fn block(&mut self, depth: usize) -> Result<Vertices> {
        if depth > DEEPEST {
            return Err(self.error(&format!("subgraphs may be nested {DEEPEST} deep")));
        }
        self.expect("{")?;
        let mut members = Vertices::new();
        while !self.eat("}")? {
            if !(self.eat("graph")? || self.eat("node")? || self.eat("edge")?) {
                let named = self.chain(depth)?;
                members.extend(named.into_iter().filter(|_| depth > 0));
            }
            self.attributes()?;
            self.eat(";")?;
        }
        Ok(members)
    }

    /// Reads `a -> b -> {c d}`, and gives its vertices.
    fn chain(&mut self, depth: usize) -> Result<Vertices> {
        let (arrow, other) = if self.is_directed { ("->", "--") } else { ("--", "->") };
        let mut tails = self.end(depth)?;
        let (text, at, mut all) = (self.text, self.span.0, tails.clone());
        while self.eat(arrow)? {
            let heads = self.end(depth)?;
            for (tail, head) in tails.iter().flat_map(|tail| heads.iter().map(move |it| (tail, it)))
            {
                self.meter.advance(1)?;
                self.edges.push([tail, head], || place(text, at))?;
                if !self.is_directed {
                    self.edges.push([head, tail], || place(text, at))?;
                }
            }
            all.extend(heads.iter().cloned());
            tails = heads;
        }
        if self.next == Token::Fixed(other) {
            return Err(self.error("a `digraph` has edges `->`, and a `graph` has edges `--`"));
        }
        Ok(all)
    }

    /// Reads one end of an edge: a subgraph, or vertices between commas. A setting has no vertices.
    fn end(&mut self, depth: usize) -> Result<Vertices> {
        if self.eat("subgraph")? || self.next == Token::Fixed("{") {
            let name = self.optional_name()?;
            let members = self.block(depth + 1)?;
            let Some(name) = name else { return Ok(members) };
            self.lease.grow(members.iter().map(|it| it.len() + BYTES_PER_MEMBER).sum())?;
            let known = self.subgraphs.entry(name).or_default();
            known.extend(members);
            self.meter.advance(known.len() as u64)?;
            return Ok(known.clone());
        }
        let mut vertices = Vertices::new();
        loop {
            let (text, at, name) = (self.text, self.span.0, self.name()?);
            if self.eat("=")? {
                return self.name().map(|_| vertices);
            }
            let name = plain(&name.replace('\n', " ")).trim().to_owned();
            if name.is_empty() || name.contains(char::is_control) {
                return Err(place(text, at).error("a vertex needs a name that can be typed".into()));
            }
            self.edges.push_vertex(&name, || place(text, at))?;
            vertices.insert(name);
            // A port says only where on the vertex an edge is drawn.
            while self.eat(":")? {
                self.name()?;
            }
            if !self.eat(",")? {
                return Ok(vertices);
            }
        }
    }

    fn attributes(&mut self) -> Result<()> {
        while self.eat("[")? {
            while !self.eat("]")? {
                let key = self.name()?;
                self.expect("=")?;
                match (&*key, &*self.name()?) {
                    ("weight", _) => self.notes.insert(WEIGHTS_IGNORED),
                    ("dir", "back" | "both" | "none") => self.notes.insert(DIRECTIONS_IGNORED),
                    _ => false,
                };
                _ = self.eat(",")? || self.eat(";")?;
            }
        }
        Ok(())
    }
}
