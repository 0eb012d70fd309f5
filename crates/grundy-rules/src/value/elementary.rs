//! `pow`, `exp` and the logarithms, with the same bits on every platform.
//!
//! The last bit decides `int(125 ** (1/3))`, and C libraries differ in it. These work with about 90
//! bits, in plain additions and multiplications, and round once. So they give the nearest float, as
//! CPython's usual library nearly always does, and always where the result is exact. `log10` is
//! the exception, in that library and so here.

use std::f64::consts;
use std::ops::{Add, Div, Mul, Sub};

use num_traits::Float;

use super::float::scaled;

const LN_2: Wide = Wide(consts::LN_2, 2.3190468138462996e-17);
/// Of both series, for the reduced arguments.
const TERMS: usize = 20;
const ODD_INVERSES: [Wide; TERMS] = inverses(false);
const FACTORIAL_INVERSES: [Wide; TERMS] = inverses(true);

/// A float, and what it lacks. The arithmetic is Dekker's.
#[derive(Clone, Copy)]
struct Wide(f64, f64);

impl Wide {
    const fn of(number: f64) -> Self {
        Self(number, 0.0)
    }

    const fn sum(a: f64, b: f64) -> Self {
        let sum = a + b;
        let of_b = sum - a;
        Self(sum, (a - (sum - of_b)) + (b - of_b))
    }

    const fn halves(number: f64) -> (f64, f64) {
        let spread = number * 134_217_729.0;
        let high = spread - (spread - number);
        (high, number - high)
    }

    const fn product(a: f64, b: f64) -> Self {
        let ((a1, a2), (b1, b2)) = (Self::halves(a), Self::halves(b));
        Self(a * b, a1 * b1 - a * b + a1 * b2 + a2 * b1 + a2 * b2)
    }

    const fn quotient(self, divisor: Self) -> Self {
        let first = self.0 / divisor.0;
        let back = Self::product(first, divisor.0);
        Self::sum(first, (self.0 - back.0 - back.1 + self.1 - first * divisor.1) / divisor.0)
    }

    fn series(self, coefficients: &[Self]) -> Self {
        coefficients.iter().rfold(Self::of(0.0), |rest, &coefficient| rest * self + coefficient)
    }

    /// Of a positive, finite number.
    fn ln(number: f64) -> Self {
        let (digits, exponent, _) = number.integer_decode();
        let shift = ((digits as f64 * consts::SQRT_2) as u64).ilog2();
        let near_one = scaled(digits as f64, -i64::from(shift));
        let ratio = Self::of(near_one - 1.0) / Self::sum(near_one, 1.0);
        let twos = f64::from(exponent) + f64::from(shift);
        (ratio + ratio) * (ratio * ratio).series(&ODD_INVERSES) + LN_2 * Self::of(twos)
    }

    fn exp(self) -> f64 {
        let twos = (self.0 / consts::LN_2).round();
        scaled((self - LN_2 * Self::of(twos)).series(&FACTORIAL_INVERSES).0, twos as i64)
    }
}

/// 1, 1/3, 1/5 and so on, or 1/0!, 1/1!, 1/2! and so on.
const fn inverses(of_factorials: bool) -> [Wide; TERMS] {
    let (mut all, mut index) = ([Wide::of(1.0); TERMS], 1);
    while index < TERMS {
        all[index] = match of_factorials {
            true => all[index - 1].quotient(Wide::of(index as f64)),
            false => all[0].quotient(Wide::of((2 * index + 1) as f64)),
        };
        index += 1;
    }
    all
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let high = Self::sum(self.0, other.0);
        Self::sum(high.0, high.1 + self.1 + other.1)
    }
}

impl Sub for Wide {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self(-other.0, -other.1)
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let high = Self::product(self.0, other.0);
        Self::sum(high.0, high.1 + (self.0 * other.1 + self.1 * other.0))
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.quotient(other)
    }
}

/// Beyond this, `exp` is 0 or infinite.
const LARGEST_EXPONENT: f64 = 800.0;

pub fn exp(number: f64) -> f64 {
    Wide::of(number.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT)).exp()
}

pub fn ln(number: f64) -> f64 {
    logarithm(number, Wide::of(1.0))
}

pub fn log2(number: f64) -> f64 {
    logarithm(number, LN_2)
}

/// By the method of fdlibm and glibc. It often misses the nearest float, and rules that were tried in
/// CPython depend on how.
pub fn log10(number: f64) -> f64 {
    /// The first part is short enough that its product with an exponent is exact.
    const LOG10_2: (f64, f64) = (0.30102999566361177, 3.694239077158931e-13);
    if !number.is_finite() {
        return number;
    }
    let (digits, exponent, _) = number.integer_decode();
    let floor = i64::from(exponent) + i64::from(digits.ilog2());
    // Rounded towards 0, so that the two terms have one sign and cannot cancel.
    let twos = floor + i64::from(floor < 0);
    let mantissa = scaled(number, -twos);
    (twos as f64 * LOG10_2.1 + consts::LOG10_E * ln(mantissa)) + twos as f64 * LOG10_2.0
}

/// The number is not 0 or negative.
fn logarithm(number: f64, unit: Wide) -> f64 {
    if number.is_finite() { (Wide::ln(number) / unit).0 } else { number }
}

pub fn pow(base: f64, exponent: f64) -> f64 {
    let (size, is_whole) = (base.abs(), exponent.fract() == 0.0);
    if size == 0.0 || size == 1.0 || !base.is_finite() || !exponent.is_finite() {
        // IEEE 754 fixes these results.
        return base.powf(exponent);
    } else if base < 0.0 && !is_whole {
        return f64::NAN;
    } else if exponent == 0.5 {
        return base.sqrt();
    }
    let result = if is_whole && (0.0..=64.0).contains(&exponent) && (1e-4..1e4).contains(&size)
        || exponent == 2.0 && (1e-100..1e100).contains(&size)
    {
        // Quicker, and exact where the result lies halfway between two floats.
        (0..exponent as u32).fold(Wide::of(1.0), |power, _| power * Wide::of(size)).0
    } else {
        let ln = Wide::ln(size);
        match ln.0 * exponent {
            rough if rough.abs() > LARGEST_EXPONENT => exp(rough),
            _ => (ln * Wide::of(exponent)).exp(),
        }
    };
    if base < 0.0 && exponent % 2.0 != 0.0 { -result } else { result }
}
