//! The general searches agree with the definition at every thread count, and each game gets the right one.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use grundy::{Basis, Convention, Detail, Outcome, Settings, Solution, Solver, Target};

/// A move needs the bits of its first mask, takes them, and flips the lower bits of its second.
struct Flips {
    moves: Vec<(u32, u32)>,
    /// With `terminal`: a position is decided if it is 1 or 2 modulo this.
    modulus: Option<u32>,
    convention: Convention,
}

impl Flips {
    const BITS: u32 = 9;

    fn new(random: &mut fastrand::Rng, case: usize) -> Self {
        let flip = |index: u32| {
            let bit = 1_u32 << (index % Self::BITS);
            (bit | 1 << random.u32(..Self::BITS), random.u32(..) & random.u32(..))
        };
        let lower = |(needs, flips): (u32, u32)| (needs, (flips % (1 << needs.ilog2())) & !needs);
        Self {
            moves: (0..10 + case as u32 % 17).map(flip).map(lower).collect(),
            modulus: (case % 4 == 1).then_some(23),
            convention: if case % 3 == 2 { Convention::Misere } else { Convention::Normal },
        }
    }

    fn rule_file(&self) -> String {
        let terminal = self.modulus.map_or(String::new(), |modulus| {
            format!("def terminal(tag, n): return {{1: 'win', 2: 'loss'}}.get(n % {modulus})\n")
        });
        format!(
            "MOVES = {:?}\n{terminal}def moves(tag, n):\n    \
             return [(tag, n ^ a ^ b) for a, b in MOVES if n & a == a]\n",
            self.moves
        )
    }

    fn options(&self, from: u32) -> BTreeSet<u32> {
        let possible = self.moves.iter().filter(|(needs, _)| from & needs == *needs);
        possible.map(|(needs, flips)| from ^ needs ^ flips).collect()
    }

    /// Every position's Grundy value, or where there is none, 0 for a loss.
    fn values(&self) -> Vec<u32> {
        let mut values: Vec<u32> = Vec::new();
        for from in 0..1 << Self::BITS {
            let seen: Vec<_> = self.options(from).iter().map(|&to| values[to as usize]).collect();
            values.push(match self.modulus.map(|modulus| from % modulus) {
                Some(verdict @ (1 | 2)) => 2 - verdict,
                _ if seen.is_empty() => u32::from(self.convention == Convention::Misere),
                _ => (0..).find(|value| !seen.contains(value)).unwrap(),
            });
        }
        values
    }
}

fn solve(settings: Settings, rules: &str, text: &str, target: Target) -> (Solution, Vec<String>) {
    let (mut solver, mut detail) = (Solver::new(settings), Detail::default());
    (detail.target, detail.moves) = (target, 100);
    solver.set_file("own.py", rules);
    let position = solver.position(&format!("own.py {text}")).unwrap();
    (solver.solve(&position, detail).unwrap(), solver.report())
}

fn hasty(bits: u32, threads: usize) -> Settings {
    let mut settings = Settings::default();
    settings.budget = settings.budget.with_lowered_thresholds(bits).with_threads(threads);
    settings
}

/// The methods that have answered.
fn answerers(report: &[String]) -> Vec<&str> {
    let lines = report.iter().filter(|line| line.contains(" answer"));
    lines.filter_map(|line| line.split(": ").nth(1)).collect()
}

