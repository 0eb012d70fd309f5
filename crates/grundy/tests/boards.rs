//! Cram, Node Kayles and proofs for rule files, through the library.

mod common;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use common::{solve_with, solver};
use grundy::{
    Batch, BatchForm, Budget, Convention, Detail, Outcome, Settings, Solution, Solver, Stop, Target,
};

fn with(budget: Budget) -> Settings {
    let mut settings = Settings::default();
    settings.budget = budget;
    settings
}

/// Runs out after this many looks at the clock, which a search takes every thousand steps or so.
fn short(looks: u64) -> Budget {
    let clock = AtomicU64::new(0);
    let tick = move || Duration::from_secs(clock.fetch_add(1, Relaxed));
    Budget::default().with_time(Duration::from_secs(looks), tick)
}

fn value(solution: &Solution) -> Option<u32> {
    solution.grundy.as_ref()?.to_u32()
}

#[test]
fn grids_of_three_rows_have_the_published_values() {
    // OEIS A316632.
    let mut solver = solver(false);
    for (columns, expected) in (1..).zip([2, 1, 1, 0, 3, 3, 2, 2, 2, 3, 3, 5, 2, 4, 1, 3]) {
        let solution = solve_with(&mut solver, &format!("node-kayles grid 3x{columns}"));
        assert_eq!(value(&solution), Some(expected));
    }
}

#[test]
fn a_first_look_at_queens_ends_at_a_small_board() {
    assert_eq!(solver(false).game("node-kayles queens").unwrap().overviews(), ["0..9"]);
}

#[test]
fn paths_cycles_and_strips_are_octal_games() {
    let mut solver = solver(false);
    for n in [3, 16, 65, 128, 129, 1_000_000_000_000u64] {
        for sum in [
            format!("node-kayles path {n} + dawsons-chess {n}"),
            format!("cram 1x{n} + dawsons-kayles {n}"),
        ] {
            assert_eq!(value(&solve_with(&mut solver, &sum)), Some(0), "{sum}");
        }
        let path = value(&solve_with(&mut solver, &format!("dawsons-chess {}", n - 3)));
        let cycle = solve_with(&mut solver, &format!("node-kayles cycle {n}"));
        assert_eq!(value(&cycle), Some(u32::from(path == Some(0))));
    }
}

/// The value and the winning moves of `text`, beside a Nim heap.
fn value_and_moves(solver: &mut Solver, text: &str, heap: u32) -> (Option<u32>, Vec<String>) {
    let (position, mut detail) =
        (solver.position(&format!("{text} + nim {heap}")).unwrap(), Detail::default());
    (detail.moves, detail.search) = (usize::MAX, true);
    let solution = solver.solve(&position, detail).unwrap();
    assert!(solution.moves_complete, "{text}");
    let words = |text: &str| text.rsplit(": ").next().unwrap().to_owned();
    let mut moves: Vec<_> = solution.moves.iter().map(|it| words(&it.text)).collect();
    moves.sort();
    (value(&solution), moves)
}

/// A picture and a graph's file are searched as boards, whatever their shape.
#[test]
fn long_strips_have_the_moves_that_a_search_finds() {
    const LENGTH: usize = 131;
    let (mut solver, mut random) = (solver(false), fastrand::Rng::with_seed(137));
    let path: String = (1..LENGTH).map(|vertex| format!("{vertex} {}\n", vertex + 1)).collect();
    solver.set_file("cycle.txt", &format!("{path}{LENGTH} 1\n"));
    solver.set_file("path.txt", &path);
    for case in 0..12 {
        let gone: Vec<_> = (0..case * 2 / 3).map(|_| random.usize(1..=LENGTH)).collect();
        let listed: String = gone.iter().map(|cell| format!(" {cell}")).collect();
        let without = if gone.is_empty() { listed } else { format!("without{listed}") };
        let cells: Vec<_> =
            (1..=LENGTH).map(|at| if gone.contains(&at) { "#" } else { "." }).collect();
        for (strip, board) in [
            (format!("cram 1x{LENGTH}"), format!("cram {}", cells.concat())),
            (format!("cram {LENGTH}x1"), format!("cram {}", cells.join("/"))),
            (format!("node-kayles path {LENGTH}"), format!("node-kayles:path.txt {without}")),
            (format!("node-kayles cycle {LENGTH}"), format!("node-kayles:cycle.txt {without}")),
        ] {
            let (strip, heap) = (format!("{strip} {without}"), case % 4);
            let expected = value_and_moves(&mut solver, &board, heap);
            assert_eq!(value_and_moves(&mut solver, &strip, heap), expected, "{strip}");
        }
    }
}

