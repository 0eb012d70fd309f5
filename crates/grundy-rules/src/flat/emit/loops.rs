//! Loops. The state of one is a source and an index, or for a range the next number, how many are
//! left, and the step.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Held};
use crate::flat::facts;
use crate::flat::library::operations;
use crate::flat::step::{Fact, Step};
use crate::flat::word::{Word, tag};

const ONE: i64 = Word::int(1).0 as i64;
/// A turn of a loop burns one unit of fuel for so many of its steps.
const STEPS_PER_FUEL: usize = 4;

impl Emitter<'_> {
    /// Ends the block. A jump back pays for the turn.
    pub fn jump(&mut self, index: usize, step: &Step) {
        let target = step.target.expect("a jump has a target");
        if let Some(distance) = index.checked_sub(target) {
            self.burn(1 + distance / STEPS_PER_FUEL);
        }
        self.code.ins().jump(self.landings[&target], &[]);
    }

    pub fn start_loop(&mut self, step: &Step, iterable: Held, is_numbered: bool) {
        let state = if iterable.fact.is(tag::RANGE) && !is_numbered {
            let range = self.address(iterable.value);
            [0, 2, 1].map(|field| self.load(range, field))
        } else {
            let result = facts::results(step)[0];
            let source = self.quickly(&operations::ITERATOR, &[iterable], result, |this| {
                if iterable.fact.is(tag::ITERATOR) {
                    return Some(iterable.value);
                }
                this.items(iterable).map(|_| iterable.value)
            });
            [source, self.number(0), self.number(0)]
        };
        step.outputs.iter().zip(state).for_each(|(&output, value)| self.write(output, value));
    }

    pub fn advance(&mut self, index: usize, step: &Step, state: &[Held], is_numbered: bool) {
        let (end, (source, place)) = (self.code.create_block(), (state[0], state[1].value));
        let outputs = if source.fact.is(tag::INT) {
            self.leave_unless(place, end);
            let next = self.code.ins().iadd(source.value, state[2].value);
            [source.value, next, self.plus(place, -ONE)]
        } else {
            let mut item = self.next_item(source, place, end);
            if is_numbered {
                item = self.allocate(Word::new(tag::TUPLE, 0, 2), 2, &[place, item]);
            }
            [item, source.value, self.plus(place, ONE)]
        };
        step.outputs.iter().zip(outputs).for_each(|(&output, value)| self.write(output, value));
        self.jump(index, step);
        self.code.switch_to_block(end);
    }

    fn next_item(&mut self, source: Held, place: Value, end: Block) -> Value {
        let (meeting, either) = self.meeting();
        if let Some(items) = self.items(source) {
            let length = self.length(items);
            let is_within = self.code.ins().icmp(IntCC::UnsignedLessThan, place, length);
            self.leave_unless(is_within, end);
            let address = self.item_address(items, place);
            let item = self.load(address, 0);
            let Some(detour) = self.detour.take() else { return item };
            self.meet(meeting, item, detour);
        }
        let item = self.run(&operations::NEXT, &[source], Fact::Any);
        let is_bound = self.compare(IntCC::NotEqual, item, Word::UNBOUND.0 as i64);
        self.leave_unless(is_bound, end);
        self.meet(meeting, item, meeting);
        either
    }
}
