//! Scored games, against the definition of the lead.

mod common;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use common::{seeded, solve_with, solver};
use grundy::{
    BigInt, Callbacks, Datum, Detail, Ending, Engine, Flow, Level, Match, Outcome, Outline, Player,
    PlotOptions, Settings, Solver, Target,
};
use proptest::collection::vec;
use proptest::prelude::*;

/// For each position, its moves: the points, and an earlier position.
#[derive(Clone, Debug)]
struct Moves(Vec<Vec<(BigInt, usize)>>);

impl Moves {
    fn leads(&self) -> Vec<BigInt> {
        let mut leads: Vec<BigInt> = Vec::new();
        for moves in &self.0 {
            let best = moves.iter().map(|(points, to)| points - &leads[*to]).max();
            leads.push(best.unwrap_or_default());
        }
        leads
    }

    /// A move of no points is written as a plain one.
    fn rules(&self, style: usize) -> String {
        let row = |moves: &Vec<(BigInt, usize)>| {
            moves.iter().map(|(points, to)| format!("({points}, {to}), ")).collect::<String>()
        };
        let table: String = self.0.iter().map(|moves| format!("[{}], ", row(moves))).collect();
        let rules = [
            "from grundy import Score
def moves(n):
    for k, to in T[n]: yield Score(k, to) if k else to",
            "import grundy
def moves(n): return [grundy.Score(position=to, points=k) for k, to in T[n]]",
            "from grundy import *
READY = [[Score(k, to) for k, to in row] for row in T]
def moves(n): return READY[n]",
            "from functools import cache
@cache
def moves(n):
    from grundy import Score as S
    return [S(k, to) for k, to in T[n]] + [S(10**40, -1)]
def legal(n): return n >= 0",
        ];
        format!("T = [{table}]\n{}\n", rules[style])
    }
}

impl Callbacks for Moves {
    fn outline(&self) -> Outline {
        let mut outline = Outline::default();
        (outline.arguments, outline.is_scored) = (vec!["n".into()], true);
        outline
    }

    fn moves(&self, _: &[Datum], _: &mut dyn FnMut(&[Vec<Datum>]) -> Flow) -> Flow {
        panic!("a scored game is asked for its scored moves")
    }

    fn scored_moves(
        &self,
        from: &[Datum],
        visit: &mut dyn FnMut(BigInt, &[Datum]) -> Flow,
    ) -> Flow {
        let [Datum::Int(n)] = from else { panic!("a position is one number") };
        let mut moves = self.0[usize::try_from(n).unwrap()].iter();
        moves.try_for_each(|(points, to)| visit(points.clone(), &[Datum::Int((*to).into())]))
    }
}

/// Mostly small points, and some at the edges of a native word and of an `i64`, or far beyond.
fn games() -> impl Strategy<Value = Moves> {
    let far = (prop::sample::select(vec![62u32, 63, 64, 200]), any::<bool>(), -1..=1).prop_map(
        |(bits, is_gain, off)| (BigInt::from(if is_gain { 1 } else { -1 }) << bits) + off,
    );
    let points = prop_oneof![12 => (-3..=4).prop_map(BigInt::from), 1 => far];
    vec(vec((points, any::<prop::sample::Index>()), 0..5), 1..14).prop_map(|rows| {
        let row = |(from, moves): (usize, Vec<(BigInt, prop::sample::Index)>)| {
            moves.into_iter().map(|(points, to)| (points, to.index(from + 1))).collect()
        };
        Moves([Vec::new()].into_iter().chain(rows.into_iter().enumerate().map(row)).collect())
    })
}

fn solver_for(rules: &str, engine: Engine, bits: u32) -> Solver {
    let mut settings = Settings::default();
    settings.engine = engine;
    settings.budget = settings.budget.with_lowered_thresholds(bits);
    let mut solver = Solver::new(settings);
    solver.set_file("r.py", rules);
    solver
}

fn outcome(lead: &BigInt) -> Outcome {
    if *lead == BigInt::ZERO { Outcome::Draw } else { Outcome::win_if(*lead > BigInt::ZERO) }
}

fn leads(solver: &mut Solver, text: &str) -> Vec<BigInt> {
    let (table, mut leads) = (solver.table(text).unwrap(), Vec::new());
    let rows = solver.rows(&table, Target::Grundy, |row| {
        assert_eq!((row.grundy(), row.outcome()), (None, outcome(&row.lead().unwrap())));
        leads.extend(row.lead());
        ControlFlow::Continue(())
    });
    rows.map(|()| leads).unwrap()
}

