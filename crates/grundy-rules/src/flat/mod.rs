//! Native code for rules on any values: tuples, strings, lists, sets, dicts and wide integers.
//!
//! The interpreter's instructions become [`step`]s on one-word values, which live in one flat
//! piece of memory. Small integers, indexing and loops are machine instructions, and the rest are
//! calls of the [`runtime`]. Whatever is rare, goes wrong, or would outlive the position is a
//! *bail*: the position is then given to the interpreter, so only success has to be imitated.

mod boundary;
mod calls;
mod comparison;
mod constants;
mod emit;
mod facts;
mod fusion;
mod library;
mod liveness;
mod lower;
mod program;
mod questions;
mod runtime;
mod step;
mod tier;
mod word;

pub use tier::Tiers;
