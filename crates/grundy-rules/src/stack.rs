//! Room for recursion that a rule file controls.

/// Runs `work`, on a new piece of stack if this one is nearly used up.
#[inline]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, work)
}
