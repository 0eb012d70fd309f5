//! Empty one of two boxes, and share out the other so that both hold at least 1.
//!
//! The value of (a, b) is the number of trailing ones of (a - 1) | (b - 1) (Abuku and Suetsugu,
//! "Delete Nim", 2021).

use num_bigint::BigUint;
use num_traits::{CheckedSub, One};

use super::Pair;
use crate::numbers::{ascending, submasks};
use crate::{Budget, ClosedForm, Flow, Game, Nimber};

/// The game on two boxes that each hold at least 1.
#[derive(Clone, Copy, Debug)]
pub struct EmptyAndDivide;

/// The amounts that can be shared out. Equal boxes offer the same moves, so they count once.
fn kept_amounts(boxes: &Pair) -> &[BigUint] {
    if boxes[0] == boxes[1] { &boxes[..1] } else { boxes }
}

impl Game for EmptyAndDivide {
    type Position = Pair;

    fn options(&self, boxes: &Pair, _: &Budget, visit: &mut impl FnMut(&[Pair]) -> Flow) -> Flow {
        kept_amounts(boxes).iter().try_for_each(|kept| {
            ascending(BigUint::one(), kept - 1u32)
                .try_for_each(|part| visit(&[[part.clone(), kept - part]]))
        })
    }
}

impl ClosedForm for EmptyAndDivide {
    fn value(&self, [a, b]: &Pair) -> Nimber {
        ((a - 1u32) | (b - 1u32)).trailing_ones().into()
    }

    fn moves_to(
        &self,
        boxes: &Pair,
        target: &Nimber,
        visit: &mut impl FnMut(&[Pair]) -> Flow,
    ) -> Flow {
        for kept in kept_amounts(boxes) {
            // Find x + y = kept - 2 where x | y ends in a zero and then `ones` ones.
            let Some(total) = kept.checked_sub(&2u32.into()) else { continue };
            let Some(ones) = target.to_u32().filter(|&ones| u64::from(ones) <= total.bits()) else {
                continue;
            };
            let low_mask = (BigUint::one() << ones) - 1u32;
            let high_total = &total >> (ones + 1);
            let low_total = &total - (&high_total << (ones + 1));
            let Some(shared) =
                low_total.checked_sub(&low_mask).filter(|shared| *shared <= low_mask)
            else {
                continue;
            };
            for high in ascending(BigUint::ZERO, high_total) {
                for dealt in submasks(&low_mask ^ &shared) {
                    let part = ((&high << (ones + 1)) | dealt | &shared) + 1u32;
                    visit(&[[part.clone(), kept - part]])?;
                }
            }
        }
        Ok(())
    }
}
