//! The routines that compiled code calls: builtins, methods, and operations that have no name.
//!
//! A routine needs to cover only the usual cases. On the others it bails, and then the
//! interpreter's own builtin is tried, if that is a pure function of plain data.

mod builtins;
mod containers;
mod iterators;
mod numbers;
pub mod operations;
mod texts;

use std::sync::LazyLock;

use hashbrown::HashMap;

use super::runtime::{Bail, Flat, Runtime, require};
use super::step::Fact;
use super::word::{Word, tag};
use crate::library::{Builtin, MODULES, functions};

type Body = fn(&Runtime, &[Word]) -> Flat;

#[derive(Clone)]
pub struct Routine {
    /// As the interpreter has it. A method's is a dot and its own name, whatever the owner.
    pub name: &'static str,
    /// The body gets a word for each of these before its other arguments.
    pub keywords: &'static [&'static str],
    pub body: Body,
    /// Compiled code bails on any other result.
    pub gives: Fact,
    /// What to try after a bail. For a method, each has the type that owns it.
    pub twins: Vec<(Option<&'static str>, &'static Builtin)>,
    /// For a method, the types that have it.
    pub owners: Vec<&'static str>,
}

const fn native(name: &'static str, body: Body) -> Routine {
    Routine { name, keywords: &[], body, gives: Fact::Any, twins: Vec::new(), owners: Vec::new() }
}

impl Routine {
    const fn with(mut self, keywords: &'static [&'static str]) -> Self {
        self.keywords = keywords;
        self
    }

    const fn giving(mut self, tag: u8) -> Self {
        self.gives = Fact::Tag(tag);
        self
    }
}

/// These change no argument, and give none back that can be changed. A name that ends in a dot
/// stands for all that start with it.
const PURE: &str = "abs bin chr divmod float format hex int oct ord pow repr round str \
    str. int. float. math. list.index tuple.index bisect.bisect bisect.bisect_left \
    bisect.bisect_right heapq.nlargest heapq.nsmallest grundy.v2 grundy.factors grundy.zeckendorf \
    grundy.nim_mul";

fn is_pure(name: &str) -> bool {
    PURE.split(' ').any(|pure| name == pure || pure.ends_with('.') && name.starts_with(pure))
}

#[derive(Default)]
struct Library {
    routines: Vec<Routine>,
    places: HashMap<&'static str, usize>,
}

impl Library {
    fn new() -> Self {
        let mut library = Self::default();
        let tables =
            [builtins::TABLE, containers::TABLE, iterators::TABLE, numbers::TABLE, texts::TABLE];
        for routine in tables.into_iter().flatten() {
            *library.entry(routine.name) = routine.clone();
        }
        for builtin in functions() {
            let is_pure = is_pure(builtin.name);
            library.entry(builtin.name).twins.extend(is_pure.then_some((None, builtin)));
            if let Some((owner, _)) = builtin.name.split_once('.')
                && !MODULES.contains(&owner)
            {
                let method = library.entry(&builtin.name[owner.len()..]);
                method.twins.extend(is_pure.then_some((Some(owner), builtin)));
                method.owners.push(owner);
            }
        }
        library
    }

    fn entry(&mut self, name: &'static str) -> &mut Routine {
        let place = *self.places.entry(name).or_insert_with(|| {
            self.routines.push(native(name, |_, _| Err(Bail)));
            self.routines.len() - 1
        });
        &mut self.routines[place]
    }
}

static LIBRARY: LazyLock<Library> = LazyLock::new(Library::new);

#[inline]
pub fn routine(builtin: Word) -> &'static Routine {
    &LIBRARY.routines[builtin.length()]
}

fn named(name: &str) -> Option<Word> {
    LIBRARY.places.get(name).map(|&place| Word::new(tag::BUILTIN, 0, place))
}

pub fn method(name: &str) -> Option<Word> {
    named(&format!(".{name}"))
}

/// `None` for the interpreter's private builtins, some of which share a public one's name.
pub fn of_builtin(builtin: &Builtin) -> Option<Word> {
    functions().find(|&public| std::ptr::eq(public, builtin)).and_then(|it| named(it.name))
}

/// Exactly `N` arguments.
#[inline(always)]
fn exactly<const N: usize>(given: &[Word]) -> Flat<[Word; N]> {
    given.try_into().map_err(|_| Bail)
}

/// From `least` to `N` arguments. The missing ones are unbound.
#[inline(always)]
fn from_least<const N: usize>(least: usize, given: &[Word]) -> Flat<[Word; N]> {
    require((least..=N).contains(&given.len()))?;
    Ok(std::array::from_fn(|index| given.get(index).copied().unwrap_or(Word::UNBOUND)))
}

/// An argument that can be given by position or by name.
fn either(placed: Word, named: Word) -> Flat {
    require(placed.bound().and(named.bound()).is_none()).map(|()| placed.bound().unwrap_or(named))
}

fn none((): ()) -> Word {
    Word::NONE
}
