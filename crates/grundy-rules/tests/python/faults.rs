//! Refusals, faults and limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use grundy_core::{Budget, Stop};
use grundy_rules::RuleFile;

use crate::games::{at, load, options};

#[track_caller]
pub fn assert_fault<T: std::fmt::Debug>(result: Result<T, Stop>, expected: &str) {
    match result {
        Err(Stop::Fault(fault)) => assert!(fault.to_string().contains(expected), "{fault}"),
        other => panic!("expected a fault with {expected:?}, got {other:?}"),
    }
}

/// Runs `body` as the body of `moves(n)`.
fn run(body: &str, budget: &Budget) -> Result<String, Stop> {
    let source = format!(
        "from itertools import *\nfrom functools import *\nfrom grundy import *\nimport math
def moves(n):\n {}\n yield 0",
        body.replace('\n', "\n ")
    );
    options(&load(&source)?, &at(&[5]), budget)
}

#[test]
fn what_is_outside_the_subset_is_refused_with_its_line() {
    for (source, expected) in [
        ("class A: pass", "`class`"),
        ("try: pass\nfinally: pass", "`try`"),
        ("with 1: pass", "`with`"),
        ("async def g(): pass", "`async`"),
        ("def g(**k): pass", "a `**` parameter"),
        ("def g(): x = yield", "`yield` inside"),
        ("import os", "the module `os`"),
        ("from math import erf", "`math.erf`"),
        ("import math; g = lambda: math.erf", "`math.erf`"),
        ("def g(): open('x')", "`open`"),
        ("def g(): return ().__class__", "`.__class__`"),
        ("def g(): return gcd(1, 2)", "NameError: name 'gcd'"),
        ("x = 1j", "a complex number"),
        (r"x = '\ud800'", "a surrogate"),
        ("def g(:", "SyntaxError"),
        ("break", "SyntaxError"),
        ("def g(): nonlocal x", "SyntaxError"),
        ("def g(a, a): pass", "SyntaxError"),
        ("a, *b, *c = 1, 2", "SyntaxError"),
    ] {
        let source = format!("def moves(n):\n {}\n yield n", source.replace('\n', "\n "));
        assert_fault(load(&source), &format!("rules.py, line 2: {expected}"));
        let is_valid = !expected.contains("Error");
        assert_eq!(load(&source).unwrap_err().to_string().contains("`--python`"), is_valid);
    }
}

#[test]
fn rules_that_do_not_fit_are_refused() {
    for (source, expected) in [
        ("", "no function `moves`"),
        ("moves = 3", "must be a `def`"),
        ("def moves(*p): yield p", "must name each"),
        ("def moves(n): [n - 1]", "neither yields nor returns"),
        ("import functools\n@functools.cache\ndef moves(n): yield n", "generator under a cache"),
        ("def moves(a, b): yield a, b\ndef legal(p): return 1", "what `moves` takes: a, b"),
        ("def moves(n): yield n\ndef terminal(a, b): pass", "what `moves` takes: n"),
        ("def moves(n): yield n\ndef legal(n): yield n > 0", "not yield"),
        ("def moves(n): yield n\ndef start(k): return k", "line 2: `start` takes as many"),
        ("def moves(n): yield n\nMISERE = 'no'", "True or False"),
    ] {
        assert_fault(load(source), expected);
    }
    let source = "M, K = 1, 2\nROW = [1]\ndef moves(n): yield n";
    let with =
        |name: &str| RuleFile::load("r.py", source, &[(name.into(), 1.into())], &Budget::default());
    assert_fault(with("N"), "the parameters are M, K");
    assert_fault(with("ROW"), "its type is list");
}

#[test]
fn a_fault_shows_its_place_and_its_position() {
    let rules = load("def moves(a, b):\n    yield a // b, b\n").unwrap();
    let expected = "\
rules.py, line 2: ZeroDivisionError: integer division or modulo by zero
  |
2 |     yield a // b, b
  |           ^^^^^^
  |
  = note: while expanding the position 7, 0";
    assert_eq!(
        options(&rules, &at(&[7, 0]), &Budget::default()).unwrap_err().to_string(),
        expected
    );
}

#[test]
fn malformed_moves_are_faults() {
    let budget = Budget::default();
    assert_fault(run("yield [n]", &budget), "line 6: a position cannot be or hold a list");
    assert_fault(run("yield (1, frozenset([len]))", &budget), "cannot be or hold a builtin");
    for (source, expected) in [
        ("def moves(a, b): yield 1, 2, 3", "a tuple of 2 values (a, b), but this is (1, 2, 3)"),
        ("def moves(a, b): return a - 1, b", "but this is 0"),
        ("def moves(a, b): return 5", "not iterable"),
        ("kept = iter([])\ndef moves(a, b): return kept", "kept elsewhere"),
        ("def moves(a, b): yield a, b\ndef terminal(a, b): return 'lose'", "returned 'lose'"),
        (
            "import grundy\ndef moves(a, b): yield grundy.Sum()\ndef terminal(a, b): pass",
            "cannot split",
        ),
    ] {
        assert_fault(options(&load(source).unwrap(), &at(&[1, 1]), &budget), expected);
    }
}

