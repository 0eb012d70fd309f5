//! The module `itertools`, apart from its combinatorics.

use std::cell::RefCell;
use std::rc::Rc;

use super::iterators::{filter, lazy, sources};
use super::{ANY, Arguments, Builtin, builtin};
use crate::error::{Result, exception, raise};
use crate::ir::Operator;
use crate::machine::Vm;
use crate::value::heap::{Charge, Heap};
use crate::value::iterate::{Iter, collect};
use crate::value::{Items, Value, compare, copied, integer, operators};

pub static TABLE: &[Builtin] = &[
    builtin("itertools.count", 0, 2, |_, given| {
        let mut next = given.either(0, "start")?.map_or(Value::Int(0), Value::clone);
        let step = given.either(1, "step")?.map_or(Value::Int(1), Value::clone);
        if !next.is_number() || !step.is_number() {
            raise!(TypeError, "a number is required");
        } else if next.is_integer() && step.small() == Some(1) {
            next = integer::plain(&next)?;
        }
        lazy(move |vm| {
            let after = operators::binary(vm, Operator::Add, &next, &step)?;
            Ok(Some(std::mem::replace(&mut next, after)))
        })
    })
    .with(&["start", "step"]),
    builtin("itertools.repeat", 1, 2, |_, given| {
        let times = given.either(1, "times")?.map_or(Ok(usize::MAX), integer::count)?;
        let mut copies = std::iter::repeat_n(given[0].clone(), times);
        lazy(move |_| Ok(copies.next()))
    })
    .with(&["times"]),
    builtin("itertools.cycle", 1, 1, |_, given| {
        let (mut source, seen) = (Iter::new(&given[0])?, Heap::mutable(Items::new()));
        let mut turns = 0..;
        lazy(move |vm| {
            if let Some(item) = source.next(vm)? {
                seen.edit(|seen| seen.push(item.copy()));
                return Ok(Some(item));
            }
            let index = turns.next().and_then(|turn: usize| turn.checked_rem(seen.borrow().len()));
            Ok(index.map(|index| seen.borrow()[index].copy()))
        })
    }),
    builtin("itertools.chain", 0, ANY, |_, given| chain(&Value::tuple(copied(&given)))),
    builtin("itertools.chain.from_iterable", 1, 1, |_, given| chain(&given[0])),
    builtin("itertools.accumulate", 1, 2, accumulate).with(&["func", "initial"]),
    builtin("itertools.islice", 2, 4, islice),
    builtin("itertools.filterfalse", 2, 2, |_, given| filter(given, false)),
    builtin("itertools.takewhile", 2, 2, |_, given| {
        let (test, mut source) = (given[0].clone(), Iter::new(&given[1])?);
        lazy(move |vm| {
            let Some(item) = source.next(vm)? else { return Ok(None) };
            Ok(vm.call(&test, &[item.copy()])?.is_true().then_some(item))
        })
    }),
    builtin("itertools.dropwhile", 2, 2, |_, given| {
        let (test, mut source, mut drops) = (given[0].clone(), Iter::new(&given[1])?, true);
        lazy(move |vm| {
            while let Some(item) = source.next(vm)? {
                drops = drops && vm.call(&test, &[item.copy()])?.is_true();
                if !drops {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }),
    builtin("itertools.compress", 2, 2, |_, given| {
        let (mut source, mut selectors) = (Iter::new(&given[0])?, Iter::new(&given[1])?);
        lazy(move |vm| {
            while let Some(item) = source.next(vm)?
                && let Some(selector) = selectors.next(vm)?
            {
                if selector.is_true() {
                    return Ok(Some(item));
                }
            }
            Ok(None)
        })
    }),
    builtin("itertools.starmap", 2, 2, |_, given| {
        let (function, mut source) = (given[0].clone(), Iter::new(&given[1])?);
        lazy(move |vm| {
            source.next(vm)?.map(|row| vm.call(&function, &collect(vm, &row)?)).transpose()
        })
    }),
    builtin("itertools.pairwise", 1, 1, |_, given| {
        let (mut source, mut last) = (Iter::new(&given[0])?, None);
        lazy(move |vm| {
            while let Some(item) = source.next(vm)? {
                if let Some(before) = last.replace(item.copy()) {
                    return Ok(Some(Value::pair(before, item)));
                }
            }
            Ok(None)
        })
    }),
    builtin("itertools.zip_longest", 0, ANY, |vm, given| {
        let fill = given.keyword("fillvalue").map_or(Value::None, Value::clone);
        let mut sources = sources(vm, &given)?;
        lazy(move |vm| {
            let row: Vec<_> =
                sources.iter_mut().map(|each| each.next(vm)).collect::<Result<_>>()?;
            let goes_on = row.iter().any(Option::is_some);
            let row = row.into_iter().map(|item| item.unwrap_or_else(|| fill.clone()));
            Ok(goes_on.then(|| Value::tuple(row.collect())))
        })
    })
    .with(&["fillvalue"]),
    builtin("itertools.groupby", 1, 2, groupby).with(&["key"]),
];

fn chain(iterables: &Value) -> Result<Value> {
    let (mut iterables, mut current) = (Iter::new(iterables)?, Iter::Done);
    lazy(move |vm| {
        loop {
            if let Some(item) = current.next(vm)? {
                return Ok(Some(item));
            }
            let Some(iterable) = iterables.next(vm)? else { return Ok(None) };
            current = Iter::new(&iterable)?;
        }
    })
}

fn accumulate(_: &Vm, given: Arguments) -> Result<Value> {
    let (mut source, function) = (Iter::new(&given[0])?, given.optional(1, "func")?.cloned());
    let (mut initial, mut total) = (given.option("initial").cloned(), None);
    lazy(move |vm| {
        let item = if initial.is_some() { initial.take() } else { source.next(vm)? };
        total = match (total.take(), item, &function) {
            (Some(total), Some(item), Some(function)) => Some(vm.call(function, &[total, item])?),
            (Some(total), Some(item), _) => {
                Some(operators::binary(vm, Operator::Add, &total, &item)?)
            }
            (_, item, _) => item,
        };
        Ok(total.clone())
    })
}

fn islice(_: &Vm, given: Arguments) -> Result<Value> {
    let bound = |index, default, least| match given.get::<usize>(index) {
        None | Some(Value::None) => Ok(default),
        Some(Value::Int(number)) if *number >= least => Ok(*number),
        _ => raise!(ValueError, "Indices for islice() must be None or a non-negative integer"),
    };
    let (start, stop) = if given.len() == 2 { (2, 1) } else { (1, 2) };
    let (mut next, stop, step) = (bound(start, 0, 0)?, bound(stop, i64::MAX, 0)?, bound(3, 1, 1)?);
    let (mut source, mut taken) = (Iter::new(&given[0])?, 0);
    lazy(move |vm| {
        while taken < next && source.next(vm)?.is_some() {
            taken += 1;
        }
        if taken < next || taken >= stop {
            return Ok(None);
        }
        (taken, next) = (taken + 1, next.saturating_add(step).min(stop));
        source.next(vm)
    })
}

/// What `groupby` and its groups share.
struct Groups {
    source: Iter,
    key: Option<Value>,
    /// The element that has been read and not yet handed out, after its key.
    ahead: Option<(Value, Value)>,
    /// The key of the open group.
    current: Option<Value>,
    /// Counts the groups. Only the latest has any elements left.
    serial: u64,
    _charge: Charge,
}

impl Groups {
    /// The next element, if it belongs to the open group.
    fn member(&mut self, vm: &Vm) -> Result<Option<Value>> {
        if self.ahead.is_none()
            && let Some(item) = self.source.next(vm)?
        {
            let key = self.key.as_ref().map(|key| vm.call(key, &[item.copy()])).transpose()?;
            self.ahead = Some((key.unwrap_or_else(|| item.copy()), item));
        }
        let (Some(current), Some((key, _))) = (&self.current, &self.ahead) else { return Ok(None) };
        let belongs = compare::equal(vm, current, key)?;
        Ok(self.ahead.take_if(|_| belongs).map(|(_, item)| item))
    }
}

fn groupby(_: &Vm, given: Arguments) -> Result<Value> {
    let (source, key) = (Iter::new(&given[0])?, given.optional(1, "key")?.cloned());
    let _charge = Charge::new(2 * size_of::<Groups>());
    let shared = Rc::new(RefCell::new(Groups {
        source,
        key,
        ahead: None,
        current: None,
        serial: 0,
        _charge,
    }));
    let busy = |_| exception!(ValueError, "generator already executing");
    lazy(move |vm| {
        let mut groups = shared.try_borrow_mut().map_err(busy)?;
        while groups.member(vm)?.is_some() {}
        groups.serial += 1;
        let Some((key, _)) = groups.ahead.clone() else { return Ok(None) };
        groups.current = Some(key.copy());
        let (shared, serial) = (shared.clone(), groups.serial);
        let group = lazy(move |vm| {
            let mut groups = shared.try_borrow_mut().map_err(busy)?;
            if groups.serial == serial { groups.member(vm) } else { Ok(None) }
        });
        Ok(Some(Value::pair(key, group?)))
    })
}