#[test]
fn winning_moves_read_back_as_losses() {
    for text in [
        "node-kayles:g.txt",
        "node-kayles queens 5",
        "node-kayles petersen 7,2 without 3",
        "cram 7x10",
        "cram 15x16",
        "cram 10^30x1 without 7",
        "node-kayles cycle 300 without 7",
        "node-kayles grid 2x70 without 3 140",
        "cram 3x11 + nim 2",
    ] {
        let mut solver = solver(false);
        solver.set_file("g.txt", "hall,wine cellar\nwine cellar,attic\nroof,roof\n");
        let mut detail = Detail::default();
        detail.target = Target::Outcome;
        let position = solver.position(text).unwrap();
        let solution = solver.solve(&position, detail).unwrap();
        assert_eq!(solution.moves.is_empty(), solution.outcome == Some(Outcome::Loss), "{text}");
        for winning in solution.moves {
            let next = solver.position(&winning.to.to_string()).unwrap();
            assert_eq!(next, winning.to);
            assert_eq!(solver.solve(&next, detail).unwrap().outcome, Some(Outcome::Loss));
        }
    }
}

#[test]
fn threads_and_memory_change_no_answer() {
    for text in ["cram 3x12", "divisors 48", "node-kayles petersen 21,3"] {
        let answer = |budget| solve_with(&mut Solver::new(with(budget)), text).to_string();
        let expected = answer(Budget::default());
        assert_eq!(answer(Budget::default().with_threads(4)), expected);
        assert_eq!(answer(Budget::default().with_threads(2).with_memory(100_000)), expected);
    }
}

#[test]
fn a_limit_leaves_the_values_ruled_out() {
    // The value of 4x7 is 3, so that of the sum is 6.
    let stopped = |looks| solve_with(&mut Solver::new(with(short(looks))), "cram 4x7 + nim 5");
    let mut solutions = (1..).map(|step| stopped(15 * step)).take_while(|it| it.grundy.is_none());
    let solution = solutions.find(|solution| solution.ruled_out.len() == 3).unwrap();
    assert!(matches!(solution.stop, Some(Stop::Time)));
    assert!(solution.to_string().contains("Grundy value: not 4, 5, 7\n"), "{solution}");
}

#[test]
fn runs_too_short_alone_finish_through_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let run = |text| {
        let mut settings = with(short(150));
        settings.checkpoint = Some(folder.path().join("work"));
        let mut solver = Solver::new(settings);
        solver.position(text).map(|position| solver.solve(&position, Detail::default()).unwrap())
    };
    assert_eq!(value(&run("cram 5x6").unwrap()), None);
    assert_eq!((0..20).find_map(|_| value(&run("cram 5x6").unwrap())), Some(2));
    assert!(run("divisors 9").unwrap_err().to_string().contains("belongs to cram"));
}

#[test]
fn a_misere_search_resumes_and_keeps_its_values_apart() {
    let folder = tempfile::tempdir().unwrap();
    let run = |convention, looks| {
        let mut settings = with(short(looks));
        (settings.checkpoint, settings.convention) = (Some(folder.path().join("work")), convention);
        let mut solver = Solver::new(settings);
        let position = solver.position("cram 4x7").unwrap();
        solver.solve(&position, Detail::default()).unwrap()
    };
    let whole = solve_with(&mut solver(true), "cram 4x7").to_string();
    assert_eq!(value(&run(Convention::Normal, u32::MAX.into())), Some(3));
    assert!(run(Convention::Misere, 60).stop.is_some());
    let finished = (0..100).map(|_| run(Convention::Misere, 60)).find(|it| it.stop.is_none());
    assert_eq!(finished.unwrap().to_string(), whole);
    assert_eq!(value(&run(Convention::Normal, 60)), Some(3));
}

/// Beside two single stones, which change no misère outcome, a board is left to the search of whole sums.
#[test]
fn a_misere_board_has_the_moves_that_a_search_of_sums_finds() {
    let mut solver = solver(true);
    for text in ["cram 4x4", "cram 3x6", "cram 2x9", "cram 1x30", "cram ..#../...../.#.../....#"] {
        let outcome = |solver: &mut Solver, text: &str| {
            let (position, mut detail) = (solver.position(text).unwrap(), Detail::default());
            detail.moves = usize::MAX;
            let solution = solver.solve(&position, detail).unwrap();
            let on_board = solution.moves.iter().filter(|it| it.text.contains("cover"));
            (solution.outcome, on_board.count())
        };
        let expected = outcome(&mut solver, &format!("{text} + nim 1 1"));
        assert_eq!(outcome(&mut solver, text), expected, "{text}");
    }
}

#[test]
fn a_rule_file_is_solved_in_too_little_memory_for_the_plain_search() {
    const DOMINOES: &str = "
def moves(free):
    for cell in free:
        for other in (cell + 1, cell + 8):
            if other in free:
                yield free - {cell, other}
def start(rows, columns):
    return frozenset(8 * row + column for row in range(rows) for column in range(columns))
";
    for threads in [1, 2] {
        let mut solver =
            Solver::new(with(Budget::default().with_memory(70_000).with_threads(threads)));
        solver.set_file("dominoes.py", DOMINOES);
        let [ours, built_in] =
            ["dominoes.py 3 5", "cram 3x5"].map(|text| solve_with(&mut solver, text));
        assert_eq!((value(&ours), ours.moves.len()), (Some(1), built_in.moves.len()));
    }
}

