//! Which of the module's names surely stand for something imported, or for a builtin.

use std::collections::{HashMap, HashSet};

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::{Expr, Stmt};

use super::bindings::Bindings;
use crate::stack;

#[derive(Default)]
pub struct Origins<'a> {
    names: HashMap<&'a str, Uses>,
    /// The names in `global` statements, at any depth.
    pub declared: Vec<&'a str>,
    /// The names that only the `__main__` block binds.
    pub in_main_block: HashSet<&'a str>,
}

#[derive(Default)]
struct Uses {
    bindings: usize,
    /// The full name that each of its imports gives it.
    imports: Vec<String>,
}

impl<'a> Origins<'a> {
    pub fn new(body: &'a [Stmt]) -> Self {
        let (mut origins, bindings) = (Self::default(), Bindings::of_block(body, true));
        origins.visit_body(body);
        for name in bindings.bound.iter().chain(&origins.declared) {
            origins.names.entry(name).or_default().bindings += 1;
        }
        for (name, full_name) in bindings.imports {
            origins.names.entry(name).or_default().imports.push(full_name);
        }
        let all = Bindings::of_block(body, false).bound.into_iter();
        origins.in_main_block = all.filter(|name| !origins.names.contains_key(name)).collect();
        origins
    }

    pub fn is_bound_once(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|uses| uses.bindings == 1)
    }

    pub fn is_import(&self, name: &str) -> bool {
        self.names.get(name).is_some_and(|uses| !uses.imports.is_empty())
    }

    /// The full name of `name` or `name.a.b`, such as `len` or `os.path.join`, in the module's scope.
    pub fn of(&self, expression: &Expr) -> Option<String> {
        match expression {
            Expr::Name(name) => {
                let Some(Uses { bindings, imports }) = self.names.get(&*name.id) else {
                    return Some(name.id.to_string());
                };
                let first = imports.first().filter(|_| imports.len() == *bindings)?;
                imports.iter().all(|other| other == first).then(|| first.clone())
            }
            Expr::Attribute(member) => {
                Some(stack::with_room(|| self.of(&member.value))? + "." + &member.attr)
            }
            _ => None,
        }
    }
}

impl<'a> StatementVisitor<'a> for Origins<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::Global(declaration) = statement {
            self.declared.extend(declaration.names.iter().map(|name| name.as_str()));
        }
        stack::with_room(|| statement_visitor::walk_stmt(self, statement));
    }
}
