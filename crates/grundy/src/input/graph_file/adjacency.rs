//! Adjacency lists: `a b c` as networkx writes them, or `a: b, c`.

use std::borrow::Cow;

use grundy_core::Budget;

use super::collector::Collector;
use super::edge_list::are_titles;
use super::format::is_from_networkx;
use super::source::Source;
use super::spelling::{content, plain};
use super::words::{first_name, names};
use super::{GraphFile, GraphFileError, Header, Place, SAY_ABSENT};

const ONE_WAY: &str =
    "each edge was read as one way, though networkx also lists an undirected edge only once";

/// Whether a line is a vertex, a colon and a list. `9:30 9:45` is an edge instead.
pub fn has_colon(line: &str) -> bool {
    let line = plain(line);
    let line = line.trim();
    first_name(line).is_ok_and(|(_, length)| {
        let list = line[length..].trim_start().strip_prefix(':');
        list.is_some_and(|list| list.is_empty() || list.starts_with([' ', '\t', '[']))
    })
}

type Name<'a> = Cow<'a, str>;

/// The vertex, whether a mark follows it, and its successors.
fn split(line: &str) -> Result<(Name<'_>, bool, Vec<Name<'_>>), String> {
    let (vertex, length) = first_name(line)?;
    let rest = line[length..].trim_start();
    let Some(list) = [":", "->", "→"].iter().find_map(|mark| rest.strip_prefix(mark)) else {
        return Ok((vertex, false, names(line)?.split_off(1)));
    };
    let list = list.trim().trim_end_matches([',', ';']);
    let inner = |(open, close)| list.strip_prefix(open)?.strip_suffix(close);
    Ok((vertex, true, names([('[', ']'), ('{', '}')].into_iter().find_map(inner).unwrap_or(list))?))
}

/// What only the whole file shows to be misread.
#[derive(Default)]
struct Doubts {
    lines: u64,
    /// A first line that could be the header `n m`.
    counts: Option<(Place, [u64; 2])>,
    /// For tuples and for `None`: the first that a move leads to, and whether any has a line.
    odd_names: [(Option<Place>, bool); 2],
}

impl Doubts {
    fn take(&mut self, vertex: &str, list: &[Name], place: impl Fn() -> Place) {
        if let (0, Ok(n), [m]) = (self.lines, vertex.parse(), list) {
            self.counts = m.parse().ok().map(|m| (place(), [n, m]));
        }
        self.lines += 1;
        let kinds: [fn(&str) -> bool; 2] =
            [|it| it.starts_with('('), |it| matches!(it, "None" | "null")];
        for ((first, has_line), is_odd) in self.odd_names.iter_mut().zip(kinds) {
            *has_line |= is_odd(vertex);
            if first.is_none() && list.iter().any(|name| is_odd(name)) {
                *first = Some(place());
            }
        }
    }

    fn check(self, may_have_header: bool) -> Result<(), GraphFileError> {
        let messages = [
            "a tuple could be a vertex, a list of moves or a move with a weight; \
             write moves in `[ ]` without weights, or give a vertex that is a tuple its own line",
            "this could be a vertex or no move; leave the list empty, or give the vertex its own line",
        ];
        for (odd, message) in self.odd_names.into_iter().zip(messages) {
            if let (Some(place), false) = odd {
                return Err(place.error(message.into()));
            }
        }
        match self.counts.filter(|_| may_have_header) {
            Some((place, counts)) if counts.contains(&(self.lines - 1)) => Err(place.error(format!(
                "this could be the header `n m`; start it with `#`, or if it is a move, {SAY_ABSENT}"
            ))),
            _ => Ok(()),
        }
    }
}

pub fn read(source: Source, header: Header, budget: &Budget) -> Result<GraphFile, GraphFileError> {
    let (mut edges, mut doubts) = (Collector::new(budget), Doubts::default());
    let (is_from_networkx, mut first_is_marked) = (is_from_networkx(&source.start), None);
    let may_have_header = header != Header::Absent && !is_from_networkx;
    source.each(|number, text| {
        let (place, line) = (|| Place::new(number, text), plain(text));
        let line = content(&line).map_err(|message| place().error(message))?;
        let Some(line) = line.filter(|line| !matches!(*line, "{" | "}")) else { return Ok(()) };
        let (vertex, is_marked, list) = split(line).map_err(|message| place().error(message))?;
        if *first_is_marked.get_or_insert(is_marked) != is_marked {
            let message = "some lines have a `:` or an arrow after their vertex, and some do not; \
                 write them alike, and start a title with `#`";
            return Err(place().error(message.into()));
        } else if let (0, false, true, [next]) =
            (doubts.lines, is_marked, may_have_header, &list[..])
            && are_titles([&vertex, next])
        {
            let message =
                format!("these look like column titles; start them with `#`, or {SAY_ABSENT}");
            return Err(place().error(message));
        } else if list.is_empty() {
            edges.push_vertex(&vertex, place)?;
        }
        doubts.take(&vertex, &list, place);
        list.iter().try_for_each(|next| edges.push([&vertex, next], place))
    })?;
    doubts.check(may_have_header && first_is_marked == Some(false))?;
    Ok(GraphFile {
        direction_note: is_from_networkx.then_some(ONE_WAY),
        ..edges.finish(None, Vec::new())?
    })
}
