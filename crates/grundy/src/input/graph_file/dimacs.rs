//! The DIMACS formats: `p edge n m` above lines `e u v`, or another problem above arcs `a u v w`.

use grundy_core::Budget;

use super::collector::Collector;
use super::format::is_comment;
use super::names::Declared;
use super::source::Source;
use super::{GraphFile, GraphFileError, Place, WEIGHTS_IGNORED};

const MOST_VERTICES: u32 = u32::MAX - 1;

struct Problem {
    place: Place,
    vertices: u32,
    edges: u64,
}

pub fn read(source: Source, budget: &Budget) -> Result<GraphFile, GraphFileError> {
    let (mut edges, mut problem) = (Collector::new(budget), None::<Problem>);
    let (mut lines, mut is_undirected, mut has_weights) = (0, false, false);
    source.each(|number, text| {
        let place = || Place::new(number, text);
        let fields: Vec<_> = text.split_whitespace().take(5).collect();
        match (&fields[..], &problem) {
            ([] | ["c", ..], _) => {}
            ([first, ..], _) if is_comment(first) => {}
            (&["p", _, n, m], None) if let (Ok(vertices @ ..=MOST_VERTICES), Ok(edges)) = (n.parse(), m.parse()) => {
                problem = Some(Problem { place: place(), vertices, edges });
            }
            (_, None) => return Err(place().error("expected `p edge N M`, with N below 2^32 - 1".into())),
            (["n", ..], _) => has_weights = true,
            (&[kind @ ("e" | "a"), from, to, ref weights @ ..], Some(Problem { vertices, .. })) => {
                let vertex = |name: &str| {
                    let number = name.parse().ok().filter(|it| (1..=*vertices).contains(it));
                    number.ok_or_else(|| place().error(format!("the vertices are 1 to {vertices}")))
                };
                let (from, to) = (vertex(from)?, vertex(to)?);
                edges.push_numbers(from, to)?;
                if kind == "e" {
                    edges.push_numbers(to, from)?;
                }
                lines += 1;
                is_undirected |= kind == "e";
                has_weights |= !weights.is_empty();
            }
            _ => return Err(place().error("expected `e U V`, `a U V` or a comment after `c`".into())),
        }
        Ok(())
    })?;
    let problem = problem.ok_or(GraphFileError::File("there is no line `p edge N M`".into()))?;
    let mut notes = Vec::from_iter(has_weights.then(|| WEIGHTS_IGNORED.to_owned()));
    let count = format!("the file has {lines} edges, not {}", problem.edges);
    // Published files differ in whether they list, and whether they count, an edge both ways.
    if is_undirected && (problem.edges == 2 * lines || problem.edges.checked_mul(2) == Some(lines))
    {
        notes.push(format!("{count}; unless one number counts them twice, it is damaged"));
    } else if problem.edges != lines {
        return Err(problem.place.error(format!("{count}; if it is complete, correct the count")));
    }
    let vertices = Declared { start: 1, end: problem.vertices + 1, first_listed: 1 };
    Ok(edges.finish(Some(vertices), notes)?.noting_both_ways(is_undirected))
}
