//! The answer to `period`.

use std::fmt;

use grundy_core::Stop;
use num_bigint::BigUint;
use serde::Serialize;

use crate::{Basis, Error, Game, InputError, Solver, Statistics, json};

/// Whether a heap game's values repeat: `G(n + period) = G(n) + saltus` for all `n >= preperiod`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Periodicity {
    /// The game as it was understood.
    pub game: String,
    /// Whether a period was proved.
    pub found: bool,
    /// The least period.
    #[serde(serialize_with = "json::optional_integer")]
    pub period: Option<BigUint>,
    /// The first heap from which it holds.
    #[serde(serialize_with = "json::optional_integer")]
    pub preperiod: Option<BigUint>,
    /// What each period adds to the value.
    pub saltus: Option<u64>,
    /// The last heap that was computed, if any had to be.
    pub checked_to: Option<u64>,
    /// What the answer rests on.
    pub basis: Option<Basis>,
    /// More about the values, if they were computed, have no saltus and are below 2^16.
    pub statistics: Option<Statistics>,
    /// The limit that cut the search short.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl Periodicity {
    pub(crate) fn not_found(game: &str) -> Self {
        Self {
            game: game.to_owned(),
            found: false,
            period: None,
            preperiod: None,
            saltus: None,
            checked_to: None,
            basis: None,
            statistics: None,
            stop: None,
        }
    }

    pub(crate) fn found(
        game: &str,
        preperiod: u64,
        period: impl Into<BigUint>,
        saltus: u64,
        basis: Basis,
    ) -> Self {
        Self {
            found: true,
            period: Some(period.into()),
            preperiod: Some(preperiod.into()),
            saltus: Some(saltus),
            basis: Some(basis),
            ..Self::not_found(game)
        }
    }
}

impl Solver {
    /// Proves the least period of a heap game, computing heaps up to `limit` at most.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let kayles = solver.game("kayles")?;
    /// assert_eq!(solver.period(&kayles, 1000)?.period, Some(12u32.into()));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn period(&self, game: &Game, limit: u64) -> Result<Periodicity, Error> {
        if !self.has_values(game) {
            let error = InputError::new(
                "a period is one of Grundy values, and there are none under misère play or with `terminal`",
            );
            return Err(error.help("`table` lists the outcomes").into());
        }
        let answer = game.rules().period(limit, &self.settings.budget).ok_or_else(|| {
            let error = InputError::new(format!(
                "{game} is not played on heaps of any size, so it has no period"
            ));
            error.help("`table` lists its values")
        })?;
        match answer.stop {
            Some(fault @ Stop::Fault(_)) => Err(fault.into()),
            _ => Ok(answer),
        }
    }
}

impl Game {
    /// A limit for [`Solver::period`] that takes seconds or minutes: 10^6, or 10^4 for a hexadecimal game.
    ///
    /// ```
    /// assert_eq!(grundy::Solver::default().game("hex:0.F8")?.usual_period_limit(), 10_000);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn usual_period_limit(&self) -> u64 {
        self.rules().period_limit(1_000_000)
    }
}

impl fmt::Display for Periodicity {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{}", self.game)?;
        self.write_period(formatter)?;
        self.statistics.as_ref().map_or(Ok(()), |statistics| statistics.fmt(formatter))
    }
}

impl Periodicity {
    /// The same answer, with the [`counts`](Statistics::counts) of its statistics.
    ///
    /// ```
    /// let mut solver = grundy::Solver::default();
    /// let game = solver.game("0.33")?;
    /// let answer = solver.period(&game, 100)?.with_counts();
    /// assert_eq!(answer.statistics.unwrap().counts, [1, 1, 1]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn with_counts(mut self) -> Self {
        if let Some(statistics) = &mut self.statistics {
            statistics.counts.append(&mut statistics.unasked_counts);
        }
        self
    }

    fn write_period(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (Some(period), Some(preperiod), Some(basis)) =
            (&self.period, &self.preperiod, self.basis)
        else {
            return match self.checked_to {
                Some(heap) => writeln!(formatter, "No period was proved with heaps up to {heap}."),
                None => writeln!(formatter, "No period was proved."),
            };
        };
        write!(formatter, "Period {period}, from heap {preperiod} on")?;
        match self.saltus {
            Some(saltus @ 1..) => {
                writeln!(formatter, ", and each period adds {saltus} to the value.")?
            }
            _ => writeln!(formatter, ".")?,
        }
        match self.checked_to {
            Some(heap) => writeln!(formatter, "Basis: {basis}, from the heaps up to {heap}"),
            None => writeln!(formatter, "Basis: {basis}"),
        }
    }
}
