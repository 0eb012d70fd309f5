//! Decides whether a first line of two integers is the header `n m` or an edge.

use crate::input::graph_file::collector::Collector;
use crate::input::graph_file::names::Declared;
use crate::input::graph_file::spelling::whole_number;
use crate::input::graph_file::{GraphFileError, Header, Place, SAY_ABSENT, SAY_PRESENT};

pub enum Reading {
    Edge,
    /// With the numbers that it makes vertices, if they are plain numbers.
    Header(Option<Declared>),
}

/// The value of a whole number, saturated so that it still compares as too large.
pub fn count(name: &str) -> Option<u64> {
    whole_number(name).map(|digits| digits.parse().unwrap_or(u64::MAX))
}

/// Reads the line at `place`, which holds `n m`, in the light of the `rest` of the file.
pub fn decide(
    place: &Place,
    (n, m): (u64, u64),
    header: Header,
    rest: &Collector,
    notes: &mut Vec<String>,
) -> Result<Reading, GraphFileError> {
    let line = format!("line {} (`{}`)", place.number, place.text);
    let edges = rest.edge_count();
    let misfit = misfit(n, rest);
    let miscount =
        (m != edges).then(|| format!("the number of edges after it is {edges}, not {m}"));
    let damaged = misfit.is_none() && miscount.is_some() && is_unlike_an_edge(n, m, rest);
    match (header, miscount.or(misfit)) {
        (Header::Absent, _) => {
            notes.push(format!("{line} was read as an edge; to read it as `n m`, {SAY_PRESENT}"));
            Ok(Reading::Edge)
        }
        (Header::Present, Some(reason)) => Err(place.error(format!(
            "this line was to be the header `n m`, but {reason}; correct it, \
             or if it is an edge, {SAY_ABSENT}"
        ))),
        (Header::Detect, Some(reason)) if damaged => Err(place.error(format!(
            "`{}` looks like the header `n m`, but {reason}; if the file is complete, \
             correct the count, or if the line is an edge, {SAY_ABSENT}",
            place.text
        ))),
        (Header::Detect, Some(reason)) => {
            notes.push(format!(
                "{line} was read as an edge, not as the header `n m`, because {reason}; \
                 to insist on `n m`, {SAY_PRESENT}"
            ));
            Ok(Reading::Edge)
        }
        (_, None) => {
            notes.push(format!(
                "{line} was read as the header `n m` (vertices: {n}, edges: {m}); \
                 to read it as an edge, {SAY_ABSENT}"
            ));
            if rest.words().is_some() {
                return Ok(Reading::Header(None));
            }
            declared(n, rest.span()).map(|range| Reading::Header(Some(range))).ok_or_else(|| {
                place.error(format!(
                    "a header may declare at most {} vertices; lower the count, remove the line, \
                     or if it is an edge, {SAY_ABSENT}",
                    u32::MAX - 1
                ))
            })
        }
    }
}

/// Why the vertices are not among `n`, counted from 0 or from 1.
fn misfit(n: u64, rest: &Collector) -> Option<String> {
    let (low, high) = match rest.words() {
        Some(words) if words.len() as u64 > n => {
            return Some(format!("the edges use {} vertices, more than {n}", words.len()));
        }
        Some(words) => {
            let numbers = words.iter().filter_map(count);
            numbers.fold(None, |span, k| match span {
                None => Some((k, k)),
                Some((low, high)) => Some((k.min(low), k.max(high))),
            })?
        }
        None => rest.span().map(|(low, high)| (low.into(), high.into()))?,
    };
    (high > n || (high == n && low == 0))
        .then(|| format!("vertices from {low} to {high} do not fit a count of {n}"))
}

/// As an edge, the line would be a loop on the top vertex, or lead beyond all the others.
fn is_unlike_an_edge(n: u64, m: u64, rest: &Collector) -> bool {
    match rest.span() {
        Some((_, high)) => m > high.into() || m == n,
        None => rest.edge_count() > 0 && !rest.uses(&m.to_string()),
    }
}

fn declared(n: u64, span: Option<(u32, u32)>) -> Option<Declared> {
    let n = u32::try_from(n).ok().filter(|&n| n < u32::MAX)?;
    Some(match span {
        Some((0, _)) => Declared { start: 0, end: n, first_listed: 0 },
        Some((_, high)) if high == n => Declared { start: 1, end: n + 1, first_listed: 1 },
        _ if n == 0 => Declared { start: 0, end: 0, first_listed: 0 },
        _ => Declared { start: 0, end: n + 1, first_listed: 1 },
    })
}
