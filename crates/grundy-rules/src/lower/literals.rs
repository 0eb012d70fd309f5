//! Lowers numbers and strings. An f-string becomes calls of `format`, joined.

use ruff_python_ast::{
    self as ast, ConversionFlag, FStringPart, InterpolatedStringElement, Number,
};

use super::build::At;
use super::{Lowering, expression, refusal, span};
use crate::error::Result;
use crate::ir::{Container, Expression, Kind, Span};
use crate::value::integer;

impl Lowering<'_> {
    pub(super) fn number(&self, literal: &ast::ExprNumberLiteral) -> Result<Kind> {
        let place = span(literal);
        match literal.value {
            Number::Int(_) => match integer::parse(&self.source[place.clone()], 0) {
                Ok(number) => Ok(Kind::Int(number)),
                Err(error) => Err(error.at(place)),
            },
            Number::Float(number) => Ok(Kind::Float(number)),
            Number::Complex { .. } => Err(refusal("a complex number", place)),
        }
    }

    pub(super) fn text(&self, text: &str, place: &Span) -> Result<Kind> {
        // The parser reads every surrogate escape as U+FFFD.
        if text.contains('\u{fffd}') && self.source[place.clone()].to_lowercase().contains("\\ud") {
            return Err(refusal("a surrogate in a string", place.clone()));
        }
        Ok(Kind::Text(text.to_owned()))
    }

    pub(super) fn formatted(&mut self, text: &ast::ExprFString) -> Result<Kind> {
        let place = span(text);
        let mut pieces = Vec::new();
        for part in text.value.iter() {
            match part {
                FStringPart::Literal(literal) => {
                    pieces.push(expression(self.text(&literal.value, &place)?, &place));
                }
                FStringPart::FString(part) => pieces.extend(self.pieces(&part.elements, &place)?),
            }
        }
        Ok(joined(pieces, &place))
    }

    fn pieces(
        &mut self,
        elements: &[InterpolatedStringElement],
        place: &Span,
    ) -> Result<Vec<Expression>> {
        let mut pieces = Vec::new();
        for element in elements {
            match element {
                InterpolatedStringElement::Literal(literal) => {
                    pieces.push(expression(self.text(&literal.value, place)?, place));
                }
                InterpolatedStringElement::Interpolation(field) => {
                    if let Some(label) = &field.debug_text {
                        pieces.push(expression(Kind::Text(label.as_str().to_owned()), place));
                    }
                    pieces.push(self.deeper(4, place, |this| this.field(field))?);
                }
            }
        }
        Ok(pieces)
    }

    fn field(&mut self, field: &ast::InterpolatedElement) -> Result<Expression> {
        let place = span(field);
        let at = At(&place);
        let value = self.expression(&field.expression)?;
        let shows_repr = field.debug_text.is_some() && field.format_spec.is_none();
        let mut arguments = vec![match field.conversion {
            ConversionFlag::None if !shows_repr => value,
            ConversionFlag::None | ConversionFlag::Repr => at.call("repr", vec![value]),
            ConversionFlag::Str => at.call("str", vec![value]),
            ConversionFlag::Ascii => return Err(refusal("`!a`", place.clone())),
        }];
        if let Some(specification) = &field.format_spec {
            let pieces = self.pieces(&specification.elements, &place)?;
            arguments.push(expression(joined(pieces, &place), &place));
        }
        Ok(at.call("format", arguments))
    }
}

fn joined(mut pieces: Vec<Expression>, place: &Span) -> Kind {
    if pieces.len() == 1 {
        return *pieces.remove(0).kind;
    }
    let join = Kind::Attribute(expression(Kind::Text(String::new()), place), "join".into());
    let pieces = expression(Kind::Display(Container::Tuple, pieces), place);
    Kind::Call(expression(join, place), vec![pieces], Vec::new())
}
