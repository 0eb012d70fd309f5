//! Rule files as Python: agreement with CPython, refusals, limits and faults.

mod differential;
mod faults;
mod games;
mod random;
mod settings;
