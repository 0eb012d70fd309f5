//! Whole games in native code: sums, `legal`, `terminal`, bails, and the check against the interpreter.

use std::collections::HashSet;
use std::sync::Arc;

use grundy_core::search::PackedVisit;
use grundy_core::{Budget, Game};
use grundy_rules::{CompiledRules, Datum, Position, RuleFile};

use crate::native::{eager_budget, options};

fn load(source: &str) -> CompiledRules {
    let source = format!("from grundy import Sum\nfrom functools import cache\n{source}");
    CompiledRules::new(Arc::new(RuleFile::load("game.py", &source, &[], &eager_budget()).unwrap()))
}

fn number(number: i64) -> Datum {
    Datum::Int(number.into())
}

/// Compares the two at every position that play reaches, and gives how many there are.
fn compare_play(rules: &CompiledRules, start: Position) -> usize {
    let (file, budget) = (&**rules.file(), &eager_budget());
    let (mut seen, mut waiting) = (HashSet::from([start.clone()]), vec![start]);
    while let Some(position) = waiting.pop() {
        let expected = options(file, &position);
        assert_eq!(options(rules, &position), expected, "at {position}");
        assert_eq!(
            rules.verdict(&position, budget).unwrap(),
            file.verdict(&position, budget).unwrap()
        );
        assert!(rules.is_legal(&position, budget).unwrap());
        waiting
            .extend(expected.into_iter().flatten().flatten().filter(|it| seen.insert(it.clone())));
    }
    assert_eq!(file.difference(), None);
    seen.len()
}

fn word(text: &str) -> Position {
    Position::from_arguments(&[Datum::Text(text.into())])
}

#[test]
fn sums_and_legal_agree() {
    let rules = load(
        "def legal(s): return 'bb' not in s or len(s) > 4
@cache
def cuts(n): return [(i, j) for i in range(n) for j in (i + 1, i + 2) if j <= n]
def moves(s):
    for i, j in cuts(len(s)):
        yield Sum(*[Sum(part) for part in (s[:i], s[j:]) if part])",
    );
    assert!(compare_play(&rules, word("abbabaabbba")) > 20);
    assert_eq!(rules.obstacle(), None);
}

#[test]
fn verdicts_and_several_arguments_agree() {
    let rules = load(
        "def terminal(used, left):
    return 'loss' if left < 0 else 'draw' if left == 1 else len(used) == 4 and 'win'
def moves(used, left): return [[used | {(k, 'k')}, left - k] for k in range(1, 7) if (k, 'k') not in used]",
    );
    assert!(compare_play(&rules, Position::from_arguments(&[Datum::Set(vec![]), number(12)])) > 30);
    assert_eq!(rules.obstacle(), None);
}

#[test]
fn patterns_and_namedtuples_agree() {
    let rules = load(
        "from collections import namedtuple
Pile = namedtuple('Pile', 'count rest')
def moves(p):
    match p.rest:
        case [first, *others] if first > 1: yield Pile(p.count + 1, tuple(others))
        case int(n): yield from [p._replace(rest=n - 1)] * (n > 0)
    if p.count: yield from (p._replace(count=p.count - 1), Pile(0, 3))",
    );
    let start = Datum::Tuple(vec![number(3), Datum::Tuple([4, 3, 2, 1].map(number).into())]);
    assert!(compare_play(&rules, Position::from_arguments(&[start])) > 20);
    assert_eq!(rules.obstacle(), None);
}

#[test]
fn after_a_bail_the_interpreter_gives_the_remaining_options() {
    let rules = load(
        "SEEN = {}
def moves(s):
    for i in range(len(s)):
        if i == 2:
            SEEN[s] = True
        yield s[:i] + s[i + 1:]",
    );
    assert_eq!(compare_play(&rules, word("abcde")), 32);
    assert_eq!(rules.obstacle(), Some("line 7 needs the interpreter: SEEN[s] = True"));
}

#[test]
fn faults_and_deep_recursion_are_left_to_the_interpreter() {
    let rules = load(
        "def depth(n): return n and 1 + depth(n - 1)
def moves(s):
    yield s[1:]
    yield s[depth(9000 * (len(s) % 2)) % 7]",
    );
    assert!(compare_play(&rules, word("abcdefgh")) > 4);
    assert!(options(&rules, &word("abc")).unwrap_err().contains("IndexError"));
}

#[test]
fn a_table_that_start_extends_is_compiled_anew() {
    let rules = load(
        "SQUARES = []
def start(n, unused):
    SQUARES.extend(k * k for k in range(len(SQUARES) + 1, n + 1))
    return 'x' * n
def moves(s): return [s[k:] for k in SQUARES if k <= len(s)]",
    );
    for length in [3, 20] {
        let start = rules.file().start(&[number(length), number(0)], &eager_budget()).unwrap();
        assert_eq!(compare_play(&rules, start), length as usize + 1);
    }
    assert_eq!(rules.obstacle(), None);
}

#[test]
fn a_difference_from_the_interpreter_ends_the_work() {
    let rules = load(
        "STEP = [1]
def moves(n):
    if n == 0:
        STEP[0] = 2
    return [n - STEP[0]]",
    );
    let ask = |n| options(&rules, &Position::from_arguments(&[number(n)]));
    assert!([5, 5, 0].into_iter().all(|n| ask(n).is_ok()));
    let fault = (0..5000).find_map(|_| ask(5).err()).unwrap();
    assert!(fault.contains("the compiled rules and the interpreter differ"), "{fault}");
    assert_eq!(ask(7), Err(fault));
}

#[test]
fn a_full_cache_is_not_emptied_under_a_visitor_that_asks_again() {
    let rules =
        load("@cache\ndef near(n): return (n - 1, n - 2, n - 3)\ndef moves(n): return near(n)");
    let ask = |n, budget: &Budget, visit: PackedVisit| {
        rules.encoded_options(Position::from_arguments(&[number(n)]).encoding(), budget, visit)
    };
    // The memory limit at the time of compiling sets the size of the cache.
    let (small, budget) = (&eager_budget().with_memory(1 << 16), &eager_budget());
    assert!((0..2).all(|_| ask(9, small, &mut |_| Ok(())).is_ok()));
    let (mut others, mut seen) = (100.., Vec::new());
    let flow = ask(9, budget, &mut |parts| {
        seen.push(Position::from_encoding(parts[0]).to_string());
        others.by_ref().take(200).try_for_each(|n| ask(n, budget, &mut |_| Ok(())))
    });
    assert!(flow.is_ok());
    assert_eq!(seen, ["8", "7", "6"]);
}
