//! Lowers what opens a scope: the module, `def`, `lambda` and comprehensions.

use std::collections::HashMap;

use ruff_python_ast::{self as ast, Expr, Stmt};

use super::bindings::Bindings;
use super::script::Unit;
use super::{Lowering, Origins, Record, expression, refusal, span, syntax_error};
use crate::error::Result;
use crate::ir::{Action, Block, Container, Expression, Kind, Span, Statement, Target, Variable};

/// What a comprehension makes each time round: an element, or a key and a value.
pub type Product<'a> = (Option<&'a Expr>, &'a Expr);

impl<'a> Lowering<'a> {
    pub(super) fn of_module(
        source: &'a str,
        body: &[Stmt],
        origins: &'a Origins<'a>,
        records: &'a [Record<'a>],
    ) -> Result<Self> {
        let mut lowering = Self {
            source,
            origins,
            records,
            functions: Vec::new(),
            scopes: Vec::new(),
            globals: Vec::new(),
            global_indices: HashMap::new(),
            // A parameter may stand in for what a `main` that is left out would assign.
            assigned: origins.declared.iter().map(|&name| name.to_owned()).collect(),
            reads: Vec::new(),
            modules: HashMap::new(),
            depth: 0,
        };
        lowering.open_function("<module>", &(0..0));
        lowering.declare_all(Bindings::of_block(body, true))?;
        Ok(lowering)
    }

    /// Adds to the module's body. After an error, the next unit can still be tried.
    pub(super) fn unit(&mut self, Unit { statement, alias }: Unit) -> Result<()> {
        self.scopes.truncate(1);
        self.depth = 0;
        let mut block = Block::new();
        match (statement, alias) {
            (Stmt::ImportFrom(import), Some(alias)) => {
                self.import_from(import, alias, &mut block)?
            }
            (_, Some(alias)) => block.push(self.import(alias)?),
            _ => match self.record_class(statement)? {
                Some(class) => block.push(class),
                None => block = self.block(std::slice::from_ref(statement))?,
            },
        }
        self.function().body.extend(block);
        Ok(())
    }

    pub(super) fn definition(&mut self, definition: &ast::StmtFunctionDef) -> Result<Action> {
        let place = span(&definition.name);
        if definition.is_async {
            return Err(refusal("`async`", place));
        }
        let value = self.deeper(definition.decorator_list.len(), &place, |this| {
            let decorators = definition.decorator_list.iter();
            let decorators: Vec<_> =
                decorators.map(|each| this.expression(&each.expression)).collect::<Result<_>>()?;
            let closure =
                this.closure(&definition.name, &definition.parameters, &place, |this| {
                    this.declare_all(Bindings::of_block(&definition.body, false))?;
                    this.block(&definition.body)
                })?;
            Ok(decorators.into_iter().rfold(expression(closure, &place), |value, decorator| {
                let place = decorator.span.clone();
                expression(Kind::Call(decorator, vec![value], Vec::new()), &place)
            }))
        })?;
        Ok(Action::Assign(vec![Target::Variable(self.write(&definition.name))], value))
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Result<Kind> {
        let none = ast::Parameters::default();
        let parameters = lambda.parameters.as_deref().unwrap_or(&none);
        self.closure("<lambda>", parameters, &span(lambda), |this| {
            this.declare_all(Bindings::of_expression(&lambda.body))?;
            let kind = Action::Return(this.expression(&lambda.body)?);
            Ok(vec![Statement { kind, span: span(&*lambda.body) }])
        })
    }

    fn closure(
        &mut self,
        name: &str,
        parameters: &ast::Parameters,
        place: &Span,
        body: impl FnOnce(&mut Self) -> Result<Block>,
    ) -> Result<Kind> {
        if let Some(keywords) = &parameters.kwarg {
            return Err(refusal("a `**` parameter", span(&**keywords)));
        }
        let mut defaults = Vec::new();
        for (index, parameter) in parameters.iter_non_variadic_params().enumerate() {
            if let Some(default) = &parameter.default {
                defaults.push((index, self.expression(default)?));
            }
        }
        let index = self.open_function(name, place);
        let named = parameters.iter_non_variadic_params().map(|each| &each.parameter);
        for ast::Parameter { name, .. } in named.chain(parameters.vararg.as_deref()) {
            if !self.declare(name) {
                let message = format!("duplicate argument '{name}' in function definition");
                return Err(syntax_error(message, span(name)));
            }
        }
        let function = self.function();
        function.positional = parameters.posonlyargs.len() + parameters.args.len();
        function.keyword_only = parameters.kwonlyargs.len();
        function.has_rest = parameters.vararg.is_some();
        self.function().body = body(self)?;
        self.scopes.pop();
        Ok(Kind::Function(index, defaults))
    }

    /// Without a container, it is a generator expression.
    pub(super) fn comprehension(
        &mut self,
        container: Option<Container>,
        product: Product,
        clauses: &[ast::Comprehension],
        place: &Span,
    ) -> Result<Kind> {
        let first = clauses.first().ok_or_else(|| syntax_error("expected `for`", place.clone()))?;
        let iterable = self.expression(&first.iter)?;
        if let Some(container) = container {
            let loops = self.loops(iterable, product, clauses, place)?;
            return Ok(Kind::Comprehension(container, loops));
        }
        let index = self.open_function("<genexpr>", place);
        let parameter = Kind::Variable(Variable::Local(self.new_local(".0")));
        let body = self.loops(expression(parameter, &iterable.span), product, clauses, place)?;
        let function = self.function();
        (function.positional, function.is_generator, function.body) = (1, true, body);
        self.scopes.pop();
        let callee = expression(Kind::Function(index, Vec::new()), place);
        Ok(Kind::Call(callee, vec![iterable], Vec::new()))
    }

    fn loops(
        &mut self,
        first_iterable: Expression,
        (key, value): Product,
        clauses: &[ast::Comprehension],
        place: &Span,
    ) -> Result<Block> {
        let mut variables = HashMap::new();
        for clause in clauses {
            if clause.is_async {
                return Err(refusal("`async`", span(clause)));
            }
            for name in Bindings::of_expression(&clause.target).bound {
                variables.entry(name.to_owned()).or_insert_with(|| self.new_local(name));
            }
        }
        self.scope().comprehensions.push(variables);
        let levels = clauses.iter().map(|clause| 1 + clause.ifs.len()).sum();
        let block = self.deeper(levels, place, |this| {
            let only = |kind, span| vec![Statement { kind, span }];
            let mut element = this.expression(value)?;
            if let Some(key) = key {
                let pair = vec![this.expression(key)?, element];
                element = expression(Kind::Display(Container::Tuple, pair), &span(key));
            }
            let mut block = only(Action::Yield(element), span(value));
            for (index, clause) in clauses.iter().enumerate().rev() {
                for condition in clause.ifs.iter().rev() {
                    let kind = Action::If(this.expression(condition)?, block, Vec::new());
                    block = only(kind, span(condition));
                }
                let iterable = match index {
                    0 => first_iterable.clone(),
                    _ => this.expression(&clause.iter)?,
                };
                let kind = Action::For(this.target(&clause.target)?, iterable, block, Vec::new());
                block = only(kind, span(clause));
            }
            Ok(block)
        });
        self.scope().comprehensions.pop();
        block
    }
}
