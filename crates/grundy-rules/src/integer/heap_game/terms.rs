//! Symbolic integers and conditions, over the heap and one loop counter.

use std::ops::{Add, Mul};
use std::rc::Rc;

use num_integer::Integer;

const MOST_CASES: usize = 256;
const LARGEST_TERM: usize = 200;

/// `constant + x * first variable + y * second variable`. As a condition, it says `>= 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Linear {
    pub x: i128,
    pub y: i128,
    pub constant: i128,
}

impl Linear {
    pub const X: Self = Self { x: 1, y: 0, constant: 0 };
    pub const Y: Self = Self { x: 0, y: 1, constant: 0 };

    pub const fn of(constant: i128) -> Self {
        Self { x: 0, y: 0, constant }
    }

    pub fn as_constant(self) -> Option<i128> {
        (self.x == 0 && self.y == 0).then_some(self.constant)
    }

    /// The term with others in place of its variables.
    pub fn at(self, x: Self, y: Self) -> Self {
        x * self.x + y * self.y + Self::of(self.constant)
    }

    /// The same condition on integers, in lowest terms.
    pub fn reduced(self) -> Self {
        let divisor = self.x.gcd(&self.y).max(1);
        Self {
            x: self.x / divisor,
            y: self.y / divisor,
            constant: self.constant.div_euclid(divisor),
        }
    }

    /// Small enough that a few more operations cannot overflow.
    fn is_modest(self) -> bool {
        self.x.abs().max(self.y.abs()) < 1 << 12 && self.constant.abs() < 1 << 62
    }
}

impl Add for Linear {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, constant: self.constant + other.constant }
    }
}

impl Mul<i128> for Linear {
    type Output = Self;

    fn mul(self, factor: i128) -> Self {
        Self { x: self.x * factor, y: self.y * factor, constant: self.constant * factor }
    }
}

/// A symbolic value. The heap is `x` and the counter is `y`.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Term {
    Linear(Linear),
    /// The greater of two terms if the flag is set, else the lesser.
    Extreme(bool, Rc<[Term; 2]>),
    /// Rounded down. The divisor is positive.
    Quotient(Linear, i128),
    /// 0 or 1: where it is 1, and where it is 0.
    Test(Rc<[Cases; 2]>),
    /// `isqrt(heap)` plus a constant.
    Root(i128),
    /// A counter that stands for the square root of `y`.
    CounterRoot,
}

impl Term {
    pub fn of(constant: i128) -> Self {
        Self::Linear(Linear::of(constant))
    }

    pub fn linear(&self) -> Option<Linear> {
        if let Self::Linear(linear) = self { Some(*linear) } else { None }
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.linear()?.as_constant()
    }

    pub fn is_modest(&self) -> bool {
        self.size().is_some_and(|size| size <= LARGEST_TERM)
    }

    fn size(&self) -> Option<usize> {
        match self {
            Self::Linear(linear) => linear.is_modest().then_some(1),
            Self::Quotient(linear, divisor) => {
                (linear.is_modest() && *divisor < 1 << 12).then_some(1)
            }
            Self::Extreme(_, pair) => Some(pair[0].size()? + pair[1].size()?),
            _ => Some(1),
        }
    }

    pub fn plus(&self, other: &Self) -> Option<Self> {
        Some(match (self, other) {
            (Self::Linear(a), Self::Linear(b)) => Self::Linear(*a + *b),
            (Self::Extreme(is_max, pair), term) | (term, Self::Extreme(is_max, pair)) => {
                Self::Extreme(*is_max, Rc::new([pair[0].plus(term)?, pair[1].plus(term)?]))
            }
            (Self::Quotient(a, divisor), Self::Linear(b))
            | (Self::Linear(b), Self::Quotient(a, divisor)) => {
                Self::Quotient(*a + *b * *divisor, *divisor)
            }
            (Self::Root(offset), term) | (term, Self::Root(offset)) => {
                Self::Root(offset + term.as_constant()?)
            }
            _ => return None,
        })
    }

    pub fn negated(&self) -> Option<Self> {
        Some(match self {
            Self::Linear(linear) => Self::Linear(*linear * -1),
            Self::Extreme(is_max, pair) => {
                Self::Extreme(!is_max, Rc::new([pair[0].negated()?, pair[1].negated()?]))
            }
            Self::Quotient(linear, divisor) => {
                Self::Quotient(*linear * -1 + Linear::of(divisor - 1), *divisor)
            }
            _ => return None,
        })
    }

    /// Where `self + margin <= other`.
    pub fn below(&self, other: &Self, margin: i128) -> Option<Cases> {
        other.plus(&self.negated()?)?.plus(&Self::of(-margin))?.not_negative()
    }

    fn not_negative(&self) -> Option<Cases> {
        match self {
            Self::Linear(linear) | Self::Quotient(linear, _) => Some(Cases::always().with(*linear)),
            Self::Extreme(true, pair) => pair[0].not_negative()?.or(&pair[1].not_negative()?),
            Self::Extreme(false, pair) => pair[0].not_negative()?.and(&pair[1].not_negative()?),
            _ => None,
        }
    }

    /// Where the value is not 0, and where it is.
    pub fn truth(&self) -> Option<[Cases; 2]> {
        if let Self::Test(cases) = self {
            return Some((**cases).clone());
        }
        let zero = Self::of(0);
        Some([
            self.below(&zero, 1)?.or(&zero.below(self, 1)?)?,
            self.below(&zero, 0)?.and(&zero.below(self, 0)?)?,
        ])
    }
}

/// A condition that holds where all the inequalities of any one case do.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cases(pub Vec<Vec<Linear>>);

impl Cases {
    pub fn always() -> Self {
        Self(vec![Vec::new()])
    }

    pub fn with(&self, condition: Linear) -> Self {
        Self(self.0.iter().filter_map(|case| tidied([case, &[condition][..]].concat())).collect())
    }

    pub fn or(&self, other: &Self) -> Option<Self> {
        Self::of([&self.0[..], &other.0].concat())
    }

    pub fn and(&self, other: &Self) -> Option<Self> {
        Self::of(
            self.0
                .iter()
                .flat_map(|a| other.0.iter().filter_map(move |b| tidied([&a[..], b].concat())))
                .collect(),
        )
    }

    fn of(mut cases: Vec<Vec<Linear>>) -> Option<Self> {
        cases.sort();
        cases.dedup();
        (cases.len() <= MOST_CASES).then_some(Self(cases))
    }
}

/// Keeps the strictest inequality in each direction. `None` if two plainly contradict each other.
pub(super) fn tidied(mut case: Vec<Linear>) -> Option<Vec<Linear>> {
    case.iter_mut().for_each(|condition| *condition = condition.reduced());
    case.sort();
    case.dedup_by_key(|condition| (condition.x, condition.y));
    let clash =
        |a: &Linear| case.iter().any(|b| (*a + *b).as_constant().is_some_and(|slack| slack < 0));
    if case.iter().any(clash) {
        return None;
    }
    case.retain(|condition| condition.as_constant().is_none());
    Some(case)
}
