//! Lowers expressions.

use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr, UnaryOp};

use super::build::At;
use super::{Lowering, expression, refusal, span, syntax_error};
use crate::error::Result;
use crate::ir::{Comparison, Container, Expression, Kind, Operator, Prefix, Span};

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Expr) -> Result<Expression> {
        let place = span(node);
        Ok(expression(self.deeper(1, &place, |this| this.kind(node, &place))?, &place))
    }

    pub(super) fn optional(&mut self, node: Option<&Expr>, place: &Span) -> Result<Expression> {
        node.map_or_else(|| Ok(expression(Kind::None, place)), |node| self.expression(node))
    }

    pub(super) fn index(&mut self, node: &Expr) -> Result<Expression> {
        let Expr::Slice(slice) = node else { return self.expression(node) };
        let place = span(node);
        let mut bound = |bound: &Option<Box<Expr>>| self.optional(bound.as_deref(), &place);
        let bounds = [bound(&slice.lower)?, bound(&slice.upper)?, bound(&slice.step)?];
        Ok(expression(Kind::Slice(bounds), &place))
    }

    fn elements(&mut self, nodes: &[Expr]) -> Result<Vec<Expression>> {
        let element = |node: &Expr| match node {
            Expr::Starred(starred) => {
                Ok(expression(Kind::Starred(self.expression(&starred.value)?), &span(node)))
            }
            _ => self.expression(node),
        };
        nodes.iter().map(element).collect()
    }

    fn callee(&mut self, node: &Expr) -> Result<Expression> {
        let Expr::Attribute(method) = node else { return self.expression(node) };
        let place = span(node);
        Ok(expression(self.deeper(1, &place, |this| this.attribute(method, true))?, &place))
    }

    /// The calls that need not happen when the rules run.
    fn special_call(&mut self, call: &ast::ExprCall) -> Result<Option<Kind>> {
        match (self.origin(&call.func).as_deref(), &call.arguments.args[..]) {
            // Its type is skipped, as an annotation is.
            (Some("typing.cast"), [hint, value])
                if !hint.is_starred_expr() && !value.is_starred_expr() =>
            {
                Ok(Some(*self.expression(value)?.kind))
            }
            _ => self.record_method(call),
        }
    }

    fn kind(&mut self, node: &Expr, place: &Span) -> Result<Kind> {
        let refuse = |construct| Err(refusal(construct, place.clone()));
        Ok(match node {
            Expr::NoneLiteral(_) => Kind::None,
            Expr::BooleanLiteral(literal) => Kind::Bool(literal.value),
            Expr::NumberLiteral(literal) => self.number(literal)?,
            Expr::StringLiteral(literal) => self.text(literal.value.to_str(), place)?,
            Expr::FString(text) => self.formatted(text)?,
            // It serves only in aliases such as `Heaps = tuple[int, ...]`.
            Expr::EllipsisLiteral(_) => Kind::Import("typing.Any".into()),
            Expr::Name(name) if name.id == "__name__" => Kind::Text("rules".into()),
            Expr::Name(_)
                if !self.records.is_empty() && self.origin(node).is_some_and(|it| it == "type") =>
            {
                return Err(
                    refusal("`type` beside a namedtuple", place.clone()).help("use `isinstance`")
                );
            }
            Expr::Name(name) => Kind::Variable(self.read(&name.id, place)),
            Expr::Named(named) => {
                let Expr::Name(name) = &*named.target else { return refuse("this target") };
                let mut open = self.scope().comprehensions.iter();
                if open.any(|variables| variables.contains_key(name.id.as_str())) {
                    let message = "`:=` cannot rebind a comprehension's variable";
                    return Err(syntax_error(message, place.clone()));
                }
                Kind::Named(self.write(&name.id), self.expression(&named.value)?)
            }
            Expr::Tuple(tuple) => Kind::Display(Container::Tuple, self.elements(&tuple.elts)?),
            Expr::List(list) => Kind::Display(Container::List, self.elements(&list.elts)?),
            Expr::Set(set) => Kind::Display(Container::Set, self.elements(&set.elts)?),
            Expr::Dict(dict) => {
                let mut elements = Vec::new();
                for item in &dict.items {
                    let Some(key) = &item.key else { return refuse("`**` in a dict") };
                    elements.extend([self.expression(key)?, self.expression(&item.value)?]);
                }
                Kind::Display(Container::Dict, elements)
            }
            Expr::ListComp(ast::ExprListComp { elt, generators, .. }) => {
                self.comprehension(Some(Container::List), (None, elt), generators, place)?
            }
            Expr::SetComp(ast::ExprSetComp { elt, generators, .. }) => {
                self.comprehension(Some(Container::Set), (None, elt), generators, place)?
            }
            Expr::DictComp(ast::ExprDictComp { key, value, generators, .. }) => {
                let Some(key) = key else { return refuse("`**` in a dict") };
                self.comprehension(Some(Container::Dict), (Some(key), value), generators, place)?
            }
            Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.comprehension(None, (None, elt), generators, place)?
            }
            Expr::Lambda(lambda) => self.lambda(lambda)?,
            Expr::UnaryOp(unary) => Kind::Unary(prefix(unary.op), self.expression(&unary.operand)?),
            Expr::BinOp(binary) => Kind::Binary(
                operator(binary.op, place)?,
                self.expression(&binary.left)?,
                self.expression(&binary.right)?,
            ),
            Expr::BoolOp(chain) => {
                let join = if chain.op == BoolOp::And { Kind::And } else { Kind::Or };
                let values = self.deeper(chain.values.len(), place, |this| {
                    chain
                        .values
                        .iter()
                        .map(|each| this.expression(each))
                        .collect::<Result<Vec<_>>>()
                })?;
                let joined = values.into_iter().reduce(|left, right| {
                    let place = left.span.start..right.span.end;
                    expression(join(left, right), &place)
                });
                *joined.ok_or_else(|| syntax_error("expected a value", place.clone()))?.kind
            }
            Expr::Compare(compare) => {
                let first = self.expression(&compare.left)?;
                let links = compare.ops.iter().zip(&compare.comparators);
                let links = links.map(|(&op, right)| Ok((comparison(op), self.expression(right)?)));
                Kind::Compare(first, links.collect::<Result<_>>()?)
            }
            Expr::If(choice) => Kind::Choose(
                self.expression(&choice.test)?,
                self.expression(&choice.body)?,
                self.expression(&choice.orelse)?,
            ),
            Expr::Call(call) if let Some(kind) = self.special_call(call)? => kind,
            Expr::Call(call) => {
                let callee = self.callee(&call.func)?;
                let arguments = self.elements(&call.arguments.args)?;
                let mut keywords: Vec<(String, _)> = Vec::new();
                for keyword in &call.arguments.keywords {
                    let Some(name) = &keyword.arg else { return refuse("`**` in a call") };
                    if keywords.iter().any(|(earlier, _)| earlier == name.as_str()) {
                        let message = format!("keyword argument repeated: {name}");
                        return Err(syntax_error(message, span(keyword)));
                    }
                    keywords.push((name.to_string(), self.expression(&keyword.value)?));
                }
                Kind::Call(callee, arguments, keywords)
            }
            Expr::Attribute(attribute) => self.attribute(attribute, false)?,
            Expr::Subscript(item) => {
                Kind::Item(self.expression(&item.value)?, self.index(&item.slice)?)
            }
            Expr::Starred(_) => {
                return Err(syntax_error("can't use starred expression here", place.clone()));
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => return refuse("`yield` inside an expression"),
            Expr::Slice(_) => return refuse("a slice inside a tuple"),
            Expr::Await(_) => return refuse("`await`"),
            Expr::BytesLiteral(literal) => {
                let at = At(place);
                let bytes = literal.value.bytes().map(|byte| at.int(byte.into()));
                *at.call("bytes", vec![at.tuple(bytes.collect())]).kind
            }
            Expr::TString(_) => return refuse("a template string"),
            Expr::IpyEscapeCommand(_) => return refuse("a notebook command"),
        })
    }
}

