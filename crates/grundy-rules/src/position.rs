//! The arguments of `moves`, packed into bytes so that equal positions have equal bytes.

use std::fmt;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use crate::Datum;
use crate::encoding::{
    BIG, Bytes, FALSE, FLOAT, MOST_BYTES, MOST_NESTING, NONE, Piece, Reader, SET, TEXT, TRUE, TUPLE,
};
use crate::error::{Error, Result};
use crate::machine::Vm;
use crate::value::{Items, Value};

/// A position of a rule file: the arguments of its `moves`.
///
/// ```
/// use grundy_rules::{Datum, Position};
///
/// let arguments = [Datum::Int(7.into()), Datum::Bool(true)];
/// let position = Position::from_arguments(&arguments);
/// assert_eq!(position.arguments(), arguments);
/// assert_eq!(position.bytes(), 2);
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Position(SmallVec<[u8; 16]>);

impl Position {
    /// The elements of a set may come in any order, and may repeat.
    pub fn from_arguments(arguments: &[Datum]) -> Self {
        let mut position = Self::default();
        arguments.iter().for_each(|argument| position.push_datum(&canonical(argument)));
        position
    }

    /// The arguments in order.
    pub fn arguments(&self) -> Vec<Datum> {
        let mut reader = Reader(&self.0);
        std::iter::from_fn(|| (!reader.0.is_empty()).then(|| read_datum(&mut reader))).collect()
    }

    /// Its bytes, which are equal exactly for equal positions.
    pub fn encoding(&self) -> &[u8] {
        &self.0
    }

    /// The position whose [`encoding`](Self::encoding) this is. Other bytes make it panic when read.
    pub fn from_encoding(bytes: &[u8]) -> Self {
        Self(SmallVec::from_slice(bytes))
    }

    /// The size of the encoding.
    pub fn bytes(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader(&self.0)
    }

    pub(crate) fn footprint(&self) -> usize {
        if self.0.spilled() { self.0.capacity() } else { 0 }
    }

    #[inline]
    pub(crate) fn of(vm: &Vm, arguments: &[Value]) -> Result<Self> {
        let mut position = Self::default();
        position.push_values(vm, arguments, 0)?;
        vm.spend(position.bytes() / 16)?;
        Ok(position)
    }

    pub(crate) fn values(&self, vm: &Vm) -> Result<Items> {
        let (mut reader, mut values) = (Reader(&self.0), Items::new());
        while !reader.0.is_empty() {
            values.push(read_value(&mut reader, vm)?);
        }
        Ok(values)
    }

