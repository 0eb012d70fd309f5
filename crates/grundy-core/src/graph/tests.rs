use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Digraph, GraphValues, retrograde};
use crate::Outcome::{self, Draw, Loss, Win};
use crate::{Budget, Stop};

fn build(vertices: u32, edges: &[(u32, u32)]) -> Digraph {
    Digraph::from_edges(vertices as usize, edges, &Budget::default()).unwrap()
}

/// Most edges point down, since uniformly random graphs are nearly all draws.
fn graphs(most: u32) -> impl Strategy<Value = (u32, Vec<(u32, u32)>)> {
    (1..=most).prop_flat_map(|n| {
        let edge = (0..n, 0..n, 0..5).prop_map(|(a, b, free)| match free {
            0 => Some((a, b)),
            _ => (a != b).then_some((a.max(b), a.min(b))),
        });
        prop::collection::vec(edge, 0..4 * n as usize)
            .prop_map(move |edges| (n, edges.into_iter().flatten().collect()))
    })
}

/// Outcome and remoteness by iterating the definition, one move deeper each pass.
fn fixed_point(moves: &[Vec<u32>], ending: impl Fn(u32) -> Outcome) -> Vec<(Outcome, u32)> {
    let mut known = vec![(Draw, 0); moves.len()];
    for depth in 0.. {
        let before = known.clone();
        for (v, options) in moves.iter().enumerate().filter(|&(v, _)| before[v].0 == Draw) {
            if options.is_empty() {
                known[v] = (ending(v as u32), 0);
            } else if options.iter().any(|&w| before[w as usize].0 == Loss) {
                known[v] = (Win, depth);
            } else if options.iter().all(|&w| before[w as usize].0 == Win) {
                known[v] = (Loss, depth);
            }
        }
        if known == before {
            break;
        }
    }
    known
}

fn tokens(state: u32, n: u32) -> [u32; 3] {
    [state % n, state / n % n, state / n / n]
}

fn three_token_moves(graph: &Digraph, n: u32) -> Vec<Vec<u32>> {
    let moves = |state| {
        let slides = tokens(state, n).into_iter().zip([1, n, n * n]).flat_map(|(from, weight)| {
            graph.successors(from).iter().map(move |to| state - from * weight + to * weight)
        });
        slides.collect()
    };
    (0..n.pow(3)).map(moves).collect()
}

fn sum_rule(graph: &Digraph, values: &GraphValues, tokens: [u32; 3]) -> Outcome {
    let finite = tokens.iter().filter_map(|&v| values.get(v)).fold(0, |a, b| a ^ b);
    let loopy: Vec<_> = tokens.into_iter().filter(|&v| values.get(v).is_none()).collect();
    match loopy[..] {
        [] if finite == 0 => Loss,
        [] => Win,
        [v] if values.exits(graph, v).contains(&finite) => Win,
        _ => Draw,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1966),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn retrograde_equals_the_fixed_point(
        (n, edges) in graphs(16),
        endings in prop::collection::vec(prop::sample::select(vec![Win, Loss, Loss, Draw]), 16),
    ) {
        let mut moves = vec![Vec::new(); n as usize];
        for &(from, to) in &edges {
            if !moves[from as usize].contains(&to) {
                moves[from as usize].push(to);
            }
        }
        let graph = build(n, &edges);
        let ending = |v: u32| endings[v as usize];
        let solved = retrograde(&graph, ending, &Budget::default()).unwrap();
        for (v, expected) in (0..).zip(fixed_point(&moves, ending)) {
            prop_assert_eq!(graph.successors(v), &moves[v as usize]);
            prop_assert_eq!((solved.outcome(v), solved.remoteness(v)), expected);
        }
    }

    #[test]
    fn values_solve_three_tokens_and_ranks_end_the_game((n, edges) in graphs(9)) {
        let graph = build(n, &edges);
        let values = GraphValues::new(&graph, &Budget::default()).unwrap();
        let moves = three_token_moves(&graph, n);
        let truth = fixed_point(&moves, |_| Loss);
        let rank = |state| tokens(state, n).iter().map(|&v| values.rank(v)).sum::<u64>();
        for (state, &(outcome, _)) in (0..).zip(&truth) {
            prop_assert_eq!(sum_rule(&graph, &values, tokens(state, n)), outcome);
            if outcome == Loss {
                for &next in &moves[state as usize] {
                    let replies = moves[next as usize].iter();
                    let best = replies.filter(|&&s| truth[s as usize].0 == Loss).map(|&s| rank(s));
                    prop_assert!(best.min().unwrap() < rank(state));
                }
            }
        }
    }

    #[test]
    fn only_cycles_cost_steps((n, edges) in graphs(8)) {
        let graph = build(n, &edges);
        let mut walk_ends: std::collections::BTreeSet<u32> = (0..n).collect();
        for _ in 0..n {
            walk_ends = walk_ends.iter().flat_map(|&v| graph.successors(v)).copied().collect();
        }
        let budget = Budget::default();
        prop_assert_eq!(graph.is_acyclic(&budget).unwrap(), walk_ends.is_empty());
        let free = GraphValues::within(&graph, 0, &budget).unwrap();
        prop_assert_eq!(free.is_some(), walk_ends.is_empty());
    }
}

#[test]
fn isolated_vertices_take_no_memory() {
    let budget = Budget::default().with_memory(1000);
    let graph = Digraph::from_edges(1_000_000, &[(0, 1)], &budget).unwrap();
    assert_eq!(GraphValues::new(&graph, &budget).unwrap().get(999_999), Some(0));
    assert_eq!(retrograde(&graph, |_| Win, &budget).unwrap().outcome(999_999), Win);
}

#[test]
fn a_long_path_is_solved_within_the_budget_or_not_at_all() {
    let edges: Vec<_> = (0..200_001).map(|v| (v + 1, v)).collect();
    let graph = build(200_002, &edges);
    let budget = Budget::default();
    assert_eq!(GraphValues::new(&graph, &budget).unwrap().get(200_001), Some(1));
    let small = Budget::default().with_memory(1000);
    assert!(matches!(GraphValues::new(&graph, &small), Err(Stop::Memory)));
    budget.cancel();
    assert!(matches!(retrograde(&graph, |_| Loss, &budget), Err(Stop::Interrupted)));
}
