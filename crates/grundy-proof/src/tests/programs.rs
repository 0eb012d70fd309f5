//! Random rule files over two integers that alias, change, capture, defer and cache their values.
//! Their arithmetic is plain enough for the prover, and their loops all end soon.

use fastrand::Rng;

const PRELUDE: &str = "\
from functools import cache, lru_cache
from grundy import Sum
STEPS = [1, 2]
KNOWN = [(0, 1)]
def same(v):
    return v
def lowered(v):
    w = list(v)
    w[0] -= 1
    return w
def clear(v):
    v[1] = 0
    return 1
def each(v):
    yield from v
def twice(v):
    yield v
    v[0] += 1
    yield v
def counted(seen=[0]):
    seen[0] += 1
    return seen[0] % 3
def adder(v):
    add = lambda k: k + v
    if v > 3:
        return add, 0
    v = 1
    return add, 1
def adders(v):
    for j in range(3):
        yield lambda k: k + j + v
def below(u, v):
    return [(u - k, v) for k in (1, 2)]
def later(v):
    return ((k, 0) for k in v)
@cache
def half(v):
    return v // 2
@cache
def pair(v):
    return [v, 1]
@cache
def fixed(v):
    return [(v, 2)]
@lru_cache(maxsize=None)
def amounts(top):
    for k in range(1, top):
        yield k
@cache
def applied(f):
    return f(1)
";

/// In a template, each of these marks stands for one of the templates beside it. `~` is what
/// yields or appends an option, `F` a closure and `G` an iterator.
const MARKS: [(char, &[&str]); 5] = [
    (
        '#',
        &[
            "a",
            "b",
            "x",
            "y",
            "x",
            "y",
            "1",
            "2",
            "$[0]",
            "$[1]",
            "$[# % 2]",
            "(# + #)",
            "(# - 1)",
            "(# % 3)",
            "min(#, #)",
            "half(#)",
            "sum(@)",
            "F(#)",
            "(# if ? else #)",
        ],
    ),
    ('?', &["# < #", "# % 2 == 0", "# > 2", "a > b", "# in @", "any(k > # for k in @)"]),
    ('$', &["p", "q"]),
    (
        '@',
        &[
            "$",
            "$",
            "G",
            "G",
            "(1, 2)",
            "range(# % 3)",
            "range(# % 9, -2, -3)",
            "range(#, 7, 2)",
            "each($)",
            "reversed($)",
            "$[:]",
            "STEPS",
            "(k + # for k in @)",
            "[k + # for k in $]",
        ],
    ),
    (
        '&',
        &[
            "[#, #]",
            "[#, #]",
            "list($)",
            "$[::-1]",
            "$.copy()",
            "sorted($)",
            "lowered($)",
            "$",
            "$",
            "same($)",
            "pair(#)",
            "STEPS",
            "($ if ? else $)",
            "($ or $)",
            "[k + # for k in $]",
        ],
    ),
];

const PLAIN: &[&str] = &[
    "x = #",
    "y = #",
    "x, y = y, #",
    "x += 1",
    "~((#, #))",
    "~((#, #))",
    "~($)",
    "~(tuple($))",
    "~(Sum((#, y), (x, #)))",
    "$ = &",
    "$[0] = #",
    "$[1] -= 1",
    "$[# % 2] = #",
    "$.sort()",
    "r = list($); r[0] -= 1; ~(r)",
    "f = lambda k: k + x + $[0]",
    "f = lambda k, j=#: k + j",
    "g = (k + x for k in @)",
    "g = (k for k in (1, 2) if k <= y)",
    "g = each($)",
    "def h():\n    yield from $\n    yield x\ng = h()",
    "def h():\n    for k in range(2):\n        yield $[k] + y\ng = h()",
];

const RARE: &[&str] = &[
    "x = clear($)",
    "x = counted()",
    "x = sum(amounts(3))",
    "x = applied(F); y = applied(F)",
    "p, q = q, p",
    "p = q = &",
    "$ *= 1",
    "$ += []",
    "r = [$, $]; r[0][0] = #",
    "r = ($, 1); $[0] = #; x = r[0][0]",
    "r = zip($, $); $[0] = #; x = sum(j + k for j, k in r)",
    "r = enumerate($); $[1] = #; x = sum(j + k for j, k in r)",
    "f, x = adder(#)",
    "f = [lambda k: k + j for j in $][0]",
    "for f in adders(#):\n    if ?: break\nelse:\n    f = same",
    "for f in adders(#):\n    break",
    "for j in range(a % 3 + 1):\n    g = each($)\n    break\nelse:\n    raise ValueError\nfor j in range(b % 3):\n    x += sum(g)",
    "for r in (range(2), range(a % 3)):\n    for j in r:\n        x += [k for k in (b + j - j if j else b,)][0]",
    "def h():\n    nonlocal x\n    x += 1\nh()",
    "def h(v=$):\n    return v[0]\n$[0] = #; y = h()",
    "for r in twice($):\n    ~(r)",
];

