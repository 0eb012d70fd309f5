//! Finds the loops that yield evenly spaced points on lines.
//!
//! Number a loop's iterations `i = 0, 1, ...`. A value that is affine in `i` is known from its first
//! value and its slope. The counter of a `for` is one, and so is a variable to which each iteration
//! adds the same number. Comparing two such values bounds `i` on one side, and fixing a remainder
//! leaves every so-many-th `i`. So a conjunction of such guards leaves an arithmetic progression for
//! each `yield`, and tells in which iteration a `break`, or the test of a `while`, ends the loop.
//!
//! An affine value is monotonic, so if it fits 64 bits in the first and last iterations, it does in
//! all. The setup therefore computes the whole body at both ends, guards ignored. If that bails,
//! nothing is concluded, and the loop runs as written.

mod body;
mod setup;
mod trend;

use hashbrown::HashMap;

use self::body::Body;
use super::plan::Runs;
use crate::integer::uses::Uses;
use crate::integer::{Step, Var};

pub struct Recogniser {
    /// Grows as setups need temporaries.
    pub variables: usize,
    /// How often all of `moves` reads each variable.
    reads: HashMap<Var, usize>,
    sites: usize,
    /// A loop with fewer iterations runs as written. At least 2.
    shortest: i64,
}

impl Recogniser {
    pub fn new(moves: &[Step], variables: usize, shortest: i64) -> Self {
        Self { variables, reads: Uses::of(moves).reads, sites: 0, shortest }
    }

    /// The runs that a loop yields, if they are all that it does.
    pub fn runs(&mut self, whole: &Step) -> Option<Runs> {
        let (Step::For { body: steps, .. } | Step::Loop(steps)) = whole else { return None };
        let uses = Uses::of(steps);
        let body = Body::of(whole, steps, &uses, self.variables)?;
        // The setup leaves inductions as the loop would, and sets no other variable of the rules.
        let is_kept = |var: &Var| {
            self.reads.get(var) == uses.reads.get(var)
                || body.inductions.iter().any(|induction| induction.carried_in == Some(*var))
        };
        uses.definitions.keys().all(is_kept).then_some(())?;
        let (runs, variables) = setup::write(whole, &body, self.sites, self.shortest)?;
        (self.sites, self.variables) = (self.sites + runs.runs.len(), variables);
        Some(runs)
    }
}
