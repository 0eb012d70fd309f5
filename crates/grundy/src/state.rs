//! A position of some game, with its type erased so that one sum can hold any games.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use grundy_core::Flow;
use smallvec::SmallVec;

/// Only the ruleset that made a state knows what is inside.
#[derive(Clone)]
pub(crate) struct State(Arc<dyn Erased>);

/// Receives the components that each move leaves.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(&[State]) -> Flow;

trait Erased: Any + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
    fn feed(&self, hasher: &mut dyn Hasher);
}

impl<T: Any + Eq + Hash + Send + Sync> Erased for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn feed(&self, mut hasher: &mut dyn Hasher) {
        self.hash(&mut hasher);
    }
}

impl State {
    pub fn new<T: Any + Eq + Hash + Send + Sync>(position: T) -> Self {
        Self(Arc::new(position))
    }

    pub fn get<T: Any>(&self) -> &T {
        (&*self.0 as &dyn Any).downcast_ref().expect("a ruleset is only given its own states")
    }
}

impl PartialEq for State {
    fn eq(&self, other: &Self) -> bool {
        Erased::equals(&*self.0, &*other.0)
    }
}

impl Eq for State {}

impl Hash for State {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        Erased::feed(&*self.0, hasher);
    }
}

/// Lets a typed game feed a visitor of states.
pub(crate) fn typed<'a, T: Any + Clone + Eq + Hash + Send + Sync>(
    visit: Visit<'a>,
) -> impl FnMut(&[T]) -> Flow + 'a {
    |parts| visit(&parts.iter().cloned().map(State::new).collect::<SmallVec<[State; 2]>>())
}
