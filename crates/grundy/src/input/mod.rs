//! Text as people type and save it.

pub(crate) mod expression;
pub(crate) mod fields;
pub(crate) mod graph_file;
pub(crate) mod lines;
mod list;
pub(crate) mod list_file;
mod literal;
pub(crate) mod number;
mod rectangle;
mod text;

pub(crate) use list::{Commas, items, naturals, open_ranges, range, ranges};
pub(crate) use literal::{literals, literals_with_strings};
pub use number::parse_count;
pub(crate) use number::{integer, natural};
pub(crate) use rectangle::{rectangle, sides};
pub(crate) use text::{Text, quoted};
