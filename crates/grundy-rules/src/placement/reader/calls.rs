//! Calls of the file's own functions.

use std::rc::Rc;

use super::collections::Kind;
use super::iteration::{Lazy, Source};
use super::term::Term;
use super::variables::{Frame, Slot};
use super::{NEVER, Reader, Result, Sink, UNFOLLOWED, refuse};
use crate::library::Attribute;
use crate::value::heap::Heap;
use crate::value::{Object, Value};

pub type Keywords = Vec<(Rc<str>, Term)>;

pub struct Closure {
    pub function: usize,
    pub captured: Vec<Rc<Slot>>,
    pub defaults: Vec<(usize, Term)>,
}

impl Closure {
    fn outside(closure: &crate::value::Closure) -> Result<Self> {
        let slot = |cell: &Value| match cell {
            Value::Cell(cell) => Ok(Slot::outside(Term::shared(cell.borrow().clone())?)),
            _ => refuse(UNFOLLOWED),
        };
        let default = |(at, value): &(usize, Value)| Ok((*at, Term::shared(value.clone())?));
        Ok(Self {
            function: closure.function,
            captured: closure.cells.iter().map(slot).collect::<Result<_>>()?,
            defaults: closure.defaults.iter().map(default).collect::<Result<_>>()?,
        })
    }
}

impl<'a> Reader<'a> {
    pub fn call(
        &mut self,
        callee: &Term,
        mut arguments: Vec<Term>,
        keywords: Keywords,
    ) -> Result<Term> {
        self.nested(|this| match callee {
            Term::Function(closure) => this.enter(closure, arguments, keywords),
            Term::Known(Value::Function(closure)) => {
                this.enter(&Closure::outside(closure)?, arguments, keywords)
            }
            Term::Known(Value::Builtin(builtin)) => this.builtin(builtin, &arguments, &keywords),
            Term::Method(method) => {
                arguments.insert(0, method.1.clone());
                this.call(&Term::Known(method.0.clone()), arguments, keywords)
            }
            Term::Either(cases) => {
                this.across(cases, |this, it| this.call(it, arguments.clone(), keywords.clone()))
            }
            Term::Known(value) => match value.as_object() {
                // A cache gives what its function gives, but the same object each time.
                Some(Object::Cached(cached)) => {
                    match this.call(&Term::Known(cached.function.clone()), arguments, keywords)? {
                        Term::Iterator(_) | Term::Function(_) => refuse(UNFOLLOWED),
                        result => Ok(result).inspect(Term::freeze),
                    }
                }
                Some(Object::Partial(function, first, named)) if named.is_empty() => {
                    let first =
                        first.iter().cloned().map(Term::shared).collect::<Result<Vec<_>>>()?;
                    this.call(&Term::Known(function.clone()), [first, arguments].concat(), keywords)
                }
                _ => refuse(UNFOLLOWED),
            },
            _ => refuse(UNFOLLOWED),
        })
    }

    fn enter(
        &mut self,
        closure: &Closure,
        mut arguments: Vec<Term>,
        keywords: Keywords,
    ) -> Result<Term> {
        let function = &self.file.program().functions[closure.function];
        let named = function.positional + function.keyword_only;
        let rest = arguments.split_off(function.positional.min(arguments.len()));
        let mut values = Vec::from_iter(arguments.into_iter().map(Some));
        values.resize(function.locals.len(), None);
        for (name, value) in keywords {
            match function.locals[..named].iter().position(|it| **it == *name) {
                Some(at) if values[at].is_none() => values[at] = Some(value),
                _ => return refuse(UNFOLLOWED),
            }
        }
        for (at, default) in &closure.defaults {
            values[*at].get_or_insert_with(|| default.clone());
        }
        if values[..named].iter().any(Option::is_none) || !(function.has_rest || rest.is_empty()) {
            return refuse(UNFOLLOWED);
        } else if function.has_rest {
            values[named] = Some(self.tuple(rest));
        }
        self.spend(values.len())?;
        let frame = Frame {
            function: closure.function,
            born: self.tick(),
            locals: values.into_iter().map(|value| self.slot(value)).collect(),
            captured: closure.captured.clone(),
            returned: Default::default(),
            loops: Default::default(),
        };
        if function.is_generator {
            return Ok(Lazy::term(Source::Generator(frame)));
        }
        let ended = self.run(&frame, &mut |_, _| refuse(UNFOLLOWED))?;
        let mut results = frame.returned.take();
        results.extend(Some((ended, Term::NONE)).filter(|_| ended != NEVER));
        self.merged(results)
    }

    /// Runs a function's body, and gives where it came to its last line. Positions that returned are
    /// in the guard again afterwards.
    pub fn run(&mut self, frame: &Frame, sink: Sink<'_, 'a>) -> Result<super::Condition> {
        let (file, place) = (self.file, self.place.clone());
        self.block(frame, &file.program().functions[frame.function].body, sink)?;
        let ended = self.guard;
        for (condition, _) in frame.returned.borrow().iter() {
            self.guard = self.diagrams.or(self.guard, *condition);
        }
        self.place = place;
        Ok(ended)
    }

    pub fn attribute(&mut self, owner: &Term, name: &'a str) -> Result<Term> {
        if let Term::Either(cases) = owner {
            return self.across(cases, |this, it| this.attribute(it, name));
        }
        let example = example_of_type(owner)?;
        let attribute = self.attributes.entry(name).or_insert_with(|| Attribute::new(name));
        match attribute.of(&example)? {
            (member, true) => Ok(Term::Method((member.clone(), owner.clone()).into())),
            (member, false) => Term::shared(member.clone()),
        }
    }
}

/// Some value of the term's type.
pub fn example_of_type(term: &Term) -> Result<Value> {
    Ok(match (term, Kind::of(term)) {
        (Term::Known(value), _) => value.clone(),
        (Term::Bool(_), _) => Value::False,
        (Term::Int(_), _) => Value::Int(0),
        (_, Some(Kind::Tuple)) => Value::tuple(Default::default()),
        (_, Some(Kind::List)) => Value::list(Default::default()),
        (_, Some(Kind::Text)) => "".into(),
        (_, Some(Kind::Set)) => Value::Set(Heap::mutable(Default::default())),
        (_, Some(Kind::Frozen)) => Value::Frozen(Heap::mutable(Default::default())),
        _ => return refuse(UNFOLLOWED),
    })
}
