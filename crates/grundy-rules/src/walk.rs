//! Visits every statement and expression of a piece of the IR, without entering its closures.

use crate::ir::{Action, Block, Expression, Kind, Statement, Target};

/// A piece of the IR.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Target(&'a Target),
    Expression(&'a Expression),
}

impl<'a> Node<'a> {
    /// The statements and all that is in them, in no fixed order.
    pub fn all_in(block: impl IntoIterator<Item = &'a Statement>) -> impl Iterator<Item = Self> {
        let mut waiting: Vec<_> = block.into_iter().map(Self::Statement).collect();
        std::iter::from_fn(move || waiting.pop().inspect(|node| waiting.extend(node.children())))
    }

    /// The pieces directly inside it.
    pub fn children(self) -> Vec<Self> {
        match self {
            Self::Statement(statement) => of_action(&statement.kind),
            Self::Target(Target::Variable(_)) => Vec::new(),
            Self::Target(Target::Item(container, index)) => expressions([container, index]),
            Self::Target(Target::Unpack(targets, _)) => targets.iter().map(Self::Target).collect(),
            Self::Expression(expression) => of_kind(&expression.kind),
        }
    }
}

fn expressions<'a>(all: impl IntoIterator<Item = &'a Expression>) -> Vec<Node<'a>> {
    all.into_iter().map(Node::Expression).collect()
}

fn statements(block: &Block) -> Vec<Node<'_>> {
    block.iter().map(Node::Statement).collect()
}

fn of_action(action: &Action) -> Vec<Node<'_>> {
    match action {
        Action::Evaluate(value)
        | Action::Return(value)
        | Action::Yield(value)
        | Action::YieldFrom(value) => expressions([value]),
        Action::Assign(targets, value) => {
            targets.iter().map(Node::Target).chain([Node::Expression(value)]).collect()
        }
        Action::Update(target, _, value) => vec![Node::Target(target), Node::Expression(value)],
        Action::Delete(target) => vec![Node::Target(target)],
        Action::If(condition, first, second) | Action::While(condition, first, second) => {
            [expressions([condition]), statements(first), statements(second)].concat()
        }
        Action::For(target, iterable, body, otherwise) => {
            let header = vec![Node::Target(target), Node::Expression(iterable)];
            [header, statements(body), statements(otherwise)].concat()
        }
        Action::Raise(_, arguments) => expressions(arguments),
        Action::Break | Action::Continue => Vec::new(),
    }
}

fn of_kind(kind: &Kind) -> Vec<Node<'_>> {
    match kind {
        Kind::None
        | Kind::Bool(_)
        | Kind::Int(_)
        | Kind::Float(_)
        | Kind::Text(_)
        | Kind::Import(_)
        | Kind::Variable(_) => Vec::new(),
        Kind::Named(_, a) | Kind::Starred(a) | Kind::Unary(_, a) | Kind::Attribute(a, _) => {
            expressions([a])
        }
        Kind::Binary(_, a, b) | Kind::And(a, b) | Kind::Or(a, b) | Kind::Item(a, b) => {
            expressions([a, b])
        }
        Kind::Choose(a, b, c) | Kind::Slice([a, b, c]) => expressions([a, b, c]),
        Kind::Display(_, items) => expressions(items),
        Kind::Comprehension(_, loops) => statements(loops),
        Kind::Function(_, defaults) => expressions(defaults.iter().map(|(_, value)| value)),
        Kind::Compare(first, rest) => {
            expressions(rest.iter().map(|(_, value)| value).chain([first]))
        }
        Kind::Call(callee, arguments, keywords) => {
            let named = keywords.iter().map(|(_, value)| value);
            expressions(arguments.iter().chain(named).chain([callee]))
        }
    }
}
