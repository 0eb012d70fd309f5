//! How a value depends on the iteration. Operands stand for their values in the first one.

use crate::integer::Operand::Constant;
use crate::integer::{Binary, Operand};

/// Shared conditions could otherwise double a list at every step.
const LONGEST_LIST: usize = 256;

#[derive(Clone)]
pub struct Value {
    pub first: Operand,
    pub trend: Trend,
}

#[derive(Clone)]
pub enum Trend {
    /// Grows by this much in each iteration.
    Affine(i64),
    Remainder(Remainder),
    /// The `Min` or the `Max` of affine values, each with its slope.
    Extreme(Binary, Vec<(Operand, i64)>),
    /// 1 or 0.
    Condition(Condition),
}

pub const INVARIANT: Trend = Trend::Affine(0);

/// `(first + slope * i) % modulus`, where the slope is 1 or -1.
#[derive(Clone, Copy)]
pub struct Remainder {
    pub first: Operand,
    pub slope: i64,
    pub modulus: i64,
}

/// Guards that all hold exactly when it does, and guards that all hold exactly when it does not,
/// as far as there are such.
#[derive(Clone)]
pub struct Condition {
    holds: Option<Vec<Guard>>,
    fails: Option<Vec<Guard>>,
}

#[derive(Clone, Copy)]
pub enum Guard {
    /// This operation gives the same in every iteration, and that is not 0.
    Invariant(Binary, Operand, Operand),
    /// `above - below + slope * i` is at least 0, or at least 1 if strict. The slope is not 0.
    Bound { below: Operand, above: Operand, slope: i64, strict: bool },
    /// `above - below - i` is not 0.
    Apart { below: Operand, above: Operand },
    /// The remainder equals a loop invariant.
    Residue(Remainder, Operand),
}

impl Condition {
    pub fn guards(self, truth: bool) -> Option<Vec<Guard>> {
        if truth { self.holds } else { self.fails }
    }

    fn of(holds: Guard, fails: Option<Guard>) -> Self {
        Self { holds: Some(vec![holds]), fails: fails.map(|guard| vec![guard]) }
    }

    fn not(self) -> Self {
        Self { holds: self.fails, fails: self.holds }
    }

    fn and(self, other: Self) -> Self {
        let both = self.holds.zip(other.holds).map(|(own, other)| [own, other].concat());
        Self { holds: both.filter(|both| both.len() <= LONGEST_LIST), fails: None }
    }
}

impl Value {
    pub fn invariant(first: Operand) -> Self {
        Self { first, trend: INVARIANT }
    }

    pub fn slope(&self) -> Option<i64> {
        if let Trend::Affine(slope) = self.trend { Some(slope) } else { None }
    }

    /// That it is not 0.
    pub fn truth(&self) -> Option<Condition> {
        let zero = Constant(0);
        match self.trend {
            Trend::Affine(0) => Some(Condition::of(
                Guard::Invariant(Binary::NotEqual, self.first, zero),
                Some(Guard::Invariant(Binary::Equal, self.first, zero)),
            )),
            Trend::Remainder(of) => {
                let is_odd = (of.modulus == 2).then_some(Guard::Residue(of, Constant(1)));
                Some(Condition::of(Guard::Residue(of, zero), is_odd).not())
            }
            Trend::Affine(_) => Some(self.equals(&Self::invariant(zero))?.not()),
            Trend::Condition(ref condition) => Some(condition.clone()),
            Trend::Extreme(..) => None,
        }
    }

