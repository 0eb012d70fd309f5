//! The calls of `start` and `positions` that each thread repeats, to have the same globals as the
//! others.

use std::cell::{Cell, RefCell};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Position;
use crate::error::Result;
use crate::machine::Vm;
use crate::value::iterate::Iter;

/// `function` is the index of a global.
#[derive(Clone)]
pub(crate) enum Call {
    Start {
        function: usize,
        arguments: Position,
    },
    /// One `run` of `positions`, as far as it takes to give `count` of them.
    Positions {
        function: usize,
        run: usize,
        count: usize,
    },
}

#[derive(Default)]
pub(crate) struct History {
    calls: Mutex<Vec<Call>>,
    length: AtomicUsize,
}

/// How far one machine has got with a history.
#[derive(Default)]
pub struct Progress {
    calls: Cell<usize>,
    listing: RefCell<Option<Listing>>,
}

struct Listing {
    run: usize,
    count: usize,
    rest: Iter,
}

impl History {
    /// `made_by` is the progress of a machine that has just made the call.
    pub fn push(&self, call: Call, made_by: Option<&Progress>) {
        let mut calls = self.calls.lock().expect("nothing panics under the lock");
        if let Some(progress) = made_by.filter(|it| it.calls.get() == calls.len()) {
            progress.calls.set(calls.len() + 1);
        }
        calls.push(call);
        self.length.store(calls.len(), Ordering::Release);
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.length.load(Ordering::Acquire)
    }

    #[inline]
    pub fn is_ahead_of(&self, progress: &Progress) -> bool {
        progress.calls.get() < self.length()
    }

    /// Makes the calls that this machine has yet to make.
    pub fn repeat(&self, vm: &Vm) -> Result<()> {
        let progress = &vm.machine.progress;
        while self.is_ahead_of(progress) {
            let index = progress.calls.replace(progress.calls.get() + 1);
            let call = self.calls.lock().expect("nothing panics under the lock")[index].clone();
            call.make(vm)?;
            vm.restart();
        }
        Ok(())
    }
}

impl Call {
    fn make(&self, vm: &Vm) -> Result<()> {
        match *self {
            Self::Start { function, ref arguments } => {
                vm.call(&vm.machine.global(function), &arguments.values(vm)?)?;
            }
            Self::Positions { function, run, count } => {
                let kept = &vm.machine.progress.listing;
                let mut listing = match kept.take().filter(|it| it.run == run) {
                    Some(listing) => listing,
                    None => {
                        let rest = Iter::new(&vm.call(&vm.machine.global(function), &[])?)?;
                        Listing { run, count: 0, rest }
                    }
                };
                for _ in listing.count..count {
                    listing.rest.next(vm)?;
                }
                kept.replace(Some(Listing { count, ..listing }));
            }
        }
        Ok(())
    }
}
