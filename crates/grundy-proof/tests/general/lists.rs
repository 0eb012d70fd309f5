//! Games on any number of heaps.

use grundy_proof::{Family, Region};

use super::{Claim, assert_all, tuples};

pub const NIM: &str = "def moves(h):
    for i, x in enumerate(h):
        for left in range(x):
            yield tuple(sorted(h[:i] + (left,) + h[i + 1:]))";
const LASKER: &str = "def moves(h):
    for i in range(len(h)):
        rest = [*h[:i], *h[i + 1:]]
        for left in range(h[i]):
            yield tuple(x for x in rest + [left] if x)
        for part in range(1, h[i]):
            yield (*rest, part, h[i] - part)";
const STAIRS: &str = "def moves(h):
    for i in range(1, len(h)):
        for k in range(1, h[i] + 1):
            s = list(h)
            s[i] -= k
            s[i - 1] += k
            yield tuple(s)";
const LARGEST: &str = "def moves(h):
    if h:
        *rest, top = sorted(h)
        return [tuple(sorted(filter(None, rest + [left]))) for left in range(top)]
    return []";
const FIRST: &str = "def moves(h):
    if h:
        yield h[1:]
        yield from ((left, *h[1:]) for left in range(1, h[0]))";
const MISERE_NIM: &str = "win xor(h) != 0 if max(h) > 1 else xor(h) == 0";
const IN_TURN: &str = "win next((i % 2 == 0 for i, x in enumerate(h) if x > 1), len(h) % 2 == 1)";

fn each_heap(amounts: &str) -> String {
    format!(
        "def moves(h): return [h[:i] + (x - k,) + h[i + 1:] for i, x in enumerate(h) for k in {amounts} if k <= x]"
    )
}

#[test]
fn the_classics_are_proved_for_every_length() {
    let (sorted, any) = (|least| tuples(least, 1, Some(true)), |least| tuples(least, 1, None));
    let misere = |rules: &str| format!("MISERE = True\n{rules}");
    let from_all = "def moves(h): return [tuple(max(x - 1, 0) for x in h)] if any(h) else []";
    let with_a_pile = "def moves(h, n):
    yield from ((h, left) for left in range(n))
    yield from ((h[:i] + (left,) + h[i + 1:], n) for i in range(len(h)) for left in range(h[i]))";
    let claims = [
        (NIM, "xor(h)", sorted(1), "0 0"),
        (NIM, "win xor(h) != 0", sorted(0), "0 0"),
        (&misere(NIM), MISERE_NIM, sorted(0), "0 1"),
        (LASKER, "xor(x + (x % 4 == 3) - (x % 4 == 0 < x) for x in h)", any(1), "0 0"),
        (STAIRS, "xor(h[1::2])", any(0), "0 0"),
        (
            &STAIRS.replace("1, len(h)", "len(h) - 1").replace("i - 1", "i + 1"),
            "xor(h[-2::-2])",
            any(0),
            "0 0",
        ),
        (LARGEST, "win h.count(max(h)) % 2 == 1", sorted(1), "1 1"),
        (FIRST, IN_TURN, any(1), "0 0"),
        (&each_heap("[1]"), "sum(h) % 2", any(0), "0 0"),
        (&misere(&each_heap("[1]")), "win sum(h) % 2 == 0", any(0), "0 0"),
        (&each_heap("(1, 3, 4)"), "xor((0, 1, 0, 1, 2, 3, 2)[x % 7] for x in h)", any(0), "0 0"),
        (
            &format!("M = 3\n{}", each_heap("range(1, M + 1)")),
            "xor(x % (M + 1) for x in h)",
            any(0),
            "0 0 M >= 0",
        ),
        (from_all, "max(h, default=0) % 2", any(0), "0 0"),
        (
            with_a_pile,
            "xor(h) ^ n",
            Family { numbers: Region::of(vec![(0, None)]), ..any(0) },
            "0 0",
        ),
        (
            &format!("{NIM}\ndef terminal(h): return None if max(h, default=0) else 'win'"),
            MISERE_NIM,
            any(0),
            "0 1",
        ),
    ];
    let claims =
        claims.map(|(rules, formula, family, about)| (Claim::new(rules, formula, family), about));
    assert_all(claims, |ended, about| {
        let found = ended.as_ref().ok().map(|theorem| {
            let general = theorem.general().unwrap();
            let (tuples, conditions) =
                (general.tuples().unwrap(), general.conditions().unwrap_or_default());
            format!("{} {} {}", tuples.least_item, tuples.least_length, conditions.join(" "))
        });
        found.unwrap_or_default().trim() == about
    });
}