pub fn operator(operator: ast::Operator, place: &Span) -> Result<Operator> {
    Ok(match operator {
        ast::Operator::Add => Operator::Add,
        ast::Operator::Sub => Operator::Subtract,
        ast::Operator::Mult => Operator::Multiply,
        ast::Operator::Div => Operator::Divide,
        ast::Operator::FloorDiv => Operator::FloorDivide,
        ast::Operator::Mod => Operator::Modulo,
        ast::Operator::Pow => Operator::Power,
        ast::Operator::LShift => Operator::ShiftLeft,
        ast::Operator::RShift => Operator::ShiftRight,
        ast::Operator::BitAnd => Operator::And,
        ast::Operator::BitOr => Operator::Or,
        ast::Operator::BitXor => Operator::Xor,
        ast::Operator::MatMult => return Err(refusal("the operator `@`", place.clone())),
    })
}

fn prefix(operator: UnaryOp) -> Prefix {
    match operator {
        UnaryOp::Not => Prefix::Not,
        UnaryOp::USub => Prefix::Minus,
        UnaryOp::UAdd => Prefix::Plus,
        UnaryOp::Invert => Prefix::Invert,
    }
}

fn comparison(operator: CmpOp) -> Comparison {
    match operator {
        CmpOp::Eq => Comparison::Equal,
        CmpOp::NotEq => Comparison::NotEqual,
        CmpOp::Lt => Comparison::Less,
        CmpOp::LtE => Comparison::LessOrEqual,
        CmpOp::Gt => Comparison::Greater,
        CmpOp::GtE => Comparison::GreaterOrEqual,
        CmpOp::In => Comparison::In,
        CmpOp::NotIn => Comparison::NotIn,
        CmpOp::Is => Comparison::Is,
        CmpOp::IsNot => Comparison::IsNot,
    }
}