    fn push_values(&mut self, vm: &Vm, values: &[Value], depth: usize) -> Result<()> {
        if depth > MOST_NESTING {
            return Err(Error::new(format!("a position may nest at most {MOST_NESTING} deep")));
        }
        for value in values {
            match value {
                Value::Int(number) => self.0.push_integer(*number),
                Value::False => self.0.push(FALSE),
                Value::True => self.0.push(TRUE),
                Value::Text(text) => self.0.push_bytes(TEXT, text.as_str().as_bytes()),
                Value::Tuple(items) => {
                    self.0.push_count(TUPLE, items.len() as u64);
                    self.push_values(vm, items, depth + 1)?;
                }
                _ => self.push_other(vm, value, depth)?,
            }
            if self.bytes() > MOST_BYTES {
                return Err(Error::new("a position may take at most 1 MiB"));
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn push_other(&mut self, vm: &Vm, value: &Value, depth: usize) -> Result<()> {
        let help = match value {
            Value::None | Value::Float(_) | Value::Big(_) => {
                self.push_datum(&Datum::of(vm, value)?);
                return Ok(());
            }
            Value::Frozen(set) => {
                // This checks the elements, in an order that is not yet canonical.
                let (start, mut keys) =
                    (self.bytes(), set.borrow().keys().cloned().collect::<Items>());
                self.push_values(vm, &keys, depth + 1)?;
                self.0.truncate(start);
                if !keys.iter().all(|key| matches!(key, Value::Int(_))) {
                    self.push_datum(&Datum::of(vm, value)?);
                    return Ok(());
                }
                keys.sort_unstable_by_key(Value::small);
                self.0.push_count(SET, keys.len() as u64);
                return self.push_values(vm, &keys, depth + 1);
            }
            Value::List(_) | Value::Deque(_) | Value::Iterator(_) => "wrap it in `tuple(...)`",
            Value::Bytes(_) => {
                let error =
                    Error::unsupported(&format!("a position of type {}", value.type_name()));
                return Err(error.help("wrap it in `tuple(...)`, or `decode` it"));
            }
            Value::Set(_) => "wrap it in `frozenset(...)`",
            Value::Score(_) => "a move is one `Score(points, position)`, around the whole position",
            Value::Sum(_) => "a move is a position, or one `Sum` of positions",
            _ => "positions are made of numbers, bools, None, strings, tuples and frozensets",
        };
        Err(Error::new(format!("a position cannot be or hold a {}", value.type_name())).help(help))
    }

    fn push_datum(&mut self, datum: &Datum) {
        match datum {
            Datum::None => self.0.push(NONE),
            Datum::Bool(truth) => self.0.push(if *truth { TRUE } else { FALSE }),
            Datum::Int(number) => match number.to_i64() {
                Some(small) => self.0.push_integer(small),
                None => self.0.push_bytes(BIG, &number.to_signed_bytes_le()),
            },
            Datum::Float(bits) => self.0.push_count(FLOAT, *bits),
            Datum::Text(text) => self.0.push_bytes(TEXT, text.as_bytes()),
            Datum::Tuple(parts) | Datum::Set(parts) => {
                let tag = if let Datum::Set(_) = datum { SET } else { TUPLE };
                self.0.push_count(tag, parts.len() as u64);
                parts.iter().for_each(|part| self.push_datum(part));
            }
        }
    }
}

fn canonical(datum: &Datum) -> Datum {
    match datum {
        Datum::Tuple(parts) => Datum::Tuple(parts.iter().map(canonical).collect()),
        Datum::Set(parts) => {
            let mut parts: Vec<_> = parts.iter().map(canonical).collect();
            parts.sort_unstable();
            parts.dedup();
            Datum::Set(parts)
        }
        _ => datum.clone(),
    }
}

fn read_datum(reader: &mut Reader) -> Datum {
    match reader.piece() {
        Piece::Int(number) => Datum::Int(number.into()),
        Piece::None => Datum::None,
        Piece::Bool(truth) => Datum::Bool(truth),
        Piece::Float(bits) => Datum::Float(bits),
        Piece::Big(bytes) => Datum::Int(BigInt::from_signed_bytes_le(bytes)),
        Piece::Text(bytes) => Datum::Text(String::from_utf8_lossy(bytes).into_owned()),
        Piece::Tuple(length) => Datum::Tuple((0..length).map(|_| read_datum(reader)).collect()),
        Piece::Set(length) => Datum::Set((0..length).map(|_| read_datum(reader)).collect()),
    }
}

fn read_value(reader: &mut Reader, vm: &Vm) -> Result<Value> {
    let start = reader.0;
    Ok(match reader.piece() {
        Piece::Int(number) => Value::Int(number),
        Piece::Text(bytes) => Value::from(&*String::from_utf8_lossy(bytes)),
        Piece::Tuple(length) => {
            let mut items = Items::with_capacity(length);
            for _ in 0..length {
                items.push(read_value(reader, vm)?);
            }
            Value::tuple(items)
        }
        _ => {
            reader.0 = start;
            read_datum(reader).value(vm)?
        }
    })
}

/// The arguments with commas between them, as in a call.
impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let arguments: Vec<_> = self.arguments().iter().map(Datum::to_string).collect();
        formatter.write_str(&arguments.join(", "))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Position({self})")
    }
}
