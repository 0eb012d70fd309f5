//! Finds the names that a function binds, which in Python are local throughout it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Comprehension, Expr, Identifier, Stmt};

use super::MOST_DEPTH;
use super::statements::is_main_guard;
use crate::stack;

#[derive(Default)]
pub struct Bindings<'a> {
    pub bound: Vec<&'a str>,
    pub global: Vec<&'a Identifier>,
    pub nonlocal: Vec<&'a Identifier>,
    /// Each name that `import` binds, with its module.
    pub modules: Vec<(&'a str, &'a str)>,
    in_module: bool,
    depth: usize,
}

impl<'a> Bindings<'a> {
    pub fn of_block(body: &'a [Stmt], in_module: bool) -> Self {
        let mut bindings = Self { in_module, ..Self::default() };
        bindings.visit_body(body);
        bindings
    }

    pub fn of_expression(body: &'a Expr) -> Self {
        let mut bindings = Self::default();
        bindings.visit_expr(body);
        bindings
    }
}

impl<'a> Visitor<'a> for Bindings<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::FunctionDef(function) => {
                self.bound.push(&function.name);
                function.decorator_list.iter().for_each(|each| self.visit_decorator(each));
                self.visit_parameters(&function.parameters);
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let name = alias.asname.as_ref().unwrap_or(&alias.name);
                    self.bound.push(name);
                    self.modules.push((name, &alias.name));
                }
            }
            Stmt::ImportFrom(import) => self.bound.extend(
                import.names.iter().map(|each| each.asname.as_ref().unwrap_or(&each.name).as_str()),
            ),
            Stmt::Global(declaration) => self.global.extend(&declaration.names),
            Stmt::Nonlocal(declaration) => self.nonlocal.extend(&declaration.names),
            Stmt::If(guard) if self.in_module && is_main_guard(&guard.test) => {
                guard.elif_else_clauses.iter().for_each(|each| self.visit_elif_else_clause(each));
            }
            // Lowering refuses these.
            Stmt::ClassDef(_) | Stmt::Match(_) | Stmt::Try(_) | Stmt::With(_) => {}
            _ => stack::with_room(|| visitor::walk_stmt(self, statement)),
        }
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        if self.depth > MOST_DEPTH {
            return;
        }
        self.depth += 1;
        stack::with_room(|| match expression {
            Expr::Name(name) if !name.ctx.is_load() => self.bound.push(&name.id),
            Expr::Lambda(lambda) => {
                lambda.parameters.iter().for_each(|each| self.visit_parameters(each));
            }
            _ => visitor::walk_expr(self, expression),
        });
        self.depth -= 1;
    }

    fn visit_comprehension(&mut self, clause: &'a Comprehension) {
        self.visit_expr(&clause.iter);
        clause.ifs.iter().for_each(|condition| self.visit_expr(condition));
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
