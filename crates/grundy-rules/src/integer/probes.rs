//! The positions at which a faster form of the rules is compared with the interpreter.

use num_bigint::BigInt;

/// How far from 0 a comparison goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Small positions, which is enough for values that are computed from the small ones up.
    Near,
    /// Also far ones, and those around the rules' constants, as a statement about all positions needs.
    Far,
}

/// Positions, the most telling first, and the interpreter's steps for them.
pub(super) struct Probes {
    pub points: Vec<Vec<BigInt>>,
    pub steps_for_each: usize,
    pub steps_for_all: usize,
}

/// A fixed stream of numbers, so that every run compares the same positions.
struct Scatter(u64);

impl Scatter {
    fn below(&mut self, end: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % end
    }

    fn small(&mut self, arity: usize, end: u64) -> Vec<BigInt> {
        (0..arity).map(|_| self.below(end).into()).collect()
    }

    /// Points that have `number` as one coordinate, or as all.
    fn with(&mut self, arity: usize, number: &BigInt) -> Vec<Vec<BigInt>> {
        const MOST_AXES: usize = 3;
        let mut points = vec![vec![number.clone(); arity]];
        let first = self.below(arity as u64) as usize;
        for axis in (first..).take(if arity == 1 { 0 } else { arity.min(MOST_AXES) }) {
            let mut point = self.small(arity, 6);
            point[axis % arity] = number.clone();
            points.push(point);
        }
        points
    }
}

pub(super) fn small(arity: usize) -> Probes {
    const COUNT: u64 = 24;
    let mut scatter = Scatter(1);
    let mut points = vec![vec![BigInt::ZERO; arity]];
    for index in 1..=COUNT {
        let mut point =
            if arity == 1 { vec![index.into()] } else { scatter.small(arity, 2 + index / 2) };
        // Many games allow only ordered coordinates.
        match index % 3 {
            0 => point.sort(),
            1 => point.sort_by(|a, b| b.cmp(a)),
            _ => {}
        }
        points.push(point);
    }
    points.extend(scatter.with(arity, &BigInt::from(-1)));
    Probes { points, steps_for_each: 10_000, steps_for_all: 20_000 }
}

/// `constants` ascend.
pub(super) fn around(arity: usize, constants: &[BigInt]) -> Probes {
    const MOST_CONSTANTS: usize = 16;
    let mut scatter = Scatter(2);
    let chosen = constants.iter().rev().step_by(constants.len().div_ceil(MOST_CONSTANTS).max(1));
    let numbers = chosen.flat_map(|constant| [0, 1, -1].map(|offset| constant + offset));
    let points = numbers.flat_map(|number| scatter.with(arity, &number)).collect();
    Probes { points, steps_for_each: 2_000, steps_for_all: 40_000 }
}

pub(super) fn far(arity: usize) -> Probes {
    let mut scatter = Scatter(3);
    let numbers = [6, 10, 20, 33, 47, 61].map(|bits| {
        let noise = scatter.below(1 << 31) << 31 | scatter.below(1 << 31);
        BigInt::from(1 << bits | noise >> (62 - bits))
    });
    let points = numbers.iter().flat_map(|number| scatter.with(arity, number)).collect();
    Probes { points, steps_for_each: 1_500, steps_for_all: 36_000 }
}
