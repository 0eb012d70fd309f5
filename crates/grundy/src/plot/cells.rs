//! A table's values, packed four bytes to a point.

use std::cmp::Ordering;

use grundy_core::{Halt, Lease, Outcome, Stop, Value, finished};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::palette::{self, Rgb};
use crate::error::{Error, InputError};
use crate::game::Position;
use crate::methods::SKIPPED;
use crate::solver::Solver;
use crate::table::Table;
use crate::target::Target;

// Every smaller code is a Grundy value, or a lead counted from the lowest.
pub const BLANK: u32 = SKIPPED;
pub const DRAW: u32 = BLANK - 1;
/// A win with no value to show.
pub const WIN: u32 = BLANK - 2;
pub const LOSS: u32 = 0;

/// While a table is read, this is the code of a lead of 0. No lead is drawn that is as far from 0.
const MIDDLE: u32 = 1 << 30;

/// More names than this do not fit along an axis.
const MOST_NAMES: usize = 50;

#[derive(Debug)]
pub struct Cells {
    /// In the table's order, as far as it was solved.
    pub codes: Vec<u32>,
    /// The largest value, or `None` for a picture of outcomes.
    pub largest: Option<u32>,
    /// In a picture of leads, the code of 0. Every code there is a value.
    pub zero: Option<u32>,
    /// Which of `WIN` and `DRAW` occur.
    pub valueless: Vec<u32>,
    /// The positions of a short listing.
    pub names: Vec<String>,
    pub stop: Option<Stop>,
    is_cut: bool,
    overflow: Option<&'static str>,
    _lease: Lease,
}

fn known_at_once(solver: &mut Solver, position: &Position, target: Target) -> Option<Value> {
    let only = position.components.first().filter(|only| solver.has_values(&only.game))?;
    let (planner, budget) = solver.working();
    let value = planner.known_value(only, budget).ok()?;
    let is_known =
        if target == Target::Grundy { value.is_complete() } else { value.outcome().is_some() };
    is_known.then_some(value)
}

impl Cells {
    /// A few positions of a game that always ends. After a limit, only those known at once get a code.
    pub fn of_positions(
        solver: &mut Solver,
        positions: impl Iterator<Item = Position>,
        target: Target,
    ) -> Self {
        let (mut codes, mut stop) = (Vec::new(), None);
        for position in positions {
            let mut solved = None;
            if stop.is_none() {
                match solver.value(&position, target) {
                    Ok((value, None)) => solved = Some(value),
                    Ok((_, Some(reason))) | Err(reason) => stop = Some(reason),
                }
            }
            let Some(value) = solved.or_else(|| known_at_once(solver, &position, target)) else {
                codes.push(BLANK);
                continue;
            };
            let number =
                value.nimber().and_then(|it| it.to_u32()).filter(|_| target == Target::Grundy);
            let is_loss = value.outcome() == Some(Outcome::Loss);
            codes.push(number.unwrap_or(if is_loss { LOSS } else { WIN }));
        }
        let values = codes.iter().copied().filter(|&code| code != BLANK);
        let largest = (target == Target::Grundy).then(|| values.max().unwrap_or(0));
        let (valueless, names, _lease) = (Vec::new(), Vec::new(), solver.settings.budget.lease());
        Self {
            codes,
            largest,
            zero: None,
            valueless,
            names,
            stop,
            is_cut: false,
            overflow: None,
            _lease,
        }
    }

    pub fn read(
        solver: &mut Solver,
        table: &Table,
        target: Target,
        first: usize,
    ) -> Result<Self, Error> {
        let (sizes, is_listing) = (table.sizes(), table.ranges().is_empty());
        let total = sizes.iter().product::<u64>() as usize;
        let mut lease = solver.settings.budget.lease();
        lease.resize(total.saturating_mul(4))?;
        let (mut codes, mut names) = (Vec::with_capacity(total), Vec::new());
        let (mut is_cut, mut overflows) = (false, false);
        let done = solver.runs(table, target, &mut |values| {
            codes.extend(values.iter().map(|&value| match value {
                LOSS | SKIPPED => value,
                _ if target == Target::Outcome => WIN,
                _ => value.min(WIN),
            }));
            Ok(())
        });
        let notation = table.game().notation();
        let flow = done.and_then(|done| {
            solver.one_by_one(table, target, done, &mut |point, states, value| {
                if is_listing {
                    is_cut = codes.len() >= first.max(1);
                    if is_cut {
                        return Err(Halt::Enough);
                    }
                    lease.grow(8)?;
                    if names.len() <= MOST_NAMES {
                        let parts = states.into_iter().flatten().map(|state| notation.write(state));
                        names.push(parts.collect::<Vec<_>>().join(" "));
                    }
                } else {
                    let offsets =
                        point.iter().zip(table.ranges()).map(|(at, range)| at - range.start());
                    let index = offsets.zip(&sizes).fold(0, |index, (offset, size)| {
                        index * size + offset.to_u64().unwrap_or(0)
                    });
                    codes.resize(index as usize, BLANK);
                }
                let code = code_of(&value, target);
                overflows |= target == Target::Grundy && code == WIN && value.nimber().is_some();
                codes.push(code);
                Ok(())
            })
        });
        let stop = finished(flow).err();
        let is_empty = codes.iter().all(|&code| code == BLANK);
        match &stop {
            Some(stop) if is_empty || matches!(stop, Stop::Fault(_)) => {
                return Err(stop.clone().into());
            }
            None if is_empty => return Err(InputError::new("there is no position to draw").into()),
            None if !is_listing => codes.resize(total, BLANK),
            _ => {}
        }
        if names.len() > MOST_NAMES {
            names.clear();
        }
        let mut overflow =
            overflows.then_some("Values of about 2^32 or more are drawn only as wins.");
        let (mut has_values, mut zero) = (target == Target::Grundy, None);
        if has_values && table.game().is_scored() {
            zero = count_from_lowest(&mut codes);
            has_values = zero.is_some();
            overflow = (!has_values)
                .then_some("Some lead is as far as 2^30 from 0, so only outcomes are drawn.");
        }
        let largest = codes.iter().copied().filter(|&code| code < WIN).chain(zero).max();
        let largest = largest.filter(|_| has_values);
        let valueless = [WIN, DRAW].into_iter().filter(|code| codes.contains(code)).collect();
        Ok(Self { codes, largest, zero, valueless, names, stop, is_cut, overflow, _lease: lease })
    }

