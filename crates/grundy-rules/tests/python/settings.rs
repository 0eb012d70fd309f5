//! Functions other than `moves` that change the globals.

use grundy_core::{Budget, Stop, finished};
use grundy_rules::RuleFile;

use crate::faults::assert_fault;
use crate::games::{at, int, load, options};

/// `body` is that of `start(n, k)`, from line 16.
fn with_start(body: &str) -> RuleFile {
    let source = format!(
        "import bisect, functools
K, T, MEMO, OTHER, CALLS, TAKES = 1, [1], {{}}, [], 0, set(); SAME = T
def put(t, k): t[0] = k
def size(n):
 global CALLS; CALLS += 1
 return MEMO.setdefault(n, n)
def takes(k=0):
 if k: TAKES.add(k)
 return TAKES
@functools.cache
def row(n): return []
def moves(n): return [size(n) - k for k in [*T, *takes(), *row(0), rule()]]
def legal(n): return n >= K
rule = lambda: 1
def start(n, k):\n {body}\n return n"
    );
    load(&source).unwrap()
}

fn started(file: &RuleFile, n: i64, k: i64) -> Result<String, Stop> {
    let budget = Budget::default();
    options(file, &file.start(&[int(n), int(k)], &budget)?, &budget)
}

#[test]
fn the_first_setting_holds_in_every_thread_and_another_is_a_fault() {
    for (body, line, name, moves) in [
        ("T[0] = k", 16, "T", "6 | 8"),
        ("global K\n if k > 1: K = 3 * k", 17, "K", ""),
        ("box = T\n if k: box.append(k)", 16, "T", "8 | 6 | 8"),
        ("if k: SAME[0] += k", 16, "T", "5 | 8"),
        ("for _ in 'a': bisect.insort(T, k)", 16, "T", "8 | 6 | 8"),
        ("k and put(T, k)", 16, "T", "6 | 8"),
        ("takes(k)", 8, "TAKES", "8 | 6 | 8"),
        ("MEMO[9] = k", 16, "MEMO", "2 | 2"),
        ("row(0).append(k)", 16, "row", "8 | 6 | 8"),
        ("global rule\n rule = lambda: k", 17, "rule", "8 | 6"),
        ("global rule, OTHER\n rule = lambda: OTHER\n OTHER = k", 18, "OTHER", "8 | 6"),
    ] {
        let file = with_start(body);
        assert_eq!(started(&file, 9, 3).unwrap(), moves, "{body}");
        let elsewhere = || options(&file, &at(&[9]), &Budget::default()).unwrap();
        assert_eq!(std::thread::scope(|scope| scope.spawn(elsewhere).join().unwrap()), moves);
        assert_fault(started(&file, 9, 2), &format!("line {line}: `start` changes `{name}`"));
        assert_fault(file.typed(&[int(9)], &Budget::default()), "`start` changes");
        assert_eq!(started(&file, 9, 3).unwrap(), moves, "{body}");
    }
}

#[test]
fn a_setting_cannot_follow_answers_without_one() {
    let file = with_start("if k > 1: T[0] = k");
    assert_eq!(options(&file, &at(&[9]), &Budget::default()).unwrap(), "8 | 8");
    assert_eq!(started(&file, 9, 1).unwrap(), "8 | 8");
    assert_fault(started(&file, 9, 2), "`start` changes `T`");
}

#[test]
fn a_setting_that_tells_only_far_into_play_is_a_fault() {
    let file = with_start("global K\n K = k");
    assert_eq!(started(&file, 5000, 2).unwrap(), "4999 | 4999");
    assert_fault(started(&file, 5000, 3), "`start` changes `K`");
}

#[test]
fn counters_memos_and_changes_that_alter_no_move_are_fine() {
    for body in [
        "OTHER.append(k)",
        "global CALLS\n CALLS += k",
        "for i in range(k): size(n + i)",
        "row(k)",
        "box = T[:]\n put(box, k)",
        "box = T\n if k: box = [0]\n box[0] = k",
        "T.append(k)\n T.pop()",
    ] {
        let file = with_start(body);
        for (n, k) in [(9, 3), (10i64.pow(12), 2), (7, 5)] {
            assert_eq!(started(&file, n, k).unwrap(), format!("{0} | {0}", n - 1), "{body}");
        }
    }
    let regrown = load(
        "HALVES = []
def halves(n):
 global HALVES
 if n >= len(HALVES): HALVES = [i // 2 for i in range(n, -1, -1)]
 return HALVES
def moves(n): return [halves(n)[-1 - n]] if n else []
def start(n, k): return n + 0 * len(halves(k))",
    );
    let regrown = regrown.unwrap();
    assert_eq!([20, 50].map(|k| started(&regrown, 9, k).unwrap()), ["4", "4"]);
}

#[test]
fn positions_may_make_one_setting() {
    let listed = |amounts: &str| {
        let file = load(&format!(
            "K = 1
def positions():
 global K
 for K in {amounts}: yield 9
def moves(n): return [n - K] if n >= K else []"
        ))?;
        let (budget, mut all) = (Budget::default(), Vec::new());
        let keep = &mut |position| {
            all.push(options(&file, &position, &budget)?);
            Ok(())
        };
        finished(file.positions(&budget, keep)).map(|_| all)
    };
    assert_eq!(listed("3, 3").unwrap(), ["6", "6"]);
    assert_fault(listed("3, 4"), "line 4: `positions` changes `K`");
    assert_fault(listed("1, 4"), "line 4: `positions` changes `K`");
}

#[test]
fn legal_and_terminal_may_hand_nothing_to_moves() {
    for (name, answer) in [("legal", "True"), ("terminal", "None")] {
        let moves_at = |change: &str, n| {
            let source = format!(
                "T, MEMO, SEEN = [1], {{}}, []
def size(n): return MEMO.setdefault(n, n)
def moves(n): return [size(n) - T[0], size(n) - 2]
def {name}(n):
 if n > 5: {change}
 return {answer}"
            );
            options(&load(&source)?, &at(&[n]), &Budget::default())
        };
        assert_eq!(moves_at("T[0] = 3", 4).unwrap(), "3 | 2");
        assert_fault(moves_at("T[0] = 3", 9), &format!("line 5: `{name}` changes `T`"));
        for change in ["size(n)", "SEEN.append(n)", "T[0] = 1"] {
            assert_eq!(moves_at(change, 9).unwrap(), "8 | 7", "{change}");
        }
    }
}

#[test]
fn legal_may_fill_a_cache_that_moves_only_reads() {
    let file = load(
        "from functools import cache
@cache
def below(n): return [n - 1]
def moves(n): yield from below(n)
def legal(n):
 n += len(below(n))
 return n > 0",
    );
    assert_eq!(options(&file.unwrap(), &at(&[9]), &Budget::default()).unwrap(), "8");
}
