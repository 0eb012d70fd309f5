//! `grundy plot`: files, refusals and limits.

use std::fs;

use crate::run;

#[test]
fn the_extension_chooses_the_format() {
    let folder = tempfile::tempdir().unwrap();
    for (words, name, start) in [
        ("wythoff 0..9 0..9", "board.svg", &b"<svg"[..]),
        ("wythoff 0..9 0..9", "board.PNG", b"\x89PNG"),
        ("nim 1 2 --graph", "graph.png", b"\x89PNG"),
        ("nim 1 2 --graph", "graph.dot", b"digraph"),
    ] {
        let path = folder.path().join(name);
        assert_eq!(run(&format!("plot {words} -o '{}'", path.display())).status, 0);
        assert!(fs::read(path).unwrap().starts_with(start), "{name}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn a_refusal_says_why_and_keeps_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.svg");
    fs::write(&path, "old").unwrap();
    for (words, reason) in [
        ("nim 0..10^12", "at most 10^8"),
        ("nim 0..1 0..1 0..36", "36 panels"),
        ("nim 0..1 0..1 0..1 0..1", "three ranges"),
        ("nim 0..1 0..1 --fold 2", "only a sequence"),
        ("nim 0..9 --fold 0", "at least 1"),
        ("nim 0..9 --values --misere", "no Grundy values"),
        ("chomp 0..0 0..3", "no position"),
    ] {
        let refusal = run(&format!("plot {words} -o '{}'", path.display()));
        assert!(
            refusal.status == 2 && refusal.stderr.contains(reason),
            "{words}: {}",
            refusal.stderr
        );
    }
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
}

#[test]
fn the_file_is_checked_before_the_game_is_read() {
    for (path, reason) in
        [("x.jpg", "expected .svg"), ("x.dot", "--graph"), ("missing/x.svg", "cannot write")]
    {
        let refusal = run(&format!("plot no-such-game 0..9 -o {path}"));
        assert!(refusal.status == 2 && refusal.stderr.contains(reason), "{}", refusal.stderr);
    }
}

#[test]
fn a_limit_ends_with_what_is_known() {
    let cut = run("plot chomp 1..40 1..40 --values --memory 1M");
    assert!(cut.status == 3 && cut.stdout.contains("Incomplete"), "{}{}", cut.stdout, cut.stderr);
}

#[test]
fn the_picture_in_the_manual_is_current() {
    let drawn = &run("plot wythoff 0..60 0..60 --json").json()[0]["svg"];
    let shown = fs::read_to_string(crate::repository().join("docs/pictures/wythoff.svg")).unwrap();
    assert!(*drawn == shown, "run: grundy plot wythoff 0..60 0..60 -o docs/pictures/wythoff.svg");
}
