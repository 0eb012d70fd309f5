//! Resolves names by Python's rules.

use std::collections::HashMap;

use ruff_python_ast::Expr;

use super::bindings::Bindings;
use super::{Lowering, span, syntax_error};
use crate::error::{Error, Result};
use crate::ir::{Function, Span, Variable};
use crate::library;

/// A mention of a global.
pub struct Read {
    pub global: usize,
    place: Span,
    pub is_at_top_level: bool,
}

/// A function that is being lowered.
pub struct Scope {
    /// Its place in the program's functions.
    pub index: usize,
    names: HashMap<String, Variable>,
    /// The variables of the comprehensions that are open, innermost last.
    pub comprehensions: Vec<HashMap<String, usize>>,
    /// The names that `import` binds in it.
    modules: Vec<String>,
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
        let (names, comprehensions, modules) = Default::default();
        self.scopes.push(Scope { index, names, comprehensions, modules, loops: 0 });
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
            self.scope().modules.push(name.to_owned());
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
        if let Variable::Global(global) = variable {
            self.reads.push(Read {
                global,
                place: place.clone(),
                is_at_top_level: self.in_module(),
            });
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

    pub(super) fn is_global(&mut self, name: &str) -> bool {
        matches!(self.resolve(name), Variable::Global(_))
    }

    /// Whether `import` binds this name in the scope that it belongs to.
    pub(super) fn may_be_module(&mut self, name: &str) -> bool {
        let scopes = if self.is_global(name) { &self.scopes[..1] } else { &self.scopes[1..] };
        scopes.iter().any(|scope| scope.modules.iter().any(|module| module == name))
    }

    /// See [`Origins::of`](super::Origins::of).
    pub(super) fn origin(&mut self, expression: &Expr) -> Option<String> {
        let root = expression.as_attribute_expr().map_or(expression, |member| &member.value);
        self.is_global(&root.as_name_expr()?.id).then(|| self.origins.of(expression))?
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

    /// `has_star` if an `import *` may bind more in Python than it does here.
    pub(super) fn check_read(&self, read: &Read, has_star: bool) -> Result<()> {
        let name = &self.globals[read.global];
        if self.assigned.contains(name) || library::builtin_named(name).is_some() {
            return Ok(());
        }
        let mut error = library::undefined(name);
        if error.is_refusal() {
            return Err(error.at(read.place.clone()));
        }
        if has_star {
            error = Error::unsupported(&format!(
                "`{name}` is not defined, or comes from `import *` and"
            ));
        }
        Err(match library::module_with(name) {
            Some(module) => error.help(format!("add `from {module} import {name}`")),
            None if self.origins.in_main_block.contains(name.as_str()) => error.help(
                "it is assigned only under `if __name__ == \"__main__\":`, which does not run",
            ),
            None => error,
        }
        .at(read.place.clone()))
    }
}
