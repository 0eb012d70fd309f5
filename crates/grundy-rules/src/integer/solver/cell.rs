//! What the table holds for a position.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub u32);

impl Cell {
    /// Zero, so that untouched pages of a box cost nothing.
    pub const UNKNOWN: Self = Self(0);
    /// Waits for the values of its options.
    pub const OPEN: Self = Self(1);
    pub const ILLEGAL: Self = Self(2);

    pub const fn solved(value: u32) -> Self {
        Self(value + 3)
    }

    #[inline]
    pub fn value(self) -> Option<u32> {
        self.0.checked_sub(Self::solved(0).0)
    }
}

/// The values that stand for outcomes, for the player to move.
pub const LOSS: u32 = 0;
pub const WIN: u32 = 1;
