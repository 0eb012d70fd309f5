//! Graphs of positions. With `UPDATE_MANUAL=1` the pictures of the course are rewritten.

use std::fs;
use std::path::Path;

use grundy::{Convention, Error, GameGraph, Settings, Solver};

fn graph(text: &str, convention: Convention, depth: Option<usize>) -> Result<GameGraph, Error> {
    let mut settings = Settings::default();
    settings.convention = convention;
    let mut solver = Solver::new(settings);
    let position = solver.position(text)?;
    solver.game_graph(&position, depth)
}

fn whole(text: &str) -> GameGraph {
    graph(text, Convention::Normal, None).unwrap()
}

fn from_file(name: &str, contents: &str, prefix: &str, position: &str) -> GameGraph {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    fs::write(&path, contents).unwrap();
    whole(&format!("{prefix}{} {position}", path.display()))
}

/// The numbers of positions and of moves.
fn size(graph: &GameGraph) -> (usize, usize) {
    let dot = graph.dot();
    (dot.matches("fillcolor=").count(), dot.matches("penwidth=").count())
}

#[track_caller]
fn assert_line(graph: &GameGraph, expected: &str) {
    let is_expected = |line: &str| line.split_whitespace().eq(expected.split_whitespace());
    assert!(graph.to_string().lines().any(is_expected), "no `{expected}` in\n{graph}");
}

#[test]
fn a_sum_is_the_product_of_its_components() {
    for (left, right) in [("nim 2", "nim 2"), ("kayles 3", "wythoff 1 2")] {
        let ((a, a_moves), (b, b_moves)) = (size(&whole(left)), size(&whole(right)));
        assert_eq!(size(&whole(&format!("{left} + {right}"))), (a * b, a * b_moves + b * a_moves));
    }
}

#[test]
fn the_order_of_pieces_and_empty_heaps_make_no_new_positions() {
    // 4, 3, 1+2, 2, 1+1, 1 and 0. The rule file lists each split both ways, with empty heaps.
    assert_eq!(size(&whole("kayles 4")), (7, 14));
    assert_eq!(size(&whole("../../examples/kayles.py 4")), (7, 14));
}

#[test]
fn winning_moves_follow_the_convention() {
    assert_line(&whole("bash:2 2"), "[2] G = 2 win -> [1] [0]!");
    let misere = graph("bash:2 2", Convention::Misere, None).unwrap();
    assert_line(&misere, "[2] win -> [1]! [0]");
}

#[test]
fn cycles_and_self_loops_are_drawn() {
    let graph = from_file("loops.txt", "a b\nb c\nc a\nc c\n", "graph:", "a");
    assert_eq!(size(&graph), (3, 4));
    assert_line(&graph, "[a] draw -> [b]");
    assert!(!graph.svg().contains("NaN"));
}

#[test]
fn names_stay_text() {
    let rules =
        "def moves(name):\n    return ['<b>&\"];\\\\\\x1b[2J\\u202e'] if name == 'a' else []\n";
    let graph = from_file("names.py", rules, "", "'a'");
    let (svg, dot) = (graph.svg(), graph.dot());
    assert!(svg.contains("&lt;b&gt;&amp;") && !svg.contains("<b>"), "{svg}");
    for line in dot.lines().filter(|line| line.contains("fillcolor=")) {
        let unescaped = line.replace("\\\\", "").replace("\\\"", "");
        assert_eq!(unescaped.matches('"').count(), 6, "{line}");
    }
    for output in [svg, dot, graph.to_string()] {
        assert!(!output.contains(['\x1b', '\u{202e}']), "{output:?}");
    }
}

#[test]
fn a_large_graph_is_refused_with_the_largest_depth_that_fits() {
    let at_depth = |depth| graph("bash:2 10^18", Convention::Normal, depth);
    assert!(at_depth(None).unwrap_err().to_string().contains("a depth of 29"));
    assert!(at_depth(Some(30)).is_err());
    let fitting = at_depth(Some(29)).unwrap();
    assert_eq!(size(&fitting).0, 59);
    assert_eq!(fitting.dot().matches(",dashed").count(), 2);
    for (text, excess) in [("nim 10^18", "60 positions"), ("nim 40", "300 moves")] {
        let error = graph(text, Convention::Normal, None).unwrap_err();
        assert!(error.to_string().contains(excess), "{error}");
    }
}

#[test]
fn the_pictures_of_the_course_are_current() {
    let pictures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/pictures");
    for (name, text, convention) in [
        ("bash.svg", "bash:2 5", Convention::Normal),
        ("kayles.svg", "kayles 4", Convention::Normal),
        ("nim.svg", "nim 2 2", Convention::Normal),
        ("misere-nim.svg", "nim 2 2", Convention::Misere),
    ] {
        let (path, svg) = (pictures.join(name), graph(text, convention, None).unwrap().svg());
        if std::env::var_os("UPDATE_MANUAL").is_some() {
            fs::write(&path, &svg).unwrap();
        }
        assert!(fs::read_to_string(&path).unwrap() == svg, "{name} is out of date");
    }
}
