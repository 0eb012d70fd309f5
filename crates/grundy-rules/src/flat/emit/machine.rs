//! The small pieces of code from which steps are made: words, memory, guards and calls.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};

use super::{Emitter, Held};
use crate::flat::boundary;
use crate::flat::library::Routine;
use crate::flat::runtime::Runtime;
use crate::flat::step::Fact;
use crate::flat::word::{Word, tag};

pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

impl Emitter<'_> {
    pub fn number(&mut self, number: i64) -> Value {
        self.code.ins().iconst(I64, number)
    }

    pub fn word(&mut self, word: Word) -> Value {
        self.number(word.0 as i64)
    }

    pub fn compare(&mut self, condition: IntCC, value: Value, number: i64) -> Value {
        let number = self.number(number);
        self.code.ins().icmp(condition, value, number)
    }

    pub fn plus(&mut self, value: Value, number: i64) -> Value {
        let number = self.number(number);
        self.code.ins().iadd(value, number)
    }

    pub fn masked(&mut self, value: Value, mask: i64) -> Value {
        let mask = self.number(mask);
        self.code.ins().band(value, mask)
    }

    pub fn load(&mut self, address: Value, index: usize) -> Value {
        self.code.ins().load(I64, TRUSTED, address, 8 * index as i32)
    }

    pub fn store(&mut self, value: Value, address: Value, index: usize) {
        self.code.ins().store(TRUSTED, value, address, 8 * index as i32);
    }

    /// A field of the runtime.
    pub fn field(&mut self, offset: usize) -> Value {
        self.load(self.runtime, offset / 8)
    }

    pub fn set_field(&mut self, offset: usize, value: Value) {
        self.store(value, self.runtime, offset / 8);
    }

    pub fn offset(&mut self, object: Value) -> Value {
        self.code.ins().ushr_imm_u(object, 32)
    }

    pub fn address(&mut self, object: Value) -> Value {
        let offset = self.offset(object);
        self.address_at(offset)
    }

    pub fn address_at(&mut self, offset: Value) -> Value {
        let bytes = self.code.ins().ishl_imm_u(offset, 3);
        self.code.ins().iadd(self.base, bytes)
    }

    /// The address of an object that rules are about to change.
    pub fn changeable(&mut self, object: Value) -> Value {
        let (offset, floor) = (self.offset(object), self.field(offset_of!(Runtime, floor)));
        let is_scratch = self.code.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, floor);
        self.guard(is_scratch);
        self.address_at(offset)
    }

    /// As an integer's word. No tag has its top bit set, so that bit becomes the 0 of an integer.
    pub fn length(&mut self, object: Value) -> Value {
        let low = self.code.ins().ireduce(I32, object);
        let doubled = self.code.ins().ushr_imm_u(low, 7);
        self.code.ins().uextend(I64, doubled)
    }

    pub fn has_tag(&mut self, value: Value, tag: u8) -> Value {
        if tag == tag::INT {
            let bit = self.masked(value, 1);
            return self.compare(IntCC::Equal, bit, 0);
        }
        let (byte, tag) =
            (self.code.ins().ireduce(I8, value), self.code.ins().iconst(I8, i64::from(tag)));
        self.code.ins().icmp(IntCC::Equal, byte, tag)
    }

    /// Whether it is a text or a tuple, whose tags differ in one bit.
    pub fn is_fixed_sequence(&mut self, value: Value) -> Value {
        let either = self.masked(value, i64::from(!(tag::TEXT ^ tag::TUPLE)));
        self.compare(IntCC::Equal, either, tag::TEXT.into())
    }

    pub fn allocate(&mut self, header: Word, room: usize, words: &[Value]) -> Value {
        let (offset, limit) =
            (self.field(offset_of!(Runtime, top)), self.field(offset_of!(Runtime, limit)));
        let top = self.plus(offset, room as i64);
        let fits = self.code.ins().icmp(IntCC::UnsignedLessThanOrEqual, top, limit);
        self.bail_unless(fits);
        self.set_field(offset_of!(Runtime, top), top);
        let address = self.address_at(offset);
        words.iter().enumerate().for_each(|(index, &word)| self.store(word, address, index));
        let high = self.code.ins().ishl_imm_u(offset, 32);
        self.plus(high, header.0 as i64)
    }

    pub fn burn(&mut self, fuel: usize) {
        let before = self.field(offset_of!(Runtime, fuel));
        let left = self.plus(before, -(fuel as i64));
        self.set_field(offset_of!(Runtime, fuel), left);
        let has_fuel = self.compare(IntCC::SignedGreaterThanOrEqual, left, 0);
        self.bail_unless(has_fuel);
    }

    pub fn enter(&mut self, block: Block) {
        self.code.ins().jump(block, &[]);
        self.code.switch_to_block(block);
    }

    pub fn leave_unless(&mut self, condition: Value, exit: Block) {
        let next = self.code.create_block();
        self.code.ins().brif(condition, next, &[], exit, &[]);
        self.code.switch_to_block(next);
    }

    pub fn leave_if(&mut self, condition: Value, exit: Block) {
        let next = self.code.create_block();
        self.code.ins().brif(condition, exit, &[], next, &[]);
        self.code.switch_to_block(next);
    }

    /// A block that takes one word, which ways that part can end in.
    pub fn meeting(&mut self) -> (Block, Value) {
        let block = self.code.create_block();
        (block, self.code.append_block_param(block, I64))
    }

    /// Ends one way, and goes on in `next`.
    pub fn meet(&mut self, meeting: Block, value: Value, next: Block) {
        self.code.ins().jump(meeting, &[value.into()]);
        self.code.switch_to_block(next);
    }

    pub fn bail_block(&mut self) -> Block {
        *self.bail.get_or_insert_with(|| self.code.create_block())
    }

    pub fn bail_unless(&mut self, condition: Value) {
        let bail = self.bail_block();
        self.leave_unless(condition, bail);
    }

    pub fn detour_block(&mut self) -> Block {
        *self.detour.get_or_insert_with(|| self.code.create_block())
    }

    pub fn guard(&mut self, condition: Value) {
        let detour = self.detour_block();
        self.leave_unless(condition, detour);
    }

    pub fn guard_against(&mut self, condition: Value) {
        let detour = self.detour_block();
        self.leave_if(condition, detour);
    }

    /// `None`, and no code, if the guard would always fail.
    pub fn guard_tag(&mut self, held: Held, tag: u8) -> Option<()> {
        if held.fact.tag().is_none() {
            let fits = self.has_tag(held.value, tag);
            self.guard(fits);
        }
        held.fact.may_be(&[tag]).then_some(())
    }

    /// As [`Self::guard_tag`], with one guard for them all.
    pub fn guard_integers(&mut self, all: &[Held]) -> Option<()> {
        all.iter().all(|held| held.fact.may_be(&[tag::INT])).then_some(())?;
        let unknown = all.iter().filter(|held| held.fact.tag().is_none()).map(|held| held.value);
        let union = unknown.reduce(|union, value| self.code.ins().bor(union, value));
        union.map_or(Some(()), |value| self.guard_tag(Held { value, fact: Fact::Any }, tag::INT))
    }

    /// Writes the quick way, and a call of the routine for where that gives up. It does so by
    /// a guard, or by giving `None`, and must have changed nothing by then.
    pub fn quickly(
        &mut self,
        routine: &'static Routine,
        inputs: &[Held],
        result: Fact,
        quick: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Value {
        match (quick(self), self.detour.take()) {
            (Some(value), None) => value,
            (Some(value), Some(detour)) => {
                let (meeting, either) = self.meeting();
                self.code.set_cold_block(detour);
                self.meet(meeting, value, detour);
                let value = self.run(routine, inputs, result);
                self.meet(meeting, value, meeting);
                either
            }
            (None, detour) => {
                detour.into_iter().for_each(|detour| self.enter(detour));
                self.run(routine, inputs, result)
            }
        }
    }

    /// It bails unless the routine's result has the tag that `result` says.
    pub fn run(&mut self, routine: &'static Routine, inputs: &[Held], result: Fact) -> Value {
        let (words, count) = (self.send(inputs), self.number(inputs.len() as i64));
        let routine = self.number(std::ptr::from_ref(routine).expose_provenance() as i64);
        let callee = self.number((boundary::run as *const ()).expose_provenance() as i64);
        let arguments = [self.runtime, routine, words, count];
        let call = self.code.ins().call_indirect(self.routine_signature, callee, &arguments);
        self.checked(self.code.inst_results(call)[0], result)
    }

    pub fn call(&mut self, function: usize, closure: Value, arguments: &[Held]) -> Value {
        let (words, entries) = (self.send(arguments), self.field(offset_of!(Runtime, entries)));
        let (callee, arguments) = (self.load(entries, function), [self.runtime, closure, words]);
        let call = self.code.ins().call_indirect(self.function_signature, callee, &arguments);
        self.checked(self.code.inst_results(call)[0], Fact::Any)
    }

    fn send(&mut self, words: &[Held]) -> Value {
        for (index, word) in words.iter().enumerate() {
            self.code.ins().stack_store(I64, word.value, self.outbox, 8 * index as i32);
        }
        self.code.ins().stack_addr(I64, self.outbox, 0)
    }

    fn checked(&mut self, result: Value, fact: Fact) -> Value {
        let is_good = match fact.tag() {
            Some(tag) => self.has_tag(result, tag),
            None => self.compare(IntCC::NotEqual, result, Word::BAILED.0 as i64),
        };
        self.bail_unless(is_good);
        result
    }
}
