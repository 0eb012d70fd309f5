//! Compiles a plan to machine code with Cranelift.

mod arithmetic;
mod boundary;
mod translate;

use std::panic::{AssertUnwindSafe, catch_unwind};

use cranelift_codegen::ir::Function;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::isa::TargetIsa;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

pub use self::boundary::Native;
use super::Goal;
use super::fuel::TANK;
use super::plan::{Op, Plan, walk};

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

/// Compiles one function, and gives its address.
fn define(
    module: &mut JITModule,
    write: impl FnOnce(&dyn TargetIsa, &mut Function),
) -> Option<*const u8> {
    let mut context = module.make_context();
    write(module.isa(), &mut context.func);
    let id = module.declare_anonymous_function(&context.func.signature).ok()?;
    module.define_function(id, &mut context).ok()?;
    module.finalize_definitions().ok()?;
    Some(module.get_finalized_function(id))
}

fn new_module() -> Option<JITModule> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", if cfg!(test) { "true" } else { "false" }),
        ("use_colocated_libcalls", "false"),
        ("is_pic", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_type() == I64)
        .then(|| JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))
}
