//! Each fast path against its plain twin.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::heap::tests::seeded;

/// Long enough for both sieves to have rare anchors and probes, and for the pipeline to be refitted.
const HEAPS: usize = 20_000;

fn kernels() -> [Kernel; 2] {
    [Kernel::Portable, Kernel::fastest()]
}

fn plain_values(moves: &Moves, len: usize) -> Vec<u32> {
    let (mut values, mut bound) = (Vec::new(), 1);
    while values.len() < len {
        let value = moves.plain_mex(&values, &mut vec![false; bound]);
        bound = bound.max((value + 1).next_power_of_two());
        values.push(value as u32);
    }
    values
}

fn assert_pipeline_is_plain(moves: &Moves) {
    let expected = plain_values(moves, HEAPS);
    for (kernel, threads) in kernels().into_iter().flat_map(|kernel| [(kernel, 1), (kernel, 3)]) {
        let mut engine = Breaking { kernel, ..Breaking::new(moves.clone()) };
        let (mut table, budget) = (ValueTable::new(), Budget::default().with_threads(threads));
        let mut tally = Tally::default();
        while table.len() < HEAPS {
            // A stop inside a span leaves the work to resume from the table alone.
            if (9_000..11_500).contains(&table.len()) {
                let cancelled = Budget::default();
                cancelled.cancel();
                let _ = engine.advance(&mut table, HEAPS, &tally, &cancelled);
            }
            engine.advance(&mut table, HEAPS, &tally, &budget).unwrap();
            with_cells!(table.cells(), values => tally.catch_up(values, table.bound()));
        }
        let wrong = (0..HEAPS).find(|&heap| table.get(heap) != expected[heap]);
        assert_eq!(wrong, None, "{kernel:?} on {threads} threads");
    }
}

fn octal(digits: &[u8]) -> Moves {
    Moves::octal(&OctalCode::new(false, digits.to_vec()).unwrap())
}

#[test]
fn sparse_space_by_value() {
    assert_pipeline_is_plain(&octal(&[1, 6, 1]));
}

#[test]
fn sparse_space_by_heap_parity() {
    assert_pipeline_is_plain(&octal(&[1, 0, 4]));
}

#[test]
fn no_sparse_space_and_values_that_outgrow_a_byte() {
    assert_pipeline_is_plain(&octal(&[0, 0, 4]));
}

#[test]
fn many_rare_heaps() {
    assert_pipeline_is_plain(&octal(&[0, 1, 4]));
}

#[test]
fn unequal_splits() {
    assert_pipeline_is_plain(&Moves::unequal_split());
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn random_codes(splits in any::<bool>(), mut digits in vec(0..8u8, 0..3), last in 4..8u8) {
        digits.push(last);
        assert_pipeline_is_plain(&Moves::octal(&OctalCode::new(splits, digits).unwrap()));
    }
}
