//! Exhaustive search that works for any [`Game`](crate::Game). Nothing here recurses.

mod index;
mod sums;
mod values;

pub use sums::{SumSearch, Verdict};
pub use values::{Unsolved, ValueSearch};
