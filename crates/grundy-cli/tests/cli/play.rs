//! `play`, through a pipe and through a real terminal.

use crate::run_with_input;

fn transcript(arguments: &str, moves: &str) -> String {
    let run = run_with_input(&format!("play {arguments}"), moves.as_bytes());
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn an_illegal_move_says_why_and_changes_nothing() {
    let cases = [
        ("nim 3 4", "3 1", "no heap 3"),
        ("nim 3 4", "1 9", "only 3"),
        ("nim 3 4", "two", "cannot read"),
        ("bash:3 10^30", "4", "do not allow"),
        ("kayles 10^18", "1 3 5", "do not allow"),
        ("grundys-game 8", "1 4", "do not allow"),
        ("chomp 3x4", "1 1", "poison"),
        ("chomp 4 2", "2 3", "no chocolate"),
        ("wythoff 5 9", "4 7", "in a straight line"),
        ("fibonacci-nim 20 4", "5", "at most 4"),
        ("graph:examples/maze.txt hall", "3", "from 1 to 2"),
    ];
    for (position, typed, reason) in cases {
        let text = transcript(position, &format!("{typed}\nquit\n"));
        assert!(text.contains(reason) && !text.contains("My move"), "{text}");
    }
}

#[test]
fn moves_on_huge_positions_are_taken_at_once() {
    for (position, typed) in [
        ("nim 10^30 5", "1 10^29"),
        ("kayles 10^18", "1 2 10^17"),
        ("wythoff 10^18 10^17", "10^17 10^17"),
        ("chomp 10^9x10^9", "2 2"),
        ("lasker 10^20", "1 0 10^19"),
    ] {
        assert!(transcript(position, &format!("{typed}\n")).contains("My move"), "{position}");
    }
}

#[test]
fn a_seed_repeats_a_weak_opponent() {
    let game = |seed: u32| {
        transcript(&format!("nim 9 10 11 --second --level 0 --seed {seed}"), "#1\n#1\n#1\n")
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
}

#[test]
#[cfg(unix)]
fn a_game_is_played_and_edited_in_a_terminal() -> Result<(), rexpect::error::Error> {
    let mut command = std::process::Command::new(crate::program());
    command.args(["play", "nim", "1", "2"]).env("TERM", "xterm");
    let mut terminal = rexpect::session::spawn_command(command, Some(60_000))?;
    let mut type_keys = |prompt: &str, keys: &str, expected: &str| {
        terminal.exp_string(prompt)?;
        terminal.send(keys)?;
        terminal.flush()?;
        terminal.exp_string(expected)
    };
    type_keys("your move> ", "2 2\r", "would have won, leaving nim 1 1")?;
    type_keys("undo or quit> ", "undo\r", "heap 2: o o (2)")?;
    // Two lines up in the history, then a backspace over the amount.
    type_keys("your move> ", "\x1b[A\x1b[A\x7f1\r", "My move")?;
    type_keys("your move> ", "#1\r", "You win!")?;
    type_keys("undo or quit> ", "\x04", "\n")?;
    terminal.exp_eof().map(drop)
}
