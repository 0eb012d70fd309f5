//! Thin sets of losses, of which a sieved box shows too few digits.

use std::collections::HashSet;

use grundy_core::{Budget, Convention};
use grundy_formula::Expr;
use grundy_logic::{Logic, Numeration, Sample};

use super::corruption::{form, load};
use crate::induction::Solved;
use crate::refusal::Result;
use crate::sieve::Sieve;
use crate::{Problem, Prover, Region};

/// A. S. Fraenkel, "Heap games, numeration systems and sequences", 1998, with s = 2 and t = 6.
const RULES: &str = "
def moves(a, b):
    for k in range(a + 1):
        for m in range(b + 1):
            if k + m > 0 and (k == 0 or m == 0 or (k < 2 * m + 6 and m < 2 * k + 6)):
                yield a - k, b - m
";

fn prover(source: &str, convention: Convention) -> Prover {
    let (rules, region) = (form(&load(source)), Region::of(vec![(0, None); 2]));
    Prover::new(Problem { rules, start: None, region, convention })
}

/// One heap is lowered in some steps, or both by amounts that are near each other.
fn like_wythoff([first, second]: [u8; 2], ratio: u8, gap: u8) -> String {
    let near = format!("k > 0 and m > 0 and k < {ratio} * m + {gap} and m < {ratio} * k + {gap}");
    format!(
        "
def moves(a, b):
    for k in range({first}, a + 1, {first}):
        yield a - k, b
    for m in range({second}, b + 1, {second}):
        yield a, b - m
    for k in range(a + 1):
        for m in range(b + 1):
            if {near}:
                yield a - k, b - m
"
    )
}

#[test]
fn following_rays_finds_the_losses_that_sieving_does() {
    let (mut random, budget) = (fastrand::Rng::with_seed(1907), &Budget::default());
    let logic = &Logic::new(Numeration::BINARY, budget);
    let sorted = |mut sample: Sample| {
        sample.members.sort();
        (sample.side, sample.members)
    };
    let mut followed = 0;
    for convention in [Convention::Normal, Convention::Misere].repeat(8) {
        let steps = [(); 2].map(|()| random.u8(1..=2));
        let source = like_wythoff(steps, random.u8(1..=3), random.u8(1..=3));
        let arena = prover(&source, convention).setting(logic).unwrap().arena.clone();
        let mut sieve = Sieve::new(logic, &arena, convention).unwrap().unwrap();
        let [small, large] = [10, 12].map(|it| sieve.losses(it, 1 << 20, budget).unwrap().unwrap());
        if let Some(found) = sieve.followed(&small, 12, budget).unwrap() {
            assert!(sorted(found) == sorted(large), "{convention:?} {source}");
            followed += 1;
        }
    }
    assert!(followed >= 12, "{followed}");
}

#[test]
fn outcomes_follow_just_where_no_position_fails() -> Result<()> {
    let (mut random, budget) = (fastrand::Rng::with_seed(1970), &Budget::default());
    let ending = |verdict| format!("def terminal(a, b):\n if a + b == 0: return '{verdict}'\n");
    for (source, convention) in [
        (like_wythoff([2, 2], 1, 1), Convention::Normal),
        (like_wythoff([1, 1], 1, 2), Convention::Misere),
        (like_wythoff([1, 1], 1, 1) + &ending("win"), Convention::Normal),
        (like_wythoff([1, 1], 1, 1) + &ending("loss"), Convention::Misere),
    ] {
        let mut prover = prover(&source, convention);
        prover.automaton(true, budget)?;
        let (right, _) = prover.lemma(true).unwrap();
        let (logic, axes) = (&Logic::new(right.numeration, budget), &right.arena.moves.axes);
        assert!(right.outcomes_follow(logic)?);
        let lost = logic.applied(&right.graph, &[right.value], &[0.into()])?;
        for least in [0, 1, random.i64(2..20), random.i64(20..100_000)] {
            let far = logic
                .without(&right.arena.positions, &logic.less(&axes.terms()[0], &least.into())?)?;
            for (among, value) in [(&lost, 0), (&lost, 1), (&lost, 2), (&logic.not(&lost)?, 0)] {
                let here =
                    axes.only(logic, &axes.example(logic, &logic.and(&far, among)?)?.unwrap())?;
                let patch = logic.and(&here, &logic.equal(&right.value.into(), &value.into())?)?;
                let graph = logic.or(&logic.without(&right.graph, &here)?, &patch)?;
                let claim = Solved { graph, arena: right.arena.clone(), ..*right };
                let is_right = claim.first_failure(logic)?.is_none();
                assert_eq!(claim.outcomes_follow(logic)?, is_right);
            }
        }
    }
    Ok(())
}

#[test]
fn an_automaton_that_no_sieved_box_shows_is_learned_from_the_rays() {
    let mut prover = prover(&like_wythoff([2, 2], 2, 5), Convention::Misere);
    let (formula, _) = prover.automaton(true, &Budget::default()).unwrap().unwrap();
    let Expr::Automaton(wins, _) = formula else { panic!("no automaton was found") };
    let is_lost = |a: u32, b: &u32| wins.run(&[a.into(), (*b).into()]) == 0;
    let losses = |a: u32| Vec::from_iter((0..200).filter(|b| is_lost(a, b)));
    assert_eq!([losses(0), losses(4), losses(22)], [[2, 3], [22, 23], [4, 165]]);
}

#[test]
fn an_automaton_that_is_wrong_beyond_the_box_is_mended() {
    let (mut prover, budget) = (prover(RULES, Convention::Normal), Budget::default());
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
