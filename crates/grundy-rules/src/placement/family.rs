//! The positions that differ from one root only in which of its cells are taken.
//!
//! A cell is whatever some move from the root changes: a bit, a letter, an item of a tuple, or a
//! member of a set. In a placement game no move appears later, so those are all.

use std::collections::BTreeSet;

use grundy_core::boards::Cells;
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::pattern::{Holder, Member, Pattern, items};
use super::{Result, refuse};
use crate::{Datum, Position};

const MOST_BITS: u64 = 1024;
/// Members that lie further apart are not taken for the points of a grid.
const LONGEST_SPAN: usize = 1024;

#[derive(PartialEq)]
pub struct Family {
    /// Of the tuple of all arguments.
    pub pattern: Pattern,
    /// A number for each cell, which keeps the layout of the user's board.
    pub places: Vec<usize>,
}

/// One way to see cells in a position. The moves of the root cannot tell which is right.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    /// A number is a set of bits, and a tuple of varying length is sorted.
    Masks,
    /// As that, but such a tuple may be in any order.
    Unsorted,
    /// A number is one cell, whatever a move writes there.
    Marks,
    /// A number or a letter has a cell for each value that a move may give it.
    Colours,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Masks, Self::Unsorted, Self::Marks, Self::Colours];
}

struct Builder {
    view: View,
    places: Vec<usize>,
    /// The first place after those of the parts so far.
    start: usize,
}

/// Places for numbers or for pairs of them, with the gaps that they have.
fn spaced(members: &[&Datum]) -> Option<Vec<usize>> {
    let point = |member: &&Datum| match member {
        Datum::Int(column) => Some([0, column.to_i32()?]),
        Datum::Tuple(pair) if let [Datum::Int(row), Datum::Int(column)] = &pair[..] => {
            Some([row.to_i32()?, column.to_i32()?])
        }
        _ => None,
    };
    let points: Vec<_> = members.iter().map(point).collect::<Option<_>>()?;
    let offsets = |axis: usize| {
        let least = points.iter().map(|it| it[axis]).min()?;
        let offset = |it: &[i32; 2]| Some(it[axis].abs_diff(least) as usize);
        points
            .iter()
            .map(|it| offset(it).filter(|&it| it < LONGEST_SPAN))
            .collect::<Option<Vec<_>>>()
    };
    let (rows, columns) = (offsets(0)?, offsets(1)?);
    let width = columns.iter().max()? + 1;
    Some(rows.iter().zip(columns).map(|(row, column)| row * width + column).collect())
}

impl Builder {
    fn cell(&mut self, offset: usize) -> Result<usize> {
        if self.places.len() == Cells::CAPACITY {
            return refuse("the moves change more than 256 cells");
        }
        self.places.push(self.start + offset);
        Ok(self.places.len() - 1)
    }

    /// Goes on to the place after an item and its cells.
    fn advance(&mut self) {
        self.start = self.start.max(self.places.last().copied().unwrap_or(0)) + 1;
    }

    fn pattern(&mut self, root: &Datum, others: &[&Datum]) -> Result<Pattern> {
        let others: Vec<_> = others.iter().copied().filter(|other| *other != root).collect();
        let are_alike =
            others.iter().all(|it| std::mem::discriminant(*it) == std::mem::discriminant(root));
        let has_bits = matches!(self.view, View::Masks | View::Unsorted)
            && others.iter().any(|it| *it != others[0]);
        match root {
            Datum::Int(root) if has_bits && are_alike => self.bits(root, &others),
            Datum::Tuple(_) | Datum::Set(_) | Datum::Text(_) if are_alike => {
                self.container(root, &others)
            }
            _ => self.item(root, &others),
        }
    }

    fn container(&mut self, root: &Datum, others: &[&Datum]) -> Result<Pattern> {
        let (own, theirs): (_, Vec<_>) = (items(root), others.iter().map(|it| items(it)).collect());
        let has_one_length = theirs.iter().all(|other| other.len() == own.len());
        let mut parts = |part: fn(&mut Self, &Datum, &[&Datum]) -> Result<Pattern>| {
            let column =
                |index: usize| theirs.iter().map(|other| &other[index]).collect::<Vec<_>>();
            own.iter()
                .enumerate()
                .map(|(index, item)| part(self, item, &column(index)))
                .collect::<Result<_>>()
        };
        match root {
            Datum::Tuple(_) if has_one_length => parts(Self::pattern).map(Pattern::Tuple),
            Datum::Text(_) if has_one_length => parts(Self::item).map(Pattern::Letters),
            Datum::Text(_) => refuse("a move changes the length of a string"),
            Datum::Set(_) => self.members(Holder::Set, own, theirs),
            _ if self.view == View::Unsorted => self.members(Holder::Unsorted, own, theirs),
            _ => self.members(Holder::Sorted, own, theirs),
        }
    }

