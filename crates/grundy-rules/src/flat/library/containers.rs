//! The methods of lists, deques, sets and dicts.

use super::builtins::only;
use super::{Routine, exactly, from_least, native, none, texts};
use crate::flat::runtime::{Bail, Flat, Runtime, offset, require};
use crate::flat::word::Word;
use crate::flat::word::tag::{DEQUE, DICT, FROZEN, INT, LIST, SET, TEXT, TUPLE};
use crate::ir::{Comparison, Operator};
use crate::value::dict::Part;

pub static TABLE: &[Routine] = &[
    native(".append", |runtime, given| {
        let [list, item] = owned_by(&[LIST, DEQUE], given)?;
        runtime.append(list, item).map(none)
    }),
    native(".extend", |runtime, given| {
        let [list, items] = owned_by(&[LIST, DEQUE], given)?;
        runtime.extend(list, items).map(none)
    }),
    native(".insert", |runtime, given| {
        let [list, index, item] = owned_by(&[LIST], given)?;
        let (index, length) = (index.small().ok_or(Bail)?, runtime.length(list)? as i64);
        let place = if index < 0 { index + length } else { index }.clamp(0, length) as usize;
        runtime.splice(list, place, place, runtime.store(TUPLE, &[item])?).map(none)
    }),
    native(".appendleft", |runtime, given| {
        let [deque, item] = owned_by(&[DEQUE], given)?;
        runtime.splice(deque, 0, 0, runtime.store(TUPLE, &[item])?).map(none)
    }),
    native(".pop", |runtime, given| {
        let [owner, key, default] = from_least(1, given)?;
        match (owner.tag(), given.len()) {
            (LIST | DEQUE, 1) => take_out(runtime, owner, Word::int(-1)),
            (LIST, 2) => take_out(runtime, owner, key),
            (SET, 1) => runtime.pop_key(owner),
            (DICT, 2..) => runtime.dissociate(owner, key)?.or(default.bound()).ok_or(Bail),
            _ => Err(Bail),
        }
    }),
    native(".popleft", |runtime, given| {
        owned_by(&[DEQUE], given).and_then(|[deque]| take_out(runtime, deque, Word::int(0)))
    }),
    native(".remove", |runtime, given| match owned_by(&[LIST, DEQUE, SET], given)? {
        [set, key] if set.tag() == SET => {
            require(runtime.discard(set, runtime.hash(key)?, key)?).map(none)
        }
        [list, item] => {
            let place = runtime.position(runtime.items(list), item)?.ok_or(Bail)?;
            runtime.take_out(list, place).map(|_| Word::NONE)
        }
    }),
    native(".clear", |runtime, given| match owned_by(&[LIST, SET], given)? {
        [set] if set.tag() == SET => runtime.replace(set, runtime.new_set()?).map(none),
        [list] => runtime.splice(list, 0, runtime.length(list)?, Word::EMPTY).map(none),
    }),
    native(".copy", |runtime, given| {
        let owner = only(given)?;
        match owner.tag() {
            LIST | DEQUE => Ok(runtime.list(runtime.owned(owner)?)?.tagged(owner.tag())),
            SET => runtime.set_of(owner),
            FROZEN => Ok(owner),
            DICT => {
                let copy = runtime.new_dict(runtime.flavour(owner))?;
                runtime.update_dict(copy, owner).map(|()| copy)
            }
            _ => Err(Bail),
        }
    }),
    native(".reverse", |runtime, given| {
        let [list] = owned_by(&[LIST, DEQUE], given)?;
        runtime.edit(list).and_then(|[items]| runtime.reverse(items.get())).map(none)
    }),
    native(".sort", |runtime, given| {
        let [key, reverse, list] = exactly(given)?;
        require(list.tag() == LIST)?;
        // To the key function the list looks empty, and it must leave it so.
        let fields = runtime.edit::<2>(list)?;
        let (items, end) = (fields[0].replace(Word::EMPTY), fields[1].replace(Word(0)));
        runtime.sort(items, key, reverse)?;
        let meanwhile = [fields[0].replace(items), fields[1].replace(end)];
        require(meanwhile == [Word::EMPTY, Word(0)]).map(none)
    })
    .with(&["key", "reverse"]),
    native(".index", |runtime, given| {
        let found = match *given {
            [text, ..] if text.tag() == TEXT => texts::find(runtime, given)?,
            [sequence, item] => runtime.position(runtime.sequence(sequence)?, item)?,
            _ => None,
        };
        found.map(Word::from).ok_or(Bail)
    })
    .giving(INT),
    native(".count", |runtime, given| {
        let [owner, sought] = exactly(given)?;
        if owner.tag() == TEXT && !sought.is_character() {
            return Ok(texts::matches(runtime, owner, sought)?.count().into());
        }
        let items = runtime.sequence(owner)?;
        runtime.burn(items.length() / 4)?;
        let add = |count, item| Ok(count + usize::from(runtime.equal(item, sought)?));
        runtime.words(items).try_fold(0, add).map(Word::from)
    })
    .giving(INT),
    native(".add", |runtime, given| {
        owned_by(&[SET], given).and_then(|[set, key]| runtime.add(set, key)).map(none)
    }),
    native(".discard", |runtime, given| {
        let [set, key] = owned_by(&[SET], given)?;
        runtime.discard(set, runtime.hash(key)?, key).map(|_| Word::NONE)
    }),
    native(".update", |runtime, given| match owned_by(&[SET, DICT], given)? {
        [set, keys] if set.tag() == SET => runtime.update(set, keys).map(none),
        [dict, _] if runtime.flavour(dict) == Runtime::COUNTER => Err(Bail),
        [dict, source] => runtime.update_dict(dict, source).map(none),
    }),
    native(".difference_update", |runtime, given| {
        let [set, other] = owned_by(&[SET], given)?;
        runtime.combine(Operator::Subtract, set, other).map(none)
    }),
    native(".union", |runtime, given| combined(runtime, Operator::Or, given)),
    native(".intersection", |runtime, given| combined(runtime, Operator::And, given)),
    native(".difference", |runtime, given| combined(runtime, Operator::Subtract, given)),
    native(".symmetric_difference", |runtime, given| {
        combined(runtime, Operator::Xor, &exactly::<2>(given)?)
    }),
    native(".issubset", |runtime, given| {
        let [set, other] = owned_by(&[SET, FROZEN], given)?;
        let other =
            if matches!(other.tag(), SET | FROZEN) { other } else { runtime.set_of(other)? };
        runtime.test(Comparison::LessOrEqual, set, other).map(Word::from)
    }),
    native(".issuperset", |runtime, given| all_have(runtime, given, true)),
    native(".isdisjoint", |runtime, given| all_have(runtime, given, false)),
    native(".get", |runtime, given| {
        let [dict, key, default] = keyed_with_default(given)?;
        Ok(runtime.lookup(dict, key)?.unwrap_or(default))
    }),
    native(".setdefault", |runtime, given| {
        let [dict, key, default] = keyed_with_default(given)?;
        let store = || runtime.associate(dict, key, default).map(|()| default);
        runtime.lookup(dict, key)?.map_or_else(store, Ok)
    }),
    native(".keys", |runtime, given| runtime.view(only(given)?, Part::Keys)),
    native(".values", |runtime, given| runtime.view(only(given)?, Part::Values)),
    native(".items", |runtime, given| runtime.view(only(given)?, Part::Items)),
];

