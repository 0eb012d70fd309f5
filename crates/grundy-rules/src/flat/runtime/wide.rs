//! Integers of several words, with the operations that masks need.

use std::cell::Cell;
use std::cmp::Ordering;

use super::{Bail, Flat, Runtime};
use crate::flat::word::{Word, tag};
use crate::ir::Operator;

/// Longer integers are left to the interpreter.
const MOST_LIMBS: usize = 1 << 10;

/// Any integer, as limbs without end.
#[derive(Clone, Copy)]
struct Limbs<'a> {
    stored: &'a [Cell<Word>],
    /// What lies beyond them: all zeros or all ones.
    fill: u64,
}

impl Limbs<'_> {
    #[inline(always)]
    fn at(self, index: usize) -> u64 {
        self.stored.get(index).map_or(self.fill, |limb| limb.get().0)
    }
}

#[inline(always)]
fn fill_after(limb: u64) -> u64 {
    (limb as i64 >> 63) as u64
}

impl Runtime {
    /// `spare` holds the limb of a small integer.
    #[inline(always)]
    fn limbs<'a>(&'a self, word: Word, spare: &'a Cell<Word>) -> Flat<Limbs<'a>> {
        let stored = if word.0 as u8 == tag::WIDE {
            self.cells(word)
        } else {
            spare.set(Word(word.small().ok_or(Bail)? as u64));
            std::slice::from_ref(spare)
        };
        Ok(Limbs { stored, fill: stored.last().map_or(0, |limb| fill_after(limb.get().0)) })
    }

    /// The integer with `count` limbs, which are asked for from the lowest up.
    #[inline(always)]
    pub fn of_limbs(&self, mut count: usize, mut limb: impl FnMut(usize) -> u64) -> Flat {
        super::require(count <= MOST_LIMBS)?;
        let wide = self.allocate(tag::WIDE, count)?;
        let cells = self.cells(wide);
        cells.iter().enumerate().for_each(|(index, cell)| cell.set(Word(limb(index))));
        while count > 1 && cells[count - 1].get().0 == fill_after(cells[count - 2].get().0) {
            count -= 1;
        }
        if count == 1
            && let Some(small) = Word::checked_int(cells[0].get().0 as i64)
        {
            self.top.set(wide.offset());
            return Ok(small);
        }
        Ok(Word::new(tag::WIDE, wide.offset(), count))
    }

    #[inline]
    pub fn integer(&self, number: i64) -> Flat {
        Word::checked_int(number).map_or_else(|| self.of_limbs(1, |_| number as u64), Ok)
    }

    /// It bails on anything but integers, and on the operators that multiply or divide.
    #[inline(always)]
    pub fn wide(&self, operator: Operator, left: Word, right: Word) -> Flat {
        let spares = [Cell::new(Word(0)), Cell::new(Word(0))];
        let (a, b) = (self.limbs(left, &spares[0])?, self.limbs(right, &spares[1])?);
        let count = a.stored.len().max(b.stored.len());
        let places = || right.small().and_then(|it| usize::try_from(it).ok()).ok_or(Bail);
        match operator {
            Operator::And => self.of_limbs(count, |index| a.at(index) & b.at(index)),
            Operator::Or => self.of_limbs(count, |index| a.at(index) | b.at(index)),
            Operator::Xor => self.of_limbs(count, |index| a.at(index) ^ b.at(index)),
            Operator::Add | Operator::Subtract => {
                let mut carry = operator == Operator::Subtract;
                let flip = if carry { u64::MAX } else { 0 };
                self.of_limbs(count + 1, |index| {
                    let sum;
                    (sum, carry) = a.at(index).carrying_add(b.at(index) ^ flip, carry);
                    sum
                })
            }
            Operator::ShiftLeft => {
                let (whole, bits, mut below) = (places()? / 64, places()? % 64, 0);
                self.of_limbs(a.stored.len() + whole + 1, |index| {
                    let limb = index.checked_sub(whole).map_or(0, |index| a.at(index));
                    let both = u128::from(limb) << 64 | u128::from(below);
                    below = limb;
                    (both << bits >> 64) as u64
                })
            }
            Operator::ShiftRight => {
                let (whole, bits) = (places()? / 64, places()? % 64);
                self.of_limbs(a.stored.len().saturating_sub(whole).max(1), |index| {
                    let [low, high] = [0, 1].map(|up| u128::from(a.at(index + whole + up)));
                    ((high << 64 | low) >> bits) as u64
                })
            }
            _ => Err(Bail),
        }
    }

    pub fn order_integers(&self, left: Word, right: Word) -> Flat<Ordering> {
        let spares = [Cell::new(Word(0)), Cell::new(Word(0))];
        let (a, b) = (self.limbs(left, &spares[0])?, self.limbs(right, &spares[1])?);
        let from_the_top = (0..a.stored.len().max(b.stored.len())).rev();
        let limbs = from_the_top.map(|index| a.at(index).cmp(&b.at(index))).find(|it| it.is_ne());
        Ok(b.fill.cmp(&a.fill).then(limbs.unwrap_or(Ordering::Equal)))
    }

    /// Folds the limbs of an integer that is not negative, from the highest down.
    #[inline]
    pub fn fold_limbs(&self, word: Word, step: impl Fn(u64, u64) -> u64) -> Flat<u64> {
        let spare = Cell::new(Word(0));
        let limbs = self.limbs(word, &spare)?;
        super::require(limbs.fill == 0)?;
        Ok(limbs.stored.iter().rev().fold(0, |all, limb| step(all, limb.get().0)))
    }
}