/// What reading and solving a position fails with.
fn refusal(mut solver: Solver, rules: &str, text: &str) -> String {
    solver.set_file("r.py", &format!("from grundy import Score, Sum\n{rules}"));
    let solved = solver.position(text).and_then(|it| solver.solve(&it, Detail::default()));
    solved.unwrap_err().to_string()
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn leads_and_best_moves_equal_the_definition(game in games(), style in 0..4usize, runner in 0..4usize) {
        let (engine, bits) = [(Engine::Auto, 0), (Engine::Auto, 40), (Engine::Interpreter, 40), (Engine::Auto, 40)][runner];
        let mut solver = solver_for(&game.rules(style), engine, bits);
        solver.define("host", game.clone()).unwrap();
        let (name, expected) = (if runner == 3 { "host" } else { "r.py" }, game.leads());
        for (n, lead) in expected.iter().enumerate().rev() {
            let solution = solve_with(&mut solver, &format!("{name} {n}"));
            prop_assert_eq!((solution.lead.as_ref(), solution.outcome), (Some(lead), Some(outcome(lead))));
            let best = game.0[n].iter().filter(|(points, to)| points - &expected[*to] == *lead);
            let best: BTreeSet<_> = best.map(|(points, to)| (points.clone(), format!("{name} {to}"))).collect();
            let mut listed: Vec<_> = solution.moves.iter().map(|it| (it.points.clone().unwrap(), it.to.to_string())).collect();
            listed.sort();
            prop_assert_eq!((listed, solution.moves_complete), (Vec::from_iter(best), true));
        }
        prop_assert_eq!(leads(&mut solver, &format!("{name} 0..{}", expected.len() - 1)), expected);
    }

    #[test]
    fn a_line_and_a_perfect_match_end_with_the_lead(game in games()) {
        let mut solver = solver_for(&game.rules(0), Engine::Auto, 0);
        let position = solver.position(&format!("r.py {}", game.0.len() - 1)).unwrap();
        let (lead, mut detail) = (game.leads().pop().unwrap(), Detail::default());
        (detail.line, detail.explain) = (true, true);
        let line = solver.solve(&position, detail).unwrap().line.unwrap();
        let points = line.turns.iter().rev().map(|turn| turn.played.points.clone().unwrap());
        prop_assert_eq!((&points.fold(BigInt::ZERO, |theirs, own| own - theirs), line.complete), (&lead, true));

        let mut played = Match::new(position, Player::Human, Level::PERFECT, 0);
        while played.ending(&solver).unwrap().is_none() {
            played.play_computer(&mut solver).unwrap();
        }
        let ending = match outcome(&lead) {
            Outcome::Win => Ending::Won(Player::Human),
            Outcome::Loss => Ending::Won(Player::Computer),
            Outcome::Draw => Ending::Drawn,
        };
        prop_assert_eq!(played.ending(&solver).unwrap(), Some(ending));
        prop_assert_eq!(played.points(Player::Human).unwrap() - played.points(Player::Computer).unwrap(), lead);
        prop_assert!(!played.review(&mut solver).unwrap().contains("lost the game at"));
    }

    /// Without their points, these rules would be read as a subtraction game, a dense table and a
    /// placement game.
    #[test]
    fn no_reader_of_rules_drops_the_points(a in 1..4usize, b in 4..7usize, gain in -2..3i64, kind in 0..3usize) {
        let take = |n: usize, k: usize| n.checked_sub(k).map(|to| (BigInt::from(gain * k as i64), to));
        let pairs = |n: usize| (0..8).filter(move |at| n >> at & 3 == 3).filter_map(move |at| take(n, 3 << at));
        let (rules, moves): (_, Vec<Vec<_>>) = match kind {
            0 => (format!("[Score({gain} * k, n - k) for k in ({a}, {b}) if k <= n]"),
                  (0..512).map(|n| [a, b].into_iter().filter_map(|k| take(n, k)).collect()).collect()),
            1 => (format!("[Score({gain} * k, n - k) for k in range(1, n // {b} + 1)]"),
                  (0..512).map(|n| (1..=n / b).filter_map(|k| take(n, k)).collect()).collect()),
            _ => (format!("[Score({gain} * (3 << i), n - (3 << i)) for i in range(8) if n >> i & 3 == 3]"),
                  (0..512).map(|n| pairs(n).collect()).collect()),
        };
        let rules = format!("from grundy import Score\ndef moves(n): return {rules}");
        let (mut solver, expected) = (solver_for(&rules, Engine::Auto, 12), Moves(moves).leads());
        prop_assert_eq!(&leads(&mut solver, "r.py 0..511"), &expected);
        prop_assert_eq!(solve_with(&mut solver, "r.py 511").lead, expected.last().cloned());
        prop_assert!(solver.report().iter().all(|line| !line.contains("interpreted")));
    }
}

