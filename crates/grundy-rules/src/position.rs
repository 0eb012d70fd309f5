//! The arguments of `moves`, packed into bytes so that equal positions have equal bytes.

use std::fmt;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use crate::Datum;
use crate::error::{Error, Result};
use crate::machine::Vm;
use crate::value::{Bits, Items, Value};

pub const MOST_NESTING: usize = 200;
const MOST_BYTES: usize = 1 << 20;

// A byte below `INT` is that integer. A count follows `INT` (the number, in zigzag form),
// `FLOAT` (its bits), and the last four (their length).
const INT: u8 = 240;
const NONE: u8 = 241;
const FALSE: u8 = 242;
const TRUE: u8 = 243;
const FLOAT: u8 = 244;
const BIG: u8 = 245;
const TEXT: u8 = 246;
const TUPLE: u8 = 247;
const SET: u8 = 248;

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
        std::iter::from_fn(|| (!reader.0.is_empty()).then(|| reader.datum())).collect()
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
            values.push(reader.value(vm)?);
        }
        Ok(values)
    }

    fn push_values(&mut self, vm: &Vm, values: &[Value], depth: usize) -> Result<()> {
        if depth > MOST_NESTING {
            return Err(Error::new(format!("a position may nest at most {MOST_NESTING} deep")));
        }
        for value in values {
            match value {
                Value::Int(number) => self.push_integer(*number),
                Value::False => self.0.push(FALSE),
                Value::True => self.0.push(TRUE),
                Value::Text(text) => self.push_bytes(TEXT, text.as_str().as_bytes()),
                Value::Tuple(items) => {
                    self.push_count(TUPLE, items.len() as u64);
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
                self.push_count(SET, keys.len() as u64);
                return self.push_values(vm, &keys, depth + 1);
            }
            Value::List(_) | Value::Deque(_) | Value::Iterator(_) => "wrap it in `tuple(...)`",
            Value::Set(_) => "wrap it in `frozenset(...)`",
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
                Some(small) => self.push_integer(small),
                None => self.push_bytes(BIG, &number.to_signed_bytes_le()),
            },
            Datum::Float(bits) => self.push_count(FLOAT, *bits),
            Datum::Text(text) => self.push_bytes(TEXT, text.as_bytes()),
            Datum::Tuple(parts) | Datum::Set(parts) => {
                let tag = if let Datum::Set(_) = datum { SET } else { TUPLE };
                self.push_count(tag, parts.len() as u64);
                parts.iter().for_each(|part| self.push_datum(part));
            }
        }
    }

    #[inline]
    fn push_integer(&mut self, number: i64) {
        match u8::try_from(number) {
            Ok(byte) if byte < INT => self.0.push(byte),
            _ => self.push_count(INT, (number << 1 ^ number >> 63) as u64),
        }
    }

    /// Seven bits a byte, low bits first.
    fn push_count(&mut self, tag: u8, mut count: u64) {
        self.0.push(tag);
        while count >= 128 {
            self.0.push(count as u8 | 128);
            count >>= 7;
        }
        self.0.push(count as u8);
    }

    fn push_bytes(&mut self, tag: u8, bytes: &[u8]) {
        self.push_count(tag, bytes.len() as u64);
        self.0.extend_from_slice(bytes);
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

/// The bytes not yet read, which a [`Position`] wrote.
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn is_at_end(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads an integer of up to 64 bits, if that comes next.
    pub fn small(&mut self) -> Option<i64> {
        (*self.0.first()? <= INT).then(|| self.integer())
    }

    /// Reads a tuple's length, if a tuple comes next. Its items follow.
    pub fn tuple(&mut self) -> Option<usize> {
        self.0 = self.0.strip_prefix(&[TUPLE])?;
        Some(self.count() as usize)
    }

    fn byte(&mut self) -> u8 {
        let byte = self.0[0];
        self.0 = &self.0[1..];
        byte
    }

    fn count(&mut self) -> u64 {
        let (mut count, mut shift) = (0, 0);
        loop {
            let byte = self.byte();
            count |= u64::from(byte & 127) << shift;
            if byte < 128 {
                return count;
            }
            shift += 7;
        }
    }

    fn integer(&mut self) -> i64 {
        match self.byte() {
            INT => {
                let zigzag = self.count();
                (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
            }
            small => small.into(),
        }
    }

    fn bytes(&mut self) -> &'a [u8] {
        let length = self.count() as usize;
        let (bytes, rest) = self.0.split_at(length);
        self.0 = rest;
        bytes
    }

    fn datum(&mut self) -> Datum {
        if self.0[0] <= INT {
            return Datum::Int(self.integer().into());
        }
        match self.byte() {
            NONE => Datum::None,
            FALSE => Datum::Bool(false),
            TRUE => Datum::Bool(true),
            FLOAT => Datum::Float(self.count()),
            BIG => Datum::Int(BigInt::from_signed_bytes_le(self.bytes())),
            TEXT => Datum::Text(String::from_utf8_lossy(self.bytes()).into_owned()),
            TUPLE => Datum::Tuple((0..self.count()).map(|_| self.datum()).collect()),
            _ => Datum::Set((0..self.count()).map(|_| self.datum()).collect()),
        }
    }

    fn value(&mut self, vm: &Vm) -> Result<Value> {
        match self.0[0] {
            ..=INT => return Ok(Value::Int(self.integer())),
            TUPLE | TEXT | FLOAT => {}
            _ => return self.datum().value(vm),
        }
        Ok(match self.byte() {
            FLOAT => Value::Float(Bits(self.count())),
            TEXT => Value::from(&*String::from_utf8_lossy(self.bytes())),
            _ => {
                let length = self.count() as usize;
                let mut items = Items::with_capacity(length);
                for _ in 0..length {
                    items.push(self.value(vm)?);
                }
                Value::tuple(items)
            }
        })
    }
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
