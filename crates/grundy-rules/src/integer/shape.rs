//! How a position's integers are nested.

use num_traits::ToPrimitive;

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
        let mut coordinates = Vec::new();
        Some((Self::of_tuple(&position.arguments(), &mut coordinates)?, coordinates))
    }

    fn of_tuple(items: &[Datum], coordinates: &mut Vec<i64>) -> Option<Self> {
        let shape = |item: &Datum| match item {
            Datum::Int(number) => {
                coordinates.push(number.to_i64()?);
                Some(Self::Int)
            }
            Datum::Tuple(inner) => Self::of_tuple(inner, coordinates),
            _ => None,
        };
        items.iter().map(shape).collect::<Option<_>>().map(Self::Tuple)
    }

    /// How many integers it holds.
    pub fn arity(&self) -> usize {
        match self {
            Self::Int => 1,
            Self::Tuple(items) => items.iter().map(Self::arity).sum(),
        }
    }

    /// The position of this shape with these coordinates.
    pub fn position(&self, coordinates: &[i64]) -> Position {
        match self.filled(&mut coordinates.iter().copied()) {
            Datum::Tuple(arguments) => Position::from_arguments(&arguments),
            only => Position::from_arguments(&[only]),
        }
    }

    fn filled(&self, coordinates: &mut impl Iterator<Item = i64>) -> Datum {
        match self {
            Self::Int => Datum::Int(coordinates.next().unwrap_or_default().into()),
            Self::Tuple(items) => {
                Datum::Tuple(items.iter().map(|item| item.filled(coordinates)).collect())
            }
        }
    }
}
