//! Calls, and the binding of arguments to parameters.

use std::cell::Cell;

use super::{Bail, Flat, Kind, Runtime, Words, require};
use crate::flat::boundary;
use crate::flat::library::{self, Routine};
use crate::flat::word::{Word, tag};

/// A generator is its kind, its function, the point at which it goes on, and then its registers.
pub const FRAME_SLOTS: usize = 3;
pub const RESUME_POINT: usize = 2;

impl Runtime {
    #[inline]
    pub fn call(&self, callee: Word, arguments: &[Word]) -> Flat {
        if callee.tag() == tag::FUNCTION {
            let signature = &self.program.signatures[callee.length()];
            if signature.takes_exactly(arguments.len()) {
                return self.start(callee, arguments);
            }
        }
        self.call_with(callee, arguments, &[])
    }

    /// `keywords` are the numbers of the names of the last arguments.
    pub fn call_with(&self, callee: Word, arguments: &[Word], keywords: &[Word]) -> Flat {
        self.descend()?;
        match callee.tag() {
            tag::FUNCTION => self.start(callee, &self.bind(callee, arguments, keywords)?),
            tag::BUILTIN => {
                let routine = library::routine(callee);
                let (placed, named) = arguments.split_at(arguments.len() - keywords.len());
                if routine.keywords.is_empty() && named.is_empty() {
                    return self.run(routine, arguments);
                }
                let absent = routine.keywords.iter().map(|_| Word::UNBOUND);
                let mut all: Words = absent.chain(placed.iter().copied()).collect();
                for (keyword, &value) in keywords.iter().zip(named) {
                    let name = &self.program.names[keyword.count()];
                    all[routine.keywords.iter().position(|it| it == name).ok_or(Bail)?] = value;
                }
                self.run(routine, &all)
            }
            tag::PARTIAL => {
                let all: Words = self.words(callee).chain(arguments.iter().copied()).collect();
                self.call_with(all[0], &all[1..], keywords)
            }
            tag::CACHED if keywords.is_empty() => self.call_cached(callee, arguments),
            _ => Err(Bail),
        }
    }

    /// `arguments` starts with a word for each of the routine's keywords.
    #[inline(always)]
    pub fn run(&self, routine: &Routine, arguments: &[Word]) -> Flat {
        (routine.body)(self, arguments).or_else(|_| self.interpret_builtin(routine, arguments))
    }

    fn bind(&self, closure: Word, arguments: &[Word], keywords: &[Word]) -> Flat<Words> {
        let signature = &self.program.signatures[closure.length()];
        let (placed, named) = arguments.split_at(arguments.len() - keywords.len());
        let (placed, rest) = placed.split_at(placed.len().min(signature.positional));
        let mut bound = Words::from_slice(placed);
        bound.resize(signature.parameters.len(), Word::UNBOUND);
        for (keyword, &value) in keywords.iter().zip(named) {
            let index = signature.parameters.iter().position(|name| name == keyword).ok_or(Bail)?;
            require(std::mem::replace(&mut bound[index], value) == Word::UNBOUND)?;
        }
        for (index, value) in bound.iter_mut().enumerate() {
            *value =
                value.bound().or(self.at(closure, signature.cells + index).bound()).ok_or(Bail)?;
        }
        if signature.has_rest {
            bound.push(self.store(tag::TUPLE, rest)?);
        }
        require(signature.has_rest || rest.is_empty()).map(|()| bound)
    }

    #[inline(always)]
    fn start(&self, closure: Word, parameters: &[Word]) -> Flat {
        let signature = &self.program.signatures[closure.length()];
        if !signature.is_generator {
            return boundary::call(self, closure, parameters);
        }
        let frame = self.allocate(tag::ITERATOR, FRAME_SLOTS + signature.registers)?;
        let words =
            [Kind::GENERATOR, closure, Word(0)].into_iter().chain(parameters.iter().copied());
        self.cells(frame).iter().zip(words).for_each(|(cell, word)| Cell::set(cell, word));
        Ok(frame)
    }

    #[inline(always)]
    pub(super) fn resume(&self, generator: Word) -> Flat {
        boundary::resume(self, self.at(generator, 1), self.cells(generator))
    }
}
