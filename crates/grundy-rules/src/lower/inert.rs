//! Tells which statements of the top level are inert: all that the rules could notice of one is the
//! names that it binds. It runs none of the file's code, and changes none of its values.

use std::collections::HashSet;

use ruff_python_ast::{self as ast, CmpOp, ExceptHandler, Expr, Stmt};

use super::origins::Origins;
use crate::stack;

/// These neither call, change nor run through an argument. A name that ends in a dot stands for all
/// that start with it.
const HARMLESS_CALLS: &str = "bool classmethod float int len open property staticmethod str \
    argparse.ArgumentParser dataclasses.dataclass dataclasses.field enum.auto enum.unique \
    functools.cache functools.cached_property functools.lru_cache functools.total_ordering \
    functools.wraps abc.abstractmethod contextlib.contextmanager datetime. decimal.Decimal \
    fractions.Fraction logging.basicConfig logging.getLogger os.environ.get os.getenv os.path. \
    io.BytesIO os.fstat os.read pathlib.Path \
    pypyjit.set_param random.Random random.getrandbits random.randint random.random \
    random.randrange random.seed re.compile resource.setrlimit sys.path.append sys.path.insert \
    sys.set_int_max_str_digits sys.setrecursionlimit sys.stdout.reconfigure threading.stack_size time.";

/// Python calls these while it makes a class.
const CLASS_HOOKS: [&str; 4] =
    ["__class_getitem__", "__init_subclass__", "__new__", "_generate_next_value_"];

/// Modules whose `*` hides no builtin or member of our library, unless that is outside the subset.
const HARMLESS_STARS: &str = "array dataclasses datetime decimal enum fractions io os pprint queue random statistics time types";

pub struct Inert<'a> {
    origins: &'a Origins<'a>,
    /// The file's own decorators that only wrap a function.
    wrappers: HashSet<&'a str>,
    /// Where the first statement starts that is no import and no docstring.
    end_of_imports: usize,
}

impl<'a> Inert<'a> {
    pub fn new(body: &'a [Stmt], origins: &'a Origins<'a>) -> Self {
        let is_heading = |statement: &&Stmt| match statement {
            Stmt::Expr(docstring) => docstring.value.is_string_literal_expr(),
            other => matches!(other, Stmt::Import(_) | Stmt::ImportFrom(_)),
        };
        let first = body.iter().find(|statement| !is_heading(statement));
        let end_of_imports = first.map_or(usize::MAX, |first| super::span(first).start);
        let mut inert = Self { origins, wrappers: HashSet::new(), end_of_imports };
        for function in body.iter().filter_map(Stmt::as_function_def_stmt) {
            // Its parameters and locals must not pass for imports or for other wrappers.
            let parameters = function.parameters.iter().map(|it| it.name().as_str());
            let mut locals =
                parameters.chain(super::Bindings::of_block(&function.body, false).bound);
            if origins.is_bound_once(&function.name)
                && function.decorator_list.is_empty()
                && !locals.any(|local| {
                    origins.is_import(local) || inert.wrappers.contains(local) || is_harmless(local)
                })
                && inert.block(&function.body)
            {
                inert.wrappers.insert(&function.name);
            }
        }
        inert
    }

    fn block(&self, body: &[Stmt]) -> bool {
        body.iter().all(|statement| self.statement(statement))
    }

    pub fn statement(&self, statement: &Stmt) -> bool {
        stack::with_room(|| match statement {
            Stmt::Pass(_) | Stmt::Import(_) | Stmt::TypeAlias(_) => true,
            Stmt::ImportFrom(import) => {
                let module = import.module.as_ref().map_or("", |module| module.as_str());
                import.names.iter().all(|alias| alias.name.as_str() != "*")
                    || HARMLESS_STARS.split(' ').any(|it| it == module && import.level == 0)
                        && super::span(import).end <= self.end_of_imports
            }
            Stmt::FunctionDef(function) => {
                self.decorators(&function.decorator_list) && self.defaults(&function.parameters)
            }
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Expr(node) => self.expression(&node.value),
            Stmt::Return(node) => node.value.iter().all(|value| self.expression(value)),
            Stmt::Assign(node) => {
                node.targets.iter().all(|target| self.target(target, &node.value))
                    && self.expression(&node.value)
            }
            Stmt::AnnAssign(node) => {
                node.target.is_name_expr()
                    && !ast::helpers::any_over_expr(&node.annotation, &Expr::is_call_expr)
                    && node.value.iter().all(|value| self.expression(value))
            }
            Stmt::If(node) => {
                let is_inert = |clause: &ast::ElifElseClause| {
                    clause.test.iter().all(|test| self.expression(test)) && self.block(&clause.body)
                };
                self.expression(&node.test)
                    && self.block(&node.body)
                    && node.elif_else_clauses.iter().all(is_inert)
            }
            Stmt::Try(node) => {
                [&node.body, &node.orelse, &node.finalbody].iter().all(|body| self.block(body))
                    && node
                        .handlers
                        .iter()
                        .all(|ExceptHandler::ExceptHandler(it)| self.block(&it.body))
            }
            _ => false,
        })
    }

