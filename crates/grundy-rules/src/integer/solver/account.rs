//! Memory that outlives the budget it was first counted against.

use grundy_core::{Budget, Lease, Stop};

/// The bytes that one structure holds. Each call to the solver may bring another budget, so the
/// whole claim moves to the current one whenever it grows.
#[derive(Default)]
pub struct Account {
    lease: Option<Lease>,
    bytes: usize,
}

impl Account {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn grow(&mut self, bytes: usize, budget: &Budget) -> Result<(), Stop> {
        let lease = self.lease.insert(budget.lease());
        lease.resize(self.bytes)?;
        lease.grow(bytes)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Makes room for `extra` more items.
    #[inline]
    pub fn reserve<T>(
        &mut self,
        items: &mut Vec<T>,
        extra: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if items.capacity() - items.len() < extra {
            let capacity = (items.len() + extra).max(items.capacity() + items.capacity() / 2);
            self.grow((capacity - items.capacity()) * size_of::<T>(), budget)?;
            items.reserve_exact(capacity - items.len());
        }
        Ok(())
    }
}
