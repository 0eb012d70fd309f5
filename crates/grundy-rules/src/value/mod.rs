//! Python's values, and what its operators do with them.

pub mod bytes;
pub mod compare;
pub mod dict;
pub mod elementary;
pub mod float;
pub mod format;
pub mod hash;
pub mod heap;
pub mod integer;
pub mod iterate;
pub mod operators;
pub mod range;
pub mod repr;
pub mod set;
pub mod sort;
pub mod subscript;
pub mod text;

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use crate::library::Builtin;
use bytes::Bytes;
use dict::{Dict, Flavour, Part};
use heap::{Heap, Mutable, Shared, Weigh};
use iterate::Iter;
use range::Range;
use set::Set;
use text::Text;

pub type Items = SmallVec<[Value; 4]>;
pub type Keyword = (Rc<str>, Value);

/// Every payload is one word, so that a value travels in two registers.
#[derive(Clone, Default)]
pub enum Value {
    /// What a variable holds before it is assigned. Rules never see it.
    #[default]
    Unbound,
    None,
    False,
    True,
    Int(i64),
    Float(Bits),
    Builtin(&'static Builtin),
    Module(&'static &'static str),
    /// Never fits an `i64`.
    Big(Shared<BigInt>),
    Text(Rc<Text>),
    Bytes(Mutable<Bytes>),
    Tuple(Shared<Items>),
    List(Mutable<Items>),
    Deque(Mutable<Deque>),
    Set(Mutable<Set>),
    Frozen(Mutable<Set>),
    Dict(Mutable<Dict>),
    Range(Shared<Range>),
    Sum(Shared<Items>),
    /// An integer, and a position.
    Score(Shared<Items>),
    Function(Shared<Closure>),
    Iterator(Shared<RefCell<Iter>>),
    Object(Shared<Object>),
    /// A variable that closures share. Rules never see it.
    Cell(Shared<RefCell<Value>>),
}

#[derive(Clone, Copy)]
pub struct Bits(pub u64);

#[derive(Clone, Default)]
pub struct Deque {
    pub items: VecDeque<Value>,
    pub limit: Option<usize>,
    /// Counts changes, which iterators must notice.
    pub version: u64,
}

#[derive(Default)]
pub struct Closure {
    pub function: usize,
    pub cells: Items,
    pub defaults: Vec<(usize, Value)>,
}

/// The rarer values.
#[derive(Default)]
pub enum Object {
    #[default]
    Dropped,
    View(Part, Mutable<Dict>),
    /// A function with its first arguments. A bound method is one.
    Partial(Value, Items, Vec<Keyword>),
    /// What `cmp_to_key` makes of a value.
    Key {
        compare: Value,
        value: Value,
    },
    Cached(Cached),
}

pub struct Cached {
    pub function: Value,
    pub results: Mutable<Dict>,
    pub limit: Option<usize>,
    pub typed: bool,
    /// Whether it has ever kept a result that can be changed.
    pub has_mutable_result: Cell<bool>,
}

impl Value {
    #[inline]
    pub fn tuple(items: Items) -> Self {
        Self::Tuple(Heap::new(items))
    }

    pub fn pair(first: Self, second: Self) -> Self {
        let mut items = Items::new();
        items.push(first);
        items.push(second);
        Self::tuple(items)
    }

    #[inline]
    pub fn list(items: Items) -> Self {
        Self::List(Heap::mutable(items))
    }

    pub fn object(object: Object) -> Self {
        Self::Object(Heap::new(object))
    }

    pub fn partial(function: Self, arguments: &[Self]) -> Self {
        Self::object(Object::Partial(function, copied(arguments), Vec::new()))
    }

    /// Whether it owns nothing.
    #[inline(always)]
    fn is_plain(&self) -> bool {
        use Value::*;
        matches!(self, Unbound | None | False | True | Int(_) | Float(_) | Builtin(_) | Module(_))
    }

    /// Assigns, without the call that dropping the old value would cost.
    #[inline(always)]
    pub fn set(&mut self, value: Self) {
        let old = std::mem::replace(self, value);
        if old.is_plain() {
            std::mem::forget(old);
        }
    }

