//! What is compiled: instructions that all have the same shape.

use smallvec::SmallVec;

use super::library::Routine;
use super::word::{Word, tag};
use crate::compile::Register;
use crate::ir::{Comparison, Operator};

/// What is known of a value before the code runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    Is(Word),
    /// A closure of the function with this number.
    Function(usize),
    Tag(u8),
    Any,
}

impl Fact {
    pub const INT: Self = Self::Tag(tag::INT);

    pub fn word(self) -> Option<Word> {
        if let Self::Is(word) = self { Some(word) } else { None }
    }

    pub fn tag(self) -> Option<u8> {
        match self {
            Self::Is(word) => Some(word.tag()),
            Self::Function(_) => Some(tag::FUNCTION),
            Self::Tag(tag) => Some(tag),
            Self::Any => None,
        }
    }

    pub fn is(self, tag: u8) -> bool {
        self.tag() == Some(tag)
    }

    pub fn may_be(self, tags: &[u8]) -> bool {
        self.tag().is_none_or(|tag| tags.contains(&tag))
    }

    /// What holds of a value that either describes.
    pub fn or(self, other: Self) -> Self {
        match self.tag() {
            _ if self == other => self,
            Some(tag) if other.is(tag) => Self::Tag(tag),
            _ => Self::Any,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Input {
    /// `None` for a constant.
    pub register: Option<Register>,
    pub fact: Fact,
}

impl From<Word> for Input {
    fn from(word: Word) -> Self {
        Self { register: None, fact: Fact::Is(word) }
    }
}

impl From<Register> for Input {
    fn from(register: Register) -> Self {
        Self { register: Some(register), fact: Fact::Any }
    }
}

/// A routine in an action does the whole of it, where machine instructions will not do.
#[derive(Clone, Copy)]
pub enum Action {
    Bail,
    Copy,
    /// Bails on an unassigned variable.
    Check,
    /// Writes its inputs to new memory of so many words, and gives `header` with their offset.
    Store {
        header: Word,
        room: usize,
    },
    LoadCell,
    StoreCell,
    Binary {
        operator: Operator,
        is_in_place: bool,
        routine: &'static Routine,
    },
    /// `number >> place & 1`.
    Bit,
    /// Gives whether the truth of its input, or of a comparison, is `when`. With a target it jumps
    /// if so, and gives nothing.
    Test {
        comparison: Option<Comparison>,
        when: bool,
    },
    Jump,
    /// `is_numbered` stands for `enumerate` around the iterable.
    StartLoop {
        is_numbered: bool,
    },
    /// It reads the three registers of a loop, and writes the item and the first two of them.
    Advance {
        is_numbered: bool,
    },
    Item,
    SetItem,
    Slice,
    /// Gives the items of what the routine makes of its inputs, or of a tuple that fits.
    Unpack(&'static Routine),
    Append(&'static Routine),
    Length(&'static Routine),
    /// From a start to a stop.
    Range(&'static Routine),
    Run(&'static Routine),
    /// A call of the function with this number: its closure, then one argument for each parameter.
    Call(usize),
    /// The interpreter's call site with this number, until [`calls`](super::calls) resolves it.
    Site(usize),
    /// Likewise for an attribute.
    Attribute(usize),
    Return,
    Yield,
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    pub inputs: SmallVec<[Input; 3]>,
    /// A step with a target writes them only if it jumps.
    pub outputs: SmallVec<[Register; 3]>,
    pub target: Option<usize>,
}

impl Step {
    pub fn new(action: Action, inputs: impl IntoIterator<Item = Input>) -> Self {
        Self {
            action,
            inputs: inputs.into_iter().collect(),
            outputs: SmallVec::new(),
            target: None,
        }
    }

    /// Stores an object that has one word for each input.
    pub fn store(tag: u8, inputs: impl IntoIterator<Item = Input>) -> Self {
        let step = Self::new(Action::Bail, inputs);
        let room = step.inputs.len();
        Self { action: Action::Store { header: Word::new(tag, 0, room), room }, ..step }
    }

    pub fn writing(self, outputs: impl IntoIterator<Item = Register>) -> Self {
        Self { outputs: outputs.into_iter().collect(), ..self }
    }

    pub fn jumping(self, target: u32) -> Self {
        Self { target: Some(target as usize), ..self }
    }

    /// Whether the next step can follow it.
    pub fn goes_on(&self) -> bool {
        !matches!(self.action, Action::Bail | Action::Jump | Action::Return)
    }
}