#[test]
fn what_cpython_leaves_to_chance_is_a_fault() {
    let budget = Budget::default();
    assert_fault(run("n * 1000 is 5000", &budget), "use `==`");
    for cache in ["cache", "lru_cache(4)"] {
        let body = format!("g = {cache}(lambda: (k for k in (1, 2)))\nsum(g())\nsum(g())");
        assert_fault(run(&body, &budget), "the same iterator a second time");
    }
    assert_fault(run("{}.keys() == set()", &budget), "not supported");
    assert_fault(run("sorted({v} for v in range(70))", &budget), "partly ordered");
}

#[test]
fn what_python_can_do_is_never_called_an_error() {
    for body in [
        "anext",
        "ValueError",
        "__file__",
        "deque().insert(0, 1)",
        "del deque([1])[0]",
        "deque() + deque()",
        "Counter.update",
        "Counter() <= Counter()",
        "{}.keys() & {1}",
        "iter(int, 1)",
        "str(b'a', 'ascii')",
        "b'a b'.split()",
        "b'%d' % 1",
        "isinstance(n, typing.Iterable)",
        "isinstance(n, int | str)",
        "isinstance(n, enumerate)",
        "typing.NewType('Heap', int)",
        "namedtuple('Local', 'a b')",
        "yield b'ab'",
    ] {
        let body =
            format!("import typing\nfrom collections import Counter, deque, namedtuple\n{body}");
        let text = run(&body, &Budget::default()).unwrap_err().to_string();
        let title = text.lines().next().unwrap();
        assert!(
            title.ends_with("not supported in rule files") && text.contains("--python"),
            "{text}"
        );
    }
}

#[test]
fn deep_source_is_refused() {
    for repeats in [600, 40_000] {
        for (before, after) in
            [("[", "]"), ("1+", ""), ("-", ""), ("lambda a,b:", ""), ("", "()"), ("1 or ", "")]
        {
            let source = format!("moves = {}1{}", before.repeat(repeats), after.repeat(repeats));
            assert_fault(load(&source), "nested more than");
        }
        assert_fault(
            load(&format!("if 0: moves = 1\n{}", "elif 0: 1\n".repeat(repeats))),
            "nested more than",
        );
    }
    let chains = format!("moves = {}1{}", "(".repeat(100), ("+1".repeat(4000) + ")").repeat(100));
    assert_fault(load(&chains), "nested more than");
    assert_fault(load(&"#".repeat(2 << 20)), "at most 1 MiB");
    assert_eq!(
        run(&format!("yield {}n", "n+".repeat(480)), &Budget::default()).unwrap(),
        "2405 | 0"
    );
    let table = format!("yield len([{}])", "(-1, n),".repeat(20_000));
    assert_eq!(run(&table, &Budget::default()).unwrap(), "20000 | 0");
}

#[test]
fn deep_recursion_and_deep_values_never_overflow_the_stack() {
    let nested = "a = b = ()\nfor _ in range(300_000): a, b = (a,), (b,)\n";
    for body in [
        "g = lambda: g()\ng()",
        "g = cache(lambda v: sorted(map(g, [v + 1])))\ng(0)",
        "list(moves(n))",
        "it = [1]\nfor _ in range(300_000): it = map(abs, it)\nlist(it)",
        "g = abs\nfor _ in range(300_000): g = partial(g)\ng(1)",
        "s = 1\nfor _ in range(300_000): s = Sum(s)\nyield s",
        "a, b = [], []\na.append(a); b.append(b)\na == b",
        &format!("{nested}a < b"),
        &format!("{nested}hash(a)"),
        &format!("{nested}repr(a)"),
    ] {
        assert_fault(run(body, &Budget::default()), "RecursionError");
    }
    assert_fault(run(&format!("{nested}yield a"), &Budget::default()), "nest at most 200");
}

