//! Runs each method, and keeps the shortest formula that fits.

use grundy_core::{Budget, Stop};

use crate::cost::data_bits;
use crate::{Expr, Samples, patterns, structures, synthesis};

/// How hard to look. The work is counted in steps, so the result does not depend on the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// About a tenth of a second.
    Quick,
    /// A few seconds.
    Thorough,
}

/// What a formula may cost even where the data is nearly constant, and so nearly free to list.
const FREE_BITS: f64 = 60.0;

/// The formulas proposed so far.
pub(crate) struct Shortlist<'a> {
    samples: Samples<'a>,
    best: Option<Expr>,
    /// A formula must be shorter than this to be of interest.
    pub limit: f64,
}

impl Shortlist<'_> {
    /// Keeps `formula` if it is the shortest so far that fits every sample, and says whether it did.
    pub fn propose(&mut self, formula: Expr) -> bool {
        let bits = formula.bits();
        let is_best = bits < self.limit
            && formula.is_safe_from_overflow(self.samples.signature)
            && formula.first_miss(self.samples.rows).is_none();
        if is_best {
            (self.best, self.limit) = (Some(formula), bits);
        }
        is_best
    }

    pub fn has_formula(&self) -> bool {
        self.best.is_some()
    }
}

/// The shortest formula found that gives every sample's value. When the time is up, the best so far.
pub fn fit(samples: Samples, depth: Depth, budget: &Budget) -> Result<Option<Expr>, Stop> {
    // The list of rare values in a long run of one value is as long as the data, and still useful.
    let mut shortlist = Shortlist {
        samples,
        best: None,
        limit: FREE_BITS + data_bits(samples.rows).max(samples.rows.len() as f64 / 2.0) / 2.0,
    };
    let searched = if samples.signature.structure().is_some() {
        structures::search(samples, depth, budget, &mut shortlist)
    } else {
        patterns::search(samples, depth, budget, &mut shortlist)
            .and_then(|()| synthesis::search(samples, depth, budget, &mut shortlist))
    };
    match searched {
        Err(Stop::Time | Stop::Memory) | Ok(()) => Ok(shortlist.best),
        Err(stop) => Err(stop),
    }
}
