//! Turning Corners: turn the four corners of a rectangle, of which the far one shows heads.
//!
//! A head at (x, y), counted from 0, has as its value the nim product of x and y. The corners at
//! (a, b), (a, y), (x, b) and (x, y) together have the product of x + a and y + b, in nim sums.

use num_bigint::BigUint;

use super::product_option::product_option;
use super::row::unpaired;
use crate::classics::Pair;
use crate::numbers::descending;
use crate::{Budget, Flow, Game, Halt, Nimber, Stop};

/// A head that is no further than this from an edge has all its moves tried at once.
const NEAR_EDGE: u32 = 256;

/// The heads in an endless grid of coins.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CoinGrid {
    heads: Vec<Pair>,
}

impl CoinGrid {
    /// This grid with the coin at each place turned over.
    pub fn turned_at(&self, places: impl IntoIterator<Item = Pair>) -> Self {
        Self { heads: unpaired(self.heads.iter().cloned().chain(places).collect()) }
    }

    /// This grid with the corners of a rectangle turned over, given two opposite ones.
    pub fn turned_corners(&self, [a, b]: &Pair, [x, y]: &Pair) -> Self {
        self.turned_at([[a, b], [a, y], [x, b], [x, y]].map(|place| place.map(Clone::clone)))
    }

    /// The places of the heads, ascending.
    pub fn heads(&self) -> &[Pair] {
        &self.heads
    }
}

/// The game on a [`CoinGrid`].
#[derive(Clone, Copy, Debug)]
pub struct TurningCorners;

impl TurningCorners {
    /// The Grundy value.
    pub fn value(&self, grid: &CoinGrid, budget: &Budget) -> Result<Nimber, Stop> {
        grid.heads.iter().try_fold(Nimber::ZERO, |total, head| {
            let [x, y] = head.clone().map(Nimber::from);
            if x.field_bits().min(y.field_bits()) > 64 {
                budget.check()?;
            }
            Ok(&total + &(&x * &y))
        })
    }

    /// Visits the options of value `target`, some perhaps twice. One for each head whose value can
    /// fall as needed is constructed. Listing them all costs a division for each line between a
    /// head and its nearer edge, and ends with [`Halt::Enough`] after `steps` of word size.
    pub fn moves_to(
        &self,
        grid: &CoinGrid,
        target: &Nimber,
        mut steps: u64,
        budget: &Budget,
        visit: &mut impl FnMut(&[CoinGrid]) -> Flow,
    ) -> Flow {
        let change = &self.value(grid, budget)? + target;
        if change.is_zero() {
            return Ok(());
        }
        let (near, far): (Vec<_>, Vec<_>) =
            grid.heads.iter().partition(|[x, y]| *x.min(y) <= NEAR_EDGE.into());
        for head in &far {
            if let Some(corner) = product_option(head, &change, budget)? {
                visit(&[grid.turned_corners(&corner, head)])?;
            }
        }
        let mut meter = budget.meter("moves");
        for (index, head) in near.iter().chain(&far).enumerate() {
            let (short, long) = if head[0] <= head[1] { (0, 1) } else { (1, 0) };
            let field_bits = Nimber::from(head[long].clone()).field_bits();
            if change.field_bits() > field_bits {
                continue;
            }
            let cost = field_bits.div_ceil(64) * head[short].bits().div_ceil(64);
            for line in descending(BigUint::ZERO, head[short].clone()) {
                meter.advance(cost)?;
                if index >= near.len() {
                    steps = steps.checked_sub(cost).ok_or(Halt::Enough)?;
                }
                let other_side = change.checked_div(&(&head[short] ^ &line).into());
                let mut corner = [line, &head[long] ^ other_side.expect("the lines differ").heap()];
                if corner[1] < head[long] {
                    corner.swap(0, short);
                    visit(&[grid.turned_corners(&corner, head)])?;
                }
            }
        }
        Ok(())
    }
}

impl Game for TurningCorners {
    type Position = CoinGrid;

    fn options(
        &self,
        grid: &CoinGrid,
        _: &Budget,
        visit: &mut impl FnMut(&[CoinGrid]) -> Flow,
    ) -> Flow {
        for head in grid.heads.iter().filter(|head| !head.contains(&BigUint::ZERO)) {
            for a in descending(BigUint::ZERO, head[0].clone()) {
                descending(BigUint::ZERO, head[1].clone())
                    .try_for_each(|b| visit(&[grid.turned_corners(&[a.clone(), b], head)]))?;
            }
        }
        Ok(())
    }
}
