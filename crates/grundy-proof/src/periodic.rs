//! A claim about a heap game whose values a periodicity theorem has settled.

use grundy_core::Budget;
use grundy_logic::{Logic, Var};

use crate::claim::{Candidate, Finding, in_either_numeration};
use crate::refusal::Result;
use crate::region::Axes;
use crate::theorem::Method;
use crate::{Region, Theorem};

/// The Grundy values of all heaps.
#[derive(Clone, Debug)]
pub struct Periodic {
    /// From heap 0 to the end of the first period.
    pub values: Vec<i64>,
    /// The first heap from which they repeat.
    pub preperiod: usize,
    /// What each period adds.
    pub saltus: i64,
}

impl Periodic {
    /// Proves or refutes a claim about the heaps from `low` up, under normal play.
    pub fn prove(
        &self,
        claim: Candidate,
        low: i64,
        is_outcome: bool,
        budget: &Budget,
    ) -> Result<Finding> {
        let (early, cycle) = self.values.split_at(self.preperiod);
        let (region, axes) = (Region::of(vec![(low.max(0), None)]), Axes::new(vec![0]));
        let (heap, value, preperiod) = (&axes.terms()[0], Var::fresh(), self.preperiod as i64);
        let miss = in_either_numeration(|numeration| {
            let logic = Logic::new(numeration, budget);
            let mut late = logic.cyclic(&heap.plus(-preperiod), cycle)?;
            if self.saltus != 0 {
                let periods = logic.divide(&heap.plus(-preperiod), &cycle.len().into())?;
                late = logic.add(&late, &periods.times(&self.saltus.into())?)?;
            }
            let early =
                logic.look_up(heap, &(0..).zip(early.iter().copied()).collect::<Vec<_>>())?;
            let mut truth = logic.choose(&logic.less(heap, &preperiod.into())?, &early, &late)?;
            if is_outcome {
                truth = logic.choose(&logic.equal(&truth, &0.into())?, &0.into(), &1.into())?;
            }
            let truth = logic
                .and(&region.set(&logic, &axes.terms())?, &logic.equal(&value.into(), &truth)?)?;
            claim.first_miss(&logic, &axes, (&truth, value), is_outcome)
        })?;
        let method = Method::Period { preperiod: self.preperiod, period: cycle.len() };
        Ok(miss.map_or(Finding::Proved(Theorem { region, method }), Finding::Refuted))
    }
}
