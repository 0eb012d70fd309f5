//! Rules whose positions are a fixed number of integers.

mod form;

pub use form::{Binary, Block, IntegerRules, Label, Operand, Step, Unary, Var};
