//! Proves a formula for all positions of a game, from its rules.
//!
//! The rules become a first-order move relation, and the formula a relation between positions and
//! values. If play ends, and the formula obeys the mex rule at every position, then by induction it
//! is right. `grundy-logic` decides each of those statements. The method is that of Mignoty, Renard,
//! Rigo and Whiteland, "Automatic proofs in combinatorial game theory", without the person.
//!
//! [`Prover`] does that for a fixed number of integers and given parameters. [`GeneralProver`] reads
//! the rules in another way, for tuples of any length and with parameters as variables.

mod algebra;
mod arena;
mod calculator;
mod census;
mod claim;
mod comparison;
mod description;
mod execution;
mod expressions;
mod general;
mod induction;
mod learning;
mod logarithms;
mod moves;
mod negamax;
mod periodic;
mod prover;
mod quantity;
mod quotients;
mod ranking;
mod reading;
mod recursion;
mod refusal;
mod region;
mod sieve;
mod signed;
mod strips;
mod systems;
#[cfg(test)]
mod tests;
mod theorem;
mod thin;

pub use census::{Census, Histogram};
pub use claim::{Candidate, Counterexample, Finding};
pub use general::{
    Family, Formula, General, GeneralProver, ItemMove, Itemwise, Loop, Piece, Reach, Total, Tuples,
};
pub use grundy_logic::{Automaton, Numeration, Spectrum};
pub use induction::Solved;
pub use negamax::Leads;
pub use periodic::Periodic;
pub use prover::{Problem, Prover};
pub use refusal::{Inexact, Refusal};
pub use region::Region;
pub use theorem::Theorem;
