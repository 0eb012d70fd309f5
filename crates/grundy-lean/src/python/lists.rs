//! Changes to a list of fixed length. They are followed only if no second name can see the list.

use grundy_rules::ir::{
    Action, Container, Expression, Function, Kind, Statement, Target, Variable,
};
use grundy_rules::{Constant, Node};

use super::Reader;
use super::statements::local;
use super::values::{Frame, Value};
use crate::Result;

/// The local that a statement sorts in place.
pub(super) fn sorted_by(statement: &Statement) -> Option<usize> {
    let Action::Evaluate(call) = &statement.kind else { return None };
    let Kind::Call(callee, arguments, keywords) = &*call.kind else { return None };
    let Kind::Attribute(owner, name) = &*callee.kind else { return None };
    local(owner).filter(|_| name == "sort" && arguments.is_empty() && keywords.is_empty())
}

impl<'a> Reader<'a> {
    /// `list[index] = value`.
    pub(super) fn set_item(
        &mut self,
        [list, index]: [&'a Expression; 2],
        value: Value<'a>,
        frame: &mut Frame<'a>,
    ) -> Result<()> {
        let index = self.value(index, frame).and_then(|it| self.integer(&it))?.constant();
        let (list, mut items) = self.private_list(local(list), frame)?;
        let at = index.map(|index| if index < 0 { index + items.len() as i64 } else { index });
        match at.and_then(|at| items.get_mut(usize::try_from(at).ok()?)) {
            Some(item) => *item = value,
            None => return self.refuse("a change to a list at an unknown place"),
        }
        self.set(list, Value::Items(Container::List, items), frame)
    }

    pub(super) fn sort(&mut self, list: usize, frame: &mut Frame<'a>) -> Result<()> {
        let (list, items) = self.private_list(Some(list), frame)?;
        let sorted = self.sorted(Value::tuple(items))?;
        self.set(list, sorted, frame)
    }

    fn private_list(
        &mut self,
        list: Option<usize>,
        frame: &Frame<'a>,
    ) -> Result<(usize, Vec<Value<'a>>)> {
        match list.zip(frame.function) {
            Some((list, function)) if self.is_private(list, function) => {
                let value = self.variable(Variable::Local(list), frame)?;
                Ok((list, self.items(value)?))
            }
            _ => self.refuse("a change to a list that may have another name"),
        }
    }

    fn is_builtin(&self, callee: &Expression, names: &[&str]) -> bool {
        let Kind::Variable(Variable::Global(global)) = *callee.kind else { return false };
        let constant = self.module.constant(global, self.budget);
        matches!(constant, Constant::Builtin(name) if names.contains(&name.as_str()))
    }

    /// Whether an expression makes a new list.
    fn is_new(&self, expression: &Expression) -> bool {
        match &*expression.kind {
            Kind::Display(..) | Kind::Comprehension(..) | Kind::Binary(..) => true,
            Kind::Item(_, index) => matches!(*index.kind, Kind::Slice(_)),
            Kind::Call(callee, ..) => {
                matches!(&*callee.kind, Kind::Attribute(_, name) if name == "copy")
                    || self.is_builtin(callee, &["list", "sorted"])
            }
            _ => false,
        }
    }

    /// Whether a local only ever gets new lists, and is only read in ways that keep no reference.
    fn is_private(&self, list: usize, function: &Function) -> bool {
        let is_list = |expression: &Expression| local(expression) == Some(list);
        let is_target =
            |it: &Target| matches!(it, Target::Variable(it) if *it == Variable::Local(list));
        // Each mention counts 1, and each harmless use takes that back.
        let doubts = |node| match node {
            Node::Target(Target::Item(container, _)) => -i32::from(is_list(container)),
            Node::Target(target) => is_target(target).into(),
            Node::Statement(Statement { kind: Action::Assign(targets, value), .. }) => {
                -i32::from(matches!(&targets[..], [only] if is_target(only)) && self.is_new(value))
            }
            Node::Statement(_) => 0,
            Node::Expression(expression) => match &*expression.kind {
                Kind::Item(inner, _) | Kind::Attribute(inner, _) | Kind::Starred(inner) => {
                    -i32::from(is_list(inner))
                }
                Kind::Call(callee, arguments, _) if arguments.first().is_some_and(is_list) => {
                    -i32::from(self.is_builtin(
                        callee,
                        &["len", "list", "max", "min", "sorted", "sum", "tuple"],
                    ))
                }
                _ => is_list(expression).into(),
            },
        };
        list >= function.positional + function.keyword_only
            && Node::all_in(&function.body).map(doubts).sum::<i32>() == 0
    }
}
