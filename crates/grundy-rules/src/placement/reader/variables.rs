//! Variables, which hold a term for each guard under which they were last assigned.

use std::cell::RefCell;
use std::rc::Rc;

use super::shuffle::Use;
use super::term::{Guarded, Term};
use super::{ALWAYS, Condition, NEVER, Reader, Result, refuse};
use crate::ir::{Operator, Variable};

const CHANGES_OUTSIDE: &str = "the rules assign a variable that outlives the call";

pub struct Slot {
    pub born: usize,
    /// Whether it was there before `moves` was called.
    is_outside: bool,
    /// The latest is last, and hides the others where its guard holds.
    writes: RefCell<Vec<Write>>,
}

struct Write {
    guard: Condition,
    /// `None` where the value is not known.
    term: Option<Term>,
    /// The time of the oldest assignment that the term rests on.
    time: usize,
}

/// One call of a function.
pub struct Frame {
    pub function: usize,
    pub born: usize,
    pub locals: Vec<Rc<Slot>>,
    pub captured: Vec<Rc<Slot>>,
    pub returned: RefCell<Guarded>,
    pub loops: RefCell<Vec<Loop>>,
}

/// The positions that have jumped out of a loop's body.
pub struct Loop {
    pub born: usize,
    pub broken: Condition,
    pub continued: Condition,
}

impl Slot {
    pub fn outside(term: Term) -> Rc<Self> {
        let writes = vec![Write { guard: ALWAYS, term: Some(term), time: 0 }].into();
        Rc::new(Self { born: 0, is_outside: true, writes })
    }

    pub fn clear(&self) {
        self.writes.take();
    }
}

impl Frame {
    pub fn slot(&self, variable: Variable) -> Result<&Rc<Slot>> {
        match variable {
            Variable::Local(index) => Ok(&self.locals[index]),
            Variable::Captured(index) => Ok(&self.captured[index]),
            Variable::Global(_) => refuse(CHANGES_OUTSIDE),
        }
    }
}

impl Reader<'_> {
    pub fn slot(&mut self, first: Option<Term>) -> Rc<Slot> {
        let born = self.tick();
        let writes = first.map(|term| Write { guard: ALWAYS, term: Some(term), time: born });
        Rc::new(Slot { born, is_outside: false, writes: Vec::from_iter(writes).into() })
    }

    pub fn variable(&mut self, frame: &Frame, variable: Variable) -> Result<Term> {
        use crate::effects::Unsteady::Prefilled;
        match variable {
            Variable::Global(index)
                if matches!(self.file.module.unsteady(index), Some(Prefilled)) =>
            {
                refuse("a cached function is used that the top level has called")
            }
            Variable::Global(index) => Term::shared(self.vm.machine.global(index)),
            _ => self.read(frame.slot(variable)?),
        }
    }

    pub fn read(&mut self, slot: &Rc<Slot>) -> Result<Term> {
        let (term, time) = self.latest(slot)?;
        self.note_read(slot.born, time)?;
        Ok(term)
    }

    fn latest(&mut self, slot: &Slot) -> Result<(Term, usize)> {
        let (mut cases, mut rest, mut oldest) = (Guarded::new(), self.guard, usize::MAX);
        for Write { guard, term, time } in slot.writes.borrow().iter().rev() {
            let part = self.diagrams.and(rest, *guard);
            match term {
                _ if part == NEVER => self.spend(1)?,
                None => return refuse("the order in a set may matter"),
                Some(term) if part == self.guard => return Ok((term.clone(), *time)),
                Some(term) => {
                    cases.push((part, term.clone()));
                    (rest, oldest) = (self.diagrams.and(rest, !part), oldest.min(*time));
                }
            }
            if rest == NEVER {
                break;
            }
        }
        if rest != NEVER {
            return refuse("a name may be unset");
        }
        let term = match self.merged(cases)? {
            Term::Int(word) => self.simplified_word(&word),
            other => other,
        };
        self.push(slot, Some(term.clone()), oldest);
        Ok((term, oldest))
    }

    pub fn write(&mut self, slot: &Rc<Slot>, term: Option<Term>) -> Result {
        if slot.is_outside {
            return refuse(CHANGES_OUTSIDE);
        }
        self.note_write(slot, term.as_ref())?;
        let time = self.tick();
        self.push(slot, term, time);
        Ok(())
    }

    /// `slot = slot + operand` and its kin, which give the same in any order on integers and frozensets.
    pub fn accumulate(&mut self, slot: &Rc<Slot>, operator: Operator, operand: &Term) -> Result {
        if slot.is_outside {
            return refuse(CHANGES_OUTSIDE);
        }
        let (old, time) = self.latest(slot)?;
        let new = self.binary(operator, &old, operand)?;
        if !self.commutes(operator, &old, operand) {
            self.note_read(slot.born, time)?;
            return self.write(slot, Some(new));
        }
        self.note_growth(slot, time, Use::Grown(operator))?;
        self.push(slot, Some(new), time);
        Ok(())
    }

    /// What it holds, for a caller that goes on to [`accumulate`](Self::accumulate) or to read it.
    pub fn peek(&mut self, slot: &Slot) -> Result<Term> {
        Ok(self.latest(slot)?.0)
    }

    fn push(&mut self, slot: &Slot, term: Option<Term>, time: usize) {
        let mut writes = slot.writes.borrow_mut();
        while writes
            .last()
            .is_some_and(|last| self.diagrams.and(last.guard, self.guard) == last.guard)
        {
            writes.pop();
        }
        writes.push(Write { guard: self.guard, term, time });
    }
}
