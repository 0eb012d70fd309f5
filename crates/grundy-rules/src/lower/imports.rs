//! Lowers `import` to assignments, and checks attributes against the library.

use ruff_python_ast::{self as ast, Expr};

use super::{Lowering, expression, refusal, span, syntax_error};
use crate::error::Result;
use crate::ir::{Action, Block, Kind, Span, Statement, Target};
use crate::library::{self, MODULES};

impl Lowering<'_> {
    pub(super) fn import(&mut self, import: &ast::StmtImport, block: &mut Block) -> Result<()> {
        for alias in &import.names {
            check_module(&alias.name, span(alias))?;
            let name = alias.asname.as_ref().unwrap_or(&alias.name);
            block.push(self.bind(name, alias.name.to_string(), span(alias)));
        }
        Ok(())
    }

    pub(super) fn import_from(
        &mut self,
        import: &ast::StmtImportFrom,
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
        for alias in &import.names {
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
        }
        Ok(())
    }

    pub(super) fn attribute(&mut self, attribute: &ast::ExprAttribute) -> Result<Kind> {
        let (owner, name) = (self.expression(&attribute.value)?, &attribute.attr);
        let module = match &*attribute.value {
            Expr::Name(owner) => self.modules.get(owner.id.as_str()),
            _ => None,
        };
        if !library::is_method(name) {
            let module = module.ok_or_else(|| refusal(&format!("`.{name}`"), span(name)))?;
            check_member(module, name)?;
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
