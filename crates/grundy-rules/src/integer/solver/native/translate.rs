//! Turns a function of the plan into Cranelift's IR.
//!
//! A yield whose components are solved and inside the box is a bounds check, a load and a stamp.
//! Anything else goes to the host, from a cold block.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, Block, InstBuilder, MemFlagsData, Signature, StackSlot, Value};
use cranelift_codegen::isa::{CallConv, TargetIsa};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use hashbrown::HashMap;

use super::boundary::{self, BAILED, DONE, Frame, HALTED};
use crate::integer::solver::Goal;
use crate::integer::solver::cell::{Cell, WIN};
use crate::integer::solver::dense::Axis;
use crate::integer::solver::plan::{For, Function, Op, Plan, RunPlan, Runs, walk};
use crate::integer::{Label, Operand, Var};
use crate::jit::{signature, slot_for};

/// How many iterations of a loop are paid for at once.
const CHUNK: i64 = 1024;

const TRUSTED: MemFlagsData = MemFlagsData::trusted();

pub struct Translator<'a> {
    pub code: FunctionBuilder<'a>,
    plan: &'a Plan,
    goal: Goal,
    convention: CallConv,
    relay: *const u8,
    /// How many loops enclose the code being written.
    depth: usize,
    window: StackSlot,
    variables: HashMap<Var, Variable>,
    /// The window, while it is in registers.
    loaded: Vec<Value>,
    /// Where integers are left for a callback.
    outbox: StackSlot,
    labels: Vec<(Label, Block)>,
    bail: Block,
    halt: Block,
}

/// The words of the window, which is filled on entry and lies on the stack. Only an innermost loop
/// loads it into registers: values that live through the whole function would be spilt there.
const FRAME: usize = 0;
const OUTBOX: usize = 1;
/// Where the cell of the point 0 would be. It may lie far outside the box, or wrap.
const ORIGIN: usize = 2;
const STAMPS: usize = 3;
const ROUND: usize = 4;
/// From here, the low end, extent and stride of each axis.
const AXES: usize = 5;

pub fn function(
    plan: &Plan,
    goal: Goal,
    ops: &[Op],
    relay: *const u8,
    isa: &dyn TargetIsa,
    function: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) {
    let convention = isa.default_call_conv();
    function.signature = signature(convention, 2);
    let mut code = FunctionBuilder::new(function, scratch);
    let [entry, bail, halt] = [(); 3].map(|()| code.create_block());
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    let (frame, position) = (code.block_params(entry)[0], code.block_params(entry)[1]);

    let mut largest_message = 2 * plan.arity;
    walk(ops, &mut |op| {
        if let Op::Yield(coordinates) = op {
            largest_message = largest_message.max(coordinates.len());
        }
    });
    let outbox = code.create_sized_stack_slot(slot_for(largest_message));
    let outbox_address = code.ins().stack_addr(I64, outbox, 0);

    let mut load = |from, offset: usize| code.ins().load(I64, TRUSTED, from, offset as i32);
    let coordinates: Vec<Value> = (0..plan.arity).map(|axis| load(position, 8 * axis)).collect();
    let axes = load(frame, offset_of!(Frame, axes));
    let fields = [offset_of!(Axis, low), offset_of!(Axis, extent), offset_of!(Axis, stride)];
    let mut words = vec![
        frame,
        outbox_address,
        load(frame, offset_of!(Frame, cells)),
        load(frame, offset_of!(Frame, stamps)),
        load(frame, offset_of!(Frame, round)),
    ];
    for axis in 0..plan.arity {
        words.extend(fields.map(|field| load(axes, axis * size_of::<Axis>() + field)));
    }
    for axis in 0..plan.arity {
        let cells = code.ins().imul(words[AXES + 3 * axis], words[AXES + 3 * axis + 2]);
        let bytes = code.ins().ishl_imm_u(cells, 2);
        words[ORIGIN] = code.ins().isub(words[ORIGIN], bytes);
    }
    let window = code.create_sized_stack_slot(slot_for(words.len()));
    for (index, word) in words.into_iter().enumerate() {
        code.ins().stack_store(I64, word, window, 8 * index as i32);
    }

    let (variables, labels) = Default::default();
    let mut translator = Translator {
        code,
        plan,
        goal,
        convention,
        relay,
        depth: 0,
        window,
        loaded: Vec::new(),
        outbox,
        variables,
        labels,
        bail,
        halt,
    };
    for (axis, coordinate) in coordinates.into_iter().enumerate() {
        translator.write(Var(axis), coordinate);
    }
    translator.block(ops);
    translator.finish(DONE);
    for (block, status) in [(bail, BAILED), (halt, HALTED)] {
        translator.code.set_cold_block(block);
        translator.code.switch_to_block(block);
        translator.finish(status);
    }
    translator.code.seal_all_blocks();
    translator.code.finalize(isa.frontend_config());
}

