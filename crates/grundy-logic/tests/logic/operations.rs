use std::ops::ControlFlow;

use fastrand::Rng;
use grundy_core::numbers::small_zeckendorf;
use grundy_core::{Budget, Stop};
use grundy_logic::{Cap, Count, Logic, Numeration, Observed, Sample, Term, Var, learn};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

type Built = Result<Term, Stop>;

const BINARY: Numeration = Numeration::BINARY;
const ZECKENDORF: Numeration = Numeration::ZECKENDORF;

/// Bases, recurrences of order 2 and 3, and Ostrowski's systems with and without a preperiod.
fn systems() -> Vec<Numeration> {
    let others = [
        Numeration::base(3),
        Numeration::base(10),
        Numeration::of_root(2),
        Numeration::of_root(3),
        Numeration::ostrowski(3, 2, 7),
        Numeration::recurrent(&[3, 2]),
        Numeration::recurrent(&[1, 1, 1]),
        Numeration::new(&[1, 4], &[&[4, -1]]),
        Numeration::new(&[1, 2, 6], &[&[2, 1]]),
    ];
    [BINARY, ZECKENDORF].into_iter().chain(others.map(Option::unwrap)).collect()
}

fn places(numeration: Numeration) -> impl Iterator<Item = i64> {
    numeration.places().map_while(|place| place.try_into().ok())
}

/// An operation on `x - 20` and `y - 20` has the plain function's graph, near 0 and far out.
fn assert_agrees(
    numeration: Numeration,
    build: impl Fn(&Logic, &Term, &Term) -> Built,
    plain: impl Fn(i64, i64) -> Option<i64>,
) {
    let (logic, variables) =
        (Logic::new(numeration, &Budget::default()), [(); 3].map(|()| Var::fresh()));
    let [x, y, z] = variables.map(Term::from);
    let term = build(&logic, &x.plus(-20), &y.plus(-20)).unwrap();
    let graphs = [term.clone(), term.negated()].map(|term| logic.equal(&z, &term).unwrap());
    let (defined, mut random) = (logic.defined(&term).unwrap(), Rng::with_seed(1960));
    for case in 0..1500 {
        let [x, y] = [(); 2].map(|()| random.i64(0..if case % 3 == 0 { 1 << 50 } else { 70 }));
        let (expected, at) =
            (plain(x - 20, y - 20), |z: i64| [x, y, z].map(|n| BigUint::from(n.unsigned_abs())));
        assert_eq!(defined.contains(&variables, &at(0)), expected.is_some(), "at {x} {y}");
        for guess in expected.into_iter().flat_map(|value| value - 2..value + 3) {
            let holds = graphs[usize::from(guess < 0)].contains(&variables, &at(guess));
            assert_eq!(holds, Some(guess) == expected, "{guess} at {x} {y}");
        }
    }
}

#[test]
fn arithmetic_is_pythons() {
    for numeration in systems() {
        assert_agrees(
            numeration,
            |logic, a, b| logic.subtract(&a.plus(1000), b),
            |a, b| Some(a + 1000 - b),
        );
        assert_agrees(
            numeration,
            |logic, a, b| logic.max(&logic.abs(a)?, b),
            |a, b| Some(a.abs().max(b)),
        );
        // A large divisor makes a large automaton where the places grow slowly.
        for divisor in [-3, 0, 1, 2, 5]
            .into_iter()
            .take(if numeration.radix() == 2 && numeration.first().len() < 3 { 5 } else { 1 })
        {
            let quotient = |a: i64, _| (divisor != 0).then(|| Integer::div_floor(&a, &divisor));
            assert_agrees(numeration, |logic, a, _| logic.divide(a, &divisor.into()), quotient);
            let remainder = |a: i64, _| (divisor != 0).then(|| a.mod_floor(&divisor));
            assert_agrees(numeration, |logic, a, _| logic.modulo(a, &divisor.into()), remainder);
        }
        let (cycle, entries) = ([4, -1, 4], [(-3, 7), (0, -2), (41, 0)]);
        assert_agrees(
            numeration,
            |logic, a, _| logic.cyclic(a, &cycle),
            |a, _| Some(cycle[a.rem_euclid(3) as usize]),
        );
        let listed = |a, _| entries.iter().find(|entry| entry.0 == a).map(|entry| entry.1);
        assert_agrees(numeration, |logic, a, _| logic.look_up(a, &entries), listed);
    }
}

