//! Rules whose positions are a fixed number of integers.

mod form;
mod heap_game;
mod shape;
mod specialise;
mod solver;

pub use form::{Binary, Block, IntegerRules, Label, Operand, Step, Unary, Var};
pub use solver::{Goal, IntegerSolver, Tuning, Unfinished};
pub use heap_game::{HeapGame, recognise};
pub use shape::Shape;
pub use specialise::{NotInteger, specialise};
