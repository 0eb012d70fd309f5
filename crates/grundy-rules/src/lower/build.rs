//! Writes the IR that stands for syntax which has no form of its own there.

use super::expression;
use crate::ir::{Action, Comparison, Container, Expression, Kind, Span, Statement};
use crate::ir::{Target, Variable};

/// All that it makes has this place.
#[derive(Clone, Copy)]
pub struct At<'a>(pub &'a Span);

impl At<'_> {
    pub fn of(self, kind: Kind) -> Expression {
        expression(kind, self.0)
    }

    pub fn int(self, number: isize) -> Expression {
        self.of(Kind::Int(number.into()))
    }

    pub fn local(self, index: usize) -> Expression {
        self.of(Kind::Variable(Variable::Local(index)))
    }

    pub fn tuple(self, items: Vec<Expression>) -> Expression {
        self.of(Kind::Display(Container::Tuple, items))
    }

    /// A member of the library, whatever the file has done to its name.
    pub fn library(self, full_name: &str) -> Expression {
        self.of(Kind::Import(full_name.to_owned()))
    }

    pub fn call(self, full_name: &str, arguments: Vec<Expression>) -> Expression {
        self.of(Kind::Call(self.library(full_name), arguments, Vec::new()))
    }

    pub fn item(self, container: &Expression, index: Expression) -> Expression {
        self.of(Kind::Item(container.clone(), index))
    }

    pub fn compare(self, left: Expression, how: Comparison, right: Expression) -> Expression {
        self.of(Kind::Compare(left, vec![(how, right)]))
    }

    pub fn has_length(self, value: &Expression, how: Comparison, length: usize) -> Expression {
        self.compare(self.call("len", vec![value.clone()]), how, self.int(length as isize))
    }

    pub fn is_instance(self, value: &Expression, class: Expression) -> Expression {
        self.call("isinstance", vec![value.clone(), class])
    }

    /// `and` or `or` of any number of conditions, as a shallow tree. None gives `True`.
    pub fn joined(
        self,
        mut conditions: Vec<Expression>,
        join: fn(Expression, Expression) -> Kind,
    ) -> Expression {
        if conditions.len() < 2 {
            return conditions.pop().unwrap_or_else(|| self.of(Kind::Bool(true)));
        }
        let later = conditions.split_off(conditions.len() / 2);
        self.of(join(self.joined(conditions, join), self.joined(later, join)))
    }

    pub fn statement(self, kind: Action) -> Statement {
        Statement { kind, span: self.0.clone() }
    }

    pub fn assign(self, variable: Variable, value: Expression) -> Statement {
        self.statement(Action::Assign(vec![Target::Variable(variable)], value))
    }
}
