//! The least value missing from a set.

/// A reusable set of small values that gives their minimum excludant.
///
/// ```
/// let mut seen = grundy_core::Mex::default();
/// [0, 1, 3].into_iter().for_each(|value| seen.insert(value));
/// assert_eq!(seen.take(), 2);
/// assert_eq!(seen.take(), 0);
/// ```
#[derive(Clone, Debug)]
pub struct Mex {
    /// A value is present when its stamp is the current round, so emptying the set costs nothing.
    stamps: Vec<u32>,
    round: u32,
    least_missing: u32,
}

impl Default for Mex {
    fn default() -> Self {
        Self { stamps: Vec::new(), round: 1, least_missing: 0 }
    }
}

impl Mex {
    /// Adds a value. Memory grows with the largest one.
    #[inline]
    pub fn insert(&mut self, value: u32) {
        let index = value as usize;
        if index >= self.stamps.len() {
            self.stamps.resize(index + 1, 0);
        }
        self.stamps[index] = self.round;
    }

    /// The least value not inserted so far.
    #[inline]
    pub fn current(&mut self) -> u32 {
        while self.stamps.get(self.least_missing as usize) == Some(&self.round) {
            self.least_missing += 1;
        }
        self.least_missing
    }

    /// The least missing value. Empties the set.
    #[inline]
    pub fn take(&mut self) -> u32 {
        let mex = self.current();
        self.least_missing = 0;
        self.round = self.round.checked_add(1).unwrap_or_else(|| {
            self.stamps.fill(0);
            1
        });
        mex
    }
}
