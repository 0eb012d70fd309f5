//! Integers whose bits depend on the position.

use std::rc::Rc;

use num_bigint::BigInt;

use super::term::{Guarded, Term};
use super::{ALWAYS, Condition, NEVER, Reader, Result, TOO_LONG, UNFOLLOWED, refuse};
use crate::ir::Operator;
use crate::value::{Value, integer};

const MOST_BITS: usize = 4096;

/// In two's complement, lowest bit first. The last is the sign, and repeats for ever.
#[derive(Clone)]
pub struct Word(Vec<Condition>);

impl Word {
    pub fn new(mut bits: Vec<Condition>) -> Self {
        while matches!(bits[..], [.., below, sign] if below == sign) {
            bits.pop();
        }
        Self(bits)
    }

    fn from_fn(length: usize, bit: impl FnMut(usize) -> Condition) -> Self {
        Self::new((0..length).map(bit).collect())
    }

    pub fn bits(&self) -> &[Condition] {
        &self.0
    }

    pub fn bit(&self, index: usize) -> Condition {
        self.0[index.min(self.0.len() - 1)]
    }

    pub fn sign(&self) -> Condition {
        self.bit(usize::MAX)
    }

    pub fn inverted(&self) -> Self {
        Self(self.0.iter().map(|&bit| !bit).collect())
    }

    fn shifted_left(&self, by: usize) -> Self {
        Self::from_fn(self.0.len() + by, |at| at.checked_sub(by).map_or(NEVER, |at| self.bit(at)))
    }

    fn shifted_right(&self, by: usize) -> Self {
        Self(self.0[by.min(self.0.len() - 1)..].to_vec())
    }

    pub fn term(self) -> Term {
        match self.0.iter().all(|bit| bit.constant().is_some()) {
            true => Term::Known(number(&Vec::from_iter(self.0.iter().map(|&bit| bit == ALWAYS)))),
            false => Term::Int(self.into()),
        }
    }
}

fn number(bits: &[bool]) -> Value {
    let byte =
        |at: usize| (0..8).map(|bit| u8::from(bits[(at + bit).min(bits.len() - 1)]) << bit).sum();
    BigInt::from_signed_bytes_le(&Vec::from_iter((0..bits.len()).step_by(8).map(byte))).into()
}

