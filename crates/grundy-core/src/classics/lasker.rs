//! Lasker's Nim: take any number of stones, or split a heap in two.
//!
//! A heap's value is its size, except that 4k+3 and 4k+4 swap (R. Sprague, 1937).

use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use super::Nim;
use crate::numbers::{ascending, submasks};
use crate::{Budget, ClosedForm, Flow, Game, Nimber};

/// One heap of Lasker's Nim.
#[derive(Clone, Copy, Debug)]
pub struct Lasker;

/// Heap to value, and value to heap.
fn swapped(n: &BigUint) -> BigUint {
    match (n.bit(1), n.bit(0)) {
        (true, true) => n + 1u32,
        (false, false) if !n.is_zero() => n - 1u32,
        _ => n.clone(),
    }
}

impl Game for Lasker {
    type Position = BigUint;

    fn options(
        &self,
        heap: &BigUint,
        budget: &Budget,
        visit: &mut impl FnMut(&[BigUint]) -> Flow,
    ) -> Flow {
        Nim.options(heap, budget, visit)?;
        ascending(BigUint::one(), heap >> 1)
            .try_for_each(|part| visit(&[part.clone(), heap - part]))
    }
}

impl ClosedForm for Lasker {
    fn value(&self, heap: &BigUint) -> Nimber {
        swapped(heap).into()
    }

    fn moves_to(
        &self,
        heap: &BigUint,
        target: &Nimber,
        visit: &mut impl FnMut(&[BigUint]) -> Flow,
    ) -> Flow {
        let target = target.heap();
        Nim.moves_to(heap, &swapped(target).into(), visit)?;
        // The smaller part's residue modulo 4 fixes the sum of the two values. With their xor,
        // that fixes the bits they share, and the target's bits are then dealt out freely.
        for residue in 1..=4u32 {
            let first = BigUint::from(residue);
            if &first + &first > *heap {
                break;
            }
            let first_value = swapped(&first);
            let total = &first_value + swapped(&(heap - &first));
            let Some(excess) = total.checked_sub(target) else { continue };
            let shared = &excess >> 1u32;
            let three = BigUint::from(3u32);
            let low_bits = &first_value & &three;
            let dealt_low = &low_bits ^ (&shared & &three);
            if excess.bit(0) || !(&shared & target).is_zero() || &dealt_low & target != dealt_low {
                continue;
            }
            for dealt in submasks(target >> 2u32 << 2u32) {
                let part = swapped(&(dealt | &shared | &dealt_low));
                if &part + &part > *heap {
                    break;
                }
                if !part.is_zero() {
                    visit(&[part.clone(), heap - part])?;
                }
            }
        }
        Ok(())
    }
}
