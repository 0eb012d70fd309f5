//! The instructions of the interpreter, which work on a frame's registers.

use std::rc::Rc;

use crate::ir::{Comparison, Container, Operator, Prefix, Span};
use crate::library::Attribute;
use crate::value::Value;

pub type Register = u32;

/// A register or a constant.
#[derive(Clone, Copy, PartialEq)]
pub struct Operand(u32);

impl Operand {
    pub fn register(register: Register) -> Self {
        Self(register)
    }

    pub fn constant(index: usize) -> Self {
        Self(!(index as u32))
    }

    /// The register, or else the constant's index.
    #[cfg(feature = "native")]
    pub fn place(self) -> Result<Register, usize> {
        if self.0.cast_signed() >= 0 { Ok(self.0) } else { Err(!self.0 as usize) }
    }

    /// A constant's number is past every register, so one bounds check tells them apart.
    #[inline(always)]
    pub fn read<'a>(self, registers: &'a [Value], constants: &'a [Value]) -> &'a Value {
        registers.get(self.0 as usize).unwrap_or_else(|| &constants[!self.0 as usize])
    }
}

/// `first` starts a row of temporary registers, and `target` is an instruction's index.
#[derive(Clone, Copy)]
#[rustfmt::skip]
pub enum Op {
    Copy { to: Register, from: Operand },
    /// Fails if the variable is unassigned.
    Check { variable: Register },
    LoadGlobal { to: Register, global: u32 },
    StoreGlobal { global: u32, value: Operand },
    /// Gives a parameter the value that the user asked for.
    Override { global: u32, value: Operand },
    /// Moves a variable's value into a new cell.
    Enclose { variable: Register },
    LoadCell { to: Register, cell: Register },
    StoreCell { cell: Register, value: Operand },
    Unary { prefix: Prefix, to: Register, from: Operand },
    Binary { operator: Operator, to: Register, left: Operand, right: Operand },
    InPlace { operator: Operator, to: Register, left: Operand, right: Operand },
    Compare { comparison: Comparison, to: Register, left: Operand, right: Operand },
    Jump { target: u32 },
    /// A jump that counts as a step.
    Repeat { target: u32 },
    JumpIf { when: bool, condition: Operand, target: u32 },
    JumpCompare { when: bool, comparison: Comparison, left: Operand, right: Operand, target: u32 },
    /// A loop's state takes three registers.
    StartLoop { state: Register, iterable: Operand },
    /// Jumps if there is another element.
    Advance { state: Register, to: Register, target: u32 },
    Build { container: Container, to: Register, first: Register, count: u32 },
    Add { to: Register, element: Operand },
    Extend { to: Register, iterable: Operand },
    /// Turns a list into a tuple.
    Freeze { list: Register },
    Item { to: Register, container: Operand, index: Operand },
    SetItem { container: Operand, index: Operand, value: Operand },
    DeleteItem { container: Operand, index: Operand },
    Slice { to: Register, sequence: Operand, bounds: [Operand; 3] },
    /// Deletes if the value is `Unbound`.
    SetSlice { list: Operand, bounds: [Operand; 3], value: Operand },
    Unpack { first: Register, count: u32, from: Operand },
    UnpackStar { first: Register, count: u32, star: u32, from: Operand },
    Attribute { to: Register, owner: Operand, attribute: u32 },
    Call { to: Register, first: Register, site: u32 },
    Closure { to: Register, first: Register, site: u32 },
    /// Returns or yields. A generator ends by leaving with `Unbound`.
    Leave { value: Operand },
    Raise { class: Operand, detail: Operand },
}

pub struct CallSite {
    pub method: Option<Attribute>,
    pub positional: usize,
    /// Whether the one positional argument is a list of them all.
    pub spreads: bool,
    pub keywords: Vec<Rc<str>>,
}

pub struct ClosureSite {
    pub function: usize,
    pub cells: Vec<Register>,
    /// The parameters that have a default.
    pub defaults: Vec<usize>,
}

/// A compiled function. Its registers are its locals, its captured cells, then temporaries.
#[derive(Default)]
pub struct Code {
    pub name: String,
    /// The names of the locals and the captured cells.
    pub variables: Vec<String>,
    pub first_capture: usize,
    pub registers: usize,
    pub positional: usize,
    /// How many parameters there are besides `*rest`.
    pub named: usize,
    pub has_rest: bool,
    pub is_generator: bool,
    pub ops: Vec<Op>,
    /// The place of each instruction.
    pub spans: Vec<Span>,
    pub constants: Vec<Value>,
    pub attributes: Vec<Attribute>,
    pub calls: Vec<CallSite>,
    pub closures: Vec<ClosureSite>,
}

impl Code {
    pub fn writes_globals(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, Op::StoreGlobal { .. }))
    }
}
