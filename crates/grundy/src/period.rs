//! The question `period`.

use grundy_core::Stop;

use crate::error::{Error, InputError};
use crate::game::{Game, HeapKind, Heaps};
use crate::periodicity::Periodicity;
use crate::solver::Solver;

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
                "a period is one of Grundy values, and there are none under misère play, or with `terminal` or `Score`",
            );
            return Err(error.help("`table` lists the outcomes").into());
        }
        let answer = self.locked_planner().methods(game).period(limit, &self.settings.budget);
        let answer = answer.ok_or_else(|| {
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
        const USUAL: u64 = 1_000_000;
        match &self.facts().heaps {
            Some(Heaps { kind: Some(HeapKind::Rule(rule)), .. }) => rule.period_limit(USUAL),
            _ => USUAL,
        }
    }
}
