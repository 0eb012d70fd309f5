//! `guess` and `check`, from rules to verdict.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use grundy::{
    Basis, Budget, Check, Claim, Detail, Guess, Observations, Outcome, Settings, Solver, Target,
    Verdict,
};

/// The limit is far away, so that the amount of work does not depend on the machine.
fn solver() -> Solver {
    let (mut settings, start) = (Settings::default(), Instant::now());
    settings.budget = settings
        .budget
        .with_memory(256 << 20)
        .with_time(Duration::from_secs(3000), move || start.elapsed());
    Solver::new(settings)
}

fn with_rules<T>(rules: &str, work: impl FnOnce(&str) -> T) -> T {
    let file = tempfile::NamedTempFile::with_suffix(".py").unwrap();
    std::fs::write(&file, rules).unwrap();
    work(&file.path().display().to_string())
}

fn guess(text: &str, target: Target) -> Guess {
    let mut solver = solver();
    let domain = solver.domain(text).unwrap();
    solver.guess(&domain, target).unwrap()
}

fn check(text: &str, formula: &str, target: Target) -> Result<Check, grundy::Error> {
    let mut solver = solver();
    let domain = solver.domain(text)?;
    solver.check(&domain, Claim::Expression(formula), target)
}

#[test]
fn guessed_formulas_hold_far_beyond_their_data() {
    let cases = [
        ("subtract:2,5,7", "10^18..10^18+99", Target::Grundy),
        ("lasker", "10^18..10^18+99", Target::Grundy),
        ("take:3,7", "10^18..10^18+99", Target::Outcome),
        ("nim 0.. 0..", "10^18..10^18+9 10^9..10^9+9", Target::Grundy),
        ("corner-king 1.. 1..", "10^18..10^18+9 10^9..10^9+9", Target::Outcome),
        ("wythoff", "165580130..165580150 267914290..267914300", Target::Outcome),
    ];
    for (text, far, target) in cases {
        let formula = guess(text, target).formula.unwrap_or_else(|| panic!("none for {text}"));
        let game = text.split(' ').next().unwrap();
        let far = check(&format!("{game} {far}"), &formula, target).unwrap();
        assert!(far.checked >= 100 && far.counterexample.is_none(), "{text}: {formula}");
    }
}

#[test]
fn a_parameter_stays_a_name() {
    let formula = guess("bash:5", Target::Grundy).formula.unwrap();
    assert_eq!(
        check("bash:37 0..999", &formula, Target::Grundy).unwrap().verdict,
        Some(Verdict::Proved),
        "{formula}"
    );
}

#[test]
fn the_pause_in_the_losses_of_grundys_game_is_no_end() {
    let pause =
        check("grundys-game 1..", "n not in (1, 2, 4, 7, 10, 20, 23, 26, 50, 53)", Target::Outcome)
            .unwrap();
    assert_eq!(pause.counterexample.unwrap().to_string(), "grundys-game 270");
    let formula = guess("grundys-game 1..", Target::Outcome).formula.unwrap();
    assert_eq!(
        check("grundys-game 1..5000", &formula, Target::Outcome).unwrap().verdict,
        Some(Verdict::Holds)
    );
}

#[test]
fn rules_that_change_beyond_the_table_get_no_formula() {
    let rules =
        "def moves(n):\n    return [n - k for k in (1, 2, 3 if n > 10**9 else 2) if k <= n]\n";
    assert_eq!(with_rules(rules, |path| guess(path, Target::Grundy)).formula, None);
}

#[test]
fn a_game_with_draws_gets_no_formula() {
    let answer = with_rules("def moves(n):\n    return [n] if n else []\n", |path| {
        guess(path, Target::Outcome)
    });
    assert!(!answer.found && answer.seen.unwrap().obstacle.unwrap().contains("draws"));
}

