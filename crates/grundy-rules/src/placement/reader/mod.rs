//! Runs the rules on every position of a family at once.
//!
//! Each cell is an unknown, and a value is a [`Term`] over those. The *guard* is the condition under
//! which the present statement is reached. Both branches of an `if` are run, each under its own
//! guard, and what they assign or append holds under that guard alone. So for each single position
//! the run is exactly Python's. What does not depend on the position is left to the interpreter's
//! own operators.
//!
//! The rules may change only what they have made themselves. Anything that cannot be followed
//! exactly, and any fault under a guard that can hold, ends the reading.

mod builtins;
mod calls;
mod collections;
mod expressions;
mod iteration;
mod methods;
mod operators;
mod options;
mod positions;
mod sets;
mod shuffle;
mod statements;
mod term;
mod texts;
mod variables;
mod word;

use std::rc::Rc;

use hashbrown::HashMap;

use self::shuffle::Shuffle;
use self::term::Term;
use self::variables::Slot;
use super::diagram::{ALWAYS, Condition, Diagrams, NEVER};
use super::family::Family;
use super::needs::Yields;
use super::{Result, TOO_LONG, refuse};
use crate::RuleFile;
use crate::error::{Cause, Error};
use crate::integer::Refusal;
use crate::ir::Span;
use crate::library::Attribute;
use crate::machine::Vm;

const DEEPEST: usize = 200;
const UNFOLLOWED: &str = "this cannot be followed on all positions at once";

/// Takes what a generator or a comprehension yields, under the guard of the moment.
type Sink<'s, 'a> = &'s mut dyn FnMut(&mut Reader<'a>, Term) -> Result;

struct Reader<'a> {
    file: &'a RuleFile,
    vm: &'a Vm<'a>,
    diagrams: &'a mut Diagrams,
    guard: Condition,
    /// Numbers things and events in the order in which they come.
    clock: usize,
    depth: usize,
    /// The open loops whose order is not known.
    shuffles: Vec<Shuffle>,
    /// The variables that closures hold, which may in turn hold those closures.
    captured: Vec<Rc<Slot>>,
    attributes: HashMap<&'a str, Attribute>,
    /// The last statement that was begun.
    place: Span,
}

/// The options of every position of the family, if each only takes cells away.
pub fn yields(
    file: &RuleFile,
    vm: &Vm,
    family: &Family,
    diagrams: &mut Diagrams,
) -> Result<Yields> {
    let mut reader = Reader {
        file,
        vm,
        diagrams,
        guard: ALWAYS,
        clock: 0,
        depth: 0,
        shuffles: Vec::new(),
        captured: Vec::new(),
        attributes: HashMap::new(),
        place: file.rules.moves.span.clone(),
    };
    let yields = crate::stack::with_room(|| reader.yields(family));
    reader.captured.iter().for_each(|slot| slot.clear());
    if reader.diagrams.is_full() {
        return Err(Refusal::because(TOO_LONG).at(&reader.place));
    }
    yields
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::because(match error.0.cause {
            Cause::Fault(_) => "the rules fail for some choice of the free cells",
            _ => TOO_LONG,
        })
    }
}

impl Reader<'_> {
    fn spend(&self, steps: usize) -> Result {
        if self.diagrams.is_full() { refuse(TOO_LONG) } else { Ok(self.vm.spend(steps)?) }
    }

    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    /// Runs `work` one level deeper, within the limits on steps and on the stack.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.spend(1)?;
        if self.depth == DEEPEST {
            return refuse(TOO_LONG);
        }
        self.depth += 1;
        let result = crate::stack::with_room(|| work(self));
        self.depth -= 1;
        result
    }

    /// The part of the guard in which `condition` holds.
    fn within(&mut self, condition: Condition) -> Condition {
        self.diagrams.and(self.guard, condition)
    }

    /// Its truth, if that is the same wherever the guard holds.
    fn decided(&mut self, condition: Condition) -> Option<bool> {
        condition.constant().or_else(|| match self.within(condition) {
            NEVER => Some(false),
            part => (part == self.guard).then_some(true),
        })
    }

    fn simplified(&mut self, condition: Condition) -> Condition {
        self.decided(condition).map_or(condition, Condition::from)
    }

    /// Runs `work` where `condition` holds, if it can. Positions that leave `work` by a jump stay out.
    fn when<T>(
        &mut self,
        condition: Condition,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let (whole, part) = (self.guard, self.within(condition));
        if part == NEVER {
            return Ok(None);
        }
        self.guard = part;
        let result = work(self)?;
        self.guard = match self.guard == part {
            true => whole,
            false => self.diagrams.choose(condition, self.guard, whole),
        };
        Ok(Some(result))
    }
}
