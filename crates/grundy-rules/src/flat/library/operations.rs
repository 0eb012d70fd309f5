//! The routines behind Python's syntax.

use super::{Routine, exactly, native, none, routine};
use crate::flat::runtime::{Bail, Flat, Runtime, Words, require};
use crate::flat::word::{Word, tag};
use crate::ir::{Comparison, Operator};

/// A routine of its own for each variant, so that each is compiled for that one alone.
macro_rules! each_variant {
    ($value:expr, $type:ident: $($variant:ident)+, $body:expr) => {
        match $value {
            $($type::$variant => {
                static ROUTINE: Routine = native("", |runtime, given| {
                    let [left, right] = exactly(given)?;
                    $body(runtime, $type::$variant, left, right).map(Word::from)
                });
                &ROUTINE
            })+
        }
    };
}

pub fn binary(operator: Operator, is_in_place: bool) -> &'static Routine {
    macro_rules! each_operator {
        ($body:expr) => {
            each_variant!(operator, Operator: Add Subtract Multiply FloorDivide Modulo Power
                ShiftLeft ShiftRight And Or Xor Divide, $body)
        };
    }
    if is_in_place { each_operator!(Runtime::in_place) } else { each_operator!(Runtime::binary) }
}

pub fn comparison(comparison: Comparison) -> &'static Routine {
    each_variant!(comparison, Comparison: Equal NotEqual Less LessOrEqual Greater GreaterOrEqual
        In NotIn Is IsNot, Runtime::test)
}

/// The first argument is the 0 from which machine code subtracts.
pub static NEGATE: Routine = native("", |runtime, given| runtime.negated(given[1]));
pub static BIT: Routine = native("", |runtime, given| {
    runtime.binary(
        Operator::And,
        runtime.binary(Operator::ShiftRight, given[0], given[1])?,
        Word::int(1),
    )
});
pub static TRUTH: Routine = native("", |runtime, given| runtime.is_true(given[0]).map(Word::from));
pub static ITERATOR: Routine = native("", |runtime, given| runtime.iterator(given[0]));
pub static NEXT: Routine = native("", |runtime, given| runtime.next(given[0]));

pub static STORE_CELL: Routine = native("", |runtime, given| {
    runtime.edit(given[0]).map(|[contents]| contents.set(given[1])).map(none)
});

pub static NEW_LIST: Routine = native("", Runtime::new_list).giving(tag::LIST);
pub static NEW_DICT: Routine =
    native("", |runtime, _| runtime.new_dict(Runtime::PLAIN)).giving(tag::DICT);
pub static NEW_SET: Routine = native("", |runtime, given| {
    let set = runtime.new_set()?;
    given.iter().try_for_each(|&key| runtime.add(set, key)).map(|()| set)
})
.giving(tag::SET);

/// For a display or a comprehension, which makes a list or a set.
pub static ADD: Routine = native("", |runtime, given| match exactly(given)? {
    [list, item] if list.tag() == tag::LIST => runtime.append(list, item).map(none),
    [set, key] => runtime.add(set, key).map(none),
});
pub static EXTEND: Routine = native("", |runtime, given| match exactly(given)? {
    [list, items] if list.tag() == tag::LIST => runtime.extend(list, items).map(none),
    [set, keys] => runtime.update(set, keys).map(none),
});
pub static FREEZE: Routine =
    native("", |runtime, given| Ok(runtime.items(given[0]))).giving(tag::TUPLE);

pub static ITEM: Routine = native("", |runtime, given| runtime.item(given[0], given[1]));
pub static SET_ITEM: Routine =
    native("", |runtime, given| runtime.set_item(given[0], given[1], given[2]).map(none));
pub static DELETE_ITEM: Routine =
    native("", |runtime, given| runtime.delete_item(given[0], given[1]));
pub static SLICE: Routine =
    native("", |runtime, given| runtime.slice(given[0], exactly(&given[1..])?));
pub static SET_SLICE: Routine = native("", |runtime, given| {
    runtime.set_slice(given[0], exactly(&given[1..4])?, given[4]).map(none)
});

pub static EXACTLY: Routine =
    native("", |runtime, given| runtime.exactly(given[0], given[1].count()));
pub static STARRED: Routine =
    native("", |runtime, given| runtime.starred(given[0], given[1].count(), given[2].count()));

/// A method and its owner.
pub static BIND: Routine = native("", |runtime, given| {
    let [method, owner] = exactly(given)?;
    require(routine(method).owners.contains(&runtime.type_name(owner)?))?;
    runtime.store(tag::PARTIAL, given)
});

/// The callee, then the arguments.
pub static CALL: Routine = native("", |runtime, given| runtime.call(given[0], &given[1..]));

/// The callee, a tuple of the keywords, then the arguments.
pub static CALL_WITH: Routine =
    native("", |runtime, given| call_with(runtime, given[0], given[1], &given[2..]));

/// As [`CALL_WITH`], where the last argument by position is a list of arguments.
pub static CALL_SPREAD: Routine = native("", |runtime, given| {
    let (placed, named) = given[2..].split_at(given.len() - 2 - given[1].length());
    let (&list, owner) = placed.split_last().ok_or(Bail)?;
    let mut all = Words::from_slice(owner);
    all.extend(runtime.words(runtime.items(list)));
    all.extend_from_slice(named);
    call_with(runtime, given[0], given[1], &all)
});

fn call_with(runtime: &Runtime, callee: Word, keywords: Word, arguments: &[Word]) -> Flat {
    runtime.call_with(callee, arguments, &runtime.words(keywords).collect::<Words>())
}
