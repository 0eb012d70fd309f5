//! Why an answer is what it is, in words.

mod lead;
mod mex;
mod misere;
mod sums;

use grundy_core::{Budget, Convention, Outcome};

use crate::game::{Position, Step};
use crate::methods::{Analysis, Derivation};
use crate::planner::Planner;

/// Explains an analysis, and the first of its winning `steps`.
pub(crate) fn explain(
    position: &Position,
    analysis: &Analysis,
    steps: &[Step],
    convention: Convention,
    planner: &mut Planner,
    budget: &Budget,
) -> String {
    let mut theorem = |index: usize| {
        let component = &position.components[index];
        planner.methods(&component.game).reason(&component.state, convention, budget)
    };
    let paragraphs = match (&analysis.derivation, &position.components[..]) {
        (_, []) => vec![Some("There is no move, so the game is over.".to_owned())],
        (Derivation::Sum(_), [only]) => {
            vec![theorem(0), mex::explain(only, &analysis.value, planner, budget)]
        }
        (Derivation::Sum(sum), _) => sums::normal(position, sum, &analysis.value, steps.first()),
        (Derivation::MisereNim(evaluations), _) => sums::misere(position, evaluations),
        (Derivation::Tame(sum), _) => misere::tame(position, sum),
        (Derivation::Quotient(product), _) => {
            misere::quotient(position, product, analysis.value.outcome())
        }
        (Derivation::Alone(index), _) => vec![theorem(*index).or_else(|| by_search(analysis))],
        (Derivation::Lead, _) => vec![theorem(0), lead::explain(position, planner, budget)],
        (Derivation::Search, _) => {
            let reason = "No Grundy values decide this position, so it was searched as a whole.";
            vec![Some(reason.to_owned()), by_search(analysis)]
        }
    };
    let text = paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
    if text.is_empty() {
        let reason = by_search(analysis).filter(|_| !position.is_scored());
        reason.unwrap_or_else(|| "Too little is known to explain.".to_owned())
    } else {
        text
    }
}

fn by_search(analysis: &Analysis) -> Option<String> {
    let reason = match analysis.value.outcome()? {
        Outcome::Win => {
            "A position wins when some move leaves a losing one, or when the opponent has just lost."
        }
        Outcome::Loss => "Every move from here leaves a position that the opponent wins.",
        Outcome::Draw => {
            "No move leaves a losing position, but some move avoids leaving a winning one, for ever."
        }
    };
    Some(reason.to_owned())
}
