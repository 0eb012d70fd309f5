//! How large a formula's values can be, so that 128 bits are known to hold them.

use super::{Binary, Expr, Fold, Function, Signature, Source};

const LARGEST_ARGUMENT: f64 = 1e18;
/// Parameters are tried with other small values.
const SMALL_PARAMETER: f64 = 32.0;
const LONGEST_TUPLE: f64 = 1e9;
/// Just under 2^127, to allow for rounding.
const WIDEST: f64 = 1.7e38;

struct Bounds {
    numbers: Vec<f64>,
    recursion: f64,
}

impl Bounds {
    fn new(signature: &Signature, recursion: f64) -> Self {
        let count = signature.number_names().count() - signature.parameters.len();
        let parameters = signature.parameters.iter().map(|&(_, n)| size(n).max(SMALL_PARAMETER));
        Self {
            numbers: std::iter::repeat_n(LARGEST_ARGUMENT, count).chain(parameters).collect(),
            recursion,
        }
    }

    /// A bound on the absolute value, unless some part may not fit.
    fn of(&self, formula: &Expr) -> Option<f64> {
        let parts = || formula.operands().iter().map(|part| self.of(part));
        let parts: Vec<_> = match formula {
            Expr::Fold(..) => Vec::new(),
            _ => parts().collect::<Option<_>>()?,
        };
        let largest = parts.iter().copied().fold(0.0, f64::max);
        let bound = match formula {
            Expr::Fold(fold, source, _, body) => {
                let item = if *source == Source::Children {
                    self.recursion
                } else {
                    2.4 * LARGEST_ARGUMENT
                };
                let numbers = [&self.numbers[..], &[item]].concat();
                let each = Self { numbers, ..*self }.of(body)?;
                match fold {
                    Fold::Xor => all_ones(each),
                    Fold::Sum => each * LONGEST_TUPLE,
                    Fold::Max | Fold::Min => each,
                    _ => LONGEST_TUPLE,
                }
            }
            Expr::InRecurrence { coefficients, .. } => {
                let growth: f64 = coefficients.iter().copied().map(size).sum();
                (largest * growth < WIDEST).then_some(1.0)?
            }
            Expr::Binary(Binary::And, pair) if matches!(pair[1], Expr::Constant(0..)) => parts[1],
            _ if formula.is_condition() => 1.0,
            Expr::Constant(number) => size(*number),
            Expr::Number(index) => *self.numbers.get(*index)?,
            Expr::Binary(operator, _) => match operator {
                Binary::Add | Binary::Subtract => parts[0] + parts[1],
                Binary::Multiply => parts[0] * parts[1],
                Binary::FloorDivide | Binary::ShiftRight => parts[0],
                Binary::Modulo => parts[1],
                Binary::ShiftLeft => parts[0].max(1.0) * parts[1].exp2(),
                Binary::Power => parts[0].max(1.0).powf(parts[1]),
                Binary::Min | Binary::Max | Binary::Gcd => largest,
                _ => all_ones(largest),
            },
            Expr::If(_) => parts[1].max(parts[2]),
            Expr::Table(values, _) => values.iter().copied().map(size).fold(0.0, f64::max),
            Expr::Exceptions(listed, _) => {
                listed.iter().map(|&(_, n)| size(n)).fold(parts[1], f64::max)
            }
            Expr::Call(function, _) => match function {
                Function::Isqrt => largest.sqrt(),
                Function::Popcount | Function::BitLength | Function::V2 => {
                    (largest + 1.0).log2().ceil()
                }
                Function::ZeckendorfCount => 128.0,
                // The emitted helpers for these work in 63 bits.
                Function::FactorCount | Function::DistinctFactorCount => {
                    (largest < 9e18).then_some(64.0)?
                }
                Function::LeastFactor | Function::PrimeCount => {
                    (largest < 9e18).then_some(largest)?
                }
                Function::NimProduct => (largest < 1.8e19).then_some(1.9e19)?,
                _ => largest,
            },
            Expr::Automaton(..) => u32::MAX.into(),
            Expr::Recurse(_) => self.recursion,
            _ => largest,
        };
        (bound < WIDEST).then_some(bound)
    }
}

fn size(number: i64) -> f64 {
    number.unsigned_abs() as f64
}

/// A bound on any bitwise combination of numbers up to `bound`.
fn all_ones(bound: f64) -> f64 {
    ((bound + 1.0).log2().floor() + 1.0).exp2()
}

impl Expr {
    /// Whether every part fits 128 bits, for arguments and recursive values up to 10^18.
    pub(crate) fn is_safe_from_overflow(&self, signature: &Signature) -> bool {
        Bounds::new(signature, LARGEST_ARGUMENT).of(self).is_some()
    }

    /// Whether the result fits 64 bits, for arguments up to 10^18 that a recursion halves.
    pub(crate) fn is_narrow(&self, signature: &Signature) -> bool {
        let deepen = |bound, _| Bounds::new(signature, bound).of(self);
        (0..64).try_fold(0.0, deepen).is_some_and(|bound| bound < 9.2e18)
    }
}
