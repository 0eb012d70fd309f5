//! The computer against a person who moves at random.

use std::collections::BTreeSet;

use grundy::{Convention, Detail, Ending, Level, Match, Outcome, Piece, Player, Settings, Solver};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
const GAMES: &[&str] = &[
    "nim # #",
    "bash:3 #",
    "take:2,3 # #",
    "subtract:1,3,4 #",
    "kayles #",
    "grundys-game #",
    "lasker #",
    "wythoff # #",
    "fibonacci-nim # #",
    "chomp 2x#",
    "divisors #",
    "ruler #",
    "turning-corners (2,2)",
    "staircase-nim # #",
    "moore-nim:2 # 1 #",
    "graph:@/maze.txt hall kitchen",
    "@/silver_dollar.py (0,#)",
    "@/kayles.py #",
];

fn position() -> impl Strategy<Value = String> {
    let term = (prop::sample::select(GAMES), 1..7u32, 1..7u32).prop_map(|(game, a, b)| {
        game.replacen('#', &a.to_string(), 1).replace('#', &b.to_string()).replace('@', EXAMPLES)
    });
    vec(term, 1..3).prop_map(|terms| terms.join(" + "))
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1940), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_computer_never_loses_from_a_winning_position(text in position(), is_misere: bool, seed: u64) {
        let mut settings = Settings::default();
        settings.convention = if is_misere { Convention::Misere } else { Convention::Normal };
        let mut solver = Solver::new(settings);
        let position = solver.position(&text).unwrap();
        let outcome = solver.solve(&position, Detail::default()).unwrap().outcome.unwrap();
        let first = if outcome == Outcome::Loss { Player::Human } else { Player::Computer };
        let (mut game, mut random) = (Match::new(position, first, Level::PERFECT, 0), fastrand::Rng::with_seed(seed));
        for _ in 0..200 {
            if game.ending(&solver).unwrap().is_some() {
                break;
            }
            if game.to_move() == Player::Computer {
                game.play_computer(&mut solver).unwrap();
            } else {
                let count = game.moves(&solver).unwrap().lines().count();
                game.play_typed(&format!("#{}", random.usize(1..=count)), &solver).unwrap();
            }
        }
        let ending = game.ending(&solver).unwrap();
        assert_ne!(ending, Some(Ending::Won(Player::Human)));
        assert!(ending.is_some() || outcome == Outcome::Draw);
    }
}

#[test]
fn coin_moves_are_typed_or_refused_with_the_reason() {
    for (position, typed, expected) in [
        ("turning-turtles 2 5", "5 3", Ok("turning-turtles 2 3")),
        ("turning-turtles 2 5", "2 3", Err("3 shows tails")),
        ("turning-turtles 2 5", "0 5", Err("numbered from 1")),
        ("turning-turtles 2 5", "1 2 5", Err("Type PLACE [PLACE]")),
        ("mock-turtles 2 5", "0 2 5", Ok("mock-turtles 0")),
        ("mock-turtles 2 5", "5 5", Err("twice")),
        ("ruler 2 9", "1 9", Ok("ruler 1 3..8")),
        ("turning-corners 2 3", "2 0 1 3", Ok("turning-corners (1,0) (1,3) (2,0)")),
        ("turning-corners 2 3", "2 0 2 3", Err("differ in both")),
        ("staircase-nim 1 4", "2 3", Ok("staircase-nim 4 1")),
        ("staircase-nim 1 4", "3 1", Err("no step 3")),
        ("moore-nim:3 4 5 6 7", "1 4 4 1 2 2", Ok("moore-nim:3 0 3 6 6")),
        ("moore-nim:2 4 5 6", "1 1 2 1 3 1", Err("at most 2")),
        ("moore-nim:2 4 5 6", "1 1 1 1", Err("twice")),
    ] {
        let mut solver = Solver::default();
        let position = solver.position(position).unwrap();
        let mut game = Match::new(position, Player::Human, Level::PERFECT, 0);
        match (game.play_typed(typed, &solver), expected) {
            (Ok(made), Ok(to)) => assert_eq!(made.to.to_string(), to),
            (Err(error), Err(cause)) => assert!(error.to_string().contains(cause), "{error}"),
            _ => panic!("{typed}: expected {expected:?}"),
        }
    }
}

#[test]
fn a_losing_computer_makes_the_game_last() {
    let mut solver = Solver::default();
    let mut game =
        Match::new(solver.position("nim 4 4").unwrap(), Player::Computer, Level::PERFECT, 0);
    assert_eq!(game.play_computer(&mut solver).unwrap().0.to.to_string(), "nim 3 4");
}

