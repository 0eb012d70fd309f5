//! Operators on integers that fit a word. Each word is twice its number.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::{Emitter, Held};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;

impl Emitter<'_> {
    pub fn binary(&mut self, operator: Operator, left: Held, right: Held) -> Option<Value> {
        if matches!(operator, Operator::Power | Operator::Divide) {
            return None;
        }
        self.guard_integers(&[left, right])?;
        let (a, b) = (left.value, right.value);
        Some(match operator {
            Operator::Add => {
                let sum = self.code.ins().sadd_overflow(a, b);
                self.unless_overflow(sum)
            }
            Operator::Subtract => {
                let difference = self.code.ins().ssub_overflow(a, b);
                self.unless_overflow(difference)
            }
            Operator::Multiply => {
                let factor = self.code.ins().sshr_imm_u(b, 1);
                let product = self.code.ins().smul_overflow(a, factor);
                self.unless_overflow(product)
            }
            Operator::FloorDivide | Operator::Modulo => {
                self.guard_number(right, IntCC::SignedGreaterThan, 0, |number| number > 0);
                let quotient = self.floor_quotient(a, b);
                if operator == Operator::FloorDivide {
                    return Some(self.code.ins().ishl_imm_u(quotient, 1));
                }
                let multiple = self.code.ins().imul(quotient, b);
                self.code.ins().isub(a, multiple)
            }
            Operator::ShiftLeft => {
                let places = self.places(right);
                let shifted = self.code.ins().ishl(a, places);
                let back = self.code.ins().sshr(shifted, places);
                let has_lost_bits = self.code.ins().icmp(IntCC::NotEqual, back, a);
                self.unless_overflow((shifted, has_lost_bits))
            }
            Operator::ShiftRight => {
                let places = self.places(right);
                let shifted = self.code.ins().sshr(a, places);
                self.masked(shifted, !1)
            }
            Operator::And => self.code.ins().band(a, b),
            Operator::Or => self.code.ins().bor(a, b),
            Operator::Xor => self.code.ins().bxor(a, b),
            Operator::Power | Operator::Divide => return None,
        })
    }

    /// One bit of an integer of any size.
    pub fn bit(&mut self, number: Held, place: Held) -> Option<Value> {
        self.guard_integers(&[place])?;
        self.guard_number(place, IntCC::SignedGreaterThanOrEqual, 0, |place| place >= 0);
        let ((meeting, bits), wide) = (self.meeting(), self.code.create_block());
        let (is_small, places) =
            (self.has_tag(number.value, tag::INT), self.code.ins().ushr_imm_u(place.value, 1));
        self.leave_unless(is_small, wide);
        let most = self.number(63);
        let within = self.code.ins().umin(places, most);
        let shifted = self.code.ins().sshr(number.value, within);
        self.meet(meeting, shifted, wide);

        let is_wide = self.has_tag(number.value, tag::WIDE);
        self.guard(is_wide);
        let (length, whole) = (self.length(number.value), self.code.ins().ushr_imm_u(places, 6));
        let index = self.code.ins().ishl_imm_u(whole, 1);
        let is_stored = self.code.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.guard(is_stored);
        let address = self.item_address(number.value, index);
        let limb = self.load(address, 0);
        // A shift counts modulo 64.
        let shifted = self.code.ins().ushr(limb, places);
        let doubled = self.code.ins().ishl_imm_u(shifted, 1);
        self.meet(meeting, doubled, meeting);
        Some(self.masked(bits, Word::int(1).0 as i64))
    }

    /// `range(start, stop)`.
    pub fn range(&mut self, bounds: &[Held]) -> Option<Value> {
        let distance = self.binary(Operator::Subtract, bounds[1], bounds[0])?;
        let (zero, one) = (self.number(0), self.word(Word::int(1)));
        let count = self.code.ins().smax(distance, zero);
        Some(self.allocate(Word::new(tag::RANGE, 0, 3), 3, &[bounds[0].value, one, count]))
    }

    fn unless_overflow(&mut self, (result, overflow): (Value, Value)) -> Value {
        self.guard_against(overflow);
        result
    }

    /// Compares with `bound`, unless `holds` says the same of a constant.
    fn guard_number(&mut self, held: Held, condition: IntCC, bound: i64, holds: fn(i64) -> bool) {
        if !held.fact.word().is_some_and(|word| holds(word.number())) {
            let is_within = self.compare(condition, held.value, Word::int(bound).0 as i64);
            self.guard(is_within);
        }
    }

    fn places(&mut self, shift: Held) -> Value {
        self.guard_number(shift, IntCC::UnsignedLessThan, 64, |places| (0..64).contains(&places));
        self.code.ins().ushr_imm_u(shift.value, 1)
    }

    /// `b` is positive. For a negative `a`, the quotient is `!(!a / b)`.
    fn floor_quotient(&mut self, a: Value, b: Value) -> Value {
        let sign = self.code.ins().sshr_imm_u(a, 63);
        let folded = self.code.ins().bxor(a, sign);
        let divided = self.code.ins().udiv(folded, b);
        self.code.ins().bxor(divided, sign)
    }
}
