//! Rules whose positions are a fixed number of integers.

mod form;
mod solver;

pub use form::{Binary, Block, IntegerRules, Label, Operand, Step, Unary, Var};
pub use solver::{Goal, IntegerSolver, Tuning, Unfinished};
