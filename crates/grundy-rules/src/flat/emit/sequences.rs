//! Reading and changing texts, tuples and lists.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{Emitter, Held};
use crate::compile::Register;
use crate::flat::library::Routine;
use crate::flat::step::Fact;
use crate::flat::word::{Word, tag};

impl Emitter<'_> {
    pub fn list_items(&mut self, list: Value) -> Value {
        let address = self.address(list);
        self.load(address, 0)
    }

    /// The text or the tuple itself, or a list's items. It is guarded against anything else.
    pub fn items(&mut self, sequence: Held) -> Option<Value> {
        match sequence.fact.tag() {
            Some(tag::TEXT | tag::TUPLE) => Some(sequence.value),
            Some(tag::LIST) => Some(self.list_items(sequence.value)),
            Some(_) => None,
            None => {
                let ((meeting, items), other) = (self.meeting(), self.code.create_block());
                let is_fixed = self.is_fixed_sequence(sequence.value);
                self.code.ins().brif(is_fixed, meeting, &[sequence.value.into()], other, &[]);
                self.code.switch_to_block(other);
                self.guard_tag(sequence, tag::LIST);
                let of_list = self.list_items(sequence.value);
                self.meet(meeting, of_list, meeting);
                Some(items)
            }
        }
    }

    /// `index` is the word of an integer.
    pub fn item_address(&mut self, items: Value, index: Value) -> Value {
        let (first, bytes) = (self.address(items), self.code.ins().ishl_imm_u(index, 2));
        self.code.ins().iadd(first, bytes)
    }

    /// A negative index counts from the end.
    fn counted_from_start(&mut self, index: Value, length: Value) -> Value {
        let sign = self.code.ins().sshr_imm_u(index, 63);
        let shift = self.code.ins().band(sign, length);
        self.code.ins().iadd(index, shift)
    }

    fn checked_address(&mut self, items: Value, index: Held) -> Option<Value> {
        self.guard_integers(&[index])?;
        let length = self.length(items);
        let index = self.counted_from_start(index.value, length);
        let is_within = self.code.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.guard(is_within);
        Some(self.item_address(items, index))
    }

    /// A sequence and an index.
    pub fn item(&mut self, inputs: &[Held]) -> Option<Value> {
        let items = self.items(inputs[0])?;
        let address = self.checked_address(items, inputs[1])?;
        Some(self.load(address, 0))
    }

    /// A list, an index and a value.
    pub fn set_item(&mut self, inputs: &[Held]) -> Option<Value> {
        self.guard_tag(inputs[0], tag::LIST)?;
        let list = self.changeable(inputs[0].value);
        let items = self.load(list, 0);
        let address = self.checked_address(items, inputs[1])?;
        self.store(inputs[2].value, address, 0);
        Some(inputs[2].value)
    }

    /// A list and an item.
    pub fn append(&mut self, inputs: &[Held]) -> Option<Value> {
        self.guard_tag(inputs[0], tag::LIST)?;
        let list = self.changeable(inputs[0].value);
        let (items, end) = (self.load(list, 0), self.load(list, 1));
        let (start, length) = (self.offset(items), self.length(items));
        let length = self.code.ins().ushr_imm_u(length, 1);
        let place = self.code.ins().iadd(start, length);
        let has_room = self.code.ins().icmp(IntCC::UnsignedLessThan, place, end);
        self.guard(has_room);
        let (address, longer) =
            (self.address_at(place), self.plus(items, Word::new(0, 0, 1).0 as i64));
        self.store(inputs[1].value, address, 0);
        self.store(longer, list, 0);
        Some(self.word(Word::NONE))
    }

    /// A text or a tuple, a start, a stop and a step. The slice shares its memory.
    pub fn slice(&mut self, inputs: &[Held]) -> Option<Value> {
        let &[sequence, start, stop, step] = inputs else { return None };
        (step.fact.is(tag::NONE) && sequence.fact.may_be(&[tag::TEXT, tag::TUPLE])).then_some(())?;
        let bounds: Vec<_> =
            [start, stop].into_iter().filter(|it| !it.fact.is(tag::NONE)).collect();
        self.guard_integers(&bounds)?;
        if sequence.fact.tag().is_none() {
            let is_fixed = self.is_fixed_sequence(sequence.value);
            self.guard(is_fixed);
        }
        let (zero, length) = (self.number(0), self.length(sequence.value));
        let mut clamped = |bound: Held, default, least| {
            if bound.fact.is(tag::NONE) {
                return default;
            }
            let index = self.counted_from_start(bound.value, length);
            let index = self.code.ins().smin(index, length);
            self.code.ins().smax(index, least)
        };
        let start = clamped(start, zero, zero);
        let stop = clamped(stop, length, start);
        let cut = self.code.ins().isub(stop, start);
        let lost = self.code.ins().isub(length, cut);
        // The fields of a word take these halved.
        let (later, shorter) =
            (self.code.ins().ishl_imm_u(start, 31), self.code.ins().ishl_imm_u(lost, 7));
        let moved = self.code.ins().iadd(sequence.value, later);
        let slice = self.code.ins().isub(moved, shorter);
        Some(if sequence.fact.is(tag::TUPLE) { slice } else { self.with_one_word(slice) })
    }

    /// As [`Runtime::text`](crate::flat::runtime::Runtime::text), for a text or a tuple.
    fn with_one_word(&mut self, slice: Value) -> Value {
        let ((meeting, word), single) = (self.meeting(), self.code.create_block());
        let is_single = self.is_character(slice);
        self.code.ins().brif(is_single, single, &[], meeting, &[slice.into()]);
        self.code.switch_to_block(single);
        let address = self.address(slice);
        let character = self.load(address, 0);
        self.meet(meeting, character, meeting);
        word
    }

    /// The inputs are the iterable, the number of outputs, and the place of a star if there is one.
    pub fn unpack(&mut self, routine: &'static Routine, inputs: &[Held], outputs: &[Register]) {
        let items = self.quickly(routine, inputs, Fact::Any, |this| {
            let &[sequence, count] = inputs else { return None };
            let items = this.items(sequence)?;
            let length = this.length(items);
            let fits = this.code.ins().icmp(IntCC::Equal, length, count.value);
            this.guard(fits);
            Some(items)
        });
        let address = self.address(items);
        for (index, &output) in outputs.iter().enumerate() {
            let item = self.load(address, index);
            self.write(output, item);
        }
    }
}
