//! Truth and comparisons, as branches.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I32;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::{Emitter, Held};
use crate::flat::library::operations;
use crate::flat::step::Fact;
use crate::flat::word::{Word, tag};
use crate::ir::Comparison;

/// The most constants that `in` compares with one by one.
const MOST_CANDIDATES: usize = 8;

/// Where a branch goes if its condition holds, and where if not.
#[derive(Clone, Copy)]
struct Ways {
    yes: Block,
    no: Block,
}

impl Ways {
    fn swapped_if(self, is_negated: bool) -> Self {
        if is_negated { Self { yes: self.no, no: self.yes } } else { self }
    }
}

impl Emitter<'_> {
    pub fn jump_if(
        &mut self,
        comparison: Option<Comparison>,
        when: bool,
        inputs: &[Held],
        to: Block,
    ) {
        let next = self.code.create_block();
        self.branch(comparison, inputs, Ways { yes: to, no: next }.swapped_if(!when));
        self.code.switch_to_block(next);
    }

    pub fn truth_of(
        &mut self,
        comparison: Option<Comparison>,
        when: bool,
        inputs: &[Held],
    ) -> Value {
        let (yes, (meeting, truth)) = (self.code.create_block(), self.meeting());
        self.jump_if(comparison, when, inputs, yes);
        for (word, next) in [(Word::FALSE, yes), (Word::TRUE, meeting)] {
            let word = self.word(word);
            self.meet(meeting, word, next);
        }
        truth
    }

    /// Ends the block.
    fn branch(&mut self, comparison: Option<Comparison>, inputs: &[Held], ways: Ways) {
        use Comparison::*;
        let positive = ways.swapped_if(matches!(comparison, Some(NotEqual | NotIn | IsNot)));
        let holds = match comparison {
            None => self.is_true(inputs[0], positive),
            Some(Equal | NotEqual) => self.are_equal(inputs[0], inputs[1], positive),
            Some(In | NotIn) => self.is_among_constants(inputs[0], inputs[1], positive),
            Some(Is | IsNot) => self.are_identical(inputs[0], inputs[1]),
            Some(Less) => self.are_ordered(IntCC::SignedLessThan, inputs),
            Some(LessOrEqual) => self.are_ordered(IntCC::SignedLessThanOrEqual, inputs),
            Some(Greater) => self.are_ordered(IntCC::SignedGreaterThan, inputs),
            Some(GreaterOrEqual) => self.are_ordered(IntCC::SignedGreaterThanOrEqual, inputs),
        };
        match (holds, self.detour.take()) {
            (Some(holds), detour) => {
                self.code.ins().brif(holds, positive.yes, &[], positive.no, &[]);
                let Some(detour) = detour else { return };
                self.code.set_cold_block(detour);
                self.code.switch_to_block(detour);
            }
            (None, detour) => detour.into_iter().for_each(|detour| self.enter(detour)),
        }
        let routine = comparison.map_or(&operations::TRUTH, operations::comparison);
        let truth = self.run(routine, inputs, Fact::Any);
        let holds = self.is_word(truth, Word::TRUE);
        self.code.ins().brif(holds, ways.yes, &[], ways.no, &[]);
    }

    fn is_word(&mut self, value: Value, word: Word) -> Value {
        self.compare(IntCC::Equal, value, word.0 as i64)
    }

    pub fn is_character(&mut self, value: Value) -> Value {
        let low = self.code.ins().ireduce(I32, value);
        let model = self.code.ins().iconst(I32, i64::from(Word::character(0).0 as u32));
        self.code.ins().icmp(IntCC::Equal, low, model)
    }

    fn is_true(&mut self, held: Held, ways: Ways) -> Option<Value> {
        match held.fact.tag() {
            Some(tag::INT) => return Some(held.value),
            Some(tag::NONE | tag::BOOL | tag::TEXT | tag::TUPLE) => {
                return Some(self.length(held.value));
            }
            Some(_) => {}
            None => {
                let [integer, other, short, long] = [(); 4].map(|()| self.code.create_block());
                let is_odd = self.masked(held.value, 1);
                self.code.ins().brif(is_odd, other, &[], integer, &[]);
                self.code.switch_to_block(integer);
                self.code.ins().brif(held.value, ways.yes, &[], ways.no, &[]);
                self.code.switch_to_block(other);
                // The truth of the first four tags is that of the length.
                let is_later = self.masked(held.value, 0xf8);
                self.code.ins().brif(is_later, long, &[], short, &[]);
                self.code.switch_to_block(short);
                let length = self.length(held.value);
                self.code.ins().brif(length, ways.yes, &[], ways.no, &[]);
                self.code.switch_to_block(long);
            }
        }
        self.guard_tag(held, tag::LIST)?;
        let items = self.list_items(held.value);
        Some(self.length(items))
    }

    fn are_equal(&mut self, left: Held, right: Held, ways: Ways) -> Option<Value> {
        let (a, b) = (left.value, right.value);
        let are_same = self.code.ins().icmp(IntCC::Equal, a, b);
        let is_unique =
            |held: Held| held.fact.word().is_some_and(|it| it.is_character() || it == Word::NONE);
        if is_unique(left) || is_unique(right) {
            return Some(are_same);
        }
        if left.fact.is(tag::INT) || right.fact.is(tag::INT) {
            return self.guard_integers(&[left, right]).map(|()| are_same);
        }
        self.leave_if(are_same, ways.yes);
        let union = self.code.ins().bor(a, b);
        let are_integers = self.has_tag(union, tag::INT);
        self.leave_if(are_integers, ways.no);
        let (first, second) = (self.is_character(a), self.is_character(b));
        let are_characters = self.code.ins().band(first, second);
        self.leave_if(are_characters, ways.no);
        None
    }

    fn are_identical(&mut self, left: Held, right: Held) -> Option<Value> {
        let is_unique = |held: Held| held.fact.is(tag::NONE) || held.fact.is(tag::BOOL);
        (is_unique(left) || is_unique(right))
            .then(|| self.code.ins().icmp(IntCC::Equal, left.value, right.value))
    }

    fn are_ordered(&mut self, condition: IntCC, both: &[Held]) -> Option<Value> {
        self.guard_integers(both)?;
        Some(self.code.ins().icmp(condition, both[0].value, both[1].value))
    }

    fn is_among_constants(&mut self, item: Held, container: Held, ways: Ways) -> Option<Value> {
        let container =
            container.fact.word().filter(|it| matches!(it.tag(), tag::TEXT | tag::TUPLE))?;
        let candidates = &self.constants[container.offset()..][..container.length()];
        let (&last, others) = candidates.split_last().filter(|it| it.1.len() < MOST_CANDIDATES)?;
        if container.tag() == tag::TEXT {
            let is_character = self.is_character(item.value);
            self.guard(is_character);
        } else if !candidates.iter().all(|it| it.is_character()) {
            candidates.iter().all(|it| it.is_int()).then_some(())?;
            self.guard_integers(&[item])?;
        }
        for &candidate in others {
            let is_found = self.is_word(item.value, candidate);
            self.leave_if(is_found, ways.yes);
        }
        Some(self.is_word(item.value, last))
    }
}
