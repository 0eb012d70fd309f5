//! The reader against the interpreter, on random programs and at every position of a small board.

use std::collections::BTreeSet;

use fastrand::Rng;
use grundy_core::boards::Cells;
use grundy_core::{Budget, Game, finished};

use super::diagram::Diagrams;
use super::family::{Family, View};
use super::{needs, reader};
use crate::machine::Vm;
use crate::{Datum, Position, RuleFile};

const CELLS: usize = 5;

/// For each form of position: the root, whether cell `i` is free, the position without that cell,
/// and the free cells as something to loop over.
const FORMS: [[&str; 4]; 7] = [
    ["31", "p >> i & 1", "p & ~(1 << i)", "bits(p)"],
    ["0", "not p & 2 ** i", "p | 1 << i", "bits(31 - p)"],
    ["frozenset(range(0, 40, 8))", "8 * i in p", "p - {8 * i}", "[k // 8 for k in p]"],
    ["(0, 1, 2, 3, 4)", "i in p", "tuple(k for k in p if k != i)", "p"],
    ["()", "i not in p", "p if i in p else tuple(sorted([*p, i]))", "set(range(5)).difference(p)"],
    [
        "'.....'",
        "p[i] == '.'",
        "p[:i] + 'x' + p[i + 1:]",
        "(k for k, c in enumerate(p) if c == '.')",
    ],
    ["(1,) * 5", "p[i]", "(*p[:i], 0, *p[i + 1:])", "filter(lambda k: p[k], range(5))"],
];

const HELPERS: &str = "
from itertools import combinations, permutations, chain
from functools import reduce
TABLE = [3, 0, 4, 1, 1]
def bits(mask):
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1
def first(items):
    for item in items:
        return item
    return -1
def has_large(items):
    for item in items:
        if item > 2:
            return True
    return False
";

/// In each of these, a letter after `$` stands for a random choice from the list of that letter.
const NUMBERS: &[&str] = &[
    "a",
    "b",
    "i",
    "j",
    "0",
    "1",
    "3",
    "-2",
    "($N + $N)",
    "($N - $N)",
    "($N * $N)",
    "($N & $N)",
    "($N | $N)",
    "($N ^ $N)",
    "~$N",
    "-$N",
    "($N >> 1)",
    "($N << $N % 3)",
    "($N // 2)",
    "($N // -3)",
    "($N % 4)",
    "($N % 3)",
    "abs($N)",
    "max($N, $N)",
    "($N).bit_length()",
    "bin($N).count('1')",
    "($N if $C else $N)",
    "($N or $N)",
    "($N and $N)",
    "int($C)",
    "len(xs)",
    "len(s)",
    "len(list($I))",
    "sum($I)",
    "first($I)",
    "TABLE[$N % 5]",
    "row[$N % 3]",
    "xs.count($N)",
    "sum(1 << k % 5 for k in $I)",
    "reduce(lambda x, y: 2 * x + y, $I, 0)",
    "$T.find('ab')",
    "$T.find('b', $N % 4)",
    "$T.count('a')",
    "peek()",
];
const CONDITIONS: &[&str] = &[
    "free(p, $N % 5)",
    "free(p, 0)",
    "free(p, 2)",
    "free(p, 3)",
    "free(p, i % 5)",
    "flag",
    "not $C",
    "($C and $C)",
    "($C or $C)",
    "$N < $N",
    "$N == $N",
    "$N <= $N != $N",
    "$N in $I",
    "$N not in s",
    "any(k > $N for k in $I)",
    "all(free(p, k % 5) for k in $I)",
    "has_large($I)",
    "bool(xs)",
    "$S <= $S",
    "$S == $S",
    "$S > $S",
    "$S.isdisjoint($I)",
    "($N, $N) == ($N, 1)",
    "row == [0, $N, 2]",
    "'ab' in $T",
    "$T == $T",
    "flag is True",
    "$T.startswith('a', 1)",
    "xs == []",
];
const ITERABLES: &[&str] = &[
    "cells(p)",
    "cells(p)",
    "range(3)",
    "range($N % 4)",
    "xs[:]",
    "list(xs)",
    "tuple(row)",
    "$S",
    "sorted($I)",
    "[$N, $N]",
    "[k + $N for k in $I if $C]",
    "(k for k in list($I) if k != $N)",
    "map(abs, list($I))",
    "[k * n for n, k in enumerate($I)]",
    "[x - y for x, y in combinations($I, 2)]",
    "reversed(list($I))",
    "[x - y for x, y in permutations(cells(p), 2)]",
    "chain(cells(p), [$N])",
    "[x * y for x, y in zip(row, TABLE)]",
];
const SETS: &[&str] = &[
    "set(s)",
    "set($I)",
    "frozenset(cells(p))",
    "{$N, 2}",
    "($S | $S)",
    "($S & $S)",
    "($S - $S)",
    "($S ^ $S)",
    "$S.union($I)",
    "($S if $C else $S)",
];
const TEXTS: &[&str] = &[
    "'abab'",
    "''.join('a' if free(p, k) else 'b' for k in range(4))",
    "$T[::-1]",
    "($T[1:] + $T[0])",
    "($T if $C else $T)",
    "f'{$T[:2]}ab'",
];
/// `$B` is an indented block, and `$L` one inside a loop.
const STATEMENTS: &[&str] = &[
    "yield take(p, $N % 5)",
    "yield take(p, i % 5)",
    "yield take(take(p, 1), $N % 5)",
    "a = $N",
    "b = $N",
    "a += $N",
    "b |= $N",
    "a = a ^ $N",
    "a, b = b, $N",
    "flag = $C",
    "flag = True",
    "xs.append($N)",
    "xs += list($I)",
    "xs = list($I)",
    "ys = xs",
    "ys.append($N)",
    "xs.sort()",
    "if $N in xs and a in xs: xs.remove(a)",
    "s.add($N)",
    "s.discard($N)",
    "s |= $S",
    "s -= $S",
    "s.update(list($I))",
    "row[$N % 3] = $N",
    "row[1] += $N",
    "poke($N)",
    "row[:2] = $N, $N",
    "if $C:$B",
    "if $C:$B",
    "if $C:$B\nelse:$B",
    "for i in $I:$L",
    "for j in $I:$L",
    "for i in cells(p):$L",
    "for i in $I:$L\nelse:$B",
    "if $C: return",
    "yield from (take(p, k % 5) for k in $I)",
    "n = $N % 8\nwhile n:\n i = n & -n\n n -= i$L",
];
const JUMPS: &[&str] = &["if $C: break", "if $C: continue", "if $C:\n flag = True\n break"];

