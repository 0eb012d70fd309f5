//! A Python value in 64 bits.

/// An even word is an integer, doubled. An odd one holds, from the top: 32 bits of offset into the
/// runtime's memory, 24 bits of length, and a tag. Unless its tag says otherwise, it stands for
/// that many words there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Word(pub u64);

/// Compiled code relies on the first four being the odd numbers below 8.
pub mod tag {
    pub const INT: u8 = 0;
    pub const NONE: u8 = 1;
    /// The length is the truth.
    pub const BOOL: u8 = 3;
    /// Its items are texts of one character. Each of those has one word only: see `Word::character`.
    pub const TEXT: u8 = 5;
    pub const TUPLE: u8 = 7;
    /// A tuple of its items, and the offset at which their room ends.
    pub const LIST: u8 = 9;
    pub const DEQUE: u8 = 11;
    /// The limbs of an integer that is too large for a word: in two's complement, low ones first,
    /// in as few blocks of four as will do.
    pub const WIDE: u8 = 13;
    pub const FLOAT: u8 = 15;
    pub const SET: u8 = 17;
    pub const FROZEN: u8 = 19;
    pub const DICT: u8 = 21;
    /// A dict, and which part of it is shown.
    pub const VIEW: u8 = 23;
    /// The first element, the step and the count.
    pub const RANGE: u8 = 25;
    pub const SUM: u8 = 27;
    /// The length is the function's number. In memory are its cells, then a default or `UNBOUND`
    /// for each parameter.
    pub const FUNCTION: u8 = 29;
    /// The length is the number of a routine.
    pub const BUILTIN: u8 = 31;
    /// A function and its first arguments.
    pub const PARTIAL: u8 = 33;
    /// A function under `functools.cache`.
    pub const CACHED: u8 = 35;
    pub const ITERATOR: u8 = 37;
    pub const CELL: u8 = 39;
    /// The length is its place in the library's list.
    pub const MODULE: u8 = 41;
    /// The length tells the marks apart. Rules never see one.
    pub const MARK: u8 = 43;
    /// An integer, and a position.
    pub const SCORE: u8 = 45;
}

/// Characters from here on are left to the interpreter. Board and chess symbols lie below.
pub const CHARACTERS: usize = 0x2800;

impl Word {
    pub const NONE: Self = Self::new(tag::NONE, 0, 0);
    pub const FALSE: Self = Self::new(tag::BOOL, 0, 0);
    pub const TRUE: Self = Self::new(tag::BOOL, 0, 1);
    pub const EMPTY: Self = Self::new(tag::TUPLE, 0, 0);
    /// No value: an unassigned variable, an argument that was not given, the end of an iterator.
    pub const UNBOUND: Self = Self::new(tag::MARK, 0, 0);
    /// A slot of a set whose key has been removed.
    pub const VACATED: Self = Self::new(tag::MARK, 0, 1);
    /// How a bail travels through compiled code.
    pub const BAILED: Self = Self::new(tag::MARK, 0, 2);

    #[inline(always)]
    pub const fn new(tag: u8, offset: usize, length: usize) -> Self {
        Self((offset as u64) << 32 | (length as u64) << 8 | tag as u64)
    }

    /// For a number that is known to fit 63 bits.
    #[inline(always)]
    pub const fn int(number: i64) -> Self {
        Self((number << 1) as u64)
    }

    #[inline(always)]
    pub fn checked_int(number: i64) -> Option<Self> {
        number.checked_mul(2).map(|doubled| Self(doubled as u64))
    }

    /// Memory starts with these words, each at its own code. So a character is its own only item.
    #[inline(always)]
    pub const fn character(code: usize) -> Self {
        Self::new(tag::TEXT, code, 1)
    }

    #[inline(always)]
    pub fn is_int(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline(always)]
    pub fn is_character(self) -> bool {
        self.0 as u32 == Self::character(0).0 as u32
    }

    #[inline(always)]
    pub fn tag(self) -> u8 {
        if self.is_int() { tag::INT } else { self.0 as u8 }
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        (self.0 >> 32) as usize
    }

    #[inline(always)]
    pub fn length(self) -> usize {
        (self.0 as u32 >> 8) as usize
    }

    /// Of a word that is known to be an integer.
    #[inline(always)]
    pub fn number(self) -> i64 {
        self.0 as i64 >> 1
    }

    /// Of a word that is known to be a count.
    #[inline(always)]
    pub fn count(self) -> usize {
        self.number() as usize
    }

    /// Its value, if it is a bool or an integer that fits a word.
    #[inline(always)]
    pub fn small(self) -> Option<i64> {
        match self.tag() {
            tag::INT => Some(self.number()),
            tag::BOOL => Some(self.length() as i64),
            _ => None,
        }
    }

    pub fn is_integer(self) -> bool {
        matches!(self.tag(), tag::INT | tag::BOOL | tag::WIDE)
    }

    /// `None` for no value.
    #[inline(always)]
    pub fn bound(self) -> Option<Self> {
        (self != Self::UNBOUND).then_some(self)
    }

    /// An argument for which Python's `None` means that it is not given.
    pub fn given(self) -> Option<Self> {
        self.bound().filter(|&word| word != Self::NONE)
    }

    #[inline(always)]
    pub fn tagged(self, tag: u8) -> Self {
        Self(self.0 & !0xff | u64::from(tag))
    }

    /// A tuple of `length` of its items, from `start`.
    #[inline(always)]
    pub fn part(self, start: usize, length: usize) -> Self {
        Self::new(tag::TUPLE, self.offset() + start, length)
    }
}

impl From<bool> for Word {
    #[inline(always)]
    fn from(truth: bool) -> Self {
        Self::new(tag::BOOL, 0, truth.into())
    }
}

impl From<usize> for Word {
    #[inline(always)]
    fn from(count: usize) -> Self {
        Self::int(count as i64)
    }
}
