//! Finds the names that a function binds, which in Python are local throughout it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Alias, Comprehension, ExceptHandler, Expr, Identifier, Pattern, Stmt};

use super::MOST_DEPTH;
use super::statements::is_main_guard;
use crate::{library, stack};

#[derive(Default)]
pub struct Bindings<'a> {
    pub bound: Vec<&'a str>,
    pub global: Vec<&'a Identifier>,
    pub nonlocal: Vec<&'a Identifier>,
    /// Each name that `import` binds, with its module.
    pub modules: Vec<(&'a str, &'a str)>,
    /// Each name that any import binds, with the full name of its value.
    pub imports: Vec<(&'a str, String)>,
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

    pub fn of_pattern(pattern: &'a Pattern) -> Self {
        let mut bindings = Self::default();
        bindings.visit_pattern(pattern);
        bindings
    }

    pub fn of_alias(import: &'a Stmt, alias: &'a Alias) -> Self {
        let mut bindings = Self::default();
        bindings.alias(import, alias);
        bindings
    }

    fn alias(&mut self, import: &'a Stmt, alias: &'a Alias) {
        let (member, new_name) = (alias.name.as_str(), alias.asname.as_deref());
        let Stmt::ImportFrom(import) = import else {
            // `import os.path` binds `os`.
            let package = member.split('.').next().unwrap_or(member);
            let (name, module) = new_name.map_or((package, package), |name| (name, member));
            self.modules.push((name, module));
            return self.import(name, module.to_owned());
        };
        let module = import.module.as_deref().filter(|_| import.level == 0).unwrap_or_default();
        let members = if member == "*" { library::members(module) } else { vec![member] };
        for member in members {
            self.import(new_name.unwrap_or(member), format!("{module}.{member}"));
        }
    }

    fn import(&mut self, name: &'a str, full_name: String) {
        self.bound.push(name);
        self.imports.push((name, full_name));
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
            Stmt::Import(import) => import.names.iter().for_each(|it| self.alias(statement, it)),
            Stmt::ImportFrom(import) => {
                import.names.iter().for_each(|it| self.alias(statement, it))
            }
            Stmt::Global(declaration) => self.global.extend(&declaration.names),
            Stmt::Nonlocal(declaration) => self.nonlocal.extend(&declaration.names),
            Stmt::If(guard) if self.in_module && is_main_guard(&guard.test) => {
                guard.elif_else_clauses.iter().for_each(|each| self.visit_elif_else_clause(each));
            }
            Stmt::ClassDef(class) => self.bound.push(&class.name),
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

    fn visit_pattern(&mut self, pattern: &'a Pattern) {
        let name = match pattern {
            Pattern::MatchAs(node) => &node.name,
            Pattern::MatchStar(node) => &node.name,
            Pattern::MatchMapping(node) => &node.rest,
            // Its alternatives must all bind the same names.
            Pattern::MatchOr(node) => {
                return stack::with_room(|| self.visit_pattern(&node.patterns[0]));
            }
            _ => &None,
        };
        self.bound.extend(name.as_deref());
        stack::with_room(|| visitor::walk_pattern(self, pattern));
    }

    fn visit_except_handler(&mut self, handler: &'a ExceptHandler) {
        let ExceptHandler::ExceptHandler(handler) = handler;
        self.bound.extend(handler.name.as_deref());
        self.visit_body(&handler.body);
    }

    fn visit_annotation(&mut self, _: &'a Expr) {}
}
