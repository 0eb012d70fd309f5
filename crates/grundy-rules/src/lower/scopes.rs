//! Resolves names by Python's rules.

use std::collections::HashMap;

use super::bindings::Bindings;
use super::{Lowering, refusal, span, syntax_error};
use crate::error::{Error, Result};
use crate::ir::{Function, Span, Variable};
use crate::library;

/// Builtins of Python that people may reach for, and that rule files lack.
const MISSING_BUILTINS: &str = "open eval exec input compile __import__ globals locals vars dir \
    getattr setattr hasattr delattr id exit quit help breakpoint object super bytes bytearray \
    complex memoryview slice ascii issubclass property classmethod staticmethod";

/// A function that is being lowered.
pub struct Scope {
    /// Its place in the program's functions.
    pub index: usize,
    names: HashMap<String, Variable>,
    /// The variables of the comprehensions that are open, innermost last.
    pub comprehensions: Vec<HashMap<String, usize>>,
    /// How many loops are open.
    pub loops: usize,
}

impl Lowering<'_> {
    pub(super) fn scope(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the module's scope is always open")
    }

    pub(super) fn function(&mut self) -> &mut Function {
        let index = self.scope().index;
        &mut self.functions[index]
    }

    pub(super) fn in_module(&self) -> bool {
        self.scopes.len() == 1
    }

    pub(super) fn open_function(&mut self, name: &str, place: &Span) -> usize {
        let index = self.functions.len();
        self.functions.push(Function {
            name: name.to_owned(),
            locals: Vec::new(),
            positional: 0,
            keyword_only: 0,
            has_rest: false,
            captures: Vec::new(),
            is_generator: false,
            body: Vec::new(),
            span: place.clone(),
        });
        let (names, comprehensions) = Default::default();
        self.scopes.push(Scope { index, names, comprehensions, loops: 0 });
        index
    }

    pub(super) fn new_local(&mut self, name: &str) -> usize {
        let locals = &mut self.function().locals;
        locals.push(name.to_owned());
        locals.len() - 1
    }

    /// Makes `name` local unless it has a meaning here already, and says whether it did.
    pub(super) fn declare(&mut self, name: &str) -> bool {
        let is_new = !self.scope().names.contains_key(name);
        if is_new {
            let local = Variable::Local(self.new_local(name));
            self.scope().names.insert(name.to_owned(), local);
        }
        is_new
    }

    pub(super) fn declare_all(&mut self, bindings: Bindings) -> Result<()> {
        let globals = bindings.global.iter().map(|name| (name, true));
        for (name, is_global) in globals.chain(bindings.nonlocal.iter().map(|name| (name, false))) {
            let variable = if is_global { self.global(name) } else { self.resolve(name) };
            let fault = match (variable, self.scope().names.insert(name.to_string(), variable)) {
                (_, Some(Variable::Local(_))) => "is a parameter",
                (Variable::Global(_), _) if !is_global => "is in no enclosing function",
                _ => continue,
            };
            return Err(syntax_error(format!("name '{name}' {fault}"), span(name)));
        }
        for (name, module) in bindings.modules {
            self.modules.insert(name.to_owned(), module.to_owned());
        }
        if !self.in_module() {
            for name in bindings.bound {
                self.declare(name);
            }
        }
        Ok(())
    }

    pub(super) fn read(&mut self, name: &str, place: &Span) -> Variable {
        let variable = self.resolve(name);
        if let Variable::Global(index) = variable {
            self.reads.push((index, place.clone()));
        }
        variable
    }

    pub(super) fn write(&mut self, name: &str) -> Variable {
        let variable = self.resolve(name);
        if let Variable::Global(_) = variable {
            self.assigned.insert(name.to_owned());
        }
        variable
    }

    fn resolve(&mut self, name: &str) -> Variable {
        let owner = self.scopes.iter().enumerate().rev().find_map(|(level, scope)| {
            let inner = scope.comprehensions.iter().rev().find_map(|names| names.get(name));
            let inner = inner.map(|&local| Variable::Local(local));
            Some((level, inner.or(scope.names.get(name).copied())?))
        });
        let (level, mut variable) = match owner {
            None | Some((_, Variable::Global(_))) => return self.global(name),
            Some(found) => found,
        };
        for scope in &self.scopes[level + 1..] {
            let captures = &mut self.functions[scope.index].captures;
            let index = captures.iter().position(|&each| each == variable).unwrap_or_else(|| {
                captures.push(variable);
                captures.len() - 1
            });
            variable = Variable::Captured(index);
        }
        variable
    }

    fn global(&mut self, name: &str) -> Variable {
        Variable::Global(*self.global_indices.entry(name.to_owned()).or_insert_with(|| {
            self.globals.push(name.to_owned());
            self.globals.len() - 1
        }))
    }

    pub(super) fn check_reads(&self) -> Result<()> {
        for (index, place) in &self.reads {
            let name = &self.globals[*index];
            if self.assigned.contains(name) || library::builtin_named(name).is_some() {
                continue;
            }
            return Err(if MISSING_BUILTINS.split(' ').any(|missing| missing == name) {
                refusal(&format!("`{name}`"), place.clone())
            } else {
                let error = Error::new(format!("NameError: name '{name}' is not defined"));
                match library::module_with(name) {
                    Some(module) => error.help(format!("add `from {module} import {name}`")),
                    None => error,
                }
                .at(place.clone())
            });
        }
        Ok(())
    }
}
