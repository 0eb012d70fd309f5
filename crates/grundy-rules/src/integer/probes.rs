//! The positions at which a faster form of the rules is compared with the interpreter.
//! The seeds are fixed, so every run compares the same positions.

use fastrand::Rng;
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

fn point_below(end: u64, arity: usize, random: &mut Rng) -> Vec<BigInt> {
    (0..arity).map(|_| random.u64(..end).into()).collect()
}

/// Points that have `number` as one coordinate, or as all.
fn points_with(number: &BigInt, arity: usize, random: &mut Rng) -> Vec<Vec<BigInt>> {
    const MOST_AXES: usize = 3;
    let mut points = vec![vec![number.clone(); arity]];
    // A random `usize` would differ between 32-bit and 64-bit machines.
    let first = random.u64(..arity as u64) as usize;
    for axis in (first..).take(if arity == 1 { 0 } else { arity.min(MOST_AXES) }) {
        let mut point = point_below(6, arity, random);
        point[axis % arity] = number.clone();
        points.push(point);
    }
    points
}

pub(super) fn small(arity: usize) -> Probes {
    const COUNT: u64 = 24;
    let random = &mut Rng::with_seed(1);
    let mut points = vec![vec![BigInt::ZERO; arity]];
    for index in 1..=COUNT {
        let mut point =
            if arity == 1 { vec![index.into()] } else { point_below(2 + index / 2, arity, random) };
        // Many games allow only ordered coordinates.
        match index % 3 {
            0 => point.sort(),
            1 => point.sort_by(|a, b| b.cmp(a)),
            _ => {}
        }
        points.push(point);
    }
    points.extend(points_with(&BigInt::from(-1), arity, random));
    Probes { points, steps_for_each: 10_000, steps_for_all: 20_000 }
}

pub(super) fn single(point: Vec<BigInt>) -> Probes {
    Probes { points: vec![point], steps_for_each: 10_000, steps_for_all: 10_000 }
}

/// `constants` ascend.
pub(super) fn around(arity: usize, constants: &[BigInt]) -> Probes {
    const MOST_CONSTANTS: usize = 16;
    let random = &mut Rng::with_seed(2);
    let chosen = constants.iter().rev().step_by(constants.len().div_ceil(MOST_CONSTANTS).max(1));
    let numbers = chosen.flat_map(|constant| [0, 1, -1].map(|offset| constant + offset));
    let points = numbers.flat_map(|number| points_with(&number, arity, random)).collect();
    Probes { points, steps_for_each: 2_000, steps_for_all: 40_000 }
}

pub(super) fn far(arity: usize) -> Probes {
    let random = &mut Rng::with_seed(3);
    let numbers =
        [6, 10, 20, 33, 47, 61].map(|bits| BigInt::from(random.u64(1 << bits..2 << bits)));
    let points = numbers.iter().flat_map(|number| points_with(number, arity, random)).collect();
    Probes { points, steps_for_each: 1_500, steps_for_all: 36_000 }
}
