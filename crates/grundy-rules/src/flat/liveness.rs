//! Which registers a generator must keep while it is suspended.

use std::collections::BTreeSet;

use super::step::Step;
use crate::compile::Register;

/// For each step, the registers whose values may still be read when it starts.
pub fn live_registers(steps: &[Step]) -> Vec<BTreeSet<Register>> {
    let mut live = vec![BTreeSet::new(); steps.len() + 1];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        for (index, step) in steps.iter().enumerate().rev() {
            let next = step.goes_on().then_some(index + 1);
            let mut registers =
                step.target.or(next).map_or_else(BTreeSet::new, |it| live[it].clone());
            registers.retain(|register| !step.outputs.contains(register));
            registers.extend(step.target.and(next).iter().flat_map(|&next| &live[next]));
            let unknown = step.inputs.iter().filter(|input| input.fact.word().is_none());
            registers.extend(unknown.filter_map(|input| input.register));
            has_grown |= registers.len() > live[index].len();
            live[index] = registers;
        }
    }
    live
}