#[test]
fn a_file_that_only_imports_the_name_is_not_scored() {
    for head in ["from grundy import *", "from grundy import *\nScore = 1\nSTEP = Score"] {
        let rules = format!("{head}\ndef moves(n): return [n - 1] if n else []");
        let solution = solve_with(&mut solver_for(&rules, Engine::Auto, 0), "r.py 3");
        assert_eq!((solution.lead, solution.grundy), (None, Some(1u32.into())));
    }
}

#[test]
fn canonical_must_keep_the_points() {
    let rules = |points: &str| {
        format!(
            "from grundy import Score
def moves(a, b):
    for k in range(1, a + 1): yield Score(k * k % 5, (a - k, b))
    for k in range(1, b + 1): yield Score({points}, (a, b - k))\n"
        )
    };
    let canonical = "def canonical(a, b): return min(a, b), max(a, b)";
    let table = |rules: &str| leads(&mut solver_for(rules, Engine::Auto, 0), "r.py 0..9 0..9");
    assert_eq!(table(&(rules("k * k % 5") + canonical)), table(&rules("k * k % 5")));
    let error = refusal(solver(false), &(rules("k") + canonical), "r.py 5 3");
    assert!(error.contains("the same points and canonical form"), "{error}");
}

#[test]
fn what_has_no_lead_is_refused() {
    let take = "def moves(n): return [Score(1, n - 1)] if n else []\n";
    let cases = [
        (take, "r.py 3 + nim 1", "joins no sum"),
        (take, "nim 1 + r.py 3", "joins no sum"),
        (&format!("{take}MISERE = True"), "r.py 3", "cannot have `MISERE`"),
        (&format!("{take}def terminal(n): return None"), "r.py 3", "cannot have `terminal`"),
        ("def moves(n): return [Score(1, Sum(0, 0))][:n]", "r.py 3", "cannot split into a Sum"),
        ("def moves(n): return [Sum(Score(1, 0))][:n]", "r.py 3", "cannot be or hold a Score"),
        ("def moves(n): return [Score(1, Score(1, 0))][:n]", "r.py 3", "cannot be or hold a Score"),
        ("def moves(n): return [Score(n / 2, 0)][:n]", "r.py 3", "an integer, not float"),
        ("def moves(n): return [Score(1, n % 3 + 1)]", "r.py 7", "cycle: 2 -> 3 -> 1 -> 2"),
        ("def moves(n): return [Score(1, (n + 1) % 99)]", "r.py 0", "5 -> ... (88 more) -> 94"),
    ];
    for (rules, position, expected) in cases {
        let error = refusal(solver(false), rules, position);
        assert!(error.contains(expected), "{error}");
    }
    assert!(refusal(solver(true), take, "r.py 3").contains("has no misère form"));

    let mut other = solver(true);
    let game = other.define("host", Moves(vec![Vec::new()])).unwrap();
    assert!(other.solve(&game.position("0").unwrap(), Detail::default()).is_err());
}

#[test]
fn a_picture_shows_leads_unless_they_are_too_large() {
    let picture = |points: &str, ranges: &str| {
        let rules = format!(
            "from grundy import Score\ndef moves(a, b): return [Score({points}, (0, 0))][:a]"
        );
        let mut solver = solver_for(&rules, Engine::Auto, 0);
        let table = solver.table(&format!("r.py {ranges}")).unwrap();
        let picture = solver.plot(&table, PlotOptions::default()).unwrap();
        (picture.terminal(80, false), picture.svg())
    };
    let (text, svg) = picture("a - 3 * b", "0..2 0..1");
    assert!(text.contains("1 │  0 -2 -1\n0 │  0  1  2\n"), "{text}");
    assert!(svg.contains("Leads of r.py") && svg.contains(">-2<"));
    let (text, _) = picture("(a - 2 * b) * 10**30", "0..2 0..1");
    assert!(text.contains("only outcomes") && text.contains("1 │ = # =\n0 │ = · ·\n"), "{text}");
}
