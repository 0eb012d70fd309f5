//! Tokens on graphs with cycles, against repeated passes over every placing of the tokens.

mod common;

use std::collections::{BTreeSet, HashMap};

use common::{seeded, solve_with, solver};
use grundy::{Detail, Outcome};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

const VERTICES: usize = 6;

fn options(edges: &BTreeSet<(usize, usize)>, tokens: &[usize]) -> Vec<Vec<usize>> {
    let moves = (0..tokens.len()).flat_map(|token| {
        edges.iter().filter(move |edge| edge.0 == tokens[token]).map(move |edge| (token, edge.1))
    });
    moves.map(|(token, to)| [&tokens[..token], &[to], &tokens[token + 1..]].concat()).collect()
}

fn outcomes(
    edges: &BTreeSet<(usize, usize)>,
    tokens: u32,
    is_misere: bool,
) -> HashMap<Vec<usize>, Outcome> {
    let placing = |code: usize| {
        (0..tokens).map(|token| code / VERTICES.pow(token) % VERTICES).collect::<Vec<_>>()
    };
    let mut known: HashMap<_, _> =
        (0..VERTICES.pow(tokens)).map(|code| (placing(code), Outcome::Draw)).collect();
    loop {
        let judge = |placing: &Vec<usize>| {
            let next: Vec<_> = options(edges, placing).iter().map(|next| known[next]).collect();
            match (next.contains(&Outcome::Loss), next.contains(&Outcome::Draw)) {
                (true, _) => Outcome::Win,
                (_, true) => Outcome::Draw,
                _ => Outcome::win_if(next.is_empty() && is_misere),
            }
        };
        let revised: HashMap<_, _> =
            known.keys().map(|placing| (placing.clone(), judge(placing))).collect();
        if revised == known {
            return known;
        }
        known = revised;
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn tokens_equal_the_fixed_point(
        edges in btree_set((0..VERTICES, 0..VERTICES), 3..10),
        picks in vec(any::<prop::sample::Index>(), 1..4),
        is_misere: bool,
    ) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, edges.iter().map(|(from, to)| format!("v{from} v{to}\n")).collect::<String>()).unwrap();
        let used: Vec<_> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
        let tokens: Vec<_> = picks.iter().map(|pick| *pick.get(&used)).collect();
        let text = |tokens: &[usize]| tokens.iter().fold(format!("graph:{}", file.path().display()), |text, vertex| format!("{text} v{vertex}"));

        let known = outcomes(&edges, tokens.len() as u32, is_misere);
        let mut solver = solver(is_misere);
        let solution = solve_with(&mut solver, &text(&tokens));
        assert_eq!(solution.outcome, Some(known[&tokens]));
        let losses = options(&edges, &tokens).into_iter().filter(|next| known[next] == Outcome::Loss);
        let expected: BTreeSet<_> = losses.map(|next| solver.position(&text(&next)).unwrap().to_string()).collect();
        assert_eq!(solution.moves.iter().map(|winning| winning.to.to_string()).collect::<BTreeSet<_>>(), expected);
        assert!(solution.moves_complete);

        let mut detail = Detail::default();
        detail.line = true;
        let line = solver.solve(&solution.position, detail).unwrap().line.unwrap();
        assert_eq!(line.complete, known[&tokens] != Outcome::Draw);
    }
}
