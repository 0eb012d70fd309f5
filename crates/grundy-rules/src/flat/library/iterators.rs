//! The builtins that make and advance iterators, with the usual ones of `itertools`.

use super::builtins::only;
use super::{Routine, either, exactly, from_least, native};
use crate::flat::runtime::{Bail, Flat, Kind, Runtime, Words, require};
use crate::flat::word::{Word, tag};

const ZERO: Word = Word::int(0);
const ONE: Word = Word::int(1);
const NOTHING: Word = Word::UNBOUND;

pub static TABLE: &[Routine] = &[
    native("range", |runtime, given| match *given {
        [stop] => runtime.range(ZERO, stop, ONE),
        [start, stop] => runtime.range(start, stop, ONE),
        [start, stop, step] => runtime.range(start, stop, step),
        _ => Err(Bail),
    })
    .giving(tag::RANGE),
    native("iter", |runtime, given| runtime.iterator(only(given)?)).giving(tag::ITERATOR),
    native("next", |runtime, given| {
        let [iterator, default] = from_least(1, given)?;
        require(iterator.tag() == tag::ITERATOR)?;
        runtime.next(iterator)?.bound().or(default.bound()).ok_or(Bail)
    }),
    native("enumerate", |runtime, given| {
        let [named, iterable, start] = from_least(2, given)?;
        let start = modest(either(start, named)?, ZERO)?;
        lazy(runtime, &[Kind::ENUMERATE, runtime.iterator(iterable)?, start])
    })
    .with(&["start"]),
    native("zip", |runtime, given| map(runtime, NOTHING, given)),
    native("map", |runtime, given| {
        given.split_first().map_or(Err(Bail), |(&function, rest)| map(runtime, function, rest))
    }),
    native("filter", |runtime, given| {
        let [test, iterable] = exactly(given)?;
        lazy(runtime, &[Kind::FILTER, runtime.iterator(iterable)?, test])
    }),
    native("reversed", |runtime, given| reversed(runtime, only(given)?)),
    native("itertools.count", |runtime, given| {
        let [start, step] = from_least(0, given)?;
        // The fuel runs out long before this many.
        let endless = Word::int(1 << 30);
        lazy(runtime, &[Kind::RANGE, modest(start, ZERO)?, modest(step, ONE)?, endless])
    }),
    native("itertools.chain", |runtime, given| chain(runtime, runtime.store(tag::TUPLE, given)?)),
    native("itertools.chain.from_iterable", |runtime, given| chain(runtime, only(given)?)),
    native("itertools.accumulate", |runtime, given| {
        let [iterable, function] = from_least(1, given)?;
        lazy(runtime, &[Kind::ACCUMULATE, runtime.iterator(iterable)?, function, NOTHING])
    }),
    native("itertools.pairwise", |runtime, given| {
        lazy(runtime, &[Kind::PAIRWISE, runtime.iterator(only(given)?)?, NOTHING])
    }),
    native("itertools.groupby", |runtime, given| {
        let [named, iterable, key] = from_least(2, given)?;
        let (source, key) = (runtime.iterator(iterable)?, either(key, named)?);
        lazy(runtime, &[Kind::GROUPS, source, key, NOTHING, NOTHING, NOTHING, NOTHING])
    })
    .with(&["key"]),
    native("itertools.product", |runtime, given| {
        let (&times, iterables) = given.split_first().ok_or(Bail)?;
        let size = size(times.bound().unwrap_or(ONE))? * iterables.len();
        require(size > 0)?;
        let pools = iterables.iter().map(|&it| runtime.owned(it)).collect::<Flat<Words>>()?;
        selections(runtime, &pools, size, |_, _| true)
    })
    .with(&["repeat"]),
    native("itertools.combinations", |runtime, given| {
        choices(runtime, exactly(given)?, |before, index| before.last() < Some(&index))
    }),
    native("itertools.combinations_with_replacement", |runtime, given| {
        choices(runtime, exactly(given)?, |before, index| before.last() <= Some(&index))
    }),
    native("itertools.permutations", |runtime, given| {
        let [iterable, size] = from_least(1, given)?;
        let pool = runtime.owned(iterable)?;
        let size = size.given().unwrap_or(pool.length().into());
        choices(runtime, [pool, size], |before, index| !before.contains(&index))
    }),
];

fn lazy(runtime: &Runtime, state: &[Word]) -> Flat {
    runtime.store(tag::ITERATOR, state)
}

/// An integer from which counting cannot overflow.
fn modest(word: Word, default: Word) -> Flat {
    let word = word.bound().unwrap_or(default);
    require(word.is_int() && word.number().abs() < 1 << 30).map(|()| word)
}

fn map(runtime: &Runtime, function: Word, iterables: &[Word]) -> Flat {
    require(!iterables.is_empty())?;
    let sources = iterables.iter().map(|&it| runtime.iterator(it)).collect::<Flat<Words>>()?;
    lazy(runtime, &[Kind::MAP, runtime.store(tag::TUPLE, &sources)?, function])
}

fn chain(runtime: &Runtime, iterables: Word) -> Flat {
    lazy(runtime, &[Kind::CHAIN, runtime.iterator(iterables)?, runtime.iterator(Word::EMPTY)?])
}

fn reversed(runtime: &Runtime, sequence: Word) -> Flat {
    let last = runtime.length(sequence)? as i64 - 1;
    match sequence.tag() {
        tag::LIST => lazy(runtime, &[Kind::LIST, sequence, Word::int(last), Word::int(-1)]),
        tag::RANGE if last >= 0 => {
            let [_, step, count] = runtime.read(sequence);
            let first = runtime.item(sequence, Word::int(last))?;
            lazy(runtime, &[Kind::RANGE, first, Word::int(-step.number()), count])
        }
        tag::RANGE | tag::TEXT | tag::TUPLE => {
            let items = runtime.owned(sequence)?;
            runtime.reverse(items).and_then(|()| runtime.iterator(items))
        }
        _ => Err(Bail),
    }
}

fn size(word: Word) -> Flat<usize> {
    word.small().and_then(|size| u8::try_from(size).ok()).map(usize::from).ok_or(Bail)
}

fn choices(runtime: &Runtime, [iterable, count]: [Word; 2], may_follow: Rule) -> Flat {
    selections(runtime, &[runtime.collect(iterable)?], size(count)?, may_follow)
}

/// Whether an index may come after these.
type Rule = fn(&[usize], usize) -> bool;

/// Tuples of `size` items from the pools, taken by turns, in the order of their indices. No rule can
/// tell that they are all made at once, since Python too reads the pools first.
fn selections(runtime: &Runtime, pools: &[Word], size: usize, may_follow: Rule) -> Flat {
    let pool = |place: usize| pools[if pools.len() == 1 { 0 } else { place % pools.len() }];
    let (all, mut next) = (runtime.new_list(&[])?, 0);
    let mut indices = smallvec::SmallVec::<[usize; 8]>::new();
    loop {
        runtime.burn(1)?;
        if indices.len() == size {
            let items = indices.iter().enumerate().map(|(place, &it)| runtime.at(pool(place), it));
            runtime.append(all, runtime.build(tag::TUPLE, items)?)?;
        } else if next < pool(indices.len()).length() {
            if may_follow(&indices, next) {
                indices.push(std::mem::take(&mut next));
            } else {
                next += 1;
            }
            continue;
        }
        let Some(last) = indices.pop() else { return runtime.iterator(runtime.items(all)) };
        next = last + 1;
    }
}
