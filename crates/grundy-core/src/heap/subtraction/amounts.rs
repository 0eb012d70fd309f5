//! The amounts that the heaps so far allow.

use std::iter::Peekable;

use super::layers::Layers;
use crate::heap::SubtractionSet;
use crate::heap::held_memory::HeldMemory;
use crate::heap::subtraction_set::Amounts;
use crate::{Budget, Stop};

pub(super) struct AmountList {
    /// Ascending.
    pub listed: Vec<usize>,
    pub layers: Layers,
    later: Peekable<Amounts>,
    memory: HeldMemory,
}

impl AmountList {
    pub fn new(set: &SubtractionSet) -> Self {
        let later = set.amounts().peekable();
        Self { listed: Vec::new(), layers: Layers::new(), later, memory: HeldMemory::default() }
    }

    #[inline]
    pub fn extend_below(&mut self, end: usize, budget: &Budget) -> Result<(), Stop> {
        while let Some(&amount) = self.later.peek().filter(|&&amount| amount < end as u64) {
            if self.listed.len().is_power_of_two() {
                self.memory.resize(4 * size_of_val(&self.listed[..]), budget)?;
            }
            self.listed.push(amount as usize);
            self.layers.add(amount as usize);
            self.later.next();
        }
        Ok(())
    }
}
