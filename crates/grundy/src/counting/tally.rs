//! What a table's values add up to: from a period, from a theorem, or from the tables of its heaps.

use std::ops::RangeInclusive;

use grundy_core::{Budget, Stop};
use grundy_proof::{Census, Histogram, Periodic, Spectrum};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use super::convolution::{Sums, zeros};
use super::{MOST_EVER_LISTED, MOST_JUST_LISTED, points};
use crate::basis::Basis;
use crate::error::{Error, InputError};
use crate::solver::Solver;
use crate::table::{Stretch, Table};
use crate::target::Target;

/// The search for a theorem has a step for so many of the positions that it would save listing.
const POSITIONS_PER_STEP: u64 = 16;
const MOST_STEPS: u64 = 45_000_000;

/// What is asked of a table, beyond how many positions it has and how many lose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Nothing,
    LastAndLargest,
    Spectrum,
}

pub(super) struct Tally {
    pub count: BigUint,
    pub losses: BigUint,
    pub last: Option<BigUint>,
    pub largest: Option<BigUint>,
    pub spectrum: Option<Spectrum>,
    pub basis: Basis,
}

/// The values of one table, and that of its last position.
type Values = (Histogram, Option<BigUint>);

impl Tally {
    /// Of the sums of one position from each part.
    fn of_parts(
        parts: Vec<Values>,
        wanted: Wanted,
        basis: Basis,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (parts, lasts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
        let count = parts.iter().map(|part| part.values().sum::<BigUint>()).product();
        let last = lasts.into_iter().try_fold(BigUint::ZERO, |total, last| Some(total ^ last?));
        let (losses, largest, spectrum) = match &parts[..] {
            [only] if wanted != Wanted::Spectrum => {
                let losses = only.get(&BigUint::ZERO).cloned().unwrap_or_default();
                (losses, only.keys().next_back().cloned(), None)
            }
            _ => {
                let sums = Sums::of(&parts, budget)?;
                let largest = (wanted == Wanted::LastAndLargest).then(|| sums.largest(budget));
                let spectrum = sums.spectrum();
                (zeros(&spectrum, 1, None, budget)?, largest.transpose()?.flatten(), Some(spectrum))
            }
        };
        Ok(Self { count, losses, last, largest, spectrum, basis }.keeping(wanted))
    }

    fn of_census(
        census: &Census,
        is_sum: bool,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Option<Self>, Stop> {
        let wants_extremes = wanted == Wanted::LastAndLargest;
        let last = if wants_extremes { census.last()? } else { None };
        let (losses, spectrum) = if !is_sum && wanted != Wanted::Spectrum {
            (census.zeros()?, None)
        } else if let Some(spectrum) = census.spectrum()? {
            (zeros(&spectrum, 1, None, budget)?, Some(spectrum))
        } else {
            let Some(parts) = census.histograms()? else { return Ok(None) };
            let parts = parts.into_iter().map(|part| (part, None)).collect();
            return Ok(Some(Self {
                last,
                ..Self::of_parts(parts, wanted, Basis::Proved, budget)?
            }));
        };
        let largest = if wants_extremes { census.largest()? } else { None };
        let (count, basis) = (census.count()?, Basis::Proved);
        Ok(Some(Self { count, losses, last, largest, spectrum, basis }))
    }

    fn keeping(self, wanted: Wanted) -> Self {
        match wanted {
            Wanted::LastAndLargest => self,
            _ => Self { last: None, largest: None, ..self },
        }
    }
}

/// The values of a range of heaps. The period must have no saltus.
fn by_period(periodic: &Periodic, heaps: &RangeInclusive<BigInt>) -> Values {
    let Periodic { values, preperiod, .. } = periodic;
    let (period, before) = (BigInt::from(values.len() - preperiod), heaps.start() - 1);
    let (mut histogram, mut last) = (Histogram::new(), None);
    for (first, value) in values.iter().enumerate() {
        // How many heaps up to `end` have their value from this one.
        let up_to = |end: &BigInt| match end - first {
            beyond if beyond.is_negative() => BigInt::ZERO,
            _ if first < *preperiod => 1.into(),
            beyond => beyond.div_floor(&period) + 1,
        };
        let (all, value) = (up_to(heaps.end()), BigUint::from(value.unsigned_abs()));
        if all != up_to(&(heaps.end() - 1)) {
            last = Some(value.clone());
        }
        let count = all - up_to(&before);
        if count.is_positive() {
            *histogram.entry(value).or_default() += count.magnitude();
        }
    }
    (histogram, last)
}

impl Solver {
    /// `None` if there is no better way than to list the whole table. A spectrum is always given
    /// if it is wanted, but the last and the largest value may be missing.
    pub(super) fn tally(&mut self, table: &Table, wanted: Wanted) -> Result<Option<Tally>, Error> {
        let game = table.game();
        let is_sum = self.has_values(game) && game.notation().is_sum_of(table.ranges().len());
        let heap =
            |range: &RangeInclusive<_>| Table::new(game.clone(), Vec::new(), vec![range.clone()]);
        let parts =
            if is_sum { table.ranges().iter().map(heap).collect() } else { vec![table.clone()] };
        let needs_values = is_sum || wanted == Wanted::Spectrum;
        let points = parts.iter().map(points).max().unwrap_or_default();
        let threshold = self.budget().threshold(MOST_JUST_LISTED);
        if points > threshold {
            let steps = (points / threshold).saturating_mul(MOST_JUST_LISTED / POSITIONS_PER_STEP);
            let steps = steps.min(MOST_STEPS);
            let attempts = match wanted {
                _ if needs_values => vec![(Target::Grundy, wanted, steps)],
                Wanted::Nothing => vec![(Target::Outcome, wanted, steps)],
                _ if points <= MOST_EVER_LISTED => vec![(Target::Grundy, wanted, steps)],
                _ => vec![
                    (Target::Grundy, wanted, steps / 4),
                    (Target::Outcome, Wanted::Nothing, steps),
                ],
            };
            for (target, wanted, steps) in attempts {
                if let Some(tally) = self.proved_tally(&parts, target, wanted, steps)? {
                    return Ok(Some(tally));
                }
            }
        }
        if !needs_values || points > MOST_EVER_LISTED {
            return Ok(None);
        }
        let mut values: Vec<Values> = Vec::new();
        for part in &parts {
            let earlier = parts[..values.len()].iter().position(|it| it.ranges() == part.ranges());
            values.push(
                earlier.map_or_else(|| self.listed_values(part), |at| Ok(values[at].clone()))?,
            );
        }
        Ok(Some(Tally::of_parts(values, wanted, Basis::Computed, self.budget())?))
    }

    fn proved_tally(
        &mut self,
        parts: &[Table],
        target: Target,
        wanted: Wanted,
        steps: u64,
    ) -> Result<Option<Tally>, Stop> {
        let game = parts[0].game();
        let is_heaps =
            |part: &Table| matches!(part.ranges(), [only] if !only.start().is_negative());
        if self.has_values(game)
            && parts.iter().all(is_heaps)
            && let Some(periodic) = self.periodic(game, target, steps)?.filter(|it| it.saltus == 0)
        {
            let parts = parts.iter().map(|part| by_period(&periodic, &part.ranges()[0])).collect();
            return Tally::of_parts(parts, wanted, Basis::Proved, self.budget()).map(Some);
        }
        let Some(census) = self.census(parts, target, steps)? else { return Ok(None) };
        Tally::of_census(&census, parts.len() > 1, wanted, self.budget())
    }

    fn listed_values(&mut self, table: &Table) -> Result<Values, Error> {
        /// Values below this are counted in an array.
        const SMALL: usize = 1 << 20;
        let (mut small, mut histogram) = (Vec::<u64>::new(), Histogram::new());
        let (mut last, mut valueless, mut lease) = (None, None, self.budget().lease());
        let mut add = |value: Result<usize, &BigUint>| {
            match value {
                Ok(value) if value < SMALL => {
                    small.resize(small.len().max(value + 1), 0);
                    small[value] += 1;
                    return Ok(());
                }
                Ok(value) => *histogram.entry(value.into()).or_default() += 1u32,
                Err(value) => *histogram.entry(value.clone()).or_default() += 1u32,
            }
            Ok(lease.resize(histogram.len() * 4 * size_of::<BigUint>())?)
        };
        self.stretches(table, Target::Grundy, &mut |stretch| match stretch {
            Stretch::Values(run) => {
                let mut run = run.iter().filter(|&&value| value != Stretch::SKIPPED);
                last = run.clone().next_back().map(|&value| value.into()).or(last.take());
                run.try_for_each(|&value| add(Ok(value as usize)))
            }
            Stretch::Row(row) => {
                last = row.grundy().map(|value| value.heap().clone());
                if last.is_none() {
                    valueless.get_or_insert_with(|| row.position());
                }
                last.as_ref().map_or(Ok(()), |value| add(value.to_usize().ok_or(value)))
            }
        })?;
        if let Some(position) = valueless {
            let reason = format!("{position} has no Grundy value, so its sums cannot be counted");
            return Err(InputError::new(reason).into());
        }
        let small = small.into_iter().enumerate().filter(|(_, count)| *count > 0);
        histogram.extend(small.map(|(value, count)| (BigUint::from(value), BigUint::from(count))));
        Ok((histogram, last))
    }
}