/// What `moves` can return, or yield from.
const OPTIONS: &[&str] = &[
    "[]",
    "[]",
    "[]",
    "[(#, #)]",
    "[(k, #) for k in @]",
    "[(k, #) for k in @ if ?]",
    "below(#, #)",
    "below(#, #) + [(#, #)]",
    "found",
    "same(found)",
    "list(found)",
    "KNOWN",
    "fixed(1)",
    "((k, x) for k in @)",
    "later($)",
    "list(twice($))",
    "((#, #),)",
    "{(#, #)}",
    "sorted([(#, #), (#, #)])",
    "found + ((#, #),)",
];

struct Writer {
    random: Rng,
    is_generator: bool,
    has_closure: bool,
    has_iterator: bool,
}

pub fn random(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let is_generator = random.u8(..3) == 0;
    let mut writer = Writer { random, is_generator, has_closure: false, has_iterator: false };
    let mut body = "x, y = 1, a\np = [a, b]\nq = [1, 2]\nfound = [(b, 0)]\n".to_owned();
    if is_generator {
        body += &(writer.block(0) + &writer.fill(&["yield x, y"], 0));
    } else {
        body += &format!("out = {}\n", writer.fill(OPTIONS, 1));
        body += &writer.block(0);
        let ends = ["out", "out", "out", "out", "list(out)", "set(out)", "sorted(out)"];
        body += &format!("return {}", writer.fill(&ends, 0));
    }
    let legal = ["", "def legal(a, b): return a >= 0 and b >= 0\n"][writer.random.usize(..2)];
    format!("{PRELUDE}{legal}def moves(a, b):\n{}", indented(&body))
}

/// A program without what all of them share.
pub fn own_part(program: &str) -> &str {
    program.trim_start_matches(PRELUDE)
}

fn indented(block: &str) -> String {
    block.lines().map(|line| format!("    {line}\n")).collect()
}

impl Writer {
    /// Picks a template and fills it in. At depth 0 only names and numbers are left to choose.
    fn fill(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.random.usize(..templates.len())];
        let piece = |mark| match mark {
            '~' => if self.is_generator { "yield " } else { "out.append" }.to_owned(),
            'F' => if self.has_closure { "f" } else { "same" }.to_owned(),
            'G' => if self.has_iterator { "g" } else { "q" }.to_owned(),
            _ if let Some((_, all)) = MARKS.iter().find(|(own, _)| *own == mark) => {
                let ends = |it: &&str| mark == '?' || depth > 0 || !it.contains(['#', '?', '@']);
                let choices: Vec<_> = all.iter().copied().filter(ends).collect();
                self.fill(&choices, depth.saturating_sub(1))
            }
            _ => mark.to_string(),
        };
        template.chars().map(piece).collect()
    }

    fn block(&mut self, depth: u32) -> String {
        let known = (self.has_closure, self.has_iterator);
        let count = self.random.usize(if depth == 0 { 2..6 } else { 1..4 });
        let block = (0..count).map(|_| self.statement(depth)).collect();
        (self.has_closure, self.has_iterator) = known;
        block
    }

    fn statement(&mut self, depth: u32) -> String {
        let headers = ["if ?:", "for x in @:", "for y in @:", "for _ in range(a % 3):"];
        let text = match self.random.u8(if depth < 2 { 0 } else { 4 }..20) {
            0..3 => format!("{}\n{}", self.fill(&headers, 1), indented(&self.block(depth + 1))),
            3 => {
                let [then, otherwise] = [(); 2].map(|()| indented(&self.block(depth + 1)));
                format!("if {}:\n{then}else:\n{otherwise}", self.fill(&["?"], 1))
            }
            4 => self.fill(RARE, 0),
            5 if self.is_generator => format!("yield from {}", self.fill(OPTIONS, 1)),
            5 => match self.fill(OPTIONS, 1) {
                // Adding a list to itself again and again would fill the memory.
                more if ["found", "KNOWN", "fixed"].iter().any(|name| more.contains(name)) => {
                    format!("out += ({more})[:2]")
                }
                more => format!("out += {more}"),
            },
            6 => self.fill(&["found.append((#, #))", "found[0] = #, #"], 0),
            _ => self.fill(PLAIN, 1),
        };
        let sets = |name| text.lines().any(|line| line.starts_with(name));
        self.has_closure |= sets("f = ") || sets("f, ") || sets("for f ");
        self.has_iterator |= sets("g = ");
        format!("{}\n", text.trim_end())
    }
}
