//! Arithmetic and bitwise operators, for every pair of types.

use super::{Bail, Flat, Runtime};
use crate::flat::word::{Word, tag};
use crate::ir::{Operator, Prefix};
use crate::value::{integer, operators};

impl Runtime {
    #[inline(always)]
    pub fn binary(&self, operator: Operator, left: Word, right: Word) -> Flat {
        use Operator::*;
        match (operator, left.tag(), right.tag()) {
            (_, tag::INT, tag::INT)
                if let Some(result) = integer::small(operator, left.number(), right.number()) =>
            {
                self.integer(result)
            }
            (
                And | Or | Xor | Add | Subtract | ShiftLeft | ShiftRight,
                tag::INT | tag::WIDE,
                tag::INT | tag::WIDE,
            ) => self.wide(operator, left, right),
            (Add, tag::TUPLE, tag::TUPLE) => self.concatenated(left, right),
            (Add, tag::TEXT, tag::TEXT) => Ok(self.text(self.concatenated(left, right)?)),
            _ => self.rarer_binary(operator, left, right),
        }
    }

    /// Neither may change. The result shares memory with `left` if that was the last thing made.
    #[inline(always)]
    fn concatenated(&self, left: Word, right: Word) -> Flat {
        if right.length() == 0 || left.length() == 0 {
            return Ok(if right.length() == 0 { left } else { right });
        }
        let end = left.offset() + left.length();
        if end == self.top.get() && end > self.floor {
            self.joined([right])?;
            return Ok(left.part(0, left.length() + right.length()));
        }
        self.joined([left, right])
    }

    #[inline(never)]
    fn rarer_binary(&self, operator: Operator, left: Word, right: Word) -> Flat {
        use Operator::*;
        use tag::{BOOL, FROZEN, INT, LIST, SET, TEXT, TUPLE};
        match (operator, left.tag(), right.tag()) {
            (Add, LIST, LIST) => self.list(self.joined([self.items(left), self.items(right)])?),
            (And, BOOL, BOOL) => Ok(Word(left.0 & right.0)),
            (Or, BOOL, BOOL) => Ok(Word(left.0 | right.0)),
            (Xor, BOOL, BOOL) => Ok((left != right).into()),
            (Multiply, TUPLE | LIST | TEXT, INT | BOOL) => self.repeated(left, right),
            (Multiply, INT | BOOL, TUPLE | LIST | TEXT) => self.repeated(right, left),
            (Subtract | And | Or | Xor, SET | FROZEN, SET | FROZEN) => {
                self.combined(operator, left, right)
            }
            _ if let (Some(left), Some(right)) = (left.small(), right.small())
                && let Some(result) = integer::small(operator, left, right) =>
            {
                self.integer(result)
            }
            _ => self.interpret(&[left, right], |vm, both| {
                operators::binary(vm, operator, &both[0], &both[1])
            }),
        }
    }

    /// `left += right` and its kin, which change a mutable value.
    #[inline(always)]
    pub fn in_place(&self, operator: Operator, left: Word, right: Word) -> Flat {
        use Operator::*;
        match (operator, left.tag(), right.tag()) {
            (Add, tag::LIST | tag::DEQUE, _) => self.extend(left, right)?,
            (Subtract | And | Or | Xor, tag::SET, tag::SET | tag::FROZEN) => {
                self.combine(operator, left, right)?;
            }
            (_, tag::LIST, _) => return Err(Bail),
            _ => return self.binary(operator, left, right),
        }
        Ok(left)
    }

    fn repeated(&self, sequence: Word, times: Word) -> Flat {
        let (items, times) = (self.sequence(sequence)?, times.small().ok_or(Bail)?.max(0) as usize);
        let all = self.allocate(tag::TUPLE, items.length().checked_mul(times).ok_or(Bail)?)?;
        for start in (0..all.length()).step_by(items.length().max(1)) {
            self.overwrite(all.part(start, items.length()), items);
        }
        self.like(sequence, all)
    }

    pub fn negated(&self, word: Word) -> Flat {
        if word.is_integer() {
            return self.binary(Operator::Subtract, Word::int(0), word);
        }
        self.interpret(&[word], |vm, only| operators::unary(vm, Prefix::Minus, &only[0]))
    }

    #[inline]
    pub fn is_true(&self, word: Word) -> Flat<bool> {
        match word.tag() {
            tag::INT => Ok(word.0 != 0),
            tag::NONE | tag::BOOL | tag::TEXT | tag::TUPLE => Ok(word.length() != 0),
            tag::FLOAT => Ok(f64::from_bits(self.at(word, 0).0) != 0.0),
            tag::WIDE | tag::FUNCTION | tag::BUILTIN | tag::ITERATOR => Ok(true),
            tag::SUM | tag::SCORE => Ok(true),
            _ => Ok(self.length(word)? != 0),
        }
    }

    #[inline]
    pub fn length(&self, word: Word) -> Flat<usize> {
        Ok(match word.tag() {
            tag::TEXT | tag::TUPLE => word.length(),
            tag::LIST | tag::DEQUE => self.items(word).length(),
            tag::SET | tag::FROZEN => self.set_length(word),
            tag::DICT => self.keys(word).length(),
            tag::VIEW => self.keys(self.at(word, 0)).length(),
            tag::RANGE => self.at(word, 2).count(),
            _ => return Err(Bail),
        })
    }
}
