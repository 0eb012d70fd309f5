//! Proved periods against the values that follow, and lifted moves against the rules.

use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::Nimber;
use crate::heap::tests::{first_moves, plain_values, seeded};
use crate::heap::{HeapRule, HeapValues, Period};

fn computed(code: &HexCode, len: usize) -> Vec<u32> {
    let (mut engine, mut table) = (Hex::new(code), ValueTable::new());
    while table.len() < len {
        engine.advance(&mut table, len, &Budget::default()).unwrap();
    }
    (0..len).map(|heap| table.get(heap)).collect()
}

fn assert_huge_heap_has_its_moves(rule: &HeapRule, values: &mut HeapValues, heap: &BigUint) {
    let value = values.nimber(heap, &Budget::default()).unwrap();
    assert!(first_moves(values, heap, value.clone(), 1).is_empty());
    let top = value.heap();
    let targets =
        (0..3u32).flat_map(|near| [near.into(), top / 2u32 + near, top - top.min(&near.into())]);
    for target in targets.filter(|target| target < top).map(Nimber::from) {
        let moves = first_moves(values, heap, target.clone(), 3);
        assert!(!moves.is_empty(), "{rule} {heap} has no move to {target}");
        for parts in moves {
            let taken = u64::try_from(heap - parts.iter().sum::<BigUint>()).unwrap();
            assert!(rule.allows(taken, parts.len()));
            let worth =
                parts.iter().fold(Nimber::ZERO, |sum, it| &sum ^ &values.known(it).unwrap());
            assert_eq!(worth, target);
        }
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn proved_periods_go_on(first in 0..12u8, digits in vec(0..16u8, 1..5), offset in 0..500u32) {
        let rule = HeapRule::hexadecimal(4 * first.saturating_sub(8), digits).unwrap();
        let HeapRule::Hexadecimal(code) = &rule else { return Ok(()) };
        prop_assert_eq!(computed(code, 41), plain_values(&rule, 40));
        let mut values = HeapValues::new(rule.clone());
        if values.seek_period(200, &Budget::default()).unwrap().is_some() {
            prop_assert_eq!(values.values(0..=799).collect::<Vec<_>>(), computed(code, 800));
            assert_huge_heap_has_its_moves(&rule, &mut values, &(BigUint::from(10u32).pow(30) + offset));
        }
    }
}

#[test]
fn sets_of_several_words() {
    let rule = HeapRule::hexadecimal(0, vec![15, 15, 9]).unwrap();
    let HeapRule::Hexadecimal(code) = &rule else { panic!("{rule} is octal") };
    let expected = plain_values(&rule, 220);
    assert!(expected.iter().any(|&value| value >= 128));
    assert_eq!(computed(code, 221), expected);
}

#[test]
fn published_saltus() {
    // Austin, "Impartial and partisan games" (1976), and Nowakowski, "Unsolved problems in
    // combinatorial games", both at second hand.
    for (digits, period, saltus) in [([15, 8], 6, 4), ([2, 8], 53, 16)] {
        let mut values = HeapValues::new(HeapRule::hexadecimal(0, digits.to_vec()).unwrap());
        let found: Period = values.seek_period(1000, &Budget::default()).unwrap().unwrap();
        assert_eq!((found.period, found.saltus), (period, saltus));
    }
}
