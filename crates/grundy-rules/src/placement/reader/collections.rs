//! Tuples, lists, strings and sets, each of whose entries is there under a condition.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::term::{Guarded, Term};
use super::{ALWAYS, Condition, NEVER, Reader, Result, UNFOLLOWED, refuse};
use crate::ir::Operator;
use crate::value::dict::{self, Flavour};
use crate::value::iterate::collect;
use crate::value::subscript::{self, Picks};
use crate::value::{Value, integer};

pub const CHANGES_OUTSIDE: &str = "the rules change a table that outlives the call";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tuple,
    List,
    /// Each entry is one letter.
    Text,
    Set,
    Frozen,
    Range,
}

/// How far the entries are Python's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Exact,
    /// They may come in another order.
    Shuffled,
    /// Besides, Python may have fewer copies of equal ones.
    Repeated,
}

pub struct Collection {
    pub kind: Kind,
    pub born: usize,
    /// The guard under which it was made. No other position has it.
    home: Condition,
    pub order: Cell<Order>,
    /// Whether a copy may stand for it somewhere, so that it must not change.
    is_frozen: Cell<bool>,
    pub open_loops: Cell<usize>,
    pub entries: RefCell<Guarded>,
}

/// The entries that can be there under the guard. Those that must be have the condition `ALWAYS`.
pub struct Contents {
    pub kind: Kind,
    pub order: Order,
    pub entries: Guarded,
}

impl Kind {
    pub fn of(term: &Term) -> Option<Self> {
        Some(match term {
            Term::Collection(collection) => collection.kind,
            Term::Known(Value::Tuple(_)) => Self::Tuple,
            Term::Known(Value::List(_)) => Self::List,
            Term::Known(Value::Text(_)) => Self::Text,
            Term::Known(Value::Set(_)) => Self::Set,
            Term::Known(Value::Frozen(_)) => Self::Frozen,
            Term::Known(Value::Range(_)) => Self::Range,
            _ => return None,
        })
    }

    pub fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::Frozen)
    }

    pub fn is_sequence(self) -> bool {
        matches!(self, Self::Tuple | Self::List | Self::Text)
    }
}

impl Contents {
    pub fn is_fixed(&self) -> bool {
        self.order == Order::Exact && self.entries.iter().all(|(condition, _)| *condition == ALWAYS)
    }
}

pub fn always(items: impl IntoIterator<Item = Term>) -> Guarded {
    items.into_iter().map(|item| (ALWAYS, item)).collect()
}

impl Term {
    /// Forbids any later change to it, and to all that it holds.
    pub fn freeze(&self) {
        match self {
            Self::Collection(collection) if !collection.is_frozen.replace(true) => {
                let entries = collection.entries.borrow();
                crate::stack::with_room(|| entries.iter().for_each(|(_, item)| item.freeze()));
            }
            Self::Either(cases) => cases.iter().for_each(|(_, term)| term.freeze()),
            _ => {}
        }
    }
}