    /// What the reader must know about the parts that are missing.
    pub fn caveats(&self) -> Vec<String> {
        let cut = format!("The first {} positions that the game lists.", self.codes.len());
        let caveats = [
            self.is_cut.then_some(cut),
            self.overflow.map(str::to_owned),
            self.stop.as_ref().map(|stop| format!("Incomplete: {stop}.")),
        ];
        caveats.into_iter().flatten().collect()
    }

    /// What the values are called.
    pub fn quantity(&self) -> &'static str {
        if self.zero.is_some() { "Lead" } else { "Grundy value" }
    }

    /// The value that a code stands for.
    pub fn number(&self, code: u32) -> i64 {
        i64::from(code) - i64::from(self.zero.unwrap_or(0))
    }

    /// The length of the longest value, in a picture of values.
    pub fn digits(&self) -> Option<usize> {
        [0, self.largest?].map(|code| self.number(code).to_string().len()).into_iter().max()
    }

    /// `LOSS`, `DRAW`, `WIN` or `BLANK`.
    pub fn outcome(&self, code: u32) -> u32 {
        match self.zero {
            _ if code >= WIN => code,
            Some(zero) => outcome_code(code.cmp(&zero)),
            None if code == LOSS => LOSS,
            None => WIN,
        }
    }

    pub fn has_draws(&self) -> bool {
        self.codes.contains(&self.zero.unwrap_or(DRAW))
    }

    pub fn colour(&self, code: u32) -> Rgb {
        match (self.zero, self.largest) {
            (Some(zero), Some(largest)) if code != BLANK => {
                palette::lead(self.number(code), zero.max(largest - zero))
            }
            _ => palette::tile(code, self.largest),
        }
    }

    /// The codes that need an entry of their own in a legend.
    pub fn kinds(&self) -> impl Iterator<Item = (u32, &'static str)> {
        let leads = self.zero.zip(self.largest).map(|(zero, largest)| {
            let mut ends = vec![0, zero, largest];
            ends.dedup();
            ends
        });
        let codes = leads.unwrap_or_else(|| [&[LOSS], &self.valueless[..]].concat());
        codes.into_iter().map(|code| {
            let meaning = match (self.outcome(code), self.largest.filter(|_| self.zero.is_none())) {
                (LOSS, None) => "the player to move loses",
                (LOSS, _) => "0: the player to move loses",
                (WIN, None) => "wins",
                (WIN, _) => "wins, no value shown",
                _ => "draws",
            };
            (code, meaning)
        })
    }
}

fn outcome_code(lead_sign: Ordering) -> u32 {
    match lead_sign {
        Ordering::Less => LOSS,
        Ordering::Equal => DRAW,
        Ordering::Greater => WIN,
    }
}

/// Makes the codes of leads start at the lowest lead, or at 0 if that is lower, and gives the code
/// of 0. If a lead is out of range, it makes them all outcomes.
fn count_from_lowest(codes: &mut [u32]) -> Option<u32> {
    let fits = !codes.iter().any(|&code| code == 0 || code == 2 * MIDDLE);
    let lowest = codes.iter().copied().fold(MIDDLE, u32::min);
    for code in codes.iter_mut().filter(|code| **code != BLANK) {
        *code = if fits { *code - lowest } else { outcome_code((*code).cmp(&MIDDLE)) };
    }
    fits.then_some(MIDDLE - lowest)
}

fn code_of(value: &Value, target: Target) -> u32 {
    if let (Some(lead), Target::Grundy) = (value.lead(), target) {
        let code = (BigInt::from(lead) + MIDDLE).max(BigInt::ZERO);
        return code.to_u32().unwrap_or(u32::MAX).min(2 * MIDDLE);
    }
    match value.outcome() {
        Some(Outcome::Loss) => LOSS,
        Some(Outcome::Draw) => DRAW,
        Some(Outcome::Win) if target == Target::Outcome => WIN,
        Some(Outcome::Win) => {
            value.nimber().and_then(|value| value.to_u32()).unwrap_or(WIN).min(WIN)
        }
        None => BLANK,
    }
}
