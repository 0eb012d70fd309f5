//! The module `operator`.

use super::{ANY, Builtin, builtin, numbers};
use crate::error::Result;
use crate::ir::{Comparison, Operator, Prefix};
use crate::value::{Value, compare, copied, operators, subscript};

macro_rules! binary {
    ($name:literal, $operator:ident) => {
        builtin(concat!("operator.", $name), 2, 2, |vm, given| {
            operators::binary(vm, Operator::$operator, &given[0], &given[1])
        })
    };
}

macro_rules! comparison {
    ($name:literal, $comparison:ident) => {
        builtin(concat!("operator.", $name), 2, 2, |vm, given| {
            Ok(compare::test(vm, Comparison::$comparison, &given[0], &given[1])?.into())
        })
    };
}

pub static TABLE: &[Builtin] = &[
    binary!("add", Add),
    binary!("sub", Subtract),
    binary!("mul", Multiply),
    binary!("truediv", Divide),
    binary!("floordiv", FloorDivide),
    binary!("mod", Modulo),
    binary!("pow", Power),
    binary!("lshift", ShiftLeft),
    binary!("rshift", ShiftRight),
    binary!("and_", And),
    binary!("or_", Or),
    binary!("xor", Xor),
    comparison!("eq", Equal),
    comparison!("ne", NotEqual),
    comparison!("lt", Less),
    comparison!("le", LessOrEqual),
    comparison!("gt", Greater),
    comparison!("ge", GreaterOrEqual),
    builtin("operator.abs", 1, 1, numbers::abs),
    builtin("operator.neg", 1, 1, |vm, given| operators::unary(vm, Prefix::Minus, &given[0])),
    builtin("operator.not_", 1, 1, |vm, given| operators::unary(vm, Prefix::Not, &given[0])),
    builtin("operator.invert", 1, 1, |vm, given| operators::unary(vm, Prefix::Invert, &given[0])),
    builtin("operator.getitem", 2, 2, |vm, given| subscript::item(vm, &given[0], &given[1])),
    builtin("operator.itemgetter", 1, ANY, |_, given| {
        Ok(Value::partial(Value::Builtin(&GETTER), &[Value::tuple(copied(&given))]))
    }),
];

static GETTER: Builtin = builtin("operator.itemgetter", 2, 2, |vm, given| {
    let Value::Tuple(indices) = &given[0] else { return Err(given.mismatch(0, "tuple")) };
    let item = |index| subscript::item(vm, &given[1], index);
    match &indices[..] {
        [index] => item(index),
        _ => Ok(Value::tuple(indices.iter().map(item).collect::<Result<_>>()?)),
    }
});
