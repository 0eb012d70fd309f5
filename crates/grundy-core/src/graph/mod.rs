//! Games given as a directed graph, which may have cycles: a move slides a token along an edge.

mod digraph;
mod retrograde;
mod rounds;
#[cfg(test)]
mod tests;
mod values;

pub use digraph::Digraph;
pub use retrograde::{Outcomes, retrograde};
pub use values::GraphValues;

use crate::{Lease, Stop};

/// `len` copies of `value`, counted against `lease` first.
fn filled<T: Clone>(value: T, len: usize, lease: &mut Lease) -> Result<Vec<T>, Stop> {
    lease.grow(len.saturating_mul(size_of::<T>()))?;
    Ok(vec![value; len])
}

/// Room for `capacity` items, counted against `lease` first.
fn reserved<T>(capacity: usize, lease: &mut Lease) -> Result<Vec<T>, Stop> {
    lease.grow(capacity.saturating_mul(size_of::<T>()))?;
    Ok(Vec::with_capacity(capacity))
}