#[test]
fn the_counterexample_is_the_smallest_and_comes_with_its_move() {
    let refuted = check("corner-king 1.. 1..", "(rows + cols) % 2 == 1", Target::Grundy).unwrap();
    assert_eq!(
        (refuted.target, refuted.counterexample.unwrap().to_string()),
        (Target::Outcome, "corner-king 2 2".to_owned())
    );
    assert_eq!(refuted.witness.unwrap().to.to_string(), "corner-king 1 1");
    assert!(check("nim", "m + 1", Target::Grundy).is_err_and(|error| !error.is_limit()));
}

#[test]
fn a_position_too_large_to_search_or_prove_is_answered_as_a_conjecture() {
    let rules = "def moves(n):\n    return [n - int(take) for take in '12' if n >= int(take)]\n";
    let mut solver = solver();
    let position = with_rules(rules, |path| solver.position(&format!("{path} 10^18+7")).unwrap());
    let solution = solver.solve_or_guess(&position, Detail::default()).unwrap();
    assert_eq!(
        (solution.outcome, solution.basis, solution.moves.len()),
        (Some(Outcome::Win), Some(Basis::Conjectured), 1)
    );
}

/// Taking 1 or 2, written so that no proof can follow it.
const OPAQUE: &str = "def moves(n): return [n - int(k) for k in '12' if n >= int(k)]";

/// Its ten seconds pass in `looks` looks at the clock.
fn solver_with_clock(looks: u64, threads: usize, rules: &str) -> Solver {
    let (mut settings, count) = (Settings::default(), AtomicU64::new(0));
    let clock =
        move || Duration::from_secs_f64(10.0 * count.fetch_add(1, Relaxed) as f64 / looks as f64);
    settings.budget =
        Budget::default().with_threads(threads).with_time(Duration::from_secs(10), clock);
    let mut solver = Solver::new(settings);
    solver.set_file("game.py", rules);
    solver
}

#[test]
fn an_answer_is_the_same_at_any_speed_or_says_that_time_ran_out() {
    let wythoff = include_str!("../../../examples/wythoff.py");
    let cases = [
        (OPAQUE, "game.py", None),
        ("", "bash:3", None),
        (wythoff, "game.py", None),
        (wythoff, "game.py", Some("x != y or x > 10**9 or x > 0 and x != 7")),
        ("", "subtract:2,5,7", Some("n % 22 not in (0, 1, 4, 10, 13, 14)")),
    ];
    for (rules, text, formula) in cases {
        let answer = |looks, threads| {
            let mut solver = solver_with_clock(looks, threads, rules);
            let domain = solver.domain(text).ok()?;
            Some(match formula {
                None => solver
                    .guess(&domain, Target::Outcome)
                    .map(|it| (it.timed_out, format!("{it:?}"), it.to_string())),
                Some(formula) => solver
                    .check(&domain, Claim::Expression(formula), Target::Outcome)
                    .map(|it| (it.timed_out, format!("{it:?}"), it.to_string())),
            })
        };
        let (timed_out, whole, _) = answer(1 << 50, 1).unwrap().unwrap();
        assert!(!timed_out, "{whole}");
        // The last clock that is tried is the first to leave just enough time.
        let (mut looks, mut cuts) = (2, 0);
        loop {
            match answer(looks, 4) {
                Some(Ok((false, fields, _))) => break assert_eq!(fields, whole),
                Some(Ok((true, _, words))) => assert!(words.contains("time limit"), "{words}"),
                Some(Err(error)) => assert!(error.is_limit(), "{error}"),
                None => {}
            }
            (looks, cuts) = (looks * 4, cuts + 1);
        }
        assert!(cuts > 0);
    }
}

