//! Shared values that count their bytes, and that drop without deep recursion.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

pub type Shared<T> = Rc<Heap<T>>;
pub type Mutable<T> = Shared<RefCell<T>>;

/// The reference counts, and the allocator's header.
const OVERHEAD: usize = 32;
const MOST_DROP_DEPTH: usize = 48;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static DROP_DEPTH: Cell<usize> = const { Cell::new(0) };
    static ANY_POSTPONED: Cell<bool> = const { Cell::new(false) };
    static POSTPONED: RefCell<Vec<Box<dyn Any>>> = const { RefCell::new(Vec::new()) };
}

/// The bytes that this thread's values hold.
pub fn live_bytes() -> usize {
    LIVE_BYTES.get()
}

/// Counts towards [`live_bytes`] until it is dropped.
#[derive(Default)]
pub struct Charge(Cell<usize>);

impl Charge {
    #[inline]
    pub fn new(bytes: usize) -> Self {
        let charge = Self::default();
        charge.set(bytes);
        charge
    }

    #[inline]
    pub fn set(&self, bytes: usize) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.0.replace(bytes) + bytes);
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        self.set(0);
    }
}

pub trait Weigh: Default + 'static {
    /// The bytes that it holds outside itself, without those of other values.
    fn weight(&self) -> usize {
        0
    }
}

impl<T: Weigh> Weigh for RefCell<T> {
    #[inline]
    fn weight(&self) -> usize {
        self.borrow().weight()
    }
}

pub struct Heap<T: Weigh> {
    inner: T,
    charge: Charge,
}

impl<T: Weigh> Heap<T> {
    #[inline]
    pub fn new(inner: T) -> Rc<Self> {
        Rc::new(Self { charge: Charge::new(OVERHEAD + size_of::<Self>() + inner.weight()), inner })
    }
}

impl<T: Weigh> Heap<RefCell<T>> {
    #[inline]
    pub fn mutable(inner: T) -> Rc<Self> {
        Self::new(RefCell::new(inner))
    }

    /// `change` must not run rules or look into mutable values, since either could reach this one.
    #[inline]
    pub fn edit<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let mut inner = self.inner.borrow_mut();
        let result = change(&mut inner);
        self.charge.set(OVERHEAD + size_of::<Self>() + inner.weight());
        result
    }
}

impl<T: Weigh> Deref for Heap<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T: Weigh> Drop for Heap<T> {
    #[inline]
    fn drop(&mut self) {
        let depth = DROP_DEPTH.get();
        if depth >= MOST_DROP_DEPTH {
            return postpone(Box::new(std::mem::take(&mut self.inner)));
        }
        DROP_DEPTH.set(depth + 1);
        self.inner = T::default();
        if depth == 0 && ANY_POSTPONED.get() {
            drop_postponed();
        }
        DROP_DEPTH.set(depth);
    }
}

#[cold]
fn postpone(contents: Box<dyn Any>) {
    // Once the thread is ending and the list is gone, leaking is the safe choice.
    let contents = std::mem::ManuallyDrop::new(contents);
    let push = |list: &RefCell<Vec<_>>| {
        list.borrow_mut().push(std::mem::ManuallyDrop::into_inner(contents));
    };
    ANY_POSTPONED.set(POSTPONED.try_with(push).is_ok());
}

#[cold]
fn drop_postponed() {
    while let Ok(Some(contents)) = POSTPONED.try_with(|list| list.borrow_mut().pop()) {
        drop(contents);
    }
    ANY_POSTPONED.set(false);
}
