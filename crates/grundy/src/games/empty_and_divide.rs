//! `empty-and-divide`.

use grundy_core::classics::{EmptyAndDivide, Pair};
use grundy_core::{Budget, ClosedForm, Convention, Flow, Nimber, Stop, Value};

use super::pairs::Pairs;
use super::{Build, GameInfo};
use crate::Game;
use crate::ruleset::{Effort, Evaluation, Notation, Ruleset};
use crate::state::{State, Visit, typed};

pub(super) const EMPTY_AND_DIVIDE: GameInfo = GameInfo {
    name: "empty-and-divide",
    aliases: &[],
    position: "a b",
    rule: "Empty one of two boxes, and share out the other so that both hold at least 1.",
    example: "empty-and-divide 5 6",
    build: Build::Plain(|| Game::new(EmptyAndDivide)),
};

impl Ruleset for EmptyAndDivide {
    fn name(&self) -> &str {
        EMPTY_AND_DIVIDE.name
    }

    fn notation(&self) -> &dyn Notation {
        &Pairs { names: ["a", "b"], least: 1, default: None }
    }

    fn options(&self, state: &State, budget: &Budget, visit: Visit) -> Flow {
        grundy_core::Game::options(self, state.get(), budget, &mut typed(visit))
    }

    fn label(&self, from: &State, to: &[State]) -> String {
        let ([a, b], [left, right]) = (from.get::<Pair>(), to[0].get::<Pair>());
        let kept = left + right;
        format!(
            "empty the {}, and share the {kept} as {left} and {right}",
            if kept == *a { b } else { a }
        )
    }

    fn evaluate(&self, state: &State, _: Effort, _: &Budget) -> Result<Evaluation, Stop> {
        Ok(Evaluation::theorem(Value::Nimber(self.value(state.get()))))
    }

    fn moves_to(
        &self,
        state: &State,
        target: &Nimber,
        _: Effort,
        _: &Budget,
        visit: Visit,
    ) -> Flow {
        ClosedForm::moves_to(self, state.get(), target, &mut typed(visit))
    }

    fn explain(&self, _: &State, convention: Convention, _: &Budget) -> Option<String> {
        let reason = "Two odd boxes lose: an odd number always splits into an odd and an even one, and an even box\n\
                      can be split into two odd ones. The value is the number of trailing ones of (a-1) | (b-1).";
        (convention == Convention::Normal).then(|| reason.to_owned())
    }
}
