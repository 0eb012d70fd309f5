//! The length of play, against a search that deepens a move at a time.

mod common;

use std::collections::HashMap;

use common::{seeded, solver};
use grundy::{Detail, Level, Match, Outcome, Player, Position, Solver};
use proptest::collection::vec;
use proptest::prelude::*;

/// Who wins and when, by the moves that `play` lists. It knows nothing of sums or symmetry.
fn by_deepening(start: &Position, solver: &Solver) -> HashMap<String, (Outcome, u64)> {
    let (mut options, mut known) = (HashMap::<_, Vec<String>>::new(), HashMap::new());
    let mut waiting = vec![Match::new(start.clone(), Player::Human, Level::PERFECT, 0)];
    while let Some(game) = waiting.pop() {
        let name = game.position().to_string();
        if options.contains_key(&name) {
            continue;
        }
        let after = |number| {
            let mut next = game.clone();
            next.play_typed(&format!("#{number}"), solver).ok().map(|_| next)
        };
        let next: Vec<_> = (1..).map_while(after).collect();
        if let Some(grundy::Ending::Won(winner)) = game.ending(solver).unwrap() {
            known.insert(name.clone(), (Outcome::win_if(winner == game.to_move()), 0));
        }
        options.insert(name, next.iter().map(|next| next.position().to_string()).collect());
        waiting.extend(next);
    }
    for length in 1.. {
        let before = known.clone();
        let is = |next: &String, outcome| before.get(next).is_some_and(|it| it.0 == outcome);
        for (name, next) in options.iter().filter(|(name, _)| !before.contains_key(*name)) {
            if next.iter().any(|next| is(next, Outcome::Loss)) {
                known.insert(name.clone(), (Outcome::Win, length));
            } else if !next.is_empty() && next.iter().all(|next| is(next, Outcome::Win)) {
                known.insert(name.clone(), (Outcome::Loss, length));
            }
        }
        if known.len() == before.len() {
            break;
        }
    }
    known
}

fn compare(solver: &mut Solver, text: &str) -> Result<(), TestCaseError> {
    let position = solver.position(text).unwrap();
    let (known, mut detail) = (by_deepening(&position, solver), Detail::default());
    (detail.remoteness, detail.line) = (true, true);
    let solution = solver.solve(&position, detail).unwrap();
    let Some(&(outcome, length)) = known.get(&position.to_string()) else {
        prop_assert_eq!((solution.outcome, solution.remoteness), (Some(Outcome::Draw), None));
        return Ok(());
    };
    prop_assert_eq!((solution.outcome, solution.remoteness), (Some(outcome), Some(length)));
    let line = solution.line.unwrap();
    let left: Vec<_> = line.turns.iter().map(|turn| known[&turn.played.to.to_string()].1).collect();
    prop_assert_eq!((left, line.complete), (Vec::from_iter((0..length).rev()), true));
    Ok(())
}

fn component() -> impl Strategy<Value = String> {
    prop_oneof![
        (0..5).prop_map(|n| format!("nim {n}")),
        (0..6).prop_map(|n| format!("kayles {n}")),
        (0..4, 0..4).prop_map(|(a, b)| format!("wythoff {a} {b}")),
        (1..3, 1..5).prop_map(|(a, b)| format!("cram {a}x{b}")),
        (0..4, 0..4).prop_map(|(a, b)| format!("pair.py {a} {b}")),
    ]
}

const PAIR: &str = "def moves(a, b): return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]
def canonical(a, b): return min(a, b), max(a, b)";

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn sums_last_as_long_as_the_definition_says(parts in vec(component(), 1..3), is_misere: bool) {
        let mut solver = solver(is_misere);
        solver.set_file("pair.py", PAIR);
        compare(&mut solver, &parts.join(" + "))?;
        compare(&mut solver, &parts[0])?;
    }

    #[test]
    fn so_do_games_with_cycles_and_verdicts(
        moves in vec(vec(0..7usize, 0..3), 7),
        verdicts in prop::option::of(vec(prop::sample::select(vec!["", "", "", "", "win", "loss", "draw"]), 7)),
        is_misere: bool,
    ) {
        let terminal = verdicts.as_ref().map(|all| format!("def terminal(n): return {all:?}[n]"));
        let mut solver = solver(is_misere);
        solver.set_file("r.py", &format!("def moves(n): return {moves:?}[n]\n{}", terminal.unwrap_or_default()));
        for n in 0..7 {
            compare(&mut solver, &format!("r.py {n}"))?;
        }
        if verdicts.is_none() {
            compare(&mut solver, "r.py 0 1")?;
        }
    }
}

#[test]
fn a_game_too_long_to_lay_out_keeps_its_winner_and_claims_no_length() {
    let (mut solver, mut detail) = (solver(false), Detail::default());
    (detail.remoteness, detail.line) = (true, true);
    let position = solver.position("nim 10^18 5").unwrap();
    let solution = solver.solve(&position, detail).unwrap();
    assert_eq!((solution.outcome, solution.remoteness), (Some(Outcome::Win), None));
    assert!(solution.stop.is_some() && !solution.to_string().contains("holds out"));
}
