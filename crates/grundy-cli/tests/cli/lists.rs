//! From a game on tuples or strings to a program for a judge.

use std::process::Command;

use super::{Run, run};

fn guess(rules: &str, flags: &str) -> Run {
    let file = tempfile::NamedTempFile::with_suffix(".py").unwrap();
    std::fs::write(&file, rules).unwrap();
    run(&format!("guess {} --time 600 {flags}", file.path().display()))
}

/// The rules with the function that the error offers.
fn with_advice(rules: &str) -> String {
    let Run { status, stderr, .. } = guess(rules, "");
    assert_eq!(status, 2, "{stderr}");
    let lines: Vec<_> =
        stderr.lines().skip_while(|line| !line.contains("from itertools")).collect();
    let margin = lines.first().and_then(|line| line.find("from")).expect(&stderr);
    let advice: Vec<_> = lines.iter().map(|line| line.get(margin..).unwrap_or("")).collect();
    format!("{rules}{}\n", advice.join("\n"))
}

fn answers(program: &str, input: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, input).unwrap();
    let mut python = Command::new("python3");
    let run =
        Run::from(python.args(["-c", program]).stdin(file.reopen().unwrap()).output().unwrap());
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.stdout
}

#[test]
fn a_game_on_strings_is_offered_positions_and_then_gives_a_program() {
    let rules = "def moves(s):\n    return [s[:i] + '.' + s[i + 1:] for i in range(len(s)) if s[i] == 'x']\n";
    let program = guess(&with_advice(rules), "--outcome --emit python --main").stdout;
    assert_eq!(answers(&program, "2\nx..x.x\n.xx\n"), "First\nSecond\n");
}

#[test]
fn a_number_that_is_an_index_is_offered_as_one() {
    let rules =
        "def moves(k, h):\n    return [(k, h[:k] + (y,) + h[k + 1:]) for y in range(h[k])]\n";
    let program = guess(&with_advice(rules), "--emit python --main").stdout;
    assert_eq!(answers(&program, "1\n6 8\n1 2 3 4 5 6 700 8\n"), "700\n");
}

#[test]
fn a_fault_in_a_game_on_integers_is_shown_as_it_is() {
    let stderr = guess("def moves(n):\n    return [n - 1] * (5 // n)\n", "").stderr;
    assert!(stderr.contains("ZeroDivisionError"), "{stderr}");
}

#[test]
fn a_formula_that_fits_only_the_listed_lengths_is_not_given() {
    let rules = "\
from itertools import product
def moves(h):
    return [h[1:]] if len(h) % 7 else []
def positions():
    return [h for n in range(1, 6) for h in product(range(3), repeat=n)]
";
    let stdout = guess(rules, "--outcome").stdout;
    assert!(stdout.contains("proved wrong at (0, 0, 0, 0, 0, 0, 0)"), "{stdout}");
}

#[test]
fn main_sorts_what_is_listed_sorted_and_reads_nothing_that_is_fixed() {
    let rules = "\
from itertools import combinations_with_replacement
def moves(h, gone):
    if h and h[0] and not gone:
        yield (h[0] - 1,) + h[1:], gone
def positions():
    return [(h, ()) for n in range(1, 6) for h in combinations_with_replacement(range(7), n)]
";
    let program = guess(rules, "--emit python --main").stdout;
    assert!(program.contains("h.sort()"), "{program}");
    assert_eq!(answers(&program, "2\n3\n8 3 10\n2\n9 4\n"), "1\n0\n");
}
