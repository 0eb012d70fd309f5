//! The module `functools`.

use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Error, Result, exception};
use crate::machine::{Vm, is_immutable};
use crate::value::dict::Dict;
use crate::value::hash::hash;
use crate::value::heap::Heap;
use crate::value::iterate::Iter;
use crate::value::{Cached, Keyword, Object, Value, copied, integer};

pub static TABLE: &[Builtin] = &[
    builtin("functools.reduce", 2, 3, |vm, given| {
        let mut total = given.get(2).cloned();
        Iter::new(&given[1])?.each(vm, |item| {
            total = Some(match total.take() {
                Some(total) => vm.call(&given[0], &[total, item])?,
                None => item,
            });
            Ok(())
        })?;
        total.ok_or_else(|| {
            exception!(TypeError, "reduce() of empty iterable with no initial value")
        })
    }),
    builtin("functools.partial", 1, ANY, |_, given| {
        let (function, keywords) = (given[0].clone(), given.keywords.to_vec());
        Ok(Value::object(Object::Partial(function, copied(&given[1..]), keywords)))
    })
    .with(&["*"]),
    builtin("functools.cmp_to_key", 1, 1, |_, given| {
        Ok(Value::partial(Value::Builtin(&KEY), &given))
    }),
    builtin("functools.cache", 1, 1, |_, given| cached(&Value::None, false, &given[0])),
    builtin("functools.lru_cache", 0, 2, lru_cache).with(&["maxsize", "typed"]),
    builtin("_lru_cache_wrapper.cache_clear", 1, 1, |_, given| {
        if let Some(Object::Cached(cached)) = given[0].as_object() {
            cached.results.edit(|results| results.replace(Dict::default()));
        }
        Ok(Value::None)
    }),
];

static KEY: Builtin = builtin("functools.KeyWrapper", 2, 2, |_, given| {
    Ok(Value::object(Object::Key { compare: given[0].clone(), value: given[1].clone() }))
});

static DECORATOR: Builtin = builtin("functools.lru_cache", 3, 3, |_, given| {
    cached(&given[0], given[1].is_true(), &given[2])
});

fn lru_cache(_: &Vm, given: Arguments) -> Result<Value> {
    const DEFAULT_SIZE: &Value = &Value::Int(128);
    let typed = given.either(1, "typed")?.is_some_and(Value::is_true);
    match given.either(0, "maxsize")?.unwrap_or(DEFAULT_SIZE) {
        size if size.is_none() || size.is_integer() => {
            Ok(Value::partial(Value::Builtin(&DECORATOR), &[size.clone(), typed.into()]))
        }
        function => cached(DEFAULT_SIZE, typed, function),
    }
}

fn cached(size: &Value, typed: bool, function: &Value) -> Result<Value> {
    let limit = if size.is_none() { None } else { Some(integer::count(size)?) };
    let (function, results) = (function.clone(), Heap::mutable(Dict::default()));
    let has_mutable_result = false.into();
    Ok(Value::object(Object::Cached(Cached {
        function,
        results,
        limit,
        typed,
        has_mutable_result,
    })))
}

pub fn call_cached(
    vm: &Vm,
    cached: &Cached,
    values: &[Value],
    keywords: &[Keyword],
) -> Result<Value> {
    let key = match (values, keywords, cached.typed) {
        ([only @ (Value::Int(_) | Value::Big(_) | Value::Text(_))], [], false) => only.copy(),
        _ => {
            let mut parts = copied(values);
            for (name, value) in keywords {
                // No rule can pass `KEY`, so it marks a keyword.
                parts.extend([Value::Builtin(&KEY), Value::from(&**name), value.clone()]);
            }
            if cached.typed {
                let types: Vec<Value> = parts.iter().map(|part| part.type_name().into()).collect();
                parts.extend(types);
            }
            Value::tuple(parts)
        }
    };
    let hash = hash(vm, &key)?;
    // A bounded cache moves what it finds to the end, so the first entry is the stalest.
    let known = match cached.limit {
        None if let Some(result) = cached.results.borrow().get(vm, hash, &key)? => {
            return handed_out_again(result);
        }
        None => None,
        Some(_) => cached.results.edit(|results| results.remove(vm, hash, &key))?,
    };
    let is_new = known.is_none();
    let result =
        known.map_or_else(|| vm.call_with(&cached.function, values, keywords), handed_out_again)?;
    if is_new && !cached.has_mutable_result.get() && !is_immutable(&result) {
        cached.has_mutable_result.set(true);
    }
    cached.results.edit(|results| {
        results.insert(vm, hash, &key, result.copy())?;
        if cached.limit.is_some_and(|limit| results.len() > limit) {
            results.pop_first();
        }
        Ok(result)
    })
}

/// What is left of an iterator would depend on the order in which positions are expanded.
#[inline]
fn handed_out_again(result: Value) -> Result<Value> {
    if let Value::Iterator(_) = result {
        let message = "a cache gives the same iterator a second time, and it may have run dry";
        return Err(Error::new(message)
            .into_refusal()
            .help("return a list or a tuple, or drop the cache"));
    }
    Ok(result)
}
