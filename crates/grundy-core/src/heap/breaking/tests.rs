//! Each fast path against its plain twin.

use proptest::collection::vec;
use proptest::prelude::*;

use super::kernel::Targets;
use super::*;
use crate::heap::table::Cell;
use crate::heap::tests::seeded;

/// Long enough for both sieves to have rare anchors and probes, and for the pipeline to be refitted.
const HEAPS: usize = 15_000;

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
        let (mut table, budget) = (Table::new(), Budget::default().with_threads(threads));
        // The stop lands inside a span, so the work has to resume from the table alone.
        let stop_midway = |done| if done > 9_000 { Err(Stop::Time) } else { Ok(()) };
        assert!(engine.extend(&mut table, HEAPS, &budget, &stop_midway).is_err());
        engine.extend(&mut table, HEAPS, &budget, &|_| Ok(())).unwrap();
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
fn unequal_splits() {
    assert_pipeline_is_plain(&Moves::unequal_split());
}

fn assert_scans_are_plain<T: Cell>(pairs: &[(u32, u32)], targets: &[u32]) {
    // Multiplying spreads the few bits that are drawn over the whole cell.
    let cell = |bits: u32| T::narrow(bits.wrapping_mul(0x0081_0401) & T::MAX);
    let rising: Vec<T> = pairs.iter().map(|pair| cell(pair.0)).collect();
    let falling: Vec<T> = pairs.iter().rev().map(|pair| cell(pair.1)).collect();
    let is_present = |target| pairs.iter().any(|&(a, b)| cell(a) ^ cell(b) == target);
    let targets = || targets.iter().map(|&bits| cell(bits));
    for kernel in kernels() {
        for target in targets() {
            assert_eq!(kernel.has_pair(&rising, &falling, target), is_present(target));
        }
        let (mut waiting, mut left) = (targets().map(T::index).peekable(), Vec::new());
        while waiting.peek().is_some() {
            let mut struck = Targets::take_from(&mut waiting);
            kernel.strike_pairs(&rising, &falling, &mut struck);
            struck.retain(|target: T| {
                left.push(target);
                true
            });
        }
        assert!(left.into_iter().eq(targets().filter(|&target| !is_present(target))));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn random_codes(splits in any::<bool>(), mut digits in vec(0..8u8, 0..3), last in 4..8u8) {
        digits.push(last);
        assert_pipeline_is_plain(&Moves::octal(&OctalCode::new(splits, digits).unwrap()));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn scans(pairs in vec((0..512u32, 0..512u32), 0..900), targets in vec(0..512u32, 0..=16)) {
        assert_scans_are_plain::<u8>(&pairs, &targets);
        assert_scans_are_plain::<u16>(&pairs, &targets);
        assert_scans_are_plain::<u32>(&pairs, &targets);
    }
}
