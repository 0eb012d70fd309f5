//! Calls, and the builtins that are translated.

use grundy_formula::Function;
use grundy_rules::integer::Binary;
use grundy_rules::ir::Container;

use super::Reader;
use super::values::Value;
use crate::Result;
use crate::syntax::Term;

const LONGEST_COMBINED: usize = 8;

/// In the order of `itertools`.
fn combinations<T: Clone>(items: &[T], size: i64) -> Vec<Vec<T>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    let starting = |at: usize| {
        let rests = combinations(&items[at + 1..], size - 1).into_iter();
        rests.map(move |rest| [&items[at..=at], &rest].concat())
    };
    (0..items.len()).flat_map(starting).collect()
}

impl<'a> Reader<'a> {
    pub(super) fn call(
        &mut self,
        callee: Value<'a>,
        arguments: Vec<Value<'a>>,
        keywords: Vec<(&str, Value<'a>)>,
    ) -> Result<Value<'a>> {
        match callee {
            Value::Function(closure) => self.call_closure(&closure, arguments, keywords),
            Value::Named(name) if keywords.is_empty() => self.builtin(&name, arguments),
            _ => self.refuse("a call that is not translated"),
        }
    }

    /// A method that takes no arguments.
    pub(super) fn method(&self, owner: Value<'a>, name: &str) -> Result<Value<'a>> {
        match name {
            "bit_length" => self.function(Function::BitLength, &owner),
            "bit_count" => self.function(Function::Popcount, &owner),
            "copy" => Ok(owner),
            _ => self.refuse("a method that is not translated"),
        }
    }

    fn function(&self, function: Function, argument: &Value) -> Result<Value<'a>> {
        Ok(Value::Int(Term::Call(function, vec![self.integer(argument)?])))
    }

    fn builtin(&mut self, name: &str, arguments: Vec<Value<'a>>) -> Result<Value<'a>> {
        Ok(match (name, &arguments[..]) {
            ("grundy.Sum", _) => Value::Sum(arguments),
            ("abs", [a]) => self.function(Function::Abs, a)?,
            ("math.isqrt", [a]) => self.function(Function::Isqrt, a)?,
            ("grundy.v2", [a]) => self.function(Function::V2, a)?,
            ("grundy.zeckendorf", [a]) => Value::Zeckendorf(self.integer(a)?),
            ("int", [a]) => Value::Int(self.integer(a)?),
            ("bool", [a]) => Value::Bool(self.truth(a)?),
            ("divmod", [a, b]) => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                let result = |operator| Value::Int(a.clone().with(operator, b.clone()));
                Value::tuple(vec![result(Binary::FloorDivide), result(Binary::Modulo)])
            }
            ("range", [end]) => Value::Range(0.into(), self.integer(end)?, 1),
            ("range", [start, end]) => Value::Range(self.integer(start)?, self.integer(end)?, 1),
            ("range", [start, end, stride]) => match self.integer(stride)?.constant() {
                None | Some(0) => return self.refuse("a range whose step is not a constant"),
                Some(stride) => Value::Range(self.integer(start)?, self.integer(end)?, stride),
            },
            ("min", _) => self.extreme(Binary::Min, arguments)?,
            ("max", _) => self.extreme(Binary::Max, arguments)?,
            ("sum", [all]) => self.total(Binary::Add, all, &Self::integer)?,
            ("grundy.xor", [all]) => self.total(Binary::Xor, all, &Self::integer)?,
            ("len", [Value::Zeckendorf(a)]) => {
                Value::Int(Term::Call(Function::ZeckendorfCount, vec![a.clone()]))
            }
            ("len", [all]) => self.total(Binary::Add, all, &|_, _| Ok(1.into()))?,
            ("any", [all]) => Value::Bool(self.exists(all.clone(), &|this, it| this.truth(&it))?),
            ("all", [all]) => {
                let fails = self.exists(all.clone(), &|this, it| Ok(this.truth(&it)?.negated()))?;
                Value::Bool(fails.negated())
            }
            ("list" | "tuple", [all]) => match self.items(all.clone()) {
                Ok(items) if name == "list" => Value::Items(Container::List, items),
                Ok(items) => Value::tuple(items),
                Err(_) => Value::Union(arguments),
            },
            ("set" | "frozenset" | "list" | "tuple", [] | [_]) => Value::Union(arguments),
            ("sorted", [all]) => self.sorted(all.clone()).unwrap_or(Value::Union(arguments)),
            ("enumerate", [all]) => {
                let pair =
                    |(item, index): (_, i64)| Value::tuple(vec![Value::Int(index.into()), item]);
                Value::Iterator(self.items(all.clone())?.into_iter().zip(0..).map(pair).collect())
            }
            ("zip", [a, b]) => {
                let pairs = self.items(a.clone())?.into_iter().zip(self.items(b.clone())?);
                Value::Iterator(pairs.map(|(a, b)| Value::tuple(vec![a, b])).collect())
            }
            ("reversed", [all]) => {
                Value::Iterator(self.items(all.clone())?.into_iter().rev().collect())
            }
            ("itertools.combinations", [all, Value::Int(size)]) => {
                let (items, size) = (self.items(all.clone())?, size.constant());
                match size.filter(|&size| size >= 0 && items.len() <= LONGEST_COMBINED) {
                    Some(size) => Value::Iterator(
                        combinations(&items, size).into_iter().map(Value::tuple).collect(),
                    ),
                    None => return self.refuse("combinations of unknown size or of many items"),
                }
            }
            _ => return self.refuse(&format!("a call of `{name}`")),
        })
    }

    fn integers(&mut self, all: Value<'a>) -> Result<Vec<Term>> {
        self.items(all)?.iter().map(|item| self.integer(item)).collect()
    }

    fn extreme(&mut self, operator: Binary, mut arguments: Vec<Value<'a>>) -> Result<Value<'a>> {
        let all = if arguments.len() == 1 { arguments.remove(0) } else { Value::tuple(arguments) };
        let extreme = self.integers(all)?.into_iter().reduce(|a, b| a.with(operator, b));
        Ok(extreme.map_or(Value::Unreached, Value::Int))
    }

    /// A sum or an xor, of a term for each element.
    fn total(
        &mut self,
        operator: Binary,
        all: &Value<'a>,
        term: &dyn Fn(&Self, &Value) -> Result<Term>,
    ) -> Result<Value<'a>> {
        let mut total = Term::from(0);
        for (test, item) in self.guarded(all.clone())? {
            total = total.with(operator, Term::choose(test, term(self, &item)?, 0.into()));
        }
        Ok(Value::Int(total))
    }

    /// By insertion, with `min` and `max` for each comparison.
    pub(super) fn sorted(&mut self, all: Value<'a>) -> Result<Value<'a>> {
        const LONGEST: usize = 5;
        let mut terms = self.integers(all)?;
        if terms.len() > LONGEST {
            return self.refuse("a long list that is sorted");
        }
        for at in (1..terms.len()).flat_map(|last| (0..last).rev()) {
            let (a, b) = (terms[at].clone(), terms[at + 1].clone());
            terms[at] = a.clone().with(Binary::Min, b.clone());
            terms[at + 1] = a.with(Binary::Max, b);
        }
        Ok(Value::Items(Container::List, terms.into_iter().map(Value::Int).collect()))
    }
}
