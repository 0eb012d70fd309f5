//! What is left to the interpreter, and the line and the reason that are given for it.

use grundy_core::Budget;
use grundy_rules::integer::Shape;

use crate::load;

const CACHE: &str = "from functools import cache\n@cache\n";

#[test]
fn what_has_two_owners_is_not_compiled() {
    let (held, spent) = ("something else may hold", "comes from a cache");
    for (source, line, reason) in [
        ("def moves(n):\n a = []\n b = a\n a.append(0)\n return b", 4, held),
        ("def moves(n):\n a = [0]\n b = a\n b.append(1)\n return b", 4, held),
        ("ALL = []\ndef moves(n):\n out = ALL\n out += [0]\n return out", 4, held),
        (
            "def moves(a, b):\n out = []\n p = [a, b]\n out.append(p)\n p[0] = 0\n return out",
            5,
            held,
        ),
        (
            "def moves(n):\n s = [1, 2]\n def g(): yield from s\n for k in g():\n  yield k\n  s[1] = 3",
            6,
            held,
        ),
        (
            &format!(
                "{CACHE}def f(): return [0]\ndef moves(n):\n s = f()\n s[0] += 1\n yield s[0]"
            ),
            6,
            held,
        ),
        (&format!("{CACHE}def g(): yield 1\ndef moves(n): return [n - k for k in g()]"), 4, spent),
        (&format!("{CACHE}def moves(n): return (k for k in range(n))"), 3, spent),
        (
            &format!("{CACHE}def f(g): return g()\ndef moves(n): yield f(lambda: n)"),
            4,
            "a cache is given",
        ),
        ("def f(n): return (lambda: n), 1\ndef moves(n): yield f(n)[0]()", 1, "leaves the call"),
        (
            "def moves(n):\n g = (k for k in (1, 2))\n for _ in range(n): yield sum(g)",
            3,
            "more than once",
        ),
        (
            "K = 1\ndef start(a, b):\n global K\n if b: K = b\n return a\ndef moves(n): yield n % K",
            6,
            "`start`",
        ),
        (
            "S = [1]\ndef fill(): S.append(2)\ndef positions(): fill()\ndef moves(n): return S",
            4,
            "`positions`",
        ),
        ("def moves(n):\n yield 0\n yield len(str(n))", 3, "library function"),
    ] {
        let file = load(source);
        let shape = Shape::flat(file.arguments().len());
        let obstacle = file.why_not_compiled(&shape, &Budget::default()).expect(source);
        assert!(obstacle.line == line && obstacle.reason.contains(reason), "{obstacle}\n{source}");
        assert_eq!(file.difference(), None, "{source}");
    }
}

fn reason(source: &str) -> Option<&'static str> {
    let file = load(source);
    let reason = || file.why_not_compiled(&Shape::flat(1), &Budget::default()).map(|it| it.reason);
    let first = reason();
    // The comparison with the interpreter has filled the caches by now.
    assert_eq!(first, reason(), "{source}");
    assert_eq!(file.difference(), None, "{source}");
    first
}

#[test]
fn a_cache_that_the_top_level_filled_is_not_compiled() {
    let with = |top: &str| {
        let moves = "def moves(n): return [n - k for k in f(n) if k <= n]";
        reason(&format!("{CACHE}def f(n): return [K]\nK = 1\n{top}\n{moves}"))
    };
    for top in ["f(50)\nK = 2", "f(50).append(2)", "f(50)\nf = cache(f)"] {
        assert!(with(top).expect(top).contains("the top level has called"), "{top}");
    }
    for top in ["", "f(50)\nf.cache_clear()", "g = cache(abs)\ng(1)"] {
        assert_eq!(with(top), None, "{top}");
    }
    let top = "def positions(): f(50).append(2)";
    assert!(with(top).expect(top).contains("may change"));
    assert_eq!(with("def positions(): return [n for n in range(9) if f(n)]"), None);
}

#[test]
fn a_table_is_compiled_only_if_positions_plainly_just_reads_it() {
    let with = |rest: &str| {
        let moves = "def moves(n): return [n - k for k in T if k <= n]";
        reason(&format!("import bisect, itertools\nT = [1, 3]\n{moves}\n{rest}"))
    };
    for rest in [
        "def positions():\n box = T\n box[0] = 2",
        "def put(t): t[0] = 2\ndef positions(): put(T)",
        "def positions(): bisect.insort(T, 2)",
        "def positions(): max(T, []).pop()",
        "def positions(t=T): t.pop()",
        "U = T\ndef positions(): U.pop()",
        "U = {0: (T,)}\ndef positions(): U[0][0].pop()",
        "U = [T]\ndef positions():\n for t in U[:]: t += [2]",
        "add = T.append\ndef positions(): add(2)",
        "if T:\n def put(): T.pop()\ndef positions(): put()",
        "G = (T.pop() for _ in 'a')\ndef positions(): yield from G",
        "def len(t): t.pop()\ndef positions(): len(T)",
        "def start(a, b):\n if b: bisect.insort(T, b)\n return a",
    ] {
        assert!(with(rest).expect(rest).contains("may change"), "{rest}");
    }
    for rest in [
        "def positions(): return range(T[-1] + len(T) + max(T))",
        "def positions(): return (k for k in T if k + 1 not in T)",
        "def positions(): return [a + b for a, b in itertools.product(T, T)]",
        "def positions():\n t = T[:]\n t.pop()\n return t + T",
        "U = [0]\ndef positions(): U.append(T[0])",
    ] {
        assert_eq!(with(rest), None, "{rest}");
    }
}

#[test]
fn the_line_that_is_no_heap_game_is_named() {
    let why = |source: &str| load(source).why_not_a_heap_game(&Budget::default());
    assert_eq!(why("def moves(n): return range(n)"), None);
    assert_eq!(
        why("def moves(n):\n if n: yield n - 1\n if n % 2: yield 0").unwrap().to_string(),
        "on line 3, this is more than one `for` loop with linear conditions on the heap: \
         `if n % 2: yield 0`"
    );
    for (source, line, reason) in [
        ("\ndef moves(a, b): yield b, a", 2, "not one heap"),
        (
            "def moves(n):\n if n: yield n - 1\n if n > 9: yield n - 2",
            3,
            "whenever the heap allows",
        ),
        ("def moves(n): yield n - 1\ndef legal(n):\n return n > 0", 3, "`legal`"),
        ("def moves(n):\n yield int(str(n))", 2, "library function"),
    ] {
        let obstacle = why(source).unwrap();
        assert!(obstacle.line == line && obstacle.reason.contains(reason), "{obstacle}");
    }
}
