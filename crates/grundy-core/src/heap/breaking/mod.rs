//! Values of games that split heaps.

use super::table::Table;
use super::values::Report;
use super::{HeapRule, OctalCode};
use crate::{Budget, Game, Stop, finished};

pub(super) struct Breaking(HeapRule);

impl Breaking {
    pub fn octal(code: &OctalCode) -> Self {
        Self(HeapRule::Octal(code.clone()))
    }

    pub fn unequal_split() -> Self {
        Self(HeapRule::UnequalSplit)
    }

    pub fn extend(
        &mut self,
        table: &mut Table,
        len: usize,
        budget: &Budget,
        report: Report,
    ) -> Result<(), Stop> {
        for heap in table.len()..len {
            report(heap)?;
            let mut reached = vec![false];
            finished(self.0.options(&(heap as u64), budget, &mut |parts| {
                let value =
                    parts.iter().fold(0, |sum, &part| sum ^ table.get(part as usize)) as usize;
                reached.resize(reached.len().max(value + 1), false);
                reached[value] = true;
                Ok(())
            }))?;
            table.push(
                reached.iter().take_while(|&&is_reached| is_reached).count() as u32,
                budget,
            )?;
        }
        Ok(())
    }
}
