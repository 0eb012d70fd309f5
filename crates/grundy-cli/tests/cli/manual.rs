//! Every `console` block of the README and the manual shows what the command really prints.
//! With `UPDATE_MANUAL=1` the blocks are rewritten instead.

use std::fs;
use std::process::Command;

use crate::{repository, run};

/// Runs a line in the shell, with both of its output streams in order.
fn transcript(command: &str) -> String {
    let script = format!("grundy() {{ \"$GRUNDY\" \"$@\"; }}\nexec 2>&1\n{command}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).env("GRUNDY", crate::program()).current_dir(repository());
    String::from_utf8(shell.output().unwrap().stdout).unwrap()
}

fn regenerate(page: &str) -> String {
    let (mut text, mut in_console) = (String::new(), false);
    for line in page.lines() {
        if line.starts_with("```") {
            in_console = line == "```console";
            text += &format!("{line}\n");
        } else if !in_console {
            text += &format!("{line}\n");
        } else if let Some(command) = line.strip_prefix("$ ") {
            text += &format!("{line}\n");
            text.extend(transcript(command).lines().map(|line| format!("{}\n", line.trim_end())));
        }
    }
    text
}

#[test]
fn the_examples_print_what_the_pages_show() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    for path in docs
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([repository().join("README.md")])
    {
        let page = fs::read_to_string(&path).unwrap();
        let current = regenerate(&page);
        if std::env::var_os("UPDATE_MANUAL").is_some() {
            fs::write(&path, current).unwrap();
        } else {
            let difference =
                page.lines().zip(current.lines()).find(|(shown, printed)| shown != printed);
            assert!(page == current, "{} is out of date: {difference:?}", path.display());
        }
    }
}

#[test]
fn every_listed_game_has_an_example_that_works() {
    for game in run("games --json").json() {
        let answer = run(&format!("solve {} --explain --line", game["example"].as_str().unwrap()));
        assert_eq!(answer.status, 0, "{game}: {}", answer.stderr);
    }
}
