//! Lowers `import` to assignments, and checks attributes against the library.

use ruff_python_ast as ast;

use super::{Lowering, expression, refusal, span, syntax_error};
use crate::error::Result;
use crate::ir::{Action, Block, Kind, Span, Statement, Target};
use crate::library::{self, MODULES};

impl Lowering<'_> {
    pub(super) fn import(&mut self, alias: &ast::Alias) -> Result<Statement> {
        check_module(&alias.name, span(alias))?;
        let name = alias.asname.as_ref().unwrap_or(&alias.name);
        Ok(self.bind(name, alias.name.to_string(), span(alias)))
    }

    pub(super) fn import_from(
        &mut self,
        import: &ast::StmtImportFrom,
        alias: &ast::Alias,
        block: &mut Block,
    ) -> Result<()> {
        let module = match &import.module {
            Some(module) if import.level == 0 => module,
            _ => return Err(refusal("a relative import", span(import))),
        };
        let place = span(module);
        let module = match module.as_str() {
            "__future__" => return Ok(()),
            "collections.abc" => "typing",
            other => other,
        };
        check_module(module, place)?;
        if alias.name.as_str() != "*" {
            let member = check_member(module, &alias.name)?;
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            block.push(self.bind(name, member, span(alias)));
        } else if self.in_module() {
            for name in library::members(module) {
                block.push(self.bind(name, format!("{module}.{name}"), span(alias)));
            }
        } else {
            return Err(syntax_error("import * only allowed at module level", span(alias)));
        }
        Ok(())
    }

    pub(super) fn attribute(&mut self, node: &ast::ExprAttribute, is_called: bool) -> Result<Kind> {
        let (name, is_method) = (&node.attr, library::is_method(&node.attr));
        let owner = node.value.as_name_expr();
        let module = owner.and_then(|owner| self.modules.get(owner.id.as_str())).cloned();
        // A variable may have the name of a module that is imported in another scope.
        let may_be_field = module.is_none() || owner.is_some_and(|it| !self.may_be_module(&it.id));
        if is_called
            && is_method
            && self.records.iter().any(|it| it.fields.contains(&name.as_str()))
        {
            let error =
                refusal(&format!("a call of `.{name}`, which is also a field,"), span(name));
            return Err(error.help("rename the field"));
        } else if may_be_field
            && !(is_called && is_method)
            && let Some(kind) = self.record_attribute(node)?
        {
            return Ok(kind);
        }
        let owner = self.expression(&node.value)?;
        if !is_method {
            let module = module.ok_or_else(|| refusal(&format!("`.{name}`"), span(name)))?;
            check_module(&module, owner.span.clone())?;
            check_member(&module, name)?;
        }
        Ok(Kind::Attribute(owner, name.to_string()))
    }

    fn bind(&mut self, name: &str, full_name: String, span: Span) -> Statement {
        let value = expression(Kind::Import(full_name), &span);
        Statement { kind: Action::Assign(vec![Target::Variable(self.write(name))], value), span }
    }
}

fn check_module(module: &str, place: Span) -> Result<()> {
    if MODULES.contains(&module) {
        return Ok(());
    }
    let help = format!("the modules are {}", MODULES.join(", "));
    Err(refusal(&format!("the module `{module}`"), place).help(help))
}

/// The member's full name.
fn check_member(module: &str, name: &ast::Identifier) -> Result<String> {
    let full_name = format!("{module}.{name}");
    if library::find(&full_name).is_some() {
        return Ok(full_name);
    }
    let help = format!("`{module}` has {}", library::members(module).join(", "));
    Err(refusal(&format!("`{full_name}`"), span(name)).help(help))
}