#[test]
fn digits_are_read_rightly() {
    assert_agrees(BINARY, |logic, a, b| logic.bitwise(a, b, |a, b| a & b), |a, b| Some(a & b));
    assert_agrees(BINARY, |logic, a, b| logic.bitwise(a, b, |a, b| a | b), |a, b| Some(a | b));
    assert_agrees(BINARY, |logic, a, b| logic.bitwise(a, b, |a, b| a ^ b), |a, b| Some(a ^ b));
    assert_agrees(
        BINARY,
        |logic, a, _| logic.highest_digit(a),
        |a, _| (a > 0).then(|| 1 << a.ilog2()),
    );
    let length = |a: i64, _| (a >= 0).then(|| i64::from(64 - a.leading_zeros()).min(4));
    assert_agrees(BINARY, |logic, a, _| logic.counted(a, Count::Length, Cap::AtMost(4)), length);
    let terms = |a: i64| u128::try_from(a).ok().map(small_zeckendorf);
    let parity = |a, _| Some(terms(a)?.count() as i64 % 2);
    assert_agrees(ZECKENDORF, |logic, a, _| logic.counted(a, Count::Sum, Cap::Modulo(2)), parity);
    assert_agrees(
        ZECKENDORF,
        |logic, a, _| logic.lowest_digit(a),
        |a, _| Some(terms(a)?.last()? as i64),
    );
}

#[test]
fn places_are_those_of_the_named_systems() {
    let first = |system: Option<_>| places(system.unwrap()).take(6).collect::<Vec<_>>();
    assert_eq!(first(Numeration::of_root(2)), [1, 2, 5, 12, 29, 70]);
    assert_eq!(first(Numeration::of_root(7)), [1, 2, 3, 14, 17, 31]);
    assert_eq!(first(Numeration::recurrent(&[1, 1, 1])), [1, 2, 4, 7, 13, 24]);
    // (3 + sqrt(2)) / 7 is [0; 1, 1, 1, 2, 2, ...].
    assert_eq!(first(Numeration::ostrowski(3, 2, 7)), [1, 2, 3, 8, 19, 46]);
    assert_eq!(Numeration::of_root(5), Some(ZECKENDORF));
    assert_eq!(Numeration::new(&[1, 2, 4], &[&[2], &[2]]), Some(BINARY));
    let malformed =
        [Numeration::base(1), Numeration::of_root(4), Numeration::new(&[1], &[&[1, 1]])];
    assert_eq!(malformed, [None; 3]);
    assert_eq!(Numeration::new(&[1, 2], &[&[2, -1]]), None, "every number is a place");
}

#[test]
fn each_number_has_one_numeral_and_sums_and_comparisons_are_plain() {
    let mut random = Rng::with_seed(1922);
    let mut all = systems();
    while all.len() < 24 {
        let system = Numeration::ostrowski(random.i32(-5..5), random.u32(2..30), random.u32(1..5));
        all.extend(system.filter(|it| it.radix() <= 5 && it.rules().len() <= 2));
    }
    for numeration in all {
        let (logic, variables) =
            (Logic::new(numeration, &Budget::default()), [(); 3].map(|()| Var::fresh()));
        let [x, y, z] = variables.map(Term::from);
        let small = logic.less(&x, &100_000.into()).unwrap();
        assert_eq!(
            logic.count(&small, &variables[..1]).unwrap(),
            100_000u32.into(),
            "{numeration}"
        );
        let sum = logic.add(&x, &y).unwrap();
        let [adds, is_short] = [Logic::equal, Logic::less].map(|it| it(&logic, &sum, &z).unwrap());
        // No two numbers lack a sum, however large.
        let has_sum = logic.exists(&variables[2..], &adds).unwrap();
        assert!(logic.not(&has_sum).unwrap().is_empty(), "{numeration}");
        for _ in 0..2000 {
            let [x, y] = [(); 2].map(|()| random.u64(..) >> random.u32(2..64));
            let z = (x + y).saturating_add_signed(random.i64(-2..=2) << random.u32(..8));
            let at = [x, y, z].map(BigUint::from);
            let found = [&adds, &is_short].map(|set| set.contains(&variables, &at));
            assert_eq!(found, [x + y == z, x + y < z], "{x} {y} {z} in {numeration}");
        }
    }
}

#[test]
fn digits_are_read_in_every_system() {
    for system in systems() {
        let digits = |a: i64| Some(system.digits(&a.try_into().ok()?));
        let terms = |a| Some(digits(a)?.into_iter().rev().map(i64::from));
        let shifted = |a, _| Some(terms(a)?.zip(places(system).skip(1)).map(|(a, b)| a * b).sum());
        assert_agrees(system, |logic, a, _| logic.shifted(a), shifted);
        let lowest = |a, _| Some(terms(a)?.zip(places(system)).find(|it| it.0 > 0)?.1);
        assert_agrees(system, |logic, a, _| logic.lowest_digit(a), lowest);
        let sum = |a, _| Some(terms(a)?.sum::<i64>() % 3);
        assert_agrees(system, |logic, a, _| logic.counted(a, Count::Sum, Cap::Modulo(3)), sum);
    }
}

#[test]
fn a_remainder_by_a_power_is_the_lowest_digits() {
    for base in [2, 3] {
        let is_power = |b: i64| b > 0 && i64::pow(base, b.ilog(base)) == b;
        let plain = |a: i64, b| is_power(b).then(|| a.rem_euclid(b));
        let system = Numeration::base(base as u32).unwrap();
        assert_agrees(system, |logic, a, b| logic.modulo_power(a, b), plain);
    }
}

