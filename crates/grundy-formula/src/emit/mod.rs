//! Formulas as source code.

mod library;
mod native;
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

/// Self-contained source that defines `f`. Only Python has a form for nested tuples.
pub fn emit(formula: &Expr, signature: &Signature, language: Language) -> Option<String> {
    match language {
        Language::Python => Some(python::module(formula, signature)),
        Language::Cpp | Language::Rust => native::source(formula, signature, language),
    }
}

fn listed<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
