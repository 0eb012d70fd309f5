//! Decides who answers: the interpreter at first, and native code once the work would pay for it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Mutex, OnceLock, Weak};

use grundy_core::{Budget, Stop};

use super::comparison::agree;
use super::program::Program;
use super::runtime::{Flat, Runtime, SCRATCH_ROOM};
use crate::error::Error;
use crate::machine::STEPS_TAKEN;
use crate::value::repr;
use crate::{Position, RuleFile};

/// Compiling takes about as long as so many of the interpreter's steps: to start, and for each
/// instruction.
const STEPS_TO_START: u64 = 10_000;
const STEPS_PER_INSTRUCTION: u64 = 400;
/// What a question costs the interpreter besides its steps.
const STEPS_PER_QUESTION: u64 = 8;
const QUESTIONS_PER_COMPARISON: u64 = 4096;
const BAILS_TO_GIVE_UP: u32 = 256;
const FUEL_PER_BUDGET_STEP: u64 = 32;
/// The budget is consulted once so much is owed.
const FUEL_PER_PAYMENT: u64 = 1 << 13;

thread_local! {
    static TIERS: RefCell<Vec<(Weak<Tiers>, Rc<Tier>)>> = const { RefCell::new(Vec::new()) };
}

/// What all threads share for one file.
#[derive(Default)]
pub struct Tiers {
    /// The last attempt to compile, and how long the file's history was then.
    program: Mutex<Option<(usize, Option<Arc<Program>>)>>,
    /// The first reason for which work was left to the interpreter.
    obstacle: OnceLock<String>,
    /// A difference that showed when answers already rested on the code.
    fault: OnceLock<Stop>,
}

/// One thread's part. It does not depend on the others, so neither do the thread's counts.
#[derive(Default)]
struct Tier {
    /// `start` may change the globals, and then the rules are compiled anew.
    history: usize,
    questions: Cell<u64>,
    interpreted_steps: Cell<u64>,
    /// How many of those make compiling worth while.
    break_even: u64,
    /// Positions that the interpreter was asked about, at growing intervals.
    samples: RefCell<Vec<Position>>,
    runtime: OnceCell<Option<Runtime>>,
    bails_in_a_row: Cell<u32>,
    unpaid_fuel: Cell<u64>,
}

impl Tiers {
    pub fn obstacle(&self) -> Option<&str> {
        self.obstacle.get().map(String::as_str)
    }

    /// What `compiled` says of the position, or else `interpreted`.
    #[inline]
    pub fn ask<T, S>(
        self: &Arc<Self>,
        (file, position, budget): (&RuleFile, &[u8], &Budget),
        state: &mut S,
        compiled: impl FnOnce(&Runtime, &mut S) -> Flat<T>,
        interpreted: impl FnOnce(&mut S) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let tier = self.tier(file, budget)?;
        if let Some(runtime) = self.runtime(&tier, file, position, budget)? {
            let (result, fuel) = runtime.enter(|| compiled(runtime, state));
            tier.unpaid_fuel.update(|unpaid| unpaid + fuel + 1);
            match result {
                Ok(answer) => {
                    tier.bails_in_a_row.set(0);
                    return Ok(answer);
                }
                Err(_) => self.note_bail(&tier, runtime, file, budget),
            }
        }
        let before = STEPS_TAKEN.get();
        let answer = interpreted(state);
        let steps = STEPS_TAKEN.get().wrapping_sub(before) + STEPS_PER_QUESTION;
        tier.interpreted_steps.update(|all| all + steps);
        answer
    }

    #[inline]
    fn tier(self: &Arc<Self>, file: &RuleFile, budget: &Budget) -> Result<Rc<Tier>, Stop> {
        let history = file.module.history.length();
        let known = TIERS.with_borrow(|tiers| {
            let own = tiers.iter().rfind(|(owner, _)| owner.as_ptr() == Arc::as_ptr(self));
            own.filter(|(_, tier)| tier.history == history).map(|(_, tier)| tier.clone())
        });
        known.map_or_else(|| self.new_tier(history, file, budget), Ok)
    }

    #[cold]
    fn new_tier(
        self: &Arc<Self>,
        history: usize,
        file: &RuleFile,
        budget: &Budget,
    ) -> Result<Rc<Tier>, Stop> {
        let size: usize =
            file.module.machine(budget)?.codes[1..].iter().map(|it| it.ops.len()).sum();
        let break_even = budget.threshold(STEPS_TO_START + STEPS_PER_INSTRUCTION * size as u64);
        let tier = Rc::new(Tier { history, break_even, ..Tier::default() });
        TIERS.with_borrow_mut(|tiers| {
            tiers.retain(|(owner, _)| {
                owner.strong_count() > 0 && owner.as_ptr() != Arc::as_ptr(self)
            });
            tiers.push((Arc::downgrade(self), tier.clone()));
        });
        Ok(tier)
    }

