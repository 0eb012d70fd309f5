//! Every tuning against the naive model.

use fastrand::Rng;
use grundy_core::{Budget, Convention, Stop};

use super::TUNINGS;
use super::forms::{self, A, B};
use super::model::{self, Model};
use super::random::{self, BINARIES, EDGES, UNARIES, pick};
use crate::integer::solver::plan::Plan;
use crate::integer::{Goal, IntegerRules, IntegerSolver, Operand, Step, Tuning, Unfinished};

const GOALS: [Goal; 3] =
    [Goal::Grundy, Goal::Outcome(Convention::Normal), Goal::Outcome(Convention::Misere)];

fn assert_same_options(rules: &IntegerRules, tunings: &[Tuning], positions: &[Vec<i64>]) {
    for &tuning in tunings {
        let mut solver = IntegerSolver::new(rules, Goal::Grundy, tuning);
        for position in positions {
            let (options, answer) = model::call(rules, &rules.moves, position);
            let found = solver.options(position, &Budget::default()).ok();
            assert_eq!(found, answer.map(|_| options), "{tuning:?} at {position:?} of {rules:?}");
        }
        #[cfg(feature = "native")]
        assert_eq!(solver.program.native.is_some(), tuning.native);
    }
}

fn random_positions(rng: &mut Rng, arity: usize) -> Vec<Vec<i64>> {
    let mut coordinate = || match rng.u8(..8) {
        0 => pick(rng, &EDGES).saturating_add(rng.i64(-100..100)),
        1..4 => rng.i64(-1..5),
        _ => rng.i64(-60..60),
    };
    (0..40).map(|_| (0..arity).map(|_| coordinate()).collect()).collect()
}

#[test]
fn arithmetic_agrees_at_the_edges() {
    // The first coordinate chooses the step, so that one compilation serves many.
    let check = |steps: &dyn Fn(&mut forms::Writer, usize) -> Operand, count: usize| {
        let rules = forms::rules(3, |w| {
            for case in 0..count {
                let chosen = w.op(crate::integer::Binary::Equal, A, Operand::Constant(case as i64));
                w.when(chosen, |w| {
                    let result = steps(w, case);
                    w.option(&[result; 3]);
                });
            }
        });
        let pairs = || EDGES.into_iter().flat_map(|a| EDGES.map(|b| (a, b)));
        let cases = (0..count as i64).flat_map(|case| pairs().map(move |(a, b)| vec![case, a, b]));
        assert_same_options(&rules, &[Tuning::default()], &cases.collect::<Vec<_>>());
    };
    let third = Operand::Var(crate::integer::Var(2));
    for op in BINARIES {
        let right = |case: usize| EDGES.get(case).map_or(third, |&edge| Operand::Constant(edge));
        check(&|w, case| w.op(op, B, right(case)), EDGES.len() + 1);
    }
    let unary = |w: &mut forms::Writer, case: usize| {
        let result = w.fresh();
        w.steps.push(Step::Unary(result, UNARIES[case], B));
        Operand::Var(result)
    };
    check(&unary, UNARIES.len());
}

#[test]
fn any_steps_yield_the_same_options() {
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let rules = random::any_steps(rng, 1 + seed as usize % 3);
        assert_same_options(&rules, &[TUNINGS[0], TUNINGS[3]], &random_positions(rng, rules.arity));
    }
}

#[test]
fn runs_hold_the_options_of_their_loops() {
    let mut recognised = 0;
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let rules = random::near_run(rng, 1 + seed as usize % 2);
        recognised += usize::from(Plan::new(&rules, true).has_runs());
        let tuning = Tuning { native: seed % 41 == 0, runs: true };
        assert_same_options(&rules, &[tuning], &random_positions(rng, rules.arity));
    }
    assert!(recognised > 1500, "{recognised}");
}

