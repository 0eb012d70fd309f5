//! The prover's reading of Python against the interpreter, which it consults at every use.

use std::sync::Arc;

use fastrand::Rng;
use grundy_core::Budget;
use grundy_rules::RuleFile;

use super::random::{count, filled};
use super::{prover, tuples};

const HELPERS: &str = "K = 2
STEPS = [1, K]
def put(s, i, x):
    s[i] = x
    return s
def lower(x):
    for k in range(x):
        yield k
def moves(h):
    out, s, t = [], list(h), [1]
";
const LOOPS: [&str; 9] = [
    "for i, x in enumerate(«h|s|h[1:]|sorted(h)|h, 1»):",
    "for i in range(«len(h)|1, len(h)|len(s) - 1|len(h) - 1, -1, -1|0, len(h), 2»):\n x = «h[i]|s[i]|h[-1 - i]|h[i - 1]»",
    "for x in «set(h)|h|reversed(s)|filter(None, h)|h[::2]»:\n i = «0|-1|h.index(x)»",
    "if h:\n i = «0|-1|h.index(max(h))|len(h) // 2|h.index(min(h))»\n x = h[i]",
    "if len(s) > 1:\n s.sort(«|reverse=True»)\n i = «0|-1»\n x = s[i]",
    "if any(h):\n i = next(j for j, y in enumerate(h) if y«| > 1»)\n x = h[i]",
    "for i, x in enumerate(h):\n if x «== 0|< 2|% 2»: continue",
    "for i, x in [(j, y) for j, y in enumerate(h) if y«| > j»]:",
    "if h:\n «x, *s|*s, x» = «h|sorted(h)»\n i = 0",
];
const AMOUNTS: &str = "«for k in range(x):|for k in «STEPS|{1, K}|lower(x)|t|range(x, 0, -2)|reversed(range(x))»:|for k in range(K + 3):\n if k > x: «break|continue»|if x:\n k = x // 2»";
const CHANGES: [&str; 20] = [
    "u = «list(h)|s[:]|s.copy()|s|[*s]|sorted(s)»",
    "u = «h[:i] + h[i + 1:]|h[i:]|h[:i]|h[1:-1]|h[::-1]|h[i:i + 2]|h[-2:]»\nu = list(u)",
    "u = [«y|y - 1|y // 2» for y in «u|h|s»«| if y| if y > 1| if y != x»]",
    "u = [«k if j == i else y|y + j % 2» for j, y in enumerate(u)]",
    "u[«i|0|-1|i - 1»] «=|-=|+=» k",
    "u.«append(k)|append(x)|insert(i, k)|extend(t)|insert(0, k)»",
    "u.«pop(i)|pop()|remove(x)|pop(0)|remove(max(u))»",
    "del u[i]",
    "u.«sort()|reverse()|sort(reverse=True)»",
    "u «+= [k]|= u + [k] * (k > 0)|= [k] + u»",
    "v = u\nv[«i|0»] = k",
    "u = put(«u|list(u)|s», i, k)",
    "u[0], u[-1] = u[-1], u[0]",
    "k = «sum(u)|len(u)|max(u, default=0)|u.count(0)|sum(u[1::2])|min(u)|int(all(u))|int(1 in u)|sum(y % K for y in u)»",
    "for y in u:\n k «+=|^=» y",
    "w = []\nfor y in u:\n if y«| > 1»: w.append(y)\nu = w",
    "g = (y + k for y in «t|u»)\n«pass|k += 1|t[0] = 2|list(g)»\nu = u + list(g)",
    "«t.append(1)|t[0] += 1|STEPS.append(3)|s.append(0)|t = [k]»",
    "s[i] -= k\nu = list(s)\n«s[i] += k|s[i] = x|pass»",
    "for y in u:\n if y > 1:\n  k = y\n  break«|\nelse:\n k = 0»",
];
const GIVEN: &str = "«tuple(u)|tuple(sorted(u))|(*u,)|tuple(y for y in u if y)»";

