//! Formulas as symbolic values: building them, evaluating them, and reasoning about them by cases.

mod cases;
mod division;
mod evaluate;
pub(crate) mod terms;

pub(crate) use cases::{Case, attempted, is_possible};
pub(crate) use division::LARGEST_ENUMERATED;
pub(crate) use evaluate::{evaluate, holds};
