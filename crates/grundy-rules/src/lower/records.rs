//! Lowers namedtuples to plain tuples: the class is a function that makes one, and a field is an
//! index. So they are positions like any other, can be typed, and suit every engine.
//!
//! What could tell the two apart is refused: `type`, `isinstance` with the class, and, in
//! [`repr`](crate::value::repr), the text of a tuple that has a namedtuple's length.

use ruff_python_ast::{self as ast, Expr, Stmt};

use super::build::At;
use super::origins::Origins;
use super::{Lowering, refusal, span};
use crate::error::Result;
use crate::ir::{Action, Block, Comparison, Container, Expression, Kind, Span, Statement};
use crate::library;

/// Attributes of other values, besides their methods.
const DATA_ATTRIBUTES: &str = "start stop step real imag numerator denominator maxlen \
    default_factory func args keywords mapping obj";

/// A namedtuple that the top level defines, under a name that it gives to nothing else.
pub struct Record<'a> {
    name: &'a str,
    pub fields: Vec<&'a str>,
    /// Of the last fields.
    defaults: Vec<&'a Expr>,
    place: Span,
}

impl<'a> Record<'a> {
    pub fn defined_by(statement: &'a Stmt, origins: &Origins) -> Option<Self> {
        let (name, (fields, defaults)) = match statement {
            Stmt::Assign(node) => match (&node.targets[..], &*node.value) {
                ([Expr::Name(name)], Expr::Call(call)) => (&*name.id, of_call(call, origins)?),
                _ => return None,
            },
            Stmt::ClassDef(class) => (class.name.as_str(), of_class(class, origins)?),
            _ => return None,
        };
        let is_valid = |(index, field): (usize, &&str)| {
            field.starts_with(char::is_alphabetic)
                && field.chars().all(|it| it.is_alphanumeric() || it == '_')
                && !fields[..index].contains(field)
        };
        let is_sound = (defaults.len()..=255).contains(&fields.len())
            && fields.iter().enumerate().all(is_valid)
            && origins.is_bound_once(name);
        is_sound.then(|| Self { name, fields, defaults, place: span(statement) })
    }

    fn index(&self, field: &str) -> Option<usize> {
        self.fields.iter().position(|it| *it == field)
    }

    fn names(&self, at: At) -> Vec<Expression> {
        self.fields.iter().map(|&field| at.of(Kind::Text(field.to_owned()))).collect()
    }
}

type Fields<'a> = (Vec<&'a str>, Vec<&'a Expr>);

fn items(display: &Expr) -> Option<&[Expr]> {
    match display {
        Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
            (!elts.iter().any(Expr::is_starred_expr)).then_some(&elts[..])
        }
        _ => None,
    }
}

fn text(literal: &Expr) -> Option<&str> {
    Some(literal.as_string_literal_expr()?.value.to_str())
}

fn of_call<'a>(call: &'a ast::ExprCall, origins: &Origins) -> Option<Fields<'a>> {
    let [Expr::StringLiteral(_), fields] = &call.arguments.args[..] else { return None };
    let fields = match (&*origins.of(&call.func)?, text(fields)) {
        ("collections.namedtuple", Some(text)) => text
            .split(|it: char| it == ',' || it.is_whitespace())
            .filter(|it| !it.is_empty())
            .collect(),
        ("collections.namedtuple", None) => {
            items(fields)?.iter().map(text).collect::<Option<_>>()?
        }
        ("typing.NamedTuple", _) => {
            items(fields)?.iter().map(|pair| text(items(pair)?.first()?)).collect::<Option<_>>()?
        }
        _ => return None,
    };
    match &call.arguments.keywords[..] {
        [] => Some((fields, Vec::new())),
        [only] if only.arg.as_ref()?.as_str() == "defaults" => {
            Some((fields, items(&only.value)?.iter().collect()))
        }
        _ => None,
    }
}

