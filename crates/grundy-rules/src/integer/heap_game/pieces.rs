//! What one `yield` allows, in the words of an octal code.
//!
//! Its conditions are rewritten over the amount taken and the heap left, or over the two heaps
//! left. There they must describe a box. Any other condition must hold at the box's corners and
//! along its open sides, so that it excludes nothing.

use std::ops::RangeInclusive;

use super::terms::{Linear, tidied};
use crate::integer::Var;

/// The options of one `yield`: for the heap `x`, and each counter `y` that meets the conditions.
pub(super) struct Piece {
    pub conditions: Vec<Linear>,
    pub parts: Vec<Linear>,
    /// Whether `y` takes only square values.
    pub counts_squares: bool,
    /// A variable from the same line of the file, if possible.
    pub source: Option<Var>,
}

/// A kind of move that is allowed on every heap large enough. An end of `u64::MAX` is no end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Allowance {
    /// Take one of these amounts, if it is the whole heap.
    Whole(RangeInclusive<u64>),
    /// Take one of these amounts, leaving one heap.
    Partial(RangeInclusive<u64>),
    /// Take this amount, leaving any two heaps.
    Split(u64),
    Squares,
    UnequalSplit,
}

/// The least and the greatest value that conditions on one variable alone allow.
fn bounds(conditions: &[Linear], variable: Linear) -> Option<(i128, Option<i128>)> {
    let along = |sign: i128| {
        conditions.iter().find(|found| (found.x, found.y) == (sign * variable.x, sign * variable.y))
    };
    Some((-along(1)?.constant, along(-1).map(|found| found.constant)))
}

/// Whether every condition holds at the corners, and from there on in the open directions.
fn excludes_nothing(
    conditions: &[Linear],
    corners: &[(i128, i128)],
    directions: &[(i128, i128)],
) -> bool {
    conditions.iter().all(|condition| {
        let slope = |&(x, y): &(i128, i128)| condition.x * x + condition.y * y;
        corners.iter().all(|corner| slope(corner) + condition.constant >= 0)
            && directions.iter().all(|direction| slope(direction) >= 0)
    })
}

impl Piece {
    pub fn allowances(mut self) -> Option<Vec<Allowance>> {
        self.parts.retain(|part| *part != Linear::of(0));
        match self.parts[..] {
            [] => self.taking(Linear::of(0)),
            [left] => self.taking(left),
            [first, second] if !self.counts_squares => self.splitting(first, second),
            _ => None,
        }
    }

    /// The conditions in new variables, given the heap in them, and that `part` is the new `y`.
    fn rewritten(&self, heap: Linear, part: Linear) -> Option<Option<Vec<Linear>>> {
        let mismatch = Linear::Y + part.at(heap, Linear::of(0)) * -1;
        let mut conditions: Vec<_> =
            self.conditions.iter().map(|condition| condition.at(heap, mismatch * part.y)).collect();
        match part.y {
            1 | -1 => {}
            0 if self.conditions.iter().all(|condition| condition.y == 0) => {
                conditions.extend([mismatch, mismatch * -1])
            }
            _ => return None,
        }
        Some(tidied(conditions))
    }

    /// Over the amount `x` and the heap left `y`.
    fn taking(&self, left: Linear) -> Option<Vec<Allowance>> {
        let Some(mut conditions) = self.rewritten(Linear::X + Linear::Y, left)? else {
            return Some(Vec::new());
        };
        // Where one variable is fixed, a condition on both is one on the other.
        let fixed = |variable| {
            bounds(&conditions, variable)
                .filter(|&(low, high)| high == Some(low))
                .map(|(low, _)| Linear::of(low))
        };
        let (x, y) = (fixed(Linear::X).unwrap_or(Linear::X), fixed(Linear::Y).unwrap_or(Linear::Y));
        conditions.extend(conditions.clone().iter().map(|condition| condition.at(x, y)));
        let Some(conditions) = tidied(conditions) else { return Some(Vec::new()) };

        let ((least, most), (fewest_left, most_left)) =
            (bounds(&conditions, Linear::X)?, bounds(&conditions, Linear::Y)?);
        let corners = [(least, fewest_left), (most.unwrap_or(least), fewest_left)];
        let directions = [(i128::from(most.is_none()), 0), (0, i128::from(most_left.is_none()))];
        if least < 1 || !excludes_nothing(&conditions, &corners, &directions) {
            return None;
        }
        let takes = u64::try_from(least).ok()?..=most.map_or(Some(u64::MAX), |most| {
            u64::try_from(most).ok().filter(|&most| most < u64::MAX)
        })?;
        match (fewest_left, most_left) {
            (0, None)
                if self.counts_squares
                    && takes == (1..=u64::MAX)
                    && left == Linear::X + Linear::Y * -1 =>
            {
                Some(vec![Allowance::Squares])
            }
            _ if self.counts_squares => None,
            (0, None) => Some(vec![Allowance::Whole(takes.clone()), Allowance::Partial(takes)]),
            (0, Some(0)) => Some(vec![Allowance::Whole(takes)]),
            (1, None) => Some(vec![Allowance::Partial(takes)]),
            _ => None,
        }
    }

    /// Over the two heaps left, turned so that `x` is the smaller if the rules list only half.
    fn splitting(&self, first: Linear, second: Linear) -> Option<Vec<Allowance>> {
        let take = (Linear::X + (first + second) * -1).as_constant().filter(|_| first.y != 0)?;
        let heap = Linear::X + Linear::Y + Linear::of(take);
        let Some(mut conditions) = self.rewritten(heap, first)? else { return Some(Vec::new()) };
        let rise = Linear::Y + Linear::X * -1;
        if bounds(&conditions, rise).is_none() {
            conditions
                .iter_mut()
                .for_each(|condition| *condition = condition.at(Linear::Y, Linear::X));
        }
        let least_x = bounds(&conditions, Linear::X)?.0;
        let least_y = bounds(&conditions, Linear::Y).map(|(least, _)| least);
        let (smaller, larger, gap) = match bounds(&conditions, rise) {
            Some((gap, _)) => {
                let larger = least_y.unwrap_or(least_x + gap).max(least_x + gap);
                let corners = [(least_x, larger), (larger - gap, larger)];
                excludes_nothing(&conditions, &corners, &[(0, 1), (1, 1)])
                    .then_some((least_x, larger, gap))?
            }
            None => {
                let least_y = least_y?;
                let is_box =
                    excludes_nothing(&conditions, &[(least_x, least_y)], &[(0, 1), (1, 0)]);
                is_box.then_some((least_x.min(least_y), least_x.max(least_y), 0))?
            }
        };
        let take = u64::try_from(take).ok()?;
        let (split, partial, whole) = (
            Allowance::Split(take),
            Allowance::Partial(take..=take),
            Allowance::Whole(take..=take),
        );
        match (take, smaller, larger, gap) {
            (0, 1, 2, 1) => Some(vec![Allowance::UnequalSplit]),
            (_, 1, 1, 0) => Some(vec![split]),
            (1.., 0, 1, 0) => Some(vec![split, partial]),
            (1.., 0, 0, 0) => Some(vec![split, partial, whole]),
            _ => None,
        }
    }
}
