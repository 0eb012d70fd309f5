//! Room for recursion that a rule file controls.

/// The stack that the work between two calls of these functions may need.
const MARGIN: usize = 256 << 10;

/// Runs `work`, on a new piece of stack if this one is nearly used up.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(MARGIN, 8 << 20, work)
}

pub fn is_nearly_full() -> bool {
    stacker::remaining_stack().is_none_or(|bytes| bytes < MARGIN)
}