/// Guesses under ever slower clocks until `is_enough`. None of them may give a formula.
fn assert_no_formula_until(rules: &str, is_enough: impl Fn(&Observations) -> bool) {
    for looks in (3..).map(|power| 3u64.pow(power)) {
        let mut solver = solver_with_clock(looks, 1, rules);
        let domain = solver.domain("game.py").unwrap();
        let guess = solver.guess(&domain, Target::Grundy).unwrap();
        assert!(!guess.found, "{guess}");
        if is_enough(guess.seen.as_ref().unwrap()) {
            return;
        }
        assert!(guess.timed_out, "{guess}");
    }
}

#[test]
fn no_clock_lets_a_formula_skip_the_far_test() {
    let rules = "def moves(n): return [n - k for k in (1, len(str(n)) // 13 + 1) if k <= n]";
    assert_no_formula_until(rules, |seen| seen.to_string().contains("breaks the mex rule at"));
}

#[test]
fn a_conjecture_says_how_far_it_was_tested() {
    let guess = with_rules(OPAQUE, |path| guess(path, Target::Grundy));
    assert!(guess.far_checked > Some(200) && guess.far_reach > Some(1 << 59), "{guess}");
    assert!(guess.to_string().contains("obeys the mex rule") && guess.untested_constant.is_none());
}

#[test]
fn a_formula_is_tested_around_every_constant_in_the_rules() {
    let exceptional = |condition: &str| {
        format!(
            "def moves(n): return [n - int(k) for k in '12' if n >= int(k) and not ({condition})]"
        )
    };
    for condition in ["n == 10**12 + 7", "1234567 < n < 1234570", "n % 10**9 == 0"] {
        assert_no_formula_until(&exceptional(condition), |seen| seen.broken_at.is_some());
    }
}

#[test]
fn the_table_goes_well_past_a_constant_that_it_can_reach() {
    // The change is at (297, 263), which neither the first table nor a draw near 200 would meet.
    let rules = "def moves(a, b):
    if a and (a - 200, b - 200) != (len('x' * 97), 63): yield a - 1, b";
    assert_no_formula_until(rules, |seen| seen.positions > 400 * 400);
}

#[test]
fn a_constant_that_no_test_gets_past_is_named() {
    let rules = "def moves(n): return (n - k for k in range(1, min(n, int('1' * len('x')) * n, 10**9) + 1))";
    let guess = with_rules(rules, |path| guess(path, Target::Grundy));
    assert_eq!(
        (guess.formula.as_deref(), guess.untested_constant),
        (Some("n"), Some(1_000_000_000))
    );
}

#[test]
fn a_formula_states_what_it_needs_of_its_parameters() {
    let conditions = |rules| with_rules(rules, |path| guess(path, Target::Outcome)).conditions;
    // With LOW above HIGH there is no move at all.
    let between =
        "LOW = 2\nHIGH = 5\ndef moves(n): return [n - k for k in range(LOW, HIGH + 1) if k <= n]";
    assert_eq!(conditions(between).as_deref(), Some("LOW >= 1 and LOW <= HIGH"));
    let summed = "A = 2\nB = 5\ndef moves(n): return [n - k for k in range(1, A + B) if k <= n]";
    assert_eq!(conditions(summed).as_deref(), Some("A >= 1 and B >= 0"));
}

#[test]
fn a_formula_may_name_the_outcome() {
    let verdict = |formula, target| check("bash:3 0..99", formula, target).map(|it| it.verdict);
    for target in [Target::Outcome, Target::Grundy] {
        assert_eq!(verdict("'win' if n % 4 else 'loss'", target).unwrap(), Some(Verdict::Proved));
        assert_eq!(verdict("'win' if n % 5 else 'loss'", target).unwrap(), Some(Verdict::Refuted));
        let error = verdict("'First' if n % 4 else 'Second'", target).unwrap_err();
        assert!(error.to_string().contains("gives 'Second' at bash:3 0"), "{error}");
    }
}

