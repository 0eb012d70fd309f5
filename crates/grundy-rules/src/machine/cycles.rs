//! Frees inner functions that refer to themselves, which counting references cannot.
//!
//! A recursive helper inside `moves` would otherwise leak once for each position. This is trial
//! deletion: a value is live if it has more references than the suspects account for, or if a
//! live one refers to it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use hashbrown::HashMap;

use crate::value::heap::{Charge, Heap, Shared};
use crate::value::{Object, Value};

const BYTES_PER_SUSPECT: usize = 200;

#[derive(Default)]
pub struct Cycles {
    /// Cells that have held a function.
    suspects: Vec<Weak<Heap<RefCell<Value>>>>,
    next_collection: usize,
    /// For the tables of the next collection.
    charge: Charge,
}

impl Cycles {
    pub fn suspect(&mut self, cell: &Shared<RefCell<Value>>) {
        self.suspects.push(Rc::downgrade(cell));
        if self.suspects.len() > self.next_collection {
            self.collect();
        }
        self.charge.set(self.suspects.len() * BYTES_PER_SUSPECT);
    }

    pub fn collect(&mut self) {
        // Each value that the suspects reach, and how many of those refer to it.
        let mut reached: HashMap<usize, (Value, usize)> = HashMap::new();
        self.suspects.sort_unstable_by_key(Weak::as_ptr);
        self.suspects.dedup_by_key(|cell| cell.as_ptr());
        let cells = self.suspects.iter().filter_map(Weak::upgrade);
        let mut todo: Vec<_> = cells.map(|cell| (Value::Cell(cell), 0)).collect();
        while let Some((value, references)) = todo.pop() {
            let entry = reached.entry(value.address()).or_insert_with(|| {
                todo.extend(links(&value).into_iter().map(|link| (link, 1)));
                (value, 0)
            });
            entry.1 += references;
        }
        // The map itself holds one reference.
        let held = reached.iter().filter(|(_, (value, inner))| references(value) > Some(inner + 1));
        let mut live: Vec<_> = held.map(|(&address, _)| address).collect();
        let reach = reached.len();
        while let Some(address) = live.pop() {
            if let Some((value, _)) = reached.remove(&address) {
                live.extend(links(&value).iter().map(Value::address));
            }
        }
        let survivors = reach - reached.len();
        for (value, _) in reached.into_values() {
            if let Value::Cell(cell) = value {
                cell.take();
            }
        }
        self.suspects.retain(|cell| cell.strong_count() > 0);
        self.charge.set(self.suspects.len() * BYTES_PER_SUSPECT);
        self.next_collection = 2 * survivors + 64;
    }
}

/// None for the kinds of value that are not followed.
fn references(value: &Value) -> Option<usize> {
    match value {
        Value::Cell(cell) => Some(Rc::strong_count(cell)),
        Value::Function(closure) => Some(Rc::strong_count(closure)),
        Value::Object(object) => Some(Rc::strong_count(object)),
        _ => None,
    }
}

fn links(value: &Value) -> Vec<Value> {
    let mut links = match (value, value.as_object()) {
        (Value::Cell(cell), _) => vec![cell.borrow().clone()],
        (Value::Function(closure), _) => closure.cells.to_vec(),
        (_, Some(Object::Cached(cached))) => vec![cached.function.clone()],
        _ => Vec::new(),
    };
    links.retain(|link| references(link).is_some());
    links
}
