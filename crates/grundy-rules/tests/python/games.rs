//! Rule files as games.

use grundy_core::{Budget, Game, Halt, Outcome, Stop, finished};
use grundy_rules::{Constant, Datum, Position, RuleFile};
use num_bigint::BigInt;

pub fn load(source: &str) -> Result<RuleFile, Stop> {
    RuleFile::load("rules.py", source, &[], &Budget::default())
}

pub fn int(number: i64) -> Datum {
    Datum::Int(number.into())
}

pub fn at(numbers: &[i64]) -> Position {
    Position::from_arguments(&numbers.iter().copied().map(int).collect::<Vec<_>>())
}

/// Options with `|` between them, and their parts with `+`.
pub fn options(rules: &RuleFile, position: &Position, budget: &Budget) -> Result<String, Stop> {
    let mut all = Vec::new();
    finished(rules.options(position, budget, &mut |parts| {
        all.push(parts.iter().map(Position::to_string).collect::<Vec<_>>().join(" + "));
        Ok(())
    }))?;
    Ok(all.join(" | "))
}

fn options_at(source: &str, numbers: &[i64]) -> String {
    options(&load(source).unwrap(), &at(numbers), &Budget::default()).unwrap()
}

#[test]
fn sums_flatten_and_illegal_options_drop() {
    let source = "from grundy import Sum
def legal(a, b): return a >= 0
def moves(a, b):
    yield Sum((a, 1), Sum(Sum(), (2, b)))
    yield Sum((1, 1), (-1, 0))
    yield Sum()
    yield [0, 0]";
    assert_eq!(options_at(source, &[5, 6]), "5, 1 + 2, 6 |  | 0, 0");
}

#[test]
fn a_bare_return_is_no_moves() {
    let source = "def moves(n):\n if n == 0: return\n return {n - 1}";
    assert_eq!([options_at(source, &[0]), options_at(source, &[4])], ["", "3"]);
}

#[test]
fn a_verdict_ends_the_game() {
    let source = "def terminal(n): return 'draw' if n == 3 else None\ndef moves(n): yield n + 1";
    let verdict = |n| load(source).unwrap().verdict(&at(&[n]), &Budget::default()).unwrap();
    assert_eq!([verdict(3), verdict(2)], [Some(Outcome::Draw), None]);
    assert_eq!([options_at(source, &[3]), options_at(source, &[2])], ["", "3"]);
}

#[test]
fn positions_survive_the_round_trip() {
    let value = "(None, True, 239, 240, -1, -9223372036854775808, 9223372036854775808, 0.5, 'é', \
                 ((),), frozenset({-1, 8, 300}), frozenset({1, 'a', (2,)}))";
    let source = format!("def moves(p): yield p\ndef start(a, b): return {value}");
    let (rules, budget) = (load(&source).unwrap(), Budget::default());
    let position = rules.start(&[int(0), int(0)], &budget).unwrap();
    assert_eq!(options(&rules, &position, &budget).unwrap(), value);
    assert_eq!(Position::from_arguments(&position.arguments()), position);
    let set = |numbers: &[i64]| [Datum::Set(numbers.iter().copied().map(int).collect())];
    assert_eq!(Position::from_arguments(&set(&[8, 0, 8])), Position::from_arguments(&set(&[0, 8])));
}

#[test]
fn endless_moves_and_positions_stop_when_asked() {
    let source =
        "from itertools import count\ndef moves(n): return count()\npositions = lambda: count(7)";
    let (rules, budget, mut seen) = (load(source).unwrap(), Budget::default(), Vec::new());
    assert!(!finished(rules.options(&at(&[0]), &budget, &mut |_| Err(Halt::Enough))).unwrap());
    let flow = rules.positions(&budget, &mut |position| {
        seen.push(position);
        if seen.len() == 2 { Err(Halt::Enough) } else { Ok(()) }
    });
    assert!(!finished(flow).unwrap());
    assert_eq!(seen, [at(&[7]), at(&[8])]);
}

#[test]
fn a_visitor_may_expand_other_positions() {
    let plain = "def moves(n):\n for k in range(n): yield k";
    let scratch =
        "last = [0]\ndef moves(n):\n last[0] = n\n for k in range(n): yield last[0] - n + k";
    for source in [plain, scratch] {
        let (rules, budget, mut seen) = (load(source).unwrap(), Budget::default(), Vec::new());
        let flow = rules.options(&at(&[3]), &budget, &mut |parts| {
            seen.push(options(&rules, &parts[0], &budget)?);
            Ok(())
        });
        assert!(finished(flow).unwrap());
        assert_eq!(seen, ["", "0", "0 | 1"]);
    }
}

#[test]
fn parameters_apply_before_later_lines_in_every_thread() {
    let source = "L, R = 3, 10**2\nTOP = L + 1\nMISERE = True\ndef moves(n): return [L, R, TOP]";
    let rules = RuleFile::load("rules.py", source, &[("L".into(), 7.into())], &Budget::default());
    let rules = rules.unwrap();
    assert_eq!(rules.parameters(), [("L".into(), BigInt::from(7)), ("R".into(), 100.into())]);
    assert!(rules.is_misere());
    let found = std::thread::spawn(move || options(&rules, &at(&[0]), &Budget::default()));
    assert_eq!(found.join().unwrap().unwrap(), "7 | 100 | 8");
}

#[test]
fn editors_habits_are_tolerated() {
    let source = "\u{feff}# 石子\r\ndef moves(n):\r\tyield '''a\r\nb'''\r\n";
    assert_eq!(options_at(source, &[0]), r"'a\nb'");
}

#[test]
fn the_grundy_module_computes() {
    let source = "from grundy import *
def least(a, b):
    seen = {nim_mul(x, b) ^ nim_mul(a, y) ^ nim_mul(x, y) for x in range(a) for y in range(b)}
    return min(set(range(len(seen) + 1)) - seen)
def moves(n):
    yield all(nim_mul(a, b) == least(a, b) for a in range(20) for b in range(20))
    yield nim_mul(2**64, 2**64) == 3 * 2**63, xor([1, 2, 7]), v2(-24)
    yield tuple(factors(2**70 * 9 * 101)[69:]), tuple(factors(1)), tuple(zeckendorf(100))";
    assert_eq!(options_at(source, &[0]), "True | (True, 4, 3) | ((2, 3, 3, 101), (), (89, 8, 3))");
}

#[test]
fn constants_show_the_globals() {
    let source = "import math\nfrom functools import cache\nTABLE = [(1, None), {8, 1}, 0.5]
@cache\ndef moves(n, k=2): return range(n)";
    let rules = load(source).unwrap();
    let constant = |name| {
        let index = rules.program().globals.iter().position(|global| global == name).unwrap();
        rules.constant(index, &Budget::default())
    };
    use Constant::*;
    let table = vec![Tuple(vec![Int(1), None]), Set(vec![Int(8), Int(1)]), Other];
    assert_eq!(constant("TABLE"), List(table));
    assert_eq!(
        constant("moves"),
        Function { index: 1, defaults: vec![(1, Int(2))], is_cached: true }
    );
    assert_eq!(
        [constant("range"), constant("math")],
        [Builtin("range".into()), Module("math".into())]
    );
}
