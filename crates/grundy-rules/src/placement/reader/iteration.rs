//! Loops over anything iterable.
//!
//! A generator runs when it is consumed, and hands each item to the loop's body at once. So the two
//! take turns just as in Python.

use std::cell::RefCell;
use std::rc::Rc;

use super::collections::{Contents, Kind, Order};
use super::term::Term;
use super::variables::Frame;
use super::{NEVER, Reader, Result, Sink, UNFOLLOWED, refuse};
use crate::ir::Operator;
use crate::value::Value;
use crate::value::iterate::Iter;

/// An iterator, which can be consumed only once.
pub struct Lazy(RefCell<Option<Source>>);

pub enum Source {
    /// The interpreter's own, which nothing else holds.
    Known(Value),
    Generator(Frame),
    /// The items, and the first number.
    Enumerate(Term, Term),
    /// A function, and the items.
    Map(Term, Term),
    Filter(Term, Term),
    /// The items of each item.
    Chain(Term),
}

impl Lazy {
    pub fn term(source: Source) -> Term {
        Term::Iterator(Rc::new(Self(Some(source).into())))
    }

    pub fn take(&self) -> Result<Source> {
        self.0.take().map_or(refuse("an iterator is used a second time"), Ok)
    }
}

impl<'a> Reader<'a> {
    /// Hands each item to `sink`, under the condition that it is there. Positions that `sink` takes
    /// out of the guard stay out.
    pub fn each(&mut self, iterable: &Term, sink: Sink<'_, 'a>) -> Result {
        self.nested(|this| match iterable {
            Term::Known(value) => this.each_known(value, sink),
            Term::Iterator(lazy) => this.each_lazily(lazy.take()?, sink),
            Term::Either(cases) => cases.iter().try_for_each(|(condition, term)| {
                this.when(*condition, |this| this.each(term, sink)).map(drop)
            }),
            Term::Collection(collection) if collection.order.get() == Order::Exact => {
                this.note_read(collection.born, collection.born)?;
                collection.open_loops.update(|count| count + 1);
                // The body may add to a list, and the loop then goes on to those items.
                for at in 0.. {
                    let entry = collection.entries.borrow().get(at).cloned();
                    let Some((condition, item)) = entry.filter(|_| this.guard != NEVER) else {
                        break;
                    };
                    this.spend(1)?;
                    this.when(condition, |this| sink(this, item))?;
                    if collection.order.get() != Order::Exact {
                        return refuse("the order in a set may matter");
                    }
                }
                collection.open_loops.update(|count| count - 1);
                Ok(())
            }
            Term::Collection(collection) => {
                let (Contents { order, entries, .. }, born) =
                    (this.contents(iterable)?, collection.born);
                this.each_shuffled(entries, order, &mut |this, item| {
                    this.note_read(born, born)?;
                    sink(this, item)
                })
            }
            _ => refuse(UNFOLLOWED),
        })
    }

    fn each_known(&mut self, iterable: &Value, sink: Sink<'_, 'a>) -> Result {
        let mut items = Iter::new(iterable)?;
        while self.guard != NEVER
            && let Some(item) = items.next(self.vm)?
        {
            self.spend(1)?;
            sink(self, Term::shared(item)?)?;
        }
        Ok(())
    }

    fn each_lazily(&mut self, source: Source, sink: Sink<'_, 'a>) -> Result {
        match source {
            Source::Known(iterator) => self.each_known(&iterator, sink),
            Source::Generator(frame) => self.run(&frame, sink).map(drop),
            Source::Enumerate(items, first) => {
                let counter = self.slot(Some(first));
                self.each(&items, &mut |this, item| {
                    let number = this.read(&counter)?;
                    let next = this.binary(Operator::Add, &number, &Term::Known(Value::Int(1)))?;
                    this.write(&counter, Some(next))?;
                    let pair = this.tuple(vec![number, item]);
                    sink(this, pair)
                })
            }
            Source::Map(function, items) => self.each(&items, &mut |this, item| {
                let image = this.call(&function, vec![item], Vec::new())?;
                sink(this, image)
            }),
            Source::Filter(function, items) => self.each(&items, &mut |this, item| {
                let verdict = match function {
                    Term::Known(Value::None) => item.clone(),
                    _ => this.call(&function, vec![item.clone()], Vec::new())?,
                };
                let is_kept = this.truth(&verdict)?;
                this.when(is_kept, |this| sink(this, item)).map(drop)
            }),
            Source::Chain(all) => self.each(&all, &mut |this, items| this.each(&items, sink)),
        }
    }

    /// A new list of what `produce` hands to its sink.
    pub fn listed(
        &mut self,
        produce: impl FnOnce(&mut Self, Sink<'_, 'a>) -> Result,
    ) -> Result<Term> {
        let list = self.collection(Kind::List, Order::Exact, Vec::new());
        produce(self, &mut |this, item| this.append(&list, item))?;
        Ok(list)
    }

    /// The items of anything iterable, all at once.
    pub fn gathered(&mut self, iterable: &Term) -> Result<Contents> {
        if Kind::of(iterable).is_some() {
            return self.contents(iterable);
        }
        let list = self.listed(|this, sink| this.each(iterable, sink))?;
        self.contents(&list)
    }
}
