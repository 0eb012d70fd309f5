//! The rules in runnable form: native code where there is some, and otherwise the evaluator.

use std::cell::RefCell;

use grundy_core::Budget;

use super::evaluate::Evaluator;
use super::fuel::Fuel;
use super::host::{Break, Host, Question};
#[cfg(feature = "native")]
use super::native::Native;
use super::plan::{Function, Plan};

pub struct Program {
    pub plan: Plan,
    /// One set for each function, since `legal` is asked while `moves` is running.
    variables: [RefCell<Vec<i64>>; 3],
    #[cfg(feature = "native")]
    pub native: Option<Native>,
}

impl Program {
    pub fn new(plan: Plan) -> Self {
        Self {
            variables: std::array::from_fn(|_| RefCell::new(vec![0; plan.variables])),
            plan,
            #[cfg(feature = "native")]
            native: None,
        }
    }

    /// Runs a function. One that the rules lack returns 0.
    #[inline]
    pub fn call(
        &self,
        function: Function,
        position: &[i64],
        host: &mut impl Host,
    ) -> Result<i64, Break> {
        let Some(ops) = &self.plan.functions[function as usize] else { return Ok(0) };
        #[cfg(feature = "native")]
        if let Some(native) = &self.native {
            return native.call(function, position, host);
        }
        let variables = &mut self.variables[function as usize].borrow_mut();
        Evaluator { variables, data: &self.plan.data, host }.call(ops, position)
    }

    #[inline]
    pub fn is_legal(&self, point: &[i64], fuel: &mut Fuel, budget: &Budget) -> Result<bool, Break> {
        Ok(!self.plan.has(Function::Legal)
            || self.call(Function::Legal, point, &mut Question(fuel, budget))? != 0)
    }
}
