//! How a formula reads a tuple or a string: as a list of numbers, folded into one.

use grundy_rules::Datum;

/// A list of numbers made from the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The elements.
    Heaps,
    /// Each element less the one before it, or less 0.
    Differences,
    /// The empty squares before each coin on a strip that starts at 0.
    Gaps,
    /// How often each distinct element occurs, in no fixed order.
    Multiplicities,
    /// For each of 64 bits, how many elements have it.
    BitColumns,
    /// The xor of each two elements.
    PairXors,
    /// The indices of the odd elements.
    OddPlaces,
    /// The indices of a character in a string.
    Places(char),
    /// The lengths of the pieces, empty ones too, that a character cuts a string into.
    Runs(char),
    /// The whole formula's value on each element of a tuple of tuples.
    Children,
}

/// Which items of a list are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Slice {
    All,
    Even,
    Odd,
    EvenFromEnd,
    OddFromEnd,
    First,
    Last,
}

/// How a list becomes one number. Each gives 0 for the empty list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Fold {
    Xor,
    Sum,
    Max,
    Min,
    Any,
    /// How many items come before the first 0.
    Leading,
    CountOfMax,
    CountOfMin,
}

fn heaps(structure: &Datum) -> Option<Vec<i64>> {
    let Datum::Tuple(elements) = structure else { return None };
    let number = |element: &Datum| match element {
        Datum::Int(number) => number.try_into().ok(),
        Datum::Bool(flag) => Some((*flag).into()),
        _ => None,
    };
    elements.iter().map(number).collect()
}

impl Source {
    /// The list, if the position has one. The children's values are for the caller to find.
    pub(crate) fn items(self, structure: &Datum) -> Option<Vec<i64>> {
        if let Datum::Text(text) = structure {
            return Some(match self {
                Self::Places(mark) => {
                    (0..).zip(text.chars()).filter(|&(_, c)| c == mark).map(|(i, _)| i).collect()
                }
                Self::Runs(cut) => text.split(cut).map(|run| run.chars().count() as i64).collect(),
                _ => return None,
            });
        }
        let mut heaps = heaps(structure)?;
        Some(match self {
            Self::Heaps => heaps,
            Self::Differences | Self::Gaps => {
                let width = i64::from(self == Self::Gaps);
                let pairs = [-width].into_iter().chain(heaps.iter().copied()).zip(&heaps);
                pairs.map(|(a, b)| b.checked_sub(a)?.checked_sub(width)).collect::<Option<_>>()?
            }
            Self::Multiplicities => {
                heaps.sort_unstable();
                heaps.chunk_by(|a, b| a == b).map(|equal| equal.len() as i64).collect()
            }
            Self::BitColumns => {
                (0..64).map(|bit| heaps.iter().map(|heap| heap >> bit & 1).sum()).collect()
            }
            Self::PairXors => {
                let with_earlier = |(i, &a): (usize, &i64)| heaps[..i].iter().map(move |b| a ^ b);
                heaps.iter().enumerate().flat_map(with_earlier).collect()
            }
            Self::OddPlaces => {
                (0..).zip(heaps).filter(|(_, heap)| heap % 2 != 0).map(|(i, _)| i).collect()
            }
            Self::Places(_) | Self::Runs(_) | Self::Children => return None,
        })
    }

    pub(crate) fn bits(self) -> f64 {
        match self {
            Self::Heaps | Self::Children => 0.0,
            // Where the samples are all sorted, a formula that ignores their order is the safer one.
            // So these cost only enough to lose to the length, which is their sum.
            Self::Multiplicities => 0.55,
            Self::Places(_) | Self::Runs(_) => 2.0,
            _ => 6.0,
        }
    }
}

impl Slice {
    pub(crate) fn of<T>(self, mut items: Vec<T>) -> Vec<T> {
        if matches!(self, Self::EvenFromEnd | Self::OddFromEnd | Self::Last) {
            items.reverse();
        }
        match self {
            Self::All => items,
            Self::Even | Self::EvenFromEnd => items.into_iter().step_by(2).collect(),
            Self::Odd | Self::OddFromEnd => items.into_iter().skip(1).step_by(2).collect(),
            Self::First | Self::Last => items.into_iter().take(1).collect(),
        }
    }
}

impl Fold {
    pub(crate) fn apply(self, items: &[i128]) -> Option<i128> {
        let each = || items.iter().copied();
        let count = |wanted| each().filter(|&item| Some(item) == wanted).count() as i128;
        Some(match self {
            Self::Xor => each().fold(0, |a, b| a ^ b),
            Self::Sum => each().try_fold(0, i128::checked_add)?,
            Self::Max => each().max().unwrap_or(0),
            Self::Min => each().min().unwrap_or(0),
            Self::Any => each().any(|item| item != 0).into(),
            Self::Leading => each().take_while(|&item| item != 0).count() as i128,
            Self::CountOfMax => count(each().max()),
            Self::CountOfMin => count(each().min()),
        })
    }
}
