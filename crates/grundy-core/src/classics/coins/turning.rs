//! The games on one row of coins: Turning Turtles, Mock Turtles and the Ruler game.

use std::ops::Range;

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::row::{CoinRow, with_bit};
use crate::numbers::{ascending, descending};
use crate::{Budget, ClosedForm, Flow, Game, Nimber};

/// Which coins may be turned along with a head, all of them at lower places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turning {
    /// At most one. A head at n, counted from 1, has value n.
    Turtles,
    /// At most two. A head at n, counted from 0, has the value 2n or 2n + 1 that has an odd number
    /// of ones in binary.
    MockTurtles,
    /// Any run that ends next to it. A head at n, counted from 1, has as its value the largest
    /// power of 2 that divides n.
    Ruler,
}

impl Turning {
    /// The number of the first place.
    pub fn first_place(self) -> u32 {
        u32::from(self != Self::MockTurtles)
    }

    /// The value of heads at all the places before `end`.
    fn value_before(self, end: &BigUint) -> BigUint {
        match self {
            Self::Turtles => xor_before(end),
            Self::MockTurtles => {
                let places = xor_before(end);
                let last_bit = end.bit(0) != has_odd_ones(&places);
                places << 1u32 | BigUint::from(last_bit)
            }
            Self::Ruler => {
                let last = end - 1u32;
                &last >> 1u32 ^ last
            }
        }
    }
}

/// The nim-sum of the numbers below `end`. Each pair 2k and 2k + 1 adds 1.
fn xor_before(end: &BigUint) -> BigUint {
    let unpaired = if end.bit(0) { end - 1u32 } else { BigUint::ZERO };
    unpaired ^ BigUint::from(end.bit(1))
}

fn has_odd_ones(number: &BigUint) -> bool {
    number.count_ones() % 2 == 1
}

/// The number whose Gray code, `n ^ n >> 1`, is `code`.
fn from_gray_code(mut code: BigUint) -> BigUint {
    let mut shift = 1;
    while shift < code.bits() {
        code ^= &code >> shift;
        shift *= 2;
    }
    code
}

fn places(run: Range<&BigUint>) -> impl Iterator<Item = BigUint> + use<> {
    ascending(run.start.clone(), run.end - 1u32)
}

/// Visits each head that xor with `change` lowers, and the lower place.
fn lowered(
    row: &CoinRow,
    change: &BigUint,
    mut visit: impl FnMut(BigUint, BigUint) -> Flow,
) -> Flow {
    row.runs().flat_map(|run| with_bit(run, change.bits() - 1)).try_for_each(|head| {
        let lower = &head ^ change;
        visit(head, lower)
    })
}

/// Visits each way to turn one coin or three whose places have the nim-sum `total`.
fn odd_turns(row: &CoinRow, total: &BigUint, visit: &mut impl FnMut(&[CoinRow]) -> Flow) -> Flow {
    // A head below this is too short. Above it, only a power of 2 can fail.
    let least = (BigUint::one() << total.bits()) >> 1u32;
    for head in row.runs().flat_map(|run| places(run.start.max(&least)..run.end)) {
        let rest = &head ^ total;
        if rest.is_zero() {
            visit(&[row.turned_at([&head])])?;
            continue;
        }
        with_bit(&BigUint::ZERO..&head, rest.bits() - 1)
            .try_for_each(|middle| visit(&[row.turned_at([&(&middle ^ &rest), &middle, &head])]))?;
    }
    Ok(())
}

impl Game for Turning {
    type Position = CoinRow;

    fn options(
        &self,
        row: &CoinRow,
        _: &Budget,
        visit: &mut impl FnMut(&[CoinRow]) -> Flow,
    ) -> Flow {
        let below = |place: &BigUint| descending(self.first_place().into(), place.clone());
        for head in row.runs().flat_map(places) {
            visit(&[row.turned_at([&head])])?;
            for second in below(&head) {
                if *self == Self::Ruler {
                    visit(&[row.turned([second..&head + 1u32])])?;
                    continue;
                }
                visit(&[row.turned_at([&second, &head])])?;
                if *self == Self::MockTurtles {
                    below(&second)
                        .try_for_each(|third| visit(&[row.turned_at([&third, &second, &head])]))?;
                }
            }
        }
        Ok(())
    }
}

impl ClosedForm for Turning {
    fn value(&self, row: &CoinRow) -> Nimber {
        let ends = row.runs().flat_map(|run| [run.start, run.end]);
        ends.fold(BigUint::ZERO, |total, end| total ^ self.value_before(end)).into()
    }

    fn moves_to(
        &self,
        row: &CoinRow,
        target: &Nimber,
        visit: &mut impl FnMut(&[CoinRow]) -> Flow,
    ) -> Flow {
        // The values of the coins that are turned must add up to this.
        let change = self.value(row).heap() ^ target.heap();
        match self {
            _ if change.is_zero() => Ok(()),
            Self::Turtles => lowered(row, &change, |head, lower| {
                let coins = [&lower, &head];
                visit(&[row.turned_at(coins.into_iter().filter(|place| !place.is_zero()))])
            }),
            // Each coin's value has an odd number of ones, and is twice its place, or one more.
            Self::MockTurtles if has_odd_ones(&change) => odd_turns(row, &(change >> 1u32), visit),
            Self::MockTurtles => lowered(row, &(change >> 1u32), |head, lower| {
                visit(&[row.turned_at([&lower, &head])])
            }),
            // The coins from 1 to n add up to the Gray code of n, which is linear in n.
            Self::Ruler => lowered(row, &from_gray_code(change), |head, lower| {
                visit(&[row.turned([lower + 1u32..head + 1u32])])
            }),
        }
    }
}
