//! Size, depth and the ways that work can end early.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use grundy_core::{Budget, Convention, Halt, Stop};

use super::TUNINGS;
use super::forms::{self, A};
use crate::integer::Binary::{Add, Equal, Less, Modulo, Subtract};
use crate::integer::Operand::Constant;
use crate::integer::solver::cell::Cell;
use crate::integer::{Goal, IntegerRules, IntegerSolver, Label, Step, Tuning, Unfinished};

fn solver(rules: &IntegerRules) -> IntegerSolver {
    IntegerSolver::new(rules, Goal::Grundy, Tuning::default())
}

#[test]
fn a_cold_start_on_a_run_takes_linear_work_and_memory() {
    for ascending in [true, false] {
        let mut solver = solver(&forms::nim(ascending));
        let budget = Budget::default().with_memory(16 << 20);
        assert_eq!(solver.solve(&[100_000], &budget).unwrap(), Some(100_000));
        assert!(solver.fuel.burnt() < 100_000 * 200, "{}", solver.fuel.burnt());
    }
}

#[test]
fn a_long_chain_is_solved_on_another_thread() {
    let mut solver = solver(&forms::countdown());
    let work = move || solver.solve(&[1_000_001], &Budget::default()).unwrap();
    assert_eq!(std::thread::spawn(work).join().unwrap(), Some(1));
}

#[test]
fn a_runaway_shows_its_chain_and_leaves_nothing_open() {
    let mut solver = solver(&forms::countdown());
    solver.set_depth_limit(10);
    let Err(Unfinished::TooDeep { first, last, depth }) = solver.solve(&[100], &Budget::default())
    else {
        panic!("the chain is longer than the limit");
    };
    assert_eq!(
        (first.concat(), last.concat(), depth),
        (vec![100, 99, 98, 97], vec![93, 92, 91, 90], 11)
    );
    solver.set_depth_limit(100);
    assert_eq!(solver.solve(&[100], &Budget::default()).unwrap(), Some(0));
}

#[test]
fn a_winning_move_spares_the_options_after_it() {
    let rules = forms::rules(1, |w| {
        w.when(A, |w| {
            let next = w.op(Add, A, Constant(1));
            w.option(&[Constant(0)]);
            w.option(&[next]);
            w.option(&[A]);
            w.steps.push(Step::Bail);
        });
    });
    for tuning in TUNINGS {
        let mut solver = IntegerSolver::new(&rules, Goal::Outcome(Convention::Normal), tuning);
        assert_eq!(solver.solve(&[5], &Budget::default()).unwrap(), Some(1));
        assert_eq!(solver.table.solved(), 2);
    }
}

#[test]
fn endless_loops_notice_the_budget() {
    let endless = forms::rules(1, |w| w.steps.push(Step::Loop(Vec::new())));
    let very_long = forms::rules(1, |w| w.range(Constant(0), Constant(i64::MAX), 1, |_, _| {}));
    let all_illegal = IntegerRules {
        legal: Some(Vec::from([Step::Return(A)])),
        ..forms::rules(1, |w| {
            w.range(Constant(0), Constant(i64::MAX), 1, |w, _| w.option(&[Constant(0)]))
        })
    };
    for (rules, tuning) in [&endless, &very_long, &all_illegal]
        .into_iter()
        .flat_map(|rules| TUNINGS.map(|tuning| (rules, tuning)))
    {
        let budget = Budget::default();
        let canceller = budget.clone();
        let budget = budget.with_progress(move |_| canceller.cancel());
        let result = IntegerSolver::new(rules, Goal::Grundy, tuning).solve(&[1], &budget);
        assert!(matches!(result, Err(Unfinished::Stop(Stop::Interrupted))), "{result:?}");
    }
}

#[test]
fn only_a_time_limit_allows_very_long_loops() {
    let rules = forms::rules(1, |w| w.range(Constant(0), A, 1, |_, _| {}));
    let mut solver = solver(&rules);
    let untimed = solver.solve(&[201_000_000], &Budget::default());
    assert!(matches!(untimed, Err(Unfinished::Endless(at)) if at == [201_000_000]));
    let timed = Budget::default().with_time(Duration::MAX, || Duration::ZERO);
    assert_eq!(solver.solve(&[201_000_000], &timed).unwrap(), Some(0));
}

#[test]
fn a_loop_that_breaks_pays_only_for_what_it_runs() {
    let rules = forms::rules(1, |w| {
        w.range(Constant(0), A, 1, |w, _| {
            let search = w.block(|w| {
                w.range(Constant(0), Constant(i64::MAX), 1, |w, _| {
                    w.steps.push(Step::Exit(Label(0)))
                });
            });
            w.steps.push(Step::Labelled(Label(0), search));
        });
    });
    assert_eq!(solver(&rules).solve(&[1_000_000], &Budget::default()).unwrap(), Some(0));
}

#[test]
fn a_listeners_panic_reaches_the_caller() {
    let mut solver = solver(&forms::nim(false));
    let budget = Budget::default().with_progress(|_| panic!("from the listener"));
    assert!(catch_unwind(AssertUnwindSafe(|| solver.solve(&[5000], &budget))).is_err());
    assert_eq!(solver.solve(&[5000], &Budget::default()).unwrap(), Some(5000));
}

#[test]
fn a_vast_box_streams_until_the_sink_has_enough() {
    let mut values = Vec::new();
    let mut sink = |batch: &[u32]| {
        values.extend_from_slice(batch);
        if values.len() < 8 { Ok(()) } else { Err(Halt::Enough) }
    };
    let budget = Budget::default().with_memory(10_000);
    solver(&forms::wythoff()).fill(&[1..=i64::MAX, 0..=i64::MAX], &budget, &mut sink).unwrap();
    assert_eq!(values[..8], [1, 2, 0, 4, 5, 3, 7, 8]);
}

#[test]
fn a_fill_delivers_what_it_solved_before_an_error() {
    let mut w = forms::Writer::new(1);
    let is_last = w.op(Equal, A, Constant(4));
    w.when(is_last, |w| w.option(&[A]));
    let rules = IntegerRules { legal: Some(vec![Step::Return(A)]), ..w.finish() };
    let mut values = Vec::new();
    let result = solver(&rules).fill(&[-1..=9], &Budget::default(), &mut |batch| {
        values.extend_from_slice(batch);
        Ok(())
    });
    assert!(matches!(result, Err(Unfinished::Cycle)));
    assert_eq!(values, [0, IntegerSolver::NOT_LEGAL, 0, 0, 0]);
}

#[test]
fn the_box_moves_away_from_a_stray_first_position() {
    let rules = forms::rules(1, |w| {
        let is_small = w.op(Less, A, Constant(1 << 20));
        let rest = w.op(Modulo, A, Constant(5000));
        let next = w.op(Subtract, rest, is_small);
        w.when(A, |w| w.option(&[next]));
    });
    let mut solver = solver(&rules);
    let stray = 1_000_000_000_004_001;
    assert_eq!(solver.solve(&[stray], &Budget::default()).unwrap(), Some(0));
    assert_eq!(solver.table.dense.get([2001].into_iter()), Some(Cell::solved(1)));
    assert_eq!(solver.table.get(&[stray]), Cell::solved(0));
}
