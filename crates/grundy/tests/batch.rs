//! A very long case of a batch, under limits.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use grundy::{Batch, BatchForm, Budget, Detail, Error, Outcome, Settings, Solution, Solver, Stop};

/// Solves a line of 40,001 heaps, each of which has a winning move.
fn solve_long_line(budget: Budget) -> Result<Solution, Error> {
    let mut settings = Settings::default();
    settings.budget = budget;
    let mut solver = Solver::new(settings);
    let (nim, line) = (solver.game("nim")?, "7 ".repeat(40_001));
    let mut batch = Batch::new(line.as_bytes(), BatchForm::Lines, &nim);
    batch.next_case()?.unwrap().solve(&nim, &mut solver, Detail::default())
}

#[test]
fn its_own_memory_counts() {
    let within = |megabytes: usize| solve_long_line(Budget::default().with_memory(megabytes << 20));
    assert!(matches!(within(3), Err(Error::Stopped(Stop::Memory))));
    let few = within(12).unwrap();
    assert_eq!(few.outcome, Some(Outcome::Win));
    assert!((1..10).contains(&few.moves.len()), "{}", few.moves.len());
    assert_eq!(within(100).unwrap().moves.len(), 20);
}

#[test]
fn the_time_limit_ends_its_list_of_moves() {
    // This clock advances by a second each time that it is read.
    let within = |seconds| {
        let readings = Arc::new(AtomicU64::new(0));
        let counted = Arc::clone(&readings);
        let clock = move || Duration::from_secs(counted.fetch_add(1, Relaxed));
        let solved =
            solve_long_line(Budget::default().with_time(Duration::from_secs(seconds), clock));
        (solved.unwrap(), readings.load(Relaxed))
    };
    let (whole, readings) = within(u64::MAX);
    assert_eq!(whole.moves.len(), 20);
    let (cut, _) = within(readings - 10);
    assert!((1..20).contains(&cut.moves.len()) && matches!(cut.stop, Some(Stop::Time)));
    assert!(cut.outcome == Some(Outcome::Win) && !cut.moves_complete);
}
