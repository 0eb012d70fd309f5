//! One nimber search, shared by workers that have no memory in common.
//!
//! A [`Client`] holds the top of the tree, and hands out its leaves as questions: has this piece the
//! value k? Each comes with a ration of steps, and one that outlasts its share is split into
//! questions about the piece's options. A [`Server`] keeps its table from one question to the next,
//! and sends back the facts that were costly to find, which the client passes on to the others.
//!
//! Every fact is true wherever it was found, so the answer depends neither on the workers nor on the
//! order of their replies. Nothing here knows how bytes travel: that is up to [`Workers`].

mod client;
mod frontier;
mod messages;
mod record;
mod saving;
mod server;
mod shared_facts;
#[cfg(test)]
mod tests;
mod tree;
mod wire;

pub use self::client::Client;
pub use self::server::Server;
pub use self::wire::{Reader, Writer};
pub use super::journal::Journal;
pub(crate) use super::journal::{Entry, mask, with_mask_bytes};
pub use super::packed::PackedPieces;
pub(crate) use super::worker::first_tried;
use super::{Known, Question};
use crate::search::Unsolved;
use crate::{Budget, Stop};

/// One component of a position, as bytes that mean the same on every machine.
pub type Piece = Box<[u8]>;

/// A game with a table, as the client and each server hold it.
pub trait PieceSearch: Send {
    /// The steps of about half a second.
    fn usual_ration(&self) -> u64;

    /// Whether two equal pieces add up to 0.
    fn twins_cancel(&self) -> bool;

    /// The options of a piece in the order to try them, each with its hardest part last. A root
    /// is a piece that was asked about from outside.
    fn options(
        &self,
        piece: &[u8],
        is_root: bool,
        budget: &Budget,
    ) -> Result<Vec<Vec<Piece>>, Unsolved>;

    /// How many of `count` options to test for `target` before the lower values are sought.
    fn first_tried(&self, target: u32, count: usize) -> usize;

    /// See [`Question::answer`].
    fn answer(
        &mut self,
        piece: &[u8],
        question: &mut Question,
        budget: &Budget,
    ) -> Result<(), Unsolved>;

    /// Adds to the table, and to its journal, what took `steps` to find in another way.
    fn remember(
        &mut self,
        piece: &[u8],
        known: Known,
        steps: u64,
        budget: &Budget,
    ) -> Result<(), Stop>;

    /// Adds the entries of another table's journal to the table, and not to its own journal.
    fn learn(&mut self, entries: &[u8], budget: &Budget) -> Result<(), Stop>;

    /// The table's journal.
    fn journal(&mut self) -> &mut Journal;
}

/// Whatever carries requests to [`Server`]s, and their replies back.
pub trait Workers: Send {
    /// The names of the workers that there are now.
    fn names(&mut self) -> Result<Vec<String>, Stop>;

    /// Starts a task, and gives a ticket that no other has had. The request has the facts that the
    /// worker `near` lacks, but any worker may serve it, and another must if that one is lost.
    fn submit(&mut self, near: &str, request: &[u8]) -> Result<u64, Stop>;

    /// Stops a task whose reply is no longer wanted.
    fn cancel(&mut self, ticket: u64) -> Result<(), Stop>;

    /// The tasks that have ended. It waits a moment for the first.
    fn receive(&mut self) -> Result<Vec<Delivery>, Stop>;
}

/// The end of a task.
pub struct Delivery {
    /// As [`Workers::submit`] gave it.
    pub ticket: u64,
    /// The name of the worker that served it.
    pub worker: String,
    /// As [`Server::serve`] gave it.
    pub reply: Vec<u8>,
}
