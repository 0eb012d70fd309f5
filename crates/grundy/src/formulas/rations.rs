//! Work is shared out in steps, so that no result depends on the machine or on the time limit.
//!
//! Ten million steps take about a second. A test of a formula always has the same ration. Work that
//! might succeed with more, such as a proof, is tried in rounds of growing rations.

/// How much larger each round's rations are. Much of the work starts afresh in each round.
const GROWTH: u64 = 8;
/// Never reached, but unlike `u64::MAX` it keeps the work on one thread.
pub(super) const ENDLESS: u64 = 1 << 60;

/// One pass over all that is still worth trying.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Round {
    pub number: u32,
    /// Whether some work was left for the next round.
    pub is_short: bool,
}

impl Round {
    pub fn next(self) -> Self {
        Self { number: self.number + 1, is_short: false }
    }

    /// This round's ration for work that has `first` steps in the first.
    pub fn steps(self, first: u64) -> u64 {
        first.saturating_mul(GROWTH.saturating_pow(self.number)).min(ENDLESS)
    }
}
