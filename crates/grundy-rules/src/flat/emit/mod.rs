//! Turns a function's steps into Cranelift's IR.
//!
//! Each step has a quick way in machine instructions, under guards. If a guard fails, a routine
//! does the whole step instead, from a cold block.

mod arithmetic;
mod conditions;
mod loops;
mod machine;
mod sequences;

use std::collections::BTreeSet;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder, JumpTableData, SigRef, StackSlot, Value};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use hashbrown::HashMap;

use super::facts;
use super::library::operations;
use super::liveness::live_registers;
use super::program::{Program, Signature};
use super::runtime::{FRAME_SLOTS, RESUME_POINT, Runtime};
use super::step::{Action, Fact, Input, Step};
use super::word::Word;
use crate::compile::Register;
use crate::jit::{signature, slot_for};

/// A word in the code that is being written.
#[derive(Clone, Copy)]
struct Held {
    value: Value,
    fact: Fact,
}

struct Emitter<'a> {
    code: FunctionBuilder<'a>,
    /// The start of memory.
    constants: &'a [Word],
    runtime: Value,
    base: Value,
    /// The arguments, or a generator's frame.
    words: Value,
    registers: Vec<Variable>,
    /// Where words are left for a callee.
    outbox: StackSlot,
    function_signature: SigRef,
    routine_signature: SigRef,
    /// The start of each step that is jumped to.
    landings: HashMap<usize, Block>,
    /// Where the current step bails, and where it goes if a guard fails. Each is made on demand.
    bail: Option<Block>,
    detour: Option<Block>,
    /// Takes the place of the bail, as [`Runtime::bailed_at`] has it.
    bail_out: Block,
}

pub fn function(
    program: &Program,
    number: usize,
    steps: &[Step],
    isa: &dyn TargetIsa,
    function: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) {
    let convention = isa.default_call_conv();
    function.signature = signature(convention, 3);
    let mut code = FunctionBuilder::new(function, scratch);
    let (entry, own) = (code.create_block(), &program.signatures[number]);
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    let [runtime, closure, words] = std::array::from_fn(|index| code.block_params(entry)[index]);
    let most_inputs = steps.iter().map(|step| step.inputs.len()).max().unwrap_or(0);
    let mut emitter = Emitter {
        constants: &program.constants,
        runtime,
        base: code.ins().load(I64, machine::TRUSTED, runtime, offset_of!(Runtime, base) as i32),
        words,
        registers: (0..own.registers).map(|_| code.declare_var(I64)).collect(),
        outbox: code.create_sized_stack_slot(slot_for(most_inputs.max(1))),
        function_signature: code.import_signature(signature(convention, 3)),
        routine_signature: code.import_signature(signature(convention, 4)),
        landings: steps.iter().filter_map(|it| Some((it.target?, code.create_block()))).collect(),
        bail: None,
        detour: None,
        bail_out: code.create_block(),
        code,
    };
    emitter.body(number, own, closure, steps);
    emitter.code.seal_all_blocks();
    emitter.code.finalize(isa.frontend_config());
}