impl Reader<'_> {
    pub fn word(&self, term: &Term) -> Result<Rc<Word>> {
        let word = match term {
            Term::Int(word) => word.clone(),
            Term::Bool(condition) => Word::new(vec![*condition, NEVER]).into(),
            Term::Known(value) if let Some(small) = value.small() => {
                let length = 65 - (small ^ small >> 63).leading_zeros() as usize;
                Word::from_fn(length, |at| (small >> at & 1 == 1).into()).into()
            }
            Term::Known(value) if let Some(big) = integer::big(value) => {
                let length = (big.bits() as usize + 1).min(MOST_BITS + 1);
                let bits = (0..length).map(|at| big.bit(at as u64).into());
                Word(bits.collect()).into()
            }
            _ => return refuse(UNFOLLOWED),
        };
        self.spend(word.0.len() / 8)?;
        if word.0.len() > MOST_BITS { refuse(TOO_LONG) } else { Ok(word) }
    }

    /// Its value under the guard, or else its highest bit that varies.
    pub fn number(&mut self, word: &Word) -> Result<Value, Condition> {
        let mut bits = vec![false; word.0.len()];
        for (at, &bit) in word.0.iter().enumerate().rev() {
            bits[at] = self.decided(bit).ok_or(bit)?;
        }
        Ok(number(&bits))
    }

    pub fn simplified_word(&mut self, word: &Word) -> Term {
        Word::from_fn(word.0.len(), |at| self.simplified(word.0[at])).term()
    }

    pub fn merged_words(&mut self, cases: &Guarded) -> Result<Term> {
        let mut merged = self.word(&cases[0].1)?.as_ref().clone();
        for (condition, term) in &cases[1..] {
            let word = self.word(term)?;
            merged = Word::from_fn(merged.0.len().max(word.0.len()), |at| {
                self.diagrams.choose(*condition, word.bit(at), merged.bit(at))
            });
        }
        Ok(merged.term())
    }

    /// `None` if the operator is not one that is followed bit by bit.
    pub fn on_words(
        &mut self,
        operator: Operator,
        left: &Term,
        right: &Term,
    ) -> Result<Option<Term>> {
        let small = if let Term::Known(value) = right { value.small() } else { None };
        let amount = small.and_then(|it| usize::try_from(it).ok()).filter(|&it| it <= MOST_BITS);
        let (one, other) = (self.word(left)?, self.word(right)?);
        let length = one.0.len().max(other.0.len());
        let is_constant = matches!(right, Term::Known(_)) && other.sign() == NEVER;
        let set_bits = || (0..other.0.len()).filter(|&at| other.0[at] == ALWAYS);
        let power = set_bits().next().filter(|_| is_constant && set_bits().count() == 1);
        let word = match operator {
            Operator::And => {
                Word::from_fn(length, |at| self.diagrams.and(one.bit(at), other.bit(at)))
            }
            Operator::Or => {
                Word::from_fn(length, |at| self.diagrams.or(one.bit(at), other.bit(at)))
            }
            Operator::Xor => {
                Word::from_fn(length, |at| self.diagrams.xor(one.bit(at), other.bit(at)))
            }
            Operator::Add => self.sum(&one, &other, NEVER),
            Operator::Subtract => self.sum(&one, &other.inverted(), ALWAYS),
            Operator::ShiftLeft if let Some(by) = amount => one.shifted_left(by),
            Operator::ShiftRight if let Some(by) = amount => one.shifted_right(by),
            Operator::FloorDivide if let Some(by) = power => one.shifted_right(by),
            Operator::Modulo if let Some(kept) = power => {
                Word::from_fn(kept + 1, |at| if at < kept { one.bit(at) } else { NEVER })
            }
            Operator::Multiply if is_constant => {
                self.spend(set_bits().count() * length)?;
                let zero = Word(vec![NEVER]);
                set_bits().fold(zero, |total, by| self.sum(&total, &one.shifted_left(by), NEVER))
            }
            Operator::Multiply if matches!(left, Term::Known(_)) && one.sign() == NEVER => {
                return self.on_words(operator, right, left);
            }
            _ => return Ok(None),
        };
        Ok(Some(word.term()))
    }

    /// The guard often settles a carry, which would otherwise run through all the higher bits.
    fn sum(&mut self, one: &Word, other: &Word, mut carry: Condition) -> Word {
        Word::from_fn(one.0.len().max(other.0.len()) + 1, |at| {
            let differ = self.diagrams.xor(one.bit(at), other.bit(at));
            let bit = self.diagrams.xor(differ, carry);
            carry = self.diagrams.choose(differ, carry, one.bit(at));
            carry = self.simplified(carry);
            bit
        })
    }

    pub fn words_equal(&mut self, left: &Term, right: &Term) -> Result<Condition> {
        let (one, other) = (self.word(left)?, self.word(right)?);
        let mut differences = Vec::new();
        for at in 0..one.0.len().max(other.0.len()) {
            let differ = self.diagrams.xor(one.bit(at), other.bit(at));
            match self.simplified(differ) {
                ALWAYS => return Ok(NEVER),
                differ => differences.push(differ),
            }
        }
        Ok(!self.any(differences.into_iter()))
    }

    pub fn is_less(&mut self, left: &Term, right: &Term) -> Result<Condition> {
        let (one, other) = (self.word(left)?, self.word(right)?);
        let (last, mut is_less) = (one.0.len().max(other.0.len()), NEVER);
        for at in 0..=last {
            let differ = self.diagrams.xor(one.bit(at), other.bit(at));
            let if_so = if at == last { one.bit(at) } else { other.bit(at) };
            is_less = self.diagrams.choose(differ, if_so, is_less);
        }
        Ok(is_less)
    }

    /// How many of the conditions hold.
    pub fn count(&mut self, conditions: impl DoubleEndedIterator<Item = Condition>) -> Term {
        let zero = Word(vec![NEVER]);
        conditions.rfold(zero.clone(), |total, it| self.sum(&total, &zero, it)).term()
    }

    /// Of a word that is never negative.
    pub fn bit_length(&mut self, word: &Word) -> Result<Term> {
        let (mut cases, mut is_shorter) = (Guarded::new(), ALWAYS);
        for (at, &bit) in word.0.iter().enumerate().rev() {
            let bit = self.simplified(bit);
            cases.push((self.diagrams.and(bit, is_shorter), Term::Known((at + 1).into())));
            is_shorter = self.diagrams.and(!bit, is_shorter);
        }
        cases.push((is_shorter, Term::Known(Value::Int(0))));
        cases.retain(|(condition, _)| *condition != NEVER);
        self.merged(cases)
    }
}
