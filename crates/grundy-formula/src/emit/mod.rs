//! Formulas as source code.

mod python;

pub use self::python::python_expression;
use crate::{Expr, Signature};

/// A language in which to write a formula.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.
    Python,
    /// C++ with `__int128`.
    Cpp,
    /// Rust.
    Rust,
}

/// Self-contained source that defines `f`.
pub fn emit(formula: &Expr, signature: &Signature, language: Language) -> String {
    match language {
        Language::Python | Language::Cpp | Language::Rust => python::module(formula, signature),
    }
}
