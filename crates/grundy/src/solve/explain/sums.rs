//! Sums: each component as its Nim heap, and which one to change.

use grundy_core::{Nimber, Outcome, Value};

use crate::columns::columns;
use crate::game::{Position, Step};
use crate::methods::misere::as_nim;
use crate::methods::{Evaluation, NimSum};

type Paragraphs = Vec<Option<String>>;

fn is_nim(position: &Position) -> bool {
    position.components.iter().all(|component| component.game.name() == "nim")
}

/// The binary columns of the components that have values, and their nim-sum.
fn heap_columns(position: &Position, evaluations: &[Evaluation]) -> (Option<String>, Nimber) {
    let name = |index: usize| {
        if is_nim(position) {
            position.place(index)
        } else {
            position.components[index].to_string()
        }
    };
    let values = evaluations
        .iter()
        .enumerate()
        .filter_map(|(index, known)| Some((index, known.value.nimber()?)));
    let total = values.clone().fold(Nimber::ZERO, |total, (_, value)| &total ^ value);
    let heaps: Vec<_> = values.take(100).map(|(index, value)| (name(index), value)).collect();
    (columns(&heaps, &total), total)
}

pub(super) fn normal(
    position: &Position,
    NimSum { evaluations, has_twin, bound }: &NimSum,
    value: &Value,
    step: Option<&Step>,
) -> Paragraphs {
    let lead = if is_nim(position) {
        "Write the heaps in binary. The nim-sum has a 1 under each column with an odd number of 1s."
    } else {
        "A component with a Grundy value equals that Nim heap (the Sprague-Grundy theorem). Write those\n\
         in binary. The nim-sum has a 1 under each column with an odd number of 1s."
    };
    let (table, total) = heap_columns(position, evaluations);
    let conclusion = match value {
        Value::Nimber(_) if total.is_zero() => {
            "The nim-sum is 0. Every move changes some column's parity, and the opponent can then restore it.".to_owned()
        }
        Value::Nimber(_) => winning_change(position, evaluations, &total, step),
        Value::Loopy(_) => loopy(position, evaluations, &total),
        Value::Outcome(_) if let Some(bound) = bound => format!(
            "A Grundy value is at most the number of moves, so the values that are not known add up to less\n\
             than {bound}. They cannot cancel the nim-sum of the others, which is {total}, so the sum is a win."
        ),
        Value::Outcome(_) => "The other components add up to 0, so the one whose value is not known decides alone.".to_owned(),
        Value::Lead(_) | Value::Unknown => "A component's value is not known, and its winner alone does not decide a sum.".to_owned(),
    };
    let twins = has_twin
        .contains(&true)
        .then(|| "Two equal components cancel, whatever their value: each move in one is copied in the other.".to_owned());
    vec![table.as_ref().map(|_| lead.to_owned()), table, twins, Some(conclusion)]
}

fn winning_change(
    position: &Position,
    evaluations: &[Evaluation],
    total: &Nimber,
    step: Option<&Step>,
) -> String {
    let lead = format!("The nim-sum is {total}, not 0, so some move makes it 0.");
    let Some((index, Some(value))) =
        step.map(|step| (step.index, evaluations[step.index].value.nimber()))
    else {
        return lead;
    };
    let (place, target) = (position.place(index), value ^ total);
    if target > *value {
        return format!(
            "{lead}\nHere {place} can be raised from value {value} to {value} xor {total} = {target}."
        );
    }
    let bit = num_bigint::BigUint::from(1u32) << (total.heap().bits() - 1);
    format!(
        "{lead}\nIts highest bit is the {bit}s bit, and {place} has that bit too. Flipping the odd columns there\n\
         lowers it from {value} to {value} xor {total} = {target}, and makes every column even."
    )
}

fn loopy(position: &Position, evaluations: &[Evaluation], total: &Nimber) -> String {
    let mut loopy = position
        .components
        .iter()
        .zip(evaluations)
        .filter(|(_, known)| known.value.nimber().is_none());
    let (Some((component, Evaluation { value: Value::Loopy(exits), .. })), None) =
        (loopy.next(), loopy.next())
    else {
        return "Two components can cycle and equal no Nim heap. One move cannot settle both, so this is a draw.".to_owned();
    };
    let listed: Vec<_> = exits.iter().take(20).map(Nimber::to_string).collect();
    format!(
        "Play can cycle in {component}, which equals no Nim heap. It can move to the values {{{}}}.\n\
         The nim-sum of the rest is {total}, {}.",
        listed.join(", "),
        if exits.contains(total) {
            "and moving to that value wins"
        } else {
            "which is not among them, so this is a draw"
        }
    )
}

pub(super) fn misere(position: &Position, evaluations: &[Evaluation]) -> Paragraphs {
    let lead = "Even under misère play, each of these games plays as the Nim heap of its normal Grundy value\n\
                (Ferguson's theorem for subtraction games). Below, \"heap\" means that Nim heap.";
    let game = as_nim(evaluations);
    let (table, total) = heap_columns(position, evaluations);
    let conclusion = match (game.large_heaps(), game.outcome()) {
        (0, outcome) => format!(
            "This is the endgame of misère Nim: no heap is above 1, so each move takes one whole heap, and\n\
             an odd number of heaps loses. Here the number is {}.",
            if outcome == Outcome::Loss { "odd" } else { "even" }
        ),
        (1, _) => "Only one heap is above 1, so the endgame of misère Nim starts here. Cut that heap to 0 or 1,\n\
                   whichever leaves an odd number of heaps of 1. The opponent then takes the last one."
            .to_owned(),
        (_, outcome) => format!(
            "While two heaps are above 1, misère Nim is played like normal Nim: leave a nim-sum of 0. Only in\n\
             the endgame, when one such heap remains, leave an odd number of heaps of 1 instead.\n\
             Here the nim-sum is {total}, so the player to move {}.",
            if outcome == Outcome::Loss { "loses" } else { "wins" }
        ),
    };
    vec![(!is_nim(position)).then(|| lead.to_owned()), table, Some(conclusion)]
}
