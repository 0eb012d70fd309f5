//! Theorems for any number of heaps, and for any value of a parameter.
//!
//! The proof is the usual induction, on a [description](crate::description) of the rules. A
//! parameter is one more variable. The items that a move leaves alone matter only through a few
//! folds, their *summary*, so each step is a statement about a fixed number of integers.
//!
//! Each file uses only those above it:
//!
//! | Files | Job |
//! |---|---|
//! | `family`, `conditions` | Which positions and which parameters a theorem is about |
//! | `automata`, `setting` | One claim, and the means to decide statements about it |
//! | `frame`, `summaries` | Positions in variables, and what is known of those |
//! | `transitions`, `termination` | What must hold of every move |
//! | `witnesses`, `existence`, `sweep` | That the moves which the formula promises are there |
//! | `mirror`, `induction` | The whole proof |
//! | `theorem`, `strategy`, `itemwise` | The result, how to play by it, and its rules for others to read |
//! | `prover` | The claims that are tried, from the widest down |

mod automata;
mod conditions;
mod existence;
mod family;
mod frame;
mod induction;
mod itemwise;
mod mirror;
mod prover;
mod setting;
mod strategy;
mod summaries;
mod sweep;
mod termination;
mod theorem;
mod transitions;
mod witnesses;

pub use family::{Family, Tuples};
pub use itemwise::{ItemMove, Itemwise, Loop, Piece, Total};
pub use prover::{Formula, GeneralProver, Reach};
pub use theorem::General;
