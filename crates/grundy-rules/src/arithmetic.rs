//! The operators on integers. The interpreter, the integer form, formulas and proofs all take their
//! meaning from here.

use num_integer::Integer;
use num_traits::{CheckedNeg, PrimInt, Signed, checked_pow};

/// A function of two integers, with Python's meaning. A comparison gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    FloorDivide,
    Modulo,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
    Gcd,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
}

impl Binary {
    /// Whether it is `==`, `!=`, `<` or `<=`.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual)
    }

    /// The result, unless working it out overflows `N`, or Python would raise an error or give a float.
    ///
    /// ```
    /// use grundy_rules::integer::Binary;
    ///
    /// assert_eq!(Binary::FloorDivide.apply(-7, 2), Some(-4));
    /// assert_eq!(Binary::ShiftLeft.apply(1i64, 63), None);
    /// assert_eq!(Binary::ShiftLeft.apply(1i128, 63), Some(1 << 63));
    /// ```
    #[inline(always)]
    pub fn apply<N>(self, a: N, b: N) -> Option<N>
    where
        N: PrimInt + Signed + Integer + CheckedNeg + From<bool>,
    {
        let bits = 8 * size_of::<N>();
        match self {
            Self::Add => a.checked_add(&b),
            Self::Subtract => a.checked_sub(&b),
            Self::Multiply => a.checked_mul(&b),
            Self::FloorDivide | Self::Modulo => {
                let (quotient, remainder) = (a.checked_div(&b)?, a % b);
                // Rust rounds towards 0, and Python rounds down.
                let is_above = !remainder.is_zero() && (remainder ^ b).is_negative();
                Some(match (self, is_above) {
                    (Self::Modulo, false) => remainder,
                    (Self::Modulo, true) => remainder + b,
                    (_, false) => quotient,
                    (_, true) => quotient - N::one(),
                })
            }
            Self::Power => checked_pow(a, b.to_u32()? as usize),
            Self::ShiftLeft => {
                let places = b.to_usize().filter(|&places| places < bits)?;
                Some(a << places).filter(|&shifted| shifted >> places == a)
            }
            Self::ShiftRight if b.is_negative() => None,
            Self::ShiftRight => Some(a >> b.to_usize().unwrap_or(bits).min(bits - 1)),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            // `gcd` would overflow on the least `N`.
            Self::Gcd => a.checked_neg().and(b.checked_neg()).map(|_| a.gcd(&b)),
            Self::Equal => Some((a == b).into()),
            Self::NotEqual => Some((a != b).into()),
            Self::Less => Some((a < b).into()),
            Self::LessOrEqual => Some((a <= b).into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;
    use num_traits::{ToPrimitive, Zero};

    use super::Binary::*;
    use super::*;

    /// `None` where Python gives no integer, or the exponent is too large to try.
    fn exact(operator: Binary, a: BigInt, b: BigInt) -> Option<BigInt> {
        let exponent = b.to_u32().filter(|&exponent| exponent < 200);
        Some(match operator {
            FloorDivide | Modulo if b.is_zero() => return None,
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            FloorDivide => a.div_floor(&b),
            Modulo => a.mod_floor(&b),
            Power => a.pow(exponent?),
            ShiftLeft => a << exponent?,
            ShiftRight => a >> b.min(200.into()).to_u32()?,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Min => a.min(b),
            Max => a.max(b),
            Gcd => a.gcd(&b),
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
            Less => (a < b).into(),
            LessOrEqual => (a <= b).into(),
        })
    }

    fn agrees_with_big_integers<N>()
    where
        N: PrimInt + Signed + Integer + CheckedNeg + From<bool> + Into<BigInt> + TryFrom<BigInt>,
    {
        let (least, most) = (N::min_value(), N::max_value());
        let small = (-7..=7).chain([62, 63, 64, 126, 127, 128, 3_037_000_500i64]);
        let edges = [least, least + N::one(), least >> 1, most >> 1, most];
        let numbers: Vec<N> = small.filter_map(num_traits::cast).chain(edges).collect();
        let arithmetic = [Add, Subtract, Multiply, FloorDivide, Modulo, Power, Min, Max, Gcd];
        let others = [ShiftLeft, ShiftRight, And, Or, Xor, Equal, NotEqual, Less, LessOrEqual];
        for operator in arithmetic.into_iter().chain(others) {
            for (&a, &b) in numbers.iter().flat_map(|a| numbers.iter().map(move |b| (a, b))) {
                // The result may fit where a step towards it does not.
                let may_decline = match operator {
                    Modulo | Gcd => a == least || b == least,
                    ShiftLeft => a.is_zero(),
                    _ => false,
                };
                let (found, a, b) = (operator.apply(a, b).map(N::into), a.into(), b.into());
                let expected = exact(operator, a.clone(), b.clone());
                let expected = expected.filter(|result| N::try_from(result.clone()).is_ok());
                let is_untried = operator == Power && b >= 200.into() && a.bits() <= 1;
                if !(is_untried || (may_decline && found.is_none())) {
                    assert_eq!(found, expected, "{operator:?} of {a} and {b}");
                }
            }
        }
    }

    #[test]
    fn both_widths_agree_with_big_integers() {
        agrees_with_big_integers::<i64>();
        agrees_with_big_integers::<i128>();
    }
}
