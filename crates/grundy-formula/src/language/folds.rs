//! How a list becomes one number.

use super::Binary;

/// Each gives 0 for the empty list, except that `All` gives 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Fold {
    Xor,
    Sum,
    Max,
    Min,
    Gcd,
    Any,
    All,
    /// How many items come before the first 0.
    Leading,
    CountOfMax,
    CountOfMin,
    /// How many items come before the first that is largest, or least.
    PlaceOfMax,
    PlaceOfMin,
    /// The xor of Conway's mating function, `(a ^ b) ^ ((a ^ b) - 1)`, over all pairs of items.
    Mating,
}

/// The bits from `bit` up, for items that agree below it. A pair's mating function has each bit below
/// which the two agree, so only the number of pairs in each such group matters.
fn mating(items: &[i128], bit: i128) -> Option<i128> {
    let has_odd_pairs = (items.len() / 2 % 2) as i128;
    if items.iter().all(|item| *item == items[0]) {
        return Some(-bit * has_odd_pairs);
    }
    let (with, without): (Vec<_>, Vec<_>) = items.iter().partition(|&item| item & bit != 0);
    let next = bit.checked_mul(2)?;
    Some((bit * has_odd_pairs) ^ mating(&with, next)? ^ mating(&without, next)?)
}

impl Fold {
    pub(crate) fn apply(self, items: &[i128]) -> Option<i128> {
        let each = || items.iter().copied();
        let count = |wanted| each().filter(|&item| Some(item) == wanted).count() as i128;
        let place = |wanted| each().take_while(|&item| Some(item) != wanted).count() as i128;
        Some(match self {
            Self::Xor => each().fold(0, |a, b| a ^ b),
            Self::Sum => each().try_fold(0, i128::checked_add)?,
            Self::Max => each().max().unwrap_or(0),
            Self::Min => each().min().unwrap_or(0),
            Self::Gcd => each().try_fold(0, |a, b| Binary::Gcd.apply(a, b))?,
            Self::Any => each().any(|item| item != 0).into(),
            Self::All => each().all(|item| item != 0).into(),
            Self::Leading => each().take_while(|&item| item != 0).count() as i128,
            Self::CountOfMax => count(each().max()),
            Self::CountOfMin => count(each().min()),
            Self::PlaceOfMax => place(each().max()),
            Self::PlaceOfMin => place(each().min()),
            Self::Mating => mating(items, 1)?,
        })
    }
}
