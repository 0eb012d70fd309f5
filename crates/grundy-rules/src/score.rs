//! `Score(points, position)`: a move that earns points.
//!
//! Whether a game is scored decides what a position with no move is worth, so it must be known
//! before any move is made. It is read from the text: a file that uses `Score` is a scored game.

use grundy_core::Points;

use crate::error::{Error, Result};
use crate::ir::{Kind, Span, Variable};
use crate::machine::Machine;
use crate::value::{Value, integer};
use crate::walk::Node;
use crate::{Module, RuleFile};

const FULL_NAME: &str = "grundy.Score";

/// A place where the file uses `Score`. To import it at the top is no use, since `*` does that too.
pub(crate) fn find_use(module: &Module, machine: &Machine) -> Option<Span> {
    let is_score = |value| matches!(value, Value::Builtin(builtin) if builtin.name == FULL_NAME);
    module.program().functions.iter().enumerate().find_map(|(index, function)| {
        Node::all_in(&function.body).find_map(|node| {
            let Node::Expression(expression) = node else { return None };
            let is_use = match &*expression.kind {
                Kind::Variable(Variable::Global(global)) => is_score(machine.global(*global)),
                Kind::Attribute(_, name) => name == "Score",
                Kind::Import(name) => index > 0 && name == FULL_NAME,
                _ => false,
            };
            is_use.then(|| expression.span.clone())
        })
    })
}

impl RuleFile {
    /// Whether the file uses `Score`. Its [`options`](grundy_core::Game::options) then say only
    /// where play leads, and who wins depends on its [`scored_options`](Self::scored_options).
    pub fn is_scored(&self) -> bool {
        self.rules.is_scored
    }

    /// What a move that `moves` gave earns, and what it leaves.
    #[inline]
    pub(crate) fn split_score<'a>(&self, next: &'a Value) -> Result<(Points, &'a Value)> {
        let Value::Score(items) = next else { return Ok((Points::ZERO, next)) };
        if !self.is_scored() {
            let help = "import `Score` at the top of the file, and leave that name to it";
            return Err(Error::new("this `Score` was not seen when the file was read").help(help));
        }
        let points = match items[0].small() {
            Some(points) => points.into(),
            None => integer::required(&items[0])?.into_owned().into(),
        };
        Ok((points, &items[1]))
    }
}