/// Writes the function through which loops reach the host. It saves every register, so a loop need
/// not keep its values on the stack for the sake of a call that it rarely makes.
///
/// It takes the frame, a callback and two arguments for it, and leaves the status in the frame.
pub fn relay(
    isa: &dyn TargetIsa,
    function: &mut ir::Function,
    scratch: &mut FunctionBuilderContext,
) {
    function.signature = relay_signature();
    let mut code = FunctionBuilder::new(function, scratch);
    let entry = code.create_block();
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    let [frame, callee, a, b] = std::array::from_fn(|index| code.block_params(entry)[index]);
    let signature = code.import_signature(signature(isa.default_call_conv(), 3));
    let call = code.ins().call_indirect(signature, callee, &[frame, a, b]);
    let status = code.inst_results(call)[0];
    code.ins().store(TRUSTED, status, frame, offset_of!(Frame, status) as i32);
    code.ins().return_(&[]);
    code.seal_all_blocks();
    code.finalize(isa.frontend_config());
}

fn relay_signature() -> Signature {
    Signature { returns: Vec::new(), ..signature(CallConv::PreserveAll, 4) }
}

impl Translator<'_> {
    fn block(&mut self, ops: &[Op]) {
        ops.iter().for_each(|op| self.op(op));
    }

    fn loop_body(&mut self, ops: &[Op]) {
        self.depth += 1;
        self.block(ops);
        self.depth -= 1;
    }

    fn op(&mut self, op: &Op) {
        match *op {
            Op::Copy(to, a) => {
                let value = self.read(a);
                self.write(to, value);
            }
            Op::Unary(to, op, a) => {
                let a = self.read(a);
                let value = self.unary(op, a);
                self.write(to, value);
            }
            Op::Binary(to, op, a, b) => {
                let value = self.binary(op, a, b);
                self.write(to, value);
            }
            Op::Load(to, index) => {
                let index = self.read(index);
                let length = self.plan.data.len() as i64;
                let outside = self.compare(IntCC::UnsignedGreaterThanOrEqual, index, length);
                self.bail_if(outside);
                let data = self.load_field(offset_of!(Frame, data));
                let address = self.element(data, index, 3);
                let value = self.code.ins().load(I64, TRUSTED, address, 0);
                self.write(to, value);
            }
            Op::If(test, ref then, ref otherwise) => {
                let (test, [other, after]) = (self.read(test), self.new_blocks());
                self.leave_unless(test, other);
                self.block(then);
                self.jump_then_write(after, other);
                self.block(otherwise);
                self.enter(after);
            }
            Op::Labelled(label, ref body) => {
                let [after] = self.new_blocks();
                self.labels.push((label, after));
                self.block(body);
                self.labels.pop();
                self.enter(after);
            }
            Op::Exit(label) => {
                let enclosing = self.labels.iter().rfind(|(known, _)| *known == label);
                self.leave(enclosing.map_or(self.bail, |&(_, after)| after));
            }
            Op::Loop(ref body) => {
                let [again] = self.new_blocks();
                self.enter(again);
                let one = self.number(1);
                self.burn(one);
                self.loop_body(body);
                self.leave(again);
            }
            Op::For(ref header) => self.count(header),
            Op::Yield(ref coordinates) => self.option(coordinates),
            Op::Return(answer) => {
                let (answer, [unreachable]) = (self.read(answer), self.new_blocks());
                self.store_field(offset_of!(Frame, answer), answer);
                self.finish(DONE);
                self.code.switch_to_block(unreachable);
            }
            Op::Bail => self.leave(self.bail),
            Op::Runs(ref runs, ref as_written) => self.runs(runs, as_written),
        }
    }

    /// A `for` loop, in chunks whose fuel is paid in advance.
    fn count(&mut self, header: &For) {
        let (start, end) = (self.read(header.start), self.read(header.end));
        let [next_chunk, body, after] = self.new_blocks();
        let (from, to) = if header.stride > 0 { (start, end) } else { (end, start) };
        let runs = self.code.ins().icmp(IntCC::SignedLessThan, from, to);
        self.leave_unless(runs, after);
        let mut trips = self.code.ins().isub(to, from);
        if header.stride.unsigned_abs() > 1 {
            let (span, size) =
                (self.code.ins().iadd_imm_s(trips, -1), self.number(header.stride.wrapping_abs()));
            let gaps = self.code.ins().udiv(span, size);
            trips = self.code.ins().iadd_imm_s(gaps, 1);
        }
        let remaining = self.code.declare_var(I64);
        self.code.def_var(remaining, trips);
        self.write(header.counter, start);

        self.enter(next_chunk);
        // Paying ahead for iterations that are never run would make a finite loop look endless.
        let most = self.number(if may_leave(&header.body) { 1 } else { CHUNK });
        let trips = self.code.use_var(remaining);
        let chunk = self.code.ins().umin(trips, most);
        let left = self.code.ins().isub(trips, chunk);
        self.code.def_var(remaining, left);
        self.burn(chunk);
        // This may wrap, but the counter then wraps to it in the same number of steps.
        let distance = self.code.ins().imul_imm_s(chunk, header.stride);
        let counter = self.read(Operand::Var(header.counter));
        let stop = self.code.ins().iadd(counter, distance);

        if is_innermost(&header.body) {
            self.loaded =
                (0..AXES + 3 * self.plan.arity).map(|word| self.load_word(word)).collect();
        }
        self.enter(body);
        let counter = self.read(Operand::Var(header.counter));
        self.loop_body(&header.body);
        self.loaded.clear();
        let next = self.code.ins().iadd_imm_s(counter, header.stride);
        self.write(header.counter, next);
        let goes_on = self.code.ins().icmp(IntCC::NotEqual, next, stop);
        self.leave_if(goes_on, body);
        self.code.ins().brif(left, next_chunk, &[], after, &[]);
        self.code.switch_to_block(after);
    }

    fn burn(&mut self, iterations: Value) {
        let fuel = self.load_field(offset_of!(Frame, fuel));
        let fuel = self.code.ins().isub(fuel, iterations);
        self.store_field(offset_of!(Frame, fuel), fuel);
        let (is_empty, [refill, after]) =
            (self.compare(IntCC::SignedLessThan, fuel, 0), self.new_blocks());
        self.code.ins().brif(is_empty, refill, &[], after, &[]);
        self.write_cold(refill);
        let unused = self.number(0);
        self.ask_host_rarely(boundary::refill as *const (), [unused; 2], after);
        self.code.switch_to_block(after);
    }

    fn option(&mut self, coordinates: &[Operand]) {
        let coordinates: Vec<Value> = coordinates.iter().map(|&x| self.read(x)).collect();
        let [slow, after] = self.new_blocks();
        if coordinates.len() == self.plan.arity {
            self.note_single(&coordinates, slow, after);
        } else if self.goal == Goal::Grundy && !coordinates.is_empty() {
            let mut sum = self.number(0);
            for part in coordinates.chunks(self.plan.arity) {
                let cell = self.cell(part, slow);
                let value = self.code.ins().iadd_imm_s(cell, -i64::from(Cell::solved(0).0));
                let is_unsolved = self.compare(IntCC::SignedLessThan, value, 0);
                self.leave_if(is_unsolved, slow);
                sum = self.code.ins().bxor(sum, value);
            }
            self.stamp(sum, 0);
            self.code.ins().jump(after, &[]);
        } else {
            self.code.ins().jump(slow, &[]);
        }
        self.write_cold(slow);
        let arguments = [self.on_stack(&coordinates), self.number(coordinates.len() as i64)];
        if self.depth > 0 {
            self.ask_host_rarely(boundary::option as *const (), arguments, after);
        } else {
            self.ask_host(boundary::option as *const (), &arguments, after);
        }
        self.code.switch_to_block(after);
    }

    fn note_single(&mut self, point: &[Value], slow: Block, after: Block) {
        let cell = self.cell(point, slow);
        // A winning move ends the expansion, which is for the host to do.
        let least = Cell::solved(if self.goal == Goal::Grundy { 0 } else { WIN });
        let is_special = self.compare(IntCC::UnsignedLessThan, cell, least.0.into());
        let has_legal = self.plan.has(Function::Legal);
        let special = if has_legal { self.code.create_block() } else { slow };
        self.leave_if(is_special, special);
        self.stamp(cell, Cell::solved(0).0 as i32);
        self.code.ins().jump(after, &[]);
        if has_legal {
            self.write_cold(special);
            let is_illegal = self.compare(IntCC::Equal, cell, Cell::ILLEGAL.0.into());
            self.code.ins().brif(is_illegal, after, &[], slow, &[]);
        }
    }

    fn cell(&mut self, point: &[Value], outside: Block) -> Value {
        let mut index = self.number(0);
        for (axis, &coordinate) in point.iter().enumerate() {
            let low = self.window(AXES + 3 * axis);
            let offset = self.code.ins().isub(coordinate, low);
            let extent = self.window(AXES + 3 * axis + 1);
            let is_inside = self.code.ins().icmp(IntCC::UnsignedLessThan, offset, extent);
            self.leave_unless(is_inside, outside);
            let mut distance = coordinate;
            if axis + 1 < point.len() {
                let stride = self.window(AXES + 3 * axis + 2);
                distance = self.code.ins().imul(coordinate, stride);
            }
            index = self.code.ins().iadd(index, distance);
        }
        let origin = self.window(ORIGIN);
        let address = self.element(origin, index, 2);
        self.code.ins().uload32(TRUSTED, address, 0)
    }

    fn window(&mut self, word: usize) -> Value {
        self.loaded.get(word).copied().unwrap_or_else(|| self.load_word(word))
    }

    fn load_field(&mut self, offset: usize) -> Value {
        let frame = self.load_word(FRAME);
        self.code.ins().load(I64, TRUSTED, frame, offset as i32)
    }

    fn store_field(&mut self, offset: usize, value: Value) {
        let frame = self.load_word(FRAME);
        self.code.ins().store(TRUSTED, value, frame, offset as i32);
    }

    fn load_word(&mut self, word: usize) -> Value {
        self.code.ins().stack_load(I64, I64, self.window, 8 * word as i32)
    }

    /// Stamps the value `biased - bias`.
    fn stamp(&mut self, biased: Value, bias: i32) {
        let (stamps, round) = (self.window(STAMPS), self.window(ROUND));
        let address = self.element(stamps, biased, 2);
        self.code.ins().istore32(TRUSTED, round, address, -4 * bias);
    }

    fn runs(&mut self, runs: &Runs, as_written: &Op) {
        let [fallback, after] = self.new_blocks();
        let bail = std::mem::replace(&mut self.bail, fallback);
        self.block(&runs.setup);
        self.bail = bail;
        runs.runs.iter().for_each(|run| self.run(run));
        self.block(&runs.after);
        self.jump_then_write(after, fallback);
        self.op(as_written);
        self.enter(after);
    }

    fn run(&mut self, run: &RunPlan) {
        let (count, [after]) = (self.read(run.count), self.new_blocks());
        let has_options = self.compare(IntCC::SignedGreaterThan, count, 0);
        self.leave_unless(has_options, after);
        let direction = run.direction.iter().map(|&step| Operand::Constant(step));
        let line: Vec<Value> =
            run.first.iter().copied().chain(direction).map(|x| self.read(x)).collect();
        let (arity, site) = (self.number(self.plan.arity as i64), self.number(run.site as i64));
        let arguments = [self.on_stack(&line), arity, site, count];
        self.ask_host(boundary::run as *const (), &arguments, after);
        self.code.switch_to_block(after);
    }

    /// Ends the block with a callback.
    fn ask_host(&mut self, address: *const (), arguments: &[Value], after: Block) {
        let frame = self.load_word(FRAME);
        let status = self.call(address, &[&[frame], arguments].concat());
        self.code.ins().brif(status, self.halt, &[], after, &[]);
    }

    /// The same through the [`relay`].
    fn ask_host_rarely(&mut self, address: *const (), [a, b]: [Value; 2], after: Block) {
        let signature = self.code.import_signature(relay_signature());
        let (relay, callee) = (self.number(self.relay as i64), self.number(address as i64));
        let frame = self.load_word(FRAME);
        self.code.ins().call_indirect(signature, relay, &[frame, callee, a, b]);
        let status = self.load_field(offset_of!(Frame, status));
        self.code.ins().brif(status, self.halt, &[], after, &[]);
    }

    pub fn call(&mut self, address: *const (), arguments: &[Value]) -> Value {
        let signature = self.code.import_signature(signature(self.convention, arguments.len()));
        let callee = self.number(address as i64);
        let call = self.code.ins().call_indirect(signature, callee, arguments);
        self.code.inst_results(call)[0]
    }

    /// The address of a copy of the values, good until the next such copy.
    pub fn on_stack(&mut self, values: &[Value]) -> Value {
        for (index, &value) in values.iter().enumerate() {
            self.code.ins().stack_store(I64, value, self.outbox, 8 * index as i32);
        }
        self.load_word(OUTBOX)
    }

    fn element(&mut self, base: Value, index: Value, log_size: i64) -> Value {
        let offset = self.code.ins().ishl_imm_u(index, log_size);
        self.code.ins().iadd(base, offset)
    }

    pub fn number(&mut self, number: i64) -> Value {
        self.code.ins().iconst(I64, number)
    }

    pub fn compare(&mut self, condition: IntCC, value: Value, with: i64) -> Value {
        self.code.ins().icmp_imm_s(condition, value, with)
    }

    pub fn read(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Constant(number) => self.number(number),
            Operand::Var(var) => {
                let variable = self.variable(var);
                self.code.use_var(variable)
            }
        }
    }

    fn write(&mut self, var: Var, value: Value) {
        let variable = self.variable(var);
        self.code.def_var(variable, value);
    }

    fn variable(&mut self, var: Var) -> Variable {
        *self.variables.entry(var).or_insert_with(|| self.code.declare_var(I64))
    }

    fn new_blocks<const N: usize>(&mut self) -> [Block; N] {
        std::array::from_fn(|_| self.code.create_block())
    }

    fn write_cold(&mut self, block: Block) {
        self.code.set_cold_block(block);
        self.code.switch_to_block(block);
    }

    fn jump_then_write(&mut self, target: Block, next: Block) {
        self.code.ins().jump(target, &[]);
        self.code.switch_to_block(next);
    }

    fn enter(&mut self, block: Block) {
        self.jump_then_write(block, block);
    }

    fn leave(&mut self, target: Block) {
        let [unreachable] = self.new_blocks();
        self.jump_then_write(target, unreachable);
    }

    pub fn bail_if(&mut self, test: Value) {
        self.leave_if(test, self.bail);
    }

    fn leave_if(&mut self, test: Value, target: Block) {
        let [next] = self.new_blocks();
        self.code.ins().brif(test, target, &[], next, &[]);
        self.code.seal_block(next);
        self.code.switch_to_block(next);
    }

    fn leave_unless(&mut self, test: Value, target: Block) {
        let [next] = self.new_blocks();
        self.code.ins().brif(test, next, &[], target, &[]);
        self.code.seal_block(next);
        self.code.switch_to_block(next);
    }

    fn finish(&mut self, status: u64) {
        let status = self.number(status as i64);
        self.code.ins().return_(&[status]);
    }
}

/// Whether a loop's body can end the loop early without ending the expansion.
fn may_leave(body: &[Op]) -> bool {
    let (mut inner_labels, mut leaves) = (Vec::new(), false);
    walk(body, &mut |op| match op {
        Op::Labelled(label, _) => inner_labels.push(*label),
        Op::Exit(label) => leaves |= !inner_labels.contains(label),
        Op::Return(_) => leaves = true,
        _ => {}
    });
    leaves
}

fn is_innermost(body: &[Op]) -> bool {
    let mut has_loop = false;
    walk(body, &mut |op| has_loop |= matches!(op, Op::Loop(_) | Op::For(_) | Op::Runs(..)));
    !has_loop
}