#[test]
fn a_guessed_answer_leaves_out_arguments_that_play_cannot_reach() {
    for moves in ["[(n - k, k)] if n >= k else []", "[(n - k, k)] if n // k else []"] {
        let rules = format!("def moves(n, k): return {moves}");
        let mut settings = Settings::default();
        settings.budget = settings.budget.with_memory(32 << 20);
        let mut solver = Solver::new(settings);
        solver.set_file("game.py", &rules);
        let position = solver.position("game.py 10^18+8 7").unwrap();
        let solution = solver.solve_or_guess(&position, Detail::default()).unwrap();
        let is_odd = (10u64.pow(18) + 8) / 7 % 2 == 1;
        assert_eq!(
            (solution.outcome, solution.stop.is_none()),
            (Some(Outcome::win_if(is_odd)), true)
        );
    }
}

#[test]
fn the_losses_that_were_seen_read_back() {
    let rules = "def moves(word, n): return [(word, m) for m in range(n) if (m * m + len(word) * n) % 7 == m % 3]
def positions(): return [('ab' * k, n) for k in range(1, 4) for n in range(14)]";
    let mut solver = solver();
    solver.set_file("game.py", rules);
    let domain = solver.domain("game.py").unwrap();
    let losses = solver.guess(&domain, Target::Grundy).unwrap().seen.unwrap().first_losses;
    assert!(losses.len() > 3);
    for loss in losses {
        let position = solver.position(&format!("game.py {loss}")).unwrap();
        assert_eq!(
            solver.solve(&position, Detail::default()).unwrap().outcome,
            Some(Outcome::Loss)
        );
    }
}

#[test]
fn a_parameter_is_not_kept_as_a_name_where_a_constant_caps_it() {
    let mut solver = grundy::Solver::default();
    let rules = "M = 3\ndef moves(n): return [n - k for k in range(1, min(M, 25) + 1) if k <= n]";
    solver.set_file("capped.py", rules);
    let domain = solver.domain("capped.py").unwrap();
    let guess = solver.guess(&domain, grundy::Target::Grundy).unwrap();
    assert_ne!(guess.formula.as_deref(), Some("n % (M + 1)"));
    assert_eq!(guess.basis, Some(grundy::Basis::Proved));
}

#[test]
fn what_is_merely_not_translated_is_not_called_impossible() {
    let mut solver = grundy::Solver::default();
    let rules = "def moves(n): return [n - 1] if n and n * n % (n + 1) == 1 else []";
    solver.set_file("step.py", rules);
    let domain = solver.domain("step.py").unwrap();
    let reason = solver.guess(&domain, grundy::Target::Grundy).unwrap().unproved.unwrap();
    assert!(reason.starts_with("line 1 of the rules has a product"), "{reason}");
    assert!(!reason.contains("no automaton"), "{reason}");
}

/// Each value of `k` has more positions than are solved in order.
const LONG_LIST: &str = "from itertools import product
def moves(s, k):
    if s.startswith('1' * k): yield s[k:], k
def positions():
    for k in KS:
        for n in range(1, 18):
            for letters in product('01', repeat=n): yield ''.join(letters), k";

#[test]
fn a_formula_is_not_fitted_to_the_start_of_a_long_list_alone() {
    let guess = with_rules(&format!("KS = 1, 2\n{LONG_LIST}"), |file| guess(file, Target::Outcome));
    let formula = guess.formula.expect("the first run of ones decides");
    let verdict = with_rules(&format!("KS = 2,\n{}", LONG_LIST.replace("18", "9")), |file| {
        check(file, &formula, Target::Outcome).unwrap().verdict
    });
    assert_eq!(verdict, Some(Verdict::Holds), "{formula}");
}

#[test]
fn a_program_does_not_assume_that_the_rest_of_a_list_is_like_its_start() {
    let guess = with_rules(&format!("KS = 1,\n{LONG_LIST}"), |file| guess(file, Target::Outcome));
    assert!(guess.code(grundy::Language::Python).is_some());
    assert_eq!(guess.program(grundy::Language::Python), None);
}
