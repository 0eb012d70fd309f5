//! Solves impartial games.

/// Text as people type and save it.
pub mod input {
    pub mod edge_list;
    pub mod lines;
}
