//! Misère sums that play as misère Nim.

use grundy_core::classics::MisereNim;
use grundy_core::{Budget, Flow, Stop};

use super::NormalPlay;
use crate::game::{Position, Step};
use crate::methods::Evaluation;

pub(crate) fn as_nim(evaluations: &[Evaluation]) -> MisereNim {
    MisereNim::new(evaluations.iter().filter_map(|known| known.value.nimber()))
}

/// The Nim heap that each component plays as, if each does.
pub(crate) fn nim_heaps(
    position: &Position,
    normal: &mut dyn NormalPlay,
    budget: &Budget,
) -> Result<Option<Vec<Evaluation>>, Stop> {
    for component in &position.components {
        if !component.is_misere_nim()
            && (component.game.facts().has_verdicts || component.has_move(budget)?)
        {
            return Ok(None);
        }
    }
    position
        .components
        .iter()
        .map(|part| normal.value(part, budget))
        .collect::<Result<_, _>>()
        .map(Some)
}

pub(crate) fn nim_steps(
    position: &Position,
    evaluations: &[Evaluation],
    normal: &mut dyn NormalPlay,
    budget: &Budget,
    visit: &mut dyn FnMut(Step) -> Flow,
) -> Flow {
    let game = as_nim(evaluations);
    for (index, (component, known)) in position.components.iter().zip(evaluations).enumerate() {
        let Some(value) = known.value.nimber() else { continue };
        normal.moves_to(component, &game.winning_size(value), budget, &mut |parts| {
            visit(Step::new(index, parts.to_vec()))
        })?;
    }
    Ok(())
}
