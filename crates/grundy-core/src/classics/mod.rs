//! The classic games, each with its rules and its theorems.

mod chomp;
mod chomp_table;
mod corner_king;
mod divisors;
mod empty_and_divide;
mod fibonacci_nim;
mod interval;
mod lasker;
mod nim;
mod wythoff;
mod wythoff_table;

pub use chomp::{Bar, Chomp};
pub use chomp_table::ChompTable;
pub use corner_king::CornerKing;
pub use divisors::{DivisorBoard, Divisors, NumberSet};
pub use empty_and_divide::EmptyAndDivide;
pub use fibonacci_nim::{FibonacciNim, FibonacciTable};
pub use interval::Interval;
pub use lasker::Lasker;
pub use nim::{MisereNim, Nim};
pub use wythoff::Wythoff;
pub use wythoff_table::WythoffTable;

/// A position made of two numbers.
pub type Pair = [num_bigint::BigUint; 2];