#[test]
fn a_covered_cell_in_a_batch_starts_no_comment() {
    let mut solver = solver(false);
    let game = solver.game("cram").unwrap();
    let input = "# boards\n#\n#../..# # the first\n###\n";
    let mut batch = Batch::new(input.as_bytes(), BatchForm::Lines, &game);
    for board in ["cram #../..#", "cram ###"] {
        let position = batch.next_case().unwrap().unwrap().position(&game).unwrap();
        assert_eq!(position.to_string(), board);
    }
    let mut heaps = Batch::new("###\n".as_bytes(), BatchForm::Lines, &solver.game("nim").unwrap());
    assert!(heaps.next_case().unwrap().is_none());
}

#[test]
fn bad_boards_are_refused_with_the_cause() {
    for (text, cause) in [
        ("cram 16x17", "at most 256 cells"),
        ("cram 10^30x10^30", "at most 256 cells"),
        ("cram 0x4", "at least one row"),
        ("cram .../..", "this row has 2 cells"),
        ("cram ..o", "`.` for a free cell"),
        ("node-kayles", "a graph: grid RxC"),
        ("node-kayles queens 17", "at most 256 vertices"),
        ("node-kayles cycle 2", "at least 3"),
        ("node-kayles petersen 5,5", "0 < K < N"),
        ("node-kayles path 4 without 5", "no vertex"),
        ("node-kayles path 400 without 401", "from 1 to 400"),
        ("cram 1x400 without 0", "from 1 to 400"),
        ("cram 1x400 3", "`without`"),
        ("cram 3x4 without 13", "from 1 to 12"),
        ("cram 3x4 cram 2x5", "add boards"),
    ] {
        let error = solver(false).position(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn cells_that_are_left_out_are_covered() {
    for (text, picture) in [
        ("cram 2x3 without 2, 6", "cram .#./..#"),
        ("cram 3x1 WITHOUT 3 3", "cram ././#"),
        ("cram 1x4 without 1", "cram #..."),
    ] {
        assert_eq!(solver(false).position(text).unwrap().to_string(), picture);
    }
}

#[test]
fn a_line_on_a_mirrored_board_needs_no_search() {
    let mut solver = solver(false);
    for text in ["cram 8x8", "node-kayles grid 10x10"] {
        let (position, mut detail) = (solver.position(text).unwrap(), Detail::default());
        detail.line = true;
        let line = solver.solve(&position, detail).unwrap().line.unwrap();
        assert!(line.complete && line.turns.len().is_multiple_of(2), "{text}");
    }
}

#[test]
fn long_strips_are_solved_under_misere_play() {
    // One row of Chomp is a Nim heap. A strip of Cram is a heap of 0.07.
    let mut solver = solver(true);
    let mut outcome = |text: &str| {
        let position = solver.position(text).unwrap();
        solver.solve(&position, Detail::default()).unwrap().outcome.unwrap()
    };
    assert_eq!([outcome("chomp 1x10^30"), outcome("chomp 2x1")], [Outcome::Win, Outcome::Loss]);
    assert_eq!(outcome("cram 1x105"), outcome("0.07 105"));
}

#[test]
fn a_picture_cut_short_keeps_the_move_of_the_theorem() {
    let mut solver = Solver::new(with(short(3)));
    let picture = solver.picture("cram 8x9", Default::default()).unwrap();
    let text = picture.terminal(80, false);
    assert!(picture.stop().is_some() && text.contains('?'));
    assert_eq!(text.matches('*').count(), 1, "{text}");
}

#[test]
fn a_board_of_counters_is_drawn_after_each_winning_move() {
    let mut solver = solver(false);
    let mut picture = |text| solver.picture(text, Default::default());
    let staircase = picture("staircase-nim 0 3 2").unwrap();
    let frames = "\nnow\n 3  o o\n 2  o o o\n 1\n    1 2 3 4 5\n\
        \nmove 2 from step 2 to step 1\n 3  o o\n 2  o . .\n 1  o o\n    1 2 3 4 5\n\
        \nmove 2 from step 3 to step 2\n 3  . .\n 2  o o o o o\n 1\n    1 2 3 4 5\n";
    assert!(staircase.terminal(80, false).ends_with(frames), "{}", staircase.terminal(80, false));
    let corners = picture("turning-corners (1,1)").unwrap().svg();
    assert_eq!(corners.matches(">H<").count(), 1 + 3);
    assert!(
        picture("ruler none").unwrap().terminal(80, false).contains("the player to move loses")
    );
    for text in
        ["ruler 41", "ruler 10^30", "chomp 41x1", "moore-nim:2 1 10^18", "turning-corners (0,40)"]
    {
        assert!(picture(text).unwrap_err().to_string().contains("at most 40"), "{text}");
    }
}

#[test]
fn faces_typed_as_digits_are_not_taken_for_a_place() {
    let mut solver = solver(false);
    let error = solver.position("mock-turtles 01101").unwrap_err().to_string();
    assert!(error.contains("a row of faces"), "{error}");
    assert!(solver.position("mock-turtles 0 1101").is_ok());
}
