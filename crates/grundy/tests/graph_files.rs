//! Graphs in the formats of other programs. Those programs wrote the files in `graphs/`.

use grundy::{Detail, GraphFormat, Settings, Solver};

fn saved(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/graphs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn solver(name: &str, text: &str, format: Option<GraphFormat>) -> Solver {
    let mut settings = Settings::default();
    settings.graph_format = format;
    let mut solver = Solver::new(settings);
    solver.set_file(name, text);
    solver
}

fn value(solver: &mut Solver, position: &str) -> Result<String, String> {
    let position = solver.position(position).map_err(|error| error.to_string())?;
    let solution = solver.solve(&position, Detail::default()).unwrap();
    Ok(solution.grundy.map_or("loopy".to_owned(), |value| value.to_string()))
}

/// The values of some vertices, and the notes.
fn values(mut solver: Solver, name: &str, vertices: &str) -> Result<(String, String), String> {
    let each = vertices.split(' ').map(|at| value(&mut solver, &format!("graph:{name} {at}")));
    let values = each.collect::<Result<Vec<_>, _>>()?.join(" ");
    Ok((values, solver.notes().collect()))
}

#[test]
fn networkx_and_graphviz_give_the_graph_that_they_wrote() {
    for (name, has_weights) in [
        ("moves.txt", false),
        ("moves_with_data.txt", true),
        ("moves_with_data.csv", true),
        ("moves.edgelist", true),
        ("moves_adjacency.txt", false),
        ("moves.dot", true),
        ("moves_laid_out.gv", true),
    ] {
        let (values, notes) = values(solver(name, &saved(name), None), name, "0 1 2 3 4").unwrap();
        assert_eq!((&*values, notes.contains("weights")), ("2 1 0 1 0", has_weights), "{name}");
    }
}

#[test]
fn undirected_files_give_the_built_in_graphs() {
    let grids = ["grid.txt", "grid.edgelist", "grid_graph6.txt", "grid.s6", "grid.gv"];
    let grids = grids.map(|name| (name, "grid 3x3"));
    for (name, family) in grids.into_iter().chain(["path.g6", "path.s6"].map(|it| (it, "path 70")))
    {
        let solver = &mut solver(name, &saved(name), None);
        let mut answer = |text: String| {
            let position = solver.position(&text).unwrap();
            let mut detail = Detail::default();
            (detail.moves, detail.search) = (usize::MAX, true);
            let solution = solver.solve(&position, detail).unwrap();
            (solution.grundy, solution.moves.len())
        };
        assert_eq!(answer(format!("node-kayles:{name}")), answer(format!("node-kayles {family}")));
        assert_eq!(solver.notes().count(), 0, "{name}");
    }
    let solver = &mut solver("g.txt", &saved("grid.txt"), None);
    assert_eq!(value(solver, "graph:g.txt (2,1)").as_deref(), Ok("1"));
}

#[test]
fn typed_files_give_the_same_graph() {
    use GraphFormat::{Adjacency, EdgeList};
    for (text, format) in [
        ("1: 2, 3\n2: 3\n3:\n4:\n", None),
        ("# moves\n1 : 2 3 # two\n2: 3\n4:", None),
        ("{\n \"1\": [\"2\", \"3\"],\n \"2\": [\"3\"],\n \"4\": []\n}", None),
        ("1 2 3\n2 3\n4\n", Some(Adjacency)),
        ("1->2 3\n2 -> 3\n4 ->\n", Some(Adjacency)),
        ("1:2,3\n2:3\n4:", Some(Adjacency)),
        ("1 2 7\n1 3 7\n2 3 1\n5 4 0\n", Some(EdgeList)),
        ("source,target,weight\n1,2,7\n1,3,7\n2,3,1\n5,4,0\n", None),
        ("1 2 0.5\n1 3 1.5\n2 3 1.0\n5 4 2.5\n", None),
        ("digraph G\n// moves\n{\n1 -> 2 -> 3; 1 -> 3; 4\n}", None),
        ("c arcs\np sp 4 3\na 1 2 9\na 1 3 9\nc more\na 2 3 9\n", None),
        (">>digraph6<<&D?WO??\n", None),
        (
            "/* a */ strict DiGraph\n{ rankdir=LR; node [shape=box]\n 1 -> {2 3} 2:e -> \"3\" 4 }",
            None,
        ),
        (
            "digraph{subgraph s{1} subgraph s{2}->3; 1->2[label=<<b>}</b>>,x=\"\\\"]\"]; 4,\"\"+\"4\"}",
            None,
        ),
    ] {
        let read = values(solver("g.txt", text, format), "g.txt", "1 2 3 4");
        assert_eq!(read.map(|it| it.0).as_deref(), Ok("2 1 0 0"), "{text}");
    }
}

#[test]
fn a_token_crosses_an_undirected_edge_both_ways() {
    for text in ["graph { 0 -- 1 }", "p edge 2 1\ne 2 1", ">>graph6<<A_"] {
        let (values, notes) = values(solver("g", text, None), "g", "1").unwrap();
        assert!(values == "loopy" && notes.contains("both ways"), "{text}");
    }
}

#[test]
fn a_doubtful_or_damaged_file_is_refused_with_its_cause() {
    let deep = format!("digraph {}", "{".repeat(100_000));
    for (name, text, cause) in [
        ("g.txt", "0 1 2\n1 2 3\n", "format is edges; if each line lists"),
        ("g.edges", "3 2 1\n1 2\n2 3\n", "or the header"),
        ("g.txt", "0: (1, 2)\n1: (2,)\n2: ()\n", "a tuple could be"),
        ("g.txt", "0: [(1, 5)]\n1: []\n", "a tuple could be"),
        ("g.txt", "1: b\nb: None\n", "or no move"),
        ("g.adjlist", "3 3\n1 2 3\n2 3\n3\n", "could be the header"),
        ("g.adjlist", "from,to\n1,2\n", "column titles"),
        ("g.edges", ",source,target\n0,1,2\n", "first two columns"),
        ("g.edges", "id,source,target\n0,1,2\n", "first two columns"),
        ("g.col", "p edge 3 1\ne 1 2\ne 2 3\ne 1 3\n", "3 edges, not 1"),
        ("g.txt", "Edges:\na b\n", "some do not"),
        ("g.txt", "a: New York, Le Havre\n", "could part two names"),
        ("g.txt", "a: b c: d\n", "no name of a vertex"),
        ("g.adjlist", "0 1\n1 {}\n", "no name of a vertex"),
        ("g.adjlist", "# nothing\n", "no vertices"),
        ("g.col", "p edge 3 5\ne 1 2\n", "has 1 edges"),
        ("g.col", "p edge 3 1\ne 0 2\n", "1 to 3"),
        ("g.g6", "Dh\n", "need 2 more"),
        ("g.g6", "DhC\nDhC\n", "second graph"),
        ("g.g6", "~~~~~~~~\n", "no graph in graph6"),
        ("g.dot", "digraph { a -- b }", "has edges `->`"),
        ("g.dot", "digraph { a -> b", "ends inside"),
        ("g.dot", "digraph { 1a -> b }", "neither a number"),
        ("g.dot", "digraph { a } digraph { b }", "has ended"),
        ("g.dot", &deep, "nested"),
    ] {
        let message = values(solver(name, text, None), name, "1").unwrap_err();
        assert!(message.contains(cause), "{text:.50}: {message}");
    }
}