#[test]
fn what_is_wrong_only_for_long_or_empty_or_large_tuples_is_not_proved() {
    let games = [
        (NIM, "xor(h)"),
        (&format!("MISERE = True\n{NIM}"), "win (xor(h) != 0) == (max(h, default=0) > 1)"),
        (STAIRS, "xor(h[1::2])"),
        (LARGEST, "win h.count(max(h, default=0)) % 2 == 1"),
        (FIRST, IN_TURN),
    ];
    let mut claims = Vec::new();
    for (rules, formula) in games {
        let family = tuples((rules == LARGEST).into(), 0, None);
        let claim = |rules: &str, formula: &str| (Claim::new(rules, formula, family.clone()), "");
        assert!(claim(rules, formula).0.prove().is_ok(), "{formula}");
        let (kind, formula) = formula.split_at(if formula.starts_with("win ") { 4 } else { 0 });
        // Each further fold makes a proof slower to fail, so only a sum gets them all.
        let places =
            &["len(h) >= 7", "len(h) == 40", "10**12 in h"][..if rules == NIM { 3 } else { 1 }];
        for place in places.iter().chain(&["not h"]) {
            claims.push(claim(rules, &format!("{kind}({formula}) ^ ({place})")));
        }
        for place in places {
            let stuck = format!("\ndef moves(h): return [] if {place} else usual(h)");
            claims.push(claim(
                &(rules.replace("def moves", "def usual") + &stuck),
                &format!("{kind}{formula}"),
            ));
        }
    }
    assert_all(claims, |ended, _| ended.is_err());
}

#[test]
fn each_gap_in_a_proof_is_named() {
    let also = |line: &str| format!("{NIM}\n    {line}");
    let claims = [
        (NIM.replace("enumerate(h)", "enumerate(h[:6])"), "may not be reached"),
        (NIM.replace("range(x)", "range(x if i != 6 else 0)"), "may not be reached"),
        (also("if len(h) > 6: yield h + (0,)"), "may keep"),
        (also("if len(h) > 6: yield (h[0] + 1,) + h[1:]"), "NoRanking"),
        (also("if len(h) > 6: yield (-1,) + h[1:]"), "may leave"),
        (also("assert len(h) < 7"), "raise an error"),
    ];
    let claims = claims.map(|(rules, why)| (Claim::new(&rules, "xor(h)", tuples(0, 1, None)), why));
    assert_all(claims, |ended, why| ended.as_ref().is_err_and(|found| found.contains(why)));
}

#[test]
fn what_no_sample_would_show_is_not_proved() {
    let drop_first = "def moves(h): return [h[1:]] if h else []";
    let late_change = "def moves(h):
    if h:
        least = 0
        rest = (x for x in h[1:] if x >= least)
        if h[0] == 7 * 11:
            least = 1
        yield tuple(rest)";
    let pairs = format!(
        "{NIM}
    odd, even = [], []
    for k in range(len(h)):
        if k % 2:
            odd.append(k)
        else:
            even.append(k)
    if len(h) == 3 * 3:
        for a in odd:
            for b in even:
                yield h[1:]"
    );
    let claim = |rules: &str, formula| Claim::new(rules, formula, tuples(0, 0, None));
    assert!(claim(drop_first, "len(h) % 2").prove().is_ok());
    let claims = [
        (claim(drop_first, "len(h) % 2 if len(h) < 70 else (len(h) + 1) % 2"), ""),
        (claim(late_change, "len(h) % 2"), "an iterator is reading"),
        (claim(&pairs, "xor(h)"), "two collections"),
    ];
    assert_all(claims, |ended, why| ended.as_ref().is_err_and(|found| found.contains(why)));
}
