//! The formats of graph files, and how a file shows which it has.

use std::fmt;
use std::path::Path;

/// How a file describes a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// One edge a line. Further columns are ignored.
    EdgeList,
    /// A vertex and all its successors on each line.
    Adjacency,
    /// A line `p edge n m`, and then lines `e u v`.
    Dimacs,
    /// The one line of nauty's graph6, digraph6 or sparse6.
    Graph6,
    /// Graphviz's language.
    Dot,
}

impl GraphFormat {
    const ALL: [Self; 5] = [Self::EdgeList, Self::Adjacency, Self::Dimacs, Self::Graph6, Self::Dot];

    /// The format that is displayed as `name`.
    ///
    /// ```
    /// assert_eq!(grundy::GraphFormat::named("dot"), Some(grundy::GraphFormat::Dot));
    /// ```
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.to_string() == name)
    }

    /// How messages advise it. They name no flag, since only the caller knows its own.
    pub(super) fn advice(self) -> String {
        format!("say that the format is {self}")
    }

    /// Adds the caller's own words for a format to an error or a note that advises it.
    #[doc(hidden)]
    pub fn name_in(message: &str, words: impl Fn(Self) -> String) -> String {
        Self::ALL.into_iter().fold(message.to_owned(), |message, format| {
            message.replace(&format.advice(), &format!("{} ({})", format.advice(), words(format)))
        })
    }

    /// For the formats that a first line cannot show.
    pub(super) fn by_extension(path: &str) -> Option<Self> {
        match Path::new(path).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "edgelist" | "edges" => Some(Self::EdgeList),
            "adjlist" => Some(Self::Adjacency),
            "g6" | "d6" | "s6" => Some(Self::Graph6),
            _ => None,
        }
    }

    /// The format that a file's first lines show, if no edge list starts so.
    pub(super) fn by_start(start: &[String]) -> Option<Self> {
        let mut lines = start.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
        let is_dimacs_comment = |line: &&str| line.split_whitespace().next() == Some("c");
        let problem = lines.clone().find(|line| !is_dimacs_comment(line) && !is_comment(line));
        let problem: Vec<_> = problem.unwrap_or_default().split_whitespace().collect();
        let first = lines.find(|line| !is_comment(line))?;
        let second =
            lines.find(|line| !is_comment(line) && !line.starts_with("/*")).unwrap_or_default();
        if matches!(problem[..], ["p", _, n, m] if [n, m].iter().all(|it| it.parse::<u64>().is_ok()))
        {
            Some(Self::Dimacs)
        } else if is_dot(first, second) {
            Some(Self::Dot)
        } else if [">>graph6<<", ">>digraph6<<", ">>sparse6<<"]
            .iter()
            .any(|it| first.starts_with(it))
        {
            Some(Self::Graph6)
        } else {
            let first = if first == "{" { second } else { first };
            (is_from_networkx(start) || super::adjacency::has_colon(first))
                .then_some(Self::Adjacency)
        }
    }
}

/// networkx puts its command, the time and the graph's name above an adjacency list.
pub(super) fn is_from_networkx(start: &[String]) -> bool {
    let words = start.get(1).map(|line| line.split_whitespace().collect::<Vec<_>>());
    matches!(words.as_deref(), Some(["#", "GMT", _, _, _, time, _]) if time.contains(':'))
}

pub(super) fn is_comment(line: &str) -> bool {
    ["#", "\"# ", "//", "% "].iter().any(|mark| line.starts_with(mark))
}

fn is_dot(first: &str, second: &str) -> bool {
    let lower = first.to_ascii_lowercase();
    let mut words = lower.split(|it: char| !it.is_alphanumeric()).skip_while(|&it| it == "strict");
    let opens = first.contains('{') || second == "{";
    first.starts_with("/*") || (matches!(words.next(), Some("graph" | "digraph")) && opens)
}

impl fmt::Display for GraphFormat {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(["edges", "adjacency", "dimacs", "graph6", "dot"][*self as usize])
    }
}
