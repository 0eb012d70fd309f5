//! What an answer rests on.

use std::fmt;

/// Why an answer can be believed. An answer with several grounds names the last in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Basis {
    /// A closed form that is built in.
    Theorem,
    /// Exhaustive computation.
    Computed,
    /// A statement that the program proved for all positions, such as a period.
    Proved,
    /// A formula that fits all the positions tested, and is not proved.
    Conjectured,
}

impl fmt::Display for Basis {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Theorem => "theorem",
            Self::Computed => "computed",
            Self::Conjectured => "conjectured",
            Self::Proved => "proved",
        })
    }
}
