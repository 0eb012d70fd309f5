//! Leaves out the parts of a script that are outside the subset, where nothing can reach them.
//!
//! A statement of the top level is refused if it cannot be lowered, or if it mentions a name that a
//! refused statement binds. It may be left out if it is [`Inert`] and binds no entry point. Nothing
//! that stays can then name what is gone, since the subset has no way to look a name up by its text.

use std::collections::HashMap;

use ruff_python_ast::{Alias, Stmt};

use super::bindings::Bindings;
use super::inert::Inert;
use super::origins::Origins;
use super::records::Record;
use super::{Lowered, Lowering, span, unrun};
use crate::error::{Error, Result};
use crate::ir::Program;

/// The last line of a file made from the functions of a Python that is newer than 3.11.
const NEWER_PYTHON: &str = "# From Python 3.12 or later.";

/// A statement of the top level. Each name of an import counts as one.
#[derive(Clone, Copy)]
pub struct Unit<'a> {
    pub statement: &'a Stmt,
    pub alias: Option<&'a Alias>,
}

impl<'a> Unit<'a> {
    fn all_in(body: &'a [Stmt]) -> Vec<Self> {
        let mut units = Vec::new();
        for statement in body {
            let aliases = match statement {
                Stmt::Import(import) => &import.names[..],
                Stmt::ImportFrom(import) => &import.names[..],
                _ => &[],
            };
            units.extend(aliases.iter().map(|alias| Self { statement, alias: Some(alias) }));
            units.extend(aliases.is_empty().then_some(Self { statement, alias: None }));
        }
        units
    }

    fn is_foreign_star(self) -> bool {
        matches!(self.statement, Stmt::ImportFrom(it) if it.module.as_deref() != Some("grundy"))
            && self.alias.is_some_and(|alias| alias.name.as_str() == "*")
    }

    fn bound(self) -> Vec<&'a str> {
        match self.alias {
            Some(alias) => Bindings::of_alias(self.statement, alias).bound,
            None => Bindings::of_block(std::slice::from_ref(self.statement), true).bound,
        }
    }
}

pub fn lower(source: &str, body: &[Stmt], entries: &[&str]) -> Result<Lowered> {
    let origins = &Origins::new(body);
    let records = &Vec::from_iter(body.iter().filter_map(|it| Record::defined_by(it, origins)));
    let start = || Lowering::of_module(source, body, origins, records);
    let (units, mut lowering) = (Unit::all_in(body), start()?);
    // A formula's `*` is not the user's own.
    let has_star = entries.contains(&"moves") && units.iter().any(|unit| unit.is_foreign_star());
    let (mut errors, causes) = refusals(&mut lowering, &units, has_star)?;
    let mut left_out = Vec::new();
    if causes.iter().any(Option::is_some) {
        let inert = Inert::new(body, origins);
        lowering = start()?;
        for (&unit, cause) in units.iter().zip(causes) {
            let is_entry = || unit.bound().iter().any(|name| entries.contains(name));
            match cause {
                None => lowering.unit(unit)?,
                Some(_) if inert.statement(unit.statement) && !is_entry() => {
                    left_out.push(span(unit.statement));
                }
                Some(cause) => {
                    let error = errors.remove(&cause).expect("a cause has an error");
                    return Err(match unit.bound()[..] {
                        [name] if name != "moves" && entries.contains(&"moves") && is_entry() => {
                            error.help(format!(
                                "`{name}` is one of the rules; if yours is not, rename it"
                            ))
                        }
                        _ if unit.alias.is_none() && !is_entry() => {
                            with_advice(error, source, unit)
                        }
                        _ => error,
                    });
                }
            }
        }
    }
    let Lowering { functions, globals, assigned, .. } = lowering;
    let program = Program {
        functions,
        globals,
        namedtuple_lengths: records.iter().map(|record| record.fields.len()).collect(),
        is_for_newer_python: source.trim_end().ends_with(NEWER_PYTHON),
    };
    Ok(Lowered { program, assigned, left_out, unset: unrun::notes(source, body, entries) })
}

type Refusals = (HashMap<usize, Error>, Vec<Option<usize>>);

/// Lowers every unit. Gives the errors by unit, and for each refused unit the one that is at fault.
fn refusals(lowering: &mut Lowering, units: &[Unit], has_star: bool) -> Result<Refusals> {
    let (mut errors, mut reads) = (HashMap::new(), Vec::new());
    for (index, &unit) in units.iter().enumerate() {
        match lowering.unit(unit) {
            Ok(()) => {}
            Err(error) if error.is_refusal() => {
                errors.insert(index, error);
                lowering.assigned.extend(unit.bound().into_iter().map(String::from));
            }
            Err(error) => return Err(error),
        }
        reads.push(std::mem::take(&mut lowering.reads));
    }
    let mut readers = vec![Vec::new(); lowering.globals.len()];
    for (index, reads) in reads.iter().enumerate() {
        for read in reads {
            readers[read.global].push(index);
            if !errors.contains_key(&index)
                && let Err(error) = lowering.check_read(read, has_star)
            {
                // Python itself would stop here.
                if read.is_at_top_level && !error.is_refusal() {
                    return Err(error);
                }
                errors.insert(index, error);
            }
        }
    }
    let mut causes = Vec::from_iter((0..units.len()).map(|it| errors.get(&it).map(|_| it)));
    let mut waiting: Vec<_> = causes.iter().rev().flatten().copied().collect();
    while let Some(index) = waiting.pop() {
        for name in units[index].bound() {
            let Some(&global) = lowering.global_indices.get(name) else { continue };
            for reader in std::mem::take(&mut readers[global]) {
                if causes[reader].is_none() {
                    causes[reader] = causes[index];
                    waiting.push(reader);
                }
            }
        }
    }
    Ok((errors, causes))
}

fn with_advice(error: Error, source: &str, unit: Unit) -> Error {
    if !error.is_refusal() {
        return error;
    }
    let line = source[..span(unit.statement).start].matches('\n').count() + 1;
    error.help(format!(
        "line {line} runs when the file is loaded; unless the rules need it, put it under \
        `if __name__ == \"__main__\":`"
    ))
}
