//! A Python file that has been loaded, and can be called from any thread.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::{Arc, OnceLock, Weak};

use grundy_core::{Budget, Stop};
use hashbrown::HashMap;
use num_bigint::BigInt;

use crate::effects::{Unsteady, unsteady_globals};
use crate::error::{Error, Result};
use crate::fault::Source;
use crate::history::History;
use crate::ir::{Program, Span};
use crate::lower::Lowered;
use crate::machine::{Machine, Vm};
use crate::value::{Items, Value, integer, repr};
use crate::{Constant, Datum, Position, lower, parameters, thresholds};

thread_local! {
    /// This thread's machine for each module that it has used.
    static MACHINES: RefCell<Vec<(Weak<()>, Rc<Machine>)>> = const { RefCell::new(Vec::new()) };
}

/// A file of functions, such as formulas. Unlike a [`RuleFile`](crate::RuleFile), it needs no
/// `moves`. Each thread that uses it runs its top level afresh, and has its own globals.
///
/// ```
/// use grundy_core::Budget;
/// use grundy_rules::{Datum, Module};
///
/// let budget = Budget::default();
/// let source = "M = 5\ndef f(n): return n % (M + 1)";
/// let module = Module::load("formula.py", source, &[("M".into(), 3.into())], &budget)?;
/// assert_eq!(module.call("f", &[Datum::Int(10.into())], &budget)?, Datum::Int(2.into()));
/// # Ok::<(), grundy_core::Stop>(())
/// ```
#[derive(Clone)]
pub struct Module {
    identity: Arc<()>,
    source: Arc<Source>,
    program: Arc<Program>,
    difference: Arc<OnceLock<String>>,
    pub(crate) history: Arc<History>,
    overrides: Vec<(usize, BigInt)>,
    parameters: Vec<(String, BigInt)>,
    /// What the top level left in each global, if that is an integer.
    integers: Vec<Option<BigInt>>,
    /// The statements that the program lacks, since they are outside the subset.
    pub(crate) left_out: Arc<[Span]>,
    unset: Arc<[(String, String)]>,
    is_stateless: bool,
    unsteady: Arc<HashMap<usize, Unsteady>>,
}

impl Module {
    /// Checks the file and runs its top level. `parameters` replace its assignments to those
    /// names before later lines run. A function outside the subset is left out, unless it is the
    /// formula `f`, or that or the top level can reach it.
    pub fn load(
        file_name: &str,
        source: &str,
        parameters: &[(String, BigInt)],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        Self::with_entries(Source::new(file_name, source), &["f"], parameters, budget)
    }

    /// What the `entries` can reach must be inside the subset.
    pub(crate) fn with_entries(
        source: Source,
        entries: &[&str],
        parameters: &[(String, BigInt)],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let stop = |error| source.stop(error, None);
        let Lowered { program, assigned, left_out, unset } =
            lower::lower(&source.text, entries).map_err(stop)?;
        let overrides = parameters::overrides(&program, &assigned, parameters).map_err(stop)?;
        let machine = Machine::start(&program, &overrides, false, budget).map_err(stop)?;
        let integer = |index| Some(integer::big(&machine.global(index))?.into_owned());
        let module = Self {
            integers: (0..program.globals.len()).map(integer).collect(),
            identity: Arc::default(),
            parameters: parameters::current(&program, &overrides, &machine),
            is_stateless: machine.is_stateless(),
            unsteady: unsteady_globals(&program, &machine).into(),
            source: source.into(),
            program: program.into(),
            difference: Arc::default(),
            history: Arc::default(),
            overrides,
            left_out: left_out.into(),
            unset: unset.into(),
        };
        module.keep(machine);
        Ok(module)
    }

    /// The file in the IR. It shows the assignments as written, without the parameters.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// The file's name and its text, from which it can be loaded with other parameters.
    pub fn source(&self) -> (&str, &str) {
        (&self.source.name, &self.source.text)
    }

    /// The number of the line on which a span starts, from 1, and that line's text.
    pub fn line(&self, span: &Span) -> (usize, &str) {
        let text = &self.source.text;
        let before = text[..text.floor_char_boundary(span.start)].matches('\n').count();
        (before + 1, text.lines().nth(before).unwrap_or_default().trim())
    }

    /// The upper-case integers that are assigned from literals or were overridden.
    pub fn parameters(&self) -> &[(String, BigInt)] {
        &self.parameters
    }

    /// The globals that the rules read and that a script's `main` would set, each with a note.
    pub fn unset_globals(&self) -> &[(String, String)] {
        &self.unset
    }

    /// The sizes of the numbers that the file mentions, ascending and without repeats: literals,
    /// parameters as they were set, other integer globals, and arithmetic on those, such as `10**6`
    /// or `2 * K + 1`. Those in `positions` are left out.
    pub fn constants(&self) -> Vec<BigInt> {
        thresholds::of(&self.program, &self.integers)
    }

    /// Calls a function of the file. Lists come back as tuples, and sets as frozensets.
    pub fn call(&self, name: &str, arguments: &[Datum], budget: &Budget) -> Result<Datum, Stop> {
        self.run(budget, &|| in_call(name, arguments), |vm| {
            let function = self.global(vm.machine, name).map(|(_, function)| function);
            let function =
                function.ok_or_else(|| Error::new(format!("there is no function `{name}`")))?;
            Datum::of(vm, &vm.call(&function, &values(vm, arguments)?)?)
        })
    }

