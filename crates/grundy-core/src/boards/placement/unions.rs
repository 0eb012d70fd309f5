//! The union of some sets, one for each cell of a position, by a look-up for every eight cells.

use crate::boards::cells::Mask;

pub(super) struct Unions<T>(Vec<[T; 256]>);

impl<T: Mask> Unions<T> {
    /// `sets` has the set of each cell.
    pub fn new(sets: &[T]) -> Self {
        let table = |eight: &[T]| {
            let mut table = [T::EMPTY; 256];
            for byte in 1..256usize {
                let set = eight.get(byte.trailing_zeros() as usize).copied().unwrap_or(T::EMPTY);
                table[byte] = table[byte & (byte - 1)] | set;
            }
            table
        };
        Self(sets.chunks(8).map(table).collect())
    }

    /// Cells beyond those that have a set count for nothing.
    #[inline(always)]
    pub fn of<M: Mask>(&self, mut cells: M) -> T {
        let mut union = T::EMPTY;
        for table in &self.0 {
            union = union | table[usize::from(cells.first_byte())];
            cells = cells >> 8;
        }
        union
    }
}
