//! The collection that `moves` returns. It is never built: each element is yielded at once.

use std::cell::Cell;

use super::ownership::SHARED;
use super::partial::{Closure, Origin, Partial, Slot, Source};
use super::statements::{Consumer, Scope};
use super::{Result, Specialiser, refuse_because};
use crate::integer::Step;
use crate::ir::{Container, Expression, Kind, Operator, Variable};

const MISMATCH: &str = "Python may not allow this on such a collection of moves";

/// What Python would have built. A new collection is one that nothing else holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Collection {
    NewList,
    List,
    NewSet,
    Set,
    Tuple,
    /// Any of those, or a range.
    Other,
    /// It may be an iterator.
    Lazy,
}

/// What is asked of the options anywhere in `moves`, and whether any is of a type that refuses.
#[derive(Default)]
pub(super) struct Demands {
    hashes: bool,
    sorts: bool,
    has_list: bool,
    has_sum: bool,
}

impl Demands {
    pub fn note(&mut self, option: &Partial) {
        self.has_list |= matches!(option, Partial::List(..));
        self.has_sum |= matches!(option, Partial::Sum(_) | Partial::Score(..));
    }

    pub fn check(&self) -> Result {
        let fails = self.hashes && self.has_list || self.sorts && (self.has_list || self.has_sum);
        if fails {
            refuse_because("a list, a Sum or a Score may be among moves that are hashed or sorted")
        } else {
            Ok(())
        }
    }
}

impl Collection {
    fn of(iterable: &Partial) -> Self {
        match iterable {
            Partial::List(_, Origin::Fresh) => Self::NewList,
            Partial::List(..) => Self::List,
            Partial::Set(_) => Self::Set,
            Partial::Tuple(_) => Self::Tuple,
            Partial::Iterator(_) => Self::Lazy,
            _ => Self::Other,
        }
    }

    fn shared(self) -> Self {
        match self {
            Self::NewList => Self::List,
            Self::NewSet => Self::Set,
            other => other,
        }
    }

    /// What a cache hands out.
    pub fn cached(self) -> Result<Self> {
        if self == Self::Lazy { refuse_because(super::calls::SPENT) } else { Ok(self.shared()) }
    }

    fn either(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Lazy, _) | (_, Self::Lazy) => Self::Lazy,
            _ if self.shared() == other.shared() => self.shared(),
            _ => Self::Other,
        }
    }

    fn joined(self, operator: Operator, other: Self) -> Result<Self> {
        match (operator, self.shared(), other.shared()) {
            (Operator::Add, Self::List, Self::List) => Ok(Self::NewList),
            // A set that is not new may be frozen, and then so is the union.
            (Operator::Add, Self::Tuple, Self::Tuple) | (Operator::Or, Self::Set, Self::Set) => {
                Ok(self)
            }
            _ => refuse_because(MISMATCH),
        }
    }
}

impl<'a> Specialiser<'a> {
    /// What `list(...)` or one of its kin makes, and of what. It changes neither the options nor
    /// their values.
    fn unwrapped(
        &mut self,
        expression: &'a Expression,
        frame: usize,
    ) -> Option<(Collection, Option<&'a Expression>)> {
        let Kind::Call(callee, arguments, keywords) = &*expression.kind else { return None };
        let Kind::Variable(global @ Variable::Global(_)) = *callee.kind else { return None };
        let Partial::Builtin(name) = self.variable(global, frame).ok()? else { return None };
        let collection = match (name.as_str(), arguments.len(), keywords.len()) {
            ("list", 0 | 1, 0) | ("sorted", 1, 0) => Collection::NewList,
            ("set", 0 | 1, 0) => Collection::NewSet,
            ("tuple", 0 | 1, 0) => Collection::Tuple,
            _ => return None,
        };
        self.demands.hashes |= name == "set";
        self.demands.sorts |= name == "sorted";
        Some((collection, arguments.first()))
    }

    /// The local that `return value` returns, perhaps as another kind of collection.
    pub(super) fn named_list(&mut self, value: &'a Expression, frame: usize) -> Option<usize> {
        match (self.unwrapped(value, frame), &*value.kind) {
            (Some((_, Some(inner))), _) => self.named_list(inner, frame),
            (_, Kind::Variable(Variable::Local(local)))
                if *local >= self.function_of(frame).positional =>
            {
                Some(*local)
            }
            _ => None,
        }
    }

    /// `options = [...]`, for the list that `moves` returns.
    pub(super) fn start_options(
        &mut self,
        (frame, local): Slot,
        value: &'a Expression,
        on_yield: Consumer<'_, 'a>,
    ) -> Result {
        let has_begun = self.options_list.replace((frame, local)).is_some();
        if self.branch_depth > 0 || !self.edges.is_empty() || has_begun {
            return refuse_because("the list of moves is begun twice, or in a branch or a loop");
        }
        let collection = self.options_in(value, frame, on_yield)?;
        if collection == Collection::Lazy {
            return refuse_because("the moves are an iterator, which runs only later");
        }
        self.frames[frame].locals[local] = Some(Partial::Options(collection));
        Ok(())
    }

