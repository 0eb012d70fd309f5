//! Proves first-order obligations by whichever means serves.

use grundy_core::Budget;

use crate::document::Proof;
use crate::induction::Obligation;
use crate::{Result, automata, linear};

impl Proof {
    pub fn new(needs: &[&'static str]) -> Self {
        Self { needs: needs.to_vec(), text: String::new(), is_native: false }
    }

    fn add(&mut self, more: Self) {
        self.needs.extend(more.needs);
        self.text += &more.text;
        self.is_native |= more.is_native;
    }

    /// Adds a theorem for each obligation, in a namespace. Linear cases come first, since they are
    /// short and allow parameters.
    pub fn close(
        &mut self,
        namespace: &str,
        obligations: Vec<Obligation>,
        budget: &Budget,
    ) -> Result<()> {
        self.text += &format!("namespace {namespace}\n\n");
        let mut harder = Vec::new();
        for obligation in obligations {
            match linear::close(std::slice::from_ref(&obligation), budget) {
                Ok(proof) => self.add(proof),
                Err(_) => harder.push(obligation),
            }
        }
        if !harder.is_empty() {
            self.add(automata::close(&harder, budget)?);
        }
        self.text += &format!("\nend {namespace}\n\n");
        Ok(())
    }
}