fn of_class<'a>(class: &'a ast::StmtClassDef, origins: &Origins) -> Option<Fields<'a>> {
    let ([base], [], []) = (class.bases(), class.keywords(), &class.decorator_list[..]) else {
        return None;
    };
    origins.of(base).filter(|origin| origin == "typing.NamedTuple")?;
    let (mut fields, mut defaults) = Fields::default();
    for statement in &class.body {
        match statement {
            Stmt::Pass(_) => {}
            Stmt::Expr(docstring) if docstring.value.is_string_literal_expr() => {}
            Stmt::AnnAssign(field) if field.value.is_some() || defaults.is_empty() => {
                // In a class, a default could read an earlier field's.
                let reads_field =
                    |it: &Expr| it.as_name_expr().is_some_and(|it| fields.contains(&&*it.id));
                if field
                    .value
                    .as_deref()
                    .is_some_and(|it| ast::helpers::any_over_expr(it, &reads_field))
                {
                    return None;
                }
                fields.push(&field.target.as_name_expr()?.id);
                defaults.extend(field.value.as_deref());
            }
            _ => return None,
        }
    }
    Some((fields, defaults))
}

/// What to give for a tuple of one length. Records with equal `layout`s need the same.
struct Case {
    length: usize,
    layout: String,
    value: Expression,
}

impl<'a> Lowering<'a> {
    pub(super) fn record_named(&mut self, name: &Expr) -> Option<&'a Record<'a>> {
        let name = &name.as_name_expr()?.id;
        self.records.iter().find(|record| *name == record.name).filter(|_| self.is_global(name))
    }

    /// The definition of the function that stands for the class, if `statement` defines a record.
    pub(super) fn record_class(&mut self, statement: &Stmt) -> Result<Option<Statement>> {
        let Some(record) = self.records.iter().find(|it| it.place == span(statement)) else {
            return Ok(None);
        };
        let (at, count) = (At(&record.place), record.fields.len());
        let mut defaults = Vec::new();
        for (default, index) in record.defaults.iter().zip(count - record.defaults.len()..) {
            defaults.push((index, self.expression(default)?));
        }
        let result = Action::Return(at.tuple((0..count).map(|index| at.local(index)).collect()));
        let function = self.helper(record.name, &record.fields, vec![at.statement(result)], at);
        Ok(Some(at.assign(self.write(record.name), at.of(Kind::Function(function, defaults)))))
    }

    /// `value.field` or `value._fields`, if this is one of those.
    pub(super) fn record_attribute(&mut self, node: &ast::ExprAttribute) -> Result<Option<Kind>> {
        let (name, place) = (node.attr.as_str(), span(node));
        let at = At(&place);
        if let ("_fields", Some(record)) = (name, self.record_named(&node.value)) {
            return Ok(Some(*at.tuple(record.names(at)).kind));
        }
        let case = |record: &Record| {
            let (layout, value) = match (name, record.index(name)) {
                ("_fields", _) => (record.fields.join(" "), at.tuple(record.names(at))),
                (_, index) => (index?.to_string(), at.item(&at.local(0), at.int(index? as isize))),
            };
            Some(Case { length: record.fields.len(), layout, value })
        };
        let cases: Vec<_> = self.records.iter().filter_map(case).collect();
        let Some(first) = cases.first() else { return Ok(None) };
        let owner = self.expression(&node.value)?;
        if let Kind::Item(_, index) = &*first.value.kind
            && cases.iter().all(|case| case.layout == first.layout)
            && !is_shared(name)
        {
            return Ok(Some(Kind::Item(owner, index.clone())));
        }
        self.by_length(name, &cases, vec![owner], at).map(Some)
    }

