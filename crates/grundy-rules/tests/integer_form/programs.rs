//! Random rule files over two integers, whose loops all end soon.

use fastrand::Rng;

const PRELUDE: &str = "\
from math import gcd, isqrt
from grundy import Sum
SHORT = [3, -1, 4, 1, 5]
LONG = [k * k % 11 for k in range(50)]
ROWS = [[1], [2, 3], [], [4, 5, 6]]
def clamp(v, top=6):
    if v < 0:
        return 0
    return v if v < top else top
def first_factor(v):
    for d in range(2, clamp(v, top=20)):
        if v % d == 0:
            return d
    return v
def steps(v):
    for k in range(v % 4):
        if k == 2:
            return
        yield v - k
    yield -1
";

struct Writer(Rng);

pub fn random(seed: u64) -> String {
    let mut writer = Writer(Rng::with_seed(seed));
    let legal = if seed.is_multiple_of(3) {
        format!("def legal(a, b):\n    x, y = b, a\n    return {}\n", writer.test(1))
    } else {
        String::new()
    };
    format!(
        "{PRELUDE}{legal}def moves(a, b):\n    x, y = 1, a\n{}    yield x, y\n",
        writer.block(1, false)
    )
}

impl Writer {
    /// Picks a template, and fills each `#` with a number and each `?` with a condition.
    fn fill(&mut self, templates: &[&str], depth: u32) -> String {
        let template = templates[self.0.usize(..templates.len())];
        let piece = |mark| match mark {
            '#' => self.number(depth),
            '?' => self.test(depth),
            other => other.to_string(),
        };
        template.chars().map(piece).collect()
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.0.u8(..4) == 0 {
            return self.fill(&["a", "b", "x", "y", "a", "b", "1", "2", "3", "(-5)", "7"], 0);
        }
        let templates = [
            "(# + #)",
            "min((#, a), (#, b))[1]",
            "max((v % 2, v) for v in (#, x, y))[1]",
            "(# - #)",
            "(# * #)",
            "(# // #)",
            "(# % #)",
            "(# // 3)",
            "(# % -4)",
            "(# & #)",
            "(# | #)",
            "(# ^ #)",
            "(-#)",
            "(~#)",
            "(# << # % 70)",
            "(# >> # % 70)",
            "(# ** (# % 4))",
            "min(#, #)",
            "max(#, #, #)",
            "abs(#)",
            "gcd(#, #)",
            "isqrt(abs(#))",
            "(#).bit_length()",
            "(# if ? else #)",
            "(# or #)",
            "(# and #)",
            "(# + (?))",
            "SHORT[# % 7 - 3]",
            "LONG[# % 60 - 20]",
            "len(ROWS[# % 4])",
            "(#, #, #)[# % 3]",
            "sorted((#, #, #))[1]",
            "divmod(#, 5)[1]",
            "clamp(#)",
            "first_factor(#)",
            "sum(k * # for k in range(# % 5) if ?)",
            "max(steps(#))",
            "sum(ROWS[# % 4])",
            "(#, #, #)[::-1][0]",
            "[k + # for k in (1, 2)][-1]",
        ];
        self.fill(&templates, depth - 1)
    }

    fn test(&mut self, depth: u32) -> String {
        let plain = [
            "# < #",
            "# >= #",
            "# == #",
            "# != #",
            "# <= # < #",
            "# in (1, 3, #)",
            "# not in SHORT",
            "(#, #) < (#, #)",
            "# % 2 == 0",
        ];
        let nested = [
            "(? and ?)",
            "(? or ?)",
            "(not ?)",
            "any(k > # for k in steps(#))",
            "all(k != # for k in (#, #))",
            "# in LONG",
        ];
        if depth == 0 || self.0.bool() {
            self.fill(&plain, depth.saturating_sub(1))
        } else {
            self.fill(&nested, depth - 1)
        }
    }

    fn block(&mut self, indent: usize, in_loop: bool) -> String {
        (0..self.0.usize(1..4)).map(|_| self.statement(indent, in_loop)).collect()
    }

    fn statement(&mut self, indent: usize, in_loop: bool) -> String {
        let pad = "    ".repeat(indent);
        let simple = [
            "x = # % 1000",
            "y = # % 1000",
            "x, y = y, # % 1000",
            "x += # % 9",
            "yield #, #",
            "yield #, #",
            "yield Sum((#, #), (x, y))",
            "z = [#, #]; z[# % 2] = #; z.sort(); yield z",
            "yield from ((k, #) for k in steps(#))",
            "x, *z = #, #, #; y = z[-1]",
        ];
        let loops = [
            "for x in range(# % 5):",
            "for y in range(# % 6, -1, -2):",
            "for x in (#, #):",
            "for y, x in enumerate(ROWS[# % 4]):",
            "for x in steps(#):",
            "for k in range(3):",
            "for k in range(a % 4):",
        ];
        match self.0.u8(..if indent > 3 { 5 } else { 10 }) {
            0 if in_loop => format!("{pad}{}\n", self.fill(&["if ?: break", "if ?: continue"], 1)),
            0 => format!("{pad}{}\n", self.fill(&["if ? and ?: return"], 1)),
            1..5 => format!("{pad}{}\n", self.fill(&simple, 2)),
            5 | 6 => format!(
                "{pad}if {}:\n{}{pad}else:\n{}",
                self.test(2),
                self.block(indent + 1, in_loop),
                self.block(indent + 1, in_loop)
            ),
            7 => format!(
                "{pad}w{indent} = {} % 4\n{pad}while w{indent} > 0:\n{pad}    w{indent} -= 1\n{}",
                self.number(1),
                self.block(indent + 1, true)
            ),
            8 => format!(
                "{pad}{}\n{}{pad}else:\n{}",
                self.fill(&loops, 1),
                self.block(indent + 1, true),
                self.block(indent + 1, in_loop)
            ),
            _ => format!("{pad}{}\n{}", self.fill(&loops, 1), self.block(indent + 1, true)),
        }
    }
}
