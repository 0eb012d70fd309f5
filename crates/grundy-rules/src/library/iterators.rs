//! The builtins that make and advance iterators.

use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Error, Result, exception, raise};
use crate::ir::Operator;
use crate::machine::Vm;
use crate::value::dict::Part;
use crate::value::heap::{Charge, Heap, Weigh};
use crate::value::iterate::{Iter, advance, collect};
use crate::value::range::Range;
use crate::value::{Items, Object, Value, integer, operators, subscript};

pub static TABLE: &[Builtin] = &[
    builtin("range", 1, 3, |_, given| {
        let field =
            |index, default| given.get(index).map_or(Ok(Value::Int(default)), integer::plain);
        let (start, stop) = if given.len() == 1 { (1, 0) } else { (0, 1) };
        let range = Range { start: field(start, 0)?, stop: field(stop, 0)?, step: field(2, 1)? };
        if !range.step.is_true() {
            raise!(ValueError, "range() arg 3 must not be zero");
        }
        Ok(Value::Range(Heap::new(range)))
    }),
    builtin("iter", 1, 2, |_, given| match given.values {
        [iterable] => Ok(Iter::new(iterable)?.into()),
        _ => Err(Error::unsupported("`iter` with a sentinel")),
    }),
    builtin("next", 1, 2, |vm, given| {
        let Value::Iterator(iterator) = &given[0] else {
            raise!(TypeError, "'{}' object is not an iterator", given[0].type_name());
        };
        let item = advance(vm, iterator)?.or_else(|| given.get(1).cloned());
        item.ok_or_else(|| exception!(StopIteration, "the iterator has no more elements"))
    }),
    builtin("enumerate", 1, 2, |_, given| {
        let mut index = given.either(1, "start")?.map_or(Ok(Value::Int(0)), integer::plain)?;
        let mut source = Iter::new(&given[0])?;
        lazy(move |vm| {
            let Some(item) = source.next(vm)? else { return Ok(None) };
            let after = operators::binary(vm, Operator::Add, &index, &Value::Int(1))?;
            Ok(Some(Value::pair(std::mem::replace(&mut index, after), item)))
        })
    })
    .with(&["start"]),
    builtin("zip", 0, ANY, zip).with(&["strict"]),
    builtin("map", 2, ANY, |vm, given| {
        let (function, mut sources) = (given[0].clone(), sources(vm, &given[1..])?);
        lazy(move |vm| {
            let row = row(vm, &mut sources)?;
            (row.len() == sources.len()).then(|| vm.call(&function, &row)).transpose()
        })
    }),
    builtin("filter", 2, 2, |_, given| filter(given, true)),
    builtin("reversed", 1, 1, |vm, given| Ok(reversed(vm, &given[0])?.into())),
];

pub fn lazy(step: impl FnMut(&Vm) -> Result<Option<Value>> + 'static) -> Result<Value> {
    Ok(Iter::custom(step).into())
}

/// The iterators that another one draws on.
pub struct Sources {
    all: Vec<Iter>,
    _charge: Charge,
}

impl Sources {
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Iter> {
        self.all.iter_mut()
    }

    fn len(&self) -> usize {
        self.all.len()
    }
}

pub fn sources(vm: &Vm, iterables: &[Value]) -> Result<Sources> {
    vm.afford(iterables.len(), size_of::<Iter>())?;
    let mut all = Vec::with_capacity(iterables.len());
    for iterable in iterables {
        all.push(Iter::new(iterable)?);
    }
    let bytes = all.iter().map(|source| size_of::<Iter>() + source.weight()).sum();
    Ok(Sources { all, _charge: Charge::new(bytes) })
}

/// One element from each source, up to the first that has none.
fn row(vm: &Vm, sources: &mut Sources) -> Result<Items> {
    let mut row = Items::new();
    for source in sources.iter_mut() {
        let Some(item) = source.next(vm)? else { break };
        row.push(item);
    }
    Ok(row)
}

fn zip(vm: &Vm, given: Arguments) -> Result<Value> {
    let (mut sources, is_strict) = (sources(vm, &given)?, given.flag("strict"));
    lazy(move |vm| {
        let row = row(vm, &mut sources)?;
        if row.len() == sources.len() {
            return Ok((!row.is_empty()).then(|| Value::tuple(row)));
        }
        for source in sources.iter_mut().filter(|_| is_strict) {
            if !row.is_empty() || source.next(vm)?.is_some() {
                raise!(ValueError, "zip() arguments have different lengths");
            }
        }
        Ok(None)
    })
}

/// Keeps the elements whose test has the truth `kept`.
pub fn filter(given: Arguments, kept: bool) -> Result<Value> {
    let (test, mut source) = (given[0].clone(), Iter::new(&given[1])?);
    lazy(move |vm| {
        while let Some(item) = source.next(vm)? {
            let verdict =
                if test.is_none() { item.copy() } else { vm.call(&test, &[item.copy()])? };
            if verdict.is_true() == kept {
                return Ok(Some(item));
            }
        }
        Ok(None)
    })
}

fn reversed(vm: &Vm, sequence: &Value) -> Result<Iter> {
    let list = match sequence {
        Value::Range(range) => return Ok(Iter::of_range(&range.reversed())),
        Value::Dict(dict) => return Ok(Iter::of_dict(dict, Part::Keys, true)),
        _ if let Some(Object::View(part, dict)) = sequence.as_object() => {
            return Ok(Iter::of_dict(dict, *part, true));
        }
        Value::Bytes(_) => {
            let (bytes, mut indices) = (sequence.clone(), 0..sequence.length().unwrap_or(0));
            return Ok(Iter::custom(move |vm| {
                Ok(indices.next_back().and_then(|at| subscript::item(vm, &bytes, &at.into()).ok()))
            }));
        }
        Value::List(list) => list.clone(),
        Value::Tuple(_) | Value::Text(_) | Value::Deque(_) => Heap::mutable(collect(vm, sequence)?),
        _ => raise!(TypeError, "'{}' object is not reversible", sequence.type_name()),
    };
    let mut indices = 0..list.borrow().len();
    Ok(Iter::custom(move |_| Ok(indices.next_back().and_then(|at| list.borrow().get(at).cloned()))))
}