    fn class(&self, class: &ast::StmtClassDef) -> bool {
        let is_enum = |base| self.origins.of(base).is_some_and(|it| it.starts_with("enum."));
        // An enumeration makes its members at once.
        let is_hook = |name: &&str| {
            CLASS_HOOKS.contains(name) || *name == "__init__" && class.bases().iter().any(is_enum)
        };
        self.decorators(&class.decorator_list)
            && class.keywords().is_empty()
            && self.all(class.bases())
            && self.block(&class.body)
            && !super::Bindings::of_block(&class.body, false).bound.iter().any(is_hook)
    }

    fn decorators(&self, decorators: &[ast::Decorator]) -> bool {
        decorators.iter().all(|decorator| match &decorator.expression {
            Expr::Attribute(member) if member.attr.as_str() == "setter" => true,
            Expr::Name(name) if self.wrappers.contains(&*name.id) => true,
            Expr::Call(call) => self.call(call),
            other => self.is_harmless(other),
        })
    }

    fn defaults(&self, parameters: &ast::Parameters) -> bool {
        let mut defaults = parameters.iter_non_variadic_params().filter_map(|it| it.default());
        defaults.all(|default| self.expression(default))
    }

    fn target(&self, target: &Expr, value: &Expr) -> bool {
        match (target, value) {
            (Expr::Name(_), _) => true,
            (Expr::Tuple(names), Expr::Tuple(_)) => names.elts.iter().all(Expr::is_name_expr),
            _ => self.origins.of(target).is_some_and(|it| it.starts_with("sys.std")),
        }
    }

    fn is_harmless(&self, callee: &Expr) -> bool {
        self.origins.of(callee).is_some_and(|name| is_harmless(&name))
    }

    fn call(&self, call: &ast::ExprCall) -> bool {
        self.is_harmless(&call.func)
            && self.all(&call.arguments.args)
            && call
                .arguments
                .keywords
                .iter()
                .all(|it| it.arg.is_some() && self.expression(&it.value))
    }

    fn all(&self, expressions: &[Expr]) -> bool {
        expressions.iter().all(|expression| self.expression(expression))
    }

    fn expression(&self, expression: &Expr) -> bool {
        // A subscript fills a `defaultdict` of the file's own, and `in` uses up an iterator.
        let is_foreign = |container| self.origins.of(container).is_some();
        stack::with_room(|| match expression {
            Expr::Name(_) => true,
            Expr::Attribute(member) => self.expression(&member.value),
            Expr::Lambda(lambda) => lambda.parameters.iter().all(|it| self.defaults(it)),
            Expr::Call(call) => self.call(call),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.all(elts)
            }
            Expr::Dict(dict) => dict.items.iter().all(|item| {
                item.key.as_ref().is_some_and(|key| self.expression(key))
                    && self.expression(&item.value)
            }),
            Expr::UnaryOp(node) => self.expression(&node.operand),
            Expr::BinOp(node) => self.expression(&node.left) && self.expression(&node.right),
            Expr::BoolOp(node) => self.all(&node.values),
            Expr::If(node) => {
                [&node.test, &node.body, &node.orelse].iter().all(|it| self.expression(it))
            }
            Expr::Subscript(node) => is_foreign(&node.value) && self.expression(&node.slice),
            Expr::Compare(node) => {
                let mut links = node.ops.iter().zip(&node.comparators);
                self.expression(&node.left)
                    && links.all(|(op, right)| match op {
                        CmpOp::In | CmpOp::NotIn => is_foreign(right),
                        _ => self.expression(right),
                    })
            }
            other => other.is_literal_expr(),
        })
    }
}

fn is_harmless(full_name: &str) -> bool {
    let mut harmless = HARMLESS_CALLS.split(' ');
    harmless.any(|it| full_name == it || it.ends_with('.') && full_name.starts_with(it))
}