impl Emitter<'_> {
    fn body(&mut self, number: usize, own: &Signature, closure: Value, steps: &[Step]) {
        let place = self.code.append_block_param(self.bail_out, I64);
        let live = if own.is_generator { live_registers(steps) } else { Vec::new() };
        let yields = steps.iter().filter(|step| matches!(step.action, Action::Yield));
        let resumptions: Vec<_> = yields.map(|_| self.code.create_block()).collect();
        self.check_stack();
        if own.is_generator {
            self.go_to_resumption(&resumptions);
        }
        self.read_arguments(own, closure);
        let (mut resumptions, mut bails) = (resumptions.into_iter().zip(1..), Vec::new());
        let mut is_open = true;
        for (index, step) in steps.iter().enumerate() {
            match self.landings.get(&index) {
                Some(&landing) if is_open => self.enter(landing),
                Some(&landing) => self.code.switch_to_block(landing),
                None if is_open => {}
                None => continue,
            }
            let inputs: Vec<_> = step.inputs.iter().map(|&input| self.read(input)).collect();
            match step.action {
                Action::Yield if let Some((resumption, point)) = resumptions.next() => {
                    self.suspend(inputs[0].value, point, resumption, &live[index + 1]);
                }
                _ => self.step(index, step, &inputs),
            }
            is_open = step.goes_on();
            bails.extend(self.bail.take().map(|block| (block, Runtime::place(number, index))));
        }
        for (block, place) in bails {
            self.code.set_cold_block(block);
            self.code.switch_to_block(block);
            let place = self.number(place as i64);
            self.code.ins().jump(self.bail_out, &[place.into()]);
        }
        self.write_bail_out(place);
    }

    /// The innermost place is the one that is kept.
    fn write_bail_out(&mut self, place: Value) {
        self.code.set_cold_block(self.bail_out);
        self.code.switch_to_block(self.bail_out);
        let earlier = self.field(offset_of!(Runtime, bailed_at));
        let place = self.code.ins().select(earlier, earlier, place);
        self.set_field(offset_of!(Runtime, bailed_at), place);
        let bailed = self.word(Word::BAILED);
        self.code.ins().return_(&[bailed]);
    }

    fn check_stack(&mut self) {
        let here = self.code.ins().stack_addr(I64, self.outbox, 0);
        let floor = self.field(offset_of!(Runtime, stack_floor));
        let has_room = self.code.ins().icmp(IntCC::UnsignedGreaterThan, here, floor);
        self.bail_unless(has_room);
        self.burn(2);
    }

    /// Goes on with the start of the function. A generator that is already running has no point
    /// to go on from, and bails.
    fn go_to_resumption(&mut self, resumptions: &[Block]) {
        let (point, running) = (self.load(self.words, RESUME_POINT), self.number(-1));
        self.store(running, self.words, RESUME_POINT);
        let (start, bail) = (self.code.create_block(), self.bail_block());
        let pool = &mut self.code.func.dfg.value_lists;
        let mut call = |&block| ir::BlockCall::new(block, [], pool);
        let (default, calls) =
            (call(&bail), [start].iter().chain(resumptions).map(call).collect::<Vec<_>>());
        let table = self.code.create_jump_table(JumpTableData::new(default, &calls));
        let point = self.code.ins().ireduce(I32, point);
        self.code.ins().br_table(point, table);
        self.code.switch_to_block(start);
    }

    fn read_arguments(&mut self, own: &Signature, closure: Value) {
        let first = if own.is_generator { FRAME_SLOTS } else { 0 };
        let cells = self.address(closure);
        for register in 0..own.registers {
            let value = match register.checked_sub(own.first_cell) {
                Some(cell) if cell < own.cells => self.load(cells, cell),
                _ if register < own.arguments() => self.load(self.words, first + register),
                _ => self.word(Word::UNBOUND),
            };
            self.write(register as Register, value);
        }
    }

    fn suspend(&mut self, item: Value, point: i64, resumption: Block, live: &BTreeSet<Register>) {
        for &register in live {
            let value = self.read(register.into()).value;
            self.store(value, self.words, FRAME_SLOTS + register as usize);
        }
        let point = self.number(point);
        self.store(point, self.words, RESUME_POINT);
        self.code.ins().return_(&[item]);
        self.code.switch_to_block(resumption);
        for &register in live {
            let value = self.load(self.words, FRAME_SLOTS + register as usize);
            self.write(register, value);
        }
    }

    fn read(&mut self, Input { register, fact }: Input) -> Held {
        let value = match (fact, register) {
            (Fact::Is(word), _) => self.word(word),
            (_, Some(register)) => self.code.use_var(self.registers[register as usize]),
            (_, None) => unreachable!("an input without a register is a constant"),
        };
        Held { value, fact }
    }

    fn write(&mut self, register: Register, value: Value) {
        self.code.def_var(self.registers[register as usize], value);
    }

    fn step(&mut self, index: usize, step: &Step, inputs: &[Held]) {
        let result = facts::results(step).first().copied().unwrap_or(Fact::Any);
        let value = match step.action {
            Action::Copy => inputs[0].value,
            Action::Check => return self.check_bound(inputs[0]),
            Action::Store { header, room } => {
                let values: Vec<_> = inputs.iter().map(|input| input.value).collect();
                self.allocate(header, room, &values)
            }
            Action::LoadCell => {
                let cell = self.address(inputs[0].value);
                let value = self.load(cell, 0);
                self.check_bound(Held { value, fact: Fact::Any });
                value
            }
            Action::StoreCell => self.quickly(&operations::STORE_CELL, inputs, result, |this| {
                let cell = this.changeable(inputs[0].value);
                this.store(inputs[1].value, cell, 0);
                Some(inputs[1].value)
            }),
            Action::Binary { .. } if let Fact::Is(word) = result => self.word(word),
            Action::Binary { operator, routine, .. } => {
                self.quickly(routine, inputs, result, |this| {
                    this.binary(operator, inputs[0], inputs[1])
                })
            }
            Action::Bit => self
                .quickly(&operations::BIT, inputs, result, |this| this.bit(inputs[0], inputs[1])),
            Action::Test { comparison, when } => match step.target {
                Some(target) => {
                    return self.jump_if(comparison, when, inputs, self.landings[&target]);
                }
                None => self.truth_of(comparison, when, inputs),
            },
            Action::Jump => return self.jump(index, step),
            Action::StartLoop { is_numbered } => {
                return self.start_loop(step, inputs[0], is_numbered);
            }
            Action::Advance { is_numbered } => {
                return self.advance(index, step, inputs, is_numbered);
            }
            Action::Item => {
                self.quickly(&operations::ITEM, inputs, result, |this| this.item(inputs))
            }
            Action::SetItem => {
                self.quickly(&operations::SET_ITEM, inputs, result, |this| this.set_item(inputs))
            }
            Action::Slice => {
                self.quickly(&operations::SLICE, inputs, result, |this| this.slice(inputs))
            }
            Action::Unpack(routine) => return self.unpack(routine, inputs, &step.outputs),
            Action::Append(routine) => {
                self.quickly(routine, inputs, result, |this| this.append(inputs))
            }
            Action::Length(routine) => self.quickly(routine, inputs, result, |this| {
                this.items(inputs[0]).map(|items| this.length(items))
            }),
            Action::Range(routine) => {
                self.quickly(routine, inputs, result, |this| this.range(inputs))
            }
            Action::Run(routine) => self.run(routine, inputs, result),
            Action::Call(function) => self.call(function, inputs[0].value, &inputs[1..]),
            Action::Return => {
                self.code.ins().return_(&[inputs[0].value]);
                return;
            }
            Action::Bail | Action::Site(_) | Action::Attribute(_) | Action::Yield => {
                let bail = self.bail_block();
                self.code.ins().jump(bail, &[]);
                return;
            }
        };
        step.outputs.iter().for_each(|&output| self.write(output, value));
    }

    fn check_bound(&mut self, held: Held) {
        if held.fact.may_be(&[Word::UNBOUND.tag()]) {
            let is_bound = self.compare(IntCC::NotEqual, held.value, Word::UNBOUND.0 as i64);
            self.bail_unless(is_bound);
        }
    }
}
