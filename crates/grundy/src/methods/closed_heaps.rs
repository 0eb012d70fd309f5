//! Heaps whose values a closed form gives.

use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Nimber, Stop, Value};

use super::{Attempt, Evaluation, Filling, Method, Observed, Task};
use crate::basis::Basis;
use crate::game::{Game, HeapCoding, HeapKind, HeapTheorem, Heaps, State, Visit};
use crate::periodicity::Periodicity;
use crate::settings::Engine;

struct ClosedHeaps {
    theorem: Arc<dyn HeapTheorem>,
    coding: HeapCoding,
}

pub(super) fn start(game: &Game, _: Engine) -> Option<Box<dyn Method>> {
    let Heaps { coding, kind: Some(HeapKind::Closed(theorem)), .. } = game.facts().heaps.clone()?
    else {
        return None;
    };
    Some(Box::new(ClosedHeaps { theorem, coding }))
}

impl Method for ClosedHeaps {
    fn attempt(&mut self, task: &Task, _: &mut Observed) -> Result<Attempt, Stop> {
        let Some(heap) = self.coding.size(task.state) else { return Ok(Attempt::Unsuited) };
        let value = match task.convention() {
            Convention::Normal => Value::Nimber(self.theorem.heap_value(&heap)),
            Convention::Misere => Value::Unknown,
        };
        Ok(Attempt::Settled(Evaluation::new(value, Basis::Theorem)))
    }

    fn moves_to(&mut self, task: &Task, target: &Nimber, visit: Visit) -> Option<Flow> {
        let heap = self.coding.size(task.state)?;
        (task.convention() == Convention::Normal).then(|| {
            self.theorem.heap_moves_to(&heap, target, &mut self.coding.keeping_place(visit))
        })
    }

    /// Row by row is quicker than any table that a later method would build.
    fn fill(&mut self, _: &mut Filling, _: &mut Observed) -> Option<Flow> {
        Some(Ok(()))
    }

    fn reason(&self, state: &State, convention: Convention, _: &Budget) -> Option<String> {
        let heap = self.coding.size(state).filter(|_| convention == Convention::Normal)?;
        Some(self.theorem.reason(&heap))
    }

    fn period(&mut self, _: u64, _: &Budget) -> Option<Periodicity> {
        let (preperiod, period, saltus) = self.theorem.periodicity();
        Some(Periodicity::found(preperiod, period, saltus, Basis::Theorem))
    }

    fn heap_value(&self, heap: u64) -> Option<u64> {
        self.theorem.small_value(heap)
    }
}