    /// Does `work` with this thread's `print` silenced, for calls that the user did not ask for.
    pub fn quietly<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let machine = self.machine(budget)?;
        let was_quiet = machine.is_quiet.replace(true);
        let result = work();
        machine.is_quiet.set(was_quiet);
        result
    }

    /// What a global holds now in this thread, or [`Constant::Other`] if the budget runs out.
    pub fn constant(&self, global_index: usize, budget: &Budget) -> Constant {
        let machine = self.machine(budget);
        machine.map_or(Constant::Other, |machine| Constant::of(&machine.global(global_index)))
    }

    /// A note for the user, once a compiled, recognised or translated form of this file has been
    /// found to differ from the interpreter. From then on the file has no such form.
    pub fn difference(&self) -> Option<&str> {
        self.difference.get().map(String::as_str)
    }

    /// Records such a note.
    pub fn note_difference(&self, note: String) {
        self.difference.get_or_init(|| format!("{}: {note}", self.source.name));
        // The comparison may have changed tables that the form took for constant.
        self.forget_machine();
    }

    /// The same file, with globals that calls of this one do not touch.
    pub(crate) fn with_own_globals(&self) -> Self {
        let mut copy = self.clone();
        (copy.identity, copy.history) = Default::default();
        copy
    }

    /// Whether no call can leave a trace that another could see.
    pub(crate) fn is_stateless(&self) -> bool {
        self.is_stateless
    }

    /// Why [`Self::constant`] cannot be relied on for this global, if it cannot.
    pub(crate) fn unsteady(&self, global_index: usize) -> Option<Unsteady> {
        self.unsteady.get(&global_index).copied()
    }

    /// Its index and its value, if the file has assigned it.
    pub(crate) fn global(&self, machine: &Machine, name: &str) -> Option<(usize, Value)> {
        let index = self.program.globals.iter().position(|global| global == name)?;
        Some((index, machine.global(index))).filter(|(_, value)| !matches!(value, Value::Unbound))
    }

    pub(crate) fn machine(&self, budget: &Budget) -> Result<Rc<Machine>, Stop> {
        let known = MACHINES.with_borrow(|machines| {
            machines.iter().rfind(|(owner, _)| self.owns(owner)).map(|(_, machine)| machine.clone())
        });
        match known {
            Some(machine) if !self.history.is_ahead_of(&machine.progress) => Ok(machine),
            // This work cannot go on later, so a ration that cut it short would do so every time.
            _ => self.catch_up(known, &budget.unrationed()).map_err(|error| self.stop(error, None)),
        }
    }

    #[cold]
    fn catch_up(&self, known: Option<Rc<Machine>>, budget: &Budget) -> Result<Rc<Machine>> {
        let machine = match known {
            Some(machine) => machine,
            None => self.keep(Machine::start(&self.program, &self.overrides, true, budget)?),
        };
        let was_quiet = machine.is_quiet.replace(true);
        Vm::new(&machine, budget).enter(|vm| self.history.repeat(vm))?;
        machine.is_quiet.set(was_quiet);
        Ok(machine)
    }

    /// `activity` is what a fault will say was going on.
    #[inline]
    pub(crate) fn run<T>(
        &self,
        budget: &Budget,
        activity: &dyn Fn() -> String,
        work: impl FnOnce(&Vm) -> Result<T>,
    ) -> Result<T, Stop> {
        let machine = self.machine(budget)?;
        let result = Vm::new(&machine, budget).enter(work);
        result.map_err(|error| self.stop(error, Some(activity())))
    }

    pub(crate) fn stop(&self, error: Error, activity: Option<String>) -> Stop {
        // A call that was cut short may have left a table half filled.
        if !self.is_stateless {
            self.forget_machine();
        }
        self.source.stop(error, activity)
    }

    fn owns(&self, owner: &Weak<()>) -> bool {
        owner.as_ptr() == Arc::as_ptr(&self.identity)
    }

    fn keep(&self, machine: Machine) -> Rc<Machine> {
        let machine = Rc::new(machine);
        MACHINES.with_borrow_mut(|machines| {
            machines.retain(|(owner, _)| owner.strong_count() > 0);
            machines.push((Arc::downgrade(&self.identity), machine.clone()));
        });
        machine
    }

    pub(crate) fn forget_machine(&self) {
        _ = MACHINES
            .try_with(|machines| machines.borrow_mut().retain(|(owner, _)| !self.owns(owner)));
    }
}

pub fn values(vm: &Vm, arguments: &[Datum]) -> Result<Items> {
    arguments.iter().map(|argument| argument.value(vm)).collect()
}

pub fn in_call(name: &str, arguments: &[Datum]) -> String {
    format!("in {name}({})", repr::shortened(Position::from_arguments(arguments).to_string()))
}

impl Drop for Module {
    fn drop(&mut self) {
        if Arc::strong_count(&self.identity) == 1 {
            self.forget_machine();
        }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Module({:?})", self.source.name)
    }
}
