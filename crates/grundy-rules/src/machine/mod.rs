//! Runs a compiled file. Values are not `Send`, so each thread has a machine of its own.

mod call;
mod cycles;
mod limits;
mod run;

use std::cell::{Cell, RefCell};

use grundy_core::Budget;
use num_bigint::BigInt;

use crate::compile::{Code, compile};
use crate::error::Result;
use crate::history::Progress;
use crate::ir::Program;
use crate::library;
use crate::value::{Closure, Value, heap::Heap};
use cycles::Cycles;
#[cfg(feature = "native")]
pub use limits::STEPS_TAKEN;
pub use limits::{MOST_STEPS, Vm};
pub use run::Frame;

/// A file's code and its globals.
#[derive(Default)]
pub struct Machine {
    pub codes: Vec<Code>,
    global_names: Vec<String>,
    globals: RefCell<Vec<Value>>,
    /// What each global stands for while it is unassigned.
    builtins: Vec<Value>,
    cycles: RefCell<Cycles>,
    /// Steps that finished calls took since the budget was last consulted.
    unchecked_steps: Cell<isize>,
    /// Silences `print`.
    pub is_quiet: Cell<bool>,
    pub progress: Progress,
    /// As in the [`Program`].
    pub namedtuple_lengths: Vec<usize>,
    pub is_for_newer_python: bool,
}

impl Machine {
    /// Runs the module's body. `overrides` gives values for some globals, by their indices.
    pub fn start(
        program: &Program,
        overrides: &[(usize, BigInt)],
        is_repeat: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let mut machine = Self::default();
        machine.namedtuple_lengths.clone_from(&program.namedtuple_lengths);
        machine.is_for_newer_python = program.is_for_newer_python;
        let codes = compile(&Vm::new(&machine, budget), program, overrides)?;
        machine.codes = codes;
        machine.global_names.clone_from(&program.globals);
        machine.globals = RefCell::new(vec![Value::Unbound; program.globals.len()]);
        let builtins =
            program.globals.iter().map(|name| library::builtin_named(name).unwrap_or_default());
        machine.builtins = builtins.collect();
        machine.is_quiet.set(is_repeat);
        let body = Value::Function(Heap::new(Closure::default()));
        Vm::new(&machine, budget).enter(|vm| vm.call(&body, &[]))?;
        machine.is_quiet.set(false);
        Ok(machine)
    }

    /// `Unbound` if it is neither assigned nor a builtin.
    #[inline]
    pub fn global(&self, index: usize) -> Value {
        match self.globals.borrow().get(index) {
            Some(Value::Unbound) => self.builtins[index].clone(),
            Some(value) => value.copy(),
            None => Value::Unbound,
        }
    }

    /// Whether no call can leave a trace that another could see.
    pub fn is_stateless(&self) -> bool {
        !self.codes[1..].iter().any(Code::writes_globals)
            && self.globals.borrow().iter().all(is_immutable)
    }
}

/// False too where that takes long to tell.
#[inline]
pub fn is_immutable(value: &Value) -> bool {
    matches!(value, Value::Int(_)) || is_immutable_within(value, &mut 1000)
}

/// `effort` counts containers.
fn is_immutable_within(value: &Value, effort: &mut usize) -> bool {
    let mut all = |mut values: &mut dyn Iterator<Item = &Value>| {
        *effort = effort.saturating_sub(1);
        *effort > 0 && (&mut values).all(|value| is_immutable_within(value, effort))
    };
    crate::stack::with_room(|| match value {
        Value::Tuple(items) | Value::Sum(items) | Value::Score(items) => all(&mut items.iter()),
        Value::Frozen(set) => all(&mut set.borrow().keys()),
        Value::Function(closure) => {
            closure.cells.is_empty() && all(&mut closure.defaults.iter().map(|(_, value)| value))
        }
        Value::Bytes(bytes) => !bytes.borrow().is_mutable,
        Value::List(_) | Value::Deque(_) | Value::Set(_) | Value::Dict(_) => false,
        Value::Iterator(_) | Value::Object(_) | Value::Cell(_) => false,
        _ => true,
    })
}

impl Drop for Machine {
    fn drop(&mut self) {
        self.globals.get_mut().clear();
        self.cycles.get_mut().collect();
    }
}
