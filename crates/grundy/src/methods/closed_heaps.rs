//! Heaps whose values a closed form gives.

use std::ops::RangeInclusive;
use std::sync::Arc;

use grundy_core::{Budget, Convention, Flow, Halt, Nimber, Stop, Value};

use super::{Attempt, Evaluation, Filling, Goal, Method, Observed, SKIPPED, Task};
use crate::basis::Basis;
use crate::game::{Game, HeapCoding, HeapKind, HeapTheorem, Heaps, State, Visit};
use crate::periodicity::Periodicity;
use crate::settings::Engine;

const RUN: i64 = 4096;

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

impl ClosedHeaps {
    /// Gives the values of the heaps in `ranges` beside others of value `others`. It fails with
    /// `None` at a value that is too large for a run.
    fn runs(
        &self,
        others: u64,
        ranges: &[RangeInclusive<i64>],
        sink: &mut dyn FnMut(&[u32]) -> Flow,
    ) -> Result<(), Option<Halt>> {
        let Some((heaps, later)) = ranges.split_first() else { return Ok(()) };
        let total = |heap: i64| Some(others ^ self.theorem.small_value(heap as u64)?);
        if !later.is_empty() {
            return heaps
                .clone()
                .try_for_each(|heap| self.runs(total(heap).ok_or(None)?, later, sink));
        }
        let small = |heap| u32::try_from(total(heap)?).ok().filter(|&value| value != SKIPPED);
        heaps.clone().step_by(RUN as usize).try_for_each(|first| {
            let last = first.saturating_add(RUN - 1).min(*heaps.end());
            let run: Vec<_> = (first..=last).map(small).collect::<Option<_>>().ok_or(None)?;
            sink(&run).map_err(Some)
        })
    }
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

    /// What does not fit a run goes row by row, which is still quicker than any table that a later
    /// method would build.
    fn fill(&mut self, table: &mut Filling, _: &mut Observed) -> Option<Flow> {
        let is_normal = table.goal != Goal::Outcome(Convention::Misere);
        // Several ranges of a rule file are the arguments of its `start`.
        let are_heaps = (matches!(self.coding, HeapCoding::Plain) || table.ranges.len() == 1)
            && table.ranges.iter().all(|range| *range.start() >= 0);
        if is_normal
            && are_heaps
            && let Err(Some(halt)) = self.runs(0, table.ranges, table.sink)
        {
            return Some(Err(halt));
        }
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
