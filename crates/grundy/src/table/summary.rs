//! A table summed up, without its rows.

use std::fmt;

use grundy_core::{Nimber, Outcome, Stop, finished};
use serde::Serialize;

use super::{Table, Target};
use crate::error::Error;
use crate::json;
use crate::methods::SKIPPED;
use crate::solver::Solver;

/// A table in one line.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// How many positions were solved.
    pub count: u64,
    /// The last Grundy value.
    #[serde(serialize_with = "json::optional_text")]
    pub last: Option<Nimber>,
    /// The largest Grundy value, if every position has a known one.
    #[serde(serialize_with = "json::optional_text")]
    pub max: Option<Nimber>,
    /// How many positions the player to move loses.
    pub losses: u64,
    /// The limit that cut the table short.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Summary {
    fn add(&mut self, count: u64, losses: u64, last: Option<Nimber>, max: Option<Nimber>) {
        self.max = if self.count == 0 {
            max
        } else {
            self.max.take().zip(max).map(|(old, new)| old.max(new))
        };
        self.count += count;
        self.losses += losses;
        self.last = last;
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} positions, {} losses", self.count, self.losses)?;
        if let Some(last) = &self.last {
            write!(formatter, ", last value {last}")?;
        }
        if let Some(max) = &self.max {
            write!(formatter, ", largest value {max}")?;
        }
        writeln!(formatter)
    }
}

impl Solver {
    /// Sums a table up. A limit ends it with the positions solved so far.
    pub fn summary(&mut self, table: &Table, target: Target) -> Result<Summary, Error> {
        let mut summary = Summary::default();
        let target = self.attainable_target(&table.game, target);
        let wanted = |value: Option<Nimber>| value.filter(|_| target == Target::Grundy);
        let done = self.runs(table, target, &mut |values| {
            let mut values = values.iter().copied().filter(|&value| value != SKIPPED);
            let (count, losses, max) =
                values.clone().fold((0, 0, 0), |(count, losses, max), value| {
                    (count + 1, losses + u64::from(value == 0), value.max(max))
                });
            if let Some(last) = values.next_back() {
                summary.add(count, losses, wanted(Some(last.into())), wanted(Some(max.into())));
            }
            Ok(())
        });
        let flow = done.and_then(|done| {
            self.one_by_one(table, target, done, &mut |_, _, value| {
                let nimber = wanted(value.nimber().cloned());
                summary.add(
                    1,
                    u64::from(value.outcome() == Some(Outcome::Loss)),
                    nimber.clone(),
                    nimber,
                );
                Ok(())
            })
        });
        match finished(flow) {
            Err(fault @ Stop::Fault(_)) => Err(fault.into()),
            ended => Ok(Summary { stop: ended.err(), ..summary }),
        }
    }
}
