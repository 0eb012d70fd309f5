//! Adjacency lists: `a b c` as networkx writes them, or `a: b, c`.

use std::borrow::Cow;

use grundy_core::Budget;

use super::collector::Collector;
use super::source::Source;
use super::spelling::{content, plain};
use super::words::{first_name, names};
use super::{GraphFile, GraphFileError, Place};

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

pub fn read(source: Source, budget: &Budget) -> Result<GraphFile, GraphFileError> {
    let (mut edges, mut first_is_marked) = (Collector::new(budget), None);
    source.each(|number, text| {
        let (place, line) = (|| Place::new(number, text), plain(text));
        let line = content(&line).map_err(|message| place().error(message))?;
        let Some(line) = line.filter(|line| !matches!(*line, "{" | "}")) else { return Ok(()) };
        let (vertex, is_marked, list) = split(line).map_err(|message| place().error(message))?;
        if *first_is_marked.get_or_insert(is_marked) != is_marked {
            let message = "some lines have a `:` or an arrow after their vertex, and some do not; \
                 write them alike, and start a title with `#`";
            return Err(place().error(message.into()));
        } else if list.is_empty() {
            edges.push_vertex(&vertex, place)?;
        }
        list.iter().try_for_each(|next| edges.push([&vertex, next], place))
    })?;
    edges.finish(None, Vec::new())
}
