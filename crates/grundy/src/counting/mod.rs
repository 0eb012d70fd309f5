//! How many positions of a table lose, also where they are too many to list.

mod convolution;
mod tally;

use std::fmt;
use std::num::NonZeroU64;

use grundy_core::{Nimber, Stop};
use num_bigint::{BigInt, BigUint};
use serde::Serialize;

use self::tally::{Tally, Wanted};
use crate::basis::Basis;
use crate::error::{Error, InputError};
use crate::json;
use crate::solver::Solver;
use crate::table::{Summary, Table};
use crate::target::Target;

/// A table of no more points is listed without a look for a theorem.
const MOST_JUST_LISTED: u64 = 1 << 24;
/// A table of more points is counted by a theorem, or not at all.
const MOST_EVER_LISTED: u64 = 100_000_000_000;
/// Of an exact count of copies, as of a number that is typed.
const MOST_BITS: u64 = 1 << 20;
const HOPELESS: Stop =
    Stop::TooLarge("the positions are too many to list, and no theorem was found that counts them");

/// What [`Solver::count`] counts. By default that is the table's own positions, exactly.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Counting {
    /// Count the ordered sums of this many positions from the table.
    pub copies: Option<NonZeroU64>,
    /// Give the counts modulo this number.
    pub modulo: Option<NonZeroU64>,
}

/// A [`Summary`] whose numbers may have any size.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// How many positions there are.
    #[serde(serialize_with = "json::integer")]
    pub count: BigUint,
    /// The last Grundy value, if it is known. Copies have none.
    #[serde(serialize_with = "json::optional_text")]
    pub last: Option<Nimber>,
    /// The largest Grundy value, likewise.
    #[serde(serialize_with = "json::optional_text")]
    pub max: Option<Nimber>,
    /// How many positions the player to move loses.
    #[serde(serialize_with = "json::integer")]
    pub losses: BigUint,
    /// [`Basis::Proved`] if the positions were not listed.
    pub basis: Basis,
    /// What `count` and `losses` were reduced by.
    #[serde(skip)]
    pub modulo: Option<NonZeroU64>,
    /// The limit that cut the table short. The numbers are then about the positions before that.
    #[serde(skip)]
    pub stop: Option<Stop>,
}

impl From<Summary> for Count {
    fn from(Summary { count, last, max, losses, stop }: Summary) -> Self {
        let (count, losses) = (count.into(), losses.into());
        Self { count, last, max, losses, basis: Basis::Computed, modulo: None, stop }
    }
}

impl From<Tally> for Count {
    fn from(Tally { count, losses, last, largest, basis, .. }: Tally) -> Self {
        let (last, max) = (last.map(Nimber::from), largest.map(Nimber::from));
        Self { count, last, max, losses, basis, modulo: None, stop: None }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let notes = [
            self.modulo.map(|modulus| format!(" (both modulo {modulus})")),
            self.last.as_ref().map(|last| format!(", last value {last}")),
            self.max.as_ref().map(|max| format!(", largest value {max}")),
            (self.basis != Basis::Computed).then(|| format!("; basis: {}", self.basis)),
        ];
        let notes: String = notes.into_iter().flatten().collect();
        writeln!(formatter, "{} positions, {} losses{notes}", self.count, self.losses)
    }
}

/// How many points the ranges hold, or `u64::MAX` if more.
fn points(table: &Table) -> u64 {
    table.sizes().into_iter().fold(1, u64::saturating_mul)
}

impl Solver {
    /// Like [`summary`](Self::summary), but counts by a theorem or a period where the positions are
    /// too many to list. With no theorem, a table that could never be listed is refused, unless a
    /// time limit or a checkpoint gives a use to its beginning.
    ///
    /// ```
    /// use grundy::{Basis, Counting, Solver, Target};
    ///
    /// let mut solver = Solver::default();
    /// let table = solver.table("subtract:1,3,4 1..7*10^17")?;
    /// let count = solver.count(&table, Target::Outcome, Counting::default())?;
    /// assert_eq!((count.losses, count.basis), ((2 * 10u64.pow(17)).into(), Basis::Proved));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn count(
        &mut self,
        table: &Table,
        target: Target,
        Counting { copies, modulo }: Counting,
    ) -> Result<Count, Error> {
        let mut count = match copies.map_or(1, NonZeroU64::get) {
            1 => self.count_positions(table, target)?,
            copies => self.count_copies(table, copies, modulo)?,
        };
        if let Some(modulus) = modulo {
            count.count %= modulus.get();
            count.losses %= modulus.get();
        }
        Ok(Count { modulo, ..count })
    }

    fn count_positions(&mut self, table: &Table, target: Target) -> Result<Count, Error> {
        if points(table) > self.budget().threshold(MOST_JUST_LISTED) {
            let wants_values = target == Target::Grundy && self.has_values(table.game());
            let wanted = if wants_values { Wanted::LastAndLargest } else { Wanted::Nothing };
            let may_list = points(table) <= MOST_EVER_LISTED
                || self.budget().has_deadline()
                || self.settings().checkpoint.is_some();
            match self.tally(table, wanted) {
                Ok(Some(tally)) => return Ok(tally.into()),
                // The list meets the same limit or fault, if that is in its way too.
                _ if may_list => {}
                failed => return Err(failed.err().unwrap_or(HOPELESS.into())),
            }
        }
        Ok(self.summary(table, target)?.into())
    }

    fn count_copies(
        &mut self,
        table: &Table,
        copies: u64,
        modulo: Option<NonZeroU64>,
    ) -> Result<Count, Error> {
        if !self.has_values(table.game()) {
            let game = table.game();
            let reason = format!("copies are counted by Grundy values, and {game} has none here");
            let help = "they need normal play, with no `terminal` and no scores";
            return Err(InputError::new(reason).help(help).into());
        }
        let tally = self.tally(table, Wanted::Spectrum)?;
        let Some(Tally { count, spectrum: Some(spectrum), basis, .. }) = tally else {
            return Err(HOPELESS.into());
        };
        if modulo.is_none() && count.bits().saturating_sub(1).saturating_mul(copies) > MOST_BITS {
            let error = InputError::new("the count would have more than 2^20 bits");
            return Err(error.help("ask for it modulo a number, such as 10^9+7").into());
        }
        let modulus = modulo.map(|modulus| BigInt::from(modulus.get()));
        let (_, count) = convolution::power(&count.into(), copies, modulus.as_ref()).into_parts();
        let losses = convolution::zeros(&spectrum, copies, modulo, self.budget())?;
        Ok(Count { count, last: None, max: None, losses, basis, modulo, stop: None })
    }
}
