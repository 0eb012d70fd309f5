//! Lowers statements and the targets of assignments.

use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};

use super::expressions::operator;
use super::{Lowering, expression, refusal, span, syntax_error};
use crate::error::Result;
use crate::ir::{Action, Block, Kind, Prefix, Statement, Target};

/// Whether this is `__name__ == "__main__"`, either way round.
pub fn is_main_guard(test: &Expr) -> bool {
    let Expr::Compare(compare) = test else { return false };
    match (&*compare.ops, &*compare.left, &*compare.comparators) {
        ([CmpOp::Eq], Expr::Name(name), [Expr::StringLiteral(text)])
        | ([CmpOp::Eq], Expr::StringLiteral(text), [Expr::Name(name)]) => {
            name.id == "__name__" && text.value.to_str() == "__main__"
        }
        _ => false,
    }
}

impl Lowering<'_> {
    pub(super) fn block(&mut self, body: &[Stmt]) -> Result<Block> {
        let mut block = Vec::new();
        for statement in body {
            self.deeper(1, &span(statement), |this| this.statement(statement, &mut block))?;
        }
        Ok(block)
    }

    fn statement(&mut self, statement: &Stmt, block: &mut Block) -> Result<()> {
        let place = span(statement);
        let refuse = |construct| Err(refusal(construct, span(statement)));
        let misplaced = |message| Err(syntax_error(message, span(statement)));
        let kind = match statement {
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::Nonlocal(_) => return Ok(()),
            Stmt::Import(import) => {
                return import
                    .names
                    .iter()
                    .try_for_each(|it| self.import(it).map(|it| block.push(it)));
            }
            Stmt::ImportFrom(import) => {
                return import.names.iter().try_for_each(|it| self.import_from(import, it, block));
            }
            Stmt::Match(node) => {
                return self.deeper(node.cases.len(), &place, |this| this.match_cases(node, block));
            }
            Stmt::FunctionDef(definition) => self.definition(definition)?,
            Stmt::Expr(ast::StmtExpr { value, .. }) => match &**value {
                Expr::StringLiteral(_) | Expr::EllipsisLiteral(_) => return Ok(()),
                Expr::Yield(_) | Expr::YieldFrom(_) if self.in_module() => {
                    return misplaced("'yield' outside function");
                }
                Expr::Yield(node) => {
                    self.function().is_generator = true;
                    Action::Yield(self.optional(node.value.as_deref(), &place)?)
                }
                Expr::YieldFrom(node) => {
                    self.function().is_generator = true;
                    Action::YieldFrom(self.expression(&node.value)?)
                }
                value => Action::Evaluate(self.expression(value)?),
            },
            Stmt::Return(_) if self.in_module() => return misplaced("'return' outside function"),
            Stmt::Return(node) => Action::Return(self.optional(node.value.as_deref(), &place)?),
            Stmt::Break(_) | Stmt::Continue(_) if self.scope().loops == 0 => {
                return misplaced("'break' or 'continue' outside loop");
            }
            Stmt::Break(_) => Action::Break,
            Stmt::Continue(_) => Action::Continue,
            Stmt::Assign(node) => {
                Action::Assign(self.targets(&node.targets)?, self.expression(&node.value)?)
            }
            Stmt::AnnAssign(node) => match &node.value {
                Some(value) => {
                    Action::Assign(vec![self.target(&node.target)?], self.expression(value)?)
                }
                None => return Ok(()),
            },
            Stmt::AugAssign(node) => Action::Update(
                self.used_target(&node.target)?,
                operator(node.op, &place)?,
                self.expression(&node.value)?,
            ),
            Stmt::Delete(node) => Action::Delete(match &*node.targets {
                [target] => self.used_target(target)?,
                all => Target::Unpack(
                    all.iter().map(|it| self.used_target(it)).collect::<Result<_>>()?,
                    None,
                ),
            }),
            Stmt::If(node) => {
                self.deeper(node.elif_else_clauses.len(), &place, |this| this.branches(node))?
            }
            Stmt::While(node) => Action::While(
                self.expression(&node.test)?,
                self.loop_body(&node.body)?,
                self.block(&node.orelse)?,
            ),
            Stmt::For(node) if node.is_async => return refuse("`async`"),
            Stmt::For(node) => Action::For(
                self.target(&node.target)?,
                self.expression(&node.iter)?,
                self.loop_body(&node.body)?,
                self.block(&node.orelse)?,
            ),
            Stmt::Assert(node) => {
                let fails = Kind::Unary(Prefix::Not, self.expression(&node.test)?);
                let message = node.msg.iter().map(|message| self.expression(message));
                let kind = Action::Raise("AssertionError".into(), message.collect::<Result<_>>()?);
                let raise = vec![Statement { kind, span: place.clone() }];
                Action::If(expression(fails, &span(&*node.test)), raise, Vec::new())
            }
            Stmt::Raise(node) => {
                let (class, arguments) = match node.exc.as_deref() {
                    Some(Expr::Call(call)) => (Some(&*call.func), &*call.arguments.args),
                    class => (class, &[][..]),
                };
                let Some(Expr::Name(class)) = class else {
                    return refuse("`raise` without an exception's name");
                };
                let arguments = arguments.iter().map(|argument| self.expression(argument));
                Action::Raise(class.id.to_string(), arguments.collect::<Result<_>>()?)
            }
            Stmt::ClassDef(_) => return refuse("`class`"),
            Stmt::Try(_) => return refuse("`try`"),
            Stmt::With(_) => return refuse("`with`"),
            Stmt::TypeAlias(_) => return refuse("`type`"),
            Stmt::IpyEscapeCommand(_) => return refuse("a notebook command"),
        };
        block.push(Statement { kind, span: place });
        Ok(())
    }

    fn branches(&mut self, node: &ast::StmtIf) -> Result<Action> {
        let is_skipped = self.in_module() && is_main_guard(&node.test)
            || self.origin(&node.test).is_some_and(|it| it == "typing.TYPE_CHECKING");
        let (condition, body) = if is_skipped {
            (expression(Kind::Bool(false), &span(&*node.test)), Vec::new())
        } else {
            (self.expression(&node.test)?, self.block(&node.body)?)
        };
        let mut clauses = Vec::new();
        for clause in &node.elif_else_clauses {
            let test = clause.test.as_ref().map(|test| self.expression(test)).transpose()?;
            clauses.push((test, self.block(&clause.body)?, span(clause)));
        }
        let rest = clauses.into_iter().rfold(Vec::new(), |rest, (test, body, span)| match test {
            Some(test) => vec![Statement { kind: Action::If(test, body, rest), span }],
            None => body,
        });
        Ok(Action::If(condition, body, rest))
    }

    fn loop_body(&mut self, body: &[Stmt]) -> Result<Block> {
        self.scope().loops += 1;
        let block = self.block(body);
        self.scope().loops -= 1;
        block
    }

    fn targets(&mut self, targets: &[Expr]) -> Result<Vec<Target>> {
        targets.iter().map(|target| self.target(target)).collect()
    }

    /// A target whose names must have values already.
    fn used_target(&mut self, target: &Expr) -> Result<Target> {
        for name in super::Bindings::of_expression(target).bound {
            self.read(name, &span(target));
        }
        self.target(target)
    }

    pub(super) fn target(&mut self, target: &Expr) -> Result<Target> {
        self.deeper(1, &span(target), |this| match target {
            Expr::Name(name) => Ok(Target::Variable(this.write(&name.id))),
            Expr::Subscript(item) => {
                Ok(Target::Item(this.expression(&item.value)?, this.index(&item.slice)?))
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let star = elts.iter().position(Expr::is_starred_expr);
                let parts = elts.iter().enumerate().map(|(index, part)| match part {
                    Expr::Starred(part) if star == Some(index) => this.target(&part.value),
                    part => this.target(part),
                });
                Ok(Target::Unpack(parts.collect::<Result<_>>()?, star))
            }
            Expr::Attribute(_) => Err(refusal("assignment to an attribute", span(target))),
            _ => Err(syntax_error("cannot assign to this", span(target))),
        })
    }
}
