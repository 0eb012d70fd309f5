//! Pairs of steps that are quicker as one.

use super::step::{Action, Fact, Step};
use super::word::Word;
use crate::ir::Operator;

/// The registers from `variables` on are temporaries, of which each value is read only once.
pub fn fuse(steps: &mut [Step], variables: usize) {
    for second in 1..steps.len() {
        let [first, next, ..] = &steps[second - 1..] else { continue };
        let is_handed_on = matches!((&first.outputs[..], next.inputs.first()), (&[made], Some(input))
            if input.register == Some(made) && made as usize >= variables);
        if is_handed_on && steps.iter().all(|step| step.target != Some(second)) {
            number_loop(steps, second);
            test_bit(steps, second);
        }
    }
}

/// A loop over `enumerate(...)` counts for itself.
fn number_loop(steps: &mut [Step], second: usize) {
    if let [call, start, entry, ..] = &steps[second - 1..]
        && let (Action::Run(routine), Action::StartLoop { .. }) = (call.action, start.action)
        && let ("enumerate", &[_, iterable], Some(advance)) =
            (routine.name, &call.inputs[..], entry.target)
    {
        steps[second - 1] = Step::new(Action::Copy, [iterable]).writing(call.outputs.clone());
        steps[second].action = Action::StartLoop { is_numbered: true };
        steps[advance].action = Action::Advance { is_numbered: true };
    }
}

/// Of a shift that is masked with 1, only that bit is worked out.
fn test_bit(steps: &mut [Step], second: usize) {
    if let [shift, mask, ..] = &mut steps[second - 1..]
        && let Action::Binary { operator: Operator::ShiftRight, is_in_place: false, .. } =
            shift.action
        && let Action::Binary { operator: Operator::And, is_in_place: false, .. } = mask.action
        && mask.inputs[1].fact == Fact::Is(Word::int(1))
    {
        shift.action = Action::Bit;
    }
}