#[test]
fn huge_values_are_refused() {
    let budget = Budget::default().with_memory(20 << 20);
    for (body, expected) in [
        ("10**10**10", "at most 2097152 bits"),
        ("1 << 10**12", "at most 2097152 bits"),
        ("while True: n *= n", "at most 2097152 bits"),
        ("str(10**5000)", "4300 digits"),
        ("[0] * 10**12", "MemoryError"),
        ("list(range(10**30))", "MemoryError"),
        ("f'{n:999999999999}'", "MemoryError"),
        ("product('ab', repeat=10**12)", "MemoryError"),
        ("t = 0\nfor _ in range(99): t = t, t\nyield t", "at most 1 MiB"),
    ] {
        assert_fault(run(body, &budget), expected);
    }
    for body in [
        "list(count())",
        "set(count())",
        "{v: v for v in count()}",
        "a = []\nwhile True: a.append([0] * 1000)",
        "a = [1 << 10**6 + v for v in range(9999)]",
        "s = 'a'\nwhile True: s += s",
        "t = ()\nwhile True: t = (t,)",
        "t = 0\nfor _ in range(99): t = t, t\nrepr(t)",
        "s = 0\nfor _ in range(99): s = Sum(s, s)\nyield s",
    ] {
        assert!(matches!(run(body, &budget), Err(Stop::Memory)), "{body}");
    }
}

#[test]
fn iterators_and_the_stack_count_as_memory() {
    // Each stays within its limit if only the values are counted.
    for (body, mebibytes) in [
        ("wide = [()] * 1000\nkept = [zip(*wide) for _ in range(500)]", 4),
        ("kept = [product('ab', repeat=10_000) for _ in range(200)]", 4),
        ("kept = [groupby(()) for _ in range(30_000)]", 8),
        ("it = [1]\nfor _ in range(90_000): it = filter(None, it)\nlist(it)", 24),
    ] {
        let budget = Budget::default().with_memory(mebibytes << 20);
        assert!(matches!(run(body, &budget), Err(Stop::Memory)), "{body}");
    }
}

#[test]
fn long_work_in_few_calls_hears_the_budget() {
    let long = "big = 1 << 200_000\nwide = range(1, big, (1 << 100_000) - 1)\ntwin = wide[:]";
    for work in [
        "big in wide",
        "wide[1]",
        "wide[1:]",
        "wide == twin",
        "hash(wide)",
        "reversed(wide)",
        "math.log(big)",
    ] {
        let checks = Arc::new(AtomicU64::new(0));
        let count = |rounds: usize| {
            let own = checks.clone();
            let clock = move || Duration::from_nanos(own.fetch_add(1, Relaxed));
            let budget = Budget::default().with_time(Duration::from_secs(1), clock);
            run(&format!("{long}\nfor _ in range({rounds}): {work}"), &budget).unwrap();
            checks.swap(0, Relaxed)
        };
        assert!(count(300) > count(0) + 10, "{work}");
    }
}

#[test]
fn recursive_helpers_are_freed() {
    let body = "def outer():
 ballast = [0] * 1000
 @cache
 def inner(v): return inner(v - 1) if v else ballast
 return inner(2)
for _ in range(20_000): outer()";
    assert_eq!(run(body, &Budget::default().with_memory(20 << 20)).unwrap(), "0");
}

#[test]
fn endless_work_hears_the_budget() {
    for body in [
        "while True: pass",
        "while True: continue",
        "sum(count())",
        "-1 in count()",
        "t = 0\nfor _ in range(99): t = t, t\nhash(t)",
        "factors(2**127 - 1)",
        "math.factorial(10**9)",
        "pow(3, 10**9999, 10**9999 + 1)",
    ] {
        let checks = AtomicU64::new(0);
        let clock = move || Duration::from_secs(checks.fetch_add(1, Relaxed));
        let budget = Budget::default().with_time(Duration::from_secs(20), clock);
        assert!(matches!(run(body, &budget), Err(Stop::Time)), "{body}");
    }
}

#[test]
fn a_ration_counts_the_interpreters_steps() {
    let within = |steps| {
        Budget::default().ration(steps, |budget| run("for _ in range(400_000): pass", budget))
    };
    assert_eq!(within(50_000).unwrap(), None);
    assert_eq!(within(1_000_000).unwrap().as_deref(), Some("0"));
}

#[test]
fn only_a_deadline_lifts_the_step_limit() {
    // Each turn counts as about 4,000 steps, yet is quick.
    let body = "text = 'a' * 64_000\nfor _ in range(60_000): text.startswith('a')";
    let Err(Stop::Endless(text)) = run(body, &Budget::default()) else { panic!("it ended") };
    for part in ["line 7", "position 5", "a time limit replaces this limit"] {
        assert!(text.contains(part), "{text}");
    }
    let patient = Budget::default().with_time(Duration::from_secs(1), || Duration::ZERO);
    assert_eq!(run(body, &patient).unwrap(), "0");
}

#[test]
fn a_call_cut_short_leaves_no_half_filled_table() {
    let source = "table = []
def moves(n):
    if not table:
        table.append(1)
        table.append(2 // n)
    return table";
    let (rules, budget) = (load(source).unwrap(), Budget::default());
    assert_fault(options(&rules, &at(&[0]), &budget), "ZeroDivisionError");
    assert_eq!(options(&rules, &at(&[1]), &budget).unwrap(), "1 | 2");
}
