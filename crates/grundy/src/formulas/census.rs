//! Finds the theorem or the period by which a table's positions can be counted.

use std::ops::RangeInclusive;

use grundy_core::Stop;
use grundy_formula::Depth;
use grundy_proof::{Census, Periodic};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::domain::{Domain, Range};
use super::proofs::Proofs;
use super::search::Found;
use super::study::Study;
use super::{games, period};
use crate::game::Game;
use crate::solver::Solver;
use crate::table::Table;
use crate::target::Target;

/// A formula is fitted to the first positions, so a domain cannot start much further out than this.
const FURTHEST_START: i64 = 1000;
/// A range that ends before this may be meant to, as that of a flag is.
const NEAR_END: u64 = 1 << 12;

/// The domains that hold all the tables, the likeliest to have a theorem first. Many games have one
/// only from 1 up, and some only on the ranges as they are.
fn domains(tables: &[Table], near_end: u64) -> Option<Vec<Domain>> {
    let first = tables.first()?;
    let hull = |axis: usize| -> Option<Range> {
        let ranges = || tables.iter().map(|table| &table.ranges()[axis]);
        let low =
            ranges().map(RangeInclusive::start).min()?.min(&BigInt::from(i64::MAX)).to_i64()?;
        let high = ranges().map(RangeInclusive::end).max()?;
        (low >= -FURTHEST_START).then(|| (low, (*high < near_end.into()).then(|| high.clone())))
    };
    let hull = (0..first.ranges().len()).map(hull).collect::<Option<Vec<_>>>()?;
    let mut all: Vec<Vec<Range>> = Vec::new();
    for start in [1, 0, FURTHEST_START] {
        let lowered = |(low, high): &Range| {
            (if *low > FURTHEST_START { start.min(1) } else { start.min(*low) }, high.clone())
        };
        let ranges = hull.iter().map(lowered).collect();
        if !all.contains(&ranges) {
            all.push(ranges);
        }
    }
    all.into_iter().map(|ranges| Domain::new(first.game().clone(), ranges).ok()).collect()
}

impl Solver {
    /// What a heap game's heaps are worth, if `steps` prove a period: the value, or 1 for a win.
    pub(crate) fn periodic(
        &mut self,
        game: &Game,
        target: Target,
        steps: u64,
    ) -> Result<Option<Periodic>, Stop> {
        let found = self.rationed(steps, |solver| games::period(game, solver))?.flatten();
        Ok(found.map(|values| period::for_target(&values, target == Target::Outcome)))
    }

    /// The proved values in tables of one game with the same axes, if `steps` find a theorem.
    pub(crate) fn census(
        &mut self,
        tables: &[Table],
        target: Target,
        mut steps: u64,
    ) -> Result<Option<Census>, Stop> {
        let boxes: Vec<_> = tables.iter().map(Table::ranges).collect();
        let domains = domains(tables, self.budget().threshold(NEAR_END)).unwrap_or_default();
        let count = domains.len();
        for (tried, domain) in domains.into_iter().enumerate() {
            let share = if tried + 1 == count { steps } else { steps / 3 * 2 };
            steps -= share;
            let mut proofs = Proofs::new(&domain, self).without_periods();
            self.rationed(share, |solver| solver.seek_any_theorem(domain, target, &mut proofs))?;
            let budget = self.budget();
            for prover in proofs.provers(budget)?.unwrap_or_default() {
                if let Some(census) = prover.census(&boxes, target == Target::Outcome, budget)? {
                    return Ok(Some(census));
                }
            }
        }
        Ok(None)
    }

    /// Leaves what it proves with the provers.
    fn seek_any_theorem(
        &mut self,
        domain: Domain,
        target: Target,
        proofs: &mut Proofs,
    ) -> Result<(), Stop> {
        if !proofs.are_possible(false, self.budget()) {
            return self.budget().check();
        }
        let target = domain.provable_target(target);
        let (study, found) = (&mut Study::new(domain, target), &mut Found::default());
        match self.search_for_formula(study, proofs, Depth::Quick, found) {
            Err(stop @ (Stop::Time | Stop::Interrupted)) => Err(stop),
            // The rules may fail on positions of this domain that are in no table.
            _ => Ok(()),
        }
    }
}
