//! Scripts as rule files: what the rules cannot reach may be any Python.

use grundy_core::Budget;
use grundy_rules::{Datum, Position, RuleFile};

use crate::differential::by_cpython;
use crate::faults::assert_fault;
use crate::games::{at, int, load, options};

#[test]
fn scripts_have_the_moves_that_cpython_gives_them() {
    let listing = "\ndef f(): return [' | '.join(map(str, moves(n))) for n in range(20)]";
    let scripts: Vec<_> = include_str!("scripts.txt").split("\n---\n").collect();
    let expected = by_cpython(&Vec::from_iter(scripts.iter().map(|it| it.to_string() + listing)));
    for (script, expected) in scripts.iter().zip(expected) {
        let rules = load(script).unwrap_or_else(|fault| panic!("{fault}"));
        let found = (0..20).map(|n| options(&rules, &at(&[n]), &Budget::default()).unwrap());
        assert_eq!(format!("{:?}", Vec::from_iter(found)).replace('"', "'"), expected, "{script}");
    }
}

const MOVES: &str = "AMOUNTS = [1]\ndef moves(n): return [n - k for k in amounts() if k <= n]
def amounts(): return AMOUNTS\n";

#[test]
fn what_could_change_the_rules_is_refused() {
    for (script, expected) in [
        ("def amounts(): return [int(input())]", "`input`"),
        ("def read(): return input()\nAMOUNTS = [1, read]", "`input`"),
        ("from random import choice as amounts", "the module `random`"),
        ("from numpy import *", "the module `numpy`"),
        ("from random import *", "the module `random`"),
        ("import random\nrandom.shuffle(AMOUNTS)", "`random`"),
        ("try: AMOUNTS = [2]\nfinally: pass", "`try`"),
        ("try: AMOUNTS.append(2)\nfinally: pass", "`try`"),
        ("try: AMOUNTS += [2]\nfinally: pass", "`try`"),
        ("class Setup: AMOUNTS.append(2)", "`class`"),
        ("class A:\n def __init_subclass__(c): AMOUNTS.append(2)\nclass B(A): pass", "`class`"),
        ("def add(f): AMOUNTS.append(2)\n@add\ndef main(): input()", "`input`"),
        ("def main(x=AMOUNTS.append(2)): input()", "`input`"),
        ("def len(x): x.append(2)\nsize = len(AMOUNTS), input", "`input`"),
        ("import sys\nif len(sys.argv) > 1: AMOUNTS = [2]", "`sys.argv`"),
        ("class A: x: AMOUNTS.append(2) = 0", "`class`"),
        ("import time\nstart = time.time()", "rename it"),
        ("def legal(n): return hasattr(n, 'x')", "`hasattr`"),
        ("import os\nMISERE = os.name == 'posix'", "`os`"),
    ] {
        let text = load(&format!("{MOVES}{script}")).expect_err(script).to_string();
        assert!(text.contains(expected) && text.contains("`--python`"), "{text}");
    }
    assert_fault(load(&format!("{MOVES}x = undefined")), "NameError");
    assert_fault(load(&format!("{MOVES}def main(): break")), "SyntaxError");
}

#[test]
fn unguarded_work_is_told_where_to_go() {
    for script in ["def main(): input()\nmain()", "\nn = int(input())"] {
        assert_fault(load(&format!("{MOVES}{script}")), "line 5 runs when the file is loaded");
        assert_fault(
            load(&format!("{MOVES}{script}")),
            "put it under `if __name__ == \"__main__\":`",
        );
    }
    assert_fault(
        load("def moves(n): yield K\nif __name__ == '__main__': K = 1"),
        "assigned only under",
    );
}

#[test]
fn a_parameter_stands_in_for_what_main_would_read() {
    let source = "def moves(n): yield n - K\ndef main():\n global K\n K = int(input())";
    let budget = Budget::default();
    let rules = RuleFile::load("r.py", source, &[("K".into(), 3.into())], &budget).unwrap();
    assert_eq!(options(&rules, &at(&[5]), &budget).unwrap(), "2");
}

#[test]
fn a_helper_of_main_is_no_symmetry() {
    let source = format!("{MOVES}def canonical(n): return 0\ndef main(): canonical(input())");
    assert!(!load(&source).unwrap().has_canonical());
}

const STATE: &str =
    "from collections import namedtuple\nState = namedtuple('State', 'left most')\n";

#[test]
fn a_namedtuple_is_a_position_as_its_tuple() {
    let source = "def moves(s): return [State(s.left - s.most, 1), s._replace(most=0)]";
    let (rules, budget) = (load(&format!("{STATE}{source}")).unwrap(), Budget::default());
    let typed = Position::from_arguments(&[Datum::Tuple(vec![int(5), int(2)])]);
    assert_eq!(options(&rules, &typed, &budget).unwrap(), "(3, 1) | (5, 0)");
}

#[test]
fn what_tells_a_namedtuple_from_a_tuple_is_refused() {
    for source in [
        "def moves(n): yield len(str([State(n, n)]))",
        "def moves(n): yield isinstance((n, n), State)",
        "def moves(n): yield type(State(n, n)) is tuple",
        "def moves(n):\n match n:\n  case State(a, b): yield a",
        "Other = namedtuple('Other', 'most left')\ndef moves(n): yield Other(1, 2).left",
        "Tally = namedtuple('Tally', 'count')\ndef moves(n): yield Tally(abs).count(1)",
        "def moves(n): yield int(b'10', 2)",
        "def moves(n): yield float(b'1')",
        "Span = namedtuple('Span', 'a start')\ndef moves(n): yield range(2).start",
    ] {
        let rules = load(&format!("{STATE}{source}"));
        assert_fault(
            rules.and_then(|it| options(&it, &at(&[1]), &Budget::default())),
            "`--python`",
        );
    }
}

#[test]
fn patterns_that_python_rejects_are_syntax_errors() {
    for cases in ["K: pass\n  case 1", "a, a", "[a] | [b]", "a | [a]", "*a, *b"] {
        assert_fault(
            load(&format!("def moves(n):\n match n:\n  case {cases}: yield")),
            "SyntaxError",
        );
    }
}

#[test]
fn what_a_newer_python_changed_is_refused_in_its_functions() {
    for value in ["sum([0.1] * n) < 1", "len(sorted([{1}, {2}]))"] {
        let (source, budget) = (format!("def moves(n): yield {value}\n"), Budget::default());
        assert!(options(&load(&source).unwrap(), &at(&[10]), &budget).is_ok());
        let newer = load(&(source + "# From Python 3.12 or later.\n")).unwrap();
        assert_fault(options(&newer, &at(&[10]), &budget), "not supported");
    }
}
