//! Cranelift, set up for code that runs in this process.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AbiParam, Function, Signature, StackSlotData, StackSlotKind};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

/// Compiles one function, and gives its address.
pub fn define(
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

pub fn new_module() -> Option<JITModule> {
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

/// For a function that takes and gives 64-bit words.
pub fn signature(convention: CallConv, parameters: usize) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params = vec![AbiParam::new(I64); parameters];
    signature.returns = vec![AbiParam::new(I64)];
    signature
}

pub fn slot_for(words: usize) -> StackSlotData {
    StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * words as u32, 3)
}