#[test]
fn multiples_of_roots_are_rounded_down() {
    for radicand in [2, 3, 5, 6, 7, 10, 13, 17, 21] {
        let root = |a: i64, _| {
            (a >= 0).then(|| (i128::from(a).pow(2) * i128::from(radicand)).isqrt() as i64)
        };
        let system = Numeration::of_root(radicand).unwrap();
        assert_agrees(system, |logic, a, _| logic.times_root(a, radicand), root);
    }
}

#[test]
fn a_thin_set_is_learned_in_its_own_system_and_in_no_other() {
    let pair = |n: i64| vec![n, (2 * n * n).isqrt()];
    let members = (0..2000).map(pair).filter(|it| it[1] < 2000).collect();
    let sample = Sample { arity: 2, side: 2000, members };
    let learn = |system| sample.learn(&Logic::new(system, &Budget::default()), &[]).unwrap();
    let pell = learn(Numeration::of_root(2).unwrap()).unwrap();
    let far = pair(1 << 30);
    let at = |change: i64| pell.run(&[far[0], far[1] + change].map(|it| BigUint::from(it as u64)));
    assert_eq!([-1, 0, 1].map(at), [0, 1, 0]);
    assert!(learn(BINARY).is_none_or(|it| it.states() > 10 * pell.states()));
}

#[test]
fn a_thin_set_is_learned_with_what_is_known_beyond_its_box() {
    let logic = Logic::new(BINARY, &Budget::default());
    let powers = Sample { arity: 1, side: 64, members: (0..6).map(|it| vec![1 << it]).collect() };
    let has = |beyond: &[(Vec<i64>, bool)], number: u32| {
        powers.learn(&logic, beyond).unwrap().unwrap().run(&[number.into()]) == 1
    };
    assert!(has(&[], 64) && !has(&[], 65));
    assert!(!has(&[(vec![64], false)], 64) && has(&[(vec![65], true)], 65));
    // The words of 64 and 128 begin that of 256, and nothing is known of them.
    assert!(has(&[(vec![256], true)], 128));
}

#[test]
fn members_and_extremes_are_exact_at_any_size() {
    for numeration in systems() {
        let (logic, variable, far) =
            (Logic::new(numeration, &Budget::default()), Var::fresh(), BigInt::from(10).pow(30));
        let distance = logic.abs(&Term::from(variable).plus(-&far)).unwrap();
        let (near, mut members) = (logic.at_most(&distance, &9.into()).unwrap(), Vec::new());
        let keep = |mut member: Vec<BigUint>| {
            members.push(BigInt::from(member.remove(0)) - &far);
            ControlFlow::Continue(())
        };
        logic.members(&near, &[variable], keep).unwrap();
        assert_eq!(members, (-9..=9).map(BigInt::from).collect::<Vec<_>>());
        assert_eq!(logic.greatest(&variable.into(), &near).unwrap(), Some(&far + 9));
        assert_eq!(logic.least(&variable.into(), &near).unwrap(), Some(&far - 9));
        assert_eq!(logic.greatest(&variable.into(), &logic.not(&near).unwrap()).unwrap(), None);
    }
}

#[test]
fn extremes_are_those_of_the_listed_points() {
    let mut random = Rng::with_seed(1994);
    for numeration in systems().repeat(12) {
        let (logic, variables) =
            (Logic::new(numeration, &Budget::default()), [Var::fresh(), Var::fresh()]);
        let size = 1 << random.u32(1..12);
        let points: Vec<_> =
            (0..random.u8(..6)).map(|_| [random.i64(0..size), random.i64(0..size)]).collect();
        let natural = |point: &[i64; 2]| point.map(|at| BigUint::from(at as u64)).to_vec();
        let set = logic.listed(&variables, points.iter().map(natural)).unwrap();
        let term = logic.subtract(&variables[0].into(), &variables[1].into()).unwrap();
        let values = || points.iter().map(|[a, b]| BigInt::from(a - b));
        assert_eq!(logic.least(&term, &set).unwrap(), values().min(), "{points:?}");
        assert_eq!(logic.greatest(&term, &set).unwrap(), values().max(), "{points:?}");
    }
}

#[test]
fn the_smallest_automaton_is_learned() {
    let (logic, variables) = (Logic::new(BINARY, &Budget::default()), [Var::fresh()]);
    let observed = Observed { variables: &variables, domain: &true.into(), extents: &[4096] };
    let learned =
        learn(&logic, &observed, &mut |at| Ok(at[0].count_ones() % 2 + 2 * (at[0] % 3) as u32));
    let learned = learned.unwrap().unwrap();
    assert_eq!((learned.states(), learned.run(&[(1u64 << 61).into()])), (6, 5));
    assert_eq!(learn(&logic, &observed, &mut |at| Ok(at[0] as u32)).unwrap(), None);
}

#[test]
fn an_explosion_ends_at_the_budget() {
    let logic = Logic::new(BINARY, &Budget::default().with_memory(1 << 20));
    assert!(matches!(logic.modulo(&Var::fresh().into(), &9_999_991.into()), Err(Stop::Memory)));
}
