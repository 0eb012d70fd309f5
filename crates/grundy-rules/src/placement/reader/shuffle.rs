//! Loops over a set, whose order in CPython depends on how the set came about.
//!
//! Such a loop is followed only if every order gives the same. So no round may see what another has
//! done. Rounds may add to one total or one list, which none of them reads. Or else they may leave
//! the loop, all in the same way. What else they assign is unknown afterwards, unless it is a flag
//! that all set alike.

use std::rc::Rc;

use hashbrown::HashMap;

use super::collections::{Collection, Kind, Order};
use super::term::{Guarded, Term};
use super::variables::Slot;
use super::{Condition, NEVER, Reader, Result, Sink, refuse};
use crate::ir::Operator;

const ORDER_MATTERS: &str = "the order in a set may matter";

pub struct Shuffle {
    /// The times at which the loop and its present round began.
    started: usize,
    round: usize,
    order: Order,
    /// What the rounds do with each variable and list that is older than the loop, by its birth.
    uses: HashMap<usize, Use>,
    writes: HashMap<usize, Written>,
    /// The birth of the loop or call that rounds jump out of, and with what.
    exit: Option<(usize, Term)>,
    left: Condition,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Read,
    Written,
    Grown(Operator),
}

struct Written {
    slot: Rc<Slot>,
    /// The one constant that is assigned, if there is only one.
    flag: Option<Term>,
    /// Where this round has assigned it, and where any has.
    now: Condition,
    ever: Condition,
    /// Whether each round so far has assigned it just where it left the loop.
    marks_exit: bool,
}

impl Shuffle {
    fn note(&mut self, born: usize, new: Use) -> Result {
        let is_in_conflict = born < self.started && *self.uses.entry(born).or_insert(new) != new;
        if is_in_conflict { refuse(ORDER_MATTERS) } else { Ok(()) }
    }
}

impl<'a> Reader<'a> {
    /// Runs each round for every position, even if an earlier round has left the loop there.
    pub fn each_shuffled(&mut self, entries: Guarded, order: Order, sink: Sink<'_, 'a>) -> Result {
        let (whole, started) = (self.guard, self.tick());
        let (uses, writes) = Default::default();
        self.shuffles.push(Shuffle {
            started,
            round: started,
            order,
            uses,
            writes,
            exit: None,
            left: NEVER,
        });
        let index = self.shuffles.len() - 1;
        for (condition, item) in entries {
            self.shuffles[index].round = self.tick();
            self.when(condition, |this| sink(this, item))?;
            let left = self.diagrams.and(whole, !self.guard);
            let shuffle = &mut self.shuffles[index];
            for written in shuffle.writes.values_mut() {
                written.marks_exit &= std::mem::replace(&mut written.now, NEVER) == left;
            }
            (shuffle.left, self.guard) = (self.diagrams.or(shuffle.left, left), whole);
        }
        let Shuffle { uses, writes, left, .. } = self.shuffles.remove(index);
        if left != NEVER && uses.values().any(|it| matches!(it, Use::Grown(_))) {
            return refuse(ORDER_MATTERS);
        }
        let mut writes = Vec::from_iter(writes.into_values());
        writes.sort_by_key(|written| written.slot.born);
        for Written { slot, flag, ever, marks_exit, .. } in writes {
            if flag.is_none() || (left != NEVER && !marks_exit) {
                self.when(ever, |this| this.write(&slot, None))?;
            }
        }
        self.guard = self.diagrams.and(whole, !left);
        Ok(())
    }

    /// `time` is that of the oldest assignment or change that the reader may see.
    pub fn note_read(&mut self, born: usize, time: usize) -> Result {
        let mut later = self.shuffles.iter_mut().filter(|shuffle| time < shuffle.round);
        later.try_for_each(|shuffle| shuffle.note(born, Use::Read))
    }

    pub fn note_write(&mut self, slot: &Rc<Slot>, term: Option<&Term>) -> Result {
        (0..self.shuffles.len()).try_for_each(|index| self.note_write_in(index, slot, term))
    }

    fn note_write_in(&mut self, index: usize, slot: &Rc<Slot>, term: Option<&Term>) -> Result {
        if slot.born > self.shuffles[index].started {
            return Ok(());
        }
        self.shuffles[index].note(slot.born, Use::Written)?;
        let constant = term.filter(|term| matches!(term, Term::Known(_)));
        let mut written = self.shuffles[index].writes.remove(&slot.born).unwrap_or_else(|| {
            let marks_exit = self.shuffles[index].left == NEVER;
            Written {
                slot: slot.clone(),
                flag: constant.cloned(),
                now: NEVER,
                ever: NEVER,
                marks_exit,
            }
        });
        written.flag =
            written.flag.filter(|flag| constant.is_some_and(|it| self.is_same(flag, it)));
        written.now = self.diagrams.or(written.now, self.guard);
        written.ever = self.diagrams.or(written.ever, self.guard);
        self.shuffles[index].writes.insert(slot.born, written);
        Ok(())
    }

    /// A total that was started at `time` grows.
    pub fn note_growth(&mut self, slot: &Rc<Slot>, time: usize, growth: Use) -> Result {
        let counts_repeats = !matches!(growth, Use::Grown(Operator::And | Operator::Or));
        for index in 0..self.shuffles.len() {
            let shuffle = &mut self.shuffles[index];
            if time >= shuffle.round {
                self.note_write_in(index, slot, None)?;
            } else if counts_repeats && shuffle.order == Order::Repeated {
                return refuse(ORDER_MATTERS);
            } else {
                shuffle.note(slot.born, growth)?;
            }
        }
        Ok(())
    }

    /// A list or a set is changed, by adding to it or taking from it as `operator` does, or otherwise.
    pub fn note_change(&mut self, collection: &Collection, operator: Option<Operator>) -> Result {
        for shuffle in self.shuffles.iter_mut().filter(|it| collection.born < it.started) {
            let Some(operator) = operator else { return refuse(ORDER_MATTERS) };
            shuffle.note(collection.born, Use::Grown(operator))?;
            if collection.kind == Kind::List {
                collection.order.set(collection.order.get().max(shuffle.order));
            }
        }
        Ok(())
    }

    /// A jump leaves the loop or the call that was `born` then, with a result.
    pub fn note_exit(&mut self, born: usize, result: &Term) -> Result {
        for index in 0..self.shuffles.len() {
            if born < self.shuffles[index].started {
                let first = self.shuffles[index].exit.get_or_insert((born, result.clone())).clone();
                if first.0 != born
                    || !matches!(result, Term::Known(_))
                    || !self.is_same(&first.1, result)
                {
                    return refuse(ORDER_MATTERS);
                }
            }
        }
        Ok(())
    }

    /// Whether doing this to a total with several operands gives the same in any order.
    pub fn commutes(&self, operator: Operator, total: &Term, operand: &Term) -> bool {
        use Operator::{Add, And, Or, Subtract, Xor};
        let is_set = |term: &Term| Kind::of(term).is_some_and(Kind::is_set);
        matches!(operator, Add | Subtract | And | Or | Xor)
            && (total.is_integer() && operand.is_integer()
                || Kind::of(total) == Some(Kind::Frozen) && is_set(operand))
    }
}
