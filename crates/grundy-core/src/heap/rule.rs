//! The moves of a heap game, stated plainly. The engines are tested against these.

use std::fmt;

use super::{HexCode, OctalCode, RepeatingCode, SubtractionSet};
use crate::misere::{HeapGame, Reach};
use crate::{Budget, Flow, Game};

const HEXADECIMAL_LIMIT: u64 = 10_000;
const REPEATING_LIMIT: u64 = 50_000;

/// What a move may do to one heap.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HeapRule {
    /// A take-and-break game.
    Octal(OctalCode),
    /// A take-and-break game in which a move may leave three heaps.
    Hexadecimal(HexCode),
    /// A take-and-break game with no largest take.
    Repeating(RepeatingCode),
    /// Take an amount in the set.
    Subtraction(SubtractionSet),
    /// Grundy's game: split a heap into two of different sizes.
    UnequalSplit,
}

impl HeapRule {
    /// Whether a move may take `amount` and leave `heaps` heaps, whatever their sizes.
    pub fn allows(&self, amount: u64, heaps: usize) -> bool {
        match self {
            Self::Octal(code) => {
                heaps <= 2 && code.takes_leaving(heaps as _).any(|take| take as u64 == amount)
            }
            Self::Hexadecimal(code) => {
                heaps <= 3 && code.takes_leaving(heaps as _).any(|take| take as u64 == amount)
            }
            Self::Repeating(code) => code.allows(amount, heaps),
            Self::Subtraction(set) => heaps <= 1 && set.contains(amount),
            Self::UnequalSplit => amount == 0 && heaps == 2,
        }
    }

    /// Whether every move takes an amount from a set, and never splits a heap.
    pub fn is_subtraction(&self) -> bool {
        match self {
            Self::Repeating(code) => code.is_subtraction(),
            rule => matches!(rule, Self::Subtraction(_)),
        }
    }

    /// Whether a theorem could prove a period of this game's values, given enough of them.
    pub fn can_prove_period(&self) -> bool {
        match self {
            Self::Octal(_) | Self::Hexadecimal(_) | Self::Repeating(_) | Self::UnequalSplit => true,
            Self::Subtraction(set) => set.largest().is_some() || set.is_powers_of_two(),
        }
    }

    /// The last heap to compute in search of a period, unless the user says: `usual`, or less where
    /// the time grows with the square of the heap or faster.
    pub fn period_limit(&self, usual: u64) -> u64 {
        match self {
            Self::Hexadecimal(_) => usual.min(HEXADECIMAL_LIMIT),
            Self::Repeating(code) if code.splits() => usual.min(REPEATING_LIMIT),
            _ => usual,
        }
    }

    /// The least take that may leave two heaps, in a game that may have a sparse space.
    pub(super) fn least_splitting_take(&self) -> Option<usize> {
        match self {
            Self::Octal(code) => code.takes_leaving(2).next(),
            Self::UnequalSplit => Some(0),
            Self::Hexadecimal(_) | Self::Repeating(_) | Self::Subtraction(_) => None,
        }
    }
}

/// The one spelling that all names of the game share.
impl fmt::Display for HeapRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Octal(code) => write!(f, "octal:{code}"),
            Self::Hexadecimal(code) => write!(f, "hex:{code}"),
            Self::Repeating(code) => write!(f, "octal:{code}"),
            Self::Subtraction(set) => write!(f, "subtract:{set}"),
            Self::UnequalSplit => f.write_str("grundys-game"),
        }
    }
}

impl Game for HeapRule {
    type Position = u64;

    /// An option is the non-empty heaps left, the smaller first.
    fn options(&self, &heap: &u64, _: &Budget, visit: &mut impl FnMut(&[u64]) -> Flow) -> Flow {
        match self {
            Self::Octal(code) => {
                let rests = |heaps| {
                    code.takes_leaving(heaps).map_while(|take| heap.checked_sub(take as u64))
                };
                rests(0).filter(|&rest| rest == 0).try_for_each(|_| visit(&[]))?;
                rests(1).filter(|&rest| rest > 0).try_for_each(|rest| visit(&[rest]))?;
                rests(2).try_for_each(|rest| {
                    (1..=rest / 2).try_for_each(|small| visit(&[small, rest - small]))
                })
            }
            Self::Hexadecimal(code) => code.options(heap, visit),
            Self::Repeating(code) => code.options(heap, visit),
            Self::Subtraction(set) => set
                .amounts()
                .map_while(|amount| heap.checked_sub(amount))
                .try_for_each(|rest| if rest == 0 { visit(&[]) } else { visit(&[rest]) }),
            Self::UnequalSplit => {
                (1..heap.div_ceil(2)).try_for_each(|small| visit(&[small, heap - small]))
            }
        }
    }
}

impl HeapGame for HeapRule {
    fn moves(&self, heap: u64, budget: &Budget, visit: &mut dyn FnMut(&[u64]) -> Flow) -> Flow {
        self.options(&heap, budget, &mut |parts| visit(parts))
    }

    fn reach(&self) -> Option<Reach> {
        match self {
            Self::Octal(code) => {
                let parts = (2..=3).rfind(|&heaps| code.takes_leaving(heaps).next().is_some());
                Some(Reach { taken: code.largest_take() as u64, parts: parts.unwrap_or(1).into() })
            }
            Self::Subtraction(set) => Some(Reach { taken: set.largest()?, parts: 1 }),
            Self::Hexadecimal(_) | Self::Repeating(_) | Self::UnequalSplit => None,
        }
    }
}