#[test]
fn values_outcomes_and_moves_are_right_and_the_same_at_every_thread_count() {
    let (mut random, mut outcomes) = (fastrand::Rng::with_seed(18), HashMap::new());
    for case in 0..120 {
        let game = Flips::new(&mut random, case);
        let (values, root) = (game.values(), (1 << Flips::BITS) - 1 - case as u32 % 2);
        let target = if case % 5 < 2 { Target::Outcome } else { Target::Grundy };
        let runs = [1, 2, 3].map(|threads| {
            let mut settings = hasty(14, threads);
            settings.convention = game.convention;
            solve(settings, &game.rule_file(), &format!("'x' {root}"), target)
        });
        let ((solution, report), value) = (&runs[0], values[root as usize]);
        assert_eq!(solution.outcome, Some(Outcome::win_if(value != 0)), "case {case}");
        let has_value = game.convention == Convention::Normal && game.modulus.is_none();
        let expected = (has_value && target == Target::Grundy).then(|| value.into());
        assert_eq!(solution.grundy, expected, "case {case}");
        let winning = game.options(root).into_iter().filter(|&to| values[to as usize] == 0);
        assert_eq!(solution.moves.len(), winning.count(), "case {case}");
        assert!(answerers(report).contains(&"nimber search"), "case {case}: {report:?}");
        let printed = runs.each_ref().map(|(solution, report)| (solution.to_string(), report));
        assert!(printed.iter().all(|run| *run == printed[0]), "case {case}: {printed:?}");
        *outcomes.entry(value == 0).or_insert(0) += 1;
    }
    assert!(outcomes[&true] > 5 && outcomes[&false] > 5);
}

/// Any of `TOP` cells may be marked, each for a price. The cells are far apart in the mask.
const PRICES: &str = "
TOP = 14
def moves(marked, money):
    for k in range(TOP):
        if not marked >> 3 * k & 1 and money > k:
            yield marked | 1 << 3 * k, money - k - 1
";

#[test]
fn a_mask_goes_to_the_nimber_search_and_a_box_to_the_integer_table() {
    let (sparse, report) = solve(hasty(0, 1), PRICES, "0 70", Target::Grundy);
    assert_eq!(answerers(&report), ["nimber search"]);

    let mut tabulator = Solver::default();
    tabulator.set_file("own.py", PRICES);
    let table = tabulator.table("own.py 0..0 70..70").unwrap();
    let check = |row: &grundy::Row| {
        assert_eq!(row.grundy(), sparse.grundy.as_ref());
        std::ops::ControlFlow::Continue(())
    };
    tabulator.rows(&table, Target::Grundy, check).unwrap();
    assert!(tabulator.report().iter().any(|line| line.contains("integer table: 1 row")));

    let kings = "def moves(a, b): return [(a - 1, b), (a, b - 1), (a - 1, b - 1)] if a * b else []";
    let (_, report) = solve(hasty(0, 1), kings, "300 300", Target::Grundy);
    assert_eq!(answerers(&report), ["integer table"]);
}

#[test]
fn sparse_positions_go_back_to_the_integer_table_if_play_is_long() {
    let rules = "def moves(a, b): return [(a - 1000, b), (a - 3000, 1 - b)] if a >= 3000 else []";
    let (solution, report) = solve(hasty(0, 1), rules, "50002000 0", Target::Grundy);
    assert_eq!(solution.grundy, Some(0u32.into()));
    assert_eq!(answerers(&report), ["integer table"]);
}

#[test]
fn a_short_game_that_search_cannot_finish_still_gets_its_proof() {
    let rules = "
def moves(a, b, c):
    if a > 0: yield a // 2, b, c
    if b > 0: yield a, b // 2, c
    if c > 0: yield a, b, c // 2
";
    let (solution, _) = solve(hasty(0, 2), rules, "2^120 2^120 2^120", Target::Outcome);
    assert_eq!((solution.outcome, solution.basis), (Some(Outcome::Win), Some(Basis::Proved)));
}

#[test]
fn a_limit_leaves_the_winner_if_that_was_found() {
    let rules = "def moves(s):\n    yield from [''] * (s == '.' * 60)\n    \
        yield from (s[:i] + 'x' + s[i + 1:] for i in range(len(s)) if s[i] == '.')";
    let (mut settings, ticks) = (hasty(0, 1), AtomicU64::new(0));
    let clock = move || Duration::from_secs(ticks.fetch_add(1, Relaxed));
    settings.budget = settings.budget.with_time(Duration::from_secs(500), clock);
    let (solution, _) = solve(settings, rules, &format!("'{}'", ".".repeat(60)), Target::Grundy);
    assert_eq!((solution.outcome, solution.grundy), (Some(Outcome::Win), None));
    assert_eq!(solution.ruled_out, [0u32.into()]);
}
