//! How a position's integers are nested.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::encoding::Reader;
use crate::{Datum, Position};

/// A position without its numbers. A whole position is the tuple of the arguments of `moves`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// One integer.
    Int,
    /// A tuple.
    Tuple(Vec<Shape>),
}

impl Shape {
    /// The shape of `count` arguments that are all integers.
    pub fn flat(count: usize) -> Self {
        Self::Tuple(vec![Self::Int; count])
    }

    /// The shape and the coordinates of a position made of 64-bit integers and tuples.
    pub fn of(position: &Position) -> Option<(Self, Vec<i64>)> {
        Self::reading(position, BigInt::to_i64)
    }

    /// The same for integers of any size.
    pub fn of_any_size(position: &Position) -> Option<(Self, Vec<BigInt>)> {
        Self::reading(position, |number| Some(number.clone()))
    }

    /// Passes on the coordinates without allocating. False unless the position has this shape, and
    /// its integers fit 64 bits.
    pub(super) fn read(&self, position: &Position, keep: &mut impl FnMut(i64)) -> bool {
        let (Self::Tuple(arguments), mut reader) = (self, position.reader()) else { return false };
        arguments.iter().all(|it| it.read_next(&mut reader, keep)) && reader.is_at_end()
    }

    fn read_next(&self, reader: &mut Reader, keep: &mut impl FnMut(i64)) -> bool {
        match self {
            Self::Int => reader.small().map(keep).is_some(),
            Self::Tuple(items) => {
                reader.tuple() == Some(items.len())
                    && items.iter().all(|item| item.read_next(reader, keep))
            }
        }
    }

    fn reading<T>(position: &Position, read: fn(&BigInt) -> Option<T>) -> Option<(Self, Vec<T>)> {
        let mut coordinates = Vec::new();
        let keep = &mut |number: &BigInt| read(number).map(|number| coordinates.push(number));
        Some((Self::of_tuple(&position.arguments(), keep)?, coordinates))
    }

    fn of_tuple(items: &[Datum], keep: &mut impl FnMut(&BigInt) -> Option<()>) -> Option<Self> {
        let shape = |item: &Datum| match item {
            Datum::Int(number) => keep(number).map(|()| Self::Int),
            Datum::Tuple(inner) => Self::of_tuple(inner, keep),
            _ => None,
        };
        items.iter().map(shape).collect::<Option<_>>().map(Self::Tuple)
    }

    /// What Python calls each integer of a value of this shape that is called `name`.
    pub fn names(&self, name: &str) -> Vec<String> {
        let Self::Tuple(items) = self else { return vec![name.to_owned()] };
        items
            .iter()
            .zip(0..)
            .flat_map(|(item, index)| item.names(&format!("{name}[{index}]")))
            .collect()
    }

    /// How many integers it holds.
    pub fn arity(&self) -> usize {
        match self {
            Self::Int => 1,
            Self::Tuple(items) => items.iter().map(Self::arity).sum(),
        }
    }

    /// The position of this shape with these coordinates.
    pub fn position(&self, coordinates: &[impl Clone + Into<BigInt>]) -> Position {
        match self.filled(&mut coordinates.iter().cloned().map(Into::into)) {
            Datum::Tuple(arguments) => Position::from_arguments(&arguments),
            only => Position::from_arguments(&[only]),
        }
    }

    fn filled(&self, coordinates: &mut impl Iterator<Item = BigInt>) -> Datum {
        match self {
            Self::Int => Datum::Int(coordinates.next().unwrap_or_default()),
            Self::Tuple(items) => {
                Datum::Tuple(items.iter().map(|item| item.filled(coordinates)).collect())
            }
        }
    }
}
