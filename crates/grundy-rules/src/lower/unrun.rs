//! Finds the globals that a script fills from its input, in code that does not run here. The rules
//! then see only what the top level put there, which is often an empty list or a 0.

use std::collections::{BTreeMap, BTreeSet};

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, Stmt};

use super::bindings::Bindings;
use super::span;
use super::statements::is_main_guard;
use crate::parameters::is_upper_case;
use crate::stack;

const FILLING_METHODS: [&str; 5] = ["add", "append", "extend", "insert", "update"];

/// The names in some code, each with where it is first met.
#[derive(Default)]
struct Names<'a> {
    read: BTreeSet<&'a str>,
    assigned: BTreeMap<&'a str, usize>,
    filled: BTreeMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    fn in_block(body: &'a [Stmt]) -> Self {
        let mut names = Self::default();
        names.visit_body(body);
        names
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        stack::with_room(|| visitor::walk_stmt(self, statement));
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let (at, mut filled) = (span(expression).start, None);
        match expression {
            Expr::Name(name) if name.ctx.is_load() => _ = self.read.insert(&name.id),
            Expr::Name(name) => _ = self.assigned.entry(&name.id).or_insert(at),
            Expr::Subscript(item) if item.ctx.is_store() => filled = Some(&item.value),
            Expr::Attribute(method) if FILLING_METHODS.contains(&method.attr.as_str()) => {
                filled = Some(&method.value);
            }
            _ => {}
        }
        if let Some(name) = filled.and_then(|container| container.as_name_expr()) {
            self.filled.entry(&name.id).or_insert(at);
        }
        stack::with_room(|| visitor::walk_expr(self, expression));
    }
}

/// The globals that a function reads or changes.
fn globals_of(statement: &Stmt) -> Option<(&str, Names<'_>)> {
    let function = statement.as_function_def_stmt()?;
    let Bindings { bound, global, .. } = Bindings::of_block(&function.body, false);
    let is_global = |name: &&str| {
        global.iter().any(|it| it.as_str() == *name)
            || !(bound.contains(name) || function.parameters.includes(name))
    };
    let mut names = Names::in_block(&function.body);
    names.read.retain(is_global);
    names.assigned.retain(|name, _| global.iter().any(|it| it.as_str() == *name));
    names.filled.retain(|name, _| is_global(name));
    Some((function.name.as_str(), names))
}

/// The names that some names lead to, through the functions' bodies.
fn reach<'a>(
    mut waiting: Vec<&'a str>,
    functions: &BTreeMap<&str, Names<'a>>,
) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    while let Some(name) = waiting.pop() {
        if let (true, Some(names)) = (reached.insert(name), functions.get(name)) {
            waiting.extend(&names.read);
        }
    }
    reached
}

/// Each such global that the `entries` read, with a note about it.
pub fn notes(source: &str, body: &[Stmt], entries: &[&str]) -> Vec<(String, String)> {
    let functions: BTreeMap<_, _> = body.iter().filter_map(globals_of).collect();
    let (mut guarded, mut loaded) = (Names::default(), Names::default());
    for statement in body {
        match statement {
            Stmt::If(guard) if is_main_guard(&guard.test) => guarded.visit_body(&guard.body),
            Stmt::FunctionDef(_) | Stmt::ClassDef(_) => {}
            _ => loaded.visit_stmt(statement),
        }
    }
    let read = reach(entries.to_vec(), &functions);
    let run = reach(entries.iter().chain(&loaded.read).copied().collect(), &functions);
    let unrun = functions.iter().filter(|(name, _)| !run.contains(**name)).map(|(_, names)| names);
    let changes = unrun.chain([&guarded]).flat_map(|it| it.assigned.iter().chain(&it.filled));
    let changes: BTreeMap<_, _> = changes.filter(|(name, _)| read.contains(**name)).collect();
    let note = |(&name, &at): (&&str, &usize)| {
        let line = source[..at].matches('\n').count() + 1;
        let advice = match is_upper_case(name) {
            true => format!("; `:{name}=...` after the file's name sets it"),
            false => String::new(),
        };
        let seen = "so the rules see only what the top level gives it";
        (name.to_owned(), format!("line {line} sets `{name}` but does not run, {seen}{advice}"))
    };
    changes.into_iter().map(note).collect()
}