    /// The trend of `result = self op other`. An invariant that is put in `flags` must be 1 or 0.
    pub fn combine(
        &self,
        op: Binary,
        other: &Self,
        result: Operand,
        flags: &mut Vec<Operand>,
    ) -> Option<Trend> {
        use Trend::Affine;
        let remainder = |slope: i64, modulus: i64| {
            let slope = [1, -1].into_iter().find(|unit| {
                modulus > 1 && slope.rem_euclid(modulus) == i64::rem_euclid(*unit, modulus)
            })?;
            Some(Trend::Remainder(Remainder { first: result, slope, modulus }))
        };
        let mut as_flag = |value: &Self| {
            flags.extend((value.slope() == Some(0)).then_some(value.first));
            matches!(value.trend, Affine(0) | Trend::Condition(_)).then(|| value.truth())?
        };
        let condition = match (op, self.slope(), other.slope()) {
            (_, Some(0), Some(0)) => return Some(INVARIANT),
            (_, Some(s), Some(t)) if s == t && op.is_comparison() => return Some(INVARIANT),
            (Binary::Add | Binary::Subtract, Some(s), Some(t)) => {
                return op.apply(s, t).map(Affine);
            }
            (Binary::Multiply | Binary::ShiftLeft, Some(s), Some(0)) => {
                return op.apply(s, other.constant()?).map(Affine);
            }
            (Binary::Multiply, Some(0), Some(t)) => {
                return t.checked_mul(self.constant()?).map(Affine);
            }
            (Binary::Modulo, Some(s), _) => return remainder(s, other.constant()?),
            (Binary::And, Some(s), _) if other.constant() == Some(1) => return remainder(s, 2),
            (Binary::Min | Binary::Max, ..) => {
                let terms = [self.terms(op)?, other.terms(op)?].concat();
                return (terms.len().pow(2) <= LONGEST_LIST).then_some(Trend::Extreme(op, terms));
            }
            (Binary::Less | Binary::LessOrEqual, ..) => {
                let strict = op == Binary::Less;
                Condition { holds: self.below(other, strict), fails: other.below(self, !strict) }
            }
            (Binary::Equal, ..) => self.equals(other)?,
            (Binary::NotEqual, ..) => self.equals(other)?.not(),
            (Binary::And, ..) => as_flag(self)?.and(as_flag(other)?),
            (Binary::Or, ..) => as_flag(self)?.not().and(as_flag(other)?.not()).not(),
            _ => return None,
        };
        Some(Trend::Condition(condition))
    }

    fn constant(&self) -> Option<i64> {
        if let (Constant(number), Some(0)) = (self.first, self.slope()) {
            Some(number)
        } else {
            None
        }
    }

    /// The affine values of which it is the `Min`, or the `Max`.
    fn terms(&self, extreme: Binary) -> Option<Vec<(Operand, i64)>> {
        match &self.trend {
            Trend::Affine(slope) => Some(vec![(self.first, *slope)]),
            Trend::Extreme(op, terms) if *op == extreme => Some(terms.clone()),
            _ => None,
        }
    }

    fn below(&self, other: &Self, strict: bool) -> Option<Vec<Guard>> {
        let (lows, highs) = (self.terms(Binary::Max)?, other.terms(Binary::Min)?);
        let order = if strict { Binary::Less } else { Binary::LessOrEqual };
        let pairs = lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high)));
        let guard = |(&(below, s), &(above, t)): (&(_, i64), &(_, i64))| {
            Some(match t.checked_sub(s)? {
                0 => Guard::Invariant(order, below, above),
                slope => Guard::Bound { below, above, slope, strict },
            })
        };
        pairs.map(guard).collect()
    }

    fn equals(&self, other: &Self) -> Option<Condition> {
        let (a, b) = (self.first, other.first);
        match (&self.trend, &other.trend) {
            (Trend::Affine(s), Trend::Affine(t)) => {
                let fails = match t.checked_sub(*s)? {
                    -1 => Some(vec![Guard::Apart { below: a, above: b }]),
                    1 => Some(vec![Guard::Apart { below: b, above: a }]),
                    _ => None,
                };
                let holds = [self.below(other, false)?, other.below(self, false)?].concat();
                Some(Condition { holds: Some(holds), fails })
            }
            _ if other.constant() == Some(0) => Some(self.truth()?.not()),
            (Trend::Remainder(of), Trend::Affine(0)) => {
                Some(Condition::of(Guard::Residue(*of, b), None))
            }
            (Trend::Affine(0), Trend::Remainder(_)) => other.equals(self),
            _ => None,
        }
    }
}
