//! What release 0.1.0 wrote and offered still works. That release made the files in
//! `tests/release_0_1`; never make them again with a later one.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::checkpoint::{pieces, scratch, with};
use crate::run;

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release_0_1").join(name)
}

fn lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(released(name)).unwrap();
    text.lines().filter(|line| !line.starts_with('#')).map(String::from).collect()
}

#[test]
fn its_checkpoints_open_whole() {
    for (name, question) in [
        ("heap_values.grundy", "table 0.161 0..2500"),
        ("heap_outcomes.grundy", "table subtract:squares 0..20000 --outcome --summary"),
        ("cram.grundy", "solve cram 4x5 --search --threads 1"),
        ("node_kayles.grundy", "solve node-kayles grid 5x5 --search --threads 1"),
        ("divisors.grundy", "solve divisors 24 --search --threads 1"),
    ] {
        let ((_folder, old), (_other, fresh)) = (scratch(), scratch());
        let bytes = fs::read(released(name)).unwrap();
        fs::write(&old, &bytes).unwrap();
        let resumed = run(&with(&old, question));
        assert_eq!((resumed.status, resumed.stdout), (0, run(&with(&fresh, question)).stdout));
        // Without the file there is work to save, and with it there is none.
        assert!(fs::read(&fresh).unwrap().len() > 200, "{name}");
        assert!(fs::read(&old).unwrap() == bytes, "{name}");
    }
}

#[test]
fn later_saves_keep_its_boards() {
    for name in ["cram.grundy", "cram_wide.grundy"] {
        let (_folder, path) = scratch();
        fs::copy(released(name), &path).unwrap();
        let before = pieces(&path);
        assert_eq!(run(&with(&path, "solve cram 4x7 --search")).status, 0);
        let after = pieces(&path);
        assert!(!before.is_empty() && after.len() > before.len() && after.is_superset(&before));
    }
}

#[test]
fn its_commands_have_their_flags() {
    for line in lines("flags.txt") {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = run(&format!("{command} --help")).stdout;
        let listed: Vec<_> = help.split([' ', '\n', ',', ':', ']']).collect();
        for flag in flags.split(' ') {
            assert!(listed.contains(&flag), "{command} {flag}");
        }
    }
    for unlisted in [
        "solve nim 1 --misère",
        "guess bash:1 0..40 --emit py",
        "guess bash:1 0..40 --emit c++",
        "play nim 1 --first me --level easy",
    ] {
        assert_eq!(run(unlisted).status, 0, "{unlisted}");
    }
    assert!(run("survey period nim --scheduler local").stderr.contains("Python package"));
}

#[test]
fn its_games_have_their_names() {
    for position in lines("games.txt") {
        let solved = run(&format!("solve {position} --outcome"));
        assert_eq!(solved.status, 0, "{position}: {}", solved.stderr);
    }
}

#[test]
fn its_json_keys_have_their_types() {
    for [command, keys] in lines("json_keys.txt").as_chunks().0 {
        let answer = run(&format!("{command} --json")).json().remove(0);
        for (key, kind) in keys.split_whitespace().filter_map(|key| key.split_once(':')) {
            let found = match answer.pointer(&format!("/{key}")) {
                None => "missing",
                // What was unknown then may be known now.
                Some(_) if kind == "null" => continue,
                Some(Value::Null) => "null",
                Some(Value::Bool(_)) => "bool",
                Some(Value::Number(_)) => "number",
                Some(Value::String(_)) => "string",
                Some(Value::Array(_)) => "array",
                Some(Value::Object(_)) => "object",
            };
            assert_eq!(found, kind, "{command}: {key}");
        }
    }
}
