//! Deep copies of values, which can be compared between machines.

use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;
use num_bigint::BigInt;

use crate::error::Result;
use crate::machine::Vm;
use crate::value::dict::{Dict, Flavour};
use crate::value::{Object, Value};

const MOST_DEPTH: usize = 200;

/// Values with equal snapshots behave alike.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Snapshot {
    Int(i64),
    Big(BigInt),
    Text(String),
    /// What kind of value it is, a number that tells more, and its parts. Those of a set are sorted.
    Whole(&'static str, u64, Vec<Snapshot>),
    /// A second reference to the container that was met after so many others.
    Again(usize),
    /// Something that cannot be looked into. It equals no other.
    Unknown(u64),
}

struct Copier<'a> {
    vm: &'a Vm<'a>,
    /// The addresses of the containers so far.
    met: HashMap<usize, usize>,
}

impl Snapshot {
    pub fn of_global(vm: &Vm, global: usize) -> Result<Self> {
        Copier { vm, met: HashMap::new() }.copy(&vm.machine.global(global), 0)
    }

    /// How many values it is made of.
    pub fn size(&self) -> usize {
        match self {
            Self::Whole(.., parts) => 1 + parts.iter().map(Self::size).sum::<usize>(),
            _ => 1,
        }
    }

    /// Whether this is `earlier` with nothing but additions, as a memo or a growing table is.
    pub fn extends(&self, earlier: &Self) -> bool {
        let (Self::Whole(kind, detail, now), Self::Whole(old_kind, old_detail, old)) =
            (self, earlier)
        else {
            return self == earlier;
        };
        let keeps_all = || match *kind {
            "set" => old.iter().all(|item| now.binary_search(item).is_ok()),
            _ => now.iter().zip(old).all(|(new, old)| new.extends(old)),
        };
        let may_grow = !matches!(*kind, "bytes" | "tuple" | "frozenset" | "Sum" | "Score");
        (kind, detail) == (old_kind, old_detail)
            && (now.len() == old.len() || now.len() > old.len() && may_grow)
            && keeps_all()
    }
}

impl Copier<'_> {
    fn copy(&mut self, value: &Value, depth: usize) -> Result<Snapshot> {
        static UNKNOWNS: AtomicU64 = AtomicU64::new(0);
        self.vm.spend(1)?;
        let atom = |name, detail| Snapshot::Whole(name, detail, Vec::new());
        Ok(match value {
            Value::Int(number) => Snapshot::Int(*number),
            Value::Big(number) => Snapshot::Big(BigInt::clone(number)),
            Value::Text(text) => Snapshot::Text(text.as_str().to_owned()),
            Value::Unbound => atom("unbound", 0),
            Value::None | Value::False | Value::True => {
                atom(value.type_name(), value.is_true().into())
            }
            Value::Float(bits) => atom("float", bits.0),
            Value::Builtin(_) | Value::Module(_) => atom("library", value.address() as u64),
            _ if depth > MOST_DEPTH || matches!(value, Value::Iterator(_)) => {
                Snapshot::Unknown(UNKNOWNS.fetch_add(1, Ordering::Relaxed))
            }
            _ if let Some(&order) = self.met.get(&value.address()) => Snapshot::Again(order),
            _ => {
                self.met.insert(value.address(), self.met.len());
                let (detail, parts) = contents(value);
                self.vm.afford(parts.len(), size_of::<Snapshot>())?;
                let copy = |part| crate::stack::with_room(|| self.copy(part, depth + 1));
                let mut parts: Vec<_> = parts.iter().map(copy).collect::<Result<_>>()?;
                if let Value::Set(_) | Value::Frozen(_) = value {
                    parts.sort_unstable();
                }
                Snapshot::Whole(value.type_name(), detail, parts)
            }
        })
    }
}

/// What a [`Snapshot::Whole`] is made of.
fn contents(value: &Value) -> (u64, Vec<Value>) {
    let after = |first: &Value, dict: &Dict| {
        let entries = dict.entries().flat_map(|entry| [&entry.key, &entry.value]);
        [first].into_iter().chain(entries).cloned().collect()
    };
    match (value, value.as_object()) {
        (Value::Tuple(items) | Value::Sum(items) | Value::Score(items), _) => (0, items.to_vec()),
        (Value::Bytes(it), _) => {
            (0, it.borrow().all.iter().map(|&it| Value::Int(it.into())).collect())
        }
        (Value::List(items), _) => (0, items.borrow().to_vec()),
        (Value::Deque(deque), _) => {
            let deque = deque.borrow();
            (deque.limit.map_or(u64::MAX, |it| it as u64), deque.items.iter().cloned().collect())
        }
        (Value::Set(set) | Value::Frozen(set), _) => (0, set.borrow().keys().cloned().collect()),
        (Value::Dict(dict), _) => {
            let dict = dict.borrow();
            let factory = if let Flavour::Default(it) = &dict.flavour { it } else { &Value::None };
            (0, after(factory, &dict))
        }
        (Value::Range(it), _) => (0, vec![it.start.clone(), it.stop.clone(), it.step.clone()]),
        (Value::Function(closure), _) => {
            let defaults = closure.defaults.iter().map(|(_, value)| value);
            (closure.function as u64, closure.cells.iter().chain(defaults).cloned().collect())
        }
        (Value::Cell(cell), _) => (0, vec![cell.borrow().clone()]),
        (_, Some(Object::View(_, dict))) => (0, vec![Value::Dict(dict.clone())]),
        (_, Some(Object::Partial(function, arguments, keywords))) => {
            let named = keywords.iter().flat_map(|(name, it)| [Value::from(&**name), it.clone()]);
            let placed = [function].into_iter().chain(arguments).cloned();
            (arguments.len() as u64, placed.chain(named).collect())
        }
        (_, Some(Object::Key { compare, value })) => (0, vec![compare.clone(), value.clone()]),
        (_, Some(Object::Cached(cached))) if cached.has_mutable_result.get() => {
            (0, after(&cached.function, &cached.results.borrow()))
        }
        // Results that cannot be changed are what the function would give again.
        (_, Some(Object::Cached(cached))) => (0, vec![cached.function.clone()]),
        _ => (0, Vec::new()),
    }
}
