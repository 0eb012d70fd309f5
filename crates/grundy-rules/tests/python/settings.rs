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
        if let fault @ Err(_) = file.typed(&[int(9)], &Budget::default()) {
            assert_fault(fault, "`start` changes");
        } else {
            assert!(["append", "insort", "takes", "MEMO"].iter().any(|it| body.contains(it)));
        }
        assert_eq!(elsewhere(), moves, "{body}");
        assert!(started(&file, 9, 3).is_ok(), "{body}");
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
        for (n, k) in [(9, 3), (7, 5), (10i64.pow(12), 2)] {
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
fn legal_and_terminal_may_fill_what_moves_reads() {
    for (name, answer) in [("legal", "True"), ("terminal", "None")] {
        let file = load(&format!(
            "NEXT, CALLS = {{}}, 0
def {name}(n):
 global CALLS
 CALLS += 1
 NEXT[n] = [n - 1, n - 3]
 return {answer}
def moves(n): return NEXT[n] if CALLS < 10**9 else []"
        ));
        let (file, budget) = (file.unwrap(), Budget::default());
        assert!(file.is_legal(&at(&[9]), &budget).unwrap());
        assert_eq!(options(&file, &at(&[9]), &budget).unwrap(), "8 | 6");
    }
}

#[test]
fn legal_does_not_pay_for_the_size_of_a_table() {
    let file = load(
        "T = [1] * 100000
def first(items):
 total = 0
 total += items[0]
 return total
def legal(n): return n >= first(T)
def moves(n): return [n - T[0]]",
    );
    let budget = Budget::default().with_memory(1 << 20);
    assert_eq!(options(&file.unwrap(), &at(&[9]), &budget).unwrap(), "8");
}

const SQUARES: &str = "SQUARES = []
def moves(n): return [n - s for s in SQUARES if s <= n]
";

fn options_elsewhere(file: &RuleFile, n: i64) -> String {
    let work = || options(file, &at(&[n]), &Budget::default()).unwrap();
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

#[test]
fn start_may_grow_a_table_that_the_rules_only_read() {
    for body in [
        "while (len(SQUARES) + 1)**2 <= n + k: SQUARES.append((len(SQUARES) + 1)**2)",
        "SQUARES[:] = [i * i for i in range(1, n + k + 1) if i * i <= n + k]",
    ] {
        let file = load(&format!("{SQUARES}def start(n, k):\n {body}\n return n + k")).unwrap();
        for (n, k, moves) in
            [(2, 1, "2"), (5, 5, "9 | 6 | 1"), (2, 2, "3 | 0"), (8, 8, "15 | 12 | 7 | 0")]
        {
            assert_eq!(started(&file, n, k).unwrap(), moves, "{body}");
            assert_eq!(options_elsewhere(&file, n + k), moves, "{body}");
        }
    }
}

#[test]
fn positions_may_grow_a_table_that_the_rules_only_read() {
    let file = load(&format!(
        "{SQUARES}def positions():
 for n in range(1, 4):
  SQUARES.append(n * n)
  yield n * n"
    ));
    let (file, budget, mut all) = (file.unwrap(), Budget::default(), Vec::new());
    let keep = &mut |position| {
        all.push(options(&file, &position, &budget)?);
        Ok(())
    };
    finished(file.positions(&budget, keep)).unwrap();
    assert_eq!(all, ["0", "3 | 0", "8 | 5 | 0"]);
    assert_eq!(options_elsewhere(&file, 9), "8 | 5 | 0");
}

#[test]
fn an_addition_that_alters_earlier_play_is_a_fault() {
    let source = "BARRED = set()
def start(n, k):
 BARRED.add(k)
 return n
def moves(n): return [m for m in (n - 1, n - 2) if m >= 0 and m not in BARRED]";
    let file = load(source).unwrap();
    assert_eq!(started(&file, 5000, 3).unwrap(), "4999 | 4998");
    assert_fault(started(&file, 5000, 5), "line 3: `start` changes `BARRED`");
    assert_eq!(started(&file, 6, 3).unwrap(), "5 | 4");

    let file = load(source).unwrap();
    for k in 100..400 {
        assert_eq!(started(&file, 9, k).unwrap(), "8 | 7");
    }
    assert_fault(started(&file, 9, 8), "`start` changes `BARRED`");
}

#[test]
fn a_memo_that_start_shares_with_the_rules_is_kept_between_calls() {
    let file = load(
        "MEMO = {}
def half(n): return MEMO.setdefault(n, n // 2)
def moves(n): return [half(n)] if n > 1 else []
def start(n, k):
 half(n)
 return len(MEMO)",
    );
    let (file, budget) = (file.unwrap(), Budget::default());
    for n in 1..300 {
        assert_eq!(file.start(&[int(n), int(0)], &budget).unwrap(), at(&[n]));
    }
}

#[test]
fn the_rules_see_what_start_cached_under_a_passing_global() {
    let file = load(
        "from functools import cache
K = 1
@cache
def below(n): return tuple(range(n - K, n))
def moves(n): return below(n)
def start(n, k):
 global K
 K = k
 below(n)
 K = 1
 return n",
    );
    let file = file.unwrap();
    assert_eq!(started(&file, 9, 2).unwrap(), "7 | 8");
    assert_eq!(options_elsewhere(&file, 9), "7 | 8");
}

#[test]
fn the_fault_allows_for_positions_that_a_guess_tried() {
    let file = with_start("T[0] = k");
    started(&file, 9, 3).unwrap();
    assert_fault(file.typed(&[int(9)], &Budget::default()), "guessing, which tries other");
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
