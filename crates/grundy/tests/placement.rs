//! Rule files that are read as placement games, through the whole solver.

mod common;

use std::ops::ControlFlow;

use common::solve_with;
use fastrand::Rng;
use grundy::{Convention, Detail, Engine, Settings, Solver, Target};

const CRAM: &str = "
def start(rows, columns): return rows, columns, 0
def moves(rows, columns, used):
    for cell in range(rows * columns):
        for other in (cell + 1, cell + columns):
            fits = other < rows * columns and (other == cell + columns or other % columns)
            if fits and not used & (1 << cell | 1 << other):
                yield rows, columns, used | 1 << cell | 1 << other";

fn solver(source: &str, change: impl FnOnce(&mut Settings)) -> Solver {
    let mut settings = Settings::default();
    change(&mut settings);
    let mut solver = Solver::new(settings);
    solver.set_file("rules.py", source);
    solver
}

fn says(solver: &Solver, words: &str) -> bool {
    solver.report().iter().any(|line| line.contains(words))
}

/// The outcome, the value and the winning moves.
fn answer(solver: &mut Solver, text: &str) -> String {
    let solution = solve_with(solver, text);
    let moves: Vec<_> = solution.moves.iter().map(|it| format!("{} {}", it.text, it.to)).collect();
    format!("{:?} {:?} {moves:?} {}", solution.outcome, solution.grundy, solution.moves_complete)
}

/// Rules with random moves, and two positions. The cells may lie far apart in a mask.
fn random_game(random: &mut Rng) -> (String, [String; 2]) {
    let (count, gap, kind) = (random.usize(4..=11), random.usize(1..=20), random.u8(..4));
    let (turn, mut moves) = (random.usize(1..=count), Vec::new());
    for _ in 0..random.usize(2..=turn + 2) {
        let first = random.usize(..count);
        let mut cells = |most| {
            Vec::from_iter((0..random.usize(..=most)).map(|_| random.usize(..count)).chain([first]))
        };
        let (pair, more) = (cells(1), cells(3));
        let (needs, takes) =
            [(&pair, &pair), (&more, &more), (&vec![first], &more), (&more, &pair)]
                .map(|(needs, takes)| (needs.clone(), takes.clone()))[usize::from(kind)]
            .clone();
        for by in (0..count).step_by(turn) {
            let turned =
                |cells: &[usize]| Vec::from_iter(cells.iter().map(|cell| (cell + by) % count));
            moves.push((turned(&needs), turned(&takes)));
        }
    }
    let (form, mask) =
        (random.u8(..4), format!("mask = lambda cells: sum({{1 << {gap} * i for i in cells}})"));
    let rule = [
        "[p & ~mask(takes) for needs, takes in MOVES if p & mask(needs) == mask(needs)]",
        "[p | mask(takes) for needs, takes in MOVES if not p & mask(needs)]",
        "[tuple(i for i in p if i not in takes) for needs, takes in MOVES if set(needs) <= set(p)]",
        "[''.join('x' if i in takes else c for i, c in enumerate(p)) for needs, takes in MOVES if all(p[i] == 'o' for i in needs)]",
    ][usize::from(form)];
    let position = |rarity| {
        let is_free = Vec::from_iter((0..count).map(|_| random.u8(..rarity) > 0));
        let cells = (0..count).filter(|&cell| is_free[cell] == (form != 1));
        match form {
            0 | 1 => cells
                .map(|cell| num_bigint::BigUint::from(1u8) << (gap * cell))
                .sum::<num_bigint::BigUint>()
                .to_string(),
            2 => format!("{:?}", Vec::from_iter(cells)),
            _ => is_free.iter().map(|&it| if it { 'o' } else { 'x' }).collect(),
        }
    };
    (format!("MOVES = {moves:?}\n{mask}\ndef moves(p): return {rule}"), [4, 20].map(position))
}

