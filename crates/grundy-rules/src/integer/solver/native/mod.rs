//! Compiles a plan to machine code with Cranelift.

mod arithmetic;
mod boundary;
mod translate;

use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_frontend::FunctionBuilderContext;

pub use self::boundary::Native;
use super::Goal;
use super::fuel::TANK;
use super::plan::{Op, Plan, walk};
use crate::jit::{define, new_module};

/// Plans up to this size compile in a few milliseconds.
const SMALL_PLAN: u64 = 500;

/// Compiling cannot be interrupted, so plans above this size stay in the evaluator.
const LARGEST_PLAN: u64 = 30_000;

/// The fuel to burn in the evaluator first, so that a large plan gives its first answers at once.
/// `None` if the plan is never to be compiled.
pub fn delay(plan: &Plan) -> Option<u64> {
    let mut size = 0;
    for ops in plan.functions.iter().flatten() {
        walk(ops, &mut |op| {
            size += if let Op::Yield(all) = op { 4 + 2 * all.len() as u64 } else { 1 }
        });
    }
    (size <= LARGEST_PLAN).then_some(if size <= SMALL_PLAN { 0 } else { 2 * TANK as u64 })
}

impl Native {
    /// `None` if Cranelift cannot serve this machine.
    pub fn compile(plan: &Plan, goal: Goal) -> Option<Self> {
        let attempt = || {
            let mut native = Self::new(new_module()?, plan);
            let scratch = &mut FunctionBuilderContext::new();
            let relay =
                define(native.module(), |isa, function| translate::relay(isa, function, scratch))?;
            for (index, ops) in plan.functions.iter().enumerate() {
                let Some(ops) = ops else { continue };
                let address = define(native.module(), |isa, function| {
                    translate::function(plan, goal, ops, relay, isa, function, scratch);
                })?;
                native.set_entry(index, address);
            }
            Some(native)
        };
        catch_unwind(AssertUnwindSafe(attempt)).ok().flatten()
    }
}