    /// `options.method(argument)`.
    pub(super) fn add_options(
        &mut self,
        (collection, method): (Collection, &str),
        argument: &'a Expression,
        frame: usize,
        on_yield: Consumer<'_, 'a>,
    ) -> Result {
        match (collection, method) {
            (Collection::NewList, "extend") | (Collection::NewSet, "update") => {
                self.options_in(argument, frame, on_yield).map(drop)
            }
            (Collection::NewList, "append") | (Collection::NewSet, "add") => {
                let option = self.expression(argument, frame)?;
                self.share(&option)?;
                on_yield(self, option)
            }
            (Collection::List | Collection::Set, _) => refuse_because(SHARED),
            _ => refuse_because("the list of moves is changed other than by adding to it"),
        }
    }

    /// `options += more` or `options |= more`.
    pub(super) fn update_options(
        &mut self,
        (collection, operator): (Collection, Operator),
        more: &'a Expression,
        frame: usize,
        on_yield: Consumer<'_, 'a>,
    ) -> Result {
        let more = self.options_in(more, frame, on_yield)?;
        match (collection, operator) {
            (Collection::NewList, Operator::Add) => Ok(()),
            (Collection::List | Collection::Set, _) => refuse_because(SHARED),
            _ => collection.joined(operator, more).map(drop),
        }
    }

    /// The file's own function that a name stands for, unless it is a generator.
    fn plain_function(&mut self, callee: &'a Expression, frame: usize) -> Option<Closure<'a>> {
        let Kind::Variable(global @ Variable::Global(_)) = *callee.kind else { return None };
        let Partial::Function(closure) = self.variable(global, frame).ok()? else { return None };
        (!self.file.program().functions[closure.function].is_generator).then_some(closure)
    }

    /// Yields what a helper returns, which then need not have one length.
    fn run_for_options(&mut self, frame: usize, on_option: Consumer<'_, 'a>) -> Result<Collection> {
        let returned = Cell::new(None::<Collection>);
        self.meeting(|this, end| {
            let on_return = &|this: &mut Self, value| {
                let own = this.options_in(value, frame, on_option)?;
                if this.is_live {
                    returned.set(Some(returned.get().map_or(own, |other| other.either(own))));
                }
                this.exit(end, Vec::new());
                Ok(())
            };
            let scope = Scope::without_yields(frame, on_return);
            this.block(&this.function_of(frame).body, scope)?;
            this.finish_with(Step::Bail);
            Ok(())
        })?;
        Ok(returned.get().unwrap_or(Collection::Other))
    }

    /// Yields each element of a collection of options, where order and repeats do not matter.
    pub(super) fn options_in(
        &mut self,
        value: &'a Expression,
        frame: usize,
        on_yield: Consumer<'_, 'a>,
    ) -> Result<Collection> {
        if !self.is_live {
            return Ok(Collection::Other);
        }
        self.nested(&value.span, |this| {
            let (collection, iterable) = match (this.unwrapped(value, frame), &*value.kind) {
                (Some((collection, inner)), _) => {
                    inner.map(|inner| this.options_in(inner, frame, on_yield)).transpose()?;
                    return Ok(collection);
                }
                (_, Kind::Binary(operator @ (Operator::Add | Operator::Or), a, b)) => {
                    let first = this.options_in(a, frame, on_yield)?;
                    return first.joined(*operator, this.options_in(b, frame, on_yield)?);
                }
                (_, Kind::Comprehension(Container::List, loops)) => {
                    (Collection::NewList, this.lazy(Source::Comprehension(frame, loops)))
                }
                (_, Kind::Comprehension(Container::Set, loops)) => {
                    (Collection::NewSet, this.lazy(Source::Comprehension(frame, loops)))
                }
                (_, Kind::Display(Container::Set, items)) => {
                    (Collection::NewSet, Partial::Tuple(this.expressions(items, frame)?))
                }
                (_, Kind::Call(callee, arguments, keywords))
                    if let Some(closure) = this.plain_function(callee, frame) =>
                {
                    let inner = this.enter_with(&closure, arguments, keywords, frame)?;
                    let collection = this.run_for_options(inner, on_yield)?;
                    return if closure.is_cached { collection.cached() } else { Ok(collection) };
                }
                (_, Kind::None) => {
                    this.finish_with(Step::Bail);
                    return Ok(Collection::Other);
                }
                _ => {
                    let iterable = this.expression(value, frame)?;
                    (Collection::of(&iterable), iterable)
                }
            };
            this.demands.hashes |= collection == Collection::NewSet;
            this.share(&iterable)?;
            if this.is_live {
                this.iterate(iterable, &|this, option| {
                    this.share(&option)?;
                    on_yield(this, option)
                })?;
            }
            Ok(collection)
        })
    }
}
