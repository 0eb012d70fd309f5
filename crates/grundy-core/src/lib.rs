//! The mathematics of impartial games: values, the classic games, and the engines that solve them.
//!
//! Nothing here parses text or touches a file. The `grundy` crate is the stable interface.

mod budget;
mod game;
pub mod graph;
mod outcome;
mod stop;

pub use budget::{Budget, Lease, Meter, Progress};
pub use game::{Flow, Game, Halt, finished};
pub use outcome::Outcome;
pub use stop::Stop;
