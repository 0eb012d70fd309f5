//! Iterators. Each step counts against the limits.

use std::cell::RefCell;

use super::dict::{Dict, Part};
use super::heap::{Charge, Heap, Mutable, Shared, Weigh};
use super::range::Range;
use super::{Items, Object, Value, compare, operators};
use crate::error::{Result, raise};
use crate::ir::{Operator, Span};
use crate::machine::{Frame, Vm};

type Step = dyn FnMut(&Vm) -> Result<Option<Value>>;

#[derive(Default)]
pub enum Iter {
    #[default]
    Done,
    Range {
        next: i64,
        step: i64,
        left: i64,
    },
    Tuple(Shared<Items>, usize),
    List(Mutable<Items>, usize),
    Shared(Shared<RefCell<Iter>>),
    Generator(Frame),
    Custom(Box<Step>),
}

impl Iter {
    #[inline]
    pub fn new(iterable: &Value) -> Result<Self> {
        Ok(match iterable {
            Value::Tuple(items) => Self::Tuple(items.clone(), 0),
            Value::List(items) => Self::List(items.clone(), 0),
            Value::Iterator(shared) => Self::Shared(shared.clone()),
            Value::Range(range) => Self::of_range(range),
            _ => return Self::of_other(iterable),
        })
    }

    pub fn custom(step: impl FnMut(&Vm) -> Result<Option<Value>> + 'static) -> Self {
        Self::Custom(Box::new(step))
    }

    pub fn of_range(range: &Range) -> Self {
        if let Some((next, step, left)) = range.small() {
            return Self::Range { next, step, left };
        }
        let (mut next, stop, step) = (range.start.clone(), range.stop.clone(), range.step.clone());
        let ascends = range.ascends();
        Self::custom(move |vm| {
            let (low, high) = if ascends { (&next, &stop) } else { (&stop, &next) };
            if !compare::less(vm, low, high)? {
                return Ok(None);
            }
            let after = operators::binary(vm, Operator::Add, &next, &step)?;
            Ok(Some(std::mem::replace(&mut next, after)))
        })
    }

    pub fn of_dict(dict: &Mutable<Dict>, part: Part, backwards: bool) -> Self {
        let (version, length) = (dict.borrow().version, dict.borrow().len());
        let (dict, mut cursor) = (dict.clone(), 0);
        Self::custom(move |_| {
            let dict = dict.borrow();
            if dict.len() != length {
                raise!(RuntimeError, "dictionary changed size during iteration");
            } else if dict.version != version {
                raise!(RuntimeError, "dictionary keys changed during iteration");
            }
            Ok(dict.next_entry(&mut cursor, backwards).map(|entry| entry.part(part)))
        })
    }

    fn of_other(iterable: &Value) -> Result<Self> {
        let mut cursor = 0;
        Ok(match iterable.clone() {
            Value::Text(text) => Self::custom(move |_| {
                let character = text.as_str()[cursor..].chars().next();
                cursor += character.map_or(0, char::len_utf8);
                Ok(character.map(Value::from))
            }),
            Value::Bytes(bytes) => Self::custom(move |_| {
                cursor += 1;
                Ok(bytes.borrow().all.get(cursor - 1).map(|&byte| Value::Int(byte.into())))
            }),
            Value::Set(set) | Value::Frozen(set) => {
                let length = set.borrow().len();
                Self::custom(move |vm| {
                    if set.borrow().len() != length {
                        raise!(RuntimeError, "Set changed size during iteration");
                    }
                    set.borrow().next_key(vm, &mut cursor)
                })
            }
            Value::Deque(deque) => {
                let version = deque.borrow().version;
                Self::custom(move |_| {
                    if deque.borrow().version != version {
                        raise!(RuntimeError, "deque mutated during iteration");
                    }
                    cursor += 1;
                    Ok(deque.borrow().items.get(cursor - 1).cloned())
                })
            }
            Value::Dict(dict) => Self::of_dict(&dict, Part::Keys, false),
            _ => match iterable.as_object() {
                Some(Object::View(part, dict)) => Self::of_dict(dict, *part, false),
                _ => raise!(TypeError, "'{}' object is not iterable", iterable.type_name()),
            },
        })
    }

    #[inline]
    pub fn next(&mut self, vm: &Vm) -> Result<Option<Value>> {
        vm.spend(1)?;
        let item = match self {
            Self::Done | Self::Range { left: 0, .. } => return Ok(None),
            Self::Range { next, step, left } => {
                let item = Value::Int(*next);
                (*next, *left) = (next.wrapping_add(*step), *left - 1);
                return Ok(Some(item));
            }
            Self::Tuple(items, index) => {
                *index += 1;
                items.get(*index - 1).map(Value::copy)
            }
            Self::List(items, index) => {
                *index += 1;
                items.borrow().get(*index - 1).map(Value::copy)
            }
            Self::Shared(shared) => return advance(vm, shared),
            Self::Generator(frame) => frame.resume(vm)?,
            Self::Custom(step) => step(vm)?,
        };
        if item.is_none() {
            *self = Self::Done;
        }
        Ok(item)
    }

    /// Where a generator last yielded.
    pub fn place(&self, vm: &Vm) -> Option<Span> {
        if let Self::Generator(frame) = self { frame.place(vm) } else { None }
    }

    #[inline]
    pub fn each(mut self, vm: &Vm, mut visit: impl FnMut(Value) -> Result<()>) -> Result<()> {
        while let Some(item) = self.next(vm)? {
            visit(item)?;
        }
        Ok(())
    }
}

pub fn advance(vm: &Vm, iterator: &RefCell<Iter>) -> Result<Option<Value>> {
    let Ok(mut iterator) = iterator.try_borrow_mut() else {
        raise!(ValueError, "generator already executing");
    };
    vm.nested(|| iterator.next(vm))
}

/// The elements of `iterable`.
pub fn collect(vm: &Vm, iterable: &Value) -> Result<Items> {
    let copy = |items: &[Value]| {
        vm.afford(items.len(), size_of::<Value>())?;
        Ok(super::copied(items))
    };
    match iterable {
        Value::Tuple(items) => return copy(items),
        Value::List(items) => return copy(&items.borrow()),
        Value::Range(range) => {
            range.pay(vm)?;
            vm.afford(iterable.length().unwrap_or(usize::MAX), size_of::<Value>())?
        }
        _ => {}
    }
    let (mut items, charge) = (Items::new(), Charge::default());
    Iter::new(iterable)?.each(vm, |item| {
        items.push(item);
        charge.set(items.weight());
        Ok(())
    })?;
    Ok(items)
}

impl From<Iter> for Value {
    fn from(iterator: Iter) -> Self {
        match iterator {
            Iter::Shared(shared) => Self::Iterator(shared),
            _ => Self::Iterator(Heap::mutable(iterator)),
        }
    }
}

impl Weigh for Iter {
    fn weight(&self) -> usize {
        if let Self::Custom(step) = self { size_of_val(&**step) } else { 0 }
    }
}
