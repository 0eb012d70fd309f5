//! What the top level and the functions around `moves` can do to the state that the rules read.
//!
//! It is worked out from the values that the top level has just left. So a second name for a list
//! hides nothing, and what later calls put in caches does not count.

mod reach;
mod snapshot;

use hashbrown::{HashMap, HashSet};

use self::reach::Reach;
pub use self::snapshot::Snapshot;
use crate::ir::{Expression, Kind, Program, Span, Variable};
use crate::library;
use crate::machine::Machine;
use crate::value::dict::Flavour;
use crate::value::{Object, Value};

/// Why a snapshot of a global does not tell what it will do.
#[derive(Clone, Copy)]
pub enum Unsteady {
    /// `start` or `positions` may assign it, or change something that it holds.
    Changed,
    /// It holds a cache with entries, which need not be what the function would give now.
    Prefilled,
}

/// The machine has run the top level and nothing else.
pub fn unsteady_globals(program: &Program, machine: &Machine) -> HashMap<usize, Unsteady> {
    if machine.is_stateless() {
        return HashMap::new();
    }
    let globals: Vec<_> = (0..program.globals.len()).map(|index| machine.global(index)).collect();
    let reach = Reach::of(&["start", "positions"], program, machine);
    let holders = Holders::of(&globals);
    let changed = holders.around(reach.exposed);
    let prefilled = holders.around(holders.filled_caches.iter().map(|&cache| (cache, ())));
    let verdict = |(index, value): (usize, &Value)| {
        if reach.assigned.contains_key(&index) || changed.contains_key(&value.address()) {
            Some((index, Unsteady::Changed))
        } else {
            prefilled.contains_key(&value.address()).then_some((index, Unsteady::Prefilled))
        }
    };
    globals.iter().enumerate().filter_map(verdict).collect()
}

/// A global that may be assigned, or that holds something that may be changed.
#[derive(Debug)]
pub struct Change {
    pub global: usize,
    /// A statement that allows it.
    pub place: Span,
}

/// What calls of the functions with these names may change.
pub fn changed_by(names: &[&str], program: &Program, machine: &Machine) -> Vec<Change> {
    let reach = Reach::of(names, program, machine);
    let globals: Vec<_> = (0..program.globals.len()).map(|index| machine.global(index)).collect();
    let changed = match reach.changes_objects && !reach.exposed.is_empty() {
        true => Holders::of(&globals).around(reach.exposed),
        false => HashMap::new(),
    };
    let change = |(global, value): (usize, &Value)| {
        let place = reach.assigned.get(&global).or_else(|| changed.get(&value.address()))?;
        Some(Change { global, place: place.clone() })
    };
    globals.iter().enumerate().filter_map(change).collect()
}

/// The globals on which the results of the functions with these names may depend.
pub fn consulted_by(names: &[&str], program: &Program, machine: &Machine) -> Vec<usize> {
    Reach::of(names, program, machine).consulted.into_iter().collect()
}

/// Which objects hold which, by their addresses.
#[derive(Default)]
struct Holders {
    /// Each part and its holder, sorted.
    links: Vec<(usize, usize)>,
    filled_caches: Vec<usize>,
}

impl Holders {
    fn of(globals: &[Value]) -> Self {
        let (mut holders, mut seen) = (Self::default(), HashSet::new());
        let mut waiting = globals.to_vec();
        while let Some(value) = waiting.pop() {
            if !seen.insert(value.address()) {
                continue;
            }
            if let Some(Object::Cached(cached)) = value.as_object()
                && cached.results.borrow().len() > 0
            {
                holders.filled_caches.push(value.address());
            }
            for part in parts(&value) {
                holders.links.push((part.address(), value.address()));
                waiting.push(part);
            }
        }
        holders.links.sort_unstable();
        holders
    }

    /// These objects, and all that hold one of them at any depth. A holder gets that one's mark.
    fn around<T: Clone>(&self, marked: impl IntoIterator<Item = (usize, T)>) -> HashMap<usize, T> {
        let mut found: HashMap<_, _> = marked.into_iter().collect();
        let mut waiting: Vec<_> = found.keys().copied().collect();
        while let Some(address) = waiting.pop() {
            let mark = found[&address].clone();
            let links = &self.links[self.links.partition_point(|link| link.0 < address)..];
            for &(_, holder) in links.iter().take_while(|link| link.0 == address) {
                found.entry(holder).or_insert_with(|| {
                    waiting.push(holder);
                    mark.clone()
                });
            }
        }
        found
    }
}

/// What a value holds directly, without what can neither change nor hold anything.
fn parts(value: &Value) -> Vec<Value> {
    fn kept<'a>(all: impl IntoIterator<Item = &'a Value>) -> Vec<Value> {
        use Value::{Big, Builtin, Module, Range, Text};
        let is_atom = |it: &Value| {
            it.address() == 0 || matches!(it, Big(_) | Builtin(_) | Module(_) | Range(_) | Text(_))
        };
        all.into_iter().filter(|it| !is_atom(it)).cloned().collect()
    }
    match (value, value.as_object()) {
        (Value::Tuple(items) | Value::Sum(items) | Value::Score(items), _) => kept(items.iter()),
        (Value::List(items), _) => kept(items.borrow().iter()),
        (Value::Deque(deque), _) => kept(&deque.borrow().items),
        (Value::Set(set) | Value::Frozen(set), _) => kept(set.borrow().keys()),
        (Value::Dict(dict), _) => {
            let dict = dict.borrow();
            let factory = if let Flavour::Default(it) = &dict.flavour { Some(it) } else { None };
            kept(dict.entries().flat_map(|entry| [&entry.key, &entry.value]).chain(factory))
        }
        (Value::Function(closure), _) => {
            kept(closure.cells.iter().chain(closure.defaults.iter().map(|(_, value)| value)))
        }
        (Value::Cell(cell), _) => kept([&*cell.borrow()]),
        (_, Some(Object::View(_, dict))) => vec![Value::Dict(dict.clone())],
        (_, Some(Object::Partial(function, arguments, keywords))) => {
            kept(arguments.iter().chain(keywords.iter().map(|(_, value)| value)).chain([function]))
        }
        (_, Some(Object::Key { compare, value })) => kept([compare, value]),
        (_, Some(Object::Cached(cached))) => {
            kept([&cached.function, &Value::Dict(cached.results.clone())])
        }
        _ => Vec::new(),
    }
}

/// The full name of the library function that a callee plainly is.
fn library_name<'a>(callee: &'a Expression, machine: &Machine) -> Option<&'a str> {
    let value = match &*callee.kind {
        Kind::Import(name) => return Some(name),
        Kind::Variable(Variable::Global(global)) => machine.global(*global),
        Kind::Attribute(receiver, name) => {
            let Kind::Variable(Variable::Global(global)) = *receiver.kind else { return None };
            let Value::Module(module) = machine.global(global) else { return None };
            library::find(&format!("{module}.{name}"))?
        }
        _ => return None,
    };
    if let Value::Builtin(builtin) = value { Some(builtin.name) } else { None }
}