/// A position with its heaps in order, since a click may leave the same two the other way round.
fn unordered(position: &grundy::Position) -> Vec<String> {
    let mut words: Vec<_> = position.to_string().split(' ').map(str::to_owned).collect();
    words.retain(|word| word != "+" && word != &position.game().to_string());
    words.sort();
    words
}

#[test]
fn a_scene_offers_exactly_the_legal_moves() {
    let starts = [
        "nim 3 0 4",
        "take:2,3 9",
        "subtract:1,3,4 9 5",
        "kayles 9",
        "dawsons-chess 11",
        "4.07 9",
        "grundys-game 12",
        "lasker 6 3",
        "wythoff 5 7",
        "wythoff 42 3",
        "fibonacci-nim 12",
        "count-to:20,3",
        "chomp 4x5",
        "cram 4x4",
        "nim 103 2",
        "turning-turtles 2 5 6 + mock-turtles 0 3 5",
        "ruler 3 6 + turning-corners (2,3) (3,1)",
        "staircase-nim 2 0 3",
        "node-kayles petersen 5,2",
        "graph:doors a a b + nim 2",
        "divisors 6 + nim 3 + chomp 2x3",
    ];
    let (mut solver, mut random) = (Solver::default(), fastrand::Rng::with_seed(1907));
    solver.set_file("doors", "a b\na c\nb c\nc d\n");
    for start in starts {
        let mut game =
            Match::new(solver.position(start).unwrap(), Player::Human, Level::PERFECT, 0);
        loop {
            let after =
                |typed: &str| game.clone().play_typed(typed, &solver).map(|played| played.to);
            let legal: BTreeSet<_> = (1..)
                .map_while(|number| after(&format!("#{number}")).ok())
                .map(|to| unordered(&to))
                .collect();
            let scene = game.scene(&solver).unwrap();
            let drawn = scene.diagrams.iter().flat_map(|diagram| &diagram.choices);
            let choices: Vec<_> = drawn.chain(&scene.listed).collect();
            let offered = choices.iter().map(|choice| unordered(&choice.played.to)).collect();
            assert_eq!(legal, offered, "{}", game.position());
            for choice in &choices {
                assert_eq!(after(&choice.typed).unwrap(), choice.played.to, "{}", choice.typed);
            }
            let Some(choice) = random.choice(choices) else { break };
            game.play_typed(&choice.typed, &solver).unwrap();
        }
    }
}

#[test]
fn a_scene_remembers_the_board_and_the_dominoes() {
    let mut solver = Solver::default();
    let position = solver.position("cram 2x3 + nim 3").unwrap();
    let mut game = Match::new(position, Player::Human, Level::PERFECT, 0);
    for typed in ["2 1", "1 1 1 2 1", "1 2 2 2 3"] {
        game.play_typed(typed, &solver).unwrap();
    }
    let diagrams = game.scene(&solver).unwrap().diagrams;
    assert_eq!(diagrams[0].tiles, [(Player::Computer, [0, 3]), (Player::Human, [4, 5])]);
    let pieces: Vec<_> = diagrams[1].cells.iter().map(|cell| cell.piece).collect();
    assert_eq!(pieces, [Piece::Stone, Piece::Stone, Piece::Gone]);
}

#[test]
fn a_scene_shows_which_end_of_a_row_was_taken() {
    use Piece::{Gone, Stone};
    let mut solver = Solver::default();
    let mut game =
        Match::new(solver.position("kayles 5").unwrap(), Player::Human, Level::PERFECT, 0);
    for typed in ["1 2 0", "1 1 2"] {
        game.play_typed(typed, &solver).unwrap();
    }
    let row = game.scene(&solver).unwrap().diagrams.remove(0);
    let pieces: Vec<_> = row.cells.iter().map(|cell| cell.piece).collect();
    assert_eq!(pieces, [Gone, Gone, Stone, Stone, Gone]);
    assert!(
        row.choices.iter().flat_map(|choice| &choice.clicks).all(|&cell| pieces[cell] == Stone)
    );
}

#[test]
fn every_built_in_game_has_a_rule_without_letters_for_numbers() {
    let mut solver = Solver::default();
    solver.set_file("examples/maze.txt", "hall cellar");
    for info in grundy::games() {
        let rule = solver.position(info.example).unwrap().game().rule();
        let is_blank = |word: &str| ["M", "N", "P", "Q", "K", "SET", "FILE"].contains(&word);
        assert!(!rule.split([' ', ',', '.', ':']).any(is_blank), "{rule}");
        assert!(!rule.contains("defines") && !rule.contains("wins"), "{rule}");
    }
}
