//! The sizes of a search, from brief to thorough.

/// How much work each stage may do.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Terms to enumerate.
    pub terms: usize,
    /// The cheapest terms, which conditions and cases are made of.
    pub features: usize,
    /// The very cheapest, which are compared with each other.
    pub compared: usize,
    /// Partial lists of cases to keep at each length.
    pub beam: usize,
    /// Pieces to look at while splitting into cases.
    pub looks: usize,
    /// Times to start again with counterexamples.
    pub rounds: usize,
}

pub(super) const BRIEF: Effort =
    Effort { terms: 4_000, features: 200, compared: 30, beam: 2, looks: 1_000_000, rounds: 1 };
pub(super) const QUICK: Effort =
    Effort { terms: 20_000, features: 600, compared: 60, beam: 3, looks: 8_000_000, rounds: 3 };
pub(super) const THOROUGH: Effort = Effort {
    terms: 200_000,
    features: 3_000,
    compared: 200,
    beam: 12,
    looks: 150_000_000,
    rounds: 4,
};
