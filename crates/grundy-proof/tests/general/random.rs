//! Random games, each with many formulas that are nearly right. Whatever is proved is compared
//! with brute force. `GRUNDY_RANDOM_PROGRAMS` sets how many games are tried.

use fastrand::Rng;
use grundy_proof::Family;

use super::{Claim, integers, tuples};

pub fn count(usual: u64) -> u64 {
    std::env::var("GRUNDY_RANDOM_PROGRAMS").map_or(usual, |text| text.parse().unwrap())
}

/// The text with one choice for each `«a|b|c»`, the first as often as not.
pub fn filled(random: &mut Rng, template: &str) -> String {
    let mut text = template.to_owned();
    while let Some(start) = text.rfind('«') {
        let end = start + text[start..].find('»').unwrap();
        let choices: Vec<_> = text[start + '«'.len_utf8()..end].split('|').collect();
        let chosen =
            choices[if random.bool() { 0 } else { random.usize(..choices.len()) }].to_owned();
        text.replace_range(start..end + '»'.len_utf8(), &chosen);
    }
    text
}

fn assert_sound(rules: &[&str], formulas: &[&str], family: fn(&mut Rng) -> Family) {
    let (count, mut proved) = (count(25), 0);
    for seed in 0..count {
        let random = &mut Rng::with_seed(seed);
        let is_misere = random.u8(..4) == 0;
        let template = *random.choice(rules).unwrap();
        let rules = filled(random, template) + if is_misere { "\nMISERE = True" } else { "" };
        let family = family(random);
        for formula in formulas {
            let kind = if is_misere || random.bool() { "win " } else { "" };
            let claim =
                Claim::new(&rules, &format!("{kind}{}", filled(random, formula)), family.clone());
            proved += u64::from(Claim { steps: 400_000, ..claim }.prove().is_ok());
        }
    }
    println!("{count} games, {proved} theorems");
    assert!(proved > count / 5, "too few are proved to test anything");
}

#[test]
fn no_theorem_on_lists_is_false() {
    let rules = [
        "def moves(h):
    for i, x in enumerate(h):
        for left in «range(x)|range(max(x - 1, 0), x)|range(max(x - 2, 0), x)|range(1, x)|[0] * (x > 0)»:
            if «True|True|True|i % 2|i < 6|x == max(h)|len(h) != 7|not any(h[:i])»:
                yield tuple(«list|list|sorted»(«h[:i] + (left,) + h[i + 1:]|[y for y in h[:i] + (left,) + h[i + 1:] if y]|h[:i] + h[i + 1:] + (left,)»))",
        "def moves(h):
    for i in range(1, len(h)):
        for k in range(1, «h[i]|h[i]|min(h[i], 1)|h[i] - (i == 5)» + 1):
            yield h[:i - 1] + (h[i - 1] + «k|k|0», h[i] - k) + h[i + 1:]",
        "def moves(h):
    for i in range(len(h) - 1):
        for k in range(1, «h[i]|h[i]|h[i] - (i == 5)» + 1):
            yield h[:i] + (h[i] - k, h[i + 1] + k) + h[i + 2:]",
        "def moves(h):
    if h:
        «x, *rest = h|*rest, x = sorted(h)|*rest, x = h|x, *rest = sorted(h)»
        for left in range(«0|0|max(x - 1, 0)», x):
            yield tuple(«list|sorted»(«[left] * (left > 0) + rest|rest + [left] * (left > 0)|[left] + rest»))",
    ];
    let formulas = [
        "xor(«h|h|h[1::2]|h[:6]»)",
        "xor(«x % 3|x % 2|max(x - 1, 0)|x > 0» for x in h«||[1::2]»)",
        "xor(h[1::2])",
        "xor(h[«-2|-2|-1»::-2])",
        "«|1 - »sum(«h|h[1::2]|x > 0 for x in h») % 2",
        "(xor(h) != 0) == (max(h, default=0) > «1|1|0|2»)",
        "h.count(«max|min»(h)) % 2",
        "next((i % 2 == 0 for i, x in enumerate(h) if x > 1), len(h) % 2 == «1|0»)",
    ];
    assert_sound(&rules, &formulas, |random| {
        tuples(
            random.i64(0..2),
            random.usize(0..3),
            random.choice([None, None, Some(true)]).unwrap(),
        )
    });
}

#[test]
fn no_theorem_with_parameters_is_false() {
    let rules = [
        "A, B = «2, 5|3, 4|1, 6|4, 4|5, 2»
def moves(n): return [n - k for k in «range(A, B + 1)|range(1, B + 1)|(A, B)|[A]|(1, B)|range(A, min(B, 9) + 1)» if 0 < k <= n«|| and n != 17| and (A < 7 or k < B)»]«|| or [0] * (n > 0)»",
    ];
    let formulas = [
        "n % (B + «1|1|0|2»)",
        "n % (A + B) // «A|A|B»",
        "«n|(n - 1)» % (A + B) «>=|>» A",
        "n // A % 2«|| == 0»",
        "n % (A + B) // A % 2 == 1 or n % (A + B) >= «B|B|B + 1»",
        "«n % 2|2 if n % (B + 1) == B else n % (B + 1) % 2»",
    ];
    assert_sound(&rules, &formulas, |random| integers(&[random.i64(0..2)]));
}
