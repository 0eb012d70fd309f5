//! The answer to `period`.

use std::fmt;

use grundy_core::Stop;
use num_bigint::BigUint;
use serde::Serialize;

use crate::basis::Basis;
use crate::json;
use crate::statistics::Statistics;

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
    /// The planner adds the name of the game.
    pub(crate) fn not_found(stop: Option<Stop>) -> Self {
        Self {
            game: String::new(),
            found: false,
            period: None,
            preperiod: None,
            saltus: None,
            checked_to: None,
            basis: None,
            statistics: None,
            stop,
        }
    }

    pub(crate) fn found(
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
            ..Self::not_found(None)
        }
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
