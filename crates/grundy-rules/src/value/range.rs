//! Ranges of integers of any size.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::heap::Weigh;
use super::{Value, integer};
use crate::error::Result;
use crate::machine::Vm;

/// Each field is an `Int` or a `Big`, and the step is not 0.
#[derive(Default)]
pub struct Range {
    pub start: Value,
    pub stop: Value,
    pub step: Value,
}

impl Range {
    /// The first element, the step and the length, if they are small.
    #[inline]
    pub fn small(&self) -> Option<(i64, i64, i64)> {
        let (&Value::Int(start), &Value::Int(stop), &Value::Int(step)) =
            (&self.start, &self.stop, &self.step)
        else {
            return None;
        };
        let length = match step {
            _ if start == stop || (start < stop) != (step > 0) => 0,
            1 | -1 => start.abs_diff(stop),
            _ => start.abs_diff(stop).div_ceil(step.unsigned_abs()),
        };
        Some((start, step, length.try_into().ok()?))
    }

    /// The start, the stop and the step.
    pub fn big(&self) -> [BigInt; 3] {
        [&self.start, &self.stop, &self.step]
            .map(|value| integer::big(value).unwrap_or_default().into_owned())
    }

    pub fn length(&self) -> BigInt {
        self.small().map(|(.., length)| length.into()).unwrap_or_else(|| {
            let [start, stop, step] = self.big();
            (stop - start).div_ceil(&step).max(BigInt::ZERO)
        })
    }

    pub fn is_empty(&self) -> bool {
        let [start, stop] = [&self.start, &self.stop].map(integer::big);
        if self.ascends() { start >= stop } else { start <= stop }
    }

    pub fn ascends(&self) -> bool {
        integer::big(&self.step).is_some_and(|step| step.is_positive())
    }

    /// Call this before the length, an index or an element is computed, each by a long division
    /// or product.
    pub fn pay(&self, vm: &Vm) -> Result<()> {
        let bits = |field: &Value| if let Value::Big(number) = field { number.bits() } else { 0 };
        integer::pay(vm, bits(&self.start).max(bits(&self.stop)), bits(&self.step) + 256)
    }

    /// Where `index` steps lead from the start, inside the range or not.
    pub fn at(&self, index: &BigInt) -> Value {
        let [start, _, step] = self.big();
        (start + step * index).into()
    }

    pub fn index_of(&self, number: &BigInt) -> Option<BigInt> {
        let [start, stop, step] = self.big();
        if number.bits() > start.bits().max(stop.bits()) {
            return None;
        }
        let (index, rest) = (number - start).div_rem(&step);
        (rest.is_zero() && !index.is_negative() && index < self.length()).then_some(index)
    }

    pub fn reversed(&self) -> Self {
        let [.., step] = self.big();
        let (start, stop) = (self.at(&(self.length() - 1)), self.at(&BigInt::from(-1)));
        Self { start, stop, step: (-step).into() }
    }

    /// Equal for two ranges just when their elements are.
    pub fn essence(&self, vm: &Vm) -> Result<[Value; 3]> {
        self.pay(vm)?;
        let length = self.length();
        let beyond = |count: u8, field: &Value| {
            if length > count.into() { field.clone() } else { Value::None }
        };
        Ok([length.clone().into(), beyond(0, &self.start), beyond(1, &self.step)])
    }
}

impl Weigh for Range {}
