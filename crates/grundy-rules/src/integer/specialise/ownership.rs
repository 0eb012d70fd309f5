//! Enforces the rule of ownership that the parent module states.

use hashbrown::{HashMap, HashSet};

use super::partial::{Origin, Partial, Slot};
use super::{Result, Specialiser, refuse_because};
use crate::integer::Label;

pub(super) const SHARED: &str = "a list is changed that something else may hold too";

/// Which locals may change their lists.
///
/// Steps are written in the order in which they run, except that a loop comes round again and that
/// branches exclude each other. So a change is safe if the list was made on every path to here, in
/// this round, and has not been shared since. It is also safe if the local never shares a list.
#[derive(Default)]
pub(super) struct Owners {
    /// The locals of the first kind.
    private: Private,
    lists_made: usize,
    /// The locals that rely on being of the second kind.
    changed: HashSet<Slot>,
    shared: HashSet<Slot>,
}

/// For each local, the number of its list and the loop in which that was made.
pub(super) type Private = HashMap<Slot, (usize, Option<Label>)>;

impl Owners {
    pub fn before_branch(&self) -> Private {
        self.private.clone()
    }

    /// Forgets the lists made in a block that may not have run, or not to its end.
    pub fn after_branch(&mut self, before: &Private) {
        self.private.retain(|slot, list| before.get(slot) == Some(list));
    }

    fn share(&mut self, slot: Slot) -> Result {
        self.private.remove(&slot);
        self.shared.insert(slot);
        if self.changed.contains(&slot) { refuse_because(SHARED) } else { Ok(()) }
    }
}

impl<'a> Specialiser<'a> {
    pub(super) fn bind(&mut self, slot: Slot, mut value: Partial<'a>) -> Result {
        if self.options_list == Some(slot) || matches!(value, Partial::Options(_)) {
            return refuse_because("the list of moves is replaced, or gets a second name");
        }
        self.share(&value)?;
        if let Partial::List(_, origin) = &mut value {
            if std::mem::replace(origin, Origin::Local(slot)) == Origin::Fresh {
                self.owners.lists_made += 1;
                self.owners.private.insert(slot, (self.owners.lists_made, self.open_loop));
            } else {
                self.owners.share(slot)?;
            }
        }
        self.frames[slot.0].locals[slot.1] = Some(value);
        Ok(())
    }

    /// Notes that a value, if it is a list, is now held somewhere else too.
    pub(super) fn share(&mut self, value: &Partial<'a>) -> Result {
        match value {
            Partial::List(_, Origin::Local(slot)) => self.owners.share(*slot),
            _ => Ok(()),
        }
    }

    /// Replaces the items of the list that a local holds.
    pub(super) fn change(&mut self, slot: Slot, items: Vec<Partial<'a>>) -> Result {
        let owners = &mut self.owners;
        if owners.private.get(&slot).is_none_or(|(_, made_in)| *made_in != self.open_loop) {
            if owners.shared.contains(&slot) {
                return refuse_because(SHARED);
            }
            owners.changed.insert(slot);
        }
        let list = Partial::List(Partial::elements(items)?, Origin::Local(slot));
        self.frames[slot.0].locals[slot.1] = Some(list);
        Ok(())
    }
}

impl Partial<'_> {
    /// Checks a value that is returned or yielded.
    pub(super) fn leaving_its_call(self) -> Result<Self> {
        match self.reads_later() {
            true => refuse_because("a closure or an iterator leaves the call that made it"),
            false => Ok(self),
        }
    }

    fn reads_later(&self) -> bool {
        match self {
            Self::Iterator(_) => true,
            Self::Function(closure) => {
                closure.parent.is_some() || closure.defaults.iter().any(|(_, it)| it.reads_later())
            }
            Self::Tuple(items) | Self::List(items, _) | Self::Sum(items) => {
                items.iter().any(Self::reads_later)
            }
            Self::Score(_, position) => position.reads_later(),
            _ => false,
        }
    }

    pub(super) fn is_cache_key(&self) -> bool {
        match self {
            Self::None | Self::Int(_) | Self::Bool(_) | Self::Text(_) => true,
            Self::Tuple(items) => items.iter().all(Self::is_cache_key),
            _ => false,
        }
    }
}
