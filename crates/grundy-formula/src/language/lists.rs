//! How a formula reads a tuple or a string: as a list of numbers, changed step by step.
//!
//! No step takes longer than a sort, so neither does a formula.

use grundy_rules::Datum;

use super::Point;

/// A list of numbers made from one argument. The default is the first tuple or string, as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct List {
    /// Which of a point's tuples and strings it starts from. A character stands for its code.
    pub argument: usize,
    /// What is done to that, in order.
    pub steps: Vec<Step>,
}

/// One way to make a list from another. Where a step holds the index of one of the point's numbers,
/// that number is `k`, and must not be negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// `[::2]`
    Even,
    /// `[1::2]`
    Odd,
    /// `[::-2]`
    EvenFromEnd,
    /// `[-2::-2]`
    OddFromEnd,
    /// `[:1]`
    First,
    /// `[-1:]`
    Last,
    /// `[1:]`
    AllButFirst,
    /// `[:-1]`
    AllButLast,
    /// The middle item, or the earlier of two.
    EarlyMiddle,
    /// The middle item, or the later of two.
    LateMiddle,
    /// `[:k]`
    Before(usize),
    /// `[:k + 1]`
    Through(usize),
    /// `[k:]`
    From(usize),
    /// `[k + 1:]`
    After(usize),
    /// The item at `k`, which must exist.
    At(usize),
    /// The items, ascending.
    Sorted,
    /// Each item less the one before it, or less 0.
    Differences,
    /// The empty squares before each coin on a strip that starts at 0.
    Gaps,
    /// The sum of each prefix but the empty one.
    Totals,
    /// How often each distinct item occurs, in no fixed order.
    Multiplicities,
    /// The lengths of the runs of equal items.
    Runs,
    /// For each of 64 bits, how many items have it.
    BitColumns,
    /// The indices of the items that equal this.
    Places(i64),
    /// The lengths of the pieces, empty ones too, that such items cut the list into.
    Pieces(i64),
    /// A string's characters as numbers, by their codes.
    Codes,
    /// A string's characters as numbers, if they are all decimal digits.
    Digits,
    /// The whole formula's value on each element of a tuple of tuples. It can only come first.
    Children,
}

fn elements(structure: &Datum) -> Option<Vec<i64>> {
    let number = |element: &Datum| match element {
        Datum::Int(number) => number.try_into().ok(),
        Datum::Bool(flag) => Some((*flag).into()),
        _ => None,
    };
    match structure {
        Datum::Text(text) => Some(text.chars().map(|c| u32::from(c).into()).collect()),
        Datum::Tuple(elements) => elements.iter().map(number).collect(),
        _ => None,
    }
}

impl List {
    /// The list that `steps` make from an argument.
    pub fn new(argument: usize, steps: &[Step]) -> Self {
        Self { argument, steps: steps.to_vec() }
    }

    pub(crate) fn is_of_children(&self) -> bool {
        self.steps.first() == Some(&Step::Children)
    }

    /// The items, if the point has such a list. The children's values are for the caller to find.
    pub(crate) fn items(&self, point: &Point) -> Option<Vec<i64>> {
        Step::apply_all(&self.steps, elements(point.structures.get(self.argument)?)?, point)
    }
}

impl Step {
    /// The index of the point's number that it reads.
    pub(crate) fn number(self) -> Option<usize> {
        match self {
            Self::Before(k) | Self::Through(k) | Self::From(k) | Self::After(k) | Self::At(k) => {
                Some(k)
            }
            _ => None,
        }
    }

    /// The items that it picks, if it picks them by their places and the length alone.
    pub(crate) fn pick<T>(self, mut items: Vec<T>) -> Option<Vec<T>> {
        let length = items.len();
        let (skipped, stride, most) = match self {
            Self::Even | Self::EvenFromEnd => (0, 2, length),
            Self::Odd | Self::OddFromEnd => (1, 2, length),
            Self::First | Self::Last => (0, 1, 1),
            Self::AllButFirst => (1, 1, length),
            Self::AllButLast => (0, 1, length.saturating_sub(1)),
            Self::EarlyMiddle => (length.saturating_sub(1) / 2, 1, 1),
            Self::LateMiddle => (length / 2, 1, 1),
            _ => return None,
        };
        if matches!(self, Self::EvenFromEnd | Self::OddFromEnd | Self::Last) {
            items.reverse();
        }
        Some(items.into_iter().skip(skipped).step_by(stride).take(most).collect())
    }

    pub(super) fn apply_all(steps: &[Self], items: Vec<i64>, point: &Point) -> Option<Vec<i64>> {
        steps.iter().try_fold(items, |items, step| step.apply(items, point))
    }

    fn apply(self, mut items: Vec<i64>, point: &Point) -> Option<Vec<i64>> {
        let k = usize::try_from(self.number().map_or(0, |index| point.numbers[index])).ok()?;
        let runs = |items: &[i64]| items.chunk_by(i64::eq).map(|run| run.len() as i64).collect();
        Some(match self {
            Self::Before(_) => items.into_iter().take(k).collect(),
            Self::Through(_) => items.into_iter().take(k.saturating_add(1)).collect(),
            Self::From(_) => items.into_iter().skip(k).collect(),
            Self::After(_) => items.into_iter().skip(k.saturating_add(1)).collect(),
            Self::At(_) => vec![*items.get(k)?],
            Self::Sorted => {
                items.sort_unstable();
                items
            }
            Self::Differences | Self::Gaps => {
                let width = i64::from(self == Self::Gaps);
                let pairs = [-width].into_iter().chain(items.iter().copied()).zip(&items);
                pairs.map(|(a, b)| b.checked_sub(a)?.checked_sub(width)).collect::<Option<_>>()?
            }
            Self::Totals => {
                for place in 1..items.len() {
                    items[place] = items[place].checked_add(items[place - 1])?;
                }
                items
            }
            Self::Multiplicities => runs(&Self::Sorted.apply(items, point)?),
            Self::Runs => runs(&items),
            Self::BitColumns => {
                (0..64).map(|bit| items.iter().map(|item| item >> bit & 1).sum()).collect()
            }
            Self::Places(mark) => {
                (0..).zip(items).filter(|&(_, item)| item == mark).map(|(i, _)| i).collect()
            }
            Self::Pieces(cut) => {
                items.split(|&item| item == cut).map(|piece| piece.len() as i64).collect()
            }
            Self::Codes => items,
            Self::Digits => {
                let digit =
                    |code| Some(char::from_u32(u32::try_from(code).ok()?)?.to_digit(10)?.into());
                items.into_iter().map(digit).collect::<Option<_>>()?
            }
            _ => self.pick(items)?,
        })
    }
}