    /// The runtime, if it is to be tried on this position.
    #[inline]
    fn runtime<'t>(
        &self,
        tier: &'t Tier,
        file: &RuleFile,
        position: &[u8],
        budget: &Budget,
    ) -> Result<Option<&'t Runtime>, Stop> {
        let question = tier.questions.replace(tier.questions.get() + 1);
        if tier.runtime.get().is_none() {
            self.warm_up(tier, file, position, budget)?;
        }
        let Some(Some(runtime)) = tier.runtime.get() else { return Ok(None) };
        if let Some(fault) = self.fault.get() {
            return Err(fault.clone());
        } else if tier.bails_in_a_row.get() >= BAILS_TO_GIVE_UP {
            return Ok(None);
        }
        if tier.unpaid_fuel.get() >= FUEL_PER_PAYMENT {
            budget.spend(tier.unpaid_fuel.take() / FUEL_PER_BUDGET_STEP)?;
        }
        if question.is_multiple_of(QUESTIONS_PER_COMPARISON)
            && !agree(runtime, file, position, budget)?
        {
            return Err(self.fault.get_or_init(|| late_difference(file, position)).clone());
        }
        Ok(Some(runtime))
    }

    fn warm_up(
        &self,
        tier: &Tier,
        file: &RuleFile,
        position: &[u8],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let is_due = tier.interpreted_steps.get() >= tier.break_even;
        // The counts 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on.
        let count = tier.questions.get();
        if is_due || count >> count.trailing_zeros() <= 3 {
            tier.samples.borrow_mut().push(Position::from_encoding(position));
        }
        if is_due {
            let program = self.program(tier, file, budget)?;
            tier.runtime.get_or_init(|| program.map(|it| Runtime::new(it, room(budget))));
        }
        Ok(())
    }

    fn program(
        &self,
        tier: &Tier,
        file: &RuleFile,
        budget: &Budget,
    ) -> Result<Option<Arc<Program>>, Stop> {
        let mut last = self.program.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        match &*last {
            Some((history, program)) if *history == tier.history => Ok(program.clone()),
            _ => {
                let program = self.compile(file, &tier.samples.borrow(), budget)?;
                Ok(last.insert((tier.history, program)).1.clone())
            }
        }
    }

    fn compile(
        &self,
        file: &RuleFile,
        samples: &[Position],
        budget: &Budget,
    ) -> Result<Option<Arc<Program>>, Stop> {
        if file.difference().is_some() {
            return Ok(None);
        }
        let program = match Program::compile(file, &*file.module.machine(budget)?) {
            Ok(program) => Arc::new(program),
            Err(reason) => {
                self.obstacle.get_or_init(|| reason.to_owned());
                return Ok(None);
            }
        };
        let runtime = Runtime::new(program.clone(), room(budget));
        for position in samples {
            if !agree(&runtime, file, position.encoding(), budget)? {
                let position = repr::shortened(position.to_string());
                file.module.note_difference(format!(
                    "at {position}, the compiled rules and the interpreter differ, so the interpreter does the work"
                ));
                return Ok(None);
            }
        }
        Ok(Some(program))
    }

    #[cold]
    fn note_bail(&self, tier: &Tier, runtime: &Runtime, file: &RuleFile, budget: &Budget) {
        tier.bails_in_a_row.update(|bails| bails + 1);
        if let Some((function, step)) = runtime.take_bail_place()
            && self.obstacle.get().is_none()
            && let Ok(machine) = file.module.machine(budget)
        {
            let (number, text) = file.module.line(&machine.codes[function].spans[step]);
            self.obstacle.get_or_init(|| format!("line {number} needs the interpreter: {text}"));
        }
    }
}

/// In words. A small memory limit is not used up by it.
fn room(budget: &Budget) -> usize {
    SCRATCH_ROOM.min(budget.memory() / 64)
}

fn late_difference(file: &RuleFile, position: &[u8]) -> Stop {
    let error = Error::new("the compiled rules and the interpreter differ, so no answer can be trusted")
        .help("make the moves depend on the position alone, and not on earlier calls; if they do, this is a fault in Grundy, which the interpreter as the engine avoids")
        .at(file.rules.moves.span.clone());
    let position = repr::shortened(Position::from_encoding(position).to_string());
    file.module.stop(error, Some(format!("at the position {position}")))
}
