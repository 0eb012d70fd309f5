//! Where the cells are in a position, and so the way from one to the other.

use std::collections::BTreeSet;

use grundy_core::boards::Cells;
use num_bigint::BigInt;

use crate::Datum;

#[derive(PartialEq)]
pub enum Pattern {
    Fixed(Datum),
    /// The root's number, and the cell of each bit that flips.
    Bits(BigInt, Vec<(u64, usize)>),
    /// One cell, which any of several values shows as taken.
    Switch {
        cell: usize,
        free: Datum,
        taken: Vec<Datum>,
    },
    /// A cell for each value, from the `first` on. At most one of them is taken.
    Choice {
        first: usize,
        free: Datum,
        taken: Vec<Datum>,
    },
    Tuple(Vec<Pattern>),
    Letters(Vec<Pattern>),
    /// In ascending order.
    Members(Holder, Vec<Member>),
}

/// What holds some members, each once.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Set,
    /// A tuple in ascending order.
    Sorted,
    /// A tuple in any order.
    Unsorted,
}

#[derive(PartialEq)]
pub struct Member {
    pub datum: Datum,
    pub is_in_root: bool,
    pub cell: Option<usize>,
}

/// Those of a tuple or a set, or the letters of a string.
pub fn items(datum: &Datum) -> Vec<Datum> {
    match datum {
        Datum::Text(text) => text.chars().map(|letter| Datum::Text(letter.into())).collect(),
        Datum::Tuple(items) | Datum::Set(items) => items.clone(),
        _ => Vec::new(),
    }
}

fn joined(letters: impl Iterator<Item = Datum>) -> Datum {
    let letter = |datum| if let Datum::Text(letter) = datum { letter } else { String::new() };
    Datum::Text(letters.map(letter).collect())
}

impl Holder {
    fn of(self, members: Vec<Datum>) -> Datum {
        if self == Self::Set { Datum::Set(members) } else { Datum::Tuple(members) }
    }
}

impl Pattern {
    /// `None` if it does not fit.
    pub fn free(&self, datum: &Datum) -> Option<Cells> {
        let of_parts = |parts: &[Self], items: &[Datum]| {
            let mut each = parts.iter().zip(items);
            let free = each.try_fold(Cells::NONE, |all, (part, item)| Some(all | part.free(item)?));
            free.filter(|_| parts.len() == items.len())
        };
        let fitting = |free: Cells, datum: &Datum| (self.datum(free) == *datum).then_some(free);
        match (self, datum) {
            (Self::Fixed(fixed), _) => (datum == fixed).then_some(Cells::NONE),
            (Self::Tuple(parts), Datum::Tuple(items)) => of_parts(parts, items),
            (Self::Letters(parts), Datum::Text(_)) => of_parts(parts, &items(datum)),
            (Self::Switch { cell, free, .. }, _) if datum == free => Some(Cells::only(*cell)),
            (Self::Switch { taken, .. }, _) => taken.contains(datum).then_some(Cells::NONE),
            (Self::Choice { first, taken, .. }, _) => {
                let others = taken.iter().zip(*first..).filter(|(value, _)| *value != datum);
                fitting(others.map(|(_, cell)| cell).collect(), datum)
            }
            (Self::Bits(root, cells), Datum::Int(number)) => {
                let kept = cells.iter().filter(|&&(bit, _)| number.bit(bit) == root.bit(bit));
                fitting(kept.map(|&(_, cell)| cell).collect(), datum)
            }
            (Self::Members(holder, members), Datum::Tuple(items) | Datum::Set(items)) => {
                let mut items = items.clone();
                if *holder == Holder::Unsorted {
                    items.sort();
                }
                let is_kept =
                    |it: &&Member| items.binary_search(&it.datum).is_ok() == it.is_in_root;
                let free = members.iter().filter(is_kept).filter_map(|it| it.cell).collect();
                fitting(
                    free,
                    &if let Datum::Set(_) = datum {
                        Datum::Set(items)
                    } else {
                        Datum::Tuple(items)
                    },
                )
            }
            _ => None,
        }
    }

    pub fn datum(&self, free: Cells) -> Datum {
        match self {
            Self::Fixed(datum) => datum.clone(),
            Self::Bits(root, cells) => {
                let mut number = root.clone();
                for &(bit, _) in cells.iter().filter(|(_, cell)| !free.has(*cell)) {
                    number.set_bit(bit, !root.bit(bit));
                }
                Datum::Int(number)
            }
            Self::Switch { cell, free: datum, .. } if free.has(*cell) => datum.clone(),
            // Samples should meet each of the values.
            Self::Switch { cell, taken, .. } => taken[(cell + free.count()) % taken.len()].clone(),
            Self::Choice { first, free: datum, taken } => {
                let chosen = taken.iter().zip(*first..).find(|&(_, cell)| !free.has(cell));
                chosen.map_or(datum, |(value, _)| value).clone()
            }
            Self::Tuple(parts) => Datum::Tuple(parts.iter().map(|it| it.datum(free)).collect()),
            Self::Letters(parts) => joined(parts.iter().map(|it| it.datum(free))),
            Self::Members(holder, members) => {
                let is_there =
                    |it: &&Member| it.is_in_root == it.cell.is_none_or(|cell| free.has(cell));
                holder.of(members.iter().filter(is_there).map(|it| it.datum.clone()).collect())
            }
        }
    }

    /// Any datum, with those of these cells set free that it has.
    pub fn cleared(&self, datum: &Datum) -> Datum {
        let given = items(datum);
        let of_parts = |parts: &[Self]| -> Vec<_> {
            parts.iter().zip(&given).map(|(part, item)| part.cleared(item)).collect()
        };
        match (self, datum) {
            (Self::Switch { free, taken, .. } | Self::Choice { free, taken, .. }, _)
                if taken.contains(datum) =>
            {
                free.clone()
            }
            (Self::Bits(root, cells), Datum::Int(number)) => {
                let mut number = number.clone();
                cells.iter().for_each(|&(bit, _)| number.set_bit(bit, root.bit(bit)));
                Datum::Int(number)
            }
            (Self::Tuple(parts), Datum::Tuple(_)) if parts.len() == given.len() => {
                Datum::Tuple(of_parts(parts))
            }
            (Self::Letters(parts), Datum::Text(_)) if parts.len() == given.len() => {
                joined(of_parts(parts).into_iter())
            }
            (Self::Members(holder, members), Datum::Tuple(_) | Datum::Set(_)) => {
                let mut all = BTreeSet::from_iter(given);
                for Member { datum, is_in_root, .. } in
                    members.iter().filter(|it| it.cell.is_some())
                {
                    _ = if *is_in_root { all.insert(datum.clone()) } else { all.remove(datum) };
                }
                holder.of(all.into_iter().collect())
            }
            _ => datum.clone(),
        }
    }
}
