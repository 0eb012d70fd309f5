//! Rules are recognised as a heap game only when they are that game.

use std::collections::BTreeSet;

use grundy_core::heap::{Family, HeapRule, OctalCode, SubtractionSet};
use grundy_core::{Budget, Game};
use grundy_rules::RuleFile;
use grundy_rules::integer::{HeapGame, IntegerRules, Shape, recognise, specialise};

use crate::load;

fn recognised(body: &str) -> (RuleFile, Option<HeapGame>) {
    let file = load(&format!(
        "from math import isqrt\nfrom grundy import Sum\nS = list(range(3, 300, 7))\ndef moves(n):\n {body}\n"
    ));
    let game = specialise(&file, &Shape::flat(1), &Budget::default())
        .ok()
        .and_then(|rules| recognise(&rules));
    assert_eq!(file.heap_game(&Budget::default()), game);
    assert_eq!(file.difference(), None, "{body}");
    (file, game)
}

fn octal(splits: bool, digits: &[u8]) -> Option<HeapGame> {
    Some(HeapGame::Rule(HeapRule::Octal(OctalCode::new(splits, digits.to_vec()).unwrap())))
}

fn subtraction(amounts: impl IntoIterator<Item = u64>, families: &[Family]) -> Option<HeapGame> {
    let set = SubtractionSet::new(
        amounts.into_iter().map(|amount| amount..=amount).collect(),
        families.to_vec(),
    );
    Some(HeapGame::Rule(HeapRule::Subtraction(set)))
}

#[test]
fn the_usual_ways_to_write_heap_games_are_recognised() {
    let cases = [
        ("return range(n)", Some(HeapGame::Nim)),
        ("return [n - s for s in (2, 5, 7) if s <= n]", subtraction([2, 5, 7], &[])),
        ("for k in range(1, min(n, 9) + 1): yield n - k", subtraction(1..=9, &[])),
        ("for m in range(max(0, n - 4), n - 1): yield m", subtraction(2..=4, &[])),
        ("for s in S:\n  if s > n: break\n  yield n - s", subtraction((3..300).step_by(7), &[])),
        ("yield n - 1\n yield n - 4\ndef legal(n): return n >= 0", subtraction([1, 4], &[])),
        (
            "if n == 0: return\n for k in range(n + 1):\n  if k > 0 and k <= 3: yield n - k",
            subtraction(1..=3, &[]),
        ),
        ("return [n - r * r for r in range(1, isqrt(n) + 1)]", subtraction([], &[Family::Squares])),
        (
            "for t in (1, 2):\n  for a in range(n - t + 1): yield Sum(a, n - t - a)",
            octal(false, &[7, 7]),
        ),
        ("for a in range((n - 3) // 2 + 1): yield Sum(n - 3 - a, a)", octal(false, &[0, 0, 7])),
        ("for a in range(n - 1): yield Sum(a, n - 1 - a)", octal(false, &[6])),
        (
            "for a in range(1, n): yield Sum(a, n - a)\n if n == 2: yield Sum()",
            octal(true, &[0, 1]),
        ),
        (
            "for a in range(1, n):\n  if 2 * a < n: yield Sum(a, n - a)",
            Some(HeapGame::Rule(HeapRule::UnequalSplit)),
        ),
        ("yield n - 1", None),
        (
            "for s in range(1, 30):\n  if s == 2 or n > 99: break\n else: return\n yield n - s\ndef legal(n): return n >= 0",
            None,
        ),
        ("if n >= 1 and n != 10**12 + 7: yield n - 1", None),
        ("if 1 <= n < 10**15: yield n - 1", None),
        ("for k in range(1, n // 2 + 1): yield n - k", None),
        ("for a in range(2, n - 1): yield Sum(a, n - a)", None),
    ];
    for (body, expected) in cases {
        assert_eq!(recognised(body).1, expected, "{body}");
    }
}

#[test]
fn a_corrupted_form_is_not_recognised() {
    let form = |file: &RuleFile| specialise(file, &Shape::flat(1), &Budget::default());
    let plain = "if n > 0: yield n - 1";
    for (real, mistaken) in [
        (plain, "if n > 1: yield n - 2"),
        (plain, "return range(n)"),
        ("return range(n)", plain),
        ("if n > 0 and n != 10**9: yield n - 1", plain),
        ("if 0 < n and n.bit_length() < 40: yield n - 1", plain),
        (
            "for a in range(1, n): yield Sum(a, n - a)",
            "for a in range(1, (n + 1) // 2): yield Sum(a, n - a)",
        ),
    ] {
        let (file, (other, game)) = (recognised(real).0, recognised(mistaken));
        assert!(game.is_some());
        let original = form(&file).unwrap().original;
        assert_eq!(recognise(&IntegerRules { original, ..form(&other).unwrap() }), None, "{real}");
        assert!(file.difference().unwrap().contains("heap game"));
        assert!(form(&file).is_err());
    }
}

fn options<G: Game>(
    game: &G,
    position: &G::Position,
    size: impl Fn(&G::Position) -> i64,
) -> BTreeSet<Vec<i64>> {
    let mut options = BTreeSet::new();
    let keep = &mut |parts: &[G::Position]| {
        let mut heaps: Vec<_> = parts.iter().map(&size).filter(|&heap| heap != 0).collect();
        heaps.sort_unstable();
        options.insert(heaps);
        Ok(())
    };
    game.options(position, &Budget::default(), keep).unwrap();
    options
}

#[test]
fn whatever_is_recognised_has_the_same_moves() {
    let starts = ["0", "1", "#", "max(0, n - #)", "n // 2"];
    let ends = [
        "n",
        "n + 1",
        "n - #",
        "min(n, #) + 1",
        "(n - #) // 2 + 1",
        "(n + 1) // 2",
        "#",
        "isqrt(n) + 1",
    ];
    let guards = [
        "True",
        "True",
        "k <= n",
        "n - k >= #",
        "k > 0",
        "2 * k < n",
        "n != #",
        "k != #",
        "n == k",
        "n > # or k == 1",
        "k + k <= n - #",
    ];
    let moves = [
        "n - k",
        "k",
        "n - k - #",
        "Sum(k, n - k)",
        "Sum(k, n - # - k)",
        "Sum(n - k - 1, k - #)",
        "n - k * k",
        "0",
        "n - #",
    ];
    let (mut random, mut count) = (fastrand::Rng::with_seed(1956), 0);
    for _ in 0..6000 {
        let [start, end, guard, option] = [&starts[..], &ends, &guards, &moves]
            .map(|choices| choices[random.usize(..choices.len())]);
        let legal = if random.bool() { "\ndef legal(n): return n >= 0" } else { "" };
        let template =
            format!("for k in range({start}, {end}):\n  if {guard}: yield {option}{legal}");
        let body: String = template
            .chars()
            .map(|mark| if mark == '#' { random.char('0'..='3') } else { mark })
            .collect();
        let (file, Some(game)) = recognised(&body) else { continue };
        let rule = match game {
            HeapGame::Nim => HeapRule::Subtraction(SubtractionSet::new(vec![1..=1000], vec![])),
            HeapGame::Rule(rule) => rule,
        };
        for heap in 0..30 {
            let written = options(&file, &Shape::flat(1).position(&[heap]), |part| {
                Shape::of(part).unwrap().1[0]
            });
            assert_eq!(
                options(&rule, &(heap as u64), |&part| part as i64),
                written,
                "heap {heap} of {body}"
            );
        }
        count += 1;
    }
    assert!(count > 200, "only {count} were recognised");
}