#[test]
fn random_games_have_the_same_values() {
    let (mut answers, mut failures) = (0, 0);
    for seed in 0..90 {
        let rng = &mut Rng::with_seed(seed);
        let (arity, size) = pick(rng, &[(1, 300), (1, 300), (1, 300), (2, 50), (3, 9)]);
        let low = pick(rng, &[0, 0, -25, 1 << 40, i64::MIN + 200, i64::MAX - size - 1]);
        let goal = pick(rng, &[GOALS[0], GOALS[0], GOALS[1], GOALS[2]]);
        let (sums, terminal) =
            (goal == Goal::Grundy || seed % 8 == 0, goal != Goal::Grundy && rng.bool());
        let rules = random::game(rng, arity, (low, low + size), sums, terminal);
        let mut points = vec![Vec::new()];
        for _ in 0..arity {
            let extend = |point: &Vec<i64>| {
                (low - 1..=low + size).map(|x| [point, &[x][..]].concat()).collect::<Vec<_>>()
            };
            points = points.iter().flat_map(extend).collect();
        }
        let mut model = Model { rules: &rules, goal, values: Default::default() };
        let mut value = |point: &[i64]| match model::legal(&rules, point)? {
            true => model.value(point).map(Some),
            false => Some(None),
        };
        let mut cases: Vec<_> = points.iter().map(|point| (point, value(point))).collect();
        for tuning in [TUNINGS[seed as usize % 2], TUNINGS[1], TUNINGS[2], TUNINGS[3]] {
            let mut solver = IntegerSolver::new(&rules, goal, tuning);
            match rng.u8(..4) {
                0 => rng.shuffle(&mut cases),
                1 => cases.sort_by(|a, b| b.cmp(a)),
                _ => cases.sort(),
            }
            let memory =
                pick(rng, &[300, 3000, 30_000, Budget::DEFAULT_MEMORY, Budget::DEFAULT_MEMORY]);
            let mut budget = Budget::default().with_memory(memory);
            for &(point, expected) in &cases {
                let mut found = solver.solve(point, &budget);
                if matches!(found, Err(Unfinished::Stop(Stop::Memory))) {
                    budget = Budget::default();
                    found = solver.solve(point, &budget);
                }
                match (found, expected) {
                    (Ok(found), Some(expected)) if found == expected => answers += 1,
                    (Err(Unfinished::Bail | Unfinished::Cycle), None) => failures += 1,
                    // The solver may see a winning move beyond an option that the model failed on.
                    (Ok(Some(found)), None) if goal != Goal::Grundy => {
                        let (options, answer) = model::call(&rules, &rules.moves, point);
                        let mut values = options
                            .iter()
                            .filter(|parts| parts.len() == 1)
                            .map(|parts| solver.solve(&parts[0], &budget).ok());
                        let is_justified = match found {
                            1 => values.any(|value| value == Some(Some(0))),
                            _ => {
                                answer.is_some()
                                    && values.filter(|&value| value == Some(Some(1))).count()
                                        == options.len()
                            }
                        };
                        assert!(is_justified, "seed {seed}, {tuning:?}: {found} at {point:?}");
                    }
                    other => panic!("seed {seed}, {tuning:?}: {other:?} at {point:?}"),
                }
            }
        }
    }
    assert!(answers > 100_000 && failures > 1000, "{answers} answers, {failures} failures");
}

fn table(rules: &IntegerRules, goal: Goal, tuning: Tuning, last: i64, budget: &Budget) -> Vec<u32> {
    let mut values = Vec::new();
    let mut sink = |batch: &[u32]| {
        values.extend(batch);
        Ok(())
    };
    let ranges = vec![0..=last; rules.arity];
    IntegerSolver::new(rules, goal, tuning).fill(&ranges, budget, &mut sink).unwrap();
    values
}

#[test]
fn long_runs_give_the_same_tables_as_loops() {
    let (plain, budget) = (Tuning { native: true, runs: false }, Budget::default());
    let mut wide_tables = 0;
    for seed in 0..24 {
        let rules = random::game(&mut Rng::with_seed(seed), 1, (0, 2500), false, false);
        let [with_runs, with_loops] = [Tuning::default(), plain].map(|tuning| {
            let mut solver = IntegerSolver::new(&rules, Goal::Grundy, tuning);
            (0..2500).map_while(|n| solver.solve(&[n], &budget).ok()).collect::<Vec<_>>()
        });
        assert!(with_runs == with_loops, "seed {seed}");
        wide_tables += usize::from(with_runs.iter().any(|&value| value > Some(600)));
    }
    assert!(wide_tables > 3, "{wide_tables}");
    for goal in GOALS {
        let expected = table(&forms::wythoff(), goal, plain, 150, &budget);
        for memory in [250_000, Budget::DEFAULT_MEMORY] {
            let budget = Budget::default().with_memory(memory);
            assert!(table(&forms::wythoff(), goal, Tuning::default(), 150, &budget) == expected);
        }
    }
}
