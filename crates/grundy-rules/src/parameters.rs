//! Finds a file's parameters: its upper-case integers.

use std::collections::HashSet;

use num_bigint::BigInt;

use crate::error::{Error, Result};
use crate::ir::{Action, Container, Expression, Kind, Program, Target, Variable};
use crate::machine::Machine;
use crate::value::integer;

pub fn is_upper_case(name: &str) -> bool {
    name.contains(char::is_uppercase) && !name.contains(char::is_lowercase)
}

/// The upper-case globals that the top level assigns from literals, in order.
fn declared(program: &Program) -> Vec<usize> {
    let mut globals = Vec::new();
    for statement in &program.functions[0].body {
        if let Action::Assign(targets, value) = &statement.kind {
            targets.iter().for_each(|target| find_literals(target, value, &mut globals));
        }
    }
    globals.retain(|&global| is_upper_case(&program.globals[global]));
    globals
}

fn find_literals(target: &Target, value: &Expression, globals: &mut Vec<usize>) {
    match (target, &*value.kind) {
        (Target::Variable(Variable::Global(global)), _) if is_literal(value) || is_list(value) => {
            globals.push(*global)
        }
        (
            Target::Unpack(targets, None),
            Kind::Display(Container::Tuple | Container::List, values),
        ) => {
            for (target, value) in targets.iter().zip(values) {
                find_literals(target, value, globals);
            }
        }
        _ => {}
    }
}

fn is_list(value: &Expression) -> bool {
    matches!(&*value.kind, Kind::Display(container, items)
        if *container != Container::Dict && items.iter().all(is_literal))
}

fn is_literal(value: &Expression) -> bool {
    match &*value.kind {
        Kind::Int(_) => true,
        Kind::Unary(_, inner) => is_literal(inner),
        Kind::Binary(_, left, right) => is_literal(left) && is_literal(right),
        _ => false,
    }
}

/// The globals that the user's settings name, with their values.
pub fn overrides(
    program: &Program,
    assigned: &HashSet<String>,
    settings: &[(String, BigInt)],
) -> Result<Vec<(usize, BigInt)>> {
    let mut overrides = Vec::new();
    for (name, value) in settings {
        let global = program.globals.iter().position(|global| global == name);
        let Some(global) = global.filter(|_| is_upper_case(name) && assigned.contains(name)) else {
            let known = distinct(declared(program)).map(|global| &*program.globals[global]);
            let help = match known.collect::<Vec<_>>().join(", ") {
                known if known.is_empty() => "the file has no line such as `M = 5`".to_owned(),
                known => format!("the parameters are {known}"),
            };
            return Err(Error::new(format!("there is no parameter {name}")).help(help));
        };
        if overrides.iter().any(|(earlier, _)| *earlier == global) {
            return Err(Error::new(format!("the parameter {name} is given twice")));
        }
        overrides.push((global, value.clone()));
    }
    Ok(overrides)
}

pub fn current(
    program: &Program,
    overrides: &[(usize, BigInt)],
    machine: &Machine,
) -> Vec<(String, BigInt)> {
    let globals = declared(program).into_iter().chain(overrides.iter().map(|(global, _)| *global));
    let parameter = |global: usize| {
        let value = Some(machine.global(global)).filter(|value| value.type_name() == "int")?;
        Some((program.globals[global].clone(), integer::big(&value)?.into_owned()))
    };
    distinct(globals).filter_map(parameter).collect()
}

fn distinct(globals: impl IntoIterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut seen = HashSet::new();
    globals.into_iter().filter(move |&global| seen.insert(global))
}