impl Reader<'_> {
    /// The entries of a set must differ, unless the order says that they may repeat.
    pub fn collection(&mut self, kind: Kind, order: Order, entries: Guarded) -> Term {
        Term::Collection(self.new_collection(kind, order, entries))
    }

    pub fn new_collection(&mut self, kind: Kind, order: Order, entries: Guarded) -> Rc<Collection> {
        let order = if kind.is_set() { order.max(Order::Shuffled) } else { order }.into();
        let (born, home, entries) = (self.tick(), self.guard, entries.into());
        Rc::new(Collection {
            kind,
            born,
            home,
            order,
            is_frozen: false.into(),
            open_loops: 0.into(),
            entries,
        })
    }

    pub fn tuple(&mut self, items: Vec<Term>) -> Term {
        let known =
            |item: &Term| if let Term::Known(value) = item { Some(value.clone()) } else { None };
        match items.iter().map(known).collect() {
            Some(values) => Term::Known(Value::tuple(values)),
            None => self.collection(Kind::Tuple, Order::Exact, always(items)),
        }
    }

    pub fn contents(&mut self, term: &Term) -> Result<Contents> {
        let Some(kind) = Kind::of(term) else { return refuse(UNFOLLOWED) };
        let (order, entries) = match term {
            Term::Collection(collection) => {
                self.note_read(collection.born, collection.born)?;
                let mut entries = collection.entries.borrow().clone();
                entries.retain_mut(|(condition, _)| {
                    *condition = self.simplified(*condition);
                    *condition != NEVER
                });
                (collection.order.get(), entries)
            }
            Term::Known(value) => {
                let items = collect(self.vm, value)?.into_iter().map(Term::shared);
                (Order::Exact, always(items.collect::<Result<Vec<_>>>()?))
            }
            _ => return refuse(UNFOLLOWED),
        };
        self.spend(entries.len() / 2)?;
        Ok(Contents { kind, order, entries })
    }

    /// The items of anything iterable, which must be equally many in every position.
    pub fn items(&mut self, term: &Term) -> Result<Vec<Term>> {
        let contents = self.gathered(term)?;
        match contents.is_fixed() {
            true => Ok(contents.entries.into_iter().map(|(_, item)| item).collect()),
            false => refuse("the length or the order of this depends on the position"),
        }
    }

    /// The collection, if the rules may change it as `operator` says. See [`Self::note_change`].
    pub fn changing<'t>(
        &mut self,
        term: &'t Term,
        operator: Option<Operator>,
    ) -> Result<&'t Rc<Collection>> {
        match term {
            Term::Collection(it)
                if matches!(it.kind, Kind::List | Kind::Set) && !it.is_frozen.get() =>
            {
                self.note_change(it, operator)?;
                Ok(it)
            }
            Term::Known(_) => refuse(CHANGES_OUTSIDE),
            _ => refuse(UNFOLLOWED),
        }
    }

    /// The guard, as far as the collection can tell.
    pub fn guard_in(&self, collection: &Collection) -> Condition {
        if self.guard == collection.home { ALWAYS } else { self.guard }
    }

    pub fn append(&mut self, list: &Term, item: Term) -> Result {
        let list = self.changing(list, Some(Operator::Add))?;
        list.entries.borrow_mut().push((self.guard_in(list), item));
        self.spend(1)
    }

    /// Gives a list other entries, in all the positions that have it. No loop may be running over it.
    pub fn rewrite(&mut self, list: &Term, order: Order, entries: Guarded) -> Result {
        let list = self.changing(list, None)?;
        if self.guard != list.home || list.open_loops.get() > 0 {
            return refuse(UNFOLLOWED);
        }
        list.order.set(order);
        list.entries.replace(entries);
        Ok(())
    }

    /// Where the item at `index` is among the entries, if that is the same in every position.
    fn entry_at(&mut self, collection: &Collection, index: &Value) -> Result<usize> {
        let (index, entries) = (integer::clamped(index)?, collection.entries.borrow());
        let mut skipped = if index < 0 { !index } else { index };
        self.spend((skipped as usize).min(entries.len()) / 16)?;
        let is_ordered = collection.order.get() == Order::Exact;
        for step in (0..entries.len()).filter(|_| is_ordered) {
            let at = if index < 0 { entries.len() - 1 - step } else { step };
            match self.decided(entries[at].0) {
                Some(true) if skipped == 0 => return Ok(at),
                Some(is_there) => skipped -= i64::from(is_there),
                None => break,
            }
        }
        refuse("the length or the order of this depends on the position")
    }

    pub fn item(&mut self, container: &Term, index: &Term) -> Result<Term> {
        match (container, index) {
            (Term::Either(cases), _) => self.across(cases, |this, it| this.item(it, index)),
            (Term::Known(container), Term::Known(index)) => {
                if let Value::Dict(table) = container
                    && matches!(table.borrow().flavour, Flavour::Default(_))
                    && dict::lookup(self.vm, table, index)?.is_none()
                {
                    return refuse(CHANGES_OUTSIDE);
                }
                Term::shared(subscript::item(self.vm, container, index)?)
            }
            (Term::Collection(collection), Term::Known(index)) => {
                self.note_read(collection.born, collection.born)?;
                let at = self.entry_at(collection, index)?;
                Ok(collection.entries.borrow()[at].1.clone())
            }
            (_, Term::Known(_)) => refuse(UNFOLLOWED),
            _ => self.by_cases(std::slice::from_ref(index), |this, index| {
                this.item(container, &Term::Known(index[0].clone()))
            }),
        }
    }

    pub fn set_item(&mut self, container: &Term, index: &Term, item: Term) -> Result {
        if let Term::Either(cases) = container {
            let set = |this: &mut Self, it: &Term| this.set_item(it, index, item.clone());
            return self.across(cases, |this, it| set(this, it).map(|()| Term::NONE)).map(drop);
        }
        let list = self.changing(container, None)?;
        let set = |this: &mut Self, index: &[Value]| {
            let at = this.entry_at(list, &index[0])?;
            let (guard, old) = (this.guard_in(list), list.entries.borrow()[at].1.clone());
            let new = this.merged(vec![(guard, item.clone()), (!guard, old)])?;
            list.entries.borrow_mut()[at].1 = new;
            Ok(Term::NONE)
        };
        self.by_cases(std::slice::from_ref(index), set).map(drop)
    }

    pub fn slice(&mut self, sequence: &Term, bounds: &[Term]) -> Result<Term> {
        if let Term::Either(cases) = sequence {
            return self.across(cases, |this, it| this.slice(it, bounds));
        }
        self.by_cases(bounds, |this, bounds| {
            let bounds = [&bounds[0], &bounds[1], &bounds[2]];
            if let Term::Known(value) = sequence {
                return this.adopted(subscript::slice(this.vm, value, bounds)?);
            }
            let Some(kind) = Kind::of(sequence).filter(|kind| kind.is_sequence()) else {
                return refuse(UNFOLLOWED);
            };
            let items = this.items(sequence)?;
            let picked = Picks::new(bounds, items.len())?.offsets().map(|at| items[at].clone());
            Ok(this.collection(kind, Order::Exact, always(picked)))
        })
    }

    /// `list[start:stop] = items`, where the length stays as it is.
    pub fn set_slice(&mut self, list: &Term, bounds: &[Term], items: &Term) -> Result {
        let (length, items) = (self.items(list)?.len(), self.items(items)?);
        let bounds: Vec<_> = bounds.iter().map(|it| self.known(it)).collect::<Result<_>>()?;
        let offsets =
            Vec::from_iter(Picks::new([&bounds[0], &bounds[1], &bounds[2]], length)?.offsets());
        if offsets.len() != items.len() {
            return refuse(UNFOLLOWED);
        }
        let mut each = offsets.into_iter().zip(items);
        each.try_for_each(|(at, item)| self.set_item(list, &Term::Known(at.into()), item))
    }

    pub fn length(&mut self, term: &Term) -> Result<Term> {
        match self.contents(term)? {
            Contents { order: Order::Repeated, .. } => refuse(UNFOLLOWED),
            Contents { entries, .. } => Ok(self.count(entries.iter().map(|(it, _)| *it))),
        }
    }
}
