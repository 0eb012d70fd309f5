//! Thin sets of losses, in a system of which the largest box shows only five digits.

use std::collections::HashSet;

use grundy_core::{Budget, Convention};
use grundy_formula::Expr;

use super::corruption::{form, load};
use crate::{Problem, Prover, Region};

/// A. S. Fraenkel, "Heap games, numeration systems and sequences", 1998, with s = 2 and t = 6.
const RULES: &str = "
def moves(a, b):
    for k in range(a + 1):
        for m in range(b + 1):
            if k + m > 0 and (k == 0 or m == 0 or (k < 2 * m + 6 and m < 2 * k + 6)):
                yield a - k, b - m
";

#[test]
fn an_automaton_that_is_wrong_beyond_the_box_is_mended() {
    let (rules, region) = (form(&load(RULES)), Region::of(vec![(0, None); 2]));
    let convention = Convention::Normal;
    let mut prover = Prover::new(Problem { rules, start: None, region, convention });
    let budget = Budget::default();
    let cut_short = budget.ration(8_000_000, |brief| Ok(prover.automaton(true, brief).is_err()));
    assert!(cut_short.unwrap() == Some(true) && prover.has_lead());
    let Some((Expr::Automaton(wins, _), _)) = prover.automaton(true, &budget).unwrap() else {
        panic!("no automaton was found");
    };
    // His theorem: loss number n is (a, 2a + 6n), where a is the least number in no earlier loss.
    let (mut taken, mut a) = (HashSet::new(), 0u64);
    for n in 0..30_000 {
        let b = 2 * a + 6 * n;
        let at = |a: u64, b: u64| wins.run(&[a.into(), b.into()]);
        assert_eq!([at(a, b), at(b, a), at(a, b + 1), at(b + 1, a)], [0, 0, 1, 1], "{a} {b}");
        taken.insert(b);
        a = (a + 1..).find(|next| !taken.contains(next)).unwrap();
    }
}
