//! The move relation against its plain twins, the interpreter and CPython.

mod arithmetic;
mod corruption;
mod ownership;
mod programs;
mod thin;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_core::{Budget, Game};
use grundy_logic::Logic;
use grundy_rules::RuleFile;
use grundy_rules::integer::Shape;
use num_bigint::BigInt;

use crate::moves::Moves;

type Options = BTreeSet<Vec<Vec<BigInt>>>;

fn by_relation(logic: &Logic, moves: &Moves, point: &[BigInt]) -> Option<Options> {
    let (here, mut all) = (moves.axes.only(logic, point).unwrap(), Options::new());
    logic.and(&here, &moves.fails).unwrap().is_empty().then_some(())?;
    for options in &moves.options {
        let possible = logic.and(&here, &options.relation).unwrap();
        let keep = |parts| {
            all.insert(parts);
            ControlFlow::Continue(())
        };
        assert!(moves.each(logic, options, &possible, keep).unwrap().is_continue());
    }
    Some(all)
}

fn by_interpreter(file: &RuleFile, point: &[BigInt]) -> Option<Options> {
    let mut all = Options::new();
    let flow = file.options(&Shape::flat(2).position(point), &Budget::default(), &mut |parts| {
        all.insert(parts.iter().map(|part| Shape::of_any_size(part).unwrap().1).collect());
        Ok(())
    });
    flow.ok().map(|()| all)
}
