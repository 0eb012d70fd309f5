use super::cells::{BLANK, LOSS, WIN};
use super::sequence::Levels;
use super::*;
use crate::settings::Settings;

fn plot(text: &str, options: PlotOptions) -> Picture {
    let mut solver = Solver::default();
    let table = solver.table(text).unwrap();
    solver.plot(&table, options).unwrap()
}

fn plot_file(name: &str, content: &str, ranges: &str) -> Picture {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let prefix = if name.ends_with(".py") { "" } else { "graph:" };
    plot(&format!("{prefix}{} {ranges}", path.display()), PlotOptions::default())
}

fn tiles(picture: &Picture, most: usize) -> Vec<board::Tiles> {
    let Figure::Board(board) = &picture.figure else { panic!("not a board") };
    board.tiles(&picture.cells, [most; 2])
}

#[test]
fn every_shape_is_well_formed_and_fits_the_terminal() {
    let sequences =
        ["nim 0..0", "kayles 0..9000", "nim 0..9000", "lasker 10^30..10^30+9", "bash:10^12 5..50"];
    let boards = [
        "nim 0..0 0..0",
        "chomp 0..4 0..4",
        "nim 0..1 0..3000",
        "nim 0..200 0..200",
        "nim 0..3 0..4 0..5",
    ];
    let folds = [0, 1, 7, usize::MAX].map(NonZeroUsize::new);
    let folded = sequences.into_iter().flat_map(|text| folds.map(|fold| (text, fold)));
    for (text, fold) in folded.chain(boards.map(|text| (text, None))) {
        for target in [Target::Grundy, Target::Outcome] {
            let picture =
                plot(text, PlotOptions { target: Some(target), fold, ..PlotOptions::default() });
            let svg = picture.svg();
            assert!(roxmltree::Document::parse(&svg).is_ok() && !svg.contains("NaN"), "{text}");
            let drawn = picture.terminal(80, false);
            assert!(drawn.lines().all(|line| line.chars().count() <= 80), "{drawn}");
            assert!(
                !drawn.contains('\x1b') && picture.terminal(0, true).contains('\x1b'),
                "{text}"
            );
        }
    }
}

#[test]
fn hostile_names_stay_text() {
    let mut picture = plot_file("edges.txt", "\"<script>&x\" y\n", "");
    // Edge lists refuse control characters, but a file's name may hold them.
    picture.title += "\x1b[2J";
    let svg = picture.svg();
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(
        document
            .descendants()
            .any(|node| node.text().is_some_and(|text| text.contains("<script>&x")))
    );
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    let drawn = picture.terminal(80, false);
    assert!(drawn.contains("[2J") && !drawn.contains('\x1b'), "{drawn}");
}

#[test]
fn a_rare_value_survives_among_a_million() {
    // Kayles has the value 5 at heap 28 alone.
    let picture = plot("kayles 0..10^6", PlotOptions::default());
    let fives = &Levels::new(&picture.cells, 20).bins(100)[5];
    assert_eq!((fives[0], fives[1]), (WIN, BLANK));
    assert!(picture.svg().len() < 100_000);
    let folded = plot(
        "kayles 0..10^6",
        PlotOptions { fold: NonZeroUsize::new(12), ..PlotOptions::default() },
    );
    assert_eq!(tiles(&folded, 100)[0].codes[28 % 12], 5);
}

#[test]
fn a_lone_loss_survives_in_its_place() {
    let rules = "def moves(x, y):\n    if (x, y) != (-33, 471):\n        yield -33, 471\n";
    let picture = plot_file("lone.py", rules, "-250..249 0..499");
    let codes = &tiles(&picture, 10)[0].codes;
    let losses: Vec<_> = (0..100).filter(|&index| codes[index] == LOSS).collect();
    assert_eq!(losses, [4]);
}

#[test]
fn points_that_are_no_position_stay_blank() {
    let picture = plot("chomp 0..1 0..2", PlotOptions::default());
    assert_eq!(tiles(&picture, 10)[0].codes, [BLANK, WIN, BLANK, LOSS, BLANK, BLANK]);
}

#[test]
fn the_wythoff_board_agrees_with_solving_each_position() {
    for convention in [Convention::Normal, Convention::Misere] {
        let mut solver = Solver::new(Settings { convention, ..Settings::default() });
        let table = solver.table("wythoff 0..30 1..40").unwrap();
        let picture = solver.plot(&table, PlotOptions::default()).unwrap();
        assert_eq!(picture.cells.codes.len(), 31 * 40);
        for (index, &code) in picture.cells.codes.iter().enumerate() {
            let position =
                solver.position(&format!("wythoff {} {}", index / 40, index % 40 + 1)).unwrap();
            let outcome = solver.solve(&position, crate::Detail::default()).unwrap().outcome;
            assert_eq!(code == LOSS, outcome == Some(crate::Outcome::Loss), "{position}");
        }
    }
}
