//! Tells a name that holds spaces, such as `New York`, from a list of vertices, as in `a -> b c`.

use grundy_core::{Budget, Lease, Stop};
use hashbrown::HashMap;

use super::fields::Row;
use crate::input::graph_file::collector::Collector;
use crate::input::graph_file::{GraphFileError, GraphFormat, Place, excerpt};

/// The vertices whose names could be lists.
pub struct Suspects {
    by_vertex: HashMap<u32, Suspect>,
    lease: Lease,
}

struct Suspect {
    first_line: u64,
    has_arrow: bool,
    /// Whether it has started an edge, and whether it has ended one.
    sides: [bool; 2],
}

impl Suspects {
    pub fn new(budget: &Budget) -> Self {
        Self { by_vertex: HashMap::new(), lease: budget.lease() }
    }

    /// Takes note of a row, which is on `line` and has become `edge`.
    pub fn add(&mut self, row: &Row, edge: (u32, u32), line: u64) -> Result<(), Stop> {
        for (side, vertex) in [edge.0, edge.1].into_iter().enumerate() {
            if row.may_be_list[side] {
                let new = Suspect { first_line: line, has_arrow: row.has_arrow, sides: [false; 2] };
                self.by_vertex.entry(vertex).or_insert(new).sides[side] = true;
            }
        }
        self.lease.resize(2 * self.by_vertex.len() * size_of::<(u32, Suspect)>())
    }

    /// Refuses the first name whose words look like vertices. But a list never stands on both sides
    /// of edges, so one suspect that does shows that the file's names are just written so.
    pub fn check(&self, edges: &Collector) -> Result<(), GraphFileError> {
        let Some(names) = edges.words() else { return Ok(()) };
        if self.by_vertex.values().any(|suspect| suspect.sides == [true; 2]) {
            return Ok(());
        }
        let is_vertex = |word: &str| names.find(word).is_some();
        let is_list = |&(&vertex, suspect): &(&u32, &Suspect)| {
            let name = names.get(vertex);
            let words = || name.split([' ', ':']).filter(|word| !word.is_empty());
            let is_spaced = name.contains(' ');
            words().all(|word| is_vertex(word) || (is_spaced && is_label(word)))
                || ((suspect.has_arrow || !is_spaced) && words().any(is_vertex))
        };
        let lists = self.by_vertex.iter().filter(is_list);
        match lists.map(|(&vertex, suspect)| (suspect.first_line, vertex)).min() {
            None => Ok(()),
            Some((line, vertex)) => Err(Place::new(line, names.get(vertex)).error(format!(
                "`{}` could be one vertex or a list of them; write one edge on each line, \
                 or put the name in double quotes; if each line lists a vertex's moves, {}",
                excerpt(names.get(vertex)),
                GraphFormat::Adjacency.advice()
            ))),
        }
    }
}

/// Whether a word is like `b`, `7` or `v12`.
fn is_label(word: &str) -> bool {
    word.chars().skip(1).all(|character| character.is_ascii_digit())
}