/// Exactly `N` arguments, of which the first has one of these tags.
#[inline(always)]
fn owned_by<const N: usize>(tags: &[u8], given: &[Word]) -> Flat<[Word; N]> {
    exactly(given).and_then(|all: [Word; N]| require(tags.contains(&all[0].tag())).map(|()| all))
}

fn keyed_with_default(given: &[Word]) -> Flat<[Word; 3]> {
    let [dict, key, default] = from_least(2, given)?;
    owned_by(&[DICT], &[dict, key, default.bound().unwrap_or(Word::NONE)])
}

#[inline(always)]
fn take_out(runtime: &Runtime, list: Word, index: Word) -> Flat {
    runtime.take_out(list, offset(index, runtime.items(list).length())?)
}

fn combined(runtime: &Runtime, operator: Operator, given: &[Word]) -> Flat {
    let (&set, others) = given.split_first().ok_or(Bail)?;
    require(matches!(set.tag(), SET | FROZEN))?;
    let Some((&first, rest)) = others.split_first() else {
        return runtime.combined(Operator::Or, set, set);
    };
    let result = runtime.combined(operator, set, first)?;
    for &other in rest.iter().filter(|&&other| operator != Operator::Or || other != set) {
        runtime.combine(operator, result.tagged(SET), other)?;
    }
    Ok(result)
}

/// Whether each element of the argument is in the set, or each is not.
fn all_have(runtime: &Runtime, given: &[Word], is_member: bool) -> Flat {
    let [set, keys] = owned_by(&[SET, FROZEN], given)?;
    let exception = runtime.find(keys, |key| Ok(runtime.contains(set, key)? != is_member))?;
    Ok(exception.is_none().into())
}