#[test]
fn random_games_equal_the_plain_search_on_any_number_of_threads() {
    let mut searched = 0;
    for seed in 0..60 {
        let (source, [one, other]) = random_game(&mut Rng::with_seed(seed));
        let texts = [
            format!("rules.py {one}"),
            format!("rules.py {other}"),
            format!("rules.py {one} + rules.py {other} + nim 2"),
        ];
        let mut plain = solver(&source, |it| it.engine = Engine::Interpreter);
        let expected = texts.each_ref().map(|text| answer(&mut plain, text));
        for threads in 1..=3 {
            let mut fast = solver(&source, |it| {
                it.budget = it.budget.clone().with_lowered_thresholds(14).with_threads(threads)
            });
            assert_eq!(
                texts.each_ref().map(|text| answer(&mut fast, text)),
                expected,
                "{texts:?} in\n{source}"
            );
            assert!(
                !says(&fast, "not recognised as a placement"),
                "{:?} in\n{source}",
                fast.report()
            );
            searched += usize::from(says(&fast, "board search: "));
        }
    }
    assert!(searched > 170, "{searched}");
}

#[test]
fn a_table_over_sizes_equals_the_built_in_game() {
    let mut solver = solver(CRAM, |_| {});
    let [ours, built_in] = ["rules.py 1..4 1..7", "cram 1..4 1..7"].map(|text| {
        let (table, mut values) = (solver.table(text).unwrap(), Vec::new());
        let keep = |row: &grundy::Row| {
            values.push(row.grundy().cloned());
            ControlFlow::Continue(())
        };
        solver.rows(&table, Target::Grundy, keep).unwrap();
        values
    });
    assert_eq!(ours, built_in);
    assert!(says(&solver, "rules.py: recognised as a placement game: Cram on a grid of 4x7"));
}

#[test]
fn a_board_of_over_128_cells_gives_one_move_unless_all_are_sought() {
    let mut solver =
        solver("def moves(n): return [n ^ 3 << i for i in range(200) if n >> i & 3 == 3]", |_| {});
    let position = solver.position("rules.py 2^150-1").unwrap();
    let (expected, mut detail) = (solve_with(&mut solver, "0.07 150"), Detail::default());
    let quick = solver.solve(&position, detail).unwrap();
    assert_eq!(
        (&quick.grundy, quick.moves.len(), quick.moves_complete),
        (&expected.grundy, 1, false)
    );
    (detail.search, detail.moves) = (true, 1000);
    let full = solver.solve(&position, detail).unwrap();
    // The heap game lists a split and its mirror image once.
    assert_eq!((full.moves.len().div_ceil(2), full.moves_complete), (expected.moves.len(), true));
}

#[test]
fn misere_play_and_other_engines_stay_with_the_general_searches() {
    let outcome = |solver: &mut Solver, text| solve_with(solver, text).outcome;
    let misere = |settings: &mut Settings| settings.convention = Convention::Misere;
    for (size, board) in
        [("rules.py 3 3", "cram 3x3"), ("rules.py 2 5", "cram 2x5"), ("rules.py 3 4", "cram 3x4")]
    {
        let expected = outcome(&mut solver("", misere), board);
        for mut solver in [solver(CRAM, misere), solver(&format!("MISERE = True{CRAM}"), |_| {})] {
            assert_eq!(outcome(&mut solver, size), expected);
            assert!(!says(&solver, "placement"));
        }
        let mut native = solver(CRAM, |it| it.engine = Engine::Native);
        assert_eq!(outcome(&mut native, size), outcome(&mut solver("", |_| {}), board));
        assert!(!says(&native, "placement"));
    }
}

#[test]
fn only_a_placement_game_takes_the_checkpoint_and_a_later_run_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved");
    let run = |source: &str, text: &str| {
        let mut solver = solver(source, |it| it.checkpoint = Some(path.clone()));
        let value = solve_with(&mut solver, text).grundy.unwrap().to_string();
        (value, solver.notes().count(), path.metadata().map_or(0, |file| file.len()))
    };
    assert_eq!(run("def moves(n): return [n >> 1] * (n > 0)", "rules.py 1000"), ("0".into(), 1, 0));
    let (value, notes, bytes) = run(CRAM, "rules.py 3 8");
    assert!(value == "3" && notes == 0 && bytes > 1000, "{value} {notes} {bytes}");
    // It finds nothing new, and so writes nothing.
    assert_eq!(run(CRAM, "rules.py 3 8"), (value, 0, bytes));
    let changed = CRAM.replace("(cell + 1, cell + columns)", "(cell + 1,)");
    assert_eq!(run(&changed, "rules.py 3 8").0, "1");
}