/// Expands a template. The first few choices of each list are small, and deep ones take only those.
fn expanded(template: &str, depth: usize, is_in_loop: bool, random: &mut Rng) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (list, small) = match &piece[..1] {
            "N" => (NUMBERS, 8),
            "C" => (CONDITIONS, 6),
            "I" => (ITERABLES, 3),
            "S" => (SETS, 3),
            "T" => (TEXTS, 2),
            _ => (STATEMENTS, 27),
        };
        let mut choice = |list: &[&str], small, depth, is_in_loop| {
            let count = if random.usize(..3) < depth { small } else { list.len() };
            expanded(list[random.usize(..count)], depth + 1, is_in_loop, random)
        };
        if list == STATEMENTS {
            let is_in_loop = is_in_loop || piece.starts_with('L');
            let mut block = vec![choice(list, small, depth, is_in_loop)];
            block.extend(
                (is_in_loop && block[0].len() % 3 == 0).then(|| choice(JUMPS, 3, depth, true)),
            );
            block.push(choice(list, small, depth, is_in_loop));
            block.iter().flat_map(|it| it.lines()).for_each(|line| text += &format!("\n {line}"));
        } else {
            text += &choice(list, small, depth, false);
        }
        text += &piece[1..];
    }
    text
}

fn program(random: &mut Rng) -> String {
    let [root, free, take, cells] = FORMS[random.usize(..FORMS.len())];
    let body = "def moves(p):
 a, b, i, j, flag, xs, s, row = 0, 1, 2, 3, False, [], set(), [0, 1, 2]
 ys = []
 def peek(): return a
 def poke(n):
  nonlocal b
  b += n$B$B
 if $C: yield take(p, $N % 5)";
    format!(
        "{HELPERS}def free(p, i): return {free}\ndef take(p, i): return {take}\ndef cells(p): return {cells}\n\
         def first_moves(): return [{root}] + [take({root}, i) for i in range(5)]\n{}",
        expanded(body, 0, false, random)
    )
}

/// Gives whether the program could be followed, and whether it is a placement game.
fn compare(source: &str) -> [bool; 2] {
    let budget = &Budget::default();
    let rules = RuleFile::load("random.py", source, &[], budget)
        .unwrap_or_else(|it| panic!("{it}\n{source}"));
    let Ok(Datum::Tuple(first)) = rules.call("first_moves", &[], budget) else {
        panic!("{source}")
    };
    let first: Vec<_> = first.chunks(1).map(Position::from_arguments).collect();
    let family = Family::new(&first[0], &first[1..], View::Masks).unwrap();
    let (machine, diagrams) = (rules.module.machine(budget).unwrap(), &mut Diagrams::new());
    let Ok(yields) =
        reader::yields(&rules, &Vm::trial(&machine, budget, 200_000), &family, diagrams)
    else {
        return [false; 2];
    };
    let moves = needs::placings(&yields, &family.pattern, diagrams);
    for free in (0..1 << CELLS).map(Cells::from) {
        let (position, mut options) = (family.position(free), BTreeSet::new());
        let flow = rules.options(&position, budget, &mut |parts| {
            options.insert(family.free(&parts[0]));
            Ok(())
        });
        assert!(matches!(finished(flow), Ok(true)), "the rules fail at {position}:\n{source}");
        let taken = Vec::from_iter((family.all() & !free).members());
        let yielded =
            yields.iter().filter(|(_, (condition, _))| diagrams.holds(*condition, &taken));
        assert_eq!(
            BTreeSet::from_iter(yielded.map(|(&takes, _)| Some(free & !takes))),
            options,
            "at {position}:\n{source}"
        );
        if let Ok(moves) = &moves {
            let legal = moves.iter().filter(|it| free.includes(it.needs));
            assert_eq!(
                BTreeSet::from_iter(legal.map(|it| Some(free & !it.takes))),
                options,
                "at {position}:\n{source}"
            );
        }
    }
    [true, moves.is_ok_and(|moves| !moves.is_empty())]
}

#[test]
fn what_is_read_is_what_the_interpreter_finds() {
    let results: Vec<_> =
        (0..1000).map(|seed| compare(&program(&mut Rng::with_seed(seed)))).collect();
    let [followed, placements] = [0, 1].map(|at| results.iter().filter(|it| it[at]).count());
    assert!(
        followed > 600 && placements > 20,
        "{followed} were followed, {placements} of them placements"
    );
}
