//! Collects a position's options without solving them.

use grundy_core::{Budget, Lease};

use super::fuel::Fuel;
use super::host::{Break, Host};
use super::program::Program;

pub struct Listing<'a> {
    pub options: Vec<Vec<Vec<i64>>>,
    program: &'a Program,
    fuel: &'a mut Fuel,
    budget: &'a Budget,
    lease: Lease,
}

impl<'a> Listing<'a> {
    pub fn new(program: &'a Program, fuel: &'a mut Fuel, budget: &'a Budget) -> Self {
        Self { options: Vec::new(), program, fuel, budget, lease: budget.lease() }
    }
}

impl Host for Listing<'_> {
    fn meter(&mut self) -> (&mut Fuel, &Budget) {
        (self.fuel, self.budget)
    }

    fn option(&mut self, coordinates: &[i64]) -> Result<(), Break> {
        let parts = coordinates.chunks_exact(self.program.plan.arity);
        for part in parts.clone() {
            if !self.program.is_legal(part, self.fuel, self.budget)? {
                return Ok(());
            }
        }
        self.lease.grow((parts.len() + 2) * size_of::<Vec<i64>>() + size_of_val(coordinates))?;
        self.options.push(parts.map(<[_]>::to_vec).collect());
        Ok(())
    }
}