    /// Clones, without a call for small integers.
    #[inline(always)]
    pub fn copy(&self) -> Self {
        if let Self::Int(number) = self { Self::Int(*number) } else { self.clone() }
    }

    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Its value, if it is a bool or an integer that fits.
    #[inline]
    pub fn small(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::False => Some(0),
            Self::True => Some(1),
            _ => None,
        }
    }

    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Big(_) | Self::False | Self::True)
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || matches!(self, Self::Float(_))
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The function under any caches.
    pub fn uncached(&self) -> &Self {
        let mut value = self;
        while let Some(Object::Cached(cached)) = value.as_object() {
            value = &cached.function;
        }
        value
    }

    #[inline]
    pub fn is_true(&self) -> bool {
        match self {
            Self::True => true,
            Self::False => false,
            Self::Int(number) => *number != 0,
            _ => self.is_filled(),
        }
    }

    fn is_filled(&self) -> bool {
        match self {
            Self::None | Self::Unbound => false,
            Self::Float(number) => number.get() != 0.0,
            Self::Range(range) => !range.is_empty(),
            _ => self.length() != Some(0),
        }
    }

    /// None if it has no length, or one too large.
    #[inline]
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Tuple(items) => Some(items.len()),
            Self::List(items) => Some(items.borrow().len()),
            Self::Text(text) => Some(text.length()),
            Self::Bytes(bytes) => Some(bytes.borrow().all.len()),
            Self::Deque(deque) => Some(deque.borrow().items.len()),
            Self::Set(set) | Self::Frozen(set) => Some(set.borrow().len()),
            Self::Dict(dict) => Some(dict.borrow().len()),
            Self::Range(range) => range.length().to_isize().map(isize::unsigned_abs),
            _ => match self.as_object()? {
                Object::View(_, dict) => Some(dict.borrow().len()),
                _ => None,
            },
        }
    }

    /// Where it lives, or 0 for a value that owns nothing.
    pub fn address(&self) -> usize {
        match self {
            Self::Builtin(builtin) => std::ptr::from_ref(*builtin).addr(),
            Self::Module(name) => std::ptr::from_ref(*name).addr(),
            Self::Big(it) => Rc::as_ptr(it).addr(),
            Self::Text(it) => Rc::as_ptr(it).addr(),
            Self::Tuple(it) | Self::Sum(it) | Self::Score(it) => Rc::as_ptr(it).addr(),
            Self::List(it) => Rc::as_ptr(it).addr(),
            Self::Bytes(it) => Rc::as_ptr(it).addr(),
            Self::Deque(it) => Rc::as_ptr(it).addr(),
            Self::Set(it) | Self::Frozen(it) => Rc::as_ptr(it).addr(),
            Self::Dict(it) => Rc::as_ptr(it).addr(),
            Self::Range(it) => Rc::as_ptr(it).addr(),
            Self::Function(it) => Rc::as_ptr(it).addr(),
            Self::Iterator(it) => Rc::as_ptr(it).addr(),
            Self::Object(it) => Rc::as_ptr(it).addr(),
            Self::Cell(it) => Rc::as_ptr(it).addr(),
            _ => 0,
        }
    }

    #[inline]
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Unbound | Self::None => "NoneType",
            Self::False | Self::True => "bool",
            Self::Int(_) | Self::Big(_) => "int",
            Self::Float(_) => "float",
            Self::Builtin(_) => "builtin_function_or_method",
            Self::Module(_) => "module",
            Self::Text(_) => "str",
            Self::Bytes(bytes) if bytes.borrow().is_mutable => "bytearray",
            Self::Bytes(_) => "bytes",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Deque(_) => "deque",
            Self::Set(_) => "set",
            Self::Frozen(_) => "frozenset",
            Self::Dict(dict) => match dict.borrow().flavour {
                Flavour::Plain => "dict",
                Flavour::Counter => "Counter",
                Flavour::Default(_) => "defaultdict",
            },
            Self::Range(_) => "range",
            Self::Sum(_) => "Sum",
            Self::Score(_) => "Score",
            Self::Function(_) => "function",
            Self::Iterator(_) => "generator",
            Self::Cell(_) => "cell",
            Self::Object(object) => match &***object {
                Object::View(Part::Keys, _) => "dict_keys",
                Object::View(Part::Values, _) => "dict_values",
                Object::View(Part::Items, _) => "dict_items",
                Object::Key { .. } => "functools.KeyWrapper",
                Object::Cached(_) => "_lru_cache_wrapper",
                Object::Partial(..) | Object::Dropped => "functools.partial",
            },
        }
    }
}

#[inline]
pub fn copied(values: &[Value]) -> Items {
    let mut items = Items::with_capacity(values.len());
    items.extend(values.iter().map(Value::copy));
    items
}

impl Bits {
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::True } else { Self::False }
    }
}

impl From<usize> for Value {
    #[inline]
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(Bits(number.to_bits()))
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        number.to_i64().map_or_else(|| Self::Big(Heap::new(number)), Self::Int)
    }
}

impl From<Set> for Value {
    fn from(set: Set) -> Self {
        Self::Set(Heap::mutable(set))
    }
}

impl From<Dict> for Value {
    fn from(dict: Dict) -> Self {
        Self::Dict(Heap::mutable(dict))
    }
}

impl Weigh for Items {
    #[inline]
    fn weight(&self) -> usize {
        self.capacity() * size_of::<Value>()
    }
}

impl Weigh for Deque {
    fn weight(&self) -> usize {
        self.items.capacity() * size_of::<Value>()
    }
}

impl Weigh for BigInt {
    fn weight(&self) -> usize {
        (self.bits() / 8) as usize
    }
}

impl Weigh for Closure {
    fn weight(&self) -> usize {
        self.cells.weight() + size_of_val(&*self.defaults)
    }
}

impl Weigh for Object {
    fn weight(&self) -> usize {
        match self {
            Self::Partial(_, values, keywords) => values.weight() + size_of_val(&**keywords),
            _ => 0,
        }
    }
}

impl Weigh for Value {}
