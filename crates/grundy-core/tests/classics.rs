//! Each closed form and table against search by the definition.

use std::fmt::Debug;
use std::hash::Hash;

use grundy_core::classics::*;
use grundy_core::search::ValueSearch;
use grundy_core::{Budget, ClosedForm, Flow, Game, Nimber};
use num_bigint::BigUint;

fn collect<P: Clone + Ord>(
    visit_all: impl FnOnce(&mut dyn FnMut(&[P]) -> Flow) -> Flow,
) -> Vec<Vec<P>> {
    let mut options = Vec::new();
    visit_all(&mut |parts| {
        options.push(parts.to_vec());
        Ok(())
    })
    .unwrap();
    options.sort();
    options
}

fn check_closed_form<P: Clone + Ord + Hash + Debug>(
    game: &impl ClosedForm<Position = P>,
    positions: impl Iterator<Item = P>,
    targets: u32,
) {
    let (budget, mut search) = (Budget::default(), ValueSearch::default());
    let mut value = |part: &P| search.value(game, part, &budget).unwrap();
    for position in positions {
        assert_eq!(game.value(&position), value(&position).into(), "{position:?}");
        let options = collect(|mut visit| game.options(&position, &budget, &mut visit));
        let values: Vec<u32> = options
            .iter()
            .map(|parts| parts.iter().fold(0, |total, part| total ^ value(part)))
            .collect();
        for target in 0..targets {
            let expected: Vec<_> = options
                .iter()
                .zip(&values)
                .filter(|(_, value)| **value == target)
                .map(|(parts, _)| parts.clone())
                .collect();
            let found =
                collect(|mut visit| game.moves_to(&position, &Nimber::from(target), &mut visit));
            assert_eq!(found, expected, "{position:?} to {target}");
        }
    }
}

fn heaps(end: u32) -> impl Iterator<Item = BigUint> {
    (0..end).map(BigUint::from)
}

fn pairs(least: u32, end: u32) -> impl Iterator<Item = Pair> {
    (least..end).flat_map(move |a| (least..end).map(move |b| [a.into(), b.into()]))
}

#[test]
fn heap_games_have_their_values_and_moves_to_every_value() {
    check_closed_form(&Nim, heaps(20), 24);
    check_closed_form(&Lasker, heaps(140), 260);
    for least in 1..6u32 {
        for most in least..12 {
            let game = Interval::new(least.into(), most.into()).unwrap();
            check_closed_form(&game, heaps(45), 14);
            check_closed_form(&game.taking_remainder(), heaps(45), 14);
        }
    }
}

#[test]
fn pair_games_have_their_values_and_moves_to_every_value() {
    check_closed_form(&CornerKing, pairs(1, 12), 5);
    check_closed_form(&EmptyAndDivide, pairs(1, 70), 9);
}

#[test]
fn tables_of_pairs_equal_search() {
    let budget = Budget::default();
    for (rows, columns) in [(90, 90), (3, 400), (200, 20)] {
        let (table, mut search) =
            (WythoffTable::new(rows, columns, &budget).unwrap(), ValueSearch::default());
        for (a, b) in (0..=rows).flat_map(|a| (0..=columns).map(move |b| (a, b))) {
            assert_eq!(
                table.get(a, b),
                search.value(&Wythoff, &[a.into(), b.into()], &budget).ok()
            );
        }
        assert_eq!(table.get(rows + 1, columns + 1), None);
    }
    let (mut table, mut search) = (FibonacciTable::default(), ValueSearch::default());
    for (heap, cap) in (0..60u64).flat_map(|heap| (0..70u64).map(move |cap| (heap, cap))) {
        let expected = search.value(&FibonacciNim, &[heap.into(), cap.into()], &budget).unwrap();
        assert_eq!(table.value(heap, cap, &budget).unwrap(), expected);
    }
}

#[test]
fn the_chomp_table_equals_search_on_every_shape_inside_a_bar() {
    let budget = Budget::default();
    let bar = Bar::new([[2u32, 7], [2, 5], [2, 2]].map(|block| block.map(BigUint::from))).unwrap();
    let (table, mut search) = (ChompTable::new(&bar, &budget).unwrap(), ValueSearch::default());
    let mut shapes = vec![bar];
    let mut next = 0;
    while let Some(shape) = shapes.get(next).cloned() {
        assert_eq!(table.get(&shape), search.value(&Chomp, &shape, &budget).ok(), "{shape:?}");
        let add = &mut |parts: &[Bar]| {
            let [row, column] = shape.bite_to(&parts[0]);
            assert_eq!(shape.bitten(&row, &column).as_ref(), Some(&parts[0]));
            shapes.extend(
                parts.iter().filter(|part| !shapes.contains(part)).cloned().collect::<Vec<_>>(),
            );
            Ok(())
        };
        Chomp.options(&shape, &budget, add).unwrap();
        next += 1;
    }
    assert!(shapes.len() > 500);
}

#[test]
fn search_does_not_recurse_on_the_depth_of_a_game() {
    let game = Interval::new(1u32.into(), 2u32.into()).unwrap();
    assert_eq!(
        ValueSearch::default().value(&game, &500_000u32.into(), &Budget::default()).unwrap(),
        2
    );
}
