//! Rule files as Python: agreement with CPython, refusals, limits and faults.

mod differential;
mod faults;
mod games;
#[cfg(feature = "native")]
mod native;
#[cfg(feature = "native")]
mod native_games;
mod placement;
mod random;
mod scripts;
mod settings;
