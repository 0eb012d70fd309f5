//! The bytes in which positions are packed.

use smallvec::SmallVec;

pub const MOST_NESTING: usize = 200;
pub const MOST_BYTES: usize = 1 << 20;

// A byte below `INT` is that integer. A count follows `INT` (the number, in zigzag form),
// `FLOAT` (its bits), and the last four (their length).
pub const INT: u8 = 240;
pub const NONE: u8 = 241;
pub const FALSE: u8 = 242;
pub const TRUE: u8 = 243;
pub const FLOAT: u8 = 244;
pub const BIG: u8 = 245;
pub const TEXT: u8 = 246;
pub const TUPLE: u8 = 247;
pub const SET: u8 = 248;

/// What is written to.
pub trait Bytes {
    fn push_byte(&mut self, byte: u8);
    fn push_slice(&mut self, bytes: &[u8]);

    #[inline(always)]
    fn push_integer(&mut self, number: i64) {
        match u8::try_from(number) {
            Ok(byte) if byte < INT => self.push_byte(byte),
            _ => self.push_count(INT, (number << 1 ^ number >> 63) as u64),
        }
    }

    /// Seven bits a byte, low bits first.
    #[inline]
    fn push_count(&mut self, tag: u8, mut count: u64) {
        self.push_byte(tag);
        while count >= 128 {
            self.push_byte(count as u8 | 128);
            count >>= 7;
        }
        self.push_byte(count as u8);
    }

    fn push_bytes(&mut self, tag: u8, bytes: &[u8]) {
        self.push_count(tag, bytes.len() as u64);
        self.push_slice(bytes);
    }
}

impl Bytes for SmallVec<[u8; 16]> {
    #[inline(always)]
    fn push_byte(&mut self, byte: u8) {
        self.push(byte);
    }

    fn push_slice(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

impl Bytes for Vec<u8> {
    #[inline(always)]
    fn push_byte(&mut self, byte: u8) {
        self.push(byte);
    }

    fn push_slice(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }
}

/// One value, or the start of one whose items follow.
pub enum Piece<'a> {
    Int(i64),
    None,
    Bool(bool),
    Float(u64),
    /// In two's complement, low bytes first.
    Big(&'a [u8]),
    Text(&'a [u8]),
    Tuple(usize),
    Set(usize),
}

/// The bytes not yet read, of a [`Position`](crate::Position).
pub struct Reader<'a>(pub &'a [u8]);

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

    #[inline(always)]
    pub fn piece(&mut self) -> Piece<'a> {
        if self.0[0] <= INT {
            return Piece::Int(self.integer());
        }
        match self.byte() {
            NONE => Piece::None,
            FALSE => Piece::Bool(false),
            TRUE => Piece::Bool(true),
            FLOAT => Piece::Float(self.count()),
            BIG => Piece::Big(self.bytes()),
            TEXT => Piece::Text(self.bytes()),
            TUPLE => Piece::Tuple(self.count() as usize),
            _ => Piece::Set(self.count() as usize),
        }
    }
}