    /// A call of `_make`, `_replace` or `_asdict`, if this is one.
    pub(super) fn record_method(&mut self, call: &ast::ExprCall) -> Result<Option<Kind>> {
        let Expr::Attribute(method) = &*call.func else { return Ok(None) };
        let (name, place) = (method.attr.as_str(), span(call));
        let (at, keywords) = (At(&place), &call.arguments.keywords);
        match (name, &call.arguments.args[..], keywords.len()) {
            ("_make", [items], 0) if self.record_named(&method.value).is_some() => {
                let items = vec![at.of(Kind::Starred(self.expression(items)?))];
                return Ok(Some(Kind::Call(self.expression(&method.value)?, items, Vec::new())));
            }
            ("_replace", [], _) | ("_asdict", [], 0) => {}
            _ => return Ok(None),
        }
        let case = |record: &Record| {
            let length = record.fields.len();
            let item = |index| at.item(&at.local(0), at.int(index as isize));
            let (mut items, mut layout) = (Vec::from_iter((0..length).map(item)), String::new());
            for (keyword, parameter) in keywords.iter().zip(1..) {
                let index = record.index(keyword.arg.as_ref()?)?;
                items[index] = at.local(parameter);
                layout += &format!("{index} ");
            }
            if name == "_replace" {
                return Some(Case { length, layout, value: at.tuple(items) });
            }
            let pairs = record.names(at).into_iter().zip(items).flat_map(<[_; 2]>::from);
            let value = at.of(Kind::Display(Container::Dict, pairs.collect()));
            Some(Case { length, layout: record.fields.join(" "), value })
        };
        let cases: Vec<_> = self.records.iter().filter_map(case).collect();
        if cases.is_empty() {
            return Ok(None);
        }
        let given = [&*method.value].into_iter().chain(keywords.iter().map(|it| &it.value));
        let arguments = given.map(|it| self.expression(it)).collect::<Result<_>>()?;
        self.by_length(name, &cases, arguments, at).map(Some)
    }

    /// Calls a function that picks the case by the length of its first argument.
    fn by_length(
        &mut self,
        name: &str,
        cases: &[Case],
        arguments: Vec<Expression>,
        at: At,
    ) -> Result<Kind> {
        let (owner, mut body, mut known) = (at.local(0), Block::new(), Vec::<&Case>::new());
        for case in cases {
            match known.iter().find(|other| other.length == case.length) {
                Some(other) if other.layout == case.layout => continue,
                Some(_) => {
                    let construct =
                        format!("`.{name}`, which differs between namedtuples of one length,");
                    return Err(
                        refusal(&construct, at.0.clone()).help("rename the field in one of them")
                    );
                }
                None => known.push(case),
            }
            let mut tests = Vec::from_iter(
                is_shared(name).then(|| at.is_instance(&owner, at.library("tuple"))),
            );
            tests.push(at.has_length(&owner, Comparison::Equal, case.length));
            let result = vec![at.statement(Action::Return(case.value.clone()))];
            body.push(at.statement(Action::If(at.joined(tests, Kind::And), result, Block::new())));
        }
        let message = format!("`.{name}` needs a namedtuple that has it, or else `--python`");
        body.push(at.statement(Action::Raise(message, Vec::new())));
        let names: Vec<_> = (0..arguments.len()).map(|index| format!("value{index}")).collect();
        let function =
            self.helper(name, &Vec::from_iter(names.iter().map(String::as_str)), body, at);
        Ok(Kind::Call(at.of(Kind::Function(function, Vec::new())), arguments, Vec::new()))
    }

    fn helper(&mut self, name: &str, parameters: &[&str], body: Block, at: At) -> usize {
        let index = self.open_function(name, at.0);
        parameters.iter().for_each(|parameter| _ = self.new_local(parameter));
        let function = self.function();
        (function.positional, function.body) = (parameters.len(), body);
        self.scopes.pop();
        index
    }
}

/// Whether some value that is no namedtuple has an attribute of this name.
fn is_shared(name: &str) -> bool {
    library::is_method(name) || DATA_ATTRIBUTES.split(' ').any(|it| it == name)
}