    fn item(&mut self, root: &Datum, others: &[&Datum]) -> Result<Pattern> {
        let changed = BTreeSet::from_iter(others.iter().copied().filter(|other| *other != root));
        let (first, free, taken) =
            (self.places.len(), root.clone(), Vec::from_iter(changed.into_iter().cloned()));
        let pattern = match taken.len() {
            0 => Pattern::Fixed(free),
            count @ 2.. if self.view == View::Colours => {
                (0..count).try_for_each(|offset| self.cell(offset).map(drop))?;
                Pattern::Choice { first, free, taken }
            }
            _ => Pattern::Switch { cell: self.cell(0)?, free, taken },
        };
        self.advance();
        Ok(pattern)
    }

    fn bits(&mut self, root: &BigInt, others: &[&Datum]) -> Result<Pattern> {
        let flipped = others.iter().fold(BigInt::ZERO, |all, other| match other {
            Datum::Int(other) => all | (other ^ root),
            _ => all,
        });
        if flipped.is_negative() || flipped.bits().max(root.bits()) > MOST_BITS {
            return refuse("a number changes its sign, or has over 1,024 bits");
        }
        let bits = (0..flipped.bits()).filter(|&bit| flipped.bit(bit));
        let cells = bits.map(|bit| Ok((bit, self.cell(bit as usize)?))).collect::<Result<_>>()?;
        self.advance();
        Ok(Pattern::Bits(root.clone(), cells))
    }

    fn members(
        &mut self,
        holder: Holder,
        mut root: Vec<Datum>,
        mut others: Vec<Vec<Datum>>,
    ) -> Result<Pattern> {
        for items in others.iter_mut().chain([&mut root]) {
            if holder == Holder::Unsorted {
                items.sort();
            }
            if !items.is_sorted_by(|one, next| one < next) {
                return refuse(
                    "a move changes the length of a tuple that is not sorted, or has repeats",
                );
            }
        }
        let all = Vec::from_iter(BTreeSet::from_iter(root.iter().chain(others.iter().flatten())));
        let places = spaced(&all).unwrap_or_else(|| (0..all.len()).collect());
        let member = |(datum, &place): (&Datum, &usize)| {
            let is_in_root = root.binary_search(datum).is_ok();
            let changes = others.iter().any(|it| it.binary_search(datum).is_ok() != is_in_root);
            let cell = changes.then(|| self.cell(place)).transpose()?;
            Ok(Member { datum: datum.clone(), is_in_root, cell })
        };
        let members = all.into_iter().zip(&places).map(member).collect::<Result<_>>()?;
        self.start += places.iter().max().map_or(0, |last| last + 1);
        Ok(Pattern::Members(holder, members))
    }
}

impl Family {
    pub fn new(root: &Position, options: &[Position], view: View) -> Result<Self> {
        let whole = |position: &Position| Datum::Tuple(position.arguments());
        let options = Vec::from_iter(options.iter().map(whole));
        let mut builder = Builder { view, places: Vec::new(), start: 0 };
        let pattern = builder.pattern(&whole(root), &Vec::from_iter(&options))?;
        Ok(Self { pattern, places: builder.places })
    }

    pub fn all(&self) -> Cells {
        Cells::below(self.places.len())
    }

    /// The free cells of a position, if it is of this family.
    pub fn free(&self, position: &Position) -> Option<Cells> {
        self.pattern.free(&Datum::Tuple(position.arguments()))
    }

    /// A position with these free cells, or with more where one item cannot have them all taken.
    pub fn position(&self, free: Cells) -> Position {
        Position::from_arguments(&items(&self.pattern.datum(free)))
    }

    /// Any position, with all that are cells in this family set free.
    pub fn cleared(&self, position: &Position) -> Position {
        Position::from_arguments(&items(&self.pattern.cleared(&Datum::Tuple(position.arguments()))))
    }
}