fn program(random: &mut Rng) -> String {
    let indented = |depth: usize, text: String| {
        String::from_iter(text.lines().map(|line| format!("{}{line}\n", " ".repeat(depth))))
    };
    let (mut text, is_generator) = (HELPERS.to_owned(), random.bool());
    for _ in 0..random.u8(1..=2) {
        let chosen = random.choice(LOOPS).unwrap();
        text += &indented(4, filled(random, chosen));
        text += &indented(5, filled(random, AMOUNTS));
        text += &indented(6, "u = list(s)".to_owned());
        for _ in 0..random.u8(1..=2) {
            let chosen = random.choice(CHANGES).unwrap();
            text += &indented(6, filled(random, chosen));
        }
        let given =
            if is_generator { format!("yield {GIVEN}") } else { format!("out.append({GIVEN})") };
        text += &indented(6, filled(random, &format!("{given}«|||\nu.append(1)»")));
    }
    text + if is_generator { "" } else { "    return out" }
}

/// Whether the rules can be read. The reading must agree with the interpreter.
fn is_read(rules: &str, is_ascending: Option<bool>) -> bool {
    let file = RuleFile::load("game.py", rules, &[], &Budget::default());
    let file = Arc::new(file.unwrap_or_else(|error| panic!("{rules}\n{error}")));
    let is_read = prover(&file).is_promising(&tuples(0, 0, is_ascending), &Budget::default());
    assert_eq!(file.difference(), None, "{rules}");
    is_read
}

#[test]
fn random_programs_are_read_rightly_or_not_at_all() {
    let count = count(30);
    let is_read = |seed: &u64| {
        is_read(&program(&mut Rng::with_seed(*seed)), Some(true).filter(|_| seed.is_multiple_of(2)))
    };
    let read = (0..count).filter(is_read).count() as u64;
    println!("{count} programs, {read} read");
    assert!(read > count / 4, "too few are read to test anything");
}

#[test]
fn terms_and_lists_that_keep_doubling_are_refused() {
    for step in ["x = x * x % (x + 1)", "x *= x + 1", "s = s + s", "s += s"] {
        let rules = format!(
            "def moves(h):\n x, s = len(h), [1]\n{} yield (x,)",
            format!(" {step}\n").repeat(60)
        );
        assert!(!is_read(&rules, None), "{step}");
    }
}

#[test]
fn state_that_outlives_a_call_or_a_round_is_refused() {
    let programs = [
        "SEEN = []\ndef moves(h):\n SEEN.append(1)\n return [h[1:]] if len(SEEN) < 10**6 and h else []",
        "def moves(h, *, seen=[]):\n seen.append(1)\n return [h[1:]] if len(seen) < 10**6 and h else []",
        "def make():\n seen = []\n def moves(h):\n  seen.append(1)\n  return [h[1:]] * (len(seen) < 10**6) if h else []\n return moves\nmoves = make()",
        "from functools import cache\n@cache\ndef box(): return [0]\ndef moves(h):\n box()[0] += 1\n return [h[1:]] if box()[0] < 10**6 and h else []",
        "from functools import cache\n@cache\ndef box(): return []\nbox().append(sum(range(100)))\ndef moves(h): return [h[1:]] if h and h[0] not in box() else []",
        "from functools import cache\n@cache\ndef moves(h): return [h[1:]] if h else []\nmoves((sum(range(100)),)).pop()",
        "from functools import cache\n@cache\ndef size(h): return len(h)\ndef moves(h): return [h[1:]] if h and (h[0] % 100 != 50 or size(list(h))) else []",
        "def moves(h):\n x = 0\n for x in (x + 1 for y in h):\n  if x >= 50: return\n if h: yield h[1:]",
        "from functools import cache\n@cache\ndef ask(f): return f()\ndef moves(h):\n k = 1\n f = lambda: k\n ask(f)\n k = 1 + (len(h) % 100 == 50)\n return [h[ask(f):]] if h else []",
        "STEPS = [1]\ndef positions():\n STEPS.append(2)\n return [(1,)]\ndef moves(h): return [h[k:] for k in STEPS if h]",
        "def moves(h):\n s = list(h)\n for i in range(len(h)):\n  s[i] = 0\n  yield tuple(s)",
        "def moves(h):\n s = list(h)\n if s:\n  yield s\n  s.pop()",
        "def moves(h):\n g = (k for k in range(3))\n for x in h:\n  for k in g: yield (k,)",
    ];
    for rules in programs {
        assert!(!is_read(rules, None), "{rules}");
    }
}

#[test]
fn a_cached_list_is_read_if_the_top_level_calls_nothing() {
    for decorator in ["cache", "functools.lru_cache(maxsize=None)"] {
        let rules = format!(
            "import functools\nfrom functools import cache\n@{decorator}\ndef moves(h): return [h[1:]] if h else []"
        );
        assert!(is_read(&rules, None), "{rules}");
    }
}
